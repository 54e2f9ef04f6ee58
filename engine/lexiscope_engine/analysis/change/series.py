"""A model for each slice, brought into one frame so that a word's vectors can be compared."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexiscope_engine.analysis.change.slices import Slicing
from lexiscope_engine.compute.arrays import Floats, top
from lexiscope_engine.curation.periods import check_count
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError, NotEnoughMemoryError
from lexiscope_engine.methods import METHODS, train
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.settings import Value

SLICE_METHODS = ("svd", "ppmi", "skipgram", "cbow", "glove")
ANCHORS = 5000
"""How many of the most frequent shared words fix a rotation."""
_FEWEST_ANCHORS = 10


@dataclass(frozen=True, eq=False, repr=False)
class Series:
    names: tuple[str, ...]
    models: tuple[Embedding | None, ...]
    """None for a slice with too little text to train on."""
    frames: tuple[Floats | csr_array | None, ...]
    """What takes each model's vectors into the common frame."""
    slicing: Slicing | None = None
    """None for vectors that were trained elsewhere."""

    def __len__(self) -> int:
        return len(self.names)

    def vectors(self, number: int, words: Sequence[str]) -> Floats:
        """Return the words' aligned unit vectors in one slice, with rows of NaN for those that it lacks."""
        model, frame = self.models[number], self.frames[number]
        vectors = np.full((len(words), self.dimensions), np.nan, np.float32)
        if model is not None and frame is not None:
            rows = model.vocabulary.ids_of(words)
            vectors[rows >= 0] = model.unit(rows[rows >= 0]) @ frame
        return vectors

    @cached_property
    def dimensions(self) -> int:
        return next(int(frame.shape[1]) for frame in self.frames if frame is not None)


def procrustes(source: Floats, target: Floats) -> Floats:
    """Return the rotation that brings `source` closest to `target`: U Vᵀ, if sourceᵀ target = U Σ Vᵀ."""
    left, _, right = np.linalg.svd(source.T @ target, full_matrices=False)
    return np.asarray(left @ right)


def train_series(
    slicing: Slicing, method: str = "svd", progress: Progress = SILENT, **settings: Value
) -> Series:
    """Train a model on each slice, all with the settings that suit the middle-sized one, and align them."""
    if method not in SLICE_METHODS:
        raise LexiscopeError(
            f"Slices cannot be aligned with “{method}”. Choose from {', '.join(SLICE_METHODS)}."
        )
    filled = sorted((part for part in slicing.slices if part.size), key=lambda part: part.size)
    if len(filled) < 2:
        raise LexiscopeError("Fewer than two slices hold any text. Choose others.")
    recipe = METHODS[method].suited_to(filled[len(filled) // 2], **settings).to_dict()
    ends = np.cumsum([0, *slicing.tokens]) / slicing.tokens.sum()
    models: list[Embedding | None] = []
    for number, part in enumerate(slicing.slices):
        try:
            model = (
                train(part, method, progress.part(*ends[number : number + 2]), **recipe)
                if part.size
                else None
            )
        except LexiscopeError as error:
            if part is filled[-1] or part is filled[-2] or isinstance(error, NotEnoughMemoryError):
                raise
            model = None  # One thin decade among many is a gap, and no reason to show nothing.
        models.append(model)
    return replace(align(models, slicing.names, progress.part(1, 1)), slicing=slicing)


def align(models: Sequence[Embedding | None], names: Sequence[str], progress: Progress = SILENT) -> Series:
    """Rotate each model onto the next, into the last one's frame. Sparse ones are matched by context."""
    check_count(len(models))
    present = [model for model in models if model is not None]
    if any(model.sparse for model in present):
        return Series(tuple(names), tuple(models), _by_context(models))
    frames: list[Floats | None] = []
    later = present[-1]
    frame = np.eye(later.dimensions, max(each.dimensions for each in present), dtype="f")
    for model in progress.each("Aligning", models[::-1]):
        if model is not None and model is not later:
            rows = later.vocabulary.ids_of(model.vocabulary.words[: 20 * ANCHORS])
            anchors = np.flatnonzero(rows >= 0)[:ANCHORS]
            if len(anchors) < _FEWEST_ANCHORS:
                pair = [name for name, each in zip(names, models, strict=True) if each in (model, later)]
                raise LexiscopeError(
                    f"{' and '.join(pair)} share too few words to be aligned. Choose others."
                )
            later, frame = model, procrustes(model.unit(anchors), later.unit(rows[anchors]) @ frame)
        frames.append(None if model is None else frame)
    return Series(tuple(names), tuple(models), tuple(reversed(frames)))


def _by_context(models: Sequence[Embedding | None]) -> tuple[csr_array | None, ...]:
    """Return matrices that move each model's columns to one shared list of contexts."""
    if not all(model is None or (model.sparse and model.columns) for model in models):
        raise LexiscopeError("Sparse and dense vectors cannot be aligned. Choose models of one kind.")
    shared: dict[str, int] = {}
    places = [
        [shared.setdefault(name, len(shared)) for name in (model and model.columns) or ()] for model in models
    ]
    identity = csr_array((np.ones(len(shared), np.float32), (np.arange(len(shared)),) * 2))
    return tuple(identity[columns] if columns else None for columns in places)


class Moved(NamedTuple):
    word: str
    distance: float


def distances(series: Series, progress: Progress = SILENT, words: Sequence[str] = ()) -> list[Moved]:
    """Rank words by the cosine distance from their first vector to their last (Hamilton et al. 2016).

    This is the usual method. It always finds words that moved, so it supports no verdict.
    """
    first, *_, last = (number for number, model in enumerate(series.models) if model is not None)
    early, late = (
        model.vocabulary for model in (series.models[first], series.models[last]) if model is not None
    )
    shared = [word for word in words or late.words[: 4 * ANCHORS] if word in early.ids and word in late.ids]
    moved, step = np.empty(len(shared)), max(2_000_000 // series.dimensions, 1)
    for block in progress.blocks(len(shared), step, "Comparing"):
        some = shared[block]
        moved[block] = 1 - (series.vectors(first, some) * series.vectors(last, some)).sum(axis=1)
    return [Moved(shared[index], float(moved[index])) for index in top(moved, len(moved))]
