"""Names and paths that work on Windows too."""

import os
import re
import sys
import time
from pathlib import Path

_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]+')
_RESERVED = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")
_HELD = 5, 32  # Windows' numbers for “access is denied” and “used by another process”.
_PAUSES = 0.02, 0.05, 0.1, 0.2, 0.5, 1.0


def portable_name(name: str) -> str:
    """Return a name, without an extension, that a file can have on any system."""
    name = _UNSAFE.sub("-", name).encode(errors="replace")[-200:].decode(errors="ignore")
    name = name.strip(" .").lstrip("-=+@_~ ")
    return f"text {name}".strip() if not name or _RESERVED.match(name) else name


def of_any_length(path: Path) -> Path:
    """Return the same place, spelt so that Windows does not hold what lies in it to 259 characters."""
    whole = os.path.abspath(path)  # noqa: PTH100 (“..” must go, and links must stay.)
    if sys.platform != "win32" or whole.startswith(("\\\\?\\", "\\\\.\\")):
        return path
    return Path(rf"\\?\UNC{whole[1:]}" if whole.startswith("\\\\") else rf"\\?\{whole}")


def real_path(path: Path) -> Path:
    """Follow any links. Windows cannot tell for some drives, such as an encrypted vault's."""
    try:
        return Path(os.path.realpath(path))
    except OSError:
        return path.absolute()


def move_over(path: Path, target: Path) -> None:
    """Windows refuses while either is open, and virus scanners and OneDrive open each new file briefly."""
    for pause in _PAUSES:
        try:
            path.replace(target)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _HELD:
                raise
            time.sleep(pause)
    path.replace(target)
