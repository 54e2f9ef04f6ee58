"""A place where a result will appear, and until then its progress or the reason that there is none."""

from collections.abc import Callable
from functools import partial as bound
from typing import Any, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from lexiscope.state.jobs import Job, Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import Action, Label, button, clear, column, frame, row, wrap
from lexiscope.widgets.export import exportables
from lexiscope.widgets.job_status import JobStatus
from lexiscope.widgets.theme import theme, tint
from lexiscope_engine.errors import LexiscopeError, UnknownWordError
from lexiscope_engine.progress import Progress

T = TypeVar("T")

NO_RESULT = "This page shows no result, so there is no method to describe yet."
_PATIENCE_MS = 250  # A result that comes sooner needs no progress bar.


class _Veil(QWidget):
    """Fades a result that is about to be replaced."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), tint(theme.colours.background, 0.7))


class JobPanel(QWidget):
    """Put the result's widgets in `body`."""

    retried = Signal()

    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__()
        self._workspace, self._jobs = workspace, jobs
        self._job: Job | None = None
        self._own = False
        self._asked: object = None
        """The inputs of the job that `recall` started."""
        self._kept: tuple[object, Any] | None = None
        self._result: Any = None
        self.body = column()
        self._message = Label(role="muted", wrap=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._actions = row(gap=6)
        self._explanation = wrap(column(None, self._message, row(None, self._actions, None), None, margin=16))
        self._pages = QStackedLayout(self)
        self._pages.addWidget(wrap(self.body))
        self._pages.addWidget(self._explanation)

        self._veil = _Veil(self)
        self._veil.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.status = JobStatus(jobs)
        self._card = frame("card", column(self.status, margin=10))
        self._card.setParent(self)
        self._timer = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._timer.timeout.connect(self._show_progress)
        self._live = False
        self._release()
        jobs.changed.connect(self._follow)

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def message(self) -> str:
        """The explanation on show in place of a result, if any."""
        return self._message.text() if self._pages.currentWidget() is self._explanation else ""

    @property
    def result(self) -> Any:
        """What the panel's newest job computed, while that is on show."""
        if self._result is None or self.message:
            raise LexiscopeError(NO_RESULT)
        return self._result

    def run(
        self,
        work: Callable[[Progress], T],
        show: Callable[[T], None],
        partial: Callable[[Any], None] | None = None,
        failed: Callable[[LexiscopeError], None] | None = None,
    ) -> Job:
        """Start a job in place of any earlier one.

        `partial` receives what the job offers as it goes. `failed` stands in for `show_error`.
        """

        def show_result(result: T) -> None:
            self.reveal()
            self._result = result
            show(result)

        def show_partial(snapshot: object) -> None:
            self._pages.setCurrentIndex(0)
            self._live = True
            self._arrange()
            if partial:
                partial(snapshot)

        self.stop()
        self._result = None
        job = self._jobs.submit(
            work,
            show_result,
            failed=failed or self.show_error,
            partial=show_partial if partial else None,
            owner=self,
        )
        self.watch(job)
        self._own = True
        return job

    def recall(
        self,
        inputs: object,
        work: Callable[[Progress], T],
        show: Callable[[T], None],
        again: Callable[[T], object] | None = None,
        partial: Callable[[Any], None] | None = None,
        failed: Callable[[LexiscopeError], None] | None = None,
    ) -> None:
        """Like `run`, but never does the same work twice running.

        A job on equal `inputs` is left to finish. If it has finished, its result goes at once to `again`.
        """

        def keep(result: T) -> None:
            self._kept = inputs, result
            show(result)

        if self._kept is not None and self._kept[0] == inputs:
            self.stop()
            self.reveal()
            self._result = self._kept[1]
            if again:
                again(self._kept[1])
        elif not self.busy or self._asked != inputs:
            self._kept = None if partial else self._kept  # Partial results are about to draw over it.
            self.run(work, keep, partial, failed)
            self._asked = inputs

    def forget(self) -> None:
        """Stop, and let go of the result."""
        self.stop()
        self._kept = self._result = None

    def watch(self, job: Job) -> None:
        """Show the progress of a job that someone else started."""
        self.stop()
        self._job, self._own, self._live = job, False, False
        self.status.follow(job)
        self._timer.start()

    def stop(self) -> None:
        """Quietly cancel the panel's own job."""
        job = self._job
        self._release()
        if job and self._own:
            self._jobs.cancel(job)

    def reveal(self) -> None:
        """Take away any explanation."""
        self._pages.setCurrentIndex(0)

    def explain(self, message: str, *actions: Action) -> None:
        """Show a message, and buttons for the next step, in place of the result."""
        self.stop()
        self._message.setText(message)
        clear(self._actions)
        for text, act in actions:
            self._actions.addWidget(button(text, act))
        self._pages.setCurrentWidget(self._explanation)

    def action(self, text: str, name: str) -> Action:
        """Return a button for `explain` that asks for one of the window's actions."""
        return text, bound(self._workspace.request, name)

    def show_error(self, error: LexiscopeError) -> None:
        if isinstance(error, UnknownWordError) and error.word == self._workspace.word and error.suggestions:
            self.suggest(error, self._workspace.choose_word)
        else:
            self.explain(str(error))

    def suggest(self, error: UnknownWordError, choose: Callable[[str], object]) -> None:
        """Explain a missing word, with a button for each near spelling."""
        near = error.suggestions[: 2 if self.width() < 400 else 5]
        self.explain(f"{error.reason} Did you mean:", *((word, bound(choose, word)) for word in near))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _follow(self, job: Job) -> None:
        if job is self._job and not job.active:
            self._release()
            if not self._own:
                self.retried.emit()
            elif job.state == "cancelled":
                self.explain("Cancelled.", ("Start again", self.retried.emit))

    def _release(self) -> None:
        self._job = self._asked = None
        self._timer.stop()
        self._card.hide()
        self._veil.hide()

    def _show_progress(self) -> None:
        self._card.show()
        self._arrange()

    def _arrange(self) -> None:
        """Centre the progress over a faded result, or keep it out of the way of a live one."""
        self._veil.setGeometry(self.rect())
        self._veil.setVisible(not self._card.isHidden() and not self._live)
        self._card.resize(
            min(self.fontMetrics().height() * 22, self.width() - 8), self._card.sizeHint().height()
        )
        if self._live:  # In the corner of the figure, since captions stand below it.
            figure = next(iter(exportables(self)), self)
            corner = figure.mapTo(self, figure.rect().bottomRight()) - self._card.rect().bottomRight()
            self._card.move(max(corner.x() - 4, 0), max(corner.y() - 4, 0))
        else:
            self._card.move(self.rect().center() - self._card.rect().center())
        self._veil.raise_()
        self._card.raise_()
