import threading

import pytest

from drawn import centre_of
from lexiscope.lessons.lesson import Lesson, Scene, built_in_lessons, keep_lesson, own_lessons
from lexiscope.lessons.presentation import Presentation
from lexiscope.widgets.theme import HIGH_CONTRAST, theme
from lexiscope_engine.formats.project import Project, read_project, write_project

WEIGHTING = "built-in/Weighting the counts"


def save_scene(ui, title, note="", press="Add scene"):
    ui.settle()
    ui.click("Save this view as a scene of a lesson")
    dialog = ui.dialog
    ui.type(ui.find("Title", dialog), title, enter=False)
    ui.type(ui.find("Note", dialog), note, enter=False)
    ui.click(ui.find(press, dialog))


def present(ui):
    ui.settle()
    ui.press(ui.window, "F5")
    shown = ui.window.findChild(Presentation)
    ui.until(lambda: shown.player.ready and shown.isActiveWindow())
    return shown


def titles(ui):
    return {lesson.title: [scene.title for scene in lesson.scenes] for lesson in own_lessons(ui.workspace)}


def test_saved_scenes_are_ordered_into_a_lesson_that_the_project_keeps(ui, small, small_svd, tmp_path):
    ui.load([small], [small_svd], word="power", view="pair", first="army", second="navy")
    save_scene(ui, "Forces", "Why <b>these</b>?")
    ui.workspace.show("angle")
    save_scene(ui, "Arrows")
    assert ui.workspace.modified
    ui.open("lessons")
    ui.click("Edit…")
    ui.click(ui.find("Move up", ui.dialog))
    ui.type("Lesson name", "Week 1", enter=False)
    ui.click("Save lesson")
    assert titles(ui) == {"Week 1": ["Arrows", "Forces"]}

    write_project(Project([small], [small_svd], ui.workspace.state()), tmp_path / "class.lexi")
    project = read_project(tmp_path / "class.lexi")
    ui.workspace.load(project.corpora, project.models, project.state)
    ui.workspace.configure("pair", first="war")
    player = ui.settle().player
    ui.click("Next step or scene")
    ui.settle()
    assert player.board.words.text() == "Why <b>these</b>?"
    assert (player.stage.view.key, player.stage.view.settings["first"]) == ("pair", "army")
    assert ui.workspace.settings("pair")["first"] == "war"


def test_a_repeated_title_replaces_a_scene_only_if_asked(ui):
    ui.load(view="angle")
    save_scene(ui, "Arrows", "first")
    save_scene(ui, "Arrows", "second")
    save_scene(ui, "Arrows", "third", "Replace the scene with this title")
    scenes = own_lessons(ui.workspace)[0].scenes
    assert [(scene.title, scene.text) for scene in scenes] == [("Arrows", "third"), ("Arrows 2", "second")]


def test_a_built_in_lesson_is_edited_as_a_copy_which_can_be_deleted(ui):
    ui.load(view="lessons", lesson=WEIGHTING)
    ui.settle()
    ui.click("Edit…")
    ui.click(ui.find("Remove this scene", ui.dialog))
    ui.click("Save lesson")
    assert titles(ui) == {
        "Weighting the counts (my copy)": [each.title for each in built_in_lessons()[3].scenes[1:]]
    }
    assert ui.settle().player.stage.scene.title == "tf-idf"
    ui.click("Edit…")
    ui.click(delete := ui.find("Delete lesson…", ui.dialog))
    ui.press(ui.dialog, "Esc")
    assert titles(ui)
    ui.click(delete)
    ui.click(ui.find("Delete", ui.dialog))
    assert titles(ui) == {}


def test_a_scene_can_be_changed_saved_as_it_stands_and_started_again(ui):
    ui.load(view="lessons", lesson=WEIGHTING, scene=1)
    player = ui.settle().player
    ui.click("Show all the page’s figures and controls")
    ui.pick("Work out", "PMI")
    ui.click("Start this scene again")
    ui.settle()
    assert player.stage.view.settings["measure"] == "tfidf"
    assert not player.stage.view.plot.isVisible()
    ui.click("Show all the page’s figures and controls")
    ui.pick("Work out", "PMI")
    save_scene(ui, "Mine")
    assert own_lessons(ui.workspace)[0].scenes[0].state["settings"]["measure"] == "pmi"
    assert ui.workspace.settings("worksheet") == {}


def test_a_scene_whose_model_is_gone_says_so_until_it_is_back(ui, small, small_svd, small_ppmi):
    ui.load([small], [small_ppmi, small_svd], word="power", view="list")
    save_scene(ui, "Neighbours")
    stage = ui.open("lessons").player.stage
    ui.workspace.set_library([small], [small_ppmi])
    ui.settle()
    assert "SVD of Some addresses, which is no longer in the library" in stage.panel.message
    ui.workspace.add_model(small_svd)
    ui.settle()
    assert stage.view.model is small_svd


def test_scenes_that_this_version_cannot_show_say_so(ui):
    scenes = [{"title": 7, "state": {"view": "hologram"}, "new": 1}, "junk", {"state": {"view": "lessons"}}]
    ui.workspace.keep("lessons", "Later", scenes)
    ui.workspace.keep("lessons", "Broken", 3)
    for index in (0, 1):
        ui.workspace.show("lessons", lesson="own/Later", scene=index)
        assert "does not have" in ui.settle().player.stage.panel.message


def test_a_copy_of_a_scene_that_waited_for_a_download_now_uses_english(ui):
    state = {"view": "list", "word": "frog"}
    ui.workspace.keep(
        "lessons", "Old", [{"state": state, "supplies": ["sample", "svd"], "download": "Wait."}]
    )
    ui.workspace.show("lessons", lesson="own/Old")
    player = ui.settle().player
    assert "toad" in player.stage.view.heat_map.grid.rows
    assert player.source.text() == "Model: english"


def test_a_scene_neither_sees_nor_cancels_the_users_training(ui, small):
    ui.load([small], view="map")
    save_scene(ui, "Waiting")
    release = threading.Event()
    training = ui.jobs.submit(lambda progress: release.wait(60), shelf="models", uses=small)
    try:
        ui.workspace.show("lessons")
        ui.until(lambda: ui.view.key == "lessons" and ui.view.player.stage.view is not None)
        ui.pause(0.4)
        stage = ui.view.player.stage
        assert "has no model yet" in stage.view.panel.message
        for job in list(stage.view.jobs.active):
            stage.view.jobs.cancel(job)
        ui.click("Start this scene again")
        assert training.active
    finally:
        release.set()


def test_presenting_is_large_and_high_in_contrast_and_follows_keys_and_clickers(ui):
    ui.load(view="lessons", lesson=WEIGHTING)
    shown = present(ui)
    player = shown.player
    assert shown.isFullScreen()
    assert theme.colours is HIGH_CONTRAST
    for key, place in (
        ("Right", (0, 1)),
        ("PgDown", (1, 0)),
        ("Left", (0, 1)),
        ("End", (5, 0)),
        ("PgUp", (4, 0)),
        ("Shift+Left", (3, 0)),
        ("Shift+Left", (2, 0)),
    ):
        ui.press(shown, key)
        assert (player.index, player.stage.step) == place
    ui.until(lambda: player.ready)
    view = player.stage.view
    assert view.plot.fontInfo().pixelSize() >= min(shown.height(), shown.width() * 9 / 16) // 37

    ui.click(view.counts.viewport(), centre_of(view.counts, 0, 0))
    ui.press(view.counts, "Return")
    ui.press(ui.find("Cell", shown), "Left")
    ui.type(ui.find("Cell", shown), "99")
    ui.until(lambda: view.counts.grid.values[0, 0] == 99)
    assert player.index == 2
    ui.press(view.counts, "Right")
    ui.until(lambda: player.ready)
    assert (player.stage.step, view.counts.grid.values[0, 0]) == (1, 99)
    ui.press(shown, "Right")
    assert player.index == 3
    assert not player.board.busy
    ui.press(shown, "Esc")
    assert ui.settle().player.index == 3
    assert theme.colours is not HIGH_CONTRAST


def test_any_page_can_be_presented_with_another_word(ui, small, small_svd):
    ui.load([small], [small_svd], word="power", view="list")
    shown = present(ui)
    ui.type(ui.find("The scene’s word", shown), "army")
    ui.until(lambda: shown.player.ready)
    assert (shown.player.stage.workspace.word, ui.workspace.word) == ("army", "power")
    ui.press(shown, "Esc")


def test_changes_to_ones_own_scene_are_saved_and_presented_until_kept_or_discarded(ui):
    ui.load(view="worksheet")
    save_scene(ui, "Pies")
    ui.open("lessons")
    ui.workspace.set_modified(False)
    ui.pick("Work out", "PMI")
    (scene,) = own_lessons(ui.workspace)[0].scenes
    assert (ui.workspace.modified, scene.state["settings"], scene.edited["settings"]) == (
        True,
        {},
        {"measure": "pmi"},
    )
    shown = present(ui)
    assert shown.player.stage.view.settings["measure"] == "pmi"
    shown.close()
    ui.click("Discard")
    assert ui.settle().player.stage.view.settings["measure"] == "ppmi"
    ui.press(ui.window, "Ctrl+Z")
    assert ui.settle().player.stage.view.settings["measure"] == "pmi"
    ui.click("Keep changes")
    (scene,) = own_lessons(ui.workspace)[0].scenes
    assert (scene.state["settings"], scene.edited) == ({"measure": "pmi"}, {})


def test_a_zoomed_map_comes_back_in_its_scene_as_it_was_seen(explored):
    seen = explored.settle().map
    for key in ("+", "+", "Left"):
        explored.press(seen, key)
    explored.until(lambda: explored.view.settings["camera"])
    camera, labels = seen.camera, len(seen.picture.placed)
    save_scene(explored, "Close up")
    again = explored.open("lessons").player.stage.view.map
    assert again.camera == pytest.approx(camera, abs=1e-3)
    assert len(again.picture.placed) > labels / 3


def test_a_new_scene_joins_the_lesson_that_was_open_and_undo_takes_it_out(ui):
    for title in ("Week 5", "Week 6"):
        keep_lesson(ui.workspace, Lesson(title, (Scene("First", state={"view": "angle"}),)))
    ui.workspace.configure("lessons", lesson="own/Week 5")
    ui.workspace.show("angle")
    save_scene(ui, "Second")
    assert titles(ui) == {"Week 5": ["First", "Second"], "Week 6": ["First"]}
    ui.press(ui.window, "Ctrl+Z")
    assert titles(ui) == {"Week 5": ["First"], "Week 6": ["First"]}


def test_down_and_up_step_the_training_while_presenting(ui):
    ui.load(view="learning")
    shown = present(ui)
    for key in ("Down", "Down", "Down", "Up"):
        ui.press(shown.player, key)
    assert shown.player.stage.view.settings["step"] == 2
    shown.close()


def test_down_and_up_move_a_plain_slider_too(ui):
    ui.load(view="worksheet", table="synonyms", measure="svd")
    shown = present(ui)
    ui.press(shown.player, "Down")
    assert shown.player.stage.view.settings["rank"] == 3
    shown.close()


def test_the_end_of_a_lesson_leads_to_the_next(ui):
    first, second = built_in_lessons()[:2]
    ui.workspace.show("lessons", lesson=first.key, scene=len(first.scenes) - 1)
    player = ui.settle().player
    assert not player.sequel.isVisible()
    for _ in first.scenes[-1].steps:
        ui.click("Next step or scene")
    ui.click("Next lesson")
    assert (ui.settle().lesson, player.index) == (second, 0)
