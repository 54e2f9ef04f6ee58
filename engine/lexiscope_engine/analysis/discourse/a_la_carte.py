"""À la carte embeddings: a vector for any set of uses, in one fixed space (Khodak et al. 2018).

A use is the mean vector of the words around it. One matrix, fitted so that a word's mean context gives back
the word's own vector, turns that into a vector that can be compared with any word's.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lexiscope_engine.analysis.texts.concordance import Concordance
from lexiscope_engine.compute.arrays import Floats, Ints, evenly, top
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.methods import train
from lexiscope_engine.progress import SILENT, Progress

WINDOW = 6
DIMENSIONS = 100
FITTED_WORDS = 10_000
FITTED_USES = 300
"""The transform is fitted on this many uses, at most, of each of the most frequent words."""
_WORDS_A_DIMENSION = 20
"""With fewer words than this for each dimension, the transform would fit their noise."""
_RIDGE = 1e-6
"""Keeps the fit finite where some dimensions are empty."""


class Sums(NamedTuple):
    vectors: Floats
    uses: Ints
    squares: Floats
    """The sum of the uses' squared lengths."""


@dataclass(frozen=True, eq=False, repr=False)
class ALaCarte:
    model: Embedding
    rows: Ints
    """The row of `contexts` for each word id of the corpus, or -1."""
    contexts: Floats
    """What each word adds to a use that it stands near: its vector, transformed."""

    def sums(self, found: Concordance, groups: Ints, count: int, progress: Progress = SILENT) -> Sums:
        """Add up the matches in `count` groups. Those with no context are left out."""
        sums = Sums(np.zeros((count, self.contexts.shape[1])), np.zeros(count, np.int64), np.zeros(count))
        bounds = found.corpus.text.sentence_bounds(found.starts)
        places = np.column_stack([found.starts, found.stops, *bounds, groups]).astype(np.int64)
        for block in progress.blocks(len(places), 100_000):
            _add_uses(places[block], found.corpus.text.tokens, self.rows, self.contexts, *sums)
        return sums


def a_la_carte(corpus: Corpus, model: Embedding | None = None, progress: Progress = SILENT) -> ALaCarte:
    """Return the space of a dense model, or else of an SVD of the corpus. It is kept for the next word."""
    if model is not None and model.sparse:
        raise LexiscopeError(
            f"Concepts need dense vectors, and {model.name} is sparse. Choose another model."
        )

    def fit() -> ALaCarte:
        words = int(np.count_nonzero(corpus.counts >= 5))
        dimensions = int(np.clip(words // _WORDS_A_DIMENSION, 2, DIMENSIONS))
        vectors = model or train(
            corpus, "svd", progress.part(0, 0.8).without_snapshots(), dimensions=dimensions
        )
        return _fit(corpus, replace(vectors, corpus=None), progress.part(0.8, 1))

    space = MEMO.get(corpus, (a_la_carte, model), fit, progress)
    # The corpus explains a missing word. It is put back only here, or the memo would keep it alive.
    return replace(space, model=model or replace(space.model, corpus=corpus))


def _fit(corpus: Corpus, model: Embedding, progress: Progress) -> ALaCarte:
    """Regress each word's vector on its mean context, weighting words by the logarithm of their counts."""
    progress.report("Fitting the transform")
    in_model = model.vocabulary.ids_of(corpus.vocabulary)
    rows, vectors = (
        np.where(in_model >= 0, np.cumsum(in_model >= 0) - 1, -1),
        model.unit(in_model[in_model >= 0]),
    )
    ids = top(corpus.counts * (rows >= 0), FITTED_WORDS)
    ids = ids[(rows[ids] >= 0) & (corpus.counts[ids] > 0)]
    if len(ids) < 2:
        raise LexiscopeError(
            f"{model.name} has no vectors for the words of {corpus.name}. Choose another model."
        )
    uses = [
        evenly(corpus.positions(word, progress), FITTED_USES)
        for word in progress.each("Fitting the transform", ids.tolist())
    ]
    starts, words = np.concatenate(uses), np.repeat(np.arange(len(ids)), list(map(len, uses)))
    order = np.argsort(starts)  # The text is read far faster in order.
    found = Concordance(corpus, starts[order], starts[order] + 1)
    sums, sizes, _ = ALaCarte(model, rows, vectors).sums(found, words[order], len(ids), progress)
    means = sums / np.maximum(sizes, 1)[:, None]
    weighted = means.T * np.log1p(corpus.counts[ids])
    products = weighted @ means
    products += _RIDGE * (products.trace() or 1) / len(products) * np.eye(len(products))
    transform = np.linalg.solve(products, weighted @ vectors[rows[ids]])
    return ALaCarte(model, rows, vectors @ transform.astype(np.float32))


@kernel
def _add_uses(
    places: Ints, tokens: Ints, rows: Ints, contexts: Floats, sums: Floats, sizes: Ints, squares: Floats
) -> None:
    use = np.empty(contexts.shape[1], np.float32)
    for index in range(len(places)):
        start, stop, opening, closing, group = places[index]
        use[:], words = 0, 0
        for position in range(max(opening, start - WINDOW), min(closing, stop + WINDOW)):
            row = rows[tokens[position]]
            if row >= 0 and not start <= position < stop:
                words += 1
                for column in range(len(use)):
                    use[column] += contexts[row, column]
        if words:
            sizes[group] += 1
            share, square = np.float32(1 / words), np.float32(0)
            for column in range(len(use)):
                sums[group, column] += use[column] * share
                square += use[column] * use[column]
            squares[group] += square * share * share
