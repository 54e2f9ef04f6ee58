"""Shows the methods paragraph of the view on show, to copy into a paper."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit

from lexiscope.views.base import View
from lexiscope.widgets.basics import Label, button, column, row
from lexiscope.widgets.dialog import Dialog
from lexiscope.widgets.job_panel import JobPanel
from lexiscope_engine.errors import LexiscopeError


class MethodsDialog(Dialog):
    def __init__(self, view: View) -> None:
        super().__init__("Methods paragraph", view)
        self.text = QPlainTextEdit(
            readOnly=True, tabChangesFocus=True, placeholderText="Waiting for the page to finish…"
        )
        self.text.setAccessibleName("Methods paragraph")
        self.text.document().setDocumentMargin(10)
        copy = self.accept_button("Copy")
        copy.setEnabled(False)
        help = Label(
            "What a reader needs to repeat this. Copy it into your paper, and edit it there.",
            "muted",
            wrap=True,
        )
        footer = row(None, button("Close", self.reject), copy)
        panel = JobPanel(view.workspace, view.jobs)
        panel.body.addWidget(self.text)
        self.setLayout(column(help, panel, footer, stretch=panel, margin=16, gap=12))
        self.resize(720, 480)
        self._view, self._panel, self._copy = view, panel, copy
        self._write()

    def _write(self) -> None:
        """Wait for the view to settle, or the paragraph would describe the result before this one."""
        if self._view.busy:
            QTimer.singleShot(100, self, self._write)
            return
        self.text.setPlaceholderText("")
        try:
            self._panel.run(self._view.paragraph(), self._show)
        except LexiscopeError as error:
            self._panel.show_error(error)

    def _show(self, paragraph: str) -> None:
        self.text.setPlainText(paragraph)
        self._copy.setEnabled(True)
        self._copy.setFocus()

    def accept(self) -> None:
        QGuiApplication.clipboard().setText(self.text.toPlainText())
        super().accept()
