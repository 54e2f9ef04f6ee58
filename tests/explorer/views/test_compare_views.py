import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF

from drawn import centre_of
from lexiscope.views.compare import several
from lexiscope_engine.analysis.compare.evaluation import evaluate
from lexiscope_engine.analysis.words.neighbours import neighbours
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.methods import METHODS, train
from lexiscope_engine.text.vocabulary import Vocabulary

STABLE, ALIKE, SIMLEX, ANALOGIES, OWN = 2, 3, 4, 6, 7


@pytest.fixture
def loaded(small_svd):
    return Embedding(Vocabulary(small_svd.vocabulary.words[:600]), small_svd.matrix[:600], "Loaded")


def test_a_cell_of_a_word_list_leads_to_why_its_words_are_alike(explored):
    ui = explored
    view = ui.open("list")
    ui.type("Words", "army, two, navy, qqqq, three")
    ui.settle()
    assert "qqqq" in view.left_out.text()
    grid = view.heat_map.grid
    cell = grid.rows.index("army"), grid.rows.index("navy")
    ui.click(view.heat_map.viewport(), centre_of(view.heat_map, *cell))
    ui.click("Why?")
    pair = ui.settle()
    assert pair.angle.words == ("army", "navy")
    assert pair.formula.equations[0].latex.endswith(f"{grid.values[cell]:.4g}")

    ui.click_cell(pair.shared, 2)
    ui.settle()
    for shown in pair.sentences.lists:
        assert pair.shared.rows[2][0] in shown.passages[0].text.lower()


def test_a_word_list_names_its_odd_one_out(explored):
    ui, view = explored, explored.open("list")
    ui.type("Words", "million billion treaty dollars")
    assert ui.settle().verdict.text() == "“treaty” is the odd one out."
    assert view.oddness.rows[0].word == "treaty"
    ui.type("Words", "million billion")
    assert not ui.settle().verdict.isVisible()


def test_a_word_too_rare_for_a_vector_is_still_told_apart_by_its_counts(explored, small, small_svd):
    rare = next(word for word in small.vocabulary.words if small_svd.find(word) is None)
    ui = explored
    ui.workspace.show("pair", first="war", second=rare)
    assert ui.settle().panel.message
    ui.click("What tells them apart")
    view = ui.settle()
    assert view.ratios.rows
    assert rare in view.left_out.text()
    assert not view.angle.isVisible()


def test_a_loaded_model_says_what_it_cannot_do(ui, loaded):
    ui.load(models=[loaded], word="power", view="pair")
    view = ui.settle()
    assert "without its texts" in view.about.text()
    assert view.shared.rows
    view = ui.open("models")
    ui.click_cell(view.scores, 0, STABLE)
    assert "without the texts" in ui.settle().stability.message
    assert view.scores.isColumnHidden(ALIKE)
    view.configure(open="agreement")
    assert "two models" in ui.settle().differences.message
    assert not ui.find("Train all methods").isEnabled()


def test_train_all_methods_fills_the_lists_but_asks_before_a_costly_one(explored, small_svd, monkeypatch):
    monkeypatch.setattr(
        several, "METHODS", {name: METHODS[name] for name in ("count", "ppmi", "svd", "softmax")}
    )
    ui = explored
    ui.open("models")
    ui.click("Train all methods")
    ui.click("Train all methods")
    view = ui.settle()
    assert view.lists.titles == ["SVD", "Counts", "PPMI"]
    assert view.lists.result.lists[0] == neighbours(small_svd, "power")
    assert ui.find("Train this too")

    box = view.lists.boxes()[0]
    ui.click(view.lists, (box.center() + QPointF(0, box.height())).toPoint())
    assert ui.workspace.word == neighbours(small_svd, "power")[0].word

    ui.click_cell(ui.settle().scores, 2, ALIKE)
    assert f"agree on {view.scores.rows[2][ALIKE]:.0%}" in ui.settle().agreement.text()
    assert view.words.table()[0][2:] == ["Neighbours in SVD", "Neighbours in PPMI"]


def test_stability_retrains_once_and_then_answers_for_any_word(ui, small):
    ui.load([small], [train(small, "ppmi", min_count=40)], word="army", view="models", runs=3)
    ui.click_cell(ui.settle().scores, 0, STABLE)
    view = ui.settle().stability
    assert view.headline.text().startswith(f"{ui.view.scores.rows[0][STABLE]:.0%}")
    assert "3 times" in view.about.text()
    assert 0 < max(row[3].value for row in view.returns.rows) <= 3
    titles = []
    ui.jobs.changed.connect(lambda job: titles.append(job.title))
    word = view.returns.rows[0][1]
    ui.click_cell(view.returns, 0, 1)
    assert f"“{word}”" in ui.settle().stability.headline.text()
    assert not any(titles)


def test_resampling_that_runs_out_of_memory_midway_says_so(ui, small, small_svd, monkeypatch):
    shown = threading.Event()

    def retrain(model, runs, progress):
        progress.offer([model])
        shown.wait(20)
        raise MemoryError

    monkeypatch.setattr("lexiscope.views.compare.stability.retrain", retrain)
    ui.load([small], [replace(small_svd, seconds=0)], word="army", view="models", open="stability")
    ui.until(lambda: ui.view and ui.view.key == "models" and ui.view.stability.returns.rows)
    shown.set()
    assert "not enough memory" in ui.settle().stability.failure.text()
    assert ui.view.stability.failure.isVisible()


def test_slow_retraining_waits_for_a_click_and_stays_cancelled(ui, small, small_svd):
    ui.load([small], [replace(small_svd, seconds=60)], word="army", view="models", open="stability")
    assert "10 min" in ui.settle().stability.message
    ui.click("Start")
    ui.jobs.cancel(next(job for job in ui.jobs.active if job.shelf))
    assert "10 min" in ui.settle().stability.message


def test_the_scoreboard_compares_on_shared_items_and_opens_a_score(ui, small, small_svd, loaded):
    ui.load([small], [small_svd, loaded], word="power", view="models", open="test")
    view = ui.settle()
    whole, part = view.scores.rows
    assert whole[SIMLEX].value == part[SIMLEX].value
    assert view.scores.table()[1][0][6] > view.scores.table()[1][1][6]
    ui.click("Same items for all")
    assert ui.settle().scores.rows[0][SIMLEX].value == evaluate(small_svd)["simlex999"].score
    assert view.details.plot.isVisible()

    ui.click_cell(view.scores, 0, ANALOGIES)
    ui.settle()
    assert len(view.details.categories.rows) == 15
    assert view.details.misses.rows
    header, rows = view.scores.table()
    first = dict(zip(header, rows[0], strict=True))
    assert first["low"] < first["score"] < first["high"]


def test_a_users_own_test_joins_the_scoreboard_and_the_project(explored, tmp_path):
    ui = explored
    view = ui.open("models")
    (tmp_path / "mine.csv").write_text("army;navy;9\narmy;the;1\ntwo;three;8\nqq;zz;1\n", "utf-8")
    ui.answering(lambda: ui.click("Add a test…"), tmp_path / "mine.csv")
    assert "75%" in view.scores.rows[0][OWN].tip
    assert "3 pairs of mine" in view.details.heading.text()
    assert "mine" in ui.workspace.state()["collections"]["tests"]
    ui.click("Remove this test")
    assert len(ui.settle().scores.rows[0]) == 9
