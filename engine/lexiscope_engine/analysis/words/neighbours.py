"""The words nearest to a word."""

from collections.abc import Iterable
from typing import NamedTuple

from lexiscope_engine.compute.arrays import Floats, top
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.embedding import Embedding


class Neighbour(NamedTuple):
    word: str
    cosine: float


def neighbours(embedding: Embedding, word: str, n: int = 10) -> list[Neighbour]:
    """Return the `n` other words with the highest cosine to `word`, nearest first."""
    row = embedding.row(word)
    cosines = _cosines(embedding, row)
    nearest = [other for other in top(cosines, n + 1) if other != row][:n]
    return [Neighbour(embedding.vocabulary[other], float(cosines[other])) for other in nearest]


def cosines_with(embedding: Embedding, word: str, others: Iterable[str]) -> dict[str, float]:
    """Return a word's cosine with each of the others that the model has. Empty if it lacks the word."""
    if (row := embedding.find(word)) is None:
        return {}
    cosines = _cosines(embedding, row)
    return {other: float(cosines[found]) for other in others if (found := embedding.find(other)) is not None}


def _cosines(embedding: Embedding, row: int) -> Floats:
    """One click asks from several threads, and a scan reads every vector."""
    return MEMO.get(embedding, (neighbours, row), lambda: embedding.cosines(embedding.vectors([row])[0]))
