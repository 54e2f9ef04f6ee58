"""How a table's cells are painted."""

from typing import cast

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView

from lexiscope.widgets.colours import ink, mix, solid
from lexiscope.widgets.painting import fill_rounded
from lexiscope.widgets.result_table.rows import LEFT, RIGHT, Index, Rows, is_missing
from lexiscope.widgets.sparkline import paint_bars
from lexiscope.widgets.theme import theme, tint
from lexiscope.widgets.wording import signed

_ONE_LINE = {side: int(side | Qt.TextFlag.TextSingleLine) for side in (LEFT, RIGHT)}


class CellPainter(QStyledItemDelegate):
    def __init__(self, table: QTableView) -> None:
        super().__init__(table)
        self.table, self.hovered, self.link = table, -1, (-1, -1)
        """`link` is the row and column under the pointer, if a click there leads somewhere."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        if self.table.selectionModel().isSelected(index):
            painter.fillRect(option.rect, QColor(theme.colours.selection))
        elif index.row() == self.hovered:
            painter.fillRect(option.rect, QColor(theme.colours.hover))
        painter.setFont(self.table.font())
        self.paint_contents(painter, QRectF(option.rect), index)
        painter.restore()

    def paint_contents(self, painter: QPainter, area: QRectF, index: Index) -> None:
        model, colours, metrics = cast(Rows, self.table.model()), theme.colours, painter.fontMetrics()
        cell, column = model.cell(index), model.columns[index.column()]
        muted = model.order[index.row()] in model.muted
        area.adjust(6, 0, -6, 0)
        if column.kind == "sparkline":
            paint_bars(painter, area.adjusted(0, 5, 0, -5), cell.value)
        elif column.kind == "bar" and not is_missing(cell.value):
            room = area.width() - metrics.horizontalAdvance(signed(format(-column.full, column.format))) - 4
            length = room * column.share(cell.value)
            bar = QRectF(area.left(), area.center().y() - area.height() / 8, length, area.height() / 4)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            fill_rounded(painter, bar, tint(solid("faint" if muted else cell.colour or "accent"), 0.7), 2)
        coloured = ink(cell.colour) if cell.colour and column.kind != "bar" else colours.text
        if column.opens and (column.kind == "bar" or not cell.colour) and not is_missing(cell.value):
            coloured = colours.accent
        painter.setPen(colours.faint if muted else coloured)
        font = painter.font()
        font.setUnderline(self.link == (index.row(), index.column()))
        painter.setFont(font)
        text = model.text(index.row(), index.column())
        elided = metrics.elidedText(text, self.table.textElideMode(), int(area.width()) + 2)
        painter.drawText(area, _ONE_LINE[model.alignment(index.column())], elided)
        if (note := model.note(index)) and note.value:
            painter.setFont(self.table.font())
            area.adjust(metrics.horizontalAdvance(f"{elided}  "), 0, 6, 0)
            painter.setPen(mix(colours.muted, colours.faint, 0.3))
            elided = metrics.elidedText(
                note.text or str(note.value), Qt.TextElideMode.ElideRight, int(area.width())
            )
            painter.drawText(area, _ONE_LINE[LEFT], elided)
