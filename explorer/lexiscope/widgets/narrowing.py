"""The controls that limit a page's counts to a period or a group."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtWidgets import QLineEdit

from lexiscope.state.workspace import Json
from lexiscope.widgets import values
from lexiscope.widgets.basics import ControlBar, Label, choice, fill, row, wrap
from lexiscope.widgets.job_panel import JobPanel
from lexiscope_engine.analysis.discourse.breakdown import Limits
from lexiscope_engine.corpus import Corpus, field_names
from lexiscope_engine.curation.fields import DATE, NAME, YEAR, groups
from lexiscope_engine.curation.periods import Period, timeline
from lexiscope_engine.curation.witnesses import TEXT, usual_unit
from lexiscope_engine.errors import LexiscopeError

LIMITS: Json = {"since": None, "until": None, "field": "", "value": ""}
SIDE_TITLES = {"both": "Either side", "left": "Before", "right": "After"}
_HELP = "A year, a month or a day: 1851, 1851-05 or 1851-05-03. Both ends are included."


@dataclass(frozen=True)
class Fields:
    """What is known of a corpus's documents."""

    corpus: Corpus | None = None
    extent: Period | None = None
    yearly: bool = True
    """Whether it spans so long, or its dates are so vague, that years are exact enough to show."""
    groups: dict[str, list[str]] = field(default_factory=dict)
    names: tuple[str, ...] = ()
    """The document's own name, and every metadata field."""
    usual: tuple[str, ...] = ()
    """The fields that best say where a line comes from."""

    @classmethod
    def of(cls, corpus: Corpus) -> "Fields":
        names = dict.fromkeys([NAME, *field_names(corpus.documents)])
        who = [unit for unit in [usual_unit(corpus)] if unit != TEXT]
        found = {
            name: each for name, each in groups(corpus).items() if len(each) > 1 and name not in (DATE, YEAR)
        }
        about = found, tuple(names), (*who, NAME)
        try:
            dates = timeline(corpus)
        except LexiscopeError:
            return cls(corpus, None, True, *about)
        return cls(corpus, dates.extent, dates.grain == "Y", *about)


class LimitControls:
    """Adds From, to and In to a page whose defaults include `LIMITS`, or other names for its `ends`."""

    def __init__(
        self,
        controls: ControlBar,
        panel: JobPanel,
        configure: Callable[..., None],
        ready: Callable[[], None],
        ends: tuple[str, str] = ("since", "until"),
    ) -> None:
        self._controls, self._panel, self._configure, self._ready = controls, panel, configure, ready
        self.fields, self.shown = Fields(), Limits()
        first, last = QLineEdit(), QLineEdit()
        self._ends = dict(zip(ends, (first, last), strict=True))
        self._period = controls.add("From", wrap(row(first, Label("to", "muted"), last, gap=6)), _HELP)
        self._field, self._value = (
            controls.add("In", choice([], letters=10)),
            controls.add("", choice([], letters=14)),
        )
        self._value.setAccessibleName("Group")
        for name, box in self._ends.items():
            box.editingFinished.connect(partial(self._take, name))
        self._field.currentIndexChanged.connect(lambda: configure(field=self._field.currentData(), value=""))
        self._value.currentIndexChanged.connect(lambda: configure(value=self._value.currentData()))

    def settle(self, corpus: Corpus, settings: Json) -> Limits | None:
        """Show and return the limits that suit this corpus. Those left from another are passed over.

        For a new corpus this returns None, reads its fields in the page's panel, and then calls `ready`.
        """
        if self.fields.corpus is not corpus:
            self._panel.run(lambda progress: Fields.of(corpus), self._learn)
            return None
        fields, extent = self.fields, self.fields.extent
        for (name, box), which, end in zip(
            self._ends.items(), ("First", "Last"), extent.ends if extent else ["", ""], strict=True
        ):
            typed = str(settings[name] or "") if extent else ""
            room = "00000" if fields.yearly and len(typed) < 5 else "0000-00-00"
            box.setFixedWidth(box.fontMetrics().horizontalAdvance(room) + 20)
            box.setPlaceholderText(str(end)[:4] if fields.yearly else str(end))
            box.setAccessibleName(f"{which} {YEAR if fields.yearly else DATE}")
            values.write(box, typed)
        self._controls.offer(self._period, extent is not None)
        name = settings["field"] if settings["field"] in fields.groups else ""
        known, value = fields.groups.get(name, []), settings["value"]
        value = value if value in known else next(iter(known), "")
        fill(self._field, {"": "All documents"} | {each: f"One {each}" for each in fields.groups}, name)
        fill(self._value, known, value)
        self._controls.offer(self._field, bool(fields.groups))
        self._controls.offer(self._value, bool(name))
        first, last = self._ends.values()
        for box in (first, last):
            if extent and box.text():
                start, stop = Period.of([box.text()] * 2)
                values.write(box, box.text() if start < extent.stop and stop > extent.start else "")
        self.shown = Limits(first.text(), last.text(), name, value)
        return self.shown

    def _take(self, name: str) -> None:
        self._configure(**{name: self._ends[name].text().strip() or None})

    def _learn(self, fields: Fields) -> None:
        self.fields = fields
        self._ready()
