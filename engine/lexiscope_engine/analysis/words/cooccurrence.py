"""The contexts that are typical of a word, and the sentences in which they were counted."""

import numpy as np
from scipy.sparse import csr_array

from lexiscope_engine.analysis.texts.concordance import Concordance
from lexiscope_engine.analysis.texts.passages import Passage, passage
from lexiscope_engine.analysis.texts.windows import Span
from lexiscope_engine.compute.arrays import Ints, evenly
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.counts.table import Counts
from lexiscope_engine.counts.weighting import ppmi

_REACH = 12


def typicality(counts: Counts) -> csr_array:
    """Return PPMI times the log of the count. PPMI alone would favour flukes, and the count alone “the”."""
    return csr_array(ppmi(counts) * counts.matrix.log1p())


def meetings(corpus: Corpus, word: int, context: int, window: int) -> Ints:
    """Return the positions of every pair that the word-word matrix counts for two word ids, as rows."""
    if corpus.counts[context] < corpus.counts[word]:
        return meetings(corpus, context, word, window)[:, ::-1]  # The rarer word has fewer places to check.
    positions = corpus.positions(word).astype(np.int64)
    uses, places = Span(window=window).meetings(Concordance(corpus, positions, positions + 1), context)
    return np.column_stack([positions[uses], places])


def meeting_sentences(corpus: Corpus, word: int, context: int, window: int, n: int = 40) -> list[Passage]:
    """Return up to `n` of the `meetings`, from across the corpus."""
    return [passage(corpus, pair, _REACH) for pair in evenly(meetings(corpus, word, context, window), n)]


def sentences_within(corpus: Corpus, word: int, bounds: Ints, part: int, n: int = 40) -> list[Passage]:
    """Return up to `n` of a word's uses in one of the documents or passages that start at `bounds`."""
    positions = corpus.positions(word)
    start, stop = np.searchsorted(positions, bounds[part : part + 2])
    return [passage(corpus, [position], _REACH) for position in evenly(positions[start:stop], n)]
