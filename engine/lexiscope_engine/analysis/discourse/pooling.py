"""Pooling a word's uses into a point for each slice, and into the two sides of a test."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexiscope_engine.analysis.change.slices import Slicing
from lexiscope_engine.analysis.change.use_vectors import balanced
from lexiscope_engine.analysis.discourse.a_la_carte import ALaCarte
from lexiscope_engine.analysis.discourse.jackknife import Jackknife, unbanded_cosines
from lexiscope_engine.analysis.texts.concordance import Concordance
from lexiscope_engine.compute.arrays import Floats, Ints
from lexiscope_engine.curation.periods import Period, timeline
from lexiscope_engine.progress import Progress

MOST_LEFT_OUT = 500
"""More witnesses than this are dealt into this many lots, and left out a lot at a time."""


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


@dataclass(frozen=True)
class Pooled:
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
    ) -> "Pooled":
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
