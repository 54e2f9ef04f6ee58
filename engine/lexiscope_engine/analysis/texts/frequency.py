"""How often a word is used, and when."""

from dataclasses import dataclass

import numpy as np

from lexiscope_engine.compute.arrays import Floats, Ints
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.text.languages import stop_words
from lexiscope_engine.text.vocabulary import Vocabulary

_SPANS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000)
_MOST_SPANS = 50


@dataclass(frozen=True)
class Trend:
    """A word's frequency in equal spans of years."""

    starts: Ints
    span: int
    last_year: int
    per_million: Floats
    """NaN for a span with no text."""


@dataclass(frozen=True)
class Frequency:
    uses: int
    rank: int
    documents: int
    trend: Trend | None
    """None unless the corpus has more than one year."""


def frequency(corpus: Corpus, word: str, progress: Progress = SILENT) -> Frequency:
    word_id = corpus.word_id(word)
    by_document = np.bincount(
        corpus.text.document_of(corpus.positions(word_id, progress)), minlength=len(corpus.documents)
    )
    uses = int(corpus.counts[word_id])
    rank = int((corpus.counts > uses).sum()) + 1
    return Frequency(uses, rank, int(np.count_nonzero(by_document)), _trend(corpus, by_document))


def _trend(corpus: Corpus, uses: Ints) -> Trend | None:
    dated = corpus.dated
    years = corpus.years[dated].astype(int)
    if not len(years) or years.min() == years.max():
        return None
    span = next((span for span in _SPANS if np.ptp(years) < span * _MOST_SPANS), _SPANS[-1])
    first = years.min() // span * span
    spans = (years - first) // span
    tokens = np.bincount(spans, corpus.document_sizes[dated])
    rates = 1e6 * np.bincount(spans, uses[dated]) / np.where(tokens > 0, tokens, np.nan)
    return Trend(first + span * np.arange(len(tokens)), span, int(years.max()), rates)


def opening_word(vocabulary: Vocabulary) -> str:
    """Return a word worth starting from: frequent, but past the grammatical words at the top of any list."""
    skip = min(100, len(vocabulary) // 10)
    candidates = vocabulary.words[skip : skip + 40]
    return max(
        candidates, key=lambda word: (word.isalpha() and word not in stop_words("English"), min(len(word), 7))
    )
