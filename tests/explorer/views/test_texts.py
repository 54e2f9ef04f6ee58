import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from document_files import counts, write, years
from lexiscope.dialogs.import_corpus import dialog as importing
from lexiscope_engine.corpus import Corpus, Document
from lexiscope_engine.errors import Cancelled, LexiscopeError
from lexiscope_engine.formats.documents import read_corpus
from lexiscope_engine.methods import train
from lexiscope_engine.text.languages import stop_words

ARTICLES = """Articles;;;
Title;Printed;Date;Story
Storm;1950;3 May 1851;The <s> masts broke in the storm at sea.
Calm;1960;c. 1902;The tide fell and the ships stayed in.
Blank;1970;1910;
"""
FILES = {
    "1851 a.txt": "The tide rose.",
    "1902 b.txt": "😀 A ship\r\n\r\nsailed.",
    "copy.md": "The *tide* rose",
    "scan.png": "x",
}


@pytest.fixture
def dialog(ui):
    ui.load(view="corpus")
    ui.workspace.request("import")
    return ui.dialog


def column(table, number):
    return [table.model().index(row, number).data() for row in range(table.model().rowCount())]


def test_a_spreadsheet_is_previewed_changed_and_imported(ui, dialog, tmp_path):
    path = write(tmp_path, {"news.csv": ARTICLES}) / "news.csv"
    assert not dialog.import_button.isEnabled()
    ui.answering(lambda: ui.click("Choose files…"), path)
    assert ui.find("Text column").currentText() == "Story (guessed)"
    assert column(dialog.found.documents, 1) == ["1851-05-03", "1902"]
    assert column(dialog.found.skipped, 0) == ["news.csv, row 5"]

    ui.pick("Date column", "Printed")
    ui.press(ui.find("Use lemmas"), "Space")
    ui.type("Leave out", "sea")
    ui.settle()
    assert column(dialog.found.documents, 1) == ["1950", "1960"]
    assert "s mast break in" in " ".join(dialog.words.text.toPlainText().split())
    ui.click_cell(dialog.found.documents, 1)
    assert "tide fall" in " ".join(dialog.words.text.toPlainText().split())

    corpus = ui.finish_import()
    assert (corpus.name, years(corpus), "break" in counts(corpus), "sea" in counts(corpus)) == (
        "news",
        [1950, 1960],
        True,
        False,
    )


def test_pasted_text_is_imported(ui, dialog):
    ui.click("Paste text")
    ui.type("Pasted text", "Le café.\nLa marée.", enter=False)
    ui.until(lambda: dialog.found.documents.rows)
    ui.pick("Document per", "Line")
    ui.type("Name", "Mine", enter=False)
    corpus = ui.finish_import()
    assert (corpus.name, len(corpus.documents), counts(corpus)["marée"]) == ("Mine", 2, 1)


def test_a_dropped_folder_takes_a_metadata_sheet(ui, dialog, tmp_path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(write(tmp_path / "in", FILES))])
    dialog.dropEvent(
        QDropEvent(
            QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        )
    )
    ui.settle()
    assert column(dialog.found.documents, 1) == ["1851", "1902", ""]
    sheet = write(tmp_path, {"s.csv": "file,year\ncopy.md,1648"}) / "s.csv"
    ui.answering(lambda: ui.click("Choose…"), sheet)
    assert years(ui.finish_import()) == [1851, 1902, 1648]


def test_what_cannot_be_imported_says_why(ui, dialog, tmp_path):
    dialog.set_source([tmp_path / "gone.txt"])
    ui.settle()
    assert ("cannot be opened" in dialog.panel.message, dialog.import_button.isEnabled()) == (True, False)
    dialog.set_source([write(tmp_path, {"scan.png": "x"})])
    ui.settle()
    assert ("picture" in column(dialog.found.skipped, 1)[0], dialog.import_button.isEnabled()) == (
        True,
        False,
    )


def test_the_corpus_page_lists_everything_and_reads_any_document(ui, tmp_path):
    ui.load([read_corpus(write(tmp_path, FILES))], view="corpus")
    view = ui.settle()
    assert view.facts.text().startswith("3 documents, 1851–1902 (1 undated)\n9 tokens")
    ui.click_cell(view.table, 1)
    ui.settle()
    text = view.reader.text
    assert text.toPlainText() == "😀 A ship\n\nsailed."
    cursor = text.token_cursor(2)
    assert cursor.selectedText() == "sailed"
    cursor.setPosition(cursor.position() - 3)
    ui.click(text.viewport(), text.cursorRect(cursor).center())
    assert ui.workspace.word == "sailed"

    for tab, first in {0: "1851 a", 1: "the", 3: "copy", 4: "scan.png"}.items():
        ui.click(view.tabs, view.tabs.tabRect(tab).center())
        ui.settle()
        assert column(view.table, 0)[0] == first
    ui.click(view.tabs, view.tabs.tabRect(1).center())
    ui.type("Filter", "SHI")
    ui.settle()
    ui.click_cell(view.table, 0)
    assert (column(view.table, 0), ui.workspace.word) == (["ship"], "ship")


def test_the_concordance_finds_sorts_filters_and_leads_to_the_document(ui, small):
    ui.load([small], word="power", view="concordance")
    view = ui.settle()
    assert len(view.lines.rows) == small.counts[small.word_id("power")]
    ui.type("Find", "united stat*")
    ui.pick("Sort by", "Words after")
    ui.type("First year", "1900")
    ui.pick("In", "One party")
    ui.settle()
    ui.pick("Group", "Republican")
    ui.settle()
    found = view.lines.found
    documents = [small.documents[number] for number in found.documents]
    assert all(each.year >= 1900 and each.metadata["party"] == "Republican" for each in documents)
    following = [small.vocabulary[small.text.tokens[stop]] for stop in found.stops]
    assert len(following) > 10
    assert following == sorted(following)
    assert next(iter(view.lines.table()[1]))[:2] == [documents[0].name, documents[0].year]

    ui.click_cell(view.lines, 7, 2)
    assert documents[7].name in view.source.text()
    ui.click("Read in the document")
    reader = ui.settle().reader
    marks = reader.text.extraSelections()
    marked = marks[-1].cursor
    assert (reader.title.text(), marked.selectedText()) == (documents[7].name, "United")
    assert reader.text.viewport().rect().contains(reader.text.cursorRect(marked).center())


def test_exported_lines_have_a_column_that_only_the_last_document_fills(ui):
    texts = [(Document(str(n), metadata={"box": "A"} if n == 5001 else {}), "tide") for n in range(5002)]
    ui.load([Corpus.build("Slips", texts)], word="tide", view="concordance")
    assert ui.settle().lines.table()[0][-1] == "box"


def test_filters_from_one_corpus_do_not_hide_the_lines_of_another(ui, small):
    ui.load([small], word="the", view="concordance", first=1900, field="party", value="Republican")
    ui.settle()
    ui.workspace.add_corpus(Corpus.of_texts("The tide, the quay."))
    view = ui.settle()
    assert column(view.lines, 0) == ["Text 1", "Text 1"]
    ui.type("Find", "the ship")
    assert "Nothing matches" in ui.settle().panel.message


def test_duplicates_and_single_documents_are_left_out_and_brought_back(ui, tmp_path):
    corpus = read_corpus(write(tmp_path, FILES))
    ui.load([corpus], [train(corpus, "ppmi", window=1)], view="corpus", list="Duplicates")
    ui.settle()
    assert (ui.view.settings["list"], column(ui.view.table, 0)) == ("Health", ["copy"])
    ui.click("All findings")
    ui.settle()
    ui.click("Leave out 1 copy")
    ui.settle()
    assert counts(ui.workspace.corpus)["tide"] == 1
    assert ui.workspace.corpus.skipped[-1].reason == "repeats 1851 a.txt."
    assert (ui.workspace.model.corpus, ui.workspace.model.home) == (corpus, ui.workspace.corpus)
    ui.workspace.show("corpus", list="Documents", document=1)
    ui.settle()
    ui.click("Leave out this document")
    ui.settle()
    assert [each.name for each in ui.workspace.corpus.documents] == ["1851 a.txt"]
    ui.click("Undo")
    ui.press(ui.window, "Ctrl+Z")
    assert (ui.workspace.corpora, len(ui.workspace.models)) == ([corpus], 1)


def test_a_link_into_a_document_shows_the_word_whichever_list_was_open(ui, small):
    ui.load([small], view="corpus", list="Skipped")
    ui.search("navy")
    position = int(ui.open("concordance").lines.found.starts[0])
    ui.click("Read in the document")
    view = ui.settle()
    text = view.reader.text
    assert view.table.accessibleName() == "Documents"
    assert text.viewport().rect().contains(text.cursorRect(text.token_cursor(position - text.page.first)))


def test_the_language_is_guessed_and_a_stop_word_is_said_to_be_left_out(ui, dialog, tmp_path):
    german = " Haus ".join(sorted(stop_words("German"))[:60])
    dialog.set_source([write(tmp_path, {"haus.txt": german})])
    ui.settle()
    ui.press(ui.find("Leave out stop words"), "Space")
    corpus = ui.finish_import()
    assert (corpus.options.language, list(counts(corpus))) == ("German", ["haus"])
    assert "was left out" in corpus.why_missing("aber")


@pytest.mark.parametrize("mishap", [LexiscopeError("The disk is full."), Cancelled()])
def test_pasted_text_stays_in_the_dialog_until_it_has_been_read(ui, dialog, monkeypatch, tmp_path, mishap):
    def fail(*arguments, **options):
        raise mishap

    ui.click("Paste text")
    dialog.pasted.setPlainText("The tide rose and the tide fell.")
    ui.until(dialog.import_button.isEnabled)
    ui.answering(lambda: dialog.set_source([tmp_path]), "Keep editing")
    with monkeypatch.context() as patch:
        patch.setattr(importing, "read_corpus", fail)
        ui.click("Import")
        ui.settle()
    assert dialog.isVisible()
    assert dialog.pasted.toPlainText() == "The tide rose and the tide fell."
    assert counts(ui.finish_import())["tide"] == 2


def test_spellings_come_from_a_file_and_the_health_check_follows_the_import(ui, dialog, tmp_path):
    text = "We haue come vnto the harbour with the tide."
    write(
        tmp_path, {"texts/a.txt": text, "texts/b.txt": text, "table.csv": "old;new\nhaue;have\nvnto;unto\n"}
    )
    dialog.set_source([tmp_path / "texts"])
    ui.settle()
    ui.click("More…")
    ui.answering(lambda: ui.click("Spellings from a file…"), tmp_path / "table.csv")
    assert "we have come unto" in " ".join(dialog.words.text.toPlainText().split())
    assert counts(ui.finish_import())["unto"] == 2
    assert ui.find("1 thing to check")
