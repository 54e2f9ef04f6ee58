"""Garbage collection on the GUI thread alone. On a worker it would destroy Qt objects there, and crash."""

import ctypes
import gc
import sys
import time

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QCursor

from lexiscope.state.jobs import Jobs

_IDLE_SECONDS = 20
_BUSY_OBJECTS = 200
"""So many new ones show work that no job or pointer does, such as stepping through a lesson by keys."""


def collect_all() -> None:
    gc.collect()
    # glibc keeps what each worker thread has freed, which soon comes to more than is in use.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


class Collector(QObject):
    """Collects young objects often. A full collection is slow, and waits until the user has paused."""

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self._last_activity: float | None = None
        self._jobs, self._pointer = jobs, QCursor.pos()
        gc.disable()
        timer = QTimer(self, interval=250)
        timer.timeout.connect(self._collect)
        timer.start()
        jobs.changed.connect(self._note_activity)

    def _note_activity(self) -> None:
        self._last_activity = time.monotonic()

    def _collect(self) -> None:
        if gc.get_count()[0] > _BUSY_OBJECTS:
            self._note_activity()
        if self._last_activity and (pointer := QCursor.pos()) != self._pointer:
            self._pointer = pointer
            self._note_activity()
        if (
            self._last_activity
            and not self._jobs.active
            and time.monotonic() - self._last_activity > _IDLE_SECONDS
        ):
            self._last_activity = None
            collect_all()
        else:
            gc.collect(1)
