"""Tables of counts small enough to read: a corner of a corpus's matrix, or a table that someone typed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, zip_longest

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from lexiscope_engine.analysis.texts.passages import Passage
from lexiscope_engine.analysis.words.cooccurrence import meeting_sentences, sentences_within, typicality
from lexiscope_engine.analysis.words.word_lists import look_up
from lexiscope_engine.compute.arrays import Floats, Ints, top
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.counts import weighting
from lexiscope_engine.counts.counting import document_counts, word_counts
from lexiscope_engine.counts.table import Counts
from lexiscope_engine.errors import LexiscopeError, UnknownWordError
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.settings import Settings, setting

MAX_ROWS = 200
MAX_COLUMNS = 500
MAX_COUNT = 1e15


MEASURES = {
    "count": "Counts",
    "joint": "Joint probability",
    "conditional": "Conditional probability",
    "tfidf": "tf-idf",
    "pmi": "PMI",
    "ppmi": "PPMI",
}


@dataclass(frozen=True, kw_only=True)
class Weights(Settings):
    """What the cells show. The defaults are the textbook's formulas."""

    measure: str = setting("count", "What each cell shows.", choices=tuple(MEASURES))
    tf: str = setting(str(weighting.TF_FORMULAS[0]), "How a count is damped.", choices=weighting.TF_FORMULAS)
    smoothing: float = setting(1.0, "The power that context counts are raised to.", within=(0, 1))


@dataclass(frozen=True, eq=False)
class Table:
    """Words by context words, or by documents. Weights are relative to the whole matrix, shown or not."""

    counts: Counts
    by_document: bool
    df: Ints
    """In how many documents of the collection each row's word occurs."""
    documents: int
    """N, the number of documents in the collection."""
    corpus: Corpus | None = None
    window: int = 0
    column_ids: Sequence[int] = ()
    """The corpus's word id or document number for each column."""
    left_out: tuple[str, ...] = ()
    """Why each word or document that was asked for, and is not there, is missing."""

    @property
    def words(self) -> Sequence[str]:
        return self.counts.words.words

    @property
    def columns(self) -> Sequence[str]:
        return self.counts.columns

    def values(self, weights: Weights) -> Floats:
        """Return the cells. None is NaN; the PMI of a pair that never occurs is minus infinity."""
        counts = self.counts
        match weights.measure:
            case "joint":
                return weighting.joint_probabilities(counts)
            case "conditional":
                return weighting.conditional_probabilities(counts)
            case "pmi":
                return weighting.pmi(counts, weights.smoothing)
            case "ppmi":
                return weighting.ppmi(counts, weights.smoothing).toarray()
            case "tfidf":
                return weighting.tfidf(counts, weights.tf, self.df, self.documents).toarray()
        return counts.matrix.toarray()

    def sentences(self, row: int, column: int, n: int = 40) -> list[Passage]:
        """Return up to `n` of the places that a cell counts. A typed table has none."""
        if self.corpus is None:
            return []
        word = self.corpus.word_id(self.words[row])
        if self.by_document:
            return sentences_within(
                self.corpus, word, self.corpus.text.token_offsets, self.column_ids[column], n
            )
        return meeting_sentences(self.corpus, word, self.column_ids[column], self.window, n)


def typed_table(
    values: ArrayLike,
    words: Sequence[str],
    columns: Sequence[str],
    *,
    by_document: bool = False,
    df: Sequence[int] | None = None,
    documents: int | None = None,
) -> Table:
    """Return a table that is its own whole matrix.

    If its columns are only some of a collection's documents, give that collection's size and each word's df.
    """
    cells = np.asarray(values, np.float64)
    if cells.shape != (len(words), len(columns)) or not cells.size:
        raise LexiscopeError("A table needs at least one row and one column, and a count in every cell.")
    for row, column in np.argwhere(~((cells >= 0) & (cells <= MAX_COUNT)))[:1]:
        raise LexiscopeError(
            f"The cell for “{words[row]}” and “{columns[column]}” is {cells[row, column]:g}. "
            f"A count must be from 0 to {MAX_COUNT:g}."
        )
    counts = Counts.of_table(cells, words, columns)
    documents = len(columns) if documents is None else documents
    spread = counts.row_spread if df is None else np.array(checked_df(words, df, documents))
    return Table(counts, by_document, spread, documents)


def checked_df(words: Sequence[str], df: Iterable[float], documents: int) -> list[int]:
    """Return the df that someone typed for each word, if a collection of so many `documents` allows it."""
    typed = list(df)
    for word, each in zip(words, typed, strict=True):
        if not (1 <= each <= documents and each == int(each)):
            raise LexiscopeError(
                f"The df of “{word}” must be a whole number from 1 to {documents:,}, not {each:g}."
            )
    return list(map(int, typed))


def word_table(
    corpus: Corpus,
    words: Sequence[str],
    contexts: Sequence[str] | int = 12,
    window: int = 5,
    progress: Progress = SILENT,
) -> Table:
    """Count the `contexts` around `words`. Given a number, take that many contexts typical of the words."""
    rows, left_out = look_up(words, partial(_used_word, corpus), MAX_ROWS)
    counts = word_counts(corpus, window, 1, progress, word_ids=rows)
    if isinstance(contexts, int):
        columns = _best_in_turn(typicality(counts), contexts) or list(range(len(counts.columns)))
        ids = [corpus.vocabulary.ids[counts.columns[column]] for column in columns[:contexts]]
    else:
        ids, unknown = look_up(contexts, partial(_used_word, corpus), MAX_COLUMNS)
        left_out += unknown
    part = counts.part(columns=corpus.frequent(1)[1][ids])
    return Table(part, False, part.row_spread, len(counts.columns), corpus, window, ids, left_out)


def document_table(
    corpus: Corpus, words: Sequence[str], documents: Sequence[str] | int = 12, progress: Progress = SILENT
) -> Table:
    """Count `words` in the documents with these names, parts of names or years.

    Given a number, take that many of the documents most given to the words, or all if there are no more.
    """
    rows, left_out = look_up(words, partial(_used_word, corpus), MAX_ROWS)
    counts = document_counts(corpus, 1, progress, word_ids=rows)
    if not isinstance(documents, int):
        columns, unknown = _named_documents(corpus, documents)
        left_out += unknown
    elif documents < len(counts.columns):
        columns = sorted(_best_in_turn(typicality(counts), documents)) or list(range(documents))
    else:
        columns = list(range(len(counts.columns)))
    part, ids = counts.part(columns=columns), corpus.selection[columns].tolist()
    part = replace(part, columns=[corpus.documents[number].label for number in ids])
    return Table(part, True, part.row_spread, len(counts.columns), corpus, 0, ids, left_out)


def _used_word(corpus: Corpus, word: str) -> int:
    """A period shares the vocabulary of the whole corpus, but need not use every word of it."""
    word_id = corpus.word_id(word)
    if not corpus.counts[word_id]:
        raise UnknownWordError(word, corpus.why_missing(word))
    return word_id


def _best_in_turn(scores: csr_array, n: int) -> list[int]:
    """Let the rows take turns to pick their best column, and return the picks grouped by row."""
    wishes = [scores.indices[a:b][top(scores.data[a:b], n)].tolist() for a, b in pairwise(scores.indptr)]
    picked_by: dict[int, int] = {}
    for turn in zip_longest(*wishes):
        for row, column in enumerate(turn):
            if column is not None and len(picked_by) < n:
                picked_by.setdefault(column, row)
    return sorted(picked_by, key=picked_by.__getitem__)


def _named_documents(corpus: Corpus, names: Sequence[str]) -> tuple[list[int], tuple[str, ...]]:
    """A whole name picks that document, so that “Henry V” leaves out “Henry VI”."""
    documents = corpus.selected_documents
    known = [(each.name.casefold(), each.label.casefold(), str(each.year)) for each in documents]
    columns: list[int] = []
    left_out = []
    for name in names[:MAX_COLUMNS]:
        wanted = name.casefold()
        found = [n for n, each in enumerate(known) if wanted in each]
        columns += (
            found := found
            or [n for n, (full, label, _) in enumerate(known) if wanted in full or wanted in label]
        )
        if not found:
            left_out.append(f"No document of {corpus.name} has “{name}” in its name.")
    columns = list(dict.fromkeys(columns))
    if not columns:
        raise LexiscopeError(left_out[0] if left_out else "Type the names or years of some documents.")
    if max(len(columns), len(names)) > MAX_COLUMNS:
        raise LexiscopeError(f"A table shows at most {MAX_COLUMNS} documents. Type more of their names.")
    return columns, tuple(left_out)
