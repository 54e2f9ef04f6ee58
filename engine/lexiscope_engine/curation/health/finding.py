"""What a health check reports, and the sample of text that several checks read."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from lexiscope_engine.compute.arrays import Ints
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.progress import SILENT, Progress

Kind: TypeAlias = Literal[
    "near-duplicates",
    "repeated sentences",
    "markup",
    "OCR noise",
    "second language",
    "stray dates",
    "one source",
]

EXAMPLES = 5
_STRETCHES, _TOKENS_A_STRETCH = 200, 500
_QUOTED = 160
_SHARE, _LONG_DOCUMENT, _SHARE_IN_LONG = 0.01, 200, 0.002


@dataclass(frozen=True)
class Remedy:
    label: str
    """What it does, as a button would say it."""
    mend: Callable[[Progress], Corpus]

    def apply(self, progress: Progress = SILENT) -> Corpus:
        """Return the mended corpus. The one that was checked stays as it is."""
        return self.mend(progress)


@dataclass(frozen=True, eq=False)
class Finding:
    kind: Kind
    title: str
    """What was found, in one sentence."""
    harm: str
    """What it does to the results, in one sentence."""
    documents: Ints
    """The numbers of those that it concerns."""
    examples: tuple[str, ...]
    remedy: Remedy | None = None

    def __str__(self) -> str:
        return f"{self.title} For example: {self.examples[0]}"


def that_matter(corpus: Corpus, documents: Ints) -> Ints:
    """Return some odd documents if they are bulky enough to sway results, or else the long ones if those are.

    Any parliament has a few short formulas that come again, and a few remarks in another language.
    """
    sizes = corpus.document_sizes[documents]
    if sizes.sum() >= _SHARE * corpus.size:
        return documents
    long = sizes >= _LONG_DOCUMENT
    return documents[long] if sizes[long].sum() >= _SHARE_IN_LONG * corpus.size else documents[:0]


def opening_of(corpus: Corpus, sentence: int) -> str:
    """Return the opening of a sentence, as the text has it."""
    text = corpus.text
    first, stop = text.sentence_offsets[sentence : sentence + 2].tolist()
    start, end = text.span(first)[0], text.span(stop - 1)[1]
    words = " ".join(text.decode(start, min(end, start + 4 * _QUOTED)).split())
    return f"“{words if len(words) <= _QUOTED else words[:_QUOTED].rstrip() + '…'}”"


def stretches(corpus: Corpus) -> Iterable[tuple[int, int, int]]:
    """Yield runs of tokens from all over a corpus, as (document, first position, position after the last).

    A small corpus is covered whole.
    """
    numbers = np.flatnonzero(corpus.multiplicity * corpus.document_sizes)
    sizes, offsets = corpus.document_sizes[numbers], corpus.text.token_offsets
    runs = -(-sizes // _TOKENS_A_STRETCH)
    ends = np.cumsum(runs)
    wanted = int(_STRETCHES * _TOKENS_A_STRETCH * runs.sum() // max(sizes.sum(), 1))
    # At random, since even steps could keep time with the layout of the text.
    chosen = np.random.default_rng(0).choice(
        runs.sum(), min(runs.sum(), wanted, 10 * _STRETCHES), replace=False
    )
    for run in np.sort(chosen).tolist():
        place = ends.searchsorted(run, "right")
        document = int(numbers[place])
        first = int(offsets[document] + (run - ends[place] + runs[place]) * _TOKENS_A_STRETCH)
        yield document, first, min(first + _TOKENS_A_STRETCH, int(offsets[document + 1]))


def percent(part: float, whole: float) -> str:
    fraction = part / whole
    return (
        f"{fraction:.0%}" if fraction >= 0.095 else f"{fraction:.1%}" if fraction >= 0.0005 else "under 0.1%"
    )
