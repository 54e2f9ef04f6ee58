"""Words plotted along two directions of meaning, and the test of whether two groups differ along one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QCheckBox, QComboBox

from lexiscope.state.workspace import Json, Topic
from lexiscope.views.base import View
from lexiscope.views.map.axis_dialog import AxisDialog
from lexiscope.views.map.scope import Scope, ScopeControl
from lexiscope.widgets.basics import Label, choice, column, fill, icon_button, row, wrap
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope.widgets.word_map import Colouring, Groups, Mark, Ramp, WordMap
from lexiscope.widgets.word_picker import WordPicker
from lexiscope.widgets.wording import not_found, short
from lexiscope_engine.analysis.maps.axes import Axis, make_axis, preset_axes, preset_lists
from lexiscope_engine.analysis.maps.weat import MAX_GROUP, Association, association
from lexiscope_engine.analysis.maps.word_map import Words
from lexiscope_engine.analysis.words.word_lists import look_up, split_words
from lexiscope_engine.compute.arrays import Floats
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.paragraphs.maps import about_association, about_axis, association_figures
from lexiscope_engine.paragraphs.models import about_model
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import quoted

_AT_EACH_END = 30
_STRAYS = 0.1
"""The share of an axis's own words that may fall on the wrong side of it without a warning."""
_TEST_HELP = "WEAT: do two groups of words lean to different ends of the horizontal axis?"


@dataclass(frozen=True)
class _Chart:
    axes: list[Axis]
    chosen: Words
    points: Floats
    colours: Colouring
    marks: list[Mark]
    caption: str
    how: str
    """The end of the methods paragraph."""
    verdict: str = ""


def _points(model: Embedding, axes: list[Axis], chosen: Words) -> Floats:
    return chosen.cosines(model, np.array([axis.direction for axis in axes])).T


def _suits(model: Embedding, preset: str) -> bool:
    """A corpus in another language may hold a few English words, which would make an axis of nothing."""
    try:
        make_axis(model, preset, preset_axes()[preset])
    except LexiscopeError:
        return False
    return model.corpus is None or model.corpus.options.language == "English"


def _notes(axes: list[Axis]) -> str:
    origins = [
        f"{axis.name} uses {len({*axis.low, *axis.high})} words"
        + f" ({len(axis.missing)} more not in this model)" * bool(axis.missing)
        for axis in {axis.name: axis for axis in axes}.values()
    ]
    presets = " A language model chose the presets’ words." * any(axis.name in preset_axes() for axis in axes)
    return f"Scores are cosines. {'; '.join(origins)}.{presets}"


def _doubts(axes: list[Axis]) -> str:
    doubts = {
        axis.name: f"{axis.name} puts {len(axis.misplaced)} of its own {len({*axis.low, *axis.high})} "
        f"words on the wrong side of zero: {quoted(axis.misplaced, 5)}."
        for axis in axes
        if len(axis.misplaced) > _STRAYS * len({*axis.low, *axis.high})
    }
    return " ".join([*doubts.values(), "Read the places of other words with care."]) if doubts else ""


def _chart(model: Embedding, axes: list[Axis], scope: Scope, word: str) -> _Chart:
    chosen, marks = scope.words(model), []
    points = _points(model, axes, chosen)
    # The user's own list is the whole picture, so a word from elsewhere is not added to it.
    if (found := model.find(word)) is not None and (found in chosen.rows or not scope.listed):
        word, place = model.vocabulary[found], _points(model, axes, Words.of(model, np.array([found])))[0]
        marks = [Mark(chosen.index.get(word, place), word, "chosen", hollow=word not in chosen.index)]
    colours = Ramp.about_zero(points[:, 0])
    how = f"We placed {scope.about(chosen)} by their cosines with the axes."
    return _Chart(axes, chosen, points, colours, marks, f"{_notes(axes)} {not_found(chosen.missing)}", how)


def _test(model: Embedding, axes: list[Axis], groups: list[str]) -> _Chart:
    (first, lost), (second, more) = (look_up(split_words(text), model.row, MAX_GROUP) for text in groups)
    result = association(model, np.array(first), np.array(second), axes[0].high, axes[0].low)
    chosen = Words.of(model, np.array(first + second))
    colours = Groups(
        np.repeat([0, 1], [len(first), len(second)]),
        [f"Group {n + 1}: {chosen.words[at]}…" for n, at in enumerate((0, len(first)))],
    )
    caption = " ".join([_notes(axes), *lost, *more])
    how = about_association(result, axes[0], chosen.words[: len(first)], chosen.words[len(first) :])
    points = _points(model, axes, chosen)
    return _Chart(axes, chosen, points, colours, [], caption, how, _verdict(result, axes[0]))


def _verdict(result: Association, axis: Axis) -> str:
    towards = axis.ends[result.effect_size > 0]
    reading = (
        f"Group 1 leans further towards “{towards}” than group 2 does."
        if result.p < 0.05
        else "Chance could explain the difference between the groups."
    )
    return f"{reading} {association_figures(result)}"


class AxesView(View):
    follows = Topic.MODEL | Topic.WORD | Topic.COLLECTIONS
    defaults: ClassVar[Json] = {
        "across": "Valence",
        "up": "Dominance",
        "scope": "top:2000",
        "words": "",
        "testing": False,
        "first": "friend, health, freedom, peace, gift, honest, home, justice",
        "second": "enemy, disease, prison, war, debt, fraud, crime, violence",
    }

    def build(self) -> None:
        self._boxes = {"across": self._axis_control("Across", "across"), "up": self._axis_control("Up", "up")}
        self.scope = ScopeControl(self)
        self.control("", "testing", QCheckBox("Association test"), _TEST_HELP)
        groups = column(gap=6)
        for title, name in (("Group 1", "first"), ("Group 2", "second")):
            picker = self.bind(name, WordPicker(self.workspace, self.jobs, "words to compare"))
            picker.setAccessibleName(title)
            presets = choice(
                {"": "Preset…"} | {", ".join(words): each for each, words in preset_lists().items()}
            )
            presets.setAccessibleName(f"Presets for {title.lower()}")
            presets.activated.connect(partial(self._take_preset, name, presets))
            groups.addLayout(row(Label(title, "muted"), picker, presets, stretch=picker))
        self._groups = self.add_inputs(wrap(groups))
        self._groups.hide()

        self.map = WordMap("Words on two axes", "x", "y")
        self.map.word_clicked.connect(self.workspace.choose_word)
        let_go = partial(self.workspace.choose_word, "")
        QShortcut(Qt.Key.Key_Escape, self.map, let_go, context=Qt.ShortcutContext.WidgetShortcut)
        self.ends = [ResultTable(f"Words at the ends, {way}") for way in self._boxes]
        for table in self.ends:
            table.word_clicked.connect(self.workspace.choose_word)
        self._side = wrap(column(*self.ends))
        self.verdict, self.caption = Label(wrap=True), Label(role="muted", wrap=True)
        self.verdict.setAccessibleName("Result of the test")
        self.doubts = Label(role="error", wrap=True)
        self.body.addWidget(self.verdict)
        self.body.addLayout(row((self.map, 2), (self._side, 1)), 1)
        self.body.addWidget(self.doubts)
        self.body.addWidget(self.caption)

    @property
    def busy(self) -> bool:
        return super().busy or self.map.moving

    def refresh(self) -> None:
        model, word, settings = self.model, self.workspace.word, self.settings
        definitions = self.workspace.axes
        names = [settings[way] if settings[way] in definitions else self.defaults[way] for way in self._boxes]
        for box, name in zip(self._boxes.values(), names, strict=True):
            fill(box, {name: short(name, 12) for name in definitions} | {"": "New axis…"}, name)
        self._groups.setVisible(settings["testing"])
        self.scope.offer(not settings["testing"])
        for way, name in zip(self._boxes, names, strict=True):
            if name in preset_axes() and not _suits(model, name):
                action = f"Make the axis that runs {way}…", partial(self._edit, way, new=True)
                self.panel.explain(f"This model lacks the English words of “{name}”.", action)
                return
        if settings["testing"]:
            draw = partial(_test, groups=[settings["first"], settings["second"]])
        else:
            draw = partial(_chart, scope=self.scope.refresh(), word=word)
        self.run(
            lambda progress: draw(model, [make_axis(model, name, definitions[name]) for name in names]),
            self._show,
        )

    def methods(self) -> Callable[[Progress], str]:
        model, chart, definitions = self.model, self.panel.result, self.workspace.axes
        axes = {axis.name: about_axis(model, axis, definitions[axis.name]) for axis in chart.axes}
        return lambda progress: " ".join([about_model(model), *axes.values(), chart.how])

    def _axis_control(self, label: str, setting: str) -> QComboBox:
        box = choice([])
        box.setAccessibleName(label)
        box.activated.connect(lambda: self._choose(setting))
        edit = icon_button(
            "pencil-outline", f"Edit the axis that runs {setting}", lambda: self._edit(setting)
        )
        self.controls.add(label, wrap(row(box, edit, gap=0)))
        return box

    def _take_preset(self, setting: str, presets: QComboBox, index: int) -> None:
        if index:
            with self.workspace.undoable("taking the preset words"):
                self.configure(**{setting: presets.currentData()})
        presets.setCurrentIndex(0)

    def _choose(self, setting: str) -> None:
        if name := self._boxes[setting].currentData():
            self.configure(**{setting: name})
        else:
            self._edit(setting)
            self.invalidate()

    def _edit(self, setting: str, new: bool = False) -> None:
        AxisDialog(self, setting, "" if new else self._boxes[setting].currentData()).open()

    def _show(self, chart: _Chart) -> None:
        words, points = chart.chosen.words, chart.points
        titles = [
            f"{short(axis.ends[0])}  ←  {short(axis.name)}  →  {short(axis.ends[1])}" for axis in chart.axes
        ]
        self.map.set_axis_titles(*titles)

        def hover(point: int) -> str:
            scores = (
                f"{axis.name} {score:+.2f}" for axis, score in zip(chart.axes, points[point], strict=True)
            )
            return "\n".join([words[point], *scores])

        self.map.set_points(
            points, words, chart.colours, hover=hover, animate=words == self.map.picture.labels
        )
        self.map.set_marks(chart.marks)
        self.caption.setText(chart.caption)
        self.doubts.say(_doubts(chart.axes))
        self.verdict.say(chart.verdict)
        self._side.setVisible(not chart.verdict)
        self._side.setMaximumWidth(self.fontMetrics().height() * 17)
        for table, axis, scores in zip(self.ends, chart.axes, points.T, strict=True):
            about = f"The lowest or highest on {axis.name}, apart from the words that define it."
            ends = zip(*axis.extremes(chart.chosen, scores, _AT_EACH_END), strict=True)
            table.set_rows(
                [[Cell(words[point], tip=hover(point)) for point in pair] for pair in ends],
                [Column(f"Most “{short(end, 9)}”", "word", help=about, stretch=True) for end in axis.ends],
            )
