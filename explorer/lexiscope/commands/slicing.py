"""The SOURCE argument, with the flags that cut it into periods or groups."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from lexiscope.commands.sources import add_source, read_source
from lexiscope_engine.analysis.change.slices import Slicing, of_corpora, slice_corpus
from lexiscope_engine.curation.periods import check_asked
from lexiscope_engine.curation.selecting import split_values
from lexiscope_engine.progress import Progress


def add_slicing(parser: ArgumentParser) -> None:
    add_source(parser)
    how = parser.add_mutually_exclusive_group()
    how.add_argument(
        "--slices",
        metavar="PERIODS",
        help="periods such as 1790-1919,1920-2026 or 2019..2020-03-13,2020-03-14..2022; “decades”, “years” "
        "or “months”; or a number of equal sizes",
    )
    how.add_argument("--by", metavar="FIELD[=A,B]", help="compare the groups of a metadata field instead")
    how.add_argument("--against", nargs="+", metavar="SOURCE", help="compare with other sources instead")
    parser.add_argument(
        "--unit",
        default="",
        metavar="FIELD",
        help="documents that share this value are one witness (default: an author or speaker, else “text”); "
        "“document” makes each document one",
    )
    parser.add_argument(
        "--control",
        default="",
        metavar="FIELD",
        help="compare only documents that share this value; with groups, also “period”",
    )


def wants_slices(arguments: Namespace) -> bool:
    """Say whether any flag asks for slices, for commands that can also take a corpus whole."""
    return bool(arguments.slices or arguments.by or arguments.against)


def read_slicing(arguments: Namespace, progress: Progress, words: Sequence[str] = ()) -> Slicing:
    """Read the source and slice it: in two periods of equal size, unless a flag says otherwise.

    A missing one of the `words` is an error, which then comes alone.
    """
    periods = arguments.slices or "2"
    check_asked(periods)
    corpus = read_source(arguments, progress)
    if arguments.against:
        others = [
            read_source(Namespace(**vars(arguments) | {"source": each}), progress)
            for each in arguments.against
        ]
        slicing = of_corpora([corpus, *others], progress).holding(arguments.unit, arguments.control)
    else:
        field, _, values = (arguments.by or "").partition("=")
        slicing = slice_corpus(
            corpus,
            periods,
            by=field,
            values=list(filter(None, split_values(values))),
            unit=arguments.unit,
            control=arguments.control,
        )
    for word in words:
        slicing.corpus.word_id(word)
    for notice in slicing.notices:
        progress.notice(notice)
    return slicing


def names_in(text: str | None) -> list[str]:
    """Return the items of a flag such as `--words A,B`."""
    return [name.strip() for name in (text or "").split(",") if name.strip()]
