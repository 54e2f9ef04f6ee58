"""`lexiscope concepts SOURCE --words "a + b" --with "c + d, e : f" [--slices …] [--event DATE]`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lexiscope.commands.models import open_model
from lexiscope.commands.output import print_table
from lexiscope.commands.slicing import add_slicing, read_slicing
from lexiscope_engine.analysis.discourse.courses import track_concepts
from lexiscope_engine.progress import Progress


def add_arguments(parser: ArgumentParser) -> None:
    add_slicing(parser)
    parser.add_argument(
        "--words",
        required=True,
        metavar="A+B,C",
        help="the words to follow: + joins them, and commas part lines",
    )
    parser.add_argument(
        "--with",
        dest="concepts",
        default="",
        metavar="A+B,LOW:HIGH",
        help="the word lists or axes to compare them with (default: the near words that differ most)",
    )
    parser.add_argument(
        "--event", default="", metavar="DATE", help="test the texts before this date against the rest"
    )
    parser.add_argument(
        "--space",
        type=Path,
        metavar="MODEL",
        help="use these word vectors: a file or “english” (default: SVD of SOURCE)",
    )


def run(arguments: Namespace, progress: Progress) -> None:
    model = open_model(arguments.space, progress.part(0, 0.1)) if arguments.space else None
    slicing = read_slicing(arguments, progress.part(0.1, 0.5))
    found = track_concepts(
        slicing,
        arguments.words,
        arguments.concepts,
        progress.part(0.5, 1),
        event=arguments.event,
        model=model,
    )
    for note in found.notes:
        progress.notice(note)
    header, rows = found.table()
    print_table(header, ([*row[:-1], None if row[-1] is None else f"{row[-1]:.3g}"] for row in rows))
