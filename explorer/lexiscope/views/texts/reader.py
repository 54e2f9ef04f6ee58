"""Shows a document a page at a time. Clicking a word chooses it."""

from bisect import bisect_right
from itertools import accumulate

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QTextBrowser, QTextEdit, QWidget

from lexiscope.widgets.basics import Label, column, icon_button, plain_tip, row, wrap
from lexiscope.widgets.elided import ElidedLabel
from lexiscope.widgets.theme import theme
from lexiscope_engine.analysis.texts.pages import Page
from lexiscope_engine.corpus import Document


class PageText(QTextBrowser):
    word_clicked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Text of the document")
        self.document().setDocumentMargin(0)
        self.page: Page | None = None
        self._edges: list[int] = []
        self._centred = -1
        self.verticalScrollBar().actionTriggered.connect(lambda: self.centre(-1))

    def show_page(self, page: Page, word: str, position: int | None) -> None:
        """Mark a word's uses, and bring the token at `position` into sight."""
        if page != self.page:
            self.page, self._centred = page, -1
            self.setPlainText("".join(page.pieces))
            # Qt counts in UTF-16, where some characters take two places.
            self._edges = list(accumulate(len(piece.encode("utf-16-le")) // 2 for piece in page.pieces))
        colours, token = theme.colours, -1 if position is None else position - page.first
        marks = [
            self._mark(n, colours.selection, colours.text)
            for n, each in enumerate(page.words)
            if each == word
        ]
        if 0 <= token < len(page.words):
            marks.append(self._mark(token, colours.accent, colours.on_accent))
        self.setExtraSelections(marks)

    def centre(self, position: int) -> None:
        """Bring a token into sight, and keep it there while the layout settles."""
        self._centred = position
        if self.page and 0 <= position - self.page.first < len(self.page.words):
            self.document().size()  # Completes the layout, without which the scroll bar is too short.
            bar = self.verticalScrollBar()
            top = self.cursorRect(self.token_cursor(position - self.page.first)).top()
            bar.setValue(bar.value() + top - self.viewport().height() // 3)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.centre(self._centred)

    def token_cursor(self, token: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self._edges[2 * token])
        cursor.setPosition(self._edges[2 * token + 1], QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self.page and event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            place = event.position()
            place.setY(place.y() + self.verticalScrollBar().value())
            character = self.document().documentLayout().hitTest(place, Qt.HitTestAccuracy.ExactHit)
            token, inside = divmod(bisect_right(self._edges, character), 2)
            if inside and token < len(self.page.words):
                self.word_clicked.emit(self.page.words[token])

    def _mark(self, token: int, ground: str, ink: str) -> QTextEdit.ExtraSelection:
        mark = QTextEdit.ExtraSelection()
        mark.cursor = self.token_cursor(token)
        mark.format.setBackground(QColor(ground))
        mark.format.setForeground(QColor(ink))
        return mark


class Reader(QWidget):
    turned = Signal(int, int)
    """Asks for a document's page."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self._details = ElidedLabel("heading"), ElidedLabel("muted")
        self._place = Label(role="muted")
        self._back = icon_button("chevron-left", "Previous page", lambda: self._turn(-1))
        self._on = icon_button("chevron-right", "Next page", lambda: self._turn(1))
        self._pager = wrap(row(self._back, self._place, self._on, gap=0))
        self.text = PageText()
        heading = column(self.title, self._details, gap=0)
        self.setLayout(column(row(heading, self._pager, stretch=heading), self.text, stretch=self.text))

    def show_page(self, document: Document, page: Page, word: str, position: int | None) -> None:
        date = document.date or "Undated"
        self.title.setText(document.label)
        self._details.setText(
            " · ".join(
                dict.fromkeys([date, *(v[:80] for v in document.metadata.values() if v != document.label)])
            )
        )
        tip = "\n".join(
            [document.name, *(f"{key}: {value[:300]}" for key, value in document.metadata.items())]
        )
        for label in (self.title, self._details):
            label.setToolTip(plain_tip(tip))
        self._place.setText(f"{page.number + 1:,} of {page.pages:,}")
        self._pager.setVisible(page.pages > 1)
        self._back.setEnabled(page.number > 0)
        self._on.setEnabled(page.number + 1 < page.pages)
        self.text.show_page(page, word, position)

    def _turn(self, pages: int) -> None:
        if page := self.text.page:
            self.turned.emit(page.document, page.number + pages)
