"""Tables as people save them: any separator, titles above the header, empty rows, several sheets."""

import datetime
import io
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec, module_from_spec
from itertools import islice, pairwise
from pathlib import Path
from statistics import multimode
from typing import Any, TypeAlias, cast

from lexiscope_engine.formats.files.archives import open_zip
from lexiscope_engine.formats.files.decoding import Decoded, UnreadableError, read_file
from lexiscope_engine.formats.tables.extent import check_extent
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.text.annotated import Prose, blocks_of

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")

_SEPARATORS = "\t;,|"
_MISSING = frozenset(
    ("", "NA", "<NA>", "N/A", "n/a", "#N/A", "NaN", "nan", "NaT", "NULL", "null", "None", "\\N")
)
_SURVEYED = 200
"""How many rows decide the separator and the header."""
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_NUMERIC = re.compile(r"[-+−]?\.?\d[\d\W]*(?:[eT][\d\W]+Z?)?")
_SENTENCE = re.compile(r"\w\W+\w+\W+\w.*[.!。]$|.{80}", re.DOTALL)

# The limit on a cell's size belongs to the module, so a second instance of it leaves the host's alone.
csv: Any = module_from_spec(_CSV := cast(Any, find_spec("_csv")))
_CSV.loader.exec_module(csv)
csv.field_size_limit(2**31 - 1)  # The most that Windows allows.

Row: TypeAlias = tuple[int, Sequence[str]]


@dataclass(frozen=True)
class Table:
    name: str
    header: tuple[str, ...]
    """Distinct names, except that the first may be empty. A table without any has “Column 1” and so on."""
    rows: list[Sequence[str]]
    """Stripped cells. No row is empty or shorter than the header; one with unquoted separators is longer."""
    numbers: list[int]
    """The line of the file, or row of the sheet, on which each row starts."""
    separator: str = ""
    broken: tuple[int, ...] = ()
    """The lines whose quotation marks do not pair up. Each was read as one row."""
    titles: tuple[str, ...] = ()
    """The lines above the table."""

    def columns_named(self, names: Iterable[str]) -> list[int]:
        """Return the places of the columns that have these `plain_name`s, in the order of the names."""
        labels = [plain_name(label) for label in self.header]
        return [labels.index(name) for name in names if name in labels]


def plain_name(cell: str) -> str:
    """Return a column's name without its differences of case, spacing and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", cell.casefold()))


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or is how R, pandas, a database or a spreadsheet writes that it is."""
    return cell in _MISSING


def read_table(path: str | Path, header: bool | None = None, names: Collection[str] = ()) -> Table:
    """Read a text table, or the longest sheet of a workbook. See `parse_table`."""
    data, name = read_file(path), Path(path).name
    if Path(path).suffix.lower() in WORKBOOKS:
        return max(parse_workbook(data, name, header, names), key=lambda table: len(table.rows))
    return parse_table(Decoded(data, name), name, header, names)


def parse_table(
    text: Prose,
    name: str = "The table",
    header: bool | None = None,
    names: Collection[str] = (),
    progress: Progress = SILENT,
) -> Table:
    """Read separated values.

    `header` says whether the table has one; None guesses. `names` are columns that the caller expects, as
    `plain_name` spells them. They help to tell the header from a title.
    """
    blocks = blocks_of(text)
    opening = "".join(block[: 1 << 20] for block in islice(blocks, 2))
    if not opening.strip(f"{_SEPARATORS} \r\n"):
        raise UnreadableError(name, "is empty.")
    separator = max(_SEPARATORS, key=lambda separator: _fit(opening, separator, names))
    broken: list[int] = []
    table = _tabulate(_split(blocks, separator, broken), name, header, names, progress)
    return replace(table, separator=separator, broken=tuple(broken))


def parse_workbook(
    data: bytes,
    name: str,
    header: bool | None = None,
    names: Collection[str] = (),
    progress: Progress = SILENT,
) -> list[Table]:
    """Return a table for each sheet that holds anything."""
    from python_calamine import CalamineError, CalamineWorkbook

    if data.startswith(b"PK"):
        check_extent(open_zip(data, name), name, progress)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [book.get_sheet_by_name(title, load_merged_cells=False) for title in book.sheet_names]
        sheets = [sheet for sheet in sheets if sheet.start]
    except CalamineError as error:
        reason = "is damaged, locked, too wide and long, or not a workbook. Save it again as CSV."
        raise UnreadableError(name, reason) from error
    if not sheets:
        raise UnreadableError(name, "is empty.")
    return [
        _tabulate(
            enumerate((tuple(map(_cell_text, row)) for row in sheet.iter_rows()), 1),
            f"{name}, sheet {sheet.name}" if len(sheets) > 1 else name,
            header,
            names,
            progress,
        )
        for sheet in sheets
    ]


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell).strip()


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    unfinished = ""
    for block in blocks:
        if lines := _LINE.findall(block):
            lines[0] = unfinished + lines[0]
            unfinished = "" if lines[-1][-1] in "\r\n" else lines.pop()
            yield from lines
    yield unfinished


def _split(blocks: Iterable[str], separator: str, broken: list[int]) -> Iterator[Row]:
    """Yield the rows. A stray quotation mark spoils its own line, and swallows none of those below."""
    unread, number = lines_of(blocks), 1
    taken: list[str] = []
    again: deque[str] = deque()

    def lines() -> Iterator[str]:
        while line := again.popleft() if again else next(unread, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True):
                yield number, tuple(map(str.strip, cells))
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            first, *below = taken
        unpaired = first.count('"') % 2
        leniently = csv.reader([first], delimiter=separator, skipinitialspace=True)
        cells = first.split(separator) if unpaired or separator == "\t" else next(leniently)
        if unpaired and separator != "\t":
            broken.append(number)
        yield number, tuple(map(str.strip, cells))
        number += 1
        again.extendleft(reversed(below))
        taken.clear()


def _expected(cells: Sequence[str], names: Collection[str]) -> int:
    """Count the expected names in a row that could be a header."""
    if any(_NUMERIC.fullmatch(cell) for cell in cells):
        return 0
    return sum(len(cell) < 40 and plain_name(cell) in names for cell in cells)


def _fit(text: str, separator: str, names: Collection[str]) -> tuple[int, float]:
    """Rank a separator: by the expected names that it sets free, then by how even it makes the rows."""
    rows = [cells for _, cells in islice(_split([text], separator, []), _SURVEYED) if any(cells)]
    even = max(Counter(len(cells) for cells in rows if len(cells) > 1).values(), default=0)
    expected = max((_expected(cells, names) for cells in rows[:20]), default=0)
    # Prose has a space after its commas and semicolons; a table seldom has.
    in_prose = separator != "\t" and text.count(separator + " ") * 10 > text.count(separator) * 9
    return expected, 0.7 * even * (even > 0.6 * len(rows)) if in_prose else even


def filled_width(cells: Sequence[str | bytes]) -> int:
    """Return the number of cells, less the empty ones that a spreadsheet adds on the right."""
    return max((column + 1 for column, cell in enumerate(cells) if cell), default=0)


def _find_top(rows: list[Row], names: Collection[str]) -> tuple[int, bool]:
    """Return the first row below any titles, and whether it is a header."""
    filled = [sum(map(bool, cells)) for _, cells in rows]
    for row, ((_, cells), (_, beneath)) in enumerate(pairwise(rows)):
        filled[row] += bool(beneath[0] and not cells[0])  # The corner of a header counts, though it is empty.
    usual = max(multimode(filled))
    # A title may fill a cell or two.
    top = next(row for row, count in enumerate(filled) if count >= max(min(usual, 2), usual * 0.6))
    expected = [_expected(cells, names) for _, cells in rows[: top + 10]]
    best = expected.index(max(expected))
    if expected[best] and (
        best <= top or expected[best] > 1 or filled[best] > filled[top] or _apart(rows, best)
    ):
        return best, True
    top = next((row for row in range(top + 1, min(top + 6, len(rows))) if _apart(rows, row)), top)
    below = [cells for _, cells in rows[top + 1 :]]
    first = rows[top][1]
    for column, cell in enumerate(first):
        numeric = sum(bool(_NUMERIC.fullmatch(cells[column])) for cells in below if column < len(cells))
        if cell and numeric * 2 > len(below) and not any(map(str.isdigit, cell)):
            return top, True
    return top, not any(_NUMERIC.fullmatch(cell) or _SENTENCE.search(cell) for cell in first)


def _apart(rows: list[Row], row: int) -> bool:
    """Whether this is a row of labels after an empty row, below a title that holds no column of numbers."""
    (above, title), (number, cells) = rows[row - 1], rows[row]
    labels = not any(_NUMERIC.fullmatch(cell) or _SENTENCE.search(cell) for cell in cells)
    figures = row + 1 < len(rows) and any(_NUMERIC.fullmatch(cell) for cell in rows[row + 1][1])
    return labels and figures and number > above + 1 and filled_width(cells) >= filled_width(title)


def _tabulate(
    numbered: Iterable[Row], name: str, header: bool | None, names: Collection[str], progress: Progress
) -> Table:
    rows = []
    for row in numbered:
        progress.check()
        if any(row[1]):
            rows.append(row)
    if not rows:
        raise UnreadableError(name, "is empty.")
    top, guessed = _find_top(rows[:_SURVEYED], names)
    labels = rows[top][1] if (guessed if header is None else header) else ()
    if not labels and all(filled_width(cells) > 1 or _SENTENCE.search(cells[0]) for _, cells in rows[:top]):
        top = 0  # With no header to mark the start, short rows of data are not titles.
    body = [row for row in rows[top:] if row[1] != labels]
    margin = min(next(column for column, cell in enumerate(cells) if cell) for _, cells in rows[top:])
    widths = [filled_width(cells) for _, cells in body[:_SURVEYED]]
    width = max(filled_width(labels), min(len(labels), max(widths, default=0))) if labels else max(widths)
    return Table(
        name,
        _distinct([*labels, *[""] * width][margin:width], corner=bool(labels)),
        [_fit_row(cells, margin, width) for _, cells in body],
        [number for number, _ in body],
        titles=tuple(" ".join(filter(None, cells)) for _, cells in rows[:top]),
    )


def _fit_row(cells: Sequence[str], margin: int, width: int) -> Sequence[str]:
    if len(cells) != width:
        cells = (*cells, *[""] * width)[: max(width, filled_width(cells))]
    return cells[margin:]


def _distinct(labels: Sequence[str], corner: bool) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for column, label in enumerate(labels, 1):
        label = " ".join(label.split()) or ("" if corner and column == 1 else f"Column {column}")
        names[f"{label} ({column})" if label in names else label] = None
    return tuple(names)
