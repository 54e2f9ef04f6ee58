"""The one graphics item that draws a whole map. It works in pixels, so text and dots never scale."""

import math
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPaintEngine, QPainter, QPen, QPolygonF

from lexiscope.widgets.colours import mix, solid
from lexiscope.widgets.painting import paint_line
from lexiscope.widgets.theme import theme, tint
from lexiscope.widgets.word_map.colouring import Colouring, Groups, Legend
from lexiscope.widgets.word_map.lettering import Lettering, Placed
from lexiscope.widgets.word_map.marks import Line, Mark, Place, point_at
from lexiscope.widgets.word_map.room import Box, Room, one_a_cell
from lexiscope.widgets.word_map.shapes import paint_dots, paint_shapes, stamp_dots
from lexiscope_engine.compute.arrays import Bools, Floats, Ints

if TYPE_CHECKING:
    from lexiscope_engine.analysis.maps.regions import Level, Region

_MOST_CIRCLES = 2500
_MOST_SHAPES = 6000
_MOST_LABELS_TRIED = 900
_FEW = 160
_HANDFUL = 12
_REGION_LINES = 6
"""Smaller regions take over the naming once they are this many lines of text across."""


class Picture(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, view: Any) -> None:
        super().__init__()
        self.setParentItem(view)
        self.positions: Floats = np.zeros((0, 2))
        self.labels: Sequence[str] = ()
        self.colouring: Colouring = Groups(np.zeros(0, np.intp))
        self.selection: Bools | None = None
        self.marks: Sequence[Mark] = ()
        self.lines: Sequence[Line] = ()
        self.lasso: list[QPointF] = []
        self.hovered: int | Mark | None = None
        self.placed: list[Placed] = []
        self.regions: Sequence[Level] = ()
        self.names: list[tuple[Region, str, Box]] = []
        """The names of regions that found room."""
        self.steady = False
        """Whether labels now on show keep their turn. While the map pans or moves, others would flicker."""
        self.seconds = 0.0
        """How long the last frame took to paint."""
        self._area, self._exporting, self._scale = QRectF(), False, 0.0

    def set_font(self, font: QFont) -> None:
        self._lettering = Lettering(font)
        self.unit = self._lettering.unit
        """The height of a line of text. Every size is a multiple of it."""

    def set_area(self, area: QRectF) -> None:
        self.prepareGeometryChange()
        self._area = QRectF(QPointF(), area.size())

    def boundingRect(self) -> QRectF:
        return self._area

    def setExportMode(self, exporting: bool, options: object = None) -> None:
        self._exporting = exporting

    def legend(self) -> Legend:
        return Legend(self.colouring, self._lettering.faces["plain"].metrics, self._area)

    def position(self, place: Place) -> Floats:
        return np.asarray(place if (point := point_at(place)) is None else self.positions[point], float)

    def pixels(self, positions: Floats) -> Floats:
        (left, right), (bottom, top) = self.parentItem().viewRange()
        pixels = np.empty(np.shape(positions))
        pixels[..., 0] = (positions[..., 0] - left) * (self._area.width() / (right - left))
        pixels[..., 1] = (top - positions[..., 1]) * (self._area.height() / (top - bottom))
        return pixels

    def label(self, item: int | Mark) -> str:
        if isinstance(item, Mark):
            return item.label or ("" if (point := point_at(item.at)) is None else self.label(point))
        return self.labels[item] if item < len(self.labels) else ""

    def word(self, item: int | Mark) -> str:
        """Return the word that a click chooses."""
        return item.word if isinstance(item, Mark) and item.word is not None else self.label(item)

    def shade_of(self, region: "Region") -> int:
        """Return the place in the palette of the commonest colour in a region."""
        return int(np.bincount(self.colouring.index[region.members] + 1).argmax()) - 1

    def item_at(self, place: QPointF) -> int | Mark | None:
        """Return the mark or point whose label or dot is under a pixel."""
        if not self._area.contains(place) or self.legend().box.contains(place) or self.region_at(place):
            return None
        for label in self.placed:
            if QRectF(*label.box).contains(place):
                return label.of
        marked = self._pixels_of([mark.at for mark in self.marks])
        for items, pixels in (
            (self.marks, marked),
            (range(len(self.positions)), self.pixels(self.positions)),
        ):
            distances = np.square(pixels - (place.x(), place.y())) @ np.ones(2)
            if len(distances) and distances.min() < (self.unit / 2) ** 2:
                return items[int(distances.argmin())]
        return None

    def region_at(self, place: QPointF) -> "Region | None":
        return next((region for region, _, box in self.names if QRectF(*box).contains(place)), None)

    def paint(self, painter: QPainter, *_: object) -> None:
        started = time.perf_counter()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pixels, palette = self.pixels(self.positions), self.colouring.palette()
        x, y = pixels.T
        shown = np.flatnonzero((x >= 0) & (y >= 0) & (x <= self._area.width()) & (y <= self._area.height()))
        crowding = max(len(shown), 1) * self.unit**2 / max(self._area.width() * self._area.height(), 1)
        radius = self.unit * min(max(0.15 * crowding**-0.2, 0.055), 0.26)
        self._paint_points(painter, pixels, shown, palette, radius, 0.85 if crowding < 0.2 else 0.6)
        for line in self.lines:
            pen = QPen(tint(solid(line.colour), line.opacity), line.width * self.unit / 16)
            pen.setStyle(Qt.PenStyle.DashLine if line.dashed else Qt.PenStyle.SolidLine)
            through = [QPointF(x, y) for x, y in self._pixels_of(line.through).tolist()]
            if len(through) > 1:
                paint_line(
                    painter, through, pen, line.arrow * (self.unit / 3 + 3 * pen.widthF()), self.unit / 3
                )
        legend = self.legend()
        self._place_labels(pixels, shown, legend.box, radius)
        self._paint_labels(painter, palette, radius)
        for region, text, box in self.names:
            self._lettering.paint_name(painter, text, box, palette[self.shade_of(region)])
        self._paint_marks(painter)
        self._paint_pointer(painter)
        painter.setFont(self._lettering.faces["plain"].font)
        legend.paint(painter, self._dot_painter)
        self.seconds = time.perf_counter() - started

    @property
    def _dot_painter(self) -> Callable[[QPainter, Floats, Ints, list[QColor], float], None]:
        grouped = isinstance(self.colouring, Groups) and self.colouring.shaped
        return paint_shapes if theme.paper and grouped and len(self.positions) <= _MOST_SHAPES else paint_dots

    def _pixels_of(self, places: Sequence[Place] | Floats) -> Floats:
        return self.pixels(np.array([self.position(place) for place in places]).reshape(-1, 2))

    def _paint_points(
        self,
        painter: QPainter,
        pixels: Floats,
        shown: Ints,
        palette: list[str],
        radius: float,
        opacity: float,
    ) -> None:
        layers = [(shown, opacity)]
        if self.selection is not None:
            layers = [(shown[~self.selection[shown]], 0.14), (shown[self.selection[shown]], 0.95)]
        for points, alpha in layers:
            inks, shades = [tint(colour, alpha) for colour in palette], self.colouring.index[points]
            crowded = len(points) > (_MOST_SHAPES if self._exporting else _MOST_CIRCLES)
            if crowded and painter.paintEngine().type() == QPaintEngine.Type.Raster:
                stamp_dots(painter, self._area, pixels.take(points, axis=0), shades, inks, radius)
                continue
            if crowded:  # Stamps hide each other too, and a PDF takes far longer over dots that do not.
                inks = [QColor(mix(theme.colours.background, colour, alpha)) for colour in palette]
            self._dot_painter(painter, pixels[points], shades, inks, radius)

    def _place_labels(self, pixels: Floats, shown: Ints, legend: QRectF, radius: float) -> None:
        room, unit, few = Room(self._area.width(), self._area.height()), self.unit, len(shown) <= _FEW
        marks = [(mark, self.pixels(self.position(mark.at)).tolist()) for mark in self.marks]
        marks = [(mark, dot) for mark, dot in marks if self._area.contains(*dot)]
        room.take((legend.x(), legend.y(), legend.width(), legend.height()))
        for x, y in [dot for _, dot in marks] + (pixels[shown].tolist() if few else []):
            room.take((x - unit / 6, y - unit / 6, unit / 3, unit / 3))
        for line in self.lines:
            if few and line.arrow:
                room.take_path(self._pixels_of(line.through))

        place, rings = self._lettering.place, 7 if len(marks) <= _FEW else 1
        placed: list[Placed | None] = []
        for mark, dot in marks:
            label = place(room, mark, self.label(mark), dot, unit * 0.45, rings)
            # The chosen word, or one of a handful, matters more than the dots that its label would cover.
            if label is None and (mark.style == "chosen" or len(marks) <= _HANDFUL):
                bare = Room(self._area.width(), self._area.height())
                for box in [legend.getRect(), *(each.box for each in placed if each)]:
                    bare.take(cast(Box, box))
                if label := place(bare, mark, self.label(mark), dot, unit * 0.45, rings):
                    room.take(label.box)
            placed.append(label)
        self.names = [] if few or self.selection is not None else self._place_names(room)
        points, (gap, rings) = self._worth_trying(pixels, shown), (unit * 0.45, 2) if few else (radius / 2, 0)
        for point, dot in zip(points, pixels[points].tolist(), strict=True):
            placed.append(place(room, point, self.label(point), dot, gap, rings))
        self.placed = [label for label in placed if label]

    @property
    def _least_region(self) -> float:
        (left, right), _ = self.parentItem().viewRange()
        return float(_REGION_LINES * self.unit * (right - left) / max(self._area.width(), 1))

    @property
    def zoom_to_finer_names(self) -> float:
        factors = (self._least_region / level.width for level in self.regions[1:] if level.width)
        return max(2, 1.1 * next((factor for factor in factors if factor > 1), 1))

    def _place_names(self, room: Room) -> list[tuple["Region", str, Box]]:
        """Name the smallest regions that are large enough on the screen."""
        least = self._least_region
        levels = [*self.regions[:1], *(level for level in self.regions[1:] if level.width >= least)]
        regions, names = levels[-1].regions if levels else [], []
        centres = self.pixels(np.array([region.centre for region in regions]).reshape(-1, 2)).tolist()
        for region, centre in zip(regions, centres, strict=True):
            if self._area.contains(*centre) and (
                place := self._lettering.place_name(room, region.name, centre)
            ):
                names.append((region, *place))
        return names

    def _worth_trying(self, pixels: Floats, shown: Ints) -> list[int]:
        """Return the points that may get a label, in turn."""
        (left, right), _ = self.parentItem().viewRange()
        steady, self._scale = self.steady or math.isclose(right - left, self._scale), right - left
        before = [label.of for label in self.placed if steady and isinstance(label.of, int)]
        shown = shown[: np.searchsorted(shown, len(self.labels))]
        if self.selection is not None:
            shown = shown[self.selection[shown]]
        if len(shown) > _MOST_LABELS_TRIED:
            side = max(
                1.5 * self.unit, math.sqrt(self._area.width() * self._area.height() / _MOST_LABELS_TRIED)
            )
            shown = one_a_cell(shown, pixels.take(shown, axis=0), 1.3 * side, side / 1.3)
        marked = {point_at(mark.at) for mark in self.marks}
        return [point for point in dict.fromkeys(before + shown.tolist()) if point not in marked]

    def _paint_labels(self, painter: QPainter, palette: list[str], radius: float) -> None:
        labels = [label for label in self.placed if isinstance(label.of, int)]
        shades = self.colouring.index[np.array([label.of for label in labels], np.intp)]
        # A labelled dot is solid, to show whose label it is.
        dots = np.array([label.dot for label in labels]).reshape(-1, 2)
        self._dot_painter(painter, dots, shades, list(map(QColor, palette)), max(radius, 2))
        self._lettering.paint_plain(painter, labels, shades.tolist(), palette)

    def _paint_marks(self, painter: QPainter) -> None:
        labels = [(label.of, label) for label in self.placed if isinstance(label.of, Mark)]
        for mark, label in labels:
            self._lettering.paint_leader(painter, mark, label)
        for mark in reversed(self.marks):
            inner, rim = (theme.colours.background, solid(mark.colour))[:: 1 if mark.hollow else -1]
            radius = self.unit * {"chosen": 0.36, "strong": 0.26, "plain": 0.22}[mark.style]
            painter.setPen(QPen(QColor(rim), self.unit / (10 if mark.hollow else 16)))
            painter.setBrush(QColor(inner))
            painter.drawEllipse(QPointF(*self.pixels(self.position(mark.at))), radius, radius)
        for mark, label in labels:
            self._lettering.paint_marked(painter, mark, label)

    def _paint_pointer(self, painter: QPainter) -> None:
        if self.hovered is not None and not self._exporting:
            at = self.hovered.at if isinstance(self.hovered, Mark) else self.hovered
            painter.setPen(QPen(QColor(theme.colours.text), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(*self.pixels(self.position(at))), self.unit * 0.4, self.unit * 0.4)
        if self.lasso:
            painter.setPen(QPen(QColor(theme.colours.accent), 1.5, Qt.PenStyle.DashLine))
            painter.setBrush(tint(theme.colours.accent, 0.1))
            painter.drawPolygon(QPolygonF(self.lasso))
