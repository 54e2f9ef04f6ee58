"""king - man + woman, typed as a formula or as “man is to woman as king is to what?”."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from lexiscope.state.workspace import Json
from lexiscope.views.analogies.question import QuestionView
from lexiscope.widgets.basics import Label, button, choice, row, wrap
from lexiscope.widgets.english import formula_words
from lexiscope.widgets.result_table import Column, ResultTable
from lexiscope.widgets.theme import category
from lexiscope.widgets.word_map import Groups, Line, Mark, WordMap
from lexiscope.widgets.word_picker import WordPicker
from lexiscope_engine.analysis.analogies.analogy import RankedAnswer, solve, too_small
from lexiscope_engine.analysis.analogies.arrows import Walk, walk
from lexiscope_engine.analysis.analogies.formula import Formula, parse_formula, spelt
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.paragraphs.models import about_model
from lexiscope_engine.paragraphs.words import about_analogy
from lexiscope_engine.progress import Progress

_LISTED, _DRAWN = 10, 5
_SCORINGS = {"additive": "Additive", "multiplicative": "Multiplicative"}
_SCORING_HELP = (
    "Additive (3CosAdd) is the cosine with the sum. Multiplicative (3CosMul) multiplies the cosines with the "
    "added words and divides by those with the others, so that no one word can decide the answer alone."
)


@dataclass(frozen=True)
class _Solution:
    formula: Formula
    answers: list[RankedAnswer]
    drawn: list[str]
    walk: Walk
    notice: str


class AnalogyView(QuestionView):
    asks = "formula"
    defaults: ClassVar[Json] = {"formula": "", "scoring": "additive"}
    examples = ("spain - france + french", "king - man + woman", "they - he + his")
    classics: ClassVar[Mapping[str, str]] = {
        "king − man + woman": "king - man + woman",
        "paris − france + germany": "paris - france + germany",
    }

    def build(self) -> None:
        self.words = [WordPicker(self.workspace, self.jobs, hint, 13) for hint in ("man", "woman", "king")]
        sentence = row(gap=6)
        for picker, name, after in zip(self.words, "ABC", ("is to", "as", "is to what?"), strict=True):
            picker.setAccessibleName(f"Word {name}")
            picker.editingFinished.connect(self._take_proportion)
            sentence.addWidget(picker)
            sentence.addWidget(Label(after, "muted"))
        self.controls.add("", wrap(sentence))
        self.control("Scoring", "scoring", choice(_SCORINGS), _SCORING_HELP)
        self.add_question("Or a formula", "a formula, such as king - man + woman", 50)
        self.add_answer(WordMap("Analogy as arrows"), ResultTable("Answers"))
        self._more = self.controls.add("", button("More pairs like these", self._show_more_pairs, "link"))
        self._more.setEnabled(False)
        self._proportion: list[str] = []

    def refresh(self) -> None:
        scoring = self.settings["scoring"]

        def work(model: Embedding, text: str, progress: Progress) -> _Solution:
            formula = parse_formula(model, text)
            answers = solve(model, formula, _LISTED, scoring)
            drawn = [answer.word for answer in answers if not answer.given][:_DRAWN]
            return _Solution(formula, answers, drawn, walk(model, formula, drawn), too_small(model, formula))

        if not (self.settings[self.asks].strip() or self.example(self.model)):
            for picker in self.words:  # They hold an example that suited another model.
                picker.setText("" if picker.text() in self._proportion else picker.text())
            self._proportion = []
        self._more.setEnabled(False)
        self.answer(work, self._show)

    def methods(self) -> Callable[[Progress], str]:
        model, found = self.model, self.panel.result
        how = about_analogy(found.formula, self.settings["scoring"], found.answers)
        return lambda progress: f"{about_model(model)} {how}"

    def _take_proportion(self) -> None:
        typed = [picker.text().strip() for picker in self.words]
        if all(typed) and typed != self._proportion:
            self._proportion = typed
            a, b, c = map(spelt, typed)
            formula = f"{c} - {a} + {b}"
            self.route(formula)
            self.configure(formula=formula)

    def words_of(self, text: str) -> Sequence[str]:
        return formula_words(text)

    def _show_more_pairs(self) -> None:
        (a, b, c), answer = self._proportion, self.panel.result.drawn[0]
        self.workspace.show("pairs", pairs=f"{a} : {b}, {c} : {answer}")

    def _show(self, solution: _Solution) -> None:
        self._proportion = list(solution.formula.as_proportion or [""] * 3)
        for picker, word in zip(self.words, self._proportion, strict=True):
            if not (picker.hasFocus() and picker.isModified()) and picker.text() != word:
                picker.setText(word)
        answers = solution.answers
        best = max(1.0, answers[0].score)
        score = "Cosine" if self.settings["scoring"] == "additive" else "Score"
        self.answers.set_rows(
            [answer[:3] for answer in answers],
            [Column("Rank", "number", ","), Column("Word", "word"), Column(score, "bar", ".2f", full=best)],
            muted=[place for place, answer in enumerate(answers) if answer.given],
        )
        ahead = next((place for place, answer in enumerate(answers) if not answer.given), 0)
        self.caption.setText(
            "The table ranks your own words too, in grey"
            + f": “{answers[0].word}” itself comes first" * bool(ahead)
            + ". The picture is a flat view, so its distances mislead."
        )
        self.warn(solution.notice)
        self._more.setEnabled(bool(solution.formula.as_proportion and solution.drawn))
        self._draw(solution)

    def _draw(self, solution: _Solution) -> None:
        given, route = [term.word for term in solution.formula.terms], solution.walk
        words = given + solution.drawn
        self.map.set_points(route.points[:-1], words, Groups([-1] * len(words)))
        marks = [Mark(len(given), style="chosen")] * bool(solution.drawn)
        marks += [Mark(term, colour="text") for term in range(len(given))]
        lines = []
        for step, (tail, tip) in enumerate(route.arrows):
            colour = category(step + 1)
            lines.append(Line(route.points[[tail, tip]], colour, arrow=True, width=2))
            lines.append(Line(route.stops[step : step + 2], colour, arrow=True, dashed=True, width=2))
        if route.arrows:
            marks.append(
                Mark(route.stops[-1], str(solution.formula), "plain", category(1), hollow=True, word="")
            )
        if route.arrows and solution.drawn:
            lines.append(Line([route.stops[-1], len(given)], "faint", dashed=True, width=1))
        if route.from_zero:
            marks.append(Mark(route.points[-1], "zero", "plain", "muted", hollow=True, word=""))
        self.map.set_marks(marks)
        self.map.set_lines(lines)
