"""A scene's words, set in the largest type that fits."""

import html
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from lexiscope.lessons.lesson import Kind, Words
from lexiscope.lessons.markup import to_html
from lexiscope.widgets.basics import show_hand
from lexiscope.widgets.formula import Equation, typeset
from lexiscope.widgets.glossary import EntryCard, entries, terms
from lexiscope.widgets.theme import category, theme, tint
from lexiscope_engine.errors import LexiscopeError

_OBJECT = "\ufffc"  # What stands for an image in a document's text.
_LABELS = {"task": "Try"}
_SMALLEST = 0.55


class Composed(NamedTuple):
    """HTML with an empty image in place of each equation."""

    kind: Kind
    html: str
    equations: list[tuple[Equation, bool]]
    """Each with whether it stands within a line."""
    source: str


def composed(words: Words) -> Composed:
    """Formulas take tens of milliseconds each, so call this in a job if there may be any."""
    equations = []

    def formula(latex: str, inline: bool) -> str:
        try:
            equations.append((typeset(latex, inline), inline))
        except LexiscopeError:
            return f"<code class='fault'>{html.escape(latex)}</code>"
        return "<img src='formula'>"

    label = f"**{_LABELS[words.kind]}:** " if words.kind in _LABELS else ""
    markup = to_html(label + words.markdown, formula).replace(_OBJECT, "")
    return Composed(words.kind, markup, equations, words.markdown)


class _Set(NamedTuple):
    passage: Composed
    document: QTextDocument
    places: list[int]
    """Where the equations are in the document."""
    size: float
    inset: float
    gap: float

    @property
    def height(self) -> float:
        return self.document.size().height() + self.inset

    @property
    def corner(self) -> QPointF:
        return QPointF(0.85, 0.55) * self.inset


class Prose(QAbstractScrollArea):
    """Passages that are yet to be shown keep their room, so that nothing moves when they come."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setMouseTracking(True)
        self.passages: Sequence[Composed] = ()
        self.scale, self._shown = 1.0, 0
        self._set: list[_Set] = []
        theme.changed.connect(self._fit)

    def write(self, passages: Sequence[Composed], shown: int, scale: float) -> None:
        """Show the first few passages, in type of up to `scale` times the widget's font."""
        self._shown = max(shown, 0)
        if (list(passages), scale) != (list(self.passages), self.scale):
            self.passages, self.scale = passages, scale
            self._fit()
        self.setAccessibleDescription(self.text())
        self._allow_scrolling()

    def text(self) -> str:
        return "\n".join(passage.source for passage in self.passages[: self._shown])

    def heightForWidth(self, width: int) -> int:
        return round(_height(self._typeset(width, self.scale * self.fontInfo().pixelSize()))) + 1

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and "_set" in vars(self):
            self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(0, -self.verticalScrollBar().value())
            for each in self._set[: self._shown]:
                self._paint(painter, each)
                painter.translate(0, each.height + each.gap)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        leads = self._term_at(event.position())
        show_hand(self.viewport(), leads)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if term := self._term_at(event.position()):
            EntryCard([entries()[term]], self, event.globalPosition().toPoint())
        else:
            event.ignore()

    def _term_at(self, point: QPointF) -> str:
        point += QPointF(0, self.verticalScrollBar().value())
        for each in self._set[: self._shown]:
            if term := each.document.documentLayout().anchorAt(point - each.corner):
                return term
            point -= QPointF(0, each.height + each.gap)
        return ""

    def _fit(self) -> None:
        room, size = self.maximumViewportSize(), self.scale * self.fontInfo().pixelSize()
        least = max(_SMALLEST * size, min(size, 11))
        while _height(found := self._typeset(room.width(), size)) > room.height() and size > least:
            size *= 0.93
        if _height(found) > room.height():
            found = self._typeset(room.width() - self.verticalScrollBar().sizeHint().width(), size)
        self._set = found
        self._allow_scrolling()

    def _allow_scrolling(self) -> None:
        bar = self.verticalScrollBar()
        bar.setRange(0, max(int(_height(self._set[: self._shown])) - self.height(), 0))
        bar.setPageStep(self.height())
        bar.setSingleStep(self.fontMetrics().height())
        self.viewport().update()

    def _typeset(self, width: int, size: float) -> list[_Set]:
        return [self._document(passage, max(width, 40), size) for passage in self.passages]

    def _document(self, passage: Composed, width: float, size: float) -> _Set:
        colours, font, document = theme.colours, QFont(self.font()), QTextDocument()
        font.setPixelSize(max(round(size), 5))
        font.setWeight(QFont.Weight.DemiBold if passage.kind == "question" else QFont.Weight.Normal)
        inset, space = size * (passage.kind in ("question", "answer")), round(_gap(size, self.scale))
        document.setDefaultFont(font)
        document.setDocumentMargin(0)
        document.setIndentWidth(1.3 * size)
        document.setDefaultStyleSheet(
            f"p, ul, ol, pre, blockquote, h1, h2, h3 {{ margin-top: 0; margin-bottom: {space}px }}"
            f"li {{ margin-bottom: {space}px }} strong, th {{ color: {colours.accent} }}"
            f"td, th {{ padding: {space // 6}px {2 * space}px {space // 6}px 0 }}"
            "th { text-align: left }"
            f"table {{ margin-top: {space // 2}px; margin-bottom: {space // 2}px }}"
            f".fault {{ color: {colours.error} }}"
            f".formula {{ text-align: center; margin-top: {space}px; margin-bottom: {space}px }}"
        )
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(Qt.GlobalColor.transparent)
        document.setHtml(passage.html.replace('<p class="formula">', '<p class="formula" align="center">'))
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl("formula"), blank)
        cursor, spacing = QTextCursor(document), QTextBlockFormat()
        cursor.select(QTextCursor.SelectionType.Document)
        spacing.setLineHeight(0.14 * size, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
        cursor.mergeBlockFormat(spacing)
        if not self.window().testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen):  # As for a handout.
            _link_terms(document)

        width, places = width - 1.5 * inset, list[int]()
        for equation, inline in passage.equations:
            cursor = document.find(_OBJECT, places[-1] + 1 if places else 0)
            places.append(cursor.selectionStart())
            unit, image = _unit(equation, inline, size, width), QTextImageFormat()
            image.setName("formula")
            image.setWidth(max(unit * equation.width, 1))
            image.setHeight(max(unit * (equation.ascent + equation.descent * (not inline)), 1))
            cursor.setCharFormat(image)
        document.setTextWidth(width)
        return _Set(passage, document, places, size, inset, space)

    def _paint(self, painter: QPainter, each: _Set) -> None:
        colours, document, layout = theme.colours, each.document, each.document.documentLayout()
        painter.save()
        if each.inset:
            colour = colours.accent if each.passage.kind == "question" else category(2)
            painter.fillRect(
                QRectF(0, 0, document.textWidth() + 1.5 * each.inset, each.height), tint(colour, 0.09)
            )
            painter.fillRect(QRectF(0, 0, each.inset / 5, each.height), QColor(colour))
            painter.translate(each.corner)
        context, palette = QAbstractTextDocumentLayout.PaintContext(), QPalette()
        palette.setColor(
            QPalette.ColorRole.Text, QColor(colours.muted if each.passage.kind == "task" else colours.text)
        )
        context.palette = palette
        layout.draw(painter, context)
        for place, (equation, inline) in zip(each.places, each.passage.equations, strict=True):
            block = document.findBlock(place)
            line = block.layout().lineForTextPosition(place - block.position())
            x = line.cursorToX(place - block.position())[0]  # type: ignore[index]
            origin = layout.blockBoundingRect(block).topLeft()
            corner, unit = (
                origin + QPointF(x, line.y() + line.ascent()),
                _unit(equation, inline, each.size, document.textWidth()),
            )
            height = unit * (equation.ascent + equation.descent)
            top = corner.y() - (unit * equation.ascent if inline else height)
            equation.paint(painter, QRectF(corner.x(), top, unit * equation.width, height))
        painter.restore()


def _link_terms(document: QTextDocument) -> None:
    whole = QTextDocument.FindFlag.FindWholeWords | QTextDocument.FindFlag.FindCaseSensitively
    for match in terms(document.toPlainText()).values():
        cursor, link = document.find(match[0], 0, whole), QTextCharFormat()
        link.setAnchorHref(match[1].lower())
        link.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
        if not cursor.charFormat().fontItalic():  # A word in italics is an example.
            cursor.mergeCharFormat(link)


def _unit(equation: Equation, inline: bool, size: float, width: float) -> float:
    """Return an equation's type size. The mathematical font is small for its size."""
    return min(size * (1.15 if inline else 1.45), 0.98 * width / max(equation.width, 0.1))


def _gap(size: float, scale: float) -> float:
    """Large type stands alone on a slide, and has room for more air."""
    return size * (0.95 if scale > 1.3 else 0.6)


def _height(passages: Sequence[_Set]) -> float:
    return sum(each.height for each in passages) + sum(each.gap for each in passages[:-1])
