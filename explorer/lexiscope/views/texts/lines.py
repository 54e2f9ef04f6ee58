"""A concordance as a table, with the matches in a column down the middle."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from lexiscope.widgets.result_table import Column, ResultTable
from lexiscope.widgets.result_table.painting import CellPainter
from lexiscope.widgets.result_table.rows import Index
from lexiscope.widgets.theme import theme
from lexiscope_engine.analysis.discourse.breakdown import value_of
from lexiscope_engine.analysis.texts.concordance import Concordance
from lexiscope_engine.curation.fields import NAME

ORDERS = ("date", "left", "match", "right")
"""What a click on the header of each of the first columns sorts by."""
_LEFT, _MATCH, _RIGHT = 1, 2, 3


class _Rows(Sequence[Sequence[Any]]):
    """A line is cut from the text only when it comes into sight."""

    def __init__(self, found: Concordance, lead: str, fields: Sequence[str]) -> None:
        self._found, self._lead, self._fields, self._line = found, lead, fields, lru_cache(256)(found.line)

    def __len__(self) -> int:
        return len(self._found)

    def __getitem__(self, row: Any) -> Any:
        document, *text = self._line(row)
        lead, *about = (
            document.label if field == NAME else value_of(document, field)
            for field in (self._lead, *self._fields)
        )
        return lead or ("" if NAME in self._fields else document.label), *text, *about


class _LinePainter(CellPainter):
    def paint_contents(self, painter: QPainter, area: QRectF, index: Index) -> None:
        table, colours, column = self.table, theme.colours, index.column()
        font = QFont(table.font())
        font.setBold(column == _MATCH)
        painter.setFont(font)
        painter.setLayoutDirection(table.layoutDirection())
        about = column not in (_LEFT, _MATCH, _RIGHT)
        painter.setPen(colours.muted if about else colours.accent if column == _MATCH else colours.text)
        side = {_LEFT: Qt.AlignmentFlag.AlignRight, _MATCH: Qt.AlignmentFlag.AlignHCenter}.get(
            column, Qt.AlignmentFlag.AlignLeft
        )
        area = area.adjusted(6, 0, -6, 0) if about else area
        cut = Qt.TextElideMode.ElideLeft if column == _LEFT else Qt.TextElideMode.ElideRight
        cut = Qt.TextElideMode.ElideMiddle if about else cut  # Names often differ only at the end.
        text = painter.fontMetrics().elidedText(index.data(), cut, int(area.width()))
        painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)


class Lines(ResultTable):
    painter_kind = _LinePainter

    def __init__(self) -> None:
        super().__init__("Concordance")
        self.found: Concordance | None = None
        self.fields: Sequence[str] = ()
        self._exported: Sequence[str] = ()
        self.setSortingEnabled(False)  # The engine sorts: the left context is read outwards, word by word.
        self.horizontalHeader().setSectionsClickable(True)

    def show_lines(self, found: Concordance, lead: str, fields: Sequence[str], every: Sequence[str]) -> None:
        """Show the `lead` (year, date or document) before each line, and the `fields` after it.

        An export has `every` field.
        """
        self._exported = [field for field in every if field != NAME]
        self.found, self.fields, rows = found, fields, _Rows(found, lead, fields)
        columns = [
            Column(lead.capitalize(), widest=8 if fields else 13),
            Column("Before", "number", stretch=True),
            Column("Match", widest=14),
            Column("After", stretch=True),
            *(Column(field.capitalize(), widest=10 if len(fields) < 3 else 7) for field in fields),
        ]
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.set_rows(rows, columns)
        self.scrollToTop()
        leftwards = _runs_leftwards(rows[0][_MATCH])
        self.setLayoutDirection(
            Qt.LayoutDirection.RightToLeft if leftwards else Qt.LayoutDirection.LeftToRight
        )

    def wanted_width(self, column: int) -> int:
        """Matches are bold and, when sorted, the first few may all be alike."""
        if column != _MATCH:
            return super().wanted_width(column)
        rows, bold = self.rows, QFont(self.font())
        bold.setBold(True)
        matches = ["Match", *(rows[row][_MATCH] for row in range(0, len(rows), len(rows) // 100 + 1))]
        return max(map(QFontMetrics(bold).horizontalAdvance, matches)) + self.fontMetrics().height()

    def table(self, shown: Any = None) -> Any:
        found, fields = self.found, self._exported

        def rows() -> Iterator[list[object]]:
            if found:
                for document, *text in map(found.line, range(len(found)) if shown is None else shown):
                    year, about = document.year, (document.metadata.get(field, "") for field in fields)
                    yield [document.name, "" if year is None else year, *text, *about]

        return ["document", "year", "before", "match", "after", *fields], rows()


def _runs_leftwards(text: str) -> bool:
    return unicodedata.bidirectional(text[:1] or " ") in ("R", "AL")
