"""A figure set for print: laid out afresh at its size on paper, so that its type is never shrunk with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QWidget

from lexiscope.widgets.theme import Paper, theme

ONE_COLUMN, TWO_COLUMNS = 8.5, 17.0
"""The widths that journals ask for, in centimetres."""
_CM_AN_INCH = 2.54
_FEWEST_LINES = 16
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignLeft


@dataclass(frozen=True)
class Design:
    width: float = TWO_COLUMNS
    height: float = 0.0
    """In centimetres, like the width. With 0 the figure takes what it needs."""
    points: float = 8.0
    title: str = ""
    legend: bool = True
    grey: bool = False


class Plate:
    """A `Figure` for as long as the `plate` block that made it lasts.

    A widget may define `printed_height()`, to say how tall it had best be at the width that it was given,
    and `printed_width()`, if it may not fill that width.
    """

    def __init__(self, figure: Any, design: Design, usual_height: int) -> None:
        self._figure, self.design = figure, design
        width, height = (_pixels(figure, each) for each in (design.width, design.height))
        self._bold = QFont(figure.font())
        self._bold.setBold(True)
        text = QFontMetrics(self._bold).boundingRect(QRect(0, 0, width, 0), _WRAPPED, design.title)
        self._top = (text.height() + 4) * bool(design.title)
        room = QSize(width, max(height - self._top, 20) if height else usual_height)
        self._lay_out(room)
        if not height and hasattr(figure, "printed_height"):
            self._lay_out(QSize(width, figure.printed_height()))
        elif height and (key := figure.figure_size().height() - figure.height()) > 0:
            self._lay_out(room - QSize(0, min(key, room.height() // 2)))  # It adds a key below itself.
        drawn = figure.figure_size()
        self._scale = min(1, width / drawn.width(), room.height() / drawn.height() if height else 1)
        if not height and hasattr(figure, "printed_width"):
            width = min(width, max(figure.printed_width(), text.width()) + 2)
        self._size = QSize(width, height or self._top + round(self._scale * drawn.height()))

    def _lay_out(self, size: QSize) -> None:
        self._figure.setFixedSize(size.expandedTo(self._figure.minimumSizeHint()))

    @property
    def points(self) -> float:
        """The size of the type as printed. A table that cannot be set any tighter is scaled down to fit."""
        return float(self.design.points * self._scale * getattr(self._figure, "figure_scale", 1))

    @property
    def centimetres(self) -> QSizeF:
        return QSizeF(self._size) * (_CM_AN_INCH / self.logicalDpiY())

    def logicalDpiY(self) -> int:
        return int(self._figure.logicalDpiY())

    def figure_size(self) -> QSize:
        return self._size

    def paint_figure(self, painter: QPainter) -> None:
        painter.save()
        painter.setFont(self._bold)
        painter.setPen(theme.colours.text)
        painter.drawText(QRect(0, 0, self._size.width(), self._top), _WRAPPED, self.design.title)
        painter.translate(0, self._top)
        painter.scale(self._scale, self._scale)
        self._figure.paint_figure(painter)
        painter.restore()


@contextmanager
def plate(figure: Any, design: Design) -> Iterator[Plate]:
    """Borrow a figure from the window, and put it back before the window is next painted."""
    lines = max(figure.height() / figure.fontMetrics().height(), _FEWEST_LINES)
    with _restored(figure), theme.on_paper(Paper(design.grey, design.legend)):
        font = QFont(figure.font())
        font.setPointSizeF(design.points)
        figure.setFont(font)
        width, line = _pixels(figure, design.width), figure.fontMetrics().height()
        usual = round(min(lines * line, max(0.66 * width, 22 * line)))
        yield Plate(figure, design, needed if (needed := figure.heightForWidth(width)) > 0 else usual)


def _pixels(figure: QWidget, centimetres: float) -> int:
    return round(centimetres / _CM_AN_INCH * figure.logicalDpiY())


@contextmanager
def _restored(widget: QWidget) -> Iterator[None]:
    font = widget.font() if widget.testAttribute(Qt.WidgetAttribute.WA_SetFont) else QFont()
    size, least, most = widget.size(), widget.minimumSize(), widget.maximumSize()
    if hold := getattr(widget, "hold_view", None):
        hold()
    try:
        yield
    finally:
        widget.setFont(font)
        widget.setMinimumSize(least)
        widget.setMaximumSize(most)
        widget.resize(size)
        widget.updateGeometry()
