"""Choosing documents by period or group."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from lexiscope_engine.compute.arrays import Bools
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.fields import DATE, NAME, YEAR, cell, field_named, folded, values_named
from lexiscope_engine.curation.periods import Period, dates_of, ends_of
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.text.dates import typed_date
from lexiscope_engine.wording import listed

_CONDITION = re.compile(r'\s*("(?:[^"]|"")+"|[^=]+?)\s*(!?)=(.*)', re.DOTALL)
_YEAR_ALONE = re.compile(r"(?i)(?:ad ?)?[-−]?\d{1,4} ?(?:bce?|ad|ce)?")


@dataclass(frozen=True)
class Condition:
    """That a field has one of some values, or none of them. Case and spacing do not matter.

    A blank value stands for documents that have none. The values of “date” are periods, such as 1880,
    1880..1900, 2020-03-14.. or ..1900-06. A document is in a period if all that its date could mean is.
    """

    field: str
    values: tuple[str, ...]
    negated: bool = False

    @classmethod
    def parse(cls, written: str) -> "Condition":
        """Read “party=Whig,Tory”, “role!=chair” or “date=1880..1900”. Quotes keep a comma in a value."""
        if not (match := _CONDITION.fullmatch(written)):
            raise LexiscopeError(
                f"“{written}” is not a condition. Write it as party=Whig,Tory or role!=chair "
                "or date=1880..1900."
            )
        field = match[1][1:-1].replace('""', '"') if match[1].startswith('"') else match[1]
        return cls(field, split_values(match[3]) or ("",), bool(match[2]))

    def __str__(self) -> str:
        return f"{_quoted(self.field)}{'!' * self.negated}={','.join(map(_quoted, self.values))}"

    @property
    def is_of_dates(self) -> bool:
        return folded(self.field) in (DATE, YEAR)

    @property
    def words(self) -> str:
        """The condition as a clause: “party is Whig or Tory”."""
        values = " or ".join(
            _period_in_words(each) if self.is_of_dates and each else f"“{each}”" if each else "blank"
            for each in self.values
        )
        return f"{DATE if self.is_of_dates else self.field} is {'not ' * self.negated}{values}"

    def holds(self, corpus: Corpus) -> Bools:
        """Return whether it holds, for each selected document."""
        if self.is_of_dates:
            met = np.isnan(corpus.years) & ("" in self.values)
            for period in map(_period, filter(None, self.values)):
                met[dates_of(corpus).inside(period)] = True
            return np.asarray(met[corpus.selection] ^ self.negated)
        cells = [cell(document, self.field) for document in corpus.selected_documents]
        wanted = set(map(folded, self.values))
        matches = {each: folded(each) in wanted for each in set(cells)}
        return np.array([matches[each] for each in cells], np.bool_) ^ self.negated


def split_values(written: str) -> tuple[str, ...]:
    """Return the values between commas. Quotes keep a comma in a value."""
    return tuple(map(str.strip, next(csv.reader([" ".join(written.split())], skipinitialspace=True))))


def subcorpus(corpus: Corpus, *conditions: Condition | str, name: str = "") -> Corpus:
    """Return the documents that meet every condition, as a corpus of its own that shares the text."""
    given = [Condition.parse(each) if isinstance(each, str) else each for each in conditions]
    checked = [_checked(corpus, condition) for condition in given]
    part = _meeting(corpus, checked, name.strip() or f"{corpus.name} ({'; '.join(map(str, checked))})")
    if not part.size:
        raise LexiscopeError(
            f"{corpus.name} has no text {about_conditions(part.where)}. Loosen the conditions."
        )
    return part if checked else replace(corpus, name=name.strip() or corpus.name)


def follow(part: Corpus, edited: Corpus) -> Corpus | None:
    """Return a subcorpus as it is once its parent has been edited, or None if no text is left in it."""
    part = _meeting(edited, map(Condition.parse, part.where), part.name)
    return part if part.size else None


def about_conditions(where: Iterable[str]) -> str:
    """Return “whose party is Whig and whose date is from 1880 to 1900”."""
    return listed([f"whose {Condition.parse(each).words}" for each in where])


def _meeting(corpus: Corpus, conditions: Iterable[Condition], name: str) -> Corpus:
    met, where = np.ones(len(corpus.selection), np.bool_), dict.fromkeys(corpus.where)
    for condition in conditions:
        met &= condition.holds(corpus)
        where[str(condition)] = None
    return replace(corpus.select(corpus.selection[met], name), where=tuple(where))


def _checked(corpus: Corpus, condition: Condition) -> Condition:
    """Return a condition in the corpus's own spelling."""
    if condition.is_of_dates:
        return replace(condition, field=DATE)
    field = field_named(corpus, condition.field, NAME, DATE)
    uses = Counter(cell(document, field) for document in corpus.documents)
    uses.setdefault("", 0)
    return Condition(field, tuple(values_named(corpus, field, condition.values, uses)), condition.negated)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if re.search('[,"=]|!$', text) else text


def _period(written: str) -> Period:
    return Period.between(*(_iso(end) if end else "" for end in ends_of(written, months=True)))


def _iso(typed: str) -> str:
    """A span dates a document by its beginning, but here “19th century” must not pass for the year 1800."""
    date = typed_date(typed)
    if date and date.month is None and not _YEAR_ALONE.fullmatch(typed):
        raise LexiscopeError(f"“{typed}” is not a period. Write it as 1880, 1880..1900 or 1880-05..1900-06.")
    return str(date)


def _period_in_words(period: str) -> str:
    first, last = ends_of(period, months=True)
    if first and last:
        return f"in {first}" if first == last else f"from {first} to {last}"
    return f"{first} or later" if first else f"{last} or earlier" if last else "known"
