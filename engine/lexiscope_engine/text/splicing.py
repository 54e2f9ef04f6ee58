"""New texts made of parts of old ones. Token ids are copied and renumbered; nothing is tokenised again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexiscope_engine.compute.arrays import Ints, ranges
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.compute.spill import Spool, page_out
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.scanning import check_text_size
from lexiscope_engine.text.tokenised import LAYERS, Layer, TokenisedText, tally
from lexiscope_engine.text.vocabulary import Vocabulary

_AT_ONCE = 1 << 22
_SPACE, _LINE_FEED = 32, 10
_STOPS = tuple(b".!?")


@dataclass(frozen=True)
class Excerpt:
    """Some documents of a text, less some of their sentences. Both are numbers in rising order."""

    text: TokenisedText
    documents: Ints
    without: Ints = field(default_factory=lambda: np.empty(0, np.int64))


@dataclass(frozen=True)
class _Runs:
    """The stretches of an array that are kept."""

    starts: Ints
    stops: Ints

    @classmethod
    def of(cls, offsets: Ints, documents: Ints, gap_starts: Ints, gap_stops: Ints) -> "_Runs":
        starts, stops = [offsets[documents], gap_stops], [offsets[documents + 1], gap_starts]
        return cls(np.sort(np.concatenate(starts)), np.sort(np.concatenate(stops)))

    @property
    def size(self) -> int:
        return int((self.stops - self.starts).sum())

    def shifts(self) -> Ints:
        """Return how far each run moves when the gaps are closed."""
        return np.cumsum(self.stops - self.starts) - self.stops

    def moved(self, places: Ints) -> Ints:
        """Return where places in the runs, or at their ends, come to lie."""
        moved: Ints = places + self.shifts()[self.starts.searchsorted(places, "right") - 1]
        return moved

    def blocks(self, progress: Progress) -> Iterator[tuple[slice, "_Runs"]]:
        """Yield a few million items at a time: which runs they lie in, and those runs cut to fit."""
        ends = np.cumsum(self.stops - self.starts)
        for low in progress.each("Copying the text", range(0, self.size, _AT_ONCE)):
            high = min(low + _AT_ONCE, ends[-1])
            first, last = ends.searchsorted([low, high - 1], "right")
            starts, stops = self.starts[first : last + 1].copy(), self.stops[first : last + 1].copy()
            starts[0] = stops[0] - (ends[first] - low)
            stops[-1] -= ends[last] - high
            yield slice(first, last + 1), _Runs(starts, stops)

    def take(self, array: NDArray[Any]) -> NDArray[Any]:
        taken = np.empty(self.size, array.dtype)
        _copy_runs(array, self.starts, self.stops, taken)
        page_out(array)
        return taken


def splice(excerpts: Sequence[Excerpt], progress: Progress) -> TokenisedText:
    """Return the excerpts end to end, with one vocabulary in order of frequency."""
    runs = [_runs(excerpt) for excerpt in excerpts]
    check_text_size(sum(of_bytes.size for _, of_bytes in runs))
    tokens = np.empty(sum(of_tokens.size for of_tokens, _ in runs), np.int32)
    words: dict[str, int] = defaultdict(count().__next__)
    names = [name for name in LAYERS if any(name in excerpt.text.layers for excerpt in excerpts)]
    values: dict[str, dict[str, int]] = {name: defaultdict(count(1).__next__, {"": 0}) for name in names}
    sentence_offsets, token_offsets, byte_offsets = [], [], []
    with ExitStack() as stack:
        data = stack.enter_context(Spool(np.uint8))
        starts, lengths = stack.enter_context(Spool(np.uint32)), stack.enter_context(Spool(np.uint16))
        notes = {name: stack.enter_context(Spool(np.int32)) for name in names}
        for (excerpt, share), (of_tokens, of_bytes) in zip(progress.parts(excerpts), runs, strict=True):
            text, documents = excerpt.text, excerpt.documents
            sentences = ranges(text.document_offsets[documents], text.document_offsets[documents + 1])
            sentences = np.delete(sentences, sentences.searchsorted(excerpt.without))
            sentence_offsets.append(starts.size + of_tokens.moved(text.sentence_offsets[sentences]))
            token_offsets.append(starts.size + of_tokens.moved(text.token_offsets[documents]))
            byte_offsets.append(data.size + of_bytes.moved(text.byte_offsets[documents]))
            word_ids, shifts = (
                _numbered(text.vocabulary.words, words, progress),
                of_bytes.shifts() + data.size,
            )
            note_ids = {
                name: _numbered(each.values, values[name], progress) for name, each in text.layers.items()
            }
            for which, some in of_tokens.blocks(share.part(0, 0.7)):
                tokens[starts.size : starts.size + some.size] = word_ids[some.take(text.tokens)]
                starts.append(some.take(text.starts) + np.repeat(shifts[which], some.stops - some.starts))
                lengths.append(some.take(text.lengths))
                for name, spool in notes.items():
                    layer = text.layers.get(name)
                    spool.append(note_ids[name][some.take(layer.ids)] if layer else np.zeros(some.size))
            for _, some in of_bytes.blocks(share.part(0.7, 1)):
                data.append(some.take(text.data))
        openings = np.concatenate([*sentence_offsets, [len(tokens)]])
        return TokenisedText(
            renumber(tokens, words, progress),
            tokens,
            openings,
            openings.searchsorted(np.concatenate([*token_offsets, [len(tokens)]])),
            data.array(),
            np.concatenate([*byte_offsets, [data.size]]),
            starts.array(),
            lengths.array(),
            {name: Layer(tuple(values[name]), spool.array()) for name, spool in notes.items()},
        )


def _runs(excerpt: Excerpt) -> tuple[_Runs, _Runs]:
    """Return the tokens and the bytes that are kept. Run r of the one lies in run r of the other."""
    text = excerpt.text
    firsts, lasts = text.sentence_offsets[excerpt.without], text.sentence_offsets[excerpt.without + 1]
    homes = text.document_of(firsts)
    opening, closing = text.byte_offsets[homes], text.byte_offsets[homes + 1]
    for edges, positions, ends in ((opening, firsts, homes), (closing, lasts, homes + 1)):
        inner = positions != text.token_offsets[ends]
        edges[inner] = _sentence_edges(text.data, text.starts, text.lengths, positions[inner])
    return (
        _Runs.of(text.token_offsets, excerpt.documents, firsts, lasts),
        _Runs.of(text.byte_offsets, excerpt.documents, opening, closing),
    )


def _numbered(items: Sequence[str], numbers: dict[str, int], progress: Progress) -> NDArray[np.int32]:
    """Return each item's number in a table that numbers whatever is new to it."""
    blocks = (map(numbers.__getitem__, items[block]) for block in progress.blocks(len(items), 1 << 16))
    return np.concatenate([np.fromiter(block, np.int32) for block in blocks])


def renumber(tokens: Ints, words: Iterable[str], progress: Progress) -> Vocabulary:
    """Number the words that are left by their frequency, rewriting `tokens`."""
    words = tuple(words)
    counts = tally(tokens, len(words), progress)
    order = np.argsort(-counts, kind="stable")
    ranks = np.argsort(order).astype(np.int32)
    for block in progress.blocks(len(tokens), _AT_ONCE):
        tokens[block] = ranks[tokens[block]]
    return Vocabulary(words, counts).take(order[: np.count_nonzero(counts)])


@kernel
def _copy_runs(array: Ints, starts: Ints, stops: Ints, taken: Ints) -> None:
    place = 0
    for run in range(len(starts)):
        source, target = array[starts[run] : stops[run]], taken[place:]
        for index in range(len(source)):
            target[index] = source[index]
        place += len(source)


@kernel
def _sentence_edges(data: Ints, starts: Ints, lengths: Ints, positions: Ints) -> Ints:
    """Return the byte at which the sentence that opens at each position begins.

    That is after the stop or line break before it and the white space after those, and so before any
    quotation mark or uncounted word of its own.
    """
    edges = np.empty(len(positions), np.int64)
    for index, position in enumerate(positions):
        byte, first = np.int64(starts[position - 1]) + lengths[position - 1], np.int64(starts[position])
        while byte < first and data[byte] != _LINE_FEED and data[byte] not in _STOPS:
            byte += 1
        while byte < first and data[byte] > _SPACE:
            byte += 1
        while byte < first and data[byte] <= _SPACE:
            byte += 1
        edges[index] = byte
    return edges
