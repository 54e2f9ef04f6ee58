"""Two vectors to drag, with their dot product and cosine."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QDoubleSpinBox

from lexiscope.state.workspace import Json
from lexiscope.views.classroom.parts import Demonstration
from lexiscope.widgets.basics import Label, button, column, row
from lexiscope.widgets.drawing import Drawing
from lexiscope.widgets.formula import Formula, typeset
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.painting import paint_line, write_at
from lexiscope.widgets.theme import category, theme, tint
from lexiscope.widgets.wording import signed
from lexiscope_engine.analysis.words.similarity import angle
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.paragraphs.models import program
from lexiscope_engine.progress import Progress
from lexiscope_engine.teaching.worked import cosine_working

_REACH = 5
_SNAP = 0.5


class SquaredPaper(Drawing):
    """A press picks up the nearer of two arrows."""

    dragged = Signal(int, float, float)

    def __init__(self) -> None:
        super().__init__("Two vectors")
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.vectors, self._held = np.zeros((2, 2)), 0

    @property
    def _unit(self) -> float:
        return min(self.width(), self.height()) / (2 * _REACH + 1.6)

    def pixel(self, x: float, y: float) -> QPointF:
        return QRectF(self.rect()).center() + QPointF(x, -y) * self._unit

    def draw(self, painter: QPainter) -> None:
        colours, em, origin = theme.colours, self.fontMetrics().height(), self.pixel(0, 0)
        for line in sorted(range(-_REACH, _REACH + 1), key=abs, reverse=True):
            painter.setPen(colours.border if line else colours.faint)
            painter.drawLine(self.pixel(line, -_REACH), self.pixel(line, _REACH))
            painter.drawLine(self.pixel(-_REACH, line), self.pixel(_REACH, line))
        for tick in (-4, -2, 2, 4):
            write_at(painter, self.pixel(tick, 0) + QPointF(0, 0.6 * em), signed(str(tick)), colours.muted)
            write_at(painter, self.pixel(0, tick) - QPointF(0.7 * em, 0), signed(str(tick)), colours.muted)

        arrows = [QLineF(origin, self.pixel(*vector)) for vector in self.vectors.tolist()]
        if self.vectors.any(axis=1).all():
            turn, radius = (arrows[0].angleTo(arrows[1]) + 180) % 360 - 180, 1.6 * self._unit
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint(colours.accent, 0.2))
            wedge = QRectF(-radius, -radius, 2 * radius, 2 * radius).translated(origin)
            painter.drawPie(wedge, round(16 * arrows[0].angle()), round(16 * turn))
        for side, arrow in enumerate(arrows):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint(category(side), 0.25))
            painter.drawEllipse(arrow.p2(), 0.55 * em, 0.55 * em)
            paint_line(painter, [origin, arrow.p2()], QPen(QColor(category(side)), em / 6), 0.8 * em, 0)
            aside = QLineF.fromPolar(em, arrow.angle() + 60 * (2 * side - 1)).p2()
            write_at(painter, arrow.p2() + aside, "ab"[side], colours.text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        away = [QLineF(self.pixel(*vector), event.position()).length() for vector in self.vectors.tolist()]
        self._held = away.index(min(away))
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            at = (event.position() - self.pixel(0, 0)) / self._unit
            x, y = (min(max(round(value / _SNAP) * _SNAP, -_REACH), _REACH) for value in (at.x(), -at.y()))
            self.dragged.emit(self._held, x, y)


class AngleView(Demonstration):
    defaults: ClassVar[Json] = {"ax": 4.0, "ay": 1.0, "bx": 2.0, "by": 3.0}

    def build(self) -> None:
        self.paper = SquaredPaper()
        self.paper.dragged.connect(
            lambda side, x, y: self.configure(**{"ab"[side] + "x": x, "ab"[side] + "y": y})
        )
        self.figures, self.formula = Label(role="title"), Formula()
        self.working = JobPanel(self.workspace, self.jobs)
        self.figures.setAccessibleName("Angle, dot product and cosine")
        self.working.body.addLayout(column(None, self.figures, self.formula, None, gap=24))
        for name in self.defaults:
            box = QDoubleSpinBox(minimum=-_REACH, maximum=_REACH, singleStep=_SNAP, decimals=1)
            box.setAccessibleName(" ".join(name))
            self.control(f"{name[0]} =" if name[1] == "x" else "", name, box)
        self.controls.add("", button("Reset", lambda: self.configure(**self.defaults)))
        self.controls.add("", Label("Or drag either arrow.", "muted"))
        self.body.addLayout(row((self.paper, 3), (self.working, 2), gap=16))

    def methods(self) -> Callable[[Progress], str]:
        a, b = (signed("({:g}, {:g})".format(*vector)) for vector in self.paper.vectors)
        told = f"The cosine of a = {a} and b = {b} is their dot product, divided by both their lengths."
        return lambda progress: f"{told} We used {program()}."

    def refresh(self) -> None:
        coordinates = np.array([self.settings[name] for name in self.defaults], float)
        a, b = self.paper.vectors = coordinates.reshape(2, 2)
        self.paper.update()
        try:
            between = angle(a, b)
        except LexiscopeError as error:
            self.working.show_error(error)
            return
        # Typesetting takes a moment, and these figures should keep up with the pointer.
        text = f"angle {between.degrees:.0f}°\ndot product {between.dot:zg}\ncosine {between.cosine:z.3f}"
        self.figures.setText(signed(text))
        steps = cosine_working(a, b)
        self.working.run(
            lambda progress: [typeset(step) for step in progress.each("Typesetting", steps)],
            self.formula.set_equations,
        )
