"""What a table holds, and in what order."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any, Literal, TypeAlias

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from lexiscope.widgets.basics import plain_tip
from lexiscope.widgets.glossary import explained
from lexiscope.widgets.wording import signed

Index: TypeAlias = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

# Combining Qt's flags is slow in Python, so it is done once and not for every cell painted.
LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


@dataclass(frozen=True)
class Column:
    title: str
    kind: Literal["text", "word", "note", "number", "bar", "sparkline"] = "text"
    """A bar is a number drawn over its share of `full`. A sparkline's values are sequences.

    A note has a column of its own only in exports. On screen it follows the text of the column before it.
    """
    format: str = ""
    """A format specification such as “.2f” or “,”. Exports keep full precision."""
    help: str = ""
    stretch: bool = False
    """Whether it takes the spare width, and is the first to give way. See `share_width` for the default."""
    full: float = 1.0
    widest: int = 18
    """The most room that it asks for, in heights of a line. With none it is hidden."""
    opens: bool = False
    """Whether a click on a value opens its evidence. Such values are drawn as links."""

    def share(self, value: float) -> float:
        """Return how much of its room a value's bar fills."""
        return min(max(value / self.full, 0), 1)


@dataclass(frozen=True)
class Cell:
    """A value with its own look. Sorting uses `order` if given; exporting always uses `value`."""

    value: Any
    text: str | None = None
    colour: str | None = None
    """“#rrggbb”, or a name in the theme."""
    tip: str = ""
    order: float | None = None


def _cell(value: Any) -> Cell:
    return value if isinstance(value, Cell) else Cell(value)


def plain_value(value: Any) -> Any:
    """Return what is exported for a value or a `Cell`."""
    value = value.value if isinstance(value, Cell) else value
    return "" if is_missing(value) else value


def is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, (float, np.floating)) and isnan(value))


class Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.columns: Sequence[Column] = ()
        self.rows: Sequence[Sequence[Any]] = ()
        self.muted: Collection[int] = ()
        self.order: Sequence[int] = ()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return len(self.columns)

    def cell(self, index: Index) -> Cell:
        return _cell(self.rows[self.order[index.row()]][index.column()])

    def has_note(self, column: int) -> bool:
        return column + 1 < len(self.columns) and self.columns[column + 1].kind == "note"

    def note(self, index: Index) -> Cell | None:
        row, column = self.order[index.row()], index.column()
        return _cell(self.rows[row][column + 1]) if self.has_note(column) else None

    def text(self, row: int, column: int) -> str:
        cell, spec = _cell(self.rows[self.order[row]][column]), self.columns[column]
        if cell.text is not None or spec.kind == "sparkline":
            return cell.text or ""
        if is_missing(cell.value):
            return "–"
        text = format(cell.value, spec.format)
        return text if isinstance(cell.value, str) else signed(text)

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return RIGHT if self.columns[column].kind in ("number", "bar") else LEFT

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.AccessibleTextRole):
            return self.text(index.row(), index.column())
        if role == Role.ToolTipRole:
            text = self.text(index.row(), index.column())
            return plain_tip((self.note(index) or self.cell(index)).tip or (text if len(text) > 20 else ""))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        if role == Role.TextAlignmentRole:
            return self.alignment(section)
        column = self.columns[section]
        if role == Role.ToolTipRole:
            return plain_tip(explained(column.title, column.help))
        return column.title if role == Role.DisplayRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Sort by a column, with missing values last. Without a column, return to the given order."""
        self.beginResetModel()
        self.order = range(len(self.rows))
        if 0 <= column < len(self.columns):
            values = [row[column] for row in self.rows]
            self.order = _sorted(values, self.columns[column], order == Qt.SortOrder.DescendingOrder)
        self.endResetModel()


def _sorted(values: list[Any], column: Column, descending: bool) -> list[int]:
    """Return the places of the values, in order. A whole vocabulary must not hold up the window."""
    kinds = set(map(type, values))
    if Cell in kinds:
        values = [cell.value if cell.order is None else cell.order for cell in map(_cell, values)]
        kinds = set(map(type, values))
    if column.kind == "sparkline":
        values = [each[-1] - each[0] if len(each) else None for each in values]
    elif any(issubclass(kind, str) for kind in kinds):
        keys = {place: each.casefold() for place, each in enumerate(values) if each is not None}
        missing = [place for place, each in enumerate(values) if each is None]
        return sorted(keys, key=keys.__getitem__, reverse=descending) + missing
    numbers = np.array(values, float)  # None becomes NaN, which goes last either way.
    places: list[int] = np.argsort(-numbers if descending else numbers, kind="stable").tolist()
    return places


def share_width(
    columns: Sequence[Column], wanted: Sequence[int], least: Sequence[int], room: int
) -> list[int]:
    """Return each column's width.

    With no column set to stretch, the first that is not a number gives way. It shares spare room with the
    bars or, if there are none, with every column, so that a word stays near its figures on a wide screen.
    """
    wide = [place for place, column in enumerate(columns) if column.stretch]
    if not wide:
        wide = [place for place, column in enumerate(columns) if column.kind != "number"][:1]
        if (spare := room - sum(wanted)) > 0:
            bars = {place for place, column in enumerate(columns) if column.kind == "bar"}
            takers = {*wide, *bars} if bars else {place for place, width in enumerate(wanted) if width}
            return [width + spare // len(takers) * (place in takers) for place, width in enumerate(wanted)]
    left = room - sum(width for place, width in enumerate(wanted) if place not in wide)
    if left < sum(least[place] for place in wide):
        # The table scrolls in any case, so there is no point in cutting names to a few letters.
        return [
            min(width, 3 * least[place]) if place in wide else width for place, width in enumerate(wanted)
        ]
    return [
        max(left // len(wide), least[place]) if place in wide else width for place, width in enumerate(wanted)
    ]
