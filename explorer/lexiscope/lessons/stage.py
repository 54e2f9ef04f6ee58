"""One scene's figure, with a workspace and jobs of its own, so that it never disturbs the user's work."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lexiscope.lessons.lesson import EVERY_PART, Scene, Slide
from lexiscope.lessons.picture import Picture, decoded
from lexiscope.lessons.spotlight import Spotlight
from lexiscope.lessons.supplies import supply
from lexiscope.state.jobs import Job, Jobs
from lexiscope.state.workspace import EVERYTHING, Json, Topic, Workspace
from lexiscope.views import PAGES, SCENE_PAGES
from lexiscope.views.base import Need, View
from lexiscope.widgets.basics import clear, column
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.theme import theme
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.progress import Progress


def set_type_size(widget: QWidget, pixels: int) -> None:
    """Unlike `setFont`, a style sheet also reaches the widgets that are put inside later."""
    sheet = f"QWidget {{ font-size: {pixels * 72 / widget.logicalDpiY():.2f}pt }}"
    if sheet != widget.styleSheet():
        widget.setStyleSheet(sheet)


class Stage(QWidget):
    changed = Signal()
    """The view, word or model is another."""
    edited = Signal()
    """The user changed what is on show."""

    def __init__(self, scene: Scene, library: Workspace, jobs: Jobs) -> None:
        super().__init__()
        self.scene, self.step, self._library = scene, 0, library
        self.workspace, self.jobs, self._window_jobs = Workspace(), Jobs(shared=jobs), jobs
        self.view: View | None = None
        self.spotlight: Spotlight | None = None
        self.whole_page = False
        """Whether to show all of the view, whatever parts the scene names."""
        self._opened: Json | None = None
        self._supplied: Json = {}
        self.panel = JobPanel(self.workspace, self.jobs)
        self.setLayout(column(self.panel))
        self.panel.retried.connect(self.reset)
        self.workspace.requested.connect(library.requested)
        self.workspace.did.connect(library.did)
        self.workspace.changed.connect(self._follow)
        self.jobs.changed.connect(self._follow_job)
        self.reset()

    @property
    def slide(self) -> Slide:
        return self.scene.as_edited().slides()[self.step]

    @property
    def busy(self) -> bool:
        return self.panel.busy or (self.view is not None and self.view.busy)

    @property
    def problem(self) -> str:
        """Why there is no figure, if there is none."""
        return (self.view or self).panel.message

    @property
    def outdated(self) -> bool:
        """Whether the library may now have what the scene lacked, or has lost what it shows."""
        library = [*self._library.corpora, *self._library.all_models]
        shown = [item for item in (self.workspace.corpus, self.workspace.model) if item is not None]
        lost = self.scene.supplies is None and any(item not in library for item in shown)
        return lost or bool(self.panel.message)

    @property
    def source(self) -> str:
        """Name the model or corpus that the figure comes from, which need not be the window's."""
        view, model, corpus = self.view, self.workspace.model, self.workspace.corpus
        if view is None or not _uses_library(view):
            return ""
        several = corpus is not None and len(self.workspace.models) > 1 and view.follows & Topic.LIBRARY
        if model is not None and not several and (view.needs is Need.MODEL or view.follows & Topic.MODEL):
            return f"Model: {model.name}" + (f", of {model.home.name}" if model.home else "")
        return f"Texts: {corpus.name}" if corpus else ""

    def prepare(self) -> bool:
        """Get on with drawing, even while hidden, and return whether the picture has settled."""
        if self.view is not None:
            self.view.prepare()
            self.focus()
        return not self.busy

    def reset(self) -> None:
        """Show the present step as it was saved."""
        self.stop()
        self._opened = None
        corpora, models, supplies = self._library.corpora, self._library.models, self.scene.supplies
        if not self.scene.state:
            if picture := self.scene.picture:
                self.panel.run(lambda progress: decoded(picture), self._hang)
            return
        page = (PAGES | SCENE_PAGES).get(str(self.slide.state.get("view")))

        def gather(progress: Progress) -> tuple[list[Corpus], list[Embedding]]:
            if page:
                page.view_class()  # Importing it may bring in SciPy, which would stall the window.
            if supplies is None:
                return corpora, models
            if not supplies:
                return [], []
            sample, trained = supply(supplies[1:], corpora, models, progress)
            return [sample], trained

        self.panel.run(gather, lambda found: self._open(*found))

    def turn_to(self, step: int) -> None:
        """Show another step. What the user has changed stays, unless the two steps differ in it."""
        before, self.step = self.slide.state, step
        if (after := self.slide.state) != before and self._opened is not None:
            now, state = self.workspace.scene(), self._supplied | after
            if now["view"] == before.get("view") == after.get("view"):
                settings = _carried(now["settings"], before.get("settings", {}), after.get("settings", {}))
                state = {"word": ""} | self._supplied | _carried(now, before, after) | {"settings": settings}
            self._restore(state)
        self.focus()

    def focus(self) -> None:
        """Show only the parts that this step names."""
        slide = self.slide
        if self.view is not None and self.spotlight is not None:
            whole = self.whole_page or self.view.key != slide.state.get("view")
            self.spotlight.show_only([EVERY_PART] if whole else slide.parts)
        for picture in self.findChildren(Picture):
            picture.setVisible(bool(slide.parts))
        self.update()

    def stop(self) -> None:
        """Take the view away, and cancel whatever it was computing."""
        for panel in self.findChildren(JobPanel):
            panel.stop()
        self.view = self.spotlight = None
        clear(self.panel.body)

    def discard(self) -> None:
        """Stop for good. Only a download goes on, since its result is kept outside the scene."""
        self.stop()
        for job in [job for job in self.jobs.active if job.shelf]:
            self.jobs.cancel(job)

    def capture(self) -> Scene:
        """Return the scene as it now stands."""
        if self.view is None:
            return self.scene
        return replace(self.scene.as_edited().showing(self.step, self.workspace.scene()), edited={})

    def paintEvent(self, event: QPaintEvent) -> None:
        """A question mark holds the place of a figure that is being kept back."""
        hidden = not self.spotlight.figure_on_show if self.spotlight else not self.slide.parts
        if hidden and not self.panel.message:
            with QPainter(self) as painter:
                font = self.font()
                font.setPixelSize(max(self.height() // 3, 1))
                painter.setFont(font)
                painter.setPen(theme.colours.border)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "?")

    def _hang(self, image: QImage) -> None:
        self.panel.body.addWidget(Picture(image))
        self.focus()

    def _open(self, corpora: list[Corpus], models: list[Embedding]) -> None:
        state, self._supplied = self.slide.state, {}
        if self.scene.supplies is not None:
            self._supplied = {
                "model": models[0].name if models else None,
                "corpus": corpora[0].name if corpora else None,
            }
            models = [
                *(each for each in self._library.models_of(None) if each.name == state.get("model")),
                *models,
            ]
        self.workspace.load(corpora, models, {"collections": self._library.state()["collections"]})
        self._restore(self._supplied | state)

    def _restore(self, state: Json) -> None:
        self._opened = None
        if str(state.get("view")) not in PAGES | SCENE_PAGES or not isinstance(
            state.get("settings", {}), dict
        ):
            self.stop()
            self.panel.explain("This scene shows a view that this version of Lexiscope does not have.")
            return
        whole = self.workspace.restore(state)
        if not whole and self.view is not None and _uses_library(self.view):
            made_with = " of ".join(str(name) for name in (state.get("model"), state.get("corpus")) if name)
            self.stop()
            self.panel.explain(f"This scene was saved with {made_with}, which is no longer in the library.")
            return
        self._opened = self.workspace.scene()

    def _follow(self, topics: Topic) -> None:
        """Follow a view's links too: a click on a cosine opens the two words here, and Reset comes back."""
        if topics == EVERYTHING:  # The workspace has been filled, and the scene is yet to be restored.
            return
        page = (PAGES | SCENE_PAGES).get(self.workspace.view)
        if page and topics & Topic.VIEW and (self.view is None or self.view.key != self.workspace.view):
            self.stop()
            self.view = page.create(self.workspace, self.jobs, self.workspace.view)
            self.view.setProperty("jobs", self._window_jobs)  # An export outlasts the scene.
            self.spotlight = Spotlight(self.view)
            self.panel.body.addWidget(self.view)
            self.view.ensurePolished()  # A hidden view must have its font before it measures any text.
            self.focus()
            self.view.show()  # Left to the layout, it would seem at rest for a turn before it had drawn.
        if topics & (Topic.VIEW | Topic.WORD | Topic.MODEL | Topic.SETTINGS):
            self.changed.emit()
        if self._opened not in (None, scene := self.workspace.scene()):
            self._opened = scene
            self.edited.emit()

    def _follow_job(self, job: Job) -> None:
        """A view may make more widgets as it refreshes, and as its results come."""
        if not job.active or job.started is None:
            self.focus()


def _carried(now: Json, before: Json, after: Json) -> Json:
    """Make in `now` the changes that lead from `before` to `after`."""
    kept = {name: value for name, value in now.items() if before.get(name) == after.get(name)}
    return after | kept


def _uses_library(view: View) -> bool:
    return view.needs is not Need.NOTHING or bool(view.follows & (Topic.LIBRARY | Topic.CORPUS | Topic.MODEL))
