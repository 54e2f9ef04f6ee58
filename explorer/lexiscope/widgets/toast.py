"""A note that confirms what was done, and then goes away. It lies over the library, clear of any figure."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from lexiscope.widgets.basics import Action, Label, button, column, row
from lexiscope.widgets.wording import short

_SECONDS = 8
_MARGIN = 8
_LINES_WIDE = 13.5


class Toast(QFrame):
    def __init__(self, near: QWidget, text: str, *actions: Action) -> None:
        window = near.window()
        for older in window.findChildren(Toast, options=Qt.FindChildOption.FindDirectChildrenOnly):
            older.close()
        super().__init__(window)
        self.setProperty("role", "toast")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.label = Label(short(text, 80), wrap=True)
        links = [button(title, act, "link") for title, act in actions]
        for link in links:
            link.clicked.connect(self.close)
        self.setLayout(column(self.label, *(row(None, link) for link in links), margin=_MARGIN, gap=2))
        self.ensurePolished()
        width = max(round(_LINES_WIDE * self.fontMetrics().height()), self.minimumSizeHint().width())
        height = self.heightForWidth(width)
        self.setGeometry(_MARGIN, window.height() - height - _MARGIN, width, height)
        self.show()
        QTimer.singleShot(1000 * _SECONDS, self, self.close)
