import numpy as np
import pytest
from scipy.sparse import csr_array

from lexiscope_engine.analysis.analogies.offsets import more_pairs, parse_pairs
from lexiscope_engine.analysis.maps.axes import make_axis, preset_axes
from lexiscope_engine.analysis.maps.weat import association
from lexiscope_engine.analysis.maps.word_map import listed_words, map_words, spots, top_words
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError, UnknownWordError
from lexiscope_engine.text.vocabulary import Vocabulary


@pytest.fixture(params=[np.asarray, csr_array], ids=["dense", "sparse"])
def planted(request):
    """a0…a19 and b0…b19 differ only along the first dimension. The words n0…n99 are noise."""
    random = np.random.default_rng(0)
    stems, shift = random.normal(size=(20, 30)), 2 * np.eye(30)[0]
    stems[:, 0] = 0
    matrix = np.vstack([stems - shift, stems + shift, random.normal(size=(100, 30)) * (1 - 0.45 * shift)])
    words = [f"{kind}{n}" for kind, count in (("a", 20), ("b", 20), ("n", 100)) for n in range(count)]
    return Embedding(Vocabulary(words), request.param(matrix.astype(np.float32)))


@pytest.mark.parametrize(
    "text", ["a : b, c : d", "a:b\r\nc:d\n\n", "a\tb\nc\td", "a,b\nc,d", "a -> b; c → d", "a : b :: c : d"]
)
def test_pairs_are_read_as_people_write_them(text):
    assert parse_pairs(text) == [("a", "b"), ("c", "d")]


@pytest.mark.parametrize("text", ["", "a b c", "a : b : c", "a : , c : d", "a:b," * 201])
def test_what_is_not_pairs_is_refused(text):
    with pytest.raises(LexiscopeError, match="as in man : woman"):
        parse_pairs(text)


def test_more_pairs_finds_the_planted_ones_the_right_way_round(planted):
    relation = more_pairs(planted, parse_pairs("a0 : b0, a1 : b1, a2 : unheard"), n=18)
    assert {offset[:2] for offset in relation.offsets} == {(f"a{n}", f"b{n}") for n in range(20)}
    assert [offset.agreement for offset in relation.offsets] == pytest.approx([1] * 20, abs=1e-3)
    assert (relation.points[:, 1, 0] > relation.points[:, 0, 0]).all()
    assert relation.missing == ["unheard"]
    with pytest.raises(UnknownWordError):
        more_pairs(planted, [("a0", "unheard")])


def test_an_example_is_not_credited_with_agreeing_with_itself(planted):
    offsets = more_pairs(planted, parse_pairs("a0 : b0, b1 : a1")).offsets
    assert [offset.agreement for offset in offsets[:2]] == pytest.approx([-1, -1], abs=1e-3)


@pytest.mark.parametrize("definition", ["a0 : b0\na1 : b1\nlost : b2", "b0 + b1 - a0 - a1"])
def test_an_axis_from_pairs_or_a_formula_finds_the_planted_direction(planted, definition):
    axis, words = make_axis(planted, "Side", definition), top_words(planted, 140)
    assert axis.direction[0] == pytest.approx(1)
    assert axis.ends == ("a0", "b0")
    ends = axis.extremes(words, words.cosines(planted, axis.direction), 18)
    assert [{words.words[place] for place in end} for end in ends] == [
        {f"{kind}{n}" for n in range(2, 20)} for kind in "ab"
    ]


@pytest.mark.parametrize("definition", ["a0 : b0, b0 : a0", "x : y", "a0 - a0", "", "a0 -"])
def test_an_axis_that_points_nowhere_is_refused(planted, definition):
    with pytest.raises(LexiscopeError):
        make_axis(planted, "Side", definition)


def test_the_presets_are_pairs_of_distinct_words():
    assert list(preset_axes()) == ["Valence", "Arousal", "Dominance", "Gender", "Career"]
    for definition in preset_axes().values():
        words = [word for pair in parse_pairs(definition) for word in pair]
        assert len(set(words)) == len(words) >= 18


@pytest.mark.parametrize(("sizes", "tolerance"), [((4, 5), 1e-9), ((10, 10), 0.02)])
def test_weat_agrees_with_its_definition_and_with_scipy(planted, sizes, tolerance):
    from scipy.spatial.distance import cdist
    from scipy.stats import permutation_test

    x, y = np.arange(40, 40 + sizes[0]), np.arange(60, 60 + sizes[1])
    a, b = np.arange(80, 83), np.arange(90, 95)
    cosines = 1 - cdist(*[planted.vectors(slice(None))] * 2, "cosine")
    s = cosines[:, a].mean(axis=1) - cosines[:, b].mean(axis=1)
    oracle = permutation_test(
        (s[x], s[y]), lambda u, v, axis: abs(u.mean(axis) - v.mean(axis)), alternative="greater", rng=0
    )
    result = association(planted, x, y, a, b)
    assert result.effect_size == pytest.approx(
        (s[x].mean() - s[y].mean()) / s[[*x, *y]].std(ddof=1), abs=1e-5
    )
    assert (result.p, result.exact) == (pytest.approx(oracle.pvalue, abs=tolerance), sizes == (4, 5))


@pytest.mark.parametrize(
    ("x", "message"), [([40], "at least two"), ([40, 50], "both groups"), ([40, 0], "define the axis")]
)
def test_weat_refuses_groups_that_would_mislead(planted, x, message):
    with pytest.raises(LexiscopeError, match=message):
        association(planted, np.array(x), np.array([50, 51]), np.array([0]), np.array([20]))


def test_true_neighbours_come_from_the_whole_vocabulary_and_are_placed_if_off_the_map(planted):
    layout = map_words(planted, listed_words(planted, [*(f"a{n}" for n in range(20)), "A0", "unheard"]))
    assert (len(layout.chosen.words), layout.chosen.missing) == (20, ["unheard"])
    word, twin = spots(planted, layout, "b7")[:2]
    assert (twin.word, twin.place) == ("a7", 7)
    assert np.linalg.norm(layout.projection.points - word.place, axis=1).argmin() == 7


def test_function_words_and_numbers_are_labelled_last():
    model = Embedding(Vocabulary(["the", "1", "state", "of", "union", "rare"]), np.eye(6, dtype=np.float32))
    assert top_words(model, 5).words == ["state", "union", "the", "1", "of"]
