"""Defaults: the best for the corpus, the textbook's, and what a saved recipe means."""

import os
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from lexiscope_engine.corpus import Corpus
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.methods import METHODS, train
from lexiscope_engine.methods.learned.levelling import levelled
from lexiscope_engine.progress import SILENT


def of_size(tokens):
    return SimpleNamespace(size=tokens, selection=[0, 1])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("tokens", [1, 60_000, 2_600_000, 475_000_000])
def test_defaults_do_not_depend_on_the_machine(method, tokens, monkeypatch):
    recipes = []
    for cores in (1, 64):
        monkeypatch.setattr(os, "cpu_count", lambda cores=cores: cores)
        monkeypatch.setattr(os, "sched_getaffinity", lambda _, cores=cores: range(cores), raising=False)
        recipes.append(METHODS[method].suited_to(of_size(tokens)))
    assert recipes[0] == recipes[1]


@pytest.mark.parametrize(
    ("method", "published"),
    [
        ("skipgram", {"window": 5, "learning_rate": 0.025, "subsampling": 1e-3, "weight_decay": 0}),
        ("skipgram", {"harmonic": False, "level": False}),
        ("cbow", {"learning_rate": 0.05, "centre": False, "random_outputs": False}),
        ("glove", {"unseen_weight": 0}),
        ("svd", {"window": 5, "harmonic": False}),
    ],
)
def test_the_textbook_and_a_recipe_that_lacks_a_setting_mean_the_plain_method(method, published):
    kind, corpus = METHODS[method], of_size(2_000_000)
    for recipe in (kind.suited_to(corpus, textbook=True), kind.from_dict({})):
        assert recipe.to_dict().items() >= published.items()
    assert not kind.suited_to(corpus).to_dict().items() & published.items()
    assert kind.suited_to(corpus, textbook=True, window=3).window == 3


@pytest.mark.parametrize("tokens", [500_000, 2_600_000, 16_000_000])
def test_word2vecs_usual_short_run_gets_no_decay_or_centring_unless_asked(tokens):
    usual = {"epochs": 5, "learning_rate": 0.025}
    recipe = METHODS["skipgram"].suited_to(of_size(tokens), **usual)
    assert (recipe.window, recipe.weight_decay, recipe.centre, recipe.harmonic, recipe.level) == (
        5,
        0,
        0,
        0,
        0,
    )
    assert METHODS["skipgram"].suited_to(of_size(tokens), **usual, centre=True).centre


def test_a_narrow_window_is_not_harmonic_unless_asked():
    suited = [{}, {"window": 12}, {"window": 5}, {"window": 5, "harmonic": True}]
    recipes = [METHODS["cbow"].suited_to(of_size(2_000_000), **chosen) for chosen in suited]
    assert [recipe.harmonic for recipe in recipes] == [True, True, False, True]


@pytest.mark.parametrize(
    ("spreads", "wanted"),
    [
        ([9, 5, 3] + [2] * 27, [4.5, 3, 3] + [2] * 27),
        ([6, 1] + [0] * 28, [3, 0.5] + [0] * 28),
        ([7, 1], [7, 1]),
    ],
)
def test_levelling_shrinks_the_strongest_tenth_of_the_directions_by_at_most_half(spreads, wanted):
    random = np.random.default_rng(0)
    left, right = (np.linalg.qr(random.normal(size=(rows, len(spreads))))[0] for rows in (50, len(spreads)))
    vectors = (left * spreads @ right).astype(np.float32)
    assert np.allclose(levelled(vectors, SILENT), left * wanted @ right, atol=1e-4)


def test_centring_only_takes_away_the_mean_vector(small):
    corpus = small.select(small.selection[:4])
    plain, centred = (train(corpus, "cbow", epochs=1, centre=on) for on in (False, True))
    mean = np.average(plain.matrix, axis=0, weights=np.sqrt(plain.vocabulary.counts))
    assert np.allclose(centred.matrix, plain.matrix - mean, atol=1e-6)


def test_a_word_takes_the_more_of_its_output_vector_the_rarer_it_is():
    corpus = Corpus.of_texts("ant " * 270 + "bee " * 30 + "cat " * 10)
    trainer = METHODS["skipgram"].suited_to(corpus, dimensions=1, add_outputs=True).start(corpus)
    trainer.inputs[:, 0], trainer.outputs[:, 0] = [1, 2, 3], [15, 3, -3]
    assert trainer.vectors()[:, 0] == pytest.approx([1 + 0.1 * 10, 2 - 0.5 * 2, 3 - 0.75 * 8])


@pytest.mark.parametrize("lanes", [1, 2])
def test_glove_with_unseen_pairs_keeps_apart_words_that_never_meet(lanes):
    random, topics = np.random.default_rng(0), [[a + b for b in "abcdefgh"] for a in "klmnop"]
    corpus = Corpus.of_texts("\n".join(" ".join(random.choice(words, 8)) for words in topics * 40))

    def gap(weight):
        model = train(corpus, "glove", dimensions=8, epochs=40, unseen_weight=weight, lanes=lanes)
        unit = model.unit([model.row(word) for words in topics for word in words])
        same = np.kron(np.eye(6), np.ones((8, 8))) > 0
        return (unit @ unit.T)[same].min() - (unit @ unit.T)[~same].max()

    assert gap(0.3) > 0 > gap(0)


def test_memory_is_judged_without_swap_where_windows_cannot_report_it(small, monkeypatch):
    def unreadable():
        raise RuntimeError("PdhAddEnglishCounterW failed")

    monkeypatch.setattr(
        psutil, "virtual_memory", lambda: SimpleNamespace(available=100, total=200, wired=100)
    )
    monkeypatch.setattr(psutil, "swap_memory", unreadable)
    with pytest.raises(LexiscopeError, match="of memory"):
        METHODS["svd"]().cost(small)


def test_a_mac_is_not_refused_memory_that_it_would_free(small, monkeypatch):
    monkeypatch.setattr(psutil, "MACOS", True)
    monkeypatch.setattr(
        psutil, "virtual_memory", lambda: SimpleNamespace(available=100, total=8e9, wired=2e9)
    )
    monkeypatch.setattr(psutil, "swap_memory", lambda: SimpleNamespace(free=0))
    assert METHODS["svd"]().cost(small) == ""
