"""The choice of which words to draw, which the map and the axes share."""

from dataclasses import dataclass

from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut

from lexiscope.views.base import View
from lexiscope.widgets.basics import choice, fill, icon_button
from lexiscope.widgets.wording import short
from lexiscope.widgets.writing import TextDialog
from lexiscope_engine.analysis.maps.axes import preset_lists
from lexiscope_engine.analysis.maps.word_map import Words, listed_words, top_words, words_around
from lexiscope_engine.analysis.projection import MAX_POINTS
from lexiscope_engine.analysis.words.word_lists import split_words
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.wording import counted, quoted

_SIZES = (200, 500, 2000, 5000, 10_000, 30_000, MAX_POINTS)
_AROUND = 150


def describe(model: Embedding, word: str) -> str:
    counts = model.vocabulary.counts
    return word if counts is None else f"{word} · {counted(int(counts[model.row(word)]), 'use')}"


@dataclass(frozen=True)
class Scope:
    """The `size` most frequent words, those `around` a word, or the `listed` ones."""

    size: int = 0
    around: str = ""
    listed: tuple[str, ...] = ()

    def words(self, model: Embedding) -> Words:
        if self.around:
            return words_around(model, self.around, _AROUND)
        return top_words(model, self.size) if self.size else listed_words(model, self.listed)

    def about(self, chosen: Words) -> str:
        """Say which words these are, for a methods paragraph."""
        if self.around:
            return f"“{chosen.words[0]}” and its {counted(len(chosen.words) - 1, 'nearest neighbour')}"
        if self.size:
            return f"the {counted(len(chosen.words), 'most frequent word')}"
        return f"{counted(len(chosen.words), 'word')} of our choice ({quoted(chosen.words)})"


class ScopeControl:
    """Keeps two of a view's settings: “scope” (“top:N”, “around”, “pasted”, “list:NAME” or
    “preset:NAME”) and “words”.
    """

    def __init__(self, view: View) -> None:
        self._view = view
        self._keys = QKeySequence(QKeySequence.StandardKey.Paste).toString(
            QKeySequence.SequenceFormat.NativeText
        )
        self.box = view.control(
            "Words", "scope", choice([]), f"{self._keys} draws a list that you have copied."
        )
        self.box.activated.connect(self._ask_if_empty)
        self._edit = view.controls.add("", icon_button("pencil-outline", "Edit the list", self.ask))
        view.controls.offer(self._edit, False)
        QShortcut(QKeySequence.StandardKey.Paste, view, self._paste)

    def refresh(self) -> Scope:
        """Bring the options up to date, and return the choice."""
        view, total = self._view, len(self._view.model)
        lists, chosen = view.workspace.collection("word_lists"), view.settings["scope"]
        sizes = [size for size in _SIZES if size < total] + [size for size in _SIZES if size >= total][:1]
        options = {f"top:{size}": f"Top {size:,}" if size < total else f"All {total:,}" for size in sizes}
        largest = list(options)[-1]
        options |= {"around": "Near the chosen word", "pasted": "A pasted list…"}
        options |= {f"list:{name}": short(name) for name in lists}
        options |= {f"preset:{name}": name for name in preset_lists()}
        if chosen not in options:
            chosen = view.defaults["scope"] if chosen.startswith("list:") else chosen
            chosen = chosen if chosen in options else largest
        fill(self.box, options, chosen)
        self.offer(True)
        kind, _, name = chosen.partition(":")
        if kind == "around":
            return Scope(around=view.workspace.word or view.model.vocabulary[0])
        if kind == "top":
            return Scope(size=int(name))
        if kind == "preset":
            return Scope(listed=tuple(preset_lists()[name]))
        if listed := lists[name] if kind == "list" else split_words(view.settings["words"]):
            return Scope(listed=tuple(listed))
        raise LexiscopeError(
            f"The list is empty. Click the pencil to type some words, or paste them with {self._keys}."
        )

    def offer(self, offered: bool) -> None:
        self._view.controls.offer(self.box, offered)
        self._view.controls.offer(
            self._edit, offered and str(self.box.currentData()).startswith(("pasted", "list:"))
        )

    def ask(self) -> None:
        """Edit the pasted list, or the saved one that is chosen."""
        workspace, name = self._view.workspace, self.box.currentData().partition("list:")[2]
        words = workspace.collection("word_lists").get(name) or split_words(self._view.settings["words"])
        hint = "Type or paste words, with commas, spaces or new lines between them."

        def keep(text: str) -> None:
            if name:
                workspace.keep_undoably("word_lists", name, split_words(text) or None)
            else:
                self._take(text)

        hint += "\nAn emptied list is deleted." * bool(name)
        TextDialog(name or "Words to draw", hint, "\n".join(words), keep, self._view).open()

    def _ask_if_empty(self) -> None:
        if self.box.currentData() == "pasted" and not self._view.settings["words"].strip():
            self.ask()

    def _paste(self) -> None:
        if (text := QGuiApplication.clipboard().text()).strip():
            self._take(text)

    def _take(self, text: str) -> None:
        self._view.configure(scope="pasted", words=" ".join(split_words(text)))
