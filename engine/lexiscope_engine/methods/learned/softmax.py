"""word2vec as first defined: P(o | c) = exp(u_o · v_c) / Σ_w exp(u_w · v_c), over the whole vocabulary."""

import math
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lexiscope_engine.compute.arrays import Floats, Ints, randomise
from lexiscope_engine.compute.helper_process import Helper
from lexiscope_engine.compute.parallel import Workers, serial_blas
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.methods.base import FEWER_DIMENSIONS
from lexiscope_engine.methods.common import FEWEST_TO_TUNE, frequent_counts
from lexiscope_engine.methods.learned.sampling import (
    Sampler,
    keep_probabilities,
    subsampling_setting,
    suitable_subsampling,
)
from lexiscope_engine.methods.learned.softmax_steps import Batch, Weights
from lexiscope_engine.methods.learned.trainer import Learned, Trainer, rate_setting, suitable_epochs
from lexiscope_engine.progress import SILENT, Progress, available_cores
from lexiscope_engine.settings import Value, setting

helper = Helper("The full softmax")


@dataclass(frozen=True, kw_only=True)
class Softmax(Learned):
    method = "softmax"
    title = "Full softmax"
    summary = "word2vec without negative sampling: every step scores every word. Exact, and very slow."
    citation = "Mikolov, Chen, Corrado and Dean (2013)"

    learning_rate: float = rate_setting(1.0)
    architecture: str = setting(
        "skip-gram",
        "Predict the context from the word, or the word from its context.",
        choices=("skip-gram", "CBOW"),
    )
    subsampling: float = subsampling_setting()
    batch: int = setting(512, "How many windows make one step.", within=(1, 8192), advanced=True)

    @classmethod
    def tuned(cls, corpus: Corpus) -> dict[str, Value]:
        return super().tuned(corpus) | {
            "epochs": suitable_epochs(corpus, 3, 2, 30),
            "subsampling": suitable_subsampling(corpus),
            "batch": max(1, min(512, corpus.size // 100)),
            "centre": corpus.size >= FEWEST_TO_TUNE,
        }

    @classmethod
    def published(cls, corpus: Corpus) -> dict[str, Value]:
        return {"centre": False}

    def memory(self, corpus: Corpus, counts: Ints) -> dict[str, float]:
        return {FEWER_DIMENSIONS: 4e8 + 4 * len(counts) * (16 * self.dimensions + 512)}

    def cost(self, corpus: Corpus) -> str:
        memory, counts = super().cost(corpus), frequent_counts(corpus, self.min_count)
        windows = float(counts @ keep_probabilities(counts, self.subsampling)) * self.epochs
        # Three matrix products a window. The exponentials cost about as much as 40 more dimensions.
        operations = windows * len(counts) * 6 * (self.dimensions + 40)
        cores = min(available_cores(), math.ceil(self.batch / 128))
        seconds = 3 + operations / (_operations_a_second() * cores) + windows / self.batch * 4e-4
        return (
            f"Each of {windows:,.0f} windows scores all {len(counts):,} words; negative sampling scores 6. "
            f"Expect about {_duration(seconds)} on this processor, or less with a GPU. {memory}"
        ).strip()

    def start(self, corpus: Corpus, progress: Progress = SILENT) -> "SoftmaxTrainer":
        progress.report("Preparing")
        return SoftmaxTrainer(self, corpus, progress)


def _operations_a_second() -> float:
    """Time one core on a matrix product. Training's products are too large to cache, and a little slower."""
    square, quickest = np.ones((400, 400), np.float32), math.inf
    with serial_blas():
        for _ in range(5):
            started = time.perf_counter()
            square @ square
            quickest = min(quickest, time.perf_counter() - started)
    return 0.7 * 2 * 400**3 / quickest


def _duration(seconds: float) -> str:
    size, unit = next(
        each
        for each in ((86400, "days"), (3600, "hours"), (60, "minutes"), (1, "seconds"))
        if seconds >= 2 * each[0]
    )
    return f"{seconds / size:,.0f} {unit}"


class SoftmaxTrainer(Trainer):
    def __init__(self, recipe: Softmax, corpus: Corpus, progress: Progress) -> None:
        self.recipe, self._cbow = recipe, recipe.architecture == "CBOW"
        self._sampler = Sampler(corpus, recipe.min_count, recipe.window, recipe.subsampling)
        self._rounds = self._sampler.parts(100_000)
        self.vocabulary = self._sampler.vocabulary
        self.met = self._sampler.met
        self.untrained_loss = math.log(len(self.vocabulary))
        matrices = np.empty((2, len(self.vocabulary), recipe.dimensions), np.float32)
        random = np.random.default_rng(recipe.seed)
        for matrix in matrices:
            randomise(matrix, 0.5 / recipe.dimensions, random, progress)
        self.weights = Weights(*matrices, *np.zeros((2, len(self.vocabulary), 1), np.float32))

    @property
    def inputs(self) -> Floats:
        return self.weights.inputs

    @property
    def outputs(self) -> Floats:
        return self.weights.outputs

    def vectors(self) -> Floats:
        return self.weights.inputs.copy()

    def batches(self, epoch: int) -> Iterator[Batch]:
        """Yield an epoch's steps. Giving each to `step` is the same as `run_epoch`."""
        for number in range(self._rounds):
            yield from self._round(epoch, number)

    def step(self, *batches: Batch, progress: Progress = SILENT, stage: str = "Training") -> float:
        """Learn from each batch in turn, which replaces `weights`. Returns the batches' summed loss."""
        arguments = (self.weights, self._cbow, list(batches), stage)
        # Importing torch holds the GIL for long. Off the main thread there may be a window to keep alive.
        if threading.current_thread() is threading.main_thread():
            self.weights, loss = _descend(*arguments, progress)
        else:
            self.weights, loss = helper.call(_descend, *arguments, progress=progress)
        return loss

    def run_epoch(self, epoch: int, stage: str, workers: Workers, progress: Progress) -> float:
        loss, predictions = 0.0, 0
        for number, part in progress.parts(range(self._rounds)):
            batches = self._round(epoch, number)
            part.report(stage)
            loss += self.step(*batches, progress=part, stage=stage)
            predictions += sum(
                len(b.centres) if self._cbow else int((b.contexts >= 0).sum()) for b in batches
            )
            if self.diverged(loss / max(predictions, 1)):
                break
        if not predictions:
            raise self._sampler.no_windows()
        return loss / predictions

    def _round(self, epoch: int, number: int) -> list[Batch]:
        recipe, random = self.recipe, np.random.default_rng([self.recipe.seed, epoch, number])
        drawn = self._sampler.draw(number, self._rounds, int(random.integers(2**62)))
        text = drawn.tokens
        centres = random.permutation(np.flatnonzero(drawn.windows.any(axis=1)))
        offsets = np.delete(np.arange(-recipe.window, recipe.window + 1), recipe.window)
        batches = []
        for start in range(0, len(centres), recipe.batch):
            some = centres[start : start + recipe.batch]
            places = some[:, None] + offsets
            inside = (-offsets <= drawn.windows[some, :1]) & (offsets <= drawn.windows[some, 1:])
            contexts = np.where(inside, text.take(places, mode="clip"), -1)
            batches.append(Batch(text[some], contexts, recipe.learning_rate))
        return batches


def _descend(
    weights: Weights, cbow: bool, batches: list[Batch], stage: str, progress: Progress
) -> tuple[Weights, float]:
    from lexiscope_engine.methods.learned.softmax_torch import descend

    return descend(weights, cbow, batches, stage, progress)
