"""Writes a file in the background, and says when it is there."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import shiboken6
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from lexiscope.state.jobs import Jobs, ShelfName
from lexiscope.widgets.messages import complaining, inform
from lexiscope.widgets.toast import Toast
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import size_text


def save_in_background(
    near: QWidget,
    jobs: Jobs,
    path: Path,
    write: Callable[[Progress], Sequence[str] | None],
    shelf: ShelfName | None = None,
) -> None:
    """`write` may return notes for the user. On a `shelf`, its progress and any error show in the library."""
    window = near.window()
    jobs.submit(
        write,
        partial(say_saved, window, path),
        failed=None if shelf else complaining(window),
        title=f"Saving {path.name}",
        shelf=shelf,
        stake="file",
    )


def say_saved(window: QWidget, path: Path, notes: Sequence[str] | None) -> None:
    if not shiboken6.isValid(window):
        return
    Toast(window, f"Saved {path.name}", ("Open", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path))))
    if notes:
        inform(window, f"Saved {path.name} ({size_text(path.stat().st_size)}).\n\n" + "\n".join(notes))
