"""The course of a concept: how near some words' uses lie to it in each slice, and whether that differs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexiscope_engine.analysis.change.series import Series
from lexiscope_engine.analysis.change.slices import Slicing
from lexiscope_engine.analysis.change.story import cosines_by_slice, spelling
from lexiscope_engine.analysis.change.use_vectors import balanced
from lexiscope_engine.analysis.discourse.a_la_carte import ALaCarte, a_la_carte
from lexiscope_engine.analysis.discourse.concepts import (
    Concept,
    Saved,
    check_lines,
    joined_words,
    read_concepts,
    split_lines,
)
from lexiscope_engine.analysis.discourse.jackknife import Jackknife, unbanded_cosines
from lexiscope_engine.analysis.texts.concordance import Concordance, concordance
from lexiscope_engine.analysis.texts.passages import spread
from lexiscope_engine.compute.arrays import Floats, Ints, top, unit_length
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.periods import Period, timeline
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError, UnknownWordError
from lexiscope_engine.progress import SILENT, Progress

MOST_LEFT_OUT = 500
"""More witnesses than this are dealt into this many lots, and left out a lot at a time."""
_MOST_READ = 20_000
_CANDIDATES = 8000


class Point(NamedTuple):
    """The cosine needs 10 uses, and its interval 5 witnesses. Without them they are NaN."""

    slice: str
    cosine: float
    low: float
    high: float
    uses: int | None
    witnesses: int | None


class Difference(NamedTuple):
    """The later periods less the earlier ones, or a group less the rest."""

    where: str
    difference: float
    low: float
    high: float
    p: float
    comparisons: int
    """How many boundaries or groups this is the clearest of. The interval and p allow for them."""
    sides: tuple[float, float]
    """The two cosines whose difference this is."""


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
        found = course.uses.take(spread(inside, _MOST_READ))
        vectors = self.space.sums(found, np.arange(len(found)), len(found), progress).vectors
        scores = unit_length(vectors) @ course.concept.direction(self.space.model)
        return found.take(spread(top(scores, len(scores)), n))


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
        line: _Uses.of(each, slicing, dated, space, progress.part(0.85, 1)) for line, each in found.items()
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


@dataclass(frozen=True)
class _Uses:
    """Uses added up in cells. Those of one cell agree in slice, era, stratum and lot."""

    sums: Floats
    sizes: Ints
    squares: Floats
    slices: Ints
    eras: Ints
    """0 before the event, 1 from it, and −1 where the date is too vague to tell."""
    strata: Ints
    lots: Ints
    witnesses: Ints
    """How many witnesses have any use, in each slice."""

    @classmethod
    def of(
        cls, found: Concordance, slicing: Slicing, event: Period | None, space: ALaCarte, progress: Progress
    ) -> "_Uses":
        eras = np.full(len(slicing.labels), -1)
        if event is not None:
            dates = timeline(slicing.corpus)
            for era, period in enumerate([Period(slicing.periods[0].start, event.start), event]):
                eras[dates.inside(period)] = era
        documents, places = np.unique(found.documents, return_inverse=True)
        speakers = np.unique(slicing.witnesses(progress).numbers[documents], return_inverse=True)[1]
        labels = slicing.labels[documents]
        keys = np.array([labels, eras[documents] + 1, slicing.strata[documents], speakers % MOST_LEFT_OUT])
        shape = keys.max(axis=1) + 1
        cells, groups = np.unique(np.ravel_multi_index(tuple(keys), shape), return_inverse=True)
        slices, after, strata, lots = np.unravel_index(cells, shape)
        heard = np.bincount(
            np.unique(speakers * len(slicing) + labels) % len(slicing), minlength=len(slicing)
        )
        return cls(
            *space.sums(found, groups[places], len(cells), progress), slices, after - 1, strata, lots, heard
        )

    def sides(self, sides: Ints, count: int, directions: Floats) -> list[list[Jackknife | None]]:
        """Pool the cells into `count` sides with the same mix of strata. Cells of side −1 are left out."""
        cells, lots = np.flatnonzero((sides >= 0) & (self.sizes > 0)), int(self.lots.max()) + 1
        weights = balanced(self.sizes[cells] * 1.0, self.strata[cells], sides[cells]) / self.sizes[cells]
        pooling = csr_array(
            (weights, (sides[cells] * lots + self.lots[cells], cells)), (count * lots, len(sides))
        )
        sums, sizes = (
            (pooling @ self.sums).reshape(count, lots, -1),
            (pooling @ self.sizes).reshape(count, lots),
        )
        return [Jackknife.of(*side, directions) for side in zip(sums, sizes, strict=True)]

    def points(self, slicing: Slicing, directions: Floats) -> list[list[Point]]:
        pooling = np.eye(len(slicing))[:, self.slices]
        uses = pooling @ self.sizes
        # With few witnesses there is no band, and nothing can be held constant.
        usable = uses * (not slicing.control)
        bare = unbanded_cosines(pooling @ self.sums, usable, pooling @ self.squares, directions).tolist()
        courses: list[list[Point]] = [[] for _ in directions]
        for number, side in enumerate(self.sides(self.slices, len(slicing), directions)):
            for points, each, alone in zip(courses, side, bare[number], strict=True):
                cosine, low, high = each.estimate()[:3] if each else (alone, np.nan, np.nan)
                points.append(
                    Point(
                        slicing.names[number],
                        cosine,
                        low,
                        high,
                        int(uses[number]),
                        int(self.witnesses[number]),
                    )
                )
        return courses

    def tests(
        self, slicing: Slicing, event: Period | None, directions: Floats, progress: Progress
    ) -> Sequence[Difference | None]:
        """Return each direction's difference at the event, or else its clearest among all the splits."""
        splits = {slicing.split_name(n): split[self.slices] * 1 for n, split in enumerate(slicing.splits)}
        if event is not None:
            splits = {f"from {day_name(event)}": self.eras}
        tried: list[dict[str, tuple[Jackknife, Jackknife]]] = [{} for _ in directions]
        for where, sides in splits.items():
            progress.check()
            for sides_by_split, before, after in zip(tried, *self.sides(sides, 2, directions), strict=True):
                if before and after:
                    sides_by_split[where] = before, after
        return [_clearest(each) if each else None for each in tried]


def day_name(event: Period) -> str:
    """Return the start of a period, as a year or an ISO month or day."""
    return str(Period(event.start, Period.between("", "").stop).ends[0])


def _clearest(tried: dict[str, tuple[Jackknife, Jackknife]]) -> Difference:
    where = min(tried, key=lambda where: tried[where][1].minus(tried[where][0]).p)
    before, after = tried[where]
    difference, low, high, p = after.minus(before, len(tried))
    return Difference(where, difference, low, high, p, len(tried), (before.value, after.value))


def _suggestions(uses: _Uses, found: Concordance, slicing: Slicing, space: ALaCarte) -> list[str]:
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
