"""The courses of concepts, as a figure that can stand alone in an article."""

import html
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QDate, QLocale, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from lexiscope.widgets.drawing import ARROW_STEPS
from lexiscope.widgets.plot import Plot
from lexiscope.widgets.print_styles import SHAPES
from lexiscope.widgets.theme import category, theme, tint
from lexiscope.widgets.wording import short, signed
from lexiscope_engine.analysis.change.slices import FEWEST_WITNESSES
from lexiscope_engine.analysis.discourse.courses import Course, Courses
from lexiscope_engine.analysis.discourse.pooling import day_name
from lexiscope_engine.compute.arrays import Floats
from lexiscope_engine.curation.periods import Grain, Period, days_of, steps_of

_COLOURS = (2, 3, 6, 7, 5, 8, 0, 1)
"""Blue and orange come last, as they stand for the periods elsewhere."""
_STEPS: tuple[tuple[Grain, tuple[int, ...]], ...] = (
    ("D", (1, 2, 7, 14)),
    ("M", (1, 2, 3, 6)),
    ("Y", (1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000, 5000)),
)
_DATES = {"D": "d MMM yyyy", "M": "MMM yyyy", "Y": "yyyy"}


def course_colour(number: int) -> str:
    return category(_COLOURS[number])


def course_names(found: Courses) -> list[str]:
    """Return what tells each course from the others."""
    words, concepts = (
        {*names} for names in zip(*((each.words, each.concept) for each in found), strict=True)
    )
    if len(words) == 1:
        return [each.concept.name for each in found]
    return [each.words if len(concepts) == 1 else f"{each.words} with {each.concept.name}" for each in found]


class CourseFigure(Plot):
    point_chosen = Signal(int, int)
    """The numbers of a course and of a slice."""

    def __init__(self) -> None:
        self._found: Courses | None = None
        super().__init__("Concepts")
        self._places: NDArray[np.float64] = np.empty((0, 0, 2))
        self._chosen, self._dated = (0, 0), False
        self._hollow: list[Any] = []
        self._ring = pg.ScatterPlotItem(size=15, brush=None)
        self.plotItem.legend = legend = pg.LegendItem(verSpacing=-6)
        self.plotItem.layout.addItem(legend, 4, 1)
        self.plotItem.layout.setAlignment(legend, Qt.AlignmentFlag.AlignLeft)
        self.plotItem.getAxis("left").tickStrings = lambda values, *_: [
            signed(f"{each:z.3g}") for each in np.round(np.array(values), 6).tolist()
        ]
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def table(self) -> tuple[list[str], list[list[object]]]:
        return self._found.table() if self._found else ([], [])

    def display(self, found: Courses) -> None:
        self._found, slicing, count = found, found.slicing, len(found.courses)
        self._dated = slicing is not None and slicing.ordered and len(slicing) > 3
        self.plotItem.clear()
        self._hollow.clear()
        steps = np.arange(len(found.courses[0].points), dtype=float)
        x = found.days if self._dated else steps
        figures = np.array([[point[1:4] for point in each.points] for each in found], float)
        shifts = (np.arange(count) - (count - 1) / 2) * (
            0 if self._dated or slicing is None else min(0.08, 0.5 / count)
        )
        self._places = np.stack([x + shifts[:, None], figures[..., 0]], axis=-1)
        for number, (places, each) in enumerate(zip(self._places, figures, strict=True)):
            self._draw(number, places[:, 0], each, slicing is None or slicing.ordered)
        if any(each.concept.ends[0] for each in found):
            self.addItem(
                pg.InfiniteLine(0, 0, pg.mkPen("#9a9fa8", style=Qt.PenStyle.DotLine)), ignoreBounds=True
            )
        if found.event and slicing:
            self._mark(found.event, slicing.periods)
            self._level(
                found, [slicing.periods[0].start, found.event.start, found.event.start, found.event.stop]
            )
        self.addItem(self._ring, ignoreBounds=True)
        # One wild band must not flatten every line.
        known = (
            figures[~np.isnan(figures[..., 0])]
            if not np.isnan(figures[..., 0]).all()
            else np.array([[0.0, 0, 1]])
        )
        reach = 2.5 * float(np.median(np.nan_to_num(known[:, 2] - known[:, 0]))) + np.ptp(known[:, 0]) / 4
        low, high = (
            max(np.nanmin(known), known[:, 0].min() - reach),
            min(np.nanmax(known), known[:, 0].max() + reach),
        )
        across = (
            (slicing.periods[0].start, slicing.periods[-1].stop)
            if slicing and self._dated
            else (-0.5, x[-1] + 0.5)
        )
        self.setXRange(*across, padding=0.04 * self._dated)
        self.setYRange(low - 0.01, high + 0.01 + 0.08 * (high - low) * bool(found.event), padding=0.03)
        self._label()

    def _draw(self, number: int, x: Floats, figures: Floats, joined: bool) -> None:
        """Join the points across slices with no text at all, as in a recess, but not across thin ones."""
        colour, slicing = course_colour(number), self._found.slicing if self._found else None
        kept = np.ones(len(x), bool) if slicing is None else slicing.tokens > 0
        x, (y, low, high) = x[kept], figures[kept].T
        banded = np.flatnonzero(~np.isnan(low))
        for run in np.split(banded, np.flatnonzero(np.diff(banded) > self._dated) + 1):
            if len(run) == 1:
                self.plot(x[run].repeat(2), [low[run[0]], high[run[0]]], pen=pg.mkPen(colour, width=1.3))
            elif len(run):
                edges = (pg.PlotCurveItem(x[run], edge[run]) for edge in (low, high))
                self.addItem(pg.FillBetweenItem(*edges, brush=tint(colour, 0.16)))
        if not np.isnan(y).all():
            style = {
                "symbol": SHAPES[number],
                "symbolSize": 6.5,
                "symbolPen": colour,
                "symbolBrush": colour,
            }
            pen = pg.mkPen(colour, width=1.8) if joined else None
            self.plot(x, y, pen=pen, connect="finite", name=str(number), **style).number = number
            hollow = np.isnan(low) & ~np.isnan(y) & (slicing is not None)
            self._hollow.append(self.plot(x[hollow], y[hollow], pen=None, **style))

    def _mark(self, event: Period, periods: tuple[Period, ...]) -> None:
        at = float(event.start)
        if not self._dated:
            at = float(
                np.interp(at, np.ravel(periods), np.add.outer(np.arange(len(periods)), [-0.5, 0.5]).ravel())
            )
        grain = list(_DATES)[2 - day_name(event).lstrip("-").count("-")]
        label = {"position": 0.97, "color": "#7d8696", "anchors": [(0, 0.5), (0, 0.5)]}
        pen, text = pg.mkPen("#7d8696", style=Qt.PenStyle.DashLine), _date(event.start, grain)
        line = pg.InfiniteLine(at, 90, pen, label=text, labelOpts=label)
        line.label.setFont(self.font())
        self.addItem(line, ignoreBounds=True)

    def _level(self, found: Courses, days: list[int]) -> None:
        """Draw the two figures that the test compares."""
        for number, course in enumerate(found):
            if course.test and self._dated:
                pen = pg.mkPen(course_colour(number), width=1, style=Qt.PenStyle.DashLine)
                self.plot(days, np.repeat(course.test.sides, 2), pen=pen, connect="pairs")

    def _label(self) -> None:
        """Write the titles, the key and the ticks, as fully as the width allows."""
        if (found := self._found) is None:
            return
        metrics, room, first = self.fontMetrics(), max(self.width() - 130, 60), found.courses[0]

        def fitted(text: str, width: int = room) -> str:
            return str(metrics.elidedText(text, Qt.TextElideMode.ElideRight, width))

        names, legend = course_names(found), self.plotItem.legend
        for sample, label in legend.items:
            label.setText(html.escape(fitted(names[sample.item.number], room - 30)))
        columns = room // (min(max(map(metrics.horizontalAdvance, names)), room - 30) + 45)
        legend.setColumnCount(max(min(columns, len(legend.items)), 1))
        legend.setMaximumHeight((metrics.height() + 6) * -(-len(legend.items) // legend.columnCount) + 4)
        names = [point.slice for point in first.points]
        if self._dated and found.slicing:
            ticks = _date_ticks(found.slicing.periods, room // metrics.horizontalAdvance("0000000000"))
        else:
            every = -(-len(names) * metrics.horizontalAdvance("0" * min(max(map(len, names)) + 1, 9)) // room)
            ticks = [(at, fitted(name, room * every // len(names))) for at, name in enumerate(names)][::every]
        self.plotItem.getAxis("bottom").setTicks([ticks])
        alike = len({each.concept for each in found}) == 1
        self._titles = {
            "bottom": fitted(self._key(found), room + 90),
            "left": _measure(first) if alike else "Cosine",
        }
        self._heading = fitted(_heading(found, alike), room + 70)
        self.restyle()

    def _key(self, found: Courses) -> str:
        """Explain the marks that are on show."""
        if found.slicing is None:
            return ""
        many = found.slicing.witnesses().noun[1]
        banded = {
            not np.isnan(point.low) for each in found for point in each.points if not np.isnan(point.cosine)
        }
        parts = {
            f"{'Bands' if self._dated else 'Bars'} are 95% intervals": True in banded,
            f"Hollow: under {FEWEST_WITNESSES} {many}": False in banded,
            "Dashes: before and after": self._dated and found.event and any(each.test for each in found),
        }
        return ". ".join(part for part, shown in parts.items() if shown)

    def restyle(self) -> None:
        super().restyle()
        if self._found is not None:
            size = f"{self.font().pointSizeF():g}pt"
            self.plotItem.setTitle(
                html.escape(self._heading), color=theme.colours.text, size=size, justify="left"
            )
            for side in self._titles:
                self.plotItem.getAxis(side).resizeEvent()  # Nothing else centres a title that has changed.
            for points in self._hollow:
                points.setSymbolBrush(theme.colours.background)
            self._ring.setPen(pg.mkPen(theme.colours.text, width=1.3))

    def point_at(self, course: int, number: int) -> None:
        self._chosen, place = (course, number), self._places[course, number]
        self._ring.setData(pos=[] if np.isnan(place).any() else [place])

    def paint_figure(self, painter: QPainter) -> None:
        self._ring.hide()
        super().paint_figure(painter)
        self._ring.show()

    def place_of(self, course: int, number: int) -> Any:
        """Return where a point is drawn, in the widget."""
        return self.mapFromScene(self.plotItem.vb.mapViewToScene(QPointF(*self._places[course, number])))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        drawn, click = np.argwhere(~np.isnan(self._places[..., 1])).tolist(), event.position().toPoint()
        if drawn and event.button() == Qt.MouseButton.LeftButton:
            self.point_chosen.emit(*min(drawn, key=lambda at: (self.place_of(*at) - click).manhattanLength()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := ARROW_STEPS.get(Qt.Key(event.key()))) and self._found:
            self.point_chosen.emit(*(np.add(self._chosen, step) % self._places.shape[:2]).tolist())
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._label()


def _heading(found: Courses, one_concept: bool) -> str:
    first = found.courses[0]
    words = f"“{first.words}”" if len({each.words for each in found}) == 1 else "each word"
    if one_concept and first.concept.ends[0]:
        return f"Where {words} lies on “{first.concept.name}”"
    return f"How near {words} lies to {f'“{first.concept.name}”' if one_concept else 'each concept'}"


def _measure(course: Course) -> str:
    low, high = course.concept.ends
    return f"← {short(low[0], 14)} · cosine · {short(high[0], 14)} →" if low and high else "Cosine"


def _date(day: int, grain: str) -> str:
    return QLocale.c().toString(QDate(1970, 1, 1).addDays(day), _DATES[grain]).lstrip("0")


def _date_ticks(periods: tuple[Period, ...], most: int) -> list[tuple[int, str]]:
    """Return the starts of round days, months or years: as many as fit."""
    for grain, sizes in _STEPS:
        first, last = steps_of(np.array([periods[0].start - 1, periods[-1].stop - 1]), grain).tolist()
        for size in sizes:
            if (last - first) / size <= max(most, 2):
                steps = np.arange(first + 1, last + 1)
                days = days_of(steps[(steps + 1970 * (grain == "Y")) % size == 0], grain)
                return [(day, _date(day, grain)) for day in days.tolist()]
    return []
