"""What word2vec draws at random: the tokens that it keeps, their windows, and the negatives."""

from typing import NamedTuple

import numpy as np

from lexiscope_engine.compute.arrays import Bools, Floats, Ints, ranges
from lexiscope_engine.compute.kernels import inner_kernel, kernel
from lexiscope_engine.compute.simd import prefetch
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.methods.common import frequent_counts, no_contexts
from lexiscope_engine.settings import setting

LONGEST_RUN = 1000
_PASSAGE = 128


def subsampling_setting() -> float:
    about = "Words that make up more than this share of the text are often skipped. 0 keeps every word."
    return setting(1e-3, about, within=(0, 1), advanced=True)


def suitable_subsampling(corpus: Corpus) -> float:
    """In a short text nearly every word passes the usual threshold, and none can be spared."""
    return 1e-3 if corpus.size >= 20_000 else 0


class Part(NamedTuple):
    """A share of one epoch: some sentences, end to end, without the tokens that subsampling dropped."""

    tokens: Ints
    """The vocabulary row of each token."""
    windows: Ints
    """For each token, how many before it and how many after it are its context."""
    used: Ints
    """Which words are among the tokens: a bit for each, 64 to a number."""


class Sampler:
    """Deals a corpus into parts. Part p of n has every nth passage, so no period or topic comes last."""

    def __init__(
        self, corpus: Corpus, min_count: int, window: int, subsampling: float, harmonic: bool = False
    ) -> None:
        frequent_counts(corpus, min_count)
        self.vocabulary, rows = corpus.frequent(min_count)
        self.counts = np.asarray(self.vocabulary.counts)
        self.keep = keep_probabilities(self.counts, subsampling)
        self.size = int(self.counts @ self.keep)
        """How many tokens an epoch keeps, on average."""
        self.met = np.zeros(len(self.counts), np.bool_)
        """Whether each word has been drawn with a context yet."""
        self._corpus, self._reaches = corpus, _reaches(window, harmonic)
        self._sentences = _in_runs(corpus.sentences)
        self._passages = _in_passages(self._sentences)
        # A token's row and its chance lie side by side, so that one fetch from memory brings both.
        chances = np.where(rows >= 0, np.ceil(self.keep[rows] * 2**31), 0)
        self._by_id = np.column_stack([np.maximum(rows, 0), chances]).astype(np.uint32)
        self.noise = self.counts**0.75
        """Negatives are drawn in proportion to this."""
        self._noise_a_use = (self.noise / (self.counts * self.keep)).astype(np.float32)

    def parts(self, tokens: int) -> int:
        """Return how many parts of about this many tokens make an epoch."""
        return max(1, min(self.size // max(tokens, 1), len(self._passages)))

    def longest(self, parts: int) -> int:
        """Return a number of tokens that none of these parts exceeds."""
        return int(np.bincount(np.arange(len(self._passages)) % parts, self._passages[:, 2]).max())

    def no_windows(self) -> LexiscopeError:
        """Explain an epoch in which no word had a context."""
        if self.size < self.counts.sum() / 2:
            return LexiscopeError(f"Subsampling leaves too few words of {self._corpus.name}. Set it to 0.")
        return no_contexts(self._corpus)

    def draw(self, number: int, parts: int, seed: int) -> Part:
        text = (self._corpus.text.tokens, self._sentences, self._passages[number::parts].copy())
        return Part(*_draw_part(*text, self._by_id, self._reaches, seed, self.met))

    def negatives(self, part: Part, rows: int, columns: int, seed: int) -> Ints:
        """Return a table of random words.

        They come from the part's own tokens, so that it needs no other vectors. Each use of a word brings an
        equal share of its `noise`, and so over an epoch words are drawn in proportion to that.
        """
        return _draw_evenly(part.tokens, self._noise_a_use, rows * columns, seed).reshape(rows, columns)


def keep_probabilities(counts: Ints, subsampling: float) -> Floats:
    """Return the chance that a use is kept: √(t/f) + t/f, for a word that is a share f of the text."""
    ratio = subsampling * counts.sum() / counts
    return np.minimum(np.sqrt(ratio) + ratio, 1) if subsampling else np.ones(len(counts))


def _reaches(window: int, harmonic: bool) -> Ints:
    """Return the reaches from which each window draws its own, so that near words count for more.

    A word d places away is then in the window with chance 1/d if `harmonic`, or else 1 - (d - 1) / `window`.
    """
    if not harmonic:
        return np.arange(1, window + 1)
    return np.minimum(1000 / np.arange(0.5, 1000), window).astype(np.int64)


def _in_runs(sentences: Ints) -> Ints:
    """Cut endless sentences into runs, so that a text of one line can be shared out too."""
    runs = (sentences[:, 1] - sentences[:, 0] - 1) // LONGEST_RUN + 1
    if (runs == 1).all():
        return sentences
    whole = np.repeat(sentences, runs, axis=0)
    starts = whole[:, 0] + LONGEST_RUN * ranges(np.zeros_like(runs), runs)
    return np.column_stack([starts, np.minimum(starts + LONGEST_RUN, whole[:, 1])])


def _in_passages(sentences: Ints) -> Ints:
    """Return each passage's first sentence, the one after its last, and its number of tokens.

    Text that lies together is quicker to fetch than single sentences are.
    """
    starts = np.append(0, np.cumsum(sentences[:, 1] - sentences[:, 0]))
    cuts = np.append(np.flatnonzero(np.diff(starts[:-1] // _PASSAGE, prepend=-1)), len(sentences))
    return np.column_stack([cuts[:-1], cuts[1:], np.diff(starts[cuts])])


@inner_kernel
def _random(seed: int, number: int) -> int:
    """Return the nth of a seed's random 31-bit numbers (SplitMix64), which needs no shared state."""
    z = np.uint64(seed) + np.uint64(number) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z >> np.uint64(33))  # type: ignore[return-value]


@kernel
def _draw_part(
    text: Ints, sentences: Ints, passages: Ints, by_id: Ints, reaches: Ints, seed: int, met: Bools
) -> tuple[Ints, Ints, Ints]:
    most, last, seen, size = passages[:, 2].sum() + 1, len(passages) - 1, 0, 0
    tokens, windows = np.empty(most, np.int32), np.empty((most, 2), np.uint8)
    for passage in range(len(passages)):
        prefetch(sentences, passages[min(passage + 2, last), 0], 0)
        for offset in range(0, _PASSAGE + 32, 16):
            prefetch(text, sentences[passages[min(passage + 1, last), 0], 0] + offset, 0)
        for sentence in range(passages[passage, 0], passages[passage, 1]):
            start = size
            for position in range(np.uint64(sentences[sentence, 0]), np.uint64(sentences[sentence, 1])):
                word, seen = np.uint32(text[position]), seen + 1
                tokens[np.uint64(size)], size = by_id[word, 0], size + (_random(seed, seen) < by_id[word, 1])
            for token in range(start, size):
                at, reach = (
                    np.uint64(token),
                    reaches[np.uint64(_random(seed, -token - 1) * len(reaches) >> 31)],
                )
                windows[at, 0], windows[at, 1] = min(token - start, reach), min(size - 1 - token, reach)
    used = np.zeros(len(met) // 64 + 1, np.int64)
    for token in range(size):
        word = np.uint32(tokens[token])
        used[np.uint64(word >> 6)] |= 1 << (word & 63)
        if not met[word] and windows[token, 0] + windows[token, 1]:
            met[word] = True
    return tokens[:size], windows[:size], used


@kernel
def _draw_evenly(tokens: Ints, noise_a_use: Floats, draws: int, seed: int) -> Ints:
    """Lay the tokens along a line, each as long as its noise; pick evenly spaced points on it; shuffle."""
    ends, length = np.empty(len(tokens)), 0.0
    for token in range(len(tokens)):
        length = ends[token] = length + noise_a_use[np.uint32(tokens[token])]
    passed, offset, spacing = np.zeros(draws + 1, np.uint32), _random(seed, -1) / 2.0**31, draws / length
    for token in range(1, len(tokens)):
        passed[np.uint64(min(int(offset + ends[token - 1] * spacing), draws))] = token
    drawn, place = np.empty(draws, np.int32), np.uint32(0)
    for draw in range(draws):
        place, other = max(place, passed[draw]), np.uint64(_random(seed, draw) * (draw + 1) >> 31)
        drawn[draw] = drawn[other]
        drawn[other] = tokens[place]
    return drawn
