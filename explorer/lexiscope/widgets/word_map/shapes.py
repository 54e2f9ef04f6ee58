"""Painting dots and arrows, in pixels."""

import math

import numpy as np
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from lexiscope.widgets.print_styles import SHAPES
from lexiscope_engine.compute.arrays import Floats, Ints


def paint_dots(painter: QPainter, pixels: Floats, shades: Ints, palette: list[QColor], radius: float) -> None:
    """Draw true circles, with one call for all those of a colour."""
    width = max(round(4 * radius), 1) / 2
    for shade in np.unique(shades).tolist():  # Grey is -1, and so goes underneath.
        painter.setPen(QPen(palette[shade], width, c=Qt.PenCapStyle.RoundCap))
        painter.drawPointsNp(*np.ascontiguousarray(pixels[shades == shade].T, np.float64))


def paint_shapes(
    painter: QPainter, pixels: Floats, shades: Ints, palette: list[QColor], radius: float
) -> None:
    """Give each group a shape of its own, for print in which their colours may be lost."""
    painter.setPen(Qt.PenStyle.NoPen)
    for shade in np.unique(shades).tolist():
        shape, members = unit_shape(max(shade, 0)), shades == shade
        painter.setBrush(palette[shade])
        for x, y in pixels[members].tolist():
            painter.drawPath(QTransform(radius, 0, 0, radius, x, y).map(shape))


def unit_shape(number: int) -> QPainterPath:
    """Return the shape of a category, in the size that takes as much ink as a dot of radius 1."""
    shape: QPainterPath = Symbols[SHAPES[number % len(SHAPES)]]
    side = 2.1 * math.sqrt(0.79 / _filled(shape))
    return QTransform.fromScale(side, side).map(shape)


def _filled(shape: QPainterPath) -> float:
    """Return a shape's area, by the shoelace formula."""
    outline = shape.toFillPolygon(QTransform.fromScale(99, 99))  # Enlarged, or curves come out coarse.
    x, y = np.array([corner.toTuple() for corner in outline.toList()]).T / 99
    return float(abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2)


def stamp_dots(
    painter: QPainter, area: QRectF, pixels: Floats, shades: Ints, palette: list[QColor], radius: float
) -> None:
    """Write dots straight into an image. For 100,000 of them this is fifty times quicker than circles."""
    scale = painter.device().devicePixelRatioF()
    reach = math.ceil(radius * scale)
    width, height = (math.ceil(side * scale) + 2 * reach + 1 for side in (area.width(), area.height()))
    canvas = np.zeros(width * height, np.uint32)
    centres = (
        ((pixels[:, 1] * scale).astype(np.intp) + reach) * width
        + (pixels[:, 0] * scale).astype(np.intp)
        + reach
    )
    across, down = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
    cover = np.rint(3 * np.clip(radius * scale + 0.5 - np.hypot(across, down), 0, 1))
    for thirds in (1, 2, 3):  # Soft rims first, so that they never cover another dot's middle.
        inks = [colour.alpha() * thirds // 3 << 24 | colour.rgb() & 0xFFFFFF for colour in palette]
        ink = np.array(inks, np.uint32)[shades]
        for offset in (down * width + across)[cover == thirds].tolist():
            canvas[centres + offset] = ink
    image = QImage(canvas.data, width, height, QImage.Format.Format_ARGB32)
    image.setDevicePixelRatio(scale)
    painter.drawImage(QPointF(-reach / scale, -reach / scale), image)


def inside(outline: list[QPointF], pixels: Floats) -> Ints:
    """Return the numbers of the pixels within an outline, by painting it and looking each one up."""
    polygon = QPolygonF(outline)
    bounds = polygon.boundingRect().toAlignedRect().adjusted(0, 0, 1, 1)
    mask = QImage(bounds.size(), QImage.Format.Format_Grayscale8)
    mask.fill(0)
    with QPainter(mask) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.white)
        painter.drawPolygon(polygon.translated(-QPointF(bounds.topLeft())), Qt.FillRule.WindingFill)
    x, y = (pixels - (bounds.left(), bounds.top())).T
    near = np.flatnonzero((x >= 0) & (y >= 0) & (x < bounds.width()) & (y < bounds.height()))
    filled = np.frombuffer(mask.constBits(), np.uint8).reshape(bounds.height(), -1)
    return near.compress(filled[y[near].astype(np.intp), x[near].astype(np.intp)])
