"""The words that one period or group uses more than the others do."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexiscope_engine.analysis.change.slices import FEWEST_WITNESSES, Slicing
from lexiscope_engine.analysis.discourse.association import log_likelihood, log_ratio
from lexiscope_engine.compute.arrays import Bools, Floats, Ints
from lexiscope_engine.counts.counting import document_counts
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import SILENT, Progress

ORDERS = {"likelihood": "Log-likelihood", "log_ratio": "Log ratio"}
LEAST_LIKELIHOOD = 3.84
"""The 5% point of χ² with one degree of freedom."""
_LARGEST_SHARE = 0.5
"""A word is one witness's own if that witness has more than this share of its uses."""


class Keyword(NamedTuple):
    word: str
    slice: str
    count: int  # type: ignore[assignment]
    log_ratio: float
    likelihood: float
    elsewhere: int
    """Its uses in all the other slices."""
    witnesses: int
    """How many of the slice's witnesses use it."""


def keywords(
    slicing: Slicing, progress: Progress = SILENT, *, one_source: bool = False, sort: str = "likelihood"
) -> list[Keyword]:
    """Return each slice's keywords against the other slices together, the highest in `sort` first.

    A hero's name says more of one novel than of its period, so words that come mostly from one witness are
    left out, unless `one_source` asks for them.
    """
    if sort not in ORDERS:
        raise LexiscopeError(f"Keywords cannot be sorted by “{sort}”. Choose {' or '.join(ORDERS)}.")
    words, speakers = slicing.corpus.vocabulary, slicing.witnesses(progress.part(0, 0.4)).numbers
    everywhere, found = sum(part.counts for part in slicing.slices), list[Keyword]()
    for part in progress.part(0.4, 1).each("Counting", slicing.slices):
        rest = int(slicing.tokens.sum()) - part.size
        if not part.size or not rest:
            continue
        here, there = part.counts, everywhere - part.counts
        likelihood, ratio = (measure(here, part.size, there, rest) for measure in (log_likelihood, log_ratio))
        ids = np.flatnonzero(likelihood >= LEAST_LIKELIHOOD)
        if not len(ids):
            continue
        ids = ids[np.argsort(-(likelihood if sort == "likelihood" else ratio)[ids], kind="stable")]
        cells = document_counts(part, 1, progress.part(1, 1), word_ids=ids).matrix.tocoo()
        present = speakers[part.selection]
        users, lone = sources(cells.row, present[cells.col], cells.data, len(ids), present)
        if not one_source:
            ids, users = ids[~lone], users[~lone]
        figures = here[ids], ratio[ids], likelihood[ids], there[ids], users
        rows = zip(ids.tolist(), *(each.tolist() for each in figures), strict=True)
        found += [Keyword(words[word], part.name, *row) for word, *row in rows]
    return found


def sources(
    words: Ints, speakers: Ints, counts: Ints | Floats, size: int, present: Ints
) -> tuple[Ints, Bools]:
    """Return how many witnesses each of `size` words is counted in, and whether it is mostly one's own.

    No word is one's own where only a few witnesses are `present`.
    """
    table = csr_array((counts, (words, speakers)), shape=(size, int(speakers.max(initial=0)) + 1))
    lone = table.max(axis=1).toarray().ravel() > _LARGEST_SHARE * table.sum(axis=1)
    return np.diff(table.indptr), lone & (len(np.unique(present)) >= FEWEST_WITNESSES)
