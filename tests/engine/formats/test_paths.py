import os
import shutil
from pathlib import Path

import psutil
import pytest

from document_files import as_zip
from lexiscope_engine.formats.documents import read_corpus
from lexiscope_engine.formats.documents.listing import Listing
from lexiscope_engine.formats.files.atomic import replacing
from lexiscope_engine.formats.files.paths import of_any_length, portable_name
from lexiscope_engine.progress import SILENT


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


def test_a_folder_of_zips_is_read_without_holding_each_one_open(tmp_path):
    for number in range(300):
        (tmp_path / f"{number}.zip").write_bytes(as_zip({"book.txt": b"Book %d" % number}))
    (tmp_path / "cut.zip").write_bytes(b"PK")
    process = psutil.Process()
    held = process.num_handles if os.name == "nt" else process.num_fds
    before = held()
    with Listing(SILENT) as listing:
        listing.add(tmp_path)
        assert held() < before + 100
        assert {file.read() for file in listing.files} == {b"Book %d" % number for number in range(300)}
        assert [each.name for each in listing.skipped if "damaged" in each.reason] == ["cut.zip"]
