"""The two questions put to each word: is its change beyond chance, and how large is it?"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexiscope_engine.analysis.change.measures import Yardstick, distance, whitening
from lexiscope_engine.analysis.change.permutation import centre, moments, sums_of, z_scores
from lexiscope_engine.analysis.change.slices import FEWEST_WITNESSES, Slicing
from lexiscope_engine.analysis.change.testimony import Testimony
from lexiscope_engine.analysis.change.usage import FEWEST_USES
from lexiscope_engine.analysis.change.use_vectors import CONSTRUCTION_PART, TOPIC_PART
from lexiscope_engine.compute.arrays import Bools, Floats


class Agreement(NamedTuple):
    """Mantel's test: do witnesses of near slices use a word more alike than reshuffled ones would?"""

    alike: Floats
    """How alike each two rows use the word, centred within strata."""
    terms: Floats
    """What each two rows add to the statistic."""
    variance: float
    third: float

    def z(self, draws: Floats | None = None) -> Floats:
        """Return the evidence as a normal deviate, or one for each resample that draws the rows so often."""
        statistics = (
            self.terms.sum(dtype=float) if draws is None else (draws @ self.terms * draws).sum(axis=1)
        )
        return z_scores(np.asarray(statistics), self.variance, self.third)


class Evidence(NamedTuple):
    z: float
    """How far beyond reshuffled witnesses the word is, as a normal deviate. NaN if it has too few."""
    shift: float
    """How far its mean use moved at the split, by the yardstick."""
    topic: float
    construction: float
    """The same, for each half of the use alone."""
    distance: float
    """How unlike the two sides' uses are, among the stand-ins."""
    information: float
    """The uses that bear on the comparison: n₁n₂ / (n₁ + n₂)."""
    split: int
    """Where it differs most: a row of `Slicing.splits`."""


@dataclass(frozen=True, eq=False)
class WordTest:
    slicing: Slicing
    backgrounds: Floats
    """Each slice's style."""
    whole: Yardstick
    topic: Yardstick
    construction: Yardstick
    noise: Floats
    """Axes along which a word's witnesses differ about equally, whatever their slices."""
    meanings: Floats
    """Axes along which words differ about equally. A use keeps about its length."""

    @classmethod
    def of(
        cls, slicing: Slicing, backgrounds: Floats, sides: Floats, departures: Floats, meanings: Floats
    ) -> "WordTest":
        """Learn from many words' mean uses on two sides, and their witnesses' departures from their means."""
        scatter = (departures.T @ departures).astype(np.float64) / len(departures)
        return cls(
            slicing,
            backgrounds,
            Yardstick.of(sides, scatter, slice(None)),
            Yardstick.of(sides, scatter, TOPIC_PART),
            Yardstick.of(sides, scatter, CONSTRUCTION_PART),
            whitening(scatter, 1).astype(np.float32),
            meanings / np.sqrt((meanings**2).sum(axis=1).mean()),
        )

    def __call__(self, heard: Testimony) -> Evidence:
        splits = self.slicing.splits
        possible = np.flatnonzero(enough(heard, splits))
        if not len(possible):
            return Evidence(np.nan, np.nan, np.nan, np.nan, np.nan, np.nan, 0)
        agreement = self.agreement(heard)
        split = possible[0]
        if len(possible) > 1:
            split = possible[contrasts(agreement, splits[possible][:, heard.slices]).argmax()]
        shares, means = heard.shares(splits[split]), self.own(heard)
        later = float(heard.weights @ splits[split][heard.slices])
        return Evidence(
            float(agreement.z()),
            float(self.whole.shift(means, shares)),
            float(self.topic.shift(means, shares)),
            float(self.construction.shift(means, shares)),
            distance(means @ self.meanings, shares),
            later * (1 - later / heard.weights.sum()),
            int(split),
        )

    def rough_distance(self, heard: Testimony) -> float:
        """Return the distance at a word's most even split, however few its uses. NaN if a side has none."""
        shares = heard.shares(heard.evenest(self.slicing.splits))
        return distance(self.own(heard) @ self.meanings, shares) if shares.any(axis=1).all() else np.nan

    def own(self, heard: Testimony) -> Floats:
        """Return each row's mean use, less its slice's style."""
        return np.asarray(heard.means - self.backgrounds[heard.slices])

    def agreement(self, heard: Testimony) -> Agreement:
        """Witnesses are reshuffled only within their strata, so the strata's moments add up."""
        placed, weights, n = heard.means @ self.noise, heard.weights.astype(np.float32), len(heard.means)
        (alike, terms), variance, third = np.zeros((2, n, n), np.float32), 0.0, 0.0
        for start, stop in pairwise([0, *(np.flatnonzero(np.diff(heard.strata)) + 1).tolist(), n]):
            rows, size = slice(start, stop), stop - start
            if size < 4:
                continue
            departures = (placed[rows] - weights[rows] @ placed[rows] / weights[rows].sum()) * np.sqrt(
                weights[rows, None]
            )
            products, witnesses = departures @ departures.T, heard.witnesses[rows]
            nearness = -self.slicing.distances[heard.slices[rows]][:, heard.slices[rows]]
            centre(products)
            # That a witness agrees with itself from slice to slice is no evidence.
            products[witnesses[:, None] == witnesses] = 0
            centre(products)
            centre(nearness)
            alike[rows, rows], terms[rows, rows] = products, products * nearness
            of_stratum = moments(sums_of(products), sums_of(nearness), size)
            variance, third = variance + of_stratum[0], third + of_stratum[1]
        return Agreement(alike, terms, variance, third)


def enough(heard: Testimony, splits: Bools) -> Bools:
    """Return which splits leave enough distinct witnesses, and uses that repeat no others, on each side."""
    present = np.zeros((len(heard.slices), splits.shape[1]), np.float32)
    present[np.sort(heard.witnesses).searchsorted(heard.witnesses), heard.slices] = 1
    uses, sides = (
        np.bincount(heard.slices[heard.rows], minlength=splits.shape[1]),
        np.stack([splits, ~splits]),
    )
    plenty = (np.count_nonzero(sides @ present.T, axis=2) >= FEWEST_WITNESSES) & (
        sides @ uses >= FEWEST_USES / 2
    )
    return np.asarray(plenty.all(axis=0))


def contrasts(agreement: Agreement, sides: Bools, draws: Floats | None = None) -> Floats:
    """Return how much of the rows' differences each split explains, or does in each resample."""
    draws = np.ones(sides.shape[1], np.float32) if draws is None else draws[:, None]
    inside = (sides * draws).sum(axis=-1, keepdims=True) / draws.sum(axis=-1, keepdims=True)
    centred = (sides - inside) * draws
    return np.asarray((centred @ agreement.alike * centred).sum(axis=-1) / (inside * (1 - inside))[..., 0])
