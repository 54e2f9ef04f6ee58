import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from drawn import centre_of
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.counts import weighting
from lexiscope_engine.counts.counting import word_counts


def latex(view):
    return " ".join(equation.latex for equation in view.formula.equations)


def test_a_cell_opens_its_formula_and_its_sentences(explored, small):
    ui = explored
    view = ui.open("tables")
    assert view.heat_map.grid.rows[0] == "power"
    ui.type("Rows", "united, foreign")
    ui.type("Columns", "nations states")
    ui.type("Window", "2")
    ui.pick("Show", "PPMI")
    ui.settle()
    ui.click(view.heat_map.viewport(), centre_of(view.heat_map, 1, 0))
    ui.settle()

    counts = word_counts(small, 2)
    cell = counts.words.ids["foreign"], counts.words.ids["nations"]
    expected = weighting.ppmi(counts)[cell]
    assert view.heat_map.grid.values[1, 0] == pytest.approx(expected)
    assert latex(view).endswith(f"{expected:.4g}")
    assert len(view.sentences.passages) == counts.matrix[cell] > 0

    ui.press(view.heat_map, "Up")
    assert "united" in ui.settle().symbols.text()


def test_asking_for_tfidf_turns_to_documents_and_says_which_formula_is_in_use(explored):
    ui = explored
    view = ui.open("tables")
    ui.pick("Show", "tf-idf")
    ui.settle()
    assert ui.find("Matrix").currentText() == "Term–document"
    assert r"\mathrm{count} + 1" in latex(view)
    ui.pick("tf =", "1 + log10(count)")
    assert r"1 + \log_{10}" in latex(ui.settle())
    ui.type("Documents", "1790")
    assert {passage.document.year for passage in ui.settle().sentences.passages} == {1790}


def test_an_unknown_word_is_explained_and_can_be_corrected(explored):
    ui = explored
    ui.open("tables")
    ui.type("Rows", "powr")
    assert "Near spellings: power" in ui.settle().panel.message
    ui.type("Rows", "powr war")
    view = ui.settle()
    assert (view.panel.message, view.heat_map.grid.rows) == ("", ("war",))
    assert "powr" in view.left_out.text()


def test_a_corpus_of_one_word_and_no_model_still_has_a_table(ui):
    ui.load([Corpus.of_texts("Hello.")], view="tables")
    assert ui.settle().heat_map.grid.values.tolist() == [[0]]
    assert "two different words" in ui.open("pair").panel.message


@pytest.mark.parametrize(("listed", "name"), [("apart", "Probability ratios"), ("shared", "What they share")])
def test_a_double_click_chooses_the_context_that_is_already_highlighted(explored, listed, name):
    ui = explored
    ui.workspace.show("pair", list=listed, context="left from another word")
    ui.settle()
    table = ui.find(name)
    row, context = next((n, cells[0]) for n, cells in enumerate(table.table()[1]) if cells[0] != "power")
    ui.click_cell(table, row)
    place = table.visualRect(table.currentIndex()).center()
    QTest.mouseDClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert ui.workspace.word == context != "power"


@pytest.mark.parametrize("page", ["pair", "models"])
def test_a_result_can_arrive_in_a_hidden_view_after_its_corpus_has_gone(explored, page):
    ui = explored
    ui.workspace.show(page)
    ui.view.prepare()
    assert ui.view.panel.busy
    ui.workspace.show("angle")
    ui.workspace.set_library([], [])
    ui.settle()
    assert "Add some texts" in ui.open(page).panel.message


def test_a_ratio_opens_the_sentences_of_both_words(explored):
    ui = explored
    view = ui.open("pair")
    ui.click_tab(view.tabs, "What tells them apart")
    ui.settle()
    ui.type("Word a", "war")
    ui.type("Word b", "peace")
    ui.type("Also show", "time")
    ui.settle()
    ui.click_cell(view.ratios, 1)
    ui.settle()
    time, favouring_war = view.ratios.table()[1][:2]
    assert time[0] == "time"
    assert time[5] == pytest.approx(time[3] / time[4])
    assert favouring_war[5] > 3
    assert [len(shown.passages) for shown in view.sentences.lists] == [min(n, 20) for n in favouring_war[1:3]]
