import os
import shutil
from pathlib import Path

import pytest

from lexiscope_engine.formats.documents import read_corpus
from lexiscope_engine.formats.files.atomic import replacing
from lexiscope_engine.formats.files.paths import of_any_length, portable_name


@pytest.mark.parametrize(
    ("name", "portable"),
    [
        ("con", "text con"),
        ("Aux.1", "text Aux.1"),
        ("control", "control"),
        ('a/b: "c"? ', "a-b- -c-"),
        ("", "text"),
    ],
)
def test_a_name_loses_what_windows_forbids(name, portable):
    assert portable_name(name) == portable


@pytest.mark.skipif(os.name != "nt", reason="Only Windows has these spellings.")
@pytest.mark.parametrize(
    ("path", "spelt"),
    [
        ("C:/a/../b", r"\\?\C:\b"),
        (r"\\server\share\b", r"\\?\UNC\server\share\b"),
        (r"\\?\C:\b", r"\\?\C:\b"),
    ],
)
def test_drives_and_shares_are_spelt_without_the_limit(path, spelt):
    assert str(of_any_length(Path(path))) == spelt


def test_a_text_deeper_than_windows_limit_is_written_and_read(tmp_path):
    deep = tmp_path.joinpath("archive", *["Correspondence and papers, second series"] * 7)
    of_any_length(deep).mkdir(parents=True)
    with replacing(deep / "letter.txt") as draft:
        draft.write_text("Dear Sir.", "utf-8")
    corpus = read_corpus(tmp_path / "archive")
    assert (corpus.size, corpus.documents[0].name.startswith("Correspondence")) == (2, True)
    shutil.rmtree(of_any_length(tmp_path / "archive"))
