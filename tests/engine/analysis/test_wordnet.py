import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope_engine.analysis.words import wordnet
from lexiscope_engine.analysis.words.neighbours import cosines_with
from lexiscope_engine.analysis.words.wordnet import Lemma
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.text.vocabulary import Vocabulary


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("mice", {"mouse"}),
        ("sung", {"sing", "sung"}),
        ("Churches", {"church"}),
        ("hoped", {"hope"}),
        ("hopped", {"hop"}),
        ("happiest", {"happy"}),
        ("nation’s", {"nation"}),
        ("was", {"be"}),
        ("boss", {"boss"}),
        ("United States", {"united_states"}),
        ("the", set()),
        ("", set()),
    ],
)
def test_a_form_leads_to_its_lemmas(form, expected):
    assert {lemma.word for lemma in wordnet.lemmas(form)} == expected


def test_a_lemma_knows_its_irregular_forms():
    assert set(wordnet.irregular_forms(Lemma("sing", "verb"))) >= {"sang", "sung"}


def test_bank_is_a_slope_and_an_institution():
    senses = wordnet.senses("bank")
    river, money = senses[:2]
    assert sum(sense.lemma.part_of_speech == "noun" for sense in senses) == 10
    assert river.ancestors == ["slope", "geological_formation", "object", "physical_entity", "entity"]
    assert "riverbank" in river.related["narrower"]
    assert "financial_institution" in money.related["broader"]
    assert "banking_company" in money.related["synonym"]


def test_the_first_sense_of_hot_is_the_opposite_of_cold():
    assert wordnet.senses("hot")[0].related["opposite"] == ["cold"]


@pytest.mark.parametrize(
    ("word", "other", "there", "back"),
    [
        ("hot", "cold", "opposite", "opposite"),
        ("women", "men", "opposite", "opposite"),
        ("car", "automobiles", "synonym", "synonym"),
        ("took", "taken", "form", "form"),
        ("tall", "height", "attribute", "attribute"),
        ("oak", "tree", "broader", "narrower"),
        ("hand", "finger", "part", "whole"),
        ("France", "paris", "part", "whole"),
        ("coffee", "cup", "", ""),
        ("the", "of", "", ""),
    ],
)
def test_a_relation_is_named_from_either_side(word, other, there, back):
    assert wordnet.relations(word, [other]) == [there]
    assert wordnet.relations(other, [word]) == [back]


@given(st.text(max_size=12), st.lists(st.text(max_size=8), max_size=3))
def test_any_text_gets_one_mark_for_each_neighbour(word, others):
    marks = wordnet.relations(word, others)
    assert len(marks) == len(others)
    assert set(marks) <= {"", *wordnet.RELATIONS}


def test_cosines_are_given_only_for_words_that_the_model_has():
    model = Embedding(Vocabulary(["hot", "cold"]), np.array([[1, 0], [3, 4]], np.float32))
    assert cosines_with(model, "hot", ["Cold", "tepid"]) == {"Cold": pytest.approx(0.6)}
    assert cosines_with(model, "tepid", ["cold"]) == {}
