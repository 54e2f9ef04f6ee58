"""The PPMI matrix, reduced to a few dimensions."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import numpy as np

from lexiscope_engine.compute.arrays import Ints
from lexiscope_engine.compute.svd import truncated_svd
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.methods.base import FEWER_DIMENSIONS
from lexiscope_engine.methods.common import (
    FEWEST_TO_TUNE,
    dense_embedding,
    dimensions_setting,
    harmonic_setting,
    seed_setting,
)
from lexiscope_engine.methods.counted.ppmi import Ppmi
from lexiscope_engine.progress import Progress
from lexiscope_engine.settings import Value, setting

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def exponent_setting(default: float) -> float:
    about = "The power of the singular values. At 0 all dimensions count alike; 1 is the textbook SVD."
    return setting(default, about, within=(0, 1), label="Singular-value exponent", advanced=True)


@dataclass(frozen=True, kw_only=True)
class Svd(Ppmi):
    method = "svd"
    title = "SVD"
    summary = "PPMI, compressed into its strongest directions. Quick, and good on a small corpus."
    citation = "Levy, Goldberg and Dagan (2015)"

    dimensions: int = dimensions_setting()
    exponent: float = exponent_setting(0.5)
    seed: int = seed_setting()
    harmonic: bool = harmonic_setting()

    @classmethod
    def tuned(cls, corpus: Corpus) -> dict[str, Value]:
        if corpus.size < FEWEST_TO_TUNE:
            return super().tuned(corpus)
        # A vast corpus gains little from far words, and their cells would fill the memory.
        return super().tuned(corpus) | {"window": 10 if corpus.size < 100_000_000 else 5, "harmonic": True}

    @classmethod
    def published(cls, corpus: Corpus) -> dict[str, Value]:
        return super().published(corpus) | {"window": 5, "harmonic": False, "exponent": 1.0}

    def memory(self, corpus: Corpus, counts: Ints) -> dict[str, float]:
        return super().memory(corpus, counts) | {FEWER_DIMENSIONS: 12 * len(counts) * (self.dimensions + 30)}

    def fit(self, corpus: Corpus, progress: Progress) -> Embedding:
        sparse = self.weighted(corpus, progress.part(0, 0.3), self.harmonic)
        return reduced(sparse, self.dimensions, self.exponent, self.seed, progress.part(0.3, 1))


def reduced(sparse: Embedding, dimensions: int, exponent: float, seed: int, progress: Progress) -> Embedding:
    """Return U Σ^`exponent`. Dimensions past the matrix's rank are zero."""
    left, singular_values = truncated_svd(cast("csr_array", sparse.matrix), dimensions, seed, progress)
    left *= singular_values**exponent
    if (rank := len(singular_values)) < dimensions:
        progress.notice(f"The text fills only {rank} of the {dimensions} dimensions. The rest are 0.")
        left = np.pad(left, ((0, 0), (0, dimensions - rank)))
    return dense_embedding(sparse.vocabulary, left)
