"""A lesson as a web page. Each scene is played off the screen, and the page holds what was seen."""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from html import escape
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QMetaMethod, QSize
from PySide6.QtWidgets import QComboBox, QLayout, QSlider, QSpinBox, QWidget

from lexiscope.lessons.board import Board
from lexiscope.lessons.lesson import EVERY_PART, Lesson, Scene, Slide
from lexiscope.lessons.markup import to_html
from lexiscope.lessons.offscreen import Waiting, in_job, light_colours, reporting, unseen_board
from lexiscope.lessons.picture import Picture
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.views.base import Need, View
from lexiscope.widgets.formula import Formula, typeset
from lexiscope.widgets.heat_map import HeatMap
from lexiscope.widgets.stepper import Stepper
from lexiscope.widgets.web.capture import capture
from lexiscope.widgets.web.credits import credits
from lexiscope.widgets.web.page import Exhibit, Frame, Section, WebPage, write_page
from lexiscope.widgets.web.pieces import Glyphs, Photo, Piece
from lexiscope.widgets.word_picker import WordPicker
from lexiscope_engine.errors import LexiscopeError

_BOARD = QSize(1120, 560)
_WHOLE_PAGE_HEIGHT = 760
_IN_A_ROW, _SPREAD = 24, 24
"""Of a long training, a page has so many steps on end, and so many from first to last."""
_MOST_OPTIONS = 13  # A transformer has twelve layers, and its input.
_MOST_CELLS = 200
_DRAWING = 0.7
"""The share of the time that goes on playing the scenes."""


class _Control(NamedTuple):
    widget: QWidget
    kind: Literal["steps", "slider", "choice"]
    settings: list[int]
    now: int
    set: Callable[[int], object]
    caption: Callable[[], str]


def web_page(
    lesson: Lesson, workspace: Workspace, jobs: Jobs, path: Path
) -> Generator[float, None, list[str]]:
    """Write a lesson, and return what was left out. Closing the generator leaves no file."""
    page, count = WebPage(lesson.title), len(lesson.scenes)
    with light_colours():
        for number, scene in enumerate(lesson.scenes):
            yield from reporting(
                _add_scene(page, scene.as_edited(), workspace, jobs), _DRAWING * number / count
            )
    return (yield from in_job(partial(write_page, page, path), jobs, _DRAWING))


def at_rest(board: Board, step: int) -> Iterator[None]:
    """Turn to a step, and yield until its figure is drawn and laid out."""
    board.setUpdatesEnabled(False)  # Nobody sees it.
    board.turn_to(step)
    whole = EVERY_PART in board.stage.slide.parts
    board.resize(_BOARD.width(), _WHOLE_PAGE_HEIGHT if whole else _BOARD.height())
    for _ in range(3):
        yield from _drawn(board)


def _drawn(board: Board) -> Iterator[None]:
    board.prepare()
    yield
    while board.busy and not board.prepare():
        yield
        while board.stage.jobs.active and board.busy:  # Much cheaper to ask than `prepare`.
            yield


def _add_scene(page: WebPage, scene: Scene, workspace: Workspace, jobs: Jobs) -> Waiting[None]:
    slides = scene.slides()
    asking = [slide.asking for slide in slides]
    section = Section(scene.title, [], partial(_words, slides), asking, scene.beside)
    page.sections.append(section)
    if not scene.has_figure:
        return
    with unseen_board(scene, workspace, jobs) as board:
        for step, slide in enumerate(slides):
            if step and (slide.state, slide.parts) == (slides[step - 1].state, slides[step - 1].parts):
                section.exhibits.append(section.exhibits[-1])
            elif not slide.parts:
                section.exhibits.append(Exhibit())
            else:
                yield from at_rest(board, step)
                section.exhibits.append((yield from _exhibit(board, page)))


def _words(slides: list[Slide], glyphs: Glyphs) -> str:
    def formula(latex: str, inline: bool) -> str:
        try:
            return glyphs.html(typeset(latex, inline))
        except LexiscopeError:
            return f"<code>{escape(latex)}</code>"

    written: list[str] = []
    for step, slide in enumerate(slides):
        for kind, markdown in slide.words[len(written) :]:
            html = f'<div class="{kind}" dir="auto">{to_html(markdown, formula)}</div>'
            if slide.answered:  # Where scripts do not run, this alone keeps an answer back.
                summary = "Show the answer" if kind == "answer" else "More"
                html = f"<details><summary>{summary}</summary>{html}</details>"
            written.append(f'<div data-step="{step}">{html}</div>')
    return "".join(written)


def _exhibit(board: Board, page: WebPage) -> Waiting[Exhibit]:
    stage, title = board.stage, board.scene.title
    view = stage.view
    if problem := stage.problem:
        page.cuts.append(f"“{title}” has no figure. {problem}")
        return Exhibit([Frame([f'<p class="muted">{escape(problem)}</p>'])])
    if view is None:
        return Exhibit([Frame([Photo(each.image) for each in stage.findChildren(Picture)])])
    exhibit = Exhibit(source=stage.source, model=stage.workspace.model if view.needs is Need.MODEL else None)
    if stage.source:
        page.credits += credits(view.key, stage.workspace.model, stage.workspace.corpus)
    page.credits += credits(view.key, None, None)
    if view.key == "analogy":
        exhibit.analogy = [each.text() for each in view.findChildren(WordPicker)[:3]]
    opened, table = stage.workspace.scene(), _explained_table(view)
    if table and table.grid.values.size > _MOST_CELLS:
        page.cuts.append(f"In “{title}”, only the first {_MOST_CELLS} cells open to their formulas.")
    control = _control(view, _MOST_CELLS // table.grid.values.size if table else _MOST_OPTIONS)
    if control is None:
        exhibit.frames.append((yield from _frame(board, view, None)))
    else:
        exhibit.control, exhibit.label = control.kind, control.widget.accessibleName()
        exhibit.shown = control.settings.index(control.now)
        for setting in control.settings:
            stage.workspace.restore(opened)
            if table:  # Opening its cells has left another one chosen.
                yield from _drawn(board)
            control.set(setting)
            yield from _drawn(board)
            exhibit.frames.append((yield from _frame(board, view, control)))
    stage.workspace.restore(opened)
    return exhibit


def _frame(board: Board, view: View, control: _Control | None) -> Waiting[Frame]:
    table, working = _explained_table(view), _working(view)
    pieces = capture(view, [control.widget] if control else [], table, working if table else None)
    frame = Frame(pieces, control.caption() if control else "")
    if table and working:
        grid = table.grid
        cells = [cell for cell in np.ndindex(grid.values.shape) if not grid.in_margin(*cell)]
        for row, column in cells[:_MOST_CELLS]:
            table.cell_chosen.emit(row, column)
            yield from _drawn(board)
            name: Piece = f'<p class="heading">{escape(grid.rows[row])}, {escape(grid.columns[column])}</p>'
            frame.workings[f"{row},{column}"] = [name, *capture(working)]
    return frame


def _explained_table(view: View) -> HeatMap | None:
    """Return the table on show whose chosen cell the view's formula explains."""
    for table in view.findChildren(HeatMap):
        chosen = table.isSignalConnected(QMetaMethod.fromSignal(table.cell_chosen))
        if chosen and table.isVisibleTo(view) and not table.editable and table.grid.values.size:
            return table if _working(view) else None
    return None


def _working(view: View) -> QLayout | None:
    """Return the layout that holds the view's formula, with the words that go with it."""
    formulas, layouts = view.findChildren(Formula), view.findChildren(QLayout)
    return next((layout for each in formulas for layout in layouts if layout.indexOf(each) >= 0), None)


def _control(view: View, most: int) -> _Control | None:
    """Return the one control that will work on the page. Each of its settings is drawn in advance."""
    for stepper in view.findChildren(Stepper):
        if stepper.isVisibleTo(view) and (last := (slider := stepper.slider).maximum()):
            now = slider.value()
            start = min(now, max(last - _IN_A_ROW, 0))
            spread = np.linspace(0, last, _SPREAD).round().astype(int).tolist()
            some = {*spread, *range(start, start + _IN_A_ROW + 1)}
            steps = [step for step in range(last + 1) if last < 100 or step in some]
            return _Control(stepper, "steps", steps, now, slider.setValue, stepper.caption.text)
    widgets: list[QWidget] = [each for each in view.controls.groups if each.isVisibleTo(view)]
    if view.needs is not Need.NOTHING or view.follows or len(widgets) > 3:
        widgets = []  # Another setting may mean minutes of work, or the scene is about none of them.
    widgets += [each for each in view.findChildren(QSlider) if each.isVisibleTo(view)]
    offered = filter(None, map(_as_control, reversed(widgets)))
    return next((each for each in offered if 1 < len(each.settings) <= min(most, _MOST_OPTIONS)), None)


def _as_control(widget: QWidget) -> _Control | None:
    if isinstance(widget, QComboBox):
        options, now = list(range(widget.count())), widget.currentIndex()
        return _Control(widget, "choice", options, now, widget.setCurrentIndex, widget.currentText)
    if isinstance(widget, QSlider | QSpinBox):
        numbers, now = list(range(widget.minimum(), widget.maximum() + 1)[:_MOST_OPTIONS]), widget.value()
        if now in numbers:
            return _Control(widget, "slider", numbers, now, widget.setValue, lambda: str(widget.value()))
    return None
