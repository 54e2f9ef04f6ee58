"""Documents or sentences in another language, known by their function words or by a lack of them."""

from functools import partial

import numpy as np

from lexiscope_engine.compute.arrays import Bools, Ints, ranges, top
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.compute.parallel import in_threads, spans
from lexiscope_engine.corpus import Corpus, Skipped
from lexiscope_engine.curation.editing import without, without_sentences
from lexiscope_engine.curation.health.finding import (
    EXAMPLES,
    Finding,
    Remedy,
    opening_of,
    percent,
    stretches,
    that_matter,
)
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.languages import LANGUAGES, stop_words
from lexiscope_engine.wording import counted

_FEWEST_HITS, _SHORTEST_DOCUMENT = 3, 40
_SHARE = 0.02
"""Quotations are no finding. Foreign sentences must make up this share of the tokens."""
_MOST = 0.7
"""With more than this share, the main language itself has been mistaken."""
_OWN_WORDS = 40
_NONE = -1


def second_language(corpus: Corpus, progress: Progress) -> Finding | None:
    text, names = corpus.text, [name for name in LANGUAGES if stop_words(name)]
    lists, ids = np.zeros(len(corpus.vocabulary), np.uint16), corpus.vocabulary.ids
    for number, name in enumerate(names):
        lists[[ids[word] for word in stop_words(name) if word in ids]] |= 1 << number
    native, numbers = _native_words(corpus, lists, len(names)), corpus.distinct
    kinds = (lists << 1 | native).astype(np.uint16)
    languages, hits = (
        np.full(len(text.sentence_offsets) - 1, _NONE, np.int8),
        np.zeros(len(corpus.documents), np.int64),
    )
    sentences = text.tokens, text.sentence_offsets, text.document_offsets

    def judge(block: slice) -> None:
        _judge(*sentences, numbers[block], kinds, len(names), languages, hits)

    list(in_threads(judge, spans(corpus.document_sizes[numbers], 2_000_000), progress, "Checking the corpus"))
    foreign = np.flatnonzero(languages != _NONE)
    homes = text.document_of_sentence(foreign)
    sizes = text.sentence_sizes(foreign)
    by_document = np.bincount(homes, sizes, len(hits))
    whole: Ints = np.flatnonzero((2 * by_document > corpus.document_sizes) | _strange(corpus, hits))
    in_parts, whole = sizes[~np.isin(homes, whole)].sum(), that_matter(corpus, whole)
    in_parts *= in_parts >= max(_SHARE * corpus.size, _SHORTEST_DOCUMENT)
    in_whole = corpus.document_sizes[whole]
    if not 0 < in_whole.sum() + in_parts < _MOST * corpus.size:
        return None
    counted_in = np.isin(homes, whole) | (in_parts >= in_whole.sum())
    by_language = np.bincount(languages[foreign], sizes * counted_in, len(names))
    is_known = 2 * by_language.max() > max(in_whole.sum(), in_parts)
    language = names[by_language.argmax()] if is_known else "another language"
    if in_whole.sum() > in_parts:
        longest = whole[top(in_whole, EXAMPLES)]
        shown = (text.document_offsets[longest] + text.document_offsets[longest + 1]) // 2
        reason = "is in another language."
        reasons = {n: Skipped(corpus.documents[n].name, reason, "choice") for n in whole.tolist()}
        what, documents, tokens = counted(len(whole), "document"), whole, in_whole.sum()
        mend = partial(without, corpus, reasons)
    else:
        shown = foreign[top(sizes, EXAMPLES)]
        what, documents, tokens = counted(len(foreign), "sentence"), np.unique(homes), sizes.sum()
        mend = partial(without_sentences, corpus, foreign, f"cut {what} in another language")
    return Finding(
        "second language",
        f"{what} {'seems' if what.startswith('1 ') else 'seem'} to be in {language} "
        f"({percent(tokens, corpus.size)} of the tokens).",
        "Its words gather in a corner of their own, and any that are spelt alike get two meanings.",
        documents,
        tuple(
            f"{corpus.documents[home].name}: {opening_of(corpus, sentence)}"
            for sentence, home in zip(shown.tolist(), text.document_of_sentence(shown), strict=True)
        ),
        Remedy(f"Leave out {what}", mend),
    )


def _native_words(corpus: Corpus, lists: Ints, count: int) -> Bools:
    """Return the main language's function words: those of the list that fits best, and their companions.

    The companions matter where the language has no list of its own: Galician is much like Portuguese, but
    shares other words with Spanish.
    """
    listed = np.flatnonzero(lists)
    member = (lists[listed, None] >> np.arange(count) & 1) > 0
    fit, native = corpus.counts[listed] @ member, np.zeros(len(lists), np.bool_)
    if fit.max() > 0.2 * corpus.size:
        native[listed[member[:, fit.argmax()]]] = True
    else:
        commonest = top(corpus.counts, _OWN_WORDS)
        native[commonest[lists[commonest] == 0]] = True
    _, firsts, stops = np.array([*stretches(corpus)], np.int64).reshape(-1, 3).T
    positions = ranges(firsts, stops)
    tokens, (_, homes) = (
        corpus.text.tokens[positions],
        np.unique(corpus.text.sentence_of(positions), return_inverse=True),
    )
    rivals = np.max(
        [np.bincount(homes, lists[tokens] >> number & 1) for number in range(count)], axis=0, initial=0
    )
    at_home = (np.bincount(homes, native[tokens]) >= rivals)[homes]
    uses, uses_at_home = (np.bincount(tokens, weights, len(lists)) for weights in (None, at_home))
    companions: Bools = (lists > 0) & (uses_at_home >= 3) & (3 * uses_at_home >= uses)
    return native | companions


def _strange(corpus: Corpus, hits: Ints) -> Bools:
    """Say which documents all but lack the main language's function words, and yet are made of words."""
    sizes = corpus.document_sizes * (corpus.multiplicity > 0)
    usual = hits.sum() / max(sizes.sum(), 1)
    strange: Bools = (sizes >= _SHORTEST_DOCUMENT) & (4 * hits < usual * sizes) & (usual > 0.2)
    for number in np.flatnonzero(strange).tolist():
        own = corpus.text.tokens[slice(*corpus.text.token_offsets[number : number + 2])]
        strange[number] = (
            np.mean([corpus.vocabulary[word][0].isalpha() for word in own[:: len(own) // 100 + 1].tolist()])
            > 0.9
        )
    return strange


@kernel
def _judge(
    tokens: Ints,
    offsets: Ints,
    firsts: Ints,
    documents: Ints,
    kinds: Ints,
    count: int,
    languages: Ints,
    hits: Ints,
) -> None:
    """Note the language of each foreign sentence, and count each document's native function words.

    The lowest bit of a word's kind says that it is native, and the others which lists hold it.
    """
    for document in documents:
        for sentence in range(firsts[document], firsts[document + 1]):
            words, native, strangers = tokens[offsets[sentence] : offsets[sentence + 1]], 0, 0
            for place in range(len(words)):
                kind = kinds[np.uint32(words[place])]
                native += kind & 1
                strangers += (kind != 0) & (kind & 1 == 0)
            hits[document] += native
            best = 0
            for language in range(count if strangers >= _FEWEST_HITS else 0):
                own = against = 0  # A word that both languages have speaks for neither.
                for word in words:
                    in_list, is_native = kinds[word] >> (language + 1) & 1, kinds[word] & 1
                    own, against = own + (in_list > is_native), against + (is_native > in_list)
                if own >= _FEWEST_HITS and own > 2 * against and 10 * own >= len(words) and own > best:
                    languages[sentence], best = language, own
