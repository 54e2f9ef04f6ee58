"""A word's senses in a corpus: found without its dates, named in words, and open to correction."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lexiscope_engine.analysis.change.corrections import MOST_KEPT, Corrections
from lexiscope_engine.analysis.change.kinds import is_grammatical
from lexiscope_engine.analysis.change.sense_count import induced
from lexiscope_engine.analysis.change.stand_ins import stand_ins
from lexiscope_engine.analysis.change.usage import is_spelt_as_word
from lexiscope_engine.analysis.change.use_vectors import around
from lexiscope_engine.analysis.change.word_uses import (
    Uses,
    keys_at,
    read_uses,
    suits_english,
    without_repeats,
)
from lexiscope_engine.analysis.senses import induction
from lexiscope_engine.analysis.texts.passages import Passage, passage
from lexiscope_engine.compute.arrays import Bools, Floats, Ints, evenly, top
from lexiscope_engine.compute.parallel import serial_blas
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.vectors.english import english
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.wording import counted

COLLOCATE_REACH = 4
SMALL_TEXT = 300_000
"""An English text with fewer tokens borrows the built-in vectors: it cannot learn good ones of its own."""
_STAND_INS, _COLLOCATES, _NAMED_BY = 5, 5, 3000
_ROUNDS_AFTER_A_CORRECTION = 3
"""Enough for like uses to follow. With more, k-means drifts back to its own split."""
_SHORT_SENTENCE = 6
_PHRASE_SHARE = 0.6
_FULL_VOCABULARY, _GRAMMATICAL_SHARE = 2000, 0.004
"""In any language, with a stop list or without, a word with such a share of the tokens is grammatical."""


class Sense(NamedTuple):
    number: int
    """From 1."""
    name: str
    """The user's, or else the phrase that most of its uses stand in, or its first stand-ins."""
    stand_ins: tuple[str, ...]
    collocates: tuple[str, ...]
    uses: int


@dataclass(frozen=True, eq=False, repr=False)
class WordSenses:
    """Iterates over its senses. A method takes a sense by its `number`, and a use by its place in `labels`.

    Each correction returns what to pass to `find_senses`.
    """

    uses: Uses
    senses: tuple[Sense, ...]
    clusters: Ints
    """The cluster of each use."""
    clarity: Floats
    """How much better each use suits its own sense than any other."""
    corrections: Corrections
    """These senses, as examples. They have no steps until the user has corrected something."""

    def __repr__(self) -> str:
        return f"<Senses of {self.word!r}: {'; '.join(f'{each.name} ({each.uses:,})' for each in self)}>"

    def __iter__(self) -> Iterator[Sense]:
        return iter(self.senses)

    def __len__(self) -> int:
        return len(self.senses)

    @property
    def word(self) -> str:
        return self.uses.word

    @property
    def labels(self) -> Ints:
        """The number of each use's sense."""
        return np.asarray(np.array(self.corrections.owners)[self.clusters] + 1)

    @property
    def placed(self) -> Bools:
        """Whether the user placed each use."""
        return np.isin(self.uses.keys, self.corrections.placed)

    def passage(self, use: int, reach: int = 25) -> Passage:
        return passage(self.uses.corpus, [self.uses.positions[use]], reach)

    def typical(self, numbers: Ints) -> Ints:
        """Put uses in order, the clearest first. Each document gives one before any gives a second."""
        text, positions = self.uses.corpus.text, self.uses.positions
        if not len(numbers):
            return numbers
        sentences = text.sentence_of(positions[numbers])
        short = text.sentence_sizes(sentences) < _SHORT_SENTENCE
        ordered = numbers[np.lexsort((-self.clarity[numbers], short))]
        head = without_repeats(text, positions, ordered[: max(min(len(ordered) // 2, 500), 1)])
        firsts = head[np.sort(np.unique(text.document_of(positions[head]), return_index=True)[1])]
        return np.concatenate([firsts, ordered[~np.isin(ordered, firsts)]])

    def having(self, numbers: Ints, word: str, reach: int) -> Ints:
        """Return the uses that have a word beginning so within `reach` words, in the same sentence."""
        corpus = self.uses.corpus
        if not (start := corpus.options.spelt(word) if word else ""):
            return numbers
        near = around(corpus.text, self.uses.positions[numbers], reach)
        ids = np.flatnonzero(np.bincount(near[near >= 0])).tolist()
        return numbers[
            np.isin(near, [each for each in ids if corpus.vocabulary[each].startswith(start)]).any(axis=1)
        ]

    def renamed(self, sense: int, name: str) -> Corrections:
        names, old = list(self.corrections.names), self._name(sense)
        names[sense - 1] = " ".join(name.split())
        step = (
            f"named the sense {old} “{names[sense - 1]}”" if names[sense - 1] else f"dropped the name {old}"
        )
        return _after(replace(self.corrections, names=tuple(names)), step)

    def merged(self, sense: int, into: int) -> Corrections:
        step, names = f"merged {self._name(sense)} into {self._name(into)}", list(self.corrections.names)
        if sense == into:
            raise LexiscopeError("A sense cannot be merged with itself. Choose another.")
        names[into - 1] = names[into - 1] or names[sense - 1]
        owners = tuple(into - 1 if each == sense - 1 else each for each in self.corrections.owners)
        return _after(replace(self.corrections, names=tuple(names), owners=owners), step)

    def split(self, sense: int) -> Corrections:
        step, uses = f"split {self._name(sense)} in two", self.uses
        rows, labels = np.flatnonzero(self.labels[uses.studied] == sense), self.clusters[uses.studied]
        with serial_blas():
            half = induction.partition(uses.vectors[rows], 2) if len(rows) > 1 else rows[:0]
        if not half.any():
            raise LexiscopeError(f"The sense {self._name(sense)} has too few different uses to be split.")
        labels[rows] = len(self.corrections.owners) + half
        return self._sorted(uses, labels, (sense - 1, self._new_sense()), (), step)

    def moved(self, numbers: Sequence[int], sense: int) -> Corrections:
        """Put some uses into a sense for good. Uses like them follow."""
        step = f"moved {counted(len(numbers), 'sentence')} to {self._name(sense)}"
        uses, rows, placed = self._placing(numbers)
        labels, owners = self.clusters[uses.studied], np.array(self.corrections.owners)
        own = np.flatnonzero(owners == sense - 1)
        centres = induction.centres(uses.vectors, labels, len(owners))
        labels[rows] = own[induction.nearest(uses.vectors[rows], centres[own])]
        labels = induction.k_means(uses.vectors, labels, placed, _ROUNDS_AFTER_A_CORRECTION)
        return self._sorted(uses, labels, (), uses.keys[list(numbers)].tolist(), step)

    def seeded(self, numbers: Sequence[int], name: str = "") -> Corrections:
        """Start a sense from a few of its uses."""
        name, new = " ".join(name.split()), len(self.corrections.owners)
        step = (
            f"seeded {f'the sense “{name}”' if name else 'a sense'} from {counted(len(numbers), 'sentence')}"
        )
        uses, rows, placed = self._placing(numbers)
        labels = induction.seed(uses.vectors, self.clusters[uses.studied], new, rows, placed)
        labels = induction.k_means(uses.vectors, labels, placed, _ROUNDS_AFTER_A_CORRECTION)
        return self._sorted(uses, labels, (self._new_sense(),), uses.keys[list(numbers)].tolist(), step, name)

    def _name(self, sense: int) -> str:
        if not 1 <= sense <= len(self):
            raise LexiscopeError(f"“{self.word}” has no sense {sense}. Choose from 1 to {len(self)}.")
        return f"“{self.senses[sense - 1].name}”"

    def _new_sense(self) -> int:
        if len(self) >= MOST_KEPT:
            raise LexiscopeError(f"A word can have {MOST_KEPT} senses at most. Merge two first.")
        return len(self)

    def _placing(self, numbers: Sequence[int]) -> tuple[Uses, Ints, Ints]:
        """Return the uses with these among the studied, their rows there, and those of all placed uses."""
        if not len(numbers) or not all(0 <= each < len(self.clusters) for each in numbers):
            raise LexiscopeError("Choose one or more of the word’s sentences first.")
        uses = self.uses.studying(np.array(numbers))
        chosen = np.isin(uses.keys[uses.studied], uses.keys[list(numbers)])
        return uses, np.flatnonzero(chosen), np.flatnonzero(chosen | self.placed[uses.studied])

    def _sorted(
        self,
        uses: Uses,
        labels: Ints,
        owners: tuple[int, ...],
        placed: Iterable[int],
        step: str,
        name: str = "",
    ) -> Corrections:
        """Return the senses with new members. `owners` are the senses of any new clusters."""
        old = self.corrections
        owners, placed = old.owners + owners, tuple(dict.fromkeys([*old.placed, *placed]))
        clusters = _keys_by_cluster(uses, labels, len(owners))
        return _after(Corrections((*old.names, name), owners, clusters, placed, old.steps), step)


def _keys_by_cluster(uses: Uses, labels: Ints, count: int) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(uses.keys[uses.studied[labels == each]].tolist()) for each in range(count))


def _after(made: Corrections, step: str) -> Corrections:
    """Add a step, and drop any cluster or sense that it has left empty."""
    filled = [(owner, keys) for owner, keys in zip(made.owners, made.clusters, strict=True) if keys]
    senses = sorted({owner for owner, _ in filled})
    return Corrections(
        tuple(made.names[each] for each in senses),
        tuple(senses.index(owner) for owner, _ in filled),
        tuple(keys for _, keys in filled),
        made.placed,
        (*made.steps, step),
    )


def _usual_lender(corpus: Corpus) -> Embedding | None:
    return english() if len(corpus.text.tokens) < SMALL_TEXT and suits_english(corpus) else None


def find_senses(
    corpus: Corpus,
    word: str,
    progress: Progress = SILENT,
    *,
    corrections: Corrections | None = None,
    encoder: str = "",
    model: Embedding | None = None,
) -> WordSenses:
    """Sort a word's uses into senses: the user's if any of their examples are here, or else its own.

    An `encoder` reads a sample of the uses in context. A `model` lends its vectors, as for `rank_change`.
    """
    wanted = () if corrections is None else corrections.placed if encoder else corrections.keys
    with serial_blas():
        uses = read_uses(corpus, word, progress.part(0, 0.8), encoder, model or _usual_lender(corpus), wanted)
        keys, labels = uses.keys[uses.studied], np.full(len(uses.studied), -1)
        for number, cluster in enumerate(corrections.clusters if corrections else ()):
            labels[np.isin(keys, cluster)] = number
        if corrections is None or labels.max() < 0:
            progress.report("Finding senses", 0.8)
            labels = induced(uses, progress.part(0.8, 0.82))
            count = int(labels.max()) + 1
            corrections = Corrections(
                ("",) * count, tuple(range(count)), _keys_by_cluster(uses, labels, count)
            )
        placed, owners = np.flatnonzero(np.isin(keys, corrections.placed)), np.array(corrections.owners)
        centres = induction.centres(uses.vectors, labels, len(owners), placed)
        cosines = np.where(centres.any(axis=1), uses.cosines(centres, progress.part(0.82, 0.85)), -2)
        clusters = cosines.argmax(axis=1)
        for row in placed:
            clusters[uses.keys == keys[row]] = labels[row]
        rivals = np.where(owners == owners[clusters, None], 0, cosines).max(axis=1)
        clarity = cosines[np.arange(len(clusters)), clusters] - rivals
        senses = _named(uses, owners[clusters], corrections.names, progress.part(0.85, 1))
    return WordSenses(uses, senses, clusters, clarity, corrections)


def inherited(corpus: Corpus, word: str, offered: Iterable[Corrections]) -> Corrections | None:
    """Return the corrections, made on other corpora, that know most of these uses: a parent's, say."""
    if not (offered := list(offered)):
        return None
    keys = np.unique(keys_at(corpus.text, corpus.positions(corpus.word_id(word))))
    known = {each: int(np.isin(keys, each.keys).sum()) for each in offered}
    best = max(known, key=known.__getitem__)
    return best if known[best] and 5 * known[best] >= min(len(keys), len(best.keys)) else None


def _named(uses: Uses, labels: Ints, names: Sequence[str], progress: Progress) -> tuple[Sense, ...]:
    corpus, table = uses.corpus, stand_ins(uses.corpus, progress, uses.space.model)
    some = without_repeats(corpus.text, uses.positions, evenly(np.argsort(uses.keys), _NAMED_BY))
    sums, sizes = (
        uses.space.sums(uses.positions[some], labels[some], len(names)),
        np.bincount(labels[some], minlength=len(names)),
    )
    senses, company = list[Sense](), _collocates(uses, some, labels[some], len(names))
    for number, name in enumerate(names):
        others, words = int(sizes.sum() - sizes[number]), tuple[str, ...]()
        if sizes[number]:
            unlike = (sums.sum(axis=0) - sums[number]) / others if others else None
            words = table.of(sums[number] / sizes[number], uses.word_id, _STAND_INS, unlike)
        phrase = _phrase(uses, some[labels[some] == number], company[number])
        name = name or phrase * all(phrase != each.name for each in senses)
        name = name or ", ".join((words or company[number])[:2]) or f"sense {number + 1}"
        senses.append(Sense(number + 1, name, words, company[number], int((labels == number).sum())))
    return tuple(senses)


def _phrase(uses: Uses, some: Ints, collocates: Sequence[str]) -> str:
    """Return the phrase that most of these uses stand in, if any. No single word can stand in for it."""
    corpus = uses.corpus
    near = np.insert(around(corpus.text, uses.positions[some], 2), 2, uses.word_id, axis=1)
    for first, last, end in ((1, 2, 0), (2, 3, -1), (0, 2, 0), (2, 4, -1)) if len(some) else ():
        phrases, counts = np.unique(near[:, first : last + 1], axis=0, return_counts=True)
        words = [corpus.vocabulary[each] if each >= 0 else "" for each in phrases[counts.argmax()].tolist()]
        if counts.max() >= _PHRASE_SHARE * len(some) and all(words) and words[end] in collocates:
            return " ".join(words)
    return ""


def _collocates(uses: Uses, some: Ints, labels: Ints, count: int) -> list[tuple[str, ...]]:
    """Return the words near each sense by local mutual information. A source counts once for each."""
    corpus, near = uses.corpus, around(uses.corpus.text, uses.positions[some], COLLOCATE_REACH)
    met = np.column_stack(
        [each.ravel() for each in np.broadcast_arrays(near, labels[:, None], uses.sources[some, None])]
    )
    met = met[(met[:, 0] >= 0) & (met[:, 0] != uses.word_id)]
    ids, met[:, 0] = np.unique(met[:, 0], return_inverse=True)
    meetings, sources = np.zeros((2, len(ids), count))
    np.add.at(meetings, (*met[:, :2].T,), 1)
    np.add.at(sources, (*np.unique(met, axis=0)[:, :2].T,), 1)
    rates = meetings / np.maximum(meetings.sum(axis=0), 1)
    scores = sources * np.log(np.maximum(rates * corpus.size / corpus.counts[ids, None], 1))
    telling = is_spelt_as_word(corpus, ids) & ~np.array(
        [is_grammatical(corpus, each) for each in ids.tolist()], bool
    )
    if len(corpus.vocabulary) > _FULL_VOCABULARY:
        telling &= corpus.counts[ids] < _GRAMMATICAL_SHARE * corpus.size
    scores *= telling[:, None] & (sources > 1) & (rates >= 0.67 * rates.max(axis=1, keepdims=True))
    return [
        tuple(corpus.vocabulary[ids[each]] for each in top(column, _COLLOCATES) if column[each] > 0)
        for column in scores.T
    ]
