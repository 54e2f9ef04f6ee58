"""The record of an import: how tables were understood, and all that was left out or in doubt."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from lexiscope_engine.corpus import Skipped
from lexiscope_engine.formats.documents.dating import Dating, best_of
from lexiscope_engine.formats.documents.options import ASIDES, Aside, ImportOptions
from lexiscope_engine.formats.tables.reading import is_missing
from lexiscope_engine.text.dates import DateStyle, date_of, is_ambiguous
from lexiscope_engine.wording import counted, some


@dataclass(frozen=True)
class Layout:
    header: tuple[str, ...]
    text_column: str | None = None
    date_column: str | None = None
    is_sheet: bool = False


@dataclass
class Found:
    """How often one kind of aside was met."""

    count: int = 0
    example: str = ""


@dataclass
class ImportReport:
    skipped: list[Skipped] = field(default_factory=list)
    layouts: list[Layout] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    sheet: str = ""
    """The name of the metadata sheet."""
    not_in_sheet: dict[str, None] = field(default_factory=dict)
    unused_rows: list[str] = field(default_factory=list)
    """The names in the sheet that fit no document."""
    unsure_encodings: dict[str, str] = field(default_factory=dict)
    """The guess for each file that is too short to be sure of."""
    unsure_columns: dict[str, str] = field(default_factory=dict)
    """Each column that was doubtfully taken for the text, with the first table that has it."""
    damaged: dict[str, None] = field(default_factory=dict)
    """The files with bytes that are no letters in their encoding."""
    asides: dict[Aside, Found] = field(default_factory=dict)
    """Those that were met, whether or not they were included."""
    conflicts: dict[str, None] = field(default_factory=dict)
    ambiguous_dates: Counter[str] = field(default_factory=Counter)
    unread_dates: Counter[str] = field(default_factory=Counter)

    def add(self, other: "ImportReport") -> None:
        """Take over what a reader has noted in another report."""
        self.remarks += other.remarks
        self.unsure_encodings |= other.unsure_encodings
        for aside, found in other.asides.items():
            self.asides.setdefault(aside, Found(0, found.example)).count += found.count

    def skip(self, name: str, reason: str) -> None:
        self.skipped.append(Skipped(name, reason))

    def keeps(self, choices: ImportOptions, aside: Aside, text: str) -> bool:
        """Take note of something that is not the text, and say whether the user wants it all the same."""
        if text and not text.isspace():
            found = self.asides.setdefault(aside, Found())
            found.count += 1
            found.example = found.example or " ".join(text[:200].split())[:60]
        return aside in choices.included

    def left_out(self, included: frozenset[str]) -> list[Skipped]:
        return [
            Skipped(
                ASIDES[aside],
                f"were left out ({found.count:,}, such as “{found.example}”). "
                f"To read them, import again and include “{aside}”.",
                "choice",
            )
            for aside, found in self.asides.items()
            if aside not in included
        ]

    def dating(self, written: str, source: str, style: DateStyle) -> Dating | None:
        """Read a date, taking note of one that is unclear."""
        if is_missing(written):
            return None
        date = date_of(written, style)
        if date is None:
            self.unread_dates[f"“{written[:40]}”"] += 1
            return None
        if date.month is None and len(written) > 5 and is_ambiguous(written):
            self.ambiguous_dates[f"“{written[:40]}”"] += 1
        return Dating(date, source)

    def settle(self, name: str, datings: Sequence[Dating | None]) -> Dating | None:
        """Choose among a document's dates, the most trusted first, taking note of a conflict."""
        best, other = best_of(datings)
        if best and other:
            self.conflicts[f"{name} ({best.source}: {best.date}; {other.source}: {other.date})"] = None
        return best

    @property
    def notices(self) -> list[str]:
        """What was read, but perhaps not as the user meant."""
        notices = list(dict.fromkeys(self.remarks))
        notices += [
            f"In {table}, the column “{label}” was taken for the text. If that is wrong, choose another."
            for label, table in self.unsure_columns.items()
        ]
        if self.unread_dates:
            notices.append(
                f"Left undated, for want of a full year: {some(list(self.unread_dates))} "
                f"({self.unread_dates.total():,} in all), besides any left blank. "
                "Give the century of two-digit years, or choose another column."
            )
        if self.ambiguous_dates:
            notices.append(
                f"Only the year was kept of {some(list(self.ambiguous_dates))}: the day cannot be told from "
                "the month. Choose the date order."
            )
        if self.conflicts:
            notices.append(
                f"The dates of {counted(len(self.conflicts), 'document')} disagree, and the first was "
                f"taken: {some(list(self.conflicts))}."
            )
        if self.not_in_sheet:
            notices.append(f"{self.sheet} has no row for {some(list(self.not_in_sheet))}.")
        if self.unused_rows:
            notices.append(f"{self.sheet} has rows that fit no document: {some(self.unused_rows)}.")
        if self.unsure_encodings:
            guesses = some([f"{name} ({guess})" for name, guess in self.unsure_encodings.items()])
            notices.append(
                f"Too short to be sure of the encoding: {guesses}. If accents look wrong, choose it."
            )
        if self.damaged:
            notices.append(f"Damaged letters are shown as \ufffd in {some(list(self.damaged))}.")
        return notices
