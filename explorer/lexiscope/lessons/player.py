"""Plays a lesson, step by step and scene by scene, with the next scene drawn ahead."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QSlider, QWidget

from lexiscope.lessons.board import Board
from lexiscope.lessons.lesson import EVERY_PART, Scene
from lexiscope.lessons.stage import Stage
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Topic, Workspace
from lexiscope.widgets.basics import Label, button, column, icon_button, row, wrap
from lexiscope.widgets.drawing import ARROW_STEPS
from lexiscope.widgets.elided import ElidedLabel
from lexiscope.widgets.stepper import Stepper
from lexiscope.widgets.word_picker import WordPicker


class _Pile(QWidget):
    """Gives every board its own size. A stacked layout would size only the one on show."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        for board in self.findChildren(Board):
            board.resize(self.size())


class Player(QWidget):
    moved = Signal(int)
    """The user went to the scene with this index."""
    edited = Signal()
    """The user changed the scene on show."""
    restarted = Signal()

    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__()
        self._workspace, self._jobs = workspace, jobs
        self.scenes: Sequence[Scene] = ()
        self.index = 0
        self._boards: dict[int, Board] = {}
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        self.source, self._place = ElidedLabel("muted"), Label(role="muted")
        self._back = icon_button("chevron-left", "Back", lambda: self.step(-1))
        self._back.setAccessibleName("Previous step or scene")
        self._next = icon_button("chevron-right", "Next step or scene", lambda: self.step(1))
        self._reveal = button("Reveal the answer", self._show_answer, "link")
        self.sequel = QPushButton(autoDefault=False)
        """Offered at the very end, if it has been given a text."""
        self.sequel.setProperty("role", "link")
        reset = icon_button("restore", "Start this scene again", self.restart)
        self._whole = icon_button("tune-variant", "Show all the page’s figures and controls")
        self._whole.setCheckable(True)
        self._whole.clicked.connect(lambda whole: self.board.show_whole_page(whole))
        self._word = WordPicker(workspace, jobs, letters=10)
        self._word.setAccessibleName("The scene’s word")
        self._word.returnPressed.connect(self._choose_word)
        self._asks_word = wrap(row(Label("Word", "muted"), self._word))
        self.buttons = row(self._whole, reset, self._back, self._place, self._next, gap=2)
        self.tools = wrap(
            row(
                self.source,
                self._reveal,
                self.sequel,
                self._asks_word,
                self.buttons,
                stretch=self.source,
                gap=16,
            )
        )
        self._pile = _Pile()
        self.setLayout(column(self._pile, self.tools, stretch=self._pile))

        self._timer = QTimer(self, interval=40)
        self._timer.timeout.connect(self._prepare_ahead)
        workspace.changed.connect(self._follow)

    @property
    def board(self) -> Board:
        return self._boards[self.index]

    @property
    def stage(self) -> Stage:
        return self.board.stage

    @property
    def ready(self) -> bool:
        """Whether both this scene and the next are drawn."""
        return not self._timer.isActive() and not self.board.busy

    def play(self, scenes: Sequence[Scene], index: int = 0) -> None:
        """Show a scene. One that was not on show opens at its first step, with its answer hidden."""
        before = self._boards.get(self.index)
        self.scenes, self.index = scenes, min(max(index, 0), len(scenes) - 1)
        near = range(max(self.index - 1, 0), min(self.index + 2, len(scenes)))
        for number, board in list(self._boards.items()):
            if number not in near or scenes[number] != board.scene:
                self._drop(number)
        if (shown := self._board(self.index)) is not before:
            shown.show_words(True)
            shown.turn_to(0)
        for board in self._boards.values():
            board.setVisible(board is shown)
        self._describe()
        self._timer.start()

    def step(self, way: int) -> None:
        """Go one step forward or back, and from a scene's last or first step to the next scene."""
        if 0 <= (step := self.stage.step + way) <= len(self.stage.scene.steps):
            self.board.turn_to(step)
            self._describe()
        elif self.skip(way) and way < 0:
            self.board.turn_to(len(self.stage.scene.steps))
            self._describe()

    def skip(self, scenes: int) -> bool:
        """Move by whole scenes, and return whether there was another to go to."""
        index = min(max(self.index + scenes, 0), len(self.scenes) - 1)
        if moving := index != self.index:
            self.play(self.scenes, index)
            self.moved.emit(index)
        return moving

    def restart(self) -> None:
        self.stage.scene = replace(self.stage.scene, edited={})
        self.board.show_whole_page(False)
        self.board.turn_to(0)
        self.stage.reset()
        self._describe()
        self.restarted.emit()

    def step_within(self, steps: int) -> None:
        """Move the scene's own slider, if it shows one."""
        sliders: list[Stepper | QSlider] = [
            *self.stage.findChildren(Stepper),
            *self.stage.findChildren(QSlider),
        ]
        for slider in [each for each in sliders if each.isVisible() and each.isEnabled()][:1]:
            if isinstance(slider, Stepper):
                slider.step(steps)
            else:
                slider.setValue(slider.value() + steps)

    def stop(self) -> None:
        """Cancel all work, and let go of the scenes' corpora and models."""
        self._timer.stop()
        for number in list(self._boards):
            self._drop(number)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.window().focusWidget() is self and event.key() in ARROW_STEPS:
            down, across = ARROW_STEPS[Qt.Key(event.key())]
            (self.step if across else self.step_within)(across or down)
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def _board(self, index: int) -> Board:
        if index not in self._boards:
            board = self._boards[index] = Board(self.scenes[index], self._workspace, self._jobs)
            board.setParent(self._pile)
            board.hide()
            board.resize(self._pile.size())
            board.stage.changed.connect(self._describe)
            board.stage.edited.connect(self.edited)
        return self._boards[index]

    def _drop(self, index: int) -> None:
        board = self._boards.pop(index)
        board.stage.discard()
        board.hide()
        board.deleteLater()

    def _prepare_ahead(self) -> None:
        if not self._boards or not self.isVisible():
            self._timer.stop()
        elif not self.board.busy:
            ahead = self._board(min(self.index + 1, len(self.scenes) - 1))
            if ahead.prepare():
                ahead.grab()  # A widget's first painting is its slowest.
                self._timer.stop()

    def _describe(self) -> None:
        if self.index not in self._boards:
            return
        stage = self.stage
        view, workspace, slide, steps = stage.view, stage.workspace, stage.slide, len(stage.scene.steps)
        dots = f"  {'●' * (stage.step + 1)}{'○' * (steps - stage.step)}" if 0 < steps < 8 else ""
        self._place.setText(f"{self.index + 1} / {len(self.scenes)}{dots}")
        self._back.setEnabled(self.index > 0 or stage.step > 0)
        self._next.setEnabled(self.index < len(self.scenes) - 1 or stage.step < steps)
        self._reveal.setVisible(slide.asking)
        self.sequel.setVisible(bool(self.sequel.text()) and not self._next.isEnabled())
        self._whole.setVisible(view is not None and EVERY_PART not in slide.parts)
        self._whole.setChecked(stage.whole_page)
        self.source.setText(stage.source)
        self._asks_word.setVisible(bool(workspace.word and view and view.follows & Topic.WORD))
        self._word.setText(workspace.word)
        self._word.workspace = workspace

    def _show_answer(self) -> None:
        self.setFocus()  # The button is about to go, and would hand the keyboard to the Word box.
        self.step(1)

    def _choose_word(self) -> None:
        if word := self._word.text().strip():
            self.stage.workspace.choose_word(word)
        self.setFocus()  # So that the arrow keys move between scenes again.

    def _follow(self, topics: Topic) -> None:
        for board in self._boards.values():
            if topics & Topic.LIBRARY and board.stage.outdated:
                board.stage.reset()
