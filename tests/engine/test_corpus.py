from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from lexiscope_engine.analysis.texts.frequency import frequency
from lexiscope_engine.analysis.words.neighbours import neighbours
from lexiscope_engine.compute.arrays import top
from lexiscope_engine.corpus import Corpus, Document
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import Cancelled, LexiscopeError, UnknownWordError
from lexiscope_engine.methods import train
from lexiscope_engine.progress import Progress
from lexiscope_engine.settings import Settings, setting
from lexiscope_engine.text.vocabulary import Vocabulary


@pytest.fixture
def dated():
    texts = {1900: "Tide and ship. Tide.", 1901: "Ship and quay.", 1903: "Tide and tide and gull."}
    return Corpus.build("Letters", [(Document(str(year), year), text) for year, text in texts.items()])


def test_a_resample_shares_the_text_and_counts_repeats(dated):
    resample = dated.select([1, 1, 2])
    vocabulary, rows = resample.frequent(2)
    assert resample.text is dated.text
    assert resample.size == 11
    assert dict(zip(vocabulary, vocabulary.counts, strict=True)) == {
        "and": 4,
        "tide": 2,
        "ship": 2,
        "quay": 2,
    }
    assert rows[dated.word_id("gull")] == -1
    assert resample.positions(dated.word_id("ship")).tolist() == [4]
    assert resample.sentences.tolist() == [[4, 7], [4, 7], [7, 12]]


def test_a_year_without_text_is_a_gap_and_a_year_without_uses_is_zero(dated):
    found = frequency(dated, "tide")
    assert (found.uses, found.rank, found.documents) == (4, 1, 2)
    np.testing.assert_allclose(found.trend.per_million, [500_000, 0, np.nan, 400_000])


def test_a_missing_word_is_explained_with_near_spellings(dated):
    model = train(dated, "count", min_count=2)
    with pytest.raises(UnknownWordError, match="used once in Letters, and this model needs 2"):
        model.row("quay")
    with pytest.raises(UnknownWordError, match=r"does not occur in Letters\. Near spellings: tide"):
        model.row("tdie")


def test_a_word_is_found_as_typed_before_any_other_case():
    vocabulary = Vocabulary(["Apple", "apple", "New_York", "NEW_YORK", "don't"])
    assert [vocabulary.find(word) for word in ("apple", "APPLE", "new york", "Don’t", "x")] == [
        1,
        0,
        2,
        4,
        None,
    ]
    assert vocabulary.completions("ne") == ["New_York", "NEW_YORK"]


@pytest.mark.parametrize("kind", [np.asarray, csr_array])
def test_neighbours_agree_with_gensim(kind):
    from gensim.models import KeyedVectors

    matrix = np.random.default_rng(1).normal(size=(200, 7)).astype(np.float32)
    words = [f"w{number}" for number in range(200)]
    oracle = KeyedVectors(7)
    oracle.add_vectors(words, matrix)
    found, expected = neighbours(Embedding(Vocabulary(words), kind(matrix)), "w3"), oracle.most_similar("w3")
    assert found == [(word, pytest.approx(cosine, abs=1e-6)) for word, cosine in expected]


@given(st.lists(st.integers(0, 5), max_size=30), st.integers(0, 35))
def test_the_top_scores_are_those_of_a_stable_sort(scores, n):
    assert (
        top(np.array(scores, float), n).tolist() == sorted(range(len(scores)), key=lambda at: -scores[at])[:n]
    )


def test_parts_of_a_job_report_into_the_whole_and_share_its_cancelling():
    steps = []
    whole = Progress(steps.append)
    part = whole.part(0.5, 1).part(0, 0.5)
    part.report("Half of a quarter", 0.5)
    whole.cancel()
    with pytest.raises(Cancelled):
        part.report("Too late")
    assert [step.fraction for step in steps] == [0.625]


@dataclass(frozen=True, kw_only=True)
class Example(Settings):
    learning_rate: float = setting(0.5, "How fast.", within=(0, 1))
    epochs: int = setting(1, "How long.")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"learning_rate": 2}, "Learning rate must be from 0 to 1"),
        ({"learning_rate": float("nan")}, "Learning rate must be from 0 to 1"),
        ({"epochs": 1.5}, "Epochs must be a whole number"),
        ({"speed": 1}, "no setting “speed”"),
    ],
)
def test_a_bad_setting_is_refused_by_name(values, message):
    with pytest.raises(LexiscopeError, match=message):
        Example.from_dict(values)


@pytest.mark.parametrize(
    ("document", "label"),
    [
        (Document("Box 1/To Anna c.1806.docx", metadata={"folder": "Box 1"}), "To Anna c.1806"),
        (Document("level1/ENG1888.xml", metadata={"folder": "level1", "Title": "Elsmere"}), "Elsmere"),
        (Document("a.txt, line 2", metadata={"title": "Elsmere"}, origin="a.txt"), "a.txt, line 2"),
        (Document("1851/12 J.Smith"), "1851/12 J.Smith"),
    ],
)
def test_a_document_goes_by_its_title_or_the_bare_name_of_its_file(document, label):
    assert document.label == label
