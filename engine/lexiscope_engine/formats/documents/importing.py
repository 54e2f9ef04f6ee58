"""From a source to a corpus."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from lexiscope_engine.corpus import Corpus, Document
from lexiscope_engine.curation.health import tell_health
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.documents.labels import (
    SURVEYED_CHARACTERS,
    SURVEYED_DOCUMENTS,
    language_of,
    unify_labels,
)
from lexiscope_engine.formats.documents.listing import Listing, Source, items_of, stem_of
from lexiscope_engine.formats.documents.options import ImportOptions
from lexiscope_engine.formats.documents.readers.parts import written_out
from lexiscope_engine.formats.documents.reading import Reading
from lexiscope_engine.formats.documents.sample import sample_corpus
from lexiscope_engine.formats.files.paths import real_path
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.text.annotated import Annotated, Content, blocks_of
from lexiscope_engine.text.options import TextOptions
from lexiscope_engine.wording import counted

SAMPLE = "sample"

_FEWEST_SURVEYED, _SURVEYED_SENTENCES = 3, 100


def read_corpus(
    source: Source,
    options: TextOptions | None = None,
    choices: ImportOptions | None = None,
    progress: Progress = SILENT,
    name: str = "",
    listed: int = 100,
    *,
    language_chosen: bool = False,
    check: bool = True,
) -> Corpus:
    """Read files, folders, zips or pasted text, or the sample corpus if `source` is "sample".

    What cannot be read is listed in the corpus's `skipped`. The first `listed` are also given as notices.
    The language that the files declare, or seem to be in, replaces the default one, unless that is said to be
    `language_chosen`.
    `check` ends the import with the health check, whose findings are notices too, if anyone listens.
    """
    if is_sample(source):
        sample = sample_corpus(options, progress)
        return replace(sample, name=name or sample.name)
    options, choices = options or TextOptions(), choices or ImportOptions()
    with Listing(progress, choices.unknown_as_text) as listing:
        progress.report("Listing files")
        listing.add(source)
        reading = Reading(listing, choices, name or name_of(source))
        texts = reading.documents(progress.part(0, 0.8))
        if not language_chosen and options.language == TextOptions.language:
            language, texts = _language(texts)
            if language and language != options.language:
                progress.notice(f"The texts were taken to be in {language}.", minor=True)
                options = replace(options, language=language)
        corpus = Corpus.build(reading.name, texts, options, progress.part(0.8, 0.95))
    documents, respelt = unify_labels(reading.described(corpus.documents, progress), progress)
    skipped, left_out = reading.report.skipped, reading.report.left_out(choices.included)
    for each in skipped[:listed]:
        progress.notice(f"Skipped: {each.name} {each.reason}", minor=True)
    if len(skipped) > listed:
        count = counted(len(skipped), "file or row", "files or rows")
        progress.notice(f"Skipped {count} in all. The corpus page gives the reasons.", minor=True)
    for each in left_out:
        progress.notice(f"{each.name} {each.reason}", minor=True)
    for notice in [*reading.report.notices, *respelt]:
        progress.notice(notice)
    corpus = replace(corpus, documents=documents, skipped=(*left_out, *skipped))
    if check and progress is not SILENT:
        tell_health(corpus, progress.part(0.95, 1))
    return corpus


def _language(
    texts: Iterator[tuple[Document, Content]],
) -> tuple[str | None, Iterator[tuple[Document, Content]]]:
    """Return the language of the first few texts, and all the texts, still unread."""
    first, openings, characters = list[tuple[Document, Content]](), list[tuple[Document, str]](), 0
    for document, text in islice(texts, SURVEYED_DOCUMENTS):
        if isinstance(text, Annotated):
            opening = "".join(written_out(Annotated(list(islice(text.sentences, _SURVEYED_SENTENCES)))))
        else:
            blocks = iter(blocks_of(text))
            opening = next(blocks, "")
            text = chain([opening], blocks)
        first.append((document, text))
        openings.append((document, opening))
        characters += len(opening)
        if len(first) >= _FEWEST_SURVEYED and characters >= SURVEYED_CHARACTERS:
            break
    return language_of(openings), chain(first, texts)


def is_sample(source: Source) -> bool:
    """Only the string means the sample. `Path("sample")` is a file or folder of that name."""
    return source in (SAMPLE, [SAMPLE], (SAMPLE,))


def name_of(source: Source) -> str:
    """Return a name for the corpus: that of the file, or of the folder that holds them all."""
    items = items_of(source)
    if not items:
        raise LexiscopeError("No files were given. Choose a file or a folder.")
    first = real_path(items[0]) if isinstance(items[0], Path) else items[0]
    if not isinstance(first, Path) or (len(items) == 1 and first.is_dir()):
        return first.name or "Texts"
    return stem_of(first.name) if len(items) == 1 else first.parent.name or "Texts"
