"""The corpus page: what was read, what was not, and a reader for any document."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, cast

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QLineEdit

from lexiscope.state.library_edits import edit, renumbered
from lexiscope.state.workspace import Json, Topic
from lexiscope.views.base import Need, View
from lexiscope.views.texts.correction import CorrectionDialog
from lexiscope.views.texts.findings import Findings, remedied
from lexiscope.views.texts.leaving import leave
from lexiscope.views.texts.lists import LISTS, Listed, of_documents
from lexiscope.views.texts.reader import Reader
from lexiscope.widgets.basics import Label, button, column, plain_tip, row, split, wrap
from lexiscope.widgets.choosers import MenuButton, PageTabs
from lexiscope.widgets.corpus_actions import CORPUS_ACTIONS
from lexiscope.widgets.plot import Plot
from lexiscope.widgets.result_table import ResultTable
from lexiscope.widgets.result_table.rows import Rows
from lexiscope.widgets.theme import category, icon
from lexiscope.widgets.wording import short
from lexiscope_engine.analysis.texts.overview import Overview, overview
from lexiscope_engine.analysis.texts.pages import Page, page, page_at
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.health import Finding, check_health
from lexiscope_engine.curation.selecting import about_conditions
from lexiscope_engine.paragraphs.models import about_corpus, program
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.options import TextOptions
from lexiscope_engine.wording import counted

_HEALTH = "Health"


class CorpusView(View):
    needs = Need.CORPUS
    follows = Topic.CORPUS | Topic.WORD
    defaults: ClassVar[Json] = {
        "list": "Documents",
        "filter": "",
        "finding": "",
        "document": 0,
        "page": 0,
        "position": None,
    }
    """A token's `position`, as links from other views give, overrides `document` and `page`.

    Under Health, `finding` is the kind whose documents are listed.
    """

    def build(self) -> None:
        self._overview: Overview | None = None
        self._listed: tuple[tuple[str, str, Finding | None], Listed] | None = None
        self._checking: Corpus | None = None
        self._findings: list[Finding] | None = None
        self._place: tuple[int, int, int | None] | None = None

        self.name, self.facts = Label(role="title", wrap=True), Label(wrap=True)
        self._options = Label(role="muted", wrap=True)
        self.plot = Plot("Tokens by year", "Year", "Tokens")
        self._bars = pg.BarGraphItem(x=[], height=[], width=1)
        self.plot.addItem(self._bars)
        self.plot.getAxis("bottom").tickStrings = partial(_whole_numbers, ".0f")
        self.plot.getAxis("left").tickStrings = partial(_whole_numbers, ",.0f")
        self._editable = not self.jobs.borrowed  # A scene shows a copy, whose edits would go nowhere.
        actions = MenuButton("Edit corpus")
        for name, text in CORPUS_ACTIONS.items():
            actions.add_action(text, partial(self.workspace.request, name))
        self._alert = button("", lambda: self.configure(list=_HEALTH, finding=""), "link")
        self._alert.setIcon(icon("alert-circle-outline"))
        about = wrap(
            column(self.name, self.facts, self._options, None, row(actions, self._alert, None), gap=3)
        )
        actions.setVisible(self._editable)
        self._alert.hide()
        top = row((about, 2), (self.plot, 3), gap=16)

        titles = [*list(LISTS)[:2], _HEALTH, *list(LISTS)[2:]]
        self.tabs = self.bind("list", PageTabs("List", {title: title for title in titles}))
        self.tabs.tabBarClicked.connect(lambda: self.configure(finding=""))
        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter")
        self.filter.setMaximumWidth(self.fontMetrics().height() * 11)
        self.bind("filter", self.filter).textChanged.connect(lambda text: self.configure(filter=text))

        self.table, self.reader = ResultTable("Documents"), Reader()
        self.empty = Label(role="muted", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # Names in a series differ at their ends.
        self.table.row_chosen.connect(self._open_row)
        self.table.word_clicked.connect(self.workspace.choose_word)
        self.reader.text.word_clicked.connect(self.workspace.choose_word)
        self.reader.turned.connect(self._open)
        self.table.doubleClicked.connect(self._correct)
        self.table.selectionModel().selectionChanged.connect(self._offer_edits)
        self._leave, self._mend = (
            button("", self._leave_out, "link"),
            button("Correct…", self._correct, "link"),
        )
        left = column(
            self.table, self.empty, row(self._mend, self._leave, None, gap=0), stretch=self.table, gap=2
        )
        left.setStretchFactor(self.empty, 1)
        self._lists = split((wrap(left), 3), (self.reader, 2))
        self.findings = Findings(self._editable)
        self.findings.remedy_chosen.connect(self._remedy)
        self.findings.documents_chosen.connect(self._show_documents)
        self._back = button("All findings", lambda: self.configure(finding=""), "link")
        self._back.setIcon(icon("arrow-left"))
        self._finding = Label(wrap=True)
        self._crumb = wrap(row(self._back, self._finding, stretch=self._finding))
        tabs = row(self.tabs, None, self.filter)
        self.body.addLayout(column(top, tabs, self._crumb, (self.findings, 1), (self._lists, 1)))

    def refresh(self) -> None:
        corpus, settings, word = self.corpus, self.settings, self.workspace.word
        place = settings["document"], settings["page"], settings["position"]
        known = self._overview if self._overview and self._overview.corpus is corpus else None
        if self._overview and not known and place == self._place and (moved := self._carried(place)) != place:
            self._open(*moved[:2])
            return
        self._check(corpus)
        if settings["list"] == "Duplicates":  # A scene that was saved when they had a list of their own.
            self.configure(list=_HEALTH, finding="near-duplicates")
            return
        health = settings["list"] == _HEALTH
        finding = next(
            (each for each in self._findings or () if health and each.kind == settings["finding"]), None
        )
        wanted, ready = (settings["list"], settings["filter"], finding), self._listed if known else None

        def list_rows(summary: Overview) -> Listed:
            if health:
                return of_documents(summary, finding.documents.tolist() if finding else [])
            return LISTS.get(wanted[0], LISTS["Documents"])(summary)

        def work(progress: Progress) -> tuple[Overview, Listed, Page, str]:
            summary = known or overview(corpus, progress)
            listed = ready[1] if ready and ready[0] == wanted else list_rows(summary).containing(wanted[1])
            found = corpus.find(word) if word else None
            return summary, listed, _page(corpus, *place), "" if found is None else corpus.vocabulary[found]

        def show(result: tuple[Overview, Listed, Page, str]) -> None:
            summary, listed, shown, marked = result
            moved, self._place = place != self._place, place
            if summary is not self._overview:
                self._show_overview(summary)
            if not self._listed or listed is not self._listed[1]:
                self._show_list(wanted[0], listed)
                moved = True
                if wanted[0] == "Undated" and listed.documents and shown.document not in listed.documents:
                    self._open(listed.documents[0])
            self._overview, self._listed = summary, (wanted, listed)
            cards = health and finding is None
            self.findings.setVisible(cards)
            self._lists.setVisible(not cards)
            self.filter.setEnabled(not cards)
            self._crumb.setVisible(finding is not None)
            self._finding.setText(finding.title if finding else "")
            self._alert.setVisible(bool(self._findings) and not health)
            self.reader.setVisible(wanted[0] != "Skipped" or place[2] is not None)
            self.reader.show_page(corpus.documents[shown.document], shown, marked, place[2])
            if moved and place[2] is not None:
                self.reader.text.centre(place[2])
            if moved and listed.documents and shown.document in listed.documents:
                self.table.select(listed.documents.index(shown.document))
            self._offer_edits()

        self.run(work, show)

    def methods(self) -> Callable[[Progress], str]:
        corpus = self.corpus
        return lambda progress: f"{about_corpus(corpus)} We explored it in {program()}."

    def _check(self, corpus: Corpus) -> None:
        """Run the health check beside the page's own job, since it takes far longer."""
        if corpus is self._checking:
            return

        def done(findings: list[Finding]) -> None:
            self._findings = findings
            self.findings.set_findings(findings)
            self.tabs.set_title(_HEALTH, _HEALTH, len(findings))
            self._alert.setText(f"{counted(len(findings), 'thing')} to check")
            self.invalidate()

        self._checking, self._findings = corpus, None
        self.findings.explain("Checking the corpus…")
        self.tabs.setTabText(2, f"{_HEALTH} (…)")
        self.jobs.submit(
            partial(check_health, corpus),
            done,
            failed=lambda error: self.findings.explain(str(error)),
            key=self,
            owner=self,
        )

    def _show_documents(self, finding: Finding) -> None:
        self.configure(finding=finding.kind, filter="")
        self._open(int(finding.documents[0]))

    def _remedy(self, finding: Finding) -> None:
        if self._checking and finding.remedy:
            change = partial(remedied, finding, self._checking)
            edit(self.workspace, self.jobs, self._checking, change, f"Done: {finding.remedy.label}")

    def _carried(self, place: tuple[int, int, int | None]) -> tuple[int, int, int | None]:
        """Return the place in the chosen corpus that follows from one in the corpus that was on show."""
        then, now, shown = cast(Overview, self._overview).corpus, self.corpus, self.reader.text.page
        if shown is None or self.workspace.latest(then) is not now:
            return 0, 0, None
        if now.text is then.text and now.multiplicity[shown.document]:
            return place
        # After a document is left out, the reader goes on to the next.
        later = renumbered(then, now, then.selection[then.selection >= shown.document][:1000].tolist())
        return min(later.values(), default=int(now.selection[-1])), 0, None

    def _chosen(self) -> list[int]:
        """Return the documents whose rows are selected, or else the one in the reader if it is listed."""
        listed, shown = self._listed[1].documents or [] if self._listed else [], self.reader.text.page
        order = cast(Rows, self.table.model()).order
        numbers = [listed[order[place]] for place in self.table.selected_places()] if listed else []
        return sorted(numbers) or ([shown.document] if shown and shown.document in listed else [])

    def _offer_edits(self) -> None:
        if self._overview is None or self._listed is None:
            return
        count = len(self._chosen())
        self._leave.setText(f"Leave out {counted(count, 'document') if count > 1 else 'this document'}")
        self._leave.setVisible(self._editable and 0 < count < len(self._overview.corpus.selection))
        self._mend.setVisible(self._editable and count > 0)

    def _correct(self, cell: QModelIndex | None = None) -> None:
        if self._editable and self._overview and self._listed and (numbers := self._chosen()):
            listed, corpus = self._listed[1], self._overview.corpus
            field = "" if cell is None else listed.field_at(cell.column())
            CorrectionDialog(self.workspace, self.jobs, corpus, numbers, listed.fields, field, self).open()

    def _leave_out(self) -> None:
        if self._overview and self._listed:
            leave(self.workspace, self.jobs, self._overview.corpus, self._chosen())

    def _open_row(self, row: int) -> None:
        if self._listed and (documents := self._listed[1].documents):
            self._open(documents[row])

    def _open(self, document: int, number: int = 0) -> None:
        self.configure(document=document, page=number, position=None)

    def _show_list(self, title: str, listed: Listed) -> None:
        if title != self.table.accessibleName():
            self.table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.table.setAccessibleName(title)
        self.table.set_rows(listed.rows, listed.columns)
        self.table.setVisible(bool(listed.rows))
        self.empty.say("" if listed.rows else listed.empty)

    def _show_overview(self, summary: Overview) -> None:
        corpus, years = summary.corpus, summary.years
        period = (
            f", {years[0]}–{years[-1]}" if len(years) > 1 else f", {years[0]}" if len(years) else ", undated"
        )
        period += f" ({len(summary.undated):,} undated)" if len(years) and len(summary.undated) else ""
        self.name.setText(corpus.name)
        self.facts.setText(
            f"{counted(len(corpus.selection), 'document')}{period}\n"
            f"{counted(corpus.size, 'token')} in {counted(summary.sentences, 'sentence')}\n"
            f"{counted(summary.distinct_words, 'distinct word')}"
        )
        part = f"The documents {short(about_conditions(corpus.where), 160)}" if corpus.where else ""
        self._options.say("\n".join(filter(None, [part, _unusual(corpus.options)])))
        self.name.setToolTip(plain_tip(corpus.credit))
        self.plot.setMaximumHeight(self.fontMetrics().height() * 9)
        self.plot.setVisible(len(years) > 1)
        if len(years) > 1:
            width = max(0.8 * np.diff(years).min(), (years[-1] - years[0]) / 250)
            self._bars.setOpts(
                x=years, height=summary.tokens_by_year, width=width, brush=category(0), pen=pg.mkPen(None)
            )
            self.plot.setRange(
                xRange=(years[0] - width, years[-1] + width),
                yRange=(0, summary.tokens_by_year.max()),
                padding=0.01,
            )
        for title, count in (("Undated", len(summary.undated)), ("Skipped", len(corpus.skipped))):
            self.tabs.set_title(title, title, count)


def _whole_numbers(spelling: str, ticks: list[float], *_: object) -> list[str]:
    return [format(tick, spelling) if tick == round(tick) else "" for tick in ticks]


def _unusual(options: TextOptions) -> str:
    """Name the text options that differ from the defaults."""
    said = []
    for setting in options.describe():
        if (value := getattr(options, setting.name)) != setting.default:
            said.append(setting.label if value is True else f"{setting.label}: {str(value or 'no')[:40]}")
    return " · ".join(said)


def _page(corpus: Corpus, document: int, number: int, position: int | None) -> Page:
    if position is not None and 0 <= position < len(corpus.text.tokens):
        return page_at(corpus, position)
    present = 0 <= document < len(corpus.documents) and corpus.multiplicity[document]
    return page(corpus, document if present else int(corpus.selection[0]), number)
