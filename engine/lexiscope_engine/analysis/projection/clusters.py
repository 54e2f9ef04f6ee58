"""Groups of words, found among their nearest neighbours by cosine, and never from the picture."""

import warnings
from typing import TYPE_CHECKING

import numpy as np

from lexiscope_engine.compute.arrays import Ints, unit_length
from lexiscope_engine.compute.nearest import Nearest, graph_of
from lexiscope_engine.progress import SILENT, Progress

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_NEIGHBOURS = 10
_SIGNALS = 48
_FITTED = 5000


def find_clusters(neighbours: Nearest, most: int = 8, progress: Progress = SILENT) -> Ints:
    """Return each point's number among at most `most` well-knit groups. Group 0 is the largest.

    Random signals are averaged over the graph of neighbours again and again, until points in one group carry
    nearly the same signals; k-means then separates the groups (after Lin and Cohen 2010).
    """
    from scipy.sparse import csr_array

    size = len(neighbours.indices)
    count = min(most, round(np.sqrt(size / 4)))
    if count < 2:
        return np.zeros(size, np.intp)
    links = neighbours.indices[:, : min(_NEIGHBOURS, size // (2 * count))]
    chooses = graph_of(links, np.ones(links.shape, np.float32))
    graph = csr_array(chooses + chooses.T)
    labels = _k_means_of_signals(graph, count, progress)
    for _ in range(3):  # A point joins the cluster that holds most of its neighbours.
        progress.check()
        own = np.eye(count, dtype=np.float32)[labels]
        labels = (graph @ own + own / 2).argmax(axis=1)
    sizes = np.bincount(labels)
    return np.asarray(np.argsort(np.argsort(-sizes, kind="stable"))[labels])


def _k_means_of_signals(graph: "csr_array", count: int, progress: Progress) -> Ints:
    from scipy.cluster.vq import kmeans2, vq

    size, random = graph.shape[0], np.random.default_rng(0)
    signals = random.standard_normal((size, _SIGNALS), np.float32)
    degrees = graph.sum(axis=1)[:, None]
    for _ in range(round(np.log2(size) * 2)):
        progress.check()
        signals = (signals + graph @ signals / degrees) / 2
    signals = unit_length(signals - signals.mean(axis=0))
    progress.check()
    sample = signals[:: -(-size // _FITTED)]
    with warnings.catch_warnings(action="ignore"):  # An emptied cluster is simply dropped.
        tries = [kmeans2(sample, count, 12, minit="points", rng=random)[0] for _ in range(6)]
    best = min(tries, key=lambda centres: float(np.square(vq(sample, centres)[1]).sum()))
    return np.asarray(vq(signals, best)[0])
