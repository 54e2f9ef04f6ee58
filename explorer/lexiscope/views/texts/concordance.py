"""The concordance: a word, phrase or pattern in its contexts."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np
from PySide6.QtWidgets import QLineEdit

from lexiscope.state.links import show_document
from lexiscope.state.workspace import Json, Topic
from lexiscope.views.base import Need, View
from lexiscope.views.texts.lines import ORDERS, Lines
from lexiscope.widgets.basics import Label, button, choice, column, fill, frame, number, row, split, wrap
from lexiscope.widgets.choosers import MenuButton
from lexiscope.widgets.elided import ElidedLabel
from lexiscope.widgets.narrowing import SIDE_TITLES, Fields, LimitControls
from lexiscope.widgets.passage_list import PassageList
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope.widgets.word_picker import WordPicker
from lexiscope_engine.analysis.discourse.breakdown import DECADE, MONTH, Tally, counts_by, in_group, sorted_by
from lexiscope_engine.analysis.texts.concordance import Concordance, concordance
from lexiscope_engine.analysis.texts.passages import source_of
from lexiscope_engine.analysis.texts.windows import Span
from lexiscope_engine.compute.arrays import evenly
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.fields import DATE, NAME, YEAR
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.paragraphs.models import about_corpus
from lexiscope_engine.paragraphs.texts import about_search
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted

MOST_LINES = 200_000
_HELP = (
    "A word or a phrase. Leave it empty for the chosen word.\n"
    "govern*  any ending\nwom?n  any one letter\nwar|peace  either\nthe * of  any word\n"
    "/un.+able/  a regular expression"
)


_ORDERS = {"date": "Date", "left": "Words before", "right": "Words after", "match": "Match"}
_BY = "by "
"""What a field's name follows in the setting that sorts by it."""


class _Found(NamedTuple):
    lines: Concordance
    summary: str
    forms: str
    near: str
    """The condition on the words around a match, as a phrase."""
    tallies: list[Tally]
    group: int
    """The row of the tally whose lines are shown."""


def _search(part: Corpus, query: str, settings: Json, progress: Progress) -> _Found:
    found, near, meetings = concordance(part, query, progress), "", ""
    if other := settings["near"].strip():
        span = Span(window=settings["window"], side=settings["side"])
        matches = span.meetings(found, part.word_id(other), progress)[0]
        found, near = found.take(np.flatnonzero(np.bincount(matches))), f" with “{other}” {span}"
        meetings = f"; the two meet {len(matches):,} times" * (len(matches) > len(found))
    if not found:
        where = "these dates and documents" if settings["limited"] else part.name
        raise LexiscopeError(f"Nothing matches “{query}”{near} in {where}.")
    documents = len(np.unique(found.documents))
    summary = f"{counted(len(found), 'match', 'matches')} in {counted(documents, 'document')}"
    summary += f", {1e6 * len(found) / part.size:,.1f} per million tokens{meetings}"
    commonest = found.commonest(6)
    forms = "  ·  ".join(f"{form} {count:,}" for form, count in commonest) if len(commonest) > 1 else ""
    tallies = counts_by(found, settings["counts"]) if settings["counts"] else []
    group = next(
        (n for n, each in enumerate(tallies, 1) if each.value == settings["group"] and each.matches), 0
    )
    if tallies:
        tallies.insert(0, Tally("All", len(found), 1e6 * len(found) / part.size, documents, part.size))
        found = in_group(found, settings["counts"], tallies[group].value) if group else found
    if len(found) > MOST_LINES:
        summary += f"; {MOST_LINES:,} shown, evenly spread"
    found, order = found.take(evenly(np.arange(len(found)), MOST_LINES)), settings["order"]
    found = found.sorted(order) if order in ORDERS[1:] else sorted_by(found, DATE)
    found = sorted_by(found, order.removeprefix(_BY)) if order.startswith(_BY) else found
    return _Found(found, summary, forms, near, tallies, group)


class ConcordanceView(View):
    needs = Need.CORPUS
    follows = Topic.CORPUS | Topic.WORD
    defaults: ClassVar[Json] = {
        "query": "",
        "order": "date",
        "near": "",
        "window": Span.window,
        "side": Span.side,
        "columns": None,
        "counts": "",
        "group": None,
        "first": None,
        "last": None,
        "field": "",
        "value": "",
    }

    def build(self) -> None:
        self.query = self.control("Find", "query", QLineEdit(clearButtonEnabled=True), _HELP)
        self.query.textChanged.connect(lambda text: None if text else self.configure(query=""))
        near = WordPicker(self.workspace, self.jobs, "any word", 9)
        near.setClearButtonEnabled(True)
        near.textChanged.connect(lambda text: None if text else self.configure(near=""))
        self.control("Near", "near", near, "Only the lines that also have this word.")
        self._nearness = (
            self.control("Window", "window", number(1, 100)),
            self.control("", "side", choice(SIDE_TITLES)),
        )
        self._nearness[1].setAccessibleName("Side")
        self._limits = LimitControls(
            self.controls, self.panel, self.configure, self.invalidate, ("first", "last")
        )

        self._order, self._counts = (
            self.bind("order", choice(_ORDERS, 10)),
            self.bind("counts", choice([], 8)),
        )
        self._columns = MenuButton("Columns", self._offer_columns)
        self._order.setAccessibleName("Sort by")
        self._counts.setAccessibleName("Count by")
        self.summary, self.forms = Label(wrap=True), Label(role="muted", wrap=True)
        self.lines, self.tallies = Lines(), ResultTable("Counts by group")
        self.lines.horizontalHeader().sectionClicked.connect(
            lambda at: self.configure(order=[*ORDERS, *(_BY + field for field in self.lines.fields)][at])
        )
        self.lines.row_chosen.connect(self._show_sentence)
        self.lines.row_activated.connect(self._read)
        self.tallies.row_chosen.connect(
            lambda at: self.configure(group=self.tallies.rows[at][0].value if at else None)
        )
        self._beside = wrap(column(self.tallies))
        self.source, self.sentence = ElidedLabel("heading"), PassageList(self.workspace, "Sentence")
        read = button("Read in the document", lambda: self._read(self.lines.currentIndex().row()), "link")
        below = column(row(self.source, read, stretch=self.source), self.sentence, gap=0)
        choices = (
            Label("Sort by", "muted"),
            self._order,
            Label("Count by", "muted"),
            self._counts,
            self._columns,
        )
        above = row(self.summary, *choices, stretch=self.summary, gap=6)
        tables = split((self.lines, 3), (self._beside, 2))
        self.body.addLayout(column(above, self.forms, tables, frame("rule"), below, stretch=tables, gap=6))

    def refresh(self) -> None:
        corpus, settings = self.corpus, self.settings
        line = self.fontMetrics().height()
        self.query.setFixedWidth(10 * line)
        self.sentence.setFixedHeight(min(4 * line + 4, max(self.height() // 6, line)))
        self.query.setPlaceholderText(self.workspace.word or "word, phrase or govern*")
        for control in self._nearness:
            self.controls.offer(control, bool(settings["near"].strip()))
        if (limits := self._limits.settle(corpus, settings)) is None:
            return
        fields = self._limits.fields
        lead = NAME if 2 * len(corpus.dated) <= len(corpus.selection) else YEAR if fields.yearly else DATE
        shown = self._offer_choices(fields, lead, settings)
        settings |= {"order": self._order.currentData(), "counts": self._counts.currentData()}
        query = settings["query"].strip() or self.workspace.word
        if not query:
            raise LexiscopeError(f"Type what to find.\n\n{_HELP.partition(chr(10))[2]}")

        def show(found: _Found) -> None:
            self.lines.show_lines(found.lines, lead, shown, fields.names)
            self.summary.setText(found.summary)
            self.forms.say(found.forms)
            self._show_tallies(found, settings["counts"])
            self.lines.select(0)
            self._show_sentence(0)

        # Choosing a word in the sentence must not lose the reader's place.
        self.panel.recall(
            (corpus, query, settings),
            lambda progress: _search(
                limits.of(corpus), query, settings | {"limited": limits.words}, progress
            ),
            show,
        )

    def methods(self) -> Callable[[Progress], str]:
        corpus, found = self.corpus, self.panel.result
        query = self.settings["query"].strip() or self.workspace.word
        how = about_search(query, found.lines.corpus, self._limits.shown, found.near)
        return lambda progress: f"{about_corpus(corpus)} {how} We found {found.summary}."

    def _offer_choices(self, fields: Fields, lead: str, settings: Json) -> list[str]:
        """Offer this corpus's fields for sorting and counting, and return those to show as columns."""
        times = [] if fields.extent is None else [DECADE, YEAR] if fields.yearly else [YEAR, MONTH, DATE]
        counts = {name: name.capitalize() for name in [*times, NAME, *fields.groups]}
        fill(self._counts, {"": "Nothing"} | counts, settings["counts"])
        shown = [name for name in settings["columns"] or () if name in fields.names]
        if not shown and settings["columns"] != []:
            # Beside the counts there is little room.
            shown = [] if self._counts.currentData() else [name for name in fields.usual if name != lead]
        fill(self._order, _ORDERS | {_BY + name: name.capitalize() for name in shown}, settings["order"])
        return shown

    def _offer_columns(self) -> None:
        names, shown = self._limits.fields.names, self.lines.fields
        self._columns.add_ticks(names, shown, lambda ticked: self.configure(columns=ticked), str.capitalize)

    def _show_tallies(self, found: _Found, field: str) -> None:
        self._beside.setVisible(bool(found.tallies))
        rows = [(Cell(each.value, each.value or "(none)"), *each[1:]) for each in found.tallies]
        if rows and rows != self.tallies.rows:
            highest = max(each.per_million for each in found.tallies)
            columns = [
                Column(field.capitalize(), help="Choose a row to see its lines.", widest=9),
                Column("Matches", "number", ","),
                Column("Per million", "bar", ",.0f" if highest > 100 else ".1f", full=highest),
                Column("Documents", "number", ",", "How many of its documents have a match."),
                Column("Tokens", "number", ","),
            ]
            self.tallies.set_rows(
                rows, columns, [at for at, each in enumerate(found.tallies) if not each.matches]
            )
        if rows:
            self.tallies.select(found.group)

    def _show_sentence(self, row: int) -> None:
        if found := self.lines.found:
            shown = found.passage(row, reach=30)
            self.source.setText(" · ".join(filter(None, [source_of(shown.document), shown.document.date])))
            self.sentence.set_passages([shown])

    def _read(self, row: int) -> None:
        if self.lines.found and row >= 0:
            show_document(self.workspace, position=int(self.lines.found.starts[row]))
