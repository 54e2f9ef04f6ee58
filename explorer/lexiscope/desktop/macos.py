"""A small app in the user's Applications folder, which starts this Lexiscope."""

import plistlib
import shlex
import shutil
from pathlib import Path

from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from lexiscope_engine.errors import LexiscopeError
from lexiscope_resources import FOLDER

# What macOS is told about the app, whether it is a shortcut or came from the disk image.
PROPERTIES: dict[str, object] = {
    "CFBundleName": "Lexiscope",
    "CFBundleIdentifier": "org.lexiscope.Lexiscope",
    "CFBundlePackageType": "APPL",
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "Lexiscope project",
            "CFBundleTypeExtensions": ["lexi"],
            "CFBundleTypeRole": "Editor",
        }
    ],
    # A script shows no sign of its processor, so macOS would take it for Intel's and ask for Rosetta.
    "LSArchitecturePriority": ["arm64"],
    "NSHighResolutionCapable": True,
}


def add(launcher: Path) -> Path:
    if launcher.parent.match("*.app/Contents/MacOS"):  # The disk image's app needs no other.
        return launcher.parents[2]
    contents = _shortcut() / "Contents"
    save_icon(contents / "Resources" / "lexiscope.icns")
    script = contents / "MacOS" / "Lexiscope"
    script.parent.mkdir(exist_ok=True)
    script.write_text(f'#!/bin/sh\nexec {shlex.quote(str(launcher))} "$@"\n', encoding="utf-8")
    script.chmod(0o755)
    about = PROPERTIES | {"CFBundleExecutable": script.name, "CFBundleIconFile": "lexiscope.icns"}
    (contents / "Info.plist").write_bytes(plistlib.dumps(about))
    return contents.parent


def remove() -> None:
    shutil.rmtree(_shortcut(), ignore_errors=True)


def save_icon(path: Path) -> Path:
    image = QImage(256, 256, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(FOLDER / "icons" / "lexiscope.svg")).render(painter)
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(str(path))
    return path


def _shortcut() -> Path:
    """Somebody who is not an administrator drags the disk image's app to this very place."""
    app = Path.home() / "Applications" / "Lexiscope.app"
    if (app / "Contents" / "Frameworks").exists():
        raise LexiscopeError(f"{app} is a whole Lexiscope, and was left alone. Move it to the Bin first.")
    return app
