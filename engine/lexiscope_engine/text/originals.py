"""A tokenised document as it came, so that it can be counted again with other options."""

import re
from collections.abc import Iterator
from itertools import repeat

from lexiscope_engine.text.annotated import Annotated, Content, Token
from lexiscope_engine.text.tokenised import LAYERS, TokenisedText

_UNCOUNTED = re.compile(r"(\n|\w+(?:['’.,-]\w+)*|\S)( ?)")


def original(text: TokenisedText, document: int) -> Content:
    """Return a document with its source's lemmas and tags. Words that were not counted have lost theirs."""
    first, last = text.token_offsets[document : document + 2].tolist()
    if any(layer.ids[first:last].any() for layer in text.layers.values()):
        return Annotated(_sentences(text, document))
    return text.document_blocks(document)


def _sentences(text: TokenisedText, document: int) -> Iterator[list[Token]]:
    """An annotated source was written out a sentence a line."""
    sentence: list[Token] = []
    for token in _tokens(text, document):
        if token.form == "\n":
            yield sentence
            sentence = []
        else:
            sentence.append(token)
    yield sentence


def _tokens(text: TokenisedText, document: int) -> Iterator[Token]:
    own = slice(*text.token_offsets[document : document + 2])
    first, last = text.byte_offsets[document : document + 2].tolist()
    data, done = text.data[first:last].tobytes(), 0
    starts, lengths = (text.starts[own] - first).tolist(), text.lengths[own].tolist()
    lemmas, tags = (
        map(layer.values.__getitem__, layer.ids[own].tolist()) if layer else repeat("")
        for layer in map(text.layers.get, LAYERS)
    )
    for start, length, lemma, tag in zip(starts, lengths, lemmas, tags, strict=False):
        if start > done:
            yield from _uncounted(data[done:start])
        form, done = data[start : start + length], start + length
        spaced = data[done : done + 1] == b" "
        if lemma or tag:
            yield Token(form.decode(errors="ignore"), lemma, tag, spaced)
        else:  # It may be a joined phrase.
            yield from _uncounted(form + b" " * spaced)
        done += spaced
    yield from _uncounted(data[done:])


def _uncounted(data: bytes) -> Iterator[Token]:
    for form, space in _UNCOUNTED.findall(data.decode(errors="ignore")):
        yield Token(form, space_after=bool(space))
