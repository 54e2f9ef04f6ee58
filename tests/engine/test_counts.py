import gc
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, random_array

from lexiscope_engine.compute.svd import truncated_svd
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.counts import counting, weighting
from lexiscope_engine.counts.counting import (
    document_counts,
    ids_in_order,
    word_count_pieces,
    word_counts,
    word_totals,
)
from lexiscope_engine.counts.table import Counts, stack
from lexiscope_engine.progress import SILENT, Progress

sentences = st.lists(st.sampled_from(["ant", "bee", "cat", "dog", "elk", "fox"]), min_size=1, max_size=9)
documents = st.lists(st.lists(sentences, max_size=4), min_size=1, max_size=4).filter(any)


@st.composite
def selections(draw):
    """A corpus with some documents left out or repeated, and those documents as lists of sentences."""
    texts = draw(documents)
    chosen = draw(st.lists(st.integers(0, len(texts) - 1), min_size=1, max_size=5))
    corpus = Corpus.of_texts(*("\n\n".join(" ".join(words) for words in text) for text in texts))
    return corpus.select(chosen), [texts[number] for number in chosen]


def by_hand(texts, rows, columns, window, weight=lambda distance: 1):
    table = np.zeros((len(rows), len(columns)))
    for sentence in (sentence for text in texts for sentence in text):
        for i, word in enumerate(sentence):
            for j, context in enumerate(sentence):
                if 0 < abs(i - j) <= window and word in rows and context in columns:
                    table[rows.index(word), columns.index(context)] += weight(abs(i - j))
    return table


@given(selections(), st.integers(1, 10), st.integers(1, 4))
def test_word_counts_are_those_of_a_plain_loop(selection, window, min_count):
    corpus, texts = selection
    counts = word_counts(corpus, window, min_count)
    expected = by_hand(texts, counts.words.words, counts.columns, window)
    assert np.array_equal(counts.matrix.toarray(), expected)
    assert np.array_equal(counts.row_totals, expected.sum(axis=1))
    assert counts.matrix.has_canonical_format


@given(selections(), st.integers(1, 10), st.integers(1, 4))
def test_chosen_rows_come_with_the_totals_of_the_whole_table(selection, window, min_count):
    corpus, texts = selection
    some = word_counts(corpus, window, min_count, word_ids=[len(corpus.vocabulary) - 1, 0])
    assert np.array_equal(
        some.matrix[[1]].toarray(), by_hand(texts, some.words.words[1:], some.columns, window)
    )
    assert np.array_equal(some.column_totals, word_counts(corpus, window, min_count).column_totals)


@given(selections())
def test_harmonic_counts_fall_with_distance(selection):
    corpus, texts = selection
    words, columns = corpus.frequent(1)
    table = stack(word_count_pieces(corpus, 4, columns, ids_in_order(columns), SILENT, harmonic=True))
    assert np.allclose(
        table.toarray(), by_hand(texts, words.words, words.words, 4, lambda distance: 1 / distance)
    )


@given(selections())
def test_document_counts_have_a_column_for_each_selected_document(selection):
    corpus, texts = selection
    counts = document_counts(corpus)
    expected = [[sum(sentence.count(word) for sentence in text) for text in texts] for word in counts.words]
    assert counts.matrix.toarray().tolist() == expected
    assert counts.columns == tuple(f"Text {number + 1}" for number in corpus.selection)


def test_passages_cut_documents_evenly_and_never_join_two():
    corpus = Corpus.of_texts("ant ant ant bee bee bee bee", "ant", "bee bee").select([1, 0])
    counts = document_counts(corpus, passage=3)
    assert counts.columns == ("Text 2", "Text 1, part 1", "Text 1, part 2")
    assert dict(zip(counts.words, counts.matrix.toarray().tolist(), strict=True)) == {
        "ant": [1, 3, 0],
        "bee": [0, 0, 4],
    }


def test_counts_do_not_depend_on_how_the_work_is_cut(small, monkeypatch):
    whole = word_counts(small.select(small.selection), 3, 20, Progress(threads=1))
    monkeypatch.setattr(counting, "_TOKENS_A_PIECE", 5000)
    in_pieces = word_counts(small.select(small.selection), 3, 20, Progress(threads=3))
    assert (whole.matrix != in_pieces.matrix).nnz == 0
    assert (whole.matrix != whole.matrix.T).nnz == 0


def test_the_latest_table_is_reused_but_does_not_outlive_its_corpus():
    corpus = Corpus.of_texts("ant bee cat")
    table = weakref.ref(word_counts(corpus, 2))
    assert word_counts(corpus, 2) is table()
    del corpus
    gc.collect(0)
    assert table() is None


tables = st.lists(st.lists(st.integers(0, 30), min_size=4, max_size=4), min_size=3, max_size=3)


@given(tables, st.sampled_from([1.0, 0.75, 0.0]), st.sampled_from([1, 2]))
def test_ppmi_is_the_formula_in_every_cell(values, smoothing, shift):
    table, values = Counts.of_table(values, "abc", "wxyz"), np.array(values, float)
    contexts = np.where(values.sum(axis=0) > 0, values.sum(axis=0) ** smoothing, 0)
    expected = np.zeros_like(values)
    for row, column in zip(*values.nonzero(), strict=True):
        ratio = values[row, column] / values[row].sum() / (contexts[column] / contexts.sum())
        expected[row, column] = max(0, np.log2(ratio / shift))
    assert np.allclose(weighting.ppmi(table, smoothing, shift).toarray(), expected)


@given(tables)
def test_a_part_of_a_table_weighs_the_same_as_the_whole_and_never_gives_nan(values):
    table = Counts.of_table(values, "abc", "wxyz")
    for weigh in (
        weighting.joint_probabilities,
        weighting.conditional_probabilities,
        lambda counts: weighting.pmi(counts, 0.75),
        lambda counts: weighting.ppmi(counts, 0.75).toarray(),
        lambda counts: weighting.tfidf(counts).toarray(),
    ):
        assert np.array_equal(weigh(table.part([2, 0], [3, 1])), weigh(table)[[2, 0]][:, [3, 1]])


def test_tfidf_offers_both_formulas_and_outside_document_frequencies():
    table = Counts.of_table([[9, 0], [100, 1]], "ab", "xy")
    assert np.allclose(weighting.tfidf(table).toarray(), [[np.log10(2), 0], [0, 0]])
    other = weighting.tfidf(table, "1 + log10(count)", df=[100, 10], documents=100)
    assert np.allclose(other.toarray(), [[0, 0], [3, 1]])


@pytest.mark.parametrize("shape", [(300, 200), (200, 7), (7, 200)])
def test_the_truncated_svd_agrees_with_lapack(shape):
    scattered = random_array(shape, density=0.3, rng=0).toarray() / np.arange(1, shape[1] + 1)
    left, singular_values = truncated_svd(csr_array(scattered.astype(np.float32)), 10)
    exact_left, exact, _ = np.linalg.svd(scattered, full_matrices=False)
    assert np.allclose(singular_values, exact[:10], rtol=1e-4)
    assert np.allclose(np.abs((left * exact_left[:, :10]).sum(axis=0)), 1, atol=1e-3)


def test_the_truncated_svd_stops_at_the_rank():
    twice = np.tile(np.random.default_rng(0).random((3, 40), np.float32), (10, 1))
    assert len(truncated_svd(csr_array(twice), 10)[1]) == 3


@pytest.mark.parametrize("harmonic", [False, True])
def test_ppmi_made_in_pieces_from_a_partial_index_equals_that_of_the_whole_table(
    small, harmonic, monkeypatch
):
    corpus = small.select([1, 2, 2, 5])
    words, columns = corpus.frequent(3)

    def pieces():
        return word_count_pieces(corpus, 4, columns, ids_in_order(columns), SILENT, harmonic)

    whole = Counts.of_pieces(pieces(), words, words.words)
    monkeypatch.setattr("lexiscope_engine.counts.counting._MOST_TO_INDEX", 0)
    monkeypatch.setattr(counting, "_STEPS_A_CALL", 30)  # So that a common word takes many calls.
    totals = word_totals(corpus, 4, columns, SILENT, harmonic)
    assert totals == pytest.approx(whole.row_totals, abs=1e-9, rel=1e-6)
    streamed = weighting.streamed_ppmi(pieces(), words, totals, 0.75, 2, SILENT)
    assert abs(streamed - weighting.ppmi(whole, 0.75, 2)).max() < 1e-5
