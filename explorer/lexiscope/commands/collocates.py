"""`lexiscope collocates SOURCE WORD [--slices …]`"""

from argparse import ArgumentParser, Namespace

from lexiscope.commands.flags import add_settings, given, positive
from lexiscope.commands.output import print_table
from lexiscope.commands.slicing import add_slicing, read_slicing, wants_slices
from lexiscope.commands.sources import read_source
from lexiscope_engine.analysis.discourse.collocates import MEASURES, collocates
from lexiscope_engine.analysis.texts.windows import Span
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import Progress


def add_arguments(parser: ArgumentParser) -> None:
    add_slicing(parser)
    parser.add_argument("word", metavar="WORD", help="a word, a phrase, or a pattern such as govern*")
    add_settings(parser, "nearness", Span.describe())
    parser.add_argument("--sort", choices=MEASURES, default="logdice", help="the order (default: logdice)")
    parser.add_argument(
        "--min-count",
        type=positive,
        metavar="N",
        help="the fewest meetings (default: 3; less in a small corpus)",
    )
    parser.add_argument("-n", type=positive, help="how many to list for each slice (default: all)")


def run(arguments: Namespace, progress: Progress) -> None:
    span, sliced = Span.from_dict(given(arguments, Span.describe())), wants_slices(arguments)
    if arguments.control or (arguments.unit and not sliced):
        raise LexiscopeError(
            "Collocates are plain counts: --unit needs slices, and --control has no use. Try --where."
        )
    rows = collocates(
        (read_slicing if sliced else read_source)(arguments, progress.part(0, 0.7)),
        arguments.word,
        progress.part(0.7, 1),
        window=span.window,
        side=span.side,
        sort=arguments.sort,
        min_count=arguments.min_count,
        n=arguments.n,
    )
    header = ["word", "slice", "count", "logdice", "likelihood", "uses", "witnesses", "one source"]
    print_table(header, ((*row[:-1], "yes" * row.one_source) for row in rows))
