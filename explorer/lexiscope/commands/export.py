"""`lexiscope export PROJECT --scene NAME -o FILE`"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QTimer

from lexiscope.app import application
from lexiscope.commands.overwriting import add_force, check_replaceable
from lexiscope.lessons.board import Board
from lexiscope.lessons.lesson import Lesson, Scene, all_lessons, built_in_lessons, own_lessons
from lexiscope.lessons.offscreen import unseen_board
from lexiscope.lessons.printing import PrintedPage, settling
from lexiscope.lessons.sharing import WAYS
from lexiscope.shell.garbage import Collector
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.views import current_state
from lexiscope.widgets.export import Tabular, exportables, save_figure
from lexiscope.widgets.heat_map import HeatMap
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.rendering import FIGURE_FORMATS
from lexiscope.widgets.theme import LIGHT, theme
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.files.atomic import check_writable
from lexiscope_engine.formats.project import read_project
from lexiscope_engine.formats.tables.writing import write_csv
from lexiscope_engine.progress import Progress


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .lexi file")
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--scene", metavar="NAME", help="a scene's title, or LESSON/TITLE if several share it")
    what.add_argument("--lesson", metavar="NAME", help="a whole lesson, as .html, .pdf or .lexi")
    parser.add_argument("--no-answers", action="store_true", help="stop each scene at its question")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help="for a scene: .png, .svg, .pdf, .csv or .html",
    )
    add_force(parser)


def run(arguments: Namespace, progress: Progress) -> None:
    output: Path = arguments.output
    formats = list(WAYS) if arguments.scene is None else [*FIGURE_FORMATS, ".csv", ".html"]
    if output.suffix.lower() not in formats:
        raise LexiscopeError(f"{output.name}: give the output a name that ends in {', '.join(formats)}.")
    check_writable(output)
    check_replaceable(output, arguments.force, arguments.project)
    project = read_project(arguments.project, progress)

    if os.name != "nt":  # Windows always has a desktop, and its offscreen platform finds no fonts.
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = application()
    theme.apply(LIGHT)
    workspace, jobs = Workspace(), Jobs()
    Collector(jobs, jobs)
    workspace.load(project.corpora, project.models, current_state(project.state))
    faults: list[BaseException] = []
    jobs.crashed.connect(faults.append)
    try:
        if arguments.scene is None:
            lesson = _lesson(workspace, arguments.lesson)
        else:
            scene = _scene(workspace, arguments.scene)
            lesson = Lesson(scene.title, (scene,))
        lesson = lesson.without_answers() if arguments.no_answers else lesson
        if arguments.scene is None or output.suffix.lower() == ".html":

            def steps() -> Iterator[float]:
                notes = yield from WAYS[output.suffix.lower()].write(lesson, workspace, jobs, output)
                for note in notes or ():
                    progress.notice(note)

            _wait(steps(), faults)
        else:
            with unseen_board(lesson.scenes[0], workspace, jobs) as board:
                _wait(settling(board), faults)
                _write(board, output, progress)
    finally:
        jobs.close()
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _wait(steps: Iterable[object], faults: list[BaseException]) -> None:
    for _ in steps:
        loop = QEventLoop()
        QTimer.singleShot(10, loop.quit)
        loop.exec()
        if faults:
            raise faults[0]


def _write(board: Board, output: Path, progress: Progress) -> None:
    stage, title = board.stage, board.scene.title
    if problem := stage.problem:
        raise LexiscopeError(f"“{title}” cannot be drawn. {problem}")
    for notice in filter(None, (each.message for each in stage.findChildren(JobPanel) if each.isVisible())):
        progress.notice(notice)
    if output.suffix.lower() != ".csv":
        save_figure(PrintedPage(board), output)
    elif tables := [widget for widget in exportables(stage) if isinstance(widget, Tabular)]:
        # A worksheet's counts and its results are so alike in size that the machine's fonts would choose.
        table = min(tables, key=lambda each: isinstance(each, HeatMap) and each.editable)
        write_csv(output, *table.table())
    else:
        raise LexiscopeError(f"“{title}” shows no table. Export it as {', '.join(FIGURE_FORMATS)}.")


def _scene(workspace: Workspace, name: str) -> Scene:
    """Look among the project's own scenes first, then among the built-in ones."""
    own = own_lessons(workspace)
    for lessons in (own, built_in_lessons()):
        found = [
            (f"{lesson.title}/{scene.title}", scene)
            for lesson in lessons
            for scene in lesson.scenes
            if name.casefold() in (scene.title.casefold(), f"{lesson.title}/{scene.title}".casefold())
        ]
        if len(found) > 1:
            raise LexiscopeError(
                f"Several scenes are called “{name}”. {_choose([path for path, _ in found])}"
            )
        if found:
            return found[0][1]
    titles = [scene.title for lesson in own for scene in lesson.scenes]
    advice = _choose(titles) if titles else "It has none of its own: save one from the Lessons menu."
    raise LexiscopeError(f"The project has no scene called “{name}”. {advice}")


def _lesson(workspace: Workspace, name: str) -> Lesson:
    lessons = all_lessons(workspace)
    for lesson in reversed(lessons):
        if lesson.title.casefold() == name.casefold():
            return lesson
    raise LexiscopeError(f"There is no lesson called “{name}”. {_choose([each.title for each in lessons])}")


def _choose(names: Sequence[str]) -> str:
    return f"Choose from {', '.join(f'“{name}”' for name in names)}."
