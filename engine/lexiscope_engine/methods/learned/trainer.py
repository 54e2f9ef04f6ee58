"""What the methods that learn by gradient descent share: the loop over epochs."""

import time
from abc import ABC, abstractmethod
from dataclasses import dataclass

from lexiscope_engine.compute.arrays import Bools, Floats
from lexiscope_engine.compute.parallel import Workers
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.methods.base import Method
from lexiscope_engine.methods.common import (
    centre_setting,
    dense_embedding,
    dimensions_setting,
    seed_setting,
    window_setting,
)
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.recipe import Checkpoint
from lexiscope_engine.settings import setting
from lexiscope_engine.text.vocabulary import Vocabulary


def rate_setting(default: float) -> float:
    about = "The size of each step. Too large a step makes training diverge."
    return setting(default, about, within=(1e-6, 1e6), label="Learning rate", advanced=True)


def lanes_setting() -> int:
    about = (
        "How many cores training can use, at most. Unlike their real number, it changes the vectors slightly."
    )
    return setting(2, about, within=(1, 64), advanced=True)


def suitable_epochs(corpus: Corpus, at_a_million: float, fewest: int, most: int) -> int:
    """Return more epochs for a smaller corpus: twice as many for a quarter of the tokens."""
    return max(fewest, min(most, round(at_a_million * 1000 / (corpus.size + 1) ** 0.5)))


def suitable_lanes(corpus: Corpus, most: int) -> int:
    """Return as many as the corpus can keep busy: a power of two, which most machines' cores divide."""
    return min(most, 1 << (corpus.size // 400_000).bit_length())


class Trainer(ABC):
    """The weights of a model in training, and the data that it learns from."""

    vocabulary: Vocabulary
    met: Bools
    """Whether each word has been seen in a context. The others still have their random starting vectors."""
    untrained_loss: float
    """The mean loss of a model that knows nothing."""

    @abstractmethod
    def run_epoch(self, epoch: int, stage: str, workers: Workers, progress: Progress) -> float:
        """Go through the data once, and return the mean loss. May stop early if it has `diverged`."""

    @abstractmethod
    def vectors(self) -> Floats:
        """Return a copy of the word vectors as they stand, in the order of `vocabulary`."""

    def diverged(self, loss: float) -> bool:
        return not loss <= 2 * self.untrained_loss + 1  # NaN fails the comparison too.


@dataclass(frozen=True, kw_only=True)
class Learned(Method):
    dimensions: int = dimensions_setting()
    window: int = window_setting(5)
    epochs: int = setting(5, "How many times to go through the corpus.", within=(1, 10_000))
    learning_rate: float = rate_setting(0.025)
    seed: int = seed_setting()
    centre: bool = centre_setting()

    @abstractmethod
    def start(self, corpus: Corpus, progress: Progress = SILENT) -> Trainer:
        """Return the model before its first step."""

    def fit(self, corpus: Corpus, progress: Progress) -> Embedding:
        started, losses = time.perf_counter(), []
        trainer, progress = self.start(corpus, progress.part(0, 0.1)), progress.part(0.1, 1)
        with Workers(progress) as workers:
            for epoch, part in progress.parts(range(self.epochs)):
                losses.append(trainer.run_epoch(epoch, f"Epoch {epoch + 1} of {self.epochs}", workers, part))
                if trainer.diverged(losses[-1]):
                    raise self._divergence(epoch)
                progress.offer(Checkpoint(tuple(losses), self.epochs))
        vectors = trainer.vectors()
        if not max(vectors.max(), -vectors.min()) < 1e3:
            raise self._divergence(self.epochs - 1)
        vectors[~trainer.met] = 0
        return dense_embedding(
            trainer.vocabulary,
            vectors,
            self.centre,
            name=self.title,
            corpus=corpus,
            recipe=self,
            losses=tuple(losses),
            seconds=time.perf_counter() - started,
        )

    def _divergence(self, epoch: int) -> LexiscopeError:
        advice = min(type(self).learning_rate, self.learning_rate / 2)
        return LexiscopeError(
            f"{self.title} diverged in epoch {epoch + 1}: a learning rate of {self.learning_rate:g} "
            f"makes the loss grow. Train again with a lower one, such as {advice:g}."
        )
