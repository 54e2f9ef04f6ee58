"""Writes the chosen model to a vector file."""

from functools import partial

from PySide6.QtWidgets import QWidget

from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.file_dialogs import ask_where_to_save
from lexiscope.widgets.saving import save_in_background
from lexiscope_engine.formats.vectors import FORMATS, write_vectors


def export_vectors(workspace: Workspace, jobs: Jobs, parent: QWidget) -> None:
    model = workspace.model
    formats = {each.SUFFIXES[0]: each.TITLE for each in reversed(FORMATS)}
    if model is not None and (path := ask_where_to_save(parent, model.name, formats)):
        save_in_background(parent, jobs, path, partial(write_vectors, model, path), "models")
