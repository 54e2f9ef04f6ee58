"""A word's collocates in each slice, beside the lines that were counted."""

from typing import ClassVar

import numpy as np
from PySide6.QtWidgets import QWidget

from lexiscope.state.workspace import Json
from lexiscope.views.base import View
from lexiscope.views.change.counted_lines import SHOWN, CountedLines, WithLines
from lexiscope.views.change.slice_lists import SliceLists
from lexiscope.views.change.study import Study
from lexiscope.widgets.basics import ControlBar, choice, column, number
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.narrowing import SIDE_TITLES
from lexiscope.widgets.result_table import Column
from lexiscope_engine.analysis.change.slices import Slicing
from lexiscope_engine.analysis.discourse.collocates import MEASURES, Collocate, collocates
from lexiscope_engine.analysis.texts.concordance import concordance
from lexiscope_engine.analysis.texts.passages import Passage, passage
from lexiscope_engine.analysis.texts.windows import Span
from lexiscope_engine.compute.arrays import evenly
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.paragraphs.concepts import about_collocates
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted

_FIGURES = {
    "count": Column("Count", "number", ",", "How often it stands within the window."),
    "logdice": Column(
        "logDice", "number", ".1f", "14 + log₂(2 f(x,y) / (f(x) + f(y))). One more is twice as close."
    ),
    "likelihood": Column(
        "G²", "number", ",.0f", "Log-likelihood. Negative if they meet less than by chance."
    ),
}


class CollocatesPanel(QWidget):
    """For a page whose defaults include this class's."""

    defaults: ClassVar[Json] = {
        "window": Span.window,
        "side": Span.side,
        "strength": "logdice",
        "collocate": [],
    }

    def __init__(self, view: View) -> None:
        super().__init__()
        self.view, self.panel, controls = view, JobPanel(view.workspace, view.jobs), ControlBar()
        controls.add(
            "Window", view.bind("window", number(1, 100)), "How many words away a collocate may stand."
        )
        controls.add("", view.bind("side", choice(SIDE_TITLES))).setAccessibleName("Side")
        controls.add("Sort by", view.bind("strength", choice(MEASURES)))
        self.lists, self.lines = SliceLists("Collocates"), CountedLines(view)
        self.lists.chosen.connect(lambda cell: view.configure(collocate=cell))
        self.lists.activated_word.connect(view.workspace.choose_word)
        self.panel.body.addWidget(WithLines(self.lists.with_key(), self.lines))
        self.setLayout(column(controls, self.panel, stretch=self.panel))

    def display(self, study: Study, word: str) -> None:
        settings = self.view.settings
        span, sort = Span(window=settings["window"], side=settings["side"]), settings["strength"]

        def work(progress: Progress) -> tuple[Slicing, str, Span, list[Collocate]]:
            found = collocates(study.sliced, word, progress, window=span.window, side=span.side, sort=sort)
            if not found:
                raise LexiscopeError(f"No word meets “{word}” often enough in any slice. Widen the window.")
            return study.sliced, word, span, found

        def show(result: tuple[Slicing, str, Span, list[Collocate]]) -> None:
            self.lists.display(
                study.sliced, result[3], {name: _FIGURES[name] for name in ("count", sort)}, sort
            )
            self._open(*result[:3])

        self.panel.recall((study, word, span, sort), work, show, lambda result: self._open(*result[:3]))

    def methods(self) -> str:
        """Return the sentences that follow those on the corpus and its slices."""
        slicing, word, span, _ = self.panel.result
        return about_collocates(slicing, word, span, self.view.settings["strength"])

    def _open(self, slicing: Slicing, word: str, span: Span) -> None:
        entry: Collocate = self.lists.point_at(self.view.settings["collocate"])
        place = slicing.names.index(entry.slice)

        def find(progress: Progress) -> list[Passage]:
            part = slicing.slices[place]
            found = concordance(part, word, progress)
            matches, others = span.meetings(found, part.vocabulary.ids[entry.word], progress)
            return [
                passage(
                    part, [*range(found.starts[matches[each]], found.stops[matches[each]]), others[each]], 12
                )
                for each in evenly(np.arange(len(matches)), SHOWN)
            ]

        figures = (
            f"{counted(entry.count, 'time')}, from {counted(entry.witnesses, *slicing.witnesses().noun)}"
            f"{', and mostly in one' * (entry.one_source and entry.witnesses > 1)}. "
            f"logDice {entry.logdice:.1f}; log-likelihood {entry.likelihood:,.1f}."
        )
        search = {"query": word, "near": entry.word, **span.to_dict()}
        self.lines.look_up(slicing, place, (f"“{word}” with “{entry.word}”", figures), search, find)
