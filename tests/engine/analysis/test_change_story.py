"""Slicing, aligning, and the story of one word."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import orthogonal_procrustes

from lexiscope_engine.analysis.change import slices
from lexiscope_engine.analysis.change.series import SLICE_METHODS, align, distances, procrustes, train_series
from lexiscope_engine.analysis.change.story import story
from lexiscope_engine.analysis.change.typical_sentences import typical_sentences
from lexiscope_engine.corpus import Corpus, Document
from lexiscope_engine.curation.periods import parse_periods, timeline
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError, UnknownWordError
from lexiscope_engine.text.vocabulary import Vocabulary
from toy_history import toy_history, toy_texts

QUICK = {"svd": {"dimensions": 8}, "skipgram": {"epochs": 15}, "cbow": {"dimensions": 32, "epochs": 40}}


@pytest.fixture(scope="module")
def halves():
    return slices.by_years(toy_history(), [(1950, 1999), (1900, 1949)])


def test_periods_include_their_last_year_and_are_put_in_order(halves):
    assert halves.names == ("1900–1949", "1950–1999")
    assert halves.documents.tolist() == [50, 50]
    assert [part.size for part in halves.slices] == halves.tokens.tolist()


def test_periods_are_read_as_people_type_them():
    assert [period.ends for period in parse_periods(" 1790 – 1919;1920-2026, 2030,")] == [
        [1790, 1919],
        [1920, 2026],
        [2030, 2030],
    ]
    typed = parse_periods("2020-03, 2019-1..2020-02-29, 2020-03-14 to 2022, -44..14")
    assert [period.name for period in typed] == [
        "2020-03",
        "2019-01 to 2020-02",
        "2020-03-14 to 2022-12-31",
        "-44–14",
    ]
    assert parse_periods(",".join(period.name for period in typed)) == typed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1900-1950,1950-1999", "overlap"),
        ("1900-09,1909-19", "overlap"),
        ("1949-1900,1950-1999", "ends before it starts"),
        ("1900-1999", "at least two"),
        ("1900..1950-02-30,1960", "“1950-02-30” is not a date"),
        ("early,late", "“early” is not a period"),
        ("1700-1799,1900-1999", "within 1900–1999"),
        (",".join(map(str, range(1900, 1999))), "limit of 60"),
    ],
)
def test_impossible_periods_are_explained(text, message):
    with pytest.raises(LexiscopeError, match=message):
        slices.by_years(toy_history(), text)


def test_an_undated_corpus_says_how_to_date_it():
    with pytest.raises(LexiscopeError, match=r"have no dates.+ Put years in the file names"):
        slices.slice_corpus(Corpus.of_texts("one", "two"))


@given(st.integers(2, 60), st.sampled_from(["sizes", "spans"]))
def test_presets_cover_every_year_once(count, preset):
    spans = [period.ends for period in timeline(toy_history()).cut(preset, count)]
    assert (spans[0][0], spans[-1][1], len(spans)) == (1900, 1999, count)
    assert all(later[0] == earlier[1] + 1 for earlier, later in pairwise(spans))


def test_equal_sizes_are_equal_and_decades_start_on_round_years(sample):
    tokens = slices.by_years(sample, 4).tokens
    assert np.ptp(tokens) < 0.1 * tokens.mean()
    assert slices.by_years(sample, "decades").names[-2:] == ("2010–2019", "2020–2026")


@pytest.mark.parametrize(
    ("early", "periods"), [(10, [(1800, 1809), (1900, 1911)]), (4, [(1800, 1903), (1904, 1911)])]
)
def test_equal_sizes_are_cut_at_a_long_silence_if_that_is_nearly_equal(early, periods):
    years = [*range(1800, 1800 + early), *range(1900, 1912)]
    corpus = Corpus.build("Letters", [(Document(str(year), year), "my dear") for year in years])
    assert [tuple(period.ends) for period in timeline(corpus).cut("sizes")] == periods


def test_thin_slices_are_flagged(sample):
    slicing = slices.by_years(sample, [(1700, 1750), (1790, 1791), (1792, 1800), (1801, 2026)])
    assert [text[:6] for text in slicing.weaknesses] == ["no tex", "only 3", "only 1", ""]


def test_shuffling_keeps_the_sizes_and_leaves_out_what_was_left_out():
    slicing = slices.by_years(toy_history(), [(1900, 1929), (1980, 1999)])
    shuffled = slicing.shuffled(1)
    assert shuffled.documents.tolist() == [30, 20]
    assert np.array_equal(shuffled.labels < 0, slicing.labels < 0)
    assert not np.array_equal(shuffled.labels, slicing.labels)


def test_groups_are_chosen_by_name():
    assert slices.by_group(toy_history(), "editor", ["D", "A"]).labels[[0, 30, 99]].tolist() == [1, -1, 0]
    with pytest.raises(LexiscopeError, match="Choose from editor"):
        slices.by_group(toy_history(), "party")
    with pytest.raises(LexiscopeError, match="Choose from “A”, “B”, “C”, “D”"):
        slices.by_group(toy_history(), "editor", ["A", "Z"])


def test_separate_corpora_are_joined_under_one_vocabulary(halves):
    joined = slices.of_corpora([Corpus.build("Old", toy_texts()[:50]), Corpus.build("New", toy_texts()[50:])])
    assert (joined.names, joined.ordered) == (("Old", "New"), False)
    ours, theirs = (
        dict(zip(each.corpus.vocabulary, each.slices[1].counts, strict=True)) for each in (joined, halves)
    )
    assert ours == theirs


def test_corpora_of_one_name_are_told_apart():
    assert slices.of_corpora([Corpus.of_texts(each, name="letters") for each in "ab"]).names == (
        "letters",
        "letters 2",
    )


def test_procrustes_agrees_with_scipy():
    source, target = np.random.default_rng(0).normal(size=(2, 50, 8))
    assert procrustes(source, target) == pytest.approx(orthogonal_procrustes(source, target)[0])


def test_vectors_from_elsewhere_are_aligned_across_rotation_order_and_size():
    random = np.random.default_rng(0)
    words, vectors = [f"w{n}" for n in range(300)], random.normal(size=(300, 10)).astype(np.float32)
    turned = vectors @ np.linalg.qr(random.normal(size=(12, 12)))[0][:10].astype(np.float32)
    turned[5] *= -1
    series = align(
        [Embedding(Vocabulary(words[::-1]), turned[::-1]), Embedding(Vocabulary(words), vectors)], "AB"
    )
    first, second, *_ = distances(series)
    assert (first.word, first.distance) == ("w5", pytest.approx(2, abs=0.01))
    assert second.distance < 0.01
    with pytest.raises(LexiscopeError, match="A and B share too few words"):
        align(
            [series.models[0], replace(series.models[1], vocabulary=Vocabulary(map(str.upper, words)))], "AB"
        )


@pytest.mark.parametrize("method", SLICE_METHODS)
def test_every_method_shows_the_word_move_between_its_neighbours(halves, method):
    told = story(train_series(halves, method, **QUICK.get(method, {})), "Mouse")
    assert [{word[:4] for word, _ in near[:5]} - {"hors", "lase"} for near in told.neighbours] == [
        {"farm"},
        {"tech"},
    ]
    farm, tech = (
        told.places[np.char.startswith(told.landmarks, topic)].mean(axis=0) for topic in ("farm", "tech")
    )
    assert (told.path[1] - told.path[0]) @ (tech - farm) > 0


def test_neighbours_are_gained_and_lost_and_a_slice_without_the_word_is_a_gap(halves):
    series = train_series(halves, "ppmi")
    told = story(series, "mouse")
    assert told.lost[0].first > told.lost[0].last
    assert told.gained[0].first < told.gained[0].last or np.isnan(told.gained[0].first)
    newcomer = story(series, "laser")
    assert (newcomer.present, newcomer.gained, newcomer.neighbours[0]) == ([1], [], [])
    assert np.isnan(newcomer.path[0]).all()
    with pytest.raises(UnknownWordError, match="Near spellings: mouse"):
        story(series, "muose")


def test_a_period_with_no_text_is_a_gap_in_the_series():
    series = train_series(
        slices.by_years(toy_history(), [(1800, 1899), (1900, 1949), (1950, 1999)]), dimensions=8
    )
    assert story(series, "mouse").present == [1, 2]


def test_typical_sentences_come_from_their_own_period_and_from_different_documents(halves):
    early, late = typical_sentences(halves, "mouse", 4)
    assert all("farm" in each.text and each.document.year < 1950 for each in early)
    assert all("tech" in each.text and each.pieces[1] == "mouse" for each in late)
    assert len({each.document.name for each in early + late}) == 8


def test_the_months_of_any_year_read_back_as_they_are_named():
    assert [each.name for each in parse_periods("2001-03, 2001-04")] == ["2001-03", "2001-04"]
    assert [each.name for each in parse_periods("1900-09, 1910s")] == ["1900–1909", "1910–1919"]


def test_a_period_may_end_in_two_digits():
    assert [each.name for each in parse_periods("1914-45, 1946–2026, 10-45")] == [
        "1914–1945",
        "1946–2026",
        "10–45",
    ]
