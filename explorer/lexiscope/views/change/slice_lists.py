"""A ranked list of words for each slice, side by side."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import Any

from PySide6.QtCore import QModelIndex, QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from lexiscope.views.change.colours import slice_colours
from lexiscope.widgets.basics import Label, column, wrap
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope.widgets.wording import short, signed
from lexiscope_engine.analysis.change.slices import Slicing

_LISTED = 200
_MOST_IN_FULL = 2
_LONGEST_TITLE = 16


class SliceLists(ResultTable):
    """Takes named tuples that start with a word and its slice. Exports have them all, in full."""

    chosen = Signal(list)
    """The word and the slice of the cell that was moved to."""
    activated_word = Signal(str)

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self._all: Sequence[Any] = ()
        self._lists: list[list[Any]] = []
        self._width, self.key = 1, Label(role="muted", wrap=True)
        self.setSortingEnabled(False)  # A row holds one rank of every list, and not one word.
        self.setSelectionBehavior(ResultTable.SelectionBehavior.SelectItems)
        self.selectionModel().currentChanged.connect(self._moved)
        self.row_activated.connect(self._activated)

    def with_key(self) -> QWidget:
        """Return the lists above the line that explains their figures and colours."""
        return wrap(column(self, self.key, stretch=self, gap=2))

    def display(
        self, slicing: Slicing, entries: Sequence[Any], figures: dict[str, Column], order: str
    ) -> None:
        """Show the `figures` of each entry or, with many slices, only the one that gives their `order`."""
        lists: dict[str, list[Any]] = {name: [] for name in slicing.names}
        for entry in entries:
            if len(lists[entry.slice]) < _LISTED:
                lists[entry.slice].append(entry)
        self._all, self._lists, full = entries, list(lists.values()), len(slicing) <= _MOST_IN_FULL
        listings = Counter(entry.word for entry in chain(*self._lists))
        shown = list(figures.values()) if full else [Column(figures[order].title, "note")]
        self._width = 1 + len(shown)

        def cells(entry: Any, colour: str) -> list[object]:
            lone = getattr(entry, "one_source", False)
            look = "faint" if lone else colour if listings[entry.word] == 1 else None
            word = Cell(entry.word, colour=look, tip="Mostly from one source." * lone)
            if full:
                return [word, *(getattr(entry, name) for name in figures)]
            return [word, signed(format(getattr(entry, order), figures[order].format))]

        colours = slice_colours(len(slicing), slicing.ordered)
        sides = [
            [cells(entry, colour) for entry in each]
            for each, colour in zip(self._lists, colours, strict=True)
        ]
        blank: list[object] = [Cell("", "")] * self._width
        rows = [list(chain(*rank)) for rank in zip_longest(*sides, fillvalue=blank)]
        lone = any(getattr(entry, "one_source", False) for entry in chain(*self._lists))
        self.key.say(
            f"Figures are {figures[order].title}. " * (not full)
            + f"Coloured: in the first {_LISTED} of one slice alone." * (max(listings.values()) > 1)
            + " Grey: mostly one source." * lone
        )
        columns = [
            each
            for number, name in enumerate(lists)
            for each in (Column(_title(slicing, number), help=name, stretch=True), *shown)
        ]
        self.set_rows(rows, columns)
        self.scrollToTop()

    def point_at(self, cell: Sequence[str]) -> Any:
        """Highlight the entry with this word and slice, or else the first, and return it, if there is any."""
        places = [(rank, side) for side, each in enumerate(self._lists) for rank in range(len(each))]
        if not places:
            return None
        rank, side = next(
            (at for at in places if list(self._lists[at[1]][at[0]][:2]) == list(cell)), places[0]
        )
        if self._entry(self.currentIndex()) is not self._lists[side][rank]:
            with QSignalBlocker(self):
                self.setCurrentIndex(self.model().index(rank, side * self._width))
        return self._lists[side][rank]

    def table(self, shown: Iterable[int] | None = None) -> tuple[list[str], Iterable[list[object]]]:
        header = [name.replace("_", " ") for entry in self._all[:1] for name in entry._fields]
        return header, map(list, self._all)

    def _entry(self, index: QModelIndex) -> Any:
        entries = self._lists[index.column() // self._width] if index.isValid() else []
        return entries[index.row()] if 0 <= index.row() < len(entries) else None

    def _moved(self, index: QModelIndex) -> None:
        if entry := self._entry(index):
            self.chosen.emit(list(entry[:2]))

    def _activated(self) -> None:
        if entry := self._entry(self.currentIndex()):
            self.activated_word.emit(entry.word)


def _title(slicing: Slicing, number: int) -> str:
    """Return a slice's name or, for a period between two days, one end of it."""
    name = slicing.names[number]
    if len(name) <= _LONGEST_TITLE or not slicing.ordered:
        return short(name, _LONGEST_TITLE + 4)
    first, last = slicing.periods[number].ends
    return f"from {first}" if number else f"to {last}"
