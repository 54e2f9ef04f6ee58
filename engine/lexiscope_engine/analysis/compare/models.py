"""Where models agree and disagree.

Cosines from different models are on different scales, so models are compared by their lists of neighbours.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexiscope_engine.analysis.words.neighbours import Neighbour, neighbours
from lexiscope_engine.compute.memo import footprint
from lexiscope_engine.compute.nearest import nearest, unit_rows
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError, UnknownWordError
from lexiscope_engine.progress import SILENT, Progress


def size_in_bytes(embedding: Embedding) -> int:
    """Return the memory that a model's vectors take."""
    return footprint(embedding.matrix)


@dataclass(frozen=True)
class SideBySide:
    lists: list[list[Neighbour]]
    """One word's neighbours in each model."""
    reasons: list[str]
    """For each model, why it has no list; empty if it has one."""
    votes: dict[str, int]
    """How many of the lists each neighbour is in."""


def side_by_side(
    models: Sequence[Embedding], word: str, n: int = 10, progress: Progress = SILENT
) -> SideBySide:
    lists, errors = [], list[UnknownWordError | None]()
    for model in progress.each("Finding neighbours", models):
        try:
            lists.append(neighbours(model, word, n))
            errors.append(None)
        except UnknownWordError as error:
            lists.append([])
            errors.append(error)
    if all(errors) and errors[-1]:
        raise errors[-1]
    votes = Counter(neighbour.word for found in lists for neighbour in found)
    return SideBySide(lists, [error.reason if error else "" for error in errors], dict(votes))


class Disagreement(NamedTuple):
    word: str
    shared: int
    """How many of its nearest neighbours are the same in both models."""
    first: list[str]
    second: list[str]


@dataclass(frozen=True)
class Disagreements:
    words: list[Disagreement]
    """The words on which the models most disagree, worst first."""
    compared: int
    k: int
    agreement: float
    """The share of nearest neighbours that are the same in both, over all the words compared."""


def disagreements(
    first: Embedding,
    second: Embedding,
    size: int = 3000,
    k: int = 10,
    n: int = 200,
    progress: Progress = SILENT,
) -> Disagreements:
    """Compare the `k` nearest neighbours of the `size` most frequent words that both models have.

    Neighbours are drawn from those same words, so a difference of vocabulary is not taken for one of opinion.
    Many words share none of their ten nearest. Lists five times as long break such ties.
    """
    rows = []
    for row, word in enumerate(first.vocabulary):
        if (other := second.vocabulary.find(word)) is not None:
            rows.append((row, other))
            if len(rows) == 2 * size:
                break
    # Two spellings in a model that keeps case may be one word in the other.
    rows = list({other: (row, other) for row, other in reversed(rows)}.values())
    rows = sorted(rows)[:size]
    if len(rows) < 3:
        raise LexiscopeError(f"{first.name} and {second.name} have fewer than three words in common.")
    k = max(1, min(k, (len(rows) - 1) // 2))
    ours, theirs = (
        nearest(unit_rows(model.matrix[chosen]), 5 * k, part).indices
        for (model, part), chosen in zip(progress.parts([first, second]), np.array(rows).T, strict=True)
    )
    same = ours[:, :, None] == theirs[:, None, :]
    near, wide = same[:, :k, :k].sum(axis=(1, 2)), same.sum(axis=(1, 2))
    words = [first.vocabulary[row] for row, _ in rows]
    worst = [
        Disagreement(
            words[i], int(near[i]), [words[j] for j in ours[i, :k]], [words[j] for j in theirs[i, :k]]
        )
        for i in np.lexsort((wide, near))[:n]
    ]
    return Disagreements(worst, len(rows), k, float(near.mean() / k))
