"""Keeps large arrays that are seldom read out of memory, in nameless temporary files."""

import mmap
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Generic, TypeVar

import numpy as np
import platformdirs
from numpy.typing import NDArray

from lexiscope_engine.compute.arrays import Ints
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import Progress

T = TypeVar("T", bound=np.number[Any])

LARGE_BYTES = 32 << 20


class Spool(Generic[T]):
    """An array that is written a piece at a time, and moves to disk once large. Use it in a `with` block."""

    def __init__(self, dtype: type[T], room: int = 0) -> None:
        """`room` is how many items stay in memory, if that is not to depend on `LARGE_BYTES`."""
        self._dtype, self._lock = np.dtype(dtype), threading.Lock()
        self._held = np.empty(room or LARGE_BYTES // self._dtype.itemsize, dtype)  # Unwritten pages are free.
        self._file: IO[bytes] | None = None
        self.size = 0

    def __enter__(self) -> "Spool[T]":
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # Closing would report a full disk a second time.
            if self._file:
                self._file.close()

    def append(self, values: NDArray[Any]) -> None:
        with self._lock:
            stop = self.size + len(values)
            if not self._file and stop > len(self._held):
                self._make_room(stop)
            if self._file:
                self._write(self._file, self.size, values)
            else:
                self._held[self.size : stop] = values
            self.size = stop

    def read(self, start: int, stop: int) -> NDArray[T]:
        """Return a copy of a stretch."""
        with self._lock:
            if not self._file:
                return self._held[start : min(stop, self.size)].copy()
            values = np.empty(min(stop, self.size) - start, self._dtype)
            self._file.seek(start * self._dtype.itemsize)
            self._file.readinto(values.data)  # type: ignore[attr-defined]
            return values

    def array(self) -> NDArray[T]:
        """Return it all, to be read from disk on demand if it is there. It outlives the spool."""
        if not self._file:
            self._held.resize(self.size, refcheck=False)  # Nothing else refers to it, since `read` copies.
            return self._held
        mapped = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_COPY)
        return np.ndarray((self.size,), self._dtype, mapped)

    def _make_room(self, size: int) -> None:
        try:
            _folder().mkdir(parents=True, exist_ok=True)
            self._file = tempfile.TemporaryFile(dir=_folder())  # noqa: SIM115
        except OSError:  # With no folder to write in, the array just stays in memory.
            self._held = np.concatenate([self._held[: self.size], np.empty(size, self._dtype)])
        else:
            self._write(self._file, 0, self._held[: self.size])
            self._held = np.empty(0, self._dtype)

    def _write(self, file: IO[bytes], start: int, values: NDArray[Any]) -> None:
        try:
            file.seek(start * self._dtype.itemsize)
            file.write(np.ascontiguousarray(values, self._dtype).data)
            file.flush()
        except OSError as error:
            raise LexiscopeError(
                f"A large corpus is kept in {_folder()}, which could not be written: {error.strerror}. "
                "Free some space on that disk."
            ) from error


def _folder() -> Path:
    """The system's temporary folder may itself be in memory."""
    return platformdirs.user_cache_path("lexiscope", False)


def is_spilled(array: NDArray[Any]) -> bool:
    return isinstance(array.base, mmap.mmap)


def spilled(array: NDArray[T], progress: Progress) -> NDArray[T]:
    """Return an equal array that, if large, is read from disk on demand."""
    if array.nbytes < LARGE_BYTES or is_spilled(array):
        return array
    with suppress(LexiscopeError), Spool(array.dtype.type) as spool:  # On a full disk it stays in memory.
        for block in progress.blocks(len(array), 1 << 23):
            spool.append(array[block])
        return spool.array()
    return array


def gather(array: NDArray[T], places: Ints) -> NDArray[T]:
    """Return the items at scattered places, or the nearest that there are.

    The system reads much of a spilled array around each, so that is given back a stretch at a time.
    """
    items, stretches = np.empty(places.shape, array.dtype), places // (4 * LARGE_BYTES // array.itemsize)
    for stretch in np.unique(stretches):
        items[stretches == stretch] = array.take(places[stretches == stretch], mode="clip")
        page_out(array)
    return items


def page_out(*arrays: NDArray[Any]) -> None:
    """Give back the memory taken by reading spilled arrays. Otherwise the system does so when it is short."""
    for array in arrays:
        if isinstance(array.base, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            array.base.madvise(mmap.MADV_DONTNEED)
