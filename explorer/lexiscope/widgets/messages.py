"""Short questions and messages."""

from collections.abc import Callable

import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget


def message_box(parent: QWidget | None, text: str) -> QMessageBox:
    """Return a box with no buttons yet. Qt gives Esc to a button on opening, and crashes if it then goes."""
    box = QMessageBox(QMessageBox.Icon.Warning, "Lexiscope", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def tell(parent: QWidget | None, text: str, details: str = "") -> QMessageBox:
    """Show a problem, as plain text, without waiting for it to be dismissed."""
    box = message_box(parent, text)
    box.addButton(QMessageBox.StandardButton.Ok)
    box.setDetailedText(details)
    box.open()
    return box


def inform(parent: QWidget, text: str, details: str = "") -> None:
    """Like `tell`, for what is no problem."""
    tell(parent, text, details).setIcon(QMessageBox.Icon.Information)


def complaining(parent: QWidget) -> Callable[[Exception], None]:
    """Return what a job should call if it fails. The parent may be gone by then."""

    def complain(error: Exception) -> None:
        tell(parent if shiboken6.isValid(parent) else None, str(error))

    return complain
