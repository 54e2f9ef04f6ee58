"""Makes a subcorpus from a period and from the values of any metadata columns."""

from collections import Counter
from dataclasses import replace
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from lexiscope.state.jobs import Jobs
from lexiscope.state.library_edits import add_subcorpus
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import Label, button, choice, column, frame, row
from lexiscope.widgets.choosers import side_list
from lexiscope.widgets.dialog import Dialog
from lexiscope.widgets.wording import short
from lexiscope_engine.corpus import Corpus, field_names
from lexiscope_engine.curation.fields import DATE, NAME
from lexiscope_engine.curation.selecting import Condition, about_conditions, subcorpus
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted

_MOST_LISTED = 500
_VALUE = Qt.ItemDataRole.UserRole


def _tally(corpus: Corpus, progress: Progress) -> dict[str, Counter[str]]:
    """Count the documents with each value of each column. Columns with a few values come first."""
    documents, tallies = [corpus.documents[number] for number in corpus.selection.tolist()], {}
    for field in progress.each("Listing", field_names(documents)):
        tallies[field] = Counter(each.metadata.get(field, "") for each in documents)
    fields = sorted(tallies, key=lambda field: (len(tallies[field]) == 1, len(tallies[field])))
    # In a condition, a column called “date” or “year” means the period.
    kept = {field: tallies[field] for field in fields if not Condition(field, ()).is_of_dates}
    return {**kept, NAME: kept.get(NAME) or Counter(each.name for each in documents)}


def _line(name: str, hint: str) -> QLineEdit:
    line = QLineEdit(placeholderText=hint)
    line.setAccessibleName(name)
    return line


class _Ticks(QListWidget):
    """A click anywhere on a row ticks it, and not only one on its box."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if item := self.itemAt(event.position().toPoint()):
            self.setCurrentItem(item)
            ticked = item.checkState() == Qt.CheckState.Checked
            item.setCheckState(Qt.CheckState.Unchecked if ticked else Qt.CheckState.Checked)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)


class SubcorpusDialog(Dialog):
    def __init__(self, workspace: Workspace, jobs: Jobs, parent: QWidget) -> None:
        corpus = cast(Corpus, workspace.corpus)
        super().__init__(f"Make a subcorpus of {corpus.name}", parent)
        self._workspace, self._jobs, self._corpus = workspace, jobs, corpus
        self._tallies: dict[str, Counter[str]] = {}
        self._conditions: dict[str, Condition] = {}
        self._accepting = False

        years = corpus.years[corpus.dated].astype(int)
        ends = (str(years.min()), str(years.max())) if len(years) else ("undated", "undated")
        self.first, self.last = _line("From", ends[0]), _line("To", ends[1])
        for line in (self.first, self.last):
            line.setEnabled(bool(len(years)))
            line.setFixedWidth(self.fontMetrics().height() * 7)
            line.textChanged.connect(self._count)
        hint = Label("A year, a month (1890-06) or a day (1890-06-30)", "muted")
        period = row(Label("From"), self.first, Label("to"), self.last, hint, None)

        self.fields = side_list("Columns", [])
        self.fields.setFixedWidth(self.fontMetrics().height() * 13)
        self.fields.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.fields.currentRowChanged.connect(self._show_field)
        self.sense = choice(["Keep only the ticked", "Leave out the ticked"])
        self.sense.setAccessibleName("Keep or leave out")
        self.sense.activated.connect(lambda: self._set(self._condition.values))
        self.search = _line("Find a value", "Find a value")
        self.search.textChanged.connect(self._list_values)
        self.values = _Ticks()
        self.values.setAccessibleName("Values")
        self.values.itemChanged.connect(self._tick)
        self._more = Label(role="muted")
        tools = row(
            self.sense,
            self.search,
            button("Tick all", lambda: self._set((*self._condition.values, *self._found()), True), "link"),
            button("None", lambda: self._set((), True), "link"),
            stretch=self.search,
        )
        right = column(tools, self.values, self._more, stretch=self.values)
        main = row(self.fields, right, stretch=right, gap=16)

        self.summary, self.problem = Label(wrap=True), Label(role="error", wrap=True)
        self.name = _line("Name", "")
        self.make_button = self.accept_button("Make")
        footer = row(
            Label("Name", "muted"),
            self.name,
            button("Cancel", self.reject),
            self.make_button,
            stretch=self.name,
        )
        parts = period, frame("rule"), main, frame("rule"), self.summary, self.problem, footer
        self.setLayout(column(*parts, stretch=main, margin=16, gap=10))
        self.resize(760, 540)
        self._count()
        jobs.submit(lambda progress: _tally(corpus, progress), self._offer, owner=self)

    def accept(self) -> None:
        self._accepting = True
        self._count()

    def reject(self) -> None:
        self._accepting = False
        super().reject()

    @property
    def _condition(self) -> Condition:
        """That of the column on show."""
        field = list(self._tallies)[self.fields.currentRow()] if self._tallies else NAME
        return self._conditions.get(field, Condition(field, ()))

    def _offer(self, tallies: dict[str, Counter[str]]) -> None:
        self._tallies = tallies
        self.fields.addItems(list(tallies))
        self.fields.setCurrentRow(0)

    def _show_field(self) -> None:
        self.sense.setCurrentIndex(self._condition.negated)
        self.search.clear()
        self._list_values()

    def _found(self) -> list[str]:
        wanted, tally = (
            self.search.text().strip().casefold(),
            self._tallies.get(self._condition.field, Counter()),
        )
        return [value for value, _ in tally.most_common() if wanted in value.casefold()]

    def _list_values(self) -> None:
        found, field, ticked = self._found(), self._condition.field, set(self._condition.values)
        self.values.clear()
        for value in found[:_MOST_LISTED]:
            item = QListWidgetItem(
                f"{short(' '.join(value.split()), 70) or '(blank)'}  ({self._tallies[field][value]:,})"
            )
            item.setData(_VALUE, value)
            item.setCheckState(Qt.CheckState.Checked if value in ticked else Qt.CheckState.Unchecked)
            self.values.addItem(item)
        more = len(found) - _MOST_LISTED
        self._more.say(f"And {more:,} more. Type to find them." if more > 0 else "")

    def _tick(self, item: QListWidgetItem) -> None:
        value, ticked = item.data(_VALUE), item.checkState() == Qt.CheckState.Checked
        self._set((*(each for each in self._condition.values if each != value), *[value] * ticked))

    def _set(self, values: tuple[str, ...], relist: bool = False) -> None:
        if not self._tallies:
            return
        condition = replace(
            self._condition, values=tuple(dict.fromkeys(values)), negated=self.sense.currentIndex() == 1
        )
        self._conditions[condition.field] = condition
        self.fields.currentItem().setText(condition.field + f"  ({len(condition.values):,})" * bool(values))
        if relist:
            self._list_values()
        self._count()

    def _count(self) -> None:
        first, last = self.first.text().strip(), self.last.text().strip()
        conditions = [each for each in self._conditions.values() if each.values]
        conditions += [Condition(DATE, (f"{first}..{last}",))] * bool(first or last)
        corpus = self._workspace.latest(self._corpus)

        def work(progress: Progress) -> tuple[Corpus, str]:
            part = subcorpus(corpus, *conditions, name=_name_for(corpus, conditions))
            return part, short(about_conditions(map(str, conditions)), 240) if conditions else ""

        self._jobs.submit(
            work, lambda result: self._show(corpus, *result), failed=self._refuse, key=self, owner=self
        )

    def _show(self, corpus: Corpus, part: Corpus, conditions: str) -> None:
        documents = f"{len(part.selection):,} of {counted(len(corpus.selection), 'document')}"
        size = f"{documents}, {counted(part.size, 'token')}"
        self.summary.say(
            f"{size}: those {conditions}" if conditions else "Give a period, tick some values, or both."
        )
        self.problem.hide()
        self.name.setPlaceholderText(part.name)
        self.make_button.setEnabled(bool(conditions))
        accepting, self._accepting = self._accepting, False
        if accepting and conditions:
            name = " ".join(self.name.text().split()) or part.name
            add_subcorpus(self._workspace, self._jobs, replace(part, name=name))
            super().accept()

    def _refuse(self, error: LexiscopeError) -> None:
        self._accepting = False
        self.problem.say(short(str(error), 300))
        self.summary.hide()
        self.make_button.setEnabled(False)


def _name_for(corpus: Corpus, conditions: list[Condition]) -> str:
    """What tells it from its parent comes first, since the library cuts long names."""
    parts = ["not " * each.negated + ", ".join(each.values[:3]).replace("..", "–") for each in conditions]
    return f"{short(', '.join(parts), 40)} · {corpus.name}" if parts else corpus.name
