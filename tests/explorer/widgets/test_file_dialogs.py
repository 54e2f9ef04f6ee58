import shiboken6
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from lexiscope.widgets.file_dialogs import ask_where_to_save
from lexiscope.widgets.questions import Role, ask


def soon_gone(window):
    widget = QWidget(window)
    QTimer.singleShot(50, lambda: shiboken6.delete(widget))
    return widget


def test_a_dialog_whose_widget_goes_while_it_is_open_counts_as_cancelled(ui):
    assert ask_where_to_save(soon_gone(ui.window), "report", {".html": "Web page"}) is None
    answers = {Role.AcceptRole: "Yes", Role.RejectRole: "No"}
    assert ask(soon_gone(ui.window), "Go on?", "", answers) == Role.RejectRole
