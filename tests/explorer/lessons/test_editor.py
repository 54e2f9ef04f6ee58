import json

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QImage

from lexiscope.lessons.lesson import Lesson, Scene, Step, Words, keep_lesson, own_lessons
from lexiscope.lessons.markup import to_html
from lexiscope.lessons.picture import Picture, decoded, read_picture
from lexiscope.lessons.prose import composed
from lexiscope_engine.errors import LexiscopeError


def edit(ui, *scenes):
    keep_lesson(ui.workspace, Lesson("Week 1", scenes))
    ui.workspace.show("lessons", lesson="own/Week 1")
    ui.settle()
    ui.click("Edit…")
    ui.settle()
    return ui.dialog


def saved(ui):
    ui.click("Save lesson")
    return own_lessons(ui.workspace)[0].scenes


@pytest.mark.parametrize(
    ("view", "opener", "field"),
    [
        ("lessons", "Edit…", "Note"),
        ("lessons", "New…", "Note"),
        ("worksheet", "Save this view as a scene of a lesson", "Note"),
        ("worksheet", "Edit table…", "Edit the table"),
        ("axes", "Edit the axis that runs across", "Definition"),
        ("axes", "Edit the list", "Words to draw"),
    ],
)
def test_escape_asks_before_it_drops_what_was_typed(ui, small, small_svd, view, opener, field):
    ui.load(
        [small],
        [small_svd],
        view=view,
        **({"scope": "pasted", "words": "war peace"} if view == "axes" else {}),
    )
    ui.settle()
    ui.click(opener)
    ui.press(untouched := ui.dialog, "Esc")
    assert not untouched.isVisible()
    ui.click(opener)
    dialog = ui.dialog
    ui.type(box := ui.find(field, dialog), "An hour of work", enter=False)
    ui.press(dialog, "Esc")
    ui.press(ui.dialog, "Esc")
    assert (dialog.isVisible(), box.toPlainText()) == (True, "An hour of work")
    dialog.close()
    ui.click(ui.find("Discard", ui.dialog))
    assert not dialog.isVisible()
    assert not own_lessons(ui.workspace)


def test_notes_are_saved_from_the_question_that_escape_asks(ui):
    dialog = edit(ui, Scene("One", "old"))
    ui.type(ui.find("Note", dialog), "new", enter=False)
    ui.press(dialog, "Esc")
    ui.click(ui.find("Save", ui.dialog))
    assert own_lessons(ui.workspace)[0].scenes[0].text == "new"


def test_a_question_is_asked_without_its_figure_and_then_revealed(ui):
    dialog = edit(ui, Scene("Pies", state={"view": "worksheet", "settings": {}}))
    ui.click_entry("Show at this step", "Worked table")
    ui.type("Question", "Which is highest?", enter=False)
    ui.click("Add the answer")
    ui.type("Note", "Strawberry and $x^2$", enter=False)
    dialog.board.stage.view.configure(measure="pmi")
    ui.click(box := ui.find("Hide the figure until the answer"), box.rect().topLeft() + QPoint(7, 9))
    saved(ui)

    player = ui.settle().player
    view = player.stage.view
    assert player.board.words.text() == "Which is highest?"
    assert not view.results.isVisible()
    ui.click("Reveal the answer")
    ui.settle()
    assert player.board.words.text().endswith("Strawberry and $x^2$")
    assert (view.results.isVisible(), view.counts.isVisible(), view.heading.text()) == (True, False, "PMI")
    ui.click("Previous step or scene")
    ui.settle()
    assert (view.results.isVisible(), view.settings["measure"]) == (False, "ppmi")
    ui.click("Reveal the answer")
    ui.press(ui.window.focusWidget(), "Left")
    assert player.stage.step == 0


def test_scenes_of_text_pictures_and_demonstrations_are_added_and_built_up_in_steps(ui, tmp_path):
    photo = QImage(3000, 1000, QImage.Format.Format_RGB32)
    photo.fill(QColor("red"))
    photo.save(str(tmp_path / "Rosetta.png"))
    edit(ui, Scene("One", "first"))
    ui.click("Add a step")
    ui.type("Note", "second", enter=False)
    ui.answering(lambda: ui.click_entry("Add", "Picture…"), tmp_path / "Rosetta.png")
    ui.click_entry("Add", "Guess the word")
    ui.click_entry("Add", "Text or formulas")
    scenes = saved(ui)
    assert [scene.title for scene in scenes] == ["One", "Rosetta", "Guess the word", "New scene"]
    assert [[each.markdown for each in slide.words] for slide in scenes[0].slides()] == [
        ["first"],
        ["first", "second"],
    ]
    assert all(Scene.from_json(json.loads(json.dumps(scene.to_json()))) == scene for scene in scenes)
    ui.workspace.configure("lessons", scene=1)
    image = ui.settle().player.stage.findChild(Picture).image
    assert (image.size().toTuple(), image.pixelColor(9, 9)) == ((1920, 640), QColor("red"))
    ui.click("Next step or scene")
    assert ui.settle().player.stage.view.candidates.rows


def test_what_is_no_picture_is_refused_by_name(qapp, tmp_path):
    (tmp_path / "notes.png").write_text("not a picture")
    with pytest.raises(LexiscopeError, match=r"notes\.png is not a picture"):
        read_picture(tmp_path / "notes.png")
    with pytest.raises(LexiscopeError, match="damaged"):
        decoded("é?")


def test_markdown_and_latex_are_set_while_html_links_and_prices_stay_text():
    typed = "**Bold** $a_1$ costs $5 or $10. <img src=x> [a](http://b) ![c](d.png)\n\n$$\\sum x$$"
    assert to_html(typed, lambda latex, inline: f"[{latex}|{inline}]") == (
        "<p><strong>Bold</strong> [a_1|True] costs $5 or $10. "
        "&lt;img src=x&gt; [a](http://b) ![c](d.png)</p>\n"
        '<p class="formula">[\\sum x|False]</p>'
    )


@pytest.mark.parametrize("latex", [r"\frac{<b>", r"\left(", "x^", "{" * 900, "x" * 3000])
def test_latex_that_cannot_be_typeset_is_shown_as_it_was_typed(latex):
    passage = composed(Words("note", f"${latex}$"))
    assert not passage.equations
    assert "<b>" not in passage.html
    assert "class='fault'" in passage.html


def test_the_question_comes_just_before_its_answer_and_the_task_comes_last():
    scene = Scene("", "a", "try", question="q", steps=(Step("b"), Step("c", answer=True), Step("d")))
    said = ["".join(each.markdown for each in slide.words) for slide in scene.slides()]
    assert said == ["a", "abq", "abqc", "abqcdtry"]
    assert [slide.asking for slide in scene.slides()] == [False, True, False, False]
    assert scene.without_answers().slides()[-1].words == scene.slides()[1].words
