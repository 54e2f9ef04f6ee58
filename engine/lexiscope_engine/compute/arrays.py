"""Short names for the array types that the engine passes around."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lexiscope_engine.progress import Progress

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]


def top(scores: Floats | Ints, n: int) -> Ints:
    """Return the indices of the `n` highest scores, best first. Ties go to the lower index."""
    if n >= len(scores):
        return np.argsort(-scores, kind="stable")
    if n <= 0:
        return np.empty(0, np.intp)
    lowest = np.partition(scores, -n)[-n]
    best = np.flatnonzero(scores >= lowest)
    return best[np.argsort(-scores[best], kind="stable")[:n]]


def evenly(items: Ints, n: int) -> Ints:
    """Return at most `n` of the items, evenly spaced, so that a sample covers them all."""
    return items if len(items) <= n else items[np.linspace(0, len(items) - 1, n).round().astype(int)]


def unit_length(vectors: Floats) -> Floats:
    """Scale a vector, or each row of a matrix, to length 1. Zero vectors stay zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Floats = vectors / np.where(lengths > 0, lengths, 1)
    return scaled


def upright(coordinates: Floats) -> Floats:
    """Return 1 or -1 for each column, to multiply it by, so that its longer tail is on the positive side.

    The sign of an eigenvector is arbitrary, and differs between machines. This rule asks all the rows, so it
    is the same for the same points in any basis, and rounding cannot flip it as it can the sign of the one
    largest number. Where the points lie symmetrically, fixed irregular weights on the rows break the tie.
    """
    weights = 1 + np.modf(np.sqrt(np.arange(len(coordinates)) * np.pi + 2))[0] / 4
    skew = np.einsum("i,ij,ij,ij->j", weights.astype(coordinates.dtype), *[coordinates] * 3)
    return np.where(skew < 0, -1, 1).astype(coordinates.dtype)


def randomise(weights: Floats, reach: float, random: np.random.Generator, progress: Progress) -> None:
    """Fill a matrix with numbers from -`reach` to `reach`."""
    for block in progress.blocks(len(weights), 10_000):
        weights[block] = (random.random(weights[block].shape, np.float32) * 2 - 1) * reach


def numbered(keys: Iterable[Hashable]) -> Ints:
    """Give equal keys one number, in the order in which they first come."""
    numbers: dict[Hashable, int] = {}
    return np.fromiter((numbers.setdefault(key, len(numbers)) for key in keys), np.int64)


def places_among_equals(keys: Ints) -> Ints:
    """Return, for each key, how many that are equal to it come before it."""
    order, places = np.argsort(keys, kind="stable"), np.empty(len(keys), np.intp)
    places[order] = np.arange(len(keys)) - keys[order].searchsorted(keys[order])
    return places


def ranges(starts: Ints, stops: Ints) -> Ints:
    """Return `range(start, stop)` for every pair, one after another."""
    sizes = stops - starts
    return np.repeat(stops - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
