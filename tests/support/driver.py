"""Works the real window as a user would. Tests, benchmarks and the screenshot script share it."""

import atexit
import gc
import os
import shutil
import tempfile
import threading
import time

from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPointF, QSettings, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QWidget,
)


def private_home():
    """Keep settings, logs and recovery files away from the user's own. Compiled kernels stay shared."""
    from lexiscope_engine.compute.kernels import cache_folder

    home = tempfile.mkdtemp(prefix="lexiscope-tests-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    for kind in ("CONFIG", "DATA", "STATE"):
        os.environ[f"XDG_{kind}_HOME"] = f"{home}/{kind.lower()}"
    if os.name == "nt":  # There, the cache would move with the rest.
        os.environ |= {"NUMBA_CACHE_DIR": cache_folder(), "WIN_PD_OVERRIDE_LOCAL_APPDATA": home}
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)


def some_addresses(sample=None):
    """Return every twelfth address of the sample: dated, with metadata, and about 170,000 tokens."""
    from lexiscope_engine.corpus import Corpus
    from lexiscope_engine.formats.documents.sample import sample_corpus

    sample = sample or sample_corpus()
    texts = [
        (sample.documents[number], sample.text.document_text(number)) for number in sample.selection[::12]
    ]
    return Corpus.build("Some addresses", texts)


class Driver:
    # Seconds to wait for anything. Under Wine, and on a first run that compiles its kernels, all is slower.
    patience = 300 if os.name == "nt" else 90

    def __init__(self, window=None, size=(1280, 720)):
        from lexiscope.shell.garbage import Collector
        from lexiscope.shell.window import Window

        # The system's own file dialogs, on Windows and macOS, cannot be worked from inside the program.
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        if window is None:
            QSettings().clear()
            window = Window()
            Collector(window, window.jobs)
        self.crashes = []
        self._take(window, size)

    def relaunch(self):
        """Start the app again, once its window has closed."""
        from lexiscope.app import launch

        closed = self.window
        assert not closed.isVisible()
        size = closed.size().toTuple()
        for each in (
            closed,
            closed.workspace,
            closed.jobs,
        ):  # Their connections would keep every model alive.
            each.deleteLater()
        self.pause()
        self._take(launch(), size)

    def _take(self, window, size):
        self.window, self.workspace, self.jobs = window, window.workspace, window.jobs
        self.jobs.crashed.connect(self.crashes.append)
        window.resize(*size)
        window.show()
        window.activateWindow()
        QTest.qWaitForWindowActive(window, 1000)

    def load(self, corpora=(), models=(), word="", view="map", **settings):
        self.workspace.load(corpora, models, {})
        self.workspace.choose_word(word)
        self.workspace.show(view, **settings)

    @property
    def view(self):
        return self.window.tabs.current

    @property
    def dialog(self):
        """The dialog on top."""
        self.until(lambda: any(dialog.isVisible() for dialog in self.window.findChildren(QDialog)))
        return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()][-1]

    def pause(self, seconds=0.005):
        """Run the event loop. Unlike `QTest.qWait`, this leaves the GIL to the workers."""
        loop = QEventLoop()
        QTimer.singleShot(round(1000 * seconds), loop.quit)
        loop.exec()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def until(self, condition, seconds=None):
        start = time.monotonic()
        while not condition():
            if self.crashes:
                raise self.crashes.pop()
            waited = time.monotonic() - start
            assert waited < (seconds or self.patience), (
                f"Still waiting; jobs: {[job.stage for job in self.jobs.active]}"
            )
            self.pause(min(0.005 + waited / 50, 0.03))  # Asking takes the GIL from the job that is awaited.

    @property
    def quiet(self):
        """Whether no job runs and every view is drawn."""
        from lexiscope.views.base import View

        window = self.window
        return not (
            self.jobs.active or window.tabs.turning or any(view.busy for view in window.findChildren(View))
        )

    def settle(self):
        """Wait until all is `quiet`. Returns the view on show."""
        for _ in range(2):
            self.pause()
            self.until(lambda: self.quiet)
        if self.crashes:
            raise self.crashes.pop()
        return self.view

    def open(self, key):
        """Click through the tabs to a view, and wait for it."""
        from lexiscope.shell.pages import window_pages

        self.click_tab(self.window.tabs.tabs, window_pages()[key].tab)
        self.click_tab(self.window.tabs.pages, window_pages()[key].title)
        return self.settle()

    def find(self, name, within=None):
        """Return the visible button with this text, or the visible widget with this accessible name."""
        widgets = [widget for widget in (within or self.window).findChildren(QWidget) if widget.isVisible()]
        buttons = [each for each in widgets if isinstance(each, QAbstractButton) and each.text() == name]
        found = buttons or [widget for widget in widgets if widget.accessibleName() == name]
        assert found, f"Nothing called {name!r} is on show"
        return found[-1]

    def click(self, target, place=None, button=Qt.MouseButton.LeftButton):
        widget = self.find(target) if isinstance(target, str) else target
        QTest.mouseClick(widget, button, pos=place or widget.rect().center())

    def click_cell(self, table, row, column=0):
        index = table.model().index(row, column)
        table.scrollTo(index)
        self.click(table.viewport(), table.visualRect(index).center())

    def click_tab(self, bar, title):
        """A tab's title may be followed by a count."""
        titles = [bar.tabText(index).partition(" (")[0] for index in range(bar.count())]
        self.click(bar, bar.tabRect(titles.index(title)).center())

    def click_entry(self, target, title):
        """Open a button's menu, and click an entry."""
        menu = (self.find(target) if isinstance(target, str) else target).menu()
        menu.popup(self.window.pos())
        action = next(each for each in menu.actions() if each.text() == title)
        self.click(menu, menu.actionGeometry(action).center())

    def type(self, target, text, enter=True):
        """Replace a field's text by typing. QTest can only type ASCII, so anything else is pasted."""
        widget = self.find(target) if isinstance(target, str) else target
        widget.setFocus()
        self.press(widget, "Ctrl+A")
        if text.isascii() and text.isprintable() and text:
            QTest.keyClicks(widget, text)
        else:
            self.press(widget, "Del")
            QApplication.clipboard().setText(text)
            self.press(widget, "Ctrl+V")
        if enter:
            self.press(widget, "Return")

    def press(self, widget, keys):
        if widget is self.window:  # With no window manager, nothing hands the focus back after a dialog.
            widget.activateWindow()
            QTest.qWaitForWindowActive(widget, 1000)
        QTest.keySequence(widget, QKeySequence(keys))

    def pick(self, target, title):
        """Choose from a drop-down list with the arrow keys."""
        box = self.find(target) if isinstance(target, str) else target
        wanted = box.findText(title)
        assert wanted >= 0, f"{title!r} is not among {[box.itemText(index) for index in range(box.count())]}"
        for _ in range(box.count()):
            if box.currentIndex() != wanted:
                self.press(box, "Down" if box.currentIndex() < wanted else "Up")

    def search(self, text):
        self.type(self.window.top_bar.search, text)
        return self.settle()

    def answering(self, act, *answers, settle=True):
        """Do something that opens blocking dialogs, and answer each: a path is typed, a text is clicked."""
        waiting, timer, deadline = list(answers), QTimer(interval=5), time.monotonic() + 20

        def answer():
            dialog = QApplication.activeModalWidget()
            if waiting and isinstance(dialog, QMessageBox) and isinstance(waiting[0], str):
                self.click(self.find(waiting.pop(0), dialog))
            elif waiting and isinstance(dialog, QFileDialog):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(waiting.pop(0)))
                dialog.accept()
            elif dialog and time.monotonic() > deadline:
                dialog.reject()  # So that a dialog that nobody expected fails the test, and does not hang it.

        timer.timeout.connect(answer)
        timer.start()
        try:
            result = self.window.commands[act].trigger() if isinstance(act, str) else act()
            self.until(lambda: not waiting, 25)
        finally:
            timer.stop()
        if settle:
            self.settle()
        return result

    def export(self, path):
        """Save, through the Export dialog, the largest thing on show that can go into this file."""
        from lexiscope.widgets.export import exportables, formats_of

        widget = next(each for each in exportables(self.settle()) if path.suffix in formats_of(each))
        self.click("Export")
        dialog = self.dialog
        self.pick(self.find("What", dialog), widget.accessibleName())
        self.pick(self.find("Format", dialog), formats_of(widget)[path.suffix])
        self.until(lambda: not dialog.drawing)
        self.answering(lambda: self.click(self.find("Save…", dialog)), path)

    def finish_import(self):
        """Press Import in the dialog, and return the corpus."""
        self.click("Import")
        self.until(lambda: self.workspace.corpus)
        self.settle()
        return self.workspace.corpus

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        for event in (QDragEnterEvent(QPointF(600, 400), *rest), QDropEvent(QPointF(600, 400), *rest)):
            QApplication.sendEvent(self.window, event)

    def screenshot(self, path, widget=None):
        self.pause(0.1)
        assert (widget or self.window).grab().save(str(path))

    def close(self):
        for dialog in self.window.findChildren(QDialog):
            dialog.done(0)
        for job in [job for job in self.jobs.active if job.stake != "nothing"]:
            self.jobs.cancel(job)
        self.workspace.set_modified(False)
        self.window.close()
        assert not self.window.isVisible()
        self.window.deleteLater()
        self.pause()
        gc.collect(1)
        assert not [
            thread.name
            for thread in threading.enumerate()
            if thread.name.startswith(("lexiscope-job", "lexiscope-queue"))
        ]
        if self.crashes:
            raise self.crashes.pop()
