import numpy as np

from lexiscope_engine.analysis.maps.regions import PASSAGE, Namer, burstiness
from lexiscope_engine.analysis.maps.word_map import map_words, top_words
from lexiscope_engine.compute.nearest import Nearest
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.text.vocabulary import Vocabulary


def test_a_word_that_keeps_to_one_passage_is_burstier_than_one_spread_evenly():
    passages = [["seems", *["navy"] * 8 * (n == 0)] for n in range(8)]
    corpus = Corpus.of_texts(" ".join(" ".join(each + ["the"] * (PASSAGE - len(each))) for each in passages))
    navy, seems = burstiness(corpus)[[corpus.word_id("navy"), corpus.word_id("seems")]]
    by_chance = 8 * (1 - np.exp(-1))
    assert np.allclose([navy, seems], np.log2((by_chance + 1) / np.array([2, 9])))


def test_regions_are_named_by_their_own_words_and_grow_smaller_by_level(small_svd):
    layout = map_words(small_svd, top_words(small_svd, 1000))
    coarse, fine = layout.regions
    assert fine.width < coarse.width
    assert len(fine.regions) > len(coarse.regions) > 3
    for region in coarse.regions + fine.regions:
        words = region.name.split(", ")
        assert set(words) <= {layout.chosen.words[point] for point in region.members}
        assert not any(map(small_svd.corpus.options.is_function_word, words))
        assert words[0].rstrip("s") != words[1].rstrip("s")
        points = layout.projection.points[region.members]
        assert (points.min(axis=0) <= region.centre).all()
        assert (region.centre <= points.max(axis=0)).all()


def test_a_picture_that_keeps_no_neighbours_together_gets_no_names():
    vectors = np.random.default_rng(0).standard_normal((600, 200), np.float32)
    noise = Embedding(Vocabulary(f"{n:x}"[::-1].join("wx") for n in range(600)), vectors)
    assert [level.regions for level in map_words(noise, top_words(noise, 600), "pca").regions] == [[]]


def test_a_word_among_grammar_words_names_nothing_and_its_cluster_is_called_mixed():
    words = [f"{n:03}".translate(str.maketrans("0123456789", "bcdfghjklm")) for n in range(240)]
    words[120:130] = [f"ain'{letter}" for letter in "abcdefghij"]
    clusters = np.repeat([0, 1], 120)
    links = 120 * clusters[:, None] + np.arange(20)
    namer = Namer.of(words, np.arange(240) + 100, Nearest(links, links), [np.ones(240)], clusters < 0)
    topic, talk = namer.names(clusters, 3)
    assert set(topic.split(", ")) <= set(words[:20])
    assert talk.startswith("mixed: ")
