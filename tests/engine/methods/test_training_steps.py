"""Each trainer's step is checked against the numerical gradient of its loss, written out plainly."""

import numpy as np
import pytest
from scipy.special import log_expit, log_softmax

from lexiscope_engine.compute.parallel import Workers
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.counts.counting import ids_in_order, word_count_pieces
from lexiscope_engine.counts.table import stack
from lexiscope_engine.methods import METHODS
from lexiscope_engine.methods.learned.glove import BIAS, Pair, pair_weight
from lexiscope_engine.methods.learned.glove_pairs import Cells
from lexiscope_engine.methods.learned.lanes import Lanes
from lexiscope_engine.methods.learned.sampling import Sampler, keep_probabilities
from lexiscope_engine.methods.learned.softmax_steps import Batch
from lexiscope_engine.methods.learned.word2vec import Window
from lexiscope_engine.methods.learned.word2vec_kernels import Text, new_scratch, train_part
from lexiscope_engine.progress import SILENT

TEXT = "The cat sat on the mat. A dog lay on the rug. My cat ate one fish. Your dog ate two bones today."


def started(method, **settings):
    corpus = Corpus.of_texts(TEXT)
    trainer, random = METHODS[method].suited_to(corpus, **settings).start(corpus), np.random.default_rng(0)
    matrices = [matrix[:, : settings["dimensions"]] for matrix in (trainer.inputs, trainer.outputs)]
    for matrix in matrices:
        matrix[:] = random.normal(0, 1.5 / settings["dimensions"] ** 0.25, matrix.shape)
    return trainer, matrices


def gradients(loss, matrices):
    matrices = [matrix.astype(np.float64) for matrix in matrices]
    slopes = [np.zeros_like(matrix) for matrix in matrices]
    for matrix, slope in zip(matrices, slopes, strict=True):
        for index in np.ndindex(matrix.shape):
            for sign in (1, -1):
                matrix[index] += sign * 1e-5
                slope[index] += sign * loss(*matrices) / 2e-5
                matrix[index] -= sign * 1e-5
    return slopes


@pytest.mark.parametrize("method", ["skipgram", "cbow"])
@pytest.mark.parametrize(
    ("dimensions", "context", "targets"),
    [
        (2, [1], [0, 2]),
        (16, [1, 2, 1, 0], [0, 3, 3, 0, 1, 5]),
        (35, [4, 5, 6], [7, 0, 1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 12, 13]),
        (130, [4, 5], [7, 0, 1]),
    ],
)
def test_a_word2vec_step_follows_the_gradient(method, dimensions, context, targets):
    trainer, matrices = started(method, dimensions=dimensions, negatives=len(targets) - 1)
    negatives = [word for word in targets[1:] if word != targets[0]]

    def loss(v, u):
        hidden = v[context].mean(axis=0, keepdims=True) if method == "cbow" else v[context]
        return -log_expit(hidden @ u[targets[0]]).sum() - log_expit(-hidden @ u[negatives].T).sum()

    (for_v, for_u), before = gradients(loss, matrices), [matrix.copy() for matrix in matrices]
    window = Window(targets[0], np.int32(context), np.int32(targets[1:]), 0.1, 0, 0)
    assert trainer.step(window) == pytest.approx(loss(*before), rel=1e-5)
    whole_change = len(context) if method == "cbow" else 1
    assert np.allclose(matrices[0], before[0] - 0.1 * whole_change * for_v, atol=1e-5)
    assert np.allclose(matrices[1], before[1] - 0.1 * for_u, atol=1e-5)
    assert not trainer.inputs[:, dimensions:].any()


@pytest.mark.parametrize(("dimensions", "tokens"), [(5, 6), (120, 4)])
def test_cbow_windows_that_share_their_negatives_step_down_the_sum_of_their_gradients(dimensions, tokens):
    trainer, matrices = started("cbow", dimensions=dimensions)
    words, negatives = np.int32([3, 1, 3, 4, 2, 0][:tokens]), np.int32([[2, 3, 2]])
    windows = np.uint8([[0, 2], [1, 1], [0, 0], [2, 0], [1, 1], [2, 0]][:tokens])
    contexts = {
        n: np.delete(words[n - a : n + b + 1], a) for n, (a, b) in enumerate(windows.tolist()) if a + b
    }

    def loss(u, *means):
        pairs = zip(words[list(contexts)], means, strict=True)
        others = negatives[0]
        return -sum(log_expit(u[o] @ h) + log_expit(-u[others[others != o]] @ h).sum() for o, h in pairs)

    (v, u), scratch = [matrix.copy() for matrix in matrices], new_scratch(2, 3, dimensions)
    means = [v[context].mean(axis=0) for context in contexts.values()]
    result = train_part(
        True, trainer.inputs, trainer.outputs, Text(words, windows, 2), negatives, (0.1, 0.1), scratch
    )
    assert result == (pytest.approx(loss(u, *means), rel=1e-5), len(contexts))
    for_u, *for_means = gradients(loss, [u, *means])
    for context, slope in zip(contexts.values(), for_means, strict=True):
        np.add.at(v, context, -0.1 * slope)
    assert np.allclose(matrices[0], v, atol=1e-5)
    assert np.allclose(matrices[1], u - 0.1 * for_u, atol=1e-5)


@pytest.mark.parametrize(("dimensions", "x"), [(2, 0.5), (21, 40.0)])
def test_a_glove_step_follows_the_gradient(dimensions, x):
    trainer, matrices = started("glove", dimensions=dimensions, learning_rate=0.01, x_max=10)
    matrices += [trainer.input_extras[:, BIAS], trainer.output_extras[:, BIAS]]
    matrices[2][:], matrices[3][:] = 0.3, -0.1

    def loss(u, v, b, c):
        return min(1, (x / 10) ** 0.75) * (u[1] @ v[4] + b[1] + c[4] - np.log(x)) ** 2

    slopes, before = gradients(loss, matrices), [matrix.copy() for matrix in matrices]
    assert trainer.step(Pair(1, 4, x, pair_weight(x, 10))) == pytest.approx(loss(*before), rel=1e-5)
    for after, start, slope in zip(matrices, before, slopes, strict=True):
        assert np.allclose(after, start - 0.01 * slope / 2, atol=1e-5)


@pytest.mark.parametrize("architecture", ["skip-gram", "CBOW"])
def test_a_softmax_step_follows_the_gradient(architecture):
    trainer, matrices = started("softmax", dimensions=3, architecture=architecture)
    windows = [(0, [1, 2, 2]), (3, [0]), (0, [5, 0])]

    def loss(v, u):
        if architecture == "CBOW":
            return -sum(log_softmax(u @ v[context].mean(axis=0))[centre] for centre, context in windows)
        return -sum(log_softmax(u @ v[centre])[context].sum() for centre, context in windows)

    slopes, before = gradients(loss, matrices), [matrix.copy() for matrix in matrices]
    batch = Batch(np.array([0, 3, 0]), np.array([[-1, 1, 2, 2], [-1, 0, -1, -1], [5, 0, -1, -1]]), 0.1)
    assert trainer.step(batch) == pytest.approx(loss(*before), rel=1e-5)
    for after, start, slope in zip((trainer.inputs, trainer.outputs), before, slopes, strict=True):
        adagrad = np.sqrt(1e-8 + (slope**2).sum(axis=1, keepdims=True))
        assert np.allclose(after, start - 0.1 * slope / adagrad, atol=1e-4)


@pytest.mark.parametrize(
    ("method", "steps"),
    [("skipgram", "windows"), ("cbow", "windows"), ("glove", "pairs"), ("softmax", "batches")],
)
def test_taking_the_steps_one_by_one_gives_the_trained_vectors(method, steps):
    corpus = Corpus.of_texts(TEXT)
    recipe = METHODS[method].suited_to(corpus, dimensions=2, epochs=3)
    trainer = recipe.start(corpus)
    for epoch in range(3):
        for step in getattr(trainer, steps)(epoch):
            trainer.step(step)
    assert np.allclose(trainer.vectors(), recipe.train(corpus).matrix, atol=1e-5)


def test_glove_visits_every_pair_once_and_threads_never_share_a_row(small):
    corpus = small.select(small.selection[:3])
    words, columns = corpus.frequent(5)
    pieces = list(word_count_pieces(corpus, 5, columns, ids_in_order(columns), SILENT, harmonic=True))
    table, cells = stack(pieces), Cells(len(words), 7, seed=1)
    cells.fill((table[start : start + 40] for start in range(0, len(words), 40)), SILENT)
    rebuilt = np.zeros((cells.rows.max() + 1,) * 2)
    for together in cells.rounds(0):
        touched = []
        for pairs, first_word, first_context in together:
            i, j = first_word + pairs["word"].astype(int), first_context + pairs["context"].astype(int)
            np.add.at(rebuilt, (i, j), pairs["x"])
            np.add.at(rebuilt, (j, i), pairs["x"] * (i != j))
            touched += set(i) | set(j)
        assert len(touched) == len(set(touched))
    assert np.allclose(rebuilt[cells.rows][:, cells.rows], table.toarray())


def test_windows_vary_in_reach_and_stay_inside_their_sentence():
    corpus = Corpus.of_texts(*["ant bee cat dog elk fox gnu"] * 200)
    drawn = Sampler(corpus, 1, 3, 0).draw(0, 1, seed=1)
    before, after = drawn.windows.reshape(200, 7, 2).T
    assert before.max(axis=1).tolist() == after.max(axis=1)[::-1].tolist() == [0, 1, 2, 3, 3, 3, 3]
    assert np.array_equal(before[3], after[3])
    assert np.bincount(before[3])[1:] == pytest.approx([200 / 3] * 3, rel=0.3)


def test_a_harmonic_window_holds_a_word_d_places_away_with_chance_one_over_d():
    after = Sampler(Corpus.of_texts("ant bee " * 10_000), 1, 20, 0, harmonic=True).draw(0, 1, 1).windows[:, 1]
    chances = [np.mean(after >= distance) for distance in (1, 2, 5, 20, 21)]
    assert chances == pytest.approx([1, 1 / 2, 1 / 5, 1 / 20, 0], rel=0.08)


def test_subsampling_keeps_each_word_as_often_as_the_formula_says(small):
    sampler = Sampler(small, 5, 5, 1e-3)
    rounds = [sampler.draw(number, 3, seed=number) for number in range(3)]
    kept = np.bincount(np.concatenate([drawn.tokens for drawn in rounds]))
    ratio = 1e-3 / (sampler.counts[:5] / sampler.counts.sum())
    assert kept[:5] == pytest.approx(sampler.counts[:5] * (ratio**0.5 + ratio), rel=0.1)
    assert np.array_equal(kept[500:], sampler.counts[500:])
    assert (keep_probabilities(sampler.counts, 0) == 1).all()


def test_one_endless_line_is_shared_out_and_none_of_it_is_lost():
    sampler = Sampler(Corpus.of_texts("ant bee cat " * 9000), 1, 5, 0)
    assert sampler.parts(5000) == 5
    assert sum(len(sampler.draw(number, 5, seed=0).tokens) for number in range(5)) == 27_000


def test_negatives_from_each_parts_own_words_add_up_to_the_noise_distribution(small):
    sampler = Sampler(small, 5, 5, 1e-3)
    parts, drawn = sampler.parts(3000), np.zeros(len(sampler.counts))
    for number in range(5 * parts):
        part = sampler.draw(number % parts, parts, seed=number)
        negatives = sampler.negatives(part, len(part.tokens), 5, seed=number + 1000)
        assert len(part.tokens) <= sampler.longest(parts)
        assert set(negatives.flat) <= set(part.tokens)
        np.add.at(drawn, negatives, 1)
    shares, wanted = drawn / drawn.sum(), sampler.counts**0.75 / (sampler.counts**0.75).sum()
    assert shares[20:200] == pytest.approx(wanted[20:200], rel=0.15)
    assert shares[-500:].sum() == pytest.approx(wanted[-500:].sum(), rel=0.03)


def merged(changes, outputs):
    """Return what becomes of one word's input vector, at 0, when each lane has made its change to it."""
    lanes = Lanes(1, 4, len(changes), 1, 1.5)
    weights = lanes.matrices
    weights[1, 0, :4] = outputs
    lanes.begin_round([np.int64([1])] * len(changes))
    for lane, change in enumerate(changes):
        lanes.borrow(lane, row := np.int32([0]))
        weights[0, row[0], :4] += change
    for share in range(len(changes)):
        lanes.merge(share)
    assert weights[1, 0, :4].tolist() == outputs
    return weights[0, 0, :4].tolist()


def test_lanes_unrelated_changes_are_added_and_equal_ones_are_not_made_many_times_over():
    assert merged([[1, 0, 0, 0], [0, 2, 0, 0], [0, 0, 3, 0]], [0, 0, 0, 1]) == [1, 2, 3, 0]
    assert merged([[2, 0, 0, 0]] * 8, [0, 0, 0, 1]) == [3, 0, 0, 0]


def test_a_lane_copies_only_the_words_that_another_lane_needs_too():
    lanes, texts = Lanes(70, 4, 3, 3, 1.5), [np.int32([0, 69, 5, 0]), np.int32([69, 6]), np.int32([0])]
    lanes.matrices[:, :70, 0] = np.arange(70)
    lanes.begin_round(
        [np.packbits(np.isin(np.arange(128), text), bitorder="little").view(np.int64) for text in texts]
    )
    for lane, text in enumerate(texts):
        words = text.tolist()
        lanes.borrow(lane, text)
        assert lanes.matrices[:, text, 0].tolist() == [words, words]
    assert [text.tolist() for text in texts] == [[70, 71, 5, 70], [73, 6], [76]]


def test_lanes_agreement_along_the_outputs_mean_does_not_shrink_what_they_learnt_across_it():
    assert merged([[1, 0, 0, 8], [0, 1, 0, 8], [0, 0, 1, 8]], [0, 0, 0, 5]) == pytest.approx([1, 1, 1, 12])


def test_weight_decay_shrinks_a_vector_that_nothing_else_moves():
    corpus = Corpus.of_texts(TEXT + " Alone.")
    trainer = METHODS["skipgram"].suited_to(corpus, weight_decay=3, learning_rate=0.1, epochs=4).start(corpus)
    alone = trainer.inputs[trainer.vocabulary.ids["alone"]]
    before = alone.copy()
    with Workers(SILENT) as workers:
        for epoch in range(4):
            trainer.run_epoch(epoch, "", workers, SILENT)
    assert alone == pytest.approx(before * np.exp(-3 * (0.075 + 0.05 + 0.025)), rel=1e-4)
