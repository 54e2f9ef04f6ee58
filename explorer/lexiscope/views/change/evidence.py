"""The ranking's side panel: the chosen word's senses and sentences, and the user's notes on it."""

from typing import NamedTuple

from PySide6.QtWidgets import QSizePolicy, QWidget

from lexiscope.views.base import View
from lexiscope.views.change.listing import gloss
from lexiscope.views.change.notes import NoteBar
from lexiscope.views.change.report import Reports
from lexiscope.views.change.sense_figure import SenseFigure, sense_colour
from lexiscope.views.change.sense_query import SenseQuery, SensesBySlice
from lexiscope.views.change.sentences import TypicalSentences
from lexiscope.views.change.study import Study
from lexiscope.views.change.verdict import standing
from lexiscope.widgets.basics import Label, button, column, plain_tip, row
from lexiscope.widgets.elided import ElidedLabel
from lexiscope.widgets.job_panel import JobPanel
from lexiscope_engine.analysis.change.ranking import Change
from lexiscope_engine.analysis.change.typical_sentences import typical_sentences
from lexiscope_engine.analysis.texts.passages import Passage
from lexiscope_engine.progress import Progress


class _Evidence(NamedTuple):
    change: Change
    told: SensesBySlice
    sentences: list[list[Passage]]
    """For each sense or, if the word has only one, for each slice."""


class WordEvidence(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self._workspace, self._word = view.workspace, ""
        self.heading, self.gloss = ElidedLabel("heading"), Label(wrap=True)
        self.standing, self.notes = Label(role="muted", wrap=True), NoteBar(view.workspace)
        self.figure, self.sentences = SenseFigure(brief=True), TypicalSentences(view.workspace)
        self.figure.point_chosen.connect(lambda *point: self.tell_story(sense=[self._word, *point]))
        self.sentences.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.reports = Reports(view)
        self.panel = JobPanel(view.workspace, view.jobs)
        self.panel.body.addLayout(
            column(self.gloss, (self.figure, 1), (self.sentences, 3), self.standing, gap=4)
        )
        title = row((self.heading, 1), button("Its story", self.tell_story, "link"))
        self.setLayout(column(title, self.notes, (self.panel, 1), self.reports, gap=2))

    def display(self, study: Study, word: str) -> None:
        query, slicing = SenseQuery.of(self._workspace, study, word), study.sliced
        self._word = query.word
        self.heading.setText(f"“{query.word}”" if word else "")
        self.notes.display(slicing.corpus.name, query.word)
        self.reports.offer(study, query.word)

        def work(progress: Progress) -> _Evidence:
            change, told = study.ranking(progress)[word], query(progress)
            if len(told.found) > 1:
                return _Evidence(change, told, told.quotations(2, 10))
            each = 4 if len(slicing) == 2 else 2 if len(slicing) < 5 else 1
            return _Evidence(
                change, told, typical_sentences(slicing, word, each, progress, study.request.lender)
            )

        if word:
            self.panel.recall(query, work, self._show)
        else:
            self.panel.explain("No word is on this list.")

    def _show(self, evidence: _Evidence) -> None:
        change, told, sentences = evidence
        self.gloss.say(gloss(change, told.slicing) if len(told.found) == 1 else "")
        self.standing.say(f"Largest source: {change.largest_source}" * bool(change.source))
        self.standing.setToolTip(plain_tip(standing(change)))
        self.figure.setVisible(len(told.found) > 1)
        self.figure.display(told)
        if len(told.found) > 1:
            headings = [(sense.name, sense_colour(sense.number)) for sense in told.found]
            self.sentences.display_groups("sense", headings, sentences)
        else:
            self.sentences.display(told.slicing, sentences)

    def tell_story(self, **settings: object) -> None:
        self._workspace.choose_word(self._workspace.word or self._word)
        self._workspace.show("change/story", detail="senses", **settings)
