"""Lists of neighbours side by side, with lines between the words that they share."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPen,
)

from lexiscope.widgets.drawing import ARROW_STEPS, Drawing
from lexiscope.widgets.painting import fill_rounded, write_in
from lexiscope.widgets.theme import category, theme, tint
from lexiscope_engine.analysis.compare.models import SideBySide

Align = Qt.AlignmentFlag


class LinkedLists(Drawing):
    """The more lists a word is in, the stronger its colour. Pointing at it marks it in all of them."""

    def __init__(self) -> None:
        super().__init__("Neighbours in each model")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.set_lists((), SideBySide([], [], {}))

    def set_lists(self, titles: Sequence[str], result: SideBySide, key: str = "") -> None:
        """`key` says what the figure shows. On screen the page says it; an exported figure must itself."""
        self.titles, self.result, self._key = titles, result, key
        self._current: tuple[int, int] | None = None
        self.updateGeometry()
        self.update()

    def table(self) -> tuple[list[str], list[list[object]]]:
        return ["model", "rank", "word", "cosine"], [
            [title, rank, *neighbour]
            for title, found in zip(self.titles, self.result.lists, strict=True)
            for rank, neighbour in enumerate(found, 1)
        ]

    def minimumSizeHint(self) -> QSize:
        em, rows = self.fontMetrics().height(), max(map(len, self.result.lists), default=0)
        return QSize(
            round(sum(self._widths()) + 0.6 * em * (len(self.titles) - 1)), round(1.25 * em * (rows + 1))
        )

    def boxes(self) -> list[QRectF]:
        """Return the box of each list's title. Its words follow below, each one box lower."""
        em, widths = self.fontMetrics().height(), self._widths()
        spare = (self.width() - sum(widths)) / max(len(widths), 1)
        extra = 3 * em if spare > 4.5 * em else 0  # Room for the cosines.
        gap = min((spare - extra) * len(widths) / max(len(widths) - 1, 1), 6 * em)
        height = min(self.height() / (1 + max(map(len, self.result.lists), default=0)), 1.8 * em)
        return [
            QRectF(sum(widths[:place]) + place * (gap + extra), 0, width + extra, height)
            for place, width in enumerate(widths)
        ]

    def draw(self, painter: QPainter) -> None:
        colours, result, boxes, metrics = theme.colours, self.result, self.boxes(), self.fontMetrics()
        marked, em = self._word(self._current), metrics.height()
        places = [
            {each.word: box.translated(0, rank * box.height()) for rank, each in enumerate(found, 1)}
            for box, found in zip(boxes, result.lists, strict=True)
        ]
        for left, right in pairwise(filter(None, places)):
            for word in left.keys() & right.keys():
                start = QPointF(left[word].right(), left[word].center().y())
                end = QPointF(right[word].left(), right[word].center().y())
                path, bend = QPainterPath(start), QPointF((end.x() - start.x()) / 2, 0)
                path.cubicTo(start + bend, end - bend, end)
                ink = QColor(category(1)) if word == marked else tint(colours.accent, 0.5)
                painter.strokePath(path, QPen(ink, em / (7 if word == marked else 13)))

        for title, box, found, place, width in zip(
            self.titles, boxes, result.lists, places, self._widths(), strict=True
        ):
            inner = box.adjusted(0.25 * em, 0, -0.25 * em, 0)
            write_in(painter, inner, title, colours.muted)
            if not found:
                write_in(painter, inner.translated(0, box.height()), "no vector", colours.muted)
            for word, cosine in found:
                pill, others = place[word].adjusted(0, 1, 0, -1), result.votes[word] - 1
                ground = tint(colours.accent, 0.1 + 0.35 * others / max(len(boxes) - 1, 2))
                fill_rounded(
                    painter,
                    pill,
                    tint(category(1), 0.5) if word == marked else ground if others else colours.panel,
                    4,
                )
                pill.adjust(0.25 * em, 0, -0.25 * em, 0)
                if box.width() > width:
                    painter.setPen(colours.text if others else colours.muted)
                    painter.drawText(pill, Align.AlignVCenter | Align.AlignRight, f"{cosine:.2f}")
                    pill.setWidth(width)
                write_in(painter, pill, word, colours.text)

    def printed_height(self) -> int:
        return round(1.2 * self.minimumSizeHint().height())

    def printed_width(self) -> int:
        key = self.fontMetrics().horizontalAdvance(f"{self._key}  ") * theme.legends
        return round(max([key, *(box.right() for box in self.boxes())]))

    def figure_size(self) -> QSize:
        return self.size() + QSize(0, 3 * self.fontMetrics().height() * theme.legends)

    def paint_figure(self, painter: QPainter) -> None:
        super().paint_figure(painter)
        em = self.fontMetrics().height()
        painter.setPen(theme.colours.muted)  # On screen this is past the widget's edge.
        below = QRectF(0.25 * em, self.height(), self.width() - 0.5 * em, 3 * em)
        painter.drawText(below, Align.AlignVCenter | Qt.TextFlag.TextWordWrap, self._key)

    def tip_at(self, point: QPointF) -> str:
        if (under := self._under(point)) is None:
            return ""
        rank, place = under
        if not (word := self._word(under)):
            return self.result.reasons[place] or self.titles[place]
        cosine = self.result.lists[place][rank].cosine
        return f"{word}: cosine {cosine:.2f}, in {self.result.votes[word]} of {len(self.titles)} lists"

    def word_at(self, point: QPointF) -> str:
        return self._word(self._under(point))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mark(self._under(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._mark(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in ARROW_STEPS and self.titles:
            (rank, place), (down, across) = self._current or (-1, 0), ARROW_STEPS[key]
            place = max(0, min(place + across, len(self.titles) - 1))
            self._mark((max(0, min(rank + down, len(self.result.lists[place]) - 1)), place))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (word := self._word(self._current)):
            self.word_clicked.emit(word)
        else:
            super().keyPressEvent(event)

    def _widths(self) -> list[float]:
        metrics = self.fontMetrics()
        texts = (
            [title, *(each.word for each in found)]
            for title, found in zip(self.titles, self.result.lists, strict=True)
        )
        em = metrics.height()
        return [
            min(max(*map(metrics.horizontalAdvance, each), 3.5 * em), 8 * em) + 0.6 * em for each in texts
        ]

    def _under(self, point: QPointF) -> tuple[int, int] | None:
        """Return the rank, from 0 with -1 for the title, and the list."""
        for place, box in enumerate(self.boxes()):
            if box.left() <= point.x() <= box.right():
                return int(point.y() // box.height()) - 1, place
        return None

    def _word(self, at: tuple[int, int] | None) -> str:
        found = self.result.lists[at[1]] if at else []
        return found[at[0]].word if at and 0 <= at[0] < len(found) else ""

    def _mark(self, at: tuple[int, int] | None) -> None:
        if at != self._current:
            self._current = at
            self.setAccessibleDescription(self._word(at))
            self.update()
