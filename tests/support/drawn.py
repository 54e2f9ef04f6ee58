"""Reads what has been drawn: where things are, and whether a view shows anything at all."""

import numpy as np
import pypdfium2
from PySide6.QtCore import QPointF

from lexiscope.widgets.export import Tabular, exportables
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.plot import Plot
from lexiscope.widgets.rendering import Figure, figure_image
from lexiscope.widgets.word_map import WordMap


def pdf_text(path):
    with pypdfium2.PdfDocument(path) as document:
        return " ".join(" ".join(each.get_textpage().get_text_range() for each in document).split())


def centre_of(heat_map, row, column):
    """Return where in a heat map's viewport a cell is or, given -1, a label."""
    layout = heat_map._layout
    centre = layout.cell(*heat_map._place(max(row, 0), max(column, 0)), heat_map._scroll).center()
    x = layout.left - layout.em if column < 0 else centre.x()
    return QPointF(x, layout.top - layout.em / 2 if row < 0 else centre.y()).toPoint()


def pixel_of(word_map, place):
    """Return where in a map's viewport a point is."""
    picture = word_map.picture
    return word_map.mapFromScene(picture.mapToScene(QPointF(*picture.pixels(picture.position(place)))))


def blanks(view):
    """Return the names of the figures on show that hold nothing, or say that the whole view is blank."""
    shown = {widget: _holds_something(widget) for widget in exportables(view.panel)}
    explained = any(panel.message for panel in view.findChildren(JobPanel) if panel.isVisibleTo(view))
    # A list of sentences or of finds may rightly be empty beside a result. A figure may not.
    empty = [each.accessibleName() for each, full in shown.items() if isinstance(each, Figure) and not full]
    return empty or ([] if explained or any(shown.values()) else ["the whole view"])


def _holds_something(widget):
    """Axes and headings are drawn whatever the data, so ink counts only where there are no data to ask."""
    if min(widget.width(), widget.height()) < 8:
        return False
    if isinstance(widget, WordMap):
        return len(widget.picture.positions) > 0
    if isinstance(widget, Plot):
        return any(not item.boundingRect().isNull() for item in widget.plotItem.items)
    if isinstance(widget, Tabular):
        return any(True for _ in widget.table()[1])
    image = figure_image(widget, 1)
    pixels = np.frombuffer(image.constBits(), np.uint32)
    return bool((pixels != pixels[0]).any())
