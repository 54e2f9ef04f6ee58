"""Rows of vectors on their way in and out: what the formats have in common.

Small files are left to NumPy, which has finished before numba would have loaded.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from lexiscope_engine.compute.arrays import Bools, Floats, Ints
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.formats.vectors.collector import MAX_WORD_BYTES
from lexiscope_engine.formats.vectors.source import Source
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted

WORD_TITLES = (b"word", b"words", b"token", b"term", b"lemma", b"label", b"name")
"""What a column of words is called, the likeliest first."""
SMALL_BYTES = 25_000_000
SMALL_VALUES = 100_000
_VALUES_AT_ONCE = 250_000
_BYTES_A_VALUE = 9


def number(field: bytes) -> float | None:
    """Return the number that a field spells, with a decimal point or comma, or None."""
    try:
        return float(field.replace(b",", b".").replace(b"_", b"?"))
    except ValueError:
        return None


def trailing_numbers(line: bytes) -> int:
    """Return how many numbers end a line, not counting its first field."""
    fields = line.split()[1:]
    return next((n for n, field in enumerate(reversed(fields)) if number(field) is None), len(fields))


class Lines(Protocol):
    """How the lines of a file spell words and numbers."""

    def parse(self, text: bytes, starts: Ints, small: bool) -> tuple[list[bytes], Floats, Bools]:
        """Return each line's word and numbers, and whether it was plain enough for them to be right."""

    def parse_odd(self, line: bytes) -> tuple[bytes, Sequence[float | None]]:
        """Read any line, or raise a ValueError that continues “line 3 …”."""

    def is_empty(self, line: bytes) -> bool: ...


@dataclass(frozen=True)
class Spaced:
    """Numbers with white space between them, `named` by a word before them or not."""

    dimensions: int
    named: bool

    def parse(self, text: bytes, starts: Ints, small: bool) -> tuple[list[bytes], Floats, Bools]:
        if small:
            ends, vectors, plain = _parse_lines(text, starts, self.dimensions, self.named)
        else:
            from lexiscope_engine.formats.vectors.decimals import parse_lines

            ends, vectors, plain = parse_lines(text, starts, self.dimensions, self.named)
        words = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        return words, vectors, plain & (ends - starts <= MAX_WORD_BYTES)

    def parse_odd(self, line: bytes) -> tuple[bytes, Sequence[float | None]]:
        return _read_line(line, self.dimensions, self.named)

    def is_empty(self, line: bytes) -> bool:
        return not line.strip()


def read_rows(
    source: Source, layout: Lines, dimensions: int, wanted: int, *, skip: int = 0
) -> Iterator[tuple[list[bytes], Floats]]:
    """Yield words and vectors from lines of numbers, after `skip` other lines."""
    lines_done, size = 0, min(source.size or 3 * source.stored_size, wanted * dimensions * _BYTES_A_VALUE)
    for text in source.whole_lines():
        ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
        starts = np.concatenate([[0], ends + 1])[:-1]
        lines = [
            line
            for line, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True))
            if text[start] > ord(";") or not layout.is_empty(text[start:end])
        ]
        lines, skip = lines[skip : skip + wanted], max(skip - len(lines), 0)
        # A line too short for its numbers is an error below. Stopping there keeps the block's matrix small.
        too_short = np.flatnonzero((ends - starts)[lines] < dimensions)
        lines = lines[: too_short[0] + 1] if len(too_short) else lines
        words, vectors, plain = layout.parse(text, starts[lines], size < SMALL_BYTES)
        for row in np.flatnonzero(~plain):
            line = lines[row]
            try:
                words[row], values = layout.parse_odd(text[starts[line] : ends[line]])
            except ValueError as error:
                raise source.error(f"line {lines_done + line + 1:,} {error}. Mend or remove it.") from None
            with np.errstate(over="ignore"):
                vectors[row] = values
        yield words, vectors
        lines_done, wanted = lines_done + len(ends), wanted - len(lines)
        if not wanted:
            return


def _parse_lines(text: bytes, starts: Ints, dimensions: int, named: bool) -> tuple[Ints, Floats, Bools]:
    """Do the work of `decimals.parse_lines`, except that one odd line makes them all count as odd."""
    pattern = re.compile((rb"\S+(?=[ \t])" if named else b"") + rb"([ \t]*[-.\d][-+.\deE \t]*)\r?\n")
    found = [line for start in starts.tolist() if (line := pattern.match(text, start))]
    with suppress(ValueError):
        vectors = (
            np.loadtxt([line[1] for line in found], np.float32, comments=None, ndmin=2) if found else None
        )
        if vectors is not None and vectors.shape == (len(starts), dimensions):
            return np.array([line.start(1) for line in found]), vectors, np.ones(len(starts), np.bool_)
    return starts, np.empty((len(starts), dimensions), np.float32), np.zeros(len(starts), np.bool_)


def _read_line(line: bytes, dimensions: int, named: bool) -> tuple[bytes, list[float | None]]:
    """Read any line, however odd. The numbers are counted from the right, since a word may hold spaces."""
    fields = line.rsplit(None, dimensions) if named else [b"", *line.split()]
    word, values = fields[0].strip(), [number(field) for field in fields[1:]]
    if len(values) == dimensions and None in values[1:]:
        wrong = fields[1 + values.index(None, 1)][:30].decode(errors="replace")
        raise ValueError(f"has “{wrong}” where a number is expected")
    found = len(values) - values.count(None)
    # Among decimals, the 11 of “apollo 11” is part of the word. Any other number there is one too many.
    if not (word.rpartition(b" ")[2].isdigit() and all(b"." in field for field in fields[1:])):
        found += trailing_numbers(word)
    if found != dimensions or None in values:
        raise ValueError(f"has {counted(found, 'number')} where {dimensions:,} are expected")
    if len(word) > MAX_WORD_BYTES:
        raise ValueError(f"has a word of over {MAX_WORD_BYTES:,} bytes")
    return word, values


def blocks(embedding: Embedding, path: Path, progress: Progress) -> Iterator[tuple[slice, Floats]]:
    """Yield the vectors to be written to `path` a few at a time, dense even if the model is sparse."""
    step = max(_VALUES_AT_ONCE // embedding.dimensions, 1)
    for rows in progress.blocks(len(embedding), step, f"Writing {path.name}"):
        yield rows, embedding.vectors(rows)


def as_text(vectors: Floats, separator: bytes) -> list[bytes]:
    """Return each row's numbers, with enough digits to read back exactly."""
    if vectors.size < SMALL_VALUES:
        spell = np.format_float_positional
        return [separator.join(spell(value, trim="-").encode() for value in row) for row in vectors]
    from lexiscope_engine.formats.vectors.decimals import format_rows

    return format_rows(vectors, separator)


def spelt_without(embedding: Embedding, characters: bytes, progress: Progress) -> list[bytes]:
    """Return the words in UTF-8, with an underscore in place of each character that a format cannot hold."""
    spelt = [word.encode(errors="replace") for word in embedding.vocabulary]
    together = b"".join(spelt)
    if all(spelt) and not any(character in together for character in characters):
        return spelt
    table = bytes.maketrans(characters, b"_" * len(characters))
    words = [word.translate(table) or b"_" for word in spelt]
    if changed := [new for old, new in zip(spelt, words, strict=True) if old != new]:
        progress.notice(f"White space inside words was written as _, as in “{changed[0].decode()}”.")
    return words
