"""A table of counts as it was typed, mistakes and all."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from lexiscope_engine.analysis.tables.weights import MAX_COUNT
from lexiscope_engine.compute.arrays import Floats
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.tables.counts import parse_count
from lexiscope_engine.formats.tables.reading import parse_table
from lexiscope_engine.wording import quoted
from lexiscope_resources import FOLDER

MAX_SIDE = 50
_MAX_PASTED = 200_000


@dataclass(frozen=True)
class Sheet:
    """Plain lists, so that `dataclasses.asdict` gives JSON. A last column called “df” is each word's df."""

    words: list[str]
    columns: list[str]
    cells: list[list[str]]

    @classmethod
    def parse(cls, text: str) -> "Sheet":
        """Read a table as a spreadsheet copies it: names across the top and down the side."""
        too_large = LexiscopeError(
            f"A table here has at most {MAX_SIDE} rows and columns. Copy a part of it."
        )
        if len(text) > _MAX_PASTED:
            raise too_large
        table = parse_table(text, "The pasted table", header=True) if text.strip() else None
        words = [row[0] for row in table.rows] if table else []
        width = max(map(len, table.rows)) - 1 if table and words else 0
        # Without names, the first row and column of counts would be taken for them.
        if (
            not table
            or not 1 <= width <= len(table.header)
            or all(map(str.isdecimal, [*table.header, *words]))
        ):
            raise LexiscopeError(
                "Copy a table with names across the top, and a word at the start of each row."
            )
        if max(width, len(words)) > MAX_SIDE:
            raise too_large
        for word in words:
            if words.count(word) > 1:
                raise LexiscopeError(f"In the pasted table, two rows are called “{word}”. Rename one.")
        return cls(
            words, list(table.header[-width:]), [[*row[1:], *[""] * width][:width] for row in table.rows]
        )

    @property
    def has_df(self) -> bool:
        return self.columns[-1].casefold() == "df"

    def without_df(self) -> "Sheet":
        if not self.has_df:
            return self
        return Sheet(self.words, self.columns[:-1], [row[:-1] for row in self.cells])

    def edited(self, row: int, column: int, text: str) -> "Sheet":
        cells = [list(each) for each in self.cells]
        cells[row][column] = text.strip()
        return replace(self, cells=cells)

    def read(self) -> tuple[Floats, dict[tuple[int, int], str]]:
        """Return the numbers, and what is wrong with each cell that holds no count. Those are left 0."""
        values, faults = np.zeros((len(self.words), len(self.columns))), {}
        for row, column in np.ndindex(values.shape):
            place = f"The cell for “{self.words[row]}” and “{self.columns[column]}”"
            try:
                values[row, column] = _count(self.cells[row][column], place)
            except LexiscopeError as error:
                faults[row, column] = str(error)
        return values, faults

    def counts(self) -> Floats:
        """Return the numbers, or explain the first cell that holds no count."""
        values, faults = self.read()
        for fault in faults.values():
            raise LexiscopeError(fault)
        return values


def _count(text: str, place: str) -> float:
    if not text:
        raise LexiscopeError(f"{place} is empty. Type a count, or 0.")
    count = parse_count(text, place)
    if count > MAX_COUNT:
        raise LexiscopeError(f"{place} is too large. A count must be from 0 to {MAX_COUNT:g}.")
    return count


def all_zero(names: Sequence[str], vectors: Floats) -> str:
    """Return a sentence about the vectors that are all zeros, or nothing if there are none."""
    empty = [name for name, vector in zip(names, vectors, strict=True) if not vector.any()]
    if not empty:
        return ""
    return f"{quoted(empty)} {'is' if len(empty) == 1 else 'are'} all zeros: no direction, so no cosine."


@dataclass(frozen=True)
class LectureTable:
    title: str
    sheet: Sheet
    measure: str
    """What the table is first used to work out."""
    by_document: bool = False
    documents: int = 1
    """N, where the sheet gives df."""


@cache
def lecture_tables() -> dict[str, LectureTable]:
    entries = tomllib.loads((FOLDER / "lessons" / "tables.toml").read_text("utf-8"))
    return {
        name: LectureTable(**entry | {"sheet": Sheet.parse(entry["sheet"])})
        for name, entry in entries.items()
    }
