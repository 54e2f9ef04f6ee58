"""Corrects the date, the name or any metadata of some documents."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from lexiscope.state.jobs import Jobs
from lexiscope.state.library_edits import edit, renumbered
from lexiscope.state.workspace import Workspace
from lexiscope.views.texts.leaving import which_documents
from lexiscope.widgets.basics import Label, button, choice, column, row
from lexiscope.widgets.dialog import Dialog
from lexiscope.widgets.wording import short
from lexiscope_engine.corpus import Corpus, Document
from lexiscope_engine.curation.editing import set_cell
from lexiscope_engine.curation.fields import DATE, NAME, YEAR
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.dates import typed_date


def _cell(document: Document, field: str) -> str:
    return {DATE: document.date, YEAR: document.date, NAME: document.name}.get(
        field, document.metadata.get(field, "")
    )


class CorrectionDialog(Dialog):
    def __init__(
        self,
        workspace: Workspace,
        jobs: Jobs,
        corpus: Corpus,
        numbers: Sequence[int],
        fields: Sequence[str],
        field: str,
        parent: QWidget,
    ) -> None:
        super().__init__("Correct", parent)
        self._workspace, self._jobs, self._corpus, self._numbers = workspace, jobs, corpus, numbers
        self._which = which_documents(corpus, numbers)
        offered = dict.fromkeys(
            [DATE, *[NAME] * (len(numbers) == 1), *(each for each in fields if each != YEAR)]
        )
        self.field = choice(list(offered), letters=24)
        self.field.setEditable(True)
        self.field.setCompleter(None)  # type: ignore[arg-type]
        self.field.setAccessibleName("Column")
        self.field.setCurrentIndex(max(self.field.findText(field), 0))
        self.value = QLineEdit(maxLength=2**30)
        self.value.setAccessibleName("Value")
        self._hint, self.problem = Label(role="muted", wrap=True), Label(role="error", wrap=True)
        form = QFormLayout(horizontalSpacing=10)
        form.addRow(Label("Column", "muted"), self.field)
        form.addRow(Label("Value", "muted"), self.value)
        done = self.accept_button("Set")
        footer = row(None, button("Cancel", self.reject), done)
        heading = Label(short(self._which, 60), "heading")
        self.setLayout(column(heading, form, self._hint, self.problem, None, footer, margin=16))
        self.resize(480, 220)
        self.field.currentTextChanged.connect(self._show_value)
        self._show_value()
        self.value.setFocus()

    def _show_value(self) -> None:
        field = self.field.currentText().strip()
        values = {_cell(self._corpus.documents[number], field) for number in self._numbers}
        self.value.setPlaceholderText("They differ" if len(values) > 1 else "")
        if not self.value.isModified():
            self.value.setText(values.pop() if len(values) == 1 else "")
            self.value.selectAll()
        dates = "Such as 1851, 1851-03-14 or 14 March 1851. " * (field in (DATE, YEAR))
        self._hint.setText(f"{dates}A blank clears it. For a new column, type its name.")
        self.problem.hide()

    def accept(self) -> None:
        corpus, numbers = self._corpus, self._numbers
        field, value = self.field.currentText().strip(), self.value.text()
        try:
            if field in (DATE, YEAR):
                typed_date(value)  # A slip is shown here, where what was typed can still be mended.
        except LexiscopeError as error:
            self.problem.say(str(error))
            return

        def change(now: Corpus, progress: Progress) -> Corpus:
            return set_cell(now, renumbered(corpus, now, numbers).values(), field, value)

        edit(self._workspace, self._jobs, corpus, change, f"Set the {field} of {self._which}")
        super().accept()
