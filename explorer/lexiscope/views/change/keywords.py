"""The keywords of each slice, beside the lines that were counted."""

from typing import ClassVar

from PySide6.QtWidgets import QCheckBox, QWidget

from lexiscope.state.workspace import Json
from lexiscope.views.base import View
from lexiscope.views.change.counted_lines import SHOWN, CountedLines, WithLines
from lexiscope.views.change.slice_lists import SliceLists
from lexiscope.views.change.study import Study
from lexiscope.widgets.basics import Label, choice, column, plain_tip, row
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.result_table import Column
from lexiscope_engine.analysis.change.slices import Slicing
from lexiscope_engine.analysis.discourse.keywords import ORDERS, Keyword, keywords
from lexiscope_engine.analysis.texts.passages import Passage, passage
from lexiscope_engine.compute.arrays import evenly
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.paragraphs.concepts import about_keywords
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted

_FIGURES = {
    "count": Column("Count", "number", ",", "Its uses in the slice."),
    "log_ratio": Column("Log ratio", "number", ".1f"),
    "likelihood": Column("G²", "number", ",.0f", "Log-likelihood: how strong the evidence is."),
}


class KeywordsPanel(QWidget):
    """For a page whose defaults include this class's."""

    defaults: ClassVar[Json] = {"one_source": False, "keyness": "likelihood", "keyword": []}

    def __init__(self, view: View) -> None:
        super().__init__()
        self.view, self.panel = view, JobPanel(view.workspace, view.jobs)
        lone = view.bind("one_source", QCheckBox("Include one source’s own words"))
        lone.setToolTip(
            plain_tip("Words with over half their uses from one author or text, such as a hero’s name.")
        )
        self.lists, self.lines = SliceLists("Keywords"), CountedLines(view)
        self.lists.chosen.connect(self._choose)
        self.lists.activated_word.connect(lambda word: view.workspace.show("change/story"))
        self.panel.body.addWidget(WithLines(self.lists.with_key(), self.lines))
        order = view.bind("keyness", choice(ORDERS))
        order.setAccessibleName("Sort by")
        self.setLayout(
            column(self.panel, row(Label("Sort by", "muted"), order, lone, None), stretch=self.panel, gap=2)
        )

    def display(self, study: Study) -> None:
        one_source, sort = self.view.settings["one_source"], self.view.settings["keyness"]

        def work(progress: Progress) -> tuple[Slicing, list[Keyword]]:
            if not (found := keywords(study.sliced, progress, one_source=one_source, sort=sort)):
                raise LexiscopeError("No word is clearly more frequent in one slice than in the others.")
            return study.sliced, found

        def show(result: tuple[Slicing, list[Keyword]]) -> None:
            self.lists.display(*result, _FIGURES, sort)
            self._open(result[0])

        self.panel.recall((study, one_source, sort), work, show, lambda result: self._open(result[0]))

    def methods(self) -> str:
        """Return the sentences that follow those on the corpus and its slices."""
        settings = self.view.settings
        return about_keywords(self.panel.result[0], settings["one_source"], settings["keyness"])

    def _choose(self, cell: list[str]) -> None:
        self.view.configure(keyword=cell)
        self.view.workspace.choose_word(cell[0])

    def _open(self, slicing: Slicing) -> None:
        entry: Keyword = self.lists.point_at(self.view.settings["keyword"])
        place = slicing.names.index(entry.slice)

        def find(progress: Progress) -> list[Passage]:
            part = slicing.slices[place]
            positions = part.positions(part.vocabulary.ids[entry.word], progress)
            return [passage(part, [position], 12) for position in evenly(positions, SHOWN)]

        figures = (
            f"{counted(entry.count, 'use')}, from {counted(entry.witnesses, *slicing.witnesses().noun)}; "
            f"{entry.elsewhere:,} elsewhere. Log ratio {entry.log_ratio:.1f}; "
            f"log-likelihood {entry.likelihood:,.1f}."
        )
        self.lines.look_up(slicing, place, (f"“{entry.word}”", figures), {"query": entry.word}, find)
