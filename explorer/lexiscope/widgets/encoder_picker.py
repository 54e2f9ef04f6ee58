"""Choosing a transformer encoder, and downloading it when the user asks."""

from functools import partial

from PySide6.QtCore import Property, Signal
from PySide6.QtWidgets import QInputDialog, QWidget

from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import choice, fill, plain_tip, row
from lexiscope.widgets.file_dialogs import ask_what_to_open
from lexiscope.widgets.job_panel import JobPanel
from lexiscope_engine.analysis.senses import encoders
from lexiscope_engine.analysis.senses.encoders import DEFAULT_ENCODER, ENCODERS, MissingEncoderError
from lexiscope_engine.errors import LexiscopeError

_BY_NAME, _FROM_FOLDER = 1, 2


class EncoderPicker(QWidget):
    """A control whose value is an encoder's name or folder. Choosing one downloads nothing."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.box = choice({}, letters=8)
        self.box.setAccessibleName("Encoder")
        self.box.activated.connect(self._choose)
        self.setLayout(row(self.box))
        self._show(DEFAULT_ENCODER)

    def _read(self) -> str:
        return self._name

    def _show(self, name: str) -> None:
        self._name = name
        offers = {name: encoders.title(name)} | {key: offer.title for key, offer in ENCODERS.items()}
        listed = {key: offers[key] for key in (*ENCODERS, name)}
        fill(self.box, {**listed, _BY_NAME: "Another, by name…", _FROM_FOLDER: "From a folder…"}, name)
        self.box.setToolTip(plain_tip(name))

    value = Property(str, _read, _show, notify=changed, user=True)

    def _choose(self) -> None:
        name = self.box.currentData()
        if name == _BY_NAME:
            asked = "Its name on the Hugging Face Hub, such as FacebookAI/roberta-base:"
            typed, accepted = QInputDialog.getText(self, "Another encoder", asked)
            name = accepted and typed.strip().removeprefix("https://huggingface.co/")
        elif name == _FROM_FOLDER:
            name = ask_what_to_open(self, "Choose the encoder’s folder", None)
        self._show(str(name or self._name))
        self.changed.emit()


class EncoderPanel(JobPanel):
    """Offers the download when a job lacks its encoder, and sends `retried` once the download has ended."""

    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__(workspace, jobs)
        self._failures: dict[str, str] = {}

    def show_error(self, error: LexiscopeError) -> None:
        if not isinstance(error, MissingEncoderError):
            super().show_error(error)
            return
        name = error.name
        terms = f" ({offer.megabytes:,} MB, {offer.licence} licence)" if (offer := ENCODERS.get(name)) else ""
        if running := next((job for job in self._jobs.active if job.key == ("download", name)), None):
            self.explain("")
            self.watch(running)
        else:
            download = f"Download {encoders.title(name)}{terms}", partial(self._download, name)
            self.explain(self._failures.pop(name, str(error)), download)

    def _download(self, name: str) -> None:
        # The job is not the panel's own, so that choosing another word meanwhile does not cancel it.
        self._jobs.submit(
            partial(encoders.download, name),
            failed=lambda error: self._failures.update({name: str(error)}),
            key=("download", name),
            title=f"Downloading {encoders.title(name)}",
            stake="file",
        )
        self.show_error(MissingEncoderError(name))
