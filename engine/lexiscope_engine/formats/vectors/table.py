"""Vectors in a table, as R and pandas write them: with quoted words, titled columns, or commas."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import mode

import numpy as np

from lexiscope_engine.compute.arrays import Bools, Floats, Ints
from lexiscope_engine.formats.tables.reading import filled_width
from lexiscope_engine.formats.vectors import rows
from lexiscope_engine.formats.vectors.collector import Collector, header
from lexiscope_engine.formats.vectors.source import Source
from lexiscope_engine.wording import counted, quoted

TITLE = "A table from R or pandas"

_LINES_SEEN = 30
_MISSING = (b"", b"NA", b"N/A", b"#N/A", b"NULL")
_QUOTED = rb'"(?:[^"\n]|"")*"'
_QUOTED_BY_R = rb'"(?:[^"\n]|""|(?<=\\)"(?!\s))*"'
"""write.table puts a backslash before a quote inside a word, where CSV doubles it."""
_NUMBERED = re.compile(rb"(\D*)(\d+)")


@dataclass(frozen=True)
class _Layout:
    separator: bytes
    skip: int
    """How many lines come before the first word, not counting empty ones."""
    word: int
    numbers: range
    """The columns of the vector."""
    width: int
    unused: tuple[bytes, ...]
    """The titles of any other columns."""
    by_r: bool

    def parse(self, text: bytes, starts: Ints, small: bool) -> tuple[list[bytes], Floats, Bools]:
        """Hand the numbers that end each line to the quick reader, with spaces between them."""
        cell = rb"(%b|[^%b\n]*)%b" % (_QUOTED_BY_R if self.by_r else _QUOTED, self.separator, self.separator)
        pattern = re.compile(cell * self.numbers.start)
        found = [pattern.match(text, start) for start in starts.tolist()]
        matches = [match for match in found if match]
        if len(matches) < len(found) or self.word > self.numbers.start or self.numbers.stop < self.width:
            nothing = np.empty((len(starts), len(self.numbers)), np.float32)
            return [b""] * len(starts), nothing, np.zeros(len(starts), np.bool_)
        spaced = text.translate(bytes.maketrans(b',"' + self.separator, b".  "))
        ends = np.array([match.end() for match in matches], starts.dtype)
        _, vectors, plain = rows.Spaced(len(self.numbers), named=False).parse(spaced, ends, small)
        return [self._unquoted(match[self.word + 1]) for match in matches], vectors, plain

    def parse_odd(self, line: bytes) -> tuple[bytes, Sequence[float | None]]:
        cells = _cells(line, self.separator, self.by_r)
        if len(cells) < self.width or any(cells[self.width :]):
            raise ValueError(f"has {counted(len(cells), 'cell')} where {self.width:,} are expected")
        values = [_number(cells[column]) for column in self.numbers]
        if None in values:
            wrong = cells[self.numbers[values.index(None)]][:30].decode(errors="replace")
            raise ValueError(f"has “{wrong}” where a number is expected")
        return cells[self.word], values

    def is_empty(self, line: bytes) -> bool:
        return not line.strip(self.separator + b' \t\r"')

    def _unquoted(self, cell: bytes) -> bytes:
        return _cells(cell, self.separator, self.by_r)[0] if b'"' in cell else cell.strip()


def shape(source: Source) -> tuple[int | None, int] | None:
    layout = _layout(source)
    return (None, len(layout.numbers)) if layout else None


def read(source: Source, collector: Collector, words: int | None, dimensions: int) -> None:
    layout = _layout(source)
    assert layout is not None
    if layout.unused:
        titles = quoted([title.decode(errors="replace") for title in layout.unused], 3)
        collector.notice(f"left out as not part of the vectors: {titles}.")
    for block in rows.read_rows(source, layout, dimensions, collector.wanted, skip=layout.skip):
        collector.add(*block)


def _layout(source: Source) -> _Layout | None:
    """Work out the columns from the first lines. None for a file that is no table, or needs no such care."""
    lines = [line for line in source.first_lines(_LINES_SEEN) if line.strip(b',; \t\r"')]
    if header(source) or not lines:
        return None
    separator = max(
        (b"\t", b" ", b";", b","),
        key=lambda each: sum(_count_numbers(_cells(line, each)) for line in lines[-3:]),
    )
    table = [_cells(line, separator) for line in lines]
    # Of equal counts `mode` takes the first, and the last lines are the likeliest to be vectors.
    width = mode(filled_width(cells) for cells in reversed(table))
    full = [cells[:width] for cells in table[1:] or table if filled_width(cells) == width]
    numeric = [2 * _count_numbers(column) >= len(full) for column in zip(*full, strict=True)]
    numbers = max(
        (range(*run.span()) for run in re.finditer(rb"\x01+", bytes(numeric))), key=len, default=None
    )
    if numbers is None or len(numbers) < 2:
        return None
    decimals = any(re.search(rb"\d[.,]\d", cell) for cells in table for cell in cells[numbers.start :])
    skip = _lines_before_words(table, numbers, decimals)
    body, titles = table[skip:], table[skip - 1][: filled_width(table[skip - 1])] if skip else []
    # R gives the column of row names no title.
    titles = [b""] * (width - len(titles)) + titles if width - 1 <= len(titles) <= width else []
    numbered = _numbered(titles) if 2 * len(_numbered(titles)) > len(numbers) else range(0)
    if numbered:
        numbers = numbered
    elif numbers.start == 0 and _numbered([b"".join(cells[:1]) for cells in body]) == range(len(body)):
        numbers = numbers[1:]  # The rows are numbered.
    in_quotes = all(re.match(_QUOTED_BY_R + rb"\s", line) for line in lines[skip:])
    titled = numbered or (titles and (separator == b"\t" or titles[0].lower() in rows.WORD_TITLES))
    if not body or not (decimals or numbered) or (separator.isspace() and not (in_quotes or titled)):
        return None

    others = {
        column: [cells[column] for cells in body if column < len(cells)]
        for column in range(width)
        if column not in numbers
    }
    worded = [column for column in others if titles and titles[column].lower() in rows.WORD_TITLES]
    worded = [
        column for column in worded + [each for each in others if not numeric[each]] if any(others[column])
    ]
    if not worded:
        if numbered or not titles or not others:
            raise source.error("its rows have no words. Save it again with the words as the first column.")
        raise source.error("it has a column for each word. Transpose it, so that each word has a row.")
    del others[worded[0]]
    if not numbered and any(b" " in cell for cells in others.values() for cell in cells):
        return None  # A table of documents.
    unused = tuple(titles[column] for column in others if titles and titles[column])
    return _Layout(separator, skip, worded[0], numbers, width, unused, by_r=in_quotes and separator.isspace())


def _lines_before_words(table: list[list[bytes]], numbers: range, decimals: bool) -> int:
    """Count the headings and column titles. A row with a mistake is neither, and must be reported."""
    for line, cells in enumerate(table):
        numbered = _numbered(cells)
        # pandas calls the columns 0, 1, 2…, which could also be a vector.
        if 2 * len(numbered) > len(numbers) and (
            not cells[numbered.start].isdigit()
            or cells[0].lower() in (b"", *rows.WORD_TITLES)
            or (decimals and (cells[numbered.start] == b"0" or len(numbered) > 9))
        ):
            return line + 1
        if 2 * _count_numbers(cells[numbers.start : numbers.stop]) >= len(numbers):
            return line
    return len(table)


def _count_numbers(cells: Sequence[bytes]) -> int:
    return sum(rows.number(cell) is not None for cell in cells)


def _numbered(titles: Sequence[bytes]) -> range:
    """Return the longest run of titles that count up from the start, as V1, V2, V3 do."""
    longest, start, expected = range(0), 0, None
    for column, title in enumerate(titles):
        found = _NUMBERED.fullmatch(title[:40])
        this = found and (found[1], int(found[2]))
        if this is None or this != expected:
            start = column if this and this[1] <= (2 if this[0] else 1) else len(titles)
        expected = this and (this[0], this[1] + 1)
        longest = max(longest, range(start, column + 1), key=len)
    return longest if len(longest) > 1 else range(0)


def _cells(line: bytes, separator: bytes, by_r: bool = False) -> list[bytes]:
    """Split a line. A list in one cell, such as [0.5, 1.0], counts as a cell for each number."""
    text = (re.sub(rb'\\"(?=\S)', b'""', line) if by_r else line).decode("latin-1").rstrip("\r\n")
    cells = [text]
    with suppress(csv.Error):
        cells = next(csv.reader([text], delimiter=separator.decode(), skipinitialspace=True), [])
    if cells and (listed := re.fullmatch(r"\[([-+\d.eE, ]+)\]", cells[-1])):
        cells[-1:] = listed[1].replace(",", " ").split()
    return [cell.encode("latin-1").strip() for cell in cells]


def _number(cell: bytes) -> float | None:
    return np.nan if cell in _MISSING else rows.number(cell)
