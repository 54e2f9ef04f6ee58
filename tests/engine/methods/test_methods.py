"""What every method must do. A method that joins the registry is tested here without further ado."""

import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from threadpoolctl import threadpool_info

from lexiscope_engine.analysis.words.neighbours import neighbours
from lexiscope_engine.compute.parallel import serial_blas
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.counts.counting import word_counts
from lexiscope_engine.errors import Cancelled, LexiscopeError
from lexiscope_engine.methods import METHODS, train
from lexiscope_engine.methods.base import word_cells
from lexiscope_engine.methods.learned import softmax
from lexiscope_engine.progress import Notice, Progress, Snapshot, Step

LEARNED = [name for name, recipe in METHODS.items() if hasattr(recipe, "epochs")]
every_method = pytest.mark.parametrize("method", METHODS)
TOPICS = [[topic + letter for letter in "abcdefghijkl"] for topic in ("sea", "law", "art", "war")]


@pytest.fixture(scope="module")
def topical():
    """Each document draws on one topic's words and a few that all share, with now and then a stray."""
    random = np.random.default_rng(0)
    pools = ([*words, "the", "of", "and"] * 30 + list(itertools.chain(*TOPICS)) for words in TOPICS * 20)
    return Corpus.of_texts(*("\n".join(map(" ".join, random.choice(pool, (8, 9)))) for pool in pools))


def quick(method, **settings):
    wanted = {"dimensions": 8, "epochs": 6, "batch": 300} | settings
    return {name: value for name, value in wanted.items() if hasattr(METHODS[method], name)}


def dense(model):
    return model.vectors(slice(None))


@every_method
@pytest.mark.parametrize("lanes", [1, 5])
def test_words_of_one_topic_become_neighbours(topical, method, lanes):
    model = train(topical, method, **quick(method, lanes=lanes, epochs=15))
    assert model.matrix.dtype == np.float32
    assert model.sparse == (method in ("count", "tfidf", "ppmi"))
    for words in TOPICS:
        assert {neighbour.word for neighbour in neighbours(model, words[0], 8)} <= set(words)


@every_method
def test_the_number_of_threads_changes_nothing(small, method):
    corpus = small.select(small.selection[:6])
    settings = quick(method, dimensions=21, epochs=1, lanes=3, min_count=10)
    one, many = (
        train(corpus.select(corpus.selection), method, Progress(threads=n), **settings) for n in (1, 4)
    )
    assert dense(one).tobytes() == dense(many).tobytes()
    assert one.losses == many.losses


@pytest.mark.parametrize("method", LEARNED)
def test_the_seed_changes_the_vectors(topical, method):
    first, second = (train(topical, method, **quick(method, seed=seed, epochs=1)) for seed in (1, 2))
    assert not np.allclose(first.matrix, second.matrix)


@pytest.mark.parametrize("method", LEARNED)
def test_each_epoch_offers_a_checkpoint_and_the_loss_falls(topical, method):
    events = []
    model = train(topical, method, Progress(events.append), **quick(method))
    offered = [event.value for event in events if isinstance(event, Snapshot)]
    assert [checkpoint.losses for checkpoint in offered] == [model.losses[: n + 1] for n in range(6)]
    assert model.losses[-1] < model.losses[0]


@every_method
def test_progress_never_goes_back(topical, method):
    events = []
    train(topical.select(topical.selection), method, Progress(events.append), **quick(method))
    fractions = [round(event.fraction, 9) for event in events if isinstance(event, Step)]
    assert fractions == sorted(fractions)
    assert 0.5 < fractions[-1] <= 1


@every_method
def test_training_stops_when_cancelled(topical, method):
    reports = itertools.count(1)
    progress = Progress(lambda event: next(reports) == 1 and progress.cancel(), threads=2)
    with pytest.raises(Cancelled):
        train(topical.select(topical.selection), method, progress, **quick(method, epochs=10_000))


@pytest.mark.parametrize("method", LEARNED)
@pytest.mark.parametrize("rate", [30, 1e6])
def test_a_diverging_rate_is_named(topical, method, rate):
    with pytest.raises(LexiscopeError, match=r"diverged in epoch 1: a learning rate of .* such as"):
        train(topical, method, **quick(method, learning_rate=rate))


@every_method
@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("hello", {}, "fewer than two different words"),
        ("hello hello hello", {}, "fewer than two different words"),
        ("one two two three three three", {"min_count": 3}, "Lower the minimum count to 2 or less"),
    ],
)
def test_a_corpus_with_too_few_words_is_explained(method, text, settings, message):
    with pytest.raises(LexiscopeError, match=message):
        train(Corpus.of_texts(text), method, **settings)


@pytest.mark.parametrize("method", [name for name, recipe in METHODS.items() if hasattr(recipe, "window")])
def test_a_list_of_words_is_explained(method):
    with pytest.raises(LexiscopeError, match="has another beside it"):
        train(Corpus.of_texts("ant\nbee\ncat\ndog"), method)


@every_method
def test_a_few_sentences_are_enough_and_a_word_with_no_context_is_left_out(method):
    corpus = Corpus.of_texts("The cat sat on the mat. The dog sat on the rug. Alone. A cat and a dog played.")
    vectors = dense(model := train(corpus, method, **quick(method, dimensions=2)))
    assert np.isfinite(vectors).all()
    assert vectors.any(axis=1).all()
    assert {"cat", "dog"} <= set(model.vocabulary)
    assert ("alone" in model.vocabulary) == (method in ("tfidf", "lsa"))


@pytest.mark.parametrize("method", ["skipgram", "softmax"])
def test_subsampling_that_drops_everything_is_named(method):
    with pytest.raises(LexiscopeError, match="ubsampling"):
        train(Corpus.of_texts("the cat sat on the mat"), method, subsampling=1e-9)


def test_dimensions_that_the_text_cannot_fill_are_zero_with_a_notice():
    events = []
    model = train(Corpus.of_texts("ant bee cat. ant dog cat"), "svd", Progress(events.append), dimensions=10)
    assert model.dimensions == 10
    assert not model.matrix[:, 4:].any()
    assert any(isinstance(event, Notice) and "of the 10 dimensions" in event.text for event in events)


@pytest.mark.parametrize(("reduced", "sparse"), [("svd", "ppmi"), ("lsa", "tfidf")])
def test_at_full_rank_the_textbook_svd_keeps_every_dot_product(topical, reduced, sparse):
    model = train(topical, reduced, dimensions=60, exponent=1)
    shared = {name: value for name, value in model.recipe.to_dict().items() if hasattr(METHODS[sparse], name)}
    original = dense(train(topical, sparse, **shared))
    assert np.allclose(model.matrix @ model.matrix.T, original @ original.T, rtol=1e-3, atol=1e-3)


@every_method
def test_a_job_that_cannot_fit_is_refused_with_a_setting_that_would_help(topical, method, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=100, total=100, wired=0))
    monkeypatch.setattr(psutil, "swap_memory", lambda: SimpleNamespace(free=0))
    recipe = METHODS[method].suited_to(topical)
    for start in (recipe.cost, recipe.train):
        with pytest.raises(LexiscopeError, match=r"of memory.*(minimum count|passages)"):
            start(topical)


def test_the_estimated_size_of_the_table_is_a_little_over_its_true_size(small):
    estimate = word_cells(small, small.counts[small.counts >= 5], 5)
    assert 1 < estimate / word_counts(small, 5, 5).matrix.nnz < 1.6


def test_an_unknown_method_lists_the_known_ones(topical):
    with pytest.raises(LexiscopeError, match="count, tfidf, ppmi, svd, lsa, skipgram, cbow, softmax, glove"):
        train(topical, "bert")


def test_softmax_states_its_cost_without_a_heavy_import():
    script = (
        "import sys; from lexiscope_engine.methods import METHODS, Corpus;"
        "text = Corpus.of_texts('one two three'); print(METHODS['softmax'].suited_to(text).cost(text));"
        "assert not {'torch', 'sklearn', 'scipy.stats'} & set(sys.modules)"
    )
    cost = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "all 3 words" in cost
    assert "seconds" in cost


def test_softmax_gives_the_same_vectors_from_its_helper_process(topical):
    settings = quick("softmax", epochs=1)
    with ThreadPoolExecutor(1) as worker:
        elsewhere = worker.submit(train, topical, "softmax", **settings).result()
    softmax.helper.stop()
    assert np.array_equal(elsewhere.matrix, train(topical, "softmax", **settings).matrix)


def test_blas_gets_its_threads_back_only_when_the_last_job_ends():
    def threads():
        return [library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"]

    before, first, second = threads(), serial_blas(), serial_blas()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert threads()[0] == 1
    second.__exit__(None, None, None)
    assert threads() == before


@pytest.mark.parametrize("method", ["svd", "lsa"])
def test_the_svds_signs_do_not_come_from_its_random_start(topical, method):
    first, *others = (train(topical, method, dimensions=3, seed=seed).matrix for seed in range(5))
    assert np.allclose(others, first, atol=1e-3)
