import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from drawn import centre_of
from lexiscope.views import current_scene, current_state
from lexiscope_engine.progress import Progress


def cell(heat_map, row, column):
    grid = heat_map.grid
    return grid.values[list(grid.rows).index(row), list(grid.columns).index(column)]


def retype(ui, row, column, text):
    counts = ui.view.counts
    ui.click(counts.viewport(), centre_of(counts, row, column))
    ui.press(counts, "Return")
    ui.type("Cell", text)
    return ui.settle()


def write(ui, text):
    ui.type("Sentences", text, enter=False)
    ui.until(lambda: ui.view.settings["text"] == text)
    return ui.settle()


@pytest.fixture
def classroom(ui):
    ui.workspace.show("angle")
    return ui


def test_the_weights_formula_and_plot_follow_a_changed_count_until_reset(classroom):
    ui, view = classroom, classroom.open("worksheet")
    retype(ui, 0, 3, "10")
    expected = np.log2(10 * 11284 / (54 * 80))
    assert cell(view.results, "cherry", "pie") == pytest.approx(expected)
    assert r"\frac{10}{11{,}284}" in view.formula.accessibleDescription()
    assert view.plot.picture.positions[0] == pytest.approx([expected, 0])

    ui.pick("Table", "Four plays")
    ui.settle()
    ui.pick("Table", "Fruit and computing")
    assert cell(ui.settle().counts, "cherry", "pie") == 10
    ui.click("Reset")
    assert cell(ui.settle().results, "cherry", "pie") == pytest.approx(4.38, abs=0.005)


def test_both_formulas_for_tf_are_offered(classroom):
    ui, view = classroom, classroom.open("worksheet")
    ui.pick("Table", "Four plays")
    ui.settle()
    ui.pick("Work out", "tf-idf")
    assert cell(ui.settle().results, "battle", "As You Like It") == pytest.approx(0.074, abs=5e-4)
    ui.pick("tf =", "1 + log10(count)")
    assert cell(ui.settle().results, "battle", "As You Like It") == pytest.approx(0.246, abs=5e-4)
    assert r"1 + \log_{10}" in view.formula.accessibleDescription()


@pytest.mark.parametrize("measure", ["ppmi", "svd"])
def test_a_bad_cell_is_marked_and_explained_until_it_is_mended(ui, measure):
    ui.load(view="worksheet", measure=measure)
    view = ui.settle()
    for typed, gist in (("-2", "“-2”"), ("lots", "“lots”"), (" ", "is empty")):
        retype(ui, 1, 0, typed)
        assert gist in view.outcome.message
        assert view.counts.grid.texts == {(1, 0): typed.strip()}
        assert not view.below.parentWidget().isVisible()
    retype(ui, 1, 0, "7")
    assert not view.outcome.message
    assert view.below.parentWidget().isVisible()


def test_a_pasted_table_with_a_row_of_zeros_says_so_and_has_no_nan(classroom):
    ui, view = classroom, classroom.open("worksheet")
    QGuiApplication.clipboard().setText("\tsea\tsky\n<s>\t0\t0\nfish\t3\t4\nbird\t4\t3\n")
    ui.click("Paste")
    for measure in ("PPMI", "Conditional probability", "Cosines"):
        ui.pick("Work out", measure)
        assert "“<s>” is all zeros" in ui.settle().note.text()
        assert np.isfinite(view.results.grid.values).all()
    assert cell(view.results, "fish", "bird") == pytest.approx(24 / 25)

    QGuiApplication.clipboard().setText("not a table")
    ui.click("Paste")
    assert "names across the top" in ui.settle().note.text()
    assert view.counts.grid.rows == ["<s>", "fish", "bird"]


def test_lowering_the_rank_draws_two_synonyms_together(classroom):
    ui, view = classroom, classroom.open("worksheet")
    ui.pick("Table", "Car and automobile")
    ui.settle()
    ui.press(view.slider, "End")
    assert ui.settle().directions.cosine.text() == "Cosine\n0.00"
    assert view.results.grid.values == pytest.approx(view.counts.grid.values, abs=1e-3)
    for _ in range(3):
        ui.press(view.slider, "Left")
    assert ui.settle().directions.cosine.text() == "Cosine\n0.99"
    assert cell(view.results, "car", "fuel") > 1


def test_dragging_a_vector_changes_the_dot_product_and_cosine(classroom):
    ui, paper = classroom, classroom.settle().paper

    def drag(start, end):
        QTest.mousePress(paper, Qt.MouseButton.LeftButton, pos=paper.pixel(*start).toPoint())
        QTest.mouseMove(paper, paper.pixel(*end).toPoint())
        QTest.mouseRelease(paper, Qt.MouseButton.LeftButton, pos=paper.pixel(*end).toPoint())
        return ui.settle()

    view = drag((2, 3), (-1, 4))
    assert view.figures.text().splitlines() == ["angle 90°", "dot product 0", "cosine 0.000"]
    assert r"4 \times (-1) + 1 \times 4 = 0" in view.formula.accessibleDescription()
    assert "no direction" in drag((4, 1), (0, 0)).working.message


def test_the_matrix_fills_as_the_window_steps_along_typed_sentences(classroom):
    classroom.workspace.show("counting")
    ui, view = classroom, classroom.settle()
    write(ui, "Owls hunt mice. Owls hoot.")
    assert view.matrix.grid.values.sum() == 2
    ui.click("Step forward")
    assert cell(ui.settle().matrix, "hunt", "mice") == 1
    ui.click("Step back")
    assert cell(ui.settle().matrix, "hunt", "mice") == 0
    ui.press(ui.find("Step"), "End")
    assert ui.settle().matrix.grid.values.sum() == 8
    assert "Type a few" in write(ui, "...").panel.message
    assert ui.find("Sentences").isEnabled()


def test_learning_steps_plays_and_scrubs_back_to_the_same_weights(classroom):
    ui, view = classroom, classroom.open("learning").on_sentences
    first = [each.grid.values for each in view.matrices]
    ui.click("Step forward")
    assert not np.array_equal(ui.settle().on_sentences.matrices[1].grid.values, first[1])
    ui.click("Play fast")
    ui.until(lambda: ui.view.settings["step"] > 8)
    ui.click("Play or pause")
    ui.press(ui.find("Step"), "Home")
    assert np.array_equal([each.grid.values for each in ui.settle().on_sentences.matrices], first)
    assert view.map.picture.positions == pytest.approx(first[0])

    ui.pick("Rate", "10")
    assert "learning rate of 10 is too high" in ui.settle().panel.message


def test_a_word_can_be_followed_through_training_on_a_real_corpus(ui, small):
    ui.load([small], word="army", view="learning", corpus_epochs=3)
    ui.settle()
    ui.pick("Learn from", "The corpus")
    view = ui.settle().on_corpus
    assert "After 3 epochs" in ui.view.paragraph()(Progress())
    trained = [word for word, _ in view.neighbours.rows]
    ui.press(ui.find("Step"), "Home")
    assert ui.settle().on_corpus.stepper.caption.text() == "Untrained"
    assert [word for word, _ in view.neighbours.rows] != trained

    clicked = view.neighbours.rows[0][0]
    ui.click_cell(view.neighbours, 0)
    ui.pause()
    assert not ui.view.panel.busy
    assert view.map.picture.marks[0].label == clicked
    assert "does not occur" in ui.search("armyy").on_corpus.about.text()


def test_words_are_renamed_and_added_as_text_which_is_work_that_can_be_undone(ui):
    ui.load(view="worksheet")
    before = ui.settle().sheet
    ui.click("Edit table…")
    dialog = ui.dialog
    typed = dialog.text.toPlainText().replace("cherry", "plum") + "kiwi" + ",1" * len(before.columns)
    dialog.text.setPlainText(typed.replace("kiwi", "plum"))
    ui.click("OK")
    assert dialog.isVisible()
    dialog.text.setPlainText(typed)
    ui.click("OK")
    assert ui.settle().sheet.words == ["plum", *before.words[1:], "kiwi"]
    assert ui.workspace.modified
    ui.press(ui.window, "Ctrl+Z")
    assert ui.settle().sheet == before


def test_the_pmi_table_has_its_margins_and_minus_infinity_is_the_deepest_shade(ui):
    ui.load(view="worksheet", measure="pmi")
    view = ui.settle()
    assert [cell(view.counts, *at) for at in (("information", "total"), ("total", "data"))] == [7703, 5673]
    assert view.results.grid.levels[1][0] == -100
    ui.click(view.counts.viewport(), centre_of(view.counts, 4, 5))
    for key in ("7", "Return", "Del"):
        ui.press(view.counts, key)
    assert cell(ui.settle().counts, "total", "total") == 11716
    ui.pick("Work out", "Joint probability")
    assert cell(ui.settle().results, "information", "P(w)") == pytest.approx(0.6575, abs=1e-4)
    assert cell(view.results, "P(c)", "data") == pytest.approx(0.4842, abs=1e-4)


@pytest.mark.parametrize(
    ("page", "settings", "gist"),
    [
        ("worksheet", {"table": "synonyms", "measure": "svd", "rank": 9}, "rank 5"),
        ("worksheet", {"table": "plays", "measure": "cosine-tfidf", "by_document": True}, "N = 37"),
        ("learning", {"learner": "glove", "step": 4}, "step 5 of"),
        ("counting", {"window": 3}, "within 3 places"),
        ("angle", {"bx": -1.5}, "b = (−1.5, 3)"),
    ],
)
def test_each_demonstration_describes_what_it_computed(ui, page, settings, gist):
    ui.load(view=page, **settings)
    assert gist in ui.settle().paragraph()(Progress())


def test_work_saved_on_a_merged_page_is_found_on_the_page_that_took_it_in():
    filmed = current_scene({"view": "taking-shape", "word": "navy", "settings": {"epochs": 2, "step": 4}})
    assert filmed == {
        "view": "learning",
        "word": "navy",
        "settings": {"source": "corpus", "corpus_epochs": 2, "frame": 4},
    }
    typed = {
        "rank": {"edits": {"synonyms": "mine"}},
        "worksheet": {"measure": "pmi", "edits": {"words": "too"}},
    }
    both = {"synonyms": "mine", "words": "too"}
    assert current_state({"settings": typed})["settings"] == {"worksheet": {"measure": "pmi", "edits": both}}
    opened = current_state({"settings": typed, "scene": {"view": "rank", "settings": typed["rank"]}})["scene"]
    assert opened == {"view": "worksheet", "settings": {"table": "synonyms", "measure": "svd", "edits": both}}
