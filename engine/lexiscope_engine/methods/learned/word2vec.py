"""word2vec with negative sampling: skip-gram and CBOW."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from operator import call
from typing import Any, NamedTuple, Self

import numpy as np

from lexiscope_engine.compute.arrays import Floats, Ints, randomise
from lexiscope_engine.compute.parallel import Workers
from lexiscope_engine.compute.registers import HEIGHT
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.methods.base import FEWER_DIMENSIONS
from lexiscope_engine.methods.common import FEWEST_TO_TUNE, harmonic_setting
from lexiscope_engine.methods.learned.lanes import Lanes
from lexiscope_engine.methods.learned.levelling import levelled
from lexiscope_engine.methods.learned.sampling import (
    Part,
    Sampler,
    subsampling_setting,
    suitable_subsampling,
)
from lexiscope_engine.methods.learned.trainer import (
    Learned,
    Trainer,
    lanes_setting,
    rate_setting,
    suitable_epochs,
    suitable_lanes,
)
from lexiscope_engine.methods.learned.word2vec_kernels import Text, new_scratch, train_part
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.settings import Value, setting

_PLAIN: dict[str, Value] = {
    "window": 5,
    "harmonic": False,
    "weight_decay": 0.0,
    "add_outputs": False,
    "centre": False,
    "level": False,
}
_RARE = 30
_WIDE = 10


@dataclass(frozen=True, kw_only=True)
class Word2Vec(Learned):
    citation = "Mikolov, Chen, Corrado and Dean (2013); Mikolov, Sutskever, Chen, Corrado and Dean (2013)"

    negatives: int = setting(
        5, "How many random words each true word is set against.", within=(1, 50), advanced=True
    )
    subsampling: float = subsampling_setting()
    weight_decay: float = setting(
        0.0,
        "Pulls every vector towards 0, so that a small corpus is not learnt by heart.",
        within=(0, 100),
        advanced=True,
    )
    random_outputs: bool = setting(
        False, "Start the output vectors at random, and not at 0. Learning sets in sooner.", advanced=True
    )
    harmonic: bool = harmonic_setting()
    add_outputs: bool = setting(
        False,
        "A rare word’s vector rests on few uses. Its output vector, a second estimate, steadies it.",
        label="Add rare words’ output vectors",
        advanced=True,
    )
    level: bool = setting(
        False,
        "Shrink the few directions in which the vectors spread most, so that they do not rule every cosine.",
        label="Level the strongest directions",
        advanced=True,
    )
    lanes: int = lanes_setting()

    @classmethod
    def suited_to(cls, corpus: Corpus, textbook: Value = False, **chosen: Value) -> Self:
        recipe, best = super().suited_to(corpus, textbook, **chosen), super().suited_to(corpus)
        # These settings help a model that has learnt all it can, and harm one that was stopped early.
        stopped_early = recipe.epochs * recipe.learning_rate <= best.epochs * best.learning_rate / 2
        # A narrow window has no far words to tone down.
        changes = _PLAIN if stopped_early else {"harmonic": False} if recipe.window < _WIDE else {}
        return super().suited_to(corpus, textbook, **changes | chosen)

    @classmethod
    def tuned(cls, corpus: Corpus) -> dict[str, Value]:
        settings = super().tuned(corpus) | cls.published(corpus) | {"lanes": suitable_lanes(corpus, 8)}
        if corpus.size < FEWEST_TO_TUNE:
            return settings
        millions = corpus.size / 1e6
        return settings | {
            "window": 20,
            "harmonic": True,
            "epochs": max(suitable_epochs(corpus, 21, 5, 100), suitable_epochs(corpus, 40, 5, 24)),
            "learning_rate": round(cls.learning_rate * min(max(4.8 / math.sqrt(millions), 1), 2), 3),
            "subsampling": round(min(max(8e-4 / millions, 2e-4), 1e-3), 4),
            "weight_decay": 7.0,
            "random_outputs": True,
            "add_outputs": True,
            "centre": True,
            "level": True,
        }

    @classmethod
    def published(cls, corpus: Corpus) -> dict[str, Value]:
        return _PLAIN | {
            "epochs": suitable_epochs(corpus, 21, 5, 100),
            "learning_rate": cls.learning_rate,
            "subsampling": suitable_subsampling(corpus),
            "random_outputs": False,
        }

    def memory(self, corpus: Corpus, counts: Ints) -> dict[str, float]:
        rows = 4 * len(counts) + self.lanes * min(len(counts), _longest_part(len(counts)))
        return {FEWER_DIMENSIONS: 4 * rows * (self.dimensions + 16)}

    def start(self, corpus: Corpus, progress: Progress = SILENT) -> "Word2VecTrainer":
        progress.report("Preparing")
        return Word2VecTrainer(self, corpus, progress)

    def fit(self, corpus: Corpus, progress: Progress) -> Embedding:
        model = super().fit(corpus, progress)
        return replace(model, matrix=levelled(np.asarray(model.matrix), progress)) if self.level else model


@dataclass(frozen=True, kw_only=True)
class SkipGram(Word2Vec):
    method = "skipgram"
    title = "Skip-gram"
    family = "word2vec"
    summary = "word2vec: learns vectors that tell the words seen beside a word from random words."


@dataclass(frozen=True, kw_only=True)
class Cbow(Word2Vec):
    method = "cbow"
    title = "CBOW"
    family = "word2vec"
    summary = "word2vec: learns vectors whose mean, over a window, predicts the word in the middle."

    learning_rate: float = rate_setting(0.05)


class Window(NamedTuple):
    """One step's data, as vocabulary rows."""

    centre: int
    context: Ints
    negatives: Ints
    """Any that is the centre word does not count."""
    rate: float
    place: int
    """How many of the context words come before the centre."""
    token: int
    """Which of the part's tokens is the centre. A tiny corpus is one part, in order."""


def _longest_part(words: int) -> int:
    """Return how many tokens a lane takes in a round, at most. A round also runs through the vocabulary."""
    return max(7000, words // 10)


class Word2VecTrainer(Trainer):
    def __init__(self, recipe: Word2Vec, corpus: Corpus, progress: Progress) -> None:
        self.recipe, self._cbow = recipe, isinstance(recipe, Cbow)
        sampler = self._sampler = Sampler(
            corpus, recipe.min_count, recipe.window, recipe.subsampling, recipe.harmonic
        )
        self.vocabulary, self.met, self.noise = sampler.vocabulary, sampler.met, sampler.noise
        self.untrained_loss = (1 + recipe.negatives) * math.log(2)
        words, dimensions, lanes = len(self.vocabulary), recipe.dimensions, recipe.lanes
        # Rounds are long enough that copying and merging cost little, yet short enough that the copies stay
        # alike and that a lane can be cancelled at once.
        work = (dimensions + 50) * recipe.window * (1 + recipe.negatives)
        rounds = 30 if self._cbow else 60  # A token moves CBOW’s vectors less.
        tokens = min(max(sampler.size // (rounds * lanes), 2500), _longest_part(words), 500_000_000 // work)
        self._rounds = sampler.parts(lanes * tokens)
        # Bold merging saves steps. CBOW overshoots more, and on a large corpus has steps to spare.
        boldness = 1.0 if self._cbow and corpus.size > 8_000_000 else 1.5
        self._lanes = Lanes(words, dimensions, lanes, sampler.longest(self._rounds * lanes), boldness)
        self.inputs, self.outputs = self._weights = self._lanes.matrices[:, :words]
        random = np.random.default_rng(recipe.seed)
        randomise(self.inputs[:, :dimensions], 1 / dimensions, random, progress)
        if recipe.random_outputs:
            randomise(self.outputs[:, :dimensions], 1 / math.sqrt(dimensions), random, progress)
        self._scratch = [new_scratch(recipe.window, recipe.negatives, dimensions) for _ in range(lanes)]
        self._sharing = 1 if corpus.size < FEWEST_TO_TUNE else HEIGHT if self._cbow else 4
        """How many windows a draw of negatives serves."""

    def vectors(self) -> Floats:
        inputs, outputs = self._weights[:, :, : self.recipe.dimensions]
        if not self.recipe.add_outputs:
            return np.array(inputs)
        vectors = outputs - outputs.mean(axis=0, dtype=np.float64).astype(np.float32)
        vectors *= (_RARE / (_RARE + self._sampler.counts)).astype(np.float32)[:, None]
        vectors += inputs
        return np.asarray(vectors)

    def windows(self, epoch: int) -> Iterator[Window]:
        """Yield an epoch's windows. For a short text without decay, giving each to `step` is `run_epoch`."""
        for number, draws in enumerate(self._draws(epoch)):
            for part, negatives in map(call, draws):
                (first, last), steps = self._rates(epoch, number), len(negatives)
                for token, (before, after) in enumerate(part.windows.tolist()):
                    if before + after:
                        context = np.delete(part.tokens[token - before : token + after + 1], before)
                        rate = first + (last - first) * (token % steps) / steps
                        yield Window(
                            int(part.tokens[token]), context, negatives[token % steps], rate, before, token
                        )

    def step(self, window: Window) -> float:
        """Learn from one window, and return its loss before the step."""
        tokens = np.array([window.centre, *window.context], np.int32)
        windows, negatives = np.zeros((len(tokens), 2), np.uint8), np.array([window.negatives], np.int32)
        windows[0, 1] = len(window.context)
        return self._train(0, tokens, windows, negatives, (window.rate, window.rate))[0]

    def run_epoch(self, epoch: int, stage: str, workers: Workers, progress: Progress) -> float:
        loss, predictions, lanes = 0.0, 0, range(self.recipe.lanes)
        self._decay(epoch, workers)
        draws = self._draws(epoch)
        drawn: list[Any] = workers.together(call, next(draws))
        for number in progress.each(stage, range(self._rounds)):
            rates = self._rates(epoch, number)
            self._lanes.begin_round([part.used for part, _ in drawn])
            tasks: list[Callable[[], Any]] = [partial(self._run_lane, n, rates, *drawn[n]) for n in lanes]
            # Drawing the next round's text needs no weights, so it fills the wait for the slowest lane.
            done: list[Any] = workers.together(call, tasks + next(draws, []))
            workers.together(self._lanes.merge, lanes)
            for lane_loss, made in done[: len(lanes)]:
                loss, predictions = loss + lane_loss, predictions + made
            drawn = done[len(lanes) :]
            if self.diverged(loss / max(predictions, 1)):
                break
        if not predictions:
            raise self._sampler.no_windows()
        return loss / predictions

    def _decay(self, epoch: int, workers: Workers) -> None:
        """Step down the gradient of the penalty λ/2 Σ (|v|² + |u|²), once for the whole epoch."""
        if epoch and self.recipe.weight_decay:
            kept = np.float32(math.exp(-self.recipe.weight_decay * self._rates(epoch, 0)[0]))
            blocks = np.array_split(self._weights, self._weights.size // 1_000_000 + 1, axis=1)
            workers.together(lambda block: np.multiply(block, kept, out=block), blocks)

    def _rates(self, epoch: int, number: int) -> tuple[float, float]:
        """Return the rate at each end of a round. It falls in a straight line, to 0 after the last epoch."""
        first, last = (1 - (epoch + n / self._rounds) / self.recipe.epochs for n in (number, number + 1))
        return self.recipe.learning_rate * first, self.recipe.learning_rate * last

    def _draws(self, epoch: int) -> Iterator[list[Callable[[], tuple[Part, Ints]]]]:
        """Yield for each round the calls that draw each lane's text and negatives."""
        lanes, random = self.recipe.lanes, np.random.default_rng([self.recipe.seed, epoch])

        def draw(number: int, seed: int, other_seed: int) -> tuple[Part, Ints]:
            part = self._sampler.draw(number, self._rounds * lanes, seed)
            steps = -(-len(part.tokens) // self._sharing)
            return part, self._sampler.negatives(part, steps, self.recipe.negatives, other_seed + 1)

        for number, seeds in enumerate(random.integers(2**62, size=(self._rounds, lanes, 2)).tolist()):
            yield [partial(draw, number * lanes + lane, *seeds[lane]) for lane in range(lanes)]

    def _run_lane(
        self, lane: int, rates: tuple[float, float], part: Part, negatives: Ints
    ) -> tuple[float, int]:
        self._lanes.borrow(lane, part.tokens, negatives.reshape(-1))
        return self._train(lane, part.tokens, part.windows, negatives, rates)

    def _train(
        self, lane: int, tokens: Ints, windows: Ints, negatives: Ints, rates: tuple[float, float]
    ) -> tuple[float, int]:
        (inputs, outputs), text = self._lanes.matrices, Text(tokens, windows, self.recipe.window)
        return train_part(self._cbow, inputs, outputs, text, negatives, rates, self._scratch[lane])
