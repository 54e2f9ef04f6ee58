"""Settings and checks that several methods share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy

from lexiscope_engine.compute.arrays import Floats, Ints
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.settings import setting
from lexiscope_engine.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FEWEST_TO_TUNE = 50_000
"""A shorter text has too few words to show what is best, so it keeps the plain settings."""


def window_setting(default: int) -> int:
    return setting(default, "How many words on each side count as context.", within=(1, 100))


def dimensions_setting() -> int:
    return setting(100, "How many numbers describe each word.", within=(1, 1000))


def seed_setting() -> int:
    about = "The same seed gives the same vectors. Change it to see what is due to chance."
    return setting(1, about, within=(0, 2**32 - 1), advanced=True)


def centre_setting() -> bool:
    about = "Subtract the mean vector, so that unrelated words have a cosine near 0."
    return setting(False, about, label="Centre the vectors", advanced=True)


def harmonic_setting() -> bool:
    about = "A word d places away counts 1/d, as in GloVe."
    return setting(False, about, label="Near words count more", advanced=True)


def frequent_counts(corpus: Corpus, min_count: int) -> Ints:
    """Return the uses of each word that a model would hold, or explain why there are too few to train on."""
    counts = corpus.counts[corpus.counts >= min_count]
    if len(counts) >= 2:
        return counts
    if np.count_nonzero(corpus.counts) < 2:
        raise LexiscopeError(
            f"There are fewer than two different words in {corpus.name}, so no word has a context. "
            "Choose a longer text."
        )
    raise LexiscopeError(
        f"Fewer than two words are used {min_count:,} times in {corpus.name}. "
        f"Lower the minimum count to {np.sort(corpus.counts)[-2]:,} or less, or choose a longer text."
    )


def no_contexts(corpus: Corpus) -> LexiscopeError:
    return LexiscopeError(
        f"No word in {corpus.name} has another beside it in a sentence. "
        "Choose running text in place of a list of words, or lower the minimum count."
    )


def without_empty_rows(words: Vocabulary, matrix: "csr_array") -> "tuple[Vocabulary, csr_array]":
    """Leave out the words whose vector is all zeros: they have no direction, so no cosine."""
    rows = np.flatnonzero(np.diff(matrix.indptr))
    if len(rows) == len(words):
        return words, matrix
    ends = np.append(matrix.indptr[rows], matrix.indptr[-1])
    return words.take(rows), scipy.sparse.csr_array(
        (matrix.data, matrix.indices, ends), (len(rows), matrix.shape[1])
    )


def sparse_embedding(words: Vocabulary, matrix: "csr_array", columns: Sequence[str]) -> Embedding:
    return Embedding(*without_empty_rows(words, matrix), columns=columns)


def dense_embedding(words: Vocabulary, matrix: Floats, centre: bool = False, **about: Any) -> Embedding:
    """Leave out the words whose vector is all zeros. `matrix` is centred in place, if at all."""
    rows = np.flatnonzero(np.einsum("ij,ij->i", matrix, matrix))
    if len(rows) < len(words):
        words, matrix = words.take(rows), matrix[rows]
    if centre:
        # Most words are rare, and a plain mean would be theirs alone.
        weights = np.sqrt(np.asarray(words.counts), dtype=np.float64)
        matrix -= np.einsum("i,ij->j", weights / weights.sum(), matrix).astype(np.float32)
    return Embedding(words, matrix, **about)
