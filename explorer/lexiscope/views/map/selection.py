"""The list beside the map of the words that were lassoed."""

from PySide6.QtWidgets import QLineEdit, QWidget

from lexiscope.views.base import View
from lexiscope.widgets.basics import Label, button, column, icon_button, row
from lexiscope.widgets.result_table import Column, ResultTable
from lexiscope_engine.wording import counted, unused_name


class SelectionPanel(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self._view = view
        self._words: list[str] = []
        self._title = Label(role="heading")
        self.list = ResultTable("Selected words", [Column("Word", "word")])
        self.list.horizontalHeader().hide()
        self.list.word_clicked.connect(view.workspace.choose_word)
        self._name = QLineEdit(placeholderText="name for the list")
        self._name.setAccessibleName("Name for the list")
        self._name.returnPressed.connect(self._save)
        self._name.textChanged.connect(self._name_the_action)
        self._keep = button("Save as a list", self._save)
        close = icon_button("close", "Clear the selection", lambda: view.configure(selected=[]))
        again = button("Map only these", self._map_them, "primary")
        items = row(self._title, None, close), self.list, again, self._name, self._keep
        self.setLayout(column(*items, stretch=self.list, gap=6))
        self.hide()

    def set_words(self, words: list[str]) -> None:
        self.setVisible(bool(words))
        self.setFixedWidth(self.fontMetrics().height() * 10)
        if words != self._words:
            self._words = words
            self._title.setText(counted(len(words), "word"))
            self.list.set_rows([(word,) for word in words])
            lists = self._view.workspace.collection("word_lists")
            self._name.setText(next((name for name in lists if set(lists[name]) == set(words)), ""))
        self._name_the_action()

    def _name_the_action(self) -> None:
        saved = self._view.workspace.collection("word_lists").get(self._name.text().strip())
        same = saved is not None and set(saved) == set(self._words)
        self._keep.setText("Saved" if same else "Replace that list" if saved else "Save as a list")
        self._keep.setEnabled(not same)

    def _save(self) -> None:
        if not self._name.text().strip():
            lists, name = self._view.workspace.collection("word_lists"), ", ".join(self._words[:2])
            self._name.setText(unused_name(name, lists))
        self._view.workspace.keep_undoably("word_lists", self._name.text().strip(), self._words)

    def _map_them(self) -> None:
        self._view.configure(scope="pasted", words=" ".join(self._words), selected=[])
