"""From positions back to the sentences that hold them: the evidence behind every count."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope_engine.compute.arrays import evenly
from lexiscope_engine.corpus import Corpus, Document
from lexiscope_engine.curation.witnesses import names_an_author

_SPACES = re.compile(r"\s+")
_OPENING = re.compile(r"[\"'“‘«¿¡(\[]*$")
_CLOSING = re.compile(r"[^\s\"'“‘«¿¡(\[]*[\"']*")


@dataclass(frozen=True)
class Passage:
    """Original text, with its white space folded, cut into pieces. The odd pieces are the marked tokens."""

    document: Document
    position: int
    """The position of the first marked token."""
    pieces: tuple[str, ...]
    offset: int
    """The byte of its document at which that token starts. Unlike the position, it survives an edit."""

    @property
    def text(self) -> str:
        return "".join(self.pieces)


def passage(corpus: Corpus, marked: Sequence[int], reach: int = 25) -> Passage:
    """Return the sentence around the `marked` positions, cut `reach` tokens either side of them."""
    text, marks = corpus.text, sorted(set(map(int, marked)))
    opening, closing = text.sentence_of(np.array([marks[0], marks[-1]]))
    document = int(text.document_of(np.array(marks[0])))
    start, stop = int(text.sentence_offsets[opening]), int(text.sentence_offsets[closing + 1])
    first, last = max(start, marks[0] - reach), min(stop - 1, marks[-1] + reach)
    cuts = [text.span(first)[0], *(edge for mark in marks for edge in text.span(mark)), text.span(last)[1]]
    pieces = [text.decode(cuts[piece], cuts[piece + 1]) for piece in range(len(cuts) - 1)]

    # Quotation marks and the full stop belong to the sentence, though they are no tokens.
    before = text.decode(max(text.byte_offsets[document], cuts[0] - 6), cuts[0])
    next_token = text.starts[stop] if stop < len(text.tokens) else len(text.data)
    after = text.decode(cuts[-1], min(text.byte_offsets[document + 1], next_token, cuts[-1] + 12))
    pieces[0] = ("… " if first > start else _OPENING.findall(before)[0]) + pieces[0]
    pieces[-1] += " …" if last < stop - 1 else _CLOSING.findall(after)[0]
    folded = tuple(_SPACES.sub(" ", piece) for piece in pieces)
    return Passage(corpus.documents[document], marks[0], folded, cuts[1] - int(text.byte_offsets[document]))


def position_in(corpus: Corpus, found: Passage) -> int | None:
    """Return a passage's position in any corpus that has its document, such as an edited copy."""
    number = next((number for number, each in enumerate(corpus.documents) if each is found.document), None)
    if number is None or not corpus.multiplicity[number]:
        return None
    text = corpus.text
    first, stop = text.token_offsets[number : number + 2].tolist()
    later = int(np.searchsorted(text.starts[first:stop], text.byte_offsets[number] + found.offset, "right"))
    return first + max(later - 1, 0) if stop > first else None


def source_of(document: Document) -> str:
    """Return a document's author, if its metadata gives one, and its label."""
    authors = (value for field, value in document.metadata.items() if value and names_an_author(field))
    return ", ".join(filter(None, [next(authors, ""), document.label]))


def examples(corpus: Corpus, word: str, n: int = 30, reach: int = 25) -> list[Passage]:
    """Return up to `n` uses of a word from across the corpus, earliest first."""
    positions = corpus.positions(corpus.word_id(word))
    by_year = np.argsort(corpus.years[corpus.text.document_of(positions)], kind="stable")
    return [passage(corpus, [position], reach) for position in evenly(positions[by_year], n)]
