"""A map of some of a model's words, and any word's place on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np

from lexiscope_engine.analysis.maps.regions import Level, Namer, burstiness, find_regions
from lexiscope_engine.analysis.projection import MAX_POINTS, Projection, projections
from lexiscope_engine.analysis.projection.clusters import find_clusters
from lexiscope_engine.analysis.words.neighbours import neighbours
from lexiscope_engine.analysis.words.word_lists import with_neighbours
from lexiscope_engine.compute.arrays import Bools, Floats, Ints
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.text.options import TextOptions


@dataclass(frozen=True, eq=False)
class Words:
    """Some of a model's words, those that most deserve a label first."""

    rows: Ints
    words: list[str]
    missing: Sequence[str] = ()

    @classmethod
    def of(cls, embedding: Embedding, rows: Ints) -> "Words":
        return cls(rows, [embedding.vocabulary.words[row] for row in rows.tolist()])

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    def cosines(self, embedding: Embedding, vectors: Floats) -> Floats:
        """Return the cosine of each of these words with a vector, or with each row of `vectors`."""
        return embedding.cosines(vectors, first=int(self.rows.max()) + 1)[..., self.rows]

    def membership(self, embedding: Embedding, lists: Sequence[Sequence[str]]) -> Ints:
        """Return the number of the first list that holds each word, or -1."""
        numbers = np.full(len(self.rows), -1)
        for number, listed in reversed(list(enumerate(lists))):
            numbers[np.isin(self.rows, known_rows(embedding, listed))] = number
        return numbers


def top_words(embedding: Embedding, n: int) -> Words:
    """Return the `n` most frequent words. Function words and numbers come last: they say little as labels."""
    return Words.of(
        embedding, np.argsort(_say_little(embedding, embedding.vocabulary.words[:n]), kind="stable")
    )


def _say_little(embedding: Embedding, words: Sequence[str]) -> Bools:
    options = embedding.corpus.options if embedding.corpus else TextOptions()
    return np.array([options.is_function_word(word) or not word[:1].isalpha() for word in words], bool)


def words_around(embedding: Embedding, word: str, n: int) -> Words:
    """Return a word and its `n` nearest."""
    return listed_words(embedding, with_neighbours(embedding, word, n + 1))


def listed_words(embedding: Embedding, typed: Sequence[str]) -> Words:
    """Return those of the user's words that the model has, and name the others."""
    if len(typed) > MAX_POINTS:
        raise LexiscopeError(
            f"That is {len(typed):,} words, and a map holds {MAX_POINTS:,}. Shorten the list."
        )
    if not len(rows := known_rows(embedding, typed)):
        raise LexiscopeError("This model has none of the listed words. Edit the list, or choose other words.")
    missing = [word for word in typed if embedding.find(word) is None]
    return replace(Words.of(embedding, rows), missing=missing)


def known_rows(embedding: Embedding, words: Sequence[str]) -> Ints:
    """Return the rows of those words that the model has, each once."""
    return np.array([row for row in dict.fromkeys(map(embedding.find, words)) if row is not None], np.intp)


@dataclass(frozen=True, eq=False)
class WordLayout:
    chosen: Words
    projection: Projection
    clusters: Ints
    """The number of each word's cluster."""
    cluster_names: list[str]
    regions: Sequence[Level] = ()
    """Named parts of the finished picture, the largest first."""


def map_words(
    embedding: Embedding, chosen: Words, method: str = "tsne", progress: Progress = SILENT
) -> WordLayout:
    """Lay out, cluster and name some words. Each `WordLayout` on the way is offered to `progress`."""
    namer = None
    for projection in projections(embedding.matrix[chosen.rows], method, progress):
        if namer is None:
            namer = _namer(embedding, chosen, projection)
            clusters = find_clusters(projection.neighbours, progress=progress)
            names = namer.names(clusters, 3)
        progress.offer(layout := WordLayout(chosen, projection, clusters, names))
    return replace(layout, regions=find_regions(projection, cast(Namer, namer), progress))


def _namer(embedding: Embedding, chosen: Words, projection: Projection) -> Namer:
    if (corpus := embedding.corpus) is not None:
        ids = corpus.vocabulary.ids_of(chosen.words)
        signs = [np.where(ids < 0, 0, burstiness(corpus)[ids])]
    else:  # A word of narrow meaning has close neighbours, and training gives it a long vector.
        signs = [projection.neighbours.cosines[:, :10].sum(axis=1), embedding.lengths[chosen.rows].round(3)]
    plain = _say_little(embedding, chosen.words)
    return Namer.of(chosen.words, chosen.rows, projection.neighbours, signs, plain)


class Spot(NamedTuple):
    word: str
    cosine: float
    place: int | Floats
    """Its number on the map or, if it is not one of the map's words, the (x, y) where it would belong."""


def spots(embedding: Embedding, layout: WordLayout, word: str, n: int = 10) -> list[Spot]:
    """Return a word and its `n` nearest neighbours in the whole vocabulary, with their places on the map."""
    found = [(embedding.spelling(word), 1.0), *neighbours(embedding, word, n)]
    places: dict[str, int | Floats] = {}
    if absent := [word for word, _ in found if word not in layout.chosen.index]:
        vectors = embedding.vectors([embedding.row(word) for word in absent])
        cosines = layout.chosen.cosines(embedding, vectors)
        places = dict(zip(absent, map(layout.projection.place, vectors, cosines), strict=True))
    return [
        Spot(word, cosine, places[word] if word in places else layout.chosen.index[word])
        for word, cosine in found
    ]
