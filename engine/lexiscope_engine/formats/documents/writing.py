"""The cleaned text of a corpus, for other programs or for importing again."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TextIO

from lexiscope_engine.corpus import Corpus, Document, field_names
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.files.atomic import replacing
from lexiscope_engine.formats.files.paths import portable_name
from lexiscope_engine.formats.tables.writing import write_csv
from lexiscope_engine.progress import SILENT, Progress

CORPUS_FORMATS = {
    ".zip": "A text file for each document, with a metadata sheet",
    ".csv": "A table, with a row for each document",
    ".jsonl": "JSON lines, one for each document",
    ".txt": "One text file",
}
_SHEET = "metadata.csv"


def write_corpus(corpus: Corpus, path: str | Path, words: bool = False, progress: Progress = SILENT) -> None:
    """Write the documents as they were read and edited, in the format that the file's ending names.

    With `words`, write the words as they are counted instead, a sentence a line.
    """
    path = Path(path)
    suffix = check_corpus_format(path)
    numbers = corpus.distinct.tolist()
    documents = [corpus.documents[number] for number in numbers]
    texts = (
        _words(corpus, n, progress) if words else _text(corpus, n, progress)
        for n in progress.each("Writing", numbers)
    )
    header, rows = _table(documents, "file" if suffix == ".zip" else "document")
    if suffix == ".csv":
        write_csv(
            path, [*header, "text"], ([*row, "".join(text)] for row, text in zip(rows, texts, strict=True))
        )
        return
    with replacing(path) as draft:
        if suffix == ".zip":
            _write_zip(draft, header, rows, texts)
            return
        with _as_text(draft.open("wb")) as file:
            for row, text in zip(rows, texts, strict=True):
                if suffix == ".txt":
                    file.writelines(text)
                    file.write("" if words else "\n\n")
                else:
                    record = dict(zip([*header, "text"], [*row, "".join(text)], strict=True))
                    file.write(json.dumps(record, ensure_ascii=False) + "\n")


def check_corpus_format(path: Path) -> str:
    if path.suffix.lower() not in CORPUS_FORMATS:
        raise LexiscopeError(f"{path.name} names no format for texts. End it in {', '.join(CORPUS_FORMATS)}.")
    return path.suffix.lower()


def _table(documents: list[Document], first: str) -> tuple[list[str], list[list[str]]]:
    fields = field_names(documents)
    own = {first, "date", "text"}
    header = [first, "date", *(f"original {field}" if field.lower() in own else field for field in fields)]
    return header, [
        [each.name, each.date, *(each.metadata.get(field, "") for field in fields)] for each in documents
    ]


def _write_zip(path: Path, header: list[str], rows: list[list[str]], texts: Iterator[Iterator[str]]) -> None:
    taken: set[str] = set()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, (row, text) in enumerate(zip(rows, texts, strict=True), 1):
            name = portable_name(re.sub(r"\.[A-Za-z]\w{1,5}$", "", row[0]))
            while name.casefold() in taken:
                name += f" ({number})"
            taken.add(name.casefold())
            row[0] = f"{name}.txt"
            with _as_text(archive.open(row[0], "w", force_zip64=True)) as file:
                file.writelines(text)
        with TemporaryDirectory() as folder:
            write_csv(Path(folder, _SHEET), header, rows)
            archive.write(Path(folder, _SHEET), _SHEET)


def _as_text(file: IO[bytes]) -> TextIO:
    return io.TextIOWrapper(file, "utf-8", "replace", newline="")


def _text(corpus: Corpus, document: int, progress: Progress) -> Iterator[str]:
    for block in corpus.text.document_blocks(document):
        progress.check()
        yield block


def _words(corpus: Corpus, document: int, progress: Progress) -> Iterator[str]:
    text, spelt = corpus.text, corpus.vocabulary.words.__getitem__
    offsets = text.sentence_offsets[text.document_offsets[document] : text.document_offsets[document + 1] + 1]
    for start, stop in pairwise(offsets.tolist()):
        progress.check()
        yield " ".join(map(spelt, text.tokens[start:stop].tolist())) + "\n"
