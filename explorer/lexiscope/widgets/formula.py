"""Typeset mathematics."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import tostring

from PySide6.QtCore import QEvent, QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy

from lexiscope.widgets.drawing import Drawing
from lexiscope.widgets.theme import theme
from lexiscope_engine.errors import LexiscopeError

_SIZE = 20
_LONGEST = 2000
_INK = "#010203"
_lock = threading.Lock()


class Equation(NamedTuple):
    """Sizes are in multiples of the type size."""

    latex: str
    svg: str
    width: float
    ascent: float
    descent: float

    def coloured(self, colour: str) -> str:
        return self.svg.replace(_INK, colour)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        QSvgRenderer(self.coloured(theme.colours.text).encode()).render(painter, box)


@lru_cache(512)
def typeset(latex: str, inline: bool = False) -> Equation:
    """Lay out LaTeX. This takes tens of milliseconds, so call it in a job."""
    if len(latex) > _LONGEST:
        raise LexiscopeError(f"A formula may have {_LONGEST:,} characters. Split it in two.")
    with _lock:
        import ziamath

        ziamath.config.svg2 = False  # Qt cannot follow the references that SVG 2 allows.
        try:
            svg = ziamath.Latex(latex, size=_SIZE, color=_INK, inline=inline).svgxml()
        except Exception as error:  # Its parser and layout have no common kind of error for bad LaTeX.
            raise LexiscopeError(f"“{latex}” is not LaTeX that can be typeset. Check its braces.") from error

    # Otherwise Qt's SVG and PDF writers outline every glyph, which makes it bold.
    svg.attrib |= {"stroke": "#000", "stroke-opacity": "0"}

    _, top, width, height = (float(number) / _SIZE for number in svg.attrib["viewBox"].split())
    return Equation(latex, tostring(svg, encoding="unicode"), width, -top, height + top)


class Formula(Drawing):
    """Equations, set one after another like words and wrapped to the width. They follow the widget's font.

    They shrink rather than be cut off.
    """

    def __init__(self, title: str = "Formula") -> None:
        super().__init__(title)
        self.equations: Sequence[Equation] = ()
        self._scale = 1.15
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def set_equations(self, equations: Sequence[Equation]) -> None:
        self.equations = equations
        self.setAccessibleDescription("\n".join(equation.latex for equation in equations))
        self.updateGeometry()
        self.update()

    def fill_room(self, fills: bool) -> None:
        """Set the equations large, as on a slide."""
        if (scale := 1.6 if fills else 1.15) != self._scale:
            self._scale = scale
            self.updateGeometry()

    def heightForWidth(self, width: int) -> int:
        return max(round(_bottom(self._arrange(width, self._size))) + 1, self.minimumSizeHint().height())

    def sizeHint(self) -> QSize:
        width = round(max((equation.width for equation in self.equations), default=1) * self._size) + 1
        return QSize(width, self.heightForWidth(width))

    def minimumSizeHint(self) -> QSize:
        return QSize(40, 20)

    def printed_width(self) -> int:
        return round(max((box.right() for box in self._arrange(self.width(), self._size)), default=0))

    def draw(self, painter: QPainter) -> None:
        size = self._size
        while _bottom(boxes := self._arrange(self.width(), size)) > self.height() and size > 5:
            size *= 0.96
        for equation, box in zip(self.equations, boxes, strict=True):
            equation.paint(painter, box)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.updateGeometry()

    @property
    def _size(self) -> float:
        return self.fontInfo().pixelSize() * self._scale

    def _arrange(self, width: int, size: float) -> list[QRectF]:
        """Return each equation's box. Those on one line share a baseline."""
        size = min(size, width / max((equation.width for equation in self.equations), default=1))
        lines: list[list[tuple[float, Equation]]] = []
        x = 0.0
        for equation in self.equations:
            if not lines or x + equation.width * size > width:
                lines.append([])
                x = 0.0
            lines[-1].append((x, equation))
            x += (equation.width + 1.5) * size
        boxes, top = [], 0.0
        for line in lines:
            baseline = top + size * max(equation.ascent for _, equation in line)
            for x, each in line:
                height = (each.ascent + each.descent) * size
                boxes.append(QRectF(x, baseline - each.ascent * size, each.width * size, height))
            top = _bottom(boxes) + 0.45 * size
        return boxes


def _bottom(boxes: Sequence[QRectF]) -> float:
    return max((box.bottom() for box in boxes), default=0)
