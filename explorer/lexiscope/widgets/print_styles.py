"""Tells a plot's series apart on paper by more than their colour: by shape, dash and tone."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPen

from lexiscope.widgets.theme import CATEGORIES, category, theme

SHAPES = ("o", "s", "t1", "d", "t", "+", "p", "x", "star")
"""One of pyqtgraph's symbols for each category."""
DASHES = ((), (4, 2), (1, 1.5), (6, 2, 1, 2), (8, 3), (3, 1.5, 1, 1.5, 1, 1.5))


@contextmanager
def told_apart(items: Sequence[Any]) -> Iterator[None]:
    """Restyle, for the length of the block, whatever is drawn in the colours of two or more categories."""
    series = [(item, number) for item in items if (number := _category_of(item)) is not None]
    present = sorted({number for _, number in series})
    shaped = any(item.opts.get("symbol") not in (None, "o") for item, _ in series)
    with ExitStack() as undo:
        for item, number in series if len(present) > 1 else ():
            style = _style(item, number, present.index(number), shaped)
            undo.callback(_apply, item, {name: item.opts[name] for name in style})
            _apply(item, style)
        yield


def _inks(item: Any) -> dict[str, QPen | QBrush]:
    """Return the item's pens and brushes that have the colour of a category, by their names in `opts`."""
    if not isinstance(item, pg.PlotDataItem | pg.ScatterPlotItem | pg.BarGraphItem):
        return {}
    inks = {
        name: (pg.mkPen if name.endswith("en") else pg.mkBrush)(value)
        for name in ("pen", "brush", "symbolPen", "symbolBrush")
        if isinstance(value := item.opts.get(name), QPen | QBrush | QColor | str)
    }
    return {name: ink for name, ink in inks.items() if ink.color().name() in CATEGORIES}


def _category_of(item: Any) -> int | None:
    return next((CATEGORIES.index(ink.color().name()) for ink in _inks(item).values()), None)


def _style(item: Any, number: int, place: int, shaped: bool) -> dict[str, Any]:
    """The first greys and dashes are the most distinct, so they go by `place` among the series present."""
    style: dict[str, Any] = _inks(item)
    for ink in style.values():
        colour = QColor(category(place if theme.grey else number))
        colour.setAlpha(ink.color().alpha())
        ink.setColor(colour)
    pen, dashes = style.get("pen"), DASHES[place % len(DASHES)]
    if not shaped and item.opts.get("symbol") and {"brush", "symbolBrush"} & style.keys():
        style["symbol"] = SHAPES[place]
    elif dashes and pen and pen.style() == Qt.PenStyle.SolidLine and _is_plain_curve(item):
        pen.setDashPattern(dashes)
    return style


def _is_plain_curve(item: Any) -> bool:
    """Symbols tell a curve from others well enough, and a line of two points is a bar or a rule."""
    return isinstance(item, pg.PlotDataItem) and not item.opts["symbol"] and np.size(item.getData()[0]) > 2


def _apply(item: Any, style: dict[str, Any]) -> None:
    if isinstance(item, pg.BarGraphItem):
        item.setOpts(**style)
    else:
        for name, value in style.items():
            getattr(item, f"set{name[0].upper()}{name[1:]}")(value)
