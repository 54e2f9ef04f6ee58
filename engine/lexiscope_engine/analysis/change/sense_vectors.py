"""The vectors by which a word's uses are sorted into senses."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexiscope_engine.analysis.change import cloze
from lexiscope_engine.analysis.change.measures import whitening
from lexiscope_engine.analysis.change.use_vectors import CONSTRUCTION_PART, TOPIC_PART, ContextSpace
from lexiscope_engine.compute.arrays import Floats, Ints, unit_length
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.progress import SILENT, Progress


class _Weights(NamedTuple):
    topic: float
    construction: float
    gist: float
    guess: float


WEIGHTS = _Weights(1, 0.75, 1, 1.4)
_GIST = WEIGHTS._fields.index("gist")
DAMPING = 1.5
_ORDINARY_USES = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class SenseSpace:
    """A use is its topic and construction and, in English, its sentence's gist and the guess at its word.

    Each part is partly whitened. That damps the ways in which the uses of any word differ most, such as
    register and tense: they part no senses.
    """

    contexts: ContextSpace
    guessed: bool
    concordance: bool
    """Whether the text is little but one word's sentences. Its gists then tell senses, and are kept."""

    def vectors(self, positions: Ints) -> Floats:
        parts = zip(WEIGHTS, self._whitened(positions), strict=False)
        return unit_length(np.hstack([weight * part for weight, part in parts]))

    def meanings(self, positions: Ints, word_id: int) -> Floats:
        """Return vectors by which to judge clusters. They have no construction, since one sense takes many.

        What points to a model's vector for the word counts double: clusters that both do so share its usual
        sense.
        """
        text, tables, axes = self.contexts.text, self.contexts.tables, [each for _, each in self._axes()]
        topics, _, *others = self._whitened(positions)
        lent = self.contexts.model is not None
        parts = [_stretched(topics, tables.topics[tables.rows[word_id]] @ axes[0]) if lent else topics]
        if self.guessed:
            (gists, guesses), own = others, cloze.rows_of(np.array([word_id]), text.vocabulary)[0]
            parts += [_stretched(gists, cloze.word_vectors()[own] @ axes[_GIST]), guesses]
        return np.hstack(parts)

    def _whitened(self, positions: Ints) -> list[Floats]:
        parts = zip(self._parts(positions), self._axes(), strict=True)
        return [unit_length((part - centre) @ axes) for part, (centre, axes) in parts]

    def _parts(self, positions: Ints) -> list[Floats]:
        vectors = self.contexts.vectors(positions)
        parts = [vectors[:, TOPIC_PART], vectors[:, CONSTRUCTION_PART]]
        if self.guessed:
            sentences = cloze.sentences_at(self.contexts.text, positions)
            gists = cloze.gists_of(sentences)
            parts += [gists, unit_length(cloze.cloze().guesses(sentences, gists))]
        return parts

    def prepared(self, progress: Progress) -> "SenseSpace":
        """Learn the whitening now, in steps that can be cancelled."""
        self._axes(progress)
        return self

    def _axes(self, progress: Progress = SILENT) -> list[tuple[Floats, Floats]]:
        def learn() -> list[tuple[Floats, Floats]]:
            size = len(self.contexts.text.tokens)
            ordinary = np.arange(0, size, -(-size // _ORDINARY_USES))
            blocks = [self._parts(ordinary[block]) for block in progress.blocks(len(ordinary), 2000)]
            return [
                (part.mean(axis=0), whitening(np.cov(part.T, bias=True), DAMPING).astype(np.float32))
                for part in map(np.vstack, zip(*blocks, strict=True))
            ]

        axes = list(MEMO.get(self.contexts.text, (SenseSpace, self.contexts.model, self.guessed), learn))
        if self.guessed and self.concordance:
            axes[_GIST] = np.zeros_like(axes[_GIST][0]), np.eye(len(axes[_GIST][0]), dtype=np.float32)
        return axes


def _stretched(vectors: Floats, direction: Floats) -> Floats:
    direction = unit_length(direction)
    return np.asarray(vectors + np.outer(vectors @ direction, direction))
