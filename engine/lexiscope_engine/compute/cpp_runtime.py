"""numba and PyTorch need Microsoft's C++ runtime. Neither they, Windows nor Python bring it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from lexiscope_engine.errors import LexiscopeError

_NO_SUCH_LIBRARY = 126


def load_cpp_runtime() -> None:
    """Qt brings the part that numba needs. The machine's own copy comes first, since it may be the newer."""
    if not _load("msvcp140.dll") and (qt := find_spec("shiboken6")) and qt.origin:
        _load(str(Path(qt.origin).with_name("msvcp140.dll")))


@contextmanager
def needing_cpp_runtime(name: str) -> Iterator[None]:
    """PyTorch needs a part that Qt does not bring, and without it says only that a module is missing."""
    try:
        yield
    except OSError as error:
        if getattr(error, "winerror", None) == _NO_SUCH_LIBRARY and not _load("msvcp140_atomic_wait.dll"):
            raise LexiscopeError(
                f"{name} needs Microsoft’s Visual C++ Redistributable, which this computer lacks. "
                "Get it from https://aka.ms/vs/17/release/vc_redist.x64.exe, "
                "or use Lexiscope’s installer, which brings it."
            ) from error
        raise


def _load(library: str) -> bool:
    """Return whether a library could be loaded. Other systems have no need of it."""
    if sys.platform == "win32":
        import ctypes

        try:
            ctypes.WinDLL(library)
        except OSError:
            return False
    return True
