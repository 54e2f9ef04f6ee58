"""Every word of a list against every other, and which of them does not belong."""

from collections.abc import Callable
from typing import ClassVar

from PySide6.QtWidgets import QCheckBox

from lexiscope.state.links import show_pair
from lexiscope.state.workspace import Json, Topic
from lexiscope.views.base import View
from lexiscope.widgets.basics import Label, button, choice, fill, row
from lexiscope.widgets.english import route_words
from lexiscope.widgets.heat_map import HeatMap
from lexiscope.widgets.heat_map.grid import Grid
from lexiscope.widgets.result_table import Column, ResultTable
from lexiscope.widgets.word_picker import WordPicker
from lexiscope.widgets.wording import short
from lexiscope_engine.analysis.analogies.analogy import Answer, odd_one_out
from lexiscope_engine.analysis.words.similarity import Similarities, similarities
from lexiscope_engine.analysis.words.word_lists import split_words, with_neighbours
from lexiscope_engine.paragraphs.models import about_model
from lexiscope_engine.paragraphs.words import about_odd_one_out, about_similarities
from lexiscope_engine.progress import Progress

_CLOSE_CALL = 0.02


class WordListView(View):
    follows = Topic.MODEL | Topic.WORD | Topic.COLLECTIONS
    defaults: ClassVar[Json] = {"words": "", "clustered": True}

    def build(self) -> None:
        hint = "the chosen word’s neighbours, or type or paste your own"
        self._typed = WordPicker(self.workspace, self.jobs, hint, 50)
        self._typed.editingFinished.connect(self._route)
        self.control("Words", "words", self._typed)
        self._lists = self.controls.add("", choice([]))
        self._lists.setAccessibleName("Saved lists")
        self._lists.activated.connect(self._take_list)
        self.control("", "clustered", QCheckBox("Group like words"), "Order the words by clustering.")
        self.left_out, self.heat_map = Label(role="error", wrap=True), HeatMap("Similarities", dense=True)
        self.heat_map.word_clicked.connect(self.workspace.choose_word)
        self.heat_map.cell_chosen.connect(self._describe)
        self.heat_map.cell_activated.connect(self._explain)
        self.reading, self._why = Label(role="muted", wrap=True), button("Why?", self._explain)
        about = "The mean cosine with the other words. The lowest is the odd one out."
        columns = [Column("Oddest first", "word"), Column("Like the rest", "bar", ".2f", about)]
        self.verdict, self.oddness = Label(wrap=True), ResultTable("Words, the oddest first", columns)
        self.oddness.word_clicked.connect(self.workspace.choose_word)
        self.body.addWidget(self.left_out)
        self.body.addWidget(self.verdict)
        self.body.addLayout(row((self.heat_map, 7), (self.oddness, 2), gap=16), 1)
        self.body.addLayout(row(self._why, self.reading, stretch=self.reading))

    def refresh(self) -> None:
        model, word, settings = self.model, self.workspace.word, self.settings
        saved = self.workspace.collection("word_lists")
        fill(self._lists, {None: "Saved lists…"} | {name: short(name) for name in saved})
        self.controls.offer(self._lists, bool(saved))

        def work(progress: Progress) -> tuple[Similarities, list[Answer]]:
            words = split_words(settings["words"]) or with_neighbours(model, word, 16)
            result = similarities(model, words, settings["clustered"])
            rows = [model.row(each) for each in result.words]
            return result, odd_one_out(model, rows) if len(rows) > 2 else []

        self.run(work, lambda found: self._show(*found))

    def methods(self) -> Callable[[Progress], str]:
        model, (result, ranked) = self.model, self.panel.result
        how = about_similarities(result, self.settings["clustered"])
        how += f" {about_odd_one_out(ranked)}" if ranked else ""
        return lambda progress: f"{about_model(model)} {how}"

    def _route(self) -> None:
        if (text := self._typed.text()) != self.settings["words"]:
            route_words(self, self.workspace, split_words(text), arithmetic=False)

    def _take_list(self) -> None:
        if words := self.workspace.collection("word_lists").get(self._lists.currentData()):
            self.configure(words=", ".join(words))

    def _show(self, result: Similarities, ranked: list[Answer]) -> None:
        self.oddness.set_rows(ranked)
        self.oddness.setVisible(bool(ranked))
        self.verdict.say(_verdict(*ranked[:2]) if ranked else "")
        self.left_out.say(" ".join(result.left_out))
        lowest, highest = result.span
        words = result.words
        self.heat_map.set_grid(
            Grid(result.cosines, words, words, "Cosine", ".2f", full=highest, zero=max(lowest, 0))
        )
        self._describe()

    def _describe(self) -> None:
        grid, cell = self.heat_map.grid, self.heat_map.current
        self._why.setEnabled(cell is not None)
        self.reading.setText(
            f"The cosine of “{grid.rows[cell[0]]}” and “{grid.columns[cell[1]]}” is {grid.values[cell]:.3f}."
            if cell
            else "Click a cell to ask why its two words are alike."
        )

    def _explain(self) -> None:
        if cell := self.heat_map.current:
            grid = self.heat_map.grid
            show_pair(self.workspace, grid.rows[cell[0]], grid.columns[cell[1]])


def _verdict(odd: Answer, runner_up: Answer) -> str:
    close = f", but “{runner_up.word}” is nearly as odd" * (runner_up.score - odd.score < _CLOSE_CALL)
    return f"“{odd.word}” is the odd one out{close}."
