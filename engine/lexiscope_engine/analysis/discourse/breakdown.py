"""Limiting counts to a period or a group, and breaking a concordance down by its documents' fields."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexiscope_engine.analysis.texts.concordance import Concordance
from lexiscope_engine.compute.arrays import Ints
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.corpus import Corpus, Document
from lexiscope_engine.curation.fields import DATE, YEAR, cell
from lexiscope_engine.curation.periods import Period, timeline
from lexiscope_engine.errors import LexiscopeError

DECADE, MONTH = "decade", "month"
_TIMES = (DECADE, YEAR, MONTH, DATE)


@dataclass(frozen=True)
class Limits:
    """A period, its ends included, and a value of a metadata field. A blank is no limit."""

    first: str = ""
    last: str = ""
    field: str = ""
    value: str = ""

    @property
    def words(self) -> str:
        """What can follow “the documents”."""
        period = f" from {self.first}" * bool(self.first) + f" up to {self.last}" * bool(self.last)
        return period + f" whose {self.field} is “{self.value}”" * bool(self.field)

    def of(self, corpus: Corpus) -> Corpus:
        if not self.words:
            return corpus
        part = corpus.select(MEMO.get(corpus, self, lambda: self._numbers(corpus)), corpus.name + self.words)
        if not part.size:
            raise LexiscopeError(f"{corpus.name} has no text{self.words}. Widen the limits.")
        return part

    def _numbers(self, corpus: Corpus) -> Ints:
        numbers = corpus.selection
        if self.first or self.last:
            numbers = timeline(corpus).inside(Period.between(self.first, self.last))
        if self.field:
            numbers = numbers[
                [corpus.documents[n].metadata.get(self.field) == self.value for n in numbers.tolist()]
            ]
        return numbers


class Tally(NamedTuple):
    value: str
    matches: int
    per_million: float
    documents: int
    """How many have a match."""
    tokens: int


def value_of(document: Document, field: str) -> str:
    """Return a document's name, decade, year, month, date or metadata, or a blank if it has none."""
    if field not in _TIMES or document.year is None:
        return cell(document, field)
    month = f"{document.year}-{document.month:02}" if document.month else ""
    return {
        DECADE: f"{document.year // 10 * 10}s",
        YEAR: str(document.year),
        MONTH: month,
        DATE: document.date,
    }[field]


def counts_by(found: Concordance, field: str) -> list[Tally]:
    """Count the matches for each value of a field: dates in order, and anything else by its matches."""
    corpus, (values, labels) = found.corpus, _labels(found.corpus, field)
    tokens = np.bincount(labels[corpus.selection], corpus.document_sizes[corpus.selection], len(values))
    matches, documents = (
        np.bincount(labels[each], minlength=len(values))
        for each in (found.documents, np.unique(found.documents))
    )
    order = np.arange(len(values)) if field in _TIMES else np.argsort(-matches, kind="stable")
    return [
        Tally(
            values[n], int(matches[n]), float(1e6 * matches[n] / tokens[n]), int(documents[n]), int(tokens[n])
        )
        for n in order[tokens[order] > 0].tolist()
    ]


def in_group(found: Concordance, field: str, value: str) -> Concordance:
    values, labels = _labels(found.corpus, field)
    return found.take(np.flatnonzero(labels[found.documents] == values.index(value)))


def sorted_by(found: Concordance, field: str) -> Concordance:
    """Sort by a field. Lines that agree in it stay in order."""
    return found.take(np.argsort(_labels(found.corpus, field)[1][found.documents], kind="stable"))


def _labels(corpus: Corpus, field: str) -> tuple[list[str], Ints]:
    """Return a field's values in order, with the blank last, and the place of each document's among them."""

    def label() -> tuple[list[str], Ints]:
        cells = [value_of(document, field) for document in corpus.documents]
        years = {value: each.year or 0 for value, each in zip(cells, corpus.documents, strict=True)}
        values = sorted(years, key=lambda each: (not each, years[each] * (field in _TIMES), each.casefold()))
        places = {value: place for place, value in enumerate(values)}
        return values, np.array([places[each] for each in cells])

    return MEMO.get(corpus, (_labels, field), label)
