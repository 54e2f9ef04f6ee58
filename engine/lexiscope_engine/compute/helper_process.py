"""A long-lived second process, for libraries that would hold the GIL or cannot be interrupted."""

import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar, cast

import numpy as np

from lexiscope_engine.compute.cpp_runtime import needing_cpp_runtime
from lexiscope_engine.compute.kernels import cache_folder
from lexiscope_engine.compute.parallel import taking_turn
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import SILENT, Notice, Progress, Snapshot, Step

T = TypeVar("T")

_POLL_SECONDS = 0.05
_BYTES_A_PIECE = 1 << 20


class Helper:
    """Runs functions, one at a time, in a process that starts on first use and ends with this one.

    It stays alive between calls, so imports and compiled code are paid for once. Cancelling ends it, and the
    next call starts another. As with any spawned process, a script that uses it needs a `__main__` guard.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self._turn = threading.Lock()
        self._running: tuple[BaseProcess, Connection] | None = None

    def call(self, function: Callable[..., T], *arguments: object, progress: Progress = SILENT) -> T:
        """Return `function(*arguments, progress)`. The function must stand at the top of its module."""
        with taking_turn(self._turn, progress):
            try:
                kind, value = self._exchange((function, arguments, progress.threads), progress)
            except BaseException:
                self.stop()
                raise
        if kind == "refusal":
            raise LexiscopeError(value)
        if kind == "fault":
            raise RuntimeError(f"{self.name} failed in its helper process:\n{value}")
        return cast(T, value)

    def stop(self) -> None:
        """End the process, if there is one."""
        if self._running:
            (process, pipe), self._running = self._running, None
            process.kill()
            process.join()
            pipe.close()

    def _exchange(self, request: object, progress: Progress) -> tuple[str, Any]:
        try:
            pipe = self._start(progress)
            _send(pipe, request, progress)
            while True:
                match _receive(pipe, progress):
                    case Step(stage, fraction):
                        progress.report(stage, fraction)
                    case Notice(text, minor):
                        progress.notice(text, minor=minor)
                    case Snapshot(value):
                        progress.offer(value)
                    case (kind, value):
                        return kind, value
        except (EOFError, ConnectionError):
            message = f"{self.name} stopped unexpectedly, perhaps for lack of memory. Try a smaller job."
            raise LexiscopeError(message) from None

    def _start(self, progress: Progress) -> Connection:
        if self._running and self._running[0].is_alive():
            return self._running[1]
        self.stop()
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,), name=self.name, daemon=True)
        process.start()
        theirs.close()
        self._running = process, ours
        # A large request would block, uncancellably, until the process is there to read it.
        _receive(ours, progress)
        return ours


def _send(pipe: Connection, message: object, progress: Progress) -> None:
    """Large arrays follow in pieces. Pickled whole, they would hold the GIL and delay a cancel."""
    large: list[memoryview] = []

    def is_small(buffer: pickle.PickleBuffer) -> bool:
        if not (small := buffer.raw().nbytes < _BYTES_A_PIECE):
            large.append(buffer.raw())
        return small

    rest = pickle.dumps(message, 5, buffer_callback=is_small)
    pipe.send((rest, [len(array) for array in large]))
    for array in large:
        for piece in progress.blocks(len(array), _BYTES_A_PIECE):
            pipe.send_bytes(array[piece])


def _receive(pipe: Connection, progress: Progress) -> Any:
    while not pipe.poll(_POLL_SECONDS):
        progress.check()
    rest, sizes = pipe.recv()
    large = [np.empty(size, np.uint8) for size in sizes]
    for array in large:
        for piece in progress.blocks(len(array), _BYTES_A_PIECE):
            pipe.recv_bytes_into(array[piece].data)
    return pickle.loads(rest, buffers=large)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle.
    os.environ["NUMBA_CACHE_DIR"] = cache_folder()  # For libraries that compile their own kernels.
    if "fork" in multiprocessing.get_all_start_methods():
        # Nothing is forked. But libraries' locks then have no name, so a kill leaves none behind.
        multiprocessing.set_start_method("fork", force=True)
    send = partial(_send, pipe, progress=SILENT)
    with suppress(EOFError, ConnectionError):
        send("ready")
        while True:
            function, arguments, threads = _receive(pipe, SILENT)
            try:
                with needing_cpp_runtime(multiprocessing.current_process().name):
                    send(("result", function(*arguments, Progress(send, threads))))
            except LexiscopeError as error:
                send(("refusal", str(error)))
            except Exception:
                send(("fault", traceback.format_exc()))
