"""Text with a word on each line (vertical files, COHA, COCA, tables of tokens), or written as word/TAG."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, islice
from statistics import median, mode
from typing import NamedTuple

from lexiscope_engine.formats.documents.readers import conllu
from lexiscope_engine.formats.documents.readers.columns import names_a_date
from lexiscope_engine.formats.documents.readers.parts import OpenFile, Text
from lexiscope_engine.formats.documents.readers.speakers import SPEAKER_FIELDS
from lexiscope_engine.formats.documents.readers.tokens import (
    STOP,
    Gatherer,
    at_stops,
    picker,
    remembered,
    spaced,
)
from lexiscope_engine.formats.tables.reading import Table, is_missing
from lexiscope_engine.text.annotated import Token, given

_STRUCTURE = re.compile(r"<(/?)([A-Za-z][\w.-]*)(\s[^\t]*)?/?>\s*|<[!?].*")
_ATTRIBUTE = re.compile(r"""(?<!\S)([\w.:-]+)=(?:"([^"]*)"|'([^']*)')""")
_DECLARED = re.compile(r"positional-attributes:([^>]*?)-->")
_TEXT_NUMBER = re.compile(r"(?:@@|##)(\d+)")
_DOCUMENTS = ("doc", "text", "speech", "u", "article", "document")
_SENTENCES = ("s", "sentence", "p", "paragraph", "seg", "head")
_SURVEYED, _LONGEST_TITLE = 2000, 100


class _Columns(NamedTuple):
    form: int = 0
    lemma: int | None = None
    tag: int | None = None
    separator: str | None = "\t"
    lempos: bool = False
    """Whether lemmas end in a letter for their part of speech, as Sketch Engine's “tide-n” does."""
    numbered: bool = False
    """Whether lines open with the numbers of their text and their word, as COCA's do."""


def _guess_columns(lines: Sequence[str]) -> _Columns:
    """The words and the lemmas are the columns most like each other. Columns of numbers are identifiers."""
    words = [line for line in lines if line.strip() and not _STRUCTURE.fullmatch(line)]
    separator = next((mark for mark in "\t;," if sum(mark in line for line in words) > len(words) / 2), None)
    rows = [line.split(separator) for line in words]
    width = mode(map(len, rows)) if rows else 1
    table = [[_cell(row, at) for row in rows if len(row) == width] for at in range(width)]
    worded = [at for at, cells in enumerate(table) if sum(map(str.isdigit, cells)) < 0.8 * len(cells)] or [0]

    def are_alike(first: int, second: int) -> bool:
        pairs = [
            (a.lower(), b.lower()) for a, b in zip(table[first], table[second], strict=True) if a.isalpha()
        ]
        return first != second and sum(a[:2] == b[:2] for a, b in pairs) > len(pairs) / 2

    form = worded[0]
    if width == 3 and not are_alike(0, 1) and are_alike(1, 2) and len(set(table[2])) >= len(set(table[0])):
        form = max((1, 2), key=lambda at: len("".join(table[at])))  # The tag comes first.
    # A column of normalised spellings is more like the words than the lemmas are, but has more values.
    alike = [at for at in worded if are_alike(form, at)]
    lemma = min(alike, key=lambda at: len({cell.lower() for cell in table[at]}), default=None)
    tag = next((at for at in worded if at not in (form, *alike) and set(table[at]) != {"_"}), None)
    declared = next((match[1].split() for match in map(_DECLARED.search, lines[:20]) if match), [])
    if "word" in declared:
        form = declared.index("word")
        lemma, tag = (declared.index(name) if name in declared else None for name in ("lemma", "pos"))
    lemmas = table[lemma] if lemma is not None and lemma < len(table) else ()
    lempos = sum(cell[-2:-1] == "-" for cell in lemmas) > 0.8 * len(lemmas)
    return _Columns(form, lemma, tag, separator, lempos, numbered=worded[0] == 2)


def is_vertical(opening: str) -> bool:
    """Whether lines hold a word with its lemma or tag, rather than a list or a table."""
    if "\t" not in opening and opening.count(" ", 0, 1000) > 4 * opening.count("\n", 0, 1000):
        return False
    lines = opening.splitlines()[:_SURVEYED]
    _, lemma, tag, separator, *_ = _guess_columns(lines)
    rows = [line.split(separator) for line in lines if line.strip() and not _STRUCTURE.fullmatch(line)]
    if tag is None or len(rows) < 3:
        return False
    width = mode(map(len, rows))
    full = [
        row for row in rows if len(row) == width > tag and row[0] and all(cell.count(" ") < 2 for cell in row)
    ]
    if len(full) < max(3, 0.9 * len(rows) - 3):
        return False
    tags = [row[tag] for row in full]
    often = len(set(tags)) <= len(tags) / 3
    coded = len(set(tags)) < len(tags) and (len(tags) <= 13 or all(each == each.upper() for each in tags))
    if separator is None:  # Verse has lines of a few words, too.
        varied = len({row[0] for row in full}) >= len(set(tags)) > 2
        return len(rows) >= 20 and often and varied and sum(map(str.isupper, tags)) > len(tags) / 2
    return lemma is not None or (separator == "\t" and (often or coded) and median(map(len, tags)) <= 5)


def read_vertical(file: OpenFile) -> Iterator[Text]:
    opening = list(islice(file.lines(), _SURVEYED))
    columns = _guess_columns(opening)
    marked = any(re.match(r"</?(?:s|sentence)[ >]", line) for line in opening)
    gathered = Gatherer(partial(_vertical_sentences, columns, marked))
    around: dict[str, dict[str, str]] = {}
    in_note = False
    # COCA names its columns, and rules them off.
    no_words = "-DOCSTART-", "```", *(("textID", "--") if columns.numbered else ())
    for line in file.lines():
        structure = _STRUCTURE.fullmatch(line) if line[:1] == "<" else None
        if structure:
            closes, tag = structure[1], (structure[2] or "").lower()
            if tag in _DOCUMENTS:
                yield from gathered.end_document()
                around.pop(tag, None)
                around |= {} if closes else {tag: _attributes(structure[3] or "")}
                gathered.metadata = {
                    field: value for each in around.values() for field, value in each.items()
                }
            elif tag in _SENTENCES:
                gathered.end_passage()
            elif tag == "g":
                gathered.lines.append("")
            elif tag == "note" and not line.rstrip().endswith("/>"):
                in_note = not closes
        elif not line.strip() or line.startswith(no_words):
            gathered.end_passage()
        elif ("@@" in line or "##" in line) and (
            number := _TEXT_NUMBER.fullmatch(_cell(line.split(columns.separator), columns.form))
        ):
            if gathered.metadata or len(gathered) > _LONGEST_TITLE:
                yield from gathered.end_document()
            gathered.forget()
            gathered.metadata = {"id": number[1]}
        elif not in_note or file.keeps("notes", line.partition("\t")[0]):
            if columns.numbered and (key := line.split(columns.separator, 1)[0]) != gathered.metadata.get(
                "id"
            ):
                yield from gathered.end_document()
                gathered.metadata = {"id": key}
            gathered.lines.append(line)
            if len(gathered.lines) > _SURVEYED and line.split(columns.separator)[columns.form :][:1] == ["."]:
                gathered.end_passage()
    yield from gathered.end_document()


def _attributes(source: str) -> dict[str, str]:
    fields = {name: html.unescape(double or single) for name, double, single in _ATTRIBUTE.findall(source)}
    return {SPEAKER_FIELDS.get(name.replace("_", " "), name): value for name, value in fields.items()}


def _cell(cells: Sequence[str], column: int | None) -> str:
    cell = cells[column].strip() if column is not None and column < len(cells) else ""
    return cell[1:-1] if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell


def _vertical_sentences(columns: _Columns, marked: bool, passage: str) -> Iterator[Sequence[Token]]:
    runs: list[list[Token]] = [[]]
    pick, padding = picker(columns.form, columns.lemma, columns.tag)
    for line in passage.split("\n"):
        token, tokens = _token(pick(line.split(columns.separator) + padding), columns.lempos), runs[-1]
        if token is None:
            runs += [[]] * bool(tokens)
        elif token.form:
            tokens.append(token)
        elif not line and tokens:
            tokens[-1] = tokens[-1].joined()
    for tokens in runs:
        yield from [spaced(tokens)] if marked else at_stops(tokens)


@remembered
def _token(cells: tuple[str, ...], lempos: bool) -> Token | None:
    """Return None for a break. COHA and COCA blank out ten words in each two hundred."""
    form, lemma, tag = _cell(cells, 0), given(_cell(cells, 1)), given(_cell(cells, 2))
    if form in ("@", "<p>", "<h>", "<P>"):
        return None
    lemma = lemma[:-2] if lempos and lemma[-2:-1] == "-" else lemma
    form, lemma = (html.unescape(each) if ";" in each else each for each in (form, lemma))
    return Token(form, lemma, tag)


def read_columns(file: OpenFile) -> Iterator[Text]:
    """Read a file whose extension says only that it has a word on each line."""
    return (conllu.read if conllu.is_conllu("\n".join(islice(file.lines(), 200))) else read_vertical)(file)


def tag_mark(opening: str) -> str | None:
    """Return the mark that parts words from their tags, if nearly every word has one."""
    marks = [
        mark for mark in "/_|" if opening.count(mark, 0, 1000) >= max(4, opening.count(" ", 0, 1000) / 4)
    ]
    lines = opening[:2000].splitlines() if marks else []
    for mark in marks:
        chunks = [chunk for line in lines for chunk in _chunks(line, mark)]
        tags = [chunk.rpartition(mark)[2] for chunk in chunks if mark in chunk[1:-1] and "://" not in chunk]
        worded = [tag for tag in tags if not tag.isdigit()]
        in_lines = len(chunks) > 2 * len(lines) or any(map(STOP.match, chunks))
        repeat = len(set(tags)) < len(tags) or all(tag == tag.upper() for tag in tags)
        if (
            len(worded) >= max(4, 0.9 * (len(chunks) - 1))
            and in_lines
            and repeat
            and median(map(len, tags)) <= 6
        ):
            return mark
    return None


def _chunks(line: str, mark: str) -> list[str]:
    """Leave out lines of markup, and the brackets and rules that the Penn Treebank puts between words."""
    chunks = [] if _STRUCTURE.fullmatch(line) and line.count("<") == 1 else line.split()
    return [chunk for chunk in chunks if mark in chunk or chunk.strip("[]=")]


def read_suffixed(file: OpenFile, mark: str) -> Iterator[Text]:
    """Read word/TAG, or word/TAG/lemma in either order. Without full stops, each line is a sentence."""
    chunks = [chunk for line in file.opening.splitlines() for chunk in _chunks(line, mark)]
    has_lemmas = sum(chunk.count(mark) >= 2 for chunk in chunks) > 0.9 * len(chunks)
    cuts = 1 + has_lemmas
    columns = _guess_columns(["\t".join(chunk.rsplit(mark, cuts)) for chunk in chunks])
    has_stops = any(STOP.fullmatch(chunk.rsplit(mark, cuts)[0]) for chunk in chunks)
    gathered = Gatherer(partial(_vertical_sentences, columns if has_lemmas else _Columns(0, None, 1), False))
    # The Penn Treebank's empty lines fall within sentences.
    by_phrase = "[ " in file.opening
    for line in file.lines():
        gathered.lines += ["\t".join(chunk.rsplit(mark, cuts)) for chunk in _chunks(line, mark)]
        stops = gathered.lines and STOP.match(gathered.lines[-1])
        if stops or not has_stops or not (line.strip() or by_phrase):
            gathered.end_passage()
    yield from gathered.end_document()


def read_token_table(table: Table, file: OpenFile) -> Iterator[Text] | None:
    """Read a table with a row for each token, as spaCy and UDPipe give in R. Return None for any other."""

    def named(*names: str) -> int | None:
        return next(iter(table.columns_named(names)), None)

    form, lemma, tag = named("token", "form", "word"), named("lemma"), named("upos", "pos", "tag", "xpos")
    if form is None or lemma is None or tag is None or file.choices.text_column:
        return None
    document, sentence = named("doc id", "text id", "textid", "document"), named("sentence id", "sent id")
    dates = [at for at, label in enumerate(table.header) if names_a_date(label)]
    gathered = Gatherer(partial(_vertical_sentences, _Columns(0, 1, 2), sentence is not None))

    def texts() -> Iterator[Text]:
        for key, rows in groupby(table.rows, lambda row: _cell(row, document)):
            for _, tokens in groupby(rows, lambda row: _cell(row, sentence)):
                for row in tokens:
                    file.progress.check()
                    gathered.metadata = {"id": key, **{table.header[at]: row[at] for at in dates}}
                    # A contraction's own row has neither.
                    if not (is_missing(row[lemma]) and is_missing(row[tag])):
                        cells = (" ".join(row[at].split()) for at in (form, lemma, tag))
                        gathered.lines.append("\t".join(cells))
                gathered.end_passage()
            yield from gathered.end_document()

    return texts()
