"""The passages of a corpus that are closest to a pasted one.

The word index finds the stretches of text that hold most of its rare words and pairs of words. Only those are
then read, trimmed to the best match, and ranked by tf-idf cosine plus the share of wording in common.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np

from lexiscope_engine.analysis.documents.weights import sentence_idf
from lexiscope_engine.analysis.texts.passages import Passage, passage
from lexiscope_engine.analysis.texts.typed import Typed, read_typed
from lexiscope_engine.compute.arrays import Bools, Floats, Ints, evenly, top, unit_length
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.counts.weighting import term_frequency
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import SILENT, Progress

RUN = 3
"""So many words in a row count as the same wording."""

_SHORTEST = 12
_REACH = 20
_MOST_POSITIONS = 1_000_000
_TOKENS_READ = 20_000
_UNSHARED = 0.4
"""What a word that is not shared costs a passage, beside the 1 that a shared word earns."""


@dataclass(frozen=True, eq=False)
class Match:
    start: int
    stop: int
    """The positions that the passage covers."""
    cosine: float
    wording: float
    """The share of the pasted words that stand in a `RUN` which the passage also has."""
    shared: list[range]
    """The positions of each run that the pasted passage also has, word for word."""


def closest_passages(corpus: Corpus, text: str, n: int = 15, progress: Progress = SILENT) -> list[Match]:
    search = _Search(corpus, read_typed(text, corpus, "the passage"))
    query, length = search.query, search.length
    if not corpus.counts[query[query >= 0]].any():
        raise LexiscopeError(f"None of those words occurs in {corpus.name}. Try another passage or corpus.")
    promise = _promise(corpus, query, search.idf, length, progress.part(0, 0.5))
    read = min(max(_TOKENS_READ // length, 8), 4 * n)
    stretches = [stretch for stretch in top(promise, read).tolist() if promise[stretch] > 0]
    found = [search.within(stretch * length) for stretch in progress.part(0.5, 1).each("Reading", stretches)]
    kept: list[Match] = []
    for match in sorted(filter(None, found), key=lambda match: -(match.cosine + match.wording)):
        if all(match.stop <= other.start or other.stop <= match.start for other in kept):
            kept.append(match)
    return kept[:n]


def highlighted(corpus: Corpus, match: Match) -> Passage:
    """Return a match's text, with each run of shared words as one marked piece."""
    found, pieces, at = passage(corpus, list(chain(*match.shared)), _REACH), list[str](), 0
    for run in match.shared:
        pieces += found.pieces[at], "".join(found.pieces[at + 1 : at + 2 * len(run)])
        at += 2 * len(run)
    return replace(found, pieces=(*pieces, found.pieces[-1]))


def _promise(corpus: Corpus, query: Ints, idf: Floats, length: int, progress: Progress) -> Floats:
    """Score the stretches of twice `length` that start every `length` tokens. Any match lies inside one."""
    tokens, scores = corpus.text.tokens, np.zeros(len(corpus.text.tokens) // length + 1)
    followers = defaultdict(set)
    for word, following in pairwise(query.tolist()):
        followers[word].add(max(following, -1))

    def credit(positions: Ints, amount: float) -> None:
        blocks = positions // length
        scores[np.append(blocks, np.maximum(blocks - 1, 0))] += amount  # Once, however often it is listed.

    words = np.unique(query[query >= 0])
    words = words[np.argsort(corpus.counts[words], kind="stable")]
    affordable = max(int(np.searchsorted(np.cumsum(corpus.counts[words]), _MOST_POSITIONS)), 1)
    for word in progress.each("Searching", words[:affordable].tolist()):
        positions = evenly(corpus.positions(word), _MOST_POSITIONS)
        credit(positions, idf[word])
        after = tokens[np.minimum(positions + 1, len(tokens) - 1)]
        for following in followers[word]:
            credit(positions[after == following], (idf[word] + idf[following]) / 2)
    return scores


class _Search:
    def __init__(self, corpus: Corpus, typed: Typed) -> None:
        ids, strangers = corpus.vocabulary.ids, -1 - np.unique(typed.words, return_inverse=True)[1]
        # Words that the corpus lacks get negative numbers, and still lengthen the pasted passage's vector.
        self.query = np.array(
            [ids.get(word, other) for word, other in zip(typed.words, strangers, strict=True)]
        )
        self.corpus, self.idf, self.length = corpus, sentence_idf(corpus), max(len(self.query), _SHORTEST)
        self._content = set(self.query[[typed.is_content(word) for word in typed.words]].tolist())
        self._vector = self._tfidf(self.query)

    def within(self, start: int) -> Match | None:
        """Return the best match in one stretch. It lies in one document, and reaches to sentence ends."""
        text = self.corpus.text
        tokens = text.tokens[start : start + 2 * self.length]
        documents = text.document_of(start + np.arange(len(tokens)))
        worth = self.idf[tokens] * (self.corpus.multiplicity[documents] > 0)
        gains = worth * (np.isin(tokens, self.query) + 2 * _in_runs(tokens, self.query, 2) - _UNSHARED)
        # A long passage shares words with any text, so a match may be only a little longer than it is.
        size, sums = min(round(1.1 * self.length), len(gains)), np.append(0, np.cumsum(gains.clip(0)))
        skipped = int((sums[size:] - sums[:-size]).argmax())
        start, gains = start + skipped, gains[skipped : skipped + size]
        first, last = _best_span(gains, documents[skipped : skipped + size])
        if gains[first] <= 0:
            return None
        opening, closing = text.sentence_of(start + np.array([first, last]))
        ends = text.sentence_offsets[opening : closing + 2]
        ends = ends.clip(start + first - _REACH, start + last + _REACH + 1).tolist()
        # A sentence at either end may only repeat words that were matched already.
        options = [(left, right) for left in ends[:3] for right in ends[-3:] if left < right]
        cosine, first, stop = max((self._cosine(text.tokens[slice(*span)]), *span) for span in options)
        tokens = text.tokens[first:stop]
        wording = float(_in_runs(self.query, tokens, min(RUN, len(self.query))).mean())
        return Match(first, stop, cosine, wording, self._shared(first, stop))

    def _tfidf(self, tokens: Ints) -> tuple[Ints, Floats]:
        words, counts = np.unique(tokens, return_counts=True)
        return words, unit_length(term_frequency(counts) * self.idf[np.maximum(words, -1)])

    def _cosine(self, tokens: Ints) -> float:
        (words, ours), (others, theirs) = self._vector, self._tfidf(tokens)
        _, here, there = np.intersect1d(words, others, assume_unique=True, return_indices=True)
        return min(float(ours[here] @ theirs[there]), 1)

    def _shared(self, first: int, stop: int) -> list[range]:
        """Return the shared runs that are long or hold a content word or, failing those, any shared words."""
        tokens = self.corpus.text.tokens[first:stop]
        runs = _common_runs(tokens, self.query, self._content) or _common_runs(
            tokens, self.query, set(self.query.tolist())
        )
        return [range(first + run.start, first + run.stop) for run in runs]


def _common_runs(tokens: Ints, others: Ints, telling: set[int]) -> list[range]:
    """Return the runs that occur whole in `others`, if they have `RUN` tokens or a `telling` one.

    Words that are merely somewhere in `others` must not join up into a phrase that it never had.
    """
    ours, padded, places = tokens.tolist(), np.append(others, np.iinfo(np.int32).min), defaultdict(list)
    for place, word in enumerate(others.tolist()):
        places[word].append(place)
    starts = {word: np.array(each) for word, each in places.items()}
    runs, start = [], 0
    while start < len(ours):
        size, at = 0, starts.get(ours[start], others[:0])
        while start + size < len(ours) and len(at := at[padded[at + size] == ours[start + size]]):
            size += 1
        if size >= RUN or not telling.isdisjoint(ours[start : start + size]):
            runs.append(range(start, start + size))
            start += size
        else:
            start += 1
    return runs


def _in_runs(tokens: Ints, others: Ints, size: int) -> Bools:
    """Return which tokens stand in a run of `size` that also occurs in `others`."""

    def runs(sequence: Ints) -> list[tuple[int, ...]]:
        return list(zip(*(sequence[skip:].tolist() for skip in range(size)), strict=False))

    theirs, inside = set(runs(others)), np.zeros(len(tokens), np.bool_)
    starts = np.flatnonzero([run in theirs for run in runs(tokens)])
    inside[starts[:, None] + np.arange(size)] = True
    return inside


def _best_span(gains: Floats, documents: Ints) -> tuple[int, int]:
    """Return the first and last place of the span, within one document, whose gains add up highest."""
    best, total, first = (0.0, 0, 0), 0.0, 0
    for place, (gain, new) in enumerate(
        zip(gains.tolist(), np.diff(documents, prepend=-1).tolist(), strict=True)
    ):
        if total <= 0 or new:
            total, first = 0.0, place
        total += gain
        if total > best[0]:
            best = total, first, place
    return best[1:]
