"""Words followed against word lists or along axes, with tests and the lines behind each point."""

from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from lexiscope.state.links import show_lines
from lexiscope.state.workspace import Json, Workspace
from lexiscope.views.base import View
from lexiscope.views.change.counted_lines import SHOWN, CountedLines, WithLines
from lexiscope.views.change.course_figure import CourseFigure, course_colour, course_names
from lexiscope.views.change.frequency import FrequencyFigure, WordFrequency
from lexiscope.views.change.study import Study
from lexiscope.widgets.basics import Label, button, choice, column, plain_tip, row, wrap
from lexiscope.widgets.choosers import MenuButton
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope.widgets.word_picker import WordPicker
from lexiscope.widgets.wording import signed
from lexiscope_engine.analysis.change.slices import FEWEST_WITNESSES
from lexiscope_engine.analysis.change.story import story
from lexiscope_engine.analysis.discourse.concepts import Saved, split_lines
from lexiscope_engine.analysis.discourse.courses import Courses, members, track_concepts, track_in_series
from lexiscope_engine.analysis.discourse.jackknife import FEWEST_USES
from lexiscope_engine.analysis.maps.axes import preset_axes
from lexiscope_engine.analysis.texts.passages import Passage
from lexiscope_engine.curation.fields import YEAR
from lexiscope_engine.paragraphs.concepts import about_courses, about_frequency
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted, probability

_FOLLOW = "Leave it empty for the chosen word.\nwar + battl*  one line for them all\nwar, peace  a line each"
_COMPARE = "army + navy  a list, as one line\narmy, navy  a line each\nbad + evil : good + kind  an axis"
_EVENT = "A date, such as 2020-03-14. It is marked, and the texts before it are tested against the rest."
_TESTS = [
    Column("Line", stretch=True),
    Column("Where", help="The later periods less the earlier ones, or a group less the rest."),
    Column("Difference", "number", "+z.3f"),
    Column("95% interval", "number"),
    Column(
        "p-value",
        "number",
        help="Without a date, the clearest split is shown, and the figures allow for the choice.",
    ),
]


def saved_concepts(workspace: Workspace) -> Saved:
    return workspace.axes | workspace.collection("word_lists")


class ConceptsPanel(QWidget):
    """For a page whose defaults include this class's."""

    defaults: ClassVar[Json] = {"followed": "", "others": "", "event": "", "point": [], "trend": "meaning"}

    def __init__(self, view: View) -> None:
        super().__init__()
        self.view, self.panel = view, JobPanel(view.workspace, view.jobs)
        self._boxes = {
            "followed": WordPicker(view.workspace, view.jobs),
            "others": WordPicker(view.workspace, view.jobs),
            "event": QLineEdit(placeholderText="a date"),
        }
        labels = [Label(title, "muted") for title in ("Follow", "Compare with", "Event")]
        for (name, box), label, tip in zip(
            self._boxes.items(), labels, (_FOLLOW, _COMPARE, _EVENT), strict=True
        ):
            view.bind(name, box).setAccessibleName(label.text())
            box.setToolTip(plain_tip(tip))
        followed, others, event = self._boxes.values()
        event.setFixedWidth(self.fontMetrics().horizontalAdvance("0000-00-00") + 20)
        self._event, self._lists = (
            wrap(row(labels[2], event, gap=6)),
            MenuButton("Lists", self._offer_saved, "Lists and axes"),
        )
        inputs = row(labels[0], (followed, 2), labels[1], (others, 4), self._lists, self._event, gap=6)

        self.figure, self.lines = CourseFigure(), CountedLines(view)
        self.tests, self.note = ResultTable("Tests of the difference", _TESTS), Label(role="muted", wrap=True)
        self.figure.point_chosen.connect(lambda *point: view.configure(point=list(point)))
        self.tests.row_chosen.connect(
            lambda course: view.configure(point=[course, *view.settings["point"][1:]])
        )
        main = wrap(column(self.figure, self.tests, self.note, stretch=self.figure, gap=4))
        self.panel.body.addWidget(WithLines(main, self.lines))

        self._trend = view.bind("trend", choice({"meaning": "Meaning", "frequency": "Frequency"}))
        self._trend.setAccessibleName("Trend")
        self._inputs, self.frequency = wrap(inputs), FrequencyFigure()
        self._rates = JobPanel(view.workspace, view.jobs)
        self._rates.body.addWidget(self.frequency)
        self._rates.body.addLayout(row(button("Counts and lines", self._open_counts, "link"), None))
        self._rates.hide()
        top = row(self._trend, self._inputs, stretch=self._inputs, gap=12)
        top.setAlignment(self._trend, Qt.AlignmentFlag.AlignLeft)
        self.setLayout(column(top, (self.panel, 1), (self._rates, 1)))

    def display(self, study: Study, word: str) -> None:
        settings, saved, slicing = self.view.settings, saved_concepts(self.view.workspace), study.slicing
        dated = slicing is not None and slicing.ordered
        words, others, event = (
            settings["followed"].strip() or word,
            settings["others"],
            settings["event"] * dated,
        )
        counting = slicing is not None and settings["trend"] == "frequency"
        self._trend.setVisible(slicing is not None)
        for widget, shown in (
            (self._inputs, not counting),
            (self.panel, not counting),
            (self._rates, counting),
        ):
            widget.setVisible(shown)
        if counting:
            self._rates.recall((study, word), partial(WordFrequency.of, study, word), self.frequency.display)
            return
        self._event.setVisible(dated)
        for box in self._boxes.values():
            if not box.hasFocus():
                box.setCursorPosition(0)
        self._boxes["followed"].setPlaceholderText(word)

        def work(progress: Progress) -> Courses:
            if slicing is not None:
                return track_concepts(
                    slicing, words, others, progress, event=event, model=study.request.lender, saved=saved
                )
            series, against = study.series("", progress), others
            if not split_lines(against):
                told = story(series, word, progress)
                against = [each[0].word for each in (told.lost, told.gained) if each] or told.landmarks[:2]
            return track_in_series(series, words, against, saved)

        self.panel.recall((study, words, others, event, saved), work, self._show, self._open)

    def methods(self) -> str:
        """Return the sentences that follow those on the corpus and its slices."""
        return (
            about_courses(self.panel.result)
            if self._rates.isHidden()
            else about_frequency(self._rates.result.word)
        )

    def _open_counts(self) -> None:
        word, slicing = self._rates.result[:2]
        show_lines(self.view.workspace, query=word, counts=slicing.field or YEAR)

    def _offer_saved(self) -> None:
        lines, presets = (
            split_lines(self.view.settings["others"], saved_concepts(self.view.workspace)),
            preset_axes(),
        )
        names = sorted(saved_concepts(self.view.workspace), key=lambda name: name in presets)
        self._lists.add_ticks(names, lines, lambda ticked: self.view.configure(others=", ".join(ticked)))

    def _show(self, found: Courses) -> None:
        self.figure.display(found)
        if not self.view.settings["others"].strip():
            self._boxes["others"].setPlaceholderText(
                ", ".join(dict.fromkeys(each.concept.name for each in found))
            )
        rows = []
        for number, (name, course) in enumerate(zip(course_names(found), found, strict=True)):
            figures: list[object] = ["too little data", None, None, None]
            if test := course.test:
                interval = signed(f"{test.low:+.3f}") + " to " + signed(f"{test.high:+.3f}")
                figures = [
                    test.where,
                    test.difference,
                    interval,
                    Cell(test.p, probability(test.p).removeprefix("= ")),
                ]
            rows.append([Cell(name, colour=course_colour(number)), *figures])
        self.tests.set_rows(rows)
        self.tests.fit_height(7)
        self.tests.setVisible(found.slicing is not None and not found.suggested)
        self.lines.setVisible(found.slicing is not None)
        notes = list(found.notes)
        if found.slicing is None:
            notes.append("Bands and tests need the texts.")
        elif any(
            np.isnan(point.low) and tokens
            for each in found
            for point, tokens in zip(each.points, found.slicing.tokens.tolist(), strict=True)
        ):
            many = found.slicing.witnesses().noun[1]
            notes.append(f"A point needs {FEWEST_USES} uses, and its band {FEWEST_WITNESSES} {many}.")
        notes += [
            "These words were picked for differing most, so there is no test. Type your own."
        ] * found.suggested
        self.note.say(" ".join(notes))
        self._open(found)

    def _open(self, found: Courses) -> None:
        if (slicing := found.slicing) is None:
            return
        asked = self.view.settings["point"]
        line = asked[0] if asked and asked[0] < len(found.courses) else 0
        course = found.courses[line]
        used = [number for number, point in enumerate(course.points) if point.uses] or [0]
        number = asked[1] if asked[1:] and asked[1] < len(slicing) else used[-1]
        point, words = course.points[number], members(course.words, saved_concepts(self.view.workspace))
        self.figure.point_at(line, number)
        self.tests.select(line)

        def find(progress: Progress) -> list[Passage]:
            uses = found.evidence(course, number, SHOWN, progress)
            return [uses.passage(match, 12) for match in range(len(uses))]

        sources = counted(point.witnesses or 0, *slicing.witnesses().noun)
        figures = f"{counted(point.uses or 0, 'use')}, in {sources}."
        if not np.isnan(point.cosine):
            cosine, low, high = (signed(f"{each:z.2f}") for each in point[1:4])
            figures += f" Cosine {cosine}." if np.isnan(point.low) else f" Cosine {cosine} ({low} to {high})."
        figures += f" The nearest to “{course.concept.name}” come first." * bool(point.uses)
        one_search = len(words) == 1 or not any(" " in word or "/" in word for word in words)
        search = {"query": "|".join(words)} if one_search else {}
        self.lines.look_up(slicing, number, (f"“{course.words}”", figures), search, find)
