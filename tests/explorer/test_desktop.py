"""The menu entry and the file type, on each system."""

import plistlib
import shlex
import sys
from configparser import ConfigParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtGui import QFileOpenEvent, QImage

from driver import Driver
from lexiscope.app import launch
from lexiscope.commands import main
from lexiscope.desktop import macos
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.project import Project, write_project


@pytest.mark.skipif(sys.platform != "linux", reason="The menu entry is Linux's.")
def test_the_menu_entry_starts_the_installed_app_and_can_be_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert main(["shortcut"]) == 0
    entry = ConfigParser(interpolation=None)
    entry.read(tmp_path / "applications/lexiscope.desktop")
    assert shlex.split(entry["Desktop Entry"]["Exec"]) == [f"{sys.prefix}/bin/lexiscope-window", "%f"]
    kind = ElementTree.parse(tmp_path / "mime/packages/lexiscope.xml").getroot()[0]
    assert entry["Desktop Entry"]["MimeType"] == f"{kind.get('type')};"
    assert main(["shortcut", "--remove"]) == 0
    assert not list(tmp_path.glob("applications/*.desktop"))


@pytest.fixture
def home(tmp_path, monkeypatch, qapp):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    return tmp_path


def test_the_macos_app_names_files_that_it_holds_and_can_be_removed(home):
    contents = macos.add(home / "lexiscope-window") / "Contents"
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    assert (contents / "MacOS" / about["CFBundleExecutable"]).is_file()
    assert not QImage(str(contents / "Resources" / about["CFBundleIconFile"])).isNull()
    macos.remove()
    assert not contents.exists()


def test_the_app_from_the_disk_image_is_never_written_over_or_removed(home):
    app = home / "Applications" / "Lexiscope.app"
    program = app / "Contents" / "MacOS" / "lexiscope"
    for folder in (program.parent, app / "Contents" / "Frameworks"):
        folder.mkdir(parents=True)
    program.write_bytes(b"machine code")
    assert macos.add(program) == app
    for act in (lambda: macos.add(home / "lexiscope-window"), macos.remove):
        with pytest.raises(LexiscopeError, match="left alone"):
            act()
    assert [path.read_bytes() for path in app.rglob("*") if path.is_file()] == [b"machine code"]


@pytest.mark.parametrize(
    "early", [True, False], ids=["while restoring is offered", "once the last project is opening"]
)
def test_a_project_that_macos_sends_at_launch_is_the_one_that_opens(qapp, tmp_path, monkeypatch, early):
    last, clicked = tmp_path / "last.lexi", tmp_path / "clicked.lexi"
    for path in (last, clicked):
        write_project(Project(), path)
    QSettings().setValue("project", str(last))

    def double_click():
        qapp.sendEvent(qapp, QFileOpenEvent(str(clicked)))

    if early:
        monkeypatch.setattr("lexiscope.shell.projects.Projects.offer_restore", lambda _: double_click())
    window = launch()
    if not early:
        double_click()
    ui = Driver(window)
    ui.settle()
    assert window.projects.path == clicked
    ui.close()
