"""Would the same neighbours come back from a slightly different corpus?

The model is trained again on documents drawn with replacement: the bootstrap of Antoniak and Mimno (2018).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lexiscope_engine.analysis.compare.models import size_in_bytes
from lexiscope_engine.analysis.words.neighbours import neighbours
from lexiscope_engine.corpus import Corpus, Document
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.recipe import Recipe

MAX_BYTES = 2 * 2**30
FEWEST_DOCUMENTS = 10
_PASSAGES = 100


class Return(NamedTuple):
    """How one neighbour fared over the resamples."""

    word: str
    rank: int | None
    """Its place among the model's own neighbours, or None if only the resamples list it."""
    cosine: float
    times: int
    """In how many resamples it was among the nearest."""
    cosines: list[float]
    """Its cosine in each resample that has both words."""


@dataclass(frozen=True)
class Stability:
    word: str
    runs: int
    absent: int
    """In how many resamples the word itself was too rare to get a vector."""
    returns: list[Return]

    @property
    def share(self) -> float:
        """The share of the model's own neighbours that a resample brings back, on average."""
        times = [each.times for each in self.returns if each.rank is not None]
        return sum(times) / max(len(times) * self.runs, 1)


def unit_of_resampling(embedding: Embedding) -> str:
    """Return “documents” or “passages”, or raise an error that says why the model cannot be resampled."""
    corpus, recipe = _origin(embedding)
    if len(corpus.selection) >= FEWEST_DOCUMENTS:
        return "documents"
    if recipe.by_document:
        raise LexiscopeError(
            f"{recipe.title} is built from whole documents, and resampling them takes at least "
            f"{FEWEST_DOCUMENTS}. Choose a model that uses a window, such as SVD."
        )
    if len(corpus.sentences) < FEWEST_DOCUMENTS:
        raise LexiscopeError(f"{corpus.name} has too few sentences to resample. Choose a longer text.")
    return "passages"


def retrain(embedding: Embedding, runs: int = 10, progress: Progress = SILENT) -> list[Embedding]:
    """Train a model's recipe on `runs` resamples. Each gets another seed, so both kinds of luck show.

    The models so far are offered after each.
    """
    corpus, recipe = _origin(embedding)
    if runs * size_in_bytes(embedding) > MAX_BYTES:
        raise LexiscopeError(
            f"{runs} copies of {embedding.name} would take over {MAX_BYTES // 2**30} GB of memory. "
            "Ask for fewer resamples, or choose a smaller model."
        )
    if unit_of_resampling(embedding) == "passages":
        corpus = _in_passages(corpus)
    models = []
    for run, part in progress.parts(range(runs)):
        try:
            models.append(retrained(recipe, corpus, run, part))
        except LexiscopeError as error:
            raise LexiscopeError(f"Resample {run + 1} could not be trained. {error}") from error
        progress.offer(list(models))
    return models


def retrained(recipe: Recipe, corpus: Corpus, run: int, progress: Progress) -> Embedding:
    """Train on the nth resample of a corpus's documents, from another seed."""
    drawn = np.random.default_rng(run).choice(corpus.selection, len(corpus.selection))
    settings = recipe.to_dict()
    if "seed" in settings:
        settings["seed"] = (int(settings["seed"]) + 1 + run) % 2**32
    model = recipe.from_dict(settings).train(corpus.select(np.sort(drawn)), progress.without_snapshots())
    return replace(model, corpus=None)  # Or it would keep that corpus's counts alive.


def stability(embedding: Embedding, resamples: Sequence[Embedding], word: str, n: int = 10) -> Stability:
    """Return how often each of the `n` nearest neighbours comes back, and which others often turn up."""
    word = embedding.spelling(word)
    own = {each.word: rank for rank, each in enumerate(neighbours(embedding, word, n), 1)}
    present = [model for model in resamples if word in model.vocabulary.ids]
    found = [each.word for model in present for each in neighbours(model, word, n)]
    others = [
        other for other in dict.fromkeys(found) if other not in own and other in embedding.vocabulary.ids
    ]
    others = [other for other in others if found.count(other) > max(1, len(resamples) / 4)]
    listed = [*own, *sorted(others, key=found.count, reverse=True)[: n // 2]]
    original, *resampled = (_cosines(model, word, listed) for model in (embedding, *present))
    returns = [
        Return(
            other,
            own.get(other),
            original[other],
            found.count(other),
            [cosines[other] for cosines in resampled if other in cosines],
        )
        for other in listed
    ]
    return Stability(word, len(resamples), len(resamples) - len(present), returns)


def _cosines(model: Embedding, word: str, others: Sequence[str]) -> dict[str, float]:
    ids = model.vocabulary.ids
    known = [other for other in others if other in ids]
    unit = model.unit([ids[word], *(ids[other] for other in known)])
    return dict(zip(known, (unit[1:] @ unit[0]).tolist(), strict=True))


def _origin(embedding: Embedding) -> tuple[Corpus, Recipe]:
    if embedding.corpus is None or embedding.recipe is None:
        raise LexiscopeError(
            f"{embedding.name} came without the texts that it was trained on, so it cannot be trained again. "
            "Choose a model that was trained here."
        )
    return embedding.corpus, embedding.recipe


def _in_passages(corpus: Corpus) -> Corpus:
    """Return the same text cut into runs of sentences, which stand in for its few documents."""
    text, sentences = corpus.text, corpus.sentence_numbers()
    step = max(1, len(sentences) // _PASSAGES)
    cuts = np.union1d(text.document_offsets, sentences[::step]).astype(np.int64)
    starts = np.append(text.starts[text.sentence_offsets[cuts[:-1]]], len(text.data))
    return replace(
        corpus,
        text=replace(text, document_offsets=cuts, byte_offsets=starts),
        documents=tuple(Document(f"Passage {number}") for number in range(1, len(cuts))),
        selection=np.flatnonzero(np.isin(cuts[:-1], sentences)),
    )
