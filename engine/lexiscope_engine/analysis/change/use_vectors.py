"""A vector for each use of a word: what its passage is about, and the construction that it stands in."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexiscope_engine.analysis.change import context_words
from lexiscope_engine.analysis.change.context_words import CONSTRUCTION, NEIGHBOURS, TOPIC
from lexiscope_engine.analysis.change.slices import Slicing
from lexiscope_engine.compute.arrays import Floats, Ints, unit_length
from lexiscope_engine.compute.kernels import bare_kernel, kernel
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.compute.parallel import serial_blas
from lexiscope_engine.compute.registers import WIDTH
from lexiscope_engine.compute.simd import aligned_zeros, load, prefetch, splat, store, total
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.text.tokenised import TokenisedText

REACH = 20
"""How many words on each side of a use give its topic, across sentences but within the document."""
DIMENSIONS = TOPIC + CONSTRUCTION
TOPIC_PART, CONSTRUCTION_PART = slice(0, TOPIC), slice(TOPIC, DIMENSIONS)
_UNRELATED = 0.25
"""A context counts by this, plus its cosine with the word: “loan” says more of “bank” than “said” does."""
_BACKGROUND_USES = 120_000


class _Tables(NamedTuple):
    rows: Ints
    """The row of each word id."""
    sentences: Ints
    documents: Ints
    """A bit for each position, set where one starts. Bytes would weigh a quarter as much as the text."""
    topics: Floats
    """Of length 1. The last row is any rare word, and is zero."""
    weights: Floats
    constructions: Floats


@dataclass(frozen=True, eq=False, repr=False)
class ContextSpace:
    """A use has length 1, shared equally by its `TOPIC_PART` and its `CONSTRUCTION_PART`."""

    text: TokenisedText
    tables: _Tables
    model: Embedding | None
    """What lent the topics, if they were not learned from the text."""

    def sums(self, positions: Ints, groups: Ints, count: int) -> Floats:
        """Add up the vectors of the uses at `positions` in `count` groups."""
        sums = np.zeros((count, DIMENSIONS), np.float32)
        _add_uses(positions.astype(np.int64), groups.astype(np.int64), self.text.tokens, *self.tables, sums)
        return sums

    def vectors(self, positions: Ints) -> Floats:
        return self.sums(positions, np.arange(len(positions)), len(positions))

    def backgrounds(self, slicing: Slicing) -> Floats:
        """Return the mean use of any word in each slice: the style that all its words share."""
        return MEMO.get(slicing, ("backgrounds", self.model), lambda: self._backgrounds(slicing))

    def _backgrounds(self, slicing: Slicing) -> Floats:
        corpus, means = slicing.corpus, np.zeros((len(slicing), DIMENSIONS), np.float32)
        used = np.flatnonzero(slicing.labels >= 0)
        labels, sizes = slicing.labels[used], corpus.document_sizes[used]
        weights = balanced(sizes.astype(float), slicing.strata[used], labels)
        for number in np.unique(labels[weights > 0]).tolist():
            ends = np.cumsum(weights * (labels == number))
            count = min(int(slicing.tokens[number]), _BACKGROUND_USES // len(slicing))
            places = (np.arange(count) + 0.5) * ends[-1] / count
            within = ends.searchsorted(places)
            back = np.ceil((ends[within] - places) / weights[within] * sizes[within]).astype(np.int64)
            positions = self.text.token_offsets[used[within] + 1] - np.clip(back, 1, sizes[within])
            means[number] = self.sums(positions, np.zeros_like(positions), 1)[0] / count
        return means


def around(text: TokenisedText, positions: Ints, reach: int) -> Ints:
    """Return a row of word ids for each use: its neighbours in the sentence, and -1 beyond its ends."""
    places = positions[:, None] + np.delete(np.arange(-reach, reach + 1), reach)
    starts, stops = text.sentence_bounds(positions[:, None])
    inside = (places >= starts) & (places < stops)
    return np.where(inside, text.tokens[places * inside], -1)


def balanced(weights: Floats, strata: Ints, sides: Ints) -> Floats:
    """Rescale weights so that every side has the same mix of strata, as in Mantel and Haenszel's estimate.

    A stratum that only one side has gets no weight. With a single stratum, nothing changes.
    """
    if not len(strata) or strata.min() == strata.max():
        return weights
    strata = np.unique(strata, return_inverse=True)[1]
    table = np.zeros((strata.max() + 1, sides.max() + 1))
    np.add.at(table, (strata, sides), weights)
    inverse = np.divide(1, table, out=np.zeros_like(table), where=table > 0)
    present = np.count_nonzero(table, axis=1)
    harmonic = (present > 1) * present / np.maximum(inverse.sum(axis=1), 1e-12)
    return np.asarray(weights * harmonic[strata] * inverse[strata, sides])


def context_space(
    corpus: Corpus, progress: Progress = SILENT, model: Embedding | None = None
) -> ContextSpace:
    """Return the space of a corpus's whole text, which its slices and subcorpora share. It is kept."""
    text = corpus.text
    with serial_blas():
        return ContextSpace(
            text,
            MEMO.get(text, (context_space, model), lambda: _learn(text, model, progress), progress),
            model,
        )


def _learn(text: TokenisedText, model: Embedding | None, progress: Progress) -> _Tables:
    reading = context_words.read(text, progress)
    weighted = (
        context_words.topics(reading, progress.part(0, 0.75))
        if model is None
        else context_words.lent_topics(reading, text, model)
    )
    constructions = context_words.constructions(reading, progress.part(0.75, 1))
    return tables_of(
        text, reading.rows, unit_length(weighted), np.linalg.norm(weighted, axis=1), constructions
    )


def tables_of(
    text: TokenisedText, rows: Ints, topics: Floats, weights: Floats, constructions: Floats
) -> _Tables:
    """Lay the tables out for the kernel. It checks no index, and tables may come from a file."""
    blocks, rest = divmod(len(constructions), len(NEIGHBOURS))
    shapes = rows.shape, topics.shape, weights.ndim, constructions.shape[1:], rest
    expected = (len(text.vocabulary),), (len(weights), TOPIC), 1, (CONSTRUCTION,), 0
    if shapes != expected or rows.dtype != np.uint16 or rows.max() >= len(weights) or blocks < 2:
        raise ValueError("The tables do not fit the text.")
    aligned = aligned_zeros(*topics.shape), aligned_zeros(*constructions.shape)
    aligned[0][:], aligned[1][:] = topics, constructions
    sentences, documents = np.zeros((2, len(text.tokens) // 8 + 2), np.uint8)
    _set_bits(text.sentence_offsets, sentences)
    _set_bits(text.token_offsets, documents)
    return _Tables(rows, sentences, documents, aligned[0], weights.astype(np.float32), aligned[1])


@kernel
def _set_bits(positions: Ints, bits: Ints) -> None:
    for position in positions:
        bits[position >> 3] |= 1 << (position & 7)


@bare_kernel
def _is_set(bits: Ints, position: int) -> bool:
    return bool(bits[position >> 3] >> (position & 7) & 1)


@bare_kernel
def _add_part(use: Floats, start: int, stop: int, sums: Floats, group: int) -> None:
    """Add one part of a use's vector to its group, at the length √½."""
    squares = splat(1e-12)
    for column in range(start, stop, WIDTH):
        squares += load(use, 0, column) * load(use, 0, column)
    factor = np.sqrt(0.5 / total(squares))
    for column in range(start, stop, WIDTH):
        store(sums, group, column, load(sums, group, column) + factor * load(use, 0, column))


@kernel
def _add_uses(
    positions: Ints,
    groups: Ints,
    tokens: Ints,
    rows: Ints,
    sentences: Ints,
    documents: Ints,
    topics: Floats,
    weights: Floats,
    constructions: Floats,
    sums: Floats,
) -> None:
    use, block = np.empty((1, DIMENSIONS), np.float32), len(constructions) // len(NEIGHBOURS)
    nearby, emphasis = np.empty(2 * REACH, np.int64), np.empty(2 * REACH, np.float32)
    by_distance, neighbours = (
        (np.arange(1, REACH + 1) ** -0.5).astype(np.float32),
        np.empty(len(NEIGHBOURS), np.int64),
    )
    for index in range(len(positions)):
        position, ahead, count = positions[index], positions[min(index + 4, len(positions) - 1)], 0
        for offset in (-REACH, 0, REACH):
            prefetch(tokens, ahead + offset, 0)
        word = rows[tokens[position]]
        for direction in (-1, 1):
            for distance in range(1, REACH + 1):
                other = position + direction * distance
                if _is_set(documents, other + (direction < 0)):
                    break
                row = rows[tokens[other]]
                nearby[count], emphasis[count] = row, by_distance[distance - 1] * weights[row]
                count += row != word and weights[row] > 0.02  # The commonest words would add next to nothing.
        for context in range(count):
            products = splat(0)
            for column in range(0, TOPIC, WIDTH):
                products += load(topics, word, column) * load(topics, nearby[context], column)
            emphasis[context] *= _UNRELATED + max(total(products), 0)
        for column in range(0, TOPIC, WIDTH):
            about = splat(0)
            for context in range(count):
                about += emphasis[context] * load(topics, nearby[context], column)
            store(use, 0, column, about)

        for place, distance in enumerate(NEIGHBOURS):
            beyond = False
            for between in range(min(position, position + distance), max(position, position + distance)):
                beyond = beyond or between < 0 or _is_set(sentences, between + 1)
            neighbours[place] = place * block + (
                block - 1 if beyond else min(rows[tokens[position + distance]], block - 2)
            )
        for column in range(0, CONSTRUCTION, WIDTH):
            expected = splat(0)
            for row in neighbours:
                expected += load(constructions, row, column)
            store(use, 0, TOPIC + column, expected)
        _add_part(use, 0, TOPIC, sums, groups[index])
        _add_part(use, TOPIC, DIMENSIONS, sums, groups[index])
