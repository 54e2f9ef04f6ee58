"""Writing a file so that it is either whole or as it was."""

import errno
import glob
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.files.paths import move_over, of_any_length, real_path

_NEXT_STEPS = {
    errno.ENOSPC: "Free some space or choose another disk.",
    errno.EDQUOT: "Free some space or choose another disk.",
    errno.ENOENT: "Choose a folder that exists.",
    errno.EACCES: "Close it in other programs, or choose another place.",
}
_ABANDONED_SECONDS = 3600


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty file beside `path`, with the same extension, which takes its place once it is written.

    If the block fails, or the process is killed, `path` keeps what it held.
    """
    with _drafting(path) as (draft, target):
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        with suppress(OSError):  # There may be no old file, and some disks have no permissions.
            shutil.copymode(target, draft)
        move_over(draft, target)


def check_writable(path: Path) -> None:
    """Raise the error that `replacing` would raise at its start."""
    with _drafting(path):
        pass


@contextmanager
def _drafting(path: Path) -> Iterator[tuple[Path, Path]]:
    target = of_any_length(real_path(path))  # Write through a link rather than over it.
    before, after = f".{target.stem[:50]}.", f".part{target.suffix}"
    draft = target.parent / f"{before}{secrets.token_hex(4)}{after}"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise LexiscopeError(f"{path} is read-only or is not a file. Choose another name.")
        with suppress(OSError):  # Drafts that a killed process left behind can be large.
            for old in target.parent.glob(glob.escape(before) + "[0-9a-f]" * 8 + glob.escape(after)):
                if time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                    old.unlink()
        draft.touch(exist_ok=False)
        yield draft, target
    except OSError as error:
        cause, next_step = error.strerror or error, _NEXT_STEPS.get(error.errno or 0, "Choose another place.")
        raise LexiscopeError(f"{path} could not be written: {cause}. {next_step}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
