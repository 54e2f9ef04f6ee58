"""`lexiscope change SOURCE --slices 1790-1919,1920-2026 [--words a,b] [--contextual NAME]`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from lexiscope.commands.flags import add_threads
from lexiscope.commands.models import open_model
from lexiscope.commands.output import print_table
from lexiscope.commands.slicing import add_slicing, names_in, read_slicing
from lexiscope_engine.analysis.change.ranking import Change, rank_change
from lexiscope_engine.analysis.change.slices import FEWEST_WITNESSES, Slicing
from lexiscope_engine.analysis.change.usage import FEWEST_USES
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats import vectors
from lexiscope_engine.progress import Progress


def add_arguments(parser: ArgumentParser) -> None:
    add_slicing(parser)
    parser.add_argument("--words", metavar="A,B", help="list only these words")
    parser.add_argument("--contextual", metavar="NAME", help="score --words with this transformer instead")
    parser.add_argument("--shuffle", type=int, metavar="SEED", help="first deal the witnesses out at random")
    parser.add_argument(
        "--space",
        type=Path,
        metavar="MODEL",
        help="borrow these word vectors, for a small corpus: a file or “english”",
    )
    add_threads(parser)


def run(arguments: Namespace, progress: Progress) -> None:
    words = names_in(arguments.words)
    if not words and (arguments.contextual or arguments.words is not None):
        raise LexiscopeError("Name the words to judge, as in --words power,union.")
    source = Path(arguments.source)
    if len(vectors.series_files(source)) > 1 or (arguments.against and vectors.holds_vectors(source)):
        _compare_vectors(arguments, words, progress)
        return
    slicing = read_slicing(arguments, progress.part(0, 0.2), words)
    if arguments.shuffle is not None:
        slicing = slicing.shuffled(abs(arguments.shuffle))
    word_ids = [slicing.corpus.word_id(word) for word in words]
    uses = [f"uses {name}" for name in slicing.names]
    if arguments.contextual:
        _second_opinion(slicing, words, arguments.contextual, uses, progress.part(0.2, 1))
        return
    model = open_model(arguments.space, progress.part(0.2, 0.2)) if arguments.space else None
    ranking = rank_change(slicing, progress.part(0.2, 1), model)
    progress.notice(f"The evidence is counted by {slicing.about_witnesses}.")
    if not len(ranking.tested):
        progress.notice(
            f"No word has {FEWEST_USES} uses from {FEWEST_WITNESSES} witnesses on each side. "
            "Choose fewer slices, or count every document as a witness with --unit document."
        )
    rows = ranking.rows_of(word_ids, progress.part(1, 1)) if words else ranking
    header = ["word", "score", "verdict", "q", "z", "shift", "when", "company", "note", *uses]
    header += [
        "kind",
        "before",
        "after",
        "largest source",
        "survives",
        "firmness",
        "distance",
        "construction",
    ]
    print_table(header, (_cells(row, " → " if slicing.ordered else " | ") for row in rows))


def _cells(row: Change, between: str) -> tuple[object, ...]:
    return (
        *(row.word, row.score, row.verdict, _rate(row.q), row.z, row.shift),
        *(row.when, between.join(row.company), row.note, *row.uses),
        *(row.kind or "", ",".join(row.before), ",".join(row.after), row.largest_source),
        {None: "", True: "yes", False: "no"}[row.survives],
        *(row.firmness, row.distance, row.construction),
    )


def _rate(q: float | None) -> str:
    return f"{q:.3g}" if q is not None and q >= 0 else ""


def _second_opinion(
    slicing: Slicing, words: Sequence[str], encoder: str, uses: list[str], progress: Progress
) -> None:
    from lexiscope_engine.analysis.change.second_opinion import contextual_change
    from lexiscope_engine.analysis.senses import encoders

    encoders.download(encoder, progress.part(0, 0))
    rows = contextual_change(words, slicing, encoder, progress)
    print_table(
        ["word", "score", "verdict", "q", "distance", *uses, "excess"],
        (
            (row.word, row.score, row.verdict, _rate(row.q), row.distance, *row.uses, row.excess)
            for row in rows
        ),
    )


def _compare_vectors(arguments: Namespace, words: Sequence[str], progress: Progress) -> None:
    from lexiscope_engine.analysis.change.series import align, distances
    from lexiscope_engine.analysis.change.story import spelling

    if arguments.contextual or arguments.shuffle is not None:
        raise LexiscopeError(
            "--contextual and --shuffle need texts, and these are vector files. Leave the flag out."
        )
    named = []
    for path in (arguments.source, *(arguments.against or ())):
        if len(vectors.series_files(Path(path))) > 1:
            named += [(model.name, model) for model in vectors.read_series(Path(path), None, progress)]
        else:
            named.append((path, vectors.read_vectors(path, None, progress)))
    series = align([model for _, model in named], [name for name, _ in named], progress)
    asked = list(dict.fromkeys(spelling(series, word) for word in words))
    moved = dict(distances(series, progress, asked))
    progress.notice(
        "Vectors alone allow no verdict. The score is the cosine distance from the first file to the last."
    )
    print_table(
        ["word", "score", "verdict"],
        ((word, moved.get(word), "") for word in dict.fromkeys([*moved, *asked])),
    )
