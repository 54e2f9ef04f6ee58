"""What the pages of Change have in common."""

from functools import partial
from itertools import starmap
from typing import Any, ClassVar

from lexiscope.state.workspace import Json, Topic
from lexiscope.views.base import Need, View
from lexiscope.views.change.slicer import Slicer
from lexiscope.views.change.study import SLICING, CurrentStudy, Request, Study, plan, remembering
from lexiscope.widgets.basics import button, plain_caption
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.theme import icon
from lexiscope_engine.errors import LexiscopeError


class ChangePage(View):
    """Slices first, and then calls `present`."""

    needs = Need.NOTHING
    follows = Topic.CORPUS | Topic.LIBRARY
    defaults: ClassVar[Json] = SLICING | {"slicer": False}
    folds_slicer: ClassVar[bool] = True
    """Whether the page needs the room, and shows the slicer only when asked."""

    def build(self) -> None:
        self._current = CurrentStudy.of(self.workspace)
        self._current.cleared.connect(self._lose_study)
        self._planning = False
        self.slicer = self.add_inputs(Slicer(self._slice))
        self.slicer.hide()
        if self.folds_slicer:
            self._unfold = button("", lambda: self.configure(slicer=not self.settings["slicer"]))
            self._unfold.setCheckable(True)
            self._unfold.setIcon(icon("pencil-outline"))
            self.controls.add("Slices", self._unfold, "Show or hide the controls that cut the corpus.")

    def _slice(self, **choices: Any) -> None:
        self.configure(**remembering(self.workspace, self.settings, choices))

    def present(self, study: Study) -> None:
        """Draw the page. May raise `LexiscopeError` to explain itself."""

    def present_unsliced(self, study: Study) -> bool:
        """Draw what can be said with nothing to compare, or return False."""
        return False

    def stop_jobs(self) -> None:
        """Stop working on a study that is out of date, even while hidden."""
        for panel in self.findChildren(JobPanel):
            panel.forget()

    def _lose_study(self) -> None:
        """Another page may have stopped this one half way, with an earlier result still on it."""
        self.stop_jobs()
        if not self._planning:
            self.invalidate()

    @property
    def study(self) -> Study | None:
        return self._current.study

    def refresh(self) -> None:
        request = Request.of(self.workspace, self.settings)
        if self._current.study and self._current.study.request == request:
            self._begin(self._current.study)
        else:
            self._planning = True
            self._current.clear()
            self._planning = False
            self.run(lambda progress: plan(request, progress), self._begin)

    def _begin(self, study: Study) -> None:
        self._current.study, unfolded = study, not self.folds_slicer or self.settings["slicer"]
        self.slicer.display(study)
        self.slicer.setVisible(bool(study.by) and (unfolded or bool(study.problem)))
        self.controls.setEnabled(bool(study.by))
        if self.folds_slicer:
            self._unfold.setText(plain_caption(_summary(study)))
            self._unfold.setChecked(unfolded)
            self.controls.offer(self._unfold, bool(study.by))
        try:
            if study.by and study.problem:
                raise LexiscopeError(study.problem)
            if study.by:
                self.present(study)
            elif coming := [job for job in self.jobs.active if job.shelf == "corpora"]:
                self.panel.watch(coming[0])
            elif not self.present_unsliced(study):
                actions = (
                    {"Attach a metadata sheet": "attach-sheet"}
                    if study.request.corpus
                    else {"Open the sample": "sample", "Open vectors": "open-vectors"}
                ) | {"New corpus": "import"}
                others = (
                    (f"Compare {title.lower()}", partial(self._slice, by=way))
                    for way, title in study.ways.items()
                )
                self.panel.explain(study.problem, *starmap(self.panel.action, actions.items()), *others)
        except LexiscopeError as error:
            self.panel.show_error(error)


def _summary(study: Study) -> str:
    names = study.slicing.names if study.slicing else study.members
    both = " and ".join(names)
    text = (
        both
        if len(names) == 2 and len(both) < 36
        else f"{len(names)} {'periods' if study.periods else 'chosen'}"
    )
    return f"{text} (thin)" if study.slicing and any(study.slicing.weaknesses) else text
