"""A form made from the fields of a `Settings` class."""

from typing import Generic, TypeVar

from PySide6.QtCore import QLocale, Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QGridLayout, QLineEdit, QWidget

from lexiscope.widgets import values
from lexiscope.widgets.basics import Label, button, choice, column, number, row, wrap
from lexiscope_engine.settings import Setting, Settings, Value

S = TypeVar("S", bound=Settings)

_TITLES = {
    "dates_from": {
        "anywhere": "Wherever found",
        "names": "File and folder names",
        "contents": "Column, sheet or header",
        "nowhere": "Leave undated",
    },
    "document_per": {
        "text": "Text or speech",
        "file": "File",
        "paragraph": "Paragraph",
        "line": "Line",
    },
    "date_order": {"guess": "Guess", "day-first": "Day, month", "month-first": "Month, day"},
    "encoding": {"guess": "Guess"},
    "numbers": {"keep": "Keep each", "merge": "Merge into #", "drop": "Leave out"},
}
"""By setting, what to call those of its choices that do not speak for themselves."""


class _DecimalBox(QDoubleSpinBox):
    """Shows 0.00005 and 0.75 alike, without padding zeros."""

    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "f", QLocale.FloatingPointPrecisionOption.FloatingPointShortest)


def editor(setting: Setting) -> QWidget:
    """Return the input widget that suits a setting."""
    low, high = -1e9 if setting.low is None else setting.low, 1e9 if setting.high is None else setting.high
    if setting.choices:
        titles = _TITLES.get(setting.name, {})
        return choice({value: titles.get(value, value) for value in setting.choices}, letters=8)
    if isinstance(setting.default, bool):
        return QCheckBox()
    if isinstance(setting.default, int):
        return number(int(low), int(min(high, 2**31 - 1)))
    if isinstance(setting.default, float):
        box = _DecimalBox(decimals=8)
        box.setRange(low, high)
        box.setKeyboardTracking(False)
        box.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        return box
    return QLineEdit()


class SettingsForm(QWidget, Generic[S]):
    """Each field has its line of help beside it. Advanced fields wait under More."""

    edited = Signal()

    def __init__(self, settings: S) -> None:
        super().__init__()
        self._kind = type(settings)
        self.editors: dict[str, QWidget] = {}
        self._touched: set[str] = set()
        basic, advanced = QGridLayout(), QGridLayout()
        described = settings.describe()
        labels = [Label(setting.label) for setting in described]
        for grid in (basic, advanced):
            grid.setContentsMargins(0, 0, 0, 0)
            grid.setHorizontalSpacing(12)
            grid.setColumnStretch(2, 1)
            grid.setColumnMinimumWidth(0, max((label.sizeHint().width() for label in labels), default=0))
        for line, (setting, label) in enumerate(zip(described, labels, strict=True)):
            widget = self.editors[setting.name] = editor(setting)
            widget.setAccessibleName(setting.label)
            widget.setAccessibleDescription(setting.help)
            widget.setFixedWidth(self.fontMetrics().height() * 7)
            values.edited(widget).connect(lambda *_, name=setting.name: self._edit(name))
            for place, cell in enumerate((label, widget, Label(setting.help, "muted", wrap=True))):
                (advanced if setting.advanced else basic).addWidget(cell, line, place)
        self._advanced = wrap(advanced)
        self.more = button("More settings", self._toggle, "link")
        self.setLayout(column(basic, row(self.more, None), self._advanced, None))
        self._advanced.hide()
        self.more.setVisible(advanced.count() > 0)
        self.set_value(settings)

    def value(self) -> S:
        """Return the settings on show. Raises `LexiscopeError` if they do not go together."""
        return self._kind.from_dict({name: values.read(widget) for name, widget in self.editors.items()})

    def set_value(self, settings: S) -> None:
        for name, value in settings.to_dict().items():
            values.write(self.editors[name], value)

    @property
    def chosen(self) -> dict[str, Value]:
        """The fields that the user has edited."""
        return {name: values.read(self.editors[name]) for name in self._touched}

    def _edit(self, name: str) -> None:
        self._touched.add(name)
        self.edited.emit()

    def _toggle(self) -> None:
        self._advanced.setVisible(self._advanced.isHidden())
        self.more.setText("More settings" if self._advanced.isHidden() else "Fewer settings")
