"""A few pairs of words that share a relation, and more pairs like them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import ClassVar

from lexiscope.state.workspace import Json
from lexiscope.views.analogies.question import QuestionView
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope.widgets.theme import category
from lexiscope.widgets.word_map import Groups, Line, Mark, WordMap
from lexiscope.widgets.wording import not_found
from lexiscope_engine.analysis.analogies.analogy import too_small
from lexiscope_engine.analysis.analogies.offsets import Relation, more_pairs, parse_pairs
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.paragraphs.models import about_model
from lexiscope_engine.paragraphs.words import about_pairs
from lexiscope_engine.progress import Progress

_DRAWN = 8
_AGREEMENT_HELP = (
    "The cosine between a pair’s arrow and the mean arrow of the examples: 1 is parallel, 0 unrelated. "
    "An example is compared with the other examples only. Close, frequent words like yours come first."
)


class PairsView(QuestionView):
    asks = "pairs"
    defaults: ClassVar[Json] = {"pairs": ""}
    examples = (
        "law : laws, court : courts, question : questions, effort : efforts",
        "man : woman, he : she, father : mother",
        "he : his, they : their, we : our",
    )
    classics: ClassVar[Mapping[str, str]] = {
        "Countries and capitals": (
            "france : paris, germany : berlin, spain : madrid, russia : moscow, poland : warsaw"
        ),
        "Man and woman": "man : woman, king : queen, brother : sister, uncle : aunt",
        "Past tenses": "walk : walked, jump : jumped, play : played, shout : shouted",
    }

    def build(self) -> None:
        self.add_question("Examples", "a few pairs, such as man : woman, he : she", 75)
        columns = [
            Column("From", "word", stretch=True),
            Column("To", "word", stretch=True),
            Column("Agreement", "number", ".2f", _AGREEMENT_HELP),
        ]
        picture = WordMap("Pairs as arrows", "Position along the examples’ mean arrow")
        self.add_answer(picture, ResultTable("Pairs", columns))
        self.answers.row_chosen.connect(self._draw)

    def words_of(self, text: str) -> Sequence[str]:
        with suppress(LexiscopeError):
            return [word for pair in parse_pairs(text) for word in pair]
        return []

    def refresh(self) -> None:
        self.warn(too_small(self.model))
        self.answer(
            lambda model, text, progress: more_pairs(model, parse_pairs(text), progress=progress), self._show
        )

    def methods(self) -> Callable[[Progress], str]:
        model, relation = self.model, self.panel.result
        return lambda progress: f"{about_model(model)} {about_pairs(model, relation)}"

    def _show(self, relation: Relation) -> None:
        self._relation = relation
        rows = []
        for first, second, agreement, example in relation.offsets:
            colour, tip = (category(0), "One of your examples") if example else (None, "")
            rows.append([Cell(value, colour=colour, tip=tip) for value in (first, second, agreement)])
        self.answers.set_rows(rows)
        caveat = "This view is chosen to line the arrows up; Agreement says how parallel they really are. "
        caveat += "Close, frequent pairs like yours come first."
        self.caption.setText(f"{caveat} {not_found(relation.missing)}")
        self._draw()

    def _draw(self, current: int = -1) -> None:
        """Draw the examples, the best of the finds, and the pair that is current in the table."""
        offsets = self._relation.offsets
        last = sum(offset.example for offset in offsets) + _DRAWN
        drawn = [place for place in range(len(offsets)) if place < last or place == current]
        words = [word for place in drawn for word in offsets[place][:2]]
        found = [int(not offsets[place].example) for place in drawn]
        groups = Groups([group for group in found for _ in range(2)], ["Examples", "Found"])
        self.map.set_points(self._relation.spread_out(drawn), words, groups)
        lines, marks = [], []
        for at, place in enumerate(drawn):
            ends, colour = [2 * at, 2 * at + 1], category(found[at])
            lines.append(Line(ends, colour, arrow=True, width=2.6 if place == current else 1.4, opacity=0.8))
            marks += [Mark(end, colour=colour) for end in ends if place == current]
        self.map.set_lines(lines)
        self.map.set_marks(marks)
