"""The choices of an import: what a document is, and what a word is."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from lexiscope.widgets import values
from lexiscope.widgets.basics import (
    Label,
    button,
    choice,
    column,
    fill,
    icon_button,
    plain_caption,
    plain_tip,
    row,
    wrap,
)
from lexiscope.widgets.file_dialogs import ask_for_table
from lexiscope.widgets.glossary import explained
from lexiscope.widgets.settings_form import editor
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.documents import ImportOptions
from lexiscope_engine.formats.documents.preview import Preview
from lexiscope_engine.formats.documents.report import ImportReport
from lexiscope_engine.formats.tables.spellings import read_spellings
from lexiscope_engine.settings import Setting
from lexiscope_engine.text.options import TextOptions

_CENTURIES = {
    0: "Leave undated",
    **{year: f"{year}–{year + 99}" for year in (2000, 1950, *range(1900, 900, -100))},
}
_EXAMPLES = {
    "drop_stop_words": " (the, of)",
    "lemmas": " (broke → break)",
    "parts_of_speech": " (tide_NOUN)",
    "phrases": " (united_states)",
}
_OF_PHRASES = ("phrase_count", "phrase_strength")
_HINTS = {"leave_out": "other words", "spellings": "vnto=unto, haue=have"}


def _editor(setting: Setting) -> QWidget:
    return choice(_CENTURIES, letters=8) if setting.name == "century" else editor(setting)


class ImportForm(QWidget):
    documents_edited = Signal()
    words_edited = Signal()
    failed = Signal(object)
    grew = Signal()

    def __init__(self, fixed: TextOptions | None = None) -> None:
        """`fixed` options, those of a corpus that is added to, are not offered."""
        super().__init__()
        self._fixed = fixed
        self._sheet = ""
        self._editors: dict[str, QWidget] = {}
        self._form = QFormLayout(horizontalSpacing=10, verticalSpacing=6)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._pick = button("Choose…", self._ask_for_sheet, "link")
        self._drop = icon_button("close", "Use no metadata sheet", lambda: self.set_sheet(""))
        self._columns = {name: choice([], letters=8) for name in ("text_column", "date_column")}
        sheet = wrap(row(self._pick, self._drop, stretch=self._pick, gap=0))

        self._heading = Label("Documents", "heading")
        self._form.addRow(self._heading)
        for setting in ImportOptions.describe():
            if setting.name == "metadata_sheet":
                self._add(setting, sheet)
            elif setting.name != "include":
                box = self._columns.get(setting.name) or _editor(setting)
                values.edited(self._add(setting, box)).connect(self.documents_edited)
        words = Label("Words", "heading")
        words.setContentsMargins(0, 8, 0, 0)
        self._first_of_words = self._form.rowCount()
        self._form.addRow(words)
        for setting in TextOptions.describe():
            widget = editor(setting)
            values.write(self._add(setting, widget), setting.default)
            values.edited(widget).connect(self._edit_words)
        self._more = wrap(row(button("More…", self._show_more, "link"), None))
        self._form.addRow(self._more)
        self._from_file = wrap(row(button("Spellings from a file…", self._ask_for_spellings, "link"), None))
        self._form.addRow(self._from_file)
        self._form.setRowVisible(self._from_file, False)
        self._further = [
            each.name for each in TextOptions.describe() if each.advanced and each.name not in _OF_PHRASES
        ]
        for name in self._further:
            self._form.setRowVisible(self._editors[name], False)
        self._language_chosen = self._language_known = self._language_previewed = False
        values.edited(self._editors["language"]).connect(self._choose_language)
        self._doubt = Label("Check the language: it could not be told from these texts.", "error", wrap=True)
        self.setLayout(column(self._form, self._doubt, None))
        self._edit_words()
        self.suit(None)

    @property
    def choices(self) -> ImportOptions:
        boxes = (each for each in ImportOptions.describe() if each.name not in ("metadata_sheet", "include"))
        chosen = {each.name: values.read(self._editors[each.name]) or each.default for each in boxes}
        return ImportOptions.from_dict({**chosen, "metadata_sheet": self._sheet})

    @property
    def options(self) -> TextOptions:
        """Raises `LexiscopeError` if the choices do not go together."""
        return self._fixed or TextOptions.from_dict(
            {name: values.read(self._editors[name]) for name in TextOptions().to_dict()}
        )

    @property
    def language_settled(self) -> bool:
        """Whether the user chose the language, or the preview could tell it."""
        return self._language_chosen or self._language_previewed

    @property
    def is_typing(self) -> bool:
        focused = self.window().focusWidget()
        return isinstance(focused, QLineEdit | QAbstractSpinBox) and self.isAncestorOf(focused)

    def forget_columns(self) -> None:
        for box in self._columns.values():
            fill(box, [])

    def set_sheet(self, path: str) -> None:
        self._sheet = path
        self.documents_edited.emit()

    def suit(self, preview: Preview | None) -> None:
        """Offer the columns that were found, and hide what does not apply."""
        layouts = preview.report.layouts if preview else []
        for name, box in self._columns.items():
            tables = [layout for layout in layouts if name == "date_column" or not layout.is_sheet]
            chosen = box.currentData()
            guess = next(filter(None, (getattr(each, name) for each in tables)), None)
            automatic = "Guess" if chosen else f"{guess} (guessed)" if guess else "None found"
            labels = {label: label for layout in tables for label in layout.header if label}
            fill(box, {"": automatic} | labels | ({chosen: chosen} if chosen else {}), chosen)
            self._form.setRowVisible(box, bool(tables or chosen))
        in_rows = preview is not None and sum(not each.is_sheet for each in layouts) >= preview.files
        self._form.setRowVisible(self._editors["document_per"], not in_rows)
        report = preview.report if preview else ImportReport()
        for name, matters in (
            ("date_order", report.ambiguous_dates),
            ("century", report.unread_dates),
            ("unknown_as_text", preview and preview.unknown_files),
        ):
            chosen = values.read(self._editors[name]) != getattr(ImportOptions, name)
            self._form.setRowVisible(self._editors[name], bool(matters) or chosen)
        sheet = Path(self._sheet).name or (preview.report.sheet if preview else "")
        sheet = self.fontMetrics().elidedText(sheet, Qt.TextElideMode.ElideMiddle, 120)
        self._pick.setText(plain_caption(sheet) or "Choose…")
        self._drop.setVisible(bool(self._sheet))
        tokens = (
            token
            for text in (preview.annotated.values() if preview else ())
            for sentence in text.sentences
            for token in sentence
        )
        tagged = self._editors["parts_of_speech"]
        self._form.setRowVisible(tagged, any(token.tag for token in tokens) or values.read(tagged))
        self._language_known = preview is None or preview.language is not None
        self._language_previewed = preview is not None and self._language_known
        if preview and not self._language_chosen:
            values.write(self._editors["language"], preview.language or TextOptions.language)
        self._show_doubt()

    def _show_more(self) -> None:
        self._form.setRowVisible(self._more, False)
        self._form.setRowVisible(self._from_file, True)
        for name in self._further:
            self._form.setRowVisible(self._editors[name], True)
        self.grew.emit()

    def _choose_language(self) -> None:
        self._language_chosen = True
        self._show_doubt()

    def _show_doubt(self) -> None:
        matters = any(values.read(self._editors[name]) for name in ("lemmas", "drop_stop_words"))
        self._doubt.setVisible(matters and not (self._language_known or self._language_chosen))
        for place in range(self._first_of_words, self._form.rowCount()) if self._fixed else ():
            self._form.setRowVisible(place, False)

    def _add(self, setting: Setting, widget: QWidget) -> QWidget:
        self._editors[setting.name] = widget
        widget.setAccessibleName(setting.label)
        widget.setAccessibleDescription(setting.help)
        widget.setToolTip(plain_tip(explained(setting.label, setting.help)))
        if isinstance(widget, QLineEdit):
            widget.setMaxLength(2**31 - 1)  # A table of spellings would be cut off at 32,767 letters.
            widget.setPlaceholderText(_HINTS.get(setting.name, ""))
        if isinstance(widget, QCheckBox):
            widget.setText(setting.label + _EXAMPLES.get(setting.name, ""))
            self._form.addRow(widget)
        else:
            label = Label(setting.label)
            label.setMinimumHeight(widget.sizeHint().height())  # Or it would stand above the middle.
            self._form.addRow(label, widget)
        return widget

    def _edit_words(self) -> None:
        for name in _OF_PHRASES:
            self._form.setRowVisible(self._editors[name], values.read(self._editors["phrases"]))
        self._show_doubt()
        self.words_edited.emit()

    def _ask_for_sheet(self) -> None:
        if path := ask_for_table(self, "Choose a metadata sheet"):
            self.set_sheet(str(path))

    def _ask_for_spellings(self) -> None:
        if path := ask_for_table(self, "Choose a table of spellings"):
            try:
                values.write(self._editors["spellings"], read_spellings(path))
            except LexiscopeError as error:
                self.failed.emit(error)
            else:
                self._edit_words()
