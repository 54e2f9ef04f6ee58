"""A lesson as a web page, and as a project of its own."""

import base64
import json
import re
import sys
import tomllib
import zlib
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from PySide6.QtGui import QImage
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from browser import chromium, set_screen
from lexiscope.commands import main
from lexiscope.lessons.lesson import Lesson, Scene, Step, keep_lesson, own_lessons
from lexiscope.state.workspace import Workspace
from lexiscope.views import PAGES, SCENE_PAGES
from lexiscope.widgets.web.credits import credits
from lexiscope.widgets.web.page import Exhibit, Frame, Section, WebPage, write_page
from lexiscope.widgets.web.pieces import Photo
from lexiscope_engine.analysis.analogies.analogy import analogy
from lexiscope_engine.analysis.words.neighbours import neighbours
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.project import Project, read_project, write_project
from lexiscope_engine.formats.vectors.english import english
from lexiscope_engine.progress import SILENT
from lexiscope_engine.text.vocabulary import Vocabulary
from lexiscope_resources import FOLDER

SELECT_ALL = (Keys.COMMAND if sys.platform == "darwin" else Keys.CONTROL) + "a" + Keys.NULL
MARKUP = "</script><img/src=x/onerror=\"document.title='run'\">"


def random_model(size, dimensions=20):
    words = ["king", "man", "woman", "<b>'\"&amp;", "Ωμέγα", *(f"w{n}" for n in range(size - 5))]
    matrix = np.random.default_rng(0).normal(size=(size, dimensions)).astype(np.float32)
    return Embedding(Vocabulary(words), matrix, "toy <u>")


def figures_of(path):
    packed = re.search(r'id="figures">(.*?)<', path.read_text("utf-8"))[1]
    return json.loads(zlib.decompress(base64.b64decode(packed)))


def toy_lesson(model):
    loaded = {"model": model.name, "loaded": True}
    table = {"words": ["tea", "<i>x"], "columns": ["hot", "cold"], "cells": [["8", "2"], ["2", "8"]]}
    worked = {"measure": "pmi", "edits": {"words": table}}
    return Lesson(
        f"Week {MARKUP}",
        (
            Scene(
                f"Asked {MARKUP}",
                f"Said {MARKUP} $x^2$ and $\\text{{{MARKUP}}}$",
                question="Where is it?",
                state={"view": "map", "word": "king", "settings": {"layout": "pca"}} | loaded,
                parts=[],
                steps=(Step("Over here.", parts=["Map of words"], answer=True),),
            ),
            Scene("Sums", state={"view": "analogy", "settings": {"formula": "king - man + woman"}} | loaded),
            Scene("Cells", state={"view": "worksheet", "settings": worked}, parts=["Worked table"]),
            Scene(
                "Training",
                state={"view": "learning", "settings": {"text": "a b c.", "epochs": 1, "network": True}},
                parts=["Training text", "Network", "Steps"],
            ),
        ),
    )


def test_a_lesson_works_in_a_browser_by_clicks_and_keys(ui, tmp_path):
    model, path = random_model(300), tmp_path / "week.html"
    lesson = toy_lesson(model)
    ui.load(models=[model], view="lessons")
    keep_lesson(ui.workspace, lesson)
    ui.workspace.configure("lessons", lesson=lesson.key)
    ui.settle()
    ui.answering(lambda: ui.click_entry("Share", "Web page…"), "With answers", path, settle=False)
    ui.until(path.exists)

    with chromium() as browser:
        until = WebDriverWait(browser, 30, 0.05).until

        def one(selector):
            return until(lambda _: browser.find_element("css selector", selector))

        def texts(selector):
            script = "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)"
            return browser.execute_script(script, selector)

        def click(selector):
            browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", one(selector))
            ActionChains(browser, 0).click(one(selector)).perform()

        def king():
            script = "return document.querySelector('#scene-1 .label.chosen').style.translate"
            return [float(side.removesuffix("px")) for side in browser.execute_script(script).split()]

        set_screen(browser, 1280, 800)
        browser.get(path.as_uri())
        one("body.live")
        assert browser.title == lesson.title
        assert f"Said {MARKUP}" in one("#scene-1").text
        assert "Over here." not in one("#scene-1").text

        click("#scene-1 .turn .primary")
        assert "Over here." in one("#scene-1").text
        assert one("#scene-1 .label.chosen").get_attribute("data-word") == "king"
        before, view = king(), one("#scene-1 .view")
        ActionChains(browser, 0).drag_and_drop_by_offset(view, 20, 0).perform()
        until(lambda _: king()[0] == pytest.approx(before[0] + 20, abs=1))
        labels = texts("#scene-1 .label")
        view.send_keys("+++")
        until(lambda _: texts("#scene-1 .label") != labels)
        view.send_keys(Keys.HOME)
        one("#scene-1 .view:not(.zoomed)")

        click("#scene-1 .label.chosen")
        until(lambda _: texts("#neighbours th")[:1] == ["Nearest to “king”"])
        one("#word").send_keys(SELECT_ALL, model.vocabulary[3], Keys.ENTER)
        expected = [
            each
            for word, cosine in neighbours(model, model.vocabulary[3])
            for each in (word, f"{cosine:.2f}")
        ]
        until(lambda _: texts("#neighbours td") == expected)
        one("#word").send_keys(SELECT_ALL, "zebra", Keys.ENTER)
        until(lambda _: "“zebra” is not among the 300 words" in one("#neighbours").text)
        click("#close-words")

        set_screen(browser, 360, 700)
        one("#scene-2 [aria-label='Word C']").send_keys(SELECT_ALL, "W7", Keys.ENTER)
        one("#scene-2 .proportion table")
        word, cosine = texts("#scene-2 .proportion tr:not(.muted) td")[:2]
        (best,) = analogy(model, "man", "woman", "w7", 1)
        assert (word, float(cosine)) == (best.word, pytest.approx(best.score, abs=0.01))

        assert texts("#scene-3 tbody th") == ["tea", "<i>x"]
        click("#scene-3 [data-cell='1,0']")  # log2(0.1 / (0.5 × 0.5))
        assert one("#scene-3 .working .equation:last-child").get_attribute("aria-label").endswith("-1.322")

        assert (one("#scene-4 output").text, texts("#scene-4 .passages")[0].split()) == (
            "Step 1 of 5",
            [*"abc"],
        )
        drawn = one("#scene-4 .drawing").get_attribute("innerHTML")
        click("#scene-4 [aria-label='Step forward']")
        assert one("#scene-4 .drawing").get_attribute("innerHTML") != drawn
        one("#scene-4 input").send_keys(Keys.RIGHT)
        assert one("#scene-4 output").text == "Step 3 of 5"

        assert browser.execute_script("return document.documentElement.scrollWidth") == 360
        assert texts("main :is(img, u, i:not(.bar *, .legend *), b:not(.settings *))") == []
        assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
        assert browser.get_log("browser") == []


@pytest.fixture
def term(tmp_path, small, small_svd, small_ppmi, qapp):
    """A project with two models, two word lists and two lessons."""
    state = {"corpus": "Speeches", "model": small_svd.name}
    corpus = replace(small, name="Speeches", credit="")
    models = [replace(model, corpus=corpus) for model in (small_svd, small_ppmi)]
    forces = Scene(
        "Forces",
        question="How alike?",
        state=state | {"view": "list", "settings": {"words": "army navy war"}},
        parts=[],
        steps=(Step("Very much alike.", parts=["Similarities"], answer=True),),
    )
    lines = Scene("Lines", state=state | {"view": "concordance", "word": "navy"})
    workspace = Workspace()
    workspace.load([corpus], models, {})
    workspace.keep("word_lists", "Private", ["secret"])
    keep_lesson(workspace, Lesson("Vectors", (forces, Scene("Angle", state=state | {"view": "angle"}))))
    keep_lesson(workspace, Lesson("Texts", (lines,)))
    write_project(Project([corpus], models, workspace.state()), path := tmp_path / "term.lexi")
    return path


def export(project, lesson, output, *flags):
    return main(["export", str(project), "--lesson", lesson, "-o", str(output), *flags])


def test_a_lesson_alone_leaves_behind_the_texts_and_models_that_it_does_not_show(term, tmp_path, small_svd):
    assert export(term, "Vectors", tmp_path / "alone.lexi") == 0
    alone, workspace = read_project(tmp_path / "alone.lexi"), Workspace()
    workspace.load(alone.corpora, alone.models, alone.state)
    (model,), (lesson,) = alone.models, own_lessons(workspace)
    assert (list(alone.corpora), model.corpus, workspace.view) == ([], None, "lessons")
    assert (lesson.title, list(alone.state["collections"].get("word_lists", {}))) == ("Vectors", [])
    assert export(tmp_path / "alone.lexi", "Vectors", tmp_path / "a.html") == 0
    army, navy = small_svd.unit([small_svd.row("army"), small_svd.row("navy")])
    assert f">{army @ navy:.2f}<" in "".join(figures_of(tmp_path / "a.html")["pieces"])


def test_a_lesson_that_shows_texts_takes_them_and_replaces_work_only_by_force(term, tmp_path, capsys):
    other = tmp_path / "other.lexi"
    other.write_bytes(saved := term.read_bytes())
    assert export(term, "Texts", other) == export(term, "Texts", term, "--force") == 2
    assert other.read_bytes() == term.read_bytes() == saved
    assert export(term, "Texts", other, "--force") == 0
    assert "It holds the texts of “Speeches”, for “Lines”." in capsys.readouterr().err
    assert ([each.name for each in read_project(other).corpora], read_project(other).models) == (
        ["Speeches"],
        [],
    )


def test_a_large_model_keeps_its_common_words_and_those_on_show(tmp_path, qapp, monkeypatch, capsys):
    monkeypatch.setattr("lexiscope.lessons.alone.COMMON_WORDS", 50)
    model, workspace = random_model(2000), Workspace()
    state = {
        "view": "list",
        "model": model.name,
        "loaded": True,
        "settings": {"words": "w900 w901 king"},
    }
    keep_lesson(workspace, Lesson("Sums", (Scene("Sum", state=state, parts=["Similarities"]),)))
    write_project(Project([], [model], workspace.state()), tmp_path / "all.lexi")
    assert export(tmp_path / "all.lexi", "Sums", tmp_path / "a.lexi") == 0
    (kept,) = read_project(tmp_path / "a.lexi").models
    assert set(kept.vocabulary) == {*model.vocabulary.words[:50], "w900", "w901"}
    assert f"{len(kept)} of the 2,000 words" in capsys.readouterr().err
    assert (kept.vectors([kept.row("w900")]) == model.vectors([model.row("w900")])).all()


def test_a_page_without_answers_holds_neither_their_words_nor_their_figures(term, tmp_path):
    path = tmp_path / "a.html"
    assert export(term, "Vectors", path, "--no-answers") == 0
    page = path.read_text("utf-8") + "".join(figures_of(path)["pieces"])
    assert ("How alike?" in page, "Very much alike" in page, "navy" in page) == (True, False, False)


def test_a_page_that_is_too_large_is_shrunk_and_says_what_was_cut(tmp_path, qapp):
    noise = np.random.default_rng(0).integers(0, 256, (900, 1200, 4), np.uint8)
    photo = Photo(QImage(noise.data, 1200, 900, QImage.Format.Format_RGB32))
    page = WebPage("Big", [Section("One", [Exhibit([Frame([photo])], model=random_model(3000, 200))])])
    path = tmp_path / "a.html"
    assert write_page(page, path, SILENT) == []
    pictures, vectors = write_page(page, path, SILENT, most=800_000)
    assert 700_000 < path.stat().st_size < 800_000
    assert (pictures.startswith("Pictures were shrunk"), vectors.startswith("Typed analogies")) == (
        True,
        True,
    )
    assert pictures in path.read_text("utf-8")
    with pytest.raises(LexiscopeError, match="Split the lesson"):
        write_page(page, tmp_path / "b.html", SILENT, most=30_000)
    assert list(tmp_path.iterdir()) == [path]


def test_a_map_is_exported_with_its_points_its_model_and_a_credit(ui, tmp_path, small, small_svd):
    corpus = replace(small, credit="Gathered by <us>")
    ui.load([corpus], [replace(small_svd, corpus=corpus)], scope="top:200", layout="pca")
    ui.export(path := tmp_path / "map.html")
    ui.until(path.exists)
    drawn = json.loads(unescape(re.search("data-map='(.*)'", figures_of(path)["pieces"][0])[1]))
    points = np.transpose(drawn["points"]) * drawn["step"] + drawn["low"]
    shown = ui.find("Map of words")
    assert drawn["labels"] == list(shown.picture.labels)
    assert points == pytest.approx(shown.points, abs=1e-3)
    assert f'"vectors":{len(small_svd)},' in path.read_text("utf-8")
    assert "Gathered by &lt;us&gt;" in path.read_text("utf-8")


def test_english_is_credited_with_its_licence_and_that_of_wordnet():
    vectors, notice = credits("map", english(), None)
    assert ("ShareAlike 4.0" in vectors, "Wikipedia" in vectors, "Princeton" in notice) == (True, True, True)


def test_credits_are_kept_under_views_that_exist():
    known = tomllib.loads((FOLDER / "web" / "credits.toml").read_text("utf-8"))
    assert set(known["views"]) <= set(PAGES | SCENE_PAGES)
