"""Snapshots of a model in training on a real corpus, each with a map that carries on from the last."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lexiscope_engine.analysis.projection import Projection, tsne
from lexiscope_engine.analysis.projection.clusters import find_clusters
from lexiscope_engine.analysis.projection.pca import principal_plane
from lexiscope_engine.compute.arrays import Floats, Ints
from lexiscope_engine.compute.nearest import nearest, unit_rows
from lexiscope_engine.compute.parallel import Workers
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.methods.learned.trainer import Learned
from lexiscope_engine.progress import SILENT, Event, Progress, Step
from lexiscope_engine.text.options import TextOptions
from lexiscope_engine.text.vocabulary import Vocabulary

KEPT_WORDS = 5000
MAPPED_WORDS = 400
_FEWEST_WORDS = 20
# Most of the shape appears early, so the first snapshots are close together.
_MOMENTS = (0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.45, 0.6, 0.8)


@dataclass(frozen=True, eq=False)
class Frame:
    epochs: float
    """How many have been run."""
    embedding: Embedding
    """The most frequent words, and the one that was asked for."""
    projection: Projection
    """The map of the first of those words."""

    def place(self, word: str) -> int | Floats:
        """Return a word's number on the map or, for one that is not on it, where it belongs."""
        row, mapped = self.embedding.row(word), len(self.projection.points)
        vector = self.embedding.vectors([row])[0]
        return row if row < mapped else self.projection.place(vector, self.embedding.cosines(vector, mapped))


@dataclass(frozen=True, eq=False)
class Film:
    frames: tuple[Frame, ...]
    clusters: Ints | None = None
    """Once training has ended, the cluster that each mapped word ended in."""


class _Listening(Progress):
    """Hears each report of a job, and is cancelled along with the job's own progress."""

    def __init__(self, outer: Progress, listener: Callable[[Event], None]) -> None:
        super().__init__(listener, outer.threads)
        self._outer = outer

    @property
    def cancelled(self) -> bool:
        return self._outer.cancelled


def film(corpus: Corpus, recipe: Learned, word: str = "", progress: Progress = SILENT) -> Film:
    """Train a recipe as usual, and look at the vectors now and then. The film so far is offered each time."""
    trainer = recipe.start(corpus, progress.part(0, 0.05))
    if len(trainer.vocabulary) < _FEWEST_WORDS:
        raise LexiscopeError(
            f"{corpus.name} has too few words for a map. Watch a few sentences being learned instead."
        )
    rows = _rows_to_keep(trainer.vocabulary, word, corpus.options)
    words, frames, moments = trainer.vocabulary.take(rows), list[Frame](), list(_MOMENTS)

    def look(share: float) -> None:
        embedding = Embedding(words, trainer.vectors()[rows], recipe.title, corpus=corpus, recipe=recipe)
        before = frames[-1].projection if frames else None
        frames.append(Frame(share * recipe.epochs, embedding, _map(embedding, before, progress)))
        progress.offer(Film(tuple(frames)))

    def hear(event: Event) -> None:
        if isinstance(event, Step):
            progress.report(event.stage, 0.05 + 0.95 * event.fraction)
            if moments and event.fraction >= moments[0]:
                moments[:] = [moment for moment in moments if moment > event.fraction]
                look(event.fraction)

    look(0)
    listening = _Listening(progress, hear)
    with Workers(listening) as workers:
        for epoch, part in listening.parts(range(recipe.epochs)):
            trainer.run_epoch(epoch, f"Epoch {epoch + 1} of {recipe.epochs}", workers, part)
    look(1)
    return Film(tuple(frames), find_clusters(frames[-1].projection.neighbours, 6))


def _rows_to_keep(words: Vocabulary, asked: str, options: TextOptions) -> Ints:
    """Return the most frequent words and the one asked for. Function words go last, and so off the map."""
    rows = np.union1d(np.arange(min(KEPT_WORDS, len(words))), [words.find(asked) or 0])
    return rows[np.argsort([options.is_function_word(words[row]) for row in rows], kind="stable")]


def _map(embedding: Embedding, before: Projection | None, progress: Progress) -> Projection:
    unit = unit_rows(embedding.vectors(slice(MAPPED_WORDS)))
    plane, neighbours = principal_plane(unit), nearest(unit, tsne.NEIGHBOURS)
    points = plane.points(unit) if before is None else before.points
    *_, points = tsne.tsne(neighbours, points, progress)
    return Projection(points, "tsne", neighbours, plane)
