"""The contract that every view keeps, whatever the workspace holds."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QSize

from drawn import blanks
from lexiscope.shell.pages import window_pages
from lexiscope.views import MERGED, SCENE_PAGES, current_scene
from lexiscope.widgets.export import Tabular, exportables, save_figure
from lexiscope.widgets.rendering import Figure
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.methods import train
from lexiscope_engine.text.vocabulary import Vocabulary


@pytest.fixture(scope="module")
def workspaces(small, small_svd, small_ppmi):
    words = ["<s>", "=sum", "a\x01&b", *small_svd.vocabulary.words[3:]]
    loaded = Embedding(Vocabulary(words), small_svd.matrix, "<b>Loaded</b>", source="loaded.vec")
    tiny = Corpus.of_texts("Tide rose. Tide fell.")
    return {
        "empty": ([], [], ""),
        "untrained": ([small], [], "power"),
        "dense": ([small], [replace(small_svd, name="Another"), small_svd], "power"),
        "sparse": ([small], [small_ppmi], "power"),
        "loaded": ([], [loaded], "<s>"),
        "unknown word": ([small], [small_svd], "powre"),
        "three words": ([tiny], [train(tiny, "count")], "tide"),
    }


def opened(ui, key):
    if key not in SCENE_PAGES:
        return ui.open(key)
    ui.workspace.show(key)
    return ui.settle()


def assert_exports(widget, folder):
    assert widget.accessibleName()
    if isinstance(widget, Figure):
        for suffix in (".svg", ".pdf"):
            save_figure(widget, folder / f"figure{suffix}")
        assert ElementTree.parse(folder / "figure.svg").getroot().tag.endswith("svg")
        assert (folder / "figure.pdf").read_bytes().startswith(b"%PDF")
    if isinstance(widget, Tabular):
        header, rows = widget.table()
        assert {len(row) for row in rows} <= {len(header)}, widget.accessibleName()


@pytest.mark.parametrize(
    "kind", ["empty", "untrained", "dense", "sparse", "loaded", "unknown word", "three words"]
)
def test_every_view_shows_a_result_that_exports_or_says_why_it_cannot(ui, workspaces, tmp_path, kind):
    ui.load(*workspaces[kind])
    ui.workspace.configure("lessons", scene=1)  # The first scene opens on a question, with no figure.
    for key in [*window_pages(), *SCENE_PAGES]:
        view = opened(ui, key)
        assert view.key == key
        assert not blanks(view), key
        assert ui.window.width() == 1280, f"{key} does not fit the window"
        for widget in exportables(view) if kind in ("dense", "loaded") else ():
            assert_exports(widget, tmp_path)
    state = ui.workspace.state()
    assert json.loads(json.dumps(state, allow_nan=False)) == state
    assert not ui.workspace.modified


def test_the_window_has_at_most_twenty_pages_and_every_former_page_leads_to_one():
    assert len(window_pages()) <= 20
    assert {current_scene({"view": key})["view"] for key in MERGED} <= window_pages().keys()


def test_a_view_that_draws_nothing_is_caught(ui, workspaces, monkeypatch):
    pages = {key: page for key, page in window_pages().items() if key != "lessons"}
    for page in pages.values():
        monkeypatch.setattr(page.view_class(), "refresh", lambda self: None)
    ui.load(*workspaces["dense"])
    assert [key for key in pages if not blanks(ui.open(key))] == []


def test_one_emptied_or_hidden_figure_is_caught(explored):
    view = explored.open("analogy")
    assert not blanks(view)
    view.map.set_points([])
    assert blanks(view) == ["Analogy as arrows"]
    view.map.hide()
    view.answers.hide()
    assert blanks(view)


def test_a_map_that_runs_out_of_memory_says_so_and_drops_the_last_words_lines(explored, monkeypatch):
    def overlay(*arguments):
        raise MemoryError

    assert explored.settle().map.picture.lines
    monkeypatch.setattr("lexiscope.views.map.map.overlay", overlay)
    explored.workspace.choose_word("war")
    assert "not enough memory" in explored.settle().caption.text()
    assert not explored.view.map.picture.lines


def test_a_picture_too_large_to_make_is_refused_and_leaves_no_file(explored, monkeypatch, tmp_path):
    figure = explored.open("analogy").map
    monkeypatch.setattr(figure, "figure_size", lambda: QSize(10**8, 10**8))
    with pytest.raises(LexiscopeError, match="not enough memory"):
        save_figure(figure, tmp_path / "large.png")
    assert not (tmp_path / "large.png").exists()
