"""Starts the window."""

import sys
from pathlib import Path
from typing import cast

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from lexiscope.shell.faults import Faults
from lexiscope.shell.garbage import Collector
from lexiscope.shell.window import Window
from lexiscope.state import library_jobs
from lexiscope.widgets.theme import apply_preferred_theme
from lexiscope_resources import FOLDER


class Application(QApplication):
    """macOS sends a file that was double-clicked as an event, where other systems pass an argument."""

    files_sent = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.files_sent.emit([Path(event.file())])
        return super().event(event)


def application(path: Path | None = None) -> Application:
    """Return the one Qt application, named and styled. `path` is the file named on the command line."""
    app = QApplication.instance()
    if not isinstance(app, Application):
        # macOS would send that file as well, unless Qt knows it for an argument.
        app = Application(sys.argv if path else sys.argv[:1])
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
    app, window, paths = cast(Application, QApplication.instance()), Window(), [path] if path else []
    Collector(window, window.jobs)
    window.show()
    app.files_sent.connect(paths.extend)
    restoring = window.projects.offer_restore()
    app.files_sent.disconnect()
    app.files_sent.connect(window.open_paths)
    if paths and not restoring:
        window.open_paths(paths)
    elif not restoring and not window.projects.reopen_last():
        library_jobs.open_sample(window.workspace, window.jobs)
        window.welcome.offer()
    return window


def run(path: Path | None = None) -> int:
    if sys.platform == "win32":
        from lexiscope.desktop.windows import name_process

        name_process()
    app = application(path)
    app.styleHints().colorSchemeChanged.connect(lambda: apply_preferred_theme())
    window = launch(path)
    faults = Faults(window)
    faults.catch_all()
    window.jobs.crashed.connect(faults.report)
    return app.exec()
