"""A word's path through a model of each slice, beside its neighbours in each."""

import math
from functools import partial
from itertools import zip_longest
from typing import ClassVar

from PySide6.QtWidgets import QWidget

from lexiscope.state.workspace import Json
from lexiscope.views.base import View
from lexiscope.views.change.colours import slice_colours
from lexiscope.views.change.path_map import PathMap
from lexiscope.views.change.study import Study
from lexiscope.widgets.basics import ControlBar, choice, column, split, wrap
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope.widgets.stepper import LAST
from lexiscope.widgets.wording import signed
from lexiscope_engine.analysis.change.series import SLICE_METHODS
from lexiscope_engine.analysis.change.story import Story, story
from lexiscope_engine.methods import METHODS
from lexiscope_engine.paragraphs.change import about_path
from lexiscope_engine.progress import Progress

_METHOD = "What is trained on each slice, for the map and neighbours. The verdict does not depend on it."


class PathPanel(QWidget):
    """For a page whose defaults include this class's."""

    defaults: ClassVar[Json] = {"method": "svd", "moment": LAST}

    def __init__(self, view: View) -> None:
        super().__init__()
        self.view, self.panel, self._controls = view, JobPanel(view.workspace, view.jobs), ControlBar()
        methods = choice({method: METHODS[method].title for method in SLICE_METHODS})
        self._controls.add("Method", view.bind("method", methods), _METHOD)
        self.path = PathMap()
        view.bind("moment", self.path.stepper)
        self.path.setContentsMargins(0, 0, 8, 0)
        self.neighbours, self.turnover = ResultTable("Neighbours by slice"), ResultTable("Gained and lost")
        for words in (self.path.map, self.neighbours, self.turnover):
            words.word_clicked.connect(view.workspace.choose_word)
        side = wrap(column((self.neighbours, 3), (self.turnover, 2)))
        self.panel.body.addWidget(split((self.path, 11), (side, 9)))
        self.setLayout(column(self._controls, (self.panel, 1), gap=4))

    def display(self, study: Study, word: str) -> None:
        method, show = self.view.settings["method"], partial(self._show, study)
        self._controls.setVisible(study.slicing is not None)

        def work(progress: Progress) -> Story:
            return story(study.series(method, progress.part(0, 0.95)), word, progress.part(0.95, 1))

        self.panel.recall((study, method, word), work, show, show)

    def methods(self) -> str:
        return about_path(self.panel.result.series)

    def _show(self, study: Study, told: Story) -> None:
        names, moment = told.series.names, self.view.settings["moment"]
        colours = slice_colours(len(names), study.ordered)
        self.path.display(told, colours, study.ordered)
        cells = [
            [
                Cell(word, None, colours[moment] if number == moment else None, f"Cosine {cosine:.2f}")
                for word, cosine in near
            ]
            for number, near in enumerate(told.neighbours)
        ]
        columns = [Column(name, "word", stretch=len(names) < 4) for name in names]
        self.neighbours.set_rows(list(zip_longest(*cells)), columns)
        if len(names) > 3:
            self.neighbours.scrollTo(
                self.neighbours.model().index(0, moment if moment in told.present else told.present[0])
            )

        early, late = (
            names[end[0]] if len(end) == 1 else f"{names[end[0]]} to {names[end[-1]]}" for end in told.ends
        )
        sides = [
            [
                (Cell(word, colour=colours[number]), f"{_short(then)} → {_short(now)}")
                for word, then, now in turnover
            ]
            for turnover, number in ((told.lost, told.present[0]), (told.gained, told.present[-1]))
        ]
        about = f"Near in only one of {early} and {late}, with the cosine in each."
        titles = ("Lost", "Gained") if study.ordered else (f"Only {early}", f"Only {late}")
        self.turnover.set_rows(
            [(*lost, *gained) for lost, gained in zip_longest(*sides, fillvalue=(Cell(None, ""), ""))],
            [
                each
                for title in titles
                for each in (Column(title, "word", "", about, True), Column("Cosines", "note"))
            ],
        )
        self.turnover.setVisible(bool(self.turnover.rows) and (study.ordered or len(names) < 4))


def _short(cosine: float) -> str:
    return "none" if math.isnan(cosine) else signed(f"{cosine:z.2f}".replace("0.", "."))
