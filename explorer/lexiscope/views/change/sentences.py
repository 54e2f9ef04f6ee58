"""Sentences with their authors and titles, under a heading for each slice or sense."""

import html
from collections.abc import Sequence

from lexiscope.state.workspace import Workspace
from lexiscope.views.change.colours import slice_colours
from lexiscope.widgets.passage_list import PassageList
from lexiscope.widgets.theme import theme
from lexiscope.widgets.wording import short
from lexiscope_engine.analysis.change.slices import Slicing
from lexiscope_engine.analysis.texts.passages import Passage, source_of


class TypicalSentences(PassageList):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Typical sentences")
        self._kind, self._groups = "", list[str]()

    def display(self, slicing: Slicing, sentences: list[list[Passage]]) -> None:
        looks = zip(slicing.names, slice_colours(len(slicing), slicing.ordered), strict=True)
        self.display_groups("slice", list(looks), sentences)

    def display_groups(
        self, kind: str, looks: Sequence[tuple[str, str]], sentences: list[list[Passage]]
    ) -> None:
        """`looks` are each group's name and colour."""
        self._kind, self._groups, headings = kind, [], {}
        for look, some in zip(looks, sentences, strict=True):
            headings[len(self._groups)] = look
            self._groups += [look[0]] * len(some)
        self.set_passages([each for some in sentences for each in some], "No slice uses this word.", headings)

    def trail(self, number: int) -> str:
        document = self.passages[number].document
        if (source := source_of(document)) == document.label and document.year is None:
            return ""  # Its link says as much.
        return f" <small style='color:{theme.colours.muted}'>{html.escape(short(source, 60))}</small>"

    def table(self) -> tuple[list[str], list[list[object]]]:
        header, rows = super().table()
        rows = [[*row, source_of(each.document)] for row, each in zip(rows, self.passages, strict=True)]
        if not self._kind:
            return [*header, "source"], rows
        return [self._kind, *header, "source"], [
            [name, *row] for name, row in zip(self._groups, rows, strict=True)
        ]
