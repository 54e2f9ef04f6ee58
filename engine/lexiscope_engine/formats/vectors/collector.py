"""Gathers the rows that a reader finds into an embedding, within the limits of size."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from lexiscope_engine.compute.arrays import Bools, Floats
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.formats.files.decoding import decode
from lexiscope_engine.formats.vectors.source import Source
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.vocabulary import Vocabulary
from lexiscope_engine.wording import quoted

MAX_WORDS = 10_000_000
MAX_DIMENSIONS = 100_000
MAX_VALUES = 2_000_000_000
MAX_WORD_BYTES = 10_000

# Cosines square every value, and outside this range the squares leave float32.
_SHORTEST, _LONGEST = 1e-18, 1e18
_ROWS_AT_ONCE = 4096
_named = partial(quoted, most=3, longest=40)


def header(source: Source) -> tuple[int, int] | None:
    """Return the numbers of words and of dimensions, if the file opens with them."""
    found = re.fullmatch(rb"\s*(\d{1,18})\s+(\d{1,18})\s*", b"".join(source.first_lines(1)))
    return (int(found[1]), int(found[2])) if found else None


class Collector:
    def __init__(self, source: Source, first: int | None, progress: Progress) -> None:
        self.progress = progress
        self.zeros_are_usual = False
        """Whether a vector of zeros is how the format says that it lacks a word, and needs no notice."""
        self._source, self._first = source, first
        self._promised: int | None = None
        self._words: list[bytes] = []
        self._matrix = np.empty((0, 0), np.float32)

    def __len__(self) -> int:
        return len(self._words)

    @property
    def wanted(self) -> int:
        """How many more rows to read. With no `first`, one more than the limit, so that it is noticed."""
        return min(self._first or MAX_WORDS + 1, MAX_WORDS + 1) - len(self)

    def expect(self, words: int | None, dimensions: int) -> None:
        """Take note of what the start of the file says, and refuse at once what cannot be opened."""
        if not 0 < dimensions <= MAX_DIMENSIONS:
            raise self._source.error(
                f"its vectors have {dimensions:,} dimensions, and 1 to {MAX_DIMENSIONS:,} can be opened. "
                "Choose another file."
            )
        self._promised, self._matrix = words, np.empty((0, dimensions), np.float32)
        needed, size = min(words or 0, self._first or words or 0), self._source.size
        if size is not None and needed * dimensions > size:
            raise self._source.error(
                f"the header promises {words:,} words of {dimensions:,} dimensions, more than the file's "
                f"{size:,} bytes can hold. Get another copy of it."
            )
        self._check_size(needed)

    def add(self, words: Sequence[bytes], vectors: Floats) -> None:
        start, stop = len(self), len(self) + len(words)
        if stop > len(self._matrix):
            self._grow(stop)
        self._matrix[start:stop] = vectors
        self._words += words
        done = max(self._source.fraction, stop / self._first if self._first else 0)
        self.progress.report("Reading vectors", 0.9 * done)

    def finish(self, name: str) -> Embedding:
        if self._promised is not None and self.wanted and len(self) < self._promised:
            raise self._source.error(
                f"the file ends after {len(self):,} of {self._promised:,} words. Get another copy of it."
            )
        if self._promised is not None and len(self) > self._promised:
            self.notice(f"the header says {self._promised:,} words, but {len(self):,} were found and read.")
        self.progress.report("Indexing words", 0.9)
        matrix, words = self._matrix[: len(self)], self._decoded()
        keep = self._usable(words, matrix)
        if not keep.any():
            raise self._source.error("it holds no usable vector. Choose another file.")
        if not keep.all():
            rows = np.flatnonzero(keep)
            for start in range(0, len(rows), _ROWS_AT_ONCE):  # In place, to need no second matrix.
                block = rows[start : start + _ROWS_AT_ONCE]
                matrix[start : start + len(block)] = matrix[block]
            words, matrix = [words[row] for row in rows.tolist()], matrix[: len(rows)]
        return Embedding(Vocabulary(words), matrix, name, source=self._source.name)

    @property
    def _most_words(self) -> int:
        return min(MAX_WORDS, MAX_VALUES // self._matrix.shape[1])

    def _check_size(self, words: float) -> None:
        if words > self._most_words:
            raise self._source.error(
                f"it has more than the {self._most_words:,} words that can be opened at "
                f"{self._matrix.shape[1]:,} dimensions. Open only its first words."
            )

    def _grow(self, rows: int) -> None:
        """Make room for the whole file, judging by how far `rows` went. A header alone is not trusted.

        The room is generous, because memory that is never written to is never taken.
        """
        estimate = rows / max(self._source.fraction, 1e-6)
        most = self._first or self._most_words + 1
        self._check_size(max(rows, min(estimate / 2, most) if self._promised is None else 0))
        room = min(int(estimate * 1.5), most, self._most_words)
        room = min(room, self._promised) if self._promised and rows <= self._promised else room
        try:
            grown = np.empty((max(room, rows), self._matrix.shape[1]), np.float32)
        except MemoryError:
            raise self._source.error("it does not fit in memory. Open only its first words.") from None
        grown[: len(self)] = self._matrix[: len(self)]
        self._matrix = grown

    def _decoded(self) -> list[str]:
        spelt, self._words = self._words, []
        words = [word.decode(errors="replace") for word in spelt]
        rows = [row for row, word in enumerate(words) if not word.isascii()]
        broken = [words[row] for row in rows if words[row].encode() != spelt[row]]
        # The word2vec program cuts long words short, at times in the middle of a character. Bad bytes
        # before the end of a word mean another encoding.
        if 2 * sum("\ufffd" in word[:-1] for word in broken) > len(rows) - len(broken):
            # The commonest words go first, since they show the language.
            text = b"\n".join([b" ".join(spelt[:1000]), *(spelt[row] for row in rows)])
            mended = decode(text, self._source.name).split("\n")[-len(rows) :]
            for row, word in zip(rows, mended, strict=False):
                words[row] = word
            self.notice(f"it is not in UTF-8, so its encoding was guessed: {_named(mended)}.")
        elif broken:
            count = "one word is" if len(broken) == 1 else f"{len(broken):,} words are"
            self.notice(f"{count} not valid UTF-8 ({_named(broken)}); \ufffd marks the bytes that were lost.")
        return words

    def _usable(self, words: Sequence[str], matrix: Floats) -> Bools:
        """Return which rows to keep, and say which are left out."""
        squares = np.einsum("ij,ij->i", matrix, matrix)
        keep: Bools = (squares > _SHORTEST**2) & (squares < _LONGEST**2)
        remarkable = ~keep & (squares != 0) if self.zeros_are_usual else ~keep
        if unusable := [words[row] for row in np.flatnonzero(remarkable).tolist()]:
            verb = "has" if len(unusable) == 1 else "have"
            self.notice(f"{_named(unusable)} {verb} no usable vector (all zero, or not a number): left out.")
        self.progress.check()
        seen, repeated = set(), []
        for row, word in enumerate(words):
            if word in seen and keep[row]:
                repeated.append(word)
                keep[row] = False
            elif keep[row]:
                seen.add(word)
        if repeated:
            times = "is there twice" if len(repeated) == 1 else "are repeats"
            self.notice(f"{_named(repeated)} {times}; the first is kept.")
        return keep

    def notice(self, text: str) -> None:
        self.progress.notice(f"{self._source.name}: {text}")
