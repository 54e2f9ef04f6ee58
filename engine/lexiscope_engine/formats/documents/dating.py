"""When a document was written: the dates in names and columns, and the choice among several."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from lexiscope_engine.corpus import Document
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.text.dates import Date, date_in_digits, date_of, month_names

_DIGITS = re.compile(r"\d+")
# Gutenberg's pg1342 and 1661-0, and the labels of shelf marks and running numbers.
_CATALOGUE = re.compile(
    r"(?i)(?:(?<![^\W_])(?:(?:pg|etext|ebook|nr|n°|mss?|img|dscn?|item|ref|inv|issn|folio|fol|box)[-_. ]{0,2}"
    r"|(?:no|id)\.? ?)|#)$"
)
_GUTENBERG = re.compile(r"\d+-(?:0\.txt|h\.html?|h\.zip|h$)")
_BESIDE = (
    re.compile(r"(?<!\d)(?P<year>\d{4})([-_.])\d\d\2\d\d(?!\d)"),
    re.compile(r"(?<!\d)\d\d?([-_.])\d\d?\1(?P<year>\d{4})(?!\d)"),
    re.compile(r"(?<!\d)(?P<year>\d{4})-\d\d(?![-\d])"),
)
_NAMED_MONTH = re.compile(r"(?:(?<!\d)\d\d?[-_. ]*)?([^\W\d_]{3,})[-_. ]*(?:\d\d?,?[-_. ]+)?$")


class Dating(NamedTuple):
    date: Date
    source: str
    """Where it was found, such as “file name”."""


def dated_document(name: str, metadata: Mapping[str, str], dating: Dating | None) -> Document:
    if dating is None:
        return Document(name, None, metadata)
    (year, month, day), source = dating
    return Document(name, year, metadata, month, day, source)


def best_of(datings: Sequence[Dating | None]) -> tuple[Dating | None, Dating | None]:
    """Take the first date, or a later one that agrees and is more exact. Also return one that disagrees."""
    found = [each for each in datings if each]
    if not found:
        return None, None
    best, conflict = found[0], None
    for other in found[1:]:
        pairs = zip(best.date, other.date, strict=True)
        if any(ours != theirs for ours, theirs in pairs if ours and theirs):
            conflict = conflict or other
        elif other.date.count(None) < best.date.count(None):
            best = other
    return best, conflict


def dates_in_names(names: Sequence[str], progress: Progress = SILENT) -> list[Dating | None]:
    """Return the date in each file's name or, failing that, in that of its nearest folder.

    The names are judged together: among scan_0007 and scan_0950, the number in scan_1851 is no year.
    """
    values: defaultdict[tuple[str, int], set[str]] = defaultdict(set)
    numbers = []
    for name in progress.each("Listing files", names):
        found = []
        for depth, part in enumerate(reversed(name.split("/"))):
            shape = _DIGITS.sub("#", part)
            for place, number in enumerate(_DIGITS.finditer(part)):
                values[shape, place].add(number[0])
                found.append((shape, place, depth, number))
        numbers.append(found)
    dates = {digits: date_in_digits(digits) for seen in values.values() for digits in seen}
    counters = {
        slot
        for slot, seen in values.items()
        if sum(not dates[digits] for digits in seen) >= max(3, len(seen) / 20)
    }
    return [
        next(
            (
                Dating(
                    _widened(date, number, values.get((shape, place + 1), ())),
                    "folder name" if depth else "file name",
                )
                for shape, place, depth, number in found
                if (date := dates[number[0]]) and (shape, place) not in counters and not _is_label(number)
            ),
            None,
        )
        for found in progress.each("Listing files", numbers)
    ]


def _is_label(number: re.Match[str]) -> bool:
    """Whether four digits are marked as a number in a catalogue."""
    before = number.string[max(number.start() - 8, 0) : number.start()]
    return len(number[0]) == 4 and bool(_CATALOGUE.search(before) or _GUTENBERG.match(number.string))


def _widened(date: Date, number: re.Match[str], following: Collection[str]) -> Date:
    """Add the month and day that stand beside a year. `following` has the next number of like names."""
    if date.month:
        return date
    name = number.string
    named = _NAMED_MONTH.search(name[max(number.start() - 24, 0) : number.start()])
    if named and named[1].casefold() in month_names() and (named[0][0].isdigit() or len(named[1]) > 3):
        return date_of(f"{named[0]} {number[0]}".replace("_", " ")) or date
    for kind, beside in enumerate(_BESIDE):
        for match in beside.finditer(name):
            # The 07 of 1851-07 counts letters, not months, if the 1851-13 is there too.
            if match["year"] == number[0] and (kind < 2 or _are_months(following)):
                return date_of(match[0]) or date
    return date


def _are_months(numbers: Collection[str]) -> bool:
    return len(numbers) <= 12 and all(1 <= int(each) <= 12 for each in numbers)
