"""Playing scenes off the screen, to print or export them.

Views compute in the background, so that work is written as generators. Step one from the event loop until it
ends; each step yields how far it has come, and closing it leaves no file.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from typing import TypeAlias, TypeVar, cast

from PySide6.QtCore import QSize, Qt

from lexiscope.lessons.board import Board
from lexiscope.lessons.lesson import Scene
from lexiscope.lessons.stage import set_type_size
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.theme import LIGHT, theme
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import Progress

T = TypeVar("T")
Waiting: TypeAlias = Generator[None, None, T]

BOARD_SIZE = QSize(960, 420)
TYPE_PIXELS = 15


@contextmanager
def unseen_board(scene: Scene, workspace: Workspace, jobs: Jobs) -> Iterator[Board]:
    """Lay a scene out at its last step, as if it were on the screen."""
    board = Board(scene, workspace, jobs)
    set_type_size(board, TYPE_PIXELS)
    board.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    board.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    board.resize(BOARD_SIZE)
    board.turn_to(len(scene.steps))
    board.show()
    try:
        yield board
    finally:
        board.stage.discard()
        board.deleteLater()


@contextmanager
def light_colours() -> Iterator[None]:
    """Whole views are styled by the app's style sheet, so `theme.on_paper` is not enough."""
    shown = theme.colours
    if shown.dark:
        theme.apply(LIGHT)
    try:
        yield
    finally:
        if shown.dark:
            theme.apply(shown)


def reporting(waiting: Waiting[T], done: float) -> Generator[float, None, T]:
    """Wait for a part of the work, yielding how far the whole has come."""
    with closing(waiting):
        try:
            while True:
                next(waiting)
                yield done
        except StopIteration as end:
            return cast(T, end.value)


def in_job(
    work: Callable[[Progress], T], jobs: Jobs, done: float, end: float = 1
) -> Generator[float, None, T]:
    """Do a part of the work on a worker, yielding how far the whole has come."""
    results: list[T] = []
    job = jobs.submit(work, results.append)
    try:
        while job.active:
            yield done + (end - done) * job.fraction
    finally:
        jobs.cancel(job)
    if not results:
        raise job.error or LexiscopeError("Saving was cancelled.")
    return results[0]
