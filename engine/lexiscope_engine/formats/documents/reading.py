"""From listed files to dated documents."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TypeAlias

from lexiscope_engine.corpus import Document, Skipped
from lexiscope_engine.errors import Cancelled, LexiscopeError
from lexiscope_engine.formats.documents.cleaning import cleaned, in_whole_words
from lexiscope_engine.formats.documents.dating import Dating, dated_document
from lexiscope_engine.formats.documents.listing import File, Listing
from lexiscope_engine.formats.documents.metadata_sheet import MetadataSheet, described
from lexiscope_engine.formats.documents.options import ImportOptions
from lexiscope_engine.formats.documents.readers import READERS, TABLES, columns, parlamint
from lexiscope_engine.formats.documents.readers.parts import OpenFile, Part, Text, has_words, joined
from lexiscope_engine.formats.documents.readers.speakers import Speakers, may_list_speakers
from lexiscope_engine.formats.documents.report import ImportReport
from lexiscope_engine.formats.documents.rows import documents_in
from lexiscope_engine.formats.files.decoding import UnreadableError
from lexiscope_engine.formats.tables.reading import Table, read_table
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.annotated import Annotated, Content, blocks_of

_BREAKS = {"paragraph": re.compile(r"(?:(?:\r\n|\r(?!\n)|\n)[ \t]*){2,}"), "line": re.compile(r"\r\n?|\n")}
_SHEETS_TRIED, _LARGEST_SHEET = 10, 20_000_000
_OPENING_COST = 1000
"""Opening a file counts as reading so many bytes, in reckoning progress."""

KeptTables: TypeAlias = dict[str, tuple[list[Part], ImportReport]]


class Reading:
    """One pass over listed files. Its `report` is complete once `described` has been called."""

    def __init__(
        self, listing: Listing, choices: ImportOptions, name: str, kept: KeptTables | None = None
    ) -> None:
        """`kept`, if given, holds on to the tables that are read, for another pass."""
        self.name, self.choices, self.report = name, choices, ImportReport(listing.skipped)
        self._tables_beside = parlamint.tables_beside([file.name for file in listing.files])
        self._by_name = {file.name: file for file in listing.files}
        files = (file for file in listing.files if not parlamint.is_beside(file.name, self._tables_beside))
        self._files = sorted(files, key=lambda file: not may_list_speakers(file.name))
        self.files_left = len(self._files)
        """How many files have not yet been opened."""
        self._kept, self._speakers = kept, Speakers()
        self._sheet: Table | None = None

    def documents(self, progress: Progress) -> Iterator[tuple[Document, Content]]:
        sheet_file = self._find_sheet(progress.part(0, 0))
        total, done, found = sum(file.size + _OPENING_COST for file in self._files), 0, False
        for file in self._files:
            share = progress.part(done / total, (done + file.size + _OPENING_COST) / total)
            share.report("Reading documents")
            done, self.files_left = done + file.size + _OPENING_COST, self.files_left - 1
            for document in () if file is sheet_file else self._read(file, share):
                found = True
                yield document
        if not found:
            skipped = self.report.skipped
            cause = f"{skipped[0].name} {skipped[0].reason}" if skipped else "it holds no files."
            has_advice = bool(skipped) and ". " in skipped[0].reason
            advice = "" if has_advice else " Choose a file or folder that holds text."
            raise LexiscopeError(f"No words were found in {self.name}: {cause}{advice}")

    def described(
        self, documents: Sequence[Document], progress: Progress, whole: bool = True
    ) -> Sequence[Document]:
        """Add what the metadata sheet says. A preview may not have the `whole` of the documents."""
        if self._sheet:
            unread = () if whole else list(self._by_name)
            documents = described(documents, self._sheet, self.choices, self.report, progress, unread)
        return documents

    def _parts(self, file: File, progress: Progress, report: ImportReport) -> Iterator[Part]:
        """Yield what a file holds. Whatever goes wrong in one file must not sink the rest."""
        empty = True
        try:
            data = file.read()
            opened = OpenFile(file.name, data, progress, self.choices, report, self._speakers)
            for part in READERS[file.suffix](opened) if data else ():
                empty = False
                yield part
            if empty:
                yield Skipped(file.name, "is empty.")
        except UnreadableError as error:
            yield Skipped(file.name, error.reason)
        except Cancelled:
            raise
        except MemoryError as error:
            raise LexiscopeError(
                f"There is not enough memory to read {file.name}. Close other programs, or split the file."
            ) from error
        except Exception as error:
            logging.getLogger(__name__).exception("Reading %s failed", file.name)
            fault = " ".join(f"{type(error).__name__}: {error}".split())[:100]
            yield Skipped(file.name, f"met a fault in Lexiscope ({fault}). Please report it, with the log.")

    def _read(self, file: File, progress: Progress) -> Iterator[tuple[Document, Content]]:
        named = file.dating if self.choices.dates_from_names else None
        tables: list[Table] = []

        def texts() -> Iterator[Text]:
            for part in self._recalled(file, progress.part(0, 0.6) if file.suffix in TABLES else progress):
                if isinstance(part, Text):
                    yield part
                elif isinstance(part, Table):
                    tables.append(part)
                else:
                    self.report.skipped.append(part)

        found = texts()
        if beside := self._tables_beside.get(parlamint.sitting_of(file.name)):
            found = parlamint.described(found, self._tables(self._by_name[beside], progress.part(0, 0)))
        if self.choices.document_per == "file":
            found = _wholes(found)
        for label, text in _labelled(found):
            progress.check()
            yield from self._from_text(text, file, label, named)
        if tables:
            yield from self._from_tables(tables, named, progress.part(0.6, 1))

    def _recalled(self, file: File, progress: Progress) -> Iterable[Part]:
        if self._kept is None or file.suffix not in TABLES:
            return self._parts(file, progress, self.report)
        if file.name not in self._kept:
            report = ImportReport()
            self._kept[file.name] = list(self._parts(file, progress, report)), report
        parts, report = self._kept[file.name]
        self.report.add(report)
        return parts

    def _from_text(
        self, part: Text, file: File, label: str, named: Dating | None
    ) -> Iterator[tuple[Document, Content]]:
        """`label` tells the text from the others in its file."""
        name = f"{file.name}, {label}" if label else file.name
        text = self._cleaned(part.text, file.name) if isinstance(part.text, str) else part.text
        if not has_words(text):
            self.report.skip(name, "has no words.")
            return
        if not isinstance(text, str | Annotated):
            text = map(partial(self._cleaned, file=file.name), in_whole_words(text))
        written = part.metadata.get("date", "") if self.choices.dates_from_contents else ""
        stated = self.report.dating(written, part.date_from, self.choices.date_style)
        named = None if named and named.date.year == part.number else named
        # A loose header often dates the copy, and the name of a file of many texts dates their download.
        datings = [stated, None if stated and label else named] if part.firm else [named, stated]
        metadata = {"folder": file.name.rpartition("/")[0]} if "/" in file.name else {}
        metadata |= (
            {**part.metadata, "file": part.metadata.get("file", file.name)} if label else part.metadata
        )
        document = dated_document(name, metadata, self.report.settle(name, datings))
        unit = self.choices.document_per
        if unit not in _BREAKS:
            yield document, text
            return
        whole = replace(document, metadata={"file": name, **document.metadata}, origin=name)
        for number, piece in enumerate(_pieces(text, _BREAKS[unit]), 1):
            if has_words(piece):
                yield replace(whole, name=f"{name}, {unit} {number}"), piece

    def _cleaned(self, text: str, file: str) -> str:
        if "\ufffd" in text:
            self.report.damaged[file] = None
        keeps = partial(self.report.keeps, self.choices)
        return cleaned(text, keeps, rejoin=self.choices.document_per != "line")

    def _from_tables(
        self, tables: list[Table], named: Dating | None, progress: Progress
    ) -> Iterator[tuple[Document, Content]]:
        """Of a workbook's sheets, those of notes and totals are passed over."""
        headers = {table.header for table in tables if columns.has_text_column(table)}
        headers = headers or {
            max(tables, key=lambda table: sum(len("".join(row)) for row in table.rows[:500])).header
        }
        for table in tables:
            try:
                if table.header not in headers and not self.choices.text_column:
                    raise UnreadableError(table.name, "lacks the columns of the sheet that holds the text.")
                rows = documents_in(
                    table, named, self.choices, self.report, progress, has_sheet=bool(self._sheet)
                )
                for document, text in rows:
                    if len(self._files) > 1 or len(tables) > 1:
                        document = replace(document, metadata={"file": table.name, **document.metadata})
                    yield document, text
            except UnreadableError as error:
                self.report.skip(table.name, error.reason)

    def _find_sheet(self, progress: Progress) -> File | None:
        """Take the sheet that was asked for, or a table that is plainly about the other files.

        Return its file if that is among the listed ones, since it holds no documents.
        """
        names = [file.name for file in self._files if file.suffix not in TABLES]
        files = [file for file in self._files if file.suffix in TABLES]
        if path := self.choices.metadata_sheet:
            self._sheet = read_table(path, None, columns.KNOWN_NAMES)
            return next((file for file in files if Path(file.name).name == Path(path).name), None)
        for file in files if names and len(files) <= _SHEETS_TRIED else ():
            for table in self._tables(file, progress) if file.size < _LARGEST_SHEET else ():
                if MetadataSheet(table, names).is_plainly_about(len(names)):
                    self._sheet = table
                    self.report.remarks.append(
                        f"{file.name} was read as the metadata sheet of the other files."
                    )
                    return file
        return None

    def _tables(self, file: File, progress: Progress) -> list[Table]:
        return [part for part in self._parts(file, progress, ImportReport()) if isinstance(part, Table)]


def _labelled(texts: Iterator[Text]) -> Iterator[tuple[str, Text]]:
    """Give each text of a file a label, unless it is the only one and has no name."""
    text, number = next(texts, None), 1
    while text:
        following = next(texts, None)
        yield text.name or (f"text {number}" if following or number > 1 else ""), text
        text, number = following, number + 1


def _wholes(texts: Iterable[Text]) -> Iterator[Text]:
    """Join a file's speeches or articles. What they all have in common describes the whole."""
    for _, group in groupby(texts, lambda text: text.whole):
        first, *others = group
        shared = {
            key: value
            for key, value in first.metadata.items()
            if all(other.metadata.get(key) == value for other in others)
        }
        text = joined([first.text, *(other.text for other in others)]) if others else first.text
        yield replace(first, text=text, metadata=shared, name="")


def _pieces(text: Content, breaks: re.Pattern[str]) -> Iterator[Content]:
    """Split text at `breaks`, or annotated text into its sentences."""
    if isinstance(text, Annotated):
        yield from (Annotated([sentence]) for sentence in text.sentences)
        return
    waiting: list[str] = []  # No break lies across two blocks, but a piece may.
    for block in blocks_of(text):
        *whole, rest = breaks.split(block)
        for piece in whole:
            yield "".join([*waiting, piece])
            waiting.clear()
        waiting.append(rest)
    yield "".join(waiting)
