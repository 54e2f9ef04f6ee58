"""A model cut down and worked out in advance, for a reader who has no Lexiscope."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexiscope_engine.compute.arrays import Floats, Ints
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.compute.nearest import nearest, unit_rows
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.progress import SILENT, Progress

MOST_WORDS = 30_000
MOST_SPARSE_WORDS = 10_000
NEIGHBOURS = 10


@dataclass(frozen=True, eq=False)
class Portable:
    model: Embedding
    """Just the words that are kept. Any first few of them are the best few to keep."""
    nearest: Ints
    """The rows of each word's neighbours, nearest first."""
    cosines: Floats

    def rounded(self, words: int, levels: int) -> tuple[NDArray[np.int8], Floats]:
        """Return the first words' vectors in whole steps up to ±`levels`, and the size of each word's step.

        Steps times size is a vector of length 1, so that a dot product is all that a cosine takes.
        """
        vectors = self.model.vectors(slice(words))
        largest = np.abs(vectors).max(axis=1, keepdims=True, initial=0)
        steps: NDArray[Any] = np.rint(vectors * levels / np.where(largest > 0, largest, 1))
        return steps.astype(np.int8), 1 / np.maximum(np.linalg.norm(steps, axis=1), 1)


def portable(
    model: Embedding, wanted: Iterable[str] = (), most: int = MOST_WORDS, progress: Progress = SILENT
) -> Portable:
    """Keep the `most` frequent words and any that are `wanted`, and find each one's neighbours among them."""
    rows = _kept(model, wanted, min(most, MOST_SPARSE_WORDS) if model.sparse else most)
    ordered = np.sort(rows)  # Ties then fall as they do in the whole model.
    found = MEMO.get(
        model,
        (portable, ordered.tobytes()),
        lambda: nearest(unit_rows(model.matrix[ordered], progress), NEIGHBOURS, progress),
    )
    places = np.searchsorted(ordered, rows)
    return Portable(model.take(rows), np.argsort(rows)[found.indices[places]], found.cosines[places])


def abridged(model: Embedding, wanted: Iterable[str], most: int) -> Embedding:
    """Return just the `most` frequent words and any that are `wanted`, in their order."""
    return model.take(np.sort(_kept(model, wanted, most)))


def _kept(model: Embedding, wanted: Iterable[str], most: int) -> Ints:
    ids = model.vocabulary.ids
    first = sorted({ids[word] for word in wanted if word in ids})[:most]
    return np.array(list(dict.fromkeys([*first, *range(min(most, len(model)))])), np.intp)
