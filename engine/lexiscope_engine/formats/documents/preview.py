"""A quick look at what an import would read, and at what the text options would make of it."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from lexiscope_engine.corpus import Corpus, Document
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.documents.importing import is_sample, name_of
from lexiscope_engine.formats.documents.labels import language_of
from lexiscope_engine.formats.documents.listing import Listing, Source
from lexiscope_engine.formats.documents.options import ImportOptions
from lexiscope_engine.formats.documents.readers.parts import written_out
from lexiscope_engine.formats.documents.reading import KeptTables, Reading
from lexiscope_engine.formats.documents.report import ImportReport
from lexiscope_engine.formats.documents.sample import sample_corpus
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.text.annotated import Annotated, Prose, blocks_of
from lexiscope_engine.text.options import TextOptions

_MOST_DOCUMENTS = 5000
_MOST_CHARACTERS = 2_000_000
_MOST_SENTENCES = 20
_SECONDS = 1.0


@dataclass(frozen=True)
class Preview:
    name: str
    files: int
    documents: list[tuple[Document, str]]
    """Some or all of the documents, each with the opening of its text."""
    complete: bool
    """Whether every document was seen."""
    report: ImportReport = field(default_factory=ImportReport)
    problem: str = ""
    """Why the import would fail."""
    annotated: Mapping[int, Annotated] = field(default_factory=dict)
    """The openings that have lemmas or tags, by their place among the documents."""
    unknown_files: int = 0

    @cached_property
    def language(self) -> str | None:
        return language_of(self.documents)

    def counted(self, options: TextOptions, progress: Progress = SILENT) -> Corpus:
        texts = (
            (document, self.annotated.get(at, text)) for at, (document, text) in enumerate(self.documents)
        )
        return Corpus.build("the preview", texts, options, progress)


class Previewer:
    """Keeps the tables that it has read, so that choosing another column shows at once."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._choices = ImportOptions()
        self._tables: KeptTables = {}

    def preview(self, choices: ImportOptions, progress: Progress = SILENT) -> Preview:
        if is_sample(self._source):
            sample = sample_corpus(progress=progress)
            texts = [
                (sample.documents[number], sample.text.document_text(number)) for number in sample.selection
            ]
            return Preview(sample.name, len(texts), _openings(texts), True)
        if (choices.encoding, choices.include) != (self._choices.encoding, self._choices.include):
            self._tables, self._choices = {}, choices
        tables = self._tables
        with Listing(progress, choices.unknown_as_text) as listing:
            progress.report("Listing files")
            listing.add(self._source)
            reading = Reading(listing, choices, name_of(self._source), tables)
            texts, complete, problem, deadline = [], True, "", time.monotonic() + _SECONDS
            annotated = {}
            try:
                for document, text in reading.documents(progress):
                    if isinstance(text, Annotated):
                        text = annotated[len(texts)] = Annotated(
                            list(islice(text.sentences, _MOST_SENTENCES))
                        )
                    texts.append((document, _opening(written_out(text))))
                    if len(texts) >= _MOST_DOCUMENTS or (time.monotonic() > deadline and reading.files_left):
                        complete = False
                        break
                documents = reading.described([document for document, _ in texts], progress, complete)
                texts = [(document, text) for document, (_, text) in zip(documents, texts, strict=True)]
            except LexiscopeError as error:
                problem = str(error)
        return Preview(
            reading.name,
            len(listing.files),
            _openings(texts),
            complete,
            reading.report,
            problem,
            annotated,
            len(listing.unknown),
        )


def _opening(text: Prose) -> str:
    return "".join(islice(blocks_of(text), 2))[:_MOST_CHARACTERS]


def _openings(texts: list[tuple[Document, str]]) -> list[tuple[Document, str]]:
    if sum(len(text) for _, text in texts) <= _MOST_CHARACTERS:
        return texts
    most = _MOST_CHARACTERS // len(texts)
    return [
        (document, text if len(text) <= most else text[:most].rsplit(" ", 1)[0]) for document, text in texts
    ]
