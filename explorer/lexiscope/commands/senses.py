"""`lexiscope senses SOURCE --words a,b [--slices 1790-1919,1920-2026] [--uses]`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from lexiscope.commands.flags import add_threads
from lexiscope.commands.output import print_table
from lexiscope.commands.slicing import add_slicing, names_in, read_slicing, wants_slices
from lexiscope.commands.sources import read_source
from lexiscope_engine.analysis.change.sense_shares import sense_shares
from lexiscope_engine.analysis.change.senses import WordSenses, find_senses
from lexiscope_engine.analysis.change.slices import Slicing, unsliced
from lexiscope_engine.analysis.senses import encoders
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import Progress

_SHARES = "word", "sense", "stand-ins", "slice", "uses", "share", "low", "high", "witnesses", "collocates"
_USES = "word", "sense", "document", "text", "slice", "date", "clarity"


def add_arguments(parser: ArgumentParser) -> None:
    add_slicing(parser)
    parser.add_argument("--words", metavar="A,B", required=True, help="the words whose senses are wanted")
    parser.add_argument(
        "--uses", action="store_true", help="list every use with its sense, instead of shares"
    )
    parser.add_argument(
        "--contextual", metavar="NAME", help="read a sample of the uses with this transformer"
    )
    add_threads(parser)


def run(arguments: Namespace, progress: Progress) -> None:
    if not (words := names_in(arguments.words)):
        raise LexiscopeError("Name the words, as in --words power,union.")
    reading, encoder = progress.part(0, 0.3), arguments.contextual or ""
    slicing = (
        read_slicing(arguments, reading, words)
        if wants_slices(arguments)
        else unsliced(read_source(arguments, reading)).holding(arguments.unit)
    )
    corpus = slicing.corpus
    words, rows = [corpus.vocabulary[each] for each in dict.fromkeys(map(corpus.word_id, words))], []
    if encoder:
        encoders.download(encoder, progress.part(0.3, 0.3))
    for word, part in progress.part(0.3, 1).parts(words):
        found = find_senses(corpus, word, part, encoder=encoder)
        rows += list(_uses(found, slicing) if arguments.uses else _shares(found, slicing, part.part(1, 1)))
    print_table(_USES if arguments.uses else _SHARES, rows)


def _shares(found: WordSenses, slicing: Slicing, progress: Progress) -> Iterator[tuple[object, ...]]:
    for row in sense_shares(found, slicing, progress):
        sense = found.senses[row.sense - 1]
        yield found.word, row.sense, ",".join(sense.stand_ins), *row[1:], ",".join(sense.collocates)


def _uses(found: WordSenses, slicing: Slicing) -> Iterator[tuple[object, ...]]:
    names = [*slicing.names, ""]
    for use, (sense, document) in enumerate(zip(found.labels.tolist(), found.uses.documents, strict=True)):
        quoted, name = found.passage(use, 60), names[slicing.labels[document]]
        yield (
            found.word,
            sense,
            quoted.document.name,
            quoted.text,
            name,
            quoted.document.date,
            found.clarity[use],
        )
