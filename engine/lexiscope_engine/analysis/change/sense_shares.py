"""Each sense's share of a word's uses in each slice, with an interval over the witnesses."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from lexiscope_engine.analysis.change.senses import WordSenses
from lexiscope_engine.analysis.change.slices import FEWEST_WITNESSES, Slicing, unsliced
from lexiscope_engine.compute.arrays import Floats, Ints
from lexiscope_engine.compute.statistics import Z, wilson
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import SILENT, Progress


class Share(NamedTuple):
    sense: int
    slice: str
    uses: int
    share: float
    """NaN if the slice never uses the word."""
    low: float
    high: float
    """With `low`, the 95% interval. NaN if too few witnesses use the word in this slice."""
    witnesses: int
    """How many of them use this sense."""


def sense_shares(
    found: WordSenses,
    slicing: Slicing | None = None,
    progress: Progress = SILENT,
    among: Corpus | None = None,
) -> list[Share]:
    """Return a row for each sense and slice, sense by sense. Given a subcorpus, count only `among` it."""
    slicing, labels, rows = slicing or unsliced(found.uses.corpus), found.labels, list[Share]()
    slices, witnesses = (
        slices_of(found, slicing, among),
        slicing.witnesses(progress).numbers[found.uses.documents],
    )
    for number, name in enumerate(slicing.names):
        inside = slices == number
        speakers = np.unique(witnesses[inside], return_inverse=True)[1]
        sizes = np.bincount(speakers).astype(float)
        for sense in found:
            counts = np.bincount(speakers, labels[inside] == sense.number).astype(float)
            figures = share_over_witnesses(counts, sizes)
            if len(found) == 1:  # There is nothing for the share to be but 1.
                figures = figures[0], np.nan, np.nan
            rows.append(Share(sense.number, name, int(counts.sum()), *figures, int(np.count_nonzero(counts))))
    return sorted(rows, key=lambda row: row.sense)


def slices_of(found: WordSenses, slicing: Slicing, among: Corpus | None = None) -> Ints:
    """Return the slice of each use, or -1 if it is not counted."""
    if slicing.corpus.text is not found.uses.corpus.text:
        raise LexiscopeError("These senses are of another corpus. Find them in `slicing.corpus`.")
    documents = found.uses.documents
    return np.where((among or slicing.corpus).multiplicity[documents] > 0, slicing.labels[documents], -1)


def share_over_witnesses(counts: Floats, sizes: Floats) -> tuple[float, float, float]:
    """Return a share and its 95% interval, given each witness's uses in one sense and in all.

    It is Wilson's interval, for as many independent uses as would vary as much as the jackknife finds when
    one witness at a time is left out (compare Korn and Graubard 1998).
    """
    total = float(sizes.sum())
    share = float(counts.sum()) / total if total else np.nan
    if len(sizes) < FEWEST_WITNESSES:
        return share, np.nan, np.nan
    variance = float(((counts - share * sizes) ** 2 / (total * (total - sizes))).sum())
    equal_witnesses = total**2 / float(sizes @ sizes)
    independent = min(total, share * (1 - share) / max(variance, 1e-12)) if 0 < share < 1 else equal_witnesses
    shrunk = independent * (Z / float(stdtrit(max(equal_witnesses - 1, 2), 0.975))) ** 2
    return share, *wilson(share, max(shrunk, 1))
