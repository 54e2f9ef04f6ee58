"""Changes planted on purpose, to learn what a corpus could reveal."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from lexiscope_engine.analysis.change.ranking import Ranking, Verdict, rank_change
from lexiscope_engine.analysis.change.slices import Slicing
from lexiscope_engine.compute.arrays import Bools, Floats, Ints
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.text.tokenised import tally
from lexiscope_engine.text.vocabulary import Vocabulary

BANDS = (40, 80, 160, 320, 640, 1280, 5120)
"""Words are planted between each two of these numbers of uses."""
RELIABLE = 0.8
_PAIRS_A_BAND, _ROUNDS = 8, 2


def planted(slicing: Slicing, pairs: Ints, seed: int) -> Slicing:
    """Give each word a new sense: in the later half of the slices, swap half its uses with its partner's."""
    corpus, random = slicing.corpus, np.random.default_rng([seed, 1])
    tokens = np.array(corpus.text.tokens)
    for word, partner in np.concatenate([pairs, pairs[:, ::-1]]).tolist():
        positions = corpus.positions(word)
        later = slicing.labels[corpus.text.document_of(positions)] >= len(slicing) // 2
        tokens[positions[later & (random.random(len(positions)) < 0.5)]] = partner
    # Kernels size their arrays by these counts, and check no bounds.
    vocabulary = Vocabulary(corpus.vocabulary.words, tally(tokens, len(corpus.vocabulary)))
    text = replace(corpus.text, tokens=tokens, vocabulary=vocabulary)
    return replace(slicing, corpus=replace(corpus, text=text))


@dataclass(frozen=True, eq=False)
class Trial:
    """What became of the planted words."""

    uses: Ints
    caught: Bools

    def band(self, number: int) -> Bools:
        """Return whether each word of one of the `BANDS` was caught."""
        return self.caught[(self.uses >= BANDS[number]) & (self.uses < BANDS[number + 1])]

    @property
    def shares(self) -> Floats:
        """The share caught in each band, or NaN where none was planted."""
        return np.array(
            [band.mean() if len(band) else np.nan for band in map(self.band, range(len(BANDS) - 1))]
        )

    @property
    def uses_needed(self) -> int | None:
        """The start of the first band in which, and from which on, words are reliably caught."""
        for low, share in zip(BANDS, self.shares, strict=False):
            if share >= RELIABLE and self.caught[self.uses >= low].mean() >= RELIABLE:
                return low
        return None


@dataclass(frozen=True, eq=False)
class Detection:
    against_chance: Trial
    """With the witnesses shuffled, so that only the planted words change."""
    against_drift: Trial
    """With the real slices, where a planted word must also stand out from all that really moved."""


def detection(real: Ranking, seed: int = 1, progress: Progress = SILENT) -> Detection:
    """Plant changes in words of many frequencies, and see which come out as changed."""
    candidates, totals = real.having(Verdict.DRIFT, Verdict.NOISE), real.usage.uses.sum(axis=1)
    bands = [
        candidates[(totals[candidates] >= low) & (totals[candidates] < high)] for low, high in pairwise(BANDS)
    ]
    # Planting in many words would shift the very peers that they are measured against.
    sizes = [min(_PAIRS_A_BAND, len(band) // 16) for band in bands]
    if not any(sizes):
        raise LexiscopeError(
            "Too few words can be tested to plant changes in. Choose fewer slices or more text."
        )
    random, trials = np.random.default_rng(seed), []
    for kind, shuffle in enumerate((True, False)):
        uses, caught = [], []
        for turn in range(_ROUNDS):
            done, draw = kind * _ROUNDS + turn, int(random.integers(2**31))
            pairs = np.concatenate(
                [random.choice(band, (n, 2), False) for band, n in zip(bands, sizes, strict=True)]
            )
            slicing = planted(real.slicing.shuffled(draw) if shuffle else real.slicing, pairs, draw)
            ranking = rank_change(
                slicing,
                progress.part(done / (2 * _ROUNDS), (done + 1) / (2 * _ROUNDS)),
                real.reader.space.model,
            )
            uses.append(totals[pairs.ravel()])
            caught.append(np.isin(pairs.ravel(), ranking.having(Verdict.CHANGED)))
        trials.append(Trial(np.concatenate(uses), np.concatenate(caught)))
    return Detection(*trials)
