"""What a widget has on show, as pieces of a page. Rows become rows that wrap, so that a phone stacks them."""

from collections.abc import Collection, Iterable
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QBoxLayout,
    QComboBox,
    QLabel,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QSplitter,
    QTabBar,
    QTextEdit,
    QWidget,
)

from lexiscope.widgets.basics import ControlBar, Label, Part
from lexiscope.widgets.formula import Formula
from lexiscope.widgets.heat_map import HeatMap
from lexiscope.widgets.rendering import Figure
from lexiscope.widgets.result_table import ResultTable
from lexiscope.widgets.stepper import Stepper
from lexiscope.widgets.web import figures
from lexiscope.widgets.web.pieces import Piece
from lexiscope.widgets.word_map import WordMap

_NARROWEST = 290  # A part of a row that cannot have this many pixels goes on a line of its own.
_ACROSS = QBoxLayout.Direction.LeftToRight


def capture(
    part: Part,
    without: Collection[QWidget] = (),
    opens: HeatMap | None = None,
    working: QLayout | None = None,
) -> list[Piece]:
    """Return the pieces of a part. The cells of `opens` put their formulas in the place of `working`."""

    def pieces(part: Part) -> list[Piece]:
        if isinstance(part, QLayout):
            across = isinstance(part, QBoxLayout) and part.direction() == _ACROSS
            items = filter(None, map(part.itemAt, range(part.count())))
            inside = group([each for item in items if (each := item.widget() or item.layout())], across)
            return ['<div class="working">', *inside, "</div>"] if part is working and inside else inside
        if part in without or isinstance(part, Stepper):
            return []
        if (leaf := _leaf(part, opens)) is not None:
            return [piece for piece in leaf if piece]
        if isinstance(part, ControlBar):
            shown = [(control, held) for control, held in part.groups.items() if not held.isHidden()]
            settings = [_setting(held) for control, held in shown if control not in without]
            return [f'<p class="settings">{"".join(settings)}</p>'] * any(settings)
        if isinstance(part, QSplitter):
            halves = filter(None, map(part.widget, range(part.count())))
            return group(halves, part.orientation() == Qt.Orientation.Horizontal)
        inner = part.widget() if isinstance(part, QScrollArea) else part.layout()
        return pieces(inner) if inner and not part.property("control") else []

    def group(parts: Iterable[Part], across: bool) -> list[Piece]:
        shown = [part for part in parts if isinstance(part, QLayout) or not part.isHidden()]
        named = {part.accessibleName() for part in shown if isinstance(part, QWidget) and _value(part)}
        shown = [part for part in shown if not (isinstance(part, Label) and part.text() in named)]
        filled = [(part.geometry().width(), inside) for part in shown if (inside := pieces(part))]
        if len(filled) < 2:
            return filled[0][1] if filled else []
        joined: list[Piece] = [f'<div class="{"row" if across else "column"}">']
        for width, inside in filled:
            share = f'<div style="flex:{max(round(width / 40), 1)} 1 {min(width, _NARROWEST) // 10 * 10}px">'
            joined += [share, *inside, "</div>"] if across else inside
        return [*joined, "</div>"]

    return pieces(part)


def _leaf(widget: QWidget, opens: HeatMap | None) -> list[Piece] | None:
    """Return the pieces of a widget that is not made of others."""
    if isinstance(widget, WordMap):
        return [figures.scatter(widget)]
    if isinstance(widget, HeatMap):
        return [figures.grid_table(widget, widget is opens)] if widget.grid.values.size else []
    if isinstance(widget, ResultTable):
        return [figures.result_table(widget)] if len(widget.rows) else []
    if isinstance(widget, Formula):
        return ['<div class="equations">', *widget.equations, "</div>"] * bool(widget.equations)
    if issubclass(type(widget), Figure):
        return [figures.drawing(widget)]
    if isinstance(widget, QTextEdit):
        return [figures.rich_text(widget.document())]
    if isinstance(widget, QLabel):
        return [_label(widget)]
    if isinstance(widget, QTabBar):
        return [_paragraph("heading", widget.tabText(widget.currentIndex()))]
    if (value := _value(widget)) is not None:
        name = f"<small>{escape(widget.accessibleName())}</small>"
        return [f'<p class="given" dir="auto">{name}{escape(value)}</p>' * bool(value)]
    return None


def _label(label: QLabel) -> str:
    if isinstance(label, Label) or label.textFormat() == Qt.TextFormat.PlainText:
        return _paragraph(str(label.property("role") or ""), label.text())
    document = QTextDocument()
    document.setHtml(label.text())
    return figures.rich_text(document)


def _paragraph(role: str, text: str) -> str:
    return f'<p class="{escape(role)}" dir="auto">{escape(text)}</p>' * bool(text.strip())


def _value(control: QWidget) -> str | None:
    """Return what a control is set to, or None if the widget is no control."""
    if isinstance(control, QComboBox):
        return control.currentText()
    if isinstance(control, QPlainTextEdit):
        return control.toPlainText()
    if isinstance(control, QLineEdit | QAbstractSpinBox):
        return control.text()
    return "" if isinstance(control, QAbstractButton) else None


def _setting(group: QWidget) -> str:
    """Say what a control of the bar is set to, after its label."""
    widgets = [each for each in group.findChildren(QWidget) if _value(each.parentWidget() or group) is None]
    words = [
        escape(each.text()) if isinstance(each, Label) else f"<b>{escape(_value(each) or '')}</b>"
        for each in widgets
        if isinstance(each, Label) or _value(each)
    ]
    return f"<span>{' '.join(words)}</span>" * any(map(_value, widgets))
