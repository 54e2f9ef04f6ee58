"""The map and one word's neighbours take shape on a real corpus."""

from collections.abc import Callable
from typing import ClassVar, cast

from PySide6.QtWidgets import QWidget

from lexiscope.state.workspace import Json
from lexiscope.views.base import View
from lexiscope.views.classroom.parts import among
from lexiscope.widgets.basics import Label, column, row
from lexiscope.widgets.result_table import Column, ResultTable
from lexiscope.widgets.stepper import LAST, Stepper
from lexiscope.widgets.word_map import Groups, Line, Mark, WordMap
from lexiscope_engine.analysis.words.neighbours import neighbours
from lexiscope_engine.errors import UnknownWordError
from lexiscope_engine.methods import METHODS
from lexiscope_engine.methods.learned.trainer import Learned
from lexiscope_engine.paragraphs.models import about_corpus, about_recipe, program
from lexiscope_engine.progress import Progress
from lexiscope_engine.teaching.film import Film, film

FILMED = {name: METHODS[name].title for name in ("skipgram", "cbow", "glove")}
_NEIGHBOURS = 10


def _group_names(shot: Film) -> list[str]:
    """Call each group after its most frequent word."""
    words, clusters = (
        shot.frames[-1].embedding.vocabulary,
        [] if shot.clusters is None else shot.clusters.tolist(),
    )
    return [words[clusters.index(group)] for group in range(max(clusters, default=-1) + 1)]


class OnCorpus(QWidget):
    """The half of Watch it learn that trains on the chosen corpus."""

    defaults: ClassVar[Json] = {"method": "skipgram", "corpus_epochs": 5, "frame": LAST}

    def __init__(self, view: View) -> None:
        super().__init__()
        self._view = view
        self._run: object = None
        self._asked = ""
        self._film: Film | None = None
        self.map = WordMap("Map")
        self.neighbours = ResultTable(
            "Neighbours", [Column("Neighbour", "word"), Column("Cosine", "bar", ".2f")]
        )
        for words in (self.map, self.neighbours):
            words.word_clicked.connect(view.workspace.choose_word)
        self.about = Label(role="muted", wrap=True)
        self.stepper = view.bind("frame", Stepper(0.9))
        picture = column(self.map, self.stepper, stretch=self.map)
        side = column(self.neighbours, self.about, stretch=self.neighbours)
        self.setLayout(row((picture, 5), (side, 2), gap=12))

    def refresh(self) -> None:
        view = self._view
        corpus, word, settings = view.corpus, view.workspace.word, view.settings
        method, epochs = METHODS[among(settings["method"], FILMED)], settings["corpus_epochs"]
        shot, run = self._film, (corpus, method, epochs)
        if shot and self._run == run and (view.panel.busy or shot.clusters is not None):
            # Only frequent words are kept, so a rare one has to be asked for before training starts.
            kept = word in ("", self._asked) or shot.frames[0].embedding.find(word) is not None
            if kept or corpus.find(word) is None:
                self._show(shot)
                return
        self._run, self._asked, self._film = run, word, None
        view.run(
            lambda progress: film(
                corpus, cast(Learned, method.suited_to(corpus, epochs=epochs)), word, progress
            ),
            self._show,
            self._show,
        )

    def forget(self) -> None:
        self._film = self._run = None

    def methods(self) -> Callable[[Progress], str]:
        frame = (self._film or self._view.panel.result).frames[self.stepper.slider.value()]
        model, corpus = frame.embedding, self._view.corpus
        told = (
            f"{about_recipe(cast(Learned, model.recipe))} After {frame.epochs:.3g} epochs, {program()} laid "
            f"out {len(frame.projection.points):,} frequent words by t-SNE "
            "[van der Maaten and Hinton (2008)], "
            f"and found neighbours by cosine among {len(model):,}."
        )
        return lambda progress: f"{about_corpus(corpus)} {told}"

    def _show(self, shot: Film) -> None:
        self._film = shot
        frame = shot.frames[self.stepper.reach(len(shot.frames) - 1)]
        model, points = frame.embedding, frame.projection.points
        self.stepper.describe(
            f"Epoch {round(frame.epochs, 2):g}" if frame.epochs else "Untrained", "Epoch 00.00"
        )
        colours = None if shot.clusters is None else Groups(shot.clusters, _group_names(shot), "Ends up near")
        self.map.set_points(points, model.vocabulary.words[: len(points)], colours, animate=True)
        word = self._view.workspace.word or model.vocabulary[0]
        try:
            nearest, at = neighbours(model, word, _NEIGHBOURS), frame.place(word)
        except UnknownWordError as error:
            self.neighbours.set_rows([])
            self.about.setText(str(error))
            return
        self.neighbours.set_rows(nearest)
        ending = "" if colours is None else " Colours mark the groups that words end in."
        self.about.setText(f"Among the {len(model):,} most frequent words.{ending}")
        marks = [Mark(frame.place(other), other, colour="text") for other, _ in nearest[:5]]
        self.map.set_marks([Mark(at, word, "chosen"), *marks])
        self.map.set_lines([Line([at, mark.at], opacity=0.5) for mark in marks])
