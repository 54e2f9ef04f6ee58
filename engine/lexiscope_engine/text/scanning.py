"""The first pass over documents: their text and its numbered chunks go to spools, a batch at a time."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexiscope_engine.compute.arrays import Ints
from lexiscope_engine.compute.spill import Spool
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.annotated import Annotated, Content, Prose, Token, blocks_of
from lexiscope_engine.text.chunks import PADDING, Chunks, ChunkTable, check_forms
from lexiscope_engine.text.lexicon import Lexicon
from lexiscope_engine.text.options import TextOptions
from lexiscope_engine.text.tokenised import add_counts
from lexiscope_engine.text.unspaced import unspaced_boundaries

_BYTES_A_BATCH = 4 << 20
_TOKENS_A_BATCH = 1 << 18
_CHUNKS_IN_MEMORY = 24_000_000
_CHUNKS_A_SPLIT = 4096
_SPLITS_A_BATCH = 8
"""Splitting is slow, so most of a flood of new chunks waits. Too many are then refused before it is done."""
_WHITE_SPACE = bytes(range(33))
_NEW_LINE = Token("\n", space_after=False)
MAX_TEXT_BYTES = 4_000_000_000


def check_text_size(size: int) -> None:
    if size > MAX_TEXT_BYTES:
        raise LexiscopeError(f"A corpus can hold {MAX_TEXT_BYTES / 1e9:g} GB of text. Choose fewer files.")


@dataclass
class _Batch:
    """Some documents of one kind, plain or annotated. The first and the last may be parts."""

    data: bytearray = field(default_factory=bytearray)
    ends: list[int] = field(default_factory=list)
    """Where in `data` documents end."""
    tokens: list[int] = field(default_factory=list)
    """The numbers of an annotated source's tokens."""


class _Cut(NamedTuple):
    batch: _Batch
    chunks: Chunks
    new: bytes
    """The chunks not seen before, parted by spaces."""


class Scan:
    """While the caller's thread reads, spools and splits new chunks into words, another cuts the text."""

    def __init__(self, options: TextOptions, spools: ExitStack) -> None:
        self._options, self.lexicon = options, Lexicon(options)
        self.data = spools.enter_context(Spool(np.uint8))
        self._ids = spools.enter_context(Spool(np.int32, _CHUNKS_IN_MEMORY))
        """Until the chunks are all known, token t of the annotated sources goes by the number ~t."""
        self._starts = spools.enter_context(Spool(np.uint32, _CHUNKS_IN_MEMORY))
        self._breaks = spools.enter_context(Spool(np.uint8, _CHUNKS_IN_MEMORY))
        self._offsets = [np.zeros((2, 1), np.int64)]
        """The first byte and the first chunk of each document."""
        self._distinct = 0
        self._uses: NDArray[np.int64] = np.zeros(0, np.int64)
        self._tokens: defaultdict[Token, int] = defaultdict(count(1).__next__, {_NEW_LINE: 0})
        self._written: list[bytes] = []
        self._token_uses = self._uses.copy()

    def read(self, texts: Iterable[Content], progress: Progress) -> None:
        table, waiting = ChunkTable(), deque[bytes]()
        new_chunks: deque[list[str]] = deque()

        def keep(cut: _Cut) -> None:
            self._spool(cut)
            waiting.extend(filter(None, [cut.new]))

        def split(most: int) -> None:
            for _ in range(most):
                if waiting and not new_chunks:
                    chunks = waiting.popleft().decode().split(" ")
                    new_chunks.extend(chunks[at] for at in progress.blocks(len(chunks), _CHUNKS_A_SPLIT))
                if new_chunks:
                    self.lexicon.add(new_chunks.popleft(), progress)

        with ThreadPoolExecutor(1, "lexiscope-worker") as thread:
            cutting: deque[Future[_Cut]] = deque()
            for batch in self._batches(texts, progress):
                cutting.append(thread.submit(self._cut, batch, table, progress))
                while cutting and (len(cutting) > 2 or cutting[0].done() or progress.threads == 1):
                    keep(cutting.popleft().result())
                split(_SPLITS_A_BATCH)
            for each in cutting:
                keep(each.result())
        self._distinct, left = table.distinct, len(waiting)
        del table
        while waiting or new_chunks:
            progress.report("Finding words", 1 - len(waiting) / max(left, 1))
            split(1)
        if self._written:
            self.lexicon.add_tokens(list(self._tokens), progress)

    @property
    def found(self) -> int:
        """The number of chunks in the text."""
        return self._ids.size

    @property
    def uses(self) -> Ints:
        """How often each distinct chunk occurs."""
        return np.concatenate([self._uses[: self._distinct], self._token_uses[: len(self._written)]])

    @property
    def byte_offsets(self) -> NDArray[np.int64]:
        return np.concatenate([each[0] for each in self._offsets])

    @property
    def document_firsts(self) -> Ints:
        """The first chunk of each document, and the number of them all."""
        return np.concatenate([each[1] for each in self._offsets])

    def chunks(self, first: int, last: int) -> Chunks:
        ids = self._ids.read(first, last)
        if self._written:
            ids = np.where(ids < 0, self._distinct + ~ids, ids)
        return Chunks(ids, self._starts.read(first, last), self._breaks.read(first, last))

    def _batches(self, texts: Iterable[Content], progress: Progress) -> Iterator[_Batch]:
        batch, full = _Batch(), _BYTES_A_BATCH
        for text in texts:
            progress.check()
            if batch.data and isinstance(text, Annotated) != bool(batch.tokens):
                yield batch
                batch = _Batch()
            if isinstance(text, Annotated):
                for sentence in filter(None, text.sentences):
                    self._write(sentence, batch)
                    if len(batch.tokens) >= _TOKENS_A_BATCH:
                        progress.check()
                        yield batch
                        batch = _Batch()
            else:
                for block in _blocks(text):
                    progress.check()
                    batch.data += block.encode(errors="replace")
                    if len(batch.data) >= full:
                        check_text_size(len(batch.data))
                        # The last chunk may go on, and the line breaks before it belong with it.
                        space = max(batch.data.rfind(b" "), batch.data.rfind(b"\n"), 0)
                        cut = max([len(batch.data[:space].rstrip(_WHITE_SPACE)), *batch.ends[-1:]])
                        rest = _Batch(batch.data[cut:])
                        del batch.data[cut:]
                        yield batch
                        batch, full = rest, max(_BYTES_A_BATCH, 2 * len(rest.data))
            batch.ends.append(len(batch.data))
        yield batch

    def _write(self, sentence: Sequence[Token], batch: _Batch) -> None:
        """Add a sentence of an annotated source, as one line of text."""
        numbers = [*map(self._tokens.__getitem__, sentence[:-1]), self._tokens[sentence[-1].joined()], 0]
        if new := len(self._tokens) - len(self._written):
            check_forms(len(self._tokens))
            tokens = reversed(list(islice(reversed(self._tokens), new)))
            self._written += [
                (each.form + " " * each.space_after).encode(errors="replace") for each in tokens
            ]
        batch.tokens += numbers
        batch.data += b"".join(map(self._written.__getitem__, numbers))

    def _cut(self, batch: _Batch, table: ChunkTable, progress: Progress) -> _Cut:
        progress.check()
        size, new = len(batch.data), b""
        batch.data += bytes(PADDING)
        data, ends = np.frombuffer(batch.data, np.uint8), np.array([*batch.ends, size])
        if batch.tokens:
            numbers = np.array(batch.tokens, np.int32)
            sizes = np.fromiter(map(len, map(self._written.__getitem__, batch.tokens)), np.uint32)
            chunks = Chunks(~numbers, np.cumsum(sizes, dtype=np.uint32) - sizes, (numbers == 0) * np.uint8(2))
            self._token_uses = _counted(numbers, len(self._written), self._token_uses)
        else:
            words = ends[:0] if self._options.already_split else unspaced_boundaries(data, ends, progress)
            chunks, new = table.scan(data, np.sort(np.concatenate([ends, words]), kind="stable"))
            self._uses = _counted(chunks.ids, table.distinct, self._uses)
        return _Cut(batch, chunks, new)

    def _spool(self, cut: _Cut) -> None:
        data, chunks = np.frombuffer(cut.batch.data, np.uint8)[:-PADDING], cut.chunks
        check_text_size(self.data.size + len(data))
        ends = np.array(cut.batch.ends, np.int64)
        firsts = chunks.starts.searchsorted(ends.astype(np.uint32))
        self._offsets.append(np.array([self.data.size + ends, self.found + firsts]))
        self._ids.append(chunks.ids)
        self._starts.append(chunks.starts + np.uint32(self.data.size))
        self._breaks.append(chunks.breaks)
        self.data.append(data)


def _blocks(text: Prose) -> Iterator[str]:
    for block in blocks_of(text):
        for start in range(0, len(block), _BYTES_A_BATCH):
            yield block[start : start + _BYTES_A_BATCH]


def _counted(ids: Ints, distinct: int, uses: NDArray[np.int64]) -> NDArray[np.int64]:
    """Add to the uses so far, making room for them first."""
    if distinct > len(uses):
        uses = np.concatenate([uses, np.zeros(distinct, np.int64)])
    add_counts(ids, np.array([[0, len(ids)]]), uses)
    return uses
