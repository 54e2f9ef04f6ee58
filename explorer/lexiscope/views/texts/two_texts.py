"""A pasted passage, compared with another or with its closest in the corpus."""

from collections.abc import Callable
from typing import ClassVar

from PySide6.QtWidgets import QSizePolicy

from lexiscope.state.workspace import Json, Topic
from lexiscope.views.base import Need, View
from lexiscope.views.texts.link_figure import LinkFigure, link_colour, link_name
from lexiscope.widgets import values
from lexiscope.widgets.basics import Label, choice, column, row
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.passage_list import PassageList
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope.widgets.text_box import TextBox
from lexiscope.widgets.wording import not_found
from lexiscope_engine.analysis.documents.pair import RARITY, SAME, TextPair, compare_texts
from lexiscope_engine.analysis.documents.search import RUN, Match, closest_passages, highlighted
from lexiscope_engine.analysis.texts.passages import Passage
from lexiscope_engine.formats.documents.sample import CREDIT
from lexiscope_engine.paragraphs.texts import about_closest, about_two_texts
from lexiscope_engine.progress import Progress

_SOUGHT = (
    "In the days ahead, which we hope to make safe, we look forward to a world built upon four basic human "
    "freedoms. The first is freedom of speech and opinion, everywhere on earth. The second is the freedom of "
    "each person to worship God in their own way."
)
"""A rewording of part of Franklin Roosevelt's address of 1941, which is in the sample."""

_AGAINST = {"typed": "A second passage", "corpus": "Its closest in the corpus"}
_WORDING = f"The share of your words that stand in a run of {RUN} or more which this passage also has."
_HOW = (
    "The share of all distinct words that are in both texts (Jaccard’s coefficient).",
    "The cosine of their tf-idf vectors, in which rare words count most. The corpus’s sentences give idf.",
    "The cosine of their mean word vectors, in which different words can still be alike.",
)
_LINKED_BY = (
    f"Vectors are near if at most {RARITY:.0%} of all pairs of words are as close. "
    "WordNet links words that the model leaves apart."
)


class TwoTextsView(View):
    needs = Need.NOTHING
    follows = Topic.CORPUS | Topic.MODEL
    defaults: ClassVar[Json] = {
        "against": "typed",
        "first": "How tall is the dam, and what did it cost to build?",
        "second": "The dam has a height of 200 feet, and was constructed at great expense.",
    }

    def build(self) -> None:
        about = "Find where the corpus says much the same. Document map compares whole documents."
        self.control("Compare your passage with", "against", choice(_AGAINST), about)
        self.texts = [
            self.bind(
                name,
                TextBox(f"{name.title()} text", f"Type or paste the {name} text.", 5, self.defaults[name]),
            )
            for name in ("first", "second")
        ]
        self.passage = PassageList(self.workspace, "Match")
        self.matches = ResultTable(
            "Closest passages",
            [
                Column("Document"),
                Column("Year", "number"),
                Column("Passage", stretch=True),
                Column("Similarity", "bar", ".2f", "The cosine of the two passages’ tf-idf vectors."),
                Column("Same wording", "bar", ".0%", _WORDING),
            ],
        )
        self.matches.row_chosen.connect(self._read)
        self._found: list[tuple[Match, Passage]] = []
        self.search = JobPanel(self.workspace, self.jobs)
        self.search.body.addWidget(self.matches)
        self.figure = LinkFigure()
        self.figure.word_clicked.connect(self.workspace.choose_word)
        self.scores = ResultTable("Similarity", [Column("Compared by"), Column("Similarity", "bar", ".2f")])
        self.links = ResultTable(
            "Matching words",
            [
                Column("First", "word", stretch=True),
                Column("Second", "word", stretch=True),
                Column("Linked by", help=_LINKED_BY),
                Column("Cosine", "number", ".2f"),
            ],
        )
        self.links.word_clicked.connect(self.workspace.choose_word)
        self.links.row_chosen.connect(lambda link: self.figure.choose(self._pair.links[link]))
        self.note = Label(role="muted", wrap=True)
        for table in (self.scores, self.links, self.matches, self.passage):
            table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        tables = row((column(self.scores, self.note, stretch=self.scores), 4), (self.links, 5), gap=16)
        self.result = JobPanel(self.workspace, self.jobs)
        self.result.body.setSpacing(16)
        self.result.body.addWidget(self.figure, 1)
        self.result.body.addLayout(tables, 1)
        boxes = row(*((each, 1) for each in (*self.texts, self.passage)))
        self.body.addLayout(column(boxes, (self.search, 3), (self.result, 7), gap=12))

    def refresh(self) -> None:
        settings, searching = self.settings, self.settings["against"] == "corpus"
        self.texts[0].example = self.defaults["first"]
        self.texts[1].setVisible(not searching)
        self.search.setVisible(searching)
        self.passage.setVisible(searching)
        if searching:
            self._find(settings["first"])
        else:
            self.search.forget()
            self._compare(settings["first"], settings["second"])

    def methods(self) -> Callable[[Progress], str]:
        pair, corpus, model = self.result.result, self.workspace.corpus, self.workspace.model
        if self.settings["against"] != "corpus" or corpus is None:
            return lambda progress: about_two_texts(pair, corpus, model)
        best, chosen = self._found[0][0], self._chosen.document.name
        return lambda progress: (
            f"{about_two_texts(pair, corpus, model)} The second passage is from {chosen}. "
            f"{about_closest(corpus, best)}"
        )

    def _find(self, text: str) -> None:
        self.passage.set_passages([], "")
        self.result.hide()
        if (corpus := self.workspace.corpus) is None:
            self.search.explain("Searching needs texts.", self.search.action("New corpus", "import"))
            return
        if text == self.defaults["first"]:  # That example is in no corpus.
            text = self.texts[0].example = _SOUGHT if corpus.credit == CREDIT else ""
            values.write(self.texts[0], text)
        if not text.strip():
            self.search.explain(f"Paste or type a passage above, to find where {corpus.name} comes closest.")
            return

        def work(progress: Progress) -> list[tuple[Match, Passage]]:
            matches = closest_passages(corpus, text, progress=progress)
            return [(match, highlighted(corpus, match)) for match in progress.each("Marking", matches)]

        def show(found: list[tuple[Match, Passage]]) -> None:
            self._text, self._found = text, found
            self.matches.set_rows(
                [
                    (each.document.label, each.document.year, each.text, match.cosine, match.wording)
                    for match, each in found
                ]
            )
            self.matches.select(0)
            self._read(0)

        self.result.forget()
        self.search.recall((corpus, text), work, show, show)

    def _read(self, place: int) -> None:
        self._chosen = passage = self._found[place][1]
        where = f"{'Closest, in' if place == 0 else 'In'} {passage.document.label}. Your words are marked."
        self.passage.set_passages([passage], headings={0: (where, "text")})
        self._compare(self._text, passage.text)

    def _compare(self, first: str, second: str) -> None:
        corpus, model = self.workspace.corpus, self.workspace.model
        self.result.show()
        self.result.run(lambda progress: compare_texts(first, second, corpus, model, progress), self._draw)

    def _draw(self, pair: TextPair) -> None:
        self._pair, (first, second) = pair, pair.texts
        self.figure.set_pair(pair)
        measures = {
            f"Overlap, {pair.shared:,} of {pair.distinct:,} words": pair.overlap,
            "tf-idf": pair.tfidf,
            "Embeddings": pair.embeddings,
        }
        self.scores.set_rows(
            [
                (Cell(name, tip=how), Cell(score, tip=how))
                for (name, score), how in zip(measures.items(), _HOW, strict=True)
            ]
        )
        self.links.set_rows(
            [
                (
                    first.words[link.first],
                    second.words[link.second],
                    Cell(link_name(link), colour=link_colour(link)),
                    None if link.kind == SAME else link.cosine,
                )
                for link in pair.links
            ]
        )
        notes = ["tf-idf needs a corpus."] * (pair.tfidf is None)
        if pair.embeddings is None:
            notes.append("Embeddings need a model that knows words of both texts.")
        else:
            notes.append(not_found(pair.unknown))
        self.note.setText(" ".join(notes))
