"""Scenes on paper: one as a figure, or a whole lesson as a PDF handout."""

from collections.abc import Generator, Iterator
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QMarginsF, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QPageLayout, QPageSize, QPainter
from PySide6.QtWidgets import QAbstractScrollArea, QGraphicsView, QPushButton, QToolButton, QWidget

from lexiscope.lessons.board import Board
from lexiscope.lessons.lesson import EVERY_PART, Lesson, Scene
from lexiscope.lessons.offscreen import BOARD_SIZE, TYPE_PIXELS, light_colours, unseen_board
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import ControlBar
from lexiscope.widgets.rendering import MemoryFile, pdf_writer, write_rendered
from lexiscope.widgets.result_table import ResultTable
from lexiscope.widgets.stepper import Stepper
from lexiscope.widgets.theme import theme

_WHOLE_PAGE_HEIGHT = 620
_LARGEST = QSize(1920, 2700)  # At this size, type on A4 is down to about 4 points.
_GAP = 20


def settling(board: Board) -> Iterator[None]:
    """Yield until the picture is at rest, on a board so large that nothing has to be scrolled."""
    whole = board.stage.scene.state and EVERY_PART in board.stage.slide.parts
    board.resize(BOARD_SIZE.width(), _WHOLE_PAGE_HEIGHT if whole else BOARD_SIZE.height())
    yield from _resting(board)
    if not board.scene.has_figure:
        words = [each.heightForWidth(board.width()) for each in (board.words, board.task) if each.isVisible()]
        board.resize(board.width(), min(5 * TYPE_PIXELS + sum(words), _LARGEST.height()))
        yield from _resting(board)
    while not (lacking := _lacking(board)).isNull():
        # A table may get only a share of what is added, so this can take a few rounds.
        more = QSize(*(side and max(side, 60) for side in (lacking.width(), lacking.height())))
        if (size := (board.size() + more).boundedTo(_LARGEST)) == board.size():
            break
        board.resize(size)
        yield from _resting(board)
        if _lacking(board) == lacking:  # It has a size of its own.
            board.resize((size - more).expandedTo(BOARD_SIZE))
            yield from _resting(board)
            break


def _resting(board: Board) -> Iterator[None]:
    quiet = 0
    while quiet < 3:
        yield
        for control in board.findChildren(QWidget):  # On paper, nothing can be clicked.
            if isinstance(control, ControlBar | Stepper | QPushButton | QToolButton) or control.property(
                "control"
            ):
                control.hide()
        quiet = quiet + 1 if board.prepare() else 0


def _scrolling(board: Board) -> list[QAbstractScrollArea]:
    areas = board.findChildren(QAbstractScrollArea)
    return [area for area in areas if area.isVisible() and not isinstance(area, QGraphicsView)]


def _is_long_list(area: QAbstractScrollArea) -> bool:
    """A ranking of thousands cannot be printed whole. Its first rows are, and the sheet says how many."""
    return isinstance(area, ResultTable) and len(area.rows) > 60


def _lacking(board: Board) -> QSize:
    """Return how much more room would show all of each table and text."""
    lacking = QSize(0, 0)
    for area in _scrolling(board):
        down = area.verticalScrollBar().maximum()
        if down and isinstance(area, ResultTable):
            down = 0 if _is_long_list(area) else area.full_height - area.height()
        lacking = lacking.expandedTo(QSize(area.horizontalScrollBar().maximum(), down))
    return lacking


class PrintedPage:
    """A board that has settled, with a line on its source. It exports as any `Figure` does."""

    def __init__(self, board: Board) -> None:
        self._board, notes = board, [board.stage.source]
        for table in _scrolling(board):
            if isinstance(table, ResultTable) and table.verticalScrollBar().maximum():
                row = table.verticalHeader().defaultSectionSize()
                whole, part = divmod(table.viewport().height(), row)
                table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
                table.setMask(table.rect().adjusted(0, 0, 0, -part))
                notes.append(f"{table.accessibleName()}: {whole} of {len(table.rows):,} rows")
        self._note = "  ·  ".join(filter(None, notes))

    def logicalDpiY(self) -> int:
        return self._board.logicalDpiY()

    def figure_size(self) -> QSize:
        return self._board.size() + QSize(2 * _GAP, 2 * _GAP + TYPE_PIXELS)

    def paint_figure(self, painter: QPainter) -> None:
        painter.save()
        painter.translate(_GAP, _GAP)
        self._board.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
        font = self._board.font()
        font.setPixelSize(TYPE_PIXELS - 3)
        painter.setFont(font)
        painter.setPen(theme.colours.muted)
        painter.drawText(
            QRectF(0, self._board.height() + 4, self._board.width(), 2 * TYPE_PIXELS), self._note
        )
        painter.restore()


def printed_steps(scene: Scene) -> list[int]:
    """Return the last step, and any other whose figure the step after it changes or takes away."""
    slides = scene.as_edited().slides()
    replaced = [
        number
        for number, (this, following) in enumerate(pairwise(slides))
        if this.parts
        and (this.state != following.state or not set(this.parts) <= {*following.parts})
        and not (EVERY_PART in following.parts and this.state == following.state)
    ]
    return [*replaced, len(slides) - 1]


def handout(lesson: Lesson, workspace: Workspace, jobs: Jobs, path: Path) -> Generator[float, None, None]:
    """Write every scene of a lesson, as many to a page as fit. Closing the generator leaves no file."""
    with light_colours():
        document = pdf_writer(file := MemoryFile(), QWidget().logicalDpiY())
        document.setTitle(lesson.title)
        document.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        document.setPageMargins(QMarginsF(10, 10, 10, 10), QPageLayout.Unit.Millimeter)
        with QPainter(document) as painter:
            top, page, floor = 0.0, 0, document.height() - painter.fontMetrics().height()
            for number, scene in enumerate(lesson.scenes):
                with unseen_board(scene, workspace, jobs) as board:
                    for step in printed_steps(scene):
                        board.turn_to(step)
                        for _ in settling(board):
                            yield number / len(lesson.scenes)
                        sheet = PrintedPage(board)
                        size = sheet.figure_size()
                        scale = min(document.width() / size.width(), floor / size.height())
                        painter.resetTransform()
                        if top and top + scale * size.height() > floor:
                            document.newPage()
                            top = 0
                        if not top:
                            page += 1
                            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
                            painter.drawText(painter.viewport(), corner, f"{lesson.title}  ·  {page}")
                        painter.translate(0, top)
                        painter.scale(scale, scale)
                        sheet.paint_figure(painter)
                        top += scale * size.height()
    write_rendered(bytes(file), path)
