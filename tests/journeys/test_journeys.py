"""Whole visits to the app, by mouse and keyboard, as four kinds of newcomer would make them."""

import csv
import threading

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from drawn import centre_of, pdf_text
from driver import Driver
from lexiscope.app import launch
from lexiscope.commands import main
from lexiscope.lessons.presentation import Presentation
from lexiscope.shell.job_card import JobCard
from lexiscope_engine.formats.project import read_project
from toy_history import toy_texts


@pytest.fixture
def launched(qtbot):
    """The app as the command starts it for the first time."""
    QSettings().clear()
    ui = Driver(launch())
    ui.settle()
    yield ui
    ui.close()


def train(ui, method, **settings):
    ui.click("Train a model")
    dialog = ui.dialog
    titles = [dialog.methods.item(index).text() for index in range(dialog.methods.count())]
    ui.click_cell(dialog.methods, titles.index(method))
    ui.pause()
    for name, value in settings.items():
        ui.type(dialog.form.editors[name], str(value), enter=False)
        ui.press(dialog.form.editors[name], "Tab")
    ui.click(dialog.train_button)
    return ui.window.findChildren(JobCard)[-1]


def test_a_first_visit_from_launch_to_quitting_during_a_job(launched):
    ui = launched
    workspace, panel = ui.workspace, ui.window.word_panel
    assert (ui.view.key, ui.view.panel.message, workspace.modified) == ("map", "", False)
    assert "authority" in [row[0] for row in panel.neighbours.rows[:5]]

    card = train(ui, "Skip-gram (word2vec)", epochs=200)
    ui.until(card.curve.isVisible)
    ui.type(ui.window.top_bar.search, "navy")
    ui.until(lambda: panel.title.text() == "navy")
    assert card.job.active
    ui.click(card.status.cancel_button)
    ui.settle()
    assert len(workspace.models) == 1

    train(ui, "GloVe", epochs=4)
    ui.settle()
    assert workspace.model.name == "GloVe"
    assert workspace.model.losses[-1] < workspace.model.losses[0]
    ui.click_cell(ui.window.library.models, 0)
    ui.settle()
    ui.click_cell(panel.neighbours, [row[0] for row in panel.neighbours.rows].index("army"))
    assert workspace.word == "army"

    assert "spanish" in [row[1] for row in ui.search("spain - france + french").answers.rows[:4]]
    tables = ui.open("tables")
    ui.click(tables.heat_map.viewport(), centre_of(tables.heat_map, 0, 1))
    assert all("army" in passage.text.lower() for passage in ui.settle().sentences.passages)
    ranking = ui.open("change/ranking")
    ui.click_cell(ranking.words, 0)
    ui.click("Its story")
    assert "hanged" in ui.settle().verdict.text()

    ui.until(train(ui, "CBOW (word2vec)", epochs=200).curve.isVisible)
    ui.answering(lambda: ui.press(ui.window, "Ctrl+Q"), "Don’t save")
    assert not ui.window.isVisible()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("lexiscope-worker")]


def test_a_lecturer_prepares_a_class_and_presents_it_the_next_day(explored, tmp_path):
    ui = explored
    for title, search in (("The map", "navy"), ("Arithmetic", "they - he + his")):
        ui.search(search)
        ui.press(ui.window, "Ctrl+Shift+L")
        ui.type(ui.find("Title", ui.dialog), title, enter=False)
        ui.click(ui.find("Add scene", ui.dialog))
    answer = ui.settle().panel.result.drawn[0]
    ui.open("lessons")
    ui.answering(lambda: ui.click_entry("Share", "PDF handout…"), tmp_path / "handout.pdf")
    ui.until((tmp_path / "handout.pdf").exists)
    assert all(word in pdf_text(tmp_path / "handout.pdf") for word in ("Arithmetic", "navy", answer))
    ui.answering(ui.window.close, "Save", tmp_path / "class.lexi", settle=False)

    ui.relaunch()
    ui.settle()
    assert ui.window.windowTitle().startswith("class")
    ui.press(ui.window, "F5")
    shown = ui.window.findChild(Presentation)
    ui.until(lambda: shown.player.ready and shown.isActiveWindow())
    ui.press(shown, "Home")
    ui.until(lambda: shown.player.ready)
    assert (shown.player.stage.view.key, shown.player.stage.workspace.word) == ("map", "navy")
    ui.press(shown, "Right")
    ui.until(lambda: shown.player.ready)
    assert shown.player.stage.view.key == "analogy"
    ui.press(shown, "Esc")
    assert (
        main(["export", str(tmp_path / "class.lexi"), "--scene", "Arithmetic", "-o", str(tmp_path / "a.csv")])
        == 0
    )
    assert answer in (tmp_path / "a.csv").read_text("utf-8-sig")


def test_a_student_drops_a_folder_of_novels_and_compares_two_models(ui, small, tmp_path):
    novels = tmp_path / "Mes romans"
    novels.mkdir()
    for number, document in enumerate(small.documents):
        encoding = ("utf-8", "utf-16", "utf-8-sig")[number % 3]
        (novels / f"Novel ({document.year}) {number}.txt").write_text(
            small.text.document_text(number), encoding
        )
    (novels / "cover.jpg").write_bytes(b"\xff\xd8\xff\xe0")
    ui.drop(novels)
    ui.until(ui.dialog.import_button.isEnabled)
    ui.click("Import")
    ui.settle()
    corpus = ui.workspace.corpus
    assert (corpus.name, corpus.size, [each.name for each in corpus.skipped]) == (
        "Mes romans",
        small.size,
        ["cover.jpg"],
    )
    assert ui.view.key == "corpus"
    assert not ui.open("map").panel.message
    assert ui.window.word_panel.title.text() in ui.workspace.model.vocabulary

    train(ui, "Skip-gram (word2vec)", epochs=2)
    ui.settle()
    ui.search("war")
    assert not ui.open("models").panel.message
    ui.click("All uses")
    assert len(ui.settle().lines.rows) == small.counts[small.word_id("war")]
    ui.answering(lambda: ui.press(ui.window, "Ctrl+S"), tmp_path / "essay.lexi")
    assert [model.name for model in read_project(tmp_path / "essay.lexi").models] == ["SVD", "Skip-gram"]


def test_a_historian_takes_a_messy_spreadsheet_to_a_figure_and_a_paragraph(ui, tmp_path):
    spellings = ("3 May {}", "{}-01-31", "c. {}", "14.03.{}")
    rows = [["Cuttings, box 4", "", ""], [], ["Paper", " DATE", "Article"]]
    for number, (document, text) in enumerate(toy_texts()):
        rows += [
            ["Gazette é", spellings[number % 4].format(document.year), text],
            *[["", "", ""]] * (number % 9 == 0),
        ]
    with (tmp_path / "cuttings.csv").open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    ui.drop(tmp_path / "cuttings.csv")
    ui.until(ui.dialog.import_button.isEnabled)
    ui.click("Import")
    ui.settle()
    assert ui.workspace.corpus.years.tolist() == list(range(1900, 2000))

    ranking = ui.open("change/ranking")
    assert ranking.words.rows[0][0] == "mouse"
    ui.export(tmp_path / "changes.csv")
    assert (tmp_path / "changes.csv").read_text("utf-8-sig").splitlines()[1].startswith("mouse,")
    ui.click("Its story")
    ui.export(tmp_path / "mouse.pdf")
    assert "mouse" in pdf_text(tmp_path / "mouse.pdf")
    ui.click("Export")
    ui.click(ui.find("Methods paragraph…", ui.dialog))
    ui.settle()
    ui.until(ui.find("Copy", ui.dialog).isEnabled, 20)
    ui.click(ui.find("Copy", ui.dialog))
    paragraph = QApplication.clipboard().text()
    assert all(
        fact in paragraph for fact in ("cuttings", "100 documents", "1900", "false discovery rate", "senses")
    )
