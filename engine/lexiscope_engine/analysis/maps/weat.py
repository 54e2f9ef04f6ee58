"""The Word Embedding Association Test, WEAT (Caliskan, Bryson and Narayanan 2017)."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lexiscope_engine.compute.arrays import Floats, Ints
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError

MAX_GROUP = 200
SPLITS = 20_000


class Association(NamedTuple):
    effect_size: float
    """How much more X leans to A than Y does, in standard deviations. It lies between -2 and 2."""
    p: float
    """The share of splits of the same words that lean at least as far, either way."""
    splits: int
    exact: bool
    """Whether every possible split was tried, rather than a random sample."""


def association(embedding: Embedding, x: Ints, y: Ints, a: Ints, b: Ints) -> Association:
    """Ask whether the target words X are nearer to the attribute words A, rather than B, than Y are."""
    if min(len(x), len(y)) < 2:
        raise LexiscopeError("The test needs at least two known words in each group. Add some.")
    if not len(a) or not len(b):
        raise LexiscopeError("The test needs an axis with words at both ends. Choose another.")
    if len(both := np.intersect1d(x, y)):
        raise LexiscopeError(f"“{embedding.vocabulary[both[0]]}” is in both groups. Take it out of one.")
    if len(both := np.intersect1d(np.concatenate([x, y]), np.concatenate([a, b]))):
        word = embedding.vocabulary[both[0]]
        raise LexiscopeError(
            f"“{word}” helps to define the axis, so its leaning proves nothing. Take it out."
        )
    # s(w) = mean cos(w, a) - mean cos(w, b)
    leaning = embedding.unit(a).mean(axis=0) - embedding.unit(b).mean(axis=0)
    s = (embedding.unit(np.concatenate([x, y])) @ leaning).astype(np.float64)
    if s.std() < 1e-9:
        raise LexiscopeError("All these words lean alike, so there is nothing to test. Use other words.")
    observed = s[: len(x)].mean() - s[len(x) :].mean()
    exact = math.comb(len(s), len(x)) <= SPLITS
    differences = _differences(s, len(x), exact)
    as_far = np.count_nonzero(np.abs(differences) >= abs(observed) - 1e-12)
    # A sample of splits may miss the observed one, which must count.
    p = as_far / len(differences) if exact else (as_far + 1) / (len(differences) + 1)
    return Association(float(observed / s.std(ddof=1)), float(p), len(differences), exact)


def _differences(s: Floats, size: int, exact: bool) -> Floats:
    """Return the difference of means for splits of `s` into `size` values and the rest."""
    if exact:
        firsts = np.array(list(combinations(s.tolist(), size)))
    else:
        firsts = np.random.default_rng(0).permuted(np.tile(s, (SPLITS, 1)), axis=1)[:, :size]
    sums: Floats = firsts.sum(axis=1)
    return np.asarray(sums / size - (s.sum() - sums) / (len(s) - size))
