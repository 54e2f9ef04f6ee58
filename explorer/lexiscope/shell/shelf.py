"""A list of corpora or models, two lines to an item."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from lexiscope.widgets.basics import plain_tip
from lexiscope.widgets.theme import theme
from lexiscope.widgets.wording import short_count
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.formats.vectors.english import English

_DETAIL = Qt.ItemDataRole.AccessibleDescriptionRole
_DOT = " · "


def describe(item: Corpus | Embedding) -> str:
    if isinstance(item, Corpus):
        documents = len(item.selection)
        return f"{short_count(item.size)} tokens{_DOT}{short_count(documents)} doc{'s' * (documents != 1)}"
    shape = "sparse" if item.sparse else f"{item.dimensions:,} dim."
    origin = "Built in" if isinstance(item, English) else "Loaded"
    mark = origin if item.corpus is None else "Out of date" * item.outdated
    return _DOT.join(filter(None, [mark, f"{short_count(len(item))} words", shape]))


def _fitted(detail: str, metrics: QFontMetrics, width: float) -> str:
    """Drop whole facts from the end, since a number cut short reads as another number."""
    while _DOT in detail and metrics.horizontalAdvance(detail) > width:
        detail = detail.rpartition(_DOT)[0]
    return detail


class _Delegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + 10)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        colours, area, state = theme.colours, QRectF(option.rect).adjusted(0.5, 1, -0.5, -1), option.state
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            painter.setPen(
                QColor(colours.accent if state & QStyle.StateFlag.State_HasFocus else "transparent")
            )
            painter.setBrush(
                QColor(colours.selection if state & QStyle.StateFlag.State_Selected else colours.hover)
            )
            painter.drawRoundedRect(area, 6, 6)
        area.adjust(8, 4, -4, -4)
        detail = _fitted(index.data(_DETAIL), option.fontMetrics, area.width())
        for text, colour, side in (
            (index.data(), colours.text, Qt.AlignmentFlag.AlignTop),
            (detail, colours.muted, Qt.AlignmentFlag.AlignBottom),
        ):
            painter.setPen(colour)
            painter.drawText(
                area,
                side,
                option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, int(area.width())),
            )
        painter.restore()


class Shelf(QListWidget):
    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.contents: list[Corpus | Embedding] = []
        self.setAccessibleName(name)
        self.setItemDelegate(_Delegate(self))
        self.setMouseTracking(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.itemSelectionChanged.connect(self._choose)

    @property
    def current(self) -> Corpus | Embedding | None:
        selected = self.selectedIndexes()
        return self.contents[selected[0].row()] if selected else None

    def set_contents(
        self, items: Sequence[Corpus] | Sequence[Embedding], chosen: Corpus | Embedding | None
    ) -> None:
        with QSignalBlocker(self):
            if list(items) != self.contents:
                self.contents = list(items)
                self.clear()
                for item in items:
                    entry = QListWidgetItem(item.name, self)
                    entry.setData(_DETAIL, describe(item))
                    entry.setToolTip(plain_tip(f"{item.name}\n{describe(item)}"))
            self.setCurrentRow(self.contents.index(chosen) if chosen in self.contents else -1)
        self.setFixedHeight(self.count() * max(self.sizeHintForRow(0), 0))
        self.setVisible(bool(items))

    def _choose(self) -> None:
        if self.current is not None:
            self.chosen.emit(self.current)
