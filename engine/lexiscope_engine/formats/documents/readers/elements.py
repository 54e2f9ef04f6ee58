"""Parsing XML, for all the formats that are written in it."""

from collections.abc import Iterator
from html.entities import entitydefs
from xml.etree.ElementTree import Element, ParseError, XMLParser

from lexiscope_engine.formats.files.decoding import UnreadableError
from lexiscope_engine.progress import Progress

XML_ID, XML_LANG = (f"{{http://www.w3.org/XML/1998/namespace}}{name}" for name in ("id", "lang"))

_CHUNK = 1 << 18


def parse_xml(source: str | bytes, name: str, progress: Progress) -> Element:
    """Parse XML. The parser fetches no external entity, and stops entities that multiply."""
    parser = XMLParser()
    parser.entity.update(entitydefs)  # Older editions take &eacute; and the like from a DTD.
    try:
        for block in progress.blocks(len(source), _CHUNK, f"Reading {name}"):
            parser.feed(source[block])
        root: Element = parser.close()
    except ParseError as error:
        raise UnreadableError(name, f"is not well-formed XML ({error}). Mend that line.") from error
    return root


def tag_of(element: Element) -> str:
    """Return an element's name without its namespace."""
    return element.tag.rpartition("}")[2]


def find_all(element: Element, path: str) -> Iterator[Element]:
    """Find a path such as `sourceDesc//date` at any depth, and in any namespace."""
    return element.iterfind(".//" + "/".join(step and "{*}" + step for step in path.split("/")))


def words_in(element: Element | None, between: str = "") -> str:
    """Return all the text within an element, on one line."""
    return "" if element is None else " ".join(between.join(element.itertext()).split())
