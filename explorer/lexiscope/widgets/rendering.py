"""Paints a figure on a white ground, as PNG, SVG or PDF."""

import re
from pathlib import Path
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, qGray
from PySide6.QtSvg import QSvgGenerator

from lexiscope.widgets.theme import theme
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.files.atomic import replacing

FIGURE_FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
DOTS_AN_INCH = 300
_TOO_LARGE = "There is not enough memory for a picture of this size. Save it as SVG or PDF."
_SVG_COLOUR = re.compile(rb'(?<=[ ])((?:fill|stroke|stop-color)=")(#[0-9a-f]{6})')
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")


@runtime_checkable
class Figure(Protocol):
    """A widget that exports as a picture. Its accessible name is its title."""

    def paint_figure(self, painter: QPainter) -> None:
        """Draw from (0, 0) to `figure_size()`, in the present `theme.colours`."""

    def figure_size(self) -> QSize: ...

    def logicalDpiY(self) -> int: ...


class MemoryFile(QBuffer):
    """What Qt's writers write to, so that a file is put in place only once it is whole."""

    def __init__(self) -> None:
        super().__init__()
        self.open(QBuffer.OpenModeFlag.WriteOnly)

    def __bytes__(self) -> bytes:
        return bytes(self.data().data())


def figure_image(figure: Figure, scale: float = 0) -> QImage:
    """Paint a figure so many times as fine as the screen or, by default, as fine as print."""
    scale = scale or DOTS_AN_INCH / figure.logicalDpiY()
    image = QImage(figure.figure_size() * scale, QImage.Format.Format_RGB32)
    if image.isNull():  # Qt's way to say that it could not allocate one.
        raise LexiscopeError(_TOO_LARGE)
    image.setDevicePixelRatio(scale)  # Unlike a painter's scale, this also enlarges legends and thin lines.
    _paint(figure, image)
    image.setDevicePixelRatio(1)
    if theme.grey:
        image = image.convertToFormat(QImage.Format.Format_Grayscale8)
    image.setDotsPerMeterX(round(figure.logicalDpiY() * scale / 0.0254))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def figure_svg(figure: Figure, title: str = "figure") -> bytes:
    file, size, drawing = MemoryFile(), figure.figure_size(), QSvgGenerator()
    drawing.setOutputDevice(file)
    drawing.setSize(size)
    drawing.setViewBox(QRectF(0, 0, size.width(), size.height()))
    drawing.setResolution(figure.logicalDpiY())
    drawing.setTitle(title)
    drawing.setDescription("Made with Lexiscope")
    _paint(figure, drawing)
    svg = _NOT_XML.sub(b"", bytes(file))
    return _SVG_COLOUR.sub(_in_grey, svg) if theme.grey else svg


def _in_grey(colour: re.Match[bytes]) -> bytes:
    return colour[1] + b"#" + b"%02x" % qGray(QColor(colour[2].decode()).rgb()) * 3


def _figure_pdf(figure: Figure) -> bytes:
    document = pdf_writer(file := MemoryFile(), figure.logicalDpiY())
    inches = QSizeF(figure.figure_size()) / figure.logicalDpiY()
    document.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    document.setPageMargins(QMarginsF())
    if theme.grey:
        document.setColorModel(QPdfWriter.ColorModel.Grayscale)
    _paint(figure, document)
    return bytes(file)


def pdf_writer(file: MemoryFile, dots_an_inch: int) -> QPdfWriter:
    document = QPdfWriter(file)
    document.setResolution(dots_an_inch)
    document.setCreator("Lexiscope")
    return document


def _paint(figure: Figure, device: QPaintDevice) -> None:
    with QPainter(device) as painter, theme.on_paper():
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        size = figure.figure_size()
        painter.fillRect(0, 0, size.width() + 1, size.height() + 1, theme.colours.background)
        figure.paint_figure(painter)


def rendered(figure: Figure, path: Path) -> QImage | bytes:
    """Paint a figure for a file. Only the GUI thread can do this."""
    match path.suffix.lower():
        case ".png":
            return figure_image(figure)
        case ".svg":
            return figure_svg(figure, path.stem)
        case ".pdf":
            return _figure_pdf(figure)
    raise LexiscopeError(f"{path.name}: a figure is saved as {', '.join(FIGURE_FORMATS)}.")


def write_rendered(drawn: QImage | bytes, path: Path) -> None:
    """Compressing a picture takes longer than painting it, and can be left to a worker."""
    data = encoded(drawn, "png") if isinstance(drawn, QImage) else drawn
    with replacing(path) as draft:
        draft.write_bytes(data)


def encoded(image: QImage, kind: str, quality: int = -1) -> bytes:
    """Return an image as the bytes of a “png” or “jpeg” file."""
    if not image.save(file := MemoryFile(), kind, quality):  # type: ignore[call-overload]
        raise LexiscopeError(_TOO_LARGE)
    return bytes(file)
