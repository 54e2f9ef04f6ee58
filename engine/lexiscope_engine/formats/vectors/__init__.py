"""Files of word vectors. A new format is one module, added to `READERS` and, if it writes, to `FORMATS`."""

import re
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.files.compression import inner_name
from lexiscope_engine.formats.vectors import binary, english, histwords, projector, table, text, transformer
from lexiscope_engine.formats.vectors.collector import MAX_DIMENSIONS, Collector
from lexiscope_engine.formats.vectors.source import Source, inside, opened, within
from lexiscope_engine.progress import SILENT, Progress

MAX_SPARSE_VALUES = 500_000_000
"""The most values that a sparse model may swell to when its zeros are written out."""
_MOST_MEMBERS = 50
_DATED = re.compile(r".*(?<!\d)\d{4}(?!\d).*\.(vec|bin)")


class Reader(Protocol):
    @property
    def TITLE(self) -> str: ...

    def shape(self, source: Source) -> tuple[int | None, int] | None:
        """Return the number of words (if stated) and of dimensions, or None for another kind of file."""

    def read(self, source: Source, collector: Collector, words: int | None, dimensions: int) -> None: ...


class VectorFormat(Reader, Protocol):
    @property
    def SUFFIXES(self) -> tuple[str, ...]:
        """The extensions that choose this format for writing. Reading goes by the contents."""

    def write(self, embedding: Embedding, path: Path, progress: Progress) -> None: ...


READERS: tuple[Reader, ...] = (histwords, projector, binary, table, text)
"""In the order in which they are tried."""
FORMATS: tuple[VectorFormat, ...] = (projector, binary, text)

SUFFIXES = tuple(suffix for each in FORMATS for suffix in each.SUFFIXES)

# Files that are often taken for vectors, by their first bytes.
_MISTAKEN = {
    rb"\xba\x16\x4f\x2f|(?s:..\x00\x00){3}": "it is a fastText model. Open its .vec file.",
    rb"\x80[\x02-\x05]|ccopy_reg\n": (
        "it is a Python pickle, which can run code and so is never opened. "
        "Export it in word2vec format (in gensim, save_word2vec_format)."
    ),
    rb"\s*\Z": "it is empty. Choose another file.",
}


class Survey(NamedTuple):
    """What the start of a vector file says about it."""

    path: Path
    format: str
    words: int | None
    dimensions: int


def read_vectors(path: str | Path, first: int | None = None, progress: Progress = SILENT) -> Embedding:
    """Return the vectors in a file or a transformer's folder, or only the `first`, most frequent, words.

    The string "english" means the vectors that come with Lexiscope. `Path("english")` is a file of that name.
    """
    if first is not None and first < 1:
        raise LexiscopeError(f"The number of words to read must be 1 or more, not {first}.")
    if path == english.NAME:
        return _first_words(english.english(), first)
    path = Path(path)
    if path.is_dir() and not series_files(path):
        return _first_words(transformer.read_input_embeddings(path, progress), first)
    path, *others = _vector_files(path)
    if others:
        names = ", ".join(file.name for file in [path, *others[:7]])
        raise LexiscopeError(f"There are several vector files ({names}). Name one, as in {path}.")
    with opened(path) as source:
        vector_format, shape = _recognise(source)
        collector = Collector(source, first, progress)
        collector.expect(*shape)
        vector_format.read(source, collector, *shape)
    return collector.finish(_model_name(path))


def read_series(path: str | Path, first: int | None = None, progress: Progress = SILENT) -> list[Embedding]:
    """Return the vectors of each period in a folder or zip, such as one from HistWords, in order."""
    files = series_files(Path(path))
    if len(files) < 2:
        raise LexiscopeError(
            f"{Path(path).name} holds no series of vectors. Choose a folder or zip with a file for each "
            "period, such as 1900-w.npy and 1910-w.npy, or 1900.vec and 1910.vec."
        )
    return [read_vectors(file, first, part) for file, part in progress.parts(files)]


def series_files(path: Path) -> list[Path]:
    """Return the files of a folder or zip that each hold the vectors of one period, in order."""
    everything = within(path)
    files = [file for file in everything if histwords.VECTORS.fullmatch(file.name)]
    dated = [file for file in everything if _DATED.fullmatch(inner_name(file.name))]
    if not files and 2 * len(dated) > len(everything):  # Otherwise they are strays in a folder of texts.
        files = dated
    files = [file for file in files if file.parent == files[0].parent]
    return sorted(files, key=lambda file: (list(map(int, re.findall(r"\d{1,9}", file.name))), file.name))


def survey(path: Path) -> list[Survey]:
    """Describe the vectors at `path` without loading them. A folder or zip can hold more than one set."""
    if path.is_dir() and not series_files(path):
        return [Survey(path, "The input embeddings of a transformer", None, transformer.dimensions(path))]
    found = []
    for file in _vector_files(path):
        with opened(file) as source:
            vector_format, shape = _recognise(source)
            title = "GloVe text" if vector_format is text and shape[0] is None else vector_format.TITLE
            found.append(Survey(file, title, *shape))
    return found


def holds_vectors(path: Path) -> bool:
    """Tell a file that is meant as vectors from one of prose, since both may be called .txt, .tsv or .zip."""
    if path.is_dir():
        return transformer.is_model_folder(path) or bool(series_files(path))
    if Path(inner_name(path.name)).suffix.lower() in (".vec", ".bin", ".model", ".kv", ".npy", ".pkl"):
        return path.is_file()
    try:
        file, _, words, dimensions = survey(path)[0]
        start = read_vectors(file, 1 if words else 20).vocabulary
    except LexiscopeError:
        return False
    # A table of documents may also end each line in a few numbers.
    return dimensions > 1 and 2 * sum(" " in word or "\t" in word for word in start) < len(start)


def write_vectors(embedding: Embedding, path: str | Path, progress: Progress = SILENT) -> None:
    """Write vectors in the format that the extension of `path` names."""
    path = Path(path)
    vector_format = format_for(path)
    values = len(embedding) * embedding.dimensions
    if embedding.dimensions > MAX_DIMENSIONS or (embedding.sparse and values > MAX_SPARSE_VALUES):
        raise LexiscopeError(
            f"{path.name} would need {len(embedding):,} × {embedding.dimensions:,} numbers, nearly all zero. "
            "Save this model in a .lexi project, or train a dense one such as SVD."
        )
    vector_format.write(embedding, path, progress)


def format_for(path: Path) -> VectorFormat:
    """Return the format in which `path` would be written."""
    for vector_format in FORMATS:
        if path.suffix.lower() in vector_format.SUFFIXES:
            return vector_format
    raise LexiscopeError(f"{path.name} names no vector format. End it in one of {', '.join(SUFFIXES)}.")


def _model_name(path: Path) -> str:
    name = Path(inner_name(path.name))
    if period := histwords.VECTORS.fullmatch(name.name):
        return period[1]
    if name.stem == "model" and path.parent.suffix.lower() == ".zip":  # NLPL numbers the zip instead.
        return path.parent.stem
    return name.stem if name.suffix.lower() in (*SUFFIXES, ".csv") else name.name


def _first_words(model: Embedding, first: int | None) -> Embedding:
    return model if first is None or first >= len(model) else model.take(np.arange(first))


def _recognise(source: Source) -> tuple[Reader, tuple[int | None, int]]:
    for start, cause in _MISTAKEN.items():
        if re.match(start, source.head):
            raise source.error(cause)
    for vector_format in READERS:
        if shape := vector_format.shape(source):
            return vector_format, shape
    raise source.error(
        "it is not a vector file. Choose word2vec, GloVe, fastText .vec or Projector vectors, "
        "or a table with a word and its numbers in each row."
    )


def _vector_files(path: Path) -> list[Path]:
    """Return the file to read for `path`, or the files to choose from if it is a folder or zip."""
    if periods := series_files(path):
        return periods
    if path.suffix.lower() != ".zip":
        return [histwords.vectors_for(projector.vectors_for(path)) if path.exists() else path]
    members = inside(path)
    if len(members) == 1:
        return members
    if len(members) > _MOST_MEMBERS:
        raise LexiscopeError(
            f"{path.name} holds {len(members):,} files. Name the vectors, as in {members[0]}."
        )
    found = [file for file in members if _is_vector_file(file)]
    # NLPL gives each model twice, as model.bin and model.txt.
    found = [file for file in found if file.suffix != ".txt" or file.with_suffix(".bin") not in found]
    if not found:
        raise LexiscopeError(f"{path.name} holds no vector file. Choose another.")
    return found


def _is_vector_file(path: Path) -> bool:
    try:
        with opened(path) as source:
            return _recognise(source)[1][1] > 1
    except LexiscopeError:
        return False
