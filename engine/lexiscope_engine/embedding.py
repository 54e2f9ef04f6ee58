"""Word vectors, however they were made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from lexiscope_engine.compute.arrays import Floats, Ints, unit_length
from lexiscope_engine.errors import UnknownWordError
from lexiscope_engine.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from lexiscope_engine.corpus import Corpus
    from lexiscope_engine.recipe import Recipe

Rows: TypeAlias = Ints | Sequence[int] | slice


@dataclass(frozen=True, eq=False, repr=False)
class Embedding:
    """Immutable. One float32 row a word, dense or sparse, and where the rows came from."""

    vocabulary: Vocabulary
    matrix: "Floats | csr_array"
    name: str = ""
    columns: Sequence[str] | None = None
    """What each column stands for (a context word or a document), where columns have a meaning."""
    corpus: "Corpus | None" = None
    recipe: "Recipe | None" = None
    source: str = ""
    """The file or download that loaded vectors came from."""
    losses: tuple[float, ...] = ()
    """The mean loss of each epoch."""
    seconds: float | None = None
    """How long training took."""
    edited_corpus: "Corpus | None" = None
    """What `corpus` has become, if its text was changed after training. The vectors are still `corpus`'s."""
    unknown_recipe: Mapping[str, Any] | None = None
    """In place of `recipe`: a saved one whose method or settings this version does not know."""

    def __len__(self) -> int:
        return len(self.vocabulary)

    def __repr__(self) -> str:
        return f"<Embedding {self.name!r}: {len(self):,} words, {self.dimensions:,} dimensions>"

    @property
    def dimensions(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def sparse(self) -> bool:
        return not isinstance(self.matrix, np.ndarray)

    @property
    def outdated(self) -> bool:
        return self.edited_corpus is not None

    @property
    def home(self) -> "Corpus | None":
        """The corpus that this model is listed under."""
        return self.edited_corpus or self.corpus

    def under(self, corpus: "Corpus") -> "Embedding":
        """Return the model for another version of its corpus: out of date if the words differ."""
        if corpus is self.home or self.corpus is None:
            return self
        if _same_words(corpus, self.corpus):
            return replace(self, corpus=corpus, edited_corpus=None)
        return replace(self, edited_corpus=corpus)

    @cached_property
    def lengths(self) -> Floats:
        """The length of each vector, with 1 in place of 0 so that it is safe to divide by."""
        if isinstance(self.matrix, np.ndarray):
            squares = np.einsum("ij,ij->i", self.matrix, self.matrix)
        else:
            squares = self.matrix.power(2).sum(axis=1)
        return np.where(squares > 0, np.sqrt(squares), 1).astype(np.float32)

    def find(self, word: str) -> int | None:
        """Return the row of a word as typed, or of the word that the corpus counts it as."""
        row = self.vocabulary.find(word)
        if row is None and self.corpus and (word_id := self.corpus.find(word)) is not None:
            return self.vocabulary.ids.get(self.corpus.vocabulary[word_id])
        return row

    def row(self, word: str) -> int:
        """Like `find`, but explains a word that is missing."""
        row = self.find(word)
        if row is None:
            raise UnknownWordError(word, self._why_missing(word), self.vocabulary.near_spellings(word))
        return row

    def spelling(self, word: str) -> str:
        """Return a typed word as the vocabulary has it."""
        return self.vocabulary[self.row(word)]

    def _why_missing(self, word: str) -> str:
        if self.corpus is None or self.recipe is None:
            return f"“{word}” is not among the {len(self):,} words of {self.name or 'this model'}."
        word_id = self.corpus.find(word)
        uses = 0 if word_id is None else int(self.corpus.counts[word_id])
        if uses == 0:
            return self.corpus.why_missing(word)
        if uses >= self.recipe.min_count:
            return f"“{word}” has no vector: this method found no context that sets it apart."
        times = "once" if uses == 1 else f"{uses:,} times"
        return (
            f"“{word}” is used {times} in {self.corpus.name}, and this model needs {self.recipe.min_count}. "
            "Train with a lower minimum count to include it."
        )

    def take(self, rows: Ints) -> "Embedding":
        """Return just some words, without the corpus and the recipe that gave them all."""
        return Embedding(
            self.vocabulary.take(rows), self.matrix[rows], self.name, self.columns, source=self.source
        )

    def vectors(self, rows: Rows) -> Floats:
        """Return some rows as a dense array. Ask a sparse model for a few at a time."""
        chosen = self.matrix[rows if isinstance(rows, slice) else np.asarray(rows, np.intp)]
        return np.asarray(chosen) if isinstance(chosen, np.ndarray) else chosen.toarray()

    def unit(self, rows: Rows) -> Floats:
        """Return some rows as dense vectors of length 1."""
        return unit_length(self.vectors(rows))

    def cosines(self, queries: Floats, first: int | None = None) -> Floats:
        """Return the cosine of a vector, or of each row of `queries`, with every word or the `first` few."""
        matrix = self.matrix if first is None or first >= len(self) else self.matrix[:first]
        directions = unit_length(queries).astype(np.float32)
        products = (matrix @ directions.T).T if self.sparse else directions @ matrix.T
        products /= self.lengths[:first]
        return np.asarray(products)


def _same_words(one: "Corpus", other: "Corpus") -> bool:
    """A subcorpus gets a new text when its parent is edited, though its own documents may be untouched."""
    if one.text is other.text:
        return np.array_equal(one.selection, other.selection)
    pairs = zip(one.selection.tolist(), other.selection.tolist(), strict=True)
    return (
        one.options == other.options
        and np.array_equal(one.document_sizes[one.selection], other.document_sizes[other.selection])
        and all(one.documents[mine].name == other.documents[theirs].name for mine, theirs in pairs)
    )
