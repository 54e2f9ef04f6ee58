"""TEI: the edited text of a work, or each speech of a sitting."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

import regex

from lexiscope_engine.formats.documents.options import Aside
from lexiscope_engine.formats.documents.readers.elements import find_all, tag_of, words_in
from lexiscope_engine.formats.documents.readers.html import LINE, PARAGRAPH, lay_out
from lexiscope_engine.formats.documents.readers.parts import OpenFile, Part, Text, side_file
from lexiscope_engine.formats.documents.readers.tei_header import described
from lexiscope_engine.formats.documents.readers.tokens import Sentences, at_stops, remembered, spaced
from lexiscope_engine.text.annotated import Annotated, Content, Token

EDITIONS = ("TEI", "TEI.2", "bncDoc")
SIDE_FILES = ("teiCorpus", "listPerson", "listOrg", "taxonomy")

_BLOCKS = frozenset(
    """ab argument byline castItem cell closer dateline div div1 div2 div3 div4 epigraph head item label lg
    opener p postscript row salute signed sp speaker text titlePart trailer u""".split()  # noqa: SIM905
)
_BODIES = ("text", "wtext", "stext", "sourceDoc")
_LINE_BREAKS = ("lb", "pb", "cb", "br")
_UNSEEN = frozenset(
    "teiHeader del figDesc desc facsimile surplus linkGrp spanGrp interpGrp fs formula".split()  # noqa: SIM905
)
_ANNOTATIONS = ("lemma", "pos", "msd", "hw", "type", "ana")
_EDITED = ("reg", "corr", "expan", "lem")
_ASIDES: dict[str, Aside] = {
    "note": "notes",
    "speaker": "speakers",
    **dict.fromkeys(("stage", "kinesic", "vocal", "incident"), "directions"),
    **dict.fromkeys(("titlePage", "castList"), "front-matter"),
    "fw": "page-labels",
}
_TYPED_ASIDES: dict[tuple[str, str], Aside] = {
    ("note", "speaker"): "speakers",
    ("label", "milestone"): "page-labels",
    ("ref", "noteanchor"): "page-labels",
    ("div", "notes"): "notes",
    **{
        ("div", kind): "front-matter"
        for kind in ("titlepage", "contents", "tableofcontents", "toc", "index", "dramatispersonae")
    },
}
_JOIN, _GAP, _SENTENCE, _WORD, _FIELD = map(chr, range(3, 8))
"""Marks within gathered text. XML cannot hold these characters."""
_OPENINGS = {"l": LINE, "line": LINE, "w": " ", "space": " ", "s": _SENTENCE}
_LINES = re.compile(rf"{LINE}[\s{LINE}]*")
_UNTAGGED = regex.compile(r"\w+(?:['’]\w+)*|[^\w\s\x01-\x07]+")
"""The words of `regex`, unlike those of `re`, take in the vowel signs of Indic scripts."""
_LOST = "\ufffd"
"""Stands for lost letters, and keeps their word in one piece."""
_GAP_IN_A_WORD = re.compile(rf"(?<=\w){_GAP}(?=\w)")
_JOINED = re.compile(rf"{_JOIN}[\s{LINE}]*")
_WITHIN_A_WORD = re.compile(r"letter|char")


def read(root: Element, file: OpenFile) -> Iterator[Part]:
    within = root.iterfind("{*}TEI") if tag_of(root) in EDITIONS else root.iter()
    editions = [each for each in dict.fromkeys((root, *within)) if tag_of(each) in EDITIONS and _bodies(each)]
    speakers = file.speakers
    if not editions:
        speakers.learn(root)
        yield side_file(file.name)
    for header in root.iterfind("{*}teiHeader") if editions else ():
        speakers.learn(header)
    for number, edition in enumerate(editions, 1):
        about = replace(described(edition), whole=str(number))
        bodies = _bodies(edition)
        if speeches := _speeches(bodies):
            for header in edition.iterfind("{*}teiHeader") if edition is not root else ():
                speakers.learn(header)
            label = f"sitting {number}, speech" if len(editions) > 1 else "speech"
            yield from _each_speech(bodies, speeches, about, label, file)
        else:
            passage = _Passage(file)
            for body in bodies:
                passage.add(body)
            yield replace(about, text=passage.take())


def _bodies(edition: Element) -> list[Element]:
    return next(filter(None, (edition.findall("{*}" + tag) for tag in _BODIES)), [])


def _speeches(bodies: list[Element]) -> set[Element]:
    """Return the turns of a transcript. A play names no parties, and a book may merely quote some turns."""
    turns = {
        each
        for body in bodies
        for tag, mark in (("u", "who"), ("sp", "party"))
        for each in body.iter(body.tag.removesuffix(tag_of(body)) + tag)  # Far faster than `find_all`.
        if mark in each.attrib
    }
    prose = sum(len(words_in(each)) for body in bodies if turns for each in find_all(body, "p"))
    return turns if not prose or 2 * sum(len(words_in(each)) for each in turns) > prose else set()


def _each_speech(
    bodies: list[Element], speeches: set[Element], about: Text, label: str, file: OpenFile
) -> Iterator[Text]:
    shared = {field: value for field, value in about.metadata.items() if field != "title"}
    passage, waiting, number = _Passage(file), bodies[::-1], 0
    while waiting:
        element = waiting.pop()
        tag = tag_of(element)
        if element in speeches or tag == "u":
            passage.add(element)
            number += 1
            metadata = {**_speaker(element, shared.get("date", ""), file), **shared}
            yield replace(about, text=passage.take(), metadata=metadata, name=f"{label} {number}")
        elif (
            tag in (*_BODIES, "body", "group")
            or tag.startswith("div")
            or any(each in speeches for each in element.iter())
        ):
            waiting += reversed(element)
        else:  # What stands between speeches is the clerk's.
            passage.add_aside(element, _aside(element, tag) or "notes")


def _speaker(speech: Element, day: str, file: OpenFile) -> dict[str, str]:
    roles = (each.lstrip("#") for each in speech.get("ana", "").split() if ":" not in each)
    stated = {
        "speaker": speech.get("name", ""),
        "role": speech.get("role") or next(roles, ""),
        "party": speech.get("party", ""),
    }
    known = file.speakers.describe(speech.get("who", ""), day)
    return known | {field: value for field, value in stated.items() if value}


def _aside(element: Element, tag: str) -> Aside | None:
    if kind := element.get("type"):
        kind = re.sub(r"[\W_]", "", kind.lower())
        if tag == "note" and kind in ("author", "authorial"):
            return None
        if typed := _TYPED_ASIDES.get((tag.rstrip("1234567"), kind)):
            return typed
    return _ASIDES.get(tag)


class _Passage:
    """Gathers the text of elements. Notes that are read go to the end, so that they cut no sentence."""

    def __init__(self, file: OpenFile) -> None:
        self._file = file
        self._pieces: list[str] = []
        self._notes: list[str] = []

    def take(self) -> Content:
        text = "".join(self._pieces + self._notes)
        self._pieces, self._notes = [], []
        if _JOIN in text:
            *heads, last = _JOINED.split(text)
            text = "".join([*(head.rstrip().removesuffix("-").rstrip("¬\u00ad=⸗") for head in heads), last])
        text = _GAP_IN_A_WORD.sub(_LOST, text).replace(_GAP, " ") if _GAP in text else text
        if _WORD in text:
            return Annotated(Sentences([text], _sentences))
        # A page break beside a line break ends no paragraph.
        return lay_out([_LINES.sub(LINE, text.replace(_SENTENCE, " "))])

    def add(self, parent: Element) -> None:
        self._file.progress.check()
        within = tag_of(parent)
        if within in ("choice", "app") and len(parent):
            self.add(next((child for child in parent if tag_of(child) in _EDITED), parent[0]))
            return
        # White space among the parts of an expansion or a correction only indents the file.
        tidy = str.strip if within in ("expan", "subst") and not (parent.text or "x").strip() else str
        self._pieces.append(tidy(parent.text or ""))
        for child in parent:
            if within != "expan" or tag_of(child) != "am":
                self._add_child(child, within)
            self._pieces.append(tidy(child.tail or ""))

    def add_aside(self, element: Element, aside: Aside) -> None:
        if self._file.keeps(aside, words := words_in(element)):
            (self._notes if aside == "notes" else self._pieces).append(f"{PARAGRAPH}{words}{PARAGRAPH}")
        elif aside != "notes" and tag_of(element) != "fw":  # These two may stand within a word.
            self._pieces.append(" ")

    def _add_child(self, child: Element, within: str) -> None:
        tag, pieces = tag_of(child), self._pieces
        if child.get("break") == "no" or child.get("ref", "").startswith("char:EOL"):
            pieces.append(_JOIN)
        elif tag in _LINE_BREAKS:
            pieces.append(LINE)
        elif tag == "gap":
            size = child.get("unit", "") + child.get("extent", "")
            pieces.append(_LOST if _WITHIN_A_WORD.search(size) else " " if size else _GAP)
        elif aside := _aside(child, tag):
            self.add_aside(child, aside)
        elif tag == "note":
            self._notes.append(f"{PARAGRAPH}{words_in(child)}")
        elif tag == "w" and (any(map(child.get, _ANNOTATIONS)) or child.find("{*}w") is not None):
            self._add_word(child)
        elif tag not in _UNSEEN:
            block = tag in _BLOCKS or (tag == "seg" and within == "u" and not child.get("type"))
            pieces.append(PARAGRAPH if block else _OPENINGS.get(tag, ""))
            self.add(child)
            pieces.append(PARAGRAPH * block)

    def _add_word(self, word: Element) -> None:
        """A contraction holds its words, whose forms may be given only as `norm`."""
        for each in (len(word) and word.findall("{*}w")) or [word]:
            form = (each.text or "").strip()
            if len(each):
                inner = _Passage(self._file)
                inner.add(each)
                form = re.sub(r"[-¬]?\n", "", str(inner.take()))
            form = form or each.get("norm", "")
            universal = each.get("msd", "").partition("UPosTag=")[2].partition("|")[0]
            tag = universal or each.get("pos") or each.get("type") or each.get("ana", "").lstrip("#")
            joins = "joins" * (word.get("join") in ("right", "both"))
            fields = (form, each.get("lemma") or each.get("hw", ""), tag, joins)
            self._pieces.append(f"{_WORD}{_FIELD.join(fields)}{_WORD}")


def _sentences(text: str) -> Iterator[list[Token]]:
    """Make tokens of marked words, and of the punctuation and untagged words between them."""
    marked = _SENTENCE in text
    for passage in re.split(f"[{PARAGRAPH}{_SENTENCE}]", text):
        tokens: list[Token] = []
        for place, piece in enumerate(passage.split(_WORD)):
            if place % 2:
                tokens += _marked(piece)
            elif piece.strip():
                tokens += map(Token, _UNTAGGED.findall(piece))
        if tokens:
            yield from [spaced(tokens)] if marked else at_stops(tokens)


@remembered
def _marked(word: str) -> tuple[Token, ...]:
    form, lemma, tag, joins = word.split(_FIELD)
    return (Token(form, lemma, tag, not joins),) if form else ()
