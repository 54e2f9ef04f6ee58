from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from lexiscope_engine.analysis.change.slices import slice_corpus
from lexiscope_engine.corpus import Corpus, Document
from lexiscope_engine.curation import editing
from lexiscope_engine.curation.selecting import Condition, about_conditions, follow, subcorpus
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.project import Project, read_project, write_project
from lexiscope_engine.text import splicing
from lexiscope_engine.text.annotated import Annotated, Token
from lexiscope_engine.text.options import TextOptions


def annotated(*sentences):
    return Annotated([[Token(*each.split("/")) for each in sentence.split()] for sentence in sentences])


SAW = annotated("We/we/PRON saw/see/VBD the/the/DT saws/saw/NNS ././.", "e-mail/e-mail/NN is/be/VBZ old//JJ")


def read_out(corpus):
    """Everything that a corpus says of each document, in a form that does not depend on word ids."""
    text = corpus.text

    def token(at):
        notes = [text.layers[name][at] if name in text.layers else "" for name in ("lemma", "tag")]
        return corpus.vocabulary[text.tokens[at]], text.decode(*text.span(at)), *notes

    return [
        (
            text.document_text(number),
            [list(map(token, range(*span))) for span in corpus.select([number]).sentences],
        )
        for number in corpus.selection
    ]


def words(corpus):
    return [" ".join(word for word, *_ in each) for _, sentences in read_out(corpus) for each in sentences]


def built(*texts, **options):
    return Corpus.build(
        "Texts", ((Document(f"{n}.txt"), text) for n, text in enumerate(texts)), TextOptions(**options)
    )


@pytest.fixture
def speeches():
    rows = [
        (Document("a", 1880, {"author": "Eliot, George", "sex": "F"}), "The tide rose."),
        (Document("b", 1900, {"author": "Hardy", "sex": "M", "role": "chair"}, 6, 30), "The ship sailed."),
        (Document("c", 1900, {"author": "Ward", "sex": "F"}, 7), "Gulls flew."),
        (Document("d"), "Nobody came."),
    ]
    return Corpus.build("Speeches", rows)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["we saw the saws", "e-mail is old", "saws cut"]),
        ({"lemmas": True}, ["we see the saw", "e-mail be old", "saw cut"]),
        (
            {"lemmas": True, "parts_of_speech": True, "leave_out": "the be"},
            ["we_PRON see_VERB saw_NOUN", "e-mail_NOUN old_ADJ", "saw cut"],
        ),
    ],
)
def test_annotated_and_plain_texts_are_counted_by_form_lemma_or_part_of_speech(options, expected):
    assert words(built(SAW, "Saws cut.", **options)) == expected
    assert words(editing.recount(built(SAW, "Saws cut."), TextOptions(**options))) == expected


def test_lemmas_tags_edits_and_conditions_are_saved(tmp_path):
    corpus = editing.set_cell(built("Plain.", SAW), 1, "kind", "tagged")
    corpus = replace(corpus, unknown_options={"stemmer": "x", "language": "Klingon"})
    write_project(Project(corpora=[corpus, subcorpus(corpus, "kind=tagged")]), tmp_path / "a.lexi")
    whole, part = read_project(tmp_path / "a.lexi").corpora
    assert read_out(whole) == read_out(corpus)
    assert read_out(part)[0][1][0][1] == ("saw", "saw", "see", "VBD")
    assert (part.text, part.where, part.edits) == (whole.text, ("kind=tagged",), corpus.edits)
    assert whole.unknown_options == corpus.unknown_options


_TEXTS = st.lists(
    st.sampled_from(["", "…", "The sea. “Ebb!”", "où est\n\nla mer", "sea sea", SAW]), max_size=4
)


@given(_TEXTS, _TEXTS, st.sets(st.integers(0, 9)), st.integers(1, 9))
def test_joining_and_leaving_out_give_what_reading_afresh_would(first, second, dropped, step):
    first, second = [*first, "one"], ["two", *second]
    kept = [text for number, text in enumerate(first + second) if number not in dropped]
    assume(set(map(str, kept)) - {"", "…"})
    parts, expected = [built(*first), built(*second)], built(*kept)
    with mock.patch.object(splicing, "_AT_ONCE", step), mock.patch("lexiscope_engine.corpus.tokenise", None):
        joined = editing.join(parts)
        edited = editing.leave_out(joined, [number for number in dropped if number < len(joined.documents)])
    assert read_out(edited) == read_out(expected)
    assert dict(zip(edited.vocabulary, edited.counts, strict=True)) == dict(
        zip(expected.vocabulary, expected.counts, strict=True)
    )
    assert edited.vocabulary.counts.tolist() == sorted(edited.counts, reverse=True)


def test_corpora_with_other_options_are_joined_in_those_of_the_first():
    assert words(editing.join([built("Ships sailed.", lemmas=True), built(SAW)]))[:2] == [
        "ship sail",
        "we see the saw",
    ]


@given(st.sets(st.integers(0, 4), max_size=4))
def test_a_sentence_is_cut_out_with_its_own_punctuation_and_stop_words(dropped):
    pieces = ["The tide rose. ", "“The ship sailed!” ", "A gull flew.", "The quay\n\n", "(It rained.)"]
    texts = lambda gone: ["".join(pieces[n] for n in some if n not in gone) for some in ([0, 1, 2], [3, 4])]  # noqa: E731
    cut = editing.without_sentences(built(*texts(()), drop_stop_words=True), np.array([*dropped], int), "cut")
    assert read_out(cut) == read_out(built(*texts(dropped), drop_stop_words=True))


def test_nothing_may_leave_a_corpus_empty(speeches):
    with pytest.raises(LexiscopeError, match="would leave nothing"):
        editing.leave_out(speeches, range(4))


def test_added_documents_keep_their_names_distinct_and_are_told():
    more = editing.add_documents(built("The tide."), built("The ship.", "A gull."))
    assert [each.name for each in more.documents] == ["0.txt", "0.txt (2)", "1.txt"]
    assert more.edits == ("added 2 documents from Texts",)


def test_an_added_document_is_not_numbered_into_the_name_of_another():
    old, new = (
        Corpus.build("c", [(Document(name), "Text.") for name in names]) for names in ("a", ["a", "a (2)"])
    )
    assert [each.name for each in editing.add_documents(old, new).documents] == ["a", "a (3)", "a (2)"]


def test_a_corrected_cell_shares_the_text_and_is_told(speeches):
    edited = editing.set_cell(editing.set_cell(speeches, "d", "date", "3 May 1851"), [0, 1], "sex", "")
    assert edited.text is speeches.text
    assert (edited.documents[3].date, edited.documents[3].date_from) == ("1851-05-03", editing.BY_HAND)
    assert edited.documents[0].metadata == {"author": "Eliot, George"}
    assert edited.edits == ("set the date of d to “1851-05-03”", "cleared the sex of 2 documents")
    assert editing.set_cell(speeches, "a", "sex", "F") is speeches
    with pytest.raises(LexiscopeError, match="no document “e”"):
        editing.set_cell(speeches, "e", "sex", "F")


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        (["Sex = f"], "ac"),
        (["role!=chair"], "acd"),
        (["sex=F,M", "date=1880-1900", "role="], "ac"),
        (["author=Eliot, George"], "a"),
        (['author="Eliot, George",Ward'], "ac"),
        (["date=..1900-06-30"], "ab"),
        (["date=1900-06-30..1900-07-30"], "b"),
        (["year=1900-07-01..,"], "cd"),
        (["date!=1900"], "ad"),
        (["date=1880 to 1900"], "abc"),
        (["date=1875-99"], "a"),
        (["date=1900-06"], "b"),
        (["date=1900s"], "bc"),
        (["date=June 1900 to July 1900"], "bc"),
        (["document=b,d"], "bd"),
    ],
)
def test_a_subcorpus_holds_the_documents_that_meet_every_condition(speeches, conditions, expected):
    part = subcorpus(speeches, *conditions, name="Some")
    assert "".join(part.documents[number].name for number in part.selection) == expected
    assert part.text is speeches.text
    assert follow(part, speeches).selection.tolist() == part.selection.tolist()


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("role!=chiar", "has the role “chiar”. Choose from “chair”"),
        ("party=Whig", "no “party”. Choose from author, sex, role"),
        ("date=1700", "no text whose date is in 1700"),
        ("date=1900..1880", "ends before it starts"),
        ("date=1880 and 1900", "is not a period"),
        ("women", "is not a condition"),
    ],
)
def test_a_slip_in_a_condition_is_refused(speeches, condition, message):
    with pytest.raises(LexiscopeError, match=message):
        subcorpus(speeches, condition)


@given(*[st.text('a,"=!', min_size=1)] * 3, st.booleans())
def test_a_condition_reads_back_as_it_was_written(field, first, second, negated):
    condition = Condition(field, (first, second), negated)
    assert Condition.parse(str(condition)) == condition


def test_groups_are_named_as_the_values_of_a_condition_are(speeches):
    assert slice_corpus(speeches, by="Sex", values=["m", "F"]).names == ("M", "F")


def test_a_subcorpus_follows_the_edits_of_its_parent(speeches):
    women = subcorpus(speeches, "sex=F", "date=1880..1900")
    assert about_conditions(women.where) == "whose sex is “F” and whose date is from 1880 to 1900"
    assert words(follow(women, editing.leave_out(speeches, "a"))) == ["gulls flew"]
    assert follow(women, editing.leave_out(speeches, ["a", "c"])) is None


def test_a_corpus_of_version_1_keeps_the_rules_that_made_its_words(tmp_path):
    old = built("Işık ve كِتَاب", language="Turkish", plain_letters=False)
    stored = {"lower_case": True, "language": "Turkish"}
    with mock.patch.object(TextOptions, "to_dict", return_value=stored):
        write_project(Project(corpora=[old]), tmp_path / "old.lexi")
    (corpus,) = read_project(tmp_path / "old.lexi").corpora
    assert [corpus.vocabulary[corpus.word_id(word)] for word in ("Işık", "كِتَاب")] == ["işık", "كِتَاب"]
    assert words(editing.add_documents(corpus, built("Işık"))) == ["işık ve كِتَاب", "işık"]
