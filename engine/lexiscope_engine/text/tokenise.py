"""From documents to words and sentences.

The text is cut into chunks at white space. Each distinct chunk is split into words once, by Unicode's rules,
and a kernel then lays those words out along the whole text. Only the token ids are ever all in memory.
"""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

import numpy as np

from lexiscope_engine.compute.arrays import Bools, Ints
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.compute.parallel import in_threads
from lexiscope_engine.compute.simd import prefetch
from lexiscope_engine.compute.spill import Spool
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.annotated import Content
from lexiscope_engine.text.lexicon import ENDS, FLAGS, LENGTH, LOWER, NO_WORD, START, WORD
from lexiscope_engine.text.options import TextOptions
from lexiscope_engine.text.scanning import Scan
from lexiscope_engine.text.tokenised import Layer, TokenisedText

_CHUNKS_A_STEP = 1 << 20
_OPENING = 200_000
"""So many chunks show a long document's habits."""
_LOOK_BACK = 1000
"""Whether a sentence is open depends on the chunks before, so each step goes over a few again."""

_SIZE, _PIECES, _STOPS, _EDGES = range(4)
"""The traits of a chunk: its tokens, its pieces, its sentence ends, and the flags at its two edges."""


def tokenise(texts: Iterable[Content], options: TextOptions, progress: Progress) -> TokenisedText:
    with ExitStack() as spools:
        scan = Scan(options, spools)
        scan.read(texts, progress.part(0, 0.3))
        # The vocabulary is known before any token is written, so tokens get their final ids at once.
        vocabulary, offsets, pieces = scan.lexicon.ranked(scan.uses)
        traits = _traits(offsets, pieces)
        sizes = traits[:, _SIZE].copy()
        firsts, steps = scan.document_firsts, range(0, scan.found, _CHUNKS_A_STEP)
        habits = np.zeros((len(firsts) - 1, 2), np.bool_)

        def survey(first: int) -> int:
            """Note the habits of the documents that start in a step, and return its number of tokens."""
            low, high = firsts[:-1].searchsorted([first, first + _CHUNKS_A_STEP])
            chunks = scan.chunks(first, first + _CHUNKS_A_STEP + _OPENING)
            _find_habits(*chunks, firsts[low : high + 1] - first, traits, habits[low:high])
            return _sum_at(sizes, chunks.ids[:_CHUNKS_A_STEP])

        places = np.cumsum([0, *in_threads(survey, steps, progress.part(0.3, 0.5), "Finding sentences")])
        tokens, token_offsets = np.empty(places[-1], np.int32), np.full(len(firsts), places[-1])
        layers = scan.lexicon.layers()

        def lay_out(step: int) -> list[Ints]:
            """Write a step's tokens. Returns the positions that open sentences, and what lies beside them."""
            first, own = steps[step], tokens[places[step] : places[step + 1]]
            back = min(first, _LOOK_BACK)
            chunks = scan.chunks(first - back, first + _CHUNKS_A_STEP)
            fresh, high = firsts[:-1].searchsorted([first, first + _CHUNKS_A_STEP])
            low = max(fresh - 1, 0)
            starts, lengths, opens = (
                np.empty(len(own), np.uint32),
                np.empty(len(own), np.uint16),
                np.empty(len(own), np.bool_),
            )
            documents = firsts[low : high + 1] - (first - back), habits[low:high]
            _lay_out(
                *chunks, *documents, offsets, pieces, back, own, starts, lengths, opens, token_offsets[low:]
            )
            token_offsets[fresh:high] += places[step]
            ids = chunks.ids[back:]
            notes = (np.repeat(layer.ids[ids], sizes[ids]) for layer in layers.values())
            return [np.flatnonzero(opens) + places[step], starts, lengths, *notes]

        kinds: list[Any] = [np.int64, np.uint32, np.uint16, *(np.int32 for _ in layers)]
        outputs = [spools.enter_context(Spool(kind)) for kind in kinds]
        for arrays in in_threads(lay_out, range(len(steps)), progress.part(0.5, 1), "Finding sentences"):
            for spool, array in zip(outputs, arrays, strict=True):
                spool.append(array)
        openings, starts, lengths, *notes = outputs
        openings.append(places[-1:])
        sentence_offsets = openings.read(0, openings.size)
        return TokenisedText(
            vocabulary,
            tokens,
            sentence_offsets,
            np.searchsorted(sentence_offsets, token_offsets),
            scan.data.array(),
            scan.byte_offsets,
            starts.array(),
            lengths.array(),
            {name: Layer(layers[name].values, ids.array()) for name, ids in zip(layers, notes, strict=True)},
        )


def _traits(offsets: Ints, pieces: Ints) -> Ints:
    firsts, flags = offsets[:-1], pieces[:, FLAGS]
    traits = np.empty((len(firsts), 4), np.int32)
    traits[:, _SIZE] = np.add.reduceat(pieces[:, WORD] != NO_WORD, firsts, dtype=np.int32)
    traits[:, _PIECES] = np.diff(offsets)
    traits[:, _STOPS] = np.add.reduceat(flags & ENDS, firsts)
    traits[:, _EDGES] = flags[firsts] & LOWER | flags[offsets[1:] - 1] & ENDS
    return traits


@kernel
def _sum_at(values: Ints, places: Ints) -> int:
    summed = 0
    for place in places:
        summed += values[np.uint32(place)]
    return summed


@kernel
def _find_habits(
    chunk_ids: Ints, starts: Ints, breaks: Ints, firsts: Ints, traits: Ints, habits: Bools
) -> None:
    """Note whether each document's lines are wrapped, and whether its sentences open with capitals."""
    for document in range(len(habits)):
        begin = line_start = firsts[document]
        words = stops = stops_before_lower = full_lines = before = 0
        lines, widths, squares = 1, 0.0, 0.0
        for index in range(begin, min(firsts[document + 1], begin + _OPENING)):
            chunk = np.uint32(chunk_ids[index])
            words, stops = words + traits[chunk, _PIECES], stops + traits[chunk, _STOPS]
            stops_before_lower += (before & ENDS != 0) & (traits[chunk, _EDGES] & LOWER != 0)
            before = traits[chunk, _EDGES]
            if breaks[index] > 0 and index > begin:
                if breaks[index] == 1:
                    width = float(starts[index] - starts[line_start])
                    full_lines, widths, squares = full_lines + 1, widths + width, squares + width * width
                lines, line_start = lines + 1, index
        # Wrapped prose and verse have short lines and stops. Lines of one sentence each have a few stops too,
        # in questions and abbreviations, but their widths vary by more than a third.
        even = 9 * (full_lines * squares - widths * widths) <= widths * widths
        habits[document, 0] = stops * (20 if even else 3) >= lines and words <= 30 * lines
        habits[document, 1] = stops_before_lower * 3 < stops


@kernel
def _lay_out(
    chunk_ids: Ints,
    chunk_starts: Ints,
    breaks: Ints,
    document_firsts: Ints,
    habits: Bools,
    piece_offsets: Ints,
    pieces: Ints,
    first: int,
    tokens: Ints,
    starts: Ints,
    lengths: Ints,
    opens: Bools,
    token_offsets: Ints,
) -> None:
    """Write out the tokens of the chunks from `first` on, and mark in `opens` those that begin a sentence.

    `token_offsets` gets the place of each document that starts among them.
    """
    position = 0
    for document in range(len(habits)):
        begin, end = document_firsts[document], min(document_firsts[document + 1], len(chunk_ids))
        if begin >= first:
            token_offsets[document] = position
        wrapped, cased = habits[document, 0], habits[document, 1]
        ended, after_stop = True, False
        for index in range(max(begin, 0), end):
            chunk = chunk_ids[index]
            prefetch(piece_offsets, chunk_ids[min(index + 32, end - 1)], 0)
            prefetch(pieces, piece_offsets[chunk_ids[min(index + 16, end - 1)]], 0)
            ended |= breaks[index] > wrapped  # In wrapped prose, only a blank line ends a sentence.
            for piece in range(piece_offsets[chunk], piece_offsets[chunk + 1]):
                flags = pieces[piece, FLAGS]
                # Where sentences open with capitals, a stop before a small letter ends none: “Go!” he said.
                ended |= after_stop & (not (cased & (flags & LOWER != 0)))
                after_stop = flags & ENDS != 0
                if pieces[piece, WORD] != NO_WORD:
                    if index >= first:
                        tokens[position], opens[position] = pieces[piece, WORD], ended
                        starts[position] = chunk_starts[index] + pieces[piece, START]
                        lengths[position] = min(pieces[piece, LENGTH], 0xFFFF)
                        position += 1
                    ended = False
