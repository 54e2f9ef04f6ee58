"""Dates as people write them. A span counts as its beginning."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import cache, lru_cache
from typing import NamedTuple

from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.text.languages import LANGUAGES

EARLIEST_IN_NAMES, LATEST = 1000, 2099

_DIGITS = re.compile(r"\d+")
_BARE_YEAR = re.compile(r"(?:c|ca|circa|about)?[\W_]*(\d{3,4})(?:\.0+|'?s|[-–/]\d{1,4})?\W*")
_FOOTNOTE = re.compile("[⁰¹²³⁴-⁹]")
_SMALL_NUMBER = re.compile(r"([1-9]\d{0,3})(?:\.0)?")
_GROUPED = re.compile(r"([12])[,.' ](\d{3})(?:[.,]0+)?")
_NEGATIVE = re.compile(r"[-−](\d{1,4})(?:-\d\d-\d\d)?")
_BEFORE_ERA = r"(?:b\.? ?c\.?(?: ?e\.?)?|v\. ?chr|av\. ?j)(?![a-z])"
_ERA = re.compile(
    rf"(\d{{1,4}})(?:[-–]\d{{1,4}})? ?(?:({_BEFORE_ERA})|a\.? ?d\b|c\.? ?e\b)|\ba\.? ?d\.? ?(\d{{1,4}})"
)
_CENTURY = re.compile(rf"(\d\d?)(?:st|nd|rd|th)[ -]c(?:entury|ent)?\b\.? ?({_BEFORE_ERA})?")
_TIME = re.compile(r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?(?:gmt|utc)?[-+]\d\d:?\d\d)?")
_SERIAL = re.compile(r"(\d{5}|-?\d{9,13}|-\d{14})(?:[.,]\d+)?")
_MILLISECONDS = re.compile(r"0|-?\d{8,14}")
_EARLY = re.compile(r"(0\d{3})-\d\d-\d\d|\d\d?\W+[^\W\d]+\W+(\d{3})|\d\d?[./]\d\d?[./](\d{3})")
_ISO = re.compile(r"((?:1\d|20)\d\d)-(\d\d)-(\d\d)(?:$|T| \d)")
_MODERN = 1500
_OWN_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{3,4}) ?[-/._年년 ] ?(\d\d?) ?[-/._月월 ] ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d/.-])(\d\d?) ?([-/._ ]) ?(\d\d?) ?\2 ?(\d{2,4})(?![\d/])")
_YEAR_AND_MONTH = re.compile(r"(\d{4}) ?(?:[-/]([01]\d)|[年년] ?(\d\d?) ?[月월])|(\d\d?)[-/.](\d{4})")
_TWO_YEARS = re.compile(r"(\d{4})[-/](\d\d)")
_SHORT_YEAR = re.compile(r"(?<![\d:])\d\d$")
_LETTERS = re.compile(r"[^\W\d_]+")
_DAY = re.compile(r"(?<!\d)\d\d?(?!\d)")
_ROMAN_MONTH = re.compile(r"(?<!\d)(\d\d?)[-./ ]+([ivx]{1,4})[-./ ]+\d{3,4}")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_SPAN = re.compile(r"(?<=\d{4}) ?(?:–|—|\.\.| - | to | and ) ?(?=\w)|(?<=\d{4}-\d\d-\d\d)/")
_DAYS_IN = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)  # Leap years differ between calendars.


class Date(NamedTuple):
    """As exact as it is known. Years before the common era are negative."""

    year: int
    month: int | None = None
    day: int | None = None

    def __str__(self) -> str:
        """The ISO form."""
        return "-".join([str(self.year), *(f"{part:02}" for part in (self.month, self.day) if part)])


class DateStyle(NamedTuple):
    """What one date cannot tell of itself, but its column or its owner can."""

    in_days: bool = False
    """Whether small numbers are a spreadsheet's days since 1900."""
    day_first: bool | None = None
    """Whether 3/5/1851 is in May. With None, only its year is kept."""
    century: int = 0
    """The first of the hundred years in which a year of two digits falls. With 0, it is not read."""
    in_spans: bool = False
    """Whether 1901-02 is two years, rather than February."""
    in_milliseconds: bool = False
    """Whether numbers count milliseconds from 1970, though those near it look like seconds."""


@lru_cache(maxsize=1 << 16)
def date_of(written: str, style: DateStyle = DateStyle()) -> Date | None:  # noqa: B008
    """Return None where there is no date, or where the century is in doubt, as in 3/5/51."""
    if match := _ISO.match(written):
        return _checked(*map(int, match.groups()))
    text = _plain(written)
    if style.in_days and (match := _SMALL_NUMBER.fullmatch(text)):
        return _date_of_serial(match[1])
    if style.in_milliseconds and _MILLISECONDS.fullmatch(text):
        return _date_of_moment(int(text) // 1000)
    if (match := _SERIAL.fullmatch(text)) and not (len(match[1]) == 12 and date_in_digits(match[1])):
        return _date_of_serial(match[1])
    text = _TIME.sub(" ", text).strip()
    if style.century and not _OWN_YEAR.search(text) and not _ERA.search(text):
        text = _with_century(text, style.century)
    year = _year_of(text)
    return None if year is None else _exact(year, _SPAN.split(text, maxsplit=1)[0], style)


def typed_date(written: str) -> Date | None:
    """Return the date that a user typed, or None for a blank. Anything unclear is an error."""
    if not written.strip():
        return None
    if is_ambiguous(written):
        raise LexiscopeError(
            f"In “{written}”, the day cannot be told from the month. Write it as 1851-05-03."
        )
    found, parts = date_of(written), _YEAR_FIRST.search(written) or _YEAR_LAST.search(written)
    if found is None or (parts and found.day is None):
        raise LexiscopeError(f"“{written[:40]}” is not a date. Write it as 1851, 1851-05 or 1851-05-03.")
    return found


def is_ambiguous(written: str) -> bool:
    """Whether the day and the month could be either way round."""
    either = (date_of(written, DateStyle(day_first=order, century=1900)) for order in (True, False))
    return _day_first(written) is None and len(set(either)) > 1


def day_comes_first(column: Iterable[str]) -> bool | None:
    """Return the order that some of a column's dates prove, unless others prove the opposite."""
    orders = set(map(_day_first, column)) - {None}
    return orders.pop() if len(orders) == 1 else None


def gives_spans(column: Iterable[str]) -> bool:
    """Say whether a column holds seasons or sessions such as 1901-02 and 1902-03, and no months."""
    pairs = {cell for cell in column if _TWO_YEARS.fullmatch(cell)}
    return len(pairs) > 1 and all(map(_is_span, pairs))


def _is_span(text: str) -> bool:
    match = _TWO_YEARS.fullmatch(text)
    return match is not None and int(match[2]) == (int(match[1]) + 1) % 100


def counts_days(column: Iterable[str]) -> bool:
    """Say whether a column's small numbers are a spreadsheet's days since 1900, rather than years.

    Days run on from the hundreds to numbers that can be no year. A column that only mixes years with days
    has nothing in the hundreds, and a slip or a 9999 for “unknown” is too little to go by.
    Beside plain counts of days, numbers that would all be mediaeval years are days as well.
    """
    cells = set(column)
    numbers = {int(match[1]) for match in map(_SMALL_NUMBER.fullmatch, cells) if match}
    early, late = sum(number < 1000 for number in numbers), sum(number > LATEST for number in numbers)
    if has_day_counts(cells) and not any(_MODERN <= number <= LATEST for number in numbers):
        return bool(numbers)
    return late >= 3 and early > (len(numbers) - late) / 4


def counts_milliseconds(column: Iterable[str]) -> bool:
    """Whether some cells can only be milliseconds from 1970, which is how pandas writes dates in JSON."""
    numbers = (cell for cell in column if len(cell.lstrip("-")) > 10 and _SERIAL.fullmatch(cell))
    return any(cell[0] == "-" or (cell.isdecimal() and not date_in_digits(cell)) for cell in numbers)


def has_day_counts(column: Iterable[str]) -> bool:
    """Whether some cells are plainly a spreadsheet's days from 1927 to 2099, so that others may be too."""
    return any(len(cell) == 5 and cell.isdecimal() and int(cell) < 73_000 for cell in column)


def date_in_digits(digits: str, day_first: bool | None = None) -> Date | None:
    """Return the date in a run of digits such as 1902, 190205, 19020503 or 03051902."""
    if len(digits) not in (4, 6, 8, 12, 14):
        return None
    year, month, day = int(digits[:4]), int(digits[4:6] or 0), int(digits[6:8] or 0)
    if EARLIEST_IN_NAMES <= year <= LATEST and month <= 12 and day <= 31 and (month or len(digits) in (4, 8)):
        return _checked(year, month, day)
    if len(digits) == 8:
        first, second, year = int(digits[:2]), int(digits[2:4]), int(digits[4:])
        if 1 <= min(first, second) <= 12 and max(first, second) <= 31 and EARLIEST_IN_NAMES <= year <= LATEST:
            return _either_way(year, first, second, day_first)
    return None


@cache
def month_names() -> dict[str, int]:
    """Return the months' names and abbreviations in every language on offer, as Unicode's CLDR has them."""
    from icu4py.messageformat import MessageFormat

    months: dict[str, set[int]] = {"sept": {9}}
    for code in LANGUAGES.values():
        spelt = MessageFormat("{day,date,MMMM|MMM|LLLL}", code)
        for month in range(1, 13):
            for name in spelt.format({"day": datetime(2000, month, 15)}).casefold().split("|"):
                for word in _LETTERS.findall(name)[-1:]:
                    months.setdefault(_unaccented(word), set()).add(month)
    return {name: min(found) for name, found in months.items() if len(found) == 1 and len(name) > 2}


def _unaccented(word: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", word) if not unicodedata.combining(each))


def _plain(written: str) -> str:
    return unicodedata.normalize("NFKC", _FOOTNOTE.sub("", written[:200])).strip().casefold()


def _year_of(text: str) -> int | None:
    if match := _NEGATIVE.fullmatch(text):
        return -int(match[1])
    if not _OWN_YEAR.search(text) and (match := _CENTURY.search(text)):
        return -100 * int(match[1]) if match[2] else 100 * (int(match[1]) - 1)
    if match := _ERA.search(text):
        return -int(match[1]) if match[2] else int(match[1] or match[3])
    if (match := _BARE_YEAR.fullmatch(text)) and 0 < int(match[1]) <= LATEST:
        return int(match[1])
    if match := _EARLY.fullmatch(text):
        return int(match[1] or match[2] or match[3]) or None
    runs = [match[1] + match[2]] if (match := _GROUPED.fullmatch(text)) else _DIGITS.findall(text)
    return next((found.year for found in map(date_in_digits, runs) if found), None)


def _with_century(text: str, century: int) -> str:
    """Write a year of two digits in full. It stands last, unless the first number can be no day."""
    numbers = _YEAR_LAST.search(text)
    if numbers and int(numbers[1]) > 31:
        start, stop = numbers.span(1)
    elif numbers and len(numbers[4]) == 2:
        start, stop = numbers.span(4)
    elif last := _SHORT_YEAR.search(text.removesuffix("am").removesuffix("pm").rstrip(". ")):
        start, stop = last.span()
    else:
        return text
    return f"{text[:start]}{century + (int(text[start:stop]) - century) % 100}{text[stop:]}"


def _exact(year: int, text: str, style: DateStyle) -> Date:
    """Add the month and the day, where the text gives them."""
    day_first = style.day_first
    if (match := _YEAR_FIRST.search(text)) and int(match[1]) == abs(year):
        return _checked(year, int(match[2]), int(match[3]))
    if (match := _YEAR_LAST.search(text)) and int(match[4]) == year:
        order = True if day_first is None and match[2] == "." else day_first
        return _either_way(year, int(match[1]), int(match[3]), order)
    if match := _YEAR_AND_MONTH.fullmatch(text):
        is_span = (style.in_spans or "/" in text) and _is_span(text)
        return Date(year) if is_span else _checked(year, int(match[2] or match[3] or match[4]), 0)
    if (match := _ROMAN_MONTH.search(text)) and match[2] in _ROMAN:
        return _checked(year, _ROMAN.index(match[2]) + 1, int(match[1]))
    for digits in _DIGITS.findall(text):
        if len(digits) > 4 and (found := date_in_digits(digits, day_first)) and found.year == year:
            return found
    words = [word for word in _LETTERS.findall(_unaccented(text)) if len(word) > 2]
    months = [month_names()[word] for word in words if word in month_names()]
    if not months:
        return Date(year)
    # “mar., 3 mai” opens with a weekday.
    month = months[-1] if words[0] == "mar" and len(months) > 1 else months[0]
    days = [int(day) for day in _DAY.findall(text) if int(day) != abs(year)]
    return _checked(year, month, days[0] if days else 0)


def _day_first(written: str) -> bool | None:
    """Return the order that one date proves. Nobody who parts the numbers with dots puts the month first."""
    match = _YEAR_LAST.search(written[:200])
    if not match or int(match[1]) > 31:
        return None
    first, second = int(match[1]), int(match[3])
    return first > 12 if max(first, second) > 12 else True if match[2] == "." else None


def _either_way(year: int, first: int, second: int, day_first: bool | None) -> Date:
    if max(first, second) > 12 or first == second:
        day_first = first > 12
    if day_first is None:
        return Date(year)
    return _checked(year, second, first) if day_first else _checked(year, first, second)


def _checked(year: int, month: int, day: int) -> Date:
    if not 1 <= month <= 12:
        return Date(year)
    return Date(year, month, day if 1 <= day <= _DAYS_IN[month - 1] else None)


def _date_of_serial(digits: str) -> Date | None:
    """Spreadsheets count days from 1900; programs count seconds or milliseconds from 1970."""
    if len(digits) > 5:
        return _date_of_moment(int(digits) // (1 if len(digits.lstrip("-")) <= 10 else 1000))
    # They take 1900 for a leap year, so all but their first two months count from 30 December.
    day = date(1899, 12, 30) + timedelta(days=int(digits) + (int(digits) < 60))
    return Date(day.year, day.month, day.day) if 1900 <= day.year <= LATEST else None


def _date_of_moment(seconds: int) -> Date | None:
    days = date(1970, 1, 1).toordinal() + seconds // 86_400
    if not 1 <= days <= date(LATEST, 12, 31).toordinal():
        return None
    day = date.fromordinal(days)
    return Date(day.year, day.month, day.day)
