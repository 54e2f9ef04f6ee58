"""Periods of years, months or days, and the ways to cut a corpus's time into them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from lexiscope_engine.compute.arrays import Bools, Floats, Ints
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.errors import LexiscopeError

Grain: TypeAlias = Literal["Y", "M", "D"]
Ends: TypeAlias = Sequence[int | str]
"""The first and the last of a period: each a year, or an ISO month or day."""

MOST_SLICES = 60
_GRAINS: tuple[Grain, ...] = ("Y", "M", "D")
_CALENDAR: dict[str, tuple[Grain, int]] = {"decades": ("Y", 10), "years": ("Y", 1), "months": ("M", 1)}
_FEWEST_STEPS = 8
"""Time is cut at months if it has fewer years than this, and at days if it has fewer months."""
_DATE = re.compile(r"-?\d{1,4}(?:-\d\d?){0,2}")
_BETWEEN = re.compile(r"\.\.|[–—]|\s-\s|(?<![a-z])to(?![a-z])", re.IGNORECASE)


def steps_of(days: Ints | int, grain: Grain) -> Ints:
    """Return the years, months or days that days lie in. All are counted from the start of 1970."""
    return np.asarray(days).astype("M8[D]").astype(f"M8[{grain}]").astype(np.int64)


def days_of(steps: Ints | int, grain: Grain) -> Ints:
    """Return the days on which years, months or days begin."""
    return np.asarray(steps).astype(f"M8[{grain}]").astype("M8[D]").astype(np.int64)


def in_years(days: Ints | Floats) -> Floats:
    """Return days as places on an axis of years, on which 1 January 1900 is 1900."""
    return np.asarray(1970 + days / 365.2425, float)


class Period(NamedTuple):
    """The days from `start` up to `stop`, counted from the start of 1970."""

    start: int
    stop: int

    @classmethod
    def of(cls, ends: Ends) -> "Period":
        first, last = map(_extent, ends)
        if first.start >= last.stop:
            raise LexiscopeError(
                f"The period {ends[0]}–{ends[1]} ends before it starts. Put the earlier date first."
            )
        return cls(first.start, last.stop)

    @classmethod
    def between(cls, first: str, last: str) -> "Period":
        """Like `of`, but a blank leaves that end open."""
        return cls.of([first or -9999, last or 9999])

    @property
    def ends(self) -> list[int | str]:
        """The first and last year, or else month, or else day: what `of` takes."""
        days = np.array(self)
        grain = next(grain for grain in _GRAINS if (days_of(steps_of(days, grain), grain) == days).all())
        steps = steps_of(days, grain) - [0, 1]
        return list((steps + 1970 if grain == "Y" else steps.astype(f"M8[{grain}]").astype(str)).tolist())

    @property
    def name(self) -> str:
        first, last = self.ends
        return str(first) if first == last else f"{first}{'–' if isinstance(first, int) else ' to '}{last}"


def _extent(date: int | str) -> Period:
    """Return the days of a year, an ISO month or an ISO day."""
    year, *rest = re.split(r"(?<=\d)-", str(date))
    try:
        moment = np.datetime64("-".join([f"{int(year):04}", *(part.zfill(2) for part in rest)]))
    except ValueError:
        raise LexiscopeError(f"“{date}” is not a date. Write dates as 2020, 2020-03 or 2020-03-14.") from None
    return Period(*np.array([moment, moment + 1]).astype("M8[D]").astype(int).tolist())


def parse_periods(text: str) -> list[Period]:
    """Read periods written as `1790-1919,1920-2026` or `2019-01..2020-03-13,2020-03-14..2022`."""
    parts = [part.strip() for part in re.split("[,;]", text) if part.strip()]
    as_years, as_months = ([_closed(part, months) for part in parts] for months in (False, True))
    # Beside 2001-04, 2001-03 is a month. Beside 1909-19, 1900-09 is a slip that must be reported.
    adjoin = all(earlier.stop == later.start for earlier, later in pairwise(sorted(as_months)))
    return as_months if adjoin and _overlap(as_years) else as_years


def ends_of(text: str, months: bool) -> tuple[str, str]:
    """Cut a period at its dash, dots or “to”. An open end is blank. With `months`, 2001-03 is March."""
    if decade := re.fullmatch(r"(\d{2,3})0['’]?s", text):
        return f"{decade[1]}0", f"{decade[1]}9"
    if years := re.fullmatch(r"(-?\d{1,4})\s*([-–—])\s*(-?\d{1,4})", text):
        first, dash, last = years.groups()
        if len(first) != 4 or len(last) != 2 or not last.isdigit():
            return first, last
        could_be_years = int(first[:2] + last) > int(first) and not (months and dash == "-")
        if could_be_years or int(last) > 12:  # 1914–45 is years, and 2020-03 a month.
            return first, first[:2] + last
    first, *rest = map(str.strip, _BETWEEN.split(text, maxsplit=1))
    return first, rest[0] if rest else first


def _closed(text: str, months: bool) -> Period:
    ends = ends_of(text, months)
    if not all(map(_DATE.fullmatch, ends)):
        raise LexiscopeError(
            f"“{text}” is not a period. Write periods as 1790-1919,1920-2026 or 2020-01-01..2020-03-13."
        )
    return Period.of(ends)


def _overlap(periods: Sequence[Period]) -> tuple[Period, Period] | None:
    return next((pair for pair in pairwise(sorted(periods)) if pair[1].start < pair[0].stop), None)


def check_count(slices: int) -> None:
    if slices < 2:
        raise LexiscopeError("Change is measured between slices. Choose at least two.")
    if slices > MOST_SLICES:
        raise LexiscopeError(f"{slices:,} slices are more than the limit of {MOST_SLICES}. Choose fewer.")


def check_periods(periods: Sequence[Period]) -> list[Period]:
    """Return the periods, earliest first, if they can be slices."""
    check_count(len(periods))
    if pair := _overlap(periods):
        raise LexiscopeError(
            f"The periods {pair[0].name} and {pair[1].name} overlap. Each includes its last date, so end "
            "the first sooner."
        )
    return sorted(periods)


@dataclass(frozen=True, eq=False)
class Timeline:
    """The dated documents of a corpus. Each covers its whole year, month or day, as exact as it is known."""

    numbers: Ints
    starts: Ints
    stops: Ints
    tokens: Ints
    grain: Grain
    """The steps at which presets and gestures cut."""

    @property
    def extent(self) -> Period:
        steps = steps_of(np.array([self.starts.min(), self.stops.max() - 1]), self.grain)
        return Period(*days_of(steps + np.array([0, 1]), self.grain).tolist())

    def inside(self, period: Period) -> Ints:
        """Return the numbers of the documents that are known to lie in a period."""
        return self.numbers[self._holds(period)]

    def _holds(self, period: Period) -> Bools:
        return (self.starts >= period.start) & (self.stops <= period.stop)

    def sizes(self, period: Period) -> tuple[int, int]:
        """Return the tokens and the documents of a period."""
        held = self._holds(period)
        return int(self.tokens[held].sum()), int(held.sum())

    def can_compare(self, periods: Sequence[Period]) -> bool:
        return sum(self.sizes(period)[0] > 0 for period in periods) > 1

    def bars(self) -> tuple[Ints, Ints]:
        """Return the steps that have documents, in order, and the tokens of each."""
        steps, places = np.unique(steps_of(self.starts, self.grain), return_inverse=True)
        return steps, np.bincount(places, self.tokens).astype(np.int64)

    def cut(self, preset: str, count: int = 2) -> list[Period]:
        """Return “decades”, “years” or “months”, or up to `count` periods of equal “sizes” or “spans”."""
        grain, (start, stop), ends = self.grain, self.extent, dict[int, int]()
        if preset in _CALENDAR:
            grain, width = _CALENDAR[preset]
            first, last = steps_of(np.array([start, stop - 1]), grain)
            cuts = np.arange(first // width * width + width, last + 1, width)
            start, stop = days_of(np.array([first, last + 1]), grain).tolist()
        else:
            check_count(count)
            steps, tokens = self.bars()
            if preset == "spans":
                cuts = np.floor(np.linspace(steps[0], steps[-1] + 1, count, endpoint=False)).astype(int)
            else:
                before, shares = np.cumsum(tokens)[:-1], tokens.sum() * np.arange(1, count) / count
                # A long silence, as between two generations' letters, is worth slightly unequal sizes.
                silent = np.diff(steps) > max(np.ptp(steps) / 4, 1)
                misses = np.abs(np.subtract.outer(shares, before)) - silent * tokens.sum() / count / 5
                cuts = steps[1 + misses.argmin(axis=1)]
                ends = dict(days_of(np.column_stack([steps[1:], steps[:-1] + 1])[silent], grain).tolist())
        edges = sorted({start, *days_of(cuts, grain).tolist(), stop})
        return [Period(first, ends.get(after, after)) for first, after in pairwise(edges)]


def timeline(corpus: Corpus) -> Timeline:
    """Return the dates of a corpus, of which there must be at least two."""
    found = dates_of(corpus)
    if not len(found.numbers) or steps_of(found.starts.min(), found.grain) == steps_of(
        found.starts.max(), found.grain
    ):
        cause = f"are all from {found.extent.name}" if len(found.numbers) else "have no dates"
        raise LexiscopeError(
            f"The documents of {corpus.name} {cause}. Put years in the file names or in a date column, "
            "or compare groups or corpora."
        )
    return found


def dates_of(corpus: Corpus) -> Timeline:
    """Like `timeline`, however few the dates."""
    return MEMO.get(corpus, dates_of, lambda: _dates_of(corpus))


def _dates_of(corpus: Corpus) -> Timeline:
    numbers = np.unique(corpus.dated)
    documents = [corpus.documents[number] for number in numbers.tolist()]
    months, days = (
        np.array([getattr(each, part) or 0 for each in documents], int) for part in ("month", "day")
    )
    first_month = 12 * (corpus.years[numbers].astype(int) - 1970) + np.maximum(months - 1, 0)
    # The 29 February of an old calendar stays in its month.
    starts = np.minimum(
        days_of(first_month, "M") + np.maximum(days - 1, 0), days_of(first_month + 1, "M") - 1
    )
    stops = np.where(days > 0, starts + 1, days_of(first_month + np.where(months > 0, 1, 12), "M"))
    grain: Grain = "Y"
    for finer, known in zip(_GRAINS[1:], (months, days), strict=True):
        if len(numbers) and np.ptp(steps_of(starts, grain)) + 1 < _FEWEST_STEPS and (known > 0).mean() >= 0.9:
            grain = finer
    return Timeline(numbers, starts, stops, corpus.document_sizes[numbers], grain)


def periods_for(corpus: Corpus, asked: str | int | Sequence[Ends | Period]) -> list[Period]:
    """Return the periods meant by a number of equal sizes, “decades”, “years”, “months”, a text or a list."""
    if not isinstance(asked, str | int):
        return check_periods([each if isinstance(each, Period) else Period.of(each) for each in asked])
    text = str(asked).strip().lower()
    if periods := check_asked(text):
        return periods
    return check_periods(timeline(corpus).cut(*(("sizes", int(text)) if text.isdecimal() else (text, 0))))


def check_asked(text: str) -> list[Period]:
    """Return the periods that a text spells out, or none for a preset. This needs no corpus."""
    text = text.strip().lower()
    is_preset = text in _CALENDAR or (text.isdecimal() and len(text) < 4)
    return [] if is_preset else check_periods(parse_periods(text))
