"""A whole training run on a tiny corpus, with the weights after every step.

Nothing is learned here: each step is taken by the method's own trainer. This module only keeps the weights,
and reads predictions off them. The run ends on the very vectors that `Recipe.train` gives, except for
skip-gram with negative sampling, whose pairs are dealt to the trainer in the textbook's order.
"""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from lexiscope_engine.compute.arrays import Floats, Ints
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.methods.common import no_contexts
from lexiscope_engine.methods.learned.glove import BIAS, Glove, GloveTrainer, Pair
from lexiscope_engine.methods.learned.softmax import Softmax, SoftmaxTrainer, helper
from lexiscope_engine.methods.learned.trainer import Learned
from lexiscope_engine.methods.learned.word2vec import Cbow, SkipGram, Window, Word2VecTrainer
from lexiscope_engine.progress import SILENT, Progress

MAX_STEPS = 30_000
_STEPS_A_FRAME = 10


ANIMALS = (
    "Cats eat fish. Dogs eat meat. Cats eat meat. Dogs eat fish. Kings wear gold. Queens wear silk. "
    "Kings wear silk. Queens wear gold. Kings eat meat. Queens eat fish."
)
# GloVe learns only from how the counts of pairs differ, so here each word has one habit and two rare ones.
_TIMES = {
    "Cats": (9, 1, 1),
    "Dogs": (12, 1, 2),
    "Kings": (2, 14, 2),
    "Queens": (1, 7, 1),
    "Ships": (1, 1, 10),
    "Boats": (2, 1, 13),
}
HABITS = " ".join(
    f"{subject} {verb}."
    for subject, times in _TIMES.items()
    for verb, count in zip(("play", "rule", "sail"), times, strict=True)
    for _ in range(count)
)


class Learner(NamedTuple):
    title: str
    rate: float
    """A learning rate at which a few sentences show progress within a few hundred steps."""
    loss: str
    """One step's loss, in LaTeX."""
    about: str = ""
    """What a reader of the textbook would not expect."""
    example: str = ANIMALS


_NEGATIVES = r"{{-}}\log\sigma(u_o \cdot {0}) - \Sigma_k \log\sigma({{-}}u_k \cdot {0})"
_SOFTMAX = r"{{-}}\log \frac{{\exp(u_o \cdot {0})}}{{\Sigma_w \exp(u_w \cdot {0})}}"
_DRAWN = "Each window is cut short at random. A negative that happens to be the true word is dropped."
_ADAGRAD = "A word’s steps grow shorter as it is trained (AdaGrad)."
_SQUARES = r"f(X_{ij})\,(u_i \cdot v_j + b_i + b'_j - \log X_{ij})^2"
LEARNERS = {
    "skipgram": Learner("Skip-gram", 0.2, _NEGATIVES.format("v_c"), _DRAWN),
    "cbow": Learner("CBOW", 0.2, _NEGATIVES.format(r"\bar{v}"), _DRAWN),
    "skipgram-softmax": Learner("Skip-gram, softmax", 0.4, _SOFTMAX.format("v_c"), _ADAGRAD),
    "cbow-softmax": Learner("CBOW, softmax", 0.4, _SOFTMAX.format(r"\bar{v}"), _ADAGRAD),
    "glove": Learner("GloVe", 0.4, _SQUARES, _ADAGRAD, HABITS),
}


def tiny_recipe(
    learner: str,
    *,
    window: int,
    epochs: int,
    rate: float,
    negatives: int = 2,
    x_max: float = 3,
    seed: int = 1,
) -> Learned:
    """Return one of `LEARNERS` in two dimensions, so that a plot of the words distorts nothing."""
    shared = {
        "dimensions": 2,
        "min_count": 1,
        "window": window,
        "epochs": epochs,
        "learning_rate": rate,
        "seed": seed,
    }
    if learner == "glove":
        return Glove.from_dict(shared | {"x_max": x_max, "lanes": 1})
    if learner.endswith("softmax"):
        architecture = "CBOW" if learner.startswith("cbow") else "skip-gram"
        return Softmax.from_dict(shared | {"architecture": architecture, "subsampling": 0, "batch": 1})
    kind = Cbow if learner == "cbow" else SkipGram
    return kind.from_dict(shared | {"negatives": negatives, "subsampling": 0, "lanes": 1})


class Guess(NamedTuple):
    """One step of word2vec. Words are given as rows of the weights."""

    centre: int
    """The position in the text of the window's centre."""
    window: range
    source: list[int]
    """The words whose input vectors are averaged to make the prediction."""
    true: list[int]
    negatives: list[int] | None
    """None for the full softmax, which scores every word."""


Step: TypeAlias = Guess | Pair
_Trainer: TypeAlias = Word2VecTrainer | SoftmaxTrainer | GloveTrainer


class _Taken(NamedTuple):
    step: Step
    epoch: int
    loss: float
    weights: Floats
    """As the step left them."""


class Fit(NamedTuple):
    """How well GloVe's weights fit every pair."""

    pairs: list[Pair]
    log_counts: Floats
    estimates: Floats
    """u_i · v_j + b_i + b'_j."""


@dataclass(frozen=True, eq=False)
class Recording:
    corpus: Corpus
    recipe: Learned
    words: tuple[str, ...]
    steps: list[Step]
    epochs: Ints
    """The epoch of each step."""
    losses: Floats
    """Each step's loss, summed over its pairs."""
    weights: Floats
    """Indexed by moment, matrix, word and dimension. Moment n is just before step n.

    Matrix 0 has the vectors of the word that predicts, and matrix 1 those of the word predicted.
    """
    biases: Floats

    @cached_property
    def vectors(self) -> Floats:
        """The word vectors at every moment. GloVe adds its two."""
        return self.weights.sum(axis=1) if isinstance(self.recipe, Glove) else self.weights[:, 0]

    @cached_property
    def pairs(self) -> list[int]:
        """How many pairs each step learns from."""
        return [len(step.true) if isinstance(step, Guess) else 1 for step in self.steps]

    @cached_property
    def epoch_losses(self) -> Floats:
        """The mean loss of a pair in each epoch, as the trainers report it."""
        return np.bincount(self.epochs, self.losses) / np.bincount(self.epochs, self.pairs)

    def hidden(self, moment: int, guess: Guess) -> Floats:
        """Return the vector that predicts: the network's hidden layer."""
        return np.asarray(self.weights[moment, 0, guess.source].mean(axis=0, dtype=np.float64))

    def probabilities(self, moment: int, guess: Guess) -> tuple[list[int], Floats]:
        """Return the words that a step scores, and the probability that it gives to each."""
        scores = self.weights[moment, 1] @ self.hidden(moment, guess)
        if guess.negatives is None:
            return list(range(len(self.words))), np.exp(scores - np.logaddexp.reduce(scores))
        scored = guess.true + guess.negatives
        return scored, np.exp(-np.logaddexp(0, -scores[scored]))

    def fit(self, moment: int) -> Fit:
        pairs = [step for step in self.steps[: np.count_nonzero(self.epochs == 0)] if isinstance(step, Pair)]
        i, j, counts = (np.array([pair[field] for pair in pairs]) for field in range(3))
        (u, v), (b, b_context) = self.weights[moment], self.biases[moment]
        return Fit(pairs, np.log(counts), (u[i] * v[j]).sum(axis=1) + b[i] + b_context[j])

    def moves(self, moment: int) -> Floats:
        """Return what a step adds to both matrices: the gradient, reversed and scaled by the rate."""
        return np.asarray(self.weights[moment + 1] - self.weights[moment])

    def frame(self, moment: int) -> Floats:
        """Return two corners that hold every vector so far. They stay still for several steps."""
        until = (moment // _STEPS_A_FRAME + 1) * _STEPS_A_FRAME
        places = (self.vectors if isinstance(self.recipe, Glove) else self.weights)[:until]
        places = places.reshape(-1, places.shape[-1])
        return np.array([places.min(axis=0), places.max(axis=0)])

    def stretch(self, moment: int) -> float:
        """Return by how much to lengthen a step's moves, for the longest to be seen as an arrow."""
        longest = np.linalg.norm(self.moves(moment), axis=-1).max()
        size = np.ptp(self.frame(moment), axis=0).max()
        return max(float(size / 4 / max(longest, size * 1e-6)), 1)


def record(corpus: Corpus, recipe: Learned, progress: Progress = SILENT) -> Recording:
    """Train a `tiny_recipe` one step at a time."""
    trainer = recipe.start(corpus, progress)
    assert isinstance(trainer, _Trainer)
    start, taken = _weights(trainer), list[_Taken]()
    for epoch in progress.each("Training", range(recipe.epochs)):
        if isinstance(trainer, SoftmaxTrainer) and threading.current_thread() is not threading.main_thread():
            # Here each step would go to torch's process and back; a whole epoch goes in one trip. Cancelling
            # a trip ends that process, which is worth it only while it may still be starting.
            trip = SILENT if epoch else progress
            trainer, steps = helper.call(_run_epoch, trainer, corpus, epoch, progress=trip)
        else:
            trainer, steps = _run_epoch(trainer, corpus, epoch, SILENT)
        taken += steps
        if not taken:
            raise no_contexts(corpus)
        if len(steps) * recipe.epochs > MAX_STEPS:
            raise LexiscopeError(f"That is over {MAX_STEPS:,} steps. Choose fewer epochs, or a shorter text.")
        if not np.abs(taken[-1].weights).max() < 1e3:
            raise LexiscopeError(
                f"The vectors flew apart in epoch {epoch + 1}: a learning rate of {recipe.learning_rate:g} "
                "is too high. Choose a lower one."
            )
    weights = np.array([start, *(each.weights for each in taken)])
    return Recording(
        corpus,
        recipe,
        trainer.vocabulary.words,
        [each.step for each in taken],
        np.array([each.epoch for each in taken]),
        np.array([each.loss for each in taken]),
        weights[..., :-1],
        weights[..., -1],
    )


def _run_epoch(trainer: _Trainer, corpus: Corpus, epoch: int, _: Progress) -> tuple[_Trainer, list[_Taken]]:
    steps = _take_steps(trainer, corpus, epoch)
    return trainer, [_Taken(step, epoch, loss, _weights(trainer)) for step, loss in steps]


def _weights(trainer: _Trainer) -> Floats:
    """Return a copy of both matrices without their padding, and with the biases as a last column."""
    dimensions = trainer.recipe.dimensions
    both = np.zeros((2, len(trainer.vocabulary), dimensions + 1), np.float32)
    both[..., :-1] = trainer.inputs[:, :dimensions], trainer.outputs[:, :dimensions]
    if isinstance(trainer, GloveTrainer):
        both[..., -1] = trainer.input_extras[:, BIAS], trainer.output_extras[:, BIAS]
    return both


def _take_steps(trainer: _Trainer, corpus: Corpus, epoch: int) -> Iterator[tuple[Step, float]]:
    """Take each step, and yield it with its loss."""
    if isinstance(trainer, GloveTrainer):
        for pair in trainer.pairs(epoch):
            yield pair, trainer.step(pair)
    elif isinstance(trainer, SoftmaxTrainer):
        for batch in trainer.batches(epoch):
            centre, (before, after) = int(batch.centres[0]), np.split(batch.contexts[0], 2)
            before, after = before[before >= 0].tolist(), after[after >= 0].tolist()
            window = _find(corpus, [trainer.vocabulary[word] for word in (*before, centre, *after)])
            source, true = [centre], before + after
            source, true = (true, source) if trainer.recipe.architecture == "CBOW" else (source, true)
            yield (Guess(window[len(before)], window, source, true, None), trainer.step(batch))
    elif isinstance(trainer.recipe, Cbow):
        for each in trainer.windows(epoch):
            negatives = each.negatives[each.negatives != each.centre].tolist()
            guess = Guess(each.token, _span(each), each.context.tolist(), [each.centre], negatives)
            yield guess, trainer.step(each)
    else:
        yield from _skipgram_steps(trainer, epoch)


def _skipgram_steps(trainer: Word2VecTrainer, epoch: int) -> Iterator[tuple[Step, float]]:
    """Let the centre predict each outside word in turn, against negatives of its own.

    For speed, ordinary training takes a window's pairs from the other end. Over a text it comes to the same.
    """
    random, chances = np.random.default_rng([trainer.recipe.seed, epoch]), trainer.noise / trainer.noise.sum()
    for each in trainer.windows(epoch):
        for outside in each.context.tolist():
            drawn = random.choice(len(chances), len(each.negatives), p=chances)
            guess = Guess(each.token, _span(each), [each.centre], [outside], drawn[drawn != outside].tolist())
            pair = each._replace(centre=outside, context=np.array([each.centre]), negatives=drawn)
            yield guess, trainer.step(pair)


def _span(window: Window) -> range:
    start = window.token - window.place
    return range(start, start + len(window.context) + 1)


def _find(corpus: Corpus, words: list[str]) -> range:
    """Return the first place where these words stand together in a sentence."""
    ids, tokens = [corpus.vocabulary.ids[word] for word in words], corpus.text.tokens.tolist()
    places = (at for start, stop in corpus.sentences.tolist() for at in range(start, stop - len(ids) + 1))
    return next(range(at, at + len(ids)) for at in places if tokens[at : at + len(ids)] == ids)
