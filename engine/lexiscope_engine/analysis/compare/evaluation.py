"""Scores for a model: do its cosines agree with people's ratings, and does it solve analogies?

As in gensim, case is ignored, and an item with a word that the model lacks is left out and lowers coverage.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from lexiscope_engine.compute.arrays import Bools, Floats, Ints, numbered, top
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.compute.parallel import in_threads
from lexiscope_engine.compute.statistics import correlation_interval, ranks, share_interval, spearman
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.formats.evaluation.sets import AnalogySet, EvaluationSet, PairSet, built_in_sets
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.text.spelling import as_token
from lexiscope_engine.text.vocabulary import Vocabulary

ANALOGY_WORDS = 30_000
"""Questions and answers come from this many of the most frequent words, as in the word2vec tool."""
PAIR_WORDS = 300_000
_BATCH_WORDS = 256
_STRETCH = 512


@dataclass(frozen=True, eq=False)
class PairScore:
    """A model's cosine for each rated pair."""

    test: PairSet
    counted: Bools
    """The items that the score is taken over."""
    coverage: float
    """The share of the items whose words the model has."""
    cosines: Floats

    @property
    def score(self) -> float | None:
        """Spearman's correlation of cosine with rating. None with too few pairs, or no variation."""
        return spearman(np.asarray(self.test.ratings)[self.counted], self.cosines[self.counted])

    @property
    def interval(self) -> tuple[float, float] | None:
        return None if self.score is None else correlation_interval(self.score, int(self.counted.sum()))

    def worst(self, n: int) -> list[tuple[int, float, float]]:
        """Return (item, rank by rating, rank by cosine) where the two differ most. Rank 1 is most alike."""
        items = np.flatnonzero(self.counted)
        rated, found = ranks(-np.asarray(self.test.ratings)[items]), ranks(-self.cosines[items])
        return [(int(items[i]), float(rated[i]), float(found[i])) for i in top(np.abs(rated - found), n)]


@dataclass(frozen=True, eq=False)
class AnalogyScore:
    """A model's answer to each question: the word nearest to b − a + c, other than those three."""

    test: AnalogySet
    counted: Bools
    coverage: float
    rows: Ints
    """The rows of a, b, c and d; -1 for a word that the model lacks."""
    answers: Ints
    """The row of each answer."""
    ranks: Ints
    """Where the expected word came among the candidates. 1 is right."""

    @property
    def score(self) -> float | None:
        """The share of the questions answered rightly. None where no question could be asked."""
        return float(np.mean(self.ranks[self.counted] == 1)) if self.counted.any() else None

    @property
    def interval(self) -> tuple[float, float] | None:
        if not self.counted.any():
            return None
        # A few hundred word pairs make up thousands of questions, which are therefore not independent.
        a, b, c, d = self.rows[self.counted].T
        return share_interval(self.ranks[self.counted] == 1, a * ANALOGY_WORDS + b, c * ANALOGY_WORDS + d)

    def by_category(self) -> dict[str, "AnalogyScore"]:
        category = numbered(self.test.categories)
        covered = self.rows.min(axis=1) >= 0
        return {
            name: replace(
                self,
                counted=self.counted & (category == number),
                coverage=float(covered[category == number].mean()),
            )
            for number, name in enumerate(dict.fromkeys(self.test.categories))
        }

    def worst(self, n: int) -> list[int]:
        """Return the questions whose expected word came lowest, one for each (c, d) pair."""
        missed = np.flatnonzero(self.counted & (self.ranks > 1))
        missed = missed[np.argsort(-self.ranks[missed], kind="stable")]
        _, first = np.unique(self.rows[missed, 2] * ANALOGY_WORDS + self.rows[missed, 3], return_index=True)
        return [int(item) for item in missed[np.sort(first)[:n]]]


Score: TypeAlias = PairScore | AnalogyScore


def evaluate(embedding: Embedding, progress: Progress = SILENT) -> dict[str, Score]:
    """Return the scores on `simlex999`, `wordsim353` and `analogies`."""
    return {test.name: score(embedding, test, progress) for test in built_in_sets()}


def score(embedding: Embedding, test: EvaluationSet, progress: Progress = SILENT) -> Score:
    if isinstance(test, PairSet):
        return score_pairs(embedding, test, progress)
    return score_analogies(embedding, test, progress)


def on_shared_items(scores: Sequence[Score]) -> list[Score]:
    """Limit several models' scores on one test to the items that they all cover, so that they compare.

    A model that covers too little to have a score, such as one of another language, limits nobody.
    """
    shared = np.logical_and.reduce([each.counted for each in scores if each.score is not None])
    return [each if each.score is None else replace(each, counted=shared) for each in scores]


def score_pairs(embedding: Embedding, test: PairSet, progress: Progress = SILENT) -> PairScore:
    rows = _rows(test, _rows_by_capitals(embedding.vocabulary.words[:PAIR_WORDS]))
    covered = rows.min(axis=1) >= 0
    items, cosines = np.flatnonzero(covered), np.full(len(rows), np.nan)
    for block in progress.blocks(len(items), _BATCH_WORDS, f"Scoring {test.title}"):
        batch = items[block]
        first, second = rows[batch].T
        dots = (embedding.matrix[first] * embedding.matrix[second]).sum(axis=1)
        cosines[batch] = dots / (embedding.lengths[first] * embedding.lengths[second])
    return PairScore(test, covered, float(covered.mean()), cosines)


def score_analogies(embedding: Embedding, test: AnalogySet, progress: Progress = SILENT) -> AnalogyScore:
    """Answer by cos(x, b) − cos(x, a) + cos(x, c), which ranks words x as the cosine with b − a + c does.

    The questions reuse a few hundred words, so each word's cosines are computed once and not once a question.
    """
    words = embedding.vocabulary.words[:ANALOGY_WORDS]
    candidates = Embedding(Vocabulary(words), embedding.matrix[:ANALOGY_WORDS])
    known = _rows_by_capitals(words)
    rows = _rows(test, known)
    covered = rows.min(axis=1) >= 0
    spellings = _next_spellings(words, known)
    answers, places = np.full(len(rows), -1), np.zeros(len(rows), np.int64)
    for batch in _batches(rows, np.flatnonzero(covered)):
        asked, inputs = np.unique(rows[batch, :3], return_inverse=True)
        part = progress.part(batch[0] / len(rows), (batch[-1] + 1) / len(rows))
        cosines = _cosines(candidates, asked, part, f"Scoring {test.title}")
        answers[batch], places[batch] = _answer(cosines, inputs.reshape(-1, 3), rows[batch], spellings)
    return AnalogyScore(test, covered, float(covered.mean()), rows, answers, places)


def _cosines(embedding: Embedding, rows: Ints, progress: Progress, stage: str) -> Floats:
    """Return the cosines of some words with all. Sparse products are slow, so threads share them out."""
    step = 16 if embedding.sparse else len(rows)
    pieces = [rows[start : start + step] for start in range(0, len(rows), step)]
    found = in_threads(lambda piece: embedding.cosines(embedding.vectors(piece)), pieces, progress, stage)
    return np.ascontiguousarray(np.concatenate(list(found)), np.float32)


def _rows_by_capitals(words: Sequence[str]) -> dict[str, int]:
    """Return the row of each word in capitals. The most frequent spelling stands for all."""
    return {words[row].upper(): row for row in reversed(range(len(words)))}


def _next_spellings(words: Sequence[str], known: dict[str, int]) -> Ints:
    """Chain the rows that differ only in case, from the most frequent. A chain ends in -1."""
    following = np.full(len(words), -1)
    if len(known) < len(words):
        for row, word in enumerate(words):
            if (first := known[word.upper()]) != row:
                following[row], following[first] = following[first], row
    return following


def _rows(test: EvaluationSet, known: dict[str, int]) -> Ints:
    def row(word: str) -> int:
        return known.get(word.upper(), known.get(as_token(word).upper(), -1))

    words = [word for item in test.items for word in item]
    found = {word: row(word) for word in set(words)}
    return np.array([found[word] for word in words]).reshape(len(test.items), -1)


def _batches(rows: Ints, items: Ints) -> Iterator[Ints]:
    """Cut the questions into runs that use few enough words for all their cosines to be held at once."""
    start, seen = 0, set[int]()
    for index, inputs in enumerate(rows[items, :3].tolist()):
        seen.update(inputs)
        if len(seen) > _BATCH_WORDS:
            yield items[start:index]
            start, seen = index, set(inputs)
    if start < len(items):
        yield items[start:]


@kernel
def _answer(cosines: Floats, inputs: Ints, rows: Ints, spellings: Ints) -> tuple[Ints, Ints]:
    """Return each question's answer, and the rank of the word that was expected."""
    answers, places = np.full(len(rows), -1), np.ones(len(rows), np.int64)
    scores = np.empty(cosines.shape[1], np.float32)
    for question in range(len(rows)):
        a, b, c = cosines[inputs[question, 0]], cosines[inputs[question, 1]], cosines[inputs[question, 2]]
        for word in range(len(scores)):
            scores[word] = b[word] - a[word] + c[word]
        for word in rows[question, :3]:
            while word >= 0:
                scores[word], word = -np.inf, spellings[word]

        answer = word = rows[question, 3]
        while word >= 0:
            answer, word = word if scores[word] > scores[answer] else answer, spellings[word]
        expected = answer
        # Counting compiles to vector instructions and a search for the best does not, so a stretch of words
        # is searched only when the count says that it holds a better answer.
        for start in range(0, len(scores), _STRETCH):
            stretch = scores[start : start + _STRETCH]
            ahead = _count_above(stretch, scores[expected])
            places[question] += ahead
            if ahead and _count_above(stretch, scores[answer]):
                answer = start + np.argmax(stretch)
        # A tie is no answer: words that share no context with any of the three all score 0.
        if places[question] == 1 and (scores[expected] == 0 or scores[expected] == -np.inf):
            answer = np.argmax(scores)
            places[question] = max(np.count_nonzero(scores == scores[expected]), 1 + (scores[expected] < 0))
        answers[question] = answer
    return answers, places


@kernel
def _count_above(scores: Floats, level: float) -> int:
    count = np.int32(0)
    for index in range(len(scores)):
        count = np.int32(count + (scores[index] > level))
    return count  # type: ignore[return-value]
