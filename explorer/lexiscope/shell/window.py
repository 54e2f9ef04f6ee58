"""The main window: the library, the views and the word panel."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

from lexiscope.shell.library import Library
from lexiscope.shell.menus import build_menus
from lexiscope.shell.projects import Projects
from lexiscope.shell.top_bar import TopBar
from lexiscope.shell.undo import Undoing
from lexiscope.shell.view_tabs import ViewTabs
from lexiscope.shell.welcome import Welcome
from lexiscope.shell.word_panel import WordPanel
from lexiscope.state.history import History
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import EVERYTHING, Topic, Workspace
from lexiscope.widgets.basics import column, wrap
from lexiscope.widgets.corpus_actions import CORPUS_ACTIONS
from lexiscope.widgets.file_dialogs import local_files
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.formats import is_project
from lexiscope_engine.formats.vectors import holds_vectors


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace, self.jobs = Workspace(), Jobs()
        self.setProperty("jobs", self.jobs)  # Exports of any widget in the window run there.
        self.projects = Projects(self, self.workspace, self.jobs)
        self.undo = Undoing(self.workspace, self)
        self.history = History(self.workspace, self)
        self.library = Library(self.workspace, self.jobs)
        self.top_bar = TopBar(self.workspace, self.jobs, self.history)
        self.tabs = ViewTabs(self.workspace, self.jobs)
        self.top_bar.searched.connect(self._show_what_was_found)
        self.word_panel = WordPanel(self.workspace, self.jobs, "word")
        self.sides = _side(self.library, 170), _side(self.word_panel, 230)

        self.welcome = Welcome(self.top_bar.start_search, self._take_lesson, self.import_texts)
        centre = wrap(column(self.top_bar, self.welcome, self.tabs, stretch=self.tabs, margin=10, gap=4))
        centre.setMinimumWidth(560)
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        for part in (self.sides[0], centre, self.sides[1]):
            self._splitter.addWidget(part)
        self._splitter.setStretchFactor(1, 1)
        self.setCentralWidget(self._splitter)
        self.commands = build_menus(self)
        self.setAcceptDrops(True)
        frame = QSize(16, 48)  # The window manager adds a title bar and edges.
        self.resize((self.screen().availableSize() - frame).boundedTo(QSize(1440, 860)))
        self._splitter.setSizes([208, self.width() - 474, 264])
        settings = QSettings()
        if settings.contains("geometry"):
            self.restoreGeometry(settings.value("geometry"))
            self._splitter.restoreState(settings.value("panels"))
        self.workspace.requested.connect(lambda name: self.commands[name].trigger())
        self.workspace.changed.connect(self._follow)
        self._follow(EVERYTHING)
        self.top_bar.search.setFocus()

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Open whatever was dropped on the window or named on the command line."""
        if projects := [path for path in paths if is_project(path)]:
            self.projects.open(projects[0])
        elif paths:
            self.jobs.submit(
                lambda progress: len(paths) <= 2 and holds_vectors(paths[0]),
                lambda vectors: self.open_vectors(paths[0]) if vectors else self.import_texts(paths),
                failed=lambda error: self.import_texts(paths),
                owner=self,
            )
            self.projects.remember(paths[0])

    def import_texts(self, paths: Sequence[Path] = (), into: Corpus | None = None) -> None:
        from lexiscope.dialogs.import_corpus import ImportDialog

        ImportDialog(self.workspace, self.jobs, paths, self, into).open()

    def open_vectors(self, path: Path | None = None) -> None:
        from lexiscope.dialogs.open_vectors import OpenVectorsDialog, choose_vector_file

        if path := path or choose_vector_file(self):
            self.projects.remember(path)
            OpenVectorsDialog(self.workspace, self.jobs, path, self).open()

    def arrange_panels(self) -> None:
        """Show the panels that the user wants, less those that have no bearing on the view."""
        shared = not self.tabs.has_own_examples
        self.sides[0].setVisible(self.commands["library"].isChecked())
        self.sides[1].setVisible(self.commands["word-panel"].isChecked() and shared)
        self.top_bar.model_choice.setVisible(shared)

    def _take_lesson(self) -> None:
        self.workspace.show("lessons")
        self.tabs.current.setFocus()  # On the tabs, an arrow key would leave the lesson.

    def _show_what_was_found(self) -> None:
        """Leave a page on which the chosen word shows nowhere."""
        if self.tabs.has_own_examples and Topic.WORD not in self.tabs.current.follows:
            self.workspace.show("map")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.open_paths(local_files(event.mimeData()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if steps := {Qt.MouseButton.BackButton: -1, Qt.MouseButton.ForwardButton: 1}.get(event.button()):
            self.history.go(steps)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.projects.may_close(quitting=True):
            event.ignore()
            return
        settings = QSettings()
        settings.setValue("geometry", self.saveGeometry())
        settings.setValue("panels", self._splitter.saveState())
        self.hide()
        self.projects.close()
        self.jobs.close()

    def _follow(self, topics: Topic) -> None:
        for name in ("train", *CORPUS_ACTIONS):
            self.commands[name].setEnabled(self.workspace.corpus is not None)
        for name in ("details", "export-vectors"):
            self.commands[name].setEnabled(self.workspace.model is not None)
        if Topic.VIEW in topics:
            self.arrange_panels()
        if self.workspace.view != "map" or len(self.workspace.corpora) > 1 or self.projects.path:
            self.welcome.dismiss()  # The user has found a way in.
        path = self.projects.path
        self.setWindowTitle(f"{path.stem}[*] – Lexiscope" if path else "Lexiscope[*]")
        self.setWindowModified(self.workspace.modified)


def _side(content: QWidget, least_width: int) -> QWidget:
    side = wrap(column(content))
    side.setObjectName("side")
    side.setMinimumWidth(least_width)
    return side
