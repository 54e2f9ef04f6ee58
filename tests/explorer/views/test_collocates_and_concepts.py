import pytest

from lexiscope.widgets.export import save_figure
from lexiscope_engine.analysis.tables.weights import word_table
from lexiscope_engine.progress import SILENT
from toy_history import toy_history


def test_the_concordance_counts_by_group_and_a_count_opens_its_lines(ui):
    ui.load([toy_history()], [], "horse", "concordance")
    view = ui.settle()
    assert view.lines.rows[0][4] == toy_history().documents[view.lines.found.documents[0]].name
    ui.pick("Count by", "Editor")
    ui.settle()
    everything, *editors = view.tallies.table()[1]
    assert everything[1] == sum(row[1] for row in editors) == len(view.lines.rows)
    ui.click_cell(view.tallies, 4)
    ui.settle()
    ui.click_entry("Columns", "Editor")
    ui.settle()
    assert [row[4] for row in view.lines.rows] == [editors[3][0]] * editors[3][1]


def test_a_table_can_be_limited_to_a_period(ui):
    corpus = toy_history()
    ui.load([corpus], [], "mouse", "tables", words="mouse", contexts="farma techa telegram")
    view = ui.settle()
    ui.type("First year", "1950")
    ui.settle()
    late = word_table(corpus.select(range(50, 100)), ["mouse"], ["farma", "techa"]).counts.matrix.toarray()
    assert view.heat_map.grid.values.tolist() == late.tolist() == [[0, late.max()]]
    assert view.left_out.text() == "“telegram” does not occur in A century from 1950."
    assert all(each.document.year >= 1950 for each in view.sentences.passages)
    assert "only the 50 documents from 1950" in view.paragraph()(SILENT)
    ui.type("Last year", "soon")
    assert "“soon” is not a date" in ui.settle().panel.message


def test_a_keyword_opens_its_sentences_and_as_many_lines_as_were_counted(ui):
    ui.load([toy_history()], [], "mouse", "change/ranking", preset="spans")
    view = ui.settle()
    ui.click_tab(view.tabs, "Keywords")
    ui.settle()
    lists = view.keywords.lists
    ui.click_cell(lists, 0, 5)
    ui.settle()
    header, rows = lists.table()
    laser = next(dict(zip(header, row, strict=True)) for row in rows if row[1] == "1950–1999")
    assert (laser["word"], ui.workspace.word) == ("laser", "laser")
    assert all("laser" in each.text for each in view.keywords.lines.sentences.passages)
    assert "Dunning, T." in view.paragraph()(SILENT)
    ui.click("All lines")
    assert len(ui.settle().lines.rows) == laser["count"]


@pytest.fixture
def story(ui):
    ui.load([toy_history()], [], "mouse", "change/story", preset="spans", detail="collocates")
    ui.settle()
    return ui


def test_a_collocate_opens_the_lines_that_were_counted_for_it(story):
    panel = story.view.panels["collocates"]
    story.pick("Side", "After")
    story.type("Window", "1")
    story.settle()
    story.click_cell(panel.lists, 0, 3)
    story.settle()
    word, count = panel.lists.rows[0][3].value, panel.lists.rows[0][4]
    passages = panel.lines.sentences.passages
    assert [each.pieces[1::2] for each in passages] == [("mouse", word)] * count
    assert "within 1 word after" in story.view.paragraph()(SILENT)
    story.click("All lines")
    lines = story.settle().lines.rows
    assert [(int(row[0]) >= 1950, row[3].split()[0].rstrip(".")) for row in lines] == [(True, word)] * count


def test_a_list_is_one_line_whose_points_open_their_sentences(story, tmp_path):
    view = story.view
    story.click_tab(view.tabs, "Trends")
    story.settle()
    panel = view.panels["trends"]
    assert "no test" in panel.note.text()
    story.type("Compare with", "farma + farmb")
    story.type("Event", "1950")
    story.settle()
    early, late = (dict(zip(panel.figure.table()[0], row, strict=True)) for row in panel.figure.table()[1])
    assert (early["concept"], early["low"] > late["high"]) == ("farma + farmb", True)
    assert panel.tests.table()[1][0][:3] == ["farma + farmb", "from 1950", early["difference"]]
    assert "Khodak, M." in view.paragraph()(SILENT)

    story.click(panel.figure.viewport(), panel.figure.place_of(0, 0))
    story.settle()
    assert {each.document.year < 1950 for each in panel.lines.sentences.passages} == {True}
    story.press(panel.figure, "Right")
    story.settle()
    assert {each.document.year < 1950 for each in panel.lines.sentences.passages} == {False}
    save_figure(panel.figure, tmp_path / "course.svg")
    drawing = (tmp_path / "course.svg").read_text("utf-8")
    assert all(text in drawing for text in ("farma + farmb", "mouse", "are 95% intervals"))

    story.type("Compare with", "muose")
    story.settle()
    assert "Near spellings: mouse" in panel.panel.message
    story.pick("Trend", "Frequency")
    story.settle()
    assert sum(rate > 0 for _, rate in panel.frequency.table()[1]) > 10


def test_a_saved_word_list_is_one_line_by_its_name(story):
    story.workspace.keep("word_lists", "Farm life", ["farma", "farmb"])
    story.workspace.show("change/story", detail="trends")
    story.settle()
    story.click_entry("Lists and axes", "Farm life")
    assert [row[1] for row in story.settle().panels["trends"].figure.table()[1]] == ["Farm life"] * 2
