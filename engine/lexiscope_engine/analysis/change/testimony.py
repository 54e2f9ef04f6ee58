"""How each witness uses a word: the mean of its uses in each slice."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from lexiscope_engine.analysis.change.slices import FEWEST_WITNESSES
from lexiscope_engine.analysis.change.usage import Usage, sample_uses
from lexiscope_engine.analysis.change.use_vectors import ContextSpace, balanced
from lexiscope_engine.compute.arrays import Bools, Floats, Ints, places_among_equals
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.compute.parallel import in_threads, serial_blas, spans
from lexiscope_engine.curation.repeats import hash_run
from lexiscope_engine.progress import Progress

T = TypeVar("T")

MOST_USES = 1000
"""A word with more is read at evenly spaced uses, shared equally among the slices."""
MOST_ROWS = 200
"""A word with more has its witnesses tied in bundles, since the test's cost grows with the cube."""
CLUSTERING = 0.2
"""The correlation assumed between two uses by one witness."""
_FEWEST_READ = 100
_USES_AT_ONCE = 30_000_000


class Testimony(NamedTuple):
    """A row for each witness of a word in each slice and stratum, in order of stratum."""

    word_id: int
    positions: Ints
    """The uses that were read."""
    rows: Ints
    """The row of each of them."""
    means: Floats
    weights: Floats
    """How many independent uses each row is worth: never more than 1 / `CLUSTERING` a witness."""
    slices: Ints
    strata: Ints
    witnesses: Ints

    def shares(self, split: Bools) -> Floats:
        """Return each row's share in the mean of the side outside a split, and of the side inside it."""
        side = split[self.slices]
        weights = balanced(self.weights, self.strata, side.astype(np.int64)) * np.stack([~side, side])
        return np.asarray(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-12), np.float32)

    def evenest(self, splits: Bools) -> Bools:
        inside = splits[:, self.slices] @ self.weights
        return np.asarray(splits[np.abs(inside - self.weights.sum() / 2).argmin()])

    def only(self, kept: Bools) -> "Testimony":
        """Return some of the rows."""
        read = kept[self.rows]
        rows = (np.cumsum(kept) - 1)[self.rows[read]]
        return Testimony(
            self.word_id,
            self.positions[read],
            rows,
            self.means[kept],
            self.weights[kept],
            self.slices[kept],
            self.strata[kept],
            self.witnesses[kept],
        )

    def without(self, uses: Bools, space: ContextSpace) -> "Testimony":
        """Return what is left when some of the uses are struck out."""
        positions, rows, count = self.positions[~uses], self.rows[~uses], len(self.means)
        left = np.bincount(rows, minlength=count)
        means = space.sums(positions, rows, count)
        means /= np.maximum(left, 1)[:, None]
        weights = self.weights * left / np.bincount(self.rows, minlength=count)
        return self._replace(positions=positions, rows=rows, means=means, weights=weights).only(left > 0)


def hear(
    word_ids: Ints,
    usage: Usage,
    space: ContextSpace,
    judge: Callable[[Testimony], T],
    progress: Progress,
    stage: str,
    most: int = MOST_USES,
) -> list[T]:
    """Return what `judge` makes of each word's testimony. Only some words' uses are held at a time."""
    slicing, found = usage.slicing, list[T]()
    most = max(most // len(slicing), _FEWEST_READ * most // MOST_USES)
    sizes = np.minimum(usage.distinct[word_ids], most).sum(axis=1)
    documents = (
        slicing.corpus.text.token_offsets,
        slicing.strata,
        slicing.witnesses(progress).numbers,
        slicing.labels,
    )

    def hear_some(ids: Ints, part: Progress) -> None:
        offsets, positions = sample_uses(
            slicing.corpus, slicing.labels, ids, usage.distinct[ids], most, usage.repeats, part
        )

        def batch(numbers: slice) -> list[T]:
            return [
                judge(
                    _testimony(int(ids[n]), positions[offsets[n] : offsets[n + 1]], documents, usage, space)
                )
                for n in range(numbers.start, numbers.stop)
            ]

        for some in in_threads(batch, spans(np.diff(offsets) + 500, 15_000), part, stage):
            found.extend(some)

    with serial_blas():
        for piece in spans(sizes, _USES_AT_ONCE) if len(word_ids) else ():
            hear_some(word_ids[piece], progress.part(piece.start / len(word_ids), piece.stop / len(word_ids)))
    return found


def _testimony(
    word_id: int, positions: Ints, documents: tuple[Ints, ...], usage: Usage, space: ContextSpace
) -> Testimony:
    positions = positions[_unrepeated(space.text.tokens, positions)]
    rows, keys, uses = _rows(positions, *documents)
    weights = uses / (1 + CLUSTERING * (uses - 1))
    if len(keys) > MOST_ROWS:
        bundles, keys = _bundles(keys, word_id, usage)
        positions, rows = positions[bundles[rows] >= 0], bundles[rows][bundles[rows] >= 0]
        weights, uses = (np.bincount(bundles + 1, each)[1:].astype(float) for each in (weights, uses))
    means = space.sums(positions, rows, len(keys))
    means /= uses[:, None]
    return Testimony(word_id, positions, rows, means, weights, keys[:, 2], keys[:, 0], keys[:, 1])


@kernel
def _unrepeated(tokens: Ints, positions: Ints) -> Bools:
    """Keep one of the uses that share six words around them: a formula or a reprint is one use.

    Which one is as good as random, so that no slice is favoured.
    """
    kept, order = (
        np.ones(len(positions), np.bool_),
        np.argsort(positions.astype(np.int64) * 2654435761 % 1000003),
    )
    seen = np.zeros(8 * len(positions) + 1, np.uint64)
    for use in order:
        for before in (0, 3, 6):
            start = positions[use] - before
            run = hash_run(tokens, max(start, 0), min(start + 7, len(tokens))) ^ np.uint64(before)
            slot = np.int64(run >> np.uint64(16)) % len(seen)
            while seen[slot] != 0 and seen[slot] != run:
                slot = (slot + 1) % len(seen)
            kept[use] &= seen[slot] != run
            seen[slot] = run
    return kept


@kernel
def _rows(
    positions: Ints, offsets: Ints, strata: Ints, witnesses: Ints, labels: Ints
) -> tuple[Ints, Ints, Floats]:
    """Return each use's row, and each row's stratum, witness and slice, and its number of uses."""
    documents = np.searchsorted(offsets, positions, side="right") - 1
    codes = (strata[documents] << 35) + (witnesses[documents] << 6) + labels[documents]
    rows, keys, uses = (
        np.empty(len(codes), np.int64),
        np.empty((len(codes), 3), np.int64),
        np.zeros(len(codes)),
    )
    row, last = -1, -1
    for use in np.argsort(codes):
        if codes[use] != last:
            row, last, document = row + 1, codes[use], documents[use]
            keys[row, 0], keys[row, 1], keys[row, 2] = strata[document], witnesses[document], labels[document]
        rows[use] = row
        uses[row] += 1
    return rows, keys[: row + 1], uses[: row + 1]


def _bundles(keys: Ints, word_id: int, usage: Usage) -> tuple[Ints, Ints]:
    """Tie witnesses that start in one slice into random, equal bundles. Return each row's new row, or −1.

    A bundle is numbered below zero, as it is no witness of the corpus.
    """
    _, firsts, witness = np.unique(keys[:, 1], return_index=True, return_inverse=True)
    by_slice, splits = np.bincount(keys[firsts, 2], minlength=len(usage.slicing)), usage.slicing.splits
    scarcer_side = np.minimum(splits @ by_slice, ~splits @ by_slice).max()
    size = max(min(-(-len(keys) // MOST_ROWS), scarcer_side // FEWEST_WITNESSES, len(firsts) // 50), 1)
    random, homes = np.random.default_rng(word_id), keys[firsts, 0] * 64 + keys[firsts, 2]
    order = np.lexsort((random.random(len(homes)), homes))
    within, bundle = places_among_equals(homes[order]), np.empty_like(order)
    bundle[order] = np.cumsum(within % size == 0) - 1
    turn = np.empty(bundle.max() + 1)
    turn[bundle[order]] = within // size + random.random(len(order))
    codes, rows = np.unique((keys[:, 0] << 35) + (bundle[witness] << 6) + keys[:, 2], return_inverse=True)
    tied = np.column_stack([codes >> 35, codes >> 6 & (2**29 - 1), codes & 63])
    # If too many remain, small slices keep all their bundles, and large ones share what room is left.
    turns = turn[tied[:, 1]]
    kept = turns <= np.sort(turns)[: MOST_ROWS + 50][-1]
    tied[:, 1] = -1 - tied[:, 1]
    return np.where(kept, np.cumsum(kept) - 1, -1)[rows], tied[kept]
