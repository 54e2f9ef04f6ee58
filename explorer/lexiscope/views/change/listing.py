"""The ranking as tables."""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from lexiscope.views.change.colours import KINDS, MEANINGS, verdict_cell
from lexiscope.views.change.notes import HEADER, Note
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope_engine.analysis.change.kinds import SENSES, Kind
from lexiscope_engine.analysis.change.ranking import Change, Ranking, Verdict
from lexiscope_engine.analysis.change.series import Series, distances
from lexiscope_engine.analysis.change.slices import Slicing
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted

LISTS = {
    "senses": "Senses",
    "other": "Other kinds",
    "tested": "All tested",
    "appear": "Appear",
    "vanish": "Vanish",
    "untested": "Too little data",
}
_JUDGED = "senses", "other", "tested"
_SHORT = {Kind.SHIFT: "shift", Kind.PHRASE: "phrase or name"}
_STAND_INS = "Words that could take its place, in the uses typical of each side."
_SCORE = "How much its meaning changed. Names, phrases and weak evidence score low."
_FIRM = "The share of resamples of the witnesses in which the verdict stands."
_EXPORTED = (
    *("Verdict", "Largest source", "Survives without it", "False discovery rate"),
    *("z against chance", "Shift", "Construction", "Distance"),
)


class RankedRows(NamedTuple):
    columns: list[Column]
    rows: Sequence[Sequence[Any]]
    places: dict[str, int]
    """The row of each word."""
    summary: str
    sizes: Sequence[int] = ()
    """How many words each of the `LISTS` has."""
    changes: dict[str, Change] | None = None
    slices: Sequence[str] = ()


class WordTable(ResultTable):
    listing: RankedRows | None = None
    notes: Mapping[str, Note] = MappingProxyType({})

    def display(self, listing: RankedRows, notes: Mapping[str, Note]) -> None:
        """Mark the starred and the annotated words, and grey the dismissed."""
        fresh, scrolled = listing is not self.listing, self.verticalScrollBar().value()
        self.listing, self.notes, rows = listing, notes, list(listing.rows)
        noted = {listing.places[word]: (word, note) for word, note in notes.items() if word in listing.places}
        for place, (word, note) in noted.items():
            marks = "★ " * note.starred + "✕ " * note.dismissed
            rows[place] = Cell(word, marks + word + " ✎" * bool(note.text), tip=note.text), *rows[place][1:]
        self.set_rows(rows, listing.columns, {place for place, (_, note) in noted.items() if note.dismissed})
        self.verticalScrollBar().setValue(0 if fresh else scrolled)

    def table(self, shown: Iterable[int] | None = None) -> tuple[list[str], Iterable[list[object]]]:
        """Add the figures that the screen has no room for, and any notes."""
        (header, rows), listing = super().table(shown), self.listing
        if listing and (changes := listing.changes):
            header, rows = (
                [*header, *listing.slices, *_EXPORTED],
                [[*row, *_exported(changes[str(row[0])])] for row in rows],
            )
        if self.notes:
            header, rows = (
                [*header, *HEADER],
                [[*row, *self.notes.get(str(row[0]), Note()).cells] for row in rows],
            )
        return header, rows


def _exported(row: Change) -> tuple[object, ...]:
    survives = "" if row.survives is None else row.survives
    return (
        *row.uses,
        row.verdict,
        row.largest_source,
        survives,
        row.q,
        row.z,
        row.shift,
        row.construction,
        row.distance,
    )


def gloss(row: Change, slicing: Slicing, n: int = 3) -> str:
    """Return “lack → wish, need”. Groups have no order, and so no arrow."""
    sides = ", ".join(row.before[:n]), ", ".join(row.after[:n])
    return (" → " if slicing.ordered else "  |  ").join(sides) if any(sides) else ""


def _judged(row: Change, slicing: Slicing) -> list[object]:
    figures = f"False discovery rate {row.q:.2g}; shift {row.shift:.1f}; construction {row.construction:.1f}"
    figures += "".join(
        f"\n{name}: {counted(uses, 'use')}" for name, uses in zip(slicing.names, row.uses, strict=True)
    )
    kind = verdict_cell(row.verdict, slicing)
    if row.kind:
        short = (
            "other sense" if row.kind in SENSES and not slicing.ordered else _SHORT.get(row.kind, row.kind)
        )
        kind = Cell(str(row.kind), str(short), "accent" if row.kind in SENSES else None, KINDS[row.kind])
    frail = row.survives is False
    firmness = Cell(
        row.firmness,
        f"{row.firmness:.0%}{' *' * frail}" if row.firmness >= 0 else "",
        "error" if frail else None,
        f"{'It rests on' if frail else 'It stands without'} its largest source, {row.largest_source}."
        * (row.firmness >= 0),
    )
    return [
        Cell(gloss(row, slicing), gloss(row, slicing, 2), "muted", gloss(row, slicing)),
        kind,
        Cell(row.score, tip=figures),
        firmness,
        *[row.when] * (len(slicing) > 2),
    ]


def by_verdict(ranking: Ranking, name: str, progress: Progress) -> RankedRows:
    slicing, others = ranking.slicing, ranking.of_kind(*(kind for kind in Kind if kind not in SENSES))
    lists = dict(zip(LISTS, (ranking.senses, others, ranking.tested, *ranking.apart()), strict=True))
    when, judged = "When" if slicing.ordered else "Where", name in _JUDGED
    rows, changes = [], dict[str, Change]()
    for word_id, rate in zip(lists[name].tolist(), ranking.usage.per_million(lists[name])[1], strict=True):
        progress.check()
        row = ranking.row(word_id)
        rows.append(
            (
                row.word,
                *(_judged(row, slicing) if judged else [row.note]),
                rate,
                *(() if judged else row.uses),
            )
        )
        changes |= {row.word: row} if judged else {}
    judging = [
        Column("Stand-ins", "note", help=_STAND_INS),
        Column("Kind"),
        Column("Score", "number", ".1f", _SCORE),
        Column("Firmness", "number", help=f"{_FIRM} A star marks one that rests on a single source."),
        *[Column(when, help="Where the word’s use differs most.")] * (len(slicing) > 2),
    ]
    columns = [
        Column("Word", "word", help=_STAND_INS * judged, stretch=judged),
        *(judging if judged else [Column("Why" if name == "untested" else when)]),
        Column("Use", "sparkline", help="Uses for each million tokens."),
        *(Column(each, "number", ",", f"Uses in {each}.") for each in slicing.names if not judged),
    ]
    places = {str(row[0]): place for place, row in enumerate(rows)}
    return RankedRows(
        columns,
        rows,
        places,
        _summary(ranking),
        [len(each) for each in lists.values()],
        changes,
        slicing.names,
    )


def _summary(ranking: Ranking) -> str:
    slicing, changed = ranking.slicing, ranking.tally()[Verdict.CHANGED]
    evidence = f"The evidence comes from {slicing.about_witnesses}"
    if not len(ranking.tested):
        advice = "Choose fewer slices or another kind of witness, or add documents."
        return f"No word can be tested. {MEANINGS[Verdict.TOO_LITTLE]} {evidence}. {advice}"
    tested, verb = counted(len(ranking.tested), "tested word"), "changed" if slicing.ordered else "differ"
    held = f", with {slicing.control} held constant" * bool(slicing.control)
    found = f"{changed:,} of {tested} {verb}, {len(ranking.senses):,} of them in sense"
    return f"{found}. {evidence}{held}." + " Stand-ins are in grey." * bool(changed)


def by_distance(series: Series, progress: Progress) -> RankedRows:
    moved = distances(series, progress)
    summary = (
        f"Words by how far they moved from {series.names[0]} to {series.names[-1]}. There is no verdict: "
        "without the texts there are no documents to reshuffle, and rare words move far by chance alone."
    )
    columns = [Column("Word", "word"), Column("Cosine distance", "bar", ".2f")]
    return RankedRows(columns, moved, {word: place for place, (word, _) in enumerate(moved)}, summary)
