"""What kind of change a word went through, read from the uses that only one side has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from lexiscope_engine.analysis.change.context_words import NEIGHBOURS
from lexiscope_engine.analysis.change.firmness import Bars
from lexiscope_engine.analysis.change.stand_ins import StandIns
from lexiscope_engine.analysis.change.testimony import Testimony
from lexiscope_engine.analysis.change.usage import Usage
from lexiscope_engine.analysis.change.use_vectors import ContextSpace, around
from lexiscope_engine.analysis.change.word_test import Evidence, WordTest, enough
from lexiscope_engine.compute.arrays import Bools, Floats, Ints
from lexiscope_engine.compute.spill import gather
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.repeats import SHORTEST_SENTENCE
from lexiscope_engine.text.tokenised import TokenisedText

_NEARLY_ALL, _MOST = 0.25, 0.45
"""Some uses explain a change if less than the first share of its shift beyond the usual is left without them,
or less than the second and the verdict falls."""
_BEYOND, _FEWEST = 0.9, 0.25
"""A use is typical of its side if it lies beyond 9 in 10 of the other's. At least a quarter count as such."""
_FEW, _MANY = 0.05, 0.3
"""The share of a side's uses that names or spellings, and that phrases, must have to explain anything."""
_IN_PHRASE, _BOUND = 0.1, 40
"""A word makes a phrase with another if it is near this share of a side's uses, at so many times its rate."""
_OPENING = 0.4
"""A word that opens its sentence in this share of a side's uses is a greeting, or numbers a list."""
_COMMONEST = 50


class Kind(StrEnum):
    NEW = "new sense"
    LOST = "lost sense"
    SHIFT = "shift between senses"
    PHRASE = "fixed phrase or name"
    TOPIC = "topic"
    SPELLING = "spelling"
    GRAMMAR = "grammar"


SENSES = Kind.NEW, Kind.LOST, Kind.SHIFT


class Gloss(NamedTuple):
    kind: Kind
    before: tuple[str, ...]
    after: tuple[str, ...]
    company: tuple[str, ...]


class Spelling(NamedTuple):
    """How each of some uses is written."""

    judged: Bools
    """Whether it stands after a space inside a sentence, where a capital means something."""
    capital: Bools
    cut_short: Bools
    """Whether a full stop or a hyphen follows."""


def spelling_at(text: TokenisedText, positions: Ints) -> Spelling:
    starts = gather(text.starts, positions).astype(np.int64)
    places = starts - 1, starts, starts + 1, starts + gather(text.lengths, positions)
    before, first, second, after = gather(text.data, np.stack(places))
    inside = text.sentence_offsets[text.sentence_of(positions)] < positions
    return Spelling(
        inside & (before == ord(" ")), _capitals()[first, second], (after == ord(".")) | (after == ord("-"))
    )


@cache
def _capitals() -> Bools:
    """Return which two bytes begin a capital in UTF-8: Latin, Greek, Cyrillic or Armenian."""
    table = np.zeros((256, 256), bool)
    for letter in filter(str.isupper, map(chr, range(0x800))):
        table[tuple(letter.encode())] = True
    return table


def is_grammatical(corpus: Corpus, word_id: int) -> bool:
    return corpus.options.is_function_word(corpus.vocabulary[word_id])


@dataclass(frozen=True, eq=False)
class Reader:
    test: WordTest
    space: ContextSpace
    stand_ins: StandIns
    formulaic: Bools
    """By word id: whether many of its uses are in repeated sentences."""
    nouns_are_capitalised: bool

    def __call__(self, heard: Testimony, found: Evidence, bars: Bars, usual: float, by_topic: bool) -> Gloss:
        """`usual` is the shift of the word's peers. `by_topic` says that its construction moved far less."""
        corpus, yardstick = self.test.slicing.corpus, self.test.whole
        shares = heard.shares(split := self.test.slicing.splits[found.split])
        weights = (shares / np.bincount(heard.rows)).astype(np.float32)[:, heard.rows]
        own = self.space.vectors(heard.positions) - self.test.backgrounds[heard.slices[heard.rows]]
        sides = weights @ own
        # Each use is held against the change that other witnesses show, or it would seem typical by right.
        parts = (
            (np.array([-1, 1], np.float32) @ shares)[:, None]
            * (self.test.own(heard) - sides.mean(axis=0))
            @ yardstick.axes
        )
        along = (
            (own - sides.mean(axis=0))
            @ yardstick.axes
            * yardstick.stress
            * (parts.sum(axis=0) - parts)[heard.rows]
        ).sum(axis=1)
        (lost, early), (gained, late) = _typical(-along, weights[::-1]), _typical(along, weights)
        # Typical uses count for half. In the style of their own slice, any word of that style would fit them.
        typical = np.array([_mean(own, each) for each in (weights[0] * early, weights[1] * late)])
        means = (sides + typical) / 2 + self.test.backgrounds.mean(axis=0)
        before, after = (self.stand_ins.of(mean, heard.word_id) for mean in means)

        def explains(uses: Bools, least: float = _FEW) -> bool:
            if (weights @ uses).max() < least:
                return False
            rest = heard.without(uses, self.space)
            if not enough(rest, split[None])[0]:
                return True
            shift = yardstick.shift(self.test.own(rest), rest.shares(split))
            left = (shift - usual) / max(found.shift - usual, 1e-9)
            if _NEARLY_ALL < left < _MOST:
                return bool(shift < bars.shift or self.test.agreement(rest).z() < bars.z)
            return bool(left < _MOST)

        neighbours = around(corpus.text, heard.positions, 2)
        company = _company(corpus, heard.word_id, neighbours, weights)
        if self._is_name(heard.positions, weights, explains):
            kind = Kind.PHRASE
        elif explains(_joinable(corpus, heard.word_id, neighbours)):
            kind = Kind.SPELLING
        elif is_grammatical(corpus, heard.word_id):
            kind = Kind.GRAMMAR
        elif (
            self.formulaic[heard.word_id]
            or (weights @ (neighbours[:, NEIGHBOURS.index(-1)] < 0)).max() > _OPENING
            or explains(self._in_phrases(heard, neighbours, weights), _MANY)
        ):
            kind = Kind.PHRASE
        elif by_topic or set(before) & set(after):  # What one word can stand in for is one sense.
            kind = Kind.TOPIC
        elif self.test.slicing.ordered and max(gained, lost) > 1.5 * min(gained, lost):
            kind = Kind.NEW if gained > lost else Kind.LOST
        else:
            kind = Kind.SHIFT
        return Gloss(
            kind, before, after, tuple(corpus.vocabulary[each] if each >= 0 else "" for each in company)
        )

    def _in_phrases(self, heard: Testimony, neighbours: Ints, weights: Floats) -> Bools:
        """Return the uses beside a bound word or numeral, before a name as a title is, or in a curt line."""
        corpus, text = self.test.slicing.corpus, self.space.text
        sentences = text.sentence_of(heard.positions)
        found = text.sentence_sizes(sentences) < SHORTEST_SENTENCE - 1
        if not self.nouns_are_capitalised:
            following = np.minimum(heard.positions + 1, len(text.tokens) - 1)
            judged, capital, _ = spelling_at(text, following)
            found |= judged & capital & (text.lengths[following] > 1)
        words, places = np.unique(neighbours, return_inverse=True)
        shares = np.max(
            [np.bincount(places.ravel(), each.repeat(len(NEIGHBOURS))) for each in weights], axis=0
        )
        bound = (words >= 0) & (shares > np.maximum(_IN_PHRASE, _BOUND * corpus.counts[words] / corpus.size))
        numerals = [word for word in words[words >= 0].tolist() if corpus.vocabulary[word][0].isdigit()]
        found |= np.isin(neighbours[:, 1:3], numerals).any(axis=1)
        return np.asarray(found | np.isin(neighbours, words[bound]).any(axis=1))

    def _is_name(self, positions: Ints, weights: Floats, explains: Callable[[Bools], bool]) -> bool:
        judged, capital, _ = spelling_at(self.space.text, positions)
        shares = weights @ (judged & capital) / np.maximum(weights @ judged, 1e-9)
        if self.nouns_are_capitalised:
            return bool(np.ptp(shares) > 0.5)
        return bool(shares.max() > 0.5 or np.ptp(shares) > 0.2) or explains(judged & capital)


def _mean(vectors: Floats, weights: Floats) -> Floats:
    return np.asarray(weights @ vectors / max(weights.sum(), 1e-9))


def _typical(along: Floats, weights: Floats) -> tuple[float, Bools]:
    """Return how much more of the second side lies far along than of the first, and which uses do."""
    order = np.argsort(along)
    climbs = np.cumsum(weights[:, order], axis=1)
    edge, lowest = (
        along[order[min(climb.searchsorted(share), len(order) - 1)]]
        for climb, share in zip(climbs, (_BEYOND, 1 - _FEWEST), strict=True)
    )
    return max(float(weights[1] @ (along > edge)) - (1 - _BEYOND), 0), along >= min(edge, lowest)


def _company(corpus: Corpus, word_id: int, neighbours: Ints, weights: Floats) -> Sequence[int]:
    """Return the neighbour that each side has so much more of, leaving function words aside, or −1."""
    words, places = np.unique(neighbours, return_inverse=True)
    excess = np.bincount(places.ravel(), (weights[0] - weights[1]).repeat(neighbours.shape[1]))
    commonest = min(_COMMONEST, len(corpus.vocabulary) // 100)
    return [
        next(
            (
                word
                for word in words[order[:12]].tolist()
                if word >= commonest and word != word_id and not is_grammatical(corpus, word)
            ),
            -1,
        )
        for order in (np.argsort(-excess), np.argsort(excess))
    ]


def _joinable(corpus: Corpus, word_id: int, neighbours: Ints) -> Bools:
    """Return which uses make a word of the corpus together with a neighbour, as “up stairs” does."""
    word, vocabulary, found = corpus.vocabulary[word_id], corpus.vocabulary, np.zeros(len(neighbours), bool)
    for at, joined in ((-1, f"{{}}{word}"), (1, f"{word}{{}}")):
        column = neighbours[:, NEIGHBOURS.index(at)]
        words, counts = np.unique(column[column >= 0], return_counts=True)
        for other in words[counts > max(len(column) / 100, 2)].tolist():
            whole = vocabulary.ids.get(joined.replace("{}", vocabulary[other]))
            if (
                whole is not None
                and len(vocabulary[other]) > 1
                and corpus.counts[whole] >= (column == other).sum() / 2
            ):
                found |= column == other
    return found


def variant_of(word_id: int, nearest: Ints, usage: Usage) -> str:
    """Return the word that one found on a single side is a slip for, or an old spelling of, or nothing.

    It must be among the `nearest` in use. A slip such as “tbe” is far rarer than “the”. “Shew” need not be
    rarer than “show”, so it must be very near or take turns with it, and differ in more than its ending.
    """
    from rapidfuzz.distance import OSA

    vocabulary, uses = usage.slicing.corpus.vocabulary, usage.uses[word_id]
    word, here = vocabulary[word_id], uses > uses.max() / 10
    for place, other_id in enumerate(nearest[nearest != word_id].tolist()):
        other, its_uses = vocabulary[other_id], usage.uses[other_id]
        if its_uses @ ~here >= uses.sum() / 3 and OSA.distance(word, other) <= (1 if len(word) < 6 else 2):
            is_slip, takes_turns = its_uses @ here >= 20 * uses.sum(), its_uses @ here <= uses.sum() / 10
            is_inflected = word[:-1].startswith(other[:-1]) or other[:-1].startswith(word[:-1])
            if is_slip or ((place < 3 or takes_turns) and not is_inflected):
                return other
    return ""
