"""Two vectors, drawn at their true angle."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lexiscope.widgets.colours import ink
from lexiscope.widgets.drawing import Drawing
from lexiscope.widgets.painting import paint_line, write_at
from lexiscope.widgets.theme import category, theme, tint


class AngleFigure(Drawing):
    """Any two vectors lie in one plane, so unlike a map this picture distorts nothing. Both get length 1."""

    def __init__(self) -> None:
        super().__init__("Angle")
        self.words, self.degrees = ("", ""), 0.0

    def set_angle(self, words: tuple[str, str], degrees: float) -> None:
        self.words, self.degrees = words, degrees
        self.setAccessibleDescription(f"{degrees:.0f}° between {words[0]} and {words[1]}")
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(12, 10) * self.fontMetrics().height()

    def draw(self, painter: QPainter) -> None:
        colours, metrics = theme.colours, self.fontMetrics()
        em, cosine = metrics.height(), math.cos(math.radians(self.degrees))
        radius = min(self.height() - 2.8 * em, (self.width() - 1.5 * em) / (1 + max(-cosine, 0)))
        origin = QPointF((self.width() - radius * (1 - max(-cosine, 0))) / 2, self.height() - 1.5 * em)
        arrows = [QLineF.fromPolar(radius, turn).translated(origin) for turn in (0, self.degrees)]

        def circle(reach: float) -> QRectF:
            return QRectF(origin - QPointF(reach, reach), origin + QPointF(reach, reach))

        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(colours.accent, 0.14))
        painter.drawPie(circle(0.62 * radius), 0, round(16 * self.degrees))
        painter.setPen(QPen(QColor(colours.outline), 1))
        painter.drawArc(circle(radius), 0, round(16 * self.degrees))
        # The second vector's shadow on the first is the cosine.
        painter.setPen(QPen(QColor(colours.faint), 1, Qt.PenStyle.DashLine))
        painter.drawLine(arrows[1].p2(), QPointF(arrows[1].x2(), origin.y()))

        for side, arrow in enumerate(arrows):
            paint_line(painter, [origin, arrow.p2()], QPen(QColor(category(side)), em / 8), 0.6 * em, 0)
            text = metrics.elidedText(self.words[side], Qt.TextElideMode.ElideRight, self.width())
            box = QRectF(0, 0, metrics.horizontalAdvance(text) + 2, em)
            box.moveCenter(arrow.p2() + QPointF(0, (-0.8 if side else 0.9) * em))
            box.moveLeft(max(0, min(box.left(), self.width() - box.width())))
            write_at(painter, box.center(), text, ink(category(side)))

        middle = self.degrees / 2 if self.degrees > 35 else self.degrees + 25  # A thin wedge has no room.
        write_at(
            painter,
            origin + QLineF.fromPolar(0.4 * radius, middle).p2(),
            f"{self.degrees:.0f}°",
            colours.text,
        )
