"""Two texts, one above the other, with a curve between each pair of words that match."""

from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QPen,
)
from PySide6.QtWidgets import QSizePolicy

from lexiscope.widgets.colours import ink
from lexiscope.widgets.drawing import Drawing
from lexiscope.widgets.painting import fill_rounded, write_at
from lexiscope.widgets.theme import category, theme, tint
from lexiscope_engine.analysis.documents.pair import SAME, VECTORS, Link, TextPair
from lexiscope_engine.analysis.texts.typed import Typed

_MOST_LINKS = 16


def link_colour(link: Link) -> str:
    return category({SAME: 8, VECTORS: 0}.get(link.kind, 1))


def link_name(link: Link) -> str:
    return link.kind if link.kind in (SAME, VECTORS) else f"WordNet {link.kind}"


def _line(text: Typed, tokens: list[int]) -> list[tuple[int | None, str]]:
    """Return some tokens in order, each followed by its punctuation, or by dots for words left out."""
    parts: list[tuple[int | None, str]] = [(None, "…  ")] if tokens and tokens[0] else []
    for token, following in pairwise([*tokens, len(text.words)]):
        gap = "".join(text.pieces[2 * token + 2].split())[:3] + "  " if following == token + 1 else "  …  "
        parts += (token, " ".join(text.form(token).split())), (None, gap)
    return parts


class LinkFigure(Drawing):
    """Texts too long for a line are cut down to as many of their linked words as fit, the closest first."""

    def __init__(self) -> None:
        super().__init__("Matching words")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._pair: TextPair | None = None
        self._chosen: Link | None = None
        self.boxes: list[dict[int, QRectF]] = []
        """For each text, where its tokens were last drawn."""

    def set_pair(self, pair: TextPair) -> None:
        self._pair, self.boxes = pair, []
        self.choose(None)

    def choose(self, link: Link | None) -> None:
        """Stress one link, and make sure that it is among those drawn."""
        self._chosen = link
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 6 * self.fontMetrics().height())

    def draw(self, painter: QPainter) -> None:
        if self._pair is None:
            return
        font, links, lines = self._fit(self._pair)
        metrics, colours = QFontMetricsF(font), theme.colours
        height, self.boxes = metrics.height() * 1.3, []
        painter.setFont(font)
        for side, line in enumerate(lines):
            left, top = (self.width() - _width(line, metrics)) / 2, (self.height() - height - 8) * side + 4
            linked, boxes = {link[side]: link for link in links}, {}
            for token, text in line:
                box = QRectF(left, top, metrics.horizontalAdvance(text), height)
                left = box.right()
                if token is not None:
                    boxes[token] = box
                if token in linked:
                    fill_rounded(
                        painter, box.adjusted(-3, 0, 3, 0), tint(link_colour(linked[token]), 0.22), 5
                    )
                write_at(painter, box.center(), text, colours.text if token in linked else colours.muted)
            self.boxes.append(boxes)
        self._paint_links(painter, links)

    def _fit(self, pair: TextPair) -> tuple[QFont, list[Link], list[list[tuple[int | None, str]]]]:
        """Return the largest font in which both texts fit whole, or else as many links as fit."""
        font, size, room = QFont(self.font()), QFontInfo(self.font()).pointSizeF(), self.width() - 12
        links = pair.links
        if max(len(text.words) for text in pair.texts) < 2 * _MOST_LINKS:
            lines = [_line(text, list(range(len(text.words)))) for text in pair.texts]
            for scale in (1.5, 1.3, 1.15, 1):
                font.setPointSizeF(size * scale)
                if max(_width(line, QFontMetricsF(font)) for line in lines) <= room:
                    return font, links, lines
        links = list(dict.fromkeys([self._chosen, *links] if self._chosen else links))[:_MOST_LINKS]
        while True:
            lines = [
                _line(text, sorted(link[:2][side] for link in links)) for side, text in enumerate(pair.texts)
            ]
            if len(links) <= 1 or max(_width(line, QFontMetricsF(font)) for line in lines) <= room:
                return font, links, lines
            links.pop()

    def _paint_links(self, painter: QPainter, links: list[Link]) -> None:
        curves, metrics = [], QFontMetricsF(self.font())
        for link in links:
            upper, lower = self.boxes[0][link.first], self.boxes[1][link.second]
            start, end = QPointF(upper.center().x(), upper.bottom()), QPointF(lower.center().x(), lower.top())
            middle, curve = (start.y() + end.y()) / 2, QPainterPath(start)
            curve.cubicTo(QPointF(start.x(), middle), QPointF(end.x(), middle), end)
            style = Qt.PenStyle.SolidLine if link.kind in (SAME, VECTORS) else Qt.PenStyle.DashLine
            painter.strokePath(
                curve, QPen(QColor(link_colour(link)), 3.5 if link == self._chosen else 1.8, style)
            )
            curves.append(curve)
        painter.setFont(self.font())
        taken: list[QRectF] = []
        for link, curve in zip(links, curves, strict=True):
            text = {SAME: "same", VECTORS: f"{link.cosine or 0:.2f}"}.get(link.kind, "WordNet")
            box = QRectF(0, 0, metrics.horizontalAdvance(text) + 8, metrics.height())
            for along in (0.5, 0.3, 0.7, 0.18, 0.82):
                box.moveCenter(curve.pointAtPercent(along))
                if not any(map(box.intersects, taken)):
                    taken.append(QRectF(box))
                    painter.fillRect(box, QColor(theme.colours.background))
                    write_at(painter, box.center(), text, ink(link_colour(link)))
                    break
        if not links:
            write_at(painter, QRectF(self.rect()).center(), "No words match.", theme.colours.muted)

    def word_at(self, point: QPointF) -> str:
        for text, boxes in zip(self._pair.texts if self._pair else (), self.boxes, strict=False):
            for token, box in boxes.items():
                if box.contains(point):
                    return text.words[token]
        return ""


def _width(line: list[tuple[int | None, str]], metrics: QFontMetricsF) -> float:
    return sum(metrics.horizontalAdvance(text) for _, text in line)
