"""Every use of a word, phrase or pattern, with the text to its left and right.

A query is a row of terms, each of which matches one token, all within one sentence:

    power            the word, as the text options count it
    govern*  wom?n   any letters, or one letter
    war|peace        either
    *                any word
    /^un.+able$/     a regular expression for the whole word
"""

import math
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import regex

from lexiscope_engine.analysis.texts.passages import Passage, passage
from lexiscope_engine.analysis.texts.phrase_parts import find_parts, parts_of
from lexiscope_engine.compute.arrays import Bools, Ints, ranges, top
from lexiscope_engine.corpus import Corpus, Document
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.text.forms import split_chunk
from lexiscope_engine.text.spelling import normal_form

Order: TypeAlias = Literal["left", "match", "right"]

MAX_TERMS = 20
_SORTED_BY = 3
"""How many words of context decide the order."""
_REACH = 14
_PATIENCE = 0.25
"""Seconds that a regular expression may spend on one word."""
_REPEATS = regex.compile(r"\{(\d+)")
_MOST_REPEATS = 100_000
"""Compiling spells out each counted repeat, with no time limit, and those inside another multiply."""


class Line(NamedTuple):
    document: Document
    left: str
    match: str
    right: str


@dataclass(frozen=True)
class Concordance:
    """Match m covers the positions from `starts[m]` up to `stops[m]`."""

    corpus: Corpus
    starts: Ints
    stops: Ints

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, matches: Ints) -> "Concordance":
        return replace(self, starts=self.starts[matches], stops=self.stops[matches])

    @property
    def documents(self) -> Ints:
        """The document of each match."""
        return self.corpus.text.document_of(self.starts)

    def line(self, match: int) -> Line:
        """Return a match as the text has it. Its context runs over sentences, but stays in the document."""
        text, first, last = self.corpus.text, int(self.starts[match]), int(self.stops[match]) - 1
        document = int(text.document_of(self.starts[match]))
        opening, closing = text.token_offsets[document : document + 2].tolist()
        start, stop = text.span(first)[0], text.span(last)[1]
        left = text.span(first - _REACH)[0] if first - _REACH >= opening else text.byte_offsets[document]
        right = text.span(last + _REACH)[1] if last + _REACH < closing else text.byte_offsets[document + 1]
        cuts = (max(left, start - 500), start), (start, stop), (stop, min(right, stop + 500))
        return Line(self.corpus.documents[document], *(" ".join(text.decode(*cut).split()) for cut in cuts))

    def passage(self, match: int, reach: int) -> Passage:
        """Return a match, marked in its sentence."""
        return passage(self.corpus, range(self.starts[match], self.stops[match]), reach)

    def sorted(self, order: Order) -> "Concordance":
        """Sort alphabetically by the words that lead away from the match on one side, and then by year."""
        text, documents = self.corpus.text, self.documents
        words, steps = text.vocabulary.words, np.arange(_SORTED_BY)[:, None]
        places = {
            "left": self.starts - 1 - steps,
            "match": self.starts + steps,
            "right": self.stops + steps,
        }[order]
        inside = (places >= text.token_offsets[documents]) & (places < text.token_offsets[documents + 1])
        context = text.tokens[np.where(inside, places, 0)]
        used = np.flatnonzero(np.bincount(context.ravel())).tolist()
        ranks = np.zeros(len(words), np.int32)
        ranks[sorted(used, key=lambda word: _alphabetical(words[word]))] = np.arange(1, len(used) + 1)
        keys = [self.starts, self.corpus.years[documents], *(ranks[context] * inside)[::-1]]
        return self.take(np.lexsort(keys))

    def commonest(self, n: int) -> list[tuple[str, int]]:
        """Return the different things that were matched, the most frequent first."""
        tokens, words = self.corpus.text.tokens, self.corpus.vocabulary
        codes = np.zeros(len(self), np.uint64)
        for step in range(int((self.stops - self.starts).max(initial=0))):
            word = tokens[np.minimum(self.starts + step, self.stops - 1)].astype(np.uint64)
            codes = (codes + word) * np.uint64(0x9E3779B97F4A7C15)
        _, examples, counts = np.unique(codes, return_index=True, return_counts=True)
        best = top(counts, n)
        return [
            (" ".join(words[word] for word in tokens[self.starts[example] : self.stops[example]]), int(count))
            for example, count in zip(examples[best], counts[best], strict=True)
        ]


def concordance(corpus: Corpus, query: str, progress: Progress = SILENT) -> Concordance:
    """Return the matches in the corpus's selected documents, in the order of the text."""
    terms = list(_terms(corpus, query))
    if not terms:
        raise LexiscopeError(
            f"“{query}” holds no word that {corpus.name} counts. Its import may leave out stop words."
        )
    if len(terms) > MAX_TERMS:
        raise LexiscopeError(f"A search can hold {MAX_TERMS} words. Shorten it.")
    if len(terms) == 1 and not _is_pattern(terms[0]):
        corpus.word_id(terms[0])  # Explains a word that is missing.
    if len(terms) == 1 or not corpus.options.phrases:
        starts = _search(corpus, [_matching_words(corpus, term, progress) for term in terms], progress)
        return _selected(corpus, starts, starts + len(terms))
    # A phrase may begin or end within one that was joined, so it is sought among the single words.
    parts = parts_of(corpus.vocabulary, progress)
    spelling = replace(corpus, text=replace(corpus.text, vocabulary=parts.vocabulary))
    terms = [part for term in terms for part in ([term] if _is_pattern(term) else term.split("_"))]
    allowed = [_matching_words(spelling, term, progress) for term in terms]
    return _selected(corpus, *find_parts(corpus.text, parts, allowed, progress))


def _alphabetical(word: str) -> str:
    """Put é beside e, rather than after z."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFD", word.casefold())


def _is_pattern(term: str) -> bool:
    return any(mark in term for mark in "*?|") or _is_expression(term)


def _is_expression(term: str) -> bool:
    return len(term) > 2 and term[0] == term[-1] == "/"


def _terms(corpus: Corpus, query: str) -> Iterator[str]:
    """Cut a query as the text was cut, leaving out the words that were left out of it."""
    for chunk in query.split():
        if _is_pattern(chunk) or chunk in corpus.vocabulary.ids:
            yield chunk
        else:
            forms = (form for form, *_ in split_chunk(chunk, corpus.options))
            yield from (form for form in forms if form and corpus.options.word_for(form))


def _matching_words(corpus: Corpus, term: str, progress: Progress) -> Bools:
    words = corpus.vocabulary.words
    allowed = np.full(len(words), term == "*")
    is_expression = _is_expression(term)
    if is_expression and math.prod(max(float(n), 1) for n in _REPEATS.findall(term)) > _MOST_REPEATS:
        raise LexiscopeError("That pattern repeats more letters than any word has. Lower its counts.")
    for choice in [term] if is_expression else filter(None, normal_form(term).split("|")):
        if not _is_pattern(choice):
            if (word := corpus.find(choice)) is not None:
                allowed[word] = True
        elif term != "*":
            wildcards = regex.escape(choice).replace(r"\*", ".*").replace(r"\?", r"\X")
            try:
                flags = regex.IGNORECASE if corpus.options.lower_case else 0
                matches = regex.compile(choice[1:-1] if is_expression else wildcards, flags).fullmatch
                for block in progress.blocks(len(words), 4096, "Searching"):
                    found = [bool(matches(word, timeout=_PATIENCE)) for word in words[block]]
                    allowed[block] |= found
            except regex.error as error:
                raise LexiscopeError(f"{term} is not a regular expression: {error}.") from error
            except RecursionError:
                raise LexiscopeError("That pattern has brackets nested too deeply. Remove some.") from None
            except TimeoutError as error:
                raise LexiscopeError(f"{term} takes too long to match. Make it simpler.") from error
    return allowed


def _search(corpus: Corpus, terms: list[Bools], progress: Progress) -> Ints:
    """Start from the uses of the rarest term, and keep those that the other terms stand around."""
    text = corpus.text
    offsets, positions = text.index(progress)
    anchor = int(np.argmin([np.diff(offsets)[allowed].sum() for allowed in terms]))
    words = np.flatnonzero(terms[anchor])
    starts = np.sort(positions[ranges(offsets[words], offsets[words + 1])]).astype(np.int64) - anchor
    starts = starts[(starts >= 0) & (starts + len(terms) <= len(text.tokens))]
    for step, allowed in enumerate(terms):
        starts = starts[allowed[text.tokens[starts + step]]]
    return starts


def _selected(corpus: Corpus, starts: Ints, stops: Ints) -> Concordance:
    """Keep the matches that lie within one sentence of a selected document."""
    text = corpus.text
    kept = stops <= text.sentence_bounds(starts)[1]
    kept &= corpus.multiplicity[text.document_of(starts)] > 0
    return Concordance(corpus, starts[kept], stops[kept])
