"""Counting how often words occur beside other words, or in documents.

The kernels at the end walk the index of each word's positions, and fill CSR arrays.
"""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import scipy

from lexiscope_engine.compute.arrays import Bools, Floats, Ints, ranges
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.compute.parallel import Workers, in_threads, spans
from lexiscope_engine.compute.simd import lowest_bit, prefetch
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.counts.table import Counts, Indices
from lexiscope_engine.progress import SILENT, Progress

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_TOKENS_A_PIECE = 200_000
_STEPS_A_CALL = 2_000_000
_MOST_TO_INDEX = 100_000_000


def word_counts(
    corpus: Corpus,
    window: int = 5,
    min_count: int = 1,
    progress: Progress = SILENT,
    *,
    word_ids: Indices | None = None,
) -> Counts:
    """Count the words within `window` places of each word, in the same sentence.

    Rows and columns are the words of `corpus.frequent(min_count)`; rarer words still take up their place.
    Given `word_ids`, only those rows are counted, however rare, and the totals are still the whole table's.
    """
    vocabulary, columns = corpus.frequent(min_count)

    def whole() -> Counts:
        pieces = word_count_pieces(corpus, window, columns, ids_in_order(columns), progress)
        return Counts.of_pieces(pieces, vocabulary, vocabulary.words)

    if word_ids is None:
        return MEMO.get(corpus, (word_counts, window, min_count), whole, progress)
    word_ids = np.asarray(word_ids, np.int64)
    pieces = word_count_pieces(corpus, window, columns, word_ids, progress)
    totals = word_totals(corpus, window, columns, progress)
    return Counts.of_pieces(pieces, corpus.words_at(word_ids), vocabulary.words, totals)


def word_count_pieces(
    corpus: Corpus, window: int, columns: Ints, word_ids: Ints, progress: Progress, harmonic: bool = False
) -> "Iterator[csr_array]":
    """Yield the rows of `word_ids` a few at a time. `columns` has each word id's column, or -1.

    If `harmonic`, a pair d places apart counts 1/d, as in GloVe.
    """
    text, width, weights = corpus.text, int(columns.max()) + 1, _distance_weights(window, harmonic)
    # Words that have no column are tallied in a spare one, which saves a test in the inner loop.
    columns = np.where(columns < 0, width, columns).astype(np.int32)
    source = text.token_offsets, corpus.multiplicity, text.tokens, text.sentence_openings()

    def count(index: tuple[Ints, Ints], ids: Ints) -> "csr_array":
        room = _room(np.minimum(2 * window * corpus.counts[ids], width))
        tally, used, row, done = np.zeros(width + 1), np.zeros(width // 64 + 1, np.int64), 0, 0
        while row < len(ids):
            progress.check()
            row, done = count_contexts(
                row, done, ids, index[0], index[1], *source, columns, weights, tally, used, *room
            )
        return _piece(*room, width)

    # The index of a vast text would be as large as the text, so it is made for some words at a time.
    vast, uses = len(text.tokens) > _MOST_TO_INDEX, np.asarray(text.vocabulary.counts)
    batches = spans(uses[word_ids], len(text.tokens) // 8) if vast else [slice(None)]
    for batch, part in progress.parts(batches):
        ids = word_ids[batch]
        index = _index_of(text.tokens, uses, ids, part) if vast else text.index(part)
        pieces = [ids[rows] for rows in spans(uses[ids], _TOKENS_A_PIECE)]
        yield from in_threads(partial(count, index), pieces, part, "Counting")
        del index


def word_totals(
    corpus: Corpus, window: int, columns: Ints, progress: Progress, harmonic: bool = False
) -> Floats:
    """Return the totals of the word-word table's columns, which are also its rows', without making it."""
    weights, width = _distance_weights(window, harmonic), int(columns.max()) + 1

    def add_up(block: slice) -> Floats:
        totals = np.zeros(width)
        add_totals(corpus.text.tokens, corpus.sentences[block], columns, weights, totals)
        return totals

    blocks = spans(np.diff(corpus.sentences).ravel(), 10_000_000 // window + 1)
    with Workers(progress) as workers:
        # Rounding can leave a word that has no contexts just below 0.
        return np.maximum(sum(workers.each(add_up, blocks), np.zeros(width)), 0)


def counting_memory(corpus: Corpus) -> float:
    """Return the bytes that counting needs besides its table: an index, and the sentences' openings."""
    tokens = len(corpus.text.tokens)
    return tokens * (1.5 if tokens > _MOST_TO_INDEX else 5)


def _distance_weights(window: int, harmonic: bool) -> Floats:
    return 1 / np.arange(1, window + 1) if harmonic else np.ones(window)


def _index_of(tokens: Ints, uses: Ints, word_ids: Ints, progress: Progress) -> tuple[Ints, Ints]:
    """Like `TokenisedText.index`, but only these words have any positions."""
    wanted = np.zeros(len(uses), np.bool_)
    wanted[word_ids] = True
    offsets = np.append(0, np.cumsum(uses * wanted))
    positions, cursors = np.empty(offsets[-1] + 1, np.int32), np.where(wanted, offsets[:-1], offsets[-1])
    for block in progress.blocks(len(tokens), 10_000_000):
        _place_positions(tokens[block], block.start, wanted, cursors, positions)
    return offsets, positions[:-1]


def document_counts(
    corpus: Corpus,
    min_count: int = 1,
    progress: Progress = SILENT,
    *,
    word_ids: Indices | None = None,
    passage: int = 0,
) -> Counts:
    """Count each word in each document. Column n is the document `corpus.selection[n]`.

    Rows are the words of `corpus.frequent(min_count)`, or `word_ids` if given. A column's total is its length
    in tokens. Given `passage`, documents are cut into parts of about that many tokens, a column each.
    """
    offsets, positions = corpus.text.index(progress)
    ids = ids_in_order(corpus.frequent(min_count)[1]) if word_ids is None else np.asarray(word_ids, np.int64)
    bounds, chosen = passages(corpus, passage)
    uses, width = np.diff(offsets)[ids], len(bounds) - 1
    whole = np.array_equal(chosen, np.arange(width))

    def count(rows: slice) -> "csr_array":
        room = _room(np.minimum(uses[rows], width))
        count_documents(ids[rows], offsets, positions, bounds, *room)
        return _piece(*room, width) if whole else _piece(*room, width)[:, chosen].sorted_indices()

    names = []
    for document, parts in zip(
        corpus.selection.tolist(), _parts(corpus, passage)[corpus.selection], strict=True
    ):
        name = corpus.documents[document].name
        names += [name] if parts == 1 else [f"{name}, part {part + 1}" for part in range(parts)]
    pieces = in_threads(count, spans(uses, _TOKENS_A_PIECE), progress, "Counting")
    return Counts.of_pieces(pieces, corpus.words_at(ids), tuple(names), np.diff(bounds)[chosen].astype(float))


def passages(corpus: Corpus, length: int) -> tuple[Ints, Ints]:
    """Cut each document into equal parts of about `length` tokens, or not at all if that is 0.

    Returns the positions that bound the parts of the whole text, and the numbers of the selected parts.
    """
    parts, offsets = _parts(corpus, length), corpus.text.token_offsets
    document, ends = np.repeat(np.arange(len(parts)), parts), np.cumsum(parts)
    within = ranges(np.zeros_like(parts), parts) * corpus.document_sizes[document] // parts[document]
    chosen = ranges((ends - parts)[corpus.selection], ends[corpus.selection])
    return np.append(offsets[document] + within, offsets[-1]), chosen


def _parts(corpus: Corpus, length: int) -> Ints:
    sizes = corpus.document_sizes
    return np.maximum((sizes + length // 2) // length, 1) if length else np.ones_like(sizes)


def ids_in_order(rows: Ints) -> Ints:
    """Return the word id of each row, given the row of each word id (or -1)."""
    ids = np.flatnonzero(rows >= 0)
    return ids[np.argsort(rows[ids])]


def _room(most_cells: Ints) -> tuple[Floats, Ints, Ints]:
    """Return empty CSR arrays, large enough for rows of these lengths."""
    size = int(most_cells.sum()) + 1
    return np.empty(size, np.float32), np.empty(size, np.int32), np.zeros(len(most_cells) + 1, np.int32)


def _piece(data: Floats, indices: Ints, ends: Ints, width: int) -> "csr_array":
    return scipy.sparse.csr_array((data[: ends[-1]], indices[: ends[-1]], ends), shape=(len(ends) - 1, width))


@kernel
def _document_at(token_offsets: Ints, position: int, low: int) -> int:
    high = len(token_offsets) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if token_offsets[middle] <= position else (low, middle)
    return low


@kernel
def count_contexts(
    first_row: int,
    done: int,
    word_ids: Ints,
    offsets: Ints,
    positions: Ints,
    token_offsets: Ints,
    multiplicity: Ints,
    tokens: Ints,
    opens: Bools,
    columns: Ints,
    weights: Floats,
    tally: Floats,
    used: Ints,
    data: Floats,
    indices: Ints,
    ends: Ints,
) -> tuple[int, int]:
    """Fill one row at a time in a dense tally, with a bit for each column in use. No hash table, no sort.

    A very common word takes several calls. Returns the row to go on from, and how many of its uses are done.
    """
    width, cells, all_once = len(tally) - 1, ends[first_row], True
    for times in multiplicity:
        all_once &= times == 1
    for row in range(first_row, len(word_ids)):
        word, document = word_ids[row], 0
        first = offsets[word] + done * (row == first_row)
        last = min(first + _STEPS_A_CALL // len(weights), offsets[word + 1])
        for use in range(first, last):
            ahead = positions[min(use + 8, len(positions) - 1)]
            prefetch(tokens, ahead - len(weights), 0)
            prefetch(tokens, ahead + len(weights), 0)
            prefetch(opens, ahead, 0)
            position = positions[use]
            if not all_once and position >= token_offsets[document + 1]:
                document = _document_at(token_offsets, position, document)
            if multiplicity[document] == 0:
                continue
            for direction in (-1, 1):
                for distance in range(1, len(weights) + 1):
                    other = position + direction * distance
                    if opens[np.uint64(other + (direction < 0))]:
                        break
                    column = np.uint32(columns[np.uint32(tokens[np.uint64(other)])])
                    tally[column] += multiplicity[document] * weights[distance - 1]
                    used[column >> 6] |= 1 << (column & 63)
        if last < offsets[word + 1]:
            return row, last - offsets[word]
        for group in range(len(used)):
            while used[group]:
                column = group * 64 + lowest_bit(used[group])
                indices[cells], data[cells], tally[column] = column, tally[column], 0
                cells += column < width
                used[group] &= used[group] - 1
        ends[row + 1] = cells
    return len(word_ids), 0


@kernel
def add_totals(tokens: Ints, sentences: Ints, columns: Ints, weights: Floats, totals: Floats) -> None:
    """Give each token the weight of its whole window, less that of any word in it that has no column."""
    window, reaching = len(weights), np.zeros(len(weights) + 1)
    for distance in range(window):
        reaching[distance + 1] = reaching[distance] + weights[distance]
    for sentence in range(len(sentences)):
        start, stop = sentences[sentence, 0], sentences[sentence, 1]
        for position in range(start, stop):
            column = columns[tokens[position]]
            if column >= 0:
                before, after = min(position - start, window), min(stop - 1 - position, window)
                totals[column] += reaching[before] + reaching[after]
            else:
                for other in range(max(position - window, start), min(position + window + 1, stop)):
                    if columns[tokens[other]] >= 0:
                        totals[columns[tokens[other]]] -= weights[max(other - position, position - other) - 1]


@kernel
def _place_positions(tokens: Ints, first: int, wanted: Bools, cursors: Ints, positions: Ints) -> None:
    """The other words all write to one spare place, which saves a test that could not be predicted."""
    for n in range(len(tokens)):
        word = np.uint32(tokens[n])
        positions[np.uint64(cursors[word])] = first + n
        cursors[word] += wanted[word]


@kernel
def count_documents(
    word_ids: Ints,
    offsets: Ints,
    positions: Ints,
    token_offsets: Ints,
    data: Floats,
    indices: Ints,
    ends: Ints,
) -> None:
    """Fill one row at a time. A word's positions are in order, so its uses in a document lie together."""
    cells = 0
    for row, word in enumerate(word_ids):
        use, document = offsets[word], 0
        while use < offsets[word + 1]:
            first, document = use, _document_at(token_offsets, positions[use], document)
            while use < offsets[word + 1] and positions[use] < token_offsets[document + 1]:
                use += 1
            indices[cells], data[cells] = document, use - first
            cells += 1
        ends[row + 1] = cells
