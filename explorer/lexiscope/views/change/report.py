"""Writes the report on a word, or on the starred words."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QPushButton, QWidget

from lexiscope.views.base import View
from lexiscope.views.change import report_page
from lexiscope.views.change.collocates import CollocatesPanel
from lexiscope.views.change.concepts import ConceptsPanel, saved_concepts
from lexiscope.views.change.course_figure import CourseFigure
from lexiscope.views.change.frequency import FrequencyFigure
from lexiscope.views.change.notes import HEADER, Note, notes_on
from lexiscope.views.change.report_page import Chapter
from lexiscope.views.change.sense_figure import SenseFigure
from lexiscope.views.change.sense_query import SenseQuery
from lexiscope.views.change.study import Study
from lexiscope.widgets.basics import button, row
from lexiscope.widgets.file_dialogs import ask_where_to_save
from lexiscope.widgets.messages import complaining
from lexiscope.widgets.rendering import figure_svg
from lexiscope.widgets.saving import save_in_background
from lexiscope_engine.formats.files.atomic import replacing
from lexiscope_engine.formats.tables.writing import write_csv
from lexiscope_engine.progress import Progress

_SHARES, _FREQUENCY = QSize(680, 360), QSize(680, 220)


class Reports(QWidget):
    """Links for a page of Change. Senses are reported as One word's story is set to show them."""

    def __init__(self, view: View) -> None:
        super().__init__()
        self._view, self._word = view, ""
        self._study: Study | None = None
        self.one = button("Report…", lambda: self._report([self._word], self._word), "link")
        self.one.setToolTip("Write this word’s figures, sentences and methods as one web page.")
        self.starred: QPushButton = button("", lambda: self._report(self._starred, "Starred words"), "link")
        self.starred.setAccessibleName("Report on the starred words")
        self.starred.setToolTip("Write one web page on all the starred words.")
        self.all_notes = button("Notes…", self._save_notes, "link")
        self.all_notes.setToolTip("Save all your stars, dismissals and notes as a table.")
        self.setLayout(row(self.one, self.starred, self.all_notes, None, gap=6))
        self.setEnabled(False)

    def offer(self, study: Study, word: str) -> None:
        self._study, self._word = study, word
        self.setEnabled(True)
        self.one.setEnabled(bool(word))
        self.starred.setText(f"{len(self._starred):,} starred…")
        self.starred.setVisible(bool(self._starred))
        self.all_notes.setVisible(bool(self._notes))

    @property
    def _notes(self) -> dict[str, Note]:
        slicing = self._study.slicing if self._study else None
        return notes_on(self._view.workspace, slicing.corpus.name) if slicing else {}

    @property
    def _starred(self) -> list[str]:
        return [word for word, note in self._notes.items() if note.starred]

    def _save_notes(self) -> None:
        if path := ask_where_to_save(self, "Notes", {".csv": "CSV table"}):
            rows = [(word, *note.cells) for word, note in self._notes.items()]
            header = "Word", *HEADER
            save_in_background(self, self._view.jobs, path, lambda progress: write_csv(path, header, rows))

    def _report(self, words: Sequence[str], title: str) -> None:
        view, study, notes = self._view, self._study, self._notes
        if study is None or not (path := ask_where_to_save(self, title, {".html": "Web page"})):
            return
        settings = CollocatesPanel.defaults | ConceptsPanel.defaults | view.workspace.settings("change/story")
        queries = [SenseQuery.of(view.workspace, study, word, settings) for word in words]
        view.jobs.submit(
            partial(report_page.gather, queries, notes, settings, saved_concepts(view.workspace)),
            lambda chapters: self._draw(chapters, [], study, path),
            failed=complaining(view),
            title=f"Writing {path.name}",
            stake="file",
            owner=view,
        )

    def _draw(self, chapters: list[Chapter], figures: list[list[bytes]], study: Study, path: Path) -> None:
        """Figures are painted on this thread, and so a word at a time."""
        if len(figures) < len(chapters):
            drawn = _figures(chapters[len(figures)])
            QTimer.singleShot(0, self, partial(self._draw, chapters, [*figures, drawn], study, path))
            return

        def write(progress: Progress) -> None:
            page = report_page.page(study, chapters, figures, progress)
            with replacing(path) as draft:
                draft.write_text(page, encoding="utf-8")

        save_in_background(self, self._view.jobs, path, write)


def _figures(chapter: Chapter) -> list[bytes]:
    def drawn(figure: SenseFigure | FrequencyFigure | CourseFigure, found: Any, size: QSize) -> bytes:
        figure.display(found)
        figure.resize(size)
        figure.grab()  # This lays it out.
        figure.deleteLater()
        return figure_svg(figure)

    kinds = (
        (SenseFigure, chapter.told, _SHARES),
        (FrequencyFigure, chapter.frequency, _FREQUENCY),
        (CourseFigure, chapter.courses, _SHARES),
    )
    return [drawn(kind(), found, size) for kind, found, size in kinds if found is not None]
