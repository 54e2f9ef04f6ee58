"""A table of results that sorts, copies and exports, and whose words can be clicked."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QTableView

from lexiscope.widgets.basics import show_hand
from lexiscope.widgets.export import copy_table, show_export_menu
from lexiscope.widgets.glossary import TermHeader
from lexiscope.widgets.result_table.painting import CellPainter
from lexiscope.widgets.result_table.rows import Cell, Column, Rows, plain_value, share_width

__all__ = ["Cell", "Column", "ResultTable"]

_MEASURED = 100
_LISTED_AT_ONCE = 5000


class ResultTable(QTableView):
    painter_kind = CellPainter

    word_clicked = Signal(str)
    """A word was clicked, or Enter was pressed on its row."""
    cell_clicked = Signal(int, int)
    """The row, numbered as given to `set_rows`, and the column."""
    row_chosen = Signal(int)
    """The current row moved, by mouse or keyboard."""
    row_activated = Signal(int)
    """A row was double-clicked, or Enter was pressed on it."""

    def __init__(self, title: str, columns: Sequence[Column] = ()) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self._widths: list[int] = []
        self._model, self._painter = Rows(), self.painter_kind(self)
        self._model.columns = columns
        self.setHorizontalHeader(TermHeader(self))
        self.setModel(self._model)
        self.setItemDelegate(self._painter)
        self.setShowGrid(False)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(8)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        self.clicked.connect(self._click)
        self.doubleClicked.connect(self._activate)
        self.entered.connect(self._hover)
        self.viewportEntered.connect(lambda: self._hover(QModelIndex()))
        self.selectionModel().currentRowChanged.connect(self._move)
        self._fit()

    @property
    def rows(self) -> Sequence[Sequence[Any]]:
        return self._model.rows

    @property
    def full_height(self) -> int:
        """The height that shows every row."""
        return self.horizontalHeader().sizeHint().height() + self.verticalHeader().length() + 4

    def fit_height(self, most_lines: int) -> None:
        """Be just tall enough for every row, or scroll if that takes over so many lines of text."""
        self.setFixedHeight(min(self.full_height, most_lines * self.fontMetrics().height()))

    def set_rows(
        self,
        rows: Sequence[Sequence[Any]],
        columns: Sequence[Column] | None = None,
        muted: Collection[int] = (),
    ) -> None:
        """Show rows of values or `Cell`s, greying those numbered in `muted`. The user's sort order stays."""
        model, header = self._model, self.horizontalHeader()
        model.beginResetModel()
        model.rows, model.order, model.muted = rows, range(len(rows)), muted
        model.columns = model.columns if columns is None else columns
        model.endResetModel()
        if 0 <= header.sortIndicatorSection() < len(model.columns):
            model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        self._fit()

    def select(self, row: int) -> None:
        """Highlight a row and scroll to it, without signalling."""
        with QSignalBlocker(self):
            self.selectRow(self._model.order.index(row))

    def selected_places(self) -> list[int]:
        """Return where on screen the selected rows are. Qt's `selectedRows` asks Python about each cell."""
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return sorted({place for span in spans for place in range(span.top(), span.bottom() + 1)})

    def table(self, shown: Iterable[int] | None = None) -> tuple[list[str], Iterable[list[object]]]:
        """Return all the rows, or those `shown` at these places. Many are left for a worker to spell out."""
        columns, rows, order = self._model.columns, self._model.rows, self._model.order
        kept = [index for index, column in enumerate(columns) if column.kind != "sparkline"]
        chosen = order if shown is None else [order[place] for place in shown]
        values = ([plain_value(rows[row][index]) for index in kept] for row in chosen)
        return [columns[index].title for index in kept], values if len(chosen) > _LISTED_AT_ONCE else list(
            values
        )

    def wanted_width(self, column: int) -> int:
        """Measure a column, with any note, by its first rows. Qt would call into Python for every cell."""
        metrics, model, spec = self.fontMetrics(), self._model, self._model.columns[column]
        parts = [column, column + 1] if model.has_note(column) else [column]
        texts = (
            "  ".join(model.text(row, part) for part in parts) for row in range(len(model.rows))[:_MEASURED]
        )
        drawn = round(metrics.height() * {"bar": 5.5, "sparkline": 4}.get(spec.kind, 0))
        return max(max(map(metrics.horizontalAdvance, [spec.title, *texts])) + 16, drawn)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        if event.matches(QKeySequence.StandardKey.Copy):
            whole_rows = self.selectionBehavior() == QTableView.SelectionBehavior.SelectRows
            selected = self.selected_places() if whole_rows else []
            copy_table(self, self.table(selected or None))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and current.isValid():
            self._click(current)
            self._activate(current)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        show_export_menu(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(QModelIndex())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def _hover(self, index: QModelIndex) -> None:
        column = self._model.columns[index.column()] if index.isValid() else Column("")
        leads = column.opens or column.kind == "word"
        self._painter.hovered = index.row()
        self._painter.link = (index.row(), index.column()) if leads else (-1, -1)
        show_hand(self.viewport(), leads)
        self.viewport().update()

    def _move(self, index: QModelIndex) -> None:
        if index.isValid():
            self.row_chosen.emit(self._model.order[index.row()])

    def _activate(self, index: QModelIndex) -> None:
        if index.isValid():
            self.row_activated.emit(self._model.order[index.row()])

    def _click(self, index: QModelIndex) -> None:
        if not index.isValid():
            return
        model = self._model
        word = model.cell(index).value if model.columns[index.column()].kind == "word" else None
        self.cell_clicked.emit(model.order[index.row()], index.column())
        if word:
            self.word_clicked.emit(str(word))

    def _fit(self) -> None:
        line, self._widths = self.fontMetrics().height(), []
        self.verticalHeader().setDefaultSectionSize(round(line * 1.35))
        self.horizontalHeader().setFont(self.font())
        for index, column in enumerate(self._model.columns):
            self.setColumnHidden(index, hidden := column.kind == "note" or not column.widest)
            self._widths.append(0 if hidden else min(self.wanted_width(index), line * column.widest))
        self._share_width()

    def _share_width(self) -> None:
        columns, metrics = self._model.columns, self.fontMetrics()
        if len(columns) != len(self._widths):
            return  # New columns are on their way.
        least = [
            min(width, max(metrics.horizontalAdvance(column.title) + 16, metrics.height() * 4))
            for column, width in zip(columns, self._widths, strict=True)
        ]
        for index, width in enumerate(share_width(columns, self._widths, least, self.viewport().width())):
            self.setColumnWidth(index, width)
