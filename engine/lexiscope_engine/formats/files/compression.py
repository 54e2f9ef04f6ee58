"""Compressed files and archives."""

import bz2
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from typing import IO, Any

from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.files.decoding import unopened

# The extension, the first bytes and the opener of each kind.
COMPRESSIONS: dict[str, tuple[bytes, Callable[..., Any]]] = {
    ".gz": (rb"\x1f\x8b", gzip.open),
    ".bz2": (rb"BZh\d1AY&SY", bz2.open),
    ".xz": (rb"\xfd7zXZ\x00", lzma.open),
}

DAMAGE = (OSError, EOFError, RuntimeError, UnicodeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
"""What the standard library raises on a file that is missing, cut off, encrypted or corrupt."""


def decompressed(file: IO[bytes]) -> IO[bytes]:
    """Return the contents of an open file, unpacked if it is gzip, bz2 or xz, whatever its name."""
    start = file.read(10)
    file.seek(0)
    opener = next((opener for magic, opener in COMPRESSIONS.values() if re.match(magic, start)), None)
    return opener(file) if opener else file


def inner_name(name: str) -> str:
    """Return a file's name without .gz, .bz2 or .xz."""
    stem, dot, extension = name.rpartition(".")
    return stem if dot + extension.lower() in COMPRESSIONS else name


def unreadable(name: object, error: Exception) -> LexiscopeError:
    """Return the message for one of the errors in `DAMAGE`."""
    if isinstance(error, OSError) and error.strerror:
        return unopened(name, error)
    return LexiscopeError(f"{name} is damaged, cut off or encrypted ({error}). Get another copy of it.")
