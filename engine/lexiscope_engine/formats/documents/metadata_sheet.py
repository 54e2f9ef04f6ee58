"""A metadata sheet: a table with a row about each document."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from lexiscope_engine.corpus import Corpus, Document
from lexiscope_engine.curation.editing import with_documents
from lexiscope_engine.formats.documents.dating import Dating, dated_document
from lexiscope_engine.formats.documents.labels import unify_labels
from lexiscope_engine.formats.documents.listing import stem_of
from lexiscope_engine.formats.documents.options import ImportOptions
from lexiscope_engine.formats.documents.readers import columns
from lexiscope_engine.formats.documents.report import ImportReport, Layout
from lexiscope_engine.formats.files.decoding import UnreadableError
from lexiscope_engine.formats.tables.reading import Table, plain_name, read_table
from lexiscope_engine.progress import SILENT, Progress

_LONGEST_NAME = 300


def _keys(name: str) -> list[str]:
    """Return the ways to refer to a file, the most exact first: its path, its stem, and so on."""
    path = unicodedata.normalize("NFC", name[:_LONGEST_NAME]).casefold().replace("\\", "/")
    last = path.rpartition("/")[2]
    # A spreadsheet turns 007 into 7.
    return [key for key in dict.fromkeys([path, stem_of(path), last, stem_of(last).lstrip("0")]) if key]


def attach_sheet(
    corpus: Corpus, path: str | Path, choices: ImportOptions | None = None, progress: Progress = SILENT
) -> Corpus:
    """Return a corpus whose documents have the cells and dates of their rows. It shares the text."""
    table, report = read_table(path, None, columns.KNOWN_NAMES), ImportReport()
    documents = described(corpus.documents, table, choices or ImportOptions(), report, progress)
    documents, respelt = unify_labels(documents, progress)
    for notice in [*report.notices, *respelt]:
        progress.notice(notice)
    return with_documents(corpus, documents, f"took metadata from {table.name}")


def described(
    documents: Sequence[Document],
    table: Table,
    choices: ImportOptions,
    report: ImportReport,
    progress: Progress,
    unread: Sequence[str] = (),
) -> tuple[Document, ...]:
    """Give each document the cells of its row. `unread` names the files that a preview has yet to reach."""
    names = [_names_of(document) for document in documents]
    sheet = MetadataSheet(table, {*unread, *(name for each in names for name in each)})
    if not sheet.matches:
        raise UnreadableError(table.name, "names none of the documents. Give it a column of file names.")
    has_tables = any(not layout.is_sheet for layout in report.layouts)
    date_at = columns.date_column(table, choices, sheet.name_at, required=not has_tables)
    style = columns.date_style(table, date_at, choices)
    report.sheet = table.name
    report.layouts.append(
        Layout(table.header, None, None if date_at is None else table.header[date_at], True)
    )
    kept, find, used, result = columns.kept_columns(table, sheet.name_at), cache(sheet.find), set(), []
    for document, own_names in zip(documents, names, strict=True):
        progress.check()
        number = next((row for row in map(find, own_names) if row is not None), None)
        if number is None:
            report.not_in_sheet[document.origin or document.name] = None
            result.append(document)
            continue
        used.add(number)
        row = table.rows[number]
        stated = None if date_at is None else report.dating(row[date_at], "metadata sheet", style)
        own = document.when and Dating(document.when, document.date_from)
        dating = report.settle(document.origin or document.name, [stated, own])
        metadata = {**document.metadata, **{label: row[at] for at, label in kept if row[at]}}
        result.append(replace(dated_document(document.name, metadata, dating), origin=document.origin))
    if not unread:
        report.unused_rows = [
            row[sheet.name_at]
            for number, row in enumerate(table.rows)
            if number not in used and row[sheet.name_at]
        ]
    return tuple(result)


def _names_of(document: Document) -> list[str]:
    """Return what a sheet may call a document, the most exact first."""
    fields = {plain_name(field): value for field, value in document.metadata.items()}
    titles = (fields.get(field, "") for field in columns.TITLE_NAMES if field != "file")
    return [name for name in (document.origin or document.name, *titles, fields.get("file")) if name]


class MetadataSheet:
    """Finds the row of a document. The column of names is whichever matches the most documents."""

    def __init__(self, table: Table, names: Iterable[str]) -> None:
        self.table = table
        known = {key for name in names for key in _keys(name)}
        matches = [
            sum(not known.isdisjoint(_keys(cell)) for cell in {row[column] for row in table.rows})
            for column in range(len(table.header))
        ]
        self.matches = max(matches)
        # Titles may match as well as file names do, but need not be distinct.
        tied = (column for column, count in enumerate(matches) if count == self.matches)
        self.name_at = min(tied, key=lambda column: plain_name(table.header[column]) == "title")
        self._cells = [_keys(row[self.name_at]) for row in table.rows]
        # A short form that several rows share, as in 1850/letter and 1900/letter, picks none of them.
        uses = Counter(key for keys in self._cells for key in keys)
        self._rows = {key: n for n, keys in enumerate(self._cells) for key in keys if uses[key] == 1}
        self._rows |= {keys[0]: n for n, keys in reversed(list(enumerate(self._cells))) if keys}

    def is_plainly_about(self, files: int) -> bool:
        """Whether it can be taken for the sheet of so many files without being asked."""
        needed = max(1, min(len(self.table.rows) / 2, max(3, files / 2)))
        return self.matches >= needed and not columns.has_text_column(self.table)

    def find(self, name: str) -> int | None:
        keys = _keys(name)
        row = next((self._rows[key] for key in keys if key in self._rows), None)
        if row is not None and "/" in keys[0] and "/" in self._cells[row][0]:
            ours, theirs = (path.split("/")[-2] for path in (keys[0], self._cells[row][0]))
            return row if ours == theirs else None
        return row
