import csv
import weakref
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QImage, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lexiscope.dialogs.import_corpus import ImportDialog
from lexiscope.shell.job_card import JobCard
from lexiscope.state import library_jobs
from lexiscope.state.library_edits import remove
from lexiscope.widgets.choosers import PageTabs
from lexiscope.widgets.export import save_figure
from lexiscope.widgets.plot import Plot
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope.widgets.theme import DARK, apply_preferred_theme, theme
from lexiscope_engine.analysis.words.neighbours import neighbours
from lexiscope_engine.corpus import Corpus


def test_clicking_a_neighbour_chooses_it_and_back_retraces_the_path(explored, small_svd):
    ui, panel = explored, explored.window.word_panel
    ui.settle()
    nearest = neighbours(small_svd, "power")[0].word
    ui.click_cell(panel.neighbours, 0)
    ui.settle()
    ui.open("tables")
    assert panel.title.text() == nearest
    assert {passage.pieces[1].lower() for passage in panel.passages.passages} == {nearest}
    for _ in range(2):
        ui.click("Back")
    assert (ui.settle().key, panel.title.text()) == ("map", "power")
    ui.click("Forward")
    assert (ui.settle().key, panel.title.text()) == ("map", nearest)


def test_the_search_box_completes_and_takes_formulas(explored):
    ui, search = explored, explored.window.top_bar.search
    ui.press(ui.window, "Ctrl+K")
    QTest.keyClicks(search, "gover")
    popup = search.completions.popup()
    ui.until(popup.isVisible)
    ui.press(popup, "Down")
    ui.press(popup, "Return")
    assert ui.workspace.word == "government"
    assert ui.search("war - army + navy").key == "analogy"


def test_a_misspelt_word_offers_near_spellings(explored):
    ui, panel = explored, explored.window.word_panel
    ui.search("goverment")
    assert "does not occur in Some addresses" in panel.panel.message
    ui.click(ui.find("government", panel))
    ui.settle()
    assert panel.title.text() == "government"


def test_a_word_too_rare_for_a_vector_still_shows_its_sentences(explored, small):
    rare = small.vocabulary[int((small.counts > 3).sum())]
    explored.search(rare)
    panel = explored.window.word_panel
    assert "used 3 times in Some addresses, and this model needs 20" in panel.why_no_neighbours.text()
    assert len(panel.passages.passages) == 3


def test_removing_a_corpus_stops_its_training_and_can_be_undone(explored, small, small_svd):
    ui = explored
    job = library_jobs.train(ui.workspace, ui.jobs, small, "skipgram")
    ui.window.library.corpora.setFocus()
    ui.press(ui.window.library.corpora, "Del")
    assert "Add some texts" in ui.settle().panel.message
    assert (job.state, ui.workspace.models) == ("cancelled", [])
    ui.press(ui.window, "Ctrl+Z")
    assert (ui.workspace.corpus, ui.workspace.model) == (small, small_svd)


def test_a_result_for_the_corpus_before_never_reaches_a_hidden_view(explored):
    ui = explored
    ui.workspace.show("pair", list="apart")
    view = ui.view
    view.prepare()
    ui.workspace.show("angle")
    ui.workspace.add_corpus(Corpus.of_texts("The tide rose."))
    ui.settle()
    assert not view.ratios.rows
    assert "“power” does not occur" in ui.open("pair").panel.message


def test_a_diverging_rate_is_explained_in_the_library_and_loses_nothing(explored, small_svd):
    ui = explored
    ui.click("Train a model")
    dialog = ui.dialog
    ui.click(dialog.form.more)
    rate = dialog.form.editors["learning_rate"]
    ui.type(rate, f"{rate.maximum():g}")
    ui.settle()
    assert "learning rate" in ui.window.findChild(JobCard).note.text().lower()
    assert ui.workspace.models == [small_svd]


def test_a_one_word_corpus_is_kept_and_its_training_is_explained(ui):
    library_jobs.add_corpus(
        ui.workspace, ui.jobs, "Word", lambda progress: Corpus.of_texts("tide", name="Word")
    )
    assert ui.settle().panel.message == "Word has no model yet."
    assert "Word" in ui.window.findChild(JobCard).note.text()


def test_models_and_corpora_of_one_name_are_told_apart(explored, small, small_svd):
    workspace = explored.workspace
    other = workspace.add_corpus(replace(small))
    twin = workspace.add_model(replace(small_svd, corpus=other))
    assert workspace.label(twin) == "SVD · Some addresses 2"
    scene = workspace.scene()
    workspace.choose(small)
    assert workspace.model is small_svd
    assert workspace.restore(scene)
    assert workspace.model is twin


def test_a_table_sorts_with_gaps_last_and_copies_words_as_text(ui):
    table = ResultTable("Scores", [Column("Word", "word"), Column("Score", "number", ".1f")])
    table.set_rows([("=sum", 0.25), ("gap", None), ("<s>", Cell(0.75, tip="Best"))])
    ui.window.tabs.layout().addWidget(table)
    ui.pause()
    header = table.horizontalHeader()
    for _ in range(2):
        ui.click(header.viewport(), QPoint(header.sectionViewportPosition(1) + 15, 5))
    ui.press(table, "Ctrl+A")
    ui.press(table, "Ctrl+C")
    ui.settle()
    rows = list(csv.reader(QApplication.clipboard().text().splitlines(), delimiter="\t"))
    assert [row[1] for row in rows] == ["Score", "0.75", "0.25", ""]
    assert rows[2][0].endswith("=sum")
    assert not rows[2][0].startswith("=")


def test_a_figure_exports_on_white_with_its_text_whatever_the_theme(qapp, tmp_path):
    import pypdfium2

    theme.apply(DARK)
    try:
        plot = Plot("Test", "the <s> axis\x01", "height")
        plot.plot([0, 1], [0, 1], symbol="o")
        plot.show()
        qapp.processEvents()
        for suffix in (".png", ".svg", ".pdf"):
            save_figure(plot, tmp_path / f"figure{suffix}")
        assert theme.colours is DARK
    finally:
        apply_preferred_theme()
    image = QImage(str(tmp_path / "figure.png"))
    assert image.pixelColor(0, 0) == Qt.GlobalColor.white
    assert image.width() > 3 * plot.width()
    assert "the <s> axis" in "".join(ElementTree.parse(tmp_path / "figure.svg").getroot().itertext())
    assert "height" in pypdfium2.PdfDocument(tmp_path / "figure.pdf")[0].get_textpage().get_text_range()
    plot.deleteLater()


def test_small_numbers_on_an_axis_are_shown_as_they_are(qtbot):
    qtbot.addWidget(plot := Plot("Test", "x", "y"))
    for title in ("cosine", "share"):
        plot.setRange(xRange=(0.1, 0.4), yRange=(0.001, 0.002))
        assert [plot.getAxis(side).autoSIPrefixScale for side in ("bottom", "left")] == [1, 1]
        plot.set_axis_titles(title, title)


def test_searching_for_a_phrase_counts_it_and_shows_its_sentences(explored):
    explored.search("the united states")
    panel = explored.window.word_panel
    assert panel.why_no_neighbours.text().startswith("Found ")
    assert "united states" in panel.passages.passages[0].text.lower()
    assert "counts as 3 words" in explored.open("pair").panel.message


def test_a_mistyped_word_in_an_analogy_is_mended_with_a_click(explored):
    explored.workspace.show("analogy", formula="army - land + navvy")
    explored.settle()
    explored.click("navy")
    assert explored.settle().settings["formula"] == "army - land + navy"


def test_only_the_last_few_removals_keep_their_models_in_memory(ui, small, small_svd):
    ui.load([small], [replace(small_svd, name=str(number)) for number in range(7)], view="angle")
    alive = weakref.WeakSet(ui.workspace.models)
    while ui.workspace.models:
        remove(ui.workspace, ui.jobs, ui.workspace.models[0])
    ui.settle()
    assert len(alive) == 5
    for _ in range(7):
        ui.press(ui.window, "Ctrl+Z")
    assert sorted(model.name for model in ui.workspace.models) == list("23456")


def test_typed_sentences_count_as_unsaved_work_but_a_query_does_not(explored):
    explored.open("concordance")
    explored.type("Find", "the navy")
    assert not explored.workspace.modified
    explored.type(explored.open("two-texts").texts[0], "We must build more ships for the navy.", enter=False)
    explored.until(lambda: explored.workspace.modified)


def test_replacing_a_word_list_says_so_and_can_be_undone(ui):
    for words in (["gold"], ["silver"]):
        ui.workspace.keep_undoably("word_lists", "money", words)
    ui.click("Undo")
    assert ui.workspace.collection("word_lists") == {"money": ["gold"]}


def test_tabs_fit_titles_that_changed_while_they_were_hidden(qtbot):
    qtbot.addWidget(tabs := PageTabs("List", {"ranked": "Ranked"}))
    tabs.show()
    tabs.hide()
    tabs.set_title("ranked", "Ranked", 1_000_000)
    tabs.show()
    assert tabs.tabRect(0).width() > tabs.fontMetrics().horizontalAdvance(tabs.tabText(0))


def test_the_classroom_shows_no_word_or_model_from_elsewhere(explored):
    panel, model = explored.window.word_panel, explored.window.top_bar.model
    explored.workspace.show("worksheet")
    assert (panel.isVisible(), model.isVisible()) == (False, False)
    explored.workspace.show("pair")
    assert (panel.isVisible(), model.isVisible()) == (True, True)


def test_a_search_from_the_classroom_goes_where_its_result_shows(explored):
    for start, text, page in (("lessons", "war", "map"), ("worksheet", "war - peace + army", "analogy")):
        explored.open(start)
        explored.search(text)
        assert explored.workspace.view == page


@pytest.mark.parametrize("way", ["Explore", "Take a lesson", "Bring your texts"])
def test_a_new_user_is_offered_three_ways_in_above_the_map_once(explored, way):
    ui, welcome = explored, explored.window.welcome
    welcome.offer()
    assert ui.settle().map.height() > 350
    ui.click(way)
    if way == "Bring your texts":
        assert isinstance(ui.dialog, ImportDialog)
    else:
        assert ui.workspace.view == ("map" if way == "Explore" else "lessons")
    welcome.offer()
    assert not welcome.isVisible()


def test_the_pointer_is_a_hand_over_a_cosine_that_explains_itself(explored):
    explored.settle()
    table = explored.window.word_panel.neighbours
    place = table.visualRect(table.model().index(0, 2)).center()
    none = Qt.MouseButton.NoButton
    move = QMouseEvent(QEvent.Type.MouseMove, place, place, none, none, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(table.viewport(), move)
    assert table.viewport().cursor().shape() == Qt.CursorShape.PointingHandCursor
    explored.click(table.viewport(), place)
    assert explored.settle().angle.words == ("power", table.rows[0][0])


def test_the_right_arrow_goes_on_in_a_lesson_taken_from_the_welcome(explored):
    ui = explored
    ui.window.welcome.offer()
    ui.click("Take a lesson")
    player = ui.settle().player
    ui.press(ui.window.focusWidget(), "Right")
    assert (ui.workspace.view, player.stage.step) == ("lessons", 1)
