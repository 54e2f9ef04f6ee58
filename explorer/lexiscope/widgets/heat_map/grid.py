"""What a heat map shows, and how it is laid out and painted. `heat_map` adds the mouse and the keys."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetrics, QLinearGradient, QPainter, QPen

from lexiscope.widgets.colours import mix
from lexiscope.widgets.painting import write_in
from lexiscope.widgets.theme import category, theme
from lexiscope.widgets.wording import signed
from lexiscope_engine.compute.arrays import Floats

Align = Qt.AlignmentFlag
_SLANT = math.sqrt(0.5)
_UNDER_TEXT = 0.56
"""The deepest shade on which the theme's text is still easy to read."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Labelled numbers. Zero has the colour of the paper; negative numbers get a second hue."""

    values: Floats
    rows: Sequence[str]
    columns: Sequence[str]
    legend: str = ""
    """What the colours mean. Without it, no key is drawn."""
    format: str = ""
    """A format specification such as “.2f”. By default it suits the size of each number."""
    logarithmic: bool = False
    """Whether colour follows the logarithm, as suits counts."""
    full: float | None = None
    """The value that gets the strongest colour. By default the largest."""
    texts: Mapping[tuple[int, int], str] = field(default_factory=dict)
    """What some cells show in place of their numbers."""
    highlighted: Collection[tuple[int, int]] = ()
    zero: float = 0.0
    """The value that gets no colour."""
    shades: Floats | None = None
    """What the colours follow, if not the values."""
    title: str = ""
    """What the numbers are, for an exported figure that has no legend to say so."""
    margins: bool = False
    """Whether the last row and column are totals, which are not coloured, sorted or edited."""

    @property
    def key(self) -> str:
        return f"{self.legend} (shaded on a log scale)" if self.logarithmic else self.legend

    def in_margin(self, row: int, column: int) -> bool:
        return self.margins and (row == len(self.rows) - 1 or column == len(self.columns) - 1)

    @cached_property
    def _shaded(self) -> Floats:
        values = self.values if self.shades is None else self.shades
        return np.pad(values[:-1, :-1], (0, 1), constant_values=np.nan) if self.margins else values

    def text(self, value: float) -> str:
        if math.isnan(value):
            return "–"
        if math.isinf(value):
            return "∞" if value > 0 else "−∞"
        if value == 0 or (not self.format and (value == round(value) or abs(value) >= 1000)):
            return signed(f"{round(value):,}")
        spec = self.format or (
            ".1e" if abs(value) < 1e-3 else ".4f" if abs(value) < 0.01 else ".3f" if abs(value) < 1 else ".2f"
        )
        return signed(format(value, f"z{spec}"))

    @cached_property
    def span(self) -> tuple[float, float]:
        """The two ends of the legend."""
        finite = self._shaded[np.isfinite(self._shaded)]
        high = self.full or float(finite.max(initial=0))
        return max(float(finite.min(initial=self.zero)), -(self.full or math.inf)), high

    @cached_property
    def levels(self) -> list[list[int]]:
        """How strongly each cell is coloured, from -100 to 100."""
        levels: list[list[int]] = np.round(100 * self.strengths(self._shaded)).astype(int).tolist()
        return levels

    def strengths(self, values: Floats) -> Floats:
        """Return how strongly these values would be coloured, from -1 to 1."""
        largest = max(self.zero - self.span[0], self.span[1] - self.zero)
        if largest <= 0:
            return np.zeros_like(values, float)
        values = np.nan_to_num(values - self.zero, posinf=largest, neginf=-largest)
        if self.logarithmic:
            unit = self.values[self.values > 0].min(initial=largest)
            values, largest = np.log1p(np.maximum(values, 0) / unit), math.log1p(largest / unit)
        return np.asarray(np.clip(values / largest, -1, 1))


def shade(strength: float, under_text: bool) -> str:
    """Blend the ground with blue, or with orange below zero. Colour-blind readers can tell which."""
    hue = theme.colours.accent if strength >= 0 else category(1)
    return mix(theme.colours.panel, hue, abs(strength) * (_UNDER_TEXT if under_text else 1))


class GridLayout:
    """A grid fitted to some room, in a font. Cells grow to fill the room, and scroll rather than shrink.

    If `dense`, cells may become too narrow for their numbers; if `strips`, too narrow for their labels.
    """

    def __init__(
        self, grid: Grid, font: QFont, room: QSize, dense: bool, strips: bool, widest: float = 4.5
    ) -> None:
        self.grid, self.font, self.metrics = grid, font, QFontMetrics(font)
        self.row_order = list(range(len(grid.rows)))
        em, columns = self.metrics.height(), max(len(grid.columns), 1)
        self.em = em
        longest = 16.0 * em  # In print, a name that is cut short cannot be looked up.
        self.left = min(self._widest(grid.rows), longest if theme.paper else 9 * em) + 0.6 * em
        self._key_below = (
            theme.paper is not None and self.metrics.horizontalAdvance(grid.key) > room.width() - 11 * em
        )
        self.bottom = (1.7 + self._key_below) * em if grid.legend and theme.legends else 0
        sample = np.unique(grid.values)
        sample = sample[np.linspace(0, len(sample) - 1, min(len(sample), 200)).astype(int)]
        number = self._widest([grid.text(value) for value in sample.tolist()]) + 0.45 * em
        widths, free = (
            [self.metrics.horizontalAdvance(name) for name in grid.columns],
            room.width() - self.left,
        )
        # An upright label may be wider than its cell, so long as it clears its neighbours.
        label = (
            max([(a + b) / 2 for a, b in pairwise(widths[:1] + widths + widths[-1:])], default=0) + 0.3 * em
        )
        folded = self._widest([line for name in grid.columns for line in _two_lines(name)]) + 0.5 * em
        self.folded = folded <= max(free / columns, number) < label
        label = folded if self.folded else label

        self.slanted = not strips and label > max(free / columns, number)
        longest = longest if theme.paper else min(8 * em, max(5 * em, 0.45 * room.height()))
        self.label_room = min(max(widths, default=0) + 0.5 * em, longest)
        upright = 0 if strips else (1.4 + self.folded) * em
        self.top = self.label_room * _SLANT + 0.7 * em if self.slanted else upright
        least = 0 if strips else 1.3 * em if dense else max(number, 1.5 * em)
        self.right = 0.0
        if self.slanted:  # The last labels lean out past the last column.
            step = max((free - self.label_room * _SLANT) / columns, least)
            for place, name in enumerate(reversed(grid.columns[-8:])):
                reach = min(self.metrics.horizontalAdvance(name), self.label_room) * _SLANT
                self.right = max(self.right, reach + 0.5 * em - (place + 0.5) * step)
        most = math.inf if strips else max(widest * em, number, 0 if self.slanted else label + em)
        self.width = max(least, min((free - self.right) / columns, most), 0.05)
        tall = (room.height() - self.top - self.bottom) / max(len(grid.rows), 1)
        self.height = max(1.1 * em, min(tall, 2.3 * em))
        self.numbers = not strips and self.width >= number

    def shade(self, strength: float) -> QColor:
        if theme.grey and self.grid.span[0] < self.grid.zero:  # Without hues, zero must be a middle grey.
            return QColor(mix("#ffffff", "#000000", (strength + 1) / 2 * (0.45 if self.numbers else 1)))
        return QColor(shade(strength, self.numbers))

    def _widest(self, texts: Sequence[str]) -> int:
        return max((self.metrics.horizontalAdvance(text) for text in texts), default=0)

    @property
    def size(self) -> QSize:
        """The room that shows everything."""
        width = self.left + self.width * len(self.grid.columns) + self.right
        return QSize(round(width), round(self.top + self.height * len(self.grid.rows) + self.bottom))

    def cell(self, row: int, column: int, scroll: QPointF) -> QRectF:
        """Return where a cell is. Here and below, rows and columns are numbered as they stand on screen."""
        corner = QPointF(self.left + column * self.width, self.top + row * self.height) - scroll
        return QRectF(corner.x(), corner.y(), self.width, self.height)

    def at(self, point: QPointF, scroll: QPointF, room: QSize) -> tuple[int, int] | None:
        """Return the row and column under a point, with -1 for the labels."""
        x, y = point.x() - self.left, point.y() - self.top
        lean = min(y + 0.5 * self.em, 0) if self.slanted else 0
        row = -1 if y < 0 else int((y + scroll.y()) // self.height)
        column = -1 if x + lean < 0 else int((x + lean + scroll.x()) // self.width)
        inside = row < len(self.row_order) and column < len(self.grid.columns) and max(row, column) >= 0
        return (row, column) if inside and point.y() < room.height() - self.bottom else None

    def paint(self, painter: QPainter, room: QSize, scroll: QPointF, marked: tuple[int, int] | None) -> None:
        grid, colours = self.grid, theme.colours
        floor = min(room.height(), self.size.height()) - self.bottom
        area = QRectF(QPointF(self.left, self.top), QPointF(room.width(), floor + 1))
        rows = _visible(scroll.y(), area.height(), self.height, len(grid.rows))
        columns = _visible(scroll.x(), area.width(), self.width, len(grid.columns))
        gap = 1 if self.width > 6 else 0
        painter.save()
        painter.setFont(self.font)
        painter.setClipRect(area)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        shades: dict[int, QColor] = {}
        ink, faded = QPen(QColor(colours.text)), QPen(QColor(colours.muted))
        for row in rows:
            source = self.row_order[row]
            values = grid.values[source].tolist()
            for column in columns:
                value, box = values[column], self.cell(row, column, scroll)
                if (level := grid.levels[source][column]) not in shades:
                    shades[level] = self.shade(level / 100)
                if not grid.in_margin(source, column):
                    painter.fillRect(box.adjusted(0, 0, -gap, -1), shades[level])
                if self.numbers:
                    painter.setPen(ink if (value or level) and not grid.in_margin(source, column) else faded)
                    painter.drawText(
                        box, Align.AlignCenter, grid.texts.get((source, column), grid.text(value))
                    )
        painter.setPen(QPen(QColor(category(3)), 2, j=Qt.PenJoinStyle.MiterJoin))
        for source, column in grid.highlighted:
            painter.drawRect(self.cell(self.row_order.index(source), column, scroll).adjusted(1, 1, -2, -2))
        if marked:
            painter.setPen(QPen(QColor(colours.text), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(self.cell(*marked, scroll).adjusted(1, 1, -2, -2))

        painter.setClipRect(QRectF(0, self.top, self.left, area.height()))
        for row in rows:
            box = QRectF(0, self.cell(row, 0, scroll).top(), self.left - 0.4 * self.em, self.height)
            chosen = marked is not None and marked[0] == row
            self._label(painter, box, Align.AlignRight, grid.rows[self.row_order[row]], chosen)
        painter.setClipping(False)
        for column in columns if self.top else ():
            self._column_label(painter, column, scroll, marked is not None and marked[1] == column)
        if self.bottom:
            self._legend(painter, floor + 0.5 * self.em, room.width())
        painter.restore()

    def _label(self, painter: QPainter, box: QRectF, align: Align, text: str, chosen: bool) -> None:
        colour = theme.colours.accent if chosen else theme.colours.text
        write_in(painter, box, text, colour, align, Qt.TextElideMode.ElideMiddle)

    def _column_label(self, painter: QPainter, column: int, scroll: QPointF, chosen: bool) -> None:
        name, cell = self.grid.columns[column], self.cell(0, column, scroll)
        if cell.center().x() < self.left:
            return
        if not self.slanted:
            for above, line in enumerate(reversed(_two_lines(name) if self.folded else [name])):
                box = QRectF(cell.left(), self.top - (1.2 + above) * self.em, self.width, self.em)
                self._label(
                    painter, box.adjusted(-self.width, 0, self.width, 0), Align.AlignHCenter, line, chosen
                )
            return
        painter.save()
        painter.translate(cell.center().x() - 0.1 * self.em, self.top - 0.4 * self.em)
        painter.rotate(-45)
        self._label(painter, QRectF(0, -self.em / 2, self.label_room, self.em), Align.AlignLeft, name, chosen)
        painter.restore()

    def _legend(self, painter: QPainter, top: float, width: int) -> None:
        grid, em = self.grid, self.em
        low, high = grid.span
        ends, advance = (grid.text(low), grid.text(high)), self.metrics.horizontalAdvance
        title = "" if self._key_below else grid.key
        left = min(self.left, max(width - advance(f"{ends[0]}{ends[1]}     {title}") - 6 * em, 0))
        bar = QRectF(left + advance(ends[0]) + 0.3 * em, top + 0.25 * em, 5 * em, 0.5 * em)
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        weakest, strongest = grid.strengths(np.array(grid.span)).tolist()
        for strength in (weakest, 0, strongest):
            gradient.setColorAt((strength - weakest) / (strongest - weakest or 1), self.shade(strength))
        painter.fillRect(bar, gradient)
        painter.setPen(theme.colours.muted)
        painter.drawText(QRectF(left, top, bar.left(), em), Align.AlignVCenter, ends[0])
        rest = QRectF(bar.right() + 0.3 * em, top, width - bar.right() - 0.3 * em, em)
        write_in(painter, rest, f"{ends[1]}     {title}", theme.colours.muted)
        if self._key_below:
            painter.drawText(QRectF(0, top + em, width, em), Align.AlignCenter, grid.key)


def filling(grid: Grid, font: QFont, room: QSize, dense: bool, largest: float) -> GridLayout:
    """Return the layout in the largest type at which all of a grid can be read at a glance, as on a slide."""
    whole = []
    for scale in np.arange(largest, 0.55, -0.1).tolist():
        scaled = QFont(font)
        scaled.setPixelSize(max(round(scale * QFontInfo(font).pixelSize()), 6))
        layout = GridLayout(grid, scaled, room, dense, False, 6)
        if layout.numbers and layout.size.boundedTo(room) == layout.size:
            if not layout.slanted and layout.height >= 1.25 * layout.em and scale > 0.75:
                return layout
            whole.append(layout)
    return whole[0] if whole else GridLayout(grid, font, room, dense, False)


def _two_lines(name: str) -> list[str]:
    """Break a label at the space nearest to its middle."""
    spaces = [place for place, letter in enumerate(name) if letter == " "]
    cut = min(spaces, key=lambda place: abs(2 * place - len(name)), default=0)
    return [name[:cut], name[cut + 1 :]] if cut else [name]


def _visible(offset: float, room: float, step: float, count: int) -> range:
    return range(int(offset // step), min(count, math.ceil((offset + room) / step)))
