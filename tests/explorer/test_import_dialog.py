from document_files import counts, dates, tei, write
from lexiscope.dialogs.import_corpus import ImportDialog
from lexiscope_engine.corpus import Corpus

SITTING = tei('<note>Uproar</note><u who="#a">The tide.</u><u who="#b">The quay.<vocal>Laughter</vocal></u>')


def opened(ui, folder, files):
    ui.load(view="corpus")
    ui.workspace.request("import")
    dialog = ui.dialog
    ui.answering(lambda: ui.click("Choose a folder…"), write(folder, files))
    return dialog


def test_a_part_that_was_left_out_is_read_once_it_is_ticked(ui, tmp_path):
    dialog = opened(ui, tmp_path, {"2020-03-12.xml": SITTING})
    assert [row[1:3] for row in dialog.found.documents.rows] == [("2020-03-12", "file name")] * 2
    tabs = dialog.found.tabs.tabBar()
    assert tabs.tabText(2) == "Left out (2)"
    ui.click_tab(tabs, "Left out")
    ui.press(dialog.found.left_out.boxes["directions"], "Space")
    ui.settle()
    assert (tabs.currentIndex(), tabs.tabText(2)) == (2, "Left out (1)")
    assert set(counts(ui.finish_import())) == {"the", "tide", "quay", "laughter"}


def test_the_century_and_unknown_files_are_asked_about_when_they_matter(ui, tmp_path):
    dialog = opened(ui, tmp_path, {"a.csv": "date,text\n25/5/51,The tide.\n", "1900.dat": "The quay."})
    assert "century" in dialog.found.notices.text()
    ui.pick("Century", "1800–1899")
    ui.press(ui.find("Unknown as text"), "Space")
    assert dates(ui.finish_import()) == ["1900", "1851-05-25"]


def test_tagged_text_can_be_counted_by_lemma_with_part_of_speech(ui, tmp_path):
    opened(ui, tmp_path, {"a.vrt": "The\tDT\tthe\nsaws\tNNS\tsaw\nbroke\tVBD\tbreak\n"})
    for name in ("Use lemmas", "Parts of speech"):
        ui.press(ui.find(name), "Space")
    assert set(counts(ui.finish_import())) == {"the_DET", "saw_NOUN", "break_VERB"}


def test_documents_can_be_added_to_a_corpus(ui, tmp_path):
    corpus = Corpus.of_texts("The tide.")
    ui.load([corpus], view="corpus")
    ImportDialog(ui.workspace, ui.jobs, [write(tmp_path, {"a.txt": "The quay."})], ui.window, corpus).open()
    ui.settle()
    ui.click("Add")
    ui.settle()
    assert counts(ui.workspace.corpus) == {"the": 2, "tide": 1, "quay": 1}


def test_typed_text_is_not_discarded_unasked(ui):
    ui.load(view="corpus")
    ui.workspace.request("import")
    dialog = ui.dialog
    ui.click("Paste text")
    ui.type("Pasted text", "Le café.", enter=False)
    ui.answering(lambda: ui.press(dialog, "Esc"), "Keep editing")
    assert dialog.isVisible()
    ui.answering(lambda: ui.press(dialog, "Esc"), "Discard")
    assert not any(each.isVisible() for each in ui.window.findChildren(ImportDialog))
