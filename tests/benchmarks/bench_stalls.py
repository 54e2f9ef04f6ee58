"""Work every control of every page and dialog once, and report the longest stall and cancel delay of each.

    python tests/benchmarks/bench_stalls.py PROJECT.lexi WORD [--only PAGE-OR-MENU-COMMAND ...]

`lexiscope train TEXTS --method svd -o PROJECT.lexi` makes a project. It needs a display: on a server, put
`xvfb-run -a` in front. The details on standard error say where the time went.
"""

import argparse
import time
from pathlib import Path

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QScrollBar,
    QTabBar,
    QTableView,
    QWidget,
)

from watch import Watch, open_window

# isort: split
from lexiscope.shell.garbage import collect_all
from lexiscope.shell.pages import window_pages
from lexiscope.state.library_edits import edit, remove
from lexiscope.views.base import View
from lexiscope.widgets.export import Figure
from monkey import Monkey, without_the_first

DIALOGS = "train", "details", "recount", "subcorpus", "methods", "save-scene", "import", "manual"
PATIENCE = 1.5
"""The CPU seconds that a gesture's work is watched for. A first visit is watched to its end."""
LEAVING = "Cancel", "Close", "Train", "Count again", "Save…", "Save"


class Sweep(Monkey):
    def __init__(self, ui, word):
        super().__init__(ui, None, 0)
        self.word, self.watch = word, Watch()

    def step(self, title, act, patience=PATIENCE):
        """Returns whether the work that it started came to an end."""
        ui, deadline = self.ui, time.process_time() + patience
        with self.watch(title):
            self._acting = True
            act()
            self._acting = False
            for _ in range(2):
                ui.pause(0.1)
                ui.until(lambda: ui.quiet or time.process_time() > deadline, 3600)
            finished = ui.quiet
            for job in list(ui.jobs.active):
                ui.jobs.cancel(job)
        return finished

    def page(self, key):
        workspace, word = self.ui.workspace, self.word
        self.step(f"{key}: first visit", lambda: workspace.show(key), 600)
        self.explore(key, self.ui.view)
        self.dialog("export", key)
        for each in (workspace.model.vocabulary[0], word):
            self.step(f"{key}: the word “{each}”", lambda each=each: workspace.choose_word(each))

    def dialog(self, command, key=""):
        self.step(f"{key} {command}: open", self.ui.window.commands[command].trigger, 10)
        for dialog in self._dialogs():
            self.explore(f"{key} {command}", dialog)
        for dialog in self._dialogs():
            dialog.done(0)

    def files(self):
        """Edit the corpus, remove it, undo each, and save."""
        window, workspace, jobs = self.ui.window, self.ui.workspace, self.ui.jobs
        window.projects.path = self._folder / "saved.lexi"
        for title, act in {
            "show the corpus": lambda: workspace.show("corpus"),
            "edit": lambda: edit(workspace, jobs, workspace.corpus, without_the_first, "Left out a document"),
            "undo the edit": window.undo.undo,
            "remove": lambda: remove(workspace, jobs, workspace.corpus),
            "undo the removal": window.undo.undo,
            "save": window.projects.save,
            "collect garbage": collect_all,
        }.items():
            self.step(title, act, 600)

    def explore(self, title, parent):
        """Make each gesture once, starting with those that the last one brought into view."""
        workspace, key, done, waiting = self.ui.workspace, self.ui.workspace.view, set(), []
        word, model = workspace.word, workspace.model
        while parent in self._dialogs() or isinstance(parent, View):
            offered = {name: act for name, act in self._gestures(parent) if name not in done}
            waiting = [name for name in offered if name not in waiting] + waiting
            if not (name := next((name for name in waiting if name in offered), None)):
                break
            done.add(name)
            settings = dict(workspace.settings(key))
            finished = self.step(f"{title}: {name}", offered[name])
            for dialog in self._dialogs():
                if dialog is not parent:
                    dialog.done(0)
            workspace.show(key)
            workspace.choose(workspace.copy_of(model))  # An edit of the corpus replaces it.
            if not finished or workspace.word != word:
                workspace.choose_word(word)
                workspace.configure(key, **self.ui.view.defaults | settings)
            if not self.ui.quiet:
                self.step(f"{title}: back from {name}", lambda: None, 10)

    def _dialogs(self):
        return [
            each for each in QApplication.topLevelWidgets() if isinstance(each, QDialog) and each.isVisible()
        ]

    def _gestures(self, parent):
        """Yield names and acts: first on what is shown, and then on the controls that decide it."""
        ui, widgets = self.ui, [each for each in parent.findChildren(QWidget) if each.isVisible()]
        for widget in sorted(widgets, key=lambda each: not isinstance(each, QTableView | Figure)):
            name = widget.accessibleName() or type(widget).__name__
            if not widget.isEnabled() or isinstance(widget, QScrollBar | QHeaderView):
                continue
            if isinstance(widget, QTableView) and widget.model().rowCount():
                header = widget.horizontalHeader()
                yield f"last of {name}", lambda widget=widget: ui.press(widget, "Ctrl+End")
                for column in range(min(header.count(), 3)):
                    yield f"cell {column} of {name}", lambda w=widget, c=column: ui.click_cell(w, 0, c)
                    if widget.isSortingEnabled():
                        yield (
                            f"sort {name} by {column}",
                            lambda h=header, c=column: h.setSortIndicator(c, h.sortIndicatorOrder()),
                        )
            elif isinstance(widget, Figure):
                for gesture in ("click", "drag", "wheel"):
                    yield f"{gesture} {name}", lambda w=widget, g=gesture: self._point_at(w, g)
            elif isinstance(widget, QComboBox):
                for index in {*range(min(widget.count(), 4)), widget.count() - 1} - {
                    widget.currentIndex(),
                    -1,
                }:
                    yield f"{name} = {widget.itemText(index)}", lambda w=widget, i=index: _choose(w, i)
            elif isinstance(widget, QTabBar):
                for index in set(range(widget.count())) - {widget.currentIndex()}:
                    yield (
                        f"tab {widget.tabText(index)}",
                        lambda w=widget, i=index: ui.click(w, w.tabRect(i).center()),
                    )
            elif isinstance(widget, QAbstractSpinBox | QAbstractSlider):
                yield f"most {name}", lambda widget=widget: widget.setValue(widget.maximum())
            elif isinstance(widget, QAbstractButton) and widget.text() not in LEAVING:
                yield (
                    f"button {name if widget.accessibleName() else widget.text()}",
                    lambda w=widget: ui.click(w),
                )
            elif isinstance(widget, QLineEdit | QPlainTextEdit) and widget.accessibleName():
                common = ui.workspace.model.vocabulary[0]
                yield (
                    f"type in {name}",
                    lambda w=widget, text=common: ui.type(w, text, isinstance(parent, View)),
                )


def _choose(box, index):
    box.setCurrentIndex(index)
    box.activated.emit(index)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("word")
    parser.add_argument("--only", nargs="+", default=[*window_pages(), *DIALOGS, "files"])
    arguments = parser.parse_args()
    ui = open_window()
    sweep, projects = Sweep(ui, arguments.word), ui.window.projects
    with sweep.loose():
        sweep.step("open", lambda: projects.open(arguments.project), 600)
        ui.workspace.choose_word(arguments.word)
        for part in arguments.only:
            if part in window_pages():
                sweep.page(part)
            elif part in DIALOGS:
                sweep.dialog(part)
            else:
                sweep.files()
            sweep.watch.report(f"{part}: {len(sweep.watch.steps)} gestures")
            sweep.watch = Watch()
    ui.close()


if __name__ == "__main__":
    main()
