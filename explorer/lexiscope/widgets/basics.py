"""Labels, buttons and layouts in the house style."""

import html
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)
from superqt import QFlowLayout

from lexiscope.widgets.glossary import EntryCard, entries, explained, linked
from lexiscope.widgets.theme import icon

W = TypeVar("W", bound=QWidget)
L = TypeVar("L", bound=QBoxLayout)
Part = QWidget | QLayout
Item = Part | tuple[Part, int] | None
Action = tuple[str, Callable[[], object]]
"""The text of a button, and what it does."""

GAP = 8
_WIDEST_LIST = 36  # In heights of a line.


def plain_tip(text: str) -> str:
    """Return a tooltip that wraps, and shows `text` as it is even if it looks like markup."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def plain_caption(text: str) -> str:
    """Return text for a button or a menu, where a lone ampersand would mark a shortcut."""
    return text.replace("&", "&&")


class Label(QLabel):
    """Shows text as text, never as markup, with links from any terms of the glossary to their entries.

    Its size follows the inherited font.
    """

    _text, _has_links = "", False

    def __init__(
        self, text: str = "", role: Literal["", "muted", "heading", "title", "error"] = "", wrap: bool = False
    ) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # Qt's would offer to copy a link.
        self.linkActivated.connect(self._explain)
        self.setText(text)

    def setText(self, text: str) -> None:
        self._text = text
        if self.property("role") == "title":
            style = "font-size:x-large; font-weight:600; white-space:pre-line"
            markup: str | None = f"<span style='{style}'>{html.escape(text)}</span>"
        else:
            markup = linked(text, self.palette().color(self.foregroundRole()))
            self._has_links = markup is not None
        self.setTextFormat(Qt.TextFormat.RichText if markup else Qt.TextFormat.PlainText)
        super().setText(markup or text)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if self._has_links and event.type() == QEvent.Type.PaletteChange:
            self.setText(self._text)  # A link's colour is written in its markup.

    def _explain(self, term: str) -> None:
        EntryCard([entries()[term]], self, QCursor.pos())

    def text(self) -> str:
        return self._text

    def say(self, text: str) -> None:
        """Show some text or, given none, take up no room."""
        self.setText(text)
        self.setVisible(bool(text))


def button(
    text: str, clicked: Callable[[], object], role: Literal["", "primary", "link"] = ""
) -> QPushButton:
    made = QPushButton(plain_caption(text), autoDefault=False)
    made.setProperty("role", role)
    made.clicked.connect(lambda: clicked())
    if role == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    return made


def show_hand(widget: QWidget, leads: object) -> None:
    """Make the pointer a hand while what is under it `leads` somewhere."""
    widget.setCursor(Qt.CursorShape.PointingHandCursor if leads else Qt.CursorShape.ArrowCursor)


class _IconButton(QToolButton):
    """Its icon grows with the type, as in a presentation."""

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.setIconSize(QSize(1, 1) * max(self.fontMetrics().height(), 18))


def icon_button(name: str, help: str, clicked: Callable[[], object] | None = None) -> QToolButton:
    made = _IconButton()
    made.setIcon(icon(name))
    made.setIconSize(QSize(18, 18))
    made.setMinimumSize(20, 20)
    made.setToolTip(help)
    made.setAccessibleName(help)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


class _Choice(QComboBox):
    def showPopup(self) -> None:
        """The box may be narrower than its titles, but its list must show them."""
        widest = _WIDEST_LIST * self.fontMetrics().height()
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, widest))
        super().showPopup()


def choice(options: Mapping[Any, str] | Sequence[str], letters: int = 0) -> QComboBox:
    """Return a drop-down list of values with their titles, or of titles that are their own values.

    It is as wide as its longest title or, where titles may be of any length, as so many `letters`.
    """
    box, policy = _Choice(minimumContentsLength=letters), QComboBox.SizeAdjustPolicy
    box.setSizeAdjustPolicy(
        policy.AdjustToMinimumContentsLengthWithIcon if letters else policy.AdjustToContents
    )
    box.setMaxVisibleItems(20)
    fill(box, options)
    for index in range(box.count()):
        box.setItemData(index, plain_tip(explained(box.itemText(index))), Qt.ItemDataRole.ToolTipRole)
    return box


def fill(box: QComboBox, options: Mapping[Any, str] | Sequence[str], chosen: object = None) -> None:
    """Replace a drop-down list's options, silently."""
    with QSignalBlocker(box):
        box.clear()
        for value, title in (
            options.items() if isinstance(options, Mapping) else zip(options, options, strict=True)
        ):
            box.addItem(title, value)
        box.setCurrentIndex(max(box.findData(chosen), 0))


def number(low: int, high: int, step: int = 1) -> QSpinBox:
    """Return a spin box that reports a typed number once it is complete."""
    box = QSpinBox(minimum=low, maximum=high, singleStep=step)
    box.setKeyboardTracking(False)
    return box


def frame(role: Literal["card", "rule"], layout: QLayout | None = None) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    if layout:
        made.setLayout(layout)
    return made


def wrap(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def named(name: str, layout: QLayout) -> QWidget:
    """Group widgets under one name, by which a scene can show them."""
    made = wrap(layout)
    made.setAccessibleName(name)
    return made


def row(*items: Item, stretch: Item = None, margin: int = 0, gap: int = GAP) -> QHBoxLayout:
    """Lay items out left to right. None is a spring.

    The spare room goes to `stretch`, or is divided among the items that are paired with a share.
    """
    return _arrange(QHBoxLayout(), items, stretch, margin, gap)


def column(*items: Item, stretch: Item = None, margin: int = 0, gap: int = GAP) -> QVBoxLayout:
    """Like `row`, top to bottom."""
    return _arrange(QVBoxLayout(), items, stretch, margin, gap)


def _arrange(layout: L, items: Sequence[Item], stretch: Item, margin: int, gap: int) -> L:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for item in items:
        part, share = item if isinstance(item, tuple) else (item, int(item is stretch))
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, share)
        else:
            layout.addWidget(part, share)
    return layout


def split(left: tuple[QWidget, int], right: tuple[QWidget, int]) -> QSplitter:
    """Set two widgets, with their shares of the width, either side of a line that can be dragged."""
    made = QSplitter(childrenCollapsible=False, handleWidth=1)
    made.addWidget(left[0])
    made.addWidget(right[0])
    right[0].setContentsMargins(12, 0, 0, 0)
    made.setSizes([1000 * left[1], 1000 * right[1]])
    return made


def clear(layout: QLayout) -> None:
    """Delete the widgets of a layout."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class _Flow(QFlowLayout):  # type: ignore[misc]
    """Remembers its heights. Qt asks for them hundreds of times while it lays a view out."""

    def __init__(self) -> None:
        self._heights: dict[int, int] = {}
        super().__init__()

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            self._heights[width] = super().heightForWidth(width)
        return self._heights[width]

    def invalidate(self) -> None:
        self._heights.clear()
        super().invalidate()


class ControlBar(QWidget):
    """Labelled controls in a line that wraps."""

    def __init__(self) -> None:
        super().__init__()
        self._flow = _Flow()
        self.setLayout(self._flow)
        self._flow.setContentsMargins(0, 0, 0, 0)
        self._flow.setHorizontalSpacing(12)
        self._flow.setVerticalSpacing(6)
        self._groups: dict[QWidget, QWidget] = {}

    def add(self, label: str, widget: W, help: str = "") -> W:
        group = wrap(row(*([Label(label, "muted")] if label else []), widget, gap=6))
        group.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        widget.setAccessibleName(widget.accessibleName() or label)
        caption = widget.text() if isinstance(widget, QAbstractButton) else ""  # A click on it is taken.
        group.setToolTip(plain_tip(explained(caption, help)))
        self._groups[widget] = group
        self._flow.addWidget(group)
        self._level()
        return widget

    @property
    def groups(self) -> Mapping[QWidget, QWidget]:
        """For each control, the widget that holds it with its label."""
        return self._groups

    def offer(self, widget: QWidget, offered: bool) -> None:
        """Show or hide a control together with its label."""
        self._groups[widget].setVisible(offered)
        self.reflow()

    def reflow(self) -> None:
        """Close the gaps that hidden controls leave."""
        for group in self._groups.values():
            self._flow.removeWidget(group)
            if not group.isHidden():
                self._flow.addWidget(group)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._level()

    def _level(self) -> None:
        for group in self._groups.values():
            group.setMinimumHeight(self.fontMetrics().height() + 12)
