"""What the reader of a format is given, and what it gives back."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import TypeAlias

from lexiscope_engine.corpus import Skipped
from lexiscope_engine.formats.documents.options import Aside, ImportOptions
from lexiscope_engine.formats.documents.readers.speakers import Speakers
from lexiscope_engine.formats.documents.report import ImportReport
from lexiscope_engine.formats.files.decoding import Decoded, OnDisk
from lexiscope_engine.formats.tables.reading import Table, lines_of
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.annotated import Annotated, Content, Prose, blocks_of

_SHORT, _OPENING = 1 << 20, 8000
_LINES_AT_ONCE = 100
_WORD = re.compile(r"[^\W_]")


def has_words(text: Content) -> bool:
    if isinstance(text, Annotated):
        return any(_WORD.search(token.form) for sentence in text.sentences for token in sentence)
    return any(map(_WORD.search, blocks_of(text)))


def written_out(text: Content) -> Prose:
    """Return annotated text as prose, with a sentence on each line."""
    if not isinstance(text, Annotated):
        return text
    lines = ("".join(token.form + " " * token.space_after for token in each) for each in text.sentences)
    return "\n".join(map(str.rstrip, lines))


def joined(texts: list[Content]) -> Content:
    annotated = [text.sentences for text in texts if isinstance(text, Annotated)]
    if len(annotated) == len(texts):
        return Annotated(list(chain.from_iterable(annotated)))
    return "\n\n".join("".join(blocks_of(written_out(text))) for text in texts)


@dataclass(frozen=True, slots=True)
class Text:
    """Running text. A blank line parts its paragraphs."""

    text: Content
    metadata: Mapping[str, str] = field(default_factory=dict)
    """What the file says of it. The key “date” can date it."""
    date_from: str = "header"
    firm: bool = False
    """Whether the date is that of the text itself, and so beats the one in the file's name."""
    name: str = ""
    """What the file calls it, if it is one of several."""
    number: int | None = None
    """Its number in a catalogue, which in a file's name may look like a year."""
    whole: str = ""
    """Tells apart the sittings, or other wholes, of a file that holds several."""


def side_file(name: str) -> Skipped:
    return Skipped(name, "describes the other files, and holds no text of its own.", "choice")


Part: TypeAlias = Text | Table | Skipped


@dataclass(frozen=True)
class OpenFile:
    name: str
    contents: bytes | OnDisk
    progress: Progress
    choices: ImportOptions
    report: ImportReport
    speakers: Speakers
    """Shared by all the files of an import."""

    @property
    def data(self) -> bytes:
        return self.contents[:]

    @cached_property
    def prose(self) -> Prose:
        """The decoded file, which can be gone through more than once."""
        blocks = Decoded(self.contents, self.name, self.choices.encoding)
        if blocks.is_unsure:
            self.report.unsure_encodings[self.name] = blocks.encoding
        return "".join(blocks) if len(self.contents) <= _SHORT else blocks

    @cached_property
    def first_block(self) -> str:
        return next(iter(blocks_of(self.prose)), "")

    @property
    def opening(self) -> str:
        """The first lines, by which the layout of a file is told."""
        block = self.first_block
        return block if len(block) <= _OPENING else block[: block.rfind("\n", 0, _OPENING) + 1 or _OPENING]

    def text(self) -> str:
        return "".join(blocks_of(self.prose))

    def lines(self) -> Iterator[str]:
        lines = lines_of(blocks_of(self.prose))
        while some := [line.rstrip("\r\n") for line in islice(lines, _LINES_AT_ONCE)]:
            self.progress.check()
            yield from some

    def keeps(self, aside: Aside, text: str) -> bool:
        return self.report.keeps(self.choices, aside, text)


Reader: TypeAlias = Callable[[OpenFile], Iterable[Part]]
"""Raises `UnreadableError` if nothing in the file can be read."""
