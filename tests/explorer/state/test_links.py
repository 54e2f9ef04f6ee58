"""A link shows its evidence, whatever its page was last left showing."""

import pytest
from PySide6.QtCore import QUrl

import lexiscope_engine as lx
from lexiscope.state import library_edits
from lexiscope.widgets.toast import Toast
from lexiscope_engine.curation.editing import leave_out, recount
from lexiscope_engine.text.options import TextOptions

TEXTS = ["A long storm came first. The tide rose.", "So the gull flew off. The tide rose, and the sea rose."]


def test_all_uses_are_not_limited_by_an_earlier_search(ui, small):
    ui.load([small], word="power", view="corpus")
    ui.workspace.configure("concordance", first=1950, near="military")
    ui.settle()
    ui.click("All uses")
    assert len(ui.settle().lines.rows) == small.counts[small.word_id("power")]


def test_a_document_of_the_map_is_read_from_its_start(ui, small):
    ui.load([small], view="documents", layout="pca", document=12)
    ui.workspace.configure("corpus", page=1, filter="1790")
    ui.settle()
    ui.click("Read")
    view = ui.settle()
    assert (view.reader.text.page.document, view.reader.text.page.number) == (12, 0)
    assert view.table.currentIndex().row() == 12


def edited_under_a_model(ui, change):
    """Return the sentences with “sea” that Two words shows from a model that is out of date."""
    corpus = lx.Corpus.of_texts(*TEXTS)
    ui.load([corpus], [lx.train(corpus, "ppmi")], view="pair", first="sea", second="tide", context="rose")
    library_edits.edit(ui.workspace, ui.jobs, corpus, lambda now, progress: change(now), "")
    return ui.settle().sentences.lists[0]


@pytest.mark.parametrize(
    "change",
    [lambda now: leave_out(now, [0]), lambda now: recount(now, TextOptions(drop_stop_words=True))],
    ids=["left out", "recounted"],
)
def test_a_sentence_of_an_out_of_date_model_opens_where_it_now_stands(ui, change):
    sentences = edited_under_a_model(ui, change)
    marked = sentences.passages[0].pieces[1]
    sentences.anchorClicked.emit(QUrl("0"))
    reader = ui.settle().reader
    marks = reader.text.extraSelections()
    assert (reader.title.text(), marks[-1].cursor.selectedText()) == ("Text 2", marked)


def test_a_sentence_whose_document_was_left_out_says_so(ui):
    edited_under_a_model(ui, lambda now: leave_out(now, [1])).anchorClicked.emit(QUrl("0"))
    assert (ui.workspace.view, "left out" in ui.window.findChild(Toast).label.text()) == ("pair", True)
