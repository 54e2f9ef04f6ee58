"""Spreading work over threads without changing its result.

Work is cut into pieces whose bounds depend on the data alone, and results are combined in order. The number
of threads then decides only how soon the answer comes.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import pairwise
from typing import Any, Generic, TypeVar

import numpy as np

from lexiscope_engine.compute.arrays import Ints
from lexiscope_engine.progress import Progress

T = TypeVar("T")
R = TypeVar("R")


def spans(sizes: Ints, about: int) -> list[slice]:
    """Cut a run of items into slices whose `sizes` add up to `about` each."""
    ends = np.cumsum(sizes)
    cuts = np.flatnonzero(np.diff(ends // about)) + 1
    return [slice(*pair) for pair in pairwise([0, *cuts.tolist(), len(sizes)])]


class Workers(ThreadPoolExecutor):
    """As many threads as a job is allowed. Use it in a `with` block."""

    def __init__(self, progress: Progress) -> None:
        super().__init__(progress.threads, "lexiscope-worker")
        self._progress = progress

    def each(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Yield `function(item)` in order, working only a little ahead. Raises `Cancelled` between items."""

        def checked(item: T) -> R:
            self._progress.check()
            return function(item)

        if self._progress.threads == 1:
            yield from map(checked, items)
            return
        waiting: deque[Future[R]] = deque()
        for item in items:
            waiting.append(self.submit(checked, item))
            if len(waiting) > 2 * self._progress.threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    def together(self, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """Like `each`, for a few short tasks. The calling thread joins in, so that fewer need waking."""
        turns, results = iter(range(len(items))), dict[int, R]()

        def take_turns() -> None:
            for turn in turns:
                self._progress.check()
                results[turn] = function(items[turn])

        others = [self.submit(take_turns) for _ in range(min(self._progress.threads, len(items)) - 1)]
        take_turns()
        for other in others:
            if not other.cancel():  # A thread that has not even started need not be waited for.
                other.result()
        return [results[turn] for turn in range(len(items))]


def in_threads(function: Callable[[T], R], items: Sequence[T], progress: Progress, stage: str) -> Iterator[R]:
    """Yield `function(item)` for each item, in order, and report the share done."""
    progress.report(stage)
    with Workers(progress) as workers:
        for done, result in enumerate(workers.each(function, items), 1):
            progress.report(stage, done / len(items))
            yield result


def abandonable(call: Callable[[], T], progress: Progress, daemon: bool = True) -> T:
    """Wait for a call that cannot be interrupted. A cancel leaves it to finish by itself.

    The process does not wait for a `daemon` to finish before it exits.
    """
    answer: Future[T] = Future()

    def run() -> None:
        try:
            answer.set_result(call())
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=run, name="lexiscope-call", daemon=daemon).start()
    while not wait([answer], 0.05).done:
        progress.check()
    return answer.result()


class Once(Generic[T]):
    """A value that the first job to want it makes. Others wait, and can be cancelled meanwhile."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._made: list[T] = []

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A helper process is sent an empty one."""
        return Once, ()

    def get(self, make: Callable[[], T], progress: Progress) -> T:
        with taking_turn(self._turn, progress):
            self._made = self._made or [make()]
            return self._made[0]


@contextmanager
def taking_turn(lock: threading.Lock, progress: Progress) -> Iterator[None]:
    """Hold a lock. Raises `Cancelled` while waiting for it."""
    while not lock.acquire(timeout=0.05):
        progress.report("Waiting for another job")
    try:
        yield
    finally:
        lock.release()


_blas_lock, _blas_limit, _blas_users = threading.Lock(), ExitStack(), 0


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS to one thread a call, since its rounding depends on how many it uses.

    The limit holds for the whole process, so it is lifted only when the last job that wants it has ended.
    On macOS it is `VECLIB_MAXIMUM_THREADS` that limits BLAS, which the window and the command line set.
    """
    global _blas_users
    with _blas_lock:
        if not _blas_users:
            _blas_limit.enter_context(_blas().limit(limits=1))
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if not _blas_users:
                _blas_limit.close()
