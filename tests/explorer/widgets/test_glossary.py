import re

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from lexiscope.lessons.lesson import Words
from lexiscope.lessons.prose import Prose, composed
from lexiscope.widgets.basics import Label, choice
from lexiscope.widgets.glossary import entries, linked
from lexiscope.widgets.result_table import Column, ResultTable
from lexiscope_resources import MANUAL


def links(text):
    return re.findall(r'href="(.+?)"', linked(text, QColor()) or "")


def test_every_term_of_the_glossary_links_to_its_own_entry_in_plain_text():
    headings = re.findall(r"^## (.+)", (MANUAL / "glossary.md").read_text("utf-8"), re.MULTILINE)
    for heading in headings:
        for term in heading.split(", "):
            (link,) = links(f"See {term.upper()}.")
            assert entries()[link].title == heading
            assert re.fullmatch(r"[^*`\[|]{20,400}", entries()[link].text)
    assert headings == sorted(headings, key=str.lower)


def test_a_term_is_linked_once_and_not_in_quotation_marks_or_inside_a_word():
    assert links("12 witnesses; one witness, and its PPMI or PMI") == ["witness", "ppmi"]
    assert links("Nearest to “witness”, eyewitness and window-dressing; ſlice") == []


def test_a_label_with_a_term_still_shows_markup_as_text(qtbot):
    qtbot.addWidget(label := Label(text := "<b>a &amp;  b</b> cosine\n<img src=x>"))
    document = QTextDocument()
    document.setHtml(QLabel.text(label))
    assert document.toPlainText() == label.text() == text


def test_a_click_on_a_term_opens_its_entry_until_esc(qtbot):
    qtbot.addWidget(label := Label("Witnesses are counted"))
    label.show()
    QTest.mouseClick(label, Qt.MouseButton.LeftButton, pos=QPoint(label.width() - 8, label.height() // 2))
    assert QApplication.activePopupWidget() is None
    QTest.mouseClick(label, Qt.MouseButton.LeftButton, pos=QPoint(8, label.height() // 2))
    assert "One independent source of evidence" in QApplication.activePopupWidget().text()
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Escape)
    assert QApplication.activePopupWidget() is None


def test_headings_and_choices_carry_their_entries_as_tooltips(qtbot):
    qtbot.addWidget(table := ResultTable("Test", [Column("logDice", help="Of this slice.")]))
    tip = table.model().headerData(0, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
    assert "Of this slice." in tip
    assert "How closely two words are tied" in tip
    qtbot.addWidget(box := choice(["Counts", "PCA"]))
    assert [bool(box.itemData(index, Qt.ItemDataRole.ToolTipRole)) for index in (0, 1)] == [False, True]


def test_a_lessons_terms_open_their_entries_but_its_examples_do_not(qtbot):
    qtbot.addWidget(prose := Prose("Words"))
    prose.show()
    for markdown, opens in (("*Window* is a noun", False), ("**Window** of five", True)):
        prose.write([composed(Words("note", markdown))], 1, 1)
        QTest.mouseClick(prose.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(12, 7))
        assert (QApplication.activePopupWidget() is not None) == opens
    assert "on each side of a word" in QApplication.activePopupWidget().text()
    QApplication.activePopupWidget().close()


def test_shift_f1_explains_the_terms_on_show_and_no_others(ui, small):
    ui.load([small], view="corpus")
    ui.settle()
    ui.press(ui.window, "Shift+F1")
    card = QApplication.activePopupWidget()
    assert {"Concordance", "Token"} <= set(re.findall(r"<b>(.+?)\.</b>", card.text()))
    assert "GloVe" not in card.text()
    ui.press(card, "Esc")
