"""Colours and icons. Widgets read `theme.colours` when they paint, so that a change of theme reaches them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from string import Template
from typing import cast

import qtawesome
from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from lexiscope_resources import FOLDER


@dataclass(frozen=True)
class Colours:
    background: str
    panel: str
    hover: str
    border: str
    outline: str
    faint: str
    muted: str
    text: str
    accent: str
    on_accent: str
    selection: str
    error: str

    @property
    def dark(self) -> bool:
        return QColor(self.background).lightness() < 128


LIGHT = Colours(
    background="#ffffff",
    panel="#f5f6f9",
    hover="#eceef4",
    border="#e1e4eb",
    outline="#ccd1dc",
    faint="#9ba3b2",
    muted="#5c6575",
    text="#1b2130",
    accent="#3b5bdb",
    on_accent="#ffffff",
    selection="#dfe6fd",
    error="#b93815",
)
DARK = Colours(
    background="#171a21",
    panel="#1e222b",
    hover="#282d39",
    border="#2c313d",
    outline="#414858",
    faint="#6b7486",
    muted="#a0a9ba",
    text="#e7eaf1",
    accent="#7b97ff",
    on_accent="#10131a",
    selection="#2b375e",
    error="#ff9a76",
)
HIGH_CONTRAST = replace(
    LIGHT, text="#000000", muted="#30363f", faint="#6b7280", outline="#6b7280", accent="#1f3fc4"
)
_PRINT = replace(LIGHT, text="#000000", muted="#30363f", faint="#7d8594", outline="#6b7280")

CATEGORIES = (
    "#2f80d0",
    "#e08a00",
    "#00a27a",
    "#d5540a",
    "#c76fa3",
    "#4db3e0",
    "#8f7ae5",
    "#9a9a1e",
    "#8a8f99",
)
"""Colours for groups, legible on any ground. The first six follow Okabe and Ito’s colour-blind-safe set."""
GREYS = ("#111111", "#8f8f8f", "#505050", "#b4b4b4", "#707070", "#303030", "#a2a2a2", "#606060", "#c4c4c4")
"""What stands for each of them in a figure without colour. They are too alike in lightness to do for this."""


@dataclass(frozen=True)
class Paper:
    """How a figure that is being set for print is to look."""

    grey: bool = False
    legend: bool = True


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self.paper: Paper | None = None

    def apply(self, colours: Colours | None = None, only: QWidget | None = None) -> None:
        """Restyle the whole app, by default as the system's light or dark setting asks.

        Restyling every page is slow, so a new window that covers the others can be the `only` one.
        """
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colours = colours or (DARK if system_dark else LIGHT)
        styled = only or cast(QApplication, QApplication.instance())
        template = Template((FOLDER / "style.qss").read_text(encoding="utf-8"))
        sheet = template.substitute(asdict(self.colours), icons=(FOLDER / "icons").as_posix())
        if sheet != styled.styleSheet():
            styled.setStyleSheet("")  # To replace a sheet, Qt restyles a widget once for each of its parents.
            styled.setPalette(_palette(self.colours))
            styled.setStyleSheet(sheet)
        self.changed.emit()

    @contextmanager
    def on_paper(self, paper: Paper | None = None) -> Iterator[None]:
        """Lend the light colours to a figure that is being exported, leaving the window as it is."""
        shown = self.colours
        self.colours = _PRINT if paper else LIGHT if shown.dark else shown
        outer, self.paper = self.paper, paper or self.paper
        try:
            yield
        finally:
            self.colours, self.paper = shown, outer

    @property
    def grey(self) -> bool:
        return self.paper is not None and self.paper.grey

    @property
    def legends(self) -> bool:
        return self.paper is None or self.paper.legend


theme = Theme()


def apply_preferred_theme(name: str = "") -> None:
    """Apply the user's choice of “light”, “dark” or “system”, after remembering `name` as that choice."""
    settings = QSettings()
    if name:
        settings.setValue("theme", name)
    theme.apply({"light": LIGHT, "dark": DARK}.get(str(settings.value("theme"))))


def category(index: int) -> str:
    return (GREYS if theme.grey else CATEGORIES)[index % len(CATEGORIES)]


def tint(colour: str, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def icon(name: str, colour: str = "#7d8696") -> QIcon:
    """Return a Material Design icon, by default in a grey that suits every theme."""
    return cast(QIcon, qtawesome.icon(f"mdi6.{name}", color=colour, color_disabled=tint(colour, 0.35)))


def _palette(colours: Colours) -> QPalette:
    palette, role = QPalette(QColor(colours.panel), QColor(colours.background)), QPalette.ColorRole
    for colour, roles in (
        (colours.background, (role.Base,)),
        (colours.panel, (role.AlternateBase,)),
        (colours.text, (role.WindowText, role.Text, role.ButtonText)),
        (colours.faint, (role.PlaceholderText,)),
        (colours.accent, (role.Highlight, role.Accent, role.Link, role.LinkVisited)),
        (colours.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.faint))
    return palette
