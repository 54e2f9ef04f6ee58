"""The slices drawn over the amount of text at each time, with boundaries that can be dragged."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from lexiscope.views.change.colours import slice_colours
from lexiscope.widgets.drawing import Drawing
from lexiscope.widgets.painting import Align, write_at
from lexiscope.widgets.theme import theme, tint
from lexiscope.widgets.wording import short_count
from lexiscope_engine.analysis.change.slices import Slicing, weakness
from lexiscope_engine.curation.periods import MOST_SLICES, Period, Timeline, days_of, steps_of
from lexiscope_engine.wording import counted

_REACH = 7
_MARGIN = 5


class Band(NamedTuple):
    name: str
    period: Period
    tokens: int
    documents: int

    @property
    def size(self) -> str:
        return f"{counted(self.tokens, 'token')} in {counted(self.documents, 'document')}"


class SliceHistogram(Drawing):
    """Groups are drawn as if each were a day, and cannot be dragged."""

    edited = Signal(object)
    """The new periods, once a gesture is over."""
    resized = Signal()
    """The slices changed, perhaps in the middle of a drag."""

    def __init__(self) -> None:
        super().__init__("Slices")
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.bands: list[Band] = []
        self.timeline: Timeline | None = None
        self._bars: list[tuple[Period, int]] = []
        self._held: int | None = None
        self._before: list[Band] = []

    def show_periods(self, timeline: Timeline, periods: list[Period]) -> None:
        if timeline is not self.timeline:
            steps, tokens = timeline.bars()
            extents = map(Period, *(days_of(each, timeline.grain).tolist() for each in (steps, steps + 1)))
            self.timeline, self._bars = timeline, list(zip(extents, tokens.tolist(), strict=True))
        self._show([Band(period.name, period, *timeline.sizes(period)) for period in periods])

    def show_groups(self, slicing: Slicing) -> None:
        self.timeline = None
        self._bars = [(Period(at, at + 1), tokens) for at, tokens in enumerate(slicing.tokens.tolist())]
        sizes = zip(slicing.names, self._bars, slicing.documents.tolist(), strict=True)
        self._show([Band(name, at, tokens, documents) for name, (at, tokens), documents in sizes])

    def _show(self, bands: list[Band]) -> None:
        self.bands = bands
        self.resized.emit()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, round(self.fontMetrics().height() * 3.7))

    def x_of(self, day: float) -> float:
        """Return where a day begins."""
        first, stop = self._bars[0][0].start, self._bars[-1][0].stop
        return _MARGIN + (self.width() - 2 * _MARGIN) * (min(max(day, first), stop) - first) / (stop - first)

    def _cut_at(self, x: float, timeline: Timeline) -> int:
        """Return the nearest start of a year, month or day."""
        first, stop = self._bars[0][0].start, self._bars[-1][0].stop
        day = first + (stop - first) * min(max((x - _MARGIN) / (self.width() - 2 * _MARGIN), 0), 1)
        step = steps_of(int(day), timeline.grain)
        return min((int(days_of(step + n, timeline.grain)) for n in (0, 1)), key=lambda cut: abs(cut - day))

    def _edges(self) -> list[int]:
        """Return the days on which a period begins, or that follow one's end."""
        return sorted({edge for band in self.bands for edge in band.period})

    def _edge_at(self, x: float) -> int | None:
        if self.timeline is None or not self.bands:
            return None
        nearest = min(self._edges(), key=lambda edge: abs(self.x_of(edge) - x))
        return nearest if abs(self.x_of(nearest) - x) <= _REACH else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held, self._before = self._edge_at(event.position().x()), self.bands

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, held = event.position().x(), self._held
        near = held is not None or self._edge_at(x) is not None
        self.setCursor(Qt.CursorShape.SplitHCursor if near else Qt.CursorShape.ArrowCursor)
        if held is not None and self.timeline is not None:
            to, grain = self._cut_at(x, self.timeline), self.timeline.grain
            for edge in self._edges():  # A boundary stops a step short of the next.
                if edge < held:
                    to = max(to, min(int(days_of(steps_of(edge, grain) + 1, grain)), held))
                elif edge > held:
                    to = min(to, max(int(days_of(steps_of(edge - 1, grain), grain)), held))
            self._held = to
            moved = [Period(*(to if edge == held else edge for edge in band.period)) for band in self.bands]
            self.show_periods(self.timeline, moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, None
        if held is not None and self.bands != self._before:
            self.edited.emit([band.period for band in self.bands])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Take away the boundary under the pointer, or put one there."""
        if self.timeline is None:
            return
        edge, cut = self._edge_at(event.position().x()), self._cut_at(event.position().x(), self.timeline)
        periods: list[Period] = []
        for start, stop in (band.period for band in self.bands):
            if periods and start == edge == periods[-1].stop:
                periods[-1] = Period(periods[-1].start, stop)
            elif edge is None and start < cut < stop:
                periods += [Period(start, cut), Period(cut, stop)]
            else:
                periods.append(Period(start, stop))
        if len(periods) != len(self.bands) and 2 <= len(periods) <= MOST_SLICES:
            self.edited.emit(periods)

    def tip_at(self, point: QPointF) -> str:
        lines = [f"{band.name}: {band.size}" for band in self.bands if self._area(band).contains(point)]
        lines += ["Drag a boundary to move it. Double-click to add or remove one."] if self.timeline else []
        return "\n".join(lines)

    def table(self) -> tuple[list[str], list[list[object]]]:
        return ["slice", "words", "documents"], [
            [band.name, band.tokens, band.documents] for band in self.bands
        ]

    def _area(self, band: Band) -> QRectF:
        left = self.x_of(band.period.start)
        return QRectF(left, 0, self.x_of(band.period.stop) - left, self.height())

    def draw(self, painter: QPainter) -> None:
        if not self._bars:
            return
        colours, line = slice_colours(len(self.bands), self.timeline is not None), self.fontMetrics().height()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for band, colour in zip(self.bands, colours, strict=True):
            painter.fillRect(self._area(band), tint(colour, 0.1))
        tallest, room = max(tokens for _, tokens in self._bars) or 1, self.height() - 1.35 * line
        for bar_period, tokens in self._bars:
            owners = (
                colour
                for band, colour in zip(self.bands, colours, strict=True)
                if band.period.start <= bar_period.start < band.period.stop
            )
            left, height = self.x_of(bar_period.start), room * tokens / tallest
            width = self.x_of(bar_period.stop) - left
            bar = QRectF(left + width * 0.1, self.height() - height, max(width * 0.8, 1), height)
            painter.fillRect(bar, tint(next(owners, theme.colours.faint), 0.75))
        self._paint_captions(painter, line)
        if theme.paper and self.timeline is not None:  # On screen, the size of one bar is of no interest.
            top, step = self.height() - room, {"Y": "year", "M": "month", "D": "day"}[self.timeline.grain]
            painter.setPen(QPen(QColor(theme.colours.faint), 1, Qt.PenStyle.DotLine))
            painter.drawLine(QPointF(_MARGIN, top), QPointF(self.width() - _MARGIN, top))
            scale = f"{counted(tallest, 'token')} in a {step}"
            write_at(
                painter, QPointF(2 * _MARGIN, top + 0.6 * line), scale, theme.colours.muted, Align.AlignLeft
            )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for edge in self._edges() if self.timeline is not None else ():
            x, colour = self.x_of(edge), theme.colours.accent if edge == self._held else theme.colours.muted
            painter.setPen(QPen(QColor(colour), 1))
            painter.drawLine(QPointF(x, 0), QPointF(x, self.height()))
            painter.setBrush(QColor(theme.colours.background))
            if not theme.paper:
                painter.drawRoundedRect(QRectF(x - 3, line * 1.5, 6, line), 3, 3)

    def _paint_captions(self, painter: QPainter, line: int) -> None:
        """Say as much of each slice as fits."""
        metrics = self.fontMetrics()
        for band in self.bands:
            area = self._area(band)
            tokens = short_count(band.tokens)
            captions = [f"{band.name} · {band.size}", f"{band.name} · {tokens} tokens", band.name]
            if self.timeline is not None:
                first = band.period.ends[0]
                captions += [str(first), f"’{first % 100:02}" if isinstance(first, int) else first[5:]]
            fitting = (text for text in captions if metrics.horizontalAdvance(text) < area.width() - 4)
            caption = next(
                fitting, metrics.elidedText(band.name, Qt.TextElideMode.ElideRight, int(area.width()) - 4)
            )
            painter.setPen(
                theme.colours.error if weakness(band.tokens, band.documents) else theme.colours.text
            )
            painter.drawText(
                QRectF(area.left(), 2, area.width(), line), Qt.AlignmentFlag.AlignCenter, caption
            )
