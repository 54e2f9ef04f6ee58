"""The engine's only link to its caller."""

import copy
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from lexiscope_engine.errors import Cancelled

T = TypeVar("T")


@dataclass(frozen=True)
class Step:
    """How far the whole job has come, from 0 to 1."""

    stage: str
    fraction: float


@dataclass(frozen=True)
class Notice:
    """Something that the user should know, though the job goes on."""

    text: str
    minor: bool = False
    """Whether it is one of many, and can also be found elsewhere."""


@dataclass(frozen=True)
class Snapshot:
    """An immutable partial result."""

    value: object


Event: TypeAlias = Step | Notice | Snapshot


def available_cores() -> int:
    """Return the number of cores that this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


_latest = threading.local()


class Progress:
    """Carries reports out of a job, and the wish to cancel and the thread allowance into it."""

    def __init__(self, listener: Callable[[Event], None] | None = None, threads: int | None = None) -> None:
        self.threads = threads or available_cores()
        self._listener = listener or (lambda event: None)
        self._cancelled = threading.Event()
        self._start, self._width = 0.0, 1.0

    def report(self, stage: str, fraction: float = 0.0) -> None:
        """Say what is being done and how much of this part is finished. Raises `Cancelled` if asked to."""
        self.check()
        self._listener(Step(stage, self._start + self._width * fraction))

    def each(self, stage: str, items: Sequence[T]) -> Iterator[T]:
        """Yield the items, reporting before each."""
        for done, item in enumerate(items):
            self.report(stage, done / len(items))
            yield item

    def blocks(self, size: int, step: int, stage: str = "") -> Iterator[slice]:
        """Cut `size` items into slices of `step`, raising `Cancelled` between them. A `stage` is reported."""
        for start in range(0, size, step):
            if stage:
                self.report(stage, start / size)
            self.check()
            yield slice(start, start + step)

    def parts(self, items: Sequence[T]) -> Iterator[tuple[T, "Progress"]]:
        """Yield each item with an equal `part` of its own."""
        for done, item in enumerate(items):
            yield item, self.part(done / len(items), (done + 1) / len(items))

    def part(self, start: float, end: float) -> "Progress":
        """Return the progress of a sub-task that fills this one from `start` to `end`."""
        part = copy.copy(self)
        part._start, part._width = self._start + self._width * start, self._width * (end - start)
        return part

    def without_snapshots(self) -> "Progress":
        """Return the progress of a sub-task whose partial results are not this job's own."""
        quiet = copy.copy(self)
        quiet._listener = lambda event: None if isinstance(event, Snapshot) else self._listener(event)
        return quiet

    def notice(self, text: str, *, minor: bool = False) -> None:
        self._listener(Notice(text, minor))

    def offer(self, value: object) -> None:
        self._listener(Snapshot(value))

    def cancel(self) -> None:
        """Ask the job to stop. Safe from any thread."""
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def check(self) -> None:
        _latest.cancelled = self._cancelled
        if self.cancelled:
            raise Cancelled


SILENT = Progress()
"""The default of every engine function: it reports to nobody."""


def of_this_thread() -> Progress:
    """Return the means to hear a cancel, where no `Progress` is passed: that which this thread last checked.

    One that is cancelled already may be an earlier job's, so it is not heeded.
    """
    progress, latest = Progress(), getattr(_latest, "cancelled", None)
    if latest and not latest.is_set():
        progress._cancelled = latest
    return progress
