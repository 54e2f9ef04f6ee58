"""Two texts compared in three ways: by the words that they share, by tf-idf, and by embeddings."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexiscope_engine.analysis.documents.weights import sentence_idf, text_vector
from lexiscope_engine.analysis.texts.typed import Typed, read_typed
from lexiscope_engine.analysis.words import wordnet
from lexiscope_engine.compute.arrays import Floats, Ints, evenly, unit_length
from lexiscope_engine.compute.nearest import unit_rows
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.counts.weighting import term_frequency
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.progress import SILENT, Progress

SAME, VECTORS = "same word", "near vectors"
RARITY = 0.01
"""Two words are linked by their vectors if at most this share of all pairs of words are as close."""

_WORDNET_LINKS = ("form", "synonym", "attribute")


class Link(NamedTuple):
    first: int
    second: int
    """The word's first token in each text."""
    kind: str
    """`SAME`, `VECTORS`, or the WordNet relation that links two words whose vectors do not."""
    cosine: float | None


@dataclass(frozen=True)
class TextPair:
    texts: tuple[Typed, Typed]
    shared: int
    distinct: int
    tfidf: float | None
    """The cosine of the tf-idf vectors. None without a corpus to give idf."""
    embeddings: float | None
    """The cosine of the mean word vectors. None without a model that knows words of both texts."""
    links: list[Link]
    unknown: list[str]
    """The words that the model lacks."""

    @property
    def overlap(self) -> float:
        """Jaccard's coefficient: the share of all distinct words that are in both texts."""
        return self.shared / self.distinct


def compare_texts(
    first: str, second: str, corpus: Corpus | None, embedding: Embedding | None, progress: Progress = SILENT
) -> TextPair:
    progress.report("Comparing")
    texts = read_typed(first, corpus, "the first text"), read_typed(second, corpus, "the second text")
    words = list(dict.fromkeys(texts[0].words + texts[1].words))
    counts = np.array([[tally[word] for word in words] for tally in (Counter(text.words) for text in texts)])
    found = {word: embedding.find(word) if embedding else None for word in words}
    rows = {word: row for word, row in found.items() if row is not None}

    by_tfidf = by_embeddings = None
    if corpus is not None:
        idf = sentence_idf(corpus)[corpus.vocabulary.ids_of(words)]
        by_tfidf = _cosine(term_frequency(counts) * idf)
    known = counts[:, [word in rows for word in words]]
    if embedding is not None and known.any(axis=1).all():
        by_embeddings = _cosine(
            np.array([text_vector(embedding, np.array([*rows.values()]), n) for n in known])
        )
    links = _links(texts, embedding, rows, progress)
    unknown = [word for word in words if word not in rows] if embedding else []
    return TextPair(texts, int(counts.all(axis=0).sum()), len(words), by_tfidf, by_embeddings, links, unknown)


def _cosine(pair: Floats) -> float:
    first, second = unit_length(pair)
    return float(np.clip(first @ second, -1, 1))


def _links(
    texts: tuple[Typed, Typed], embedding: Embedding | None, rows: dict[str, int], progress: Progress
) -> list[Link]:
    """Pair off the content words, each at most once: same words, then near vectors, then by WordNet."""
    left, right = ({word: text.words.index(word) for word in dict.fromkeys(text.words)} for text in texts)
    same = [Link(left.pop(word), right.pop(word), SAME, 1.0) for word in list(left) if word in right]
    same = [link for link in same if texts[0].is_content(texts[0].words[link.first])]
    left, right = ({w: n for w, n in side.items() if texts[0].is_content(w)} for side in (left, right))

    ours, theirs = ({w: n for n, w in enumerate(w for w in side if w in rows)} for side in (left, right))
    cosines: Floats = np.zeros((0, 0))
    offers = []
    if embedding is not None and ours and theirs:
        cosines = _cosines(embedding, *(np.array([rows[word] for word in side]) for side in (ours, theirs)))
        close = np.argwhere(cosines > _unusually_close(embedding, cosines.size))
        these, those = list(ours), list(theirs)
        offers = [
            (these[i], those[j], VECTORS) for i, j in close[np.argsort(-cosines[*close.T], kind="stable")]
        ]

    links = []
    for one, other, kind in chain(offers, _in_wordnet(left, right, progress)):
        if one in left and other in right:
            cosine = float(cosines[ours[one], theirs[other]]) if one in ours and other in theirs else None
            links.append(Link(left.pop(one), right.pop(other), kind, cosine))
    return links + same


def _cosines(embedding: Embedding, rows: Ints, others: Ints) -> Floats:
    products = unit_rows(embedding.matrix[rows]) @ unit_rows(embedding.matrix[others]).T
    return products.toarray() if isinstance(products, csr_array) else np.asarray(products)


def _unusually_close(embedding: Embedding, pairs: int) -> float:
    """Return a cosine that few pairs of words exceed. No fixed one would suit every model."""
    rarity = np.clip(1 / pairs, RARITY / 20, RARITY)  # Long texts have more pairs that are close by chance.
    rows = evenly(np.arange(min(len(embedding), 30_000)), 400)
    return float(np.quantile(_cosines(embedding, rows[::2], rows[1::2]), 1 - rarity))


def _in_wordnet(
    left: dict[str, int], right: dict[str, int], progress: Progress
) -> Iterator[tuple[str, str, str]]:
    by_lemma = {lemma: word for word in right for lemma in wordnet.lemmas(word)}
    linked = {word: wordnet.linked(word) for word in progress.each("Looking in WordNet", list(left))}
    for relation in _WORDNET_LINKS:
        for word, links in linked.items():
            yield from (
                (word, by_lemma[to], relation) for to in links if to in by_lemma and relation in links[to]
            )
