"""A report as one web page, which needs no other file and runs no script."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from html import escape
from itertools import zip_longest
from string import Template
from typing import NamedTuple

from lexiscope.state.workspace import Json
from lexiscope.views.change.course_figure import course_names
from lexiscope.views.change.frequency import WordFrequency
from lexiscope.views.change.listing import gloss
from lexiscope.views.change.notes import Note
from lexiscope.views.change.sense_figure import about_share, sense_colour
from lexiscope.views.change.sense_query import SenseQuery, SensesBySlice
from lexiscope.views.change.study import Study
from lexiscope.views.change.verdict import counting_verdict, standing
from lexiscope.widgets.theme import LIGHT
from lexiscope.widgets.web.pieces import data_url
from lexiscope_engine.analysis.change.ranking import Change
from lexiscope_engine.analysis.discourse.collocates import Collocate, collocates
from lexiscope_engine.analysis.discourse.concepts import Saved
from lexiscope_engine.analysis.discourse.courses import Courses, track_concepts
from lexiscope_engine.analysis.texts.passages import Passage, source_of
from lexiscope_engine.analysis.texts.windows import Span
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.paragraphs.change import about_slices, about_test, about_verdict
from lexiscope_engine.paragraphs.concepts import about_collocates, about_courses
from lexiscope_engine.paragraphs.references import with_references
from lexiscope_engine.paragraphs.word_senses import about_finding, about_outcome, about_shares
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted, listed, probability, some
from lexiscope_resources import FOLDER

_QUOTED, _COLLOCATES, _SIDE_BY_SIDE = 6, 10, 4


class Chapter(NamedTuple):
    word: str
    note: str
    problem: str = ""
    """Why there is nothing more, as when an edit has taken a starred word out of the corpus."""
    change: Change | None = None
    told: SensesBySlice | None = None
    collocates: Sequence[Collocate] = ()
    counting: tuple[Span, str] = Span(), "logdice"
    frequency: WordFrequency | None = None
    courses: Courses | None = None
    """The comparison that is set up under Trends, if any."""


def gather(
    queries: Sequence[SenseQuery], notes: Mapping[str, Note], settings: Json, saved: Saved, progress: Progress
) -> list[Chapter]:
    span = Span(window=settings["window"], side=settings["side"])
    sort, chapters = settings["strength"], []
    for query in progress.each("Reading the words", queries):
        study, word, quiet = query.study, query.word, progress.part(1, 1)
        note, slicing = notes.get(word, Note()).text, study.sliced
        try:
            told = query(quiet)
            near = collocates(
                slicing, word, quiet, window=span.window, side=span.side, sort=sort, n=_COLLOCATES
            )
        except LexiscopeError as error:
            if len(queries) == 1:
                raise
            chapters.append(Chapter(word, note, str(error)))
            continue
        frequency = WordFrequency.of(study, word, quiet)
        change = study.ranking(quiet)[word] if len(slicing) > 1 else None
        courses = _courses(study, word, settings, saved, quiet)
        chapters.append(Chapter(word, note, "", change, told, near, (span, sort), frequency, courses))
    return chapters


def _courses(study: Study, word: str, settings: Json, saved: Saved, progress: Progress) -> Courses | None:
    slicing, others = study.sliced, settings["others"]
    if len(slicing) < 2 or not others.strip():
        return None
    event, model = settings["event"] * slicing.ordered, study.request.lender
    try:
        return track_concepts(slicing, word, others, progress, event=event, model=model, saved=saved)
    except LexiscopeError:  # It was set up for another corpus, or the word is too rare.
        return None


def page(
    study: Study, chapters: Sequence[Chapter], figures: Sequence[Sequence[bytes]], progress: Progress
) -> str:
    corpus = study.sliced.corpus
    title = f"{some([f'“{each.word}”' for each in chapters])} in {corpus.name}"
    links = ", ".join(f"<a href='#word-{n}'>{escape(each.word)}</a>" for n, each in enumerate(chapters))
    methods, *references = with_references(_methods(study, chapters, progress)).split("\n\n")
    parts = [
        _tag("p", corpus.credit, "quiet"),
        f"<nav>{links}</nav>" * (len(chapters) > 1),
        *(
            part
            for n, each in enumerate(chapters)
            for part in _chapter(n, each, figures[n], len(chapters) > 1)
        ),
        _tag("h2", "Methods"),
        *(_tag("p", each) for each in methods.split("\n")),
        *(_tag("p", each, "reference") if n else _tag("h2", each) for n, each in enumerate(references)),
    ]
    template = Template((FOLDER / "web" / "report.html").read_text("utf-8"))
    return template.substitute(asdict(LIGHT), title=escape(title), body="\n".join(filter(None, parts)))


def _chapter(number: int, chapter: Chapter, figures: Sequence[bytes], titled: bool) -> list[str]:
    word, told, change = chapter.word, chapter.told, chapter.change
    parts = [f"<h2 id='word-{number}'>{escape(word)}</h2>" * titled, _tag("p", chapter.note, "note")]
    if told is None:
        return [*parts, _tag("p", chapter.problem)]
    slicing, found = told.slicing, told.found
    if change:
        stand_ins = f" Stand-ins: {said}." if (said := gloss(change, slicing)) else ""
        parts.append(_tag("p", f"{counting_verdict(change, slicing)}{stand_ins} {standing(change)}"))
    parts += [
        _tag("h3", "Senses"),
        _figure(
            figures[0], f"The share of each sense of “{word}”, by slice. The next table has the figures."
        ),
        _table(
            ["", *(sense.name for sense in found)],
            [
                ["Stand-ins", *(", ".join(sense.stand_ins) for sense in found)],
                ["Collocates", *(", ".join(sense.collocates) for sense in found)],
                *(
                    [name, *(about_share(told.of(sense.number)[place], told) for sense in found)]
                    for place, name in enumerate(slicing.names)
                ),
            ],
        ),
    ]
    for sense, passages in zip(found, told.quotations(_QUOTED, 30), strict=True):
        uses = counted(len(told.members(sense.number)), "use")
        parts.append(f"<h4 style='color:{sense_colour(sense.number)}'>{escape(sense.name)} ({uses})</h4>")
        parts += map(_quotation, sorted(passages, key=lambda each: each.document.year or 0))
    whole = " These count all documents, and not one group’s." * bool(told.among)
    parts += [
        _tag("h3", "Frequency and collocates"),
        _figure(figures[1], f"How often “{word}” is used.{whole}"),
    ]
    lists = {
        name: [
            f"{each.word} ({each.count:,}; {each.logdice:.1f})"
            for each in chapter.collocates
            if each.slice == name
        ]
        for name in slicing.names
    }
    names = [name for name, words in lists.items() if words]
    for first in range(0, len(names), _SIDE_BY_SIDE):
        header = names[first : first + _SIDE_BY_SIDE]
        parts.append(_table(header, zip_longest(*(lists[name] for name in header), fillvalue="")))
    parts.append(_tag("p", "Each collocate has its count and its logDice." * bool(names), "quiet"))
    if chapter.courses:
        caption = f"How near “{word}” is to other words, with 95% bands.{whole}"
        tests = [
            (
                name,
                test.where,
                f"{test.difference:+.3f} ({test.low:+.3f} to {test.high:+.3f})",
                f"p {probability(test.p)}",
            )
            for name, course in zip(course_names(chapter.courses), chapter.courses, strict=True)
            if (test := course.test)
        ]
        header = ["Line", "Where", "Difference (95% interval)", "Test"]
        parts += [_tag("h3", "Trends"), _figure(figures[2], caption), _table(header, tests) * bool(tests)]
    return parts


def _methods(study: Study, chapters: Sequence[Chapter], progress: Progress) -> str:
    slicing, told = study.sliced, [each.told for each in chapters if each.told]
    verdicts = [about_verdict(each.change, slicing) for each in chapters if each.change]
    paragraphs = [about_slices(slicing)]
    if verdicts:
        paragraphs.append(" ".join([about_test(study.ranking(progress)), *verdicts]))
    if told:
        finding = about_finding(told[0].found.uses, bool(verdicts))
        outcomes = [about_outcome(each.found) for each in told]
        quoted = "The sentences quoted are the clearest of each sense, from as many documents as possible."
        paragraphs.append(" ".join([finding, *outcomes, about_shares(slicing, told[0].among), quoted]))
        counting = next(each.counting for each in chapters if each.told)
        paragraphs.append(
            about_collocates(slicing, listed([f"“{each.found.word}”" for each in told])[1:-1], *counting)
        )
    paragraphs += [about_courses(each.courses) for each in chapters if each.courses][:1]
    return "\n".join(paragraphs)


def _tag(name: str, text: str, kind: str = "") -> str:
    """Return an element that holds plain text, or nothing if there is none."""
    return f"<{name}{f' class={kind}' * bool(kind)}>{escape(text)}</{name}>" * bool(text)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["".join(f"<th>{escape(cell)}</th>" for cell in header)]
    lines += ["".join(f"<td>{escape(cell)}</td>" for cell in cells) for cells in rows]
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _figure(svg: bytes, caption: str) -> str:
    source = data_url("image/svg+xml", svg)
    return f"<figure><img src='{source}' alt='{escape(caption)}'>{_tag('figcaption', caption)}</figure>"


def _quotation(passage: Passage) -> str:
    text = "".join(_tag("mark", piece) if n % 2 else escape(piece) for n, piece in enumerate(passage.pieces))
    source = ", ".join(filter(None, [source_of(passage.document), passage.document.date]))
    return f"<blockquote dir='auto'>{text}{_tag('cite', source)}</blockquote>"
