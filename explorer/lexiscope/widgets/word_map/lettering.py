"""Setting the labels of a map: choosing which fit, and painting them."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter, QPen

from lexiscope.widgets.colours import ink, mix, solid
from lexiscope.widgets.painting import fill_rounded, write_at
from lexiscope.widgets.theme import theme, tint
from lexiscope.widgets.word_map.marks import Mark
from lexiscope.widgets.word_map.room import Box, Room, places_around


class Placed(NamedTuple):
    """A label that found room."""

    of: int | Mark
    text: str
    box: Box
    dot: Sequence[float]


class Face:
    """A font, with the measurements of the labels set in it."""

    def __init__(self, base: QFont, scale: float, weight: QFont.Weight, italic: bool = False) -> None:
        self.font = QFont(base)
        self.font.setPointSizeF(QFontInfo(base).pointSizeF() * scale)
        self.font.setWeight(weight)
        self.font.setItalic(italic)
        self.metrics = metrics = QFontMetricsF(self.font)
        self.height = metrics.height()

        @lru_cache(20_000)
        def measure(label: str) -> tuple[str, float]:
            line = " ".join(label.split())
            text = metrics.elidedText(line, Qt.TextElideMode.ElideRight, 18 * metrics.height())
            return text, metrics.horizontalAdvance(text)

        self.measure = measure


class Lettering:
    def __init__(self, font: QFont) -> None:
        self.faces = {
            "plain": Face(font, 0.92, QFont.Weight.Normal),
            "strong": Face(font, 1.0, QFont.Weight.DemiBold),
            "region": Face(font, 1.08, QFont.Weight.Bold, italic=True),
            "chosen": Face(font, 1.12, QFont.Weight.DemiBold),
        }
        self.unit = self.faces["strong"].height

    def place(
        self, room: Room, item: int | Mark, label: str, dot: Sequence[float], gap: float, rings: int
    ) -> Placed | None:
        """Give a label the first free place around its dot, if there is one."""
        style = item.style if isinstance(item, Mark) else "plain"
        face = self.faces[style]
        text, width = face.measure(label)
        width += self.unit / 2 if style == "chosen" else self.unit / 4
        for box in places_around(dot[0], dot[1], width, face.height, gap, rings) if text else ():
            if room.is_free(box):
                air = 0 if rings else self.unit / 6  # A crowd of labels is easier to read with space.
                room.take((box[0] - air, box[1] - air, box[2] + 2 * air, box[3] + 2 * air))
                return Placed(item, text, box, dot)
        return None

    def place_name(self, room: Room, name: str, centre: Sequence[float]) -> tuple[str, Box] | None:
        """Give a region's name a place on its centre or just beside it, with space around."""
        face, air = self.faces["region"], self.unit / 3
        text, width = face.measure(name)
        width += self.unit / 2
        for across, down in ((0, 0), (0, -1), (0, 1), (-1.5, 0), (1.5, 0), (0, -2), (0, 2)):
            left, top = centre[0] - width / 2 + across * self.unit, centre[1] + (down - 0.5) * face.height
            left = min(max(left, 0), room.width - width)
            if room.is_free(box := (left, top, width, face.height)):
                room.take((left - air, top - air, width + 2 * air, face.height + 2 * air))
                return text, box
        return None

    def paint_name(self, painter: QPainter, text: str, box: Box, colour: str) -> None:
        fill_rounded(
            painter, QRectF(*box), tint(mix(theme.colours.background, colour, 0.16), 0.88), self.unit / 2
        )
        painter.setFont(self.faces["region"].font)
        write_at(painter, QRectF(*box).center(), text, mix(colour, theme.colours.text, 0.62))

    def paint_plain(
        self, painter: QPainter, labels: list[Placed], shades: list[int], palette: list[str]
    ) -> None:
        """Write each label in a deeper shade of its dot, on a patch that fades the dots beneath."""
        face, colours = self.faces["plain"], theme.colours
        inks = [QPen(QColor(mix(colour, colours.text, 0.6))) for colour in palette]
        ground, indent, ascent = tint(colours.background, 0.8), self.unit / 8, face.metrics.ascent()
        painter.setFont(face.font)
        for label, shade in zip(labels, shades, strict=True):
            left, top, width, height = label.box
            painter.fillRect(int(left) + 1, int(top + height / 4), int(width) - 1, int(height * 0.65), ground)
            painter.setPen(inks[shade])
            painter.drawText(QPointF(left + indent, top + ascent), label.text)

    def paint_leader(self, painter: QPainter, mark: Mark, label: Placed) -> None:
        """Join a mark to its label, if they had to part."""
        (x, y), box = label.dot, QRectF(*label.box)
        edge = QPointF(min(max(x, box.left()), box.right()), min(max(y, box.top()), box.bottom()))
        if math.hypot(edge.x() - x, edge.y() - y) > self.unit * 0.6:
            painter.setPen(QPen(tint(solid(mark.colour), 0.8), self.unit / 16))
            painter.drawLine(QPointF(x, y), edge)

    def paint_marked(self, painter: QPainter, mark: Mark, label: Placed) -> None:
        colours, box = theme.colours, QRectF(*label.box)
        chosen, colour = mark.style == "chosen", solid(mark.colour)
        fill_rounded(painter, box, colour if chosen else tint(colours.background, 0.8), self.unit / 4)
        painter.setFont(self.faces[mark.style].font)
        write_at(painter, box.center(), label.text, colours.on_accent if chosen else ink(colour))
