"""Random but seeded use of the real window. For a long run: python tests/support/monkey.py ACTIONS SEED"""

import random
import sys
import tempfile
from collections import Counter, deque
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

from lexiscope.shell.garbage import collect_all
from lexiscope.shell.pages import window_pages
from lexiscope.state import library_jobs
from lexiscope.state.library_edits import edit, remove
from lexiscope_engine.analysis.words.neighbours import neighbours
from lexiscope_engine.corpus import Skipped
from lexiscope_engine.curation.editing import without
from lexiscope_engine.methods import METHODS

TEXTS = [
    *(
        "power",
        "war",
        "the",
        "congress",
        "Nation",
        "zzqx",
        "",
        " ",
        "<s>",
        "=sum",
        "语言",
        "0",
        "-1",
        "1e999",
    ),
    *(
        "war - army + navy",
        "war : peace :: army",
        "((",
        "war, peace, army, navy",
        "war:peace",
        "*",
        "a" * 300,
    ),
    *("The tide rose. The ___ fell.", "1790-1900,1901-2026"),
]


class Monkey:
    def __init__(self, ui, corpus, seed):
        self.ui, self.corpus, self.random = ui, corpus, random.Random(seed)
        self.log = deque(maxlen=25)
        self.reopenings = Counter()

    @contextmanager
    def loose(self):
        """Meanwhile a timer backs out of whatever waits for an answer. It has its own folder, offline."""
        escape = self._escape = QTimer(interval=150, timeout=self._back_out)
        escape.start()
        with ExitStack() as stack:
            stack.callback(escape.stop)
            self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            stack.enter_context(mock.patch("sys.excepthook", lambda *fault: self.ui.crashes.append(fault[1])))
            stack.enter_context(mock.patch("socket.getaddrinfo", side_effect=OSError("The network is off.")))
            stack.enter_context(mock.patch("PySide6.QtGui.QDesktopServices.openUrl"))
            yield

    def run(self, actions):
        with self.loose():
            for _ in range(actions):
                self._acting = True
                self._act()
                self._acting = False
                self.ui.pause(self.random.choice([0, 0, 0.005, 0.02, 0.08]))
                self._check_fresh()
                if self.ui.crashes:
                    raise AssertionError("\n".join(map(str, self.log))) from self.ui.crashes.pop()

    def _check_fresh(self):
        """Whatever has come to rest must be about the chosen word and model."""
        window, model, word = self.ui.window, self.ui.workspace.model, self.ui.workspace.word
        panel, view = window.word_panel, window.tabs.views.get("map")
        if panel.neighbours.isVisible() and not panel.busy and model:
            shown = [row[0] for row in panel.neighbours.rows]
            assert shown == [each.word for each in neighbours(model, word, 40)], list(self.log)
        if view and view.map.isVisible() and not view.busy:
            chosen = view.drawn.chosen
            assert chosen.words == [model.vocabulary[row] for row in chosen.rows], list(self.log)

    def _back_out(self):
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if top and (self._acting or isinstance(top, QFileDialog)):
            buttons = top.buttons() if isinstance(top, QMessageBox) else []
            leave = next((button.click for button in buttons if button.text() == "Discard"), top.close)
            QTimer.singleShot(0, top, leave)  # Closing may ask a question, and this timer must answer it.

    def _act(self):
        ui, pick = self.ui, self.random.choice
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        others = [
            each for each in QApplication.topLevelWidgets() if each.isVisible() and each is not ui.window
        ]
        if top := top or next((each for each in others if each.windowType() != Qt.WindowType.ToolTip), None):
            if self.random.random() < 0.25 or top is QApplication.activePopupWidget():
                self._note("close", top).close()
            else:
                self._poke(top)
            return
        acts = {self._show: 12, self._poke_view: 55, self._poke_window: 15, self._menu: 4, self._library: 12}
        acts[self.reopen] = 2
        self.random.choices([*acts, lambda: ui.workspace.choose_word(pick(TEXTS[:9]))], [*acts.values(), 2])[
            0
        ]()

    def _note(self, what, target):
        name = target.accessibleName() if isinstance(target, QWidget) else target
        self.log.append((self.ui.workspace.view, what, type(target).__name__, name))
        return target

    def _show(self):
        self.ui.workspace.show(self._note("show", self.random.choice(list(window_pages()))))

    def _poke_view(self):
        self._poke(self.ui.view)

    def _poke_window(self):
        self._poke(self.ui.window)

    def _menu(self):
        names = [name for name in self.ui.window.commands if name not in ("quit", "sample", "shortcut")]
        self.ui.window.commands[self._note("menu", self.random.choice(names))].trigger()

    def _holdings(self):
        """Every model by corpus, whether it is made or to come. One being trained again counts once."""
        workspace = self.ui.workspace
        made = [(each.home, each.recipe.method if each.recipe else each.name) for each in workspace.models]
        coming = [
            (workspace.latest(training.corpus), training.method)
            for training in workspace.trainings
            if not any(library_jobs.renews(workspace, training, model) for model in workspace.models)
        ]
        return Counter((corpus and corpus.name, method) for corpus, method in made + coming)

    def reopen(self):
        """Save whatever is running, leave by Quit or New, open the file again, and find everything there."""
        ui, path = self.ui, self._folder / "monkey.lexi"
        way = self._note("reopen", self.random.choice(["quit", "new"]))
        self._escape.stop()
        for job in [job for job in ui.jobs.active if job.title.startswith("Saving")]:
            ui.until(lambda job=job: not job.active)
        ui.window.projects.path = path
        ui.workspace.count_as_work()
        before, failed = self._holdings(), []
        ui.jobs.changed.connect(lambda job: failed.append(job) if job.error and job.shelf else None)
        self.reopenings["with trainings" if ui.workspace.trainings else "at rest"] += 1
        ui.answering(way, "Save", settle=False)
        if way == "quit":
            ui.relaunch()
        else:
            ui.window.projects.open(path)
        ui.until(lambda: ui.window.projects.path == path)
        # A training that fails has said why, and is no longer owed.
        assert (before - self._holdings()).total() <= len(failed), list(self.log)
        self._escape.start()

    def _library(self):
        """Add, edit, train, cancel, remove and undo, whatever is running."""
        workspace, jobs, pick = self.ui.workspace, self.ui.jobs, self.random.choice
        act = self._note(
            "library", pick(["train"] * 3 + ["edit", "again", "cancel", "remove", "undo", "redo", "choose"])
        )
        items = [*workspace.corpora, *workspace.models]
        if not workspace.corpora:
            library_jobs.add_corpus(workspace, jobs, "Again", lambda progress: self.corpus)
        elif act == "remove" or len(items) > 7:
            remove(workspace, jobs, pick(items))
        elif act == "train" and len(jobs.active) < 6:
            library_jobs.train(
                workspace, jobs, pick(workspace.corpora), pick(sorted(METHODS.keys() - {"softmax"}))
            )
        elif act == "cancel" and jobs.active:
            jobs.cancel(pick(jobs.active))
        elif act == "edit":
            edit(workspace, jobs, pick(workspace.corpora), without_the_first, "Left out a document")
        elif act == "again" and (outdated := [model for model in workspace.models if model.outdated]):
            library_jobs.train_again(workspace, jobs, pick(outdated))
        elif act in ("undo", "redo"):
            getattr(self.ui.window.undo, act)()
        else:
            workspace.choose(pick(items))

    def _poke(self, parent):
        kinds = (
            QAbstractButton,
            QAbstractScrollArea,
            QAbstractSlider,
            QAbstractSpinBox,
            QComboBox,
            QLineEdit,
            QTabBar,
        )
        widgets = [
            widget
            for widget in parent.findChildren(QWidget)
            if widget.isVisible() and widget.isEnabled()
            if isinstance(widget, kinds) or widget.focusPolicy() != Qt.FocusPolicy.NoFocus
        ]
        if not widgets:
            return
        widget, pick = self._note("poke", self.random.choice(widgets)), self.random.choice
        if isinstance(widget, QLineEdit | QPlainTextEdit):
            self.ui.type(widget, self._note("type", pick(TEXTS)))
        elif isinstance(widget, QComboBox | QAbstractSlider | QAbstractSpinBox):
            self.ui.press(widget, pick(["Up", "Down", "Down", "Home", "End", "PgUp", "PgDown"]))
        elif isinstance(widget, QAbstractButton):
            self.ui.click(widget)
        else:
            self._point_at(widget, pick(["click", "click", "double", "drag", "wheel", "key"]))

    def _point_at(self, widget, gesture):
        surface = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        here, there = (
            QPoint(self.random.randint(1, surface.width() + 1), self.random.randint(1, surface.height() + 1))
            for _ in range(2)
        )
        left, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier
        match self._note("pointer", gesture):
            case "click":
                QTest.mouseMove(surface, here)
                QTest.mouseClick(surface, left, pos=here)
            case "double":
                QTest.mouseDClick(surface, left, pos=here)
            case "drag":
                held = self.random.choice([keys.NoModifier, keys.ShiftModifier])
                QTest.mousePress(surface, left, held, here)
                for place in (QPoint(here.x(), there.y()), there):
                    QTest.mouseMove(surface, place, 12)
                QTest.mouseRelease(surface, left, held, there)
            case "wheel":
                turn, at = QPoint(0, self.random.choice([-600, 600])), QPointF(here)
                phase, none = Qt.ScrollPhase.NoScrollPhase, Qt.MouseButton.NoButton
                QApplication.sendEvent(
                    surface, QWheelEvent(at, at, QPoint(), turn, none, keys.NoModifier, phase, False)
                )
            case _:
                edits = ["Return", "Ctrl+C", "5"] if isinstance(widget, QAbstractItemView) else []
                self.ui.press(widget, self.random.choice(["Down", "Right", "Left", "Space", "End", *edits]))


def without_the_first(corpus, progress):
    first = int(corpus.selection[0])
    return without(
        corpus, {first: Skipped(corpus.documents[first].name, "was left out.", "choice")}, progress
    )


def main(actions, seed):
    import psutil

    from driver import Driver, private_home, some_addresses
    from lexiscope.app import application

    private_home()
    application()
    ui = Driver()
    monkey = Monkey(ui, some_addresses(), seed)
    for done in range(250, actions + 1, 250):
        monkey.run(250)
        collect_all()
        process = psutil.Process()
        print(
            f"{done} actions, {process.memory_info().rss >> 20} MB, {process.num_threads()} threads",
            dict(monkey.reopenings),
            flush=True,
        )
    ui.close()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
