import re
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope_engine.analysis.texts.concordance import concordance
from lexiscope_engine.analysis.texts.overview import overview
from lexiscope_engine.analysis.texts.pages import page, page_at
from lexiscope_engine.corpus import Corpus, Document
from lexiscope_engine.curation.fields import groups
from lexiscope_engine.curation.selecting import Condition, subcorpus
from lexiscope_engine.errors import LexiscopeError, UnknownWordError
from lexiscope_engine.text.options import TextOptions


@pytest.fixture(scope="module")
def letters():
    texts = [
        (Document("late", 1900, {"by": "pilot"}), "A high tide came. Tides turn; the low\ntide ébbs."),
        (Document("early", 1800, {"by": "clerk"}), "Tide fell by the well-known wall."),
        (Document("undated", None, {"by": "pilot"}), "TIDE  fell by the well known wall"),
    ]
    return Corpus.build("the letters", texts)


def matches(found):
    return [found.line(match).match for match in range(len(found))]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Tide", ["tide", "tide", "Tide", "TIDE"]),
        ("low tide", ["low tide"]),
        ("“well-known”", ["well-known", "well known"]),
        ("tid?s", ["Tides"]),
        ("t*n", ["turn"]),
        ("high|low|absent tide", ["high tide", "low tide"]),
        ("the * tide", ["the low tide"]),
        ("/.b+s|c.me/", ["came", "ébbs"]),
        ("came tides", []),
        ("wall *", []),
    ],
)
def test_words_phrases_and_patterns_are_found_within_sentences(letters, query, expected):
    assert matches(concordance(letters, query)) == expected


@given(
    st.lists(st.text("abc", min_size=1, max_size=30), min_size=1, max_size=3),
    st.text("abc*", min_size=2, max_size=3),
)
def test_matches_agree_with_a_regular_expression(texts, query):
    found = concordance(Corpus.of_texts(*map(" ".join, texts)), " ".join(query))
    assert len(found) == sum(len(re.findall(f"(?={query.replace('*', '.')})", text)) for text in texts)


@given(
    st.lists(st.lists(st.sampled_from(["x y", "x y z", "z", "y", "q"]), max_size=12), min_size=1, max_size=3),
    st.text("xyz*", min_size=2, max_size=4),
)
def test_joining_phrases_changes_no_phrase_search(texts, query):
    texts, query = ["x y q x y", *(" ".join(["z", *each]) for each in texts)], " ".join(query)
    joined = Corpus.of_texts(*texts, options=TextOptions(phrases=True, phrase_count=2, phrase_strength=0.1))
    assert any("_" in word for word in joined.vocabulary)
    found, plain = concordance(joined, query), concordance(Corpus.of_texts(*texts), query)
    assert len(found) == len(plain)
    for wide, exact in zip(matches(found), matches(plain), strict=True):
        assert exact in wide


def test_a_search_for_a_rare_phrase_copies_none_of_the_text():
    text = "Tall ships left old ports. Dark tides rose. " * 20_000 + "One grey gull."
    corpus = Corpus.of_texts(text, options=TextOptions(phrases=True))
    assert len(concordance(corpus, "ships left")) == 20_000
    tracemalloc.start()
    found, peak = concordance(corpus, "grey gull"), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(found) == 1
    assert peak < len(corpus.text.tokens)


def test_a_line_stays_within_its_document(letters):
    assert concordance(letters, "tide").line(2)[1:] == ("", "Tide", "fell by the well-known wall.")


def test_lines_sort_outwards_from_the_match(letters):
    found = concordance(letters, "tide")

    def lines(order):
        return list(map(found.sorted(order).line, range(4)))

    assert [line.left[-4:] for line in lines("left")] == ["", "", "high", " low"]
    assert [line.right[:4] for line in lines("right")] == ["came", "ébbs", "fell", "fell"]


def test_the_commonest_matches_are_counted(letters):
    assert concordance(letters, "tid*").commonest(5) == [("tide", 4), ("tides", 1)]


def test_a_search_can_be_kept_to_a_period_or_a_group(letters):
    assert groups(letters) == {"by": ["clerk", "pilot"]}
    early, pilots = (subcorpus(letters, Condition.parse(each)) for each in ("date=1800..1899", "by=pilot"))
    assert matches(concordance(early, "tide")) == ["Tide"]
    assert matches(concordance(pilots, "tide")) == ["tide", "tide", "TIDE"]


def test_a_query_is_read_with_the_text_options():
    options = TextOptions(phrases=True, phrase_count=2, lemmas=True, drop_stop_words=True)
    corpus = Corpus.of_texts("New York broke. It is New York. New, York breaks the law.", options=options)
    assert matches(concordance(corpus, "new york")) == ["New York broke", "New York", "New, York breaks"]
    assert matches(concordance(corpus, "new york broken")) == ["New York broke", "New, York breaks"]
    assert matches(concordance(corpus, "break the laws")) == ["York breaks the law"]
    tagged = Corpus.of_texts("A #tide rose. A tide rose.", options=TextOptions(hashtags=True))
    assert matches(concordance(tagged, "#Tide rose")) == ["#tide rose"]
    assert matches(concordance(Corpus.of_texts("我们学习语言。"), "学习语言")) == ["学习语言"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("/(/", "not a regular expression"),
        ("...", "holds no word"),
        ("a " * 30, "Shorten"),
        pytest.param(f"/{'(' * 2000}a{')' * 2000}/", "nested too deeply", id="brackets"),
        pytest.param(f"/{'(?=' * 2000}/", "nested too deeply", id="unclosed brackets"),
        ("/((a{999}){999}){999}/", "Lower its counts"),
    ],
)
def test_a_bad_query_is_explained(letters, query, message):
    with pytest.raises(LexiscopeError, match=message):
        concordance(letters, query)


def test_a_missing_word_comes_with_near_spellings(letters):
    with pytest.raises(UnknownWordError, match="Near spellings: tide"):
        concordance(letters, "tdie")


def test_the_overview_finds_undated_documents(letters):
    summary = overview(letters)
    assert (list(summary.years), list(summary.tokens_by_year)) == ([1800, 1900], [7, 10])
    assert (list(summary.undated), summary.sentences) == ([2], 4)
    assert [summary.spread[letters.word_id(word)] for word in ("tide", "wall", "low")] == [3, 2, 1]


def test_pages_add_up_to_the_document(small):
    first = page(small, 3)
    pages = [page(small, 3, number) for number in range(first.pages)]
    assert len(pages) > 1
    assert "".join(piece for each in pages for piece in each.pieces) == small.text.document_text(3)
    assert page_at(small, pages[1].first + 5) == pages[1]
    assert [piece.lower() for piece in first.pieces[1:20:2]] == list(first.words[:10])
