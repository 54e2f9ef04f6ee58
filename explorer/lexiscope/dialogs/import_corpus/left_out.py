"""The parts of the files that are not their text, each with a box that has it read after all."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from lexiscope.widgets.basics import Label, column
from lexiscope.widgets.elided import ElidedLabel
from lexiscope_engine.formats.documents.options import ASIDES, Aside
from lexiscope_engine.formats.documents.report import Found


class LeftOut(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes = {aside: QCheckBox(title) for aside, title in ASIDES.items()}
        self._examples = {aside: ElidedLabel("muted") for aside in ASIDES}
        grid = QGridLayout()
        grid.setHorizontalSpacing(16)
        grid.setColumnStretch(1, 1)
        for place, (aside, box) in enumerate(self.boxes.items()):
            box.toggled.connect(self.edited)
            grid.addWidget(box, place, 0)
            grid.addWidget(self._examples[aside], place, 1)
        hint = Label("These parts are not counted. Tick any that you want read with the text.", wrap=True)
        self.setLayout(column(hint, grid, None, margin=10, gap=10))

    @property
    def included(self) -> set[Aside]:
        return {aside for aside, box in self.boxes.items() if box.isChecked()}

    def offer(self, asides: Mapping[Aside, Found], more: str) -> None:
        """`more` follows each count, if not all the files have been seen."""
        for aside, box in self.boxes.items():
            box.setVisible(aside in asides)
            self._examples[aside].setVisible(aside in asides)
            if found := asides.get(aside):
                self._examples[aside].setText(f"{found.count:,}{more}, such as “{found.example}”")
