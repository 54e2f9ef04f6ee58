"""Puts a page together as one file, and shrinks it until it is small enough to send."""

import base64
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from typing import Any, Literal

import numpy as np

from lexiscope.widgets.formula import Equation
from lexiscope.widgets.theme import LIGHT
from lexiscope.widgets.web.lookup import lookups, packed
from lexiscope.widgets.web.pieces import Detail, Glyphs, Photo, Piece, Scatter, as_json
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.files.atomic import replacing
from lexiscope_engine.progress import Progress
from lexiscope_resources import FOLDER

MOST_BYTES = 10_000_000
_SCRIPTS = ("map.js", "words.js", "page.js")
_DETAILS = (
    Detail(),
    Detail(1400, 100_000),
    Detail(1000, 50_000, 40),
    Detail(800, 20_000, 20),
    Detail(600, 5000, 10, cells=False),
    Detail(400, 2000, 2, cells=False),
)
_FIGURES_SHARE = 0.7
_NOTES_BYTES = 20_000


@dataclass
class Frame:
    """A figure at one setting of its control."""

    pieces: list[Piece]
    caption: str = ""
    workings: dict[str, list[Piece]] = field(default_factory=dict)
    """By “row,column”."""


@dataclass
class Exhibit:
    """The figure of one step of a section. With no frames, it is being kept back."""

    frames: list[Frame] = field(default_factory=list)
    shown: int = 0
    control: Literal["", "steps", "slider", "choice"] = ""
    label: str = ""
    source: str = ""
    model: Embedding | None = None
    analogy: Sequence[str] = ()
    """Three words to begin with, if the figure invites the reader's own analogy."""


@dataclass
class Section:
    title: str
    exhibits: list[Exhibit] = field(default_factory=list)
    """One a step, or none if there is no figure."""
    words: Callable[[Glyphs], str] = lambda glyphs: ""
    """Writes the HTML of the words. Each passage has the `data-step` at which it comes."""
    asking: Sequence[bool] = (False,)
    """For each step, whether the next reveals an answer."""
    beside: bool = False


@dataclass
class WebPage:
    title: str
    sections: list[Section] = field(default_factory=list)
    credits: list[str] = field(default_factory=list)
    cuts: list[str] = field(default_factory=list)


def write_page(page: WebPage, path: Path, progress: Progress, most: int = MOST_BYTES) -> list[str]:
    """Write a page in under `most` bytes, and return what had to be cut. The page says so too."""
    glyphs, shown = Glyphs(), _words_on_show(page)
    body = "".join(_section(n, each, page, glyphs) for n, each in enumerate(page.sections))
    for detail in _DETAILS:
        figures = _figures(page, list(shown), detail, glyphs, progress.part(0, 0.3))
        size = len(_document(page, body, glyphs, figures, [], [])) + _NOTES_BYTES
        if size < most * (_FIGURES_SHARE if shown else 1):
            break
    models, fewer = lookups(shown, max(most - size, 0), progress.part(0.3, 1))
    cuts = [*dict.fromkeys([*page.cuts, *_cuts(page, detail), *fewer])]
    document = _document(page, body, glyphs, figures, models, cuts)
    if len(document) >= most:
        raise LexiscopeError(
            f"{path.name} would be {len(document) / 1e6:.1f} MB even with its figures shrunk, and a page may "
            f"have {most / 1e6:g} MB. Split the lesson in two."
        )
    progress.check()
    with replacing(path) as draft:
        draft.write_bytes(document)
    return cuts


def _exhibits(page: WebPage) -> list[Exhibit]:
    return [exhibit for section in page.sections for exhibit in section.exhibits]


def _pieces(exhibit: Exhibit) -> Iterator[Piece]:
    return (piece for frame in exhibit.frames for piece in frame.pieces)


def _words_on_show(page: WebPage) -> dict[Embedding, set[str]]:
    """Return each model with the words that its figures single out, which must be kept however rare."""
    shown: dict[Embedding, set[str]] = {}
    for exhibit in _exhibits(page):
        if exhibit.model is not None:
            words = shown.setdefault(exhibit.model, set())
            words.update(exhibit.analogy)
            for piece in _pieces(exhibit):
                if isinstance(piece, Scatter):
                    words.update(piece.labels[n] for n in range(min(len(piece.labels), 500)))
                    words.update(mark["word"] for mark in piece.rest["marks"])
    return shown


def _figures(
    page: WebPage, models: list[Embedding], detail: Detail, glyphs: Glyphs, progress: Progress
) -> str:
    """Return the figures as packed JSON. A piece that comes again is stored once."""
    numbers: dict[str, int] = {}

    def numbered(pieces: list[Piece]) -> list[int]:
        progress.check()
        written = (
            each
            if isinstance(each, str)
            else glyphs.html(each)
            if isinstance(each, Equation)
            else each.html(detail)
            for each in pieces
        )
        return [numbers.setdefault(each, len(numbers)) for each in written]

    def plain(exhibit: Exhibit) -> dict[str, Any]:
        count = len(exhibit.frames)
        spread = np.linspace(0, count - 1, min(count, detail.frames)).round().astype(int).tolist()
        kept = sorted({*spread, exhibit.shown}) if count else []
        frames = [
            {
                "pieces": numbered(frame.pieces),
                "caption": frame.caption,
                "workings": {cell: numbered(each) for cell, each in frame.workings.items() if detail.cells},
            }
            for frame in map(exhibit.frames.__getitem__, kept)
        ]
        return vars(exhibit) | {
            "frames": frames,
            "shown": kept.index(exhibit.shown) if kept else 0,
            "model": None if exhibit.model is None else models.index(exhibit.model),
        }

    sections = [
        {"exhibits": [*map(plain, section.exhibits)], "asking": section.asking}
        for section in progress.each("Packing figures", page.sections)
    ]
    return packed(as_json({"sections": sections, "pieces": list(numbers)}).encode(errors="replace"))


def _cuts(page: WebPage, detail: Detail) -> Iterator[str]:
    for exhibit in _exhibits(page):
        if len(exhibit.frames) > detail.frames:
            yield f"A figure that steps has at most {detail.frames} of its steps."
        if not detail.cells and any(frame.workings for frame in exhibit.frames):
            yield "Cells do not open to their formulas."
        for piece in _pieces(exhibit):
            if isinstance(piece, Scatter) and len(piece.positions) > detail.points:
                yield f"“{piece.title}” has {detail.points:,} of its {len(piece.positions):,} points."
            if (
                isinstance(piece, Photo)
                and max(piece.image.width(), piece.image.height()) > detail.picture_side
            ):
                yield f"Pictures were shrunk to {detail.picture_side:,} pixels a side."


def _section(number: int, section: Section, page: WebPage, glyphs: Glyphs) -> str:
    words, alone = section.words(glyphs), len(page.sections) == 1
    kind = "plain" if not section.exhibits else "beside" if section.beside and words else "above"
    title = f'<h2 dir="auto"><a href="#scene-{number + 1}">{number + 1}</a>{escape(section.title)}</h2>'
    title *= not (alone and section.title == page.title)
    return (
        f'<section id="scene-{number + 1}" class="{kind}">{title}<div class="words">{words}</div></section>'
    )


def _document(
    page: WebPage, body: str, glyphs: Glyphs, figures: str, models: list[dict[str, Any]], cuts: list[str]
) -> bytes:
    def resource(name: str) -> str:
        return (FOLDER / "web" / name).read_text("utf-8")

    script = "".join(map(resource, _SCRIPTS))
    colours = "".join(f"--{name}:{value};" for name, value in asdict(LIGHT).items())
    links = (
        f'<li><a dir="auto" href="#scene-{number}">{escape(section.title)}</a></li>'
        for number, section in enumerate(page.sections, 1)
    )
    notes = [*dict.fromkeys(page.credits)]
    filled = Template(resource("page.html")).substitute(
        title=escape(page.title),
        style=f":root{{{colours}}}\n{resource('page.css')}",
        contents="".join(links),
        outlines=glyphs.outlines(),
        body=body,
        credits="".join(
            f"<details><summary>Licence notice</summary><pre>{escape(each)}</pre></details>"
            if "\n" in each
            else f"<p>{escape(each)}</p>"
            for each in sorted(notes, key=lambda each: "\n" in each)
        ),
        cuts=f"<p>Left out of this page: {escape(' '.join(cuts))}</p>" * bool(cuts),
        figures=figures,
        models=as_json(models).replace("<", "\\u003c"),
        script=script,
        digest=base64.b64encode(sha256(script.encode()).digest()).decode(),
    )
    return filled.encode(errors="replace")
