"""Leads to the page that holds the evidence. Whatever was left set there must not hide it."""

from typing import Any

from lexiscope.state.workspace import Json, Workspace
from lexiscope_engine.analysis.texts.passages import Passage, position_in

_ALL_LINES: Json = {"first": None, "last": None, "field": "", "value": "", "near": "", "group": None}


def show_pair(workspace: Workspace, first: str, second: str) -> None:
    """Show what two words share."""
    workspace.show("pair", first=first, second=second, list="shared")


def show_lines(workspace: Workspace, **search: Any) -> None:
    """Open the concordance with no limits but those in `search`."""
    workspace.show("concordance", **_ALL_LINES | search)


def show_document(workspace: Workspace, number: int = 0, *, position: int | None = None) -> None:
    """Open the reader at the start of a document, or at a token."""
    workspace.show("corpus", list="Documents", filter="", document=number, page=0, position=position)


def show_passage(workspace: Workspace, passage: Passage) -> bool:
    """Open the reader at a passage, and return whether the library still has its document.

    It may come from a model that is out of date, or from corpora that were joined to be compared.
    """
    for corpus in sorted(workspace.corpora, key=lambda corpus: corpus is not workspace.corpus):
        if (position := position_in(corpus, passage)) is not None:
            if corpus is not workspace.corpus:
                workspace.choose(corpus)
            show_document(workspace, position=position)
            return True
    return False
