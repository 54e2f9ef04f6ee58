"""The senses' shares by slice, as a figure that can stand alone in an article, also in grey."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QPolygonF,
    QTransform,
)
from PySide6.QtWidgets import QSizePolicy

from lexiscope.views.change.sense_query import SensesBySlice
from lexiscope.widgets.drawing import ARROW_STEPS, Drawing
from lexiscope.widgets.painting import write_in
from lexiscope.widgets.print_styles import DASHES
from lexiscope.widgets.theme import category, theme, tint
from lexiscope.widgets.word_map.shapes import unit_shape
from lexiscope_engine.analysis.change.sense_shares import Share
from lexiscope_engine.analysis.change.senses import Sense
from lexiscope_engine.analysis.change.slices import FEWEST_WITNESSES
from lexiscope_engine.curation.selecting import Condition
from lexiscope_engine.wording import counted

Align = Qt.AlignmentFlag
_COLOURS = (0, 3, 2, 4, 1, 6, 5, 7, 8)
_MOST_BARS = 14
"""With more periods than this, the intervals are drawn as bands."""


def sense_colour(number: int) -> str:
    """The first greys are the most distinct, so in grey the senses take them in order."""
    return category(number - 1 if theme.grey else _COLOURS[number - 1])


def about_share(row: Share, told: SensesBySlice) -> str:
    """Return “56% (37% to 72%): 220 uses, from 31 authors”."""
    if math.isnan(row.share):
        return "No uses"
    interval = "" if math.isnan(row.low) else f" ({row.low:.0%} to {row.high:.0%})"
    sources = counted(row.witnesses, *told.slicing.witnesses().noun)
    return f"{row.share:.0%}{interval}: {counted(row.uses, 'use')}, from {sources}"


def about_intervals(told: SensesBySlice) -> str:
    many = told.slicing.witnesses().noun[1]
    if len(told.found) == 1:
        return "No senses stand clearly apart."
    thin = any(math.isnan(row.low) and not math.isnan(row.share) for row in told.shares)
    return "Bars are 95% intervals." + f" Hollow: under {FEWEST_WITNESSES} {many}." * thin


class _Point(NamedTuple):
    sense: int
    slice: int
    place: QPointF


class SenseFigure(Drawing):
    """On screen a table is its key. An export gets a key of its own."""

    point_chosen = Signal(int, int)
    """A sense's number, and a slice."""

    def __init__(self, brief: bool = False) -> None:
        super().__init__("Senses by slice")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 90)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.told: SensesBySlice | None = None
        self.points: list[_Point] = []
        self._brief, self._note = brief, ""
        self._chosen: tuple[int, int | None] = 1, None

    def display(self, told: SensesBySlice) -> None:
        self.told, self._note = told, about_intervals(told)
        self.update()

    def point_at(self, sense: int, place: int | None) -> None:
        self._chosen = sense, place
        self.update()

    def table(self) -> tuple[list[str], list[list[object]]]:
        header = ["word", "sense", "name", "stand-ins", "collocates", *Share._fields[1:]]
        if self.told is None:
            return header, []
        return header, [
            [
                self.told.found.word,
                sense.number,
                sense.name,
                ", ".join(sense.stand_ins),
                ", ".join(sense.collocates),
                *row[1:],
            ]
            for sense in self.told.found
            for row in self.told.of(sense.number)
        ]

    @property
    def _line(self) -> int:
        return round(1.25 * self.fontMetrics().height())

    def figure_size(self) -> QSize:
        return self.size() + QSize(0, round(self._headroom))

    @property
    def _title(self) -> str:
        if (told := self.told) is None:
            return ""
        among = f", where {Condition.parse(told.among).words}" if told.among else ""
        return f"Senses of “{told.found.word}” in {told.slicing.corpus.name}{among}"

    @property
    def _title_box(self) -> QRectF:
        room = QRectF(self._line / 2, self._line / 3, self.width() - self._line, 0)
        room.setHeight(
            QFontMetricsF(self.font()).boundingRect(room, Qt.TextFlag.TextWordWrap, self._title).height()
        )
        return room

    @property
    def _headroom(self) -> float:
        """The height of the title and the key."""
        return (
            self._title_box.bottom() + (len(self.told.found) + 0.5) * self._line
            if self.told and theme.legends
            else 0
        )

    def paintEvent(self, event: object) -> None:
        with QPainter(self) as painter:
            super().paint_figure(painter)

    def draw(self, painter: QPainter) -> None:
        if self.told is None:
            return
        self.points = self._chart(painter, QRectF(self.rect()), self.told, self._brief)
        for point in self.points:
            if point[:2] == self._chosen:
                painter.setPen(QPen(QColor(theme.colours.text), 1.3))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawEllipse(point.place, 0.42 * self._line, 0.42 * self._line)

    def paint_figure(self, painter: QPainter) -> None:
        if (told := self.told) is None:
            return
        line, colours, title = self._line, theme.colours, self._title_box
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        if theme.legends:
            painter.setPen(colours.text)
            painter.drawText(title, Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextDontClip, self._title)
        for sense in told.found if theme.legends else ():
            box = QRectF(title.left(), title.bottom() + (sense.number - 0.8) * line, title.width(), line)
            middle = QPointF(box.left() + 0.9 * line, box.center().y())
            if told.slicing.ordered:
                painter.setPen(_pen(sense.number))
                painter.drawLine(middle - QPointF(0.9 * line, 0), middle + QPointF(0.9 * line, 0))
            self._mark(painter, middle, sense.number, True)
            box.setLeft(box.left() + 2.2 * line)
            write_in(painter, box, sense.name, colours.text)
            box.setLeft(box.left() + self.fontMetrics().horizontalAdvance(f"{sense.name}  "))
            glosses = (about_sense(sense, *lengths) for lengths in ((3, 3), (0, 3), (0, 2), (0, 1)))
            fitting = (
                each for each in glosses if self.fontMetrics().horizontalAdvance(each) < box.width() - 2
            )
            write_in(painter, box, next(fitting, ""), colours.muted)
        self._chart(painter, QRectF(self.rect()).translated(0, self._headroom), told, False)

    def _chart(self, painter: QPainter, area: QRectF, told: SensesBySlice, brief: bool) -> list[_Point]:
        line, count = self._line, len(told.slicing)
        plot = area.adjusted((2 if brief else 3.1) * line, line / 2, -2, -(1.1 if brief else 3.1) * line)
        step = plot.width() / count
        self._axes(painter, area, plot, told, brief)
        banded = told.slicing.ordered and count > _MOST_BARS
        apart = (
            0 if banded else min(0.6 * step / len(told.found), (0.35 if told.slicing.ordered else 0.9) * line)
        )
        points: list[_Point] = []
        for sense in reversed(told.found.senses):
            rows, number = told.of(sense.number), sense.number
            xs = plot.left() + (np.arange(count) + 0.5) * step + (number - (len(told.found) + 1) / 2) * apart
            ys = plot.bottom() - plot.height() * np.array([(row.share, row.low, row.high) for row in rows])
            known = np.flatnonzero(~np.isnan(ys[:, 0])).tolist()
            at = [
                [QPointF(x, y) for y in figures] for x, figures in zip(xs.tolist(), ys.tolist(), strict=True)
            ]
            for a, b in pairwise(known if told.slicing.ordered else ()):
                if banded and not np.isnan(ys[[a, b]]).any():
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(tint(sense_colour(number), 0.14))
                    painter.drawPolygon(QPolygonF([at[a][1], at[b][1], at[b][2], at[a][2]]))
                painter.setPen(_pen(number))
                painter.setOpacity(0.35 if banded and np.isnan(ys[[a, b]]).any() else 1)
                painter.drawLine(at[a][0], at[b][0])
                painter.setOpacity(1)
            for each in known:
                middle, low, high = at[each]
                sure = not math.isnan(rows[each].low)
                if sure:
                    painter.setPen(QPen(tint(sense_colour(number), 0.35 if banded else 1), 1.1))
                    painter.drawLine(low, high)
                    for end in (low, high) if not banded else ():
                        painter.drawLine(end - QPointF(3, 0), end + QPointF(3, 0))
                self._mark(painter, middle, number, sure or len(told.found) == 1, min(step / line, 1))
                points.append(_Point(number, each, middle))
        return points

    def _axes(self, painter: QPainter, area: QRectF, plot: QRectF, told: SensesBySlice, brief: bool) -> None:
        line, colours, names = self._line, theme.colours, told.slicing.names
        for share in np.linspace(0, 1, 5 if plot.height() > 5 * line else 3).tolist():
            y = plot.bottom() - share * plot.height()
            painter.setPen(QPen(QColor(colours.border if share else colours.faint), 1))
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            box = QRectF(plot.left() - 3 * line - 4, y - line / 2, 3 * line, line)
            write_in(painter, box, f"{share:.0%}", colours.muted, Align.AlignRight)
        step, totals = plot.width() / len(names), np.bincount(told.slices + 1, minlength=len(names) + 1)[1:]
        widest = max(map(self.fontMetrics().horizontalAdvance, names)) + 8
        if widest > step and told.slicing.ordered:
            names = tuple(
                f"{period.ends[0]}–" if "–" in period.name or " " in period.name else period.name
                for period in told.slicing.periods
            )
            widest = max(map(self.fontMetrics().horizontalAdvance, names)) + 8
        every = math.ceil(min(widest, (4.5 if told.slicing.ordered else 2.5) * line) / step)
        for place in range(0, len(names), every):
            box = QRectF(
                plot.left() + (place + 0.5 - every / 2) * step, plot.bottom() + 3, every * step, line
            )
            if box.right() > area.right() + line:
                break
            write_in(painter, box, names[place], colours.text, Align.AlignHCenter)
            if not brief and every == 1:
                write_in(
                    painter,
                    box.translated(0, 0.85 * line),
                    f"n = {totals[place]:,}",
                    colours.muted,
                    Align.AlignHCenter,
                )
        if not brief:
            box = QRectF(plot.left(), area.bottom() - line, plot.width(), line)
            write_in(painter, box, self._note, colours.muted, Align.AlignHCenter)
            painter.save()
            painter.translate(area.left(), plot.bottom())
            painter.rotate(-90)
            write_in(
                painter, QRectF(0, 0, plot.height(), line), "Share of uses", colours.muted, Align.AlignHCenter
            )
            painter.restore()

    def _mark(self, painter: QPainter, at: QPointF, number: int, filled: bool, scale: float = 1) -> None:
        radius = 0.16 * self._line * max(scale, 0.65)
        painter.setPen(QPen(QColor(sense_colour(number)), 1.3))
        painter.setBrush(QColor(sense_colour(number) if filled else theme.colours.background))
        painter.drawPath(QTransform(radius, 0, 0, radius, at.x(), at.y()).map(unit_shape(number - 1)))

    def _nearest(self, place: QPointF) -> _Point | None:
        return min(self.points, key=lambda point: (point.place - place).manhattanLength(), default=None)

    def tip_at(self, point: QPointF) -> str:
        if self.told is None or (near := self._nearest(point)) is None:
            return ""
        row = self.told.of(near.sense)[near.slice]
        return f"{self.told.found.senses[near.sense - 1].name}, {row.slice}\n{about_share(row, self.told)}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (near := self._nearest(event.position())):
            self.point_chosen.emit(near.sense, near.slice)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.told and (step := ARROW_STEPS.get(Qt.Key(event.key()))):
            sense, place = self._chosen
            place = 0 if place is None else (place + step[1]) % len(self.told.slicing)
            self.point_chosen.emit((sense - 1 + step[0]) % len(self.told.found) + 1, place)
        else:
            event.ignore()


def about_sense(sense: Sense, stand_ins: int, collocates: int) -> str:
    """Return what a sense's name leaves unsaid: “(also grade; near birth, wealth)”."""
    others = [word for word in sense.stand_ins[:stand_ins] if word not in sense.name.split(", ")]
    lists = (
        ("also" if len(others) < len(sense.stand_ins[:stand_ins]) else "like", others),
        ("near", sense.collocates[:collocates]),
    )
    said = "; ".join(f"{lead} {', '.join(words)}" for lead, words in lists if words)
    return f"({said})" if said else ""


def _pen(number: int) -> QPen:
    pen = QPen(QColor(sense_colour(number)), 1.8, c=Qt.PenCapStyle.FlatCap)
    pen.setDashPattern(DASHES[(number - 1) % len(DASHES)])
    return pen
