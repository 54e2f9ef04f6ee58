"""Numbers and lists in sentences."""

from collections.abc import Collection, Sequence
from itertools import chain, count


def counted(number: float, noun: str, plural: str = "") -> str:
    """Return “1 word” or “2,000 words”."""
    return f"{number:,.15g} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str]) -> str:
    """Return “a”, “a and b” or “a, b and c”."""
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def some(items: Sequence[str], most: int = 3) -> str:
    """Like `listed`, but a long list is cut short: “a, b, c and 20 more”."""
    return listed([*items[:most], f"{len(items) - most:,} more"] if len(items) > most else items)


def quoted(words: Sequence[str], most: int = 40, longest: int | None = None) -> str:
    """Like `some`, with each item in quotation marks and cut to the `longest` length."""
    return some([f"“{word[:longest]}”" for word in words], most)


def unused_name(name: str, taken: Collection[str], numbered: str = "{} {}") -> str:
    """Return `name`, with a number after it if it is taken."""
    names = chain([name], (numbered.format(name, number) for number in count(2)))
    return next(each for each in names if each not in taken)


def year_span(first: float, last: float) -> str:
    """Return “1851–1900”, or “1851” for a single year."""
    return f"{first:.0f}–{last:.0f}" if first < last else f"{first:.0f}"


def size_text(size: float) -> str:
    """Return a number of bytes as “862 MB” or “1.5 GB”."""
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"


def probability(p: float) -> str:
    """Return what follows “p”: “= 0.031” or “< 0.001”."""
    return "< 0.001" if p < 0.001 else f"= {p:.3f}" if p < 0.1 else f"= {p:.2f}"
