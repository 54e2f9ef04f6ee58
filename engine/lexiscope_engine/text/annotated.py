"""The text of a document: prose, or what its source has already split into words with lemmas and tags."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

_NO_VALUE = ("_", "<unknown>", "@card@", "@ord@")


def given(value: str) -> str:
    """Return a lemma or tag, or nothing if it is how taggers say that they found none."""
    return "" if value in _NO_VALUE else value


class Token(NamedTuple):
    """A word or a mark of punctuation. A lemma or tag that the source does not give is empty."""

    form: str
    lemma: str = ""
    tag: str = ""
    space_after: bool = True

    def joined(self) -> "Token":
        """Return the same token with no space after it."""
        return Token(self.form, self.lemma, self.tag, False)


@dataclass(frozen=True)
class Annotated:
    """One document."""

    sentences: Iterable[Sequence[Token]]


Prose: TypeAlias = str | Iterable[str]
"""Running text. A long one comes in blocks, so that no single step holds the GIL for long."""
Content: TypeAlias = Prose | Annotated


def blocks_of(text: Prose) -> Iterable[str]:
    return [text] if isinstance(text, str) else text
