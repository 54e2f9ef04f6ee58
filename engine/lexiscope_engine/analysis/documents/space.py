"""A corpus's documents as vectors: columns of the tf-idf table, or just the counts of two words."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexiscope_engine.analysis.projection import Projection, project
from lexiscope_engine.compute.arrays import Floats, Ints, evenly, top
from lexiscope_engine.compute.nearest import unit_rows
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.counts.counting import document_counts
from lexiscope_engine.counts.weighting import tfidf
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.text.vocabulary import Vocabulary

MAX_MAPPED = 10_000
"""Of more documents than this, an even sample is laid out. The nearest are still sought among them all."""


class NearDocument(NamedTuple):
    place: int
    cosine: float
    words: list[str]
    """The words that add most to the cosine."""


@dataclass(frozen=True, eq=False)
class DocumentMap:
    """A document's place is its index in the corpus's selection."""

    unit: csr_array
    """Each place's vector, of length 1."""
    words: Vocabulary
    drawn: Ints
    """The place of each point."""
    points: Floats
    projection: Projection | None = None
    """None if the two axes are the counts of the two `words`."""

    def nearest(self, place: int, n: int = 30) -> list[NearDocument]:
        """Return the other documents with the highest cosine to one, less those with nothing in common."""
        own = self.unit[[place]].toarray()[0]
        cosines = self.unit @ own
        cosines[place] = 0
        found = []
        for other in top(cosines, min(n, int(np.count_nonzero(cosines > 0)))).tolist():
            cells = slice(*self.unit.indptr[other : other + 2])
            shared = self.unit.indices[cells]
            terms = self.unit.data[cells] * own[shared]
            words = [self.words[shared[term]] for term in top(terms, 6) if terms[term] > 0]
            found.append(NearDocument(other, min(float(cosines[other]), 1), words))
        return found


def map_by_similarity(corpus: Corpus, layout: str = "tsne", progress: Progress = SILENT) -> DocumentMap:
    """Lay documents out by their tf-idf vectors."""
    if len(corpus.selection) < 2:
        raise LexiscopeError(f"{corpus.name} is a single document. Add a folder or table of several texts.")
    counts = document_counts(corpus, 1, progress.part(0, 0.1))
    unit = csr_array(unit_rows(csr_array(tfidf(counts, progress=progress.part(0.1, 0.2)).T)))
    drawn = evenly(np.arange(len(corpus.selection)), MAX_MAPPED)
    projection = project(unit[drawn], layout, progress.part(0.2, 1))
    return DocumentMap(unit, counts.words, drawn, projection.points, projection)


def map_on_words(corpus: Corpus, across: str, up: str = "", progress: Progress = SILENT) -> DocumentMap:
    """Plot documents on their counts of two words. By default the second contrasts with the first."""
    first = corpus.word_id(across)
    second = corpus.word_id(up) if up else _contrasting_word(corpus, first, progress)
    counts = document_counts(corpus, progress=progress, word_ids=[first, second])
    vectors = csr_array(counts.matrix.T)
    return DocumentMap(
        csr_array(unit_rows(vectors)), counts.words, np.arange(vectors.shape[0]), vectors.toarray()
    )


def _contrasting_word(corpus: Corpus, word: int, progress: Progress) -> int:
    """Return a content word about as frequent as another, but used in other documents."""
    alike = top(-np.abs(np.log((corpus.counts + 1) / (corpus.counts[word] + 1))), 100).tolist()
    ids = [word, *(each for each in alike if not corpus.options.is_function_word(corpus.vocabulary[each]))]
    counts = document_counts(corpus, progress=progress, word_ids=ids)
    unit = csr_array(unit_rows(counts.matrix))
    # A word that is in few documents would leave most of them on an axis.
    apart = (1 - unit @ unit[[0]].toarray()[0]) * counts.row_spread
    return ids[int(apart.argmax())]
