"""A figure that a widget paints itself."""

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QHoverEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from lexiscope.widgets.basics import plain_tip, show_hand
from lexiscope.widgets.export import show_export_menu

ARROW_STEPS = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}
"""By how many rows and columns each key moves."""


class Drawing(QWidget):
    """One `draw` serves the screen and every export."""

    word_clicked = Signal(str)
    _leads = False

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def draw(self, painter: QPainter) -> None:
        """Paint over the whole widget. The painter has its font, and is set to antialias."""
        raise NotImplementedError

    def tip_at(self, point: QPointF) -> str:
        return ""

    def word_at(self, point: QPointF) -> str:
        """Return the word that a click here would choose. The pointer becomes a hand over it."""
        return ""

    def figure_size(self) -> QSize:
        return self.size()

    def paint_figure(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        self.draw(painter)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_figure(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (word := self.word_at(event.position())):
            self.word_clicked.emit(word)
        else:
            super().mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        show_export_menu(self)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHoverEvent) and (leads := bool(self.word_at(event.position()))) != self._leads:
            self._leads = leads
            show_hand(self, leads)
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), plain_tip(self.tip_at(QPointF(event.pos()))), self)
            return True
        return super().event(event)
