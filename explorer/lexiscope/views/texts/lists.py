"""The tables of the corpus page. They are made on a worker thread, since they can be long."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lexiscope.widgets.result_table import Column
from lexiscope_engine.analysis.texts.overview import Overview
from lexiscope_engine.corpus import field_names
from lexiscope_engine.curation.fields import DATE, NAME

_TOKENS = Column("Tokens", "number", ",")
_DATE = Column("Date", help="As exact as it is known. Double-click a cell to correct it.")
_DATE_FROM = Column("Date from", help="Where the date was found", widest=10)
_FILE = Column("Full name")


@dataclass(frozen=True)
class Listed:
    columns: Sequence[Column]
    rows: list[Sequence[Any]]
    documents: list[int] | None = None
    """The document that each row opens."""
    empty: str = ""
    fields: Sequence[str] = ()
    """The metadata fields, whose columns follow the name, the date and the size."""

    def field_at(self, column: int) -> str:
        """Return the field that a correction of this column would change."""
        title = next((field for field in self.fields if field.lower() == "title"), NAME)
        last = NAME if self.columns[column] is _FILE else DATE
        return [title, DATE, DATE, *self.fields, last, last][column]

    def containing(self, text: str) -> "Listed":
        """Return the rows that have `text` in a name, word, date or field."""
        wanted = text.strip().casefold()
        if not wanted:
            return self
        searched = [n for n, column in enumerate(self.columns) if column.kind != "number"]
        kept = [
            number
            for number, row in enumerate(self.rows)
            if any(row[n] is not None and wanted in str(row[n]).casefold() for n in searched)
        ]
        documents = self.documents and [self.documents[number] for number in kept]
        rows = [self.rows[number] for number in kept]
        return replace(self, rows=rows, documents=documents, empty=f"Nothing here has “{text}”.")


def of_documents(overview: Overview, numbers: list[int], empty: str = "") -> Listed:
    documents, sizes = overview.corpus.documents, overview.corpus.document_sizes.tolist()
    fields = field_names(documents[number] for number in numbers)
    fields.sort(key=lambda field: field.lower() in ("title", "folder"))  # The names tell these already.
    if empty:  # These are the undated ones, and what stands in place of a date explains why.
        fields.sort(key=lambda field: not re.search("date|year|time", field, re.IGNORECASE))
    sourced = any(documents[number].date_from for number in numbers)
    labels = [documents[number].label for number in numbers]
    shortened = any(label != documents[number].name for label, number in zip(labels, numbers, strict=True))
    rows: list[Sequence[Any]] = [
        (
            label,
            each.date or None,
            sizes[number],
            *(each.metadata.get(field, "") for field in fields),
            *[each.date_from] * sourced,
            *[each.name] * shortened,
        )
        for number, label in zip(numbers, labels, strict=True)
        for each in [documents[number]]
    ]
    columns = [
        Column("Document"),
        _DATE,
        _TOKENS,
        *map(Column, fields),
        *[_DATE_FROM] * sourced,
        *[_FILE] * shortened,
    ]
    return Listed(columns, rows, numbers, empty, fields)


def _words(overview: Overview) -> Listed:
    corpus = overview.corpus
    used = np.flatnonzero(corpus.counts)
    counts = zip(used.tolist(), corpus.counts[used].tolist(), overview.spread[used].tolist(), strict=True)
    columns = [
        Column("Word", "word"),
        Column("Uses", "number", ","),
        Column("Per million", "number", ",.1f", "Uses in a million tokens"),
        Column("Documents", "number", ",", "How many documents use the word"),
    ]
    words, scale = corpus.vocabulary.words, 1e6 / corpus.size
    return Listed(columns, [(words[word], uses, uses * scale, spread) for word, uses, spread in counts])


def _skipped(overview: Overview) -> Listed:
    rows: list[Sequence[Any]] = [
        (each.name, each.reason[:1].upper() + each.reason[1:]) for each in overview.corpus.skipped
    ]
    return Listed(
        [Column("File, row or part", widest=28), Column("Reason", stretch=True)],
        rows,
        None,
        "Nothing was skipped.",
    )


LISTS: dict[str, Callable[[Overview], Listed]] = {
    "Documents": lambda overview: of_documents(overview, overview.corpus.selection.tolist()),
    "Words": _words,
    "Undated": lambda overview: of_documents(
        overview, overview.undated.tolist(), "Every document has a year."
    ),
    "Skipped": _skipped,
}
