"""The words that could take a word's place in some of its uses: “want” as lack, or as wish.

Every word has a mean use. Those whose means lie nearest to a set of uses are used as that set is (compare
Khodak et al. 2018).
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lexiscope_engine.analysis.change.measures import whitening
from lexiscope_engine.analysis.change.usage import is_spelt_as_word, sample_uses
from lexiscope_engine.analysis.change.use_vectors import context_space
from lexiscope_engine.compute.arrays import Floats, Ints, top, unit_length
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.compute.parallel import in_threads, serial_blas, spans
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.text.vocabulary import Vocabulary

MOST_WORDS, MOST_USES, FEWEST_USES = 20_000, 200, 15


@dataclass(frozen=True, eq=False, repr=False)
class StandIns:
    vocabulary: Vocabulary
    word_ids: Ints
    """The words that may stand in."""
    centre: Floats
    whitening: Floats
    means: Floats
    """Their mean uses, placed."""

    def place(self, vectors: Floats) -> Floats:
        """Move uses, or means of uses, to where all ways in which words differ count about alike."""
        return np.asarray((vectors - self.centre) @ self.whitening)

    def cosines(self, mean: Floats) -> Floats:
        """Return how well each of the `word_ids` could stand in for the uses that have this mean."""
        return np.asarray(self.means @ unit_length(self.place(mean)).astype(np.float32))

    def of(self, mean: Floats, word_id: int, n: int = 3, unlike: Floats | None = None) -> tuple[str, ...]:
        """Return the best stand-ins for some uses of a word, but for its own forms.

        Given the mean of the word's other uses as `unlike`, words that would suit those as well give way.
        """
        fit = self.cosines(mean) - (0 if unlike is None else 0.3 * self.cosines(unlike))
        return _distinct(
            self.vocabulary[word_id], (self.vocabulary[each] for each in self.word_ids[top(fit, n + 12)]), n
        )


def _distinct(word: str, candidates: Iterable[str], n: int) -> tuple[str, ...]:
    kept = [word]
    for candidate in candidates:
        if len(kept) <= n and not any(_share_a_stem(candidate, other) for other in kept):
            kept.append(candidate)
    return tuple(kept[1:])


def _share_a_stem(first: str, second: str) -> bool:
    """Say whether two words differ only in their endings, as “wants” and “wanted” do."""
    stem, (shorter, longer) = (
        next(n for n in range(len(first) + 1) if n == len(first) or first[n] != second[n : n + 1]),
        sorted((len(first), len(second))),
    )
    return first == second or (
        stem >= max(3 if stem == shorter else 4, shorter - 2) and stem >= longer - 3 and longer < 2 * stem
    )


def stand_ins(corpus: Corpus, progress: Progress = SILENT, model: Embedding | None = None) -> StandIns:
    """Return the stand-ins of a corpus's whole text, in the space of `context_space`. They are kept."""
    with serial_blas():
        return MEMO.get(corpus.text, (stand_ins, model), lambda: _learn(corpus, model, progress), progress)


def _learn(corpus: Corpus, model: Embedding | None, progress: Progress) -> StandIns:
    space, whole = (
        context_space(corpus, progress.part(0, 0), model),
        corpus.select(np.arange(len(corpus.documents))),
    )
    ids = top(whole.counts, MOST_WORDS)
    ids = ids[(whole.counts[ids] >= min(FEWEST_USES, whole.counts.max())) & is_spelt_as_word(corpus, ids)]
    everywhere = np.zeros(len(corpus.documents), np.int64)
    offsets, positions = sample_uses(
        corpus, everywhere, ids, whole.counts[ids, None], MOST_USES, None, progress
    )
    sizes = np.diff(offsets)

    def average(piece: slice) -> Floats:
        groups = np.arange(len(sizes[piece])).repeat(sizes[piece])
        some = positions[offsets[piece.start] : offsets[piece.stop]]
        return np.asarray(space.sums(some, groups, len(sizes[piece])) / sizes[piece, None], np.float32)

    means = np.concatenate(list(in_threads(average, spans(sizes, 30_000), progress, "Reading the words")))
    centre = means.sum(axis=0) / max(len(means), 1)
    axes = whitening((means - centre).T @ (means - centre), 0.5).astype(np.float32)
    return StandIns(corpus.vocabulary, ids, centre, axes, unit_length((means - centre) @ axes))
