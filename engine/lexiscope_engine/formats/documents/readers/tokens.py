"""From the tokens of annotated files to sentences and documents."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from operator import itemgetter

from lexiscope_engine.formats.documents.readers.columns import own_date
from lexiscope_engine.formats.documents.readers.parts import Text
from lexiscope_engine.text.annotated import Annotated, Token

STOP = re.compile(r"[.!?。…।]+")
remembered = lru_cache(1 << 15)
"""Text repeats its tokens, so the function that makes one need seldom run."""

_CLOSING = re.compile(r"[.,;:!?)\]}»”’…%]+|n['’]t|['’](?:s|d|m|re|ve|ll)")
_LONGEST_SENTENCE = 1000


def picker(*columns: int | None) -> tuple[Callable[[list[str]], tuple[str, ...]], list[str]]:
    """Return what picks these columns from a row, and the empty cells to pad a row with first."""
    places = [-1 if at is None else at for at in columns]
    return itemgetter(*places), [""] * (max(places) + 2)


def spaced(tokens: Sequence[Token]) -> list[Token]:
    """Close the gaps before punctuation, where the source does not record them."""
    forms = [token.form for token in tokens]
    return [
        token.joined() if form in "([{«“" or closing else token
        for token, form, closing in zip_longest(tokens, forms, map(_CLOSING.fullmatch, forms[1:]))
    ]


def at_stops(tokens: Iterable[Token]) -> Iterator[list[Token]]:
    """Make sentences of tokens that the source has not grouped."""
    sentence, before = list[Token](), None
    for token in tokens:
        stop = STOP.fullmatch(token.form)
        if (before and not stop) or len(sentence) >= _LONGEST_SENTENCE:
            yield spaced(sentence)
            sentence = []
        sentence.append(token)
        before = stop
    if sentence:
        yield spaced(sentence)


@dataclass(frozen=True)
class Sentences:
    """Makes tokens only as they are needed, since they take twenty times the room of their lines."""

    passages: list[str]
    parse: Callable[[str], Iterable[Sequence[Token]]]

    def __iter__(self) -> Iterator[Sequence[Token]]:
        for passage in self.passages:
            yield from filter(None, self.parse(passage))


class Gatherer:
    """Gathers lines into passages, and passages into documents."""

    def __init__(self, parse: Callable[[str], Iterable[Sequence[Token]]]) -> None:
        self.lines: list[str] = []
        self.metadata: dict[str, str] = {}
        self._passages: list[str] = []
        self._parse = parse

    def __len__(self) -> int:
        return sum(map(len, self.lines + self._passages))

    def forget(self) -> None:
        self.lines, self._passages = [], []

    def end_passage(self) -> None:
        if self.lines:
            self._passages.append("\n".join(self.lines))
            self.lines.clear()

    def end_document(self) -> Iterator[Text]:
        self.end_passage()
        if self._passages:
            date = self.metadata.get("date") or own_date(self.metadata)
            metadata = {field: value for field, value in {**self.metadata, "date": date}.items() if value}
            yield Text(Annotated(Sentences(self._passages, self._parse)), metadata, firm=True)
        self._passages = []
