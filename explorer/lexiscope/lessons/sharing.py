"""The ways in which a lesson leaves Lexiscope, and the dialog that shows one at work."""

from collections.abc import Callable, Generator
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from lexiscope.lessons.alone import lesson_alone
from lexiscope.lessons.lesson import Lesson
from lexiscope.lessons.printing import handout
from lexiscope.lessons.web import web_page
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import Label, button, column, row
from lexiscope.widgets.dialog import Dialog
from lexiscope.widgets.file_dialogs import ask_where_to_save
from lexiscope.widgets.messages import tell
from lexiscope.widgets.questions import Role, ask
from lexiscope.widgets.saving import say_saved
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats import is_project
from lexiscope_engine.formats.files.atomic import check_writable

Steps = Generator[float, None, list[str] | None]
"""Yields how far it has come, and returns anything that the user should know of the file."""


class Way(NamedTuple):
    title: str
    write: Callable[[Lesson, Workspace, Jobs, Path], Steps]


WAYS = {
    ".html": Way("Web page", web_page),
    ".pdf": Way("PDF handout", handout),
    ".lexi": Way("Lexiscope project", lesson_alone),
}


def share(suffix: str, lesson: Lesson, workspace: Workspace, jobs: Jobs, parent: QWidget) -> None:
    name = lesson.title
    if lesson.without_answers() != lesson:
        ways = {Role.AcceptRole: "Without answers", Role.YesRole: "With answers", Role.RejectRole: "Cancel"}
        hint = "Readers reveal each answer for themselves." * (suffix != ".pdf")
        way = ask(parent, "This lesson asks questions. Include their answers?", hint, ways)
        if way == Role.RejectRole:
            return
        lesson, name = (
            (lesson, f"{name} with answers") if way == Role.YesRole else (lesson.without_answers(), name)
        )
    path = ask_where_to_save(parent, name, {suffix: WAYS[suffix].title})
    if path is None:
        return
    if is_project(path) and path.exists():  # It may be the very project that the lesson comes from.
        ways = {Role.DestructiveRole: "Replace it", Role.AcceptRole: "Keep it"}
        lost = "Its corpora, models and lessons would be lost, and only this lesson left."
        if ask(parent, f"{path.name} is a project. Replace it?", lost, ways) != Role.DestructiveRole:
            return
    try:
        check_writable(path)
    except LexiscopeError as error:
        tell(parent, str(error))
    else:
        Sharing(WAYS[suffix].write(lesson, workspace, jobs, path), path, parent).open()


class Sharing(Dialog):
    """Shows the progress of a file, and stops it if closed."""

    def __init__(self, steps: Steps, path: Path, parent: QWidget) -> None:
        super().__init__("Share the lesson", parent)
        self.setMinimumWidth(self.fontMetrics().height() * 28)
        self._steps, self._path = steps, path
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        about = Label(f"Drawing the scenes for {path.name}", wrap=True)
        self.setLayout(column(about, self._bar, row(None, button("Cancel", self.reject)), margin=16, gap=12))
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._step)
        self._timer.start()

    def done(self, result: int) -> None:
        self._timer.stop()
        self._steps.close()
        super().done(result)

    def _step(self) -> None:
        window = self.parentWidget() or self
        try:
            self._bar.setValue(round(1000 * next(self._steps)))
        except StopIteration as end:
            self.accept()
            say_saved(window, self._path, end.value)
        except LexiscopeError as error:
            tell(window, str(error))
            self.reject()
        except Exception:  # A fault. The next step would take the stopped work for finished.
            self.reject()
            raise
