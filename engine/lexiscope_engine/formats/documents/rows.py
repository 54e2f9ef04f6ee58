"""A document from each row of a table."""

import re
from collections.abc import Iterator
from functools import partial

from lexiscope_engine.corpus import Document
from lexiscope_engine.formats.documents.cleaning import cleaned
from lexiscope_engine.formats.documents.dating import Dating, dated_document
from lexiscope_engine.formats.documents.options import ImportOptions
from lexiscope_engine.formats.documents.readers import columns
from lexiscope_engine.formats.documents.readers.html import visible_text
from lexiscope_engine.formats.documents.readers.parts import has_words
from lexiscope_engine.formats.documents.readers.posts import WITHDRAWN
from lexiscope_engine.formats.documents.report import ImportReport, Layout
from lexiscope_engine.formats.tables.reading import Table, is_missing
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.dates import LATEST, DateStyle, has_day_counts
from lexiscope_engine.wording import quoted, some

# Exports of blogs and archives keep their articles as HTML. A mere <s> or <b> may be the text's own.
_HTML = re.compile(r"</(?:p|div|a|li)>|<br ?/?>", re.IGNORECASE)
_LONGEST_NAME = 200


def documents_in(
    table: Table,
    of_file: Dating | None,
    choices: ImportOptions,
    report: ImportReport,
    progress: Progress,
    *,
    has_sheet: bool,
) -> Iterator[tuple[Document, str]]:
    """`of_file` dates the rows only if no column does: it may be merely the year of the export."""
    header = table.header
    report.layouts.append(Layout(header))  # The columns are offered even if the chosen one is missing.
    text_at, sure = columns.text_column(table, choices.text_column)
    date_at = columns.date_column(table, choices, besides=text_at, required=not has_sheet)
    report.layouts[-1] = Layout(header, header[text_at], None if date_at is None else header[date_at])
    style = columns.date_style(table, date_at, choices)
    source = "" if date_at is None else f"column “{header[date_at]}”"
    title_at = next((column for column in columns.title_columns(table) if column != text_at), None)
    kept = columns.kept_columns(table, text_at)
    if not sure:
        report.unsure_columns.setdefault(header[text_at], table.name)
    if date_at is not None:
        report.remarks += _doubts_about_days(table, date_at, style)
    if table.titles:
        titles = quoted(table.titles, 3, 60)
        report.remarks.append(f"{table.name}: {titles} stands above the table, and was not read as text.")
    if table.broken:
        lines = some([f"line {number}" for number in table.broken])
        report.remarks.append(f"{table.name} has a quotation mark that is never closed. Check {lines}.")

    keeps = partial(report.keeps, choices)
    for index, (number, row) in enumerate(zip(table.numbers, table.rows, strict=True)):
        if index % 200 == 0:
            progress.report("Reading rows", index / len(table.rows))
        if len(row) > len(header):  # Separators that were not quoted can only be the text's own.
            stop = text_at + len(row) - len(header) + 1
            row = (*row[:text_at], f"{table.separator} ".join(row[text_at:stop]), *row[stop:])
        place, text = f"{table.name}, row {number}", row[text_at]
        if "<" in text and _HTML.search(text):
            text = visible_text(text, progress)[0]
        if is_missing(text) or text in WITHDRAWN or not has_words(text := cleaned(text, keeps)):
            report.skip(place, f"has no words in the column “{header[text_at]}”.")
            continue
        title = "" if title_at is None else row[title_at][:_LONGEST_NAME]
        dating = of_file if date_at is None else report.dating(row[date_at], source, style)
        metadata = {label: row[at] for at, label in kept if row[at]}
        yield dated_document(title or place, metadata, dating), text


def _doubts_about_days(table: Table, column: int, style: DateStyle) -> list[str]:
    """A spreadsheet's days from 1902 to 1905 look like years."""
    label = table.header[column]
    if style.in_days:
        return [f"The numbers in “{label}” were read as a spreadsheet’s days since 1900, not as years."]
    numbers = {int(row[column]) for row in table.rows if len(row[column]) == 4 and row[column].isdecimal()}
    beside_days = any(LATEST < each < 9999 for each in numbers) or has_day_counts(
        row[column] for row in table.rows
    )
    if beside_days and any(number <= LATEST for number in numbers):
        return [
            f"Numbers up to {LATEST} in “{label}” were read as years, but may be a spreadsheet’s days. "
            "If they are, format the column as dates."
        ]
    return []
