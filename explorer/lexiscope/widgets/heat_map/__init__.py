"""A labelled matrix in colour, which sorts, copies, exports and, if asked, can be edited."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QGuiApplication,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QLineEdit, QMenu, QSizePolicy, QToolTip

from lexiscope.widgets.basics import plain_tip, show_hand
from lexiscope.widgets.drawing import ARROW_STEPS
from lexiscope.widgets.export import show_export_menu
from lexiscope.widgets.heat_map.grid import Grid, GridLayout, filling
from lexiscope.widgets.theme import theme
from lexiscope_engine.formats.tables.writing import as_tsv

_MOST_NUMBERS = 1500
_LARGEST_FIGURE = 1600

Key = Qt.Key

_STEPS = ARROW_STEPS | {
    Key.Key_PageUp: (-10, 0),
    Key.Key_PageDown: (10, 0),
    Key.Key_Home: (0, -999),
    Key.Key_End: (0, 999),
}


class HeatMap(QAbstractScrollArea):
    """Signals and methods number rows and columns as the grid does, however the user has sorted them.

    Clicking a column's label, or pressing Space, sorts the rows by that column; doing so again restores them.
    """

    cell_chosen = Signal(int, int)
    """The current cell moved, by mouse or keyboard."""
    cell_activated = Signal(int, int)
    """A cell that cannot be edited was double-clicked, or Enter was pressed on it."""
    word_clicked = Signal(str)
    """A row's label was clicked."""
    cell_edited = Signal(int, int, str)
    """The user typed this into a cell. The owner checks it, and sets a new grid."""
    pasted = Signal(str)

    def __init__(
        self, title: str, *, editable: bool = False, dense: bool = False, strips: bool = False
    ) -> None:
        """A `dense` map drops its numbers rather than scroll; `strips` also drop their column labels."""
        super().__init__()
        self.setAccessibleName(title)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.editable, self._dense, self.strips = editable, dense, strips
        self.grid = Grid(np.zeros((0, 0)), (), ())
        self.current: tuple[int, int] | None = None
        self._largest = 0.0
        self._sorted_by: int | None = None
        self._editor = QLineEdit(self.viewport(), alignment=Qt.AlignmentFlag.AlignCenter)
        self._editor.setAccessibleName("Cell")
        self._editor.setStyleSheet("padding: 0; border-radius: 0")
        self._editor.hide()
        self._editor.installEventFilter(self)
        if strips:
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._fit()

    def set_grid(self, grid: Grid) -> None:
        """Show new numbers. The current cell and the sort order stay if the labels are the same."""
        if (list(grid.rows), list(grid.columns)) != (list(self.grid.rows), list(self.grid.columns)):
            self.current = self._sorted_by = None
            self._editor.hide()
        self.grid = grid
        self._fit()
        self.updateGeometry()

    def fill_room(self, largest: float) -> None:
        """Let the type shrink, or grow to `largest` times its size, to fill the widget. 0 leaves it alone."""
        if largest != self._largest and not self.strips:
            self._largest = largest
            self._fit()

    def select(self, row: int, column: int) -> None:
        """Mark a cell and scroll to it, without signalling."""
        self.current = row, column
        layout, room = self._layout, self.viewport().size()
        box = layout.cell(*self._place(row, column), QPointF())
        for bar, least, most in (
            (self.horizontalScrollBar(), box.right() + layout.right - room.width(), box.left() - layout.left),
            (self.verticalScrollBar(), box.bottom() + layout.bottom - room.height(), box.top() - layout.top),
        ):
            bar.setValue(round(min(max(bar.value(), least), most)))
        self.setAccessibleDescription(self._describe(row, column))
        self.viewport().update()

    def table(self) -> tuple[Sequence[str], list[list[object]]]:
        grid = self.grid
        rows = [[grid.rows[row], *map(_plain, grid.values[row].tolist())] for row in self._layout.row_order]
        return [grid.legend or grid.title, *grid.columns], rows

    def figure_size(self) -> QSize:
        size = self._figure()[1]
        return size * min(1.0, _LARGEST_FIGURE / max(size.width(), size.height()))

    def printed_height(self) -> int:
        """Rows need no more room than their type does."""
        layout = self._figure()[0]
        return round(layout.top + 1.5 * layout.em * len(self.grid.rows) + layout.bottom)

    def printed_width(self) -> int:
        layout = self._figure()[0]
        captions = (
            self.grid.title,
            f"{self.grid.legend}{'M' * 14 * bool(self.grid.legend)}",
        )  # With its scale.
        below = layout.left + max(map(self.fontMetrics().horizontalAdvance, captions))
        return round(max(layout.size.width(), below))

    @property
    def figure_scale(self) -> float:
        return self.figure_size().width() / self._figure()[1].width()

    def paint_figure(self, painter: QPainter) -> None:
        layout, size = self._figure()
        painter.save()
        painter.scale(self.figure_scale, self.figure_scale)
        layout.paint(painter, size, QPointF(), None)
        if self.grid.title:
            painter.setFont(layout.font)
            painter.setPen(theme.colours.muted)
            painter.drawText(QPointF(layout.left, size.height() - 0.4 * layout.em), self.grid.title)
        painter.restore()

    def _figure(self) -> tuple[GridLayout, QSize]:
        """A figure holds every cell. A large one leaves out the numbers, which would be too small to read."""
        layout, large = self._layout, self.grid.values.size > _MOST_NUMBERS
        if large or (theme.paper and not self._largest):
            layout = GridLayout(self.grid, self.font(), self.size(), large or self._dense, self.strips)
            layout.row_order = self._layout.row_order
        size = layout.size + QSize(0, round(1.5 * layout.em * bool(self.grid.title)))
        return layout, size.expandedTo(QSize(self.width(), 1))

    def sizeHint(self) -> QSize:
        em = self.fontMetrics().height()
        return QSize(20 * em, round(em * (1.7 + 1.6 * len(self.grid.rows))) if self.strips else 14 * em)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, self.sizeHint().height() if self.strips else 100)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.grid.values.size:
            with QPainter(self.viewport()) as painter:
                marked = self._place(*self.current) if self.current else None
                self._layout.paint(painter, self.viewport().size(), self._scroll, marked)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and "_layout" in vars(self):
            self._fit()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ToolTip:
            return super().viewportEvent(event)
        hover = cast(QHelpEvent, event)
        under = self._under(QPointF(hover.pos()))
        QToolTip.showText(hover.globalPos(), plain_tip(self._describe(*under)) if under else "", self)
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and watched is self._editor:
            self._commit()
        return super().eventFilter(watched, event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        under = self._under(event.position())
        leads = under is not None and not (self.editable and min(under) >= 0)
        show_hand(self.viewport(), leads)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        under = self._under(event.position())
        if under is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if under[0] < 0:
            self._sort(under[1])
        elif under[1] < 0:
            self.word_clicked.emit(self.grid.rows[under[0]])
        else:
            self._choose(*under)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if self.current and self._under(event.position()) == self.current:
            self._activate(*self.current)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        layout, key = self._layout, Key(event.key())
        if event.matches(QKeySequence.StandardKey.Copy):
            QGuiApplication.clipboard().setText(as_tsv(*self.table()))
        elif event.matches(QKeySequence.StandardKey.Paste) and self.editable:
            self.pasted.emit(QGuiApplication.clipboard().text())
        elif self._editor.isVisible():  # The editor passes on the keys that it has no use for.
            if key == Key.Key_Escape:
                self._editor.setModified(False)
            if key in (Key.Key_Escape, Key.Key_Return, Key.Key_Enter, Key.Key_Up, Key.Key_Down):
                self._commit()
            if key in (Key.Key_Up, Key.Key_Down):
                self.keyPressEvent(event)
        elif key in _STEPS and self.grid.values.size:
            row, column = np.add(self._place(*self.current), _STEPS[key]) if self.current else (0, 0)
            row, column = np.clip((row, column), 0, np.subtract(self.grid.values.shape, 1)).tolist()
            self._choose(layout.row_order[row], column)
        elif self.current and key in (Key.Key_Return, Key.Key_Enter, Key.Key_F2):
            self._activate(*self.current)
        elif self.current and self._can_edit(*self.current) and key in (Key.Key_Delete, Key.Key_Backspace):
            self.cell_edited.emit(*self.current, "")
        elif self.current and key == Key.Key_Space:
            self._sort(self.current[1])
        elif (
            self.current
            and self._can_edit(*self.current)
            and event.text().strip()
            and event.text().isprintable()
        ):
            self._activate(*self.current)
            self._editor.insert(event.text())
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        if self.editable:
            menu.addAction("Paste table", lambda: self.pasted.emit(QGuiApplication.clipboard().text()))
        show_export_menu(self, menu)

    @property
    def _scroll(self) -> QPointF:
        return QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())

    def _place(self, row: int, column: int) -> tuple[int, int]:
        return self._layout.row_order.index(row), column

    def _under(self, point: QPointF) -> tuple[int, int] | None:
        found = self._layout.at(point, self._scroll, self.viewport().size())
        return found and (self._layout.row_order[found[0]] if found[0] >= 0 else -1, found[1])

    def _describe(self, row: int, column: int) -> str:
        grid = self.grid
        if row < 0:
            return f"{grid.columns[column]}\nClick to sort by this column."
        if column < 0:
            return grid.rows[row]
        return f"{grid.rows[row]}, {grid.columns[column]}: {grid.text(float(grid.values[row, column]))}"

    def _choose(self, row: int, column: int) -> None:
        if (row, column) != self.current:
            self.select(row, column)
            self.cell_chosen.emit(row, column)

    def _sort(self, column: int) -> None:
        self._sorted_by = None if column == self._sorted_by else column
        self._fit()

    def _activate(self, row: int, column: int) -> None:
        if not self.editable:
            self.cell_activated.emit(row, column)
        if not self._can_edit(row, column):
            return
        self._editor.setGeometry(self._layout.cell(*self._place(row, column), self._scroll).toRect())
        self._editor.setText(self.grid.texts.get((row, column), f"{self.grid.values[row, column]:.15g}"))
        self._editor.selectAll()
        self._editor.show()
        self._editor.setFocus()

    def _can_edit(self, row: int, column: int) -> bool:
        return self.editable and not self.grid.in_margin(row, column)

    def _commit(self) -> None:
        edited = self._editor.isVisible() and self._editor.isModified()
        self._editor.setModified(False)
        if self._editor.hasFocus():
            self.setFocus()
        self._editor.hide()
        if edited and self.current:
            self.cell_edited.emit(*self.current, self._editor.text())

    def _fit(self) -> None:
        # Starting from the room without scroll bars keeps their coming and going from changing the layout.
        whole = room = self.maximumViewportSize()
        thickness = self.verticalScrollBar().sizeHint().width()
        for _ in range(3):  # One bar may call for the other.
            layout = self._layout = (
                filling(self.grid, self.font(), room, self._dense, self._largest)
                if self._largest
                else GridLayout(self.grid, self.font(), room, self._dense, self.strips)
            )
            bars = QSize(layout.size.height() > room.height(), layout.size.width() > room.width())
            if bars.isNull() or room == whole - bars * thickness:
                break
            room = room.boundedTo(whole - bars * thickness)
        if self._sorted_by is not None:
            keys = self.grid.values[: len(self.grid.rows) - self.grid.margins, self._sorted_by]
            layout.row_order[: len(keys)] = np.argsort(-keys, kind="stable").tolist()
        for scroll_bar, needed, given, step in (
            (self.horizontalScrollBar(), layout.size.width(), room.width(), layout.width),
            (self.verticalScrollBar(), layout.size.height(), room.height(), layout.height),
        ):
            scroll_bar.setRange(0, max(needed - given, 0))
            scroll_bar.setPageStep(given)
            scroll_bar.setSingleStep(round(step))
        self.viewport().update()


def _plain(value: float) -> object:
    """Counts leave as 12, not 12.0."""
    return int(value) if float(value).is_integer() else value
