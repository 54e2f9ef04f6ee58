"""Dates that lie far from the rest, and periods that speak with one voice."""

import re
from collections.abc import Iterator
from datetime import date
from functools import partial

import numpy as np

from lexiscope_engine.compute.arrays import Ints, numbered
from lexiscope_engine.corpus import Corpus, Skipped, field_names
from lexiscope_engine.curation.editing import set_cell, without
from lexiscope_engine.curation.health.finding import EXAMPLES, Finding, Remedy, percent
from lexiscope_engine.curation.witnesses import TEXT, usual_unit
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted, year_span

_FEWEST_DATED, _MOST_STRAY, _LEAST_GAP = 5, 0.1, 10
_WIDTHS, _MOST_PERIODS = (1, 5, 10, 25, 50, 100, 500), 12
_FILLS, _USUALLY = 0.6, 0.4
"""A source fills a period with this share of its tokens, where the largest usually has no more than that."""
_SOURCE = re.compile(
    r"(?i)source|newspaper|paper|publication|publisher|journal|magazine|outlet|subreddit|author|speaker"
)


def stray_dates(corpus: Corpus, progress: Progress) -> Finding | None:
    """Find the few documents at either end that a gap, far wider than any other, parts from the rest."""
    years = np.sort(corpus.years[corpus.dated])
    if len(years) < _FEWEST_DATED:
        return None
    few = max(1, int(_MOST_STRAY * len(years)))
    core, gaps = years[few:-few], np.diff(years)
    wide = np.flatnonzero(gaps > np.max([_LEAST_GAP, np.ptp(core) / 2, 4 * np.diff(core).max()]))
    first, last = (
        years[wide[wide < few].max(initial=-1) + 1],
        years[wide[wide >= len(gaps) - few].min(initial=len(gaps))],
    )
    if core[-1] <= date.today().year:
        last = years[years <= min(last, date.today().year + 1)][-1]
    dated = corpus.years[corpus.dated]
    strays = np.unique(corpus.dated[(dated < first) | (dated > last)])
    if not len(strays):
        return None
    documents = [corpus.documents[number] for number in strays[:EXAMPLES].tolist()]
    return Finding(
        "stray dates",
        f"{counted(len(strays), 'document is', 'documents are')} dated far from the rest, "
        f"which are of {year_span(first, last)}.",
        "A wrong date puts a text in the wrong period, and stretches every timeline.",
        strays,
        tuple(
            f"{each.name} is dated {each.date}" + f" (from {each.date_from})" * bool(each.date_from)
            for each in documents
        ),
        Remedy(
            f"Clear {counted(len(strays), 'date')}", lambda _: set_cell(corpus, strays.tolist(), "date", "")
        ),
    )


def filled_periods(corpus: Corpus, progress: Progress) -> Finding | None:
    """Find a period that is mostly one author's, paper's or text's, in a corpus whose periods are mixed."""
    numbers = np.unique(corpus.dated)
    if len(numbers) < _FEWEST_DATED:
        return None
    years, sizes = corpus.years[numbers].astype(int), corpus.document_sizes[numbers]
    width = next((each for each in _WIDTHS if len(np.unique(years // each)) <= _MOST_PERIODS), _WIDTHS[-1])
    _, periods = np.unique(years // width * width, return_inverse=True)
    totals = np.bincount(periods, sizes)
    weighty = np.flatnonzero(totals >= max(np.median(totals) / 3, 1))  # The ragged ends of a corpus are thin.
    for names in _sources(corpus, numbers) if len(weighty) > 1 else ():
        progress.check()
        sources = numbered(names)
        known = sizes * np.array(list(map(bool, names)))
        tokens = np.array([np.bincount(sources, known * (periods == period)) for period in weighty])
        largest = tokens.max(axis=1) / totals[weighty]
        filled = np.flatnonzero(largest >= _FILLS)
        if (
            not len(filled)
            or 2 * len(filled) > len(largest)
            or np.median(np.delete(largest, filled)) > _USUALLY
        ):
            continue
        examples, documents, surplus = [], [], []
        for place in filled[np.argsort(-largest[filled])].tolist():
            period = weighty[place]
            own = np.flatnonzero((sources == tokens[place].argmax()) & (periods == period))
            when = year_span(years[periods == period].min(), years[periods == period].max())
            examples.append(
                f"{names[own[0]]} has {percent(sizes[own].sum(), totals[period])} of the tokens of {when}"
            )
            documents.append(numbers[own])
            surplus += numbers[own[_surplus(sizes[own], totals[period] - sizes[own].sum())]].tolist()
        reason = "was left out, since its source filled a period."
        reasons = {number: Skipped(corpus.documents[number].name, reason, "choice") for number in surplus}
        thinning = Remedy(
            f"Thin it out by {counted(len(reasons), 'document')}", partial(without, corpus, reasons)
        )
        return Finding(
            "one source",
            f"One source fills {'a period' if len(filled) == 1 else f'each of {len(filled)} periods'}.",
            "Its habits will look like the language of its time.",
            np.concatenate(documents),
            tuple(examples[:EXAMPLES]),
            thinning if reasons else None,
        )
    return None


def _sources(corpus: Corpus, numbers: Ints) -> Iterator[list[str]]:
    """Yield each way to name the source of the documents: by a field, or else as the texts themselves."""
    documents = [corpus.documents[number] for number in numbers.tolist()]
    fields = field_names(documents[:: len(documents) // 1000 + 1])
    for field in dict.fromkeys([*filter(_SOURCE.fullmatch, fields), usual_unit(corpus)]):
        names = [each.metadata.get(field, "") for each in documents]
        if field != TEXT and 2 * sum(map(bool, names)) > len(names):
            yield names
    yield [each.origin or each.name for each in documents]


def _surplus(sizes: Ints, others: float) -> Ints:
    """Return the documents to drop, evenly, for a source to have a third of a period. One always stays."""
    kept = np.floor(np.arange(len(sizes) + 1) * others / 2 / sizes.sum() - 1e-9)
    return np.flatnonzero(np.diff(kept) == 0) if others else np.empty(0, np.int64)
