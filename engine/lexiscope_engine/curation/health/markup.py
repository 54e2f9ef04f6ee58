"""Markup and field labels that are counted as words."""

import re
from functools import partial

import numpy as np

from lexiscope_engine.compute.arrays import Bools, Ints, top
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.compute.spill import page_out
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.editing import without_words
from lexiscope_engine.curation.health.finding import EXAMPLES, Finding, Remedy, stretches
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted, quoted

_TOP_WORDS, _FEWEST_USES, _SHARE = 300, 5, 0.7
_REACH = 60
_MARKUP = re.compile(
    rb"""</?[a-zA-Z][^<>\n]{0,300}>  # a tag
    | &\#?\w{2,8}; | \\[a-zA-Z]+-?\d* | \{\{[^{}\n]{1,200}\}\} | \[/?[a-zA-Z][\w ]{0,24}\]
    | ://[^\s/]+ | "\w{1,40}": | =["'][^"'\n]{0,80}["']
    | \n[ \t]{0,20}[A-Za-z\x80-\xff][\w\x80-\xff-]{0,30}(?:[ ][\w\x80-\xff-]{1,30}){0,2}:\s  # a field's label
    """,
    re.VERBOSE,
)
# What is left of entities, links, tables and treebanks when their punctuation has been stripped.
_LEFTOVERS = frozenset(
    """amp nbsp quot apos ndash mdash rsquo lsquo ldquo rdquo gt lt http https www href xmlns t.co nan
    punct nsubj amod advmod nmod propn nnp vbd vbz nn nns nn1 nn2 vvd""".split()  # noqa: SIM905
)


def markup(corpus: Corpus, progress: Progress) -> Finding | None:
    """Find the frequent words that nearly always stand in a tag, an entity, a link or a label."""
    text, words = corpus.text, corpus.vocabulary
    seen, marked = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
    places: dict[int, int] = {}
    for document, first, stop in stretches(corpus):
        progress.check()
        starts, tokens = text.starts[first:stop], text.tokens[first:stop]
        opening = max(int(starts[0]) - _REACH, text.byte_offsets[document])
        closing = min(int(starts[-1]) + _REACH, text.byte_offsets[document + 1], opening + 100_000)
        lead = b"\n" if opening == text.byte_offsets[document] else b" "
        edges = [
            edge
            for found in _MARKUP.finditer(lead + text.data[opening:closing].tobytes())
            for edge in found.span()
        ]
        seen.append(tokens)
        if edges:
            inside = np.flatnonzero(np.searchsorted(edges, starts - opening + 1, "right") % 2)
            marked.append(tokens[inside])
            places |= zip(marked[-1].tolist(), (first + inside).tolist(), strict=True)
    page_out(text.data, text.starts)
    uses, in_markup = (np.bincount(np.concatenate(each), minlength=len(words)) for each in (seen, marked))
    found = [
        word
        for word in top(corpus.counts, _TOP_WORDS).tolist()
        if uses[word] >= _FEWEST_USES
        and (in_markup[word] >= _SHARE * uses[word] or words[word].lower() in _LEFTOVERS)
    ]
    if not found:
        return None
    firsts, is_found = np.full(len(corpus.documents), -1), np.isin(np.arange(len(words)), found)
    _first_uses(text.tokens, text.token_offsets, corpus.selection, is_found, firsts)

    def example(word: int) -> str:
        where = f", as in “{_around(corpus, places[word])}”" if word in places else ""
        return f"“{words[word]}” has {counted(corpus.counts[word], 'use')}{where}"

    spelt = [words[word] for word in found]
    return Finding(
        "markup",
        f"Markup or field labels are among the commonest words: {quoted(spelt, 3)}.",
        "They take the place of real neighbours, and follow the format of the files, not their language.",
        np.flatnonzero(firsts >= 0),
        tuple(map(example, found[:EXAMPLES])),
        Remedy(f"Leave out {counted(len(found), 'word')}", partial(without_words, corpus, spelt)),
    )


def _around(corpus: Corpus, position: int) -> str:
    text, (start, stop) = corpus.text, corpus.text.span(position)
    opening, closing = text.byte_offsets[int(text.document_of(position)) :][:2].tolist()
    return " ".join(text.decode(max(start - 20, opening), min(stop + 30, closing)).split())


@kernel
def _first_uses(tokens: Ints, offsets: Ints, documents: Ints, wanted: Bools, firsts: Ints) -> None:
    for document in documents:
        for position in range(offsets[document], offsets[document + 1]):
            if wanted[tokens[position]]:
                firsts[document] = position
                break
