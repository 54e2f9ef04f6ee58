"""XML: an edition, a scanned page, a list of records, or one text."""

from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lexiscope_engine.formats.documents.options import Aside
from lexiscope_engine.formats.documents.readers import html, scans, tei, vertical
from lexiscope_engine.formats.documents.readers.columns import TEXT_NAMES, names_a_date, own_date
from lexiscope_engine.formats.documents.readers.elements import parse_xml, tag_of, words_in
from lexiscope_engine.formats.documents.readers.html import LINE, PARAGRAPH, lay_out
from lexiscope_engine.formats.documents.readers.parts import OpenFile, Part, Text, side_file
from lexiscope_engine.formats.documents.readers.records import table_of
from lexiscope_engine.formats.files.decoding import UnreadableError
from lexiscope_engine.formats.tables.reading import plain_name

_BLOCKS = frozenset("p para paragraph div head item title text".split())  # noqa: SIM905
_INLINE = frozenset("b c em emph g hi i span strong sub sup".split())  # noqa: SIM905
_GAPS = {"l": LINE, "line": LINE, "lb": LINE, "pb": LINE, "br": LINE, "w": " ", "s": " "}
_PROSE = {"p", "para", "paragraph", "seg", "sentence", "lg", *_INLINE, *_GAPS}
_PARTS = {"div", "chapter", "section", "sec", "part", "act", "scene", "page", "head", *_PROSE}
"""These divide a text. They are records only if they have dates."""
_RECORDS = frozenset("article doc document record letter post review story tweet message".split())  # noqa: SIM905
_ASIDES: dict[str, Aside] = {
    "speaker": "speakers",
    **dict.fromkeys(("stage", "stagedir"), "directions"),
    **dict.fromkeys(("footnote", "fn"), "notes"),
    "personae": "front-matter",
}
_SURVEYED = 50


def read(file: OpenFile) -> Iterator[Part]:
    if "\t" in file.opening and vertical.is_vertical(file.opening):
        yield from vertical.read_vertical(file)
        return
    root = parse_xml(file.text().lstrip(), file.name, file.progress)
    try:
        if reader := scans.reader_of(root):
            yield reader(root, file)
        elif tag_of(root) == "html":
            yield from html.read(file)
        elif tag_of(root) == "mets":
            yield side_file(file.name)
        elif tag_of(root) in tei.SIDE_FILES or any(tag_of(each) in tei.EDITIONS for each in root.iter()):
            yield from tei.read(root, file)
        elif file.choices.document_per != "file" and (found := _records(root, file)):
            records = [{**around, **_fields(each, file)} for each, around in found]
            yield table_of(records, list(range(1, len(records) + 1)), file)
        else:
            yield _one_text(root, file)
    except RecursionError as error:
        raise UnreadableError(file.name, "nests its elements too deeply. Save it as plain text.") from error


def _one_text(root: Element, file: OpenFile) -> Text:
    """A file may be a single record, with a field of text and one of date."""
    is_dated = any(map(names_a_date, {*_attributes(root), *map(tag_of, root.iter())}))
    fields = _fields(root, file) if is_dated else {}
    text = next((field for field in fields if plain_name(field) in TEXT_NAMES), None)
    date = own_date(fields)
    if text and date and len(fields[text]) * 2 > sum(map(len, fields.values())) - 200:
        return Text(fields.pop(text), {**fields, "date": date})
    return Text(_text(root, file))


def _records(root: Element, file: OpenFile) -> list[tuple[Element, dict[str, str]]]:
    """Return the outermost elements that repeat and look like records, with their ancestors' dates."""
    level, half = [(root, dict[str, str]())], _size(root, file) / 2
    while level:
        kinds = defaultdict(list)
        for parent, around in level:
            within = around | {
                name: value for name, value in _attributes(parent).items() if names_a_date(name)
            }
            for child in parent:
                kinds[tag_of(child)].append((child, within))
        for found in kinds.values():
            some = [each for each, _ in found[:_SURVEYED]]
            repeats = len(found) > 1 and sum(map(_is_record, some)) > len(some) / 2
            if repeats and sum(_size(each, file) for each, _ in found) > half:
                return found
        level = [each for tag, found in kinds.items() if tag.lower() not in _PROSE for each in found]
    return []


def _size(element: Element, file: OpenFile) -> int:
    size = 0
    for each in element.iter():
        file.progress.check()
        size += sum(len(text.strip()) for text in (each.text, each.tail, *each.attrib.values()) if text)
    return size


def _is_record(element: Element) -> bool:
    tag = tag_of(element).lower()
    labels = [*_attributes(element), *map(tag_of, () if _is_running(element) else element)]
    if tag in _PROSE or not (len(element) or element.attrib or tag in _RECORDS):
        return False
    if any(map(names_a_date, labels)):
        return True
    speaks = tag == "speech" and any("speaker" in name.lower() or name == "by" for name in element.attrib)
    return (
        speaks
        or tag in _RECORDS
        or (tag not in _PARTS and any(plain_name(each) in TEXT_NAMES for each in labels))
    )


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value.strip() for name, value in element.attrib.items()}


def _fields(record: Element, file: OpenFile) -> dict[str, str]:
    """Return a record's attributes and children. Its own paragraphs are the field “text”."""
    file.progress.check()
    fields = _attributes(record)
    if _is_running(record):
        return fields | {"text": _text(record, file)}
    values = defaultdict(list)
    for child in record:
        tag = tag_of(child)
        if tag.lower() in _PROSE or plain_name(tag) in TEXT_NAMES or _is_running(child):
            values["text" if tag.lower() in _PROSE else tag].append(_text(child, file))
        elif len(child):
            for inner, value in _fields(child, file).items():
                values[tag if inner == "text" else f"{tag}.{inner}"].append(value)
        else:
            values[tag].append(words_in(child) or next(iter(child.attrib.values()), ""))
    return fields | {field: "\n\n".join(filter(None, each)) for field, each in values.items()}


def _is_running(element: Element) -> bool:
    return any(text and not text.isspace() for text in (element.text, *(child.tail for child in element)))


def _text(element: Element, file: OpenFile) -> str:
    return lay_out(_pieces(element, file))


def _pieces(parent: Element, file: OpenFile) -> Iterator[str]:
    """With no schema to go by, an element is a block unless it stands within running text."""
    file.progress.check()
    running = _is_running(parent)
    yield parent.text or ""
    for child in parent:
        tag = tag_of(child).lower()
        gap = _GAPS.get(tag, "")
        block = tag in _BLOCKS or not (running or gap or tag in _INLINE)
        yield PARAGRAPH if block else gap
        if tag not in _ASIDES or file.keeps(_ASIDES[tag], words_in(child)):
            yield from _pieces(child, file)
        yield PARAGRAPH * block + (child.tail or "")
