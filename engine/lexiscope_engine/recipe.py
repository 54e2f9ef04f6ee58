"""What every training method provides."""

import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.settings import Settings, Value, setting


@dataclass(frozen=True)
class Checkpoint:
    """What a trainer offers after each epoch."""

    losses: tuple[float, ...]
    epochs: int


@dataclass(frozen=True, kw_only=True)
class Recipe(Settings, ABC):
    """A method with all its settings. The same recipe and corpus give the same vectors."""

    method: ClassVar[str]
    """The name on the command line and in saved files."""
    title: ClassVar[str]
    summary: ClassVar[str]
    """One sentence for the training dialog."""
    citation: ClassVar[str]
    family: ClassVar[str] = ""
    """The better-known name of a group of methods, such as word2vec."""
    by_document: ClassVar[bool] = False
    """Whether a word's context is its whole document, and not a window."""

    min_count: int = setting(5, "Leave out words used fewer times.", within=(1, 10**6), label="Minimum count")

    @classmethod
    def suited_to(cls, corpus: Corpus, textbook: Value = False, **chosen: Value) -> Self:
        """Return the recipe with the `chosen` settings, and the best defaults for this corpus elsewhere.

        If `textbook`, the method as it was published takes the place of the best.
        """
        return cls.from_dict(cls.tuned(corpus) | (cls.published(corpus) if textbook else {}) | chosen)

    @classmethod
    def tuned(cls, corpus: Corpus) -> dict[str, Value]:
        """Return the best settings for a corpus of this size. They never depend on the machine.

        Improve defaults here. A field's own default is what a saved recipe means by leaving the field out.
        """
        if corpus.size < 100_000:
            return {"min_count": 2 if corpus.size >= 5_000 else 1}
        # In a vast corpus even misprints recur, and would take most of the memory.
        return {"min_count": max(5, corpus.size // 20_000_000)}

    @classmethod
    def published(cls, corpus: Corpus) -> dict[str, Value]:
        """Return the textbook's settings, where they are not the defaults."""
        return {}

    def cost(self, corpus: Corpus) -> str:
        """Return what the user should know about time and memory before starting, if anything.

        Raises `LexiscopeError`, naming the setting that would help, if the job cannot run.
        """
        return ""

    def train(self, corpus: Corpus, progress: Progress = SILENT) -> Embedding:
        started = time.perf_counter()
        embedding = self.fit(corpus, progress)
        seconds = time.perf_counter() - started
        return replace(embedding, name=self.title, corpus=corpus, recipe=self, seconds=seconds)

    @abstractmethod
    def fit(self, corpus: Corpus, progress: Progress) -> Embedding:
        """Compute the vectors. `train` adds where they came from."""
