"""The sentences behind a figure of one slice, and the way to all of them in the concordance."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from lexiscope.state.links import show_lines
from lexiscope.state.workspace import Json
from lexiscope.views.base import View
from lexiscope.views.change.sentences import TypicalSentences
from lexiscope.widgets.basics import Label, button, column, row
from lexiscope.widgets.job_panel import JobPanel
from lexiscope_engine.analysis.change.slices import Slicing
from lexiscope_engine.analysis.texts.passages import Passage
from lexiscope_engine.progress import Progress

SHOWN = 30


class CountedLines(JobPanel):
    def __init__(self, view: View) -> None:
        super().__init__(view.workspace, view.jobs)
        self._asked_for: tuple[Slicing, int, Json] | None = None
        self.heading, self.figures = Label(role="heading", wrap=True), Label(role="muted", wrap=True)
        self.sentences = TypicalSentences(view.workspace)
        self.sentences.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._all = button("All lines", self._open, "link")
        top = row(self.heading, self._all, stretch=self.heading)
        self.body.addLayout(column(top, self.figures, self.sentences, stretch=self.sentences, gap=3))

    def look_up(
        self,
        slicing: Slicing,
        number: int,
        words: tuple[str, str],
        search: Json,
        find: Callable[[Progress], list[Passage]],
    ) -> None:
        """Show the heading and figures in `words`, over what `find` returns for one slice.

        `search` has the settings with which the concordance finds the same lines, if it can.
        """

        def show(passages: list[Passage]) -> None:
            self._asked_for = slicing, number, search
            self.heading.setText(words[0])
            self.figures.setText(words[1])
            self._all.setVisible(bool(search and passages))
            self.sentences.display(slicing, [passages * (each == number) for each in range(len(slicing))])

        self.recall((slicing, number, words, search), find, show)

    def _open(self) -> None:
        if self._asked_for is None:
            return
        (slicing, number, search), workspace = self._asked_for, self._workspace
        if slicing.ordered:
            limits: Json = dict(zip(("first", "last"), slicing.periods[number].ends, strict=True))
        else:
            limits = {"field": slicing.field, "value": slicing.names[number]}
        if not slicing.ordered and not slicing.field:
            workspace.choose(next(each for each in workspace.corpora if each.name == slicing.names[number]))
        show_lines(workspace, **limits | search)


class WithLines(QSplitter):
    """Sets the lines beside a table or a figure or, in a narrow place, below it."""

    def __init__(self, main: QWidget, lines: QWidget) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self.addWidget(main)
        self.addWidget(lines)
        self._beside: bool | None = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        beside = self.width() > 38 * self.fontMetrics().height()
        if beside != self._beside and (lines := self.widget(1)):
            self._beside = beside
            self.setOrientation(Qt.Orientation.Horizontal if beside else Qt.Orientation.Vertical)
            lines.setContentsMargins(12 * beside, 8 * (not beside), 0, 0)
            self.setSizes([7100, 2900])
