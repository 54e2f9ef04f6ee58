"""One scene, laid out as a slide: its title, its words and its figure."""

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from lexiscope.lessons.lesson import Scene
from lexiscope.lessons.prose import Composed, Prose, composed
from lexiscope.lessons.stage import Stage
from lexiscope.state.jobs import Job, Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.theme import theme

# Type sizes, as multiples of the figure's.
_TITLE, _ALONE, _NOTE, _TASK = 1.85, 1.5, 1.15, 0.95
_COLUMN = 0.32


class Board(QWidget):
    def __init__(self, scene: Scene, library: Workspace, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.words, self.task, self.stage = (
            Prose("The scene’s words"),
            Prose("What to try"),
            Stage(scene, library, jobs),
        )
        for part in (self.words, self.task, self.stage):
            part.setParent(self)
        self._words_shown = True
        self._passages: list[Composed] = []
        self._composing: Job | None = None
        self.revise(scene)

    @property
    def scene(self) -> Scene:
        return self.stage.scene

    @property
    def busy(self) -> bool:
        return self.stage.busy or bool(self._composing and self._composing.active)

    def prepare(self) -> bool:
        return self.stage.prepare() and not self.busy

    def revise(self, scene: Scene) -> None:
        """Take on new words, parts or steps, leaving the view as it is."""
        self.stage.scene, self.stage.step = scene, min(self.stage.step, len(scene.steps))
        self.setAccessibleName(scene.title)
        self.stage.focus()
        words = scene.slides()[-1].words
        if self._composing:
            self._jobs.cancel(self._composing)
        if any("$" in each.markdown for each in words):
            self._composing = self._jobs.submit(
                lambda progress: [composed(each) for each in progress.each("Typesetting", words)],
                self._write,
                owner=self,
            )
        else:
            self._write([composed(each) for each in words])

    def turn_to(self, step: int) -> None:
        self.stage.turn_to(step)
        self._arrange()

    def show_words(self, shown: bool | None = None) -> None:
        """Show the words, or give their room to the figure. By default, do the opposite of what is."""
        self._words_shown = not self._words_shown if shown is None else shown
        self._arrange()

    def show_whole_page(self, whole: bool) -> None:
        self.stage.whole_page = whole
        self.stage.focus()
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and "_composing" in vars(self):
            self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        em, font, title = self.fontInfo().pixelSize(), QFont(self.font()), self.scene.title
        font.setWeight(QFont.Weight.DemiBold)
        font.setPixelSize(round(_TITLE * em))
        wide = QFontMetrics(font).horizontalAdvance(title) / max(self.width(), 1)
        font.setPixelSize(max(int(_TITLE * em / max(1.02 * wide, 1)), em))
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(theme.colours.text)
            title = QFontMetrics(font).elidedText(title, Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(QRect(0, 0, self.width(), round(2.3 * em)), Qt.AlignmentFlag.AlignVCenter, title)
            painter.fillRect(0, round(2.4 * em), 3 * em, max(em // 6, 2), theme.colours.accent)

    def _write(self, passages: list[Composed]) -> None:
        self._passages = passages
        self._arrange()

    def _arrange(self) -> None:
        em, scene, said = self.fontInfo().pixelSize(), self.scene, self.stage.slide.words
        room, figure = self.rect().adjusted(0, round(3.4 * em), 0, 0), scene.has_figure
        passages = self._passages if self._words_shown or not figure else []
        notes, tasks = (
            [each for each in passages if (each.kind == "task") == task] for task in (False, True)
        )
        tasks_shown = sum(each.kind == "task" for each in said)
        beside = scene.beside and figure and bool(notes) and not self.stage.whole_page
        self.words.write(notes, len(said) - tasks_shown, _NOTE if beside else 1.05 if figure else _ALONE)
        self.task.write(tasks, tasks_shown, _TASK if figure else _NOTE)
        column = room.adjusted(0, 0 if figure else em, 0, 0)
        if beside:
            column.setWidth(round(_COLUMN * room.width()))
            room.setLeft(column.right() + round(1.6 * em))
        if tasks:
            height = min(self.task.heightForWidth(column.width()), room.height() // 4)
            self.task.setGeometry(column.adjusted(0, column.height() - height, 0, 0))
            column.setBottom(self.task.y() - round(0.6 * em))
        if figure and not beside:  # However long a note is, the figure stays in sight.
            room.setBottom(column.bottom())
            column.setHeight(min(self.words.heightForWidth(column.width()), room.height() // 3) * bool(notes))
            room.setTop(column.bottom() + round(0.9 * em) * bool(notes))
        self.words.setGeometry(column)
        self.stage.setGeometry(room)
        for part, shown in ((self.words, notes), (self.task, tasks), (self.stage, figure)):
            part.setVisible(bool(shown))
        self.update()
