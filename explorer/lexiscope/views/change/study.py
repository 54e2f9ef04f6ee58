"""The slicing that the two pages share, and what has been computed from it."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

from PySide6.QtCore import QObject, Signal

from lexiscope.state.workspace import Json, Topic, Workspace
from lexiscope_engine.analysis.change import slices
from lexiscope_engine.analysis.change.ranking import Ranking, rank_change
from lexiscope_engine.analysis.change.saving import kept_ranking, restore_space
from lexiscope_engine.analysis.change.series import Series, align, distances, train_series
from lexiscope_engine.analysis.change.slices import PERIOD, Slicing
from lexiscope_engine.analysis.change.usage import Usage, count_usage
from lexiscope_engine.compute.parallel import Once
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.fields import grouping_fields
from lexiscope_engine.curation.periods import Period, Timeline, check_count, timeline
from lexiscope_engine.curation.witnesses import DOCUMENT, TEXT, usual_unit
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.project.results import Result
from lexiscope_engine.progress import Progress

T = TypeVar("T")

SLICING: Json = {
    "by": "",
    "preset": "sizes",
    "count": 2,
    "spans": [],
    "members": [],
    "unit": "",
    "control": "",
    "lender": "",
    "slicings": {},
}
"""`by` is “years”, “corpora”, “models”, “field:” and a name, or empty for the corpus's first.

`spans` override the preset. `members` are the chosen groups, corpora or models. `slicings` has the
choices made on each corpus, by its name, and they override the rest.
"""


def remembering(workspace: Workspace, settings: Json, choices: Json) -> Json:
    """Return the settings that make these choices for the chosen corpus alone."""
    name, slicings = _owner(workspace), settings["slicings"]
    return {"slicings": slicings | {name: slicings.get(name, {}) | choices}}


def lenders(workspace: Workspace) -> dict[str, Embedding]:
    """Return the models that know words from other texts than the chosen corpus."""
    others = (
        model for model in workspace.all_models if model.home is not workspace.corpus and not model.sparse
    )
    return {workspace.label(model): model for model in others}


def _owner(workspace: Workspace) -> str:
    return workspace.corpus.name if workspace.corpus else ""


@dataclass(frozen=True)
class Request:
    """All that decides a slicing."""

    corpus: Corpus | None
    corpora: tuple[Corpus, ...]
    models: tuple[tuple[str, Embedding], ...]
    by: str
    preset: str
    count: int
    periods: tuple[Period, ...]
    members: tuple[str, ...]
    unit: str
    control: str
    lender: Embedding | None
    kept: dict[str, Result] = field(compare=False)
    """The results that are saved with the corpus."""

    @classmethod
    def of(cls, workspace: Workspace, settings: Json) -> "Request":
        settings = settings | settings["slicings"].get(_owner(workspace), {})
        loaded = workspace.models_of(None)
        models = workspace.models if settings["by"] == "models" else loaded if len(loaded) > 1 else []
        return cls(
            workspace.corpus,
            tuple(workspace.corpora),
            tuple(sorted(((workspace.label(model), model) for model in models), key=lambda pair: pair[0])),
            settings["by"],
            settings["preset"],
            settings["count"],
            tuple(map(Period.of, settings["spans"])),
            tuple(settings["members"]),
            settings["unit"],
            settings["control"],
            lenders(workspace).get(settings["lender"]),
            workspace.results_of(workspace.corpus) if workspace.corpus else {},
        )


@dataclass(eq=False)
class Study:
    request: Request
    ways: dict[str, str] = field(default_factory=dict)
    """The possible values of `by`, with their titles."""
    by: str = ""
    timeline: Timeline | None = None
    periods: list[Period] = field(default_factory=list)
    custom: bool = False
    offered: list[str] = field(default_factory=list)
    """The groups, corpora or models that can be compared."""
    members: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    controls: list[str] = field(default_factory=list)
    unit: str = ""
    """The unit in force, whether it was chosen or is the usual one."""
    slicing: Slicing | None = None
    """None for vectors without texts, and if there is a problem."""
    problem: str = ""
    _results: dict[Hashable, Once[Any]] = field(default_factory=dict)

    @property
    def sliced(self) -> Slicing:
        if self.slicing is None:
            raise LexiscopeError(
                "Vectors alone have no sentences, and allow no verdict: telling change from chance needs "
                "documents to reshuffle. Add the texts as a corpus."
            )
        return self.slicing

    @cached_property
    def unsliced(self) -> "Study":
        """The chosen corpus as one slice."""
        corpus = self.request.corpus
        return Study(self.request, slicing=None if corpus is None else slices.unsliced(corpus))

    @property
    def ordered(self) -> bool:
        return self.slicing is None or self.slicing.ordered

    def once(self, key: Hashable, compute: Callable[[], T], progress: Progress) -> T:
        """Compute something for the first page that asks. Any other waits for it."""
        return cast(T, self._results.setdefault(key, Once()).get(compute, progress))

    def forget(self, key: Hashable) -> None:
        self._results.pop(key, None)

    def usage(self, progress: Progress) -> Usage:
        return self.once("usage", lambda: count_usage(self.sliced, progress), progress)

    def ranking(self, progress: Progress) -> Ranking:
        def rank() -> Ranking:
            if self.request.lender:
                return rank_change(self.sliced, progress, self.request.lender)
            return kept_ranking(self.sliced, self.request.kept, progress)

        return self.once("ranking", rank, progress)

    def most_changed(self, progress: Progress) -> str:
        if self.slicing is None:
            return distances(self.series("", progress), progress)[0].word
        return next(iter(self.ranking(progress))).word

    def series(self, method: str, progress: Progress) -> Series:
        if self.slicing is not None:
            return self.once(method, lambda: train_series(self.sliced, method, progress), progress)
        models = [dict(self.request.models)[name] for name in self.members]
        return self.once("aligned", lambda: align(models, self.members, progress), progress)


def plan(request: Request, progress: Progress) -> Study:
    """Find the ways to slice, and slice in the one that is asked for."""
    progress.report("Slicing")
    study, corpus = Study(request), request.corpus
    fields = grouping_fields(corpus) if corpus else {}
    if corpus is not None:
        with suppress(LexiscopeError):
            study.timeline = timeline(corpus)
            study.ways["years"] = "Years" if study.timeline.grain == "Y" else "Dates"
    study.ways |= {f"field:{name}": name.capitalize() for name in fields}
    usual = next(iter(study.ways), "" if corpus else "models")  # Other texts are brought in only on request.
    study.ways |= {"corpora": "Corpora"} if len(request.corpora) > 1 else {}
    study.ways |= {"models": "Vector files"} if len(request.models) > 1 else {}
    study.by = next((way for way in (request.by, usual) if way in study.ways), "")
    try:
        if study.by == "models":
            loaded = [name for name, model in request.models if model.corpus is None]
            _choose(study, [name for name, _ in request.models], loaded)
            check_count(len(study.members))
        elif study.by == "corpora":
            corpora = {each.name: each for each in request.corpora}
            _choose(study, list(corpora), sorted(corpora, key=lambda name: corpora[name] is corpus)[-2:])
            study.slicing = slices.of_corpora([corpora[name] for name in study.members], progress)
        elif corpus is not None and study.timeline is not None and study.by == "years":
            # Periods that were saved with another corpus may miss this one.
            study.custom = study.timeline.can_compare(request.periods)
            study.periods = (
                sorted(request.periods) if study.custom else study.timeline.cut(request.preset, request.count)
            )
            study.slicing = slices.slice_corpus(corpus, study.periods)
        elif corpus is not None and study.by:
            name = study.by.removeprefix("field:")
            _choose(study, fields[name], fields[name][:2])
            check_count(len(study.members))
            study.slicing = slices.slice_corpus(corpus, by=name, values=study.members)
        else:
            study.problem = (
                f"{corpus.name} has no dates or groups to compare. Put years in the names of its files, or "
                "attach a sheet with a row for each."
                if corpus
                else "Change needs dated or grouped texts, two corpora, or two or more vector files."
            )
        if study.slicing is not None:
            restore_space(study.slicing.corpus, request.kept, progress)
            _hold(study, study.slicing, progress)
    except LexiscopeError as error:
        study.slicing, study.problem = None, str(error)
    return study


def _choose(study: Study, offered: list[str], usual: list[str]) -> None:
    study.offered = offered
    chosen = set(study.request.members).intersection(offered) or usual
    study.members = [name for name in offered if name in chosen]


def _hold(study: Study, slicing: Slicing, progress: Progress) -> None:
    """Offer the units and the controls that suit these slices, and apply those asked for."""
    request, corpus = study.request, slicing.corpus
    fields = [name for name in grouping_fields(corpus) if name != slicing.field]
    study.units = list(
        dict.fromkeys([usual_unit(corpus, slicing.field, request.control), TEXT, DOCUMENT, *fields])
    )
    study.controls = [PERIOD] * (study.timeline is not None and not slicing.ordered) + fields
    study.unit = request.unit if request.unit in study.units and request.unit != request.control else ""
    study.slicing = slicing.holding(study.unit, request.control if request.control in study.controls else "")
    study.unit = study.slicing.witnesses(progress).unit


class CurrentStudy(QObject):
    """Holds a workspace's latest study, until what it was made from leaves the library."""

    cleared = Signal()
    """The study is out of date, so work on it should stop."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.study: Study | None = None
        workspace.changed.connect(self._tidy)

    @classmethod
    def of(cls, workspace: Workspace) -> "CurrentStudy":
        return workspace.findChild(cls) or cls(workspace)

    def clear(self) -> None:
        self.study = None
        self.cleared.emit()

    def _tidy(self, topics: Topic) -> None:
        workspace = cast(Workspace, self.parent())
        if self.study and topics & Topic.LIBRARY:
            used = [*self.study.request.corpora, *(model for _, model in self.study.request.models)]
            if not all(item in workspace.corpora or item in workspace.models for item in used):
                self.clear()
