"""Text as token ids, with the way back from each token to its place."""

import codecs
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lexiscope_engine.compute.arrays import Bools, Ints
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.compute.parallel import Once, Workers
from lexiscope_engine.compute.spill import Spool, page_out
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.text.vocabulary import Vocabulary

LAYERS = ("lemma", "tag")
"""What an annotated source may say of each token."""

_TOKENS_A_STEP = 1 << 21
_SORTED_AT_ONCE = 1 << 25
_MOST_PASSES = 8
_BYTES_A_BLOCK = 1 << 22


@dataclass(frozen=True, eq=False)
class Layer:
    """An annotation: the token at position p has `values[ids[p]]`. The first value, for none, is empty."""

    values: tuple[str, ...]
    ids: NDArray[np.int32]

    def __getitem__(self, position: int) -> str:
        return self.values[int(self.ids[position])]


@dataclass(frozen=True, eq=False)
class TokenisedText:
    """All the documents of a corpus, end to end. A token's index is called its position."""

    vocabulary: Vocabulary
    """Every word, however rare."""
    tokens: NDArray[np.int32]
    """The word id at each position."""
    sentence_offsets: NDArray[np.int64]
    """Sentence s covers the positions from `sentence_offsets[s]` up to the next offset. None is empty."""
    document_offsets: NDArray[np.int64]
    """Document d covers the sentences from `document_offsets[d]` up to the next offset."""
    data: NDArray[np.uint8]
    """The original text, in UTF-8."""
    byte_offsets: NDArray[np.int64]
    """Document d covers `data` from `byte_offsets[d]` up to the next offset."""
    starts: NDArray[np.uint32]
    """Where in `data` each token starts."""
    lengths: NDArray[np.uint16]
    """How many bytes of `data` each token covers."""
    layers: Mapping[str, Layer] = field(default_factory=dict)
    """Those of `LAYERS` that the source gave."""

    @cached_property
    def token_offsets(self) -> NDArray[np.int64]:
        """Document d covers the positions from `token_offsets[d]` up to the next offset."""
        return self.sentence_offsets[self.document_offsets]

    @cached_property
    def _index(self) -> Once[tuple[NDArray[np.int64], NDArray[np.int32]]]:
        return Once()

    def index(self, progress: Progress = SILENT) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """Return `(offsets, positions)`: word w is at `positions[offsets[w]:offsets[w + 1]]`, in order."""
        return self._index.get(
            lambda: positions_by_word(self.tokens, len(self.vocabulary), progress), progress
        )

    def sentence_openings(self) -> Bools:
        """Return whether a sentence starts at each position. The place after the last token counts too."""
        opens = np.zeros(len(self.tokens) + 1, np.bool_)
        opens[self.sentence_offsets] = True
        return opens

    def sentence_of(self, positions: Ints | int) -> Ints:
        return _piece_of(self.sentence_offsets, positions)

    def document_of(self, positions: Ints | int) -> Ints:
        return _piece_of(self.token_offsets, positions)

    def document_of_sentence(self, sentences: Ints) -> Ints:
        return _piece_of(self.document_offsets, sentences)

    def sentence_bounds(self, positions: Ints | int) -> tuple[Ints, Ints]:
        """Return where the sentence that holds each position starts, and the position after its last."""
        sentences = self.sentence_of(positions)
        return self.sentence_offsets[sentences], self.sentence_offsets[sentences + 1]

    def sentence_sizes(self, sentences: Ints) -> Ints:
        return self.sentence_offsets[sentences + 1] - self.sentence_offsets[sentences]

    def span(self, position: int) -> tuple[int, int]:
        """Return the bytes of `data` that a token covers."""
        start = int(self.starts[position])
        return start, start + int(self.lengths[position])

    def decode(self, start: int, stop: int) -> str:
        """Return the original text between two byte offsets."""
        return self.data[start:stop].tobytes().decode(errors="ignore")

    def document_text(self, document: int) -> str:
        return self.decode(self.byte_offsets[document], self.byte_offsets[document + 1])

    def document_blocks(self, document: int) -> Iterator[str]:
        """Yield a document's text in pieces. A pass over all the documents leaves little in memory."""
        decoder, (start, stop) = (
            codecs.getincrementaldecoder("utf-8")("ignore"),
            self.byte_offsets[document:][:2].tolist(),
        )
        for first in range(start, stop, _BYTES_A_BLOCK):
            last = min(first + _BYTES_A_BLOCK, stop)
            yield decoder.decode(self.data[first:last].tobytes())
            if first // _BYTES_A_BLOCK < last // _BYTES_A_BLOCK:
                page_out(self.data)


def _piece_of(offsets: Ints, places: Ints | int) -> Ints:
    return np.asarray(np.searchsorted(offsets, places, side="right") - 1)


def tally(ids: Ints, size: int, progress: Progress = SILENT) -> NDArray[np.int64]:
    """Return how often each number below `size` occurs."""
    counts = np.zeros(size, np.int64)
    for block in progress.blocks(len(ids), _TOKENS_A_STEP):
        add_counts(ids[block], np.array([[0, len(ids[block])]]), counts)
    return counts


def positions_by_word(
    tokens: Ints, words: int, progress: Progress
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """A counting sort. Each thread takes a stretch of text, and has its own place in every word's list.

    The index of a large text goes to disk, so it is made for some of the words at a time.
    """
    parts = min(progress.threads, 8, len(tokens) // _TOKENS_A_STEP + 1)
    bounds = np.arange(parts + 1) * len(tokens) // parts

    def sort(low: int, high: int) -> NDArray[np.int32]:
        positions = np.empty(offsets[high] - offsets[low], np.int32)
        cursors = offsets[low:high] - offsets[low] + earlier[:, low:high]

        def sort_part(part: int) -> None:
            for first in range(bounds[part], bounds[part + 1], _TOKENS_A_STEP):
                progress.check()
                last = min(first + _TOKENS_A_STEP, bounds[part + 1])
                _sort_positions(tokens, first, last, low, cursors[part], positions)

        list(workers.each(sort_part, range(parts)))
        return positions

    with Workers(progress) as workers, Spool(np.int32) as spool:
        uses = np.array(
            list(workers.each(lambda part: tally(part, words, progress), np.split(tokens, bounds[1:-1])))
        )
        offsets, earlier = np.append(0, np.cumsum(uses.sum(axis=0))), np.cumsum(uses, axis=0) - uses
        if len(tokens) <= _SORTED_AT_ONCE:
            return offsets, sort(0, words)
        shares = np.arange(0, len(tokens), max(_SORTED_AT_ONCE, -(-len(tokens) // _MOST_PASSES)))
        for low, high in pairwise(np.unique([*offsets.searchsorted(shares), words]).tolist()):
            positions = sort(low, high)
            for block in progress.blocks(len(positions), _TOKENS_A_STEP):
                spool.append(positions[block])
            del positions
        return offsets, spool.array()


@kernel
def add_counts(tokens: Ints, spans: Ints, counts: Ints) -> None:
    """Count the words in each span of positions. `np.bincount` would copy the tokens and hold the GIL."""
    for span in range(len(spans)):
        for position in range(spans[span, 0], spans[span, 1]):
            counts[tokens[position]] += 1


@kernel
def _sort_positions(tokens: Ints, first: int, last: int, low: int, cursors: Ints, positions: Ints) -> None:
    """Place the uses of the words that have a cursor: those from `low` on."""
    for position in range(first, last):
        word = np.uint32(tokens[position] - low)
        if word < len(cursors):
            positions[cursors[word]] = position
            cursors[word] += 1
