"""Cards for the models that wait for a click: those that are out of date, or were left unfinished."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from lexiscope.state import library_edits, library_jobs
from lexiscope.state.jobs import Job, Jobs
from lexiscope.state.workspace import Topic, Workspace
from lexiscope.widgets.basics import Action, Label, button, clear, column, frame, row
from lexiscope.widgets.wording import short
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.formats.project.models import Training


class Reminders(QWidget):
    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__()
        self._workspace, self._jobs = workspace, jobs
        self._shown: tuple[list[Embedding], list[Training]] = [], []
        self._cards = column(gap=6)
        self.setLayout(self._cards)
        self.hide()
        workspace.changed.connect(self._follow)
        jobs.changed.connect(self._follow_job)

    def _follow_job(self, job: Job) -> None:
        if isinstance(job.key, Training):
            self._follow(Topic.LIBRARY)

    def _follow(self, topics: Topic) -> None:
        if not topics & (Topic.LIBRARY | Topic.CORPUS):
            return
        workspace, running = self._workspace, [job.key for job in self._jobs.active]
        outdated = [
            model
            for model in workspace.models_of(workspace.corpus)
            if model.outdated and model.recipe and not library_jobs.is_coming(workspace, model)
        ]
        unfinished = [training for training in workspace.trainings if training not in running]
        if (outdated, unfinished) == self._shown:
            return
        self._shown = outdated, unfinished
        clear(self._cards)
        if outdated:
            which = f"{len(outdated)} models were" if outdated[1:] else f"{short(outdated[0].name, 40)} was"
            self._add(f"{which} trained before the texts changed.", ("Train again", self._train_again))
        for training in unfinished:
            self._add(
                f"{training.name} of {workspace.latest(training.corpus).name} was not finished.",
                ("Train", partial(library_jobs.start, workspace, self._jobs, training)),
                ("Discard", partial(library_edits.discard, workspace, training)),
            )
        self.setVisible(bool(outdated or unfinished))

    def _train_again(self) -> None:
        for model in sorted(self._shown[0], key=lambda model: model is not self._workspace.model):
            library_jobs.train_again(self._workspace, self._jobs, model)

    def _add(self, text: str, *actions: Action) -> None:
        label = Label(text, "muted", wrap=True)
        label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        links = row(*(button(title, act, "link") for title, act in actions), None, gap=0)
        self._cards.addWidget(frame("card", column(label, links, margin=8, gap=3)))
