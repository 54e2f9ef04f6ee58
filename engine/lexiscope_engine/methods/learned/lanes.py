"""Lanes: how threads share word2vec's work without racing on its weights.

Threads that race give different vectors on every run. Here the text is taken in short rounds, a part for each
lane. Where several lanes need a word, each learns on its own copy, and then their changes are merged. Nothing
depends on which thread takes a lane, or when. With one lane this is plain SGD.
"""

from collections.abc import Sequence

import numpy as np

from lexiscope_engine.compute.arrays import Floats, Ints, unit_length
from lexiscope_engine.compute.kernels import inner_kernel, kernel
from lexiscope_engine.compute.registers import STRIP, WIDTH
from lexiscope_engine.compute.simd import (
    aligned_zeros,
    load,
    load_strip,
    lowest_bit,
    prefetch_strip,
    splat,
    store,
    store_strip,
    total,
)

_COMMONEST = 500


class Lanes:
    """The input and output vectors of a vocabulary, and each lane's copies of some of them."""

    def __init__(self, words: int, dimensions: int, lanes: int, most_words: int, boldness: float) -> None:
        """A correction that all lanes agree on is made `boldness` times over. From 2 up, errors grow."""
        self._boldness = boldness
        self._words, self._room = words, min(words, most_words) if lanes > 1 else 0
        self.matrices = aligned_zeros(2, words + lanes * self._room, dimensions)
        """Inputs and outputs: a row for each word, the most frequent first, and then the copies."""
        self._rows = np.empty((lanes, words), np.int32)
        """The row in which each lane learns each word that it uses."""
        self._directions = aligned_zeros(2, dimensions)

    def begin_round(self, used: Sequence[Ints]) -> None:
        """Take note of which words each lane needs: a bit for each, 64 to a number."""
        self._used = np.array(used)
        self._shared = np.bitwise_or.reduce(self._used[1:] & np.bitwise_or.accumulate(self._used[:-1]))

    def borrow(self, lane: int, *words: Ints) -> None:
        """Make a lane's copies, and turn some flat arrays of its words into the rows that it may change."""
        first = self._words + lane * self._room
        copies = _borrow(self.matrices, self._used[lane], self._shared, first, self._rows[lane], words)
        if lane == 0:
            commonest = self.matrices[:, first : first + min(copies, _COMMONEST)]
            self._directions[:] = unit_length(commonest.sum(axis=1))

    def merge(self, share: int) -> None:
        """Take back what all lanes borrowed. The work has as many shares as there are lanes."""
        _merge(self.matrices, self._used, self._shared, self._rows, self._directions, self._boldness, share)


@kernel
def _words_in(bits: Ints, first: int, stride: int) -> Ints:
    """Return the words whose bits are set, in every `stride`th number."""
    words, count = np.empty(64 * (len(bits) // stride + 1), np.uint32), 0
    for group in range(first, len(bits), stride):
        left = bits[group]
        while left:
            words[np.uint64(count)] = group * 64 + lowest_bit(left)
            left, count = left & (left - 1), count + 1
    return words[:count]


@kernel
def _borrow(
    matrices: Floats, used: Ints, shared: Ints, first: int, rows: Ints, texts: tuple[Ints, ...]
) -> int:
    for word in _words_in(used & ~shared, 0, 1):
        rows[word] = word
    words = _words_in(used & shared, 0, 1)
    for n in range(len(words)):
        rows[words[n]] = first + n
    for side in range(2):
        matrix = matrices[side]
        for column in range(0, matrix.shape[1], STRIP):
            for n in range(len(words)):
                prefetch_strip(matrix, words[np.uint64(min(n + 8, len(words) - 1))], column)
                store_strip(matrix, first + n, column, load_strip(matrix, words[n], column))
    for text in texts:
        for token in range(len(text)):
            text[token] = rows[np.uint32(text[token])]
    return len(words)


@kernel
def _merge(
    matrices: Floats, used: Ints, shared: Ints, rows: Ints, directions: Floats, boldness: float, share: int
) -> None:
    words, held = _words_in(shared, share, len(used)), 0
    # Word n has the copies `copies[ends[n] : ends[n + 1]]`.
    copies, ends = np.empty(len(words) * len(used) + 1, np.uint32), np.zeros(len(words) + 1, np.int64)
    for n, word in enumerate(words):
        for lane in range(len(used)):
            copies[np.uint64(held)] = rows[lane, word]
            held += used[lane, np.uint64(word >> 6)] >> (word & 63) & 1
        ends[n + 1] = held
    for side in range(2):
        matrix = matrices[side]
        for n, word in enumerate(words):
            for column in range(0, matrix.shape[1], STRIP):
                prefetch_strip(matrix, words[min(n + 4, len(words) - 1)], column)
                for ahead in range(ends[n] + 12, min(ends[n + 1] + 12, held)):
                    prefetch_strip(matrix, copies[np.uint64(ahead)], column)
            _merge_row(matrix, word, copies[ends[n] : ends[n + 1]], directions, 1 - side, boldness)


@inner_kernel
def _merge_row(
    matrix: Floats, word: int, rows: Ints, directions: Floats, other: int, boldness: float
) -> None:
    """Add up what the lanes did to their copies of one vector.

    The vectors of the `other` matrix have a large part in common. Every step pushes along that direction, so
    there the lanes soon make the same correction, while across it they are still learning different things.
    The two parts of the sum are therefore scaled apart.
    """
    columns = range(0, matrix.shape[1], WIDTH)
    squares, along, along_squares = splat(0), 0.0, 0.0
    for row in rows:
        product = splat(0)
        for column in columns:
            change = load(matrix, row, column) - load(matrix, word, column)
            squares += change * change
            product += change * load(directions, other, column)
            store(
                matrix, rows[0], column, change if row == rows[0] else change + load(matrix, rows[0], column)
            )
        along, along_squares = along + total(product), along_squares + total(product) ** 2
    square_of_sum = splat(0)
    for column in columns:
        square_of_sum += load(matrix, rows[0], column) * load(matrix, rows[0], column)
    across = _scale(total(squares) - along_squares, total(square_of_sum) - along**2, boldness)
    extra = (_scale(along_squares, along**2, boldness) - across) * along
    for column in columns:
        change = across * load(matrix, rows[0], column) + extra * load(directions, other, column)
        store(matrix, word, column, load(matrix, word, column) + change)


@inner_kernel
def _scale(sum_of_squares: float, square_of_sum: float, boldness: float) -> float:
    """Unrelated changes are added in full. Equal ones would overshoot, so they are all but averaged."""
    return min(1.0, boldness * max(sum_of_squares, 0.0) / max(square_of_sum, 1e-30))
