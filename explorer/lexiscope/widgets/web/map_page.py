"""A map saved as a web page from the Export dialog."""

from functools import partial
from pathlib import Path
from typing import Protocol, runtime_checkable

from PySide6.QtWidgets import QWidget

from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Topic, Workspace
from lexiscope.widgets.saving import save_in_background
from lexiscope.widgets.theme import theme
from lexiscope.widgets.web.capture import capture
from lexiscope.widgets.web.credits import credits
from lexiscope.widgets.web.figures import scatter
from lexiscope.widgets.web.page import Exhibit, Frame, Section, WebPage, write_page
from lexiscope.widgets.word_map import WordMap


@runtime_checkable
class _View(Protocol):
    key: str
    workspace: Workspace
    follows: Topic
    controls: QWidget


def _view_of(widget: QWidget | None) -> _View | None:
    return widget if widget is None or isinstance(widget, _View) else _view_of(widget.parentWidget())


def save_map(widget: WordMap, title: str, path: Path, jobs: Jobs) -> None:
    with theme.on_paper():
        drawn = scatter(widget)
    page = WebPage(title, [Section(title, [exhibit := Exhibit([Frame([drawn])])])])
    if view := _view_of(widget):
        model = view.workspace.model if Topic.MODEL in view.follows else None
        corpus = view.workspace.corpus if Topic.CORPUS in view.follows else None
        page.credits += credits(view.key, model, corpus)
        exhibit.frames[0].pieces += capture(view.controls)
        # A map of documents or of uses has no words to look up, and should not carry a model.
        labels = [drawn.labels[n] for n in range(min(len(drawn.labels), 100))]
        if model and 2 * sum(label in model.vocabulary.ids for label in labels) > len(labels):
            exhibit.model, exhibit.source = model, f"Model: {model.name}"
    save_in_background(widget, jobs, path, partial(write_page, page, path))
