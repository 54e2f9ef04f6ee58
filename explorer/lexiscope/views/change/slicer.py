"""The controls that cut a corpus into slices."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from lexiscope.views.change.histogram import SliceHistogram
from lexiscope.views.change.study import Study
from lexiscope.widgets import values
from lexiscope.widgets.basics import Label, choice, column, fill, number, plain_caption, row
from lexiscope.widgets.choosers import MenuButton
from lexiscope_engine.analysis.change.slices import weakness
from lexiscope_engine.curation.periods import MOST_SLICES, Period, check_periods, parse_periods
from lexiscope_engine.curation.witnesses import DOCUMENT, TEXT
from lexiscope_engine.errors import LexiscopeError

_PRESETS = {"sizes": "Equal sizes", "spans": "Equal spans", "decades": "Decades", "years": "Years"}
_UNITS = {TEXT: "Text", DOCUMENT: "Document"}
_LISTED = 60
_UNIT = (
    "What counts as one independent piece of evidence. The pieces of one text and its near-duplicates always "
    "count as one, unless you choose Document."
)
_CONTROL = "Compare like with like: only texts that agree in this are set against each other."


class Slicer(QWidget):
    def __init__(self, configure: Callable[..., None]) -> None:
        super().__init__()
        self._configure, self._members = configure, list[str]()
        self._offered: list[str] = []
        self.by, self.preset, self.count = choice(()), choice(_PRESETS), number(2, MOST_SLICES)
        self.periods, self.members = QLineEdit(), MenuButton("Compare", self._list_members)
        self.periods.setToolTip(
            "Type periods such as 1790-1860, 1900-1945 or 2020-01..2020-03-13. They may leave gaps."
        )
        self.group, self._groups = QLineEdit(), QStringListModel(self)
        completer = QCompleter(self._groups, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.group.setCompleter(completer)
        self.unit, self.control = choice(()), choice(())
        self.unit.setToolTip(_UNIT)
        self.control.setToolTip(_CONTROL)
        self.histogram, self.warning = SliceHistogram(), Label(role="error", wrap=True)
        controls = {
            "Slice by": self.by,
            "Preset": self.preset,
            "Number of slices": self.count,
            "Periods": self.periods,
            "Compare": self.members,
            "Add a group": self.group,
        }
        for name, widget in controls.items():
            widget.setAccessibleName(name)
        line = row(Label("Slice by", "muted"), *controls.values(), stretch=self.periods)
        line.addStretch(0)
        self._line = evidence = row()
        for name, widget in {"One witness": self.unit, "Hold constant": self.control}.items():
            widget.setAccessibleName(name)
            evidence.addWidget(Label(name, "muted"))
            evidence.addWidget(widget)
        evidence.addStretch(1)
        self.setLayout(column(line, self.histogram, evidence, self.warning, gap=6))

        self.by.currentIndexChanged.connect(lambda: configure(by=self.by.currentData(), members=[]))
        self.preset.currentIndexChanged.connect(lambda: configure(preset=self.preset.currentData(), spans=[]))
        self.count.valueChanged.connect(lambda count: configure(count=count, spans=[]))
        self.unit.currentIndexChanged.connect(lambda: configure(unit=self.unit.currentData()))
        self.control.currentIndexChanged.connect(lambda: configure(control=self.control.currentData()))
        self.group.returnPressed.connect(self._add_group)
        self.periods.editingFinished.connect(self._read_periods)
        self.histogram.edited.connect(self._set_periods)
        self.histogram.resized.connect(self._describe)

    def add_controls(self, *widgets: QWidget) -> None:
        """Put a page's own controls at the end of the last line."""
        for widget in widgets:
            self._line.addWidget(widget)

    def display(self, study: Study) -> None:
        dated, preset = study.by == "years", study.request.preset
        self._offered, self._members = study.offered, study.members
        fill(self.by, study.ways, study.by)
        fill(
            self.preset,
            _PRESETS
            | ({"months": "Months"} if study.timeline and study.timeline.grain != "Y" else {})
            | ({"own": "Your own"} if study.custom else {}),
            "own" if study.custom else preset,
        )
        values.write(self.count, study.request.count)
        names = ", ".join(study.members)
        self.members.setText(plain_caption(names) if len(names) < 50 else f"{len(study.members)} chosen")
        for widget in (self.preset, self.periods):
            widget.setVisible(dated)
        self.count.setVisible(dated and not study.custom and preset in ("sizes", "spans"))
        self.members.setVisible(not dated)
        self.group.setVisible(not dated and len(study.offered) > _LISTED)
        self.group.setPlaceholderText(f"Add any of the {len(study.offered):,} by name")
        self._groups.setStringList(study.offered)
        fill(self.unit, {name: _UNITS.get(name, name.capitalize()) for name in study.units}, study.unit)
        controls = {"": "Nothing"} | {name: name.capitalize() for name in study.controls}
        fill(self.control, controls, study.request.control if study.request.control in controls else "")
        self.unit.setEnabled(bool(study.units))
        self.control.setEnabled(bool(study.controls))
        self.histogram.setVisible(dated or study.slicing is not None)
        self.warning.hide()
        if dated and study.timeline is not None:
            self.histogram.show_periods(study.timeline, study.periods)
        elif study.slicing is not None:
            self.histogram.show_groups(study.slicing)

    def _describe(self) -> None:
        bands = self.histogram.bands
        self.periods.setText(", ".join(band.name for band in bands))
        self.periods.setCursorPosition(0)
        thin = [f"{band.name} has {why}" for band in bands if (why := weakness(band.tokens, band.documents))]
        more = f", and {len(thin) - 2} more are thin" if len(thin) > 3 else ""
        self.warning.say(
            f"Thin slices say little: {'; '.join(thin[: 2 if more else 3])}{more}." if thin else ""
        )

    def _read_periods(self) -> None:
        if self.periods.isModified():
            self.periods.setModified(False)
            try:
                self._set_periods(check_periods(parse_periods(self.periods.text())))
            except LexiscopeError as error:
                self.warning.say(str(error))

    def _set_periods(self, periods: list[Period]) -> None:
        if self.histogram.timeline and not self.histogram.timeline.can_compare(periods):
            self.warning.say("Fewer than two of those periods hold any text. Choose others.")
        else:
            self._configure(spans=[period.ends for period in periods])

    def _add_group(self) -> None:
        typed = self.group.text().strip()
        if named := [name for name in self._offered if name.casefold() == typed.casefold()]:
            self.group.clear()
            self._configure(members=[*self._members, named[0]])
        elif typed:
            self.warning.say(
                f"There is no group “{typed}”. Type its first letters, and choose from the list."
            )

    def _list_members(self) -> None:
        if 2 < len(self._offered) <= MOST_SLICES:
            self.members.menu().addAction("All of them", partial(self._configure, members=self._offered))
            self.members.menu().addSeparator()
        if len(self._offered) > _LISTED:
            self.members.menu().addAction(f"The {_LISTED} largest of {len(self._offered):,}").setEnabled(
                False
            )
        names = sorted({*self._offered[:_LISTED], *self._members}, key=str.casefold)
        self.members.add_ticks(names, self._members, lambda ticked: self._configure(members=ticked))
