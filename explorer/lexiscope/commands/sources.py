"""The SOURCE argument: texts, and the flags that say how to read them."""

from argparse import ArgumentParser, Namespace
from os.path import isfile

from lexiscope.commands.flags import add_settings, given
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.editing import without
from lexiscope_engine.curation.health import tell_health
from lexiscope_engine.curation.selecting import Condition, subcorpus
from lexiscope_engine.formats.documents import ImportOptions, read_corpus
from lexiscope_engine.formats.tables.spellings import read_spellings
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.options import TextOptions


def add_source(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="SOURCE",
        help="a file, a folder, a zip, or “sample” for the State of the Union addresses",
    )
    parser.add_argument(
        "--where",
        action="append",
        default=[],
        metavar="FIELD=A,B",
        help="only these documents: party=Whig,Tory or role!=chair or date=1880..1900-06. May be repeated",
    )
    add_settings(parser, "documents", ImportOptions.describe())
    add_settings(parser, "words", TextOptions.describe())


def inputs_of(arguments: Namespace) -> list[str]:
    """Return the files that are read, which no output may replace."""
    return list(filter(None, [arguments.source, arguments.metadata_sheet, _spelling_file(arguments)]))


def _spelling_file(arguments: Namespace) -> str:
    typed: str = arguments.spellings or ""
    # Path.is_file would raise for a line of pairs that is too long to be a name.
    return typed if "=" not in typed or isfile(typed) else ""  # noqa: PTH113


def read_source(arguments: Namespace, progress: Progress, check: bool = True) -> Corpus:
    words = given(arguments, TextOptions.describe())
    if table := _spelling_file(arguments):
        words["spellings"] = read_spellings(table)
    options = TextOptions.from_dict(words)
    choices = ImportOptions.from_dict(given(arguments, ImportOptions.describe()))
    conditions = list(map(Condition.parse, arguments.where))  # A slip is refused before a long import.
    reading, chosen = progress.part(0, 0.9), arguments.language is not None
    corpus = read_corpus(
        arguments.source, options, choices, reading, language_chosen=chosen, check=check and not conditions
    )
    if conditions:  # The other documents are dropped, so that a project that is written does not hold them.
        corpus = without(subcorpus(corpus, *conditions), {}, progress.part(0.9, 0.95))
        if check:
            tell_health(corpus, progress.part(0.95, 1))
    return corpus
