import csv
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtWidgets import QApplication

from lexiscope.views import current_scene
from lexiscope.views.change.collocates import CollocatesPanel
from lexiscope.views.change.concepts import ConceptsPanel
from lexiscope.views.change.path import PathPanel
from lexiscope.views.change.senses import SensesPanel
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.progress import SILENT
from tiny_encoder import write_encoder
from toy_history import toy_history, toy_texts

MARKUP = "<script>alert('&')</script>"


@pytest.fixture
def senses(ui):
    ui.load([toy_history()], [], "mouse", "change/story", preset="spans")
    return ui.settle().panels["senses"]


def tick_first(ui, listed):
    cursor = listed.document().find("☐")
    cursor.setPosition(cursor.position() - 1)
    listed.setTextCursor(cursor)
    ui.click(listed.viewport(), listed.cursorRect(cursor).center() + QPoint(4, 0))


def test_a_point_opens_the_sentences_that_it_counts(ui, senses):
    for point in list(senses.figure.points):
        ui.click(senses.figure, point.place.toPoint())
        ui.settle()
        listed, row = senses.sentences.list, senses.figure.told.of(point.sense)[point.slice]
        assert len(listed.passages) + listed.left == row.uses
        assert all((each.document.year >= 1950) == point.slice for each in listed.passages)
    ui.pick("Among", "editor: D")
    ui.settle()
    assert sorted(row[3] for row in senses.table.rows) == [
        0,
        toy_history().select(range(75, 100)).counts[toy_history().find("mouse")],
    ]
    assert "only documents whose editor is “D”" in ui.view.paragraph()(SILENT)


def test_corrections_are_made_by_clicks_undone_told_and_saved_with_the_ranking(
    ui, senses, tmp_path, monkeypatch
):
    first, second = (row[0].value for row in senses.table.rows)
    monkeypatch.setattr("lexiscope.views.change.senses.ask_for_name", lambda *_: MARKUP)
    ui.click("Rename…")
    ui.settle()
    ui.click_entry("Merge into", second)
    ui.settle()
    assert [row[0].value for row in senses.table.rows] == [MARKUP]
    ui.press(ui.window, "Ctrl+Z")
    ui.settle()
    tick_first(ui, senses.sentences.list)
    moved = senses.sentences.list.uses[0]
    ui.click_entry("Move to", second)
    ui.settle()
    assert senses.figure.told.found.labels[moved] == 2
    paragraph = ui.view.paragraph()(SILENT)
    assert f"we named the sense “{first}” “{MARKUP}” and moved 1 sentence to “{second}”." in paragraph

    ui.answering("save", tmp_path / "kept.lexi")
    monkeypatch.delattr("lexiscope_engine.analysis.change.saving.rank_change")
    ui.answering("open", tmp_path / "kept.lexi")
    assert ui.view.paragraph()(SILENT) == paragraph
    ui.click("Start afresh")
    assert [row[0].value for row in ui.settle().panels["senses"].table.rows] == [first, second]


def test_a_sense_is_split_and_seeded_by_clicks(ui, senses):
    whole = sum(row[3] for row in senses.table.rows)
    ui.click("Split")
    ui.settle()
    assert (len(senses.table.rows), sum(row[3] for row in senses.table.rows)) == (3, whole)
    tick_first(ui, senses.sentences.list)
    example = senses.sentences.list.uses[0]
    ui.click_entry("Move to", "A new sense")
    paragraph = ui.settle().paragraph()(SILENT)
    assert senses.figure.told.found.labels[example] == len(senses.table.rows) == 4
    assert senses.table.rows[3][3] > 1
    assert "in two and seeded a sense from 1 sentence." in paragraph
    ui.press(ui.window, "Ctrl+Z")
    ui.settle()
    assert len(senses.table.rows) == 3


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text += text


def test_starred_words_and_their_notes_reach_the_table_and_the_report(ui, tmp_path):
    texts = [
        (replace(each, metadata={"author": f"A{each.year}", "title": MARKUP}), text)
        for each, text in toy_texts()
    ]
    ui.load([Corpus.build(MARKUP, texts)], [], "", "change/ranking", preset="spans", list="tested")
    view = ui.settle()
    assert ui.workspace.word == "mouse"
    ui.click("Star")
    ui.type("Note", f"={MARKUP}", enter=False)
    for row, mark in ((1, "Star"), (2, "Dismiss")):
        ui.click_cell(view.words, row)
        ui.settle()
        ui.click(mark)
    header, rows = ui.settle().words.table()
    assert [row[-3:] for row in rows[:4]] == [
        ["yes", "", f"={MARKUP}"],
        ["yes", "", ""],
        ["", "yes", ""],
        ["", "", ""],
    ]
    assert (header[-1], ui.workspace.word) == ("Note", rows[2][0])
    ui.answering(lambda: ui.click("Notes…"), tmp_path / "notes.csv")
    assert len(list(csv.reader((tmp_path / "notes.csv").read_text("utf-8-sig").splitlines()))) == 4

    ui.answering(lambda: ui.click("2 starred…"), path := tmp_path / "report.html")
    ui.until(path.exists)
    page = Page(path.read_text("utf-8"))
    assert "script" not in dict(page.tags)
    assert [each["src"][:19] for tag, each in page.tags if tag == "img"] == ["data:image/svg+xml;"] * 4
    for part in (f"={MARKUP}", f", {MARKUP}, 19", "The verdict on “mouse” was “changed”", "Korn, E. L."):
        assert part in page.text
    assert f"“{rows[2][0]}”" not in page.text


def test_the_report_has_the_comparison_that_is_set_up_under_trends(ui, senses, tmp_path):
    ui.view.configure(others="horse")
    ui.answering(lambda: ui.click("Report…"), path := tmp_path / "report.html")
    ui.until(path.exists)
    page = Page(path.read_text("utf-8"))
    assert [tag for tag, _ in page.tags].count("img") == 3
    assert "Difference (95% interval)" in page.text


def test_its_story_is_that_of_the_row_just_clicked(ui):
    ui.load([toy_history()], [], "mouse", "change/ranking", preset="spans", list="tested")
    words = ui.settle().words
    ui.click_cell(words, 3)
    ui.click("Its story")
    assert ui.settle().title.text() == words.rows[3][0]


def test_no_panel_flashes_up_as_a_window_while_it_is_built(ui, senses):
    windows = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                windows.append(type(watched))
            return False

    QApplication.instance().installEventFilter(watcher := Watcher())
    for panel in (CollocatesPanel, ConceptsPanel, PathPanel, SensesPanel):
        panel(ui.view).setParent(ui.view)
    QApplication.instance().removeEventFilter(watcher)
    assert windows == []


def test_a_corpus_without_dates_still_has_senses(ui):
    texts = [(replace(each, year=None, metadata={}), text) for each, text in toy_texts()]
    ui.load([Corpus.build("Undated", texts)], [], "mouse", "change/story")
    view = ui.settle()
    assert len(view.panels["senses"].table.rows) == 2
    assert "we took it whole" in view.paragraph()(SILENT)


def test_the_encoder_is_a_switch_that_adds_a_second_verdict(ui, senses, tmp_path, monkeypatch):
    monkeypatch.setattr("lexiscope_engine.analysis.change.second_opinion._CONTROLS", 3)
    write_encoder(tmp_path / "tiny")
    ui.view.configure(encoder=str(tmp_path / "tiny"))
    ui.click(ui.find("Use an encoder"), QPoint(8, 10))
    paragraph = ui.settle().paragraph()(SILENT)
    assert senses.opinion.text().startswith("By tiny, from ")
    assert "false discovery rate" in senses.opinion.text()
    assert "last layer of the encoder tiny" in paragraph
    assert f"(score {senses.opinion.result.score:.3f}" in paragraph


def test_scenes_of_the_pages_that_it_replaced_open_here():
    second = current_scene(
        {"view": "change/second", "settings": {"judged": "war, peace", "detail": "trends"}}
    )
    assert (second["view"], second["word"], second["settings"]["detail"]) == ("change/story", "war", "senses")
    assert current_scene({"view": "contexts", "settings": {"uses": 100}})["settings"]["encoded"]
    assert current_scene({"view": "contexts", "settings": {"uses": 0}})["view"] == "contexts"
