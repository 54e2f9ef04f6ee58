"""Edited copies of a corpus. Those that change only what is known of documents share its text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from lexiscope_engine.compute.arrays import Ints
from lexiscope_engine.corpus import Corpus, Document, Skipped
from lexiscope_engine.curation.fields import DATE, NAME, YEAR
from lexiscope_engine.curation.selecting import about_conditions
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.text.dates import typed_date
from lexiscope_engine.text.options import TextOptions
from lexiscope_engine.text.originals import original
from lexiscope_engine.text.splicing import Excerpt, splice
from lexiscope_engine.text.tags import untagged
from lexiscope_engine.wording import counted, listed, unused_name

BY_HAND = "corrected by hand"
"""The `date_from` of a date that the user typed."""


def rename(corpus: Corpus, name: str) -> Corpus:
    if not name.strip():
        raise LexiscopeError("A corpus needs a name. Type one.")
    return replace(corpus, name=" ".join(name.split()))


def set_cell(corpus: Corpus, documents: Iterable[int | str] | int | str, field: str, value: str) -> Corpus:
    """Give documents, by number or name, a value in a metadata field, which may be new. A blank clears it.

    The field “date” takes a date as it is written, and “document” the name.
    """
    numbers, field, value = document_numbers(corpus, documents), field.strip(), value.strip()
    if not field or (field == NAME and not value):
        raise LexiscopeError(f"A {'document' if field else 'column'} needs a name. Type one.")
    date = typed_date(value) if field in (DATE, YEAR) else None

    def corrected(document: Document) -> Document:
        if field == NAME:
            return replace(document, name=value)
        if field in (DATE, YEAR):
            return document.dated(date, BY_HAND)
        metadata = {**document.metadata, field: value}
        return replace(
            document, metadata={key: each for key, each in metadata.items() if key != field or each}
        )

    edited = list(corpus.documents)
    for number in numbers:
        edited[number] = corrected(edited[number])
    changed = [number for number in numbers if edited[number] != corpus.documents[number]]
    if not changed:
        return corpus
    which = corpus.documents[changed[0]].name if len(changed) == 1 else counted(len(changed), "document")
    what = {NAME: "name", YEAR: DATE}.get(field, field)
    done = f"set the {what} of {which} to “{edited[changed[0]].date if date else value}”"
    return with_documents(corpus, edited, done if value else f"cleared the {what} of {which}")


def document_numbers(corpus: Corpus, documents: Iterable[int | str] | int | str) -> list[int]:
    """Return the numbers of documents that are given by number or by name."""
    wanted = (
        list(documents) if isinstance(documents, Iterable) and not isinstance(documents, str) else [documents]
    )
    names = {each for each in wanted if isinstance(each, str)}
    named = [number for number, each in enumerate(corpus.documents if names else ()) if each.name in names]
    numbers = [int(each) for each in wanted if not isinstance(each, str)]
    missing = [*names - {corpus.documents[number].name for number in named}]
    missing += [str(number) for number in numbers if not 0 <= number < len(corpus.documents)]
    if missing:
        raise LexiscopeError(f"{corpus.name} has no document “{missing[0]}”. Check its name or number.")
    return sorted({*numbers, *named})


def with_documents(corpus: Corpus, documents: Sequence[Document], edit: str) -> Corpus:
    """Return the same text, described anew. `edit` says how, as in “took dates from authors.csv”."""
    assert len(documents) == len(corpus.documents)
    return replace(corpus, documents=tuple(documents), edits=(*corpus.edits, edit))


def without(corpus: Corpus, reasons: Mapping[int, Skipped], progress: Progress = SILENT) -> Corpus:
    """Return a corpus less some documents. Those join its `skipped`, each with its reason."""
    kept = np.setdiff1d(corpus.selection, np.fromiter(reasons, np.int64))
    smaller = _spliced(corpus, Excerpt(corpus.text, kept), progress)
    return replace(smaller, skipped=(*corpus.skipped, *reasons.values()))


def leave_out(
    corpus: Corpus, documents: Iterable[int | str] | int | str, progress: Progress = SILENT
) -> Corpus:
    """Return a corpus less the documents of these numbers or names."""
    numbers = document_numbers(corpus, documents)
    reasons = {n: Skipped(corpus.documents[n].name, "was left out by choice.", "choice") for n in numbers}
    return without(corpus, reasons, progress)


def without_sentences(corpus: Corpus, sentences: Ints, edit: str, progress: Progress = SILENT) -> Corpus:
    """Cut sentences, numbered among those of the whole text, out of their documents."""
    excerpt = Excerpt(corpus.text, corpus.distinct, np.intersect1d(sentences, corpus.sentence_numbers()))
    smaller = _spliced(corpus, excerpt, progress)
    return replace(smaller, edits=(*smaller.edits, edit))


def without_words(corpus: Corpus, words: Iterable[str], progress: Progress = SILENT) -> Corpus:
    """Stop counting some words. They join the option `leave_out`, so added documents lose them too."""
    words = map(untagged, words) if corpus.options.parts_of_speech else words
    left_out = " ".join(dict.fromkeys([*corpus.options.leave_out.split(), *words]))
    return recount(corpus, replace(corpus.options, leave_out=left_out), progress)


def recount(corpus: Corpus, options: TextOptions, progress: Progress = SILENT) -> Corpus:
    """Return the same documents counted with other text options, such as by lemma."""
    again = _read_again([corpus], corpus.name, options, progress)
    return replace(
        _standing_alone(corpus),
        text=again.text,
        documents=again.documents,
        selection=again.selection,
        options=options,
    )


def join(corpora: Sequence[Corpus], name: str = "", progress: Progress = SILENT) -> Corpus:
    """Return one corpus of each one's documents in turn, with the text options of the first."""
    name, options = name or listed([corpus.name for corpus in corpora]), corpora[0].options
    if options.phrases and len({corpus.text for corpus in corpora}) > 1:  # Each has found its own phrases.
        joined = _read_again(corpora, name, options, progress)
    else:
        alike = [each if each.options == options else recount(each, options, progress) for each in corpora]
        text = splice([Excerpt(each.text, each.distinct) for each in alike], progress)
        documents = tuple(each.documents[number] for each in alike for number in each.distinct.tolist())
        joined = Corpus(name, text, documents, np.arange(len(documents)), options)
    return replace(
        joined,
        skipped=tuple(dict.fromkeys(skipped for corpus in corpora for skipped in corpus.skipped)),
        credit="; ".join(dict.fromkeys(corpus.credit for corpus in corpora if corpus.credit)),
        edits=tuple(dict.fromkeys(edit for corpus in corpora for edit in corpus.edits)),
    )


def add_documents(corpus: Corpus, more: Corpus, progress: Progress = SILENT) -> Corpus:
    """Return a corpus with another's documents after its own. Any whose name is taken gets a number."""
    taken = {document.name for document in corpus.selected_documents}
    used = taken | {document.name for document in more.documents}

    def distinct(document: Document) -> Document:
        if document.name not in taken:
            return document
        used.add(name := unused_name(document.name, used, "{} ({})"))
        return replace(document, name=name)

    more = replace(more, documents=tuple(map(distinct, more.documents)))
    joined = join([_standing_alone(corpus), more], corpus.name, progress)
    added = f"added {counted(len(more.distinct), 'document')} from {more.name}"
    return replace(joined, edits=(*joined.edits, added), unknown_options=corpus.unknown_options)


def _standing_alone(corpus: Corpus) -> Corpus:
    """A subcorpus that gets a text of its own has its conditions told among its edits."""
    chosen = [f"kept only the documents {about_conditions(corpus.where)}"] if corpus.where else []
    return replace(corpus, where=(), edits=(*corpus.edits, *chosen))


def _spliced(corpus: Corpus, excerpt: Excerpt, progress: Progress) -> Corpus:
    sentences = np.diff(corpus.text.document_offsets)[excerpt.documents].sum()
    if sentences == len(excerpt.without):
        raise LexiscopeError(f"That would leave nothing of {corpus.name}. Remove it in the library instead.")
    documents = tuple(corpus.documents[number] for number in excerpt.documents.tolist())
    text = splice([excerpt], progress)
    return replace(
        _standing_alone(corpus), text=text, documents=documents, selection=np.arange(len(documents))
    )


def _read_again(corpora: Sequence[Corpus], name: str, options: TextOptions, progress: Progress) -> Corpus:
    chosen = [(corpus, number) for corpus in corpora for number in corpus.distinct.tolist()]
    texts = (
        (corpus.documents[number], original(corpus.text, number))
        for corpus, number in progress.part(0, 0.7).each("Counting again", chosen)
    )
    return Corpus.build(name, texts, options, progress.part(0.7, 1))
