"""One word through a series of models: its neighbours in each, those gained and lost, and its path."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexiscope_engine.analysis.change.series import Series
from lexiscope_engine.analysis.projection import project
from lexiscope_engine.analysis.words.neighbours import Neighbour
from lexiscope_engine.compute.arrays import Floats, Ints, top, unit_length
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import UnknownWordError
from lexiscope_engine.progress import SILENT, Progress

NEIGHBOURS = 15
_FAR = 100
"""A neighbour that falls below this rank is lost."""
_ON_THE_MAP = 40


class Turnover(NamedTuple):
    """A neighbour's mean cosine at each end of the story; NaN where it has no vector."""

    word: str
    first: float
    last: float


@dataclass(frozen=True, eq=False)
class Story:
    word: str
    series: Series
    neighbours: tuple[list[Neighbour], ...]
    """A list for each slice, empty where the word has no vector."""
    ends: tuple[list[int], list[int]]
    """The first and the last third of the slices that have the word."""
    gained: list[Turnover]
    lost: list[Turnover]
    landmarks: list[str]
    """The neighbours on the map. Each stands at the mean of its aligned vectors."""
    places: Floats
    nearest_in: Ints
    """The slice in which each landmark is nearest, by rank."""
    path: Floats
    """The word's place in each slice, or NaN."""

    @property
    def present(self) -> list[int]:
        return [number for number, neighbours in enumerate(self.neighbours) if neighbours]


def story(series: Series, word: str, progress: Progress = SILENT) -> Story:
    word = spelling(series, word)
    near = [_nearest(model, word) for model in progress.each("Finding neighbours", series.models)]
    present = [number for number, neighbours in enumerate(near) if neighbours]
    if not present:
        raise UnknownWordError(word, f"“{word}” has no neighbours in any slice. Choose fewer slices.")
    third = -(-len(present) // 3)
    ends = present[:third], present[-third:]
    lost, gained = (_turnover(series, word, near, ends, side) for side in (0, 1))

    # Words that are near in many slices come first, and every slice has a say.
    closeness = _closeness(near, present)
    leaders = {near[number][0].word for number in present[:: 1 + len(present) // 12]}
    landmarks = sorted(closeness, key=lambda other: (other not in leaders, -closeness[other]))[:_ON_THE_MAP]
    ranks = [{other: rank for rank, (other, _) in enumerate(neighbours)} for neighbours in near]
    homes = np.argmin([[among.get(other, 2 * _FAR) for other in landmarks] for among in ranks], axis=0)
    places, path = _map(series, word, landmarks, present, progress.part(1, 1))
    lists = tuple(neighbours[:NEIGHBOURS] for neighbours in near)
    return Story(word, series, lists, ends, gained, lost, landmarks, places, homes, path)


def spelling(series: Series, word: str) -> str:
    """Return a typed word as the models spell it, or explain why none has it."""
    models = [model for model in series.models if model is not None]
    for model in reversed(models):
        if (row := model.find(word)) is not None:
            return model.vocabulary[row]
    if series.slicing is None or models[-1].recipe is None:
        reason = f"“{word}” is in none of these {len(series)} models."
        raise UnknownWordError(word, reason, models[-1].vocabulary.near_spellings(word))
    word_id = series.slicing.corpus.word_id(word)
    most = max(int(part.counts[word_id]) for part in series.slicing.slices)
    reason = f"A vector needs {models[-1].recipe.min_count} uses in a slice, and “{word}” has {most} at most."
    raise UnknownWordError(word, reason)


def cosines_by_slice(series: Series, word: str, others: Sequence[str]) -> Floats:
    """Return a row for each slice, of the word's cosine with each of the others, or NaN."""
    vectors = (series.vectors(number, [word, *others]) for number in range(len(series)))
    return np.array([each[1:] @ each[0] for each in vectors])


def _nearest(model: Embedding | None, word: str) -> list[Neighbour]:
    """Return the nearest words that are frequent enough for their own vectors to be trusted.

    Function words are left out, unless the word is one: in a small slice they are near everything.
    """
    if model is None or (row := model.vocabulary.ids.get(word, -1)) < 0:
        return []
    counts = model.vocabulary.counts
    trusted = 20_000 if counts is None else max(int((counts >= 15).sum()), 1000)
    cosines = model.cosines(model.vectors([row])[0], trusted)
    near = (Neighbour(model.vocabulary[other], float(cosines[other])) for other in top(cosines, 3 * _FAR))
    if model.corpus and not (options := model.corpus.options).is_function_word(word):
        near = (neighbour for neighbour in near if not options.is_function_word(neighbour.word))
    return [neighbour for neighbour in near if neighbour.cosine > 0 and neighbour.word != word][:_FAR]


def _closeness(near: list[list[Neighbour]], slices: list[int]) -> dict[str, float]:
    """Add up 1 / (rank + 3) over some slices, for the words that are among the nearest in any of them."""
    closeness: defaultdict[str, float] = defaultdict(float)
    for number in slices:
        for rank, (word, _) in enumerate(near[number][: 2 * NEIGHBOURS]):
            closeness[word] += 1 / (rank + 3)
    return closeness


def _turnover(
    series: Series, word: str, near: list[list[Neighbour]], ends: tuple[list[int], list[int]], side: int
) -> list[Turnover]:
    """Return the words that are near at one end, and far or absent throughout the other."""
    closeness = _closeness(near, ends[side])
    kept = {other for number in ends[1 - side] for other, _ in near[number]}
    words = sorted(
        (other for other in closeness if other not in kept), key=closeness.__getitem__, reverse=True
    )
    cosines = np.ma.masked_invalid(cosines_by_slice(series, word, words[:NEIGHBOURS]))
    first, last = (cosines[end].mean(axis=0).filled(np.nan).tolist() for end in ends)
    return list(map(Turnover, words, first, last))


def _map(
    series: Series, word: str, landmarks: list[str], present: list[int], progress: Progress
) -> tuple[Floats, Floats]:
    total, own = np.zeros((len(landmarks), series.dimensions), np.float32), []
    for number in range(len(series)):
        vectors = series.vectors(number, [word, *landmarks])
        total += np.nan_to_num(vectors[1:])
        own.append(vectors[0])
    vectors = np.vstack([unit_length(total), np.array(own)[present]])
    points = project(vectors[:, vectors.any(axis=0)], "tsne", progress).points

    # The layout's directions mean nothing, so it is turned until time runs down the page, and made square.
    stops = points[len(landmarks) :]
    across, up = (np.arange(len(stops)) - (len(stops) - 1) / 2) @ stops
    turn = np.arctan2(up, across) + np.pi / 2
    points = points @ np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    points /= np.maximum(np.ptp(points, axis=0), np.ptp(points) / 3 + 1e-9)
    path = np.full((len(series), 2), np.nan)
    path[present] = points[len(landmarks) :]
    return points[: len(landmarks)], path
