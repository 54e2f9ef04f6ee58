"""A new method or view is one file and one line. These add one of each, and use them as a user would."""

import sys
from dataclasses import dataclass

import numpy as np

from driver import Driver
from lexiscope.commands import main
from lexiscope.views import PAGES, Page
from lexiscope.views.base import View
from lexiscope.widgets.basics import number
from lexiscope.widgets.result_table import Column, ResultTable
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.formats.project import read_project
from lexiscope_engine.methods import METHODS
from lexiscope_engine.methods.common import dimensions_setting
from lexiscope_engine.methods.counted.count import Count


@dataclass(frozen=True, kw_only=True)
class RandomIndexing(Count):
    method = "random"
    title = "Random indexing"
    summary = "A word is the sum of its contexts' random vectors."

    dimensions: int = dimensions_setting()

    def fit(self, corpus, progress):
        counts = self.count(corpus, progress)
        shape = len(counts.columns), self.dimensions
        return Embedding(counts.words, counts.matrix @ np.random.default_rng(0).random(shape, np.float32))


class LongestView(View):
    defaults = {"words": 3}  # noqa: RUF012

    def build(self):
        self.control("Words", "words", number(1, 50))
        self.words = ResultTable("Longest", [Column("Word", "word")])
        self.body.addWidget(self.words)

    def refresh(self):
        words, n = self.model.vocabulary, self.settings["words"]
        self.run(lambda progress: [[word] for word in sorted(words, key=len)[-n:]], self.words.set_rows)


def test_a_new_method_is_in_the_dialog_the_command_line_and_the_project(explored, monkeypatch, tmp_path):
    monkeypatch.setitem(METHODS, "random", RandomIndexing)
    explored.click("Train a model")
    methods = explored.dialog.methods
    explored.click_cell(methods, methods.count() - 1)
    explored.click("Train")
    explored.settle()
    assert (explored.workspace.model.name, explored.workspace.model.dimensions) == ("Random indexing", 100)

    (text := tmp_path / "tide.txt").write_text("The tide rose. The tide fell.")
    saved = tmp_path / "tide.lexi"
    assert main(["train", str(text), "--method", "random", "--dimensions", "7", "-o", str(saved)]) == 0
    assert read_project(saved).models[0].recipe == RandomIndexing(min_count=1, dimensions=7)


def test_a_new_view_has_a_tab_saved_settings_and_an_export(qapp, monkeypatch, small, small_svd, tmp_path):
    monkeypatch.setitem(PAGES, "longest", Page("Tables", "Longest", "longest", "LongestView"))
    monkeypatch.setitem(sys.modules, "lexiscope.views.longest", sys.modules[__name__])
    ui = Driver()
    ui.load([small], [small_svd])
    ui.open("longest")
    ui.press(ui.find("Words"), "Up")
    ui.export(tmp_path / "longest.csv")
    assert len((tmp_path / "longest.csv").read_text("utf-8-sig").splitlines()) == 1 + 4
    assert ui.workspace.state()["settings"]["longest"] == {"words": 4}
    ui.close()
