import errno
import os
import threading

import pytest

from lexiscope_engine.errors import Cancelled, LexiscopeError
from lexiscope_engine.formats.files.atomic import replacing


def write(path, failure=None):
    with replacing(path) as draft:
        draft.write_text("new")
        if failure:
            raise failure


def test_a_finished_file_takes_the_place_of_the_old_one(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("old")
    with replacing(path) as draft:
        draft.write_text("new")
        assert (path.read_text(), draft.suffix) == ("old", ".txt")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("new", [path])


@pytest.mark.parametrize(
    ("failure", "raised"), [(Cancelled(), Cancelled), (OSError(errno.ENOSPC, "No space"), LexiscopeError)]
)
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, failure, raised):
    path = tmp_path / "notes.txt"
    path.write_text("old")
    with pytest.raises(raised):
        write(path, failure)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_draft_that_a_killed_process_left_is_cleared_away_in_time(tmp_path):
    old, recent = (tmp_path / f".notes.{digit * 8}.part.txt" for digit in "01")
    old.touch()
    recent.touch()
    os.utime(old, (0, 0))
    write(tmp_path / "notes.txt")
    assert (old.exists(), recent.exists()) == (False, True)


def test_a_missing_folder_and_a_folder_in_the_way_are_named(tmp_path):
    with pytest.raises(LexiscopeError, match=r"notes\.txt.*folder that exists"):
        write(tmp_path / "missing" / "notes.txt")
    with pytest.raises(LexiscopeError, match="not a file"):
        write(tmp_path)


def test_a_file_that_another_program_has_open_for_a_moment_is_still_replaced(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("old")
    with path.open() as scanned:
        threading.Timer(0.1, scanned.close).start()
        write(path)
    assert path.read_text() == "new"
