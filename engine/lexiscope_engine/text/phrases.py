"""Joins words that keep coming together into one token: united_states, secretary_of_state.

A candidate is two content words, with up to two function words and no punctuation between them. It is joined
if it is frequent, and its normalised PMI (Bouma 2009) is high. A second round lets phrases grow.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexiscope_engine.compute.arrays import Bools, Floats, Ints
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.compute.spill import Spool, page_out
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.options import ANY_NUMBER, NUMBER, TextOptions
from lexiscope_engine.text.splicing import renumber
from lexiscope_engine.text.tokenised import Layer, TokenisedText, tally

_ROUNDS = 2
_BLOCK, _TOKENS_A_PILE = 1 << 20, 20_000_000
# A candidate is packed into one integer: its first word, two function words (0 for none), and its last word.
_WORD_BITS, _LINK_BITS = 21, 10
_CONTENT, _UNUSABLE = 0, -1
_SPACE, _HYPHEN = 32, 45


def join_phrases(text: TokenisedText, options: TextOptions, progress: Progress) -> TokenisedText:
    """Return the text with its phrases joined, if the options ask. A phrase's span covers all its words."""
    for _ in progress.each("Finding phrases", range(_ROUNDS if options.phrases else 0)):
        text = _join_once(text, options, progress)
    return text


def _join_once(text: TokenisedText, options: TextOptions, progress: Progress) -> TokenisedText:
    words, counts = text.vocabulary.words, tally(text.tokens, len(text.vocabulary))
    roles, links = _roles(words, counts, options)
    found, together = _count_candidates(text, roles, options.phrase_count, progress)
    first, last = found >> (_WORD_BITS + 2 * _LINK_BITS), found % (1 << _WORD_BITS)
    strength = _normalised_pmi(together, counts[first], counts[last], len(text.tokens))
    strong = strength >= options.phrase_strength
    found, strength = found[strong], strength[strong]
    if not len(found):
        return text

    # A phrase may be spelt like a word already there, and then it is that word.
    ids = {word: index for index, word in enumerate(words)}
    parts = [_unpack(key, words, links) for key in found.tolist()]
    phrase_ids = np.array([ids.setdefault("_".join(phrase), len(ids)) for phrase in parts], np.int32)
    sizes = np.array([len(phrase) for phrase in parts])
    joined, offsets = np.empty_like(text.tokens), np.zeros_like(text.sentence_offsets)
    with ExitStack() as stack:
        arrays: list[NDArray[Any]] = [
            text.starts,
            text.lengths,
            *(layer.ids for layer in text.layers.values()),
        ]
        spools = [stack.enter_context(Spool(array.dtype.type)) for array in arrays]
        for sentences, span, within, keys in _candidates(text, roles, progress):
            tokens, starts, lengths = (array[span].copy() for array in (text.tokens, *arrays[:2]))
            _join(keys, found, strength, phrase_ids, sizes, tokens, starts, lengths, within)
            written, size = offsets[sentences.start], within[-1]
            joined[written : written + size], offsets[sentences] = tokens[:size], written + within
            kept = [starts[:size], lengths[:size]]
            if text.layers:
                firsts = span.start + text.starts[span].searchsorted(starts[:size])
                single = lengths[:size] == text.lengths[firsts]  # The source says nothing of a phrase.
                kept += [layer.ids[firsts] * single for layer in text.layers.values()]
            for spool, values in zip(spools, kept, strict=True):
                spool.append(values)
        starts, lengths, *layer_ids = (spool.array() for spool in spools)

    joined = joined[: offsets[-1]]
    return TokenisedText(
        renumber(joined, ids, progress),
        joined,
        offsets,
        text.document_offsets,
        text.data,
        text.byte_offsets,
        starts,
        lengths,
        {
            name: Layer(layer.values, each)
            for (name, layer), each in zip(text.layers.items(), layer_ids, strict=True)
        },
    )


def _candidates(
    text: TokenisedText, roles: Ints, progress: Progress
) -> Iterator[tuple[slice, slice, Ints, Ints]]:
    """Yield blocks of sentences: the places of their offsets and tokens, the offsets within, and the keys."""
    offsets = text.sentence_offsets
    cuts = np.union1d(offsets.searchsorted(np.arange(0, offsets[-1], _BLOCK)), [len(offsets) - 1])
    for first, last in pairwise(cuts.tolist()):
        progress.check()
        span, within = slice(offsets[first], offsets[last]), offsets[first : last + 1] - offsets[first]
        keys = np.full(within[-1], -1, np.int64)
        _find_candidates(
            text.tokens[span], within, text.data, text.starts[span], text.lengths[span], roles, keys
        )
        yield slice(first, last + 1), span, within, keys
        page_out(text.data, text.starts, text.lengths)


def _count_candidates(text: TokenisedText, roles: Ints, least: int, progress: Progress) -> tuple[Ints, Ints]:
    """Return the frequent candidates in order, and how often each occurs.

    They are dealt into piles by their keys, since sorting them all at once would fill the memory.
    """
    with ExitStack() as stack:
        count = len(text.tokens) // _TOKENS_A_PILE + 1
        piles = [stack.enter_context(Spool(np.int64, _BLOCK)) for _ in range(count)]
        for *_, keys in _candidates(text, roles, progress):
            keys = keys[keys >= 0]
            homes = (keys % count).astype(np.uint8)
            for number, pile in enumerate(piles):
                pile.append(keys[homes == number])
        counted = []
        for pile in piles:
            progress.check()
            counted.append(_frequent(np.sort(pile.read(0, pile.size)), least))
    found, together = map(np.concatenate, zip(*counted, strict=True))
    order = np.argsort(found)
    return found[order], together[order]


def _normalised_pmi(together: Ints, first: Ints, last: Ints, total: int) -> Floats:
    """Return log(P(a,b) / P(a)P(b)) / −log P(a,b): 0 for chance, 1 for words that never part."""
    joint = together / total
    strength: Floats = np.log(joint / (first / total * last / total)) / -np.log(joint)
    return strength


def _roles(words: tuple[str, ...], counts: Ints, options: TextOptions) -> tuple[Ints, list[str]]:
    """Return each word's role (content, unusable, or its place among the function words), and those."""
    roles, links = np.full(len(words), _UNUSABLE, np.int64), [""]
    for index in np.flatnonzero(counts[: 1 << _WORD_BITS] >= options.phrase_count).tolist():
        word = words[index]
        if options.is_function_word(word):
            if len(links) < 1 << _LINK_BITS:
                roles[index] = len(links)
                links.append(word)
        elif word != ANY_NUMBER and not NUMBER.fullmatch(word):
            roles[index] = _CONTENT
    return roles, links


def _frequent(keys: Ints, least: int) -> tuple[Ints, Ints]:
    """Return the candidates that occur at least so often among sorted keys, and how often."""
    opens: Bools = np.ones(len(keys), np.bool_)
    opens[1:] = keys[1:] != keys[:-1]
    firsts = np.flatnonzero(opens)
    together = np.diff(firsts, append=len(keys))
    return keys[firsts[together >= least]], together[together >= least]


def _unpack(key: int, words: tuple[str, ...], links: list[str]) -> list[str]:
    key, last = divmod(key, 1 << _WORD_BITS)
    first, between = divmod(key, 1 << 2 * _LINK_BITS)
    return [words[first], *(links[link] for link in divmod(between, 1 << _LINK_BITS) if link), words[last]]


@kernel
def _find_candidates(
    tokens: Ints, offsets: Ints, data: Ints, starts: Ints, lengths: Ints, roles: Ints, keys: Ints
) -> None:
    """Note in `keys` the candidate that opens at each position."""
    for sentence in range(len(offsets) - 1):
        opening, between = -1, 0
        for position in range(offsets[sentence], offsets[sentence + 1]):
            if opening >= 0:
                gap = np.int64(starts[position - 1]) + lengths[position - 1]
                for byte in range(gap, starts[position]):
                    if data[byte] > _SPACE and not (data[byte] == _HYPHEN and starts[position] == gap + 1):
                        opening = -1
            role = roles[tokens[position]]
            if role == _CONTENT:
                if opening >= 0:
                    key = np.int64(tokens[opening]) << 2 * _LINK_BITS | between
                    keys[opening] = key << _WORD_BITS | tokens[position]
                opening, between = position, 0
            elif role == _UNUSABLE or position - opening > 2:
                opening = -1
            else:
                between = between << _LINK_BITS | role


@kernel
def _lookup(found: Ints, key: int) -> int:
    index = int(np.searchsorted(found, key)) if key >= 0 else len(found)
    return index if index < len(found) and found[index] == key else -1


@kernel
def _join(
    keys: Ints,
    found: Ints,
    strength: Floats,
    phrase_ids: Ints,
    sizes: Ints,
    tokens: Ints,
    starts: Ints,
    lengths: Ints,
    offsets: Ints,
) -> None:
    """Rewrite the tokens in place. Of two phrases that share a word, the stronger is joined."""
    position = written = 0
    for sentence in range(1, len(offsets)):
        while position < offsets[sentence]:
            word, last, phrase = tokens[position], position, _lookup(found, keys[position])
            if phrase >= 0:
                rival = _lookup(found, keys[position + sizes[phrase] - 1])
                if rival < 0 or strength[rival] <= strength[phrase]:
                    word, last = phrase_ids[phrase], position + sizes[phrase] - 1
            length = min(np.int64(starts[last]) + lengths[last] - starts[position], 0xFFFF)
            tokens[written], starts[written], lengths[written] = word, starts[position], length
            position, written = last + 1, written + 1
        offsets[sentence] = written
