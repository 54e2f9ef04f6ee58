"""t-SNE (van der Maaten and Hinton 2008), with the Barnes-Hut approximation (van der Maaten 2014).

True neighbours attract with strength p_ij, and all points repel. With w_ij = 1 / (1 + |y_i - y_j|²) and
Z = Σ w_ij, the gradient of the Kullback-Leibler divergence at y_i is

    4 Σ_j p_ij w_ij (y_i - y_j)  -  4 Σ_j w_ij² (y_i - y_j) / Z.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from lexiscope_engine.compute.arrays import Floats, Ints
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.compute.nearest import Nearest, graph_of
from lexiscope_engine.compute.parallel import Workers
from lexiscope_engine.progress import SILENT, Progress

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PERPLEXITY = 16
NEIGHBOURS = 3 * PERPLEXITY
ROUNDS = (1,) * 24 + (2,) * 12 + (4,) * 58
"""The steps between one layout that `tsne` yields and the next. Each round builds the tree anew, which must
be done more often while points move fast."""

_EARLY_ROUNDS = 54
_EXAGGERATION = 2.5
_THETA = 0.7
_LEAF = 16
_LEAVES_A_PIECE = 256


def tsne(neighbours: Nearest, start: Floats, progress: Progress = SILENT) -> Iterator[Floats]:
    """Yield ever better layouts, descending from `start`."""
    size = len(start)
    p = affinities(neighbours, progress)
    starts, others = p.indptr.astype(np.int64), p.indices.astype(np.uint32)
    y = (start * (np.sqrt(size) / 50 / start[:, 0].std())).astype(np.float32)
    velocity, gains, force, pull = np.zeros_like(y), np.ones_like(y), np.empty_like(y), np.empty_like(y)

    def forces(first: int) -> float:
        last = min(first + _LEAVES_A_PIECE, len(leaves))
        _attraction(y, size * first // len(leaves), size * last // len(leaves), starts, others, p.data, pull)
        return repulsion(y, leaves, *tree, first, last, force)

    with Workers(progress) as workers:
        for done, steps in enumerate(ROUNDS):
            # At first the attraction is exaggerated, so that clusters gather before they spread.
            exaggeration = _EXAGGERATION if done < _EARLY_ROUNDS else 1.0
            leaves = leaves_of(y)
            for _ in range(steps):
                progress.check()
                tree, pieces = summarise(y, leaves), range(0, len(leaves), _LEAVES_A_PIECE)
                z = sum(workers.each(forces, pieces)) if len(pieces) > 1 else forces(0)
                _descend(y, velocity, gains, force, max(z, 1e-9), pull, exaggeration)
            yield y - y.mean(axis=0)


def affinities(neighbours: Nearest, progress: Progress = SILENT) -> "csr_array":
    """Return the symmetric p_ij. Each point's Gaussian is narrowed until it has the wanted perplexity."""
    from scipy.sparse import csr_array, vstack

    size, k = neighbours.indices.shape
    entropy = np.log(min(PERPLEXITY, max(k / 3, 1.5)))
    distances = neighbours.cosines[:, :1] - neighbours.cosines
    log_precision = np.full((size, 1), 4, np.float32)
    for halving in range(16):
        progress.check()
        p = np.exp(-np.exp(log_precision) * distances) + np.float32(1e-12)
        p /= p.sum(axis=1, keepdims=True)
        too_wide = -(p * np.log(p)).sum(axis=1, keepdims=True) > entropy
        log_precision += np.where(too_wide, 6, -6) / 2**halving
    conditional = graph_of(neighbours.indices, p)
    converse = conditional.T.tocsr()
    sums = (conditional[rows] + converse[rows] for rows in progress.blocks(size, 10_000))
    return csr_array(vstack([csr_array(block / (2 * size), dtype=np.float32) for block in sums]))


def leaves_of(y: Floats) -> Ints:
    """Halve the points along their longer side again and again. Return the halves, one row a leaf.

    Numbers of `len(y)` and over are padding, which keeps the rows equally long.
    """
    depth = max(0, int(np.ceil(np.log2(len(y) / _LEAF))))
    leaves = np.arange(-(-len(y) // 2**depth) * 2**depth)[None, :]
    xs, ys = np.resize(y[:, 0], leaves.size), np.resize(y[:, 1], leaves.size)
    for _ in range(depth):
        across, up = xs[leaves], ys[leaves]
        longer = np.where((np.ptp(across, axis=1) > np.ptp(up, axis=1))[:, None], across, up)
        half = leaves.shape[1] // 2
        leaves = np.take_along_axis(leaves, np.argpartition(longer, half, axis=1), axis=1).reshape(-1, half)
    return leaves


@kernel
def _descend(
    y: Floats, velocity: Floats, gains: Floats, push: Floats, z: float, pull: Floats, exaggeration: float
) -> None:
    """Take a step of gradient descent, with momentum and a gain for each coordinate."""
    rate = len(y) / exaggeration
    for i in range(len(y)):
        for axis in range(2):
            force = push[i, axis] / z - exaggeration * pull[i, axis]
            onward = force * velocity[i, axis] > 0
            gains[i, axis] = gains[i, axis] + 0.2 if onward else gains[i, axis] * 0.8 + 0.01
            step = 0.8 * velocity[i, axis] + rate * gains[i, axis] * force
            velocity[i, axis] = min(max(step, -5.0), 5.0)
            y[i, axis] += velocity[i, axis]


@kernel
def _attraction(
    y: Floats, first: int, last: int, starts: Ints, others: Ints, p: Floats, pull: Floats
) -> None:
    """Fill `pull` with Σ_j p_ij w_ij (y_i - y_j), for the points `first` to `last`."""
    for i in range(first, last):
        pull_x = pull_y = np.float32(0)
        for edge in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
            dx, dy = y[i, 0] - y[others[edge], 0], y[i, 1] - y[others[edge], 1]
            strength = p[edge] / (np.float32(1) + dx * dx + dy * dy)
            pull_x += strength * dx
            pull_y += strength * dy
        pull[i, 0], pull[i, 1] = pull_x, pull_y


@kernel
def repulsion(
    y: Floats,
    leaves: Ints,
    mass: Floats,
    centre_x: Floats,
    centre_y: Floats,
    radius: Floats,
    first: int,
    last: int,
    force: Floats,
) -> float:
    """Fill `force` with Σ_j w_ij² (y_i - y_j) for the leaves `first` to `last`, and return their part of Z.

    A distant group of points acts as one body. The leaves are the bottom of a binary tree in which node n has
    the children 2n and 2n + 1. The points of a leaf share one list of bodies, so the tree is walked once a
    leaf and the sum over bodies is vectorised.
    """
    size, first_leaf = len(y), len(leaves)
    body_mass, body_x, body_y = np.empty_like(y[:, 0]), np.empty_like(y[:, 0]), np.empty_like(y[:, 0])
    z = 0.0
    for leaf in range(first_leaf + first, first_leaf + last):
        bodies, node = 0, 1
        while node:
            gap_x, gap_y = centre_x[node] - centre_x[leaf], centre_y[node] - centre_y[leaf]
            gap = (gap_x * gap_x + gap_y * gap_y) ** 0.5 - radius[leaf]
            # w is nearly flat over short distances, so a very small group is one body however near it is.
            if radius[node] < _THETA * max(gap, 0.25) and mass[node]:
                body_mass[bodies], body_x[bodies], body_y[bodies] = mass[node], centre_x[node], centre_y[node]
                bodies += 1
            elif node < first_leaf:
                node *= 2
                continue
            else:
                for j in leaves[node - first_leaf]:
                    if j < size:
                        body_mass[bodies], body_x[bodies], body_y[bodies] = 1, y[j, 0], y[j, 1]
                        bodies += 1
            # Climb while this is a right child, then cross to the sibling. From the root this reaches 0.
            while node % 2:
                node //= 2
            node += node > 0
        for i in leaves[leaf - first_leaf]:
            if i < size:
                push_x = push_y = total = np.float32(0)
                for body in range(bodies):
                    dx, dy = y[i, 0] - body_x[body], y[i, 1] - body_y[body]
                    w = np.float32(1) / (np.float32(1) + dx * dx + dy * dy)
                    total += body_mass[body] * w
                    push_x += body_mass[body] * w * w * dx
                    push_y += body_mass[body] * w * w * dy
                force[i, 0], force[i, 1] = push_x, push_y
                z += float(total) - 1  # The point met itself among the bodies, with w = 1.
    return z


@kernel
def summarise(y: Floats, leaves: Ints) -> tuple[Floats, Floats, Floats, Floats]:
    """Return each node's number of points, its centre of mass, and a radius that holds them all."""
    first_leaf = len(leaves)
    mass, radius = np.zeros(2 * first_leaf), np.zeros(2 * first_leaf)
    centre_x, centre_y = np.zeros(2 * first_leaf), np.zeros(2 * first_leaf)
    for node in range(2 * first_leaf - 1, 0, -1):
        if node >= first_leaf:
            for i in leaves[node - first_leaf]:
                if i < len(y):
                    mass[node] += 1
                    centre_x[node] += (y[i, 0] - centre_x[node]) / mass[node]
                    centre_y[node] += (y[i, 1] - centre_y[node]) / mass[node]
            for i in leaves[node - first_leaf]:
                if i < len(y):
                    dx, dy = y[i, 0] - centre_x[node], y[i, 1] - centre_y[node]
                    radius[node] = max(radius[node], (dx * dx + dy * dy) ** 0.5)
        else:
            left, right = 2 * node, 2 * node + 1
            mass[node] = mass[left] + mass[right]
            share = mass[right] / max(mass[node], 1.0)
            dx, dy = centre_x[right] - centre_x[left], centre_y[right] - centre_y[left]
            centre_x[node], centre_y[node] = centre_x[left] + share * dx, centre_y[left] + share * dy
            gap = (dx * dx + dy * dy) ** 0.5
            radius[node] = max(radius[left] + share * gap, radius[right] + (1 - share) * gap)
    return mass, centre_x, centre_y, radius
