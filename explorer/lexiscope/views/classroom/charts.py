"""What one step of training predicts: bars for word2vec, and the fit and its weights for GloVe."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from lexiscope.widgets.basics import column
from lexiscope.widgets.plot import Plot
from lexiscope.widgets.theme import category, theme, tint
from lexiscope_engine.methods.learned.glove import Pair, pair_weight
from lexiscope_engine.teaching.recording import Guess, Recording

TRUE, NEGATIVE, OTHER = category(2), category(3), category(8)


def sign_and_colour(guess: Guess, word: int) -> tuple[str, str]:
    """Return the sign and the colour of a word that a step scores."""
    return ("✓", TRUE) if word in guess.true else ("", OTHER) if guess.negatives is None else ("✗", NEGATIVE)


class GuessBars(Plot):
    """A true word's bar should be long, and any other's short."""

    def __init__(self) -> None:
        super().__init__("Predictions")
        self._bars = pg.BarGraphItem(x0=0, y=[], width=[], height=0.7)
        self.addItem(self._bars)
        self.invertY()
        self.setXRange(0, 1, padding=0.06)
        self.getAxis("bottom").setTicks([[(0, "0"), (0.5, "0.5"), (1, "1")]])
        self._shown: list[tuple[str, float]] = []

    def draw(self, run: Recording, moment: int, guess: Guess) -> None:
        scored, chances = run.probabilities(moment, guess)
        marked = [sign_and_colour(guess, word) for word in scored]
        names = [f"{run.words[word]} {mark}".strip() for word, (mark, _) in zip(scored, marked, strict=True)]
        brushes = [brush for _, brush in marked]
        self._shown = list(zip(names, chances.tolist(), strict=True))
        self._bars.setOpts(y=np.arange(len(names)), width=chances, brushes=brushes, pen=None)
        # Where not every name has room, the true words keep theirs.
        lines = self.height() / self.fontMetrics().height() - 1
        self.getAxis("left").setTicks(
            [[tick for tick in enumerate(names) if len(names) <= lines or brushes[tick[0]] == TRUE]]
        )
        widest = max(map(self.fontMetrics().horizontalAdvance, run.words))
        self.getAxis("left").setWidth(widest + 1.6 * self.fontMetrics().height())
        self.setYRange(-0.5, max(len(names), 6) - 0.5, padding=0)
        self.set_axis_titles("Probability" if guess.negatives is None else "σ(u · v)", "")

    def printed_height(self) -> int:
        return int((4 + 1.3 * max(len(self._shown), 6)) * self.fontMetrics().height())

    def table(self) -> tuple[list[str], list[tuple[str, float]]]:
        return ["word", "probability"], self._shown


class LossCurve(Plot):
    """A thumbnail in the window, which exports at full size with its axes."""

    def __init__(self) -> None:
        super().__init__("Loss by epoch", "Epoch", "Mean loss of a pair")
        self.setMinimumHeight(0)
        self._show_axes(False)

    def figure_size(self) -> QSize:
        line = int(self.fontMetrics().height())
        return QSize(30, 18) * line if self.height() < 10 * line else QSize(self.size())

    def paint_figure(self, painter: QPainter) -> None:
        small, limits = self.size(), (self.minimumSize(), self.maximumSize())
        self._show_axes(True)
        self.setFixedSize(self.figure_size())
        self.plotItem.layout.activate()
        super().paint_figure(painter)
        self._show_axes(False)
        self.setMinimumSize(limits[0])
        self.setMaximumSize(limits[1])
        self.resize(small)

    def _show_axes(self, shown: bool) -> None:
        for side in ("left", "bottom"):
            self.showAxis(side, shown)


class FitCharts(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.weighting, self.fit = (
            Plot("Weighting", "Count X", "Weight f(X)"),
            Plot("Fit", "log X", "Estimate"),
        )
        self.weighting.getAxis("left").setTicks([[(0, "0"), (1, "1")]])
        self.weighting.setYRange(0, 1, padding=0.12)
        self._curve, self._diagonal = self.weighting.plot(), self.fit.plot()
        self._pairs, self._now = pg.ScatterPlotItem(), (pg.ScatterPlotItem(), pg.ScatterPlotItem())
        for plot, item in ((self.fit, self._pairs), (self.weighting, self._now[0]), (self.fit, self._now[1])):
            plot.addItem(item)
        self.setLayout(column((self.weighting, 2), (self.fit, 3), gap=0))

    def draw(self, run: Recording, moment: int, pair: Pair) -> None:
        fit, x_max, em = run.fit(moment), run.recipe.to_dict()["x_max"], self.fontMetrics().height()
        counts = np.linspace(0, 1.3 * max(float(x_max), *(each.x for each in fit.pairs)), 80)
        self._curve.setData(
            counts, pair_weight(counts, float(x_max)), pen=pg.mkPen(category(0), width=em / 8)
        )
        ends = [min(fit.log_counts.min(), 0) - 0.2, fit.log_counts.max() + 0.2]
        self._diagonal.setData(
            ends, ends, pen=pg.mkPen(theme.colours.faint, width=1.5, style=Qt.PenStyle.DashLine)
        )
        self._pairs.setData(
            fit.log_counts, fit.estimates, size=em / 2, pen=None, brush=tint(category(0), 0.5)
        )
        now = fit.pairs.index(pair)
        places = (pair.x, pair.weight), (fit.log_counts[now], fit.estimates[now])
        for item, place in zip(self._now, places, strict=True):
            item.setData(pos=[place], size=0.65 * em, pen=None, brush=category(3))
