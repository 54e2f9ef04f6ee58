"""Sentences from the corpus, with their dates and the words in question marked."""

import html
from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QTextCursor
from PySide6.QtWidgets import QTextBrowser

from lexiscope.state.links import show_passage
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import plain_tip
from lexiscope.widgets.colours import ink
from lexiscope.widgets.export import show_export_menu
from lexiscope.widgets.theme import theme
from lexiscope.widgets.toast import Toast
from lexiscope.widgets.wording import short
from lexiscope_engine.analysis.texts.passages import Passage


class PassageList(QTextBrowser):
    """Clicking a word chooses it; clicking a date opens the document at that place."""

    def __init__(self, workspace: Workspace, title: str = "Sentences") -> None:
        super().__init__(openLinks=False)
        self._workspace = workspace
        self.passages: Sequence[Passage] = ()
        self._empty = ""
        self._headings: Mapping[int, tuple[str, str]] = {}
        self.setAccessibleName(title)
        self.document().setDocumentMargin(0)
        self.anchorClicked.connect(self.follow)
        theme.changed.connect(self.redraw)

    def set_passages(
        self,
        passages: Sequence[Passage],
        empty: str = "No sentences.",
        headings: Mapping[int, tuple[str, str]] | None = None,
    ) -> None:
        """`headings` give a text and a colour to stand above the passages with these numbers."""
        self.passages, self._empty, self._headings = passages, empty, headings or {}
        self._draw()

    def table(self) -> tuple[list[str], list[list[object]]]:
        rows: list[list[object]] = [
            [each.document.name, "" if each.document.year is None else each.document.year, each.text]
            for each in self.passages
        ]
        return ["document", "year", "sentence"], rows

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        place = event.position().toPoint()
        on_text = not self.anchorAt(place) and not self.textCursor().hasSelection()
        super().mouseReleaseEvent(event)
        if on_text and event.button() == Qt.MouseButton.LeftButton and self.passages:
            cursor = self.cursorForPosition(place)
            near = (self.cursorRect(cursor).center() - place).manhattanLength() <= self.fontMetrics().height()
            cursor.select(QTextCursor.SelectionType.WordUnderCursor)
            corpus = self._workspace.corpus
            if near and corpus and (word := corpus.find(cursor.selectedText())) is not None:
                self._workspace.choose_word(corpus.vocabulary[word])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        show_export_menu(self, self.createStandardContextMenu())

    def lead(self, number: int) -> str:
        """Return markup to stand before a passage. Its links are the subclass's to `follow`."""
        return ""

    def trail(self, number: int) -> str:
        """Return markup to stand after a passage."""
        return ""

    def redraw(self) -> None:
        scrolled = self.verticalScrollBar().value()
        self._draw()
        self.verticalScrollBar().setValue(scrolled)

    def follow(self, link: QUrl) -> None:
        passage = self.passages[int(link.toString())]
        if not show_passage(self._workspace, passage):
            Toast(self, f"{passage.document.name} has since been changed or left out.")

    def _draw(self) -> None:
        colours, paragraphs = theme.colours, []
        for number, passage in enumerate(self.passages):
            if number in self._headings:
                heading, colour = self._headings[number]
                style = f"margin:0 0 4px 0; font-weight:600; color:{ink(colour)}"
                paragraphs.append(f"<p style='{style}'>{html.escape(heading)}</p>")
            tip, year = html.escape(plain_tip(f"Read {passage.document.name}")), passage.document.year
            source = html.escape(short(passage.document.label, 24)) if year is None else year
            text = "".join(
                f"<b style='background:{colours.selection}'>{html.escape(piece)}</b>"
                if index % 2
                else html.escape(piece)
                for index, piece in enumerate(passage.pieces)
            ).replace(" …", "&nbsp;…")
            link = f"<a href='{number}' title='{tip}' style='text-decoration:none'>{source}</a>"
            paragraphs.append(
                f"<p style='margin:0 0 7px 0'>{self.lead(number)}{link}&nbsp; {text}{self.trail(number)}</p>"
            )
        self.setHtml(
            "".join(paragraphs) or f"<p style='color:{colours.muted}'>{html.escape(self._empty)}</p>"
        )
