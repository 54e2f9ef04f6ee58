"""Questions that must be answered before anything else can happen."""

from collections.abc import Mapping

import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMessageBox, QWidget

Role = QMessageBox.ButtonRole


def ask(parent: QWidget, question: str, details: str, answers: Mapping[Role, str]) -> Role:
    """Return the role of the button that was pressed.

    Enter accepts and Escape rejects. With no answer that rejects, both accept, so that must be the safe one.
    """
    box = QMessageBox(QMessageBox.Icon.Question, "Lexiscope", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(details)
    buttons = {role: box.addButton(text, role) for role, text in answers.items()}
    box.setDefaultButton(buttons[Role.AcceptRole])
    box.setEscapeButton(buttons.get(Role.RejectRole, buttons[Role.AcceptRole]))
    box.exec()
    if not shiboken6.isValid(box):  # It went with the widget that asked.
        return Role.RejectRole
    box.deleteLater()
    return next((role for role, button in buttons.items() if button is box.clickedButton()), Role.RejectRole)


def ask_for_name(parent: QWidget, title: str, name: str) -> str:
    """Return a name on one line, or "" if the user cancels."""
    typed, accepted = QInputDialog.getText(parent, title, "Name", text=name)
    return " ".join(typed.split()) if accepted else ""
