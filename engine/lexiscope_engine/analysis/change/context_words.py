"""What each word adds to a use that it stands near: to its topic, and to its construction.

Both are rows of a PPMI table reduced by SVD. They are learned from the whole text, dated or not, and never
see the slices. So nothing has to be aligned, and reshuffling the documents leaves every vector as it was.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from lexiscope_engine.compute.arrays import Floats, Ints, unit_length
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.compute.parallel import in_threads, spans
from lexiscope_engine.compute.simd import aligned_zeros
from lexiscope_engine.compute.svd import truncated_svd
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.tokenised import TokenisedText, positions_by_word

TOPIC, CONSTRUCTION = 96, 80
"""The dimensions of each."""
NEIGHBOURS = (-2, -1, 1, 2)
"""The places around a use that make up its construction."""
MOST_WORDS, MOST_CONTEXTS = 30_000, 10_000
MOST_TOKENS = 20_000_000
"""A longer text is learned from evenly spaced sentences."""
_COMMON = 1e-4
"""The share of all tokens from which a word says little about the topic."""
_COMMON_NEIGHBOUR = 5e-3
_NEARBY = {sign * distance: (6 - distance) / 2.5 for sign in (-1, 1) for distance in range(1, 6)}
_TOKENS_A_PIECE = 500_000


class Reading(NamedTuple):
    """The text that is learned from, with its words numbered by frequency."""

    rows: Ints
    """The row of each word id. All rare words share the one after the last word's."""
    shares: Floats
    """Each row's share of the tokens."""
    pieces: list[tuple[Ints, Ints]]
    """Runs of sentences: the rows of their tokens, and where each sentence ends."""


def read(text: TokenisedText, progress: Progress) -> Reading:
    counts = np.asarray(text.vocabulary.counts)
    ids = np.argsort(-counts, kind="stable")[:MOST_WORDS]
    ids = ids[counts[ids] >= (2 if len(text.tokens) < 100_000 else 5)]
    rows = np.full(len(counts), len(ids), np.uint16)
    rows[ids] = np.arange(len(ids))
    offsets, pieces = text.sentence_offsets, list[tuple[Ints, Ints]]()
    cuts = np.unique(offsets.searchsorted(np.append(np.arange(0, offsets[-1], 50_000), offsets[-1])))
    for piece in range(0, len(cuts) - 1, -(-len(text.tokens) // MOST_TOKENS)):
        progress.check()
        bounds = offsets[cuts[piece] : cuts[piece + 1] + 1]
        pieces.append((rows[text.tokens[bounds[0] : bounds[-1]]], bounds[1:] - bounds[0]))
    return Reading(rows, counts[ids] / len(text.tokens), pieces)


def topics(reading: Reading, progress: Progress) -> Floats:
    """Return each row's topic. Common words are thinned as in word2vec, so 5 places reach a dozen words."""
    words, random = len(reading.shares), np.random.default_rng(0)
    # In a short text, thinning by the usual rate would leave too few uses of any word.
    common = max(_COMMON, 100 / sum(len(rows) for rows, _ in reading.pieces))
    kept = np.append(np.sqrt(common / reading.shares), 0)
    thinned = [rows[random.random(len(rows)) < kept[rows]] for rows, _ in reading.pieces]
    table = _ppmi(
        _Stream.of(thinned, words + 1, progress),
        words,
        min(words, MOST_CONTEXTS),
        _NEARBY,
        2,
        progress.part(0, 0.3),
    )
    return _topic_table(_factors(table, TOPIC, progress.part(0.3, 1))[0], reading.shares)


def lent_topics(reading: Reading, text: TokenisedText, model: Embedding) -> Floats:
    """Return each row's topic from a model's strongest directions. A word that it lacks adds nothing."""
    if model.sparse:
        raise LexiscopeError(
            f"{model.name} is a sparse table, and cannot lend its vectors. Choose a dense model."
        )
    ids = np.argsort(reading.rows, kind="stable")[: len(reading.shares)]
    found = [model.find(text.vocabulary[word]) for word in ids]
    known = np.array([row is not None for row in found], bool)
    if reading.shares[known].sum() < 0.3 * reading.shares.sum() or not known.any():
        raise LexiscopeError(f"{model.name} knows too few of these words. Choose a model of their language.")
    lent = model.unit(np.array([row for row in found if row is not None]))
    lent = lent - lent.mean(axis=0)
    axes = np.linalg.eigh(lent.T @ lent)[1][:, ::-1][:, :TOPIC]
    vectors = np.zeros((len(ids), TOPIC), np.float32)
    vectors[known, : axes.shape[1]] = lent @ axes
    return _topic_table(vectors, reading.shares)


def _topic_table(vectors: Floats, shares: Floats) -> Floats:
    table = aligned_zeros(len(vectors) + 1, TOPIC)
    common = max(_COMMON, 1 / max(len(shares), 1))  # In a small vocabulary, every word has a large share.
    table[:-1] = _weighted(vectors, shares, common / (common + shares))
    return table


def constructions(reading: Reading, progress: Progress) -> Floats:
    """Return the kind of word that each row leads one to expect, from each of the `NEIGHBOURS`.

    Each place has a block of rows. Its last two are any rarer word, and the edge of a sentence.
    """
    words = min(len(reading.shares), MOST_CONTEXTS)
    some = reading.pieces[:: -(-len(reading.pieces) // 160)]
    edged = [np.insert(np.minimum(rows, words), ends.repeat(2), words + 1) for rows, ends in some]
    stream, quiet = _Stream.of(edged, words + 2, progress), progress.part(0, 0)
    tables = [_ppmi(stream, words, words + 2, {at: 1}, 1, quiet) * 0.6 ** (abs(at) - 1) for at in NEIGHBOURS]
    contexts = np.split(_factors(csr_array(hstack(tables)), CONSTRUCTION, progress)[1], len(NEIGHBOURS))
    shares = np.diff(stream.offsets) / len(stream.rows)
    weights = np.sqrt(_COMMON_NEIGHBOUR / (_COMMON_NEIGHBOUR + shares))
    table = aligned_zeros(len(NEIGHBOURS) * (words + 2), CONSTRUCTION)
    table[:] = np.concatenate(
        [
            0.4 ** (abs(at) - 1) * _weighted(each, shares, weights)
            for at, each in zip(NEIGHBOURS, contexts, strict=True)
        ]
    )
    return table


def _weighted(vectors: Floats, shares: Floats, weights: Floats) -> Floats:
    """Centre the vectors on what a use's sum holds by chance, and make their lengths the `weights`."""
    vectors = unit_length(vectors)
    mean = (shares * weights) @ vectors / max(float(shares @ weights), 1e-12)
    return np.asarray(unit_length(vectors - mean) * (weights * vectors.any(axis=1))[:, None])


def _factors(matrix: csr_array, dimensions: int, progress: Progress) -> tuple[Floats, Floats]:
    """Return U √Σ and V √Σ, padded with zeros where the text is too small to fill the dimensions."""
    if not matrix.nnz:
        return np.zeros((matrix.shape[0], dimensions)), np.zeros((matrix.shape[1], dimensions))
    left, values = truncated_svd(
        matrix.astype(np.float32, copy=False), dimensions, progress=progress, iterations=3
    )
    left = np.pad(left, ((0, 0), (0, dimensions - len(values))))
    roots = np.pad(np.sqrt(values), (0, dimensions - len(values)), constant_values=1).astype(np.float32)
    return left * roots, matrix.T @ left / roots


class _Stream(NamedTuple):
    rows: Ints
    offsets: Ints
    positions: Ints
    """Row r stands at `positions[offsets[r]:offsets[r + 1]]`."""

    @classmethod
    def of(cls, pieces: list[Ints], size: int, progress: Progress) -> "_Stream":
        rows = np.concatenate(pieces).astype(np.uint16)
        return cls(rows, *positions_by_word(rows, size, progress))


def _ppmi(
    stream: _Stream, words: int, contexts: int, places: Mapping[int, float], shift: float, progress: Progress
) -> csr_array:
    """Return max(0, PMI − log `shift`) with the contexts at some weighted places, smoothed by 0.75.

    Each row is weighted as it is counted, so the far larger table of counts is never held.
    """
    uses = np.diff(stream.offsets)
    expected = shift * sum(places.values()) * uses**0.75 / max((uses**0.75).sum(), 1)
    distances, weights = np.array(list(places)), np.array(list(places.values()), np.float32)

    def weigh(piece: slice) -> csr_array:
        room = int(np.minimum(uses[piece] * len(places), contexts).sum())
        cells = np.empty(room, np.float32), np.empty(room, np.int32), np.zeros(len(uses[piece]) + 1, np.int32)
        _ppmi_rows(*stream, piece.start, distances, weights, expected, contexts, *cells)
        data, columns, ends = cells
        return csr_array(
            (data[: ends[-1]].copy(), columns[: ends[-1]].copy(), ends), (len(ends) - 1, contexts)
        )

    return csr_array(
        vstack(list(in_threads(weigh, spans(uses[:words], _TOKENS_A_PIECE), progress, "Counting")))
    )


@kernel
def _ppmi_rows(
    rows: Ints,
    offsets: Ints,
    positions: Ints,
    first: int,
    distances: Ints,
    weights: Floats,
    expected: Floats,
    contexts: int,
    data: Floats,
    columns: Ints,
    ends: Ints,
) -> None:
    counts, cells = np.zeros(len(expected), np.float32), 0
    for row in range(len(ends) - 1):
        start, stop = offsets[first + row], offsets[first + row + 1]
        for position in positions[start:stop]:
            for place in range(len(distances)):
                if 0 <= position + distances[place] < len(rows):
                    counts[rows[position + distances[place]]] += weights[place]
        for context in range(contexts):
            if counts[context] > (stop - start) * expected[context]:
                data[cells], columns[cells] = (
                    np.log(counts[context] / (stop - start) / expected[context]),
                    context,
                )
                cells += 1
            counts[context] = 0
        ends[row + 1] = cells
