from drawn import pixel_of
from lexiscope_engine.corpus import Corpus, Document


def test_tall_is_drawn_linked_to_height(explored):
    ui, view = explored, explored.open("two-texts")
    assert ["tall", "height"] in [row[:2] for row in view.links.table()[1]]
    assert view.scores.table()[1][0] == ["Overlap, 3 of 23 words", 3 / 23]
    view.figure.grab()
    ui.click(view.figure, view.figure.boxes[0][1].center().toPoint())
    assert ui.workspace.word == "tall"


def test_long_texts_are_cut_down_to_linked_words_that_fit(explored, small):
    first, second = (small.text.document_text(number)[:3000] for number in (3, 4))
    explored.workspace.show("two-texts", first=first, second=second)
    figure = explored.settle().figure
    figure.grab()
    boxes = [box for side in figure.boxes for box in side.values()]
    assert len(boxes) >= 6
    assert all(figure.rect().contains(box.toRect()) for box in boxes)


def test_texts_are_compared_by_overlap_even_in_an_empty_window(ui):
    view = ui.open("two-texts")
    ui.type("First text", "one <b> two", enter=False)
    ui.type("Second text", "two three", enter=False)
    ui.until(lambda: view.settings["second"] == "two three")
    assert [score for _, score in ui.settle().scores.table()[1]] == [1 / 4, "", ""]
    assert "needs a corpus" in view.note.text()


def test_the_document_map_is_coloured_and_leads_to_the_nearest(explored, small):
    ui, view = explored, explored.open("documents")
    assert view.map.picture.colouring.title == "Year"
    ui.pick("Colour", "party")
    assert "Republican" in ui.settle().map.picture.colouring.names
    nearest = view.nearest.table()[1][0][0]
    ui.click_cell(view.nearest, 0)
    view.nearest.setFocus()
    ui.press(view.nearest, "Return")
    assert ui.settle().heading.text() == nearest
    ui.click("Read")
    assert small.documents[ui.workspace.settings("corpus")["document"]].name == nearest


def test_documents_are_plotted_on_two_typed_words(ui):
    plays = {
        "Comedy.txt": "fool " * 9 + "battle",
        "History.txt": "fool " + "battle " * 7,
        "Masque.txt": "song",
    }
    ui.load([Corpus.build("Plays", ((Document(name), text) for name, text in plays.items()))], word="fool")
    view = ui.open("documents")
    ui.pick("Place by", "Two words")
    ui.settle()
    ui.type("Up", "battle")
    assert ui.settle().map.table() == (
        ["document", "fool", "battle"],
        [["Comedy", 9, 1], ["History", 1, 7], ["Masque", 0, 0]],
    )
    assert view.settings["up"] == "battle"
    ui.click(view.map.viewport(), pixel_of(view.map, 2))
    assert (ui.settle().heading.text(), view.nearest.rows) == ("Masque", [])
    ui.type("Across", "dragon")
    assert "does not occur" in ui.settle().panel.message


def test_the_example_passage_finds_the_four_freedoms(ui, sample):
    ui.load([sample], view="two-texts")
    ui.settle()
    ui.pick("Compare your passage with", "Its closest in the corpus")
    view = ui.settle()
    assert view.matches.rows[0][1] == 1941
    assert "we look forward to a world" in view.passage.passages[0].pieces[1::2]
    ui.click_cell(view.matches, 1)
    assert view.passage.passages[0].text == view.matches.rows[1][2]
    assert ui.settle().result.result.texts[1].words[0] in view.matches.rows[1][2].lower()
