"""Every vector's true nearest neighbours, by cosine. Exact: all pairs are compared, a tile at a time."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from lexiscope_engine.compute.arrays import Floats, Ints, unit_length
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.compute.parallel import in_threads, serial_blas
from lexiscope_engine.progress import SILENT, Progress

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Matrix: TypeAlias = "Floats | csr_array"

_TILE = 1024
_STRIP = 64
_DENSE_CELLS = 32_000_000


class Nearest(NamedTuple):
    """One row for each vector: the numbers of its nearest others, nearest first, and their cosines."""

    indices: Ints
    cosines: Floats


def graph_of(links: Ints, weights: Floats) -> "csr_array":
    """Return the square matrix in which row n has `weights[n]` at the columns `links[n]`."""
    from scipy.sparse import csr_array

    size, k = links.shape
    return csr_array((weights.ravel(), links.ravel(), np.arange(size + 1) * k), (size, size))


def unit_rows(vectors: Matrix, progress: Progress = SILENT) -> Matrix:
    """Return float32 rows of length 1, sparse if they were. Zero rows stay zero; NaN counts as zero."""
    if isinstance(vectors, np.ndarray):
        dense = np.empty(vectors.shape, np.float32)
        for rows in progress.blocks(len(dense), _TILE):
            dense[rows] = unit_length(np.nan_to_num(vectors[rows].astype(np.float32), posinf=0, neginf=0))
        return dense
    unit = vectors.astype(np.float32)
    lengths = np.sqrt(unit.power(2).sum(axis=1))
    unit.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(unit.indptr))
    return unit


def nearest(unit: Matrix, k: int, progress: Progress = SILENT) -> Nearest:
    """Return the `k` nearest other rows of each row of `unit_rows`, or all the others if there are fewer."""
    size = unit.shape[0]
    k = min(k, size - 1)
    indices, cosines = np.zeros((size, k), np.int32), np.full((size, k), -2, np.float32)
    worst = np.full(size, -2, np.float32)
    # Sparse rows are long, and slow to multiply.
    side = _TILE if isinstance(unit, np.ndarray) else _TILE // 4
    tile = _tiles(unit, side, progress)
    # Cosine is symmetric, so each tile serves both its rows and its columns.
    corners = [(row, column) for row in range(0, size, side) for column in range(0, row + 1, side)]
    with serial_blas():
        tiles = in_threads(lambda corner: tile(*corner), corners, progress, "Finding nearest neighbours")
        for (row, column), values in zip(corners, tiles, strict=True):
            _keep_best(values, row, column, indices, cosines, worst)
    return Nearest(indices, cosines)


def _tiles(unit: Matrix, side: int, progress: Progress) -> Callable[[int, int], Floats]:
    """Return a function that gives the cosines of the tile with a given corner."""
    if isinstance(unit, np.ndarray):
        return lambda row, column: unit[row : row + side] @ unit[column : column + side].T
    # A few contexts, such as "the", are filled for most words. They are far quicker to multiply densely.
    size, filled = unit.shape[0], np.bincount(unit.indices, minlength=unit.shape[1])
    columns = np.argsort(-filled)
    split = min(int(np.count_nonzero(filled > size / 20)), _DENSE_CELLS // size)
    dense, strips, turned = np.empty((size, split), np.float32), {}, {}
    for rows in progress.blocks(size, side):
        dense[rows], strips[rows.start] = (
            unit[rows][:, columns[:split]].toarray(),
            unit[rows][:, columns[split:]],
        )
        turned[rows.start] = strips[rows.start].T.tocsr()
    common = _tiles(dense, side, progress)
    return lambda row, column: common(row, column) + (strips[row] @ turned[column]).toarray()


@kernel
def _keep_best(tile: Floats, row: int, column: int, indices: Ints, cosines: Floats, worst: Floats) -> None:
    """Enter each cosine below the diagonal in the lists of its two vectors, where it beats their `worst`."""
    for i in range(row, row + tile.shape[0]):
        width = min(tile.shape[1], i - column)
        for start in range(0, width, _STRIP):
            strip = tile[i - row, start : min(start + _STRIP, width)]
            theirs, mine, hits = worst[column + start :], worst[i], 0
            # Nearly every strip has nothing to offer, and this loop is vectorised.
            for at in range(len(strip)):
                hits += (strip[at] > mine) | (strip[at] > theirs[at])
            for at in range(len(strip) if hits else 0):
                j, cosine = column + start + at, strip[at]
                for one, other in ((i, j), (j, i)):
                    if cosine > worst[one]:
                        place = cosines.shape[1] - 1
                        while place > 0 and cosines[one, place - 1] < cosine:
                            cosines[one, place] = cosines[one, place - 1]
                            indices[one, place] = indices[one, place - 1]
                            place -= 1
                        cosines[one, place], indices[one, place] = cosine, other
                        worst[one] = cosines[one, -1]
