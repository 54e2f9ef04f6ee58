"""One word's story: its verdict, over its senses, its path, its collocates or its trends."""

from collections.abc import Callable
from typing import ClassVar, TypeAlias

from lexiscope.state.workspace import Json, Topic
from lexiscope.views.change.collocates import CollocatesPanel
from lexiscope.views.change.concepts import ConceptsPanel
from lexiscope.views.change.notes import NoteBar
from lexiscope.views.change.page import ChangePage
from lexiscope.views.change.path import PathPanel
from lexiscope.views.change.report import Reports
from lexiscope.views.change.sense_query import spelt
from lexiscope.views.change.senses import SensesPanel
from lexiscope.views.change.study import Study
from lexiscope.views.change.verdict import VerdictLine, counting_verdict
from lexiscope.widgets import values
from lexiscope.widgets.basics import Label, row
from lexiscope.widgets.choosers import PageTabs
from lexiscope.widgets.wording import short
from lexiscope_engine.analysis.change.ranking import Change
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.paragraphs.change import about_slices, about_test, about_verdict
from lexiscope_engine.progress import Progress

_Panel: TypeAlias = SensesPanel | PathPanel | CollocatesPanel | ConceptsPanel
_PANELS: dict[str, tuple[str, type[_Panel]]] = {
    "senses": ("Senses", SensesPanel),
    "neighbours": ("Path", PathPanel),
    "collocates": ("Collocates", CollocatesPanel),
    "trends": ("Trends", ConceptsPanel),
}
"""Each is built when first shown, and computes only while it is on show."""
_JUDGED = "senses", "neighbours"
_OF_VECTORS, _OF_ONE_SLICE = ("neighbours", "trends"), ("senses", "collocates")


class StoryView(ChangePage):
    follows = ChangePage.follows | Topic.WORD | Topic.COLLECTIONS
    defaults: ClassVar[Json] = (
        ChangePage.defaults
        | {name: value for _, panel in _PANELS.values() for name, value in panel.defaults.items()}
        | {"detail": "senses"}
    )

    def build(self) -> None:
        super().build()
        self.tabs = self.control(
            "", "detail", PageTabs("Detail", {key: each[0] for key, each in _PANELS.items()})
        )
        self.notes, self.report = self.controls.add("", NoteBar(self.workspace)), Reports(self)
        self.title, self.verdict = Label(role="title"), VerdictLine[Change](self.jobs)
        self.body.addLayout(row(self.title, self.verdict, self.report, stretch=self.verdict, gap=14))
        self.panels, self._shown = dict[str, _Panel](), ""
        self._told: Study | None = None

    @property
    def busy(self) -> bool:
        path = self.panels.get("neighbours")
        moving = isinstance(path, PathPanel) and path.path.map.moving
        return super().busy or moving or any(line.busy for line in self.findChildren(VerdictLine))

    def stop_jobs(self) -> None:
        super().stop_jobs()
        self._told = None
        for line in self.findChildren(VerdictLine):
            line.stop()

    def methods(self) -> Callable[[Progress], str]:
        if (study := self._told) is None or self.study is None:
            raise LexiscopeError("There is no story to describe yet. Choose a word.")
        panel, slicing = self.panels[self._shown], study.slicing
        change = self.verdict.result if self._shown in _JUDGED else None
        how = panel.methods(change is not None) if isinstance(panel, SensesPanel) else panel.methods()

        def write(progress: Progress) -> str:
            test = (
                [about_test(study.ranking(progress)), about_verdict(change, study.sliced)] if change else []
            )
            return " ".join([*([about_slices(slicing)] if slicing else []), *test, how])

        return write

    def present_unsliced(self, study: Study) -> bool:
        if study.request.corpus is None or not self.workspace.word:
            return False
        self.controls.setEnabled(True)
        self.present(study.unsliced)
        return True

    def present(self, study: Study) -> None:
        if word := spelt(study, self.workspace.word):
            self.panel.stop()
            if study.slicing and self.settings["detail"] not in ("collocates", "trends"):
                study.slicing.corpus.word_id(word)  # These two also take phrases.
            self._tell(study, word)
        else:
            self.panel.recall(study, study.most_changed, *[lambda word: self._tell(study, word)] * 2)

    def _tell(self, study: Study, word: str) -> None:
        self._told, compared = study, study.slicing is None or len(study.slicing) > 1
        offered = list(_OF_VECTORS if study.slicing is None else _PANELS if compared else _OF_ONE_SLICE)
        self._shown = name = self.settings["detail"] if self.settings["detail"] in offered else offered[0]
        values.write(self.tabs, name)
        for place, each in enumerate(_PANELS):
            self.tabs.setTabVisible(place, each in offered)
        self.controls.offer(self.notes, study.slicing is not None)
        self.report.setVisible(study.slicing is not None and name in _JUDGED)
        self.notes.display(study.slicing.corpus.name if study.slicing else "", word)
        self.report.offer(study, word)
        self.title.setText(short(word, 30))
        for widget in (self.title, self.verdict):
            widget.setVisible(name in _JUDGED)
        if name not in self.panels:
            self.panels[name] = _PANELS[name][1](self)
            self.body.addWidget(self.panels[name], 1)
            self.adopt(self.panels[name])
        for each, panel in self.panels.items():
            panel.setVisible(each == name)
        self.panels[name].display(study, word)
        if not compared:
            self.verdict.stop()
            self.verdict.label.setText("This corpus has no dates or groups, so there is nothing to compare.")
        elif name in _JUDGED:
            self.verdict.judge(
                (study, word),
                lambda progress: study.ranking(progress)[word],
                lambda found: counting_verdict(found, study.sliced),
            )
