import numpy as np

from lexiscope_engine.analysis.change.planting import planted
from lexiscope_engine.analysis.change.slices import slice_corpus
from toy_history import toy_history


def test_a_planted_corpus_counts_the_words_that_it_now_has():
    """Kernels size their arrays by these counts, and check no bounds."""
    corpus = planted(slice_corpus(toy_history()), np.array([[3, 90]]), 1).corpus
    assert corpus.counts.tolist() == np.bincount(corpus.text.tokens).tolist() != toy_history().counts.tolist()
