"""The course of a concept: how near some words' uses lie to it in each slice, and whether that differs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope_engine.analysis.change.series import Series
from lexiscope_engine.analysis.change.slices import Slicing
from lexiscope_engine.analysis.change.story import cosines_by_slice, spelling
from lexiscope_engine.analysis.discourse.a_la_carte import ALaCarte, a_la_carte
from lexiscope_engine.analysis.discourse.concepts import (
    Concept,
    Saved,
    check_lines,
    joined_words,
    read_concepts,
    split_lines,
)
from lexiscope_engine.analysis.discourse.pooling import Difference, Point, Pooled
from lexiscope_engine.analysis.texts.concordance import Concordance, concordance
from lexiscope_engine.compute.arrays import Floats, evenly, top, unit_length
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.periods import Period, timeline
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError, UnknownWordError
from lexiscope_engine.progress import SILENT, Progress

_MOST_READ = 20_000
_CANDIDATES = 8000


@dataclass(frozen=True, eq=False)
class Course:
    words: str
    concept: Concept
    points: list[Point]
    test: Difference | None = None
    """None without enough uses on both sides, and for concepts that were suggested because they differ."""
    uses: Concordance | None = None


@dataclass(frozen=True, eq=False)
class Courses:
    """A course for each line of words against each concept."""

    courses: list[Course]
    notes: list[str]
    """What was left out, and why."""
    slicing: Slicing | None = None
    space: ALaCarte | None = None
    event: Period | None = None
    suggested: bool = False

    @property
    def days(self) -> Floats:
        """The mean date of each period's text, in days from 1970. A recess moves it off the middle."""
        assert self.slicing is not None
        dates, tokens = timeline(self.slicing.corpus), self.slicing.tokens
        weighted = (dates.starts + dates.stops) / 2 * self.slicing.corpus.document_sizes[dates.numbers]
        totals = np.bincount(self.slicing.labels[dates.numbers] + 1, weighted, len(tokens) + 1)[1:]
        return np.where(tokens > 0, totals / np.maximum(tokens, 1), np.mean(self.slicing.periods, axis=1))

    def __iter__(self) -> Iterator[Course]:
        return iter(self.courses)

    def table(self) -> tuple[list[str], list[list[object]]]:
        """Return a header, and a row for each point with its course's test."""
        header = [
            "words",
            "concept",
            *Point._fields,
            "test",
            "difference",
            "difference low",
            "difference high",
            "p",
        ]
        return header, [
            [each.words, each.concept.name, *point, *(each.test[:5] if each.test else [None] * 5)]
            for each in self
            for point in each.points
        ]

    def evidence(self, course: Course, number: int, n: int = 30, progress: Progress = SILENT) -> Concordance:
        """Return `n` of the uses behind a point, evenly from the nearest to the concept to the furthest."""
        if self.slicing is None or self.space is None or course.uses is None:
            raise LexiscopeError("Vectors alone have no sentences. Add the texts as a corpus.")
        inside = np.flatnonzero(self.slicing.labels[course.uses.documents] == number)
        found = course.uses.take(evenly(inside, _MOST_READ))
        vectors = self.space.sums(found, np.arange(len(found)), len(found), progress).vectors
        scores = unit_length(vectors) @ course.concept.direction(self.space.model)
        return found.take(evenly(top(scores, len(scores)), n))


def track_concepts(
    slicing: Slicing,
    words: str | Sequence[str],
    against: str | Sequence[str] = "",
    progress: Progress = SILENT,
    *,
    event: str = "",
    model: Embedding | None = None,
    saved: Saved | None = None,
) -> Courses:
    """Follow `words` against concepts. In both, commas part lines, and + joins words into one.

    With no concept, the near words that differ most between the slices are suggested. An `event` is a date:
    the test then compares the texts before it with the rest. `saved` gives word lists and axes their names.
    """
    lines, dated = split_lines(words, saved), _event(slicing, event)
    check_lines(len(lines))
    found, notes = _find(slicing, lines, saved or {}, progress)
    space = a_la_carte(slicing.corpus, model, progress.part(0, 0.85))
    tallies = {
        line: Pooled.of(each, slicing, dated, space, progress.part(0.85, 1)) for line, each in found.items()
    }
    suggested = not split_lines(against)
    if suggested:
        line = next(iter(found))
        against = _suggestions(tallies[line], found[line], slicing, space)[: 2 if len(found) < 4 else 1]
    concepts, left_out = read_concepts(against, [space.model], saved)
    check_lines(len(found) * len(concepts))
    directions, courses = np.array([each.direction(space.model) for each in concepts]), list[Course]()
    for line, uses in tallies.items():
        tests = [None] * len(concepts) if suggested else uses.tests(slicing, dated, directions, progress)
        for concept, points, test in zip(concepts, uses.points(slicing, directions), tests, strict=True):
            courses.append(Course(line, concept, points, test, found[line]))
    return Courses(courses, notes + left_out, slicing, space, dated, suggested)


def track_in_series(
    series: Series, words: str, against: str | Sequence[str], saved: Saved | None = None
) -> Courses:
    """Follow words through vectors trained elsewhere. Without texts there is no band and no test."""
    concepts, notes = read_concepts(
        against, [each for each in series.models[::-1] if each is not None], saved
    )
    lines, courses = split_lines(words, saved), list[Course]()
    check_lines(len(lines) * len(concepts))
    for line in lines:
        spelt = [spelling(series, word) for word in members(line, saved or {})]
        for concept in concepts:
            cosines = np.mean(
                [cosines_by_slice(series, word, concept.words) @ concept.weights for word in spelt], axis=0
            ).tolist()
            points = [
                Point(*each, np.nan, np.nan, None, None) for each in zip(series.names, cosines, strict=True)
            ]
            courses.append(Course(line, concept, points))
    return Courses(courses, notes)


def members(line: str, saved: Saved) -> Sequence[str]:
    """Return the words of a line that is followed: a saved list's, or those that + joins."""
    return joined_words(line) if isinstance(listed := saved.get(line, ""), str) else listed


def _find(
    slicing: Slicing, lines: Sequence[str], saved: Saved, progress: Progress
) -> tuple[dict[str, Concordance], list[str]]:
    """Return each line's uses within the slices, each use once, and why any words are left out."""
    corpus, found, errors = slicing.corpus, dict[str, Concordance](), list[UnknownWordError]()
    for line in lines:
        parts = list[Concordance]()
        for word in members(line, saved):
            try:
                parts.append(_uses_of(corpus, word, slicing, progress))
            except UnknownWordError as error:
                errors.append(error)
        if parts:
            starts, firsts = np.unique(np.concatenate([each.starts for each in parts]), return_index=True)
            found[line] = Concordance(corpus, starts, np.concatenate([each.stops for each in parts])[firsts])
    if not found:
        raise errors[0] if errors else LexiscopeError("Type a word to follow, or a list such as war + army.")
    return found, list(map(str, errors))


def _uses_of(corpus: Corpus, word: str, slicing: Slicing, progress: Progress) -> Concordance:
    found = concordance(corpus, word, progress.part(0, 0))
    if not len(inside := np.flatnonzero(slicing.labels[found.documents] >= 0)):
        raise UnknownWordError(word, f"“{word}” does not occur in any of the slices.")
    return found.take(inside)


def _event(slicing: Slicing, typed: str) -> Period | None:
    """Return the time from the start of a typed date to the end of the slices."""
    if not typed.strip():
        return None
    if not slicing.ordered:
        raise LexiscopeError(
            "A date parts periods, and these slices are groups. Leave it out, or slice by date."
        )
    start = Period.of([typed.strip()] * 2).start
    whole = Period(slicing.periods[0].start, slicing.periods[-1].stop)
    if not whole.start < start < whole.stop:
        raise LexiscopeError(
            f"The periods have no text on both sides of {typed}. Choose a date within {whole.name}."
        )
    return Period(start, whole.stop)


def _suggestions(uses: Pooled, found: Concordance, slicing: Slicing, space: ALaCarte) -> list[str]:
    """Return, for the earlier and for the later uses, the near word that most favours them."""
    model, options = space.model, slicing.corpus.options
    shares = np.array([uses.sizes[split[uses.slices]].sum() for split in slicing.splits]) / max(
        uses.sizes.sum(), 1
    )
    later = slicing.splits[np.abs(shares - 0.5).argmin()][uses.slices]
    cosines = model.cosines(
        np.array([uses.sums[~later].sum(axis=0), uses.sums[later].sum(axis=0)]), _CANDIDATES
    )
    own = {found.corpus.vocabulary[word] for word in np.unique(found.corpus.text.tokens[found.starts])}
    words = list[str]()
    for here, there in (cosines, cosines[::-1]):
        near = [row for row in top(here, 40).tolist() if model.vocabulary[row] not in own]
        near = [row for row in near if not options.is_function_word(model.vocabulary[row])][:25] or near
        words += [model.vocabulary[near[np.argmax(here[near] - there[near])]]] if near else []
    return words
