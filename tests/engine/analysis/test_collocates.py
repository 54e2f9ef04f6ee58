import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from lexiscope_engine.analysis.change.slices import slice_corpus
from lexiscope_engine.analysis.discourse.breakdown import Limits, counts_by, in_group, sorted_by
from lexiscope_engine.analysis.discourse.collocates import collocates
from lexiscope_engine.analysis.discourse.keywords import keywords
from lexiscope_engine.analysis.tables.weights import word_table
from lexiscope_engine.analysis.texts.concordance import concordance
from lexiscope_engine.analysis.texts.windows import Span
from lexiscope_engine.corpus import Corpus, Document
from lexiscope_engine.errors import LexiscopeError
from toy_history import toy_history


def g_test(table):
    return chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic


@given(
    st.lists(st.lists(st.sampled_from(["ant", "bee", "cow"]), min_size=1, max_size=7), max_size=6),
    st.integers(1, 4),
    st.sampled_from(["both", "left", "right"]),
)
def test_collocates_agree_with_counting_every_pair_of_every_sentence(sentences, window, side):
    sentences = [["dog", "ant", "bee", "dog"], *sentences]
    corpus = Corpus.of_texts(" ".join(" ".join(words).capitalize() + "." for words in sentences))
    allowed = {"both": range(-window, window + 1), "left": range(-window, 0), "right": range(1, window + 1)}[
        side
    ]
    pairs = Counter(
        (first, second)
        for words in sentences
        for i, first in enumerate(words)
        for j, second in enumerate(words)
        if i != j and j - i in allowed
    )
    uses = Counter(word for words in sentences for word in words)
    found = collocates(corpus, "ant", window=window, side=side)
    assert {row.word: row.count for row in found} == {b: n for (a, b), n in pairs.items() if a == "ant"}
    for row in found:
        table = np.zeros((2, 2))
        for (first, second), count in pairs.items():
            table[int(first != "ant"), int(second != row.word)] += count
        assert row.logdice == pytest.approx(14 + math.log2(2 * row.count / (uses["ant"] + uses[row.word])))
        assert abs(row.likelihood) == pytest.approx(g_test(table), abs=1e-9)
        assert row.likelihood * np.linalg.det(table) >= -1e-9
        met = Span(window=window, side=side).meetings(concordance(corpus, "ant"), corpus.word_id(row.word))
        assert len(met[0]) == row.count


def test_collocates_follow_a_change_and_have_the_counts_of_the_word_table():
    slicing = slice_corpus(toy_history(), "1900-1949,1950-1999")
    found = collocates(slicing, "mouse", n=5, sort="likelihood")
    assert [(row.word[:4], row.slice) for row in found] == [("farm", "1900–1949")] * 5 + [
        ("tech", "1950–1999")
    ] * 5
    assert word_table(slicing.slices[1], ["mouse"], [found[5].word]).counts.matrix[0, 0] == found[5].count


def test_a_phrase_has_collocates_on_its_outer_sides():
    found = collocates(Corpus.of_texts("The old tide mill fell. A tide rose."), "tide mill", window=1)
    assert {row.word for row in found} == {"old", "fell"}


def letters():
    texts = ["The tide rose. " * 20] * 12 + ["The train left. " * 20] * 12
    texts[12] += "Pip ran. " * 30
    return Corpus.build(
        "Letters",
        [
            (Document(f"{n}", 1900 + n // 12, {"by": "ab"[n % 2]}, n % 12 + 1, 15), text)
            for n, text in enumerate(texts)
        ],
    )


def test_keywords_have_the_textbook_figures_and_leave_out_the_words_of_one_text():
    slicing = slice_corpus(letters(), "years", unit="document")
    found = {row.word: row for row in keywords(slicing)}
    assert {word: row.slice for word, row in found.items()} == {
        "tide": "1900",
        "rose": "1900",
        "train": "1901",
        "left": "1901",
    }
    tide = found["tide"]
    assert (tide.count, tide.elsewhere, tide.witnesses) == (240, 0, 12)
    assert tide.likelihood == pytest.approx(g_test([[240, 480], [0, 780]]))
    assert tide.log_ratio == pytest.approx(math.log2((240 / 720) / (0.5 / 780)))
    ratios = [row.log_ratio for row in keywords(slice_corpus(toy_history()), sort="log_ratio")[:4]]
    assert ratios == sorted(ratios, reverse=True)
    assert "pip" in {row.word for row in keywords(slicing, one_source=True)}
    assert [row.one_source for row in collocates(slicing, "pip")] == [True]


def test_an_empty_period_has_no_keywords_and_no_collocates():
    slicing = slice_corpus(letters(), "1800-1850,1900,1901", unit="document")
    assert {row.slice for row in keywords(slicing) + collocates(slicing, "the")} == {"1900", "1901"}


def test_limits_go_to_the_day_and_include_both_ends():
    corpus = letters()
    assert Limits("1900-11-15", "1901-02").of(corpus).selection.tolist() == [10, 11, 12, 13]
    assert Limits("1900-11-16", "", "by", "b").of(corpus).selection.tolist() == list(range(11, 24, 2))
    with pytest.raises(LexiscopeError, match="no text from 1901-12-16"):
        Limits("1901-12-16").of(corpus)


def test_counts_by_group_add_up_and_lead_to_their_lines():
    found = concordance(letters(), "tide|pip")
    assert counts_by(found, "year") == [
        ("1900", 240, pytest.approx(1e6 / 3), 12, 720),
        ("1901", 30, pytest.approx(1e6 / 26), 1, 780),
    ]
    assert [(row.value, row.matches) for row in counts_by(found, "by")] == [("a", 150), ("b", 120)]
    assert set(in_group(found, "month", "1900-03").documents) == {2}
    assert (sorted_by(found, "by").documents % 2).tolist() == [0] * 150 + [1] * 120
