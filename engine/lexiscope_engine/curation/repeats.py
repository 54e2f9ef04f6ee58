"""Documents and sentences that repeat others. Time and memory grow in step with the text."""

from hashlib import blake2b

import numpy as np

from lexiscope_engine.compute.arrays import Ints
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.compute.parallel import in_threads, spans
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.progress import SILENT, Progress

SHORTEST_SENTENCE = 5
SHORTEST_DOCUMENT = 20
"""Shorter ones, such as “Thank you very much”, come again without having been copied."""
RESEMBLANCE = 0.6
"""The share of their runs of three words that two near-duplicates have in common."""
_HASHES, _BAND = 48, 3
_TOKENS_A_PIECE = 2_000_000
_MIX = np.uint64(0x9E3779B97F4A7C15)


def duplicates(corpus: Corpus, progress: Progress = SILENT) -> dict[int, int]:
    """Match documents by their tokens, so that a copy in another format or layout is found too."""
    numbers, offsets = corpus.distinct, corpus.text.token_offsets.tolist()
    sizes = corpus.document_sizes[numbers]
    first: dict[bytes, int] = {}
    copies = {}
    for number in numbers[(np.bincount(sizes)[sizes] > 1) & (sizes > 0)].tolist():
        progress.check()
        digest = blake2b(corpus.text.tokens[offsets[number] : offsets[number + 1]].data).digest()
        if first.setdefault(digest, number) != number:
            copies[number] = first[digest]
    return copies


def near_duplicates(corpus: Corpus, progress: Progress = SILENT) -> dict[int, int]:
    """Return the original of each document that is much the same as an earlier one, by MinHash (Broder 1997).

    The chance that two documents have the same least hash is the share of runs that they have in common.
    """
    copies, originals = MEMO.get(corpus, near_duplicates, lambda: _resembling(corpus, progress), progress)
    return dict(zip(copies.tolist(), originals.tolist(), strict=True))


def _resembling(corpus: Corpus, progress: Progress) -> tuple[Ints, Ints]:
    numbers = np.flatnonzero((corpus.multiplicity > 0) & (corpus.document_sizes >= SHORTEST_DOCUMENT))
    starts, sizes = corpus.text.token_offsets[numbers], corpus.document_sizes[numbers]
    least = np.full((len(numbers), _HASHES), 2**32 - 1, np.uint32)
    factors = np.random.default_rng(0).integers(2**32, size=_HASHES, dtype=np.uint32) | np.uint32(1)

    def sign(piece: slice) -> None:
        _least_hashes(corpus.text.tokens, starts[piece], sizes[piece], factors, least[piece])

    list(in_threads(sign, spans(sizes, _TOKENS_A_PIECE), progress, "Looking for copies"))
    # Only documents that agree on a whole band of hashes are compared, each with the first that has it.
    original = np.arange(len(numbers))
    for band in progress.blocks(_HASHES, _BAND):
        first = _firsts(least[:, band].astype(np.uint64) @ _MIX ** np.arange(1, _BAND + 1, dtype=np.uint64))
        later = np.flatnonzero(first < original)
        later = later[(least[later] == least[first[later]]).mean(axis=1) >= RESEMBLANCE]
        original[later] = first[later]
    while (original[original] < original).any():
        original = original[original]
    copies = np.flatnonzero(original < np.arange(len(numbers)))
    return numbers[copies], numbers[original[copies]]


def repeated_sentences(corpus: Corpus, progress: Progress = SILENT) -> tuple[Ints, Ints]:
    """Return the sentences that repeat an earlier one, in order, and the first of each.

    Both are numbers among the sentences of the whole text.
    """
    return MEMO.get(corpus, repeated_sentences, lambda: _repeated(corpus, progress), progress)


def _repeated(corpus: Corpus, progress: Progress) -> tuple[Ints, Ints]:
    text = corpus.text
    selected = np.repeat(corpus.multiplicity > 0, np.diff(text.document_offsets))
    numbers = np.flatnonzero(selected & (np.diff(text.sentence_offsets) >= SHORTEST_SENTENCE)).astype(
        np.int32
    )
    hashes = np.empty(len(numbers), np.uint64)
    for block in progress.blocks(len(numbers), 200_000):
        _hash_sentences(text.tokens, text.sentence_offsets, numbers[block], hashes[block])
    first = _firsts(hashes, progress)
    later = np.flatnonzero(first < np.arange(len(first), dtype=np.int32))
    return numbers[later], numbers[first[later]]


def _firsts(hashes: Ints, progress: Progress = SILENT) -> Ints:
    """Return where each hash first occurs."""
    slots, first = np.full(2 * len(hashes) + 1, -1, np.int32), np.empty(len(hashes), np.int32)
    for block in progress.blocks(len(hashes), 500_000):
        _look_up(hashes, block.start, min(block.stop, len(hashes)), slots, first)
    return first


@kernel
def _look_up(hashes: Ints, start: int, stop: int, slots: Ints, first: Ints) -> None:
    for index in range(start, stop):
        slot = np.int64(hashes[index] >> np.uint64(16)) % len(slots)
        while slots[slot] >= 0 and hashes[slots[slot]] != hashes[index]:
            slot = (slot + 1) % len(slots)
        if slots[slot] < 0:
            slots[slot] = index
        first[index] = slots[slot]


@kernel
def hash_run(tokens: Ints, start: int, stop: int) -> np.uint64:
    """Return 64 bits that stand for the tokens from `start` up to `stop`."""
    value = _MIX
    for position in range(start, stop):
        value = (value ^ np.uint64(tokens[position])) * _MIX
        value ^= value >> np.uint64(29)
    return value


@kernel
def _hash_sentences(tokens: Ints, offsets: Ints, numbers: Ints, hashes: Ints) -> None:
    for index in range(len(numbers)):
        hashes[index] = hash_run(tokens, offsets[numbers[index]], offsets[numbers[index] + 1])


@kernel
def _least_hashes(tokens: Ints, starts: Ints, sizes: Ints, factors: Ints, least: Ints) -> None:
    for document in range(len(starts)):
        lowest = least[document]
        for position in range(starts[document], starts[document] + sizes[document] - 2):
            run = np.uint32(hash_run(tokens, position, position + 3))
            for number in range(len(factors)):
                lowest[number] = min(lowest[number], np.uint32(run * factors[number]))
