"""Shows what would be read, and how the opening of a document would be counted."""

import html
import re
from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QTabWidget, QTextBrowser, QWidget

from lexiscope.dialogs.import_corpus.left_out import LeftOut
from lexiscope.widgets.basics import Label, column, frame, row
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope.widgets.theme import theme
from lexiscope_engine.analysis.texts.pages import page
from lexiscope_engine.corpus import Corpus, Document, field_names
from lexiscope_engine.formats.documents.preview import Preview
from lexiscope_engine.text.spelling import normal_form
from lexiscope_engine.wording import counted

_SAMPLE_TOKENS, _NOTICES_SHOWN = 150, 2
_SHOWN_ELSEWHERE = ("file", "date", "language")
_SENTENCE_END = re.compile(r"[.!?\n]")
_LETTERS = re.compile(r"([^\W_](?:\S*[^\W_])?)")


def _kept(document: Document) -> str:
    fields = sorted(document.metadata, key="folder".__eq__)
    shown = (document.metadata[field] for field in fields if field not in _SHOWN_ELSEWHERE)
    return " · ".join(value[:60] for value in shown if value not in (document.name, document.label))


class DocumentsPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.summary, self.notices = Label(role="muted"), Label(wrap=True)
        self.documents = ResultTable("Documents found")
        self.skipped = ResultTable("Skipped", [Column("File or row"), Column("Reason", stretch=True)])
        self.tabs = QTabWidget()
        self.tabs.addTab(self.documents, "Documents")
        self.tabs.addTab(self.skipped, "Skipped")
        self.left_out = LeftOut()
        self.tabs.addTab(self.left_out, "Left out")
        self.doubts = QTextBrowser()
        self.doubts.setAccessibleName("To check")
        self.tabs.addTab(self.doubts, "To check")
        self.tabs.setCornerWidget(self.summary)
        self.setLayout(column(self.tabs, self.notices, stretch=self.tabs, gap=4))

    def show_preview(self, preview: Preview) -> None:
        documents, more = [document for document, _ in preview.documents], "" if preview.complete else "+"
        fields = field_names(documents)
        rows: list[Sequence[Any]] = [
            (
                Cell(each.name, each.label, tip=each.name),
                each.date,
                each.date_from,
                " ".join(text[:120].split()),
                _kept(each),
            )
            for each, text in preview.documents
        ]
        kept = Column("Kept for grouping", help=", ".join(fields), widest=9)
        columns = [
            Column("Document", widest=14),
            Column("Date"),
            Column("Date from", widest=8),
            Column("Text", stretch=True),
            kept,
        ]
        self.documents.set_rows(rows, columns if fields else columns[:4])
        self.skipped.set_rows([(each.name, f"It {each.reason}") for each in preview.report.skipped])
        self.tabs.setTabText(0, f"Documents ({len(documents):,}{more})")
        self.tabs.setTabText(1, f"Skipped ({len(preview.report.skipped):,}{more})")
        self.left_out.offer(preview.report.asides, more)
        notices = preview.report.notices
        self.doubts.setPlainText("\n\n".join(notices))
        self.tabs.setTabText(2, f"Left out ({len(preview.report.asides.keys() - self.left_out.included)})")
        self.tabs.setTabText(3, f"To check ({len(notices)})")
        self.tabs.setTabVisible(2, bool(preview.report.asides))
        self.tabs.setTabVisible(3, len(notices) > _NOTICES_SHOWN)
        if self.tabs.currentIndex() < 2 or not documents:
            self.tabs.setCurrentIndex(int(not documents and bool(preview.report.skipped)))
        years = [document.year for document in documents if document.year is not None]
        dates = [f"{min(years)}–{max(years)}" if len(set(years)) > 1 else str(years[0])] if years else []
        dates += [f"{len(documents) - len(years):,} undated"] if len(years) < len(documents) else []
        rest = "" if preview.complete else f" in this preview. {counted(preview.files, 'file')} will be read."
        self.summary.setText("Dated " * bool(years and rest) + ", ".join(dates) + rest)
        self.notices.say("\n".join(f"Note: {notice}" for notice in notices[:_NOTICES_SHOWN]))


class WordsPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.totals, self.text = Label(role="muted"), QTextBrowser()
        self.text.setAccessibleName("As it will be counted")
        self.text.setToolTip("Changed words are coloured, and a bar marks the end of a sentence.")
        self.text.document().setDocumentMargin(0)
        heading = row(Label("As it will be counted", "heading"), None, self.totals)
        self.setLayout(column(frame("rule"), heading, self.text, stretch=self.text, gap=6))

    def show_document(self, corpus: Corpus, document: int) -> None:
        """Show tokens, with changed ones marked and those left out struck through."""
        shown, colours, parts = page(corpus, document, size=_SAMPLE_TOKENS), theme.colours, []
        for index, piece in enumerate(shown.pieces):
            if index % 2:
                word = shown.words[index // 2]
                changed = word.lower() != normal_form(piece).lower()
                style = f"color:{colours.accent}; font-weight:600" if changed else ""
                parts.append(f"<span style='{style}'>{html.escape(word)}</span>")
            else:
                marks = [f"<s>{html.escape(word)}</s>" for word in _LETTERS.findall(piece)]
                if index // 2 in shown.openings:
                    marks.insert(len(_LETTERS.findall(_SENTENCE_END.split(piece)[0])), "|")
                parts.append(f"<span style='color:{colours.faint}'>{' '.join(marks)}</span>")
        self.text.setHtml(f"<p style='word-spacing:4px; line-height:125%'>{' '.join(parts)}</p>")
        sizes = counted(corpus.size, "token"), counted(len(corpus.vocabulary), "distinct word")
        self.totals.setText(f"{', '.join(sizes)} in the preview")
