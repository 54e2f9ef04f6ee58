"""A corpus: tokenised documents, or a selection of them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lexiscope_engine.compute.arrays import Floats, Ints, ranges
from lexiscope_engine.errors import LexiscopeError, UnknownWordError
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.text.annotated import Content
from lexiscope_engine.text.dates import Date
from lexiscope_engine.text.forms import split_chunk
from lexiscope_engine.text.options import TextOptions
from lexiscope_engine.text.phrases import join_phrases
from lexiscope_engine.text.spelling import as_token
from lexiscope_engine.text.tokenise import tokenise
from lexiscope_engine.text.tokenised import TokenisedText, add_counts
from lexiscope_engine.text.vocabulary import Vocabulary

Cause: TypeAlias = Literal["unreadable", "duplicate", "choice"]
_FILE_ENDING = re.compile(r"(?<=.)\.(?:[a-z][a-z\d]{1,5}|[A-Z]{3})$")


class NoWordsError(LexiscopeError):
    """The texts hold nothing to count."""


@dataclass(frozen=True, slots=True)
class Document:
    """What is known about one document, apart from its text."""

    name: str
    year: int | None = None
    metadata: Mapping[str, str] = field(default_factory=dict)
    month: int | None = None
    day: int | None = None
    date_from: str = ""
    """Where the date was found, such as “file name”."""
    origin: str = ""
    """The text that this was cut from, if it is one of that text's paragraphs or lines."""

    @property
    def when(self) -> Date | None:
        return None if self.year is None else Date(self.year, self.month, self.day)

    @property
    def label(self) -> str:
        """What a reader would call it: its title, or else its name without the folder and the ending."""
        titles = (value for name, value in self.metadata.items() if name.lower() == "title")
        title = "" if self.origin else next(titles, "")  # The pieces of one text share its title.
        return title or _FILE_ENDING.sub("", self.name.removeprefix(f"{self.metadata.get('folder')}/"))

    @property
    def date(self) -> str:
        """The date in ISO form, as exact as it is known."""
        return str(self.when or "")

    def dated(self, date: Date | None, source: str) -> "Document":
        """Return the same document with a date that was found in `source`, or with none."""
        year, month, day = date or (None, None, None)
        return replace(self, year=year, month=month, day=day, date_from=source if date else "")


def field_names(documents: Iterable[Document]) -> list[str]:
    """Return every metadata field that any of the documents has, in the order in which they first come."""
    return list(dict.fromkeys(name for document in documents for name in document.metadata))


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file or row that was not read, and why."""

    name: str
    reason: str
    cause: Cause = "unreadable"


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Immutable. A slice or a resample shares `text` and `documents`, and differs only in `selection`.

    So word ids, positions and document numbers mean the same in a corpus and in all its slices.
    """

    name: str
    text: TokenisedText
    documents: tuple[Document, ...]
    """Every document of the text, selected or not."""
    selection: Ints
    """The numbers of the documents that belong to this corpus. A resample repeats some."""
    options: TextOptions = field(default_factory=TextOptions)
    skipped: tuple[Skipped, ...] = ()
    credit: str = ""
    """Whom to cite for the texts."""
    edits: tuple[str, ...] = ()
    """What was done to it since it was read. Each is a clause that can follow “We”."""
    where: tuple[str, ...] = ()
    """The conditions that chose the documents of a subcorpus, such as “party=Whig”."""
    unknown_options: Mapping[str, object] = field(default_factory=dict)
    """Text options from a later version of the program, kept only to be saved again."""

    @classmethod
    def build(
        cls,
        name: str,
        texts: Iterable[tuple[Document, Content]],
        options: TextOptions | None = None,
        progress: Progress = SILENT,
    ) -> "Corpus":
        """Tokenise documents, plain or annotated. `texts` may be a generator, which is read once."""
        options = options or TextOptions()
        documents: list[Document] = []

        def just_texts() -> Iterator[Content]:
            for document, text in texts:
                documents.append(document)
                yield text

        tokenised = tokenise(just_texts(), options, progress.part(0, 0.6 if options.phrases else 1))
        tokenised = join_phrases(tokenised, options, progress.part(0.6, 1))
        if not len(tokenised.tokens):
            raise NoWordsError(f"No words were found in {name}. Choose a file or folder that holds text.")
        if options.parts_of_speech and "tag" not in tokenised.layers:
            progress.notice(
                f"The texts of {name} have no tags, so words are counted without parts of speech."
            )
        return cls(name, tokenised, tuple(documents), np.arange(len(documents)), options)

    @classmethod
    def of_texts(cls, *texts: str, name: str = "the text", options: TextOptions | None = None) -> "Corpus":
        """Return a corpus of a few undated strings."""
        return cls.build(name, ((Document(f"Text {n}"), text) for n, text in enumerate(texts, 1)), options)

    def __repr__(self) -> str:
        return f"<Corpus {self.name!r}: {len(self.selection):,} documents, {self.size:,} tokens>"

    def select(self, documents: Ints | Sequence[int], name: str | None = None) -> "Corpus":
        """Return the corpus made of these document numbers, without copying any text."""
        return replace(self, selection=np.asarray(documents, np.int64), name=name or self.name)

    @property
    def vocabulary(self) -> Vocabulary:
        """Every word of the whole text. `counts` has their uses in this selection."""
        return self.text.vocabulary

    @cached_property
    def size(self) -> int:
        """The number of tokens."""
        return int(self.document_sizes[self.selection].sum())

    @cached_property
    def document_sizes(self) -> Ints:
        """Tokens, by document number."""
        return np.diff(self.text.token_offsets)

    @cached_property
    def years(self) -> Floats:
        """Years, by document number; NaN where unknown."""
        return np.array([np.nan if document.year is None else document.year for document in self.documents])

    @cached_property
    def dated(self) -> Ints:
        """The numbers of the selected documents that have a year."""
        return self.selection[~np.isnan(self.years[self.selection])]

    @cached_property
    def multiplicity(self) -> Ints:
        """How many times each document is selected, by document number."""
        return np.bincount(self.selection, minlength=len(self.documents))

    @property
    def distinct(self) -> Ints:
        """The numbers of the selected documents, in order, each once."""
        return np.flatnonzero(self.multiplicity)

    @property
    def selected_documents(self) -> list[Document]:
        return [self.documents[number] for number in self.selection.tolist()]

    @property
    def _is_whole(self) -> bool:
        return np.array_equal(self.selection, np.arange(len(self.documents)))

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """Uses in the selected documents, by word id."""
        if self._is_whole:
            return np.asarray(self.vocabulary.counts, np.int64)
        offsets, counts = self.text.token_offsets, np.zeros(len(self.vocabulary), np.int64)
        spans = np.column_stack([offsets[self.selection], offsets[self.selection + 1]])
        add_counts(self.text.tokens, spans, counts)
        return counts

    @cached_property
    def sentences(self) -> NDArray[np.int64]:
        """The selected sentences, as rows of (first position, position after the last)."""
        pairs = np.lib.stride_tricks.sliding_window_view(self.text.sentence_offsets, 2)
        return pairs if self._is_whole else pairs[self.sentence_numbers()]

    def by_year(self) -> tuple[Ints, Ints, Ints]:
        """Return the years that have documents, in order, and the tokens and the documents of each."""
        years, places = np.unique(self.years[self.dated].astype(int), return_inverse=True)
        tokens = np.bincount(places, self.document_sizes[self.dated]).astype(np.int64)
        return years, tokens, np.bincount(places)

    def sentence_numbers(self) -> Ints:
        """Return the selected sentences' places among those of the whole text."""
        firsts = self.text.document_offsets
        return ranges(firsts[self.selection], firsts[self.selection + 1])

    def words_at(self, ids: Ints) -> Vocabulary:
        """Return some words, with their uses in the selected documents."""
        return Vocabulary(self.vocabulary.words, self.counts).take(ids)

    def frequent(self, min_count: int) -> tuple[Vocabulary, NDArray[np.int32]]:
        """Return the words used at least `min_count` times, and each word id's place among them (or -1)."""
        ids = np.flatnonzero(self.counts >= max(min_count, 1))
        ids = ids[np.argsort(-self.counts[ids], kind="stable")]
        rows = np.full(len(self.vocabulary), -1, np.int32)
        rows[ids] = np.arange(len(ids))
        return self.words_at(ids), rows

    def find(self, word: str) -> int | None:
        """Return the id of a word as typed, or of the word that the text options turn it into."""
        ids = self.vocabulary.ids
        found = ids.get(word, ids.get(self.options.spelt(word)))
        found = self.vocabulary.find(word) if found is None else found
        counted_as = self.options.word_for(as_token(word)) if found is None else None
        return self.vocabulary.find(counted_as) if counted_as else found

    def word_id(self, word: str) -> int:
        """Like `find`, but explains a word that is missing."""
        found = self.find(word)
        if found is None:
            raise UnknownWordError(word, self.why_missing(word), self.vocabulary.near_spellings(word))
        return found

    def why_missing(self, word: str) -> str:
        parts = [form for chunk in word.split() for form, *_ in split_chunk(chunk, self.options) if form]
        if len(parts) == 1 and self.options.word_for(parts[0]) is None:
            return f"“{word}” was left out of {self.name} on import, as a stop word, number or unwanted word."
        if len(parts) > 1:
            return f"“{word}” counts as {len(parts)} words. The concordance can find them together."
        return f"“{word}” does not occur in {self.name}."

    def positions(self, word_id: int, progress: Progress = SILENT) -> Ints:
        """Return where a word stands in the selected documents, in order, each place once."""
        offsets, positions = self.text.index(progress)
        found = positions[offsets[word_id] : offsets[word_id + 1]]
        return (
            found if self.multiplicity.all() else found[self.multiplicity[self.text.document_of(found)] > 0]
        )
