import json
from dataclasses import replace

import numpy as np
import pytest

from lexiscope.commands import main
from lexiscope_engine.analysis.change import cloze, saving, series
from lexiscope_engine.analysis.change.corrections import Corrections, DamagedCorrectionsError
from lexiscope_engine.analysis.change.sense_count import by_meaning, shared_fit
from lexiscope_engine.analysis.change.sense_shares import sense_shares, share_over_witnesses
from lexiscope_engine.analysis.change.senses import find_senses, inherited
from lexiscope_engine.analysis.change.slices import slice_corpus, unsliced
from lexiscope_engine.analysis.senses.induction import likeness, mean_cosines, separation, spectral_axes
from lexiscope_engine.compute.arrays import unit_length
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.errors import LexiscopeError, NotEnoughMemoryError
from lexiscope_engine.formats.project import Project, read_project, write_project
from lexiscope_engine.paragraphs.word_senses import about_word_senses
from toy_history import toy_history, toy_texts

HALVES = "1900-1949,1950-1999"


@pytest.fixture(scope="module")
def mouse():
    return find_senses(toy_history(), "mouse")


def late(found):
    return found.uses.corpus.years[found.uses.documents] >= 1950


def again(found, corrections, corpus=None):
    saved = Corrections.from_json(json.loads(json.dumps(corrections.to_json())))
    return find_senses(corpus or found.uses.corpus, found.word, corrections=saved)


def test_a_word_of_two_topics_gets_two_named_senses_and_a_word_of_one_gets_one(mouse):
    assert sorted(
        {word[:4] for word in (*each.stand_ins[:1], *each.collocates)} - {"hors", "lase"} == {topic}
        for each in mouse
        for topic in ("farm", "tech")
    ) == [False, False, True, True]
    assert len(set(zip(mouse.labels.tolist(), late(mouse).tolist(), strict=True))) == 2
    assert [len(find_senses(toy_history(), word)) for word in ("horse", "lawa", "comet")] == [1, 1, 1]


def test_senses_owe_nothing_to_the_dates(mouse):
    corpus = toy_history()
    undated = replace(corpus, documents=tuple(replace(each, year=None) for each in corpus.documents))
    assert find_senses(undated, "mouse").labels.tolist() == mouse.labels.tolist()


def test_undated_documents_are_background_to_enough_dated_uses(monkeypatch):
    monkeypatch.setattr("lexiscope_engine.analysis.change.word_uses._FEWEST_DATED", 20)
    corpus = toy_history()
    documents = (replace(each, year=each.year if each.year < 1950 else None) for each in corpus.documents)
    found = find_senses(replace(corpus, documents=tuple(documents)), "mouse")
    assert (len(found), len(found.labels)) == (1, corpus.counts[corpus.word_id("mouse")])


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_as_many_clusters_are_found_as_were_planted(count):
    random = np.random.default_rng(count)
    truth = random.integers(count, size=300)
    vectors = unit_length(random.normal(size=(count, 60))[truth] + 1.2 * random.normal(size=(300, 60)))
    labels = by_meaning(vectors, vectors, np.arange(300))
    assert labels.max() + 1 == count == len(set(zip(labels, truth, strict=True)))


def test_clusters_of_one_meaning_are_one_sense():
    random = np.random.default_rng(0)
    vectors = unit_length(np.eye(20)[np.arange(100) % 2] + 0.1 * random.normal(size=(100, 20)))
    assert by_meaning(vectors, vectors, np.arange(100)).max() == 1
    assert by_meaning(vectors, unit_length(1 + random.normal(size=(100, 20))), np.arange(100)).max() == 0


def test_likeness_is_the_cosine_of_the_true_means_however_noisy_the_uses():
    labels, means = np.arange(1200) % 2, np.pad([[1, 0], [0.6, 0.8]], ((0, 0), (0, 400)))
    vectors = means[labels] + np.random.default_rng(0).normal(size=(1200, 402))
    assert likeness(mean_cosines(vectors, labels, np.arange(1200))) == pytest.approx(0.6, abs=0.1)


def test_the_english_network_guesses_alike_for_frames_that_admit_the_same_words():
    frames = (
        "She poured him a cup of hot thing.",
        "The waiter drank a glass of cold thing.",
        "The army laid siege to the thing for a year.",
        "Their troops had besieged the thing for months.",
    )
    corpus = Corpus.of_texts(*frames)
    sentences = cloze.sentences_at(corpus.text, corpus.positions(corpus.word_id("thing")))
    guesses = unit_length(cloze.cloze().guesses(sentences, cloze.gists_of(sentences)))
    assert (guesses @ guesses.T - np.eye(4)).argmax(axis=1).tolist() == [1, 0, 3, 2]


def test_an_english_text_of_a_few_pages_has_its_senses_parted():
    river = "river stream water boat muddy reeds fishing willows flood shore ducks bridge"
    money = "money loan cheque cashier deposit account savings mortgage credit interest funds cash"
    random = np.random.default_rng(0)
    texts = [
        "The {} and the {} of the bank had {} or {}.".format(*random.choice(each.split(), 4, False))
        for each in (river, money) * 30
    ]
    found = find_senses(Corpus.of_texts(*texts), "bank")
    assert found.uses.sense_space.guessed
    assert len(found) == len(set(zip(found.labels.tolist(), [0, 1] * 30, strict=True))) == 2
    assert "small network" in about_word_senses(found, unsliced(found.uses.corpus))


def test_stand_ins_are_shared_as_far_as_the_same_words_fit_both_senses():
    first, second = np.repeat([0.8, 0.2], 5), np.repeat([0.1, 0.4], 5)
    assert shared_fit(first, second) == pytest.approx(0.25)
    assert shared_fit(first, first / 2) == pytest.approx(1)


def test_the_graph_of_nearest_uses_parts_two_rings_that_no_centres_can():
    angles, ring = np.linspace(0, 2 * np.pi, 60, endpoint=False), np.arange(60) % 2
    vectors = unit_length(np.column_stack([np.cos(angles), np.sin(angles), np.where(ring, 9, 0)]))
    places = unit_length(spectral_axes(vectors, 2))
    assert ((places @ places[0] > 0.7) == (ring == 0)).all()


def test_clusters_that_are_single_documents_are_no_senses():
    labels = np.arange(100) // 50
    vectors = np.eye(2)[labels]
    assert np.isnan(mean_cosines(vectors, labels, labels)).all()
    assert separation(mean_cosines(vectors, labels, np.arange(100)), 100) == pytest.approx(1 - 100**-0.75)


def test_shares_add_up_to_the_counts_of_each_slice(mouse):
    slicing = slice_corpus(toy_history(), "1900-1969,1970-1999")
    rows, word = sense_shares(mouse, slicing), toy_history().word_id("mouse")
    for part in slicing.slices:
        here = [row for row in rows if row.slice == part.name]
        assert sum(row.uses for row in here) == part.counts[word]
        assert sum(row.share for row in here) == pytest.approx(1)
        assert all(row.low <= row.share + 1e-9 and row.share <= row.high + 1e-9 for row in here)


@pytest.mark.parametrize(("witnesses", "share"), [(8, 0.5), (30, 0.5), (30, 0.15)])
def test_intervals_cover_the_truth_when_witnesses_differ(witnesses, share):
    random, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        sizes = np.ceil(random.lognormal(2, 1, witnesses))
        counts = random.binomial(sizes.astype(int), random.beta(3 * share, 3 * (1 - share), witnesses))
        _, low, high = share_over_witnesses(counts.astype(float), sizes)
        covered += low <= share <= high
    assert 920 <= covered <= 990


def test_renaming_and_merging_move_no_use_and_splitting_parts_them_again(mouse):
    named = again(mouse, mouse.renamed(2, " small  animal "))
    assert (named.senses[1].name, named.labels.tolist()) == ("small animal", mouse.labels.tolist())
    merged = again(named, named.merged(2, 1))
    assert [(each.name, each.uses) for each in merged] == [("small animal", len(mouse.labels))]
    split = again(merged, merged.split(1))
    assert split.labels.tolist() == mouse.labels.tolist()
    told = about_word_senses(split, slice_corpus(toy_history(), HALVES))
    assert "merged “small animal” into" in told
    assert "split “small animal” in two" in told


def test_a_moved_sentence_stays_and_a_seeded_sense_gathers_its_like(mouse):
    use = int(np.flatnonzero(mouse.labels == 1)[0])
    moved = again(mouse, mouse.moved([use], 2))
    assert (moved.labels[use], np.flatnonzero(moved.placed).tolist()) == (2, [use])
    one = again(mouse, mouse.merged(2, 1))
    one = again(one, replace(one.corrections, owners=(0,), clusters=(tuple(one.corrections.keys),)))
    seeded = again(one, one.seeded(np.flatnonzero(late(one))[:3].tolist(), "device"))
    assert seeded.senses[1].name == "device"
    assert ((seeded.labels == 2) == late(seeded)).all()


def test_corrections_outlive_an_edit_and_pass_to_a_subcorpus_but_not_to_other_texts(mouse):
    corrections = mouse.renamed(int(mouse.labels[-1]), "device")
    edited = Corpus.build("Edited", [(each, f"Lawa lawb. {text}") for each, text in toy_texts()[::-2]])
    found = again(mouse, corrections, edited)
    assert {found.senses[each - 1].name for each in found.labels[late(found)]} == {"device"}
    assert inherited(toy_history().select(range(60, 80)), "mouse", [corrections]) == corrections
    assert inherited(Corpus.of_texts("A mouse ran."), "mouse", [corrections]) is None


def test_what_cannot_be_corrected_is_explained(mouse):
    lone = find_senses(Corpus.of_texts("Un rato correu."), "rato")
    for wrong, cause in (
        (lambda: lone.split(1), "too few"),
        (lambda: mouse.merged(1, 1), "itself"),
        (lambda: mouse.renamed(3, "x"), "no sense 3"),
        (lambda: mouse.moved([], 1), "Choose one or more"),
    ):
        with pytest.raises(LexiscopeError, match=cause):
            wrong()
    with pytest.raises(DamagedCorrectionsError):
        Corrections.from_json(mouse.corrections.to_json() | {"owners": [0, 5]})


def test_the_command_prints_shares_and_uses(mouse, tmp_path, capsys):
    rows = [f"{each.year},{text}" for each, text in toy_texts()]
    (path := tmp_path / "century.csv").write_text("\n".join(["year,text", *rows]), "utf-8")
    assert main(["senses", str(path), "--words", "mouse,horse", "--slices", HALVES]) == 0
    header, *rows = (line.split("\t") for line in capsys.readouterr().out.splitlines())
    assert header[:6] == ["word", "sense", "stand-ins", "slice", "uses", "share"]
    assert [(row[0], round(float(row[5]))) for row in rows[4:]] == [("horse", 1)] * 2
    assert sorted(int(row[4]) for row in rows[:4]) == [0, 0, *sorted(each.uses for each in mouse)]
    assert main(["senses", str(path), "--words", "mouse", "--uses"]) == 0
    header, *rows = (line.split("\t") for line in capsys.readouterr().out.splitlines())
    assert header[:4] == ["word", "sense", "document", "text"]
    assert [int(row[1]) for row in rows] == mouse.labels.tolist()


def test_a_saved_ranking_comes_back_only_for_the_same_text_slices_and_method(tmp_path, monkeypatch):
    kept, path = {}, tmp_path / "century.lexi"
    ranking = saving.kept_ranking(slice_corpus(toy_history(), HALVES), kept)
    write_project(Project([toy_history()], results={toy_history(): kept}), path)

    def reopened(periods=HALVES, change=lambda corpus, kept: corpus):
        project = read_project(path)
        kept = dict(project.results[project.corpora[0]])
        return saving.kept_ranking(slice_corpus(change(project.corpora[0], kept), periods), kept)

    def computed(*_):
        raise InterruptedError

    def edited(corpus, kept):
        return replace(corpus, text=replace(corpus.text, tokens=np.roll(corpus.text.tokens, 1)))

    def damaged(corpus, kept):
        rows, *others = kept["use vectors"].arrays
        kept["use vectors"] = kept["use vectors"]._replace(arrays=[rows + np.uint16(9999), *others])
        return corpus

    monkeypatch.setattr(saving, "rank_change", computed)
    monkeypatch.setattr("lexiscope_engine.analysis.change.use_vectors._learn", computed)
    assert repr(list(reopened())) == repr(list(ranking))
    for other in ({"periods": "1900-1959,1960-1999"}, {"change": edited}, {"change": damaged}):
        with pytest.raises(InterruptedError):
            reopened(**other)
    monkeypatch.setattr(saving, "_method", lambda: "another version")
    with pytest.raises(InterruptedError):
        reopened()


def test_a_sense_that_is_one_phrase_is_named_by_it():
    texts = [(each, text.replace("horse", "farmz of horse")) for each, text in toy_texts()]
    assert [each.name for each in find_senses(Corpus.build("Phrases", texts), "horse")] == ["farmz of horse"]


def test_running_out_of_memory_in_a_small_slice_is_an_error_and_no_gap(monkeypatch):
    def short_of_memory(part, *arguments, **settings):
        raise NotEnoughMemoryError("There is not enough memory.") if part.size < 9000 else AssertionError

    monkeypatch.setattr(series, "train", short_of_memory)
    with pytest.raises(NotEnoughMemoryError):
        series.train_series(slice_corpus(toy_history(), "1900-1909,1910-1949,1950-1999"))
