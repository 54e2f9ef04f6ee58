"""Lessons on paper: handouts, and scenes drawn by the `export` command."""

import csv
import os
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pypdfium2
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage

from drawn import pdf_text
from lexiscope.commands import main
from lexiscope.lessons import sharing
from lexiscope.lessons.lesson import Lesson, Scene, Step, built_in_lessons, keep_lesson
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.theme import DARK, LIGHT, theme
from lexiscope_engine.formats.project import Project, write_project

WEIGHTING = "built-in/Weighting the counts"


def test_a_handout_has_every_scenes_words_and_figures_on_white(ui, tmp_path, monkeypatch, request):
    monkeypatch.setattr(sharing, "ask_where_to_save", lambda *_: tmp_path / "handout.pdf")
    request.addfinalizer(lambda: theme.apply(LIGHT))
    theme.apply(DARK)
    ui.load(view="lessons", lesson=WEIGHTING)
    ui.settle()
    QTimer.singleShot(0, lambda: ui.click(ui.find("With answers", ui.dialog)))
    ui.click_entry("Share", "PDF handout…")
    ui.pause(0.05)
    ui.click(ui.find("Cancel", ui.dialog))
    assert (list(tmp_path.iterdir()), theme.colours) == ([], DARK)

    QTimer.singleShot(0, lambda: ui.click(ui.find("With answers", ui.dialog)))
    ui.click_entry("Share", "PDF handout…")
    ui.until((tmp_path / "handout.pdf").exists)
    text = pdf_text(tmp_path / "handout.pdf")
    for scene in built_in_lessons()[3].scenes:
        assert scene.title in text
        assert scene.task.replace("*", "") in text
    assert all(figure in text for figure in ("1.57", "0.0083", "0.3399", "5.51"))
    with pypdfium2.PdfDocument(tmp_path / "handout.pdf") as document:
        assert document[0].render(0.3).to_numpy().mean() > 230
    assert theme.colours is DARK


@pytest.fixture
def homework(tmp_path, qapp, monkeypatch, small, small_svd):
    monkeypatch.setenv("QT_QPA_PLATFORM", qapp.platformName())
    workspace = Workspace()
    edited = {"words": ["a", "=b"], "columns": ["x", "y"], "cells": [["3", "4"], ["4", "3"]]}
    cosines = {"view": "worksheet", "settings": {"measure": "cosine", "edits": {"words": edited}}}
    words = {
        "view": "list",
        "settings": {"words": "army navy"},
        "corpus": small.name,
        "model": small_svd.name,
    }
    scenes = (
        Scene("Answer", "My <i>own</i> table", state=cosines),
        Scene("Forces", state=words),
        Scene("Gone", state=words | {"model": "GloVe"}),
        Scene("Arrows", state={"view": "angle"}),
    )
    keep_lesson(workspace, Lesson("Week 1", scenes))
    keep_lesson(workspace, Lesson("Week 2", (replace(scenes[0], title="Arrows"),)))
    write_project(Project([small], [small_svd], workspace.state()), tmp_path / "ada.lexi")
    return tmp_path / "ada.lexi"


def test_export_draws_a_scene_without_a_display(homework, tmp_path):
    blind = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [
        sys.executable,
        "-m",
        "lexiscope",
        "export",
        homework,
        "--scene",
        "Answer",
        "-o",
        tmp_path / "a.pdf",
    ]
    assert subprocess.run(command, env=blind, capture_output=True, check=True).stdout == b""
    text = pdf_text(tmp_path / "a.pdf")
    assert "My <i>own</i> table" in text
    assert "0.9600" in text


def test_export_writes_pictures_tables_and_handouts(homework, tmp_path, small_svd):
    def export(name, *what):
        assert main(["export", str(homework), *what, "-o", str(tmp_path / name)]) == 0
        return tmp_path / name

    with export("a.csv", "--scene", "answer").open(encoding="utf-8-sig") as file:
        header, first, _ = csv.reader(file)
    assert not header[2].startswith("=")
    assert float(first[2]) == pytest.approx(0.96)
    army, navy = small_svd.unit([small_svd.row("army"), small_svd.row("navy")])
    drawing = ElementTree.parse(export("a.svg", "--scene", "Forces"))
    assert f"{army @ navy:.2f}" in "".join(drawing.getroot().itertext())
    assert QImage(str(export("a.png", "--scene", "Week 1/Arrows"))).width() > 2000
    assert "Week 2" in pdf_text(export("a.pdf", "--lesson", "week 2"))


@pytest.mark.parametrize(
    ("scene", "output", "gist"),
    [
        ("Answr", "out.png", "Choose from “Answer”"),
        ("Arrows", "out.png", "“Week 1/Arrows”, “Week 2/Arrows”"),
        ("Gone", "out.png", "no longer in the library"),
        ("Week 1/Arrows", "out.csv", "shows no table"),
        ("Answer", "out.gif", "ends in .png"),
    ],
)
def test_export_refuses_in_one_line_and_leaves_no_file(homework, tmp_path, capsys, scene, output, gist):
    assert main(["export", str(homework), "--scene", scene, "-o", str(tmp_path / output)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert gist in line
    assert list(tmp_path.iterdir()) == [homework]


def test_a_handout_holds_back_its_answers_if_asked_and_never_cuts_a_table(tmp_path, qapp, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", qapp.platformName())
    words, columns = [f"row{n}x" for n in range(45)], [f"col{n}x" for n in range(12)]
    table = {"words": words, "columns": columns, "cells": [["1000"] * 12] * 45}
    counts = {"view": "worksheet", "settings": {"edits": {"words": table}}}
    senses = {"view": "wordnet", "word": "hold"}
    scenes = (
        Scene(
            "Quiz",
            question="Which?",
            state=counts,
            parts=[],
            steps=(Step("Forty-two", parts=["Table of counts"], answer=True),),
        ),
        Scene("Senses", state=senses, parts=["Senses"]),
    )
    workspace = Workspace()
    keep_lesson(workspace, Lesson("Quiz", scenes))
    write_project(Project([], [], workspace.state()), tmp_path / "quiz.lexi")

    def printed(*flags):
        assert (
            main(
                [
                    "export",
                    str(tmp_path / "quiz.lexi"),
                    "--lesson",
                    "Quiz",
                    "-o",
                    str(tmp_path / "q.pdf"),
                    *flags,
                ]
            )
            == 0
        )
        return pdf_text(tmp_path / "q.pdf")

    whole, asked = printed(), printed("--no-answers")
    assert [each for each in ("Which?", "Forty-two", *words, *columns) if each not in whole] == []
    assert whole.count("verb") >= 30
    assert "Which?" in asked
    assert "Forty-two" not in asked
    assert "row0x" not in asked
