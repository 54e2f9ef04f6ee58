"""One colour for each slice and each verdict, on both pages."""

from lexiscope.widgets.colours import gradient
from lexiscope.widgets.result_table import Cell
from lexiscope.widgets.theme import category
from lexiscope_engine.analysis.change.kinds import Kind
from lexiscope_engine.analysis.change.ranking import Verdict
from lexiscope_engine.analysis.change.slices import Slicing

_THROUGH_TIME = [category(index) for index in (0, 6, 4, 1)]

MEANINGS = {
    Verdict.CHANGED: "More than reshuffling whole witnesses explains, at a 5% false discovery rate, and "
    "clearly more than words of like frequency.",
    Verdict.DRIFT: "More than chance, but no more than is usual here for words of like frequency.",
    Verdict.NOISE: "Enough data, and no evidence beyond chance.",
    Verdict.TOO_LITTLE: "A test needs 20 uses, from 5 witnesses, on each side.",
}
KINDS = {
    Kind.NEW: "Many later uses are unlike any earlier ones, and the earlier kind lives on.",
    Kind.LOST: "Many earlier uses are unlike any later ones.",
    Kind.SHIFT: "Each side has uses that the other seldom has.",
    Kind.PHRASE: "One phrase, formula or name accounts for most of the difference.",
    Kind.TOPIC: "It is used of other subjects, but in much the same constructions.",
    Kind.SPELLING: "It is written together with a neighbour on one side, and apart on the other.",
    Kind.GRAMMAR: "A function word in other constructions.",
}


def slice_colours(count: int, ordered: bool) -> list[str]:
    """Periods run from blue to orange. Groups get colours with no order."""
    return gradient(_THROUGH_TIME, count) if ordered else [category(number) for number in range(count)]


def verdict_cell(verdict: Verdict, slicing: Slicing) -> Cell:
    colour = "accent" if verdict == Verdict.CHANGED else "muted"
    return Cell(verdict.said(slicing), colour=colour, tip=MEANINGS[verdict])
