"""The right panel: the chosen word's frequency, neighbours and sentences."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from lexiscope.state.links import show_lines, show_pair
from lexiscope.state.workspace import Topic
from lexiscope.views.base import Need, View
from lexiscope.widgets.basics import Label, button, column, plain_tip, row, wrap
from lexiscope.widgets.passage_list import PassageList
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope.widgets.sparkline import Sparkline
from lexiscope_engine.analysis.texts.concordance import Concordance, concordance
from lexiscope_engine.analysis.texts.frequency import Frequency, frequency
from lexiscope_engine.analysis.texts.passages import Passage, examples
from lexiscope_engine.analysis.words.neighbours import Neighbour, neighbours
from lexiscope_engine.analysis.words.wordnet import RELATIONS, relations
from lexiscope_engine.compute.arrays import evenly
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError, UnknownWordError
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted

_NEIGHBOURS = 40


@dataclass(frozen=True)
class _Profile:
    word: str
    neighbours: list[Neighbour]
    relations: list[str]
    why_no_neighbours: str
    frequency: Frequency | None
    passages: list[Passage]
    why_no_passages: str


def _profile(model: Embedding | None, corpus: Corpus | None, word: str, progress: Progress) -> _Profile:
    """Gather whatever is known. A word too rare for a vector still has its sentences."""
    in_corpus = corpus is not None and corpus.find(word) is not None
    if corpus is not None and not in_corpus and (model is None or model.find(word) is None):
        with suppress(LexiscopeError):
            if found := concordance(corpus, word, progress):
                return _of_phrase(word, found)
    nearest, why = [], "Train a model to see this word’s neighbours."
    if model is not None:
        try:
            nearest, why = neighbours(model, word, _NEIGHBOURS), ""
        except UnknownWordError as error:
            if not in_corpus:
                raise
            why = error.reason
    related = relations(word, [each.word for each in nearest])
    if corpus is not None and (in_corpus or model is None):
        return _Profile(
            word,
            nearest,
            related,
            why,
            frequency(corpus, word, progress=progress),
            examples(corpus, word, 24, reach=8),
            "",
        )
    no_text = f"Not used in {corpus.name}." if corpus else "These vectors came without their texts."
    return _Profile(word, nearest, related, why, None, [], no_text)


def _of_phrase(typed: str, found: Concordance) -> _Profile:
    passages = [found.passage(match, 8) for match in evenly(np.arange(len(found)), 24)]
    why = f"Found {counted(len(found), 'time')}. It is not counted as one word, so it has no neighbours."
    return _Profile(typed, [], [], why, None, passages, "")


class WordPanel(View):
    needs = Need.NOTHING
    follows = Topic.CORPUS | Topic.MODEL | Topic.WORD

    def build(self) -> None:
        self.title = Label(role="title")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.title.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.uses = Label(role="muted", wrap=True)
        self._timeline = Sparkline("Frequency over time")
        self._first_year, self._last_year = Label(role="muted"), Label(role="muted")
        self._years = wrap(column(self._timeline, row(self._first_year, None, self._last_year), gap=0))
        cosine_help = "1 is the same direction, 0 unrelated. Click a cosine to see what the two words share."
        self.neighbours = ResultTable(
            "Neighbours",
            [
                Column("Neighbour", "word"),
                Column("WordNet", "note"),
                Column("Cosine", "bar", ".2f", cosine_help, opens=True),
            ],
        )
        self.neighbours.word_clicked.connect(self.workspace.choose_word)
        self.neighbours.cell_clicked.connect(self._explain)
        self.why_no_neighbours = Label(role="muted", wrap=True)
        self.passages = PassageList(self.workspace, "In the text")
        self._all_uses = button("All uses", lambda: show_lines(self.workspace, query=""), "link")

        self.body.addLayout(column(self.title, self.uses, self._years, gap=3))
        self.body.addWidget(self.why_no_neighbours)
        self.body.addWidget(self.neighbours, 6)
        self.body.addLayout(row(Label("IN THE TEXT", "heading"), None, self._all_uses))
        self.body.addWidget(self.passages, 5)
        self.body.setSpacing(6)
        self.setContentsMargins(12, 10, 8, 8)

    def refresh(self) -> None:
        model, corpus, word = self.workspace.model, self.workspace.corpus, self.workspace.word
        if not word or (model is None and corpus is None):
            self.panel.explain(
                "The word that you choose appears here, with its neighbours and its sentences."
            )
        else:
            self.run(lambda progress: _profile(model, corpus, word, progress), self._draw)

    def _draw(self, profile: _Profile) -> None:
        self.title.setText(profile.word)
        self._draw_frequency(profile.frequency)
        tip = "Click to see what the two words share"
        self.neighbours.set_rows(
            [
                (word, Cell(relation, tip=RELATIONS.get(relation, "")), Cell(cosine, tip=tip))
                for (word, cosine), relation in zip(profile.neighbours, profile.relations, strict=True)
            ]
        )
        self.neighbours.scrollToTop()
        self.neighbours.setVisible(not profile.why_no_neighbours)
        self.why_no_neighbours.say(profile.why_no_neighbours)
        self.passages.set_passages(profile.passages, profile.why_no_passages)
        self._all_uses.setVisible(bool(profile.passages))

    def _draw_frequency(self, found: Frequency | None) -> None:
        self.uses.setVisible(found is not None)
        self._years.setVisible(found is not None and found.trend is not None)
        if found is None:
            return
        uses, documents = counted(found.uses, "use"), counted(found.documents, "document")
        self.uses.setText(f"{uses} in {documents} · rank {found.rank:,}")
        if trend := found.trend:
            self._timeline.set_values(trend.per_million)
            years = "year" if trend.span == 1 else f"{trend.span} years"
            self._timeline.setToolTip(plain_tip(f"Uses per million tokens, one bar for each {years}"))
            self._first_year.setText(str(trend.starts[0]))
            self._last_year.setText(str(trend.last_year))

    def _explain(self, row: int, column: int) -> None:
        if column == 2:
            show_pair(self.workspace, self.title.text(), self.neighbours.rows[row][0])
