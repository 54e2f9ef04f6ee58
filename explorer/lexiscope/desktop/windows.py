"""The Start menu's entry, the file type, and the name by which the taskbar knows the app."""

import ctypes
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from uuid import UUID

from PySide6.QtCore import QStandardPaths

from lexiscope_resources import FOLDER

assert sys.platform == "win32"  # Type checkers on other systems stop here.
import winreg  # noqa: E402

_APP_ID = "Lexiscope.Lexiscope"
_CLASS = "Lexiscope.Project"
_ICON = FOLDER / "icons" / "lexiscope.ico"

# Qt's own shortcuts cannot carry an app's ID, so the shell's COM interfaces are called directly.
_SHELL_LINK_CLASS = UUID("00021401-0000-0000-c000-000000000046").bytes_le
_SHELL_LINK = UUID("000214f9-0000-0000-c000-000000000046").bytes_le
_PROPERTY_STORE = UUID("886d8eeb-8cf2-4446-8d02-cdba1dbdcf99").bytes_le
_PERSIST_FILE = UUID("0000010b-0000-0000-c000-000000000046").bytes_le
_APP_ID_KEY = UUID("9f4c2855-9f79-4b39-a8d0-e1d42de1d5f3").bytes_le + (5).to_bytes(4, "little")
# A method is known by its place in its interface.
_QUERY, _RELEASE = 0, 2
_SET_DESCRIPTION, _SET_ICON, _SET_PATH = 7, 17, 20
_SET_VALUE, _COMMIT = 6, 7
_SAVE = 6
_IN_PROCESS, _WIDE_TEXT = 1, 31


class _Text(ctypes.Structure):
    """A PROPVARIANT that holds a string."""

    _fields_ = ("kind", ctypes.c_uint16), ("text", ctypes.c_wchar_p), ("unused", ctypes.c_void_p)


def name_process() -> None:
    """The taskbar then shows and pins the shortcut with the same ID, in place of Python."""
    ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID(_APP_ID)


def add(launcher: Path) -> Path:
    for key, value in _keys(launcher).items():
        winreg.SetValue(winreg.HKEY_CURRENT_USER, rf"Software\Classes\{key}", winreg.REG_SZ, value)
    _write_shortcut(_entry(), launcher)
    return _entry()


def remove() -> None:
    _entry().unlink(missing_ok=True)
    for key in reversed(_keys(Path())):
        with suppress(OSError):
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, rf"Software\Classes\{key}")


def _entry() -> Path:
    programs = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.ApplicationsLocation)
    return Path(programs, "Lexiscope.lnk")


def _keys(launcher: Path) -> dict[str, str]:
    """Return the registry keys of the file association, parents first, with their values."""
    return {
        ".lexi": _CLASS,
        _CLASS: "Lexiscope project",
        rf"{_CLASS}\DefaultIcon": str(_ICON),
        rf"{_CLASS}\shell": "open",
        rf"{_CLASS}\shell\open": "",
        rf"{_CLASS}\shell\open\command": f'"{launcher}" "%1"',
    }


def _write_shortcut(path: Path, launcher: Path) -> None:
    link, store, file = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
    with ExitStack() as cleanup:
        ctypes.oledll.ole32.CoInitialize(None)
        cleanup.callback(ctypes.windll.ole32.CoUninitialize)
        ctypes.oledll.ole32.CoCreateInstance(
            _SHELL_LINK_CLASS, None, _IN_PROCESS, _SHELL_LINK, ctypes.byref(link)
        )
        cleanup.callback(_call, link, _RELEASE)
        for interface, pointer in ((_PROPERTY_STORE, store), (_PERSIST_FILE, file)):
            _call(link, _QUERY, interface, ctypes.byref(pointer))
            cleanup.callback(_call, pointer, _RELEASE)
        _call(link, _SET_PATH, str(launcher))
        _call(link, _SET_DESCRIPTION, "Explore word meaning")
        _call(link, _SET_ICON, str(_ICON), 0)
        _call(store, _SET_VALUE, _APP_ID_KEY, ctypes.byref(_Text(_WIDE_TEXT, _APP_ID)))
        _call(store, _COMMIT)
        _call(file, _SAVE, str(path), 1)


def _call(interface: ctypes.c_void_p, method: int, *arguments: object) -> None:
    """Call a method of a COM interface. A failure raises `OSError`."""
    table = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
    ctypes.WINFUNCTYPE(ctypes.HRESULT, *[ctypes.c_void_p] * (1 + len(arguments)))(table[method])(
        interface, *arguments
    )
