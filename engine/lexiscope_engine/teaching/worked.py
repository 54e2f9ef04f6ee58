"""What follows from a typed table: weights, cosines or ratios, and how each cell was reached."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope_engine.analysis.tables.ratios import probability_ratios
from lexiscope_engine.analysis.tables.weights import MEASURES, Table, Weights, checked_df, typed_table
from lexiscope_engine.analysis.tables.workings import (
    Working,
    cell_working,
    cosine_steps,
    idf_working,
    latex_number,
)
from lexiscope_engine.analysis.words.similarity import angle
from lexiscope_engine.compute.arrays import Floats
from lexiscope_engine.counts import weighting
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.teaching.low_rank import Decomposition
from lexiscope_engine.teaching.sheet import Sheet, all_zero
from lexiscope_engine.wording import quoted

WORKED_MEASURES = {
    "cosine": "Cosines",
    **{name: MEASURES[name] for name in ("joint", "conditional", "pmi", "ppmi")},
    "cosine-ppmi": "Cosines of PPMI",
    "idf": "idf",
    "tfidf": MEASURES["tfidf"],
    "cosine-tfidf": "Cosines of tf-idf",
    "ratio": "Probability ratios",
    "svd": "SVD",
}
WITH_MARGINS = ("joint", "conditional", "pmi", "ppmi")
"""The measures that are worked out from the totals of the rows and columns."""
FILLER = "others"
"""A last column of this name only makes up each row's total."""
_MOST_TERMS = 5


@dataclass(frozen=True, eq=False)
class Vectors:
    names: Sequence[str]
    dimensions: Sequence[str]
    values: Floats


@dataclass(frozen=True, eq=False)
class Worked:
    """A table of results. No value is NaN: what cannot be computed is left out, and `note` says why."""

    rows: Sequence[str]
    columns: Sequence[str]
    values: Floats
    explain: Callable[[int, int], Working]
    vectors: Vectors | None = None
    """The weighted rows or, in a term-document table, columns."""
    note: str = ""
    shades: Floats | None = None
    """What the colours of the cells should follow, if not their values."""
    svd: Decomposition | None = None


def work_out(
    sheet: Sheet,
    measure: str,
    *,
    by_document: bool = False,
    tf: str = Weights.tf,
    documents: int = 1,
    rank: int = 2,
) -> Worked:
    """Apply one of `WORKED_MEASURES`. `documents` is N, and matters only if the sheet gives df."""
    if measure not in WORKED_MEASURES:
        raise LexiscopeError(f"There is no measure “{measure}”. Choose from {', '.join(WORKED_MEASURES)}.")
    plain, df = sheet.without_df(), None
    counts = plain.counts()
    if sheet.has_df and measure.endswith("idf"):
        df = checked_df(sheet.words, sheet.counts()[:, -1], documents)
    if measure == "idf":
        spread = np.count_nonzero(counts, axis=1).tolist()
        return _idf(sheet.words, df or spread, documents if df else len(plain.columns))
    if not counts.any():
        raise LexiscopeError("This table has no counts to work with. Type some, or work out idf.")
    if measure == "svd":
        return _rebuilt(plain, Decomposition.of(counts), rank)
    table = typed_table(
        counts,
        plain.words,
        plain.columns,
        by_document=by_document or measure.endswith("idf"),
        df=df,
        documents=documents if df else None,
    )
    if measure == "ratio":
        return _ratios(table)
    weights = Weights(measure={"cosine": "count"}.get(measure, measure.removeprefix("cosine-")), tf=tf)
    values, note = table.values(weights), all_zero(table.words, counts)
    finite = np.where(np.isfinite(values), values, 0)
    vectors = (
        Vectors(table.columns, table.words, finite.T)
        if by_document
        else Vectors(table.words, table.columns, finite)
    )
    if measure.startswith("cosine"):
        return _cosines(vectors, note)

    def explain(row: int, column: int) -> Working:
        return cell_working(table, row, column, weights)

    # A PMI of minus infinity has no place on a plot.
    return Worked(
        table.words, table.columns, values, explain, vectors if np.isfinite(values).all() else None, note
    )


def with_margins(values: Floats) -> Floats:
    """Add a last column of row totals, and a last row of column totals."""
    wider = np.column_stack([values, values.sum(axis=1)])
    return np.vstack([wider, wider.sum(axis=0)])


def _rebuilt(sheet: Sheet, svd: Decomposition, rank: int) -> Worked:
    rank = min(max(rank, 1), svd.rank)
    values = svd.rebuilt(rank)

    def explain(row: int, column: int) -> Working:
        terms = [_bracketed(round(term, 3)) for term in svd.terms(row, column)[:rank].tolist()]
        total = latex_number(round(values[row, column], 3))
        step = rf"\sum\nolimits_{{k=1}}^{{{rank}}} u_{{ik}} \sigma_k v_{{jk}} = {_sum_of(terms)} = {total}"
        symbols = f"i = “{sheet.words[row]}”,  j = “{sheet.columns[column]}”"
        return Working(symbols, (step,), f"Each direction adds one term to the cell {symbols}.")

    return Worked(sheet.words, sheet.columns, values, explain, note=all_zero(sheet.words, values), svd=svd)


def _bracketed(value: float) -> str:
    return f"({latex_number(value)})" if value < 0 else latex_number(value)


def _sum_of(terms: list[str]) -> str:
    return " + ".join(terms if len(terms) <= _MOST_TERMS else [*terms[:2], r"\cdots", terms[-1]])


def _idf(words: Sequence[str], df: Sequence[int], documents: int) -> Worked:
    idf = weighting.inverse_document_frequency(df, documents)

    def explain(row: int, column: int) -> Working:
        return idf_working(words[row], df[row], documents)

    return Worked(words, ["idf"], idf[:, None], explain, note=all_zero(words, np.array(df)))


def _cosines(vectors: Vectors, note: str) -> Worked:
    kept = np.flatnonzero(vectors.values.any(axis=1))
    if not len(kept):
        raise LexiscopeError("Every weight is 0, so no vector has a direction. Change some counts.")
    names, values = [vectors.names[number] for number in kept.tolist()], vectors.values[kept]

    def explain(row: int, column: int) -> Working:
        steps = cosine_working(values[row], values[column])
        degrees = angle(values[row], values[column]).degrees
        return Working(
            f"a = “{names[row]}”,  b = “{names[column]}”",
            steps,
            f"“{names[row]}” and “{names[column]}” are {degrees:.0f}° apart.",
        )

    cosines = np.array([[angle(first, second).cosine for second in values] for first in values])
    return Worked(names, names, cosines, explain, vectors, all_zero(vectors.names, vectors.values) or note)


def cosine_working(first: Floats, second: Floats) -> tuple[str, ...]:
    """Return the dot product term by term, and then the cosine, in LaTeX."""
    between = angle(first, second)
    terms = [
        rf"{_bracketed(a)} \times {_bracketed(b)}"
        for a, b in zip(first.tolist(), second.tolist(), strict=True)
    ]
    dot = rf"a \cdot b = {_sum_of(terms)} = {latex_number(between.dot)}"
    return (dot, *cosine_steps(between.dot, *between.lengths, between.cosine))


def _ratios(table: Table) -> Worked:
    if len(table.words) < 2 or not table.counts.row_totals[:2].all():
        raise LexiscopeError(
            "Ratios compare the first two rows, and neither may be all zeros. Type some counts."
        )
    first, second = table.words[:2]
    found = list(enumerate(probability_ratios(table.counts.part([0, 1]))))
    found = found[:-1] if len(found) > 1 and table.columns[-1] == FILLER else found
    if not (kept := [(column, ratio) for column, ratio in found if ratio.ratio is not None]):
        raise LexiscopeError("Neither of the first two words meets any context. Type some counts.")
    values = np.array([[*ratio.probabilities, ratio.ratio] for _, ratio in kept]).T

    def explain(row: int, column: int) -> Working:
        if row < 2:
            return cell_working(table, row, kept[column][0], Weights(measure="conditional"))
        above, below, ratio = map(latex_number, values[:, column].tolist())
        step = rf"\frac{{P(c \mid a)}}{{P(c \mid b)}} = \frac{{{above}}}{{{below}}} = {ratio}"
        symbols = f"c = “{kept[column][1].context}”,  a = “{first}”,  b = “{second}”"
        return Working(
            symbols,
            (step,),
            f"Far above 1, a context c marks a = “{first}”. Far below 1, it marks b = “{second}”.",
        )

    unmet = quoted([ratio.context for _, ratio in found if ratio.ratio is None])
    rows, columns = [f"P(c | {first})", f"P(c | {second})", "ratio"], [ratio.context for _, ratio in kept]
    note, shades = unmet and f"Neither word meets {unmet}, so there is no ratio.", np.zeros_like(values)
    with np.errstate(divide="ignore"):
        shades[2] = np.log(values[2])  # A tenth is as telling as ten times, and 1 tells nothing.
    return Worked(rows, columns, values, explain, note=note, shades=shades)
