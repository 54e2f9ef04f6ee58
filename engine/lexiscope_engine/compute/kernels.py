"""Inner loops, compiled by numba.

Kernels are serial and release the GIL; callers spread them over their own threads. numba's `parallel=True`
is never used, because it aborts the process when two jobs enter it at once.

numba is imported when the first kernel is called, so the window and most commands start without it.
"""

import os
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import platformdirs

from lexiscope_engine.compute.parallel import abandonable
from lexiscope_engine.progress import of_this_thread

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])


def cache_folder() -> str:
    """Return where compiled code is kept. The install itself may be read-only."""
    return os.environ.get("NUMBA_CACHE_DIR") or str(
        platformdirs.user_cache_path("lexiscope", False) / "kernels"
    )


class _Kernel:
    def __init__(self, function: Callable[..., object], **options: bool) -> None:
        self._function, self._options = function, options
        self._dispatcher: Any = None

    @property
    def _compiled(self) -> Any:
        """Uses numba's lock alone. That of `cached_property` would deadlock with it, on Python 3.11."""
        if self._dispatcher is None:
            from numba.core.compiler_lock import global_compiler_lock

            from lexiscope_engine.compute.compiler import compiled

            with global_compiler_lock:
                if self._dispatcher is None:
                    dispatcher = compiled(self._function, cache_folder(), **self._options)
                    dispatcher._compile_for_args = partial(_aside, dispatcher._compile_for_args)
                    self._dispatcher = dispatcher
        return self._dispatcher

    @property
    def _numba_type_(self) -> Any:
        """What numba takes this for, when another kernel calls it."""
        return self._compiled._numba_type_

    def __call__(self, *arguments: object) -> object:
        return (self._dispatcher or _aside(lambda: self._compiled))(*arguments)


def _aside(call: Callable[..., T], *arguments: object) -> T:
    """Importing numba and compiling take up to seconds, and must not hold up a cancel.

    The exit waits for the thread, which would otherwise crash as LLVM is torn down.
    """
    return abandonable(partial(call, *arguments), of_this_thread(), daemon=False)


def kernel(function: F) -> F:
    """Compile `function` on first use, and keep the machine code in the user's cache folder."""
    return cast(F, _Kernel(function))


def bare_kernel(function: F) -> F:
    """Return a `kernel` that may allocate nothing, and so need not count references to its arrays.

    That counting is atomic, and would cost as much as a training step does.
    """
    return cast(F, _Kernel(function, _nrt=False))


def inner_kernel(function: F) -> F:
    """Return a `bare_kernel` that only other kernels call. It compiles sooner, and can take any value."""
    return cast(F, _Kernel(function, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True))
