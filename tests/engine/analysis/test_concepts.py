from dataclasses import replace

import numpy as np
import pytest

from lexiscope_engine.analysis.change.series import train_series
from lexiscope_engine.analysis.change.slices import slice_corpus
from lexiscope_engine.analysis.discourse.a_la_carte import a_la_carte
from lexiscope_engine.analysis.discourse.courses import track_concepts, track_in_series
from lexiscope_engine.analysis.discourse.jackknife import Jackknife, unbanded_cosines
from lexiscope_engine.analysis.texts.concordance import concordance
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.periods import in_years
from lexiscope_engine.errors import LexiscopeError, UnknownWordError
from lexiscope_engine.methods import train
from lexiscope_engine.paragraphs.concepts import about_courses
from toy_history import toy_history, toy_texts


@pytest.fixture(scope="module")
def halves():
    return slice_corpus(toy_history(), "1900-1949,1950-1999")


def cosines(course):
    return [point.cosine for point in course.points]


def test_uses_are_embedded_as_the_definition_says(halves):
    corpus = halves.corpus
    space = a_la_carte(corpus, model := train(corpus, "svd", dimensions=6))
    vectors, uses = model.unit(slice(None)).astype(float), {word: [] for word in model.vocabulary.words}
    for start, stop in corpus.sentences:
        rows = [model.row(corpus.vocabulary[token]) for token in corpus.text.tokens[start:stop]]
        for at, row in enumerate(rows):
            uses[model.vocabulary[row]].append(
                vectors[rows[max(at - 6, 0) : at] + rows[at + 1 : at + 7]].mean(axis=0)
            )
    means = np.array([np.mean(each, axis=0) for each in uses.values()])
    weights = np.sqrt(np.log1p(model.vocabulary.counts))[:, None]
    expected = means @ np.linalg.lstsq(weights * means, weights * vectors)[0]
    found = concordance(corpus, "mouse")
    sums, sizes, _ = space.sums(found, np.zeros(len(found), int), 1)
    assert sums[0] / sizes[0] == pytest.approx(expected[model.row("mouse")], abs=0.02)


def test_a_word_that_moved_differs_and_one_that_stayed_does_not(halves):
    moved, steady = track_concepts(halves, "mouse, mr", "farma + farmb : techa + techb")
    assert moved.points[0].high < 0 < moved.points[1].low
    assert (moved.test.where, moved.test.p < 1e-6) == ("from 1950", True)
    assert moved.test.difference == pytest.approx(np.diff(cosines(moved))[0])
    assert steady.test.low < 0 < steady.test.high


def test_a_list_is_one_line_at_the_mean_of_its_words_however_it_is_written(halves):
    saved = {"Farm, old": ["farma", "farmb", "zebra"]}
    found = track_concepts(halves, "mouse", "Farma farmb, farma + farmb; farma+farmb, Farm, old", saved=saved)
    assert [each.concept.name for each in found] == [
        "farma",
        "farmb",
        "farma + farmb",
        "farma+farmb",
        "Farm, old",
    ]
    for course in found.courses[2:]:
        assert cosines(course) == pytest.approx(
            np.mean([cosines(each) for each in found.courses[:2]], axis=0)
        )
    assert "zebra" in found.notes[0]


def test_followed_words_pool_their_uses_each_once(halves):
    (course,) = track_concepts(halves, "mouse + hors* + horse", "farma")
    for point, part in zip(course.points, halves.slices, strict=True):
        assert point.uses == len(concordance(part, "mouse|horse"))


def test_the_clearest_boundary_is_found_and_an_event_is_tested_where_it_is_put(halves):
    decades = slice_corpus(toy_history(), "decades")
    (free,), (planned,) = (track_concepts(decades, "mouse", "techa", event=event) for event in ("", "1950"))
    assert (free.test.where, free.test.comparisons, planned.test.comparisons) == ("from 1950", 9, 1)
    assert free.test.p == pytest.approx(9 * planned.test.p, rel=1e-3, abs=0)
    assert free.test.low < planned.test.low < planned.test.high < free.test.high
    (early,) = track_concepts(decades, "mouse", "techa", event="1925")
    assert 0 < early.test.difference < planned.test.difference


def test_a_point_stands_where_the_text_of_its_period_is():
    found = track_concepts(slice_corpus(toy_history(), "1700-1799,1800-1949,1950-1999"), "mouse", "techa")
    assert in_years(found.days) == pytest.approx([1750, 1925, 1975], abs=1)


def test_suggested_concepts_are_not_tested_and_thin_slices_have_no_band(halves):
    found = track_concepts(halves, "mouse")
    assert [(each.concept.name[:4], each.test) for each in found] == [("farm", None), ("tech", None)]
    assert "did not test" in about_courses(found)
    (comet,) = track_concepts(halves, "comet", "seac")
    assert (np.isnan(comet.points[0].low), comet.points[0][4:], comet.test) == (True, (30, 1), None)
    assert comet.points[0].cosine > 0.5
    assert np.isnan(track_concepts(halves, "laser", "techa").courses[0].points[0].cosine)


def test_few_uses_do_not_lower_a_cosine():
    uses = np.eye(30)[0] + np.random.default_rng(0).normal(0, 0.6, (400, 15, 30))
    found = unbanded_cosines(
        uses.sum(axis=1),
        np.full(400, 15),
        (uses**2).sum(axis=(1, 2)),
        np.eye(30)[:4].sum(axis=0, keepdims=True) / 2,
    )
    assert np.median(found) == pytest.approx(0.5, abs=0.04)


def test_holding_a_field_constant_removes_a_difference_that_it_explains():
    texts = [
        (replace(each, metadata={"era": str(n // 50), "side": "ab"[(n % 5 == 0) ^ (n >= 50)]}), text)
        for n, (each, text) in enumerate(toy_texts())
    ]
    sides = slice_corpus(Corpus.build("Sides", texts), by="side")
    (plain,), (held,) = (track_concepts(each, "mouse", "techa") for each in (sides, sides.holding("", "era")))
    assert plain.test.p < 0.001
    assert abs(held.test.difference) < 0.1 * abs(plain.test.difference)


def test_the_lines_behind_a_point_start_with_the_nearest():
    found = track_concepts(slice_corpus(toy_history(), "1900-1974,1975-1999"), "mouse", "techa")
    years = toy_history().years[found.evidence(found.courses[0], 0, 10).documents]
    assert years[-1] < 1950 <= years[0] <= years.max() < 1975


@pytest.mark.parametrize(
    ("words", "against", "event", "message"),
    [
        ("mouse", "farma + zebra", "", "zebra"),
        ("zebra", "farma", "", "zebra"),
        ("mouse, horse, laser", "farma farmb farmc", "", "9 lines"),
        ("mouse", "farma", "2020", "within 1900–1999"),
        ("mouse", "farma", "soon", "not a date"),
        ("mouse", "farma :", "", "not a pair"),
        (" , ", "farma", "", "Type a word"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(halves, words, against, event, message):
    with pytest.raises(LexiscopeError, match=message):
        track_concepts(halves, words, against, event=event)


def test_vectors_without_texts_give_curves_with_no_bands(halves):
    series = replace(train_series(halves, dimensions=8), slicing=None)
    farm, both, laser = track_in_series(series, "mouse", "farma, farma + techa, laser")
    model = series.models[0]
    assert farm.points[0].cosine == pytest.approx(
        np.prod(model.unit([model.row("mouse"), model.row("farma")]), 0).sum(), abs=1e-5
    )
    assert farm.points[0].cosine > both.points[0].cosine
    assert np.isnan([laser.points[0].cosine, farm.points[0].low]).all()
    with pytest.raises(UnknownWordError):
        track_in_series(series, "zebra", "farma")


@pytest.mark.parametrize(("witnesses", "skew"), [(8, 0.5), (25, 1.0), (80, 1.0)])
def test_bands_cover_the_truth_and_the_test_keeps_its_level_when_witnesses_have_habits(witnesses, skew):
    random, truth, direction = (
        np.random.default_rng(witnesses),
        np.eye(40)[0],
        np.eye(40)[:2].mean(axis=0, keepdims=True),
    )
    covered, alarms = [], []
    for _ in range(500):
        habits, sides = random.normal(0, 0.08, (witnesses, 40)), []
        for usual in (4, 20):
            sizes = np.ceil(usual * random.lognormal(0, skew, witnesses))
            noise = random.normal(0, 0.4, habits.shape) * np.sqrt(sizes)[:, None]
            sides += Jackknife.of((truth + habits) * sizes[:, None] + noise, sizes, direction)
        covered += [each.estimate().low <= 0.5 <= each.estimate().high for each in sides]
        alarms.append(sides[1].minus(sides[0]).p < 0.05)
    assert 0.92 <= np.mean(covered) <= 0.98
    assert np.mean(alarms) <= 0.07
