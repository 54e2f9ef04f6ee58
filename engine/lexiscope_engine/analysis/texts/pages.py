"""A document a page at a time, with each token tied to the word that it counts as."""

import re
from dataclasses import dataclass
from itertools import pairwise

from lexiscope_engine.corpus import Corpus

PAGE_TOKENS = 2000
_LONGEST_GAP = 5000
_LINE_END = re.compile(r"\r\n?|[\f\v\x85\u2028\u2029]")


@dataclass(frozen=True)
class Page:
    document: int
    number: int
    """From 0."""
    pages: int
    first: int
    """The position of its first token."""
    pieces: tuple[str, ...]
    """The original text. The odd pieces are the tokens; the even ones lie between and around them."""
    words: tuple[str, ...]
    """The word that each token counts as."""
    openings: frozenset[int]
    """The tokens, numbered from 0, that follow the end of a sentence."""


def page(corpus: Corpus, document: int, number: int = 0, size: int = PAGE_TOKENS) -> Page:
    text = corpus.text
    start, stop = text.token_offsets[document : document + 2].tolist()
    pages = max(1, -((start - stop) // size))
    number = min(max(number, 0), pages - 1)
    first, last = start + number * size, min(start + (number + 1) * size, stop)
    cuts = [
        int(text.starts[first] if number else text.byte_offsets[document]),
        *(edge for position in range(first, last) for edge in text.span(position)),
        int(text.starts[last] if last < stop else text.byte_offsets[document + 1]),
    ]
    pieces = (
        _LINE_END.sub("\n", text.decode(left, min(right, left + _LONGEST_GAP)))
        for left, right in pairwise(cuts)
    )
    words = (corpus.vocabulary[word] for word in text.tokens[first:last].tolist())
    low, high = text.sentence_offsets.searchsorted([first, last], side="right")
    openings = frozenset((text.sentence_offsets[low:high] - first).tolist())
    return Page(document, number, pages, first, tuple(pieces), tuple(words), openings)


def page_at(corpus: Corpus, position: int) -> Page:
    """Return the page that holds a token."""
    document = int(corpus.text.document_of(position))
    return page(corpus, document, (position - int(corpus.text.token_offsets[document])) // PAGE_TOKENS)
