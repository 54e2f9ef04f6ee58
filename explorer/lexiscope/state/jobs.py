"""Runs engine work on worker threads, and brings the outcome back to the GUI thread."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial as bound
from typing import Any, Literal, TypeAlias, TypeVar
from weakref import WeakSet

import shiboken6
from PySide6.QtCore import QObject, Qt, Signal

from lexiscope_engine.errors import Cancelled, LexiscopeError
from lexiscope_engine.progress import Event, Notice, Progress, Snapshot, Step

T = TypeVar("T")
ShelfName: TypeAlias = Literal["corpora", "models"]
Stake: TypeAlias = Literal["nothing", "project", "file"]

_STACK_BYTES = 32 << 20  # Compiling and LAPACK overflow the small stacks that macOS gives threads.


@dataclass(eq=False)
class Job:
    """One piece of work. It ends exactly once: with a result, an error, or cancelled."""

    title: str
    key: Hashable
    shelf: ShelfName | None
    """Where the library shows this job, if its result will appear there."""
    stake: Stake
    """What the user loses if it is stopped: a part of the project, a file, or nothing worth a question."""
    uses: object
    """The corpus or model whose removal makes this job pointless."""
    owner: QObject | None
    done: Callable[[Any], None] | None
    failed: Callable[[LexiscopeError], None] | None
    partial: Callable[[Any], None] | None
    ended: "Callable[[Job], None] | None"
    state: Literal["active", "done", "failed", "cancelled"] = "active"
    stage: str = "Waiting"
    fraction: float = 0.0
    error: LexiscopeError | None = None
    snapshot: object = None
    """The latest partial result."""
    notices: list[Notice] = field(default_factory=list)
    started: float | None = None
    progress: Progress = field(init=False)

    @property
    def active(self) -> bool:
        return self.state == "active"

    @property
    def seconds_left(self) -> float | None:
        """An estimate, once there is enough to go on."""
        elapsed = time.monotonic() - self.started if self.started else 0
        return (
            elapsed * (1 - self.fraction) / self.fraction if elapsed > 1.5 and self.fraction > 0.02 else None
        )


class Jobs(QObject):
    """The one bridge between threads. All callbacks and signals arrive on the GUI thread."""

    changed = Signal(object)
    """A job started, advanced or ended."""
    crashed = Signal(object)
    """A job raised an exception that is a fault of the program."""
    _arrived = Signal(object)

    def __init__(self, shared: "Jobs | None" = None) -> None:
        """With `shared`, this borrows the other's threads, but neither sees or cancels the other's jobs."""
        super().__init__()
        threading.stack_size(_STACK_BYTES)
        self.active: list[Job] = []
        self._shared = shared
        self._borrowers: WeakSet[Jobs] = WeakSet()
        self._prompt: ThreadPoolExecutor = (
            shared._prompt if shared else ThreadPoolExecutor(16, "lexiscope-job")
        )
        self._queue: ThreadPoolExecutor = (
            shared._queue if shared else ThreadPoolExecutor(1, "lexiscope-queue")
        )
        self._held: dict[Job, tuple[Job, Callable[[], None]]] = {}
        """Jobs that wait for another to end, each with that other and with what starts it."""
        self._unseen: set[Job] = set()
        self._closed: bool = shared is not None and shared._closed
        if shared:
            shared._borrowers.add(self)
            self.crashed.connect(shared.crashed)
        self._arrived.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    @property
    def borrowed(self) -> bool:
        """Whether these are the jobs of a scene, and not of the window itself."""
        return self._shared is not None

    def submit(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], None] | None = None,
        *,
        failed: Callable[[LexiscopeError], None] | None = None,
        partial: Callable[[Any], None] | None = None,
        ended: Callable[[Job], None] | None = None,
        key: Hashable = None,
        owner: QObject | None = None,
        title: str = "",
        shelf: ShelfName | None = None,
        uses: object = None,
        queued: bool = False,
        after: Job | None = None,
        stake: Stake | None = None,
    ) -> Job:
        """Run `work` on a worker thread. It must not touch Qt or the workspace.

        A newer job under the same `key` cancels this one. No callback is made after a cancel, or once `owner`
        is deleted. `queued` jobs run one at a time; all others start at once, or `after` another has ended.
        Unless told otherwise, the project has a `stake` in any job that is shown on a `shelf`.
        `ended` alone is called however the job ends, after `done` or `failed`.
        """
        for older in [job for job in self.active if key is not None and job.key == key]:
            self.cancel(older)
        job = Job(
            title,
            key,
            shelf,
            stake or ("project" if shelf else "nothing"),
            uses,
            owner,
            done,
            failed,
            partial,
            ended,
        )
        job.progress = Progress(lambda event: self._note(job, event))
        self.active.append(job)
        if self._closed:
            self.cancel(job)
        else:
            start = bound(self._start, job, work, self._queue if queued else self._prompt)
            if after is not None and after.active:
                self._held[job] = after, start
            else:
                start()
            self.changed.emit(job)
        return job

    def cancel(self, job: Job) -> None:
        """End a job now. Its thread stops at its next report, and whatever it returns is dropped."""
        if job.active:
            job.progress.cancel()
            self._end(job, "cancelled")

    def close(self) -> None:
        """Cancel everything and, unless they are borrowed, wait for the threads."""
        self._closed = True
        for borrower in list(self._borrowers):
            borrower.close()
        for job in list(self.active):
            self.cancel(job)
        if self._shared is None:
            self._prompt.shutdown()
            self._queue.shutdown()

    def _start(self, job: Job, work: Callable[[Progress], object], threads: ThreadPoolExecutor) -> None:
        future = threads.submit(self._run, job, work)
        future.add_done_callback(lambda outcome: self._arrived.emit((job, outcome)))

    @staticmethod
    def _run(job: Job, work: Callable[[Progress], object]) -> object:
        job.progress.check()
        job.started, job.stage = time.monotonic(), "Starting"
        return work(job.progress)

    def _note(self, job: Job, event: Event) -> None:
        """Record a worker's report. However fast they come, one message at most waits for the GUI thread."""
        match event:
            case Step(stage, fraction):
                job.stage, job.fraction = stage, fraction
            case Notice():
                job.notices.append(event)
            case Snapshot(value):
                job.snapshot = value
        if job not in self._unseen:
            self._unseen.add(job)
            self._arrived.emit((job, None))

    def _receive(self, message: tuple[Job, Future[object] | None]) -> None:
        job, outcome = message
        self._unseen.discard(job)
        if job.owner is not None and not shiboken6.isValid(job.owner):
            self.cancel(job)
        if not job.active:
            job.snapshot = None
        elif outcome is None:
            if job.partial and job.snapshot is not None:
                snapshot, job.snapshot = job.snapshot, None
                job.partial(snapshot)
            self.changed.emit(job)
        elif (error := outcome.exception()) is None:
            self._end(job, "done", job.done, outcome.result())
        elif isinstance(error, Cancelled):
            self._end(job, "cancelled")
        else:
            job.error = self._explained(error)
            self._end(job, "failed", job.failed, job.error)

    def _explained(self, error: BaseException) -> LexiscopeError:
        if isinstance(error, LexiscopeError):
            return error.with_traceback(None)
        if isinstance(error, MemoryError):
            return LexiscopeError("There is not enough memory. Remove a model, or try smaller settings.")
        self.crashed.emit(error)
        return LexiscopeError("Something went wrong in Lexiscope. Your work is safe.")

    def _end(
        self,
        job: Job,
        state: Literal["done", "failed", "cancelled"],
        callback: Callable[[Any], None] | None = None,
        argument: object = None,
    ) -> None:
        job.state = state
        self.active.remove(job)
        # An ended job sits in a reference cycle, and must not keep a large result alive.
        ended = job.ended
        job.done = job.failed = job.partial = job.ended = job.snapshot = job.uses = job.owner = None
        try:
            if callback:
                callback(argument)
        finally:
            if ended:
                ended(job)
            self._release(job)
            self.changed.emit(job)

    def _release(self, ended: Job) -> None:
        """Start the jobs that waited for this one. If it was waiting itself, they take its place."""
        awaited, _ = self._held.pop(ended, (None, None))
        for job, (other, start) in list(self._held.items()):
            if other is ended and awaited is not None:
                self._held[job] = awaited, start
            elif other is ended:
                del self._held[job]
                start()
