import re
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import lexiscope_engine as lx
from lexiscope.commands import COMMANDS, main
from lexiscope_engine.formats.documents import importing

MANUAL = (Path(__file__).parents[3] / "docs" / "command-line-and-python.md").read_text(encoding="utf-8")
VECTORS = "4 2\nman 1 0\nking 1 1\nwoman -1 0.1\n=qüeen -1 1\n"


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch, small):
    """Runs a command in a folder of small files, with a smaller sample, and returns its rows."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(importing, "sample_corpus", lambda *_: small)
    Path("v.vec").write_text(VECTORS, encoding="utf-8")
    Path("counts.csv").write_text(examples("csv")[0])
    Path("texts").mkdir()
    Path("texts/1900.txt").write_text("The sea is wide. The ship is small.")
    Path("texts/note.txt").write_text("A ship sails the Sea.")

    def run(line, status=0):
        assert main(shlex.split(line)) == status
        out, run.errors = capsys.readouterr()
        return [row.split("\t") for row in out.splitlines()]

    return run


def test_the_manuals_commands_give_the_columns_that_it_promises(run):
    tables = [run(line.removeprefix("$ lexiscope")) for line in examples("console")[0].splitlines()]
    assert [" ".join(table[0][:3]) for table in tables if table] == [
        "document year tokens",
        "word count",
        "word cosine",
        "word score",
        "test score coverage",
        "word computer data",
        "finding documents example",
        "word score verdict",
        "word sense stand-ins",
        "word slice count",
        "word slice count",
        "words concept slice",
    ]
    unnamed = {name for table in tables[8:] if table for name in table[0]} - set(
        re.findall("`(.+?)`", MANUAL)
    )
    assert not unnamed - set(tables[10][0])  # The columns of `change` are on its own page.
    assert [row[0] for row in tables[5][1:]] == ["simlex999", "wordsim353", "analogies"]
    assert run("neighbours union.vec power -n 5") == tables[3]


def test_the_manuals_python_runs(run, capsys):
    exec("\n".join(examples("python")), {})
    printed = capsys.readouterr().out
    assert printed.count("cosine=") == 5
    assert lx.read_project("early.lexi").models[0].sparse
    assert all(getattr(lx, name) for name in dir(lx))


def test_the_manual_lists_every_command_and_python_name():
    assert [name for name in COMMANDS if f"| `{name}" not in MANUAL] == []
    assert [name for name in dir(lx) if not re.search(rf"[`(]{name}\b", MANUAL)] == []


def test_corpus_lists_documents_or_words(run):
    assert [row[1:] for row in run("corpus texts")[1:]] == [
        ["1900", "8", "1900", "file name"],
        ["", "5", "", ""],
    ]
    assert run("corpus texts --words")[1] == ["the", "3"]
    assert ["Sea", "1"] in run("corpus texts --words --no-lower-case")


def test_neighbours_and_analogies_are_printed_as_plain_tsv(run):
    assert run("neighbours v.vec man -n 1") == [["word", "cosine"], ["king", "0.707107"]]
    assert [row[0] for row in run("analogy v.vec man king woman")] == ["word", "=qüeen"]


def test_training_keeps_the_flags_and_says_which_it_ignored(run):
    assert run("train texts --method ppmi --window 2 --dimensions 9 --threads 1 -o m.lexi") == []
    assert "no use for --dimensions" in run.errors
    assert lx.read_project("m.lexi").models[0].recipe.window == 2


def test_a_project_answers_with_the_model_on_show_or_the_one_named(run):
    whole, part = replace(lx.read_vectors("v.vec"), name="Whole"), lx.read_vectors("v.vec", 2)
    lx.write_project(lx.Project([], [whole, part], {"scene": {"model": "Whole", "loaded": True}}), "p.lexi")
    assert (len(run("neighbours p.lexi man")), len(run("neighbours p.lexi man --model v"))) == (4, 2)
    run("neighbours p.lexi man --model other", status=2)
    assert "Whole, v" in run.errors


def test_table_gives_the_textbooks_ppmi_however_the_counts_were_typed(run):
    clean = run("table counts.csv --weight ppmi")
    assert [float(cell) for cell in clean[1][1:]] == pytest.approx([0, 0, 0, 4.38, 3.30], abs=0.005)
    typed = (
        examples("csv")[0]
        .replace(",", ";")
        .replace(";0", ";")
        .replace("1670", "1.670")
        .replace("3325", "3 325")
    )
    Path("typed.csv").write_text(f"My counts\n\n{typed}", encoding="utf-16")
    assert run("table typed.csv --weight ppmi") == clean


def test_table_leaves_out_totals_and_finds_the_column_of_words(run):
    Path("plain.csv").write_text("word,a,b\nsea,3,0\nall,1,2\n")
    Path("margins.csv").write_text("a,word,b,Total\n3,sea,0,3\n1,all,2,3\n4,Total,2,6\n")
    assert run("table margins.csv --weight tfidf") == run("table plain.csv --weight tfidf")


def test_table_gives_the_textbooks_tfidf_for_part_of_a_collection(run):
    Path("plays.csv").write_text(",AYLI,TN,JC,HV,df\nbattle,1,0,7,13,21\ngood,114,80,62,89,37\n")
    battle = run("table plays.csv --weight tfidf --documents 37")[1]
    assert [float(cell) for cell in battle[1:]] == pytest.approx([0.074, 0, 0.22, 0.28], abs=0.005)
    assert run("table plays.csv --weight tfidf")[1][1] == "0.029173"  # log10(2) × log10(5 / 4)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("neighbors v.vec man", "no command or file called “neighbors”"),
        ("neighbours v.vec kong", "“kong” is not among .* king"),
        ("neighbours v.vec man -n 0", "1 or more"),
        ("neighbours missing.vec man", "missing.vec cannot be opened"),
        ("evaluate counts.csv", "not a vector file"),
        ("corpus missing", "missing"),
        ("train texts --method svd", "required: -o"),
        ("train texts --method svd --window 0 -o m.vec", "Window must be from"),
        ("train texts --method svd -o m.xyz", "names no format"),
        ("train texts --method svd -o missing/m.vec", "folder that exists"),
        ("train texts/note.txt --method count -o texts/note.txt", "also the input"),
        ("table texts/note.txt --weight ppmi", "holds no counts"),
        ("table counts.csv --weight tfidf --documents 5", "last column"),
    ],
)
def test_bad_input_exits_with_one_line_and_changes_no_file(run, tmp_path, line, cause):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = files()
    assert run(line, status=2) == []
    assert re.fullmatch(f".*{cause}.*\n", run.errors)
    assert files() == before


def test_a_query_loads_no_window_or_compiler_and_prints_utf8_in_any_locale(run, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    command = [sys.executable, "-X", "importtime", "-m", "lexiscope", "neighbours", "v.vec", "woman"]
    result = subprocess.run(command, capture_output=True, check=True)
    assert result.stdout.decode().startswith("word\tcosine\n=qüeen\t")
    assert not re.search(rb"PySide6|numba|torch|sklearn", result.stderr)


def test_weighting_a_table_loads_no_compiler(run):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "lexiscope",
        "table",
        "counts.csv",
        "--weight",
        "ppmi",
    ]
    assert not re.search(rb"PySide6|numba", subprocess.run(command, capture_output=True, check=True).stderr)


def test_training_stops_at_once_if_its_words_would_replace_another_file(run):
    Path("m_metadata.tsv").write_text("file\tyear\n")
    run("train missing --method svd -o m.tsv", status=2)
    assert "would replace m_metadata.tsv" in run.errors


def test_the_window_opens_without_the_slow_libraries():
    code = "import sys, lexiscope.app, lexiscope.views.map.map; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "scipy.sparse", "torch", "sklearn"}.intersection(loaded)


def test_where_keeps_only_some_documents_of_any_source(run):
    assert [row[0] for row in run("corpus texts --where date!=1900")] == ["document", "note.txt"]
    assert len(run("corpus texts --where date=..1950 --where document=1900.txt --words")) == 1 + 6
    run("train texts --where date=1900 --method count --min-count 1 -o m.lexi")
    assert b"sails" not in Path("m.lexi").read_bytes()
    assert "whose date is in 1900" in lx.methods_paragraph(lx.read_project("m.lexi").models[0])
    run("corpus texts --where party=Whig", status=2)
    assert "no “party”" in run.errors


def test_the_health_check_is_a_table_on_request_and_notices_otherwise(run):
    assert run("corpus texts --check") == [["finding", "documents", "example"]]
    Path("texts/same.txt").write_text("A ship sails the sea!")
    assert run("corpus texts --check")[1][1:] == ["1", "same.txt repeats note.txt"]
    assert not run.errors
    run("corpus texts")
    assert "same.txt repeats note.txt" in run.errors


def test_the_cleaned_words_are_written_with_a_spelling_table_but_never_over_the_source(run):
    Path("table.csv").write_text("old,new\nship,boat\n")
    run("corpus texts --spellings table.csv -o table.csv", status=2)
    assert "also the input" in run.errors
    run("corpus texts --spellings table.csv --words -o out.txt")
    assert Path("out.txt").read_text() == "the sea is wide\nthe boat is small\na boat sails the sea\n"
    run("corpus texts -o texts/note.txt", status=2)
    assert Path("texts/note.txt").read_text() == "A ship sails the Sea."
