"""The sentences of one sense, which can be searched and ticked."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QUrl, Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from lexiscope.views.base import View
from lexiscope.views.change.sense_figure import about_share
from lexiscope.views.change.sense_query import SensesBySlice
from lexiscope.views.change.sentences import TypicalSentences
from lexiscope.widgets.basics import Label, button, choice, column, row
from lexiscope.widgets.choosers import MenuButton
from lexiscope.widgets.elided import ElidedLabel
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.theme import theme
from lexiscope.widgets.wording import short
from lexiscope_engine.analysis.change.corrections import Corrections
from lexiscope_engine.analysis.change.senses import WordSenses
from lexiscope_engine.analysis.texts.passages import Passage
from lexiscope_engine.compute.arrays import Ints
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted

_AT_ONCE, _REACH = 25, 16
_ORDERS = {"typical": "Typical", "doubtful": "Doubtful", "date": "By date"}
_TICK = "tick:"


class _TickedSentences(TypicalSentences):
    ticked_changed = Signal()
    more_wanted = Signal()

    def __init__(self, view: View) -> None:
        self.uses: list[int] = []
        self.ticked: list[int] = []
        """Numbers of uses. They stay ticked across senses and searches, to gather examples."""
        self.placed: list[bool] = []
        self.left = 0
        super().__init__(view.workspace)
        self.setAccessibleName("Sentences of the sense")

    def lead(self, number: int) -> str:
        ticked = self.uses[number] in self.ticked
        colour = theme.colours.accent if ticked else theme.colours.muted
        style = f"text-decoration:none; font-size:large; color:{colour}"
        yours = "<i title='You placed this sentence.'>yours</i> " * self.placed[number]
        return f"<a href='{_TICK}{number}' style='{style}'>{'☑' if ticked else '☐'}&nbsp;</a>{yours}"

    def trail(self, number: int) -> str:
        more = f"<br><br><a href='more' style='text-decoration:none'>More ({self.left:,} left)</a>"
        return super().trail(number) + more * (number == len(self.uses) - 1 and self.left > 0)

    def follow(self, link: QUrl) -> None:
        if (target := link.toString()) == "more":
            self.more_wanted.emit()
        elif target.startswith(_TICK):
            use = self.uses[int(target.removeprefix(_TICK))]
            self.ticked = (
                [each for each in self.ticked if each != use] if use in self.ticked else [*self.ticked, use]
            )
            self.redraw()
            self.ticked_changed.emit()
        else:
            super().follow(link)


class SenseSentences(QWidget):
    corrected = Signal(object)
    """Carries a function from the senses to their corrections."""
    widened = Signal()
    """The user wants the sentences of every slice."""

    def __init__(self, view: View) -> None:
        super().__init__()
        self._shown: tuple[SensesBySlice, int, int | None] | None = None
        self._count = _AT_ONCE
        self.heading, self.figures = ElidedLabel("heading"), Label(role="muted", wrap=True)
        self._all = button("All slices", self.widened.emit, "link")
        self.order, self.search = (
            choice(_ORDERS),
            QLineEdit(placeholderText="With the word…", clearButtonEnabled=True),
        )
        self.order.setAccessibleName("Order of sentences")
        self.search.setAccessibleName("Sentences with the word")
        self.order.currentIndexChanged.connect(lambda: self._list(_AT_ONCE))
        self.search.textChanged.connect(lambda: self._list(_AT_ONCE))
        self.list, self.panel = _TickedSentences(view), JobPanel(view.workspace, view.jobs)
        self.list.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.list.more_wanted.connect(lambda: self._list(self._count + _AT_ONCE))
        self.list.ticked_changed.connect(self._count_ticks)
        self.panel.body.addWidget(self.list)
        self.move_to = MenuButton("Move to", self._offer_senses)
        self._untick = button("Untick", self._clear_ticks, "link")
        self.setLayout(
            column(
                row(self.heading, self._all, stretch=self.heading),
                self.figures,
                row(self.order, self.search, gap=6),
                (self.panel, 1),
                row(self.move_to, self._untick, None),
                gap=4,
            )
        )

    def display(self, told: SensesBySlice, sense: int, place: int | None) -> None:
        if self._shown and self._shown[0] is told and self._shown[1:] == (sense, place):
            return
        if not self._shown or self._shown[0].found is not told.found:
            self._clear_ticks()
        if self._shown and self._shown[0].found.word != told.found.word:
            self._shown = None
            self.search.clear()
        self._shown = told, sense, place
        self.heading.setText(told.found.senses[sense - 1].name)
        self._all.setVisible(place is not None)
        self._list(_AT_ONCE)

    def _list(self, count: int) -> None:
        if self._shown is None:
            return
        (told, sense, place), order, typed = self._shown, self.order.currentData(), self.search.text().strip()
        more, self._count = count > _AT_ONCE, count

        def work(progress: Progress) -> tuple[Ints, list[Passage]]:
            uses = _ordered(told.found, told.found.having(told.members(sense, place), typed, _REACH), order)
            return uses, [told.found.passage(use, _REACH) for use in uses[:count]]

        def show(found: tuple[Ints, list[Passage]]) -> None:
            uses, passages = found
            if place is None or typed:
                where = "" if place is None else f" in {told.slicing.names[place]}"
                self.figures.setText(
                    counted(len(uses), "use") + where + f" with “{short(typed)}”" * bool(typed)
                )
            else:
                self.figures.setText(
                    f"{told.slicing.names[place]}, {about_share(told.of(sense)[place], told)}"
                )
            self.list.uses, self.list.left = uses[:count].tolist(), len(uses) - len(passages)
            self.list.placed = told.found.placed[uses[:count]].tolist()
            scrolled = self.list.verticalScrollBar().value() * more
            self.list.set_passages(passages)
            self.list.verticalScrollBar().setValue(scrolled)

        self.panel.run(work, show)

    def _clear_ticks(self) -> None:
        self.list.ticked = []
        self.list.redraw()
        self._count_ticks()

    def _count_ticks(self) -> None:
        ticked = len(self.list.ticked)
        self.move_to.setText(
            f"Move {counted(ticked, 'sentence')} to" if ticked else "Tick sentences to move them"
        )
        self.move_to.setEnabled(bool(ticked))
        self._untick.setVisible(bool(ticked))

    def _offer_senses(self) -> None:
        uses = list(self.list.ticked)

        def offer(title: str, correct: Callable[[WordSenses], Corrections]) -> None:
            self.move_to.add_action(title, lambda: self.corrected.emit(correct))

        for sense in self._shown[0].found if self._shown else ():
            offer(short(sense.name, 40), lambda found, to=sense.number: found.moved(uses, to))  # type: ignore[misc]
        self.move_to.menu().addSeparator()
        offer("A new sense", lambda found: found.seeded(uses))


def _ordered(found: WordSenses, uses: Ints, order: str) -> Ints:
    if order == "date":
        documents, places = np.unique(found.uses.documents[uses], return_inverse=True)
        dated = [found.uses.corpus.documents[each] for each in documents]
        days = np.array(
            [(each.year or 0) * 10_000 + (each.month or 0) * 100 + (each.day or 0) for each in dated]
        )
        return np.asarray(uses[np.argsort(days[places], kind="stable")])
    return found.typical(uses) if order == "typical" else uses[np.argsort(found.clarity[uses], kind="stable")]
