import threading
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from drawn import pixel_of
from lexiscope.widgets.plate import Design, plate
from lexiscope_engine.analysis import projection
from lexiscope_engine.analysis.analogies.analogy import analogy
from lexiscope_engine.analysis.words.neighbours import neighbours
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.formats.vectors.english import english
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.vocabulary import Vocabulary

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(autouse=True)
def quick_moves(monkeypatch):
    monkeypatch.setattr("lexiscope.widgets.word_map._MOVE_SECONDS", 0.01)


def marked(view):
    return [view.map.picture.label(mark) for mark in view.map.picture.marks]


def test_the_map_joins_any_word_to_its_true_neighbours_and_says_what_it_keeps(explored, small_svd):
    ui, view = explored, explored.settle()
    ui.pick("Words", "Top 200")
    rare = small_svd.vocabulary[-1]
    ui.search(rare)
    layout = view.drawn
    assert marked(view) == [rare, *(neighbour.word for neighbour in neighbours(small_svd, rare))]
    assert view.map.picture.marks[0].hollow
    assert len(view.map.picture.lines) == 10
    assert f"t-SNE keeps {layout.projection.kept:.0%}" in view.caption.text()

    view.map.grab()
    label = next(label for label in view.map.picture.placed if isinstance(label.of, int))
    ui.click(view.map.viewport(), QPoint(int(label.box[0]) + 4, int(label.box[1]) + 6))
    assert marked(ui.settle())[0] == ui.workspace.word == label.text
    assert view.drawn is layout

    ui.pick("Words", "Near the chosen word")
    assert ui.settle().drawn.chosen.words[:2] == marked(view)[:2]
    ui.pick("Words", "Top 200")
    assert ui.settle().drawn is layout


def test_each_colouring_has_its_legend(explored):
    ui, view = explored, explored.settle()
    assert len(view.map.picture.colouring.names) == 8
    for colour, title in (("Frequency", "Uses"), ("Similarity", "“power”"), ("Valence", "Valence")):
        ui.pick("Colour", colour)
        assert title in ui.settle().map.picture.colouring.title
    ui.pick("Colour", "My word lists")
    assert "no word lists yet" in ui.settle().caption.text()
    ui.workspace.keep("word_lists", "Arms", ["Army", "navy", "unheard"])
    members = np.flatnonzero(ui.settle().map.picture.colouring.index == 0)
    assert {view.drawn.chosen.words[point] for point in members} == {"army", "navy"}


def test_lassoed_words_are_listed_saved_and_mapped_again(explored):
    ui, view = explored, explored.settle()
    ui.click("Lasso words (or drag with Shift held)")
    corners = [pixel_of(view.map, place) for place in ((0, 0), (15, 0), (15, 15), (0, 15))]
    QTest.mousePress(view.map.viewport(), LEFT, pos=corners[0])
    for corner in corners:
        QTest.mouseMove(view.map.viewport(), corner)
    QTest.mouseRelease(view.map.viewport(), LEFT, pos=corners[-1])
    words = [word for (word,) in ui.settle().selection.list.rows]
    points = view.drawn.projection.points[[view.drawn.chosen.index[word] for word in words]]
    assert len(words) > 10
    assert np.abs(points - 7.5).max() < 8
    assert view.map.picture.legend().box.isEmpty()
    with plate(view.map, Design()):
        assert not view.map.picture.legend().box.isEmpty()
    ui.type("Name for the list", "Corner")
    assert ui.workspace.collection("word_lists") == {"Corner": words}
    ui.click("Map only these")
    assert ui.settle().drawn.chosen.words == words
    ui.pick("Words", "Corner")
    ui.settle()
    ui.click("Edit the list")
    ui.type(ui.dialog.findChild(QPlainTextEdit), "", enter=False)
    ui.click("OK")
    assert (ui.workspace.collection("word_lists"), ui.settle().panel.message) == ({}, "")


def test_a_pasted_list_is_mapped_and_its_unknown_words_are_named(explored):
    ui, view = explored, explored.settle()
    QApplication.clipboard().setText("War\r\npeace\tarmy, zyzzyva")
    view.map.setFocus()
    ui.press(view.map, "Ctrl+V")
    assert ui.settle().drawn.chosen.words == ["war", "peace", "army"]
    assert "Not in this model: zyzzyva." in view.caption.text()
    ui.click("Edit the list")
    ui.type(ui.dialog.findChild(QPlainTextEdit), "zyzzyva", enter=False)
    ui.click("OK")
    assert "none of the listed words" in ui.settle().panel.message


@pytest.mark.parametrize("key", ["map", "axes"])
def test_a_pasted_list_takes_in_no_other_word_and_escape_clears_the_chosen_one(explored, small_svd, key):
    ui, near = explored, neighbours(small_svd, "war")[2].word
    ui.workspace.show(key, scope="pasted", words=f"war tax court {near}")
    view = ui.settle()
    assert (ui.workspace.word, marked(view), list(view.map.picture.lines)) == ("power", [], [])
    ui.workspace.choose_word("war")
    assert marked(ui.settle()) == (["war", near] if key == "map" else ["war"])
    assert ("1 of the 10 nearest" in view.caption.text()) == (key == "map")
    view.map.setFocus()
    ui.press(view.map, "Esc")
    assert (marked(ui.settle()), ui.workspace.word) == ([], "")


def test_an_axis_says_when_it_misplaces_its_own_words(ui):
    vectors = {"cold": (-1, 1), "hot": (1, 1), "icy": (0.3, 1), "fiery": (0.9, 1), "tea": (0.5, 1)}
    ui.load(models=[Embedding(Vocabulary(list(vectors)), np.array([*vectors.values()], np.float32))])
    ui.workspace.keep("axes", "Sound", "cold : hot")
    ui.workspace.keep("axes", "Doubtful", "cold : hot\nicy : fiery")
    ui.workspace.show("axes", across="Sound", up="Sound")
    assert not ui.settle().doubts.isVisible()
    ui.workspace.show("axes", across="Doubtful")
    view = ui.settle()
    assert view.map.picture.positions[view.map.picture.labels.index("icy"), 0] > 0
    assert "Doubtful puts 1 of its own 4 words on the wrong side of zero: “icy”." in view.doubts.text()
    assert "puts “icy” on the wrong side" in view.paragraph()(Progress())


def test_a_corpus_in_another_language_is_asked_for_axes_of_its_own(ui, small, small_svd):
    corpus = replace(small, options=replace(small.options, language="French"))
    ui.load([corpus], [replace(small_svd, corpus=corpus)], view="axes")
    for way in ("across", "up"):
        assert "lacks the English words" in ui.settle().panel.message
        ui.click(f"Make the axis that runs {way}…")
        ui.type(ui.find("Name", ui.dialog), way, enter=False)
        ui.type("Definition", "war : peace", enter=False)
        ui.click(ui.find("Save", ui.dialog))
    assert not ui.settle().panel.message


def test_a_scene_brings_back_the_zoom(explored):
    ui, view = explored, explored.settle()
    ui.press(view.map, "+")
    ui.press(view.map, "Left")
    ui.until(lambda: view.settings["camera"])
    scene, camera = ui.workspace.scene(), view.map.camera
    ui.pick("Layout", "PCA")
    assert ui.settle().map.camera is None
    ui.workspace.restore(scene)
    assert ui.settle().map.camera == pytest.approx(camera)


def test_while_umap_starts_another_layout_is_shown_and_words_can_be_chosen(explored, monkeypatch):
    started, calls = threading.Event(), []

    def slow_umap(neighbours, start, progress):
        calls.append(start)
        while not started.wait(0.01):
            progress.check()
        return -start

    monkeypatch.setattr(projection, "umap", slow_umap)
    explored.workspace.add_model(replace(explored.workspace.model))  # No other test shares its layouts.
    ui, view = explored, explored.settle()
    ui.pick("Layout", "UMAP")
    ui.until(lambda: calls)
    ui.workspace.choose_word("army")
    ui.until(lambda: marked(view)[:1] == ["army"])
    started.set()
    assert ui.settle().caption.text().startswith("UMAP keeps")
    assert len(calls) == 1


def test_a_user_saves_an_axis_plots_it_and_tests_two_groups_on_it(explored):
    ui, view = explored, explored.open("axes")
    ui.pick("Across", "New axis…")
    ui.type("Name", "Warlike", enter=False)
    ui.type("Definition", "peace : zyzzyva", enter=False)
    ui.click("Save")
    assert not ui.workspace.collection("axes")
    ui.type("Definition", "army - commerce", enter=False)
    ui.click("Save")
    ui.settle()
    assert (ui.workspace.collection("axes"), view.settings["across"]) == (
        {"Warlike": "army - commerce"},
        "Warlike",
    )
    across = dict(zip(view.map.picture.labels, view.map.picture.positions[:, 0], strict=True))
    low, high = (cell.value for cell in view.ends[0].rows[0])
    assert across["trade"] < 0 < across["officers"] <= across[high]
    assert across[low] <= across["trade"]

    ui.click(ui.find("Association test"), QPoint(8, 12))
    ui.settle()
    ui.type("Group 1", "officers navy military service men")
    ui.type("Group 2", "trade foreign markets nations treaty")
    assert "leans further towards “army”" in ui.settle().verdict.text()
    assert "p-value = 0.008" in view.verdict.text()

    ui.click("Edit the axis that runs across")
    ui.click("Delete")
    ui.settle()
    assert ui.find("Across").currentText() == "Valence"


def test_the_two_forms_of_an_analogy_agree_and_the_given_words_are_greyed(explored, small_svd):
    ui, view = explored, explored.open("analogy")
    for name, word in zip("ABC", ("land", "navy", "army"), strict=True):
        ui.type(f"Word {name}", word)
        ui.settle()
    assert view.question.text() == "army - land + navy"
    rows, grey = view.answers.rows, view.answers.model().muted
    assert {rows[place][1] for place in grey} == {"army", "land", "navy"}
    assert [row[1:] for place, row in enumerate(rows) if place not in grey] == analogy(
        small_svd, "land", "navy", "army"
    )
    assert sum(line.arrow for line in view.map.picture.lines) == 2

    ui.search("war - army + commerce")
    assert [picker.text() for picker in view.words] == ["army", "commerce", "war"]
    ui.pick("Scoring", "Multiplicative")
    best = analogy(small_svd, "army", "commerce", "war", scoring="multiplicative")[0]
    assert best in [row[1:] for row in ui.settle().answers.rows]
    ui.type(view.question, "war - (army")
    assert "never closed" in ui.settle().panel.message


def test_a_corpus_too_small_to_answer_offers_pretrained_vectors(explored, small_svd):
    ui, asked = explored, []
    ui.workspace.requested.disconnect()
    ui.workspace.requested.connect(asked.append)
    view = ui.search("army - land + navy")
    assert "too small" in view.notice.text()
    ui.click(ui.find("Get pretrained vectors", view))
    assert "too small" in ui.search("king - man + queen").panel.message
    ui.click(ui.find("Get pretrained vectors", view))
    assert asked == ["pretrained"] * 2
    ui.workspace.add_model(replace(small_svd, corpus=None, recipe=None))
    assert not ui.search("army - land + navy").notice.isVisible()


def test_example_pairs_are_drawn_with_more_like_them(explored):
    ui, view = explored, explored.open("pairs")
    ui.type("Examples", "law : laws, nation : nations")
    rows = [[cell.value for cell in row] for row in ui.settle().answers.rows]
    assert [row[:2] for row in rows[:2]] == [["law", "laws"], ["nation", "nations"]]
    ui.click_cell(view.answers, 15, 1)
    assert marked(ui.settle()) == rows[15][:2]
    assert ui.workspace.word == rows[15][1]


def test_english_opens_more_pairs_on_the_capitals(explored):
    explored.workspace.choose(english())
    assert [cell.value for cell in explored.open("pairs").answers.rows[0][:2]] == ["france", "paris"]


def test_regions_are_named_on_the_map_and_a_click_on_a_name_brings_finer_ones(explored):
    ui, view = explored, explored.settle()

    def names():
        view.map.grab()
        picture = view.map.picture
        boxes = [
            QRectF(*each)
            for each in [box for *_, box in picture.names] + [label.box for label in picture.placed]
        ]
        assert not any(a.intersects(b) for a, b in combinations(boxes, 2))
        return {region.name: QRectF(*box) for region, _, box in picture.names}

    coarse, fine = ({region.name for region in level.regions} for level in view.drawn.regions)
    shown = names()
    assert len(shown) > 4
    assert shown.keys() <= coarse
    ui.click(view.map.viewport(), next(iter(shown.values())).center().toPoint())
    assert view.map.camera[2] > 1.9
    assert fine >= names().keys() > set()
    assert names().keys() - coarse
    assert ui.workspace.word == "power"
