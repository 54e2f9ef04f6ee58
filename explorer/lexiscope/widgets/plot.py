"""A pyqtgraph plot in the house style, which exports as PNG, SVG and PDF."""

import html
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from lexiscope.widgets.basics import plain_tip
from lexiscope.widgets.export import show_export_menu
from lexiscope.widgets.glossary import explained
from lexiscope.widgets.print_styles import told_apart
from lexiscope.widgets.theme import theme, tint
from lexiscope.widgets.wording import signed

pg.setConfigOptions(antialias=True)


class _Axis(pg.AxisItem):  # type: ignore[misc]
    def tickStrings(self, *ticks: Any) -> list[str]:
        return list(map(signed, super().tickStrings(*ticks)))


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """Colour data with `theme.category`, which suits any ground; colour anything else in `restyle`."""

    def __init__(self, title: str, x: str = "", y: str = "", *, zoom: bool = False, **options: Any) -> None:
        super().__init__(
            enableMenu=False, axisItems={side: _Axis(side) for side in ("bottom", "left")}, **options
        )
        self.setAccessibleName(title)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 90)
        self.plotItem.hideButtons()
        self.plotItem.setMouseEnabled(zoom, zoom)
        self.plotItem.layout.setContentsMargins(2, 8, 14, 2)
        self._titles = {"bottom": x, "left": y}
        Plot.restyle(self)
        theme.changed.connect(self.restyle)

    def sizeHint(self) -> QSize:
        return QSize(320, 200)

    @property
    def axis_titles(self) -> tuple[str, str]:
        return self._titles["bottom"], self._titles["left"]

    def set_axis_titles(self, x: str, y: str) -> None:
        self._titles = {"bottom": x, "left": y}
        self.restyle()

    def add_legend(self, corner: tuple[int, int] = (-8, 4)) -> Any:
        """Show the items that are given a `name`. It is markup: pass users' words through `html.escape`."""
        legend = self.plotItem.addLegend(offset=corner, verSpacing=-4)
        self.restyle()
        return legend

    def restyle(self) -> None:
        """Take on the theme's colours and the widget's font. Subclasses extend this."""
        colours, font = theme.colours, self.font()
        self.setBackground(colours.background)
        for side, title in self._titles.items():
            axis = self.plotItem.getAxis(side)
            axis.setPen(colours.outline)
            axis.setTextPen(colours.muted)
            axis.setTickFont(font)
            axis.setStyle(maxTickLevel=1, maxTextLevel=0, tickLength=4, tickTextOffset=4)
            axis.label.setFont(font)
            axis.label.setToolTip(plain_tip(explained(title)))
            # Without the empty ranges, an axis with a title shows 0.2 as 200.
            axis.setLabel(html.escape(title) or None, siPrefixEnableRanges=(), color=colours.muted)
        if legend := self.plotItem.legend:
            legend.setBrush(tint(colours.background, 0.5))
            legend.setLabelTextColor(colours.text)
            legend.setLabelTextSize(f"{font.pointSizeF():g}pt")
            for _, label in legend.items:
                label.setText(label.text)

    def figure_size(self) -> QSize:
        return QSize(self.viewport().size())

    def paint_figure(self, painter: QPainter) -> None:
        legend = self.plotItem.legend
        withheld = legend is not None and legend.isVisible() and not theme.legends
        if withheld:
            legend.hide()
        with told_apart(self.plotItem.items):
            self._render_on(painter)
        if withheld:
            legend.show()

    def _render_on(self, painter: QPainter) -> None:
        # In export mode, scatter plots draw true shapes in place of cached pixels.
        items = [item for item in self.scene().items() if isinstance(item, pg.GraphicsItem)]
        self.restyle()
        for _ in range(2):  # An axis learns its width from being painted, and a new size may have changed it.
            self.plotItem.layout.activate()
            self.scene().prepareForPaint()
            for side in self._titles:
                if (axis := self.plotItem.getAxis(side)).isVisible():
                    axis.generateDrawSpecs(painter)
        for item in items:
            item.setExportMode(True, {"antialias": True})
        # The width of a curve is in the device's pixels, which are finer in a picture for print.
        curves = [item for item in items if isinstance(item, pg.PlotCurveItem) and item.opts["pen"]]
        pens, fineness = [curve.opts["pen"] for curve in curves], painter.device().devicePixelRatioF()
        for curve, pen in zip(curves, pens, strict=True):
            curve.opts["pen"] = wider = QPen(pen)
            wider.setWidthF(pen.widthF() * fineness)
        area = self.viewport().rect()
        self.render(painter, QRectF(area), area, Qt.AspectRatioMode.IgnoreAspectRatio)
        for curve, pen in zip(curves, pens, strict=True):
            curve.opts["pen"] = pen
        for item in items:
            item.setExportMode(False)
        QTimer.singleShot(0, self, self.restyle)  # By then the screen's colours are back.

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        show_export_menu(self)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and "_titles" in vars(self):
            self.restyle()
