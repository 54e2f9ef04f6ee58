"""Every word's verdict: tested against chance, and then against the drift of words like it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from lexiscope_engine.analysis.change.firmness import Bars, Firmness, firmness
from lexiscope_engine.analysis.change.kinds import (
    SENSES,
    Gloss,
    Kind,
    Reader,
    is_grammatical,
    spelling_at,
    variant_of,
)
from lexiscope_engine.analysis.change.scores import (
    BAR,
    FALSE_DISCOVERY_RATE,
    Figures,
    figures_of,
    untested_score,
)
from lexiscope_engine.analysis.change.slices import Slicing
from lexiscope_engine.analysis.change.stand_ins import StandIns, stand_ins
from lexiscope_engine.analysis.change.testimony import Testimony, hear
from lexiscope_engine.analysis.change.usage import (
    FEWEST_USES,
    Usage,
    count_usage,
    is_spelt_as_word,
    sample_uses,
)
from lexiscope_engine.analysis.change.use_vectors import DIMENSIONS, ContextSpace, context_space
from lexiscope_engine.analysis.change.word_test import Evidence, WordTest
from lexiscope_engine.compute.arrays import Bools, Floats, Ints, evenly, top
from lexiscope_engine.compute.parallel import serial_blas
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.progress import SILENT, Progress

_YARDSTICK_WORDS, _YARDSTICK_USES, _YARDSTICK_ROWS = 3000, 400, 20
_ALWAYS_GLOSSED = 100
"""The head of the list gets its stand-ins whatever the verdicts."""


class Verdict(StrEnum):
    CHANGED = "changed"
    DRIFT = "ordinary drift"
    NOISE = "within noise"
    TOO_LITTLE = "too little data"

    def said(self, slicing: Slicing) -> str:
        """Return the verdict in a sentence. Groups do not change or drift: they differ."""
        return str(self) if slicing.ordered else _BETWEEN_GROUPS.get(self, str(self))


_VERDICTS = tuple(Verdict)
_BETWEEN_GROUPS = {Verdict.CHANGED: "differs", Verdict.DRIFT: "ordinary difference"}


@dataclass(frozen=True, slots=True)
class Change:
    """One word's row. The figures of a word with too little data are NaN, but see `Ranking.rows_of`."""

    word: str
    score: float
    verdict: Verdict
    q: float
    z: float
    shift: float
    """How far its mean use moved, above words with as much data, in their standard deviations."""
    construction: float
    """The same, for its next-door words alone."""
    distance: float
    """How unlike its uses on the two sides are, from 0 to 1."""
    note: str
    """That the word appears or vanishes, or how little data it has."""
    uses: tuple[int, ...]
    source: str
    """The witness with the most uses."""
    source_uses: int
    kind: Kind | None = None
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    """Stand-ins for the uses typical of each side, best first. `after` is the group that `when` names."""
    company: tuple[str, ...] = ()
    """The nearby word that most marks its use on each side."""
    when: str = ""
    """With over two slices: the dates between which a word changed, or the group that differs."""
    firmness: float = np.nan
    """The share of resamples of its witnesses in which a changed word still changed."""
    survives: bool | None = None
    """Whether it still changed without its largest source."""

    @property
    def largest_source(self) -> str:
        return f"{self.source} ({self.source_uses:,} of {sum(self.uses):,})" if self.source else ""


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """Iterates over its words, most changed first."""

    usage: Usage
    figures: Figures
    score: Floats
    """By word id, with NaN for the untested."""
    is_word: Bools
    """False for numbers, abbreviations and what the slices never use. They are listed only if asked for."""
    reader: Reader
    variants: Mapping[int, str]
    """Words that seem to appear or vanish, but are other spellings of these."""
    glosses: Mapping[int, Gloss] = field(default_factory=dict)
    standings: Mapping[int, Firmness] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Ranking: {', '.join(f'{count:,} {verdict}' for verdict, count in self.tally().items())}>"

    def __iter__(self) -> Iterator[Change]:
        return map(self.row, self.order.tolist())

    def __getitem__(self, word: str) -> Change:
        return self.rows_of([self.slicing.corpus.word_id(word)])[0]

    @property
    def slicing(self) -> Slicing:
        return self.usage.slicing

    @cached_property
    def verdicts(self) -> Ints:
        """Each word's verdict, as its place in `Verdict`."""
        q = self.figures.q
        return np.select([self.figures.changed, q <= FALSE_DISCOVERY_RATE, q >= 0], [0, 1, 2], 3)

    @cached_property
    def order(self) -> Ints:
        """The listed word ids: the tested by score, and then the others by frequency."""
        return self.ranked(np.flatnonzero(self.is_word))

    def ranked(self, word_ids: Iterable[int] | Ints) -> Ints:
        ids = np.unique(np.fromiter(word_ids, np.int64))
        return np.asarray(ids[np.lexsort((-self.usage.uses[ids].sum(axis=1), -self.score[ids]))])

    def rows_of(self, word_ids: Iterable[int], progress: Progress = SILENT) -> list[Change]:
        """Return the rows of words that were asked for by name, in order, with their stand-ins.

        One with too little data gets a rough distance and score, if both sides use it.
        """
        ids, reader = self.ranked(word_ids), self.reader
        rows = dict(zip(ids.tolist(), map(self.examined(ids, progress).row, ids.tolist()), strict=True))
        scarce = ids[np.isnan(self.score[ids]) & (np.count_nonzero(self.usage.distinct[ids], axis=1) > 1)]
        found = hear(
            scarce, self.usage, reader.space, reader.test.rough_distance, progress, "Reading rare words"
        )
        for word, distance in zip(scarce.tolist(), found, strict=True):
            rows[word] = replace(rows[word], distance=distance, score=untested_score(distance))
        return sorted(rows.values(), key=lambda row: -np.nan_to_num(row.score, nan=-1))

    def having(self, *verdicts: Verdict) -> Ints:
        """Return the listed word ids that have one of these verdicts, in order."""
        return self.order[np.isin(self.verdicts[self.order], [_VERDICTS.index(each) for each in verdicts])]

    def of_kind(self, *kinds: Kind) -> Ints:
        """Return the changed word ids of these kinds: senses by their score, and others by their shift."""
        changed = self.having(Verdict.CHANGED)
        if not set(kinds) & set(SENSES):
            changed = changed[np.argsort(-self.figures.shift[changed], kind="stable")]
        return np.array([word for word in changed.tolist() if self.glosses[word].kind in kinds], np.int64)

    @property
    def senses(self) -> Ints:
        return self.of_kind(*SENSES)

    @property
    def tested(self) -> Ints:
        return self.having(Verdict.CHANGED, Verdict.DRIFT, Verdict.NOISE)

    def apart(self) -> tuple[Ints, Ints, Ints]:
        """Return the words that appear (or that one group alone uses), vanish, or else are untested."""
        ids = self.order[np.argsort(-self.usage.uses[self.order].sum(axis=1), kind="stable")]
        ids = ids[~np.isin(ids, list(self.variants))]
        confined, untested = self.usage.confined[ids], np.isnan(self.figures.q[ids])
        vanishing = (confined >= 0) & (confined % 2 == 1) & self.slicing.ordered
        return ids[(confined >= 0) & ~vanishing], ids[vanishing], ids[(confined < 0) & untested]

    def tally(self) -> dict[Verdict, int]:
        return {verdict: len(self.having(verdict)) for verdict in Verdict}

    def row(self, word_id: int) -> Change:
        usage, figures, verdict = self.usage, self.figures, _VERDICTS[self.verdicts[word_id]]
        uses = tuple(usage.uses[word_id].tolist())
        row = Change(
            self.slicing.corpus.vocabulary[word_id],
            float(self.score[word_id]),
            verdict,
            float(figures.q[word_id]),
            float(figures.z[word_id]),
            float(figures.shift[word_id]),
            float(figures.construction[word_id]),
            float(figures.distance[word_id]),
            note=usage.presence(word_id)
            or (usage.shortage(word_id) if verdict is Verdict.TOO_LITTLE else ""),
            uses=uses,
            source=self._sources[usage.source[word_id]] if any(uses) else "",
            source_uses=max(int(usage.source_uses[word_id]), 0),
        )
        if word_id in self.variants:
            return replace(row, kind=Kind.SPELLING, note=f"a spelling of “{self.variants[word_id]}”")
        if gloss := self.glosses.get(word_id):
            row = replace(row, before=gloss.before, after=gloss.after)
            if standing := self.standings.get(word_id):
                share, survives, when = standing
                row = replace(
                    row, kind=gloss.kind, company=gloss.company, when=when, firmness=share, survives=survives
                )
        return row

    @cached_property
    def _sources(self) -> tuple[str, ...]:
        return self.slicing.witnesses().names

    def examined(self, word_ids: Iterable[int] | Ints, progress: Progress = SILENT) -> "Ranking":
        """Return the same ranking with stand-ins for these words too, and the kind of any that changed."""
        figures, reader = self.figures, self.reader
        ids = np.array(
            sorted({int(word) for word in word_ids if figures.q[word] >= 0} - set(self.glosses)), int
        )

        def examine(heard: Testimony) -> tuple[Gloss, Firmness | None]:
            word, found = heard.word_id, figures.evidence(heard.word_id)
            bars = Bars(figures.least_z, float(figures.least_shift[word]))
            gloss = reader(heard, found, bars, figures.usual_shift[word], figures.is_by_topic(word))
            if not figures.changed[word]:
                return gloss, None
            return gloss, firmness(reader.test, heard, found, bars, int(self.usage.source[word]))

        if not len(ids):
            return self
        found = dict(
            zip(
                ids.tolist(),
                hear(ids, self.usage, reader.space, examine, progress, "Reading what changed"),
                strict=True,
            )
        )
        glosses = {**self.glosses, **{word: gloss for word, (gloss, _) in found.items()}}
        standings = {
            **self.standings,
            **{word: standing for word, (_, standing) in found.items() if standing},
        }
        return replace(self, glosses=glosses, standings=standings)


def rank_change(slicing: Slicing, progress: Progress = SILENT, model: Embedding | None = None) -> Ranking:
    """Test every word of a sliced corpus. The same slicing gives the same ranking.

    A `model` lends its vectors, for a corpus too small to learn its own topics from.
    """
    usage = count_usage(slicing, progress.part(0, 0.03))
    space = context_space(slicing.corpus, progress.part(0.03, 0.3), model)
    word_ids = np.flatnonzero(usage.testable.any(axis=1))
    table = stand_ins(slicing.corpus, progress.part(0.3, 0.38), model)
    test = _prepare(evenly(word_ids, _YARDSTICK_WORDS), usage, space, table, progress.part(0.38, 0.46))
    evidence: list[Evidence] = hear(word_ids, usage, space, test, progress.part(0.46, 0.8), "Testing words")
    figures = figures_of(word_ids, evidence, len(usage.uses))
    is_word, nouns_are_capitalised = _spellings(usage, progress)
    reader = Reader(test, space, table, usage.formulaic, nouns_are_capitalised)
    kinds = {word: Kind.GRAMMAR for word in word_ids.tolist() if is_grammatical(slicing.corpus, word)}
    variants = _variants(usage, reader, progress.part(0.8, 0.82))
    ranking = Ranking(usage, figures, figures.scores(kinds), is_word, reader, variants)
    head = top(np.nan_to_num(ranking.score), _ALWAYS_GLOSSED)
    ranking = ranking.examined([*np.flatnonzero(figures.changed), *head], progress.part(0.82, 1))
    kinds = {
        word: gloss.kind for word, gloss in ranking.glosses.items() if figures.shift[word] >= BAR
    } | kinds
    return replace(ranking, score=figures.scores(kinds))


def _prepare(
    word_ids: Ints, usage: Usage, space: ContextSpace, table: StandIns, progress: Progress
) -> WordTest:
    """Learn from some words how witnesses differ, and how words drift, each at its most even split."""
    splits, backgrounds = usage.slicing.splits, space.backgrounds(usage.slicing)

    def read(heard: Testimony) -> tuple[Floats, Floats]:
        weights, some = heard.weights, evenly(np.arange(len(heard.weights)), _YARDSTICK_ROWS)
        shares = heard.shares(heard.evenest(splits))
        departures = (heard.means[some] - weights @ heard.means / weights.sum()) * np.sqrt(
            weights[some, None]
        )
        return shares @ (heard.means - backgrounds[heard.slices]), departures.astype(np.float32)

    found = hear(word_ids, usage, space, read, progress, "Measuring the drift", _YARDSTICK_USES)
    sides, departures = zip(*found or [(np.zeros((2, DIMENSIONS)),) * 2], strict=True)
    with serial_blas():
        return WordTest.of(
            usage.slicing, backgrounds, np.array(sides), np.concatenate(departures), table.whitening
        )


def _spellings(usage: Usage, progress: Progress) -> tuple[Bools, bool]:
    """Return which tokens are words, unlike “42”, “Mr.” and “anti-”, and whether nouns have capitals."""
    corpus, totals = usage.slicing.corpus, usage.uses.sum(axis=1)
    is_word = totals > 0
    for block in progress.blocks(len(is_word), 20_000):
        ids = block.start + np.flatnonzero(is_word[block])
        is_word[ids] = is_spelt_as_word(corpus, ids)
    ids = np.flatnonzero(is_word & (totals >= FEWEST_USES))
    everywhere = np.minimum(usage.slicing.labels, 0)
    positions = sample_uses(corpus, everywhere, ids, totals[ids, None], FEWEST_USES, None, progress)[1]
    order, capital, cut_short = np.argsort(positions), *np.zeros((2, len(positions)), bool)
    for piece in np.array_split(order, len(corpus.text.tokens) // 20_000_000 + 1):
        progress.check()
        spelt = spelling_at(corpus.text, positions[piece])
        capital[piece], cut_short[piece] = spelt.judged & spelt.capital, spelt.cut_short
    short = np.array([len(corpus.vocabulary[word]) <= 5 for word in ids], bool)
    is_word[ids] = ~(short & (cut_short.reshape(-1, FEWEST_USES).mean(axis=1) >= 0.9))
    capitalised = capital.reshape(-1, FEWEST_USES).mean(axis=1) > 0.5
    return is_word, bool(capitalised[:3000].sum() > 0.3 * len(capitalised[:3000]))


def _variants(usage: Usage, reader: Reader, progress: Progress) -> dict[int, str]:
    ids, table = np.flatnonzero(usage.confined >= 0), reader.stand_ins

    def namesake(heard: Testimony) -> str:
        mean = (heard.weights @ heard.means / heard.weights.sum()).astype(np.float32)
        return variant_of(heard.word_id, table.word_ids[top(table.cosines(mean), 30)], usage)

    found = hear(ids, usage, reader.space, namesake, progress, "Looking for spellings", _YARDSTICK_USES)
    return {word: other for word, other in zip(ids.tolist(), found, strict=True) if other}
