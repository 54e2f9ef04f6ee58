"""The strokes that many figures are made of: text, rounded boxes and arrows."""

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

Align = Qt.AlignmentFlag
_ONE_LINE = Align.AlignVCenter | Qt.TextFlag.TextSingleLine


def write_in(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: str,
    align: Align = Align.AlignLeft,
    cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> None:
    """Write a line, cut short where its box is too narrow."""
    painter.setPen(colour)
    room = box.width() + 1  # The box may have been measured in whole pixels.
    painter.drawText(box, align | _ONE_LINE, QFontMetricsF(painter.font()).elidedText(text, cut, room))


def write_at(
    painter: QPainter, at: QPointF, text: str, colour: str, align: Align = Align.AlignHCenter
) -> None:
    """Write a line with its middle, or one of its ends, at a point."""
    painter.setPen(colour)
    painter.drawText(QRectF(at, QSizeF(0, 0)), align | _ONE_LINE | Qt.TextFlag.TextDontClip, text)


def fill_rounded(painter: QPainter, box: QRectF, colour: QColor | str, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, radius, radius)


def paint_line(painter: QPainter, through: list[QPointF], pen: QPen, head: float, clearance: float) -> None:
    """Draw through some points. An arrow's `head` stops `clearance` short of the last, where a dot stands."""
    corners = list(through)
    last = QLineF(corners[-1], corners[-2])
    if head and last.length() > clearance + 2:
        back = last.unitVector().p2() - last.p1()
        head, side = min(head, last.length() - clearance), QPointF(-back.y(), back.x())
        tip = last.p1() + back * clearance
        corners[-1] = tip + back * head
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(pen.color())
        painter.drawPolygon(
            QPolygonF([tip, corners[-1] + side * head * 0.4, corners[-1] - side * head * 0.4])
        )
    painter.setPen(pen)
    painter.drawPolyline(QPolygonF(corners))
