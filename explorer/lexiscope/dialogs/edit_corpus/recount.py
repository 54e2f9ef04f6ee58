"""Changes what counts as a word in a corpus that has been read."""

from typing import cast

from PySide6.QtWidgets import QScrollArea, QWidget

from lexiscope.state.jobs import Jobs
from lexiscope.state.library_edits import edit
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import Label, button, column, frame, row
from lexiscope.widgets.dialog import Dialog
from lexiscope.widgets.settings_form import SettingsForm
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.editing import recount
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import Progress


class RecountDialog(Dialog):
    def __init__(self, workspace: Workspace, jobs: Jobs, parent: QWidget) -> None:
        corpus = cast(Corpus, workspace.corpus)
        super().__init__(f"What counts as a word in {corpus.name}", parent)
        self._workspace, self._jobs, self._corpus = workspace, jobs, corpus
        self.form = SettingsForm(self._corpus.options)
        self.form.editors["parts_of_speech"].setEnabled("tag" in self._corpus.text.layers)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(self.form)
        self.problem = Label(role="error", wrap=True)
        self.problem.hide()
        count = self.accept_button("Count again")
        note = Label("The files are not needed. Models are kept, and can be trained again.", "muted")
        footer = row(note, None, button("Cancel", self.reject), count)
        self.setLayout(column(scroll, self.problem, frame("rule"), footer, stretch=scroll, margin=16, gap=12))
        self.resize(760, 440)

    def accept(self) -> None:
        try:
            options = self.form.value()
        except LexiscopeError as error:
            self.problem.say(str(error))
            return

        def change(now: Corpus, progress: Progress) -> Corpus:
            return now if now.options == options else recount(now, options, progress)

        edit(self._workspace, self._jobs, self._corpus, change, f"Counted {self._corpus.name} again")
        super().accept()
