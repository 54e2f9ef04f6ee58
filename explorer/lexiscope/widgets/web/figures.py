"""Each kind of figure and table, as a piece of a page. Whatever is not markup is escaped here."""

import re
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from typing import Any, cast

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QTextBlock, QTextCharFormat, QTextDocument, QTextFragment
from PySide6.QtWidgets import QWidget

from lexiscope.widgets.colours import ink, solid
from lexiscope.widgets.heat_map import HeatMap
from lexiscope.widgets.heat_map.grid import shade
from lexiscope.widgets.plot import Plot
from lexiscope.widgets.rendering import Figure, figure_svg
from lexiscope.widgets.result_table import ResultTable
from lexiscope.widgets.result_table.rows import RIGHT, Rows, is_missing
from lexiscope.widgets.web.pieces import Scatter
from lexiscope.widgets.word_map import Groups, WordMap
from lexiscope.widgets.word_map.marks import Place, point_at

MOST_ROWS = 100
_MOST_CELLS = 2500
_MOST_TIPS = 5000
_MOST_PARAGRAPHS = 60
_PHONE_WIDTH = 420


def scatter(widget: WordMap) -> Scatter:
    picture, points = widget.picture, widget.points

    def at(place: Place) -> list[float]:
        found = place if (point := point_at(place)) is None else points[point]
        return [float(f"{number:.6g}") for number in np.nan_to_num(np.asarray(found, float))]

    marks = [
        {
            "at": at(mark.at),
            "point": point_at(mark.at),
            "label": picture.label(mark),
            "word": picture.word(mark),
            "tip": widget.hover_text(mark),
            "style": mark.style,
            "colour": solid(mark.colour),
            "hollow": mark.hollow,
        }
        for mark in picture.marks
    ]
    lines = [
        {
            "through": [*map(at, line.through)],
            "colour": solid(line.colour),
            "arrow": line.arrow,
            "dashed": line.dashed,
            "width": float(line.width),
            "opacity": float(line.opacity),
        }
        for line in picture.lines
    ]
    colouring, palette = picture.colouring, picture.colouring.palette()
    legend: dict[str, Any] = (
        {"names": list(colouring.names)}
        if isinstance(colouring, Groups)
        else {"ends": [colouring.low, colouring.high]}
    )
    regions = [
        {
            "width": float(level.width),
            "names": [
                [region.name, at(region.centre), palette[picture.shade_of(region)]]
                for region in level.regions
            ],
        }
        for level in picture.regions
    ]
    tips = [widget.hover_text(point) for point in range(min(len(points), _MOST_TIPS))]
    rest = {
        "marks": marks,
        "lines": lines,
        "regions": regions,
        "palette": palette,
        "legend": legend | {"title": colouring.title},
        "axes": widget.axis_titles,
        "camera": widget.camera,
        "tips": {point: tip for point, tip in enumerate(tips) if tip != picture.label(point)},
    }
    selected = None if picture.selection is None else picture.selection.tolist()
    return Scatter(widget.accessibleName(), points, picture.labels, colouring.index, selected, rest)


def grid_table(widget: HeatMap, opens: bool) -> str:
    """A small grid is a real table, with `data-cell` on the cells if they can be opened."""
    grid = widget.grid
    if grid.values.size > _MOST_CELLS or widget.strips:
        return drawing(widget)
    share = 0.85 / len(grid.columns)
    head = "".join(f'<th scope="col" style="width:{share:.1%}">{escape(name)}</th>' for name in grid.columns)
    rows, marked = [], set(grid.highlighted)
    for row, (name, values) in enumerate(zip(grid.rows, grid.values.tolist(), strict=True)):
        cells = []
        for column, value in enumerate(values):
            level, text = grid.levels[row][column], grid.texts.get((row, column), grid.text(value))
            kinds = {
                "total": grid.in_margin(row, column),
                "nil": not (value or level),
                "marked": (row, column) in marked,
                "current": (row, column) == widget.current,
            }
            facts = f' class="{" ".join(kind for kind, so in kinds.items() if so)}"' * any(kinds.values())
            facts += f' style="background:{shade(level / 100, True)}"' * bool(level)
            facts += f' data-cell="{row},{column}"' * (opens and not kinds["total"])
            cells.append(f"<td{facts}>{escape(text)}</td>")
        rows.append(f'<tr><th scope="row">{escape(name)}</th>{"".join(cells)}</tr>')
    caption = f"<caption>{escape(grid.legend)}</caption>" * bool(grid.legend)
    kind = "grid crowded" if len(grid.columns) > 5 else "grid"
    return _table(widget, kind, f"{caption}<thead><tr><td></td>{head}</tr></thead><tbody>{''.join(rows)}")


def result_table(widget: ResultTable) -> str:
    model = cast(Rows, widget.model())
    shown = [place for place in range(len(model.columns)) if not widget.isColumnHidden(place)]
    rows = range(min(len(model.rows), MOST_ROWS))
    cells = {place: [_cell(model, row, place) for row in rows] for place in shown}
    kinds = {place: "number" if model.alignment(place) == RIGHT else "" for place in shown}
    # On a phone, running text takes a line of its own, if the few other cells can still be told apart.
    prose = [place for place in shown if any(len(re.sub("<.*?>", "", each)) > 45 for each in cells[place])]
    kinds |= dict.fromkeys(prose, "prose")
    head = "".join(f'<th class="{kinds[n]}">{escape(model.columns[n].title)}</th>' for n in shown)
    body = "".join(
        f'<tr class="{"muted" * (model.order[row] in model.muted)}">'
        + "".join(f'<td class="{kinds[place]}">{cells[place][row]}</td>' for place in shown)
        for row in rows
    )
    table = _table(
        widget,
        "list wordy" if len(prose) == 1 and len(shown) < 6 else "list",
        f"<thead><tr>{head}</tr></thead><tbody>{body}",
    )
    more = f'<p class="muted">The first {MOST_ROWS} of {len(model.rows):,} rows</p>'
    return f"<div>{table}{more * (len(model.rows) > MOST_ROWS)}</div>"


def _table(widget: QWidget, kind: str, inside: str) -> str:
    name = escape(widget.accessibleName())
    return f'<div class="scroll"><table class="{kind}" aria-label="{name}">{inside}</tbody></table></div>'


def _cell(model: Rows, row: int, place: int) -> str:
    index, column = model.index(row, place), model.columns[place]
    cell, text = model.cell(index), escape(model.text(row, place))
    if column.kind == "sparkline":
        heights = np.nan_to_num(np.asarray(cell.value, float))
        heights = np.clip(heights / (heights.max(initial=0) or 1), 0, 1)
        return f'<span class="spark">{"".join(f"<i style=height:{each:.0%}></i>" for each in heights)}</span>'
    if column.kind == "bar" and not is_missing(cell.value):
        share, colour = column.share(cell.value), escape(solid(cell.colour or "accent"))
        return f'<span class="bar"><i style="width:{share:.0%};background:{colour}"></i></span>{text}'
    if column.kind == "word" and cell.value:
        text = f'<span data-word="{escape(str(cell.value))}">{text}</span>'
    if cell.colour:
        text = f'<span style="color:{ink(cell.colour)}">{text}</span>'
    note = model.note(index)
    return text + (f' <span class="muted">{escape(str(note.value))}</span>' if note and note.value else "")


def rich_text(document: QTextDocument) -> str:
    """Keep the words, their weight and their colours, and nothing else."""
    blocks = [document.findBlockByNumber(n) for n in range(min(document.blockCount(), _MOST_PARAGRAPHS))]
    paragraphs = [
        "".join(_styled(part.text(), part.charFormat()) for part in _fragments(block))
        for block in blocks
        if block.text().strip()
    ]
    paragraphs += ["…"] * (document.blockCount() > _MOST_PARAGRAPHS)
    inside = "".join(f'<p dir="auto">{each}</p>' for each in paragraphs)
    return f'<div class="passages">{inside}</div>' * bool(inside)


def _fragments(block: QTextBlock) -> Iterator[QTextFragment]:
    return (place.fragment() for place in cast(Any, block))


def _styled(text: str, look: QTextCharFormat) -> str:
    styles = ["font-weight:600"] * (look.fontWeight() > QFont.Weight.Medium.value)
    styles += ["font-style:italic"] * look.fontItalic()
    for name, brush in (("color", look.foreground()), ("background", look.background())):
        if brush.style() != Qt.BrushStyle.NoBrush and (colour := brush.color()).alpha():
            styles.append(f"{name}:{colour.name()}{colour.alpha():02x}")
    written = escape(text.replace("\ufffc", "")).replace("\u2028", "<br>")
    return f'<span style="{";".join(styles)}">{written}</span>' if styles else written


def drawing(widget: QWidget) -> str:
    """Draw a figure as SVG. A wide one is drawn again for a phone, where its type would shrink too far."""
    size = widget.size()
    drawn = [_svg(widget)]
    if size.width() > 1.2 * _PHONE_WIDTH:
        _resize(widget, QSize(_PHONE_WIDTH, min(size.height(), _PHONE_WIDTH)))
        drawn.append(_svg(widget))
        _resize(widget, size)
    return f'<div class="drawing">{"".join(drawn)}</div>'


def _resize(widget: QWidget, size: QSize) -> None:
    widget.resize(size)
    if isinstance(widget, Plot):
        widget.plotItem.layout.activate()
        widget.scene().prepareForPaint()


def _svg(widget: QWidget) -> str:
    figure = cast(Figure, widget)
    size, svg = figure.figure_size(), figure_svg(figure).decode()
    inside = svg[svg.index("</desc>") + len("</desc>") : svg.rindex("</svg>")]
    inside = re.sub(r"<g [^>]*>\s*</g>\s*", "", inside)  # Qt opens a group at every change of pen.
    inside = re.sub(r"<rect [^>]*>", "", inside, count=1)  # The ground. Without it, the page can crop.
    inside = "".join(_with_own_ids(inside))
    return (
        f'<svg viewBox="0 0 {size.width()} {size.height()}" style="--width:{size.width()}px" '
        f'role="img" aria-label="{escape(widget.accessibleName())}">{inside}</svg>'
    )


def _with_own_ids(svg: str) -> Iterator[str]:
    """All the drawings of a page share one set of ids, and the reader has other fonts."""
    prefix = f"d{sha256(svg.encode()).hexdigest()[:8]}"
    for part in re.split(r"(<[^>]*>)", svg):
        if part.startswith("<"):
            part = re.sub(r'\sfont-family="[^"]*"', "", re.sub(r'(\sid="|url\(#)', rf"\1{prefix}", part))
        yield part
