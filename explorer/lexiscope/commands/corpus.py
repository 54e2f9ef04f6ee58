"""`lexiscope corpus SOURCE [--words | --check] [-o FILE]`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lexiscope.commands.output import print_table
from lexiscope.commands.overwriting import check_replaceable
from lexiscope.commands.sources import add_source, inputs_of, read_source
from lexiscope_engine.curation.health import check_health
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.documents.writing import CORPUS_FORMATS, check_corpus_format, write_corpus
from lexiscope_engine.formats.files.atomic import check_writable
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--words", action="store_true", help="list every word and its count instead")
    instead.add_argument("--check", action="store_true", help="list what looks wrong in the corpus instead")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help=f"write the cleaned text ({', '.join(CORPUS_FORMATS)}); with --words, the words as counted",
    )


def run(arguments: Namespace, progress: Progress) -> None:
    if output := arguments.output:
        if arguments.check:
            raise LexiscopeError("--check writes no file. Leave out -o, or send the output to a file with >.")
        check_corpus_format(output)
        check_replaceable(output, False, *inputs_of(arguments))
        check_writable(output)
    corpus = read_source(arguments, progress.part(0, 0.7), check=not arguments.check)
    if output:
        write_corpus(corpus, output, arguments.words, progress.part(0.7, 1))
        progress.notice(f"Wrote {counted(len(corpus.selection), 'document')} to {output}.")
    elif arguments.check:
        findings = check_health(corpus, progress.part(0.7, 1))
        rows = ((each.title, len(each.documents), each.examples[0]) for each in findings)
        print_table(["finding", "documents", "example"], rows)
    elif arguments.words:
        words, _ = corpus.frequent(1)
        assert words.counts is not None
        print_table(["word", "count"], zip(words, words.counts.tolist(), strict=True))
    else:
        sizes = corpus.document_sizes[corpus.selection].tolist()
        print_table(
            ["document", "year", "tokens", "date", "date from"],
            (
                (each.name, each.year, size, each.date, each.date_from)
                for each, size in zip(corpus.selected_documents, sizes, strict=True)
            ),
        )
