"""Offers published vectors, with their size and licence, before anything is downloaded."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QWidget

from lexiscope.state import library_jobs
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import Label, button, choice, column, fill, frame, row
from lexiscope.widgets.choosers import side_list
from lexiscope.widgets.dialog import Dialog
from lexiscope.widgets.file_dialogs import ask_what_to_open
from lexiscope.widgets.first_words import FirstWords
from lexiscope_engine.formats.downloads.pretrained import PRETRAINED, USUAL_WORDS, Pretrained
from lexiscope_engine.formats.vectors import read_vectors
from lexiscope_engine.wording import size_text


class PretrainedDialog(Dialog):
    def __init__(self, workspace: Workspace, jobs: Jobs, parent: QWidget) -> None:
        super().__init__("Get pretrained vectors", parent)
        self._workspace, self._jobs = workspace, jobs
        self.offers = side_list("Vectors", (offer.title for offer in PRETRAINED))
        self.offers.setCurrentRow(next((n for n, offer in enumerate(PRETRAINED) if _is_kept(offer)), 0))
        self._title, self._summary = Label(role="title"), Label(role="muted", wrap=True)
        self.facts = {name: Label(wrap=True) for name in ("Download", "From", "Licence", "Cite")}
        self.dimensions, self.first = choice([]), FirstWords()
        self.dimensions.setAccessibleName("Dimensions")
        form = QFormLayout(horizontalSpacing=16, verticalSpacing=8)
        for name, label in self.facts.items():
            form.addRow(Label(name, "muted"), label)
        form.addRow(Label("Dimensions", "muted"), row(self.dimensions, None))
        self.get_button = self.accept_button("")

        details = column(self._title, self._summary, frame("rule"), form, None, self.first, gap=10)
        main = row(self.offers, details, stretch=details, gap=18)
        footer = row(
            button("Open a vector file…", self._open_file),
            button("Use a model’s folder…", self._open_folder),
            None,
            button("Cancel", self.reject),
            self.get_button,
        )
        self.setLayout(column(main, frame("rule"), footer, stretch=main, margin=16, gap=12))
        self.resize(700, 400)
        self.first.count.setValue(USUAL_WORDS)
        self.first.only.setChecked(True)
        self.offers.currentRowChanged.connect(self._describe)
        self.dimensions.currentIndexChanged.connect(self._describe_download)
        self.first.changed.connect(self._describe_download)
        self._describe()

    @property
    def _offer(self) -> Pretrained:
        return PRETRAINED[self.offers.currentRow()]

    def accept(self) -> None:
        load = partial(self._offer.load, self.dimensions.currentData(), self.first.value)
        library_jobs.add_model(self._workspace, self._jobs, self._offer.title, load)
        super().accept()

    def _describe(self) -> None:
        offer = self._offer
        self._title.setText(offer.title)
        self._summary.setText(offer.summary)
        self.facts["From"].setText(f"huggingface.co/{offer.repository}")
        self.facts["Licence"].setText(offer.licence)
        self.facts["Cite"].setText(offer.citation)
        fill(self.dimensions, {size: str(size) for size in offer.dimensions})
        self.dimensions.setEnabled(len(offer.dimensions) > 1)
        self._describe_download()

    def _describe_download(self) -> None:
        # `FirstWords.value` would tidy a number that is still being typed.
        first = self.first.count.value() if self.first.only.isChecked() else None
        chosen = self.dimensions.currentData() or self._offer.dimensions[0], first
        kept, size = self._offer.kept(*chosen), size_text(self._offer.download_size(*chosen))
        about = "Already on this computer" if kept else f"About {size}, once. It then works offline."
        self.facts["Download"].setText(about)
        self.get_button.setText("Load" if kept else f"Download {size}")

    def _open_file(self) -> None:
        self.reject()
        self._workspace.request("open-vectors")

    def _open_folder(self) -> None:
        if folder := ask_what_to_open(self, "Choose the folder of a transformer model", None):
            load = partial(read_vectors, folder, self.first.value)
            library_jobs.add_model(self._workspace, self._jobs, folder.name, load)
            super().accept()


def _is_kept(offer: Pretrained) -> bool:
    return offer.kept(offer.dimensions[0], USUAL_WORDS) is not None
