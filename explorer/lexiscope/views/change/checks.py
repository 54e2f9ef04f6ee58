"""Two checks on the user's own corpus: what chance alone yields, and what a real change would need."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import ClassVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QFrame, QWidget

from lexiscope.state.workspace import Json
from lexiscope.views.base import View
from lexiscope.views.change.colours import MEANINGS
from lexiscope.views.change.study import Study
from lexiscope.widgets.basics import Label, button, column, frame, row
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.plot import Plot
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope.widgets.theme import category, tint
from lexiscope_engine.analysis.change.planting import BANDS, RELIABLE, Detection, Trial, detection
from lexiscope_engine.analysis.change.ranking import Ranking, Verdict, rank_change
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.paragraphs.change import about_planting, about_shuffling
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted

_REAL, _SHUFFLED = category(0), category(8)


class Checks(QWidget):
    """The settings “shuffle” and “plant” are the seeds of the two checks, or 0 before they are asked for."""

    defaults: ClassVar[Json] = {"shuffle": 0, "plant": 0}

    def __init__(self, view: View) -> None:
        super().__init__()
        self._view = view
        self._shuffling, self._planting = (JobPanel(view.workspace, view.jobs) for _ in range(2))
        self.chance = Plot("Real and shuffled", "Standard deviations beyond chance", "Words")
        self.chance.add_legend()
        self.tally, self.chance_reading = ResultTable("Verdicts, real and shuffled"), Label(wrap=True)
        self._fill_panel(self._shuffling, "shuffle", self.chance_reading, self.chance, self.tally)
        self.power = Plot("Planted changes caught", "Uses of the word", "Caught (%)")
        self.power.add_legend((-8, -4))
        self.caught, self.power_reading = ResultTable("Planted changes caught, by uses"), Label(wrap=True)
        self._fill_panel(self._planting, "plant", self.power_reading, self.power, self.caught)
        chance = _card("What would chance alone find?", self._shuffling)
        self.setLayout(row((chance, 1), (_card("Could I detect a change here?", self._planting), 1), gap=12))

    def _fill_panel(
        self, panel: JobPanel, check: str, reading: Label, plot: Plot, table: ResultTable
    ) -> None:
        again = button(f"{check.capitalize()} again", lambda: self._start(check), "link")
        panel.body.addLayout(column(reading, plot, table, row(None, again), stretch=plot, gap=4))

    def methods(self, study: Study) -> Callable[[Progress], list[str]]:
        """Return the job that tells of the checks that have been asked for."""
        shuffle, plant = self._view.settings["shuffle"], self._view.settings["plant"]
        return lambda progress: [
            *([about_shuffling(_shuffled(study, shuffle, progress)[1])] if shuffle else []),
            *([about_planting(_planted(study, plant, progress))] if plant else []),
        ]

    def _start(self, check: str) -> None:
        self._view.configure(**{check: self._view.settings[check] + 1})

    def display(self, study: Study) -> None:
        slicing, shuffle, plant = study.sliced, self._view.settings["shuffle"], self._view.settings["plant"]
        title = "Shuffle the dates" if slicing.ordered else "Shuffle the groups"
        study.forget(("shuffle", shuffle - 1))

        if shuffle:
            self._shuffling.run(partial(_shuffled, study, shuffle), lambda both: self._show_chance(*both))
        else:
            about = (
                "Deal the witnesses into the slices at random, so that nothing has truly changed, and test "
                "every word again. A method that can be trusted should then find next to nothing."
            )
            self._shuffling.explain(about, (title, lambda: self._start("shuffle")))
        if plant:
            self._planting.run(partial(_planted, study, plant), self._show_power)
        else:
            about = (
                "Give some words a new sense, in a copy of the corpus, by swapping half of their later uses "
                "with another word’s. Then see how many uses a word needs for the change to be caught."
            )
            self._planting.explain(about, ("Plant changes", lambda: self._start("plant")))

    def _show_chance(self, real: Ranking, shuffled: Ranking) -> None:
        both = {"Real": (real, _REAL), "Shuffled": (shuffled, _SHUFFLED)}
        edges = np.histogram_bin_edges(
            np.concatenate([each.figures.z[each.tested] for each in (real, shuffled)]), 40
        )
        self.chance.plotItem.clear()
        for name, (ranking, colour) in both.items():
            words, _ = np.histogram(ranking.figures.z[ranking.tested], edges)
            style = {"brush": tint(colour, 0.55), "pen": pg.mkPen(None), "name": name}
            self.chance.addItem(pg.BarGraphItem(x0=edges[:-1], x1=edges[1:], height=words, **style))
        self.chance.restyle()
        tallies = real.tally(), shuffled.tally()
        rows = [
            (Cell(each.said(real.slicing), tip=MEANINGS[each]), tallies[0][each], tallies[1][each])
            for each in Verdict
        ]
        _fill(self.tally, rows, [Column("Verdict"), *(Column(name, "number", ",") for name in both)])
        found, by_chance = (tally[Verdict.CHANGED] for tally in tallies)
        named = ", ".join(shuffled.row(word).word for word in shuffled.having(Verdict.CHANGED)[:3])
        self.chance_reading.setText(
            f"Chance alone marks {counted(by_chance, 'word') if by_chance else 'no word'} as changed"
            f"{f' ({named})' if named else ''}. Your real slices give {found:,}."
        )

    def _show_power(self, found: Detection) -> None:
        trials = {"Shuffled": (found.against_chance, _SHUFFLED), "Real": (found.against_drift, _REAL)}
        self.power.plotItem.clear()
        self.power.getAxis("bottom").setTicks([[(at - 0.5, f"{uses:,}") for at, uses in enumerate(BANDS)]])
        self.power.addItem(pg.InfiniteLine(100 * RELIABLE, 0, pg.mkPen(tint(_SHUFFLED, 0.5), dash=[4, 4])))
        for name, (trial, colour) in trials.items():
            style = {"symbol": "o", "symbolSize": 7, "symbolBrush": colour, "symbolPen": None}
            self.power.plot(
                100 * trial.shares, pen=pg.mkPen(colour, width=2), connect="finite", name=name, **style
            )
        self.power.setRange(xRange=(-0.5, len(BANDS) - 1.5), yRange=(0, 100))
        self.power.restyle()
        rows = [
            (
                f"{low:,}–{high - 1:,}",
                len(chance),
                int(chance.sum()),
                int(found.against_drift.band(number).sum()),
            )
            for number, (low, high) in enumerate(pairwise(BANDS))
            if len(chance := found.against_chance.band(number))
        ]
        columns = [
            Column("Uses"),
            Column("Planted", "number"),
            Column(
                "Caught, shuffled",
                "number",
                help="Caught when the witnesses are shuffled, so that nothing else changes.",
            ),
            Column(
                "Caught, real",
                "number",
                help="Caught in your real slices, where a word must also stand out from the drift.",
            ),
        ]
        _fill(self.caught, rows, columns)
        self.power_reading.setText(
            f"Against chance alone, {_need(found.against_chance)}. Against your corpus’s real drift, "
            f"{_need(found.against_drift)}. Misses cast no doubt on the words found: they mean that other "
            "changes may have gone unseen."
        )


def _shuffled(study: Study, seed: int, progress: Progress) -> tuple[Ranking, Ranking]:
    real, rest = study.ranking(progress.part(0, 0.5)), progress.part(0.5, 1)
    if not len(real.tested):
        raise LexiscopeError(f"No word can be tested. {MEANINGS[Verdict.TOO_LITTLE]}")
    return real, study.once(
        ("shuffle", seed), lambda: rank_change(study.sliced.shuffled(seed), rest, study.request.lender), rest
    )


def _planted(study: Study, seed: int, progress: Progress) -> Detection:
    real, rest = study.ranking(progress.part(0, 0.1)), progress.part(0.1, 1)
    return study.once(("plant", seed), lambda: detection(real, seed, rest), rest)


def _card(title: str, panel: JobPanel) -> QFrame:
    return frame("card", column(Label(title, "heading"), panel, stretch=panel, margin=10))


def _need(trial: Trial) -> str:
    if trial.uses_needed:
        return f"{trial.uses_needed:,} uses are enough to catch {RELIABLE:.0%} or more"
    return f"{trial.caught.mean():.0%} were caught, and fewer than {RELIABLE:.0%} at any number of uses"


def _fill(table: ResultTable, rows: Sequence[Sequence[object]], columns: list[Column]) -> None:
    """Show a short table whole."""
    table.set_rows(rows, columns)
    table.setFixedHeight(table.full_height)
