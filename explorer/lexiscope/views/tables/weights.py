"""A corner of the word-word or term-document matrix, and the evidence for any cell."""

import re
from collections.abc import Callable
from typing import ClassVar

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QSplitter

from lexiscope.state.workspace import Json, Topic
from lexiscope.views.base import Need, View
from lexiscope.widgets import values
from lexiscope.widgets.basics import GAP, Label, choice, column, number, row, wrap
from lexiscope.widgets.formula import Equation, Formula, typeset
from lexiscope.widgets.heat_map import HeatMap
from lexiscope.widgets.heat_map.grid import Grid
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.narrowing import LIMITS, LimitControls
from lexiscope.widgets.passage_list import PassageList
from lexiscope.widgets.word_picker import WordPicker
from lexiscope_engine.analysis.tables.weights import MEASURES, Table, Weights, document_table, word_table
from lexiscope_engine.analysis.tables.workings import Working, cell_working
from lexiscope_engine.analysis.texts.passages import Passage
from lexiscope_engine.analysis.words.word_lists import frequent_words, split_words, with_company
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.counts.weighting import TF_FORMULAS
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.paragraphs.models import about_corpus
from lexiscope_engine.paragraphs.texts import about_limits
from lexiscope_engine.paragraphs.words import about_table
from lexiscope_engine.progress import Progress

_SIZES = {"small": (8, 12), "medium": (25, 25), "large": (100, 100)}


def _count(
    corpus: Corpus, part: Corpus, model: Embedding | None, word: str, settings: Json, progress: Progress
) -> Table:
    (height, width), frequent = _SIZES[settings["size"]], settings["pick"] == "frequent"
    words = split_words(settings["words"]) or (
        frequent_words(part, height) if frequent else with_company(corpus, model, word, height)
    )
    if settings["matrix"] == "documents":
        names = [name.strip() for name in re.split("[,;]", settings["documents"]) if name.strip()]
        return document_table(part, words, names or width, progress)
    contexts = split_words(settings["contexts"]) or (frequent_words(part, width) if frequent else width)
    return word_table(part, words, contexts, settings["window"], progress)


class TablesView(View):
    needs = Need.CORPUS
    follows = Topic.CORPUS | Topic.MODEL | Topic.WORD
    defaults: ClassVar[Json] = {
        "matrix": "words",
        "measure": "count",
        "window": 5,
        "tf": TF_FORMULAS[0],
        "smoothing": 1.0,
        "size": "small",
        "pick": "near",
        "words": "",
        "contexts": "",
        "documents": "",
        "cell": [],
    } | LIMITS

    def build(self) -> None:
        self._counted: tuple[object, Table] | None = None
        self._matrix = self.bind("matrix", choice({"words": "Word–word", "documents": "Term–document"}))
        self._matrix.setAccessibleName("Matrix")
        self.control("Show", "measure", choice(MEASURES))
        self._window = self.control("Window", "window", number(1, 100), "Words on each side that count.")
        self._tf = self.control("tf =", "tf", choice(TF_FORMULAS), "Textbooks give both formulas.")
        about = (
            "Raising context counts to 0.75, as trained models do, keeps rare contexts from scoring highest."
        )
        self._smoothing = self.control("Smoothing", "smoothing", choice({1.0: "None", 0.75: "0.75"}), about)
        self._limits = LimitControls(self.controls, self.panel, self.configure, self.invalidate)

        self._pick = choice(
            {"near": "Near the chosen word", "frequent": "Most frequent", "typed": "My own words"}
        )
        self._pick.setAccessibleName("Which words")
        self._pick.activated.connect(self._pick_words)
        words = self.bind("words", WordPicker(self.workspace, self.jobs, "or your own rows"))
        self._contexts = self.bind("contexts", WordPicker(self.workspace, self.jobs, "and columns"))
        self._documents = self.bind("documents", QLineEdit(placeholderText="names or years"))
        size = self.bind("size", choice({name: f"{h} × {w}" for name, (h, w) in _SIZES.items()}))
        inputs = {"Size": size, "Rows": words, "Columns": self._contexts, "Documents": self._documents}
        for name, box in inputs.items():
            box.setAccessibleName(name)
        self.add_inputs(wrap(row(self._matrix, self._pick, *inputs.values())))

        self.heat_map = HeatMap("Table")
        self.heat_map.cell_chosen.connect(self._choose)
        self.heat_map.word_clicked.connect(self.workspace.choose_word)
        self.left_out = Label(role="error", wrap=True)
        self.symbols, self.reading = Label(role="heading", wrap=True), Label(role="muted", wrap=True)
        self.formula, self.sentences = Formula(), PassageList(self.workspace)
        self.evidence = JobPanel(self.workspace, self.jobs)
        working = column(self.symbols, self.reading, self.formula, stretch=self.formula, gap=6)
        self._halves = row((working, 6), (self.sentences, 5), gap=16)
        self.evidence.body.addLayout(self._halves)
        self._partly = Label(role="muted", wrap=True)
        self.body.addWidget(self.left_out)
        self.body.addWidget(self._partly)
        self._split = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._split.addWidget(self.heat_map)
        self._split.addWidget(self.evidence)
        self.body.addWidget(self._split, 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Put the evidence below the table or, where large type leaves too few lines, beside it."""
        super().resizeEvent(event)
        beside = self.height() < 29 * self.fontMetrics().height()
        self._split.setOrientation(Qt.Orientation.Horizontal if beside else Qt.Orientation.Vertical)
        self._split.setSizes([6500, 3500] if beside else [6000, 4000])
        self._halves.setDirection(
            QBoxLayout.Direction.TopToBottom if beside else QBoxLayout.Direction.LeftToRight
        )
        self._halves.setContentsMargins(GAP * beside, GAP * (not beside), 0, 0)

    def refresh(self) -> None:
        settings, corpus, model, word = self.settings, self.corpus, self.workspace.model, self.workspace.word
        measure = settings["measure"]
        by_document = settings["matrix"] == "documents" or measure == "tfidf"
        settings["matrix"] = "documents" if by_document else "words"
        values.write(self._matrix, settings["matrix"])
        values.write(self._pick, "typed" if settings["words"].strip() else settings["pick"])
        self._matrix.setEnabled(measure != "tfidf")
        self.controls.offer(self._window, not by_document)
        self.controls.offer(self._tf, measure == "tfidf")
        self.controls.offer(self._smoothing, measure in ("pmi", "ppmi"))
        self._contexts.setVisible(not by_document)
        self._documents.setVisible(by_document)
        weights, limits = self._weights, self._limits.settle(corpus, settings)
        if limits is None:
            return
        # Choosing another cell or weighting needs no counting.
        asked = (corpus, model, word, settings | dict.fromkeys(("measure", "tf", "smoothing", "cell")))
        counted = self._counted[1] if self._counted and self._counted[0] == asked else None

        def work(progress: Progress) -> tuple[Table, Grid]:
            table = counted or _count(corpus, limits.of(corpus), model, word, settings, progress)
            spec = ".2f" if measure in ("pmi", "ppmi") else ""
            by_log = measure in ("count", "joint", "conditional")
            return table, Grid(
                table.values(weights), table.words, table.columns, MEASURES[measure], spec, by_log
            )

        def show(result: tuple[Table, Grid]) -> None:
            self._counted = asked, result[0]
            self._show(*result, weights)

        self.run(work, show)

    def methods(self) -> Callable[[Progress], str]:
        corpus, table = self.corpus, self.panel.result[0]
        limited, how = about_limits(table.corpus, self._limits.shown), about_table(table, self._weights)
        return lambda progress: f"{about_corpus(corpus)}{limited} {how}"

    @property
    def _weights(self) -> Weights:
        settings = self.settings
        return Weights(measure=settings["measure"], tf=settings["tf"], smoothing=settings["smoothing"])

    def _pick_words(self) -> None:
        if self._pick.currentData() != "typed":
            self.configure(pick=self._pick.currentData(), words="", contexts="")
        elif not self.settings["words"].strip():
            self.configure(words=", ".join(self.heat_map.grid.rows))

    def _choose(self, row: int, column: int) -> None:
        self.configure(cell=[self.heat_map.grid.rows[row], self.heat_map.grid.columns[column], column])

    def _show(self, table: Table, grid: Grid, weights: Weights) -> None:
        self.left_out.say(" ".join(table.left_out))
        shown, there = len(grid.columns), len(table.corpus.selection) if table.corpus else 0
        partly = table.by_document and shown < there and not self.settings["documents"].strip()
        self._partly.say(f"The {shown} of {there:,} documents most given to these words." * partly)
        self.heat_map.set_grid(grid)
        # The column's number is kept with its name, since two documents may have the same name.
        word, name, place = self.settings["cell"] or ("", "", 0)
        if word in grid.rows and name in grid.columns:
            cell = (
                grid.rows.index(word),
                place if name in grid.columns[place : place + 1] else grid.columns.index(name),
            )
        else:
            first = int(np.argmax((grid.values > 0).any(axis=1)))
            cell = first, int(np.argmax(grid.values[first]))
        self.heat_map.select(*cell)

        def work(progress: Progress) -> tuple[Working, list[Equation], list[Passage]]:
            working = cell_working(table, *cell, weights)
            equations = [typeset(step) for step in progress.each("Typesetting", working.steps)]
            return working, equations, table.sentences(*cell)

        def show(result: tuple[Working, list[Equation], list[Passage]]) -> None:
            working, equations, sentences = result
            self.symbols.setText(working.symbols)
            self.reading.setText(working.reading)
            self.formula.set_equations(equations)
            self.sentences.set_passages(sentences, "No sentence was counted for this cell.")

        self.evidence.run(work, show)
