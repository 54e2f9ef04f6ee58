"""Where a model came from, and how its training went."""

from typing import cast

import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from lexiscope.dialogs.train import TrainDialog
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import Label, button, column, row
from lexiscope.widgets.dialog import Dialog
from lexiscope.widgets.job_status import duration
from lexiscope.widgets.plot import Plot
from lexiscope.widgets.result_table import Column, ResultTable
from lexiscope.widgets.theme import category
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.paragraphs.models import setting_in_words


class ModelDetails(Dialog):
    def __init__(self, workspace: Workspace, jobs: Jobs, parent: QWidget) -> None:
        super().__init__("Model details", parent)
        model = cast(Embedding, workspace.model)
        self._workspace, self._jobs, self._model = workspace, jobs, model
        facts = ResultTable("Model details", [Column("Setting"), Column("Value", stretch=True)])
        facts.set_rows(_facts(model))
        main = row(facts, gap=16)
        if model.losses:
            curve = Plot("Loss by epoch", "Epoch", "Mean loss")
            epochs = range(1, len(model.losses) + 1)
            pen = pg.mkPen(category(0), width=2)
            curve.plot(
                epochs,
                model.losses,
                pen=pen,
                symbol="o",
                symbolSize=6,
                symbolBrush=category(0),
                symbolPen=None,
            )
            curve.getAxis("bottom").setTickSpacing(levels=[(1 + len(epochs) // 12, 0)])
            main.addWidget(curve)
        footer = row(None, button("Close", self.reject))
        if model.recipe and model.corpus:
            footer.insertWidget(0, button("Train again with other settings…", self._train_again))
        self.setLayout(column(Label(model.name, "title", wrap=True), main, footer, stretch=main, margin=16))
        self.resize(800 if model.losses else 480, 480)

    def _train_again(self) -> None:
        self.accept()
        TrainDialog(self._workspace, self._jobs, self.parentWidget() or self, self._model.recipe).open()


def _facts(model: Embedding) -> list[tuple[str, str]]:
    unknown = model.unknown_recipe or {}
    facts = {
        "Method": model.recipe.title if model.recipe else unknown.get("method", ""),
        "Corpus": model.corpus.name + ", before its texts changed" * model.outdated if model.corpus else "",
        "Made by": "Another version of Lexiscope, with a method or setting that this one lacks"
        * bool(unknown),
        "Source": model.source,
        "Words": f"{len(model):,}",
        "Dimensions": f"{model.dimensions:,}" + (" (sparse)" if model.sparse else ""),
        "Training time": "" if model.seconds is None else duration(model.seconds),
    }
    if model.recipe:
        facts |= {
            setting.label: setting_in_words(getattr(model.recipe, setting.name))
            for setting in model.recipe.describe()
        }
    facts |= {name: str(value) for name, value in unknown.get("settings", {}).items()}
    return [(name, value) for name, value in facts.items() if value]
