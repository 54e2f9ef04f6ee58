"""Presentation mode: a lesson on the whole screen, in large type and high contrast."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QWidget

from lexiscope.lessons.lesson import Scene
from lexiscope.lessons.player import Player
from lexiscope.lessons.stage import set_type_size
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import column, icon_button
from lexiscope.widgets.theme import HIGH_CONTRAST, theme

_LINES = 36  # Type is this part of the screen's height, so a scene looks the same on every projector.


class Presentation(QWidget):
    ended = Signal(int)
    """Carries the index of the scene that was on show."""

    def __init__(
        self, scenes: Sequence[Scene], index: int, workspace: Workspace, jobs: Jobs, parent: QWidget
    ) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Lexiscope")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._zoom, restore = 1.0, partial(theme.apply, theme.colours)
        # Only once its own widgets have gone, since they are slow to restyle.
        self.destroyed.connect(lambda: QTimer.singleShot(0, restore))
        theme.apply(HIGH_CONTRAST, only=None if theme.colours.dark else self)
        self.player = player = Player(workspace, jobs)
        player.buttons.addWidget(icon_button("close", "Stop presenting (Esc)", self.close))
        player.moved.connect(player.setFocus)
        self.setLayout(column(player))
        self.setGeometry(parent.screen().geometry())
        self._fit_type()

        # A field that is being typed in keeps the arrows for itself. Clickers send Page Up and Page Down.
        keys: dict[tuple[str, ...], Callable[[], object]] = {
            ("Right", "PgDown"): partial(player.step, 1),
            ("Left", "PgUp"): partial(player.step, -1),
            ("Shift+Right",): partial(player.skip, 1),
            ("Shift+Left",): partial(player.skip, -1),
            ("Down", "."): partial(player.step_within, 1),
            ("Up", ","): partial(player.step_within, -1),
            ("Home",): partial(player.skip, -len(scenes)),
            ("End",): partial(player.skip, len(scenes)),
            ("Ctrl++", "Ctrl+="): partial(self._enlarge, 1.1),
            ("Ctrl+-",): partial(self._enlarge, 1 / 1.1),
            ("Ctrl+T",): lambda: player.board.show_words(),
            ("Esc",): self.close,
        }
        for names, act in keys.items():
            shortcut = QShortcut(self)
            shortcut.setKeys([QKeySequence(name) for name in names])
            shortcut.activated.connect(act)
        # The window's dialogs would open behind the presentation.
        workspace.requested.connect(self.close)
        player.play(scenes, index)

    def start(self) -> None:
        self.showFullScreen()
        self.activateWindow()
        self.player.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_type()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.player.stop()
        self.player.hide()
        self.ended.emit(self.player.index)

    def _enlarge(self, factor: float) -> None:
        self._zoom = min(max(self._zoom * factor, 0.6), 1.6)
        self._fit_type()

    def _fit_type(self) -> None:
        pixels = round(self._zoom * min(self.height(), self.width() * 9 / 16) / _LINES)
        set_type_size(self.player, max(pixels, 8))
        set_type_size(self.player.tools, max(round(0.7 * pixels), 8))
        self.setContentsMargins(2 * pixels, pixels, 2 * pixels, pixels // 3)
