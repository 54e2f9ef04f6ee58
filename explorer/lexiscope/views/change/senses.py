"""A word's senses: their shares by slice, their sentences, and the means to correct them."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from PySide6.QtWidgets import QCheckBox, QWidget

from lexiscope.state.workspace import Json
from lexiscope.views.base import View
from lexiscope.views.change.sense_figure import SenseFigure, sense_colour
from lexiscope.views.change.sense_query import SETTINGS, SenseQuery, SensesBySlice, subgroups
from lexiscope.views.change.sense_sentences import SenseSentences
from lexiscope.views.change.study import Study
from lexiscope.views.change.verdict import VerdictLine, encoder_verdict
from lexiscope.widgets.basics import ControlBar, Label, button, choice, column, fill, row, split, wrap
from lexiscope.widgets.choosers import MenuButton
from lexiscope.widgets.encoder_picker import EncoderPanel, EncoderPicker
from lexiscope.widgets.messages import complaining
from lexiscope.widgets.questions import ask_for_name
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope.widgets.wording import short
from lexiscope_engine.analysis.change.corrections import Corrections, DamagedCorrectionsError
from lexiscope_engine.analysis.change.second_opinion import ContextualChange, contextual_change
from lexiscope_engine.analysis.change.senses import WordSenses
from lexiscope_engine.analysis.change.word_uses import ENCODED
from lexiscope_engine.analysis.senses.encoders import mismatch
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.paragraphs.change import about_contextual
from lexiscope_engine.paragraphs.word_senses import about_word_senses

_ENCODER = (
    f"Let a transformer read {ENCODED} of the uses, and give a second verdict. It is slower, and needs a "
    "download."
)
_AMONG = "Count the uses of one group only. The senses stay the same, so that groups can be compared."
_COLUMNS = (
    Column("Sense", help="Named by its first stand-ins or its phrase, until you rename it.", widest=11),
    Column("Stand-ins", help="Words that could take its place in this sense.", stretch=True),
    Column("Collocates", help="Words that stand near it in this sense.", stretch=True),
    Column("Uses", "number", ","),
)


class SensesPanel(QWidget):
    """For a page whose defaults include this class's. `sense` is a word, a sense's number and a slice."""

    defaults: ClassVar[Json] = SETTINGS | {"sense": []}

    def __init__(self, view: View) -> None:
        super().__init__()
        self._sense = 1
        self.view, self.panel, self.controls = view, EncoderPanel(view.workspace, view.jobs), ControlBar()
        self._among = self.controls.add("Among", choice({"": "All documents"}, 14), _AMONG)
        self._among.currentIndexChanged.connect(lambda: view.configure(among=self._among.currentData()))
        self._aside = self.controls.add("", Label("The verdict is on all documents.", "muted"))
        self.controls.add("", view.bind("encoded", QCheckBox("Use an encoder")), _ENCODER)
        self._encoder = self.controls.add("", view.bind("encoder", EncoderPicker()))
        self._mismatch, self.opinion = (
            Label(role="error", wrap=True),
            VerdictLine[ContextualChange](view.jobs),
        )

        self.figure, self.table = SenseFigure(), ResultTable("Senses", _COLUMNS)
        self.figure.point_chosen.connect(self._choose)
        self.table.row_chosen.connect(lambda place: self._choose(place + 1, None))
        self.table.cell_clicked.connect(lambda place, _: self._choose(place + 1, None))
        self.table.row_activated.connect(self._rename)
        self._merge = MenuButton("Merge into", self._offer_merges)
        self._afresh = button("Start afresh", self._start_afresh, "link")
        self._afresh.setToolTip("Drop your corrections of this word. Undo brings them back.")
        self._split = button("Split", lambda: self._correct(partial(WordSenses.split, sense=self._sense)))
        actions = row(button("Rename…", self._rename), self._merge, self._split, None, self._afresh, gap=6)
        self.sentences = SenseSentences(view)
        self.sentences.corrected.connect(self._correct)
        self.sentences.widened.connect(lambda: self._choose(self._sense, None))
        main = wrap(column(self.figure, self.table, actions, stretch=self.figure, gap=4))
        main.setContentsMargins(0, 0, 10, 0)
        self.panel.body.addWidget(split((main, 3), (self.sentences, 2)))
        self.setLayout(column(self.controls, self._mismatch, self.opinion, (self.panel, 1), gap=4))

    def display(self, study: Study, word: str) -> None:
        self._query = query = SenseQuery.of(self.view.workspace, study, word, self.view.settings)
        encoder, corpus = query.encoder, study.sliced.corpus
        judged = bool(encoder) and len(study.sliced) > 1
        self.controls.offer(self._encoder, bool(encoder))
        self._mismatch.say(mismatch(encoder, corpus.options.language))
        self.opinion.setVisible(False)

        def show(result: tuple[SensesBySlice, dict[str, str]]) -> None:
            self._show(*result)
            if judged:
                self.opinion.judge(
                    (study, query.word, encoder),
                    lambda progress: contextual_change([query.word], study.sliced, encoder, progress)[0],
                    lambda found: encoder_verdict(found, study.sliced, encoder),
                )
            self.opinion.setVisible(judged)

        if not judged:
            self.opinion.stop()
        self.panel.recall(
            query,
            lambda progress: (query(progress), subgroups(study, progress)),
            show,
            show,
            failed=self._explain,
        )

    def methods(self, vectors_told: bool = False) -> str:
        """Return the sentences that follow those on the corpus and its slices."""
        told: SensesBySlice = self.panel.result[0]
        encoder, opinion = told.found.uses.encoder, self.opinion.result
        judged = f" {about_contextual(encoder, opinion, told.slicing)}" if encoder and opinion else ""
        return about_word_senses(told.found, told.slicing, told.among, vectors_told) + judged

    def _explain(self, error: LexiscopeError) -> None:
        """Offer a way out of corrections that cannot be read."""
        if isinstance(error, DamagedCorrectionsError):
            self.panel.explain(str(error), ("Start afresh", self._start_afresh))
        else:
            self.panel.show_error(error)

    def _show(self, told: SensesBySlice, groups: dict[str, str]) -> None:
        fill(self._among, {"": "All documents"} | groups, told.among)
        self.controls.offer(self._among, bool(groups))
        self.controls.offer(self._aside, bool(told.among) and len(told.slicing) > 1)
        if told is not self.figure.told:
            self.figure.display(told)
            self.table.set_rows(
                [
                    (
                        Cell(sense.name, colour=sense_colour(sense.number), tip=sense.name),
                        *(Cell(", ".join(words), tip=", ".join(words)) for words in sense[2:4]),
                        len(told.members(sense.number)),
                    )
                    for sense in told.found
                ]
            )
            self.table.fit_height(9)
        word, sense, place = self.view.settings["sense"] or ("", 1, None)
        if word != told.found.word or sense not in range(1, len(told.found) + 1):
            sense, place = 1, None
        self._sense, place = sense, place if place in range(len(told.slicing)) else None
        self.table.select(sense - 1)
        self.figure.point_at(sense, place)
        self.sentences.display(told, sense, place)
        self._split.setText("Split" if len(told.found) > 1 else "Show the likeliest two")
        self._merge.setEnabled(len(told.found) > 1)
        self._afresh.setVisible(bool(told.found.corrections.steps))

    def _choose(self, sense: int, place: int | None) -> None:
        self.view.configure(sense=[self._query.word, sense, place])

    def _correct(self, correct: Callable[[WordSenses], Corrections]) -> None:
        """Correct the senses on show, unless others are on their way. It takes a few milliseconds."""
        if self.panel.busy or self.figure.told is None:
            return
        found, query = self.figure.told.found, self._query
        self.view.jobs.submit(
            lambda progress: correct(found),
            partial(query.correct, self.view.workspace),
            failed=complaining(self),
            key=self,
            owner=self,
        )

    def _start_afresh(self) -> None:
        self._query.correct(self.view.workspace, None)

    def _rename(self) -> None:
        sense, told = self._sense, self.figure.told
        old = told.found.senses[sense - 1].name if told else ""
        if (name := ask_for_name(self, "Rename the sense", old)) and name != old:
            self._correct(lambda found: found.renamed(sense, name))

    def _offer_merges(self) -> None:
        for other in self.figure.told.found if self.figure.told else ():
            if other.number != self._sense:
                merge = partial(WordSenses.merged, sense=self._sense, into=other.number)
                self._merge.add_action(short(other.name, 40), partial(self._correct, merge))
