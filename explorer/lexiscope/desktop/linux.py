"""The menu entry and the file type, as freedesktop.org specifies them."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import platformdirs

from lexiscope_resources import FOLDER

_MEDIA_TYPE = "application/x-lexiscope-project"


def add(launcher: Path) -> Path:
    entry, media_type, icon = files = _files()
    for path in files:
        path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(FOLDER / "icons" / "lexiscope.svg", icon)
    # The Desktop Entry Specification escapes twice: once as a quoted argument, and once as a string.
    quoted = str(launcher).translate({ord(mark): f"\\{mark}" for mark in '"`$\\'})
    program = quoted.replace("\\", "\\\\").replace("%", "%%")
    entry.write_text(
        "[Desktop Entry]\nType=Application\nName=Lexiscope\nComment=Explore word meaning\nIcon=lexiscope\n"
        f'Exec="{program}" %f\nMimeType={_MEDIA_TYPE};\nCategories=Education;\nStartupWMClass=Lexiscope\n',
        encoding="utf-8",
    )
    media_type.write_text(
        '<?xml version="1.0"?>\n<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">'
        f'<mime-type type="{_MEDIA_TYPE}"><comment>Lexiscope project</comment><icon name="lexiscope"/>'
        '<glob pattern="*.lexi"/></mime-type></mime-info>\n',
        encoding="utf-8",
    )
    _refresh()
    return entry


def remove() -> None:
    for path in _files():
        path.unlink(missing_ok=True)
    _refresh()


def _files() -> tuple[Path, Path, Path]:
    data = platformdirs.user_data_path()
    return (
        data / "applications/lexiscope.desktop",
        data / "mime/packages/lexiscope.xml",
        data / "icons/hicolor/scalable/apps/lexiscope.svg",
    )


def _refresh() -> None:
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        with suppress(FileNotFoundError):
            subprocess.run([tool, platformdirs.user_data_path() / folder], capture_output=True)
