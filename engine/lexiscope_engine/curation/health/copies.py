"""Text that is there more than once: whole documents, or sentences."""

from collections import Counter
from functools import partial

import numpy as np

from lexiscope_engine.compute.arrays import Bools, Floats, Ints, ranges, top
from lexiscope_engine.corpus import Corpus, Skipped
from lexiscope_engine.curation.editing import without, without_sentences
from lexiscope_engine.curation.health.finding import (
    EXAMPLES,
    Finding,
    Remedy,
    opening_of,
    percent,
    that_matter,
)
from lexiscope_engine.curation.repeats import (
    SHORTEST_SENTENCE,
    duplicates,
    near_duplicates,
    repeated_sentences,
)
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted

_FEWEST_DOCUMENTS, _SHARE_REPEATED = 3, 0.03
_LONG_PASSAGE, _SHARE_OF_DOCUMENTS, _SHARE_IF_SHORT = 10, 0.2, 0.6
_FEWEST_USES = 20
_MOST_EXAMINED = 20_000
_EDGE, _EDGE_TOKENS, _DOCUMENTS_SURVEYED = 3, range(3, 40), 50


def copied_documents(corpus: Corpus, progress: Progress) -> Finding | None:
    copies = _copies(corpus, progress)
    numbers = that_matter(corpus, np.fromiter(copies, np.int64))
    if not len(numbers):
        return None
    sizes, copies = corpus.document_sizes[numbers], {copy: copies[copy] for copy in numbers.tolist()}
    names = {
        copy: (corpus.documents[copy].name, corpus.documents[first].name) for copy, first in copies.items()
    }
    reasons = {copy: Skipped(name, f"repeats {first}.", "duplicate") for copy, (name, first) in names.items()}
    return Finding(
        "near-duplicates",
        f"{counted(len(copies), 'document repeats another', 'documents repeat others')}, wholly or nearly "
        f"({percent(sizes.sum(), corpus.size)} of the tokens).",
        "A copy counts the same uses twice, and makes them look like a pattern.",
        numbers,
        tuple("{} repeats {}".format(*names[copy]) for copy in numbers[top(sizes, EXAMPLES)].tolist()),
        Remedy(f"Leave out {counted(len(copies), 'copy', 'copies')}", partial(without, corpus, reasons)),
    )


def _copies(corpus: Corpus, progress: Progress) -> dict[int, int]:
    if len(corpus.selection) < 2:
        return {}
    shortest = min(SHORTEST_SENTENCE, np.median(corpus.document_sizes[corpus.selection]))
    exact = duplicates(corpus, progress).items()
    copies = {copy: first for copy, first in exact if corpus.document_sizes[copy] >= shortest}
    return dict(sorted((copies | near_duplicates(corpus, progress)).items()))


def repeated_text(corpus: Corpus, progress: Progress) -> Finding | None:
    """Find sentences in several documents that are bulky, widespread or most of a word's uses."""
    if len(corpus.selection) < _FEWEST_DOCUMENTS:
        return None
    text, (later, first) = corpus.text, _with_notices(corpus, *repeated_sentences(corpus, progress), progress)
    is_copy = np.zeros(len(corpus.documents), np.bool_)
    is_copy[list(near_duplicates(corpus, progress))] = True
    told = np.repeat(is_copy, np.diff(text.document_offsets))[later]
    later, first = later[~told], first[~told]
    homes = text.document_of_sentence(later)
    originals, which, repeats = np.unique(first, return_inverse=True, return_counts=True)
    progress.check()
    elsewhere = homes != text.document_of_sentence(originals)[which]
    pairs = np.unique((which * len(is_copy) + homes)[elsewhere])
    spread = 1 + np.bincount(pairs // len(is_copy), minlength=len(originals))
    sizes = text.sentence_sizes(originals)
    common, bulk = spread >= _FEWEST_DOCUMENTS, sizes * repeats
    if bulk[common].sum() < _SHARE_REPEATED * corpus.size:
        long = _passage_sizes(later, which, sizes, common) >= _LONG_PASSAGE
        needed = np.where(long, _SHARE_OF_DOCUMENTS, _SHARE_IF_SHORT) * len(corpus.selection)
        distorting = _own_words(corpus, originals, repeats + 1, long) >= np.where(sizes < _LONG_PASSAGE, 2, 1)
        common &= (spread >= np.maximum(needed, 5)) | distorting
    if not common.any():
        return None
    cut, worst = later[common[which]], top(bulk * common, min(EXAMPLES, int(common.sum())))
    sentences = counted(int(common.sum()), "sentence")
    return Finding(
        "repeated sentences",
        f"{sentences} {'comes' if common.sum() == 1 else 'come'} again in many documents "
        f"({percent(bulk[common].sum(), corpus.size)} of the tokens).",
        "Boilerplate gives its words false neighbours, and looks like change when it comes or goes.",
        np.union1d(homes[common[which]], text.document_of_sentence(originals[common])),
        tuple(
            f"{opening_of(corpus, originals[each])} is in {spread[each]:,} documents"
            for each in worst.tolist()
        ),
        Remedy(
            f"Keep {'it' if common.sum() == 1 else 'each'} once",
            partial(without_sentences, corpus, cut, f"cut {counted(len(cut), 'repeat')} of {sentences}"),
        ),
    )


def _with_notices(corpus: Corpus, later: Ints, first: Ints, progress: Progress) -> tuple[Ints, Ints]:
    """Add the lines that open or close most documents. They may be short, or differ in a year or a page."""
    surveyed = corpus.selection[:: len(corpus.selection) // _DOCUMENTS_SURVEYED + 1].tolist()
    uses = Counter(line for document in surveyed for line in set(_edges(corpus, document).values()))
    notices = {line for line, count in uses.items() if count >= max(_SHARE_IF_SHORT * len(surveyed), 5)}
    if not notices:
        return later, first
    originals: dict[tuple[str, ...], int] = {}
    repeats = dict(zip(later.tolist(), first.tolist(), strict=True))
    for document in corpus.distinct.tolist():
        progress.check()
        for sentence, line in _edges(corpus, document).items():
            if line in notices and originals.setdefault(line, sentence) != sentence:
                repeats[sentence] = originals[line]
    pairs = np.array(sorted(repeats.items()), np.int64).reshape(-1, 2)
    return pairs[:, 0], pairs[:, 1]


def _edges(corpus: Corpus, document: int) -> dict[int, tuple[str, ...]]:
    """Return the words of a document's first and last sentences, with all numbers alike."""
    text, words = corpus.text, corpus.vocabulary.words
    sentences = range(*text.document_offsets[document : document + 2])
    edges = {}
    for sentence in (*sentences[:_EDGE], *sentences[-_EDGE:]) if len(sentences) > _EDGE else ():
        tokens = text.tokens[slice(*text.sentence_offsets[sentence : sentence + 2])]
        if len(tokens) in _EDGE_TOKENS:
            edges[sentence] = tuple(
                "#" if words[each][0].isdigit() else words[each] for each in tokens.tolist()
            )
    return edges


def _passage_sizes(later: Ints, which: Ints, sizes: Ints, common: Bools) -> Floats:
    """Return the mean length of the run of common sentences in which each stands. A notice may be several."""
    later, which = later[common[which]], which[common[which]]
    runs = np.cumsum(np.diff(later, prepend=-2) > 1)
    totals = np.bincount(which, np.bincount(runs, sizes[which])[runs], len(sizes))
    return totals / np.maximum(np.bincount(which, minlength=len(sizes)), 1)


def _own_words(corpus: Corpus, sentences: Ints, uses: Ints, among: Bools) -> Ints:
    """Count the words that have half of their uses in each sentence, which is used so often."""
    chosen = np.flatnonzero(among & (uses >= _FEWEST_USES))[:_MOST_EXAMINED]
    starts, stops = (corpus.text.sentence_offsets[sentences[chosen] + step] for step in (0, 1))
    homes = np.repeat(chosen, stops - starts)
    owned = 2 * uses[homes] >= corpus.counts[corpus.text.tokens[ranges(starts, stops)]]
    return np.bincount(homes[owned], minlength=len(sentences))
