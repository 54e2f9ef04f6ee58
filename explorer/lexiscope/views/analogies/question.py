"""What the two pages share: a typed question, and its answer as a picture beside a table."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import ClassVar, TypeVar

from PySide6.QtWidgets import QLineEdit

from lexiscope.state.workspace import Topic
from lexiscope.views.base import View
from lexiscope.widgets.basics import Label, button, frame, row, wrap
from lexiscope.widgets.english import route_words
from lexiscope.widgets.result_table import ResultTable
from lexiscope.widgets.word_map import WordMap
from lexiscope.widgets.word_picker import WordPicker
from lexiscope_engine.analysis.analogies.analogy import too_small
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError, UnknownWordError
from lexiscope_engine.formats.vectors.english import English, english
from lexiscope_engine.progress import Progress

T = TypeVar("T")

_FEW_USES = 50


class QuestionView(View):
    follows = Topic.MODEL
    asks: ClassVar[str]
    """The setting that holds the question."""
    examples: ClassVar[Sequence[str]]
    """Questions to show until the user types one. The first whose words the model knows well is used."""
    classics: ClassVar[Mapping[str, str]]
    """Well-known questions for the model `english`, by the title of the link that asks them."""

    def add_question(self, label: str, hint: str, letters: int) -> None:
        self.question: QLineEdit = WordPicker(self.workspace, self.jobs, hint, letters)
        self._answered = ""
        self.question.editingFinished.connect(lambda: self.route(self.question.text().strip()))
        self.control(label, self.asks, self.question)
        links = (
            button(title, partial(self._ask_english, text), "link") for title, text in self.classics.items()
        )
        self.controls.add("Try in english", wrap(row(*links, gap=2)))

    def words_of(self, text: str) -> Sequence[str]:
        """Return the words that a question is about."""
        raise NotImplementedError

    def route(self, text: str) -> None:
        """Send a newly typed question to `english` if it must go there. One on show stays where it is."""
        if text != self._answered:
            self._answered = text
            route_words(self, self.workspace, self.words_of(text))

    def _ask_english(self, text: str) -> None:
        self.configure(**{self.asks: text})
        self._use_english()

    def _use_english(self) -> None:
        self.workspace.choose(english())

    def add_answer(self, picture: WordMap, table: ResultTable) -> None:
        self.map, self.answers = picture, table
        picture.word_clicked.connect(self.workspace.choose_word)
        table.word_clicked.connect(self.workspace.choose_word)
        self.caption, self.notice = Label(role="muted", wrap=True), Label(wrap=True)
        self._offers = (
            ("Use the model english", self._use_english),
            self.panel.action("Get pretrained vectors", "pretrained"),
        )
        offers = (button(*offer) for offer in self._offers)
        self._card = frame("card", row(self.notice, *offers, stretch=self.notice, margin=8))
        self.body.addLayout(row((picture, 3), (table, 2)), 1)
        self.body.addWidget(self.caption)
        self.body.addWidget(self._card)
        self.warn("")

    def warn(self, notice: str) -> None:
        self.notice.setText(notice)
        self._card.setVisible(bool(notice))

    def answer(self, work: Callable[[Embedding, str, Progress], T], show: Callable[[T], None]) -> None:
        """Answer the user's question or, until there is one, an example."""
        model, typed = self.model, self.settings[self.asks].strip()
        if not (text := typed or self.example(model)):
            self.panel.explain(f"Type {self.question.placeholderText()}.")
            return
        self.question.setText(text)
        self._answered = text

        self.panel.run(partial(work, model, text), show, failed=partial(self._explain, model, text))

    def _explain(self, model: Embedding, text: str, error: LexiscopeError) -> None:
        """Offer to mend a mistyped word or, for a word that is only rare, a larger model."""
        if not isinstance(error, UnknownWordError):
            self.panel.show_error(error)
        elif error.suggestions and (model.corpus is None or model.corpus.find(error.word) is None):
            mistyped = re.compile(rf"(?<!\w){re.escape(error.word)}(?!\w)")
            self.panel.suggest(
                error, lambda word: self.configure(**{self.asks: mistyped.sub(lambda _: word, text)})
            )
        elif small := too_small(model):
            self.panel.explain(f"{error}\n\n{small}", *self._offers)
        else:
            self.panel.explain(str(error))

    def example(self, model: Embedding) -> str:
        vocabulary, uses = model.vocabulary, model.vocabulary.counts
        offered = [*(self.classics.values() if isinstance(model, English) else ()), *self.examples]
        words = {text: [*filter(str.isalpha, text.replace(",", " ").split())] for text in offered}
        known = [text for text in offered if all(word in vocabulary for word in words[text])]

        def rare(text: str) -> bool:
            return uses is not None and any(uses[model.row(word)] < _FEW_USES for word in words[text])

        return min(known, key=rare, default="")
