"""Making, changing and deleting the user's own axes."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit

from lexiscope.views.base import View
from lexiscope.widgets.basics import Label, button, column, row
from lexiscope.widgets.writing import WritingDialog
from lexiscope_engine.analysis.maps.axes import make_axis, preset_axes
from lexiscope_engine.errors import LexiscopeError

_HELP = (
    "Pairs, one a line, with the low end first (poor : rich); more pairs give a steadier axis. Or a formula."
)


class AxisDialog(WritingDialog):
    """Edits the axis called `name`, or a new one, and then chooses it as the view's `setting`."""

    def __init__(self, view: View, setting: str, name: str) -> None:
        super().__init__("Edit the axis" if name else "New axis", view)
        self._view, self._setting, self._model = view, setting, view.model
        self._own = name if name in view.workspace.collection("axes") else ""
        self._name = QLineEdit(self._own or (name and f"My {name.lower()}"), placeholderText="Wealth")
        self._name.setAccessibleName("Name")
        self._definition = QPlainTextEdit(view.workspace.axes.get(name, ""), tabChangesFocus=True)
        self._definition.setPlaceholderText(
            "poor : rich\npoverty : wealth\n\nor:  rich + wealth - poor - poverty"
        )
        self._definition.setAccessibleName("Definition")
        self._problem = Label(role="error", wrap=True)
        form = QFormLayout()
        form.addRow("Name", self._name)
        form.addRow("Words", self._definition)
        origin = " The preset pairs were chosen by a language model, and come from no published lexicon." * (
            name in preset_axes()
        )
        form.addRow("", Label(_HELP + origin, "muted", wrap=True))
        save, delete = button("Save", self.save, "primary"), button("Delete", self._delete)
        buttons = row(delete, None, button("Cancel", self.reject), save)
        self.setLayout(column(form, self._problem, buttons, stretch=form, margin=16))
        save.setDefault(True)
        delete.setVisible(bool(self._own))
        self.resize(self.fontMetrics().height() * 28, self.fontMetrics().height() * 26)
        self._opened = self._definition.toPlainText()

    def unsaved(self) -> bool:
        return self._definition.toPlainText() != self._opened

    def save(self) -> None:
        name, definition = " ".join(self._name.text().split()), self._definition.toPlainText().strip()
        workspace = self._view.workspace
        try:
            if not name:
                raise LexiscopeError("Give the axis a name.")
            if name != self._own and name in workspace.axes:
                raise LexiscopeError(f"There is already an axis called “{name}”. Choose another name.")
            make_axis(self._model, name, definition)
        except LexiscopeError as error:
            self._problem.setText(str(error))
            return
        with workspace.undoable("saving the axis"):
            if self._own:
                workspace.keep("axes", self._own, None)
            workspace.keep("axes", name, definition)
        self.accept()
        self._view.configure(**{self._setting: name})

    def _delete(self) -> None:
        if self._own:
            self._view.workspace.keep_undoably("axes", self._own, None)
        self.accept()
