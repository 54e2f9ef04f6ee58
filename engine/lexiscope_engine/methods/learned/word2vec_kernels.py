"""The steps of word2vec with negative sampling.

A word has an input vector v and an output vector u. For a prediction h of a centre word o, against some
negatives k, the loss is  -log σ(u_o · h) - Σ_k log σ(-u_k · h).  A negative that is o itself is left out.

Matrices come from `simd.aligned_zeros`. Steps work in place, and return the loss before the step. Rare words'
rows are far away in memory, so a step sends for those of the next: its words, and the `upcoming` negatives.
"""

from typing import NamedTuple

import numpy as np

from lexiscope_engine.compute.arrays import Floats, Ints
from lexiscope_engine.compute.kernels import bare_kernel, inner_kernel
from lexiscope_engine.compute.registers import HEIGHT, STRIP, WIDTH
from lexiscope_engine.compute.simd import (
    Vector,
    add_tile,
    aligned_zeros,
    exp,
    fold,
    if_positive,
    load,
    load_strip,
    load_tile,
    locate,
    log1p,
    numbers,
    prefetch,
    prefetch_strip,
    prefetch_tile,
    splat,
    spread,
    store,
    store_strip,
    store_tile,
    strip_of,
    tile_of,
    total,
    totals,
)

_FIRST_ROWS = np.arange(HEIGHT, dtype=np.int32)
_FIRST_LANE = np.eye(1, WIDTH, dtype=np.float32)


class Text(NamedTuple):
    tokens: Ints
    """Each token's row of the matrices."""
    windows: Ints
    """For each token, how many before it and how many after it are its context."""
    reach: int
    """The most that these can be."""


class Scratch(NamedTuple):
    """Working space for one thread's steps."""

    vectors: Floats
    """Copies of the vectors that a step reads after it has begun to change them."""
    errors: Floats
    places: Ints
    words: Ints


def new_scratch(window: int, negatives: int, dimensions: int) -> Scratch:
    rows = max(2 * window, HEIGHT + negatives)
    return Scratch(
        aligned_zeros(rows, dimensions), aligned_zeros(rows, WIDTH), *np.zeros((2, rows), np.int32)
    )


@inner_kernel
def _token(text: Text, place: int) -> int:
    return int(text.tokens[np.uint64(min(place, len(text.tokens) - 1))])


@inner_kernel
def _context_size(text: Text, centre: int) -> int:
    return int(text.windows[np.uint64(centre), 0]) + int(text.windows[np.uint64(centre), 1])


@inner_kernel
def _context_word(text: Text, centre: int, n: int) -> int:
    place = centre - np.int64(text.windows[np.uint64(centre), 0]) + n
    return int(text.tokens[np.uint64(place + (place >= centre))])


@inner_kernel
def _other_than(words: Vector, word: int) -> Vector:
    """Return 1 in each lane that holds a word, unless it is this one."""
    return if_positive((words + 1) * (words - word) * (words - word), 1, 0)


@inner_kernel
def _error(score: Vector, label: Vector) -> tuple[Vector, Vector]:
    """Return how the loss falls as u · h rises, and the loss. A label is 1 for o, -1 for k, or else 0."""
    margin = label * score
    # σ(-margin) and -log σ(margin), in forms that cannot overflow.
    odds = exp(if_positive(margin, 0 - margin, margin))
    loss = log1p(odds) - if_positive(margin, 0, margin)
    return label * if_positive(margin, odds, 1) / (1 + odds), label * label * loss


@inner_kernel
def _skipgram_step(
    inputs: Floats,
    outputs: Floats,
    text: Text,
    centre: int,
    negatives: Ints,
    upcoming: Ints,
    rate: float,
    scratch: Scratch,
) -> float:
    """Learn from one window, in which each context word's v is a prediction of the centre word.

    Over a text, these are the same pairs as when each centre word predicts its context. Taken this way
    round, as in the original program, a window's pairs can share their targets, which fill a tile.
    """
    h, errors, context, targets = scratch
    size, columns, loss = _context_size(text, centre), range(0, inputs.shape[1], WIDTH), splat(0)
    targets, targets[0] = targets[: 1 + len(negatives)], _token(text, centre)
    for k in range(len(negatives)):
        targets[1 + k] = negatives[k]
    for first in range(0, len(targets), HEIGHT):
        u_rows, upcoming_rows = locate(outputs, targets, first), locate(outputs, upcoming, first)
        labels = load(_FIRST_LANE, 0, 0) * int(first == 0) - _other_than(numbers(targets, first), targets[0])
        for n in range(size):
            word = context[n] = _context_word(text, centre, n)
            products = tile_of(0)
            for column in columns:
                v = load(h, n, column) if first else load(inputs, word, column)
                products += load_tile(u_rows, column) * v
                store(h, n, column, v)
            store(errors, n, 0, totals(products))
        for n in range(size):
            error, lost = _error(load(errors, n, 0), labels)
            store(errors, n, 0, rate * error)
            loss += lost
        next_input, next_output = _token(text, centre + text.reach + 1), _token(text, centre + 1)
        for column in columns:
            prefetch(inputs, next_input, column)
            prefetch(outputs, next_output, column)
            prefetch_tile(upcoming_rows, column)
            u, u_change = load_tile(u_rows, column), tile_of(0)
            for n in range(size):
                step = spread(errors, n, 0)
                u_change += step * load(h, n, column)
                store(inputs, context[n], column, load(inputs, context[n], column) + fold(step * u))
            add_tile(u_rows, column, u_change)
    return float(total(loss))


@inner_kernel
def _cbow_step(
    inputs: Floats,
    outputs: Floats,
    text: Text,
    centres: Ints,
    negatives: Ints,
    upcoming: Ints,
    rate: float,
    scratch: Scratch,
) -> float:
    """Learn from a tile of windows. In each, the mean v of the context is a prediction of the centre word.

    As in the original program, each context word moves by the whole change to the mean, not by its share.
    """
    h, words, strips = scratch.vectors, scratch.words[: len(centres)], range(0, inputs.shape[1], STRIP)
    for column in strips:
        for n in range(len(centres)):
            centre, summed = centres[n], strip_of(0)
            size, words[n] = _context_size(text, centre), _token(text, centre)
            prefetch_strip(inputs, _token(text, centre + text.reach + 1), column)
            for place in range(size):
                summed += load_strip(inputs, _context_word(text, centre, place), column)
            store_strip(h, n, column, summed * (np.float32(1) / np.float32(size)))
    loss = _predict(outputs, words, negatives, upcoming, rate, scratch)
    for column in strips:
        for n in range(len(centres)):
            centre, change = centres[n], load_strip(h, n, column)
            prefetch_strip(outputs, _token(text, centre + 1), column)
            for place in range(_context_size(text, centre)):
                word = _context_word(text, centre, place)
                store_strip(inputs, word, column, load_strip(inputs, word, column) + change)
    return loss


@inner_kernel
def _predict(
    outputs: Floats, words: Ints, negatives: Ints, upcoming: Ints, rate: float, scratch: Scratch
) -> float:
    """Let the first of `scratch.vectors` predict these words. Each is replaced by its own change."""
    vectors, errors = scratch.vectors, scratch.errors
    columns, loss = range(0, outputs.shape[1], WIDTH), splat(0)
    h_rows, true_rows, true = locate(vectors, _FIRST_ROWS, 0), locate(outputs, words, 0), len(negatives)
    for k in range(len(negatives)):
        products, negative, next_negative = tile_of(0), negatives[k], upcoming[k]
        for column in columns:
            prefetch(outputs, next_negative, column)
            u = load(outputs, negative, column)
            products += load_tile(h_rows, column) * u
            store(vectors, HEIGHT + k, column, u)
        store(errors, k, 0, totals(products))
    products, truths = tile_of(0), numbers(words, 0)
    for column in columns:
        products += load_tile(h_rows, column) * load_tile(true_rows, column)
    store(errors, true, 0, totals(products))
    for k in range(true + 1):
        labels = _other_than(truths, -1) if k == true else 0 - _other_than(truths, negatives[k])
        error, lost = _error(load(errors, k, 0), labels)
        store(errors, k, 0, rate * error)
        loss += lost
    for column in columns:
        h, step = load_tile(h_rows, column), spread(errors, true, 0)
        h_change = step * load_tile(true_rows, column)
        add_tile(true_rows, column, step * h)
        for k in range(len(negatives)):
            step = spread(errors, k, 0)
            h_change += step * load(vectors, HEIGHT + k, column)
            store(outputs, negatives[k], column, load(outputs, negatives[k], column) + fold(step * h))
        store_tile(h_rows, column, h_change)
    return float(total(loss))


@bare_kernel
def train_part(
    cbow: bool,
    inputs: Floats,
    outputs: Floats,
    text: Text,
    negatives: Ints,
    rates: tuple[float, float],
    scratch: Scratch,
) -> tuple[float, int]:
    """Step through a text's windows. Returns the summed loss and the number of predictions.

    Of n rows of `negatives`, each serves every nth window: at most `HEIGHT`, too far apart to be alike.
    """
    loss, predictions, rows = 0.0, 0, len(negatives)
    for row in range(rows):
        drawn, upcoming = negatives[row], negatives[min(row + 1, rows - 1)]
        rate, count = rates[0] + (rates[1] - rates[0]) * row / rows, 0
        for centre in range(row, len(text.tokens), rows):
            size = _context_size(text, centre)
            if cbow:
                scratch.places[count], count = centre, count + (size > 0)
            elif size:
                loss += _skipgram_step(inputs, outputs, text, centre, drawn, upcoming, rate, scratch)
                predictions += size
        if count:
            loss += _cbow_step(inputs, outputs, text, scratch.places[:count], drawn, upcoming, rate, scratch)
            predictions += count
    return loss, predictions
