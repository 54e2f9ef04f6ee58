"""How many senses a word has. Any uses fall into clusters, but senses differ in topic or in stand-ins.

“This afternoon” and “in the afternoon” lie well apart, but are said of the same things, and “evening” suits
both.
"""

import numpy as np

from lexiscope_engine.analysis.change.sense_vectors import WEIGHTS
from lexiscope_engine.analysis.change.stand_ins import stand_ins
from lexiscope_engine.analysis.change.use_vectors import CONSTRUCTION_PART, TOPIC_PART
from lexiscope_engine.analysis.change.word_uses import Uses
from lexiscope_engine.analysis.senses import induction
from lexiscope_engine.compute.arrays import Floats, Ints, unit_length
from lexiscope_engine.progress import Progress

MOST_SENSES, FEWEST_USES = 5, 8
"""As many senses are found at most, and each needs so many uses. A user can make others."""
LIKENESS, LENT_LIKENESS = 0.46, 0.54
"""Two senses' meanings are less alike than this. Borrowed vectors have another scale."""
_STEEPER = 0.08
"""Each further sense lowers that bar by so much, or every turn of phrase would become one."""
SEPARATION, ENCODED_SEPARATION = 0.1, 0.065
"""What the halves of k-means need. An encoder's vectors have another scale."""
SHARED_STAND_INS = 5


def most_likeness(uses: Uses) -> float:
    return LENT_LIKENESS if uses.space.model else LIKENESS


def induced(uses: Uses, progress: Progress) -> Ints:
    """Return the sense of each studied use, the commonest first."""
    meanings = uses.sense_space.meanings(uses.positions[uses.studied], uses.word_id)
    labels = by_meaning(uses.vectors, meanings, uses.sources[uses.studied], most_likeness(uses))
    # A text that borrows its vectors has too few stand-ins to go by.
    return labels if labels.any() or uses.borrowed else _by_stand_ins(uses, progress)


def by_meaning(vectors: Floats, meanings: Floats, sources: Ints, bar: float = LIKENESS) -> Ints:
    """Return the finest of the graph's splits whose parts all differ in meaning, or else one cluster."""
    most = min(MOST_SENSES, len(vectors) // FEWEST_USES)
    for labels in filter(_are_ample, induction.spectral_splits(vectors, most) if most > 1 else ()):
        likeness = induction.likeness(induction.mean_cosines(meanings, labels, sources))
        if likeness + _STEEPER * (labels.max() - 1) < bar:
            return labels
    return np.zeros(len(vectors), np.intp)


def _by_stand_ins(uses: Uses, progress: Progress) -> Ints:
    """Return the halves that k-means finds, if they lie apart and other words stand in for each.

    These vectors are not whitened, and so keep the register that marks a sense such as “an awful bore”.
    """
    plain = uses.space.vectors(uses.positions[uses.studied])
    weighted = np.hstack([plain[:, TOPIC_PART], WEIGHTS.construction * plain[:, CONSTRUCTION_PART]])
    vectors = uses.vectors if uses.encoder else unit_length(weighted)
    if not _are_ample(labels := induction.partition(vectors, 2)):
        return np.zeros_like(labels)
    table = stand_ins(uses.corpus, progress, uses.space.model)
    others = table.word_ids != uses.word_id
    shared = shared_fit(*(table.cosines(plain[labels == each].mean(axis=0))[others] for each in (0, 1)))
    cosines = induction.mean_cosines(vectors, labels, uses.sources[uses.studied])
    apart = induction.separation(cosines, len(labels)) * np.sqrt(1 - shared)
    return labels if apart >= (ENCODED_SEPARATION if uses.encoder else SEPARATION) else np.zeros_like(labels)


def _are_ample(labels: Ints) -> bool:
    fewest = max(FEWEST_USES, induction.LEAST_SHARE * len(labels))
    return bool(np.bincount(labels, minlength=2).min() >= fewest)


def shared_fit(first: Floats, second: Floats) -> float:
    """Return how well a few words can stand in for both of two senses, as a share of each one's best fit."""
    if not len(first) or min(first.max(), second.max()) <= 0:
        return 0.0
    return float(np.sort(np.minimum(first / first.max(), second / second.max()))[-SHARED_STAND_INS:].mean())
