"""Which column of a table is the text, which the date, and which the title."""

import re
from collections.abc import Mapping

from lexiscope_engine.formats.documents.options import ImportOptions
from lexiscope_engine.formats.files.decoding import UnreadableError
from lexiscope_engine.formats.tables.reading import Table, is_missing, plain_name
from lexiscope_engine.text.dates import (
    DateStyle,
    counts_days,
    counts_milliseconds,
    date_of,
    day_comes_first,
    gives_spans,
)

TEXT_NAMES = (
    *("text", "full text", "fulltext", "body", "content", "contents", "transcript", "transcription"),
    *("texte", "texto", "testo", "tekst", "inhalt", "текст"),
)
DATE_NAMES = (
    *("year", "date", "published", "decade", "written", "created", "timestamp", "datetime", "pubdate"),
    *("datum", "jahr", "jaar", "année", "fecha", "año", "anno", "ano", "дата", "год"),
    "datefrom",  # In Korp's vertical files.
)
TITLE_NAMES = (
    "title",
    "headline",
    "titre",
    "titel",
    "título",
    "titolo",
    "filename",
    "file name",
    "file",
    "id",
)
KNOWN_NAMES = frozenset((*TEXT_NAMES, *DATE_NAMES, *TITLE_NAMES, "author"))
_ONLY_COUNTS = "holds word counts, and no running text. Meaning shows in context, so get the full texts."

_OTHER_DATES = frozenset(
    "birth born death accessed retrieved updated modified added collected crawl crawled scraped".split()  # noqa: SIM905
)
_COUNTS = re.compile(r"(?:uni|bi|tri|n) ?gram(?: ?counts?)?")
_SAMPLED = 500


def text_column(table: Table, wanted: str) -> tuple[int, bool]:
    """Return the column of the text, and whether that is beyond doubt."""
    return (_chosen_column(table, wanted), True) if wanted else _guess_text_column(table)


def date_column(table: Table, choices: ImportOptions, besides: int, *, required: bool) -> int | None:
    """Unless the chosen column is `required`, it may belong to another table, and this one's is guessed."""
    wanted = choices.date_column
    if not choices.dates_from_contents:
        return None
    if wanted and (required or table.columns_named([plain_name(wanted)])):
        return _chosen_column(table, wanted)
    return _guess_date_column(table, besides, choices.date_style)


def date_style(table: Table, column: int | None, choices: ImportOptions) -> DateStyle:
    """Return what a column tells of its dates, where the user has not said."""
    style = choices.date_style
    cells = set() if column is None else {row[column][:50] for row in table.rows}
    day_first = day_comes_first(cells) if style.day_first is None else style.day_first
    return style._replace(
        in_days=counts_days(cells),
        day_first=day_first,
        in_spans=gives_spans(cells),
        in_milliseconds=counts_milliseconds(cells),
    )


def kept_columns(table: Table, besides: int) -> list[tuple[int, str]]:
    """Return the place and name of each column that can describe a document."""
    return [
        (column, label)
        for column, label in enumerate(table.header)
        if label and column != besides and not all(is_missing(row[column]) for row in table.rows)
    ]


def names_a_date(label: str) -> bool:
    return any(word in DATE_NAMES for word in _words(label))


def own_date(fields: Mapping[str, str]) -> str:
    """Return the value that best dates a text: not the day that it was collected, if there is another."""
    labels = [label for label, value in fields.items() if value and names_a_date(label)]
    ranks = {label: (date_of(fields[label]) is not None, _date_rank(_words(label))) for label in labels}
    return fields[max(ranks, key=ranks.__getitem__)] if ranks else ""


def _date_rank(words: list[str]) -> float:
    """The shorter name is the row's own date: “created”, rather than “user created”."""
    return 0 if _OTHER_DATES.intersection(words) else 1 + 1 / len(words)


def _words(label: str) -> list[str]:
    return plain_name(re.sub("(?<=[a-z])(?=[A-Z])", " ", label)).split()


def title_columns(table: Table) -> list[int]:
    """Return the columns that name a row, the most readable first."""
    return table.columns_named(TITLE_NAMES)


def has_text_column(table: Table) -> bool:
    return bool(table.columns_named(TEXT_NAMES))


def _samples(table: Table) -> list[list[str]]:
    """Return, for each column, its filled cells in rows from all over the table."""
    rows = table.rows[:: len(table.rows) // _SAMPLED + 1]
    return [
        [row[column] for row in rows if not is_missing(row[column])] for column in range(len(table.header))
    ]


def _chosen_column(table: Table, name: str) -> int:
    found = [table.header.index(name)] if name in table.header else table.columns_named([plain_name(name)])
    if not found:
        raise UnreadableError(table.name, f"has no column “{name}”. Choose from {', '.join(table.header)}.")
    return found[0]


def _guess_text_column(table: Table) -> tuple[int, bool]:
    """Return the column that is named as text or, failing that, the one with the most prose."""
    if not table.rows:
        raise UnreadableError(table.name, "has a header but no rows.")
    # Addresses and codes are long too, but they have no spaces and are not in a script that needs none.
    prose = [
        sum(
            sum(map(str.isalpha, cell[:2000])) * (1 if " " in cell or not cell.isascii() else 0.05)
            for cell in cells
        )
        for cells in _samples(table)
    ]
    named, fullest = next(iter(table.columns_named(TEXT_NAMES)), None), prose.index(max(prose))
    # A column called “Content” may only give a kind or a code, while the prose stands beside it.
    is_prose = prose[fullest] > 100 * min(len(table.rows), _SAMPLED)
    if named is not None and not (is_prose and prose[fullest] > 10 * prose[named]):
        return named, True
    if any(_COUNTS.fullmatch(plain_name(label)) for label in table.header):
        raise UnreadableError(table.name, _ONLY_COUNTS)
    if not prose[fullest]:
        raise UnreadableError(
            table.name, "has no column of text. Choose a table with a document in each row."
        )
    second = sorted([0.0, *prose])[-2]
    has_spaces = any(" " in row[fullest] for row in table.rows[:_SAMPLED])
    return fullest, (has_spaces and not second) or (is_prose and prose[fullest] > 3 * second)


def _guess_date_column(table: Table, besides: int | None, style: DateStyle) -> int | None:
    """Return the column that is named as a date or, failing that, one that plainly holds dates."""
    ranked = []
    for column, cells in enumerate(_samples(table)):
        if column == besides or not cells:
            continue
        words = _words(table.header[column])
        dates = (date_of(cell, style) if len(cell) < 50 else None for cell in cells)
        years = [date.year if date else None for date in dates]
        dated = sum(year is not None for year in years)
        if names_a_date(table.header[column]) and (dated or len(words) == 1):
            ranked.append((dated > len(table.rows[:_SAMPLED]) / 20, _date_rank(words), dated, -column))
        elif _are_plainly_dates(cells, years, unnamed=words[:1] in ([], ["column"])):
            ranked.append((True, 1, dated, -column))
    return -max(ranked)[-1] if ranked else None


def _are_plainly_dates(cells: list[str], years: list[int | None], unnamed: bool) -> bool:
    """Under another name, as in “Words” or “Ref”, numbers and titles that name a year are no dates."""
    plain = [
        cell
        for cell, year in zip(cells, years, strict=True)
        if year and str(year) in cell and year >= 1000 and sum(map(str.isalpha, cell)) <= 12
        if unnamed or len(plain_name(cell).split()) >= 3
    ]
    return len(plain) >= 0.8 * len(cells)
