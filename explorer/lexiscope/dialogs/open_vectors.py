"""Opens a vector file, or only its first words."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from lexiscope.state import library_jobs
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import Label, button, choice, column, fill, frame, row
from lexiscope.widgets.dialog import Dialog
from lexiscope.widgets.file_dialogs import ask_what_to_open
from lexiscope.widgets.first_words import FirstWords
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.vectors import Survey, read_series, read_vectors, series_files, survey
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import size_text

_FILTERS = "Vectors (*.vec *.bin *.txt *.tsv *.csv *.npy *.gz *.bz2 *.xz *.zip);;All files (*)"
_ALL = -1


def choose_vector_file(parent: QWidget) -> Path | None:
    return ask_what_to_open(parent, "Open vectors", _FILTERS)


class OpenVectorsDialog(Dialog):
    """Says what a file holds before it is loaded."""

    def __init__(self, workspace: Workspace, jobs: Jobs, path: Path, parent: QWidget) -> None:
        super().__init__("Open vectors", parent)
        self._workspace, self._jobs, self._path = workspace, jobs, path
        self._found: list[Survey] = []
        self._series: Path | None = None
        self.about = Label("Looking inside…", "muted", wrap=True)
        self.problem = Label(role="error", wrap=True)
        self.member, self.first = choice([]), FirstWords()
        self.member.setAccessibleName("What to open")
        self.open_button = self.accept_button("Open")
        self.open_button.setEnabled(False)
        footer = row(None, button("Cancel", self.reject), self.open_button)
        title = Label(path.name, "title", wrap=True)
        parts = title, self.member, self.about, self.problem, self.first, None, frame("rule"), footer
        self.setLayout(column(*parts, margin=16, gap=12))
        self.member.hide()
        self.problem.hide()
        self.setMinimumWidth(460)
        self.member.currentIndexChanged.connect(self._describe)
        self.first.changed.connect(self._describe)
        jobs.submit(lambda progress: _look_inside(path), self._offer, failed=self._refuse, owner=self)

    def accept(self) -> None:
        if not self._found:
            return
        if self._series and self.member.currentData() == _ALL:
            work, done = (
                partial(_read_all, self._series, self.first.value),
                partial(_compare, self._workspace),
            )
            self._jobs.submit(work, done, title=self._series.name, shelf="models")
        else:
            path = self._found[self.member.currentData()].path
            load = partial(read_vectors, path, self.first.value)
            library_jobs.add_model(self._workspace, self._jobs, path.name, load)
        super().accept()

    def _offer(self, contents: tuple[list[Survey], Path | None]) -> None:
        self._found, self._series = contents
        every = {_ALL: f"All {len(self._found)} periods, to see what changed"} if self._series else {}
        fill(self.member, every | {number: each.path.name for number, each in enumerate(self._found)})
        paths = [each.path for each in self._found]
        if self._path in paths:
            self.member.setCurrentIndex(self.member.findData(paths.index(self._path)))
        self.member.setVisible(len(self._found) > 1)
        self.open_button.setEnabled(True)
        self.open_button.setFocus()
        self._describe()
        self.adjustSize()

    def _describe(self) -> None:
        if (number := self.member.currentData()) is not None:
            _, kind, words, dimensions = self._found[max(number, 0)]
            counted = "" if words is None else f"{words:,} words in "
            loaded = min(filter(None, (words, self.first.value)), default=0)
            size = loaded * (4 * dimensions + 200) * (len(self._found) if number == _ALL else 1)
            memory = f" About {size_text(size)} of memory." if size else ""
            self.about.setText(f"{kind}: {counted}{dimensions:,} dimensions.{memory}")

    def _refuse(self, error: LexiscopeError) -> None:
        self.problem.say(str(error))
        self.about.hide()
        self.first.hide()
        self.adjustSize()


def _look_inside(path: Path) -> tuple[list[Survey], Path | None]:
    """Return the files to choose from, and their folder or zip if they are a series.

    A file dialog cannot choose a folder, so one period of a series also offers the others.
    """
    for place in (path, path.parent):
        if len(files := series_files(place)) > 1 and (place == path or path in files):
            return survey(place), place
    return survey(path), None


def _read_all(path: Path, first: int | None, progress: Progress) -> list[Embedding]:
    return [library_jobs.warmed(model) for model in read_series(path, first, progress)]


def _compare(workspace: Workspace, models: list[Embedding]) -> None:
    added = [workspace.add_model(model, choose=model is models[-1]) for model in models]
    workspace.show("change/ranking", by="models", members=[workspace.label(model) for model in added])
