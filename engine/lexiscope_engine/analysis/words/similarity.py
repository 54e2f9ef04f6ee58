"""How alike words are within one model, and why."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from lexiscope_engine.analysis.texts.passages import Passage
from lexiscope_engine.analysis.words.cooccurrence import meeting_sentences, sentences_within, typicality
from lexiscope_engine.analysis.words.word_lists import look_up
from lexiscope_engine.compute.arrays import Floats, Ints, top, unit_length
from lexiscope_engine.counts.counting import passages, word_counts
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import SILENT, Progress

MAX_WORDS = 200
_SPARSE_COLUMNS_SHOWN = 60

Basis: TypeAlias = Literal["columns", "text", "neighbours"]


class Angle(NamedTuple):
    dot: float
    lengths: tuple[float, float]
    cosine: float

    @property
    def degrees(self) -> float:
        return math.degrees(math.acos(self.cosine))


def angle(first: Floats, second: Floats) -> Angle:
    """Return the cosine of two vectors, with the figures that it is made of."""
    a, b = np.asarray(first, np.float64), np.asarray(second, np.float64)
    dot, lengths = float(a @ b), (float(np.linalg.norm(a)), float(np.linalg.norm(b)))
    if 0 in lengths:
        raise LexiscopeError("A vector of all zeros has no direction, so it has no cosine with another.")
    return Angle(dot, lengths, max(-1.0, min(dot / (lengths[0] * lengths[1]), 1.0)))


@dataclass(frozen=True, eq=False)
class Similarities:
    words: list[str]
    cosines: Floats
    left_out: tuple[str, ...]

    @property
    def span(self) -> tuple[float, float]:
        """The lowest and highest cosine of two different words, or 0 and 1 if they make no range."""
        between = self.cosines[np.triu_indices(len(self.words), 1)]
        wide = len(between) > 1 and between.max() > max(between.min(), 0)
        return (float(between.min()), float(between.max())) if wide else (0.0, 1.0)


def similarities(embedding: Embedding, words: Sequence[str], clustered: bool = True) -> Similarities:
    """Return the cosine of every word with every other. If `clustered`, like words stand together."""
    rows, left_out = look_up(words, embedding.row, MAX_WORDS)
    unit = embedding.unit(rows)
    cosines, order = np.clip(unit @ unit.T, -1, 1), list(range(len(rows)))
    if clustered and len(rows) > 2:
        from scipy.cluster.hierarchy import leaves_list, linkage

        distances = 1 - cosines[np.triu_indices(len(rows), 1)].astype(np.float64)
        order = leaves_list(linkage(distances, "average", optimal_ordering=True)).tolist()
    return Similarities(
        [embedding.vocabulary[rows[n]] for n in order], cosines[np.ix_(order, order)], left_out
    )


class Shared(NamedTuple):
    """Something that two words have in common."""

    name: str
    values: tuple[float, float]
    """Each word's weight, count or cosine for it, according to the basis."""
    strength: float
    column: int


@dataclass(frozen=True, eq=False)
class Pair:
    embedding: Embedding
    words: tuple[str, str]
    angle: Angle
    ranks: tuple[int, int]
    """Where the second word comes among the first's neighbours, and the other way round."""
    strips: Floats
    """Both vectors at length 1. For a sparse model, only the columns where either is largest."""
    strip_columns: list[str]
    basis: Basis
    """What `shared` holds.

    columns: the terms of the cosine itself, where a model's columns have a meaning.
    text: the contexts typical of both words in the corpus, where they have none.
    neighbours: the words near to both, where there is no corpus either.
    """
    shared: list[Shared]
    window: int | None
    """None if the model's columns are documents, or passages of them."""

    def sentences(self, shared: Shared, side: int, n: int = 20) -> list[Passage]:
        """Return places where one of the two words meets something that they share."""
        corpus = self.embedding.corpus
        if corpus is None:
            return []
        word = corpus.word_id(self.words[side])
        if self.window is None:
            bounds, columns = passages(corpus, getattr(self.embedding.recipe, "passage", 0))
            return sentences_within(corpus, word, bounds, int(columns[shared.column]), n)
        return meeting_sentences(corpus, word, corpus.word_id(shared.name), self.window, n)


def compare_words(
    embedding: Embedding, first: str, second: str, n: int = 30, progress: Progress = SILENT
) -> Pair:
    """Return the angle between two words, and the `n` things that most make them alike."""
    rows = [embedding.row(first), embedding.row(second)]
    words = embedding.vocabulary[rows[0]], embedding.vocabulary[rows[1]]
    vectors, corpus = embedding.vectors(rows), embedding.corpus
    between, unit, cosines = angle(*vectors), unit_length(vectors), embedding.cosines(vectors)
    cosines[:, rows] = -np.inf
    ranks = 1 + np.count_nonzero(cosines > between.cosine + 1e-6, axis=1)
    window: int | None = getattr(embedding.recipe, "window", None)

    basis: Basis
    if embedding.columns is not None:
        basis, names, values, strengths = "columns", embedding.columns, vectors, unit[0] * unit[1]
    elif corpus is not None:
        # Far words count for little in a harmonic window, and would swamp these plain counts.
        window = min(window or 5, 10 if getattr(embedding.recipe, "harmonic", False) else 100)
        counts = word_counts(corpus, window, 1, progress, word_ids=[corpus.word_id(word) for word in words])
        basis, names, values = "text", counts.columns, counts.matrix.toarray()
        strengths = typicality(counts).toarray().min(axis=0)
        strengths[values.min(axis=0) == 1] /= 10  # One meeting may be a fluke.
    else:
        basis, names, values = "neighbours", embedding.vocabulary.words, cosines
        strengths = cosines.min(axis=0)
    shared = [
        Shared(names[column], (float(values[0, column]), float(values[1, column])), float(strength), column)
        for column in top(strengths, n).tolist()
        if (strength := strengths[column]) > 0
    ]

    shown: Ints = np.arange(embedding.dimensions)
    if embedding.sparse and len(shown) > _SPARSE_COLUMNS_SHOWN:
        shown = top(unit.max(axis=0), _SPARSE_COLUMNS_SHOWN)
        shown = shown[np.argsort(unit[1, shown] - unit[0, shown], kind="stable")]
    labels = [
        embedding.columns[column] if embedding.columns else str(column + 1) for column in shown.tolist()
    ]
    return Pair(
        embedding,
        words,
        between,
        (int(ranks[0]), int(ranks[1])),
        unit[:, shown],
        labels,
        basis,
        shared,
        window,
    )
