"""What the window's dialogs have in common."""

from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from lexiscope.widgets.basics import button


class Dialog(QDialog):
    """Show it with `open`, which does not block. It is deleted once it has closed."""

    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.finished.connect(self.deleteLater)

    def accept_button(self, text: str) -> QPushButton:
        """Return the button that Enter presses."""
        made = button(text, self.accept)
        made.setDefault(True)
        return made
