"""A corpus's documents as points: laid out by similarity, or plotted on the counts of two words."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from lexiscope.state.links import show_document
from lexiscope.state.workspace import Json, Topic
from lexiscope.views.base import Need, View
from lexiscope.widgets.basics import Label, button, choice, column, fill, row
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.result_table import Cell, Column, ResultTable
from lexiscope.widgets.theme import category
from lexiscope.widgets.word_map import Colouring, Groups, Line, Mark, Ramp, WordMap
from lexiscope.widgets.word_picker import WordPicker
from lexiscope.widgets.wording import short
from lexiscope_engine.analysis.documents.space import (
    DocumentMap,
    NearDocument,
    map_by_similarity,
    map_on_words,
)
from lexiscope_engine.analysis.projection import LAYOUTS
from lexiscope_engine.analysis.texts.frequency import opening_word
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.fields import groups
from lexiscope_engine.paragraphs.models import about_corpus
from lexiscope_engine.paragraphs.texts import about_document_map
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted

_MOST_COLOURS = 8
_NEAREST_JOINED = 3
_FIELD = "field:"


@dataclass(frozen=True, eq=False)
class _Picture:
    corpus: Corpus
    map: DocumentMap
    names: list[str]
    """Of the points."""
    colourings: dict[str, Colouring]


def _colourings(corpus: Corpus) -> dict[str, Colouring]:
    """Return each way of colouring these documents, by its setting."""
    found: dict[str, Colouring] = {}
    if len(corpus.by_year()[0]) > 1:
        found["year"] = Ramp.of_years(corpus.years[corpus.selection])
    for field in [each for each in groups(corpus) if each.lower() != "title"]:
        values = [corpus.documents[number].metadata.get(field) for number in corpus.selection.tolist()]
        common = [value for value, _ in Counter(filter(None, values)).most_common(_MOST_COLOURS)]
        index = np.array([common.index(value) if value in common else len(common) for value in values])
        others = ["other"] * bool(index.max() == len(common))
        colours = [*map(category, range(len(common))), "outline"]
        found[_FIELD + field] = Groups(index, [*common, *others], field, colours[: len(common) + len(others)])
    return found


class _Scatter(WordMap):
    shown: _Picture | None = None

    def table(self) -> tuple[list[str], list[list[object]]]:
        if (shown := self.shown) is None:
            return [], []
        rows = zip(shown.names, shown.map.points.tolist(), strict=True)
        return ["document", *("xy" if shown.map.projection else shown.map.words)], [
            [name, *point] for name, point in rows
        ]


class DocumentMapView(View):
    needs = Need.CORPUS
    follows = Topic.CORPUS | Topic.WORD
    defaults: ClassVar[Json] = {
        "layout": "tsne",
        "across": "",
        "up": "",
        "colour": "year",
        "document": None,
        "arrows": [],
    }
    """`layout` is a projection, or “words”. `document` is a number; `arrows` names more to point at."""

    def build(self) -> None:
        layouts = {key: f"Similarity, {name}" for key, name in LAYOUTS.items()} | {"words": "Two words"}
        self.control("Place by", "layout", choice(layouts))
        self._axes = [
            self.control(name.title(), name, WordPicker(self.workspace, self.jobs, letters=11))
            for name in ("across", "up")
        ]
        self._colour = self.control("Colour", "colour", choice({"year": "Year"}))
        self.map, self.caption = _Scatter("Documents"), Label(role="muted", wrap=True)
        self.map.point_clicked.connect(self._choose_point)
        self.heading, self.about = Label(role="heading", wrap=True), Label(role="muted", wrap=True)
        self.nearest = ResultTable(
            "Nearest documents", [Column("Nearest"), Column("Cosine", "number", ".2f")]
        )
        self.nearest.row_chosen.connect(self._explain)
        self.nearest.row_activated.connect(lambda row: self.configure(document=self._numbers[row]))
        self.shared = Label(role="muted", wrap=True)
        self.side = JobPanel(self.workspace, self.jobs)
        read = button("Read", lambda: show_document(self.workspace, self._chosen), "link")
        title = row(self.heading, read, stretch=self.heading)
        self.side.body.addLayout(
            column(title, self.about, self.nearest, self.shared, stretch=self.nearest, gap=4)
        )
        self.side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.body.addLayout(
            row((column(self.map, self.caption, stretch=self.map, gap=4), 5), (self.side, 2), gap=12)
        )
        self._chosen = 0
        self._near: list[NearDocument] = []

    def refresh(self) -> None:
        corpus, settings = self.corpus, self.settings
        layout, on_words = settings["layout"], settings["layout"] == "words"
        for picker in self._axes:
            self.controls.offer(picker, on_words)
        across = settings["across"].strip() or self.workspace.word or opening_word(corpus.vocabulary)
        up = settings["up"].strip()
        question = (corpus, layout, across, up) if on_words else (corpus, layout)

        def work(progress: Progress) -> _Picture:
            found = (
                map_on_words(corpus, across, up, progress)
                if on_words
                else map_by_similarity(corpus, layout, progress)
            )
            drawn = corpus.select(corpus.selection[found.drawn])
            names = [each.label for each in drawn.selected_documents]
            return _Picture(corpus, found, names, _colourings(drawn))

        self.panel.recall(question, work, self._draw, self._decorate)

    def methods(self) -> Callable[[Progress], str]:
        shown = self.panel.result
        return lambda progress: f"{about_corpus(shown.corpus)} {about_document_map(shown.corpus, shown.map)}"

    def _draw(self, shown: _Picture) -> None:
        found, self.map.shown = shown.map, shown

        def hover(point: int) -> str:
            counts = zip(found.words if not found.projection else (), found.points[point], strict=False)
            lines = [
                shown.names[point],
                _about(shown.corpus, int(shown.corpus.selection[found.drawn[point]])),
            ]
            return "\n".join([*lines, *(f"{word}: {count:,.0f}" for word, count in counts)])

        total = counted(len(shown.corpus.selection), "document")
        if projection := found.projection:
            self.map.set_axis_titles("", "")
            some = f"{len(found.drawn):,} of " * (len(found.drawn) < len(shown.corpus.selection))
            share = projection.kept
            kept = "" if share is None else f", which keeps {share:.0%} of each one’s nearest beside it"
            self.caption.setText(
                f"tf-idf vectors of {some}{total}, laid out by {LAYOUTS[projection.method]}{kept}."
                + " They are too few for neighbourhoods." * (projection.method != self.settings["layout"])
            )
        else:
            self.map.set_axis_titles(*(f"Uses of “{word}”" for word in found.words))
            self.caption.setText(f"{total} as vectors of two counts. Like documents point the same way.")
            for picker, word in zip(self._axes, found.words, strict=True):
                picker.setPlaceholderText(word)
        self.map.set_points(found.points, shown.names, hover=hover)
        self._decorate(shown)

    def _decorate(self, shown: _Picture) -> None:
        """Draw what can change without moving a point: the colours, and the chosen document."""
        settings, corpus, found = self.settings, shown.corpus, shown.map
        titles = {key: "Year" if key == "year" else key.removeprefix(_FIELD) for key in shown.colourings}
        fill(self._colour, titles | {"none": "None"}, settings["colour"])
        self.map.set_colours(shown.colourings.get(self._colour.currentData()))

        places = np.flatnonzero(corpus.selection == settings["document"]).tolist()
        # Until one is chosen, show the longest document, or the one with the longest arrow.
        lengths = (
            corpus.document_sizes[corpus.selection[found.drawn]]
            if found.projection
            else found.points.sum(axis=1)
        )
        place = places[0] if places else int(found.drawn[lengths.argmax()])
        self._chosen = int(corpus.selection[place])
        self.heading.setText(short(corpus.documents[self._chosen].label, 60))
        self.about.setText(_about(corpus, self._chosen))
        self.side.run(
            lambda progress: found.nearest(place), lambda near: self._draw_nearest(shown, place, near)
        )

    def _draw_nearest(self, shown: _Picture, place: int, near: list[NearDocument]) -> None:
        self._near, found, numbers = near, shown.map, shown.corpus.selection
        self._numbers = [int(numbers[each.place]) for each in near]
        names = [shown.corpus.documents[number].label for number in self._numbers]
        self.nearest.set_rows(
            [
                (Cell(name, tip=f"{name}\nDouble-click to choose it"), each.cosine)
                for name, each in zip(names, near, strict=True)
            ]
        )
        self.nearest.scrollToTop()
        self.shared.setVisible(found.projection is not None or not near)
        self.shared.setText("No other document has a word that counts here in common with it.")
        if near:
            self.nearest.select(0)
            self._explain(0)

        own = np.flatnonzero(found.drawn == place).tolist()
        if found.projection:
            others = np.flatnonzero(
                np.isin(found.drawn, [each.place for each in near[:_NEAREST_JOINED]])
            ).tolist()
            lines = [Line([point, other], opacity=0.6) for point in own for other in others]
        else:
            others = [shown.names.index(name) for name in self.settings["arrows"] if name in shown.names]
            lines = [
                Line([(0, 0), point], "accent" if point in own else "muted", True)
                for point in {*own, *others}
            ]
        self.map.set_lines(lines)
        marks = [Mark(point, colour="text", hollow=True) for point in others if point not in own]
        self.map.set_marks([*(Mark(point, style="chosen") for point in own), *marks])

    def _explain(self, row: int) -> None:
        self.shared.setText(
            f"Shares with {short(self.nearest.rows[row][0].value, 30)}: {', '.join(self._near[row].words)}."
        )

    def _choose_point(self, point: int) -> None:
        if shown := self.map.shown:
            self.configure(document=int(shown.corpus.selection[shown.map.drawn[point]]))


def _about(corpus: Corpus, number: int) -> str:
    document, size = corpus.documents[number], counted(int(corpus.document_sizes[number]), "token")
    details = [
        value for value in document.metadata.values() if 0 < len(value) < 40 and value != document.label
    ][:2]
    return " · ".join([*([] if document.year is None else [str(document.year)]), *details, size])
