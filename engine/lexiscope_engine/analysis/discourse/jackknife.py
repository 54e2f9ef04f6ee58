"""How near some uses lie to a direction, with an interval from leaving out one witness at a time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexiscope_engine.analysis.change.slices import FEWEST_WITNESSES
from lexiscope_engine.compute.arrays import Floats

FEWEST_USES = 10
_LEAST_SIGNAL = 0.25
"""No more than the rest of a mean's squared length is put down to chance, so that the cosine stays finite."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    """With `low`, the 95% interval."""
    p: float
    """The two-sided probability of a value so far from 0, if the truth were 0."""


@dataclass(frozen=True)
class Jackknife:
    """A cosine from all the witnesses, and from all but each one."""

    value: float
    without: Floats
    sizes: Floats
    """Each witness's uses, which may be none."""
    most: float
    """The highest that the cosine can be: the length of the direction, which is a mean of unit vectors."""

    @classmethod
    def of(cls, sums: Floats, sizes: Floats, directions: Floats) -> list["Jackknife | None"]:
        """Take the sum of each witness's uses. Return one for each direction, or None for too few uses."""
        if np.count_nonzero(sizes) < FEWEST_WITNESSES or sizes.sum() < FEWEST_USES:
            return [None] * len(directions)
        cosines, lengths = _cosines(sums, sizes, directions), np.linalg.norm(directions, axis=1).tolist()
        return [
            cls(float(each[0]), each[1:], sizes, most) for each, most in zip(cosines.T, lengths, strict=True)
        ]

    @property
    def freedom(self) -> float:
        """The degrees of freedom: one less than the number of equal witnesses that would say as much."""
        return max(float(self.sizes.sum() ** 2 / (self.sizes**2).sum()) - 1, 2)

    @property
    def deviations(self) -> Floats:
        """Each witness's part in the error. Their squares add up to the variance."""
        return np.asarray((self.without - self.value) * np.sqrt(1 - self.sizes / self.sizes.sum()))

    def estimate(self) -> Estimate:
        *figures, p = _student(self.value, self.deviations, self.freedom)
        return Estimate._make([*np.clip(figures, -self.most, self.most).tolist(), p])

    def minus(self, other: "Jackknife", comparisons: int = 1) -> Estimate:
        """Return the difference. A witness on both sides is left out of both at once, as in a paired test.

        If it is the clearest of several `comparisons`, the interval and p allow for that, after Bonferroni.
        """
        variances = np.array([each.deviations @ each.deviations for each in (self, other)]) + 1e-30
        welch = variances.sum() ** 2 / (variances**2 / [self.freedom, other.freedom]).sum()
        return _student(self.value - other.value, self.deviations - other.deviations, welch, comparisons)


def _cosines(sums: Floats, sizes: Floats, directions: Floats) -> Floats:
    """Return the mean use's cosine with each direction: from all witnesses, and then without each.

    Noise lengthens a mean of few uses, and so would shrink its cosines in every thin slice. So the squared
    length is taken from products between different witnesses, in which noise cancels (Green et al. 2025).
    """
    sums, sizes = np.vstack([np.zeros(sums.shape[1]), sums]), np.append(0, sizes)
    totals, uses, own = sums.sum(axis=0) - sums, sizes.sum() - sizes, (sums**2).sum(axis=1)
    return _corrected(totals, uses, own.sum() - own, (sizes**2).sum() - sizes**2, directions)


def unbanded_cosines(totals: Floats, uses: Floats, squares: Floats, directions: Floats) -> Floats:
    """Return a row of cosines for each sum of uses, where witnesses are too few to be compared.

    The squared length is taken from products between different uses, whoever they come from.
    """
    cosines = np.full((len(uses), len(directions)), np.nan)
    known = uses >= FEWEST_USES
    cosines[known] = _corrected(totals[known], uses[known], squares[known], uses[known], directions)
    most = np.linalg.norm(directions, axis=1)
    return np.asarray(cosines.clip(-most, most))


def _corrected(totals: Floats, uses: Floats, own: Floats, own_pairs: Floats, directions: Floats) -> Floats:
    """Leave out of each total's squared length the products, `own`, of some pairs of its uses."""
    squares = (totals**2).sum(axis=1)
    between = (squares - own) / (uses**2 - own_pairs)
    lengths = np.sqrt(np.maximum(between, _LEAST_SIGNAL * squares / uses**2 + 1e-30))
    return np.asarray(totals @ directions.T / (uses * lengths)[:, None])


def _student(value: float, deviations: Floats, freedom: float, comparisons: int = 1) -> Estimate:
    """Where a few witnesses make most of the variance, it has only as many degrees of freedom."""
    from scipy.special import stdtr, stdtrit  # Importing this would hold up the window as a page opens.

    error = max(float(np.linalg.norm(deviations)), 1e-9)
    freedom = min(freedom, max(error**4 / (float((deviations**4).sum()) + 1e-40), 2))
    reach = float(stdtrit(freedom, 1 - 0.025 / comparisons)) * error
    p = float(2 * stdtr(freedom, -abs(value) / error))
    return Estimate(value, value - reach, value + reach, min(p * comparisons, 1.0))
