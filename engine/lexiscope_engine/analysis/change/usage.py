"""How much each word is used in each slice, and so what can be asked of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexiscope_engine.analysis.change.slices import FEWEST_WITNESSES, Slicing
from lexiscope_engine.compute.arrays import Bools, Floats, Ints
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.compute.parallel import spans
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.periods import days_of, in_years, steps_of, timeline
from lexiscope_engine.curation.repeats import repeated_sentences
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.wording import counted

FEWEST_USES = 20
_TOKENS_A_PIECE = 4_000_000
_ABSENT = 1 / 50
"""A word counts as absent where it is used at less than this share of its rate elsewhere."""


@dataclass(frozen=True, eq=False, repr=False)
class Usage:
    """Every array has a row for each word id."""

    slicing: Slicing
    uses: Ints
    """A column for each slice, as in the next two."""
    distinct: Ints
    """The uses, with a repeated sentence counted once."""
    witnesses: Ints
    source: Ints
    """The witness with the most uses."""
    source_uses: Ints
    repeats: Bools
    """For each sentence, whether it is left out because a copy of it is counted."""

    def per_million(self, word_ids: Ints, steps: int = 16) -> tuple[Floats, Floats]:
        """Return the middle year of each of up to `steps` equal spans, and the words' rates of use in them.

        Groups are a step each, numbered from 0. A step with no text has NaN.
        """
        slicing, used = self.slicing, np.flatnonzero(self.slicing.labels >= 0)
        middles, step = np.arange(len(slicing), dtype=float), slicing.labels[used]
        if slicing.ordered and len(used):
            dates = timeline(slicing.corpus)
            times = steps_of(dates.starts[dates.numbers.searchsorted(used)], dates.grain)
            width = int(np.ptp(times)) // steps + 1
            step = (times - times.min()) // width
            edges = in_years(days_of(times.min() + width * np.arange(step.max() + 2), dates.grain))
            middles = np.round((edges[:-1] + edges[1:]) / 2, 2)
        uses = np.zeros((len(word_ids), len(middles)))
        for number in range(len(middles)):
            uses[:, number] = slicing.corpus.select(used[step == number]).counts[word_ids]
        tokens = np.bincount(step, slicing.corpus.document_sizes[used], len(middles))
        return middles, 1e6 * uses / np.where(tokens > 0, tokens, np.nan)

    @cached_property
    def _enough(self) -> tuple[Bools, Bools]:
        splits, common = self.slicing.splits, self.uses.sum(axis=1) >= FEWEST_USES
        uses, witnesses = self.distinct[common].astype(float), self.witnesses[common].astype(float)
        inside, outside = np.zeros((2, len(common), len(splits)), bool)
        for enough, side in ((inside, splits), (outside, ~splits)):
            enough[common] = (uses @ side.T >= FEWEST_USES) & (witnesses @ side.T >= FEWEST_WITNESSES)
        return inside, outside

    @cached_property
    def testable(self) -> Bools:
        """For each of the slicing's splits, whether a word has enough uses and witnesses on both sides."""
        return self._enough[0] & self._enough[1]

    @cached_property
    def confined(self) -> Ints:
        """The narrowest side of a split outside which a word is all but absent, or -1.

        The inside of split k is side 2k, and its outside is side 2k + 1.
        """
        splits, tokens = self.slicing.splits, self.slicing.tokens
        confined = np.full(len(self.uses), -1)
        words = np.flatnonzero(self.uses.sum(axis=1) >= FEWEST_USES)
        uses = self.distinct[words]
        sides = [(2 * k + out, split ^ bool(out)) for k, split in enumerate(splits) for out in (0, 1)]
        for number, side in sorted(sides, key=lambda pair: -pair[1].sum()):
            if self.slicing.ordered or side.sum() == 1:
                elsewhere, expected = uses @ ~side, uses @ side * (tokens @ ~side / max(tokens @ side, 1))
                absent = (
                    (elsewhere <= expected * _ABSENT) & (elsewhere < FEWEST_USES) & (expected >= FEWEST_USES)
                )
                confined[words[absent & self._enough[number % 2][words, number // 2]]] = number
        return confined

    @cached_property
    def formulaic(self) -> Bools:
        """Whether a word is often in repeated sentences, beyond what reprints do to every word."""
        usual = self.distinct.sum(axis=0) / np.maximum(self.uses.sum(axis=0), 1)
        major = 4 * self.uses >= self.uses.sum(axis=1, keepdims=True)
        return np.asarray((major & (self.distinct < 0.75 * usual * self.uses)).any(axis=1))

    def presence(self, word_id: int) -> str:
        """Return where a word appears or vanishes, or nothing."""
        if self.confined[word_id] < 0:
            return ""
        slicing, (split, outside) = self.slicing, divmod(int(self.confined[word_id]), 2)
        inside = np.flatnonzero(slicing.splits[split] ^ bool(outside))
        nearly = "almost " * bool(self.uses[word_id].sum() > self.uses[word_id, inside].sum())
        return f"{nearly}only in {slicing.name_of(slicing.splits[split] ^ bool(outside))}"

    def shortage(self, word_id: int) -> str:
        """Return how few uses an untestable word has, on the scarcer side of its most even split."""
        counts = self.uses[word_id], self.distinct[word_id], self.witnesses[word_id]
        key = b"".join(each.tobytes() for each in counts)
        return self._shortages.get(key) or self._shortages.setdefault(key, self._shortage(*counts))

    @cached_property
    def _shortages(self) -> dict[bytes, str]:
        """Millions of rare words have a few patterns of use among them."""
        return {}

    def _shortage(self, all_uses: Ints, uses: Ints, witnesses: Ints) -> str:
        slicing = self.slicing
        sides = np.stack([slicing.splits, ~slicing.splits], axis=1)
        plenty = np.minimum(sides @ uses / FEWEST_USES, sides @ witnesses / FEWEST_WITNESSES)
        split = int((plenty.min(axis=1) - 1e-9 * plenty.max(axis=1)).argmax())
        side = sides[split, plenty[split].argmin()]
        where = f"in {slicing.name_of(side)}"
        if not uses @ side:
            return f"{'only repeated sentences' if all_uses @ side else 'no uses'} {where}"
        noun = slicing.witnesses().noun
        return f"{counted(int(uses @ side), 'use')} from {counted(int(witnesses @ side), *noun)} {where}"


def count_usage(slicing: Slicing, progress: Progress = SILENT) -> Usage:
    """Count in one sweep of the text, with no table of words by documents."""
    corpus, used = slicing.corpus, np.flatnonzero(slicing.labels >= 0)
    witness, repeats = slicing.witnesses(progress.part(0, 0.5)).numbers, _repeats(slicing, progress)
    used = used[np.lexsort((slicing.labels[used], witness[used]))]
    uses, distinct, witnesses = np.zeros((3, len(corpus.vocabulary), len(slicing)), np.int32)
    # For each word: its latest witness, uses there and slice, and the witness with most uses, and how many.
    state = np.full((len(corpus.vocabulary), 5), -1, np.int32)
    text = corpus.text.tokens, corpus.text.sentence_offsets, corpus.text.document_offsets
    for piece in progress.part(0.5, 1).each("Counting", spans(corpus.document_sizes[used], _TOKENS_A_PIECE)):
        _count(*text, used[piece], slicing.labels, witness, repeats, uses, distinct, witnesses, state)
    return Usage(slicing, uses, distinct, witnesses, state[:, 3].copy(), state[:, 4].copy(), repeats)


def _repeats(slicing: Slicing, progress: Progress) -> Bools:
    """Of the copies of a sentence, one at random is kept. Keeping the first would favour the early slices."""
    text = slicing.corpus.text
    later, first = repeated_sentences(slicing.corpus, progress)
    originals = np.unique(first)
    copies, first = np.append(originals, later), np.append(originals, first)
    compared = np.flatnonzero(slicing.labels[text.document_of_sentence(copies)] >= 0)
    compared = np.random.default_rng(0).permutation(compared)
    repeats = np.zeros(text.document_offsets[-1], bool)
    repeats[copies[compared]] = True
    repeats[copies[compared[np.unique(first[compared], return_index=True)[1]]]] = False
    return repeats


@kernel
def _count(
    tokens: Ints,
    sentence_offsets: Ints,
    document_offsets: Ints,
    documents: Ints,
    labels: Ints,
    witness: Ints,
    repeats: Bools,
    uses: Ints,
    distinct: Ints,
    witnesses: Ints,
    state: Ints,
) -> None:
    """The documents come in order of witness, and then of slice."""
    for document in documents:
        label, who = labels[document], witness[document]
        for sentence in range(document_offsets[document], document_offsets[document + 1]):
            for word in tokens[sentence_offsets[sentence] : sentence_offsets[sentence + 1]]:
                uses[word, label] += 1
                if state[word, 0] != who:
                    state[word, 0], state[word, 1], state[word, 2] = who, 0, -1
                state[word, 1] += 1
                if state[word, 1] > state[word, 4]:
                    state[word, 3], state[word, 4] = who, state[word, 1]
                if not repeats[sentence]:
                    distinct[word, label] += 1
                    witnesses[word, label] += state[word, 2] != label
                    state[word, 2] = label


def sample_uses(
    corpus: Corpus,
    labels: Ints,
    word_ids: Ints,
    uses: Ints,
    most: int,
    repeats: Bools | None,
    progress: Progress,
) -> tuple[Ints, Ints]:
    """Return up to `most` evenly spaced uses of each word in each slice, given how many `uses` it has there.

    Word n is at `positions[offsets[n]:offsets[n + 1]]`, in order. An index of every token would be as
    large as the text.
    """
    text, used = corpus.text, np.flatnonzero(labels >= 0)
    offsets = np.append(0, np.cumsum(np.minimum(uses, most).sum(axis=1)))
    places, positions = np.full(len(text.vocabulary), -1, np.int32), np.empty(offsets[-1], np.int32)
    places[word_ids] = np.arange(len(word_ids))
    repeats = np.zeros(text.document_offsets[-1], bool) if repeats is None else repeats
    tallies = np.stack([uses // 2, uses], axis=2).astype(np.int64)
    source, cursors = (text.tokens, text.sentence_offsets, text.document_offsets), offsets[:-1].copy()
    for piece in spans(corpus.document_sizes[used], _TOKENS_A_PIECE):
        progress.check()
        _sample(*source, used[piece], labels, repeats, places, most, tallies, cursors, positions)
    return offsets, positions


@kernel
def _sample(
    tokens: Ints,
    sentence_offsets: Ints,
    document_offsets: Ints,
    documents: Ints,
    labels: Ints,
    repeats: Bools,
    places: Ints,
    most: int,
    tallies: Ints,
    cursors: Ints,
    positions: Ints,
) -> None:
    """Each use adds `most` to a tally, and is taken when that passes the number of uses."""
    for document in documents:
        label = labels[document]
        for sentence in range(document_offsets[document], document_offsets[document + 1]):
            if repeats[sentence]:
                continue
            for position in range(sentence_offsets[sentence], sentence_offsets[sentence + 1]):
                place = places[tokens[position]]
                if place >= 0:
                    uses = tallies[place, label, 1]
                    tallies[place, label, 0] += min(most, uses)
                    if tallies[place, label, 0] >= uses:
                        tallies[place, label, 0] -= uses
                        positions[cursors[place]] = position
                        cursors[place] += 1


def is_spelt_as_word(corpus: Corpus, word_ids: Ints) -> Bools:
    """Return which tokens are neither numbers nor stray letters."""
    words = [corpus.vocabulary.words[word_id] for word_id in word_ids.tolist()]
    # “a” and “I” are among the commonest words, and a script without case may have words of one character.
    letter = np.array([len(word) == 1 and word.lower() != word.upper() for word in words], bool) & (
        word_ids > 100
    )
    number = np.array([word[0].isdigit() or not any(map(str.isalpha, word)) for word in words], bool)
    return np.asarray(~number & ~letter)
