"""Takes files, folders or pasted text, shows what would be read, and starts the import."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QLineEdit, QPlainTextEdit, QScrollArea, QWidget

from lexiscope.dialogs.import_corpus.form import ImportForm
from lexiscope.dialogs.import_corpus.preview import DocumentsPreview, WordsPreview
from lexiscope.state import library_edits, library_jobs
from lexiscope.state.jobs import Job, Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import Label, button, column, frame, row, wrap
from lexiscope.widgets.dialog import Dialog
from lexiscope.widgets.elided import ElidedLabel
from lexiscope.widgets.file_dialogs import ask_for_files, ask_what_to_open, file_filter, local_files
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.questions import Role, ask
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.editing import add_documents
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.documents import SAMPLE, SUFFIXES, ImportOptions, Pasted, Source, read_corpus
from lexiscope_engine.formats.documents.preview import Preview, Previewer
from lexiscope_engine.progress import Progress

_INVITATION = (
    "Drop files, folders or zips here, or paste some text.\n\n"
    "Plain text, PDF, Word, web pages, TEI, OCR, subtitles and tagged text are read as they come.\n"
    "Each row of a table, speech of a sitting or article of a download is a document."
)


class ImportDialog(Dialog):
    def __init__(
        self,
        workspace: Workspace,
        jobs: Jobs,
        paths: Sequence[Path],
        parent: QWidget,
        into: Corpus | None = None,
    ) -> None:
        """With `into`, the documents are added to that corpus, and counted as its own are."""
        super().__init__(f"Add documents to {into.name}" if into else "New corpus", parent)
        self._workspace, self._jobs = workspace, jobs
        self._into = into
        self._source: Source = ()
        self._previewer = Previewer(())
        self._preview: Preview | None = None
        self._counted: Corpus | None = None
        self._looking: Job | None = None
        self._importing: Job | None = None
        self._document = 0
        self.setAcceptDrops(True)

        self.chosen = ElidedLabel("muted")
        sources = row(
            button("Choose files…", self._ask_for_files),
            button("Choose a folder…", self._ask_for_folder),
            button("Paste text", self._start_pasting),
            self.chosen,
            stretch=self.chosen,
        )
        self.pasted = QPlainTextEdit(placeholderText="Paste or type the text here.", tabChangesFocus=True)
        self.pasted.setAccessibleName("Pasted text")
        self.pasted.setAcceptDrops(False)
        self.pasted.hide()
        self._typing = QTimer(self, singleShot=True, interval=250)
        self.pasted.textChanged.connect(self._typing.start)
        self._typing.timeout.connect(self._take_pasted)

        self.form = ImportForm(into.options if into else None)
        choices = QScrollArea(widgetResizable=True)
        choices.setWidget(self.form)
        choices.setFrameShape(QFrame.Shape.NoFrame)
        choices.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        choices.setFixedWidth(self.fontMetrics().height() * 19)
        choices.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        bar = choices.verticalScrollBar()
        self.form.grew.connect(lambda: QTimer.singleShot(50, bar, lambda: bar.setValue(bar.maximum())))
        self.form.setAutoFillBackground(False)
        self.form.documents_edited.connect(self._look)
        self.form.words_edited.connect(self._count)
        self.found, self.words = DocumentsPreview(), WordsPreview()
        self.found.left_out.edited.connect(self._look)
        self.found.documents.row_chosen.connect(self._show_document)
        self.panel, self._words_panel = JobPanel(workspace, jobs), JobPanel(workspace, jobs)
        self._words_panel.body.addWidget(self.words)
        self.panel.body.addWidget(self.found, 5)
        self.panel.body.addWidget(self._words_panel, 3)
        self.form.failed.connect(self._words_panel.show_error)
        self.panel.retried.connect(self._look)
        jobs.changed.connect(self._follow)
        self._words_panel.retried.connect(self._count)
        right = column((self.pasted, 1), (self.panel, 3))

        self.name = QLineEdit()
        self.name.setAccessibleName("Name")
        self.name.setMinimumWidth(self.fontMetrics().height() * 15)
        self.import_button = self.accept_button("Add" if into else "Import")
        naming = wrap(row(Label("Name", "muted"), self.name))
        footer = row(naming, None, button("Cancel", self.reject), self.import_button)
        main = row(choices, right, stretch=right, gap=20)
        self.setLayout(
            column(sources, frame("rule"), main, frame("rule"), footer, stretch=main, margin=16, gap=12)
        )
        naming.setVisible(into is None)
        self.resize(1040, 620)
        self.set_source(list(paths))

    @property
    def _choices(self) -> ImportOptions:
        return replace(self.form.choices, include=",".join(sorted(self.found.left_out.included)))

    def set_source(self, source: Source) -> None:
        if not isinstance(source, Pasted):
            if not self._may_discard():
                return
            self.pasted.clear()
            self._typing.stop()
        self._source, self._previewer = source, Previewer(source)
        self.pasted.setVisible(isinstance(source, Pasted))
        paths = (
            [Path(path) for path in source if not isinstance(path, Pasted)]
            if isinstance(source, list)
            else []
        )
        self.chosen.setText(str(paths[0]) if len(paths) == 1 else ", ".join(path.name for path in paths[:20]))
        self.form.forget_columns()
        self._look()

    def accept(self) -> None:
        if self._importing:
            return
        source = Pasted(self.pasted.toPlainText()) if isinstance(self._source, Pasted) else self._source
        try:
            options, choices = self.form.options, self._choices
        except LexiscopeError as error:
            self._refuse(error)
            return
        name, chosen = self.name.text().strip(), self.form.language_settled

        def added(corpus: Corpus, progress: Progress) -> Corpus:
            more = read_corpus(
                source,
                corpus.options,
                choices,
                progress.part(0, 0.8),
                listed=0,
                language_chosen=True,
                check=False,
            )
            return add_documents(corpus, more, progress.part(0.8, 1))

        if into := self._into:
            job = library_edits.edit(
                self._workspace, self._jobs, into, added, f"Added documents to {into.name}"
            )
        else:
            job = library_jobs.add_corpus(
                self._workspace,
                self._jobs,
                name or self.name.placeholderText() or "New corpus",
                lambda progress: read_corpus(
                    source, options, choices, progress, name, 0, language_chosen=chosen, check=False
                ),
            )
        if isinstance(source, Pasted):  # It is nowhere else, so the dialog holds it until it has been read.
            self._importing = job
            self._typing.stop()
            self.pasted.setReadOnly(True)
            self.import_button.setEnabled(False)
        else:
            self._leave()

    def _leave(self) -> None:
        self._workspace.show("corpus", list="Documents", filter="")
        super().accept()

    def reject(self) -> None:
        if self._may_discard():
            if self._importing:
                self._jobs.cancel(self._importing)
            super().reject()

    def _may_discard(self) -> bool:
        answers = {Role.AcceptRole: "Keep editing", Role.DestructiveRole: "Discard"}
        return (
            not self.pasted.toPlainText().strip()
            or ask(self, "Discard the text?", "It has not been imported.", answers) == Role.DestructiveRole
        )

    def done(self, result: int) -> None:
        self._typing.stop()
        self.panel.stop()
        self._words_panel.stop()
        super().done(result)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        self._take(event.mimeData())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self._take(QGuiApplication.clipboard().mimeData())
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or not self.form.is_typing:
            super().keyPressEvent(event)  # Enter in a field of the form is to see its effect, not to import.

    def _take(self, data: QMimeData) -> None:
        if paths := local_files(data):
            self.set_source(paths)
        elif data.hasText():
            self.pasted.appendPlainText(data.text())
            self._start_pasting()

    def _ask_for_files(self) -> None:
        kinds = f"{file_filter('Documents', SUFFIXES)};;All files (*)"
        if paths := ask_for_files(self, "Choose files", kinds):
            self.set_source(paths)

    def _ask_for_folder(self) -> None:
        if folder := ask_what_to_open(self, "Choose a folder", None):
            self.set_source([folder])

    def _start_pasting(self) -> None:
        self._take_pasted()
        self.pasted.setFocus()

    def _take_pasted(self) -> None:
        self._typing.stop()
        self.set_source(Pasted(self.pasted.toPlainText()))

    def _look(self) -> None:
        self._preview = None
        self._words_panel.stop()
        previewer, choices, source = self._previewer, self._choices, self._source
        waiting = not source or (isinstance(source, Pasted) and not source.text.strip())
        self.import_button.setEnabled(not waiting)
        if isinstance(source, Pasted) and waiting:
            self.panel.explain("What is read will show here.")
        elif waiting:
            self.panel.explain(
                _INVITATION, ("Try the options on the sample", lambda: self.set_source(SAMPLE))
            )
        else:
            self._looking = self.panel.run(lambda progress: previewer.preview(choices, progress), self._show)

    def _follow(self, job: Job) -> None:
        if job is self._looking and job.error:
            self.import_button.setEnabled(False)
        elif job is self._importing and not job.active:
            self._importing = None
            self.pasted.setReadOnly(False)
            self.import_button.setEnabled(True)
            if job.state == "done":
                self._leave()
            elif job.error:
                self._words_panel.show_error(job.error)

    def _show(self, preview: Preview) -> None:
        self._preview, self._document = preview, 0
        self.form.suit(preview)
        self.name.setPlaceholderText(preview.name)
        self.found.show_preview(preview)
        self._count()

    def _count(self) -> None:
        self._counted = None
        if not (preview := self._preview):
            return
        try:
            options = self.form.options
        except LexiscopeError as error:
            self._refuse(error)
            return
        if preview.problem:
            self._refuse(LexiscopeError(preview.problem))
            return
        self.import_button.setEnabled(True)
        self._words_panel.run(lambda progress: preview.counted(options, progress), self._show_counted)

    def _show_counted(self, corpus: Corpus) -> None:
        self._counted = corpus
        self._show_document(self._document)

    def _show_document(self, document: int) -> None:
        self._document = document
        if self._counted:
            self.words.show_document(self._counted, document)

    def _refuse(self, error: LexiscopeError) -> None:
        self._words_panel.show_error(error)
        self.import_button.setEnabled(False)
