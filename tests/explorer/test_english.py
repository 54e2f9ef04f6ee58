import pickle
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import lexiscope_engine as lx
from lexiscope.commands import main
from lexiscope.widgets.toast import Toast
from lexiscope_engine.formats.documents.sample import CREDIT
from lexiscope_engine.formats.vectors.english import English


@pytest.fixture
def sampled(ui, small, small_svd, monkeypatch):
    """A window on a corpus that passes for the sample."""
    monkeypatch.setattr("lexiscope.widgets.toast._SECONDS", 600)  # A slow machine must not miss a toast.
    corpus = replace(small, credit=CREDIT)
    ui.load([corpus], [replace(small_svd, corpus=corpus)], "power")
    ui.workspace.set_modified(False)
    return ui


def said(ui):
    return " ".join(toast.label.text() for toast in ui.window.findChildren(Toast) if toast.isVisible())


def test_a_word_that_the_sample_lacks_goes_to_english_which_is_no_unsaved_work(sampled):
    ui = sampled
    ui.search("army")
    assert (ui.workspace.model.name, said(ui)) == ("SVD", "")
    ui.search("frog")
    assert isinstance(ui.workspace.model, English)
    assert "toad" in [row[0] for row in ui.window.word_panel.neighbours.rows[:3]]
    assert said(ui) == "The sample lacks “frog”, so the model is now english."
    assert not ui.workspace.modified
    ui.click("Back to SVD")
    assert ui.workspace.model.name == "SVD"


def test_a_formula_of_rare_words_goes_to_english_and_stays_with_a_model_chosen_afterwards(sampled):
    ui, model = sampled, sampled.workspace.model
    view = ui.open("analogy")
    ui.type(view.question, "king - man + woman")
    assert ui.settle().panel.result.drawn[0] == "queen"
    assert "come with Lexiscope" in view.paragraph()(lx.Progress())
    ui.workspace.choose(model)
    ui.settle()
    ui.press(view.question, "Return")
    assert ui.workspace.model is model


def test_english_is_only_offered_for_the_users_own_texts(ui, small, small_svd):
    corpus = replace(small, credit="")
    ui.load([corpus], [replace(small_svd, corpus=corpus)], "power")
    ui.search("frog")
    assert ui.workspace.model.name == "SVD"
    ui.click("Look it up in english")
    assert isinstance(ui.workspace.model, English)


def test_one_click_draws_countries_and_capitals_and_an_analogy_leads_to_more_pairs(sampled):
    ui = sampled
    ui.open("pairs")
    ui.click("Countries and capitals")
    found = {each.second for each in ui.settle().panel.result.offsets[5:13]}
    capitals = "lisbon vienna brussels athens tokyo beijing baghdad rome cairo budapest prague copenhagen"
    assert len(found & set(capitals.split())) >= 3
    ui.open("analogy")
    ui.click("king − man + woman")
    ui.settle()
    ui.click("More pairs like these")
    assert ui.settle().question.text() == "man : woman, king : queen"


def test_a_project_refers_to_english_and_does_not_store_it(sampled, tmp_path, capsys):
    ui, path = sampled, tmp_path / "class.lexi"
    ui.search("frog")
    lx.write_project(lx.Project(state=ui.workspace.state()), path)
    assert path.stat().st_size < 5000
    ui.workspace.load([], [], {})
    assert ui.workspace.model is None
    ui.workspace.load([], [], lx.read_project(path).state)
    assert isinstance(ui.workspace.model, English)
    for model in (str(path), "english"):
        main(["neighbours", model, "frog"])
        assert "toad" in capsys.readouterr().out


def test_english_is_scored_beside_a_lone_model_and_whenever_it_is_chosen(sampled):
    view, workspace = sampled.open("models"), sampled.workspace
    assert list(view.chosen_models()) == ["SVD", "english"]
    workspace.add_model(replace(workspace.model, name="Other"))
    assert list(view.chosen_models()) == ["SVD", "Other"]
    sampled.pick("Model", "english")
    assert list(view.chosen_models()) == ["SVD", "Other", "english"]


def test_a_dropped_series_opens_in_change(ui, tmp_path):
    random, words = np.random.default_rng(1), [f"w{n}" for n in range(40)]
    vectors = random.normal(size=(40, 5))
    with zipfile.ZipFile(tmp_path / "sgns.zip", "w") as archive:
        for year in (1900, 1910, 1920):
            vectors[7] *= -1 if year == 1920 else 1
            archive.writestr(f"sgns/{year}-vocab.pkl", pickle.dumps(words))
            with archive.open(f"sgns/{year}-w.npy", "w") as file:
                np.save(file, vectors)
    ui.drop(tmp_path / "sgns.zip")
    ui.until(lambda: ui.dialog is not None and ui.dialog.open_button.isEnabled())
    assert ui.dialog.member.currentText().startswith("All 3 periods")
    ui.click("Open")
    ui.settle()
    assert [model.name for model in ui.workspace.models] == ["1900", "1910", "1920"]
    assert (ui.workspace.view, ui.view.panel.message) == ("change/ranking", "")
