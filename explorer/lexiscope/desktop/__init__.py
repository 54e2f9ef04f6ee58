"""Puts Lexiscope in the desktop's menu, and makes .lexi files open it. All of it is for this user alone."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

from lexiscope_engine.errors import LexiscopeError

if sys.platform == "win32":
    from lexiscope.desktop import windows as system
elif sys.platform == "darwin":
    from lexiscope.desktop import macos as system
else:
    from lexiscope.desktop import linux as system


def add_shortcut() -> Path:
    """Create the menu entry and the file association, and return the entry."""
    try:
        return system.add(_launcher())
    except OSError as error:
        raise LexiscopeError(f"The shortcut could not be made: {error}.") from None


def remove_shortcut() -> None:
    system.remove()


def _launcher() -> Path:
    """Return the program that opens the window without a console."""
    if getattr(sys, "frozen", False):
        return Path(sys.executable)
    if sys.platform == "win32" and (installed := Path(sys.prefix).with_name("Lexiscope.exe")).exists():
        return installed
    folders = os.pathsep.join(sysconfig.get_path("scripts", scheme) for scheme in _schemes())
    return Path(shutil.which("lexiscope-window", path=folders) or "lexiscope-window")


def _schemes() -> list[str]:
    return [sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")]
