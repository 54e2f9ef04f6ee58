"""The board of the Models page: a row for each model, and a column for each way to judge it."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar
from weakref import ref

from PySide6.QtCore import Signal

from lexiscope.views.compare.score_details import score_cell
from lexiscope.widgets.job_status import duration
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope.widgets.wording import short
from lexiscope_engine.analysis.compare.evaluation import Score, on_shared_items, score
from lexiscope_engine.analysis.compare.models import (
    Disagreements,
    SideBySide,
    disagreements,
    side_by_side,
    size_in_bytes,
)
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.evaluation.sets import EvaluationSet, PairSet
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import size_text

T = TypeVar("T")

OF_NEIGHBOURS = ("neighbours", "stability", "agreement")
"""What the columns after the model's name open. The tests come next."""
_PENDING = Cell(None, "…", "faint")


@dataclass(frozen=True, eq=False)
class Scoreboard:
    models: dict[str, Embedding]
    word: str
    reference: str
    """The label of the model with which the others are compared."""
    tests: Sequence[EvaluationSet]
    lists: SideBySide | LexiscopeError
    scores: list[list[Score]] | None = None
    """By test, then by model."""
    differences: dict[str, Disagreements | LexiscopeError] | None = None


def fill_board(
    models: dict[str, Embedding],
    word: str,
    n: int,
    reference: str,
    tests: Sequence[EvaluationSet],
    shared: bool,
    progress: Progress,
) -> Scoreboard:
    """Fill the quick columns first. The board so far is offered before anything that is slow."""
    try:
        board = Scoreboard(models, word, reference, tests, side_by_side(list(models.values()), word, n))
    except LexiscopeError as error:
        board = Scoreboard(models, word, reference, tests, error.with_traceback(None))

    def remembered(model: Embedding, key: Hashable, find: Callable[[], T]) -> T:
        if MEMO.find(model, key) is None:
            progress.offer(board)
        return MEMO.get(model, key, find, progress)

    scores: list[list[Score]] = [[] for _ in tests]
    for model, part in progress.part(0, 0.5).parts(list(models.values())):
        for test, found in zip(tests, scores, strict=True):
            found.append(remembered(model, test, partial(score, model, test, part)))
    board = replace(board, scores=[on_shared_items(each) for each in scores] if shared else scores)

    differences: dict[str, Disagreements | LexiscopeError] = {}
    for label, part in progress.part(0.5, 1).parts([label for label in models if label != reference]):
        compare = partial(disagreements, models[reference], models[label], progress=part)
        try:  # A weak key lets the reference leave memory before this model does.
            differences[label] = remembered(models[label], ref(models[reference]), compare)
        except LexiscopeError as error:
            differences[label] = error.with_traceback(None)
    return replace(board, differences=differences)


class ScoreTable(ResultTable):
    """Exports one row for each score, with its interval in columns of its own."""

    opened = Signal(str, int)
    """A model's label, and the column counted from the first after its name."""

    def __init__(self) -> None:
        super().__init__("Scores")
        self.board: Scoreboard | None = None
        self.setSelectionBehavior(ResultTable.SelectionBehavior.SelectItems)
        self.cell_clicked.connect(lambda row, column: self.opened.emit(self.rows[row][0], column - 1))

    def display(self, board: Scoreboard, stable: Mapping[str, float]) -> None:
        """`stable` gives the share of the word's neighbours that come back, where that was measured."""
        self.board, word, reference = board, short(board.word), short(board.models[board.reference].name, 12)
        columns = [
            Column("Model", widest=8),
            Column(f"Nearest to “{word}”", stretch=True, opens=True),
            Column(
                "Stable",
                "number",
                ".0%",
                f"How many of the neighbours of “{word}” come back when the model is trained again on a "
                "random draw of its texts.",
                opens=True,
            ),
            Column(
                f"Like {reference}",
                "number",
                ".0%",
                f"How many of the nearest neighbours of frequent words are the same as in {board.reference}.",
                widest=18 * (len(board.models) > 1),
                opens=True,
            ),
            *(Column(test.title, "number", help=_about(test), opens=True) for test in board.tests),
            Column("Time", "number", help="How long training took."),
            Column("Size", "number"),
        ]
        self.set_rows([_row(board, *each, stable) for each in enumerate(board.models)], columns)
        line = self.fontMetrics().height()
        self.setFixedHeight(min(self.full_height, 12 * line) + line // 2)

    def point_at(self, label: str, column: int) -> None:
        self.select([row[0] for row in self.rows].index(label))
        self.setCurrentIndex(self.currentIndex().siblingAtColumn(column + 1))

    def table(self, shown: Iterable[int] | None = None) -> tuple[list[str], list[list[object]]]:
        header = ["model", "test", "score", "low", "high", "items", "coverage", "seconds", "bytes"]
        if self.board is None:
            return header, []
        return header, [
            [
                *(label, each.test.title, each.score, *(each.interval or (None, None))),
                *(each.counted.sum(), each.coverage, model.seconds, size_in_bytes(model)),
            ]
            for scores in self.board.scores or []
            for (label, model), each in zip(self.board.models.items(), scores, strict=True)
        ]


def _about(test: EvaluationSet) -> str:
    measure = "Spearman’s correlation with the ratings" if isinstance(test, PairSet) else "The share right"
    return f"{test.about} {measure}, and its 95% interval."


def _row(board: Scoreboard, place: int, label: str, stable: Mapping[str, float]) -> list[Any]:
    model, lists = board.models[label], board.lists
    nearest = lists.lists[place] if isinstance(lists, SideBySide) else []
    unmeasured = Cell(None) if model.corpus is None else Cell(None, "measure", "accent")
    difference = None if board.differences is None else board.differences.get(label)
    alike = difference.agreement if isinstance(difference, Disagreements) else None
    size = size_in_bytes(model)
    return [
        label,
        ", ".join(each.word for each in nearest) or None,
        stable.get(label, unmeasured),
        _PENDING if board.differences is None and label != board.reference else alike,
        *(
            [_PENDING] * len(board.tests)
            if board.scores is None
            else [score_cell(scores[place]) for scores in board.scores]
        ),
        Cell(model.seconds, None if model.seconds is None else duration(model.seconds)),
        Cell(size, size_text(size), tip=f"{len(model):,} words, {model.dimensions:,} dimensions"),
    ]
