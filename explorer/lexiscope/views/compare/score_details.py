"""What lies behind one score: a scatter plot or the categories, and the worst misses."""

import html
from typing import Any

import numpy as np
import pyqtgraph as pg

from lexiscope.state.jobs import Jobs
from lexiscope.state.links import show_pair
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import Label, plain_tip, row
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.plot import Plot
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope.widgets.theme import category, tint
from lexiscope.widgets.wording import short, signed
from lexiscope_engine.analysis.compare.evaluation import AnalogyScore, PairScore, Score
from lexiscope_engine.compute.arrays import evenly
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.progress import Progress

_MISSES = 30
_POINTS = 4000
_LEAST_KNOWN = 0.02
"""Of a test. A model of another language knows so much of it by accident."""


def score_cell(score: Score) -> Cell:
    """Return a score with its 95% interval."""
    value, interval = score.score, score.interval
    noun = "pairs" if isinstance(score, PairScore) else "questions"
    if value is None or interval is None:
        return Cell(None, tip=f"Too few of the {noun} can be scored.")
    if score.coverage < _LEAST_KNOWN:
        text = "too few words"
    elif isinstance(score, PairScore):
        text = signed(f"{value:.2f} ({interval[0]:.2f} to {interval[1]:.2f})".replace("0.", "."))
    else:
        text = f"{value:.0%} ({100 * interval[0]:.0f} to {100 * interval[1]:.0f})"
    return Cell(
        value,
        text,
        "faint" if interval[0] <= 0 or score.coverage < _LEAST_KNOWN else None,
        tip=f"From {score.counted.sum():,} {noun}, with its 95% confidence interval. {_known(score)}",
    )


def _known(score: Score) -> str:
    return f"The model knows the words of {score.coverage:.0%} of the test."


class ScoreDetails(JobPanel):
    def __init__(self, workspace: Workspace, jobs: Jobs, key: str) -> None:
        super().__init__(workspace, jobs)
        self._pairs: list[int] = []
        self._score: PairScore | None = None
        self._model: Embedding | None = None
        self.heading = Label(role="muted", wrap=True)
        self.plot = Plot("Cosine against rating", "Rating", "Cosine")
        self._legend = self.plot.add_legend((4, 1))
        self._points = pg.ScatterPlotItem(
            pen=None, brush=tint(category(0), 0.45), hoverable=True, tip=self._tip
        )
        self._points.sigClicked.connect(lambda _, points, event: self._explain(points[0].data()))
        self._worst = pg.ScatterPlotItem(pen=pg.mkPen(category(1), width=2), brush=None)
        self.plot.addItem(self._worst)
        self.plot.addItem(self._points)
        self.categories = ResultTable(
            "Analogies by category",
            [
                Column("Category"),
                Column("Right", "number"),
                Column("Words known", "number", ".0%", "The share of questions whose words the model has."),
            ],
        )
        self.categories.row_chosen.connect(
            lambda row: workspace.configure(key, category=self.categories.rows[row][0] if row else "")
        )
        self.misses = ResultTable("Worst misses")
        self.misses.word_clicked.connect(workspace.choose_word)
        self.misses.row_chosen.connect(self._mark)
        self.body.addWidget(self.heading)
        self.body.addLayout(row((self.plot, 6), (self.categories, 5), (self.misses, 7), gap=16), 1)

    def open(self, label: str, model: Embedding, score: Score, chosen_category: str) -> None:
        self._model = model
        if score.score is None:
            self.explain(
                f"{label} knows the words of {score.coverage:.0%} of {score.test.title}: too few "
                "to score. The built-in tests are English; add a test file for any other language."
            )
        elif isinstance(score, PairScore):
            self.run(
                lambda progress: score.worst(_MISSES), lambda worst: self._show_pairs(label, score, worst)
            )
        else:
            self._open_analogies(label, model, score, chosen_category)

    def _show_pairs(self, label: str, score: PairScore, worst: list[tuple[int, float, float]]) -> None:
        test, count = score.test, int(score.counted.sum())
        self._score, self._pairs = score, [item for item, _, _ in worst]
        self._arrange_for(label, score)
        self.plot.set_axis_titles(f"Rating in {short(test.title)}", f"Cosine in {short(label)}")
        items = evenly(np.flatnonzero(score.counted), _POINTS)
        size = self.fontMetrics().height() / 3
        self._points.setData(np.asarray(test.ratings)[items], score.cosines[items], data=items, size=size)
        columns = [
            Column("Worst misses", "word"),
            Column("", "word"),
            Column("Rating", "number", ".2f"),
            Column("Cosine", "number", ".2f"),
            Column(
                "Placed",
                help=f"Its rank by cosine among the {count:,} pairs, against its rank by rating.",
            ),
        ]
        rows = [
            [
                *test.items[item],
                test.ratings[item],
                float(score.cosines[item]),
                Cell(
                    "too near" if found < rated else "too far", tip=f"Rank {found:,.0f}; rated {rated:,.0f}."
                ),
            ]
            for item, rated, found in worst
        ]
        self.misses.set_rows(rows, columns)
        if rows:
            self.misses.select(0)
        self._mark(0)

    def _open_analogies(self, label: str, model: Embedding, score: AnalogyScore, chosen: str) -> None:
        def work(progress: Progress) -> tuple[list[list[Any]], list[list[Any]]]:
            parts = {name: part for name, part in score.by_category().items() if name}
            part, misses = parts.get(chosen, score), []
            for item in part.worst(_MISSES):
                a, b, c, d = (model.vocabulary[row] for row in part.rows[item])
                misses.append(
                    [f"{a} : {b} :: {c}", d, model.vocabulary[part.answers[item]], int(part.ranks[item])]
                )
            named = [("All", score), *parts.items()]
            return [[name, score_cell(part), part.coverage] for name, part in named], misses

        def show(result: tuple[list[list[Any]], list[list[Any]]]) -> None:
            categories, misses = result
            self._score = None
            self._arrange_for(label, score)
            names = [name for name, _, _ in categories]
            if categories != self.categories.rows:
                self.categories.set_rows(categories)
            self.categories.select(names.index(chosen) if chosen in names else 0)
            columns = [
                Column("Worst misses"),
                Column("Expected", "word"),
                Column("Given", "word"),
                Column("Rank", "number", ",", "Where the expected word came among the answers."),
            ]
            self.misses.set_rows(misses, columns)

        self.run(work, show)

    def _arrange_for(self, label: str, score: Score) -> None:
        test, pairs = score.test, isinstance(score, PairScore)
        items = f"{score.counted.sum():,} {'pairs' if pairs else 'questions'}"
        self.heading.setText(f"{label} on {items} of {test.title}. {test.about} {_known(score)}")
        self.plot.setVisible(pairs)
        self.categories.setVisible(not pairs)

    def _mark(self, row: int) -> None:
        """Ring the point of the chosen miss."""
        if score := self._score:
            items = self._pairs[row : row + 1]
            ratings, size = [score.test.ratings[item] for item in items], self.fontMetrics().height() * 0.75
            self._worst.setData(ratings, score.cosines[items], size=size)
            self._legend.clear()
            for item in items:
                self._legend.addItem(self._worst, html.escape(", ".join(map(short, score.test.items[item]))))
            self.plot.restyle()

    def _tip(self, x: float, y: float, data: int) -> str:
        return plain_tip(", ".join(self._score.test.items[data])) if self._score else ""

    def _explain(self, item: int) -> None:
        if self._score and self._model in self._workspace.all_models:
            first, second = self._score.test.items[item]
            self._workspace.choose(self._model)
            show_pair(self._workspace, first, second)
