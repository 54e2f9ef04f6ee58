"""Sorting unit vectors of a word's uses into clusters, and measuring how far apart the clusters lie."""

import numpy as np
from scipy.sparse import csr_array

from lexiscope_engine.compute.arrays import Floats, Ints, top, unit_length
from lexiscope_engine.compute.nearest import graph_of

NEAREST_SHARE, _FEWEST_LINKS = 0.1, 10
"""Each use is linked to this share of the others. With fewer, the graph would find turns of phrase."""
FEWEST_SOURCES, LEAST_SHARE = 3, 0.04
"""What a sense needs in order to be found."""
_STARTS, _ROUNDS, _WALKS = 6, 30, 12
_SETTLING = 2
"""Rounds of k-means after the graph has spoken. With more, it drifts back to its own split."""
_LUCK, _AMPLE = 0.5, 200
"""k-means finds clusters even in noise, and the fewer the uses, the clearer they look."""
_EXAMPLE_SHARE = 0.08
"""A use that the user has placed pulls on its cluster as hard as this share of all the uses."""


def centres(vectors: Floats, labels: Ints, count: int, placed: Ints | None = None) -> Floats:
    """Return each cluster's direction. A label of -1 is in none. `placed` are the rows that a user placed."""
    members = (labels == np.arange(count)[:, None]).astype(np.float32)
    if placed is not None:
        members[:, placed] *= max(_EXAMPLE_SHARE * len(vectors), 2)
    return unit_length(members @ vectors)


def k_means(vectors: Floats, labels: Ints, placed: Ints | None = None, rounds: int = _ROUNDS) -> Ints:
    """Move each use to the nearest centre, until none moves. Those that were `placed` stay."""
    count = int(labels.max()) + 1
    for _ in range(rounds):
        moved = nearest(vectors, centres(vectors, labels, count, placed))
        if placed is not None:
            moved[placed] = labels[placed]
        if np.array_equal(moved, labels):
            break
        labels = moved
    return labels


def nearest(vectors: Floats, directions: Floats) -> Ints:
    """Return the nearest direction to each use. An empty cluster has none."""
    return np.asarray(np.where(directions.any(axis=1), vectors @ directions.T, -2).argmax(axis=1))


def partition(vectors: Floats, count: int) -> Ints:
    """Return the tightest split into `count` clusters from several random starts, the largest first."""
    random = np.random.default_rng(0)
    tries = (k_means(vectors, random.permutation(len(vectors)) % count) for _ in range(_STARTS))

    def tightness(labels: Ints) -> float:
        return sum(float(np.linalg.norm(vectors[labels == each].sum(axis=0))) for each in range(count))

    return by_size(max(tries, key=tightness))


def spectral_axes(vectors: Floats, count: int) -> Floats:
    """Return the leading eigenvectors of the graph that links each use to its nearest (Ng et al. 2001).

    k-means tends to part typical uses from vague ones. The graph parts those that keep to themselves.
    """
    size, cosines = len(vectors), vectors @ vectors.T
    np.fill_diagonal(cosines, -2)
    links = np.arange(min(max(int(NEAREST_SHARE * size), _FEWEST_LINKS), size - 1))
    ends = np.argsort(-cosines, axis=1)[:, links]
    graph = graph_of(ends, np.tile((1 - links / len(links)) ** 2, (size, 1)))
    graph = graph + graph.T
    scale = graph.sum(axis=1)[:, None] ** -0.5
    graph = csr_array(graph * scale * scale.T)
    # Subspace iteration, unlike Lanczos, finds a repeated eigenvalue, as a graph in pieces has.
    axes = np.random.default_rng(0).normal(size=(size, count + 4))
    for _ in range(_WALKS):
        for _ in range(4):
            axes += np.asarray(graph @ axes)
        axes = np.linalg.qr(axes)[0]
    return np.asarray(axes @ np.linalg.eigh(axes.T @ np.asarray(graph @ axes))[1][:, ::-1][:, :count])


def spectral_splits(vectors: Floats, most: int) -> list[Ints]:
    """Return the graph's splits into `most` parts and fewer, settled so that centres can stand for them."""
    axes = spectral_axes(vectors, most)
    splits = (partition(unit_length(axes[:, :count]), count) for count in range(most, 1, -1))
    return [by_size(k_means(vectors, each, rounds=_SETTLING)) for each in splits]


def mean_cosines(vectors: Floats, labels: Ints, sources: Ints) -> Floats:
    """Return the mean cosine of a use in each cluster with a use in each, or NaN if one has too few sources.

    Pairs from one source are left out: they share its names and subject, whatever the word means in them.
    """
    sources, count = np.unique(sources, return_inverse=True)[1], int(labels.max()) + 1
    ones, width = np.ones(len(vectors)), int(sources.max()) + 1
    cells = csr_array((ones, (labels * width + sources, np.arange(len(ones)))), (count * width, len(ones)))
    sums = (cells @ np.column_stack([vectors, ones])).reshape(count, width, -1)
    if np.count_nonzero(sums[..., -1], axis=1).min() < FEWEST_SOURCES:
        return np.full((count, count), np.nan)

    def across_sources(part: Floats) -> Floats:
        return np.asarray(part.sum(axis=1) @ part.sum(axis=1).T - np.einsum("asd,bsd->ab", part, part))

    return np.asarray(across_sources(sums[..., :-1]) / across_sources(sums[..., -1:]))


def likeness(cosines: Floats) -> float:
    """Return the cosine of the two nearest clusters' means, as it would be with endless uses."""
    lengths = np.sqrt(np.maximum(np.diag(cosines), 1e-3))
    return float((cosines / np.outer(lengths, lengths))[np.triu_indices(len(cosines), 1)].max())


def separation(cosines: Floats, uses: int) -> float:
    """Return (w − b − luck) / √w, where w is the mean cosine within two clusters, and b that between them.

    The root lets the loose uses of a word with many senses be judged beside the tight ones of a formula.
    """
    within, luck = np.diag(cosines).mean(), 2 * _LUCK / min(uses, _AMPLE) ** 0.75
    return float((within - cosines[0, 1] - luck) / np.sqrt(max(within, 0.05)))


def by_size(labels: Ints) -> Ints:
    """Number the clusters that have members from 0, the largest first."""
    _, firsts, places, sizes = np.unique(labels, True, True, True)
    return np.asarray(np.argsort(np.lexsort((firsts, -sizes)))[places])


def seed(vectors: Floats, labels: Ints, new: int, examples: Ints, placed: Ints) -> Ints:
    """Start a cluster from some examples and the uses most like them, other than those `placed`.

    The mean of a few uses is mostly noise, and alone would attract none.
    """
    labels, aim = labels.copy(), vectors[examples].mean(axis=0) - 0.5 * vectors.mean(axis=0)
    labels[np.setdiff1d(top(vectors @ aim, int(LEAST_SHARE * len(vectors)) + len(examples)), placed)] = new
    labels[examples] = new
    return labels
