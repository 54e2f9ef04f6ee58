"""What every view has in common."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from lexiscope.state.jobs import Job, Jobs
from lexiscope.state.workspace import EVERYTHING, Json, Topic, Workspace, is_writing
from lexiscope.widgets import values
from lexiscope.widgets.basics import ControlBar, column
from lexiscope.widgets.job_panel import NO_RESULT, JobPanel
from lexiscope.widgets.theme import theme
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.paragraphs.references import with_references
from lexiscope_engine.progress import Progress

T = TypeVar("T")
W = TypeVar("W", bound=QWidget)


class Need(Enum):
    NOTHING = auto()
    CORPUS = auto()
    MODEL = auto()


class View(QWidget):
    """A page that draws the workspace.

    A subclass fills `controls` and `body` in `build`, and draws in `refresh`. Everything that decides what it
    shows lives in the workspace, so that projects, scenes, Back and Forward need no help from it.
    """

    needs: ClassVar[Need] = Need.MODEL
    """Without this the view says what to do, and `refresh` is not called."""
    follows: ClassVar[Topic] = Topic.MODEL | Topic.WORD
    """What calls for a refresh, besides the view's own settings and the theme."""
    defaults: ClassVar[Json] = {}

    def __init__(self, workspace: Workspace, jobs: Jobs, key: str) -> None:
        super().__init__()
        self.workspace, self.jobs, self.key = workspace, jobs, key
        self.setProperty("jobs", jobs)
        self.controls = ControlBar()
        self.panel = JobPanel(workspace, jobs)
        self.body = self.panel.body
        self._layout = column(self.controls, self.panel, stretch=self.panel)
        self.setLayout(self._layout)

        self._bound: list[tuple[str, QWidget]] = []
        self._seen_settings = workspace.settings(key)
        self._stale = True
        self._timer = QTimer(self, singleShot=True, interval=1)  # Input and painting come first.
        self._timer.timeout.connect(self.prepare)
        self.build()
        self.controls.setVisible(bool(self.controls.groups))
        self.adopt(self)
        workspace.changed.connect(self._follow)
        theme.changed.connect(self.invalidate)
        jobs.changed.connect(self._follow_library_job)

    def build(self) -> None:
        """Create the widgets."""

    def refresh(self) -> None:
        """Draw the present state, usually by way of `run`. May raise `LexiscopeError` to explain itself."""

    @property
    def model(self) -> Embedding:
        """The chosen model. Read it in `refresh`, not inside a job."""
        if self.workspace.model is None:
            raise LexiscopeError("Train or open a model first.")
        return self.workspace.model

    @property
    def corpus(self) -> Corpus:
        """The chosen corpus. Read it in `refresh`, not inside a job."""
        if self.workspace.corpus is None:
            raise LexiscopeError("Add a corpus first.")
        return self.workspace.corpus

    @property
    def settings(self) -> Json:
        return self.defaults | self.workspace.settings(self.key)

    def configure(self, **settings: Any) -> None:
        self.workspace.configure(self.key, **settings)

    def bind(self, name: str, widget: W) -> W:
        """Keep a widget and one of the view's settings equal."""
        self._bound.append((name, widget))
        values.write(widget, self.settings[name])
        values.edited(widget).connect(lambda *_: self._take(name, widget))
        return widget

    def _take(self, name: str, widget: QWidget) -> None:
        value, typed = values.read(widget), isinstance(widget, QLineEdit | QPlainTextEdit)
        if typed and value != self.settings[name] and is_writing(value):
            self.workspace.count_as_work()
        self.configure(**{name: value})

    def control(self, label: str, name: str, widget: W, help: str = "") -> W:
        """Bind a widget to a setting, and add it to the bar of controls."""
        return self.controls.add(label, self.bind(name, widget), help)

    def add_inputs(self, inputs: W) -> W:
        """Put a widget under the controls. Unlike `body`, it stays on show to be mended after an error."""
        self._layout.insertWidget(1, inputs)
        return inputs

    def adopt(self, part: QWidget) -> None:
        """Refresh when a panel within `part` asks to try again. Call this for a part made after `build`."""
        for panel in part.findChildren(JobPanel):
            panel.retried.connect(self.invalidate)

    def run(
        self,
        work: Callable[[Progress], T],
        show: Callable[[T], None],
        partial: Callable[[Any], None] | None = None,
    ) -> Job:
        """Compute off the GUI thread, with progress, cancel and errors in place. The newest run wins."""
        return self.panel.run(work, show, partial)

    @property
    def subject(self) -> str:
        """The word that this view is about, which goes into the names of exported files."""
        return self.workspace.word if Topic.WORD in self.follows else ""

    def methods(self) -> Callable[[Progress], str]:
        """Return the job that says how the result on show was computed, citing keys of the bibliography.

        Every page writes its own, since another's would describe work that this one did not do.
        """
        raise LexiscopeError(NO_RESULT)

    def paragraph(self) -> Callable[[Progress], str]:
        """Return the job that writes the methods paragraph, with its references."""
        if self.panel.message:
            raise LexiscopeError(NO_RESULT)
        write = self.methods()
        return lambda progress: with_references(write(progress))

    @property
    def busy(self) -> bool:
        """Whether the picture has yet to settle."""
        return self._timer.isActive() or any(panel.busy for panel in self.findChildren(JobPanel))

    def invalidate(self) -> None:
        """Refresh soon or, if hidden, when next shown."""
        self._stale = True
        if self.isVisible():
            self._timer.start()

    def prepare(self) -> None:
        """Refresh now if need be, even while hidden."""
        self._timer.stop()
        if not self._stale:
            return
        self._stale = False
        self.setProperty("subject", self.subject)
        self.panel.reveal()
        for name, widget in self._bound:
            values.write(widget, self.settings[name])
        self.controls.setEnabled(not self._lacking)
        try:
            if self._lacking:
                self._explain_lack()
            else:
                self.refresh()
        except LexiscopeError as error:
            self.panel.show_error(error)

    def discard(self) -> None:
        """Stop all work and all following, and be deleted soon."""
        self.workspace.changed.disconnect(self._follow)
        for panel in self.findChildren(JobPanel):
            panel.forget()
        self.deleteLater()

    def hasHeightForWidth(self) -> bool:
        """A view takes the room that it is given. Asking would lay it out again for each parent."""
        return False

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self._timer.start()

    @property
    def _lacking(self) -> bool:
        has = {Need.NOTHING: True, Need.CORPUS: self.workspace.corpus, Need.MODEL: self.workspace.model}
        return has[self.needs] is None

    def _explain_lack(self) -> None:
        for panel in self.findChildren(JobPanel):
            panel.stop()
        coming = [
            job for job in self.jobs.active if job.shelf == "corpora" or (job.shelf and self.workspace.corpus)
        ]
        if coming:
            self.panel.watch(coming[0])
        elif self.workspace.corpus is not None:
            message = f"{self.workspace.corpus.name} has no model yet."
            self.panel.explain(message, self.panel.action("Train a model", "train"))
        else:
            self.panel.explain(
                "This view needs texts."
                if self.workspace.model
                else "Add some texts to begin, or drop them here.",
                self.panel.action("New corpus", "import"),
                self.panel.action("Open the sample", "sample"),
            )

    def _follow(self, topics: Topic) -> None:
        needed = {Need.NOTHING: Topic(0), Need.CORPUS: Topic.CORPUS, Need.MODEL: Topic.MODEL}[self.needs]
        settings, seen = self.workspace.settings(self.key), self._seen_settings
        self._seen_settings = settings
        if topics & (self.follows | needed) or topics == EVERYTHING or settings != seen or self._lacking:
            self.invalidate()
            # Even in a hidden view, a job for the old corpus or model must be replaced before it can report.
            if topics & (Topic.CORPUS | Topic.MODEL) and any(
                each.busy for each in self.findChildren(JobPanel)
            ):
                self.prepare()

    def _follow_library_job(self, job: Job) -> None:
        if job.shelf and self._lacking and not self.panel.busy:
            self.invalidate()
