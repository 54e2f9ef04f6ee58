"""What must not be taken for a change of sense, and what is told of one."""

from dataclasses import replace

import numpy as np
import pytest

import faults
from lexiscope_engine.analysis.change.ranking import Verdict, rank_change
from lexiscope_engine.analysis.change.slices import slice_corpus
from lexiscope_engine.analysis.change.usage import sample_uses
from lexiscope_engine.analysis.change.use_vectors import balanced
from lexiscope_engine.corpus import Corpus, Document
from lexiscope_engine.curation.fields import grouping_fields
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.methods import train
from lexiscope_engine.progress import SILENT
from toy_history import TOPICS, toy_history, toy_texts

HALVES = "1900-1949,1950-1999"


def ranked(texts, **choices):
    return rank_change(slice_corpus(Corpus.build("Texts", texts), HALVES, **choices))


def changed(ranking):
    return [ranking.row(word).word for word in ranking.having(Verdict.CHANGED)]


def with_guest(sentence, about=lambda number: {}):
    """Return a still century, with four of `sentence(number, words)` added to each text."""
    random = np.random.default_rng(1)

    def words(topic):
        return " ".join(random.choice(TOPICS[topic], 4))

    return [
        (
            replace(document, metadata=about(number)),
            "\n\n".join([text, *(sentence(number, words) for _ in range(4))]),
        )
        for number, (document, text) in enumerate(toy_texts(turn=2000, sentences=20))
    ]


def habit(topic, words):
    return f"{words(topic)} guest {words(topic)}."


def test_one_authors_habit_is_no_change_unless_documents_are_the_units():
    def about(number):
        return {"author": "Prolific" if number >= 60 else f"A{number}"}

    texts = with_guest(lambda number, words: habit("sea" if number >= 60 else "law", words), about)
    assert changed(ranked(texts)) == []
    found = ranked(texts, unit="document")["guest"]
    assert found.verdict == "changed"
    assert ranked(texts)["guest"].largest_source == "Prolific (160 of 400)"


def test_a_change_in_the_mix_of_genres_goes_when_genre_is_held_constant():
    def genre(number):
        return "sea" if (number % 5 == 0) == (number < 50) else "law"

    texts = with_guest(
        lambda number, words: habit(genre(number), words), lambda number: {"genre": genre(number)}
    )
    assert changed(ranked(texts)) == ["guest"]
    assert changed(ranked(texts, control="genre")) == []
    moved = with_guest(
        lambda number, words: habit("art" if number >= 50 else genre(number), words),
        lambda number: {"genre": genre(number)},
    )
    assert changed(ranked(moved, control="genre")) == ["guest"]


def test_balanced_weights_give_both_sides_one_mix_of_strata():
    weights = balanced(np.array([1.0, 3, 6, 2, 5]), np.array([0, 0, 1, 1, 2]), np.array([0, 1, 0, 1, 0]))
    assert weights == pytest.approx([1.5, 1.5, 3, 3, 0])


@pytest.mark.parametrize("fault", [faults.reprints, faults.footers, faults.paragraphs])
def test_copies_footers_and_paragraphs_change_nothing(fault):
    texts = with_guest(lambda number, words: habit(list(TOPICS)[number % 5], words))
    ranking = ranked(fault(texts, 1950, np.random.default_rng(0)))
    assert (changed(ranking), len(ranking.apart()[0])) == ([], 0)
    assert ranking.slicing.witness_count == 100


@pytest.mark.parametrize(
    ("early", "late", "kind"),
    [
        ("{law} guest {law}.", "{either} guest {either}.", "new sense"),
        ("{either} guest {either}.", "{law} guest {law}.", "lost sense"),
        ("{law} guest {law}.", "{sea} Guest {sea}.", "fixed phrase or name"),
        ("{law} guest {law}.", "{sea} guest Jones {sea}.", "fixed phrase or name"),
        ("{law} guest {law}.", "{sea} paying guest {sea}.", "fixed phrase or name"),
        ("{law} guest {law}.", "{sea} {number}th guest {sea}.", "fixed phrase or name"),
        ("{law} guest {law}.", "Guest, {sea} {sea}.", "fixed phrase or name"),
    ],
)
def test_a_change_is_given_its_kind(early, late, kind):
    def sentence(number, words):
        topics = {"law": "law", "sea": "sea", "either": ("law", "sea")[number % 2]}
        return (late if number >= 50 else early).format(
            number=number, **{name: words(topic) for name, topic in topics.items()}
        )

    assert ranked(with_guest(sentence))["guest"].kind == kind


def test_a_word_with_too_little_data_gets_a_rough_score_only_when_asked_for():
    def sentence(number, words):
        moved = f"{words('sea')} rover {words('sea')}." if number >= 50 else f"{words('law')} rover."
        return {0: moved, 1: habit("law", words)}.get(number % 25, words("art"))

    ranking = ranked(with_guest(sentence))
    rover, guest = ranking["rover"], ranking["guest"]
    assert rover.verdict == guest.verdict == "too little data"
    assert rover.score > guest.score > 0
    assert np.isnan(ranking.row(ranking.slicing.corpus.word_id("rover")).score)


def test_a_field_that_repeats_its_namesake_is_offered_once():
    about = [{"Author gender": sex, "author-gender": sex, "hero": sex} for sex in "FMFMFM"]
    corpus = Corpus.build("Texts", [(Document("d", 1900, each), "A text.") for each in about])
    assert [field.lower() for field in grouping_fields(corpus)] == ["author gender", "hero"]


def test_a_word_that_was_only_spelt_otherwise_does_not_vanish():
    texts = [
        (document, text.replace("horse", "harse") if document.year < 1950 else text)
        for document, text in toy_texts()
    ]
    ranking = ranked(texts)
    assert [ranking.row(word).word for word in ranking.apart()[1]] == ["telegram"]
    assert (ranking["harse"].kind, ranking["harse"].note) == ("spelling", "a spelling of “horse”")


def test_a_model_lends_its_vectors_if_it_knows_the_words():
    slicing, model = (
        slice_corpus(toy_history(), HALVES),
        train(toy_history(documents=200), "svd", dimensions=8),
    )
    lent = rank_change(slicing, model=model)
    assert changed(lent) == ["mouse"]
    assert lent["horse"].distance != rank_change(slicing)["horse"].distance
    stranger = train(Corpus.of_texts("un deux trois quatre " * 20), "svd", dimensions=2)
    with pytest.raises(LexiscopeError, match="knows too few of these words"):
        rank_change(slicing, model=stranger)


@pytest.mark.parametrize("most", [1, 7, 1000])
def test_sampling_takes_just_so_many_real_uses_from_each_slice(most):
    slicing = slice_corpus(toy_history(), "1900-1929,1960-1999")
    corpus, ids = slicing.corpus, np.arange(0, len(slicing.corpus.vocabulary), 3)
    uses = np.column_stack([each.counts[ids] for each in slicing.slices])
    offsets, positions = sample_uses(corpus, slicing.labels, ids, uses, most, None, SILENT)
    assert np.array_equal(corpus.text.tokens[positions], ids.repeat(np.diff(offsets)))
    later = np.bincount(
        corpus.text.tokens[positions], slicing.labels[corpus.text.document_of(positions)], ids[-1] + 1
    )
    assert np.array_equal(later[ids], np.minimum(uses[:, 1], most))


@pytest.mark.parametrize("texts", [("a", "b"), ("one two", ""), ("1 2 3", "4 5 6")])
def test_a_few_words_give_no_verdict_and_no_fault(texts):
    documents = [(Document("d", 1900 + 50 * (n % 2)), text) for n, text in enumerate([*texts, "z", "z"])]
    assert not len(ranked(documents).tested)


def test_time_stamps_make_no_groups():
    posts = [
        (Document(str(n), None, {"sent": f"Apr 30 21:53:0{n % 2}", "lang": "ab"[n % 2]}), "hi")
        for n in range(8)
    ]
    assert list(grouping_fields(Corpus.build("Posts", posts))) == ["lang"]
