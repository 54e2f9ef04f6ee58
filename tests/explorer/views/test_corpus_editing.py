"""Working on a corpus, through the real window."""

import random

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import lexiscope_engine as lx
from lexiscope.state import library_edits
from lexiscope_engine.corpus import Document
from lexiscope_engine.curation.selecting import subcorpus

LETTERS = [
    (Document("ann.txt", 1885, {"sex": "F"}, 3, 14, "file name"), "The tides rose. The ship fell."),
    (Document("bob.txt", 1890, {"sex": "M"}), "The quay is wet. The ship is dry."),
    (Document("cat.txt", 1910, {"sex": "F"}), "The gull is on the quay."),
    (Document("dot.txt", None, {"sex": "F", **{f"box {n}": "x" for n in range(14)}}), "The tide is out."),
]


@pytest.fixture(scope="module")
def letters():
    return lx.Corpus.build("Letters", LETTERS)


@pytest.fixture
def ui(ui, letters):
    ui.load([letters], [lx.train(letters, "ppmi")], view="corpus")
    ui.settle()
    return ui


def names(corpus):
    return [corpus.documents[number].name for number in corpus.selection]


def correct(ui, row, column, value):
    table = ui.view.table
    ui.click_cell(table, row, column)
    place = table.visualRect(table.model().index(row, column)).center()
    QTest.mouseDClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    ui.type(ui.dialog.value, value)
    ui.settle()


def test_the_table_has_the_full_date_its_source_and_every_column(ui):
    header, rows = ui.view.table.table()
    assert header == [
        "Document",
        "Date",
        "Tokens",
        "sex",
        *(f"box {n}" for n in range(14)),
        "Date from",
        "Full name",
    ]
    assert [*rows[0][:3], *rows[0][-2:]] == ["ann", "1885-03-14", 6, "file name", "ann.txt"]


def test_a_corrected_date_reaches_subcorpora_and_leaves_models_up_to_date(ui, letters):
    ui.workspace.add_corpus(subcorpus(letters, "date=1880..1900", name="Early"))
    ui.workspace.choose(letters)
    ui.settle()
    correct(ui, 3, 1, "whenever")
    assert ui.dialog.problem.isVisible()
    ui.type(ui.dialog.value, "2 May 1888")
    assert ui.settle().table.rows[3][1::17] == ("1888-05-02", "corrected by hand")
    assert names(ui.workspace.corpora[1]) == ["ann.txt", "bob.txt", "dot.txt"]
    assert ui.workspace.model.corpus is ui.workspace.corpus
    ui.click("Undo")
    assert (ui.workspace.corpus, names(ui.workspace.corpora[1])) == (letters, ["ann.txt", "bob.txt"])


def test_a_new_column_is_set_for_all_the_selected_documents(ui):
    ui.press(ui.view.table, "Ctrl+A")
    ui.click("Correct…")
    ui.type(ui.dialog.field.lineEdit(), "archive", enter=False)
    ui.type("Value", "Hull")
    ui.settle()
    assert [each.metadata["archive"] for each in ui.workspace.corpus.documents] == ["Hull"] * 4


def test_a_subcorpus_shares_the_text_gets_a_model_and_is_saved(ui, letters, tmp_path):
    ui.workspace.request("subcorpus")
    dialog = ui.dialog
    ui.settle()
    ui.click_cell(dialog.values, 1)
    ui.pick(dialog.sense, "Leave out the ticked")
    ui.type("To", "1850", enter=False)
    ui.settle()
    assert "has no text" in dialog.problem.text()
    ui.type("To", "1920", enter=False)
    ui.settle()
    assert dialog.summary.text().startswith("2 of 4 documents, 12 tokens")
    ui.type("Name", "Women")
    ui.settle()
    women = ui.workspace.corpus
    assert (women.name, names(women), women.text) == ("Women", ["ann.txt", "cat.txt"], letters.text)
    assert ui.workspace.model.corpus is women
    correct(ui, 0, 3, "M")
    assert names(ui.workspace.corpus) == ["cat.txt"]
    assert ui.workspace.corpora[0].documents[0].metadata["sex"] == "M"
    ui.answering("save", tmp_path / "a.lexi")
    whole, part = lx.read_project(tmp_path / "a.lexi").corpora
    assert (part.text, part.documents) == (whole.text, whole.documents)


def test_leaving_out_outdates_only_the_models_whose_documents_changed(ui, letters):
    for sex in "MF":
        part = ui.workspace.add_corpus(subcorpus(letters, f"sex={sex}", name=sex))
        ui.workspace.add_model(lx.train(part, "ppmi"))
    ui.workspace.choose(letters)
    ui.settle()
    ui.click("Leave out this document")
    assert ui.settle().reader.title.text() == "bob"
    assert [model.outdated for model in ui.workspace.models] == [True, False, True]
    ui.workspace.choose(ui.workspace.corpora[2])
    assert ui.settle().reader.title.text() == "cat"
    ui.click("Leave out this document")
    ui.settle()
    whole, _, women = ui.workspace.corpora
    assert (names(women), women.text, len(whole.selection)) == (["dot.txt"], whole.text, 3)


def test_renaming_takes_scenes_and_settings_along(ui):
    workspace = ui.workspace
    workspace.configure("change", slicings={"Letters": {"count": 3}})
    workspace.keep("lessons", "Mine", [{"state": workspace.scene()}])

    def type_name():
        QApplication.activeModalWidget().setTextValue(" Hull  letters ")
        QApplication.activeModalWidget().accept()

    QTimer.singleShot(0, type_name)
    workspace.request("rename-corpus")
    library_edits.rename(workspace, ui.jobs, workspace.model, "Mine")
    assert (workspace.label(workspace.model), workspace.model.corpus.name) == ("Mine", "Hull letters")
    assert workspace.settings("change")["slicings"]["Hull letters"] == {"count": 3}
    for _ in range(3):
        assert workspace.restore(workspace.collection("lessons")["Mine"][0]["state"])
        ui.window.undo.undo()
    assert (workspace.corpus.name, workspace.model.name) == ("Letters", "PPMI")


def test_counting_by_lemma_needs_no_files(ui):
    ui.workspace.request("recount")
    ui.press(ui.find("Use lemmas", ui.dialog), "Space")
    ui.click("Count again")
    ui.settle()
    corpus = ui.workspace.corpus
    assert (corpus.counts[corpus.word_id("tide")], ui.workspace.model.outdated) == (2, True)


def test_documents_and_a_sheet_are_added_later_and_the_text_goes_out(ui, tmp_path):
    (tmp_path / "1920 eve.txt").write_text("The storm came.")
    (tmp_path / "sheet.csv").write_text("file,town\nann.txt,Hull\n1920 eve.txt,Cork\n")
    ui.workspace.request("add-documents")
    ui.dialog.set_source([tmp_path / "1920 eve.txt"])
    ui.settle()
    ui.click(ui.dialog.import_button)
    ui.settle()
    ui.answering("attach-sheet", tmp_path / "sheet.csv")
    (corpus,) = ui.workspace.corpora
    assert [each.metadata.get("town", "") for each in corpus.documents] == ["Hull", "", "", "", "Cork"]
    ui.answering("export-text", tmp_path / "out.csv")
    again = lx.read_corpus(tmp_path / "out.csv")
    assert (again.size, [each.date for each in again.documents]) == (
        corpus.size,
        [each.date for each in corpus.documents],
    )


def test_a_finding_shows_its_documents_and_is_mended_with_a_click_and_an_undo(ui):
    chance = random.Random(1)
    words = [a + b + c for a in "bdfglm" for b in "aeiou" for c in "nprst"]
    texts = [" ".join(chance.choices(words, k=400)) for _ in range(12)]
    corpus = ui.workspace.add_corpus(lx.Corpus.of_texts(*texts, f"{texts[3]} ban bap"))
    ui.settle()
    ui.click("1 thing to check")
    ui.settle()
    ui.click("Show 1 document")
    assert [row[0] for row in ui.settle().table.rows] in (["Text 13"], ["Text 4"])
    ui.click("All findings")
    ui.click(ui.settle()._findings[0].remedy.label)
    assert (ui.settle().tabs.tabText(2), len(ui.workspace.corpus.selection)) == ("Health (0)", 12)
    ui.click("Undo")
    assert ui.workspace.corpus is corpus
