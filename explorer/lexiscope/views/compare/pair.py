"""Why two words are alike, and what tells them apart."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from lexiscope.state.workspace import Json, Topic
from lexiscope.views.base import View
from lexiscope.views.compare.pair_sentences import TwoWordSentences
from lexiscope.views.compare.ratios import ratio_key, ratio_table
from lexiscope.widgets.angle_figure import AngleFigure
from lexiscope.widgets.basics import ControlBar, Label, column, frame, number, row, wrap
from lexiscope.widgets.choosers import PageTabs
from lexiscope.widgets.formula import Equation, Formula, typeset
from lexiscope.widgets.heat_map import HeatMap
from lexiscope.widgets.heat_map.grid import Grid
from lexiscope.widgets.narrowing import LIMITS, LimitControls
from lexiscope.widgets.result_table import Column, ResultTable
from lexiscope.widgets.word_picker import WordPicker
from lexiscope.widgets.wording import short
from lexiscope_engine.analysis.tables.ratios import Contrast, contrast
from lexiscope_engine.analysis.tables.workings import cosine_steps
from lexiscope_engine.analysis.texts.passages import Passage
from lexiscope_engine.analysis.words.cooccurrence import meeting_sentences
from lexiscope_engine.analysis.words.similarity import Pair, compare_words
from lexiscope_engine.analysis.words.word_lists import split_words, with_company, with_neighbours
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError, UnknownWordError
from lexiscope_engine.paragraphs.models import about_corpus, about_model
from lexiscope_engine.paragraphs.texts import about_limits
from lexiscope_engine.paragraphs.words import about_contrast, about_pair
from lexiscope_engine.progress import Progress

_LISTS = {"shared": "What they share", "apart": "What tells them apart"}


class _Cosine(NamedTuple):
    pair: Pair
    equations: list[Equation]


class _Found(NamedTuple):
    cosine: _Cosine | None
    """Counts need no model, so the contexts that tell two words apart may stand alone."""
    contrast: Contrast | None = None
    counted: Corpus | None = None
    unknown: str = ""


def _cosine_of(model: Embedding, first: str, second: str, progress: Progress) -> _Cosine:
    pair = compare_words(model, first, second, progress=progress)
    dot, lengths, cosine = pair.angle
    return _Cosine(pair, [typeset(step) for step in cosine_steps(dot, *lengths, cosine)])


def _kind_shared(pair: Pair) -> str:
    """Return what kind of thing the two words share."""
    return "Word" if pair.basis == "neighbours" else "Document" if pair.window is None else "Context"


class PairView(View):
    follows = Topic.CORPUS | Topic.MODEL | Topic.WORD
    defaults: ClassVar[Json] = LIMITS | {
        "first": "",
        "second": "",
        "list": "shared",
        "context": "",
        "window": 5,
        "also": "",
    }

    def build(self) -> None:
        self._pickers = [
            self.control(label, name, WordPicker(self.workspace, self.jobs))
            for label, name in (("Word a", "first"), ("Word b", "second"))
        ]
        self._counting = self.add_inputs(ControlBar())
        self._counting.add("Window", self.bind("window", number(1, 100)), "Words on each side that count.")
        also = WordPicker(self.workspace, self.jobs, "any contexts", 14)
        self._counting.add("Also show", self.bind("also", also))
        self._limits = LimitControls(self._counting, self.panel, self.configure, self.invalidate)

        self.angle, self.formula = AngleFigure(), Formula()
        self.ranks, self.strips = Label(wrap=True), HeatMap("The two vectors", strips=True)
        self.strips.word_clicked.connect(self.workspace.choose_word)
        figures = column(self.formula, self.ranks, None, self.strips, gap=4)
        self._vectors = wrap(column(row(self.angle, figures, stretch=figures, gap=16), frame("rule")))

        self.tabs = self.bind("list", PageTabs("Contexts", _LISTS))
        self.about, self.left_out = Label(role="muted", wrap=True), Label(role="error", wrap=True)
        self.shared, self.ratios = ResultTable("What they share"), ResultTable("Probability ratios")
        self._contexts: list[str] = []
        self._of_words = True
        for table in (self.shared, self.ratios):
            table.row_chosen.connect(lambda row: self.configure(context=self._contexts[row]))
            table.row_activated.connect(self._look_up)
        self.sentences = TwoWordSentences(self.workspace, self.jobs)
        contexts = column(self.tabs, self.about, (self.shared, 1), (self.ratios, 1), gap=4)
        self.body.addWidget(self.left_out)
        self.body.addWidget(self._vectors)
        self.body.addLayout(row((contexts, 6), (self.sentences, 5), gap=16), 1)

    @property
    def _lacking(self) -> bool:
        return self.workspace.model is None and self.workspace.corpus is None

    def refresh(self) -> None:
        model, corpus, settings = self.workspace.model, self.workspace.corpus, self.settings
        first, second = settings["first"].strip() or self.workspace.word, settings["second"].strip()
        apart = corpus is not None and (model is None or settings["list"] == "apart")
        self._hint((first, ""))
        self._counting.setVisible(apart)
        self.tabs.setVisible(corpus is not None and model is not None)
        if corpus is None or not apart:
            self._find_shared(self.model, first, second)
            return
        if (limits := self._limits.settle(corpus, settings)) is None:
            return

        def work(progress: Progress) -> _Found:
            words = with_company(corpus, model, first, 2)
            a, b, counted = words[0], second or words[-1], limits.of(corpus)
            found = contrast(counted, a, b, settings["window"], 7, split_words(settings["also"]), progress)
            try:
                return _Found(None if model is None else _cosine_of(model, a, b, progress), found, counted)
            except UnknownWordError as error:
                return _Found(None, found, counted, error.reason)

        self.panel.recall((corpus, model, first, settings | {"context": ""}), work, self._show, self._open)

    def methods(self) -> Callable[[Progress], str]:
        found: _Found = self.panel.result
        corpus, limits, window = self.workspace.corpus, self._limits.shown, self.settings["window"]
        pair = found.cosine.pair if found.cosine else None

        def write(progress: Progress) -> str:
            parts = [about_model(pair.embedding), about_pair(pair, not found.contrast)] if pair else []
            if found.contrast and found.counted and corpus:
                told = pair is not None and pair.embedding.corpus is corpus
                parts.append(("" if told else about_corpus(corpus)) + about_limits(found.counted, limits))
                parts.append(about_contrast(found.contrast, window))
            return " ".join(filter(None, map(str.strip, parts)))

        return write

    def _find_shared(self, model: Embedding, first: str, second: str) -> None:
        def work(progress: Progress) -> _Found:
            words = [first, second] if first and second else with_neighbours(model, first, 2)
            return _Found(_cosine_of(model, words[0], second or words[-1], progress))

        def failed(error: LexiscopeError) -> None:
            if (
                isinstance(error, UnknownWordError)
                and model.corpus
                and model.corpus.find(error.word) is not None
            ):
                # It is too rare for a vector, but its contexts can still be counted.
                self.panel.explain(str(error), (_LISTS["apart"], partial(self.configure, list="apart")))
            else:
                self.panel.show_error(error)

        self.panel.recall((model, first, second), work, self._show, self._open, failed=failed)

    def _hint(self, words: Sequence[str]) -> None:
        for picker, word in zip(self._pickers, words, strict=True):
            picker.setPlaceholderText(word)

    def _show(self, found: _Found) -> None:
        self._vectors.setVisible(found.cosine is not None)
        self.shared.setVisible(found.contrast is None)
        self.ratios.setVisible(found.contrast is not None)
        self.left_out.say(
            " ".join([found.unknown, *(found.contrast.left_out if found.contrast else ())]).strip()
        )
        if found.cosine:
            self._draw_vectors(*found.cosine)
        if found.contrast:
            self._contexts, self._of_words = [each.context for each in found.contrast.ratios], True
            self.about.setText(ratio_key(found.contrast))
            self.ratios.set_rows(*ratio_table(found.contrast))
        elif found.cosine:
            self._list_shared(found.cosine.pair)
        self._open(found)

    def _draw_vectors(self, pair: Pair, equations: list[Equation]) -> None:
        self.formula.set_equations(equations)
        (a, b), model = pair.words, pair.embedding
        self.angle.set_angle(pair.words, pair.angle.degrees)
        self.ranks.setText(
            f"“{b}” is neighbour {pair.ranks[0]:,} of “{a}”, "
            f"and “{a}” is neighbour {pair.ranks[1]:,} of “{b}”."
            if a != b
            else "These are the same word."
        )
        shown = len(pair.strip_columns)
        legend = (
            f"All {shown:,}" if shown == model.dimensions else f"The {shown} largest of {model.dimensions:,}"
        )
        self.strips.set_grid(
            Grid(
                pair.strips, pair.words, pair.strip_columns, f"{legend} dimensions, scaled to length 1", ".2f"
            )
        )

    def _list_shared(self, pair: Pair) -> None:
        thing = _kind_shared(pair)
        self._contexts, self._of_words = [each.name for each in pair.shared], thing != "Document"
        about, spec = {
            "columns": (f"Each {thing.lower()} that both have adds this much to the cosine.", ".3g"),
            "text": (f"Contexts typical of both words, counted in a window of {pair.window}.", ",.0f"),
            "neighbours": ("This model came without its texts. These words are near to both.", ".2f"),
        }[pair.basis]
        self.about.setText(about if pair.shared else "The two words have nothing in common.")
        columns = [
            Column(thing, help="" if thing == "Document" else "Double-click one to choose it."),
            *(Column(short(word), "bar" if thing == "Word" else "number", spec) for word in pair.words),
        ]
        if pair.basis == "columns":
            columns.append(Column("Adds", "bar", ".3f", full=pair.shared[0].strength if pair.shared else 1))
        rows = [(each.name, *each.values, each.strength)[: len(columns)] for each in pair.shared]
        self.shared.set_rows(rows, columns)

    def _open(self, found: _Found) -> None:
        """Show the sentences of the chosen context."""
        contexts, wanted, window = self._contexts, self.settings["context"], self.settings["window"]
        chosen = contexts.index(wanted) if wanted in contexts else 0
        if found.contrast and (corpus := found.counted):
            table, words, readable = self.ratios, found.contrast.words, True

            def sentences(side: int) -> list[Passage]:
                ids = corpus.word_id(words[side]), corpus.word_id(contexts[chosen])
                return meeting_sentences(corpus, *ids, window, 20)
        elif found.cosine:
            pair = found.cosine.pair
            table, words, readable = self.shared, pair.words, pair.embedding.corpus is not None

            def sentences(side: int) -> list[Passage]:
                return pair.sentences(pair.shared[chosen], side)

        self._hint(words)
        self.sentences.setVisible(readable and bool(contexts))
        if contexts:
            table.select(chosen)
            self.sentences.look_up(words, contexts[chosen], sentences)

    def _look_up(self, row: int) -> None:
        if self._of_words:
            self.workspace.choose_word(self._contexts[row])
