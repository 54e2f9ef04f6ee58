"""The words that keep a word company, in a whole corpus or in each of its slices."""

from typing import NamedTuple

import numpy as np

from lexiscope_engine.analysis.change.slices import WHOLE, Slicing
from lexiscope_engine.analysis.discourse.association import log_dice, log_likelihood
from lexiscope_engine.analysis.discourse.keywords import sources
from lexiscope_engine.analysis.texts.concordance import Concordance, concordance
from lexiscope_engine.analysis.texts.windows import Span
from lexiscope_engine.compute.arrays import Ints
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import SILENT, Progress

MEASURES = {"logdice": "logDice", "likelihood": "Log-likelihood"}


class Collocate(NamedTuple):
    word: str
    slice: str
    count: int  # type: ignore[assignment]
    """Its meetings with the word, as the word-word table counts them."""
    logdice: float
    likelihood: float
    """Negative if the two meet less often than chance would have it."""
    uses: int
    """Its uses anywhere in the slice."""
    witnesses: int
    """How many witnesses have the two together."""
    one_source: bool
    """Whether most of the meetings come from one of the slice's many witnesses."""


def collocates(
    source: Corpus | Slicing,
    word: str,
    progress: Progress = SILENT,
    *,
    window: int = Span.window,
    side: str = Span.side,
    sort: str = "logdice",
    min_count: int | None = None,
    n: int | None = None,
) -> list[Collocate]:
    """Return each slice's `n` strongest collocates, or all. `word` may be a phrase or a pattern."""
    if not word.strip():
        raise LexiscopeError("Choose a word, to see its collocates.")
    if sort not in MEASURES:
        raise LexiscopeError(f"Collocates cannot be sorted by “{sort}”. Choose {' or '.join(MEASURES)}.")
    span, corpus = Span(window=window, side=side), source if isinstance(source, Corpus) else source.corpus
    found, rows = concordance(corpus, word, progress.part(0, 0.1)), list[Collocate]()
    speakers: Ints
    if isinstance(source, Corpus):
        parts, speakers = [(WHOLE, corpus)], np.arange(len(corpus.documents))
    else:
        parts = list(zip(source.names, source.slices, strict=True))
        speakers = source.witnesses(progress.part(0.1, 0.5)).numbers
    fewest, documents = min_count or fewest_meetings(corpus), found.documents
    for name, part in progress.part(0.5, 1).each("Counting", parts):
        inside = found.take(np.flatnonzero(part.multiplicity[documents]))
        if len(inside):
            rows += _strongest(inside, part, name, speakers, span, fewest, sort, n, progress)
    if not rows and not any(part.multiplicity[documents].any() for _, part in parts):
        where = corpus.name if isinstance(source, Corpus) else "any of the slices"
        raise LexiscopeError(f"“{word}” does not occur in {where}.")
    return rows


def fewest_meetings(corpus: Corpus) -> int:
    """Return how often two words must meet to be listed. In a large corpus, once or twice is a fluke."""
    return 3 if corpus.size >= 100_000 else 2 if corpus.size >= 5_000 else 1


def _strongest(
    found: Concordance,
    part: Corpus,
    name: str,
    speakers: Ints,
    span: Span,
    fewest: int,
    sort: str,
    n: int | None,
    progress: Progress,
) -> list[Collocate]:
    tokens, size, speaker_of = (
        part.text.tokens,
        len(part.vocabulary),
        speakers[found.documents].astype(np.int32),
    )
    met = [(tokens[places], speaker_of[matches]) for matches, places in span.around(found, progress)]
    others, heard_from = map(np.concatenate, zip(*met, strict=True))
    counts = np.bincount(others, minlength=size)
    ids = np.flatnonzero(counts >= fewest)
    # The pairs that have this word in the middle are one sample, and all other pairs are the second.
    totals = span.totals(part, progress)
    elsewhere = np.maximum(totals - counts, 0)
    logdice = log_dice(counts[ids], len(found), part.counts[ids])
    likelihood = log_likelihood(counts[ids], len(others), elsewhere[ids], int(elsewhere.sum()))
    best = np.argsort(-(logdice if sort == "logdice" else likelihood), kind="stable")[:n]
    ids, listed = ids[best], np.zeros(size, np.bool_)
    listed[ids] = True
    kept = listed[others]
    ones, present = np.ones(kept.sum(), np.int32), speakers[part.selection]
    users, lone = sources(others[kept], heard_from[kept], ones, size, present)
    figures = counts[ids], logdice[best], likelihood[best], part.counts[ids], users[ids], lone[ids]
    rows = zip(ids.tolist(), *(each.tolist() for each in figures), strict=True)
    return [Collocate(part.vocabulary[word], name, *row) for word, *row in rows]
