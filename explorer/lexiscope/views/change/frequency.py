"""How often a word is used, slice by slice or year by year."""

from typing import NamedTuple

import numpy as np
import pyqtgraph as pg

from lexiscope.views.change.colours import slice_colours
from lexiscope.views.change.study import Study
from lexiscope.widgets.plot import Plot
from lexiscope.widgets.theme import tint
from lexiscope.widgets.wording import short
from lexiscope_engine.analysis.change.slices import Slicing
from lexiscope_engine.compute.arrays import Floats
from lexiscope_engine.curation.periods import in_years
from lexiscope_engine.progress import Progress

_BARS = 48


class WordFrequency(NamedTuple):
    word: str
    slicing: Slicing
    middles: Floats
    rates: Floats
    """Uses in a million tokens, around each of the `middles`."""

    @classmethod
    def of(cls, study: Study, word: str, progress: Progress) -> "WordFrequency":
        word_ids = np.array([study.sliced.corpus.word_id(word)])
        middles, rates = study.usage(progress).per_million(word_ids, _BARS)
        return cls(word, study.sliced, middles, rates[0])


class FrequencyFigure(Plot):
    """A chart that also exports its figures."""

    def __init__(self) -> None:
        super().__init__("Frequency")
        self._table: tuple[list[str], list[list[object]]] = [], []

    def table(self) -> tuple[list[str], list[list[object]]]:
        return self._table

    def display(self, frequency: WordFrequency) -> None:
        word, slicing, middles, rates = frequency
        self.set_axis_titles(f"Uses of “{short(word)}” in a million tokens, coloured by slice", "")
        self.plotItem.clear()
        axis, every = self.plotItem.getAxis("bottom"), -(-len(slicing) // 8)
        ticks = [(at, short(name, 14)) for at, name in enumerate(slicing.names)][::every]
        axis.setTicks(None if slicing.ordered else [ticks])
        axis.tickStrings = lambda values, *_: [f"{value:g}" for value in values]
        colours = slice_colours(len(slicing), slicing.ordered)
        starts = in_years(np.array(slicing.periods))[:, 0] if slicing.ordered else middles
        owners = np.maximum(np.searchsorted(starts, middles, side="right") - 1, 0)
        width = 0.85 * (middles[1] - middles[0] if len(middles) > 1 else 1)
        brushes = [tint(colours[owner], 0.8) for owner in owners]
        self.addItem(
            pg.BarGraphItem(
                x=middles, height=np.nan_to_num(rates), width=width, brushes=brushes, pen=pg.mkPen(None)
            )
        )
        self.setYRange(0, np.nanmax([*rates, 1]))
        steps = middles.tolist() if slicing.ordered else slicing.names
        header = ["middle year" if slicing.ordered else "slice", "uses a million tokens"]
        self._table = header, [[step, rate] for step, rate in zip(steps, rates.tolist(), strict=True)]
