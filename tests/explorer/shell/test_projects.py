"""Projects, recovery and the dialogs for vectors, through the real window."""

import threading
import zipfile

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

import lexiscope_engine as lx
from lexiscope.shell import projects, recovery
from lexiscope.state.workspace import Workspace
from lexiscope_engine.formats.downloads import hub
from lexiscope_engine.progress import Progress


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    monkeypatch.setattr(recovery, "recovery_folder", lambda: tmp_path / "recovery")
    monkeypatch.setattr(recovery, "DELAY_SECONDS", 0)


@pytest.fixture
def working(ui, small, small_svd):
    """A window with unsaved work, on a view that computes little."""
    ui.load([small], [small_svd], word="power", view="analogy", formula="his - he + they")
    ui.workspace.keep("word_lists", "Mine", ["war", "peace"])
    return ui


def test_saved_work_reopens_as_it_was(working, tmp_path):
    ui, state = working, working.workspace.state()
    ui.answering(lambda: ui.press(ui.window, "Ctrl+S"), tmp_path / "Mr. Darcy")
    assert (ui.window.windowTitle(), ui.window.isWindowModified()) == ("Mr. Darcy[*] – Lexiscope", False)
    ui.answering("new")
    assert not ui.workspace.models
    ui.answering("open", tmp_path / "Mr. Darcy.lexi")
    assert (ui.workspace.state(), ui.workspace.modified) == (state, False)
    assert ui.workspace.model.corpus is ui.workspace.corpus
    assert ui.window.projects.recent() == [tmp_path / "Mr. Darcy.lexi"]


def test_closing_asks_about_unsaved_work_and_the_next_launch_reopens_it(working, tmp_path):
    assert not working.answering(working.window.close, "Cancel")
    assert working.answering(working.window.close, "Save", tmp_path / "a.lexi")
    assert lx.read_project(tmp_path / "a.lexi").state["collections"]["word_lists"]["Mine"] == ["war", "peace"]
    assert QSettings().value("project") == str(tmp_path / "a.lexi")
    assert not list((tmp_path / "recovery").glob("*"))


def test_a_failed_save_keeps_the_window_and_the_work(working, tmp_path):
    working.window.projects.path = tmp_path / "gone" / "a.lexi"
    assert not working.answering(working.window.close, "Save")
    assert "a.lexi could not be written" in working.dialog.text()
    assert working.workspace.modified


def test_work_done_during_a_save_is_still_unsaved(working, tmp_path, monkeypatch):
    go_on = threading.Event()
    monkeypatch.setattr(projects, "write_project", lambda *_: go_on.wait(30))
    working.window.projects.path = tmp_path / "a.lexi"
    working.press(working.window, "Ctrl+S")
    working.workspace.keep("word_lists", "Later", ["sea"])
    go_on.set()
    working.settle()
    assert working.workspace.modified


@pytest.mark.parametrize("state", [None, {"scene": {"view": 7}}, {"settings": {"map": []}}])
def test_a_damaged_project_is_refused_and_nothing_is_lost(working, tmp_path, state):
    path = tmp_path / "bad.lexi"
    lx.write_project(lx.Project(state=state), path) if state else path.write_text("not a zip")
    working.answering(lambda: working.window.open_paths([path]), "Don’t save")
    assert "bad.lexi is damaged" in working.dialog.text()
    assert (working.workspace.modified, len(working.workspace.models)) == (True, 1)


def test_only_work_left_by_a_crash_is_offered_and_it_survives_a_second_one(working, tmp_path):
    ui, keeper = working, working.window.projects
    keeper.path = tmp_path / "a.lexi"
    ui.workspace.keep("word_lists", "More", ["sea"])
    ui.settle()
    ui.until(lambda: keeper.recovery.path.exists() and lx.read_project(keeper.recovery.path).state["path"])
    other = recovery.Recovery(ui.window, Workspace(), ui.jobs, lx.Project)
    assert other.abandoned() == []  # Its window is still running.

    state, left = ui.workspace.state(), keeper.recovery.path.with_stem("0")
    left.write_bytes(keeper.recovery.path.read_bytes())
    ui.answering("new", "Don’t save")
    assert not keeper.recovery.path.exists()
    assert not ui.answering(keeper.offer_restore, "Not now")
    assert ui.answering(keeper.offer_restore, "Restore")
    assert (ui.workspace.state(), ui.workspace.modified, keeper.path) == (state, True, tmp_path / "a.lexi")
    assert (left.exists(), keeper.recovery.path.exists()) == (False, True)


def test_vectors_in_a_zip_open_in_part_and_export_again(working, tmp_path):
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        archive.writestr("a.txt", "up 1 2 3\n")
        archive.writestr("b.txt", "3 4\nsea 1 2 3 4\nship 0 1 0 1\nsail 1 0 0 1\n")
    ui = working
    ui.window.open_paths([tmp_path / "v.zip"])
    ui.until(ui.dialog.open_button.isEnabled)
    ui.pick("What to open", "b.txt")
    assert "3 words in 4 dimensions" in ui.dialog.about.text()
    ui.press(ui.find("Load only the first"), "Space")
    ui.type("Number of words", "2", enter=False)
    ui.click("Open")
    ui.settle()
    ui.answering("export-vectors", tmp_path / "out.bin")
    assert list(lx.read_vectors(tmp_path / "out.bin").vocabulary) == ["sea", "ship"]


def test_a_file_that_is_not_vectors_says_why_before_anything_loads(working, tmp_path):
    (tmp_path / "old.model").write_bytes(b"\x80\x04}.")
    working.window.open_paths([tmp_path / "old.model"])
    working.until(working.dialog.problem.isVisible)
    assert "pickle" in working.dialog.problem.text()
    assert not working.dialog.open_button.isEnabled()


def test_pretrained_vectors_show_size_and_licence_first_and_load_from_the_cache(working, tmp_path):
    working.click("Get pretrained vectors")
    assert "Public Domain" in working.dialog.facts["Licence"].text()
    assert working.dialog.get_button.text() == "Download 50 MB"
    working.click(working.dialog.first.only)
    assert working.dialog.get_button.text() == "Download 398 MB"
    working.click("Cancel")
    hub.folder_of("stanfordnlp/glove").mkdir(parents=True)
    with zipfile.ZipFile(hub.folder_of("stanfordnlp/glove") / "glove.6B.zip", "w") as archive:
        archive.writestr("glove.6B.50d.txt", "frog 1 2\ntoad 1 3\n")
    working.click("Get pretrained vectors")
    working.pick(working.dialog.dimensions, "50")
    working.click("Load")
    working.settle()
    assert working.workspace.model.name == "GloVe 6B 50d"


def test_the_methods_paragraph_goes_to_the_clipboard(working):
    working.settle()
    working.answering("methods")
    working.until(working.find("Copy").isEnabled, 20)
    working.click("Copy")
    assert QApplication.clipboard().text() == working.view.paragraph()(Progress())
