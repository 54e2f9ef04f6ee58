"""What the colours of a map mean, and the legend that says so."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QLinearGradient, QPainter

from lexiscope.widgets.colours import gradient, mix, solid
from lexiscope.widgets.painting import fill_rounded, write_in
from lexiscope.widgets.theme import category, theme, tint
from lexiscope_engine.compute.arrays import Floats, Ints

_SHADES = 17


@dataclass(frozen=True, eq=False)
class Groups:
    """Point i is in group `members[i]`, or in none if that is -1. Only named groups are in the legend."""

    members: Ints | Sequence[int]
    names: Sequence[str] = ()
    title: str = ""
    colours: Sequence[str] = ()
    """By default, the theme's categories. See `solid`."""
    legend_on_screen: bool = True
    """A figure in print has its legend in any case."""

    @cached_property
    def index(self) -> Ints:
        return np.asarray(self.members, np.intp)

    @property
    def shaped(self) -> bool:
        """Whether print tells the groups apart by shape. A legend may instead be a key to lines."""
        return bool(self.names) and self.index.max(initial=-1) >= 0

    def palette(self) -> list[str]:
        count = max(len(self.names), int(self.index.max(initial=0)) + 1)
        return [*map(solid, self.colours or map(category, range(count))), theme.colours.faint]


@dataclass(frozen=True, eq=False)
class Ramp:
    """Shades for a number. `low` and `high` caption the two ends, and NaN is grey. No title, no legend."""

    values: Floats
    title: str
    low: str
    high: str
    kind: Literal["ordered", "strength", "diverging"] = "ordered"
    """Strength fades towards the low end. Diverging runs from orange through grey to blue."""
    span: tuple[float, float] | None = None
    """The values at the two ends; by default the least and the greatest."""

    @classmethod
    def of_years(cls, years: Floats) -> "Ramp":
        return cls(years, "Year", f"{np.nanmin(years):.0f}", f"{np.nanmax(years):.0f}")

    @classmethod
    def about_zero(cls, values: Floats, title: str = "", low: str = "", high: str = "") -> "Ramp":
        """Return diverging shades, on which a few extreme values do not leave all the others grey."""
        reach = float(np.quantile(np.abs(values), 0.96))
        return cls(values, title, low, high, "diverging", (-reach, reach))

    @cached_property
    def index(self) -> Ints:
        known = np.isfinite(self.values)
        values = self.values[known] if known.any() else np.zeros(1)
        low, high = self.span or (values.min(), values.max())
        shade = np.clip((np.where(known, self.values, low) - low) / (high - low or 1), 0, 1) * (_SHADES - 1)
        return np.where(known, np.rint(shade), -1).astype(np.intp)

    def palette(self) -> list[str]:
        colours = theme.colours
        grey = colours.faint if colours.dark else mix(colours.outline, colours.faint, 0.4)
        stops = {
            "ordered": ["#e6b400", "#35b779", "#2a8fbd", "#8f7ae5" if colours.dark else "#5b34a8"],
            "strength": [grey, "#4db3e0", colours.accent, "#ff7ad9" if colours.dark else "#a1128c"],
            "diverging": [category(1), grey, category(0)],
        }[self.kind]
        stops = ["#d4d4d4", "#000000"] if theme.grey else stops
        return [*gradient(stops, _SHADES), colours.faint]


Colouring: TypeAlias = Groups | Ramp


class Legend:
    """Sits in the top right corner of `area` or, where that is too narrow for it, across the top."""

    def __init__(self, colouring: Colouring, metrics: QFontMetricsF, area: QRectF) -> None:
        self._colouring, self._columns = colouring, 1
        self._line = line = metrics.height() * 1.25
        if isinstance(colouring, Ramp):
            self._rows = [""] * 2 if colouring.title else []
            wanted = max(metrics.horizontalAdvance(f"{colouring.low}    {colouring.high}"), 6 * line)
        else:
            self._rows = list(colouring.names)
            wanted = max(map(metrics.horizontalAdvance, self._rows), default=0) + 0.8 * line
        width = max(wanted, metrics.horizontalAdvance(colouring.title)) + 14
        lines = max(int(area.height() / line) - 2, 2)
        if theme.paper and width > area.width() / 4:  # On screen a cut name can be looked up.
            self._line = line = metrics.height()
            self._columns = 1 if isinstance(colouring, Ramp) else max(int(area.width() / (wanted + 4)), 1)
            width, lines = area.width(), max(lines // 2, 2)
        else:
            width = min(width, area.width() / 3)
        if len(self._rows) > (room := lines * self._columns):
            self._rows[room - 1 :] = [f"and {len(self._rows) - room + 1} more"]
        self._top = area.top() + 4 + line * bool(colouring.title)
        bottom = self._top + line * -(-len(self._rows) // self._columns) + 4
        box = QRectF(area.right() - width, area.top(), width, bottom - area.top())
        wanted_here = theme.paper or isinstance(colouring, Ramp) or colouring.legend_on_screen
        self.box = box if self._rows and theme.legends and wanted_here else QRectF()

    def group_at(self, place: QPointF) -> int | None:
        row = int((place.y() - self._top) // self._line)
        listed = isinstance(self._colouring, Groups) and self.box.contains(place)
        return row if listed and 0 <= row < len(self._rows) else None

    def paint(self, painter: QPainter, paint_dots: Callable[..., None]) -> None:
        if self.box.isEmpty():
            return
        colouring, line, palette = self._colouring, self._line, self._colouring.palette()
        fill_rounded(painter, self.box, tint(theme.colours.background, 0.92), 6)
        row = QRectF(self.box.left() + 8, self._top, self.box.width() - 12, line)
        write_in(painter, row.translated(0, -line), colouring.title, theme.colours.muted)
        if isinstance(colouring, Ramp):
            shades = QLinearGradient(row.topLeft(), row.topRight())
            shades.setStops([(at / (_SHADES - 1), QColor(shade)) for at, shade in enumerate(palette[:-1])])
            painter.fillRect(row.adjusted(0, 0.3 * line, 0, -0.25 * line), shades)
            ends = row.translated(0, 0.9 * line)
            write_in(painter, ends, colouring.low, theme.colours.text)
            write_in(painter, ends, colouring.high, theme.colours.text, Qt.AlignmentFlag.AlignRight)
            return
        row.setWidth((self.box.width() - 8) / self._columns)
        inks = list(map(QColor, palette))
        for group, name in enumerate(self._rows):
            down, across = divmod(group, self._columns)
            cell = row.translated(across * row.width(), down * line)
            if name == colouring.names[group]:
                dot = np.array([[cell.left() + line / 4, cell.center().y()]])
                paint_dots(painter, dot, np.array([group]), inks, line / 4.5)
            write_in(painter, cell.adjusted(0.8 * line, 0, 0, 0), name, theme.colours.text)
