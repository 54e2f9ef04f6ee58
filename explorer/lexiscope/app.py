"""Starts the window."""

import ctypes
import sys
from pathlib import Path
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from lexiscope.shell.faults import Faults
from lexiscope.shell.garbage import Collector
from lexiscope.shell.window import Window
from lexiscope.state import library_jobs
from lexiscope.widgets.theme import apply_preferred_theme
from lexiscope_resources import FOLDER


class _FileOpener(QObject):
    """macOS sends the file that was double-clicked as an event, where other systems pass an argument."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            cast(Window, self.parent()).open_paths([Path(event.file())])
        return False


def application() -> QApplication:
    """Return the one Qt application, named and styled."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = QApplication(sys.argv[:1])
    # Under a style sheet, widgets would otherwise stop inheriting their parent's font.
    app.setAttribute(Qt.ApplicationAttribute.AA_UseStyleSheetPropagationInWidgetStyles)
    app.setOrganizationName("lexiscope")
    app.setApplicationName("Lexiscope")
    app.setDesktopFileName("lexiscope")
    app.setWindowIcon(QIcon(str(FOLDER / "icons" / "lexiscope.svg")))
    app.setStyle("Fusion")
    apply_preferred_theme()
    return app


def launch(path: Path | None = None) -> Window:
    """Show the window on a project, corpus or vector file, or else on the last project or the sample."""
    window = Window()
    Collector(window, window.jobs)
    window.show()
    restoring = window.projects.offer_restore()
    if path is not None and not restoring:
        window.open_paths([path])
    elif not restoring and not window.projects.reopen_last():
        library_jobs.open_sample(window.workspace, window.jobs)
        window.welcome.offer()
    return window


def run(path: Path | None = None) -> int:
    if sys.platform == "win32":  # Or the taskbar would show the window under Python's name and icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("Lexiscope.Lexiscope")
    app = application()
    app.styleHints().colorSchemeChanged.connect(lambda: apply_preferred_theme())
    window = launch(path)
    faults = Faults(window)
    faults.catch_all()
    window.jobs.crashed.connect(faults.report)
    if sys.platform == "darwin":
        app.installEventFilter(_FileOpener(window))
    return app.exec()
