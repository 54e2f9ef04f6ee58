"""Dialogs in which users write, and which therefore ask before they close unsaved."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QMessageBox, QPlainTextEdit, QWidget

from lexiscope.widgets.basics import Label, button, column, row
from lexiscope.widgets.dialog import Dialog
from lexiscope.widgets.messages import message_box
from lexiscope_engine.errors import LexiscopeError


class WritingDialog(Dialog):
    """Esc, Cancel and the window's close button all come to `reject`."""

    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(title, parent)
        self.setMinimumWidth(self.fontMetrics().height() * 28)

    def unsaved(self) -> bool:
        raise NotImplementedError

    def save(self) -> None:
        """Keep the work, and close if that succeeds."""
        raise NotImplementedError

    def reject(self) -> None:
        if not self.unsaved():
            super().reject()
            return
        box = message_box(self, "Save your changes?")
        box.setIcon(QMessageBox.Icon.Question)
        save = box.addButton("Save", QMessageBox.ButtonRole.AcceptRole)
        save.clicked.connect(self.save)
        discard = box.addButton("Discard", QMessageBox.ButtonRole.DestructiveRole)
        discard.clicked.connect(lambda: self.done(QDialog.DialogCode.Rejected))
        box.setEscapeButton(box.addButton("Keep editing", QMessageBox.ButtonRole.RejectRole))
        box.setDefaultButton(save)
        box.open()


class TextDialog(WritingDialog):
    """Edits a text. If `keep` refuses it, the reason is shown and the text stays to be mended."""

    def __init__(
        self, title: str, hint: str, text: str, keep: Callable[[str], object], parent: QWidget
    ) -> None:
        super().__init__(title, parent)
        self._keep, self.text = keep, QPlainTextEdit(text, tabChangesFocus=True)
        self._before, self._problem = self.text.toPlainText(), Label(role="error", wrap=True)
        self.text.setAccessibleName(title)
        ends = row(None, button("Cancel", self.reject), button("OK", self.save, "primary"))
        self.setLayout(
            column(Label(hint, wrap=True), self.text, self._problem, ends, stretch=self.text, margin=16)
        )

    def unsaved(self) -> bool:
        return self.text.toPlainText() != self._before

    def save(self) -> None:
        try:
            self._keep(self.text.toPlainText())
        except LexiscopeError as error:
            self._problem.setText(str(error))
        else:
            self.accept()
