"""Keeps a few directions, such as the one that tells frequency, from ruling every cosine."""

import numpy as np

from lexiscope_engine.compute.arrays import Floats
from lexiscope_engine.compute.parallel import serial_blas
from lexiscope_engine.progress import Progress


def levelled(vectors: Floats, progress: Progress) -> Floats:
    """Shrink the strongest tenth of the principal directions, to the variance of the weakest among them.

    None is more than halved. In a text of few themes, those directions are all that there is to know.
    """
    size, result = vectors.shape[1], np.empty_like(vectors)
    products, at_once = np.zeros((size, size)), 10**9 // size**2
    with serial_blas():
        for block in progress.blocks(len(vectors), at_once):
            products += vectors[block].T @ vectors[block]
        variances, directions = np.linalg.eigh(products)
        most = max(variances[-max(size // 10, 1)], 1e-9 * variances[-1])
        scales = np.maximum(np.sqrt(most / np.maximum(variances, most)), 0.5)
        shrink = (directions * scales @ directions.T).astype(np.float32)
        for block in progress.blocks(len(vectors), at_once):
            result[block] = vectors[block] @ shrink
    return result
