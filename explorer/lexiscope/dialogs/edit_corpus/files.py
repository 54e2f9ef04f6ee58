"""Bringing files into a corpus, and taking its text out."""

from functools import partial
from typing import cast

from PySide6.QtWidgets import QWidget

from lexiscope.state.jobs import Jobs
from lexiscope.state.library_edits import edit
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.file_dialogs import ask_for_table, ask_where_to_save
from lexiscope.widgets.saving import save_in_background
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.formats import documents
from lexiscope_engine.formats.documents.writing import CORPUS_FORMATS, write_corpus
from lexiscope_engine.progress import Progress


def attach_sheet(workspace: Workspace, jobs: Jobs, parent: QWidget) -> None:
    corpus = cast(Corpus, workspace.corpus)
    if path := ask_for_table(parent, "Choose a sheet with a row for each document"):

        def change(now: Corpus, progress: Progress) -> Corpus:
            return documents.attach_sheet(now, path, progress=progress)

        edit(workspace, jobs, corpus, change, f"Attached {path.name}")


def export_text(workspace: Workspace, jobs: Jobs, parent: QWidget, words: bool = False) -> None:
    corpus = cast(Corpus, workspace.corpus)
    if path := ask_where_to_save(parent, corpus.name, CORPUS_FORMATS):
        save_in_background(parent, jobs, path, partial(write_corpus, corpus, path, words), "corpora")


export_words = partial(export_text, words=True)
