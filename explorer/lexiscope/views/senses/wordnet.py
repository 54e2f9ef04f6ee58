"""The chosen word's senses and relations in WordNet, beside what the model makes of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from PySide6.QtWidgets import QSizePolicy

from lexiscope.state.links import show_pair
from lexiscope.state.workspace import Json
from lexiscope.views.base import Need, View
from lexiscope.views.senses.family import Family
from lexiscope.widgets.basics import Label, column, row
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope.widgets.theme import category
from lexiscope_engine.analysis.words import wordnet
from lexiscope_engine.analysis.words.neighbours import cosines_with
from lexiscope_engine.analysis.words.wordnet import RELATIONS, Sense
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.paragraphs.models import about_model, program
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted

_EXAMPLE = "bank"
_COLOURS = {"synonym": 0, "similar": 5, "opposite": 3, "broader": 2, "narrower": 1, "part": 4, "whole": 6}


@dataclass(frozen=True)
class _Entry:
    word: str
    lemmas: str
    senses: list[Sense]
    definitions: list[str]
    cosines: dict[str, float]


def _entry(word: str, model: Embedding | None) -> _Entry:
    if not (senses := wordnet.senses(word)):
        raise LexiscopeError(
            f"WordNet has no entry for “{word}”. It covers English nouns, verbs, adjectives and adverbs. "
            "Choose another word."
        )
    lemmas = []
    for lemma in wordnet.lemmas(word):
        forms = f"; also {_listed(irregular)}" if (irregular := wordnet.irregular_forms(lemma)) else ""
        count = counted(sum(sense.lemma == lemma for sense in senses), "sense")
        lemmas.append(f"{_listed([lemma.word])} ({lemma.part_of_speech}, {count}{forms})")
    related = {other for sense in senses for words in sense.related.values() for other in words}
    cosines = cosines_with(model, word, related) if model else {}
    return _Entry(word, "  ·  ".join(lemmas), senses, [sense.definition for sense in senses], cosines)


def _listed(words: Sequence[str], between: str = ", ") -> str:
    return between.join(words).replace("_", " ")


def _shortened(synset: str) -> str:
    kept = synset[:26].rpartition(", ")[0]
    return f"{kept}, …" if kept and len(synset) > 26 else synset


def _synset(sense: Sense) -> str:
    return _listed([sense.lemma.word, *sense.related.get("synonym", [])])


class WordNetView(View):
    needs = Need.NOTHING
    defaults: ClassVar[Json] = {"sense": 0, "of": ""}
    """The number of a sense, or 0 for all, which holds while the word is `of`."""

    def build(self) -> None:
        self._entry = _Entry("", "", [], [], {})
        self.lemmas, self.chain = Label(wrap=True), Label(role="muted", wrap=True)
        self.senses = ResultTable(
            "Senses",
            [
                Column("Class", help="The part of speech."),
                Column("Synset", help="The words that share this sense.", widest=14),
                Column("Definition", stretch=True),
            ],
        )
        self.senses.row_chosen.connect(lambda sense: self.configure(sense=sense, of=self._entry.word))
        self.related = ResultTable(
            "Related words",
            [
                Column("Relation"),
                Column("Word", "word", stretch=True),
                Column(
                    "Cosine",
                    "bar",
                    "z.2f",
                    "With the chosen word. Click one to see why.",
                    stretch=True,
                    opens=True,
                ),
            ],
        )
        self.related.word_clicked.connect(self.workspace.choose_word)
        self.related.cell_clicked.connect(self._explain)
        for table in (self.senses, self.related):
            table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.family = Family()
        self.family.word_clicked.connect(self.workspace.choose_word)
        below = row((self.family, 1), (self.related, 1), gap=16)
        self.body.addLayout(column(self.lemmas, (self.senses, 2), (below, 3), self.chain))

    def refresh(self) -> None:
        word, model = self.workspace.word or _EXAMPLE, self.workspace.model
        self.run(lambda progress: _entry(word, model), self._draw)

    def methods(self) -> Callable[[Progress], str]:
        entry, model = self.panel.result, self.workspace.model
        told = (
            f"{program()} looked up the {counted(len(entry.senses), 'sense')} of “{entry.word}”, with their "
            "related words, in Open English WordNet 2021 "
            "[Fellbaum (1998); McCrae, Rademaker, Bond, Rudnicka and Fellbaum (2019)]."
        )
        if model is None or not entry.cosines:
            return lambda progress: told
        return lambda progress: (
            f"{about_model(model)} {told} Each related word has its cosine with that word."
        )

    def _draw(self, entry: _Entry) -> None:
        if entry.word != self._entry.word:
            rows = [
                (
                    sense.lemma.part_of_speech,
                    Cell(synset := _synset(sense), _shortened(synset), tip=synset),
                    Cell(meaning, tip=meaning),
                )
                for sense, meaning in zip(entry.senses, entry.definitions, strict=True)
            ]
            self.senses.set_rows([("", "All senses", ""), *rows])
        self._entry, settings = entry, self.settings
        chosen = min(settings["sense"], len(entry.senses)) if settings["of"] == entry.word else 0
        self.senses.select(chosen)
        self.lemmas.setText(f"Lemma: {entry.lemmas}")
        self._draw_related(entry.senses[chosen - 1 : chosen] if chosen else entry.senses, entry.cosines)

        self.family.show_sense(entry.senses[max(chosen - 1, 0)], entry.definitions[max(chosen - 1, 0)])

        if chosen and (sense := entry.senses[chosen - 1]).ancestors:
            self.chain.setText("Is-a: " + _listed([sense.lemma.word, *sense.ancestors], " → "))
        elif entry.cosines:
            self.chain.setText(
                f"The model has one vector for all the senses of “{entry.word}”. "
                "A related word is grey if the model does not know it."
            )
        else:
            self.chain.setText(f"Cosines need a model that has both “{entry.word}” and the related words.")

    def _draw_related(self, senses: Sequence[Sense], cosines: dict[str, float]) -> None:
        found = {
            (key, word): None for sense in senses for key, words in sense.related.items() for word in words
        }
        order = list(RELATIONS)
        pairs = sorted(found, key=lambda p: (p[1] not in cosines, order.index(p[0]), -cosines.get(p[1], 0)))
        rows = [
            (
                Cell(key, tip=RELATIONS[key], order=order.index(key)),
                Cell(word, _listed([word])),
                Cell(cosines.get(word), colour=category(_COLOURS.get(key, 7))),
            )
            for key, word in pairs
        ]
        lacking = {place for place, (_, word) in enumerate(pairs) if cosines and word not in cosines}
        self.related.set_rows(rows, muted=lacking)
        self.related.scrollToTop()

    def _explain(self, place: int, column: int) -> None:
        _, word, cosine = self.related.rows[place]
        if column == 2 and cosine.value is not None:
            show_pair(self.workspace, self._entry.word, word.value)
