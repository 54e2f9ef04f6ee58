from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from lexiscope_engine.corpus import Corpus, Document
from lexiscope_engine.curation.periods import Period
from lexiscope_engine.methods import train
from lexiscope_engine.progress import Progress
from toy_history import toy_history, toy_texts


@pytest.fixture
def century(ui):
    ui.load([toy_history()], [], "mouse", "change/ranking", preset="spans")
    ui.settle()
    return ui


def names(view):
    return [band.name for band in view.slicer.histogram.bands]


def test_the_ranking_leads_from_a_word_to_its_sentences_and_its_story(century):
    view = century.view
    assert view.summary.text().startswith(
        "1 of 102 tested words changed, 1 of them in sense. The evidence comes from 100 texts."
    )
    header, rows = view.words.table()
    assert dict(zip(header, rows[0], strict=True)).items() >= {("Word", "mouse"), ("Verdict", "changed")}
    assert rows[0][header.index("False discovery rate")] < 0.01
    assert view.evidence.sentences.table()[0][0] == "sense"
    century.click_tab(view.tabs, "Appear")
    century.settle()
    assert view.words.rows[0][:2] == ("laser", "only in 1950–1999")
    century.click("Its story")
    assert century.settle().verdict.text() == "Too little data for a verdict: only in 1950–1999."


def test_a_date_opens_its_document(century):
    sentences = century.view.evidence.sentences
    cursor = sentences.document().find(str(sentences.passages[0].document.year))
    cursor.setPosition(cursor.position() - 2)
    century.click(sentences.viewport(), sentences.cursorRect(cursor).center())
    century.settle()
    assert century.workspace.view == "corpus"
    assert century.view.reader.title.text() == sentences.passages[0].document.name


def test_dragging_a_boundary_flags_a_thin_slice_before_anything_runs(century):
    slicer = century.view.slicer
    start, end = (
        QPoint(round(slicer.histogram.x_of(Period.of([year, year]).start)), 30) for year in (1950, 1903)
    )
    QTest.mousePress(slicer.histogram, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(slicer.histogram, end)
    assert "1900–1902 has only 3 documents" in slicer.warning.text()
    assert not century.jobs.active
    QTest.mouseRelease(slicer.histogram, Qt.MouseButton.LeftButton, pos=end)
    assert century.settle().summary.text().startswith("No word can be tested")
    assert names(century.open("change/story")) == ["1900–1902", "1903–1999"]


def test_boundaries_are_added_removed_and_typed(century):
    view = century.view
    for year, expected in (
        (1975, ["1900–1949", "1950–1974", "1975–1999"]),
        (1950, ["1900–1974", "1975–1999"]),
    ):
        place = QPoint(round(view.slicer.histogram.x_of(Period.of([year, year]).start)), 30)
        QTest.mouseDClick(view.slicer.histogram, Qt.MouseButton.LeftButton, pos=place)
        assert names(century.settle()) == expected
    century.type("Periods", "1900-1960, 1950-1999")
    assert "overlap" in view.slicer.warning.text()
    century.type("Periods", "1900-1929, 1970-1999")
    assert names(century.settle()) == ["1900–1929", "1970–1999"]
    century.pick("Preset", "Decades")
    assert century.settle().words.rows[0][5] == "1940–1959"


def test_each_corpus_keeps_its_own_periods(century):
    first, other = century.workspace.corpus, Corpus.build("Other", toy_texts()[20:80])
    century.type("Periods", "1900-1929, 1970-1999")
    century.workspace.add_corpus(other)
    century.workspace.choose(other)
    assert names(century.settle()) == ["1920–1949", "1950–1979"]
    century.type("Periods", "1920-1939, 1940-1979")
    century.workspace.choose(first)
    assert names(century.settle()) == ["1900–1929", "1970–1999"]


def test_of_many_groups_the_menu_says_how_many_it_shows_and_any_can_be_typed(ui):
    texts = [
        (
            Document(f"{n}", metadata={"town": f"T{n // 2}", "record": f"{n}", "town id": f"{n // 2}"}),
            "one two",
        )
        for n in range(2400)
    ]
    ui.load([Corpus.build("Towns", texts)], [], "", "change/ranking")
    slicer = ui.settle().slicer
    assert [slicer.by.itemText(n) for n in range(slicer.by.count())] == ["Town"]
    slicer.members.menu().popup(QPoint(50, 50))
    assert slicer.members.menu().actions()[0].text() == "The 60 largest of 1,200"
    slicer.members.menu().hide()
    ui.type("Add a group", "t1199")
    assert names(ui.settle()) == ["T0", "T1", "T1199"]


def test_groups_are_picked_from_a_list(century):
    century.pick("Slice by", "Editor")
    view = century.settle()
    assert names(view) == ["A", "B"]
    century.click_entry(view.slicer.members, "All of them")
    assert names(century.settle()) == ["A", "B", "C", "D"]


def test_the_story_sets_neighbours_side_by_side_and_plays_through_time(century):
    view = century.open("change/story")
    assert view.verdict.text().startswith("Changed, clearly more")
    century.click_tab(view.tabs, "Path")
    century.settle()
    century.pick("Method", "PPMI")
    century.settle()
    neighbours = view.panels["neighbours"].neighbours
    assert [word[:4] for word in neighbours.table()[1][2]] == ["farm", "tech"]
    assert [mark.label for mark in view.panels["neighbours"].path.map.picture.marks] == [
        "mouse 1950–1999",
        "mouse 1900–1949",
    ]
    century.click("Play or pause")
    century.settle()
    assert [mark.label for mark in view.panels["neighbours"].path.map.picture.marks] == ["mouse 1900–1949"]
    century.until(lambda: view.settings["moment"] == 1)
    century.click("Play or pause")
    century.click_cell(neighbours, 2, 1)
    assert century.settle().title.text().startswith("tech")


def test_each_check_takes_one_click(century):
    century.click("Checks")
    view = century.settle().checks
    century.click("Shuffle the dates")
    century.click("Plant changes")
    century.settle()
    assert view.tally.table()[1][0] == ["changed", 1, 0]
    _, planted, shuffled, real = map(sum, zip(*((0, *row[1:]) for row in view.caught.rows), strict=True))
    assert min(shuffled, real) > planted / 2


def test_the_unit_and_the_control_are_chosen_on_the_page_and_told_in_the_paragraph(century):
    century.pick("One witness", "Editor")
    assert "comes from 4 editors" in century.settle().summary.text()
    assert century.view.summary.text().startswith("No word can be tested")
    century.pick("One witness", "Document")
    century.type("Periods", "1900-1959, 1960-1999")
    century.settle()
    century.pick("Hold constant", "Editor")
    assert century.settle().summary.text().startswith("0 of")
    paragraph = century.view.paragraph()(Progress())
    assert "Each document counted as one witness (100 in all). We held editor constant" in paragraph
    assert "no word changed" in paragraph


def test_groups_differ_and_have_no_arrows(century):
    century.pick("Slice by", "Editor")
    century.settle().slicer._configure(members=["A", "D"])
    view = century.settle()
    assert " differ, " in view.summary.text()
    assert view.words.rows[0][0] == "mouse"
    assert not {"→", "drift"} & set(
        " ".join(str(cell) for row in view.words.table()[1] for cell in row[:3]).split()
    )


def test_two_corpora_without_dates_are_compared_only_on_request(ui):
    texts = [(replace(document, year=None, metadata={}), text) for document, text in toy_texts()]
    old, new = Corpus.build("Old", texts[:50]), Corpus.build("<b>New", texts[50:])
    ui.load([old], [], "", "change/ranking")
    assert "Old has no dates or groups" in ui.settle().panel.message
    ui.workspace.add_corpus(new)
    assert "<b>New has no dates or groups" in ui.settle().panel.message
    ui.click("Compare corpora")
    assert ui.settle().words.rows[0][0] == "mouse"
    assert ui.open("change/story").title.text() == "mouse"


def test_a_page_left_while_it_was_slicing_does_not_keep_the_last_corpus(ui):
    old, new = toy_history(), Corpus.of_texts("a mouse ran", name="Undated")
    ui.load([new, old], [], "mouse", "change/ranking")
    ui.workspace.choose(old)
    ranking, story = ui.settle(), ui.open("change/story")
    ui.workspace.choose(new)
    for page in (story, ranking):
        ui.workspace.show(page.key)
        page.prepare()
    ui.settle()
    assert "nothing to compare" in ui.open("change/story").verdict.label.text()


def test_vector_files_have_a_story_and_say_why_they_have_no_verdict(ui):
    halves = {"1900s": range(50), "1950s": range(50, 100)}
    models = [
        replace(train(toy_history().select(part), "svd", dimensions=8), name=name, corpus=None, recipe=None)
        for name, part in halves.items()
    ]
    ui.load([], models, "mouse", "change/ranking")
    view = ui.settle()
    assert "There is no verdict" in view.summary.text()
    assert view.words.rows[0].word == "mouse"
    view = ui.open("change/story")
    assert "allow no verdict" in view.verdict.text()
    assert view.panels["neighbours"].neighbours.table()[0] == ["1900s", "1950s"]
    ui.click_tab(view.tabs, "Trends")
    ui.settle()
    assert "need the texts" in view.panels["trends"].note.text()
