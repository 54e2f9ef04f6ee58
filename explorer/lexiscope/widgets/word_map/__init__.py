"""A scatter plot of labelled points. It knows nothing of embeddings: the points may be anything."""

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication, QToolTip

from lexiscope.widgets.basics import plain_tip
from lexiscope.widgets.word_map.camera import ZoomingPlot
from lexiscope.widgets.word_map.colouring import Colouring, Groups, Ramp
from lexiscope.widgets.word_map.marks import Line, Mark, Place, point_at
from lexiscope.widgets.word_map.picture import Picture
from lexiscope.widgets.word_map.shapes import inside
from lexiscope_engine.compute.arrays import Floats, Ints

if TYPE_CHECKING:
    from lexiscope_engine.analysis.maps.regions import Level

__all__ = ["Colouring", "Groups", "Line", "Mark", "Ramp", "WordMap"]

_MOVE_SECONDS = 0.55
_MOST_GLIDING = 20_000  # Redrawing more without a pause would starve the job that is laying them out.


class WordMap(ZoomingPlot):
    """Call `set_points`, and then any of `set_marks`, `set_lines`, `set_colours` and `set_selection`.

    Drag or arrow keys pan; the wheel, + and - zoom; Home or a double click shows everything.
    """

    word_clicked = Signal(str)
    """A point or mark with a label was clicked."""
    point_clicked = Signal(int)
    selected = Signal(object)
    """The numbers of the points that were lassoed (Shift-drag), or whose group was clicked in the legend."""

    def __init__(self, title: str, x: str = "", y: str = "", *, lasso: bool = False) -> None:
        super().__init__(title)
        self._can_lasso, self._lassoing, self._leads = lasso, False, False
        self._hover: Callable[[int], str] | None = None
        self._pressed: QPointF | None = None
        self._to: Floats = np.zeros((0, 2))
        self._from: Floats = self._to
        self._set_off = 0.0
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._advance)
        self.picture = Picture(self._box)
        self._box.sigResized.connect(self._resized)
        self._box.sigRangeChanged.connect(self._redraw)
        self.set_axis_titles(x, y)

    def set_points(
        self,
        positions: Floats,
        labels: Sequence[str] = (),
        colours: Colouring | None = None,
        *,
        hover: Callable[[int], str] | None = None,
        animate: bool = False,
    ) -> None:
        """Replace the whole picture. Earlier points get their labels first; an empty label is none.

        With `animate`, as many points as before glide over, and the zoom is kept.
        """
        picture, self._hover = self.picture, hover
        picture.labels = labels
        picture.marks, picture.lines, picture.selection, picture.hovered = (), (), None, None
        picture.regions = ()
        gliding = animate and len(positions) == len(self._to)
        self._fitted |= not gliding
        self.move_points(positions, animate=gliding)
        self.set_colours(colours)

    def move_points(self, positions: Floats, *, animate: bool = True) -> None:
        """Give the same points new positions. Marks and lines that are tied to points go with them."""
        picture, positions = self.picture, np.nan_to_num(np.asarray(positions, float).reshape(-1, 2))
        self._timer.stop()
        self._from, self._to = picture.positions, positions
        picture.positions, picture.steady = positions, False
        if animate and 1 < len(positions) <= _MOST_GLIDING and self.isVisible():
            if not self._has_axes:  # Layouts differ in scale, which means nothing.
                centred = self._from - self._from.mean(axis=0)
                self._from = centred * (positions.std() / (centred.std() or 1)) + positions.mean(axis=0)
            picture.positions, picture.steady, self._set_off = self._from, True, time.monotonic()
            self._timer.start()
        self._changed()

    def set_colours(self, colours: Colouring | None) -> None:
        self.picture.colouring = colours or Groups(np.zeros(len(self._to), np.intp))
        self._changed()

    def set_marks(self, marks: Sequence[Mark]) -> None:
        self.picture.marks, self.picture.hovered = marks, None
        self._changed()

    def set_lines(self, lines: Sequence[Line]) -> None:
        self.picture.lines = lines
        self._changed()

    def set_selection(self, points: Ints | Sequence[int] | None) -> None:
        """Fade all other points, and label only these. None shows all alike."""
        self.picture.selection = None if points is None else np.isin(np.arange(len(self._to)), points)
        self._changed()

    def set_regions(self, levels: Sequence["Level"]) -> None:
        """Name parts of the picture. Zooming in, as a click on a name does, brings those of later levels."""
        self.picture.regions = levels
        self._changed()

    def set_lassoing(self, lassoing: bool) -> None:
        """Make a plain drag draw a lasso, or pan again."""
        self._lassoing = lassoing
        self._point_at(None)

    @property
    def points(self) -> Floats:
        """Where the points are, or will come to rest."""
        return self._to

    @property
    def moving(self) -> bool:
        return self._timer.isActive()

    def fit(self) -> None:
        super().fit()
        picture = self.picture
        places = [mark.at for mark in picture.marks] + [at for line in picture.lines for at in line.through]
        others = np.array([at for at in places if point_at(at) is None]).reshape(-1, 2)
        margin = picture.unit * np.array([2 if len(self._to) > 100 else 4, 1.6])
        self.frame(np.concatenate([self._to, others]), margin, picture.legend().box.size())

    def bring_into_view(self, place: Place) -> None:
        self.reveal(self.picture.position(place))

    def restyle(self) -> None:
        super().restyle()
        self.picture.set_font(self.font())
        self._changed()

    def printed_height(self) -> int:
        """A legend across the top must not take the map's room."""
        legend = self.picture.legend().box
        return int(self.height() + 0.7 * legend.height() * (legend.width() > self.width() / 2))

    def paint_figure(self, painter: QPainter) -> None:
        if self.moving:
            self._set_off = 0
            self._advance()
        super().paint_figure(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            return  # It opens the export menu, and must not also stretch the picture.
        self._pressed = self._pixel(event)
        if self._can_lasso and (self._lassoing or event.modifiers() & Qt.KeyboardModifier.ShiftModifier):
            self.picture.lasso = [self._pressed]
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.picture.lasso:
            self.picture.lasso.append(self._pixel(event))
            self.picture.update()
        elif event.buttons():
            super().mouseMoveEvent(event)
        else:
            picture, place = self.picture, self._pixel(event)
            item, named = picture.item_at(place), picture.region_at(place) is not None
            leads = named or (self._can_lasso and picture.legend().group_at(place) is not None)
            if item != picture.hovered or leads != self._leads:
                self._point_at(item, leads)
                tip = "Click to look closer" if named else self.hover_text(item)
                QToolTip.showText(event.globalPosition().toPoint(), plain_tip(tip), self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        picture, place = self.picture, self._pixel(event)
        pressed, self._pressed, lasso, picture.lasso = self._pressed, None, picture.lasso, []
        if pressed is None:
            return
        if not lasso:
            super().mouseReleaseEvent(event)
        if max((at - pressed).manhattanLength() for at in [*lasso, place]) < QApplication.startDragDistance():
            self._click(place)
        elif lasso:
            self.selected.emit(inside(lasso, picture.pixels(picture.positions)))
        picture.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.picture.item_at(self._pixel(event)) is None:
            self.show_all()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def hover_text(self, item: int | Mark | None) -> str:
        if isinstance(item, Mark):
            point = point_at(item.at)
            return item.hover or (item.label if point is None else self.hover_text(point))
        return "" if item is None else self._hover(item) if self._hover else self.picture.label(item)

    def _click(self, place: QPointF) -> None:
        picture = self.picture
        if self._can_lasso and (group := picture.legend().group_at(place)) is not None:
            self.selected.emit(np.flatnonzero(picture.colouring.index == group))
        elif region := picture.region_at(place):
            self.zoom(picture.zoom_to_finer_names)
            self.centre_on(region.centre)
        elif (item := picture.item_at(place)) is not None:
            word = picture.word(item)
            if (point := point_at(item.at if isinstance(item, Mark) else item)) is not None:
                self.point_clicked.emit(point)
            if word:
                self.word_clicked.emit(word)

    def _pixel(self, event: QMouseEvent) -> QPointF:
        return QPointF(self.picture.mapFromScene(self.mapToScene(event.position().toPoint())))

    def _point_at(self, item: int | Mark | None, leads: bool = False) -> None:
        self.picture.hovered, self._leads = item, leads
        over = Qt.CursorShape.ArrowCursor if item is None and not leads else Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(Qt.CursorShape.CrossCursor if self._lassoing else over)
        self.picture.update()

    def _advance(self) -> None:
        left = max(1 - (time.monotonic() - self._set_off) / _MOVE_SECONDS, 0)
        self.picture.positions = self._to + (self._from - self._to) * left**3
        if not left:
            self._timer.stop()
            self.picture.steady, self.picture.placed = False, []
        # Painting holds the GIL. A rest as long as the last frame lets the job that moves the points go on.
        self._timer.setInterval(max(16, round(2000 * self.picture.seconds)))
        self.picture.update()

    def _changed(self) -> None:
        if not self.moving:
            self.picture.placed = []
        self.reframe()
        self.picture.update()

    def _resized(self) -> None:
        self.picture.set_area(self._box.rect())
        self._changed()

    def _redraw(self) -> None:
        self.picture.update()
