"""The sentences most typical of a word's use in each slice."""

import numpy as np

from lexiscope_engine.analysis.change.slices import Slicing
from lexiscope_engine.analysis.change.use_vectors import ContextSpace, context_space
from lexiscope_engine.analysis.change.word_uses import without_repeats
from lexiscope_engine.analysis.texts.passages import Passage, passage
from lexiscope_engine.compute.arrays import Floats, Ints, evenly, unit_length
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.progress import SILENT, Progress

_MOST_USES = 600


def _uses(slicing: Slicing, word: str, space: ContextSpace) -> list[tuple[Ints, Floats]]:
    """Return the positions and the vectors of a word's uses in each slice, less the slice's own style."""
    corpus = slicing.corpus
    positions = corpus.positions(corpus.word_id(word))
    labels = slicing.labels[corpus.text.document_of(positions)]
    chosen = (evenly(positions[labels == number], _MOST_USES) for number in range(len(slicing)))
    backgrounds = space.backgrounds(slicing)
    return [(some, space.vectors(some) - style) for some, style in zip(chosen, backgrounds, strict=True)]


def typical_sentences(
    slicing: Slicing, word: str, n: int = 5, progress: Progress = SILENT, model: Embedding | None = None
) -> list[list[Passage]]:
    """Return, for each slice, the uses most like that slice's mean use and least like the other slices'."""
    text, uses = slicing.corpus.text, _uses(slicing, word, context_space(slicing.corpus, progress, model))
    total = sum(vectors.sum(axis=0) for _, vectors in uses)
    count = sum(len(positions) for positions, _ in uses)
    found: list[list[Passage]] = []
    for positions, vectors in progress.part(1, 1).each("Reading", uses):
        here = vectors.sum(axis=0)
        direction = here / max(len(vectors), 1) - 0.5 * (total - here) / max(count - len(vectors), 1)
        sentences = text.sentence_of(positions)
        is_heading = text.sentence_sizes(sentences) < 6
        best = positions[np.lexsort((-unit_length(vectors) @ direction, is_heading))]
        best = best[without_repeats(text, best, np.arange(len(best)))] if len(best) else best
        # Each document gives its best use before any gives a second.
        firsts = np.sort(np.unique(text.document_of(best), return_index=True)[1])
        in_turn = np.concatenate([best[firsts], np.delete(best, firsts)])
        found.append([passage(slicing.corpus, [position], 14) for position in in_turn[:n]])
    return found
