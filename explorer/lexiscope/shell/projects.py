"""Opening and saving the workspace as a project, and making sure that work is not lost on the way."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QEventLoop, QObject, QSettings
from PySide6.QtWidgets import QWidget

from lexiscope.shell.recovery import Recovery, discard
from lexiscope.state import library_jobs
from lexiscope.state.jobs import Job, Jobs, Stake
from lexiscope.state.workspace import Json, Workspace
from lexiscope.views import current_state
from lexiscope.widgets.file_dialogs import ask_what_to_open, ask_where_to_save
from lexiscope.widgets.messages import complaining, tell
from lexiscope.widgets.questions import Role, ask
from lexiscope_engine.analysis.texts.frequency import opening_word
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats import PROJECT_SUFFIX, is_project
from lexiscope_engine.formats.project import (
    ChangedOnDiskError,
    Project,
    fingerprint,
    read_project,
    write_project,
)
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted, listed

_MOST_RECENT = 10
_SCENE_TYPES = {"view": str, "word": str, "settings": dict}


class Projects(QObject):
    def __init__(self, window: QWidget, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._workspace, self._jobs = window, workspace, jobs
        self.path: Path | None = None
        """Where Save writes. Whenever it changes, the workspace announces `Topic.SAVED`."""
        self._fingerprints: dict[Path, str] = {}
        """What each file held when this window last read or wrote it."""
        self._saving: list[Job] = []
        self._writing = threading.Lock()
        self._closed = False
        self.recovery = Recovery(self, workspace, jobs, self._snapshot_with_path)
        self.recovery.failed.connect(partial(tell, window))

    def new(self) -> None:
        if self.may_close():
            self._replace(Project(), None)

    def open(self, path: Path | None = None) -> None:
        path = path or ask_what_to_open(self._window, "Open a project", f"Projects (*{PROJECT_SUFFIX})")
        if path is not None and self.may_close():
            self._read(path.absolute(), path.stem, partial(self._opened, path.absolute()))

    def save(self) -> Job | None:
        return self._write(self.path) if self.path else self.save_as()

    def save_as(self, name: str = "") -> Job | None:
        corpus = self._workspace.corpus
        name = name or (self.path.stem if self.path else corpus.name if corpus else "Project")
        path = ask_where_to_save(self._window, name, {PROJECT_SUFFIX: "Lexiscope project"})
        if path is not None and not is_project(path):  # The dialog takes “Mr. Darcy” to have an extension.
            path = path.with_name(path.name + PROJECT_SUFFIX)
            if path.exists():
                tell(self._window, f"{path.name} already exists. To replace it, type its name in full.")
                return None
        return None if path is None else self._write(path)

    def may_close(self, quitting: bool = False) -> bool:
        """Finish any save, and ask about unsaved and running work. False means that the workspace must stay.

        A file that is being written goes on unless the app is `quitting`.
        """
        if not self._finish_saving():
            return False
        stopped = self._stopping(self._at_stake(("project", "file") if quitting else ("project",)))
        if not self._workspace.modified:
            answers = {Role.AcceptRole: "Keep going", Role.DestructiveRole: "Stop"}
            return (
                not stopped
                or ask(self._window, "Stop the work under way?", stopped, answers) == Role.DestructiveRole
            )
        lost = "Otherwise your new corpora, models, lessons, tables and lists will be lost."
        answer = ask(
            self._window,
            f"Save your changes to “{self.path.stem}”?" if self.path else "Save this work as a project?",
            f"{lost}\n\n{stopped}".strip(),
            {Role.AcceptRole: "Save", Role.DestructiveRole: "Don’t save", Role.RejectRole: "Cancel"},
        )
        while answer == Role.AcceptRole and self._workspace.modified:  # A model may arrive during the save.
            if self.save() is None or not self._finish_saving():
                return False
        return answer != Role.RejectRole

    def offer_restore(self) -> bool:
        """Offer the work that a crash left unsaved. Returns whether it is being restored."""
        for path in self.recovery.abandoned():
            answer = ask(
                self._window,
                "Lexiscope closed unexpectedly. Restore your unsaved work?",
                time.strftime("A copy was kept on %d %B at %H:%M.", time.localtime(path.stat().st_mtime)),
                {Role.AcceptRole: "Restore", Role.DestructiveRole: "Discard", Role.RejectRole: "Not now"},
            )
            if answer == Role.AcceptRole:
                self._read(path, "Unsaved work", partial(self._restored, path))
                return True
            if answer == Role.DestructiveRole:
                discard(path)
        return False

    def reopen_last(self) -> bool:
        """Open the project that was open when the app last closed. Returns whether there is one."""
        path = Path(str(QSettings().value("project", "")))
        if path.is_file():
            self.open(path)
        return path.is_file()

    def remember(self, path: Path) -> None:
        """Put a project, corpus or vector file at the top of the recent files."""
        paths = dict.fromkeys([path.absolute(), *self.recent()])
        QSettings().setValue("recent", [str(each) for each in paths][:_MOST_RECENT])

    def recent(self) -> list[Path]:
        # Whether they still exist is not checked: asking after a missing network drive can take a minute.
        names = cast(list[str], QSettings().value("recent", [], type=list))
        return [Path(name) for name in names]

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._set_path(self.path)
            self.recovery.close()

    def _set_path(self, path: Path | None) -> None:
        self.path, settings = path, QSettings()
        settings.setValue("project", str(path or ""))
        settings.sync()  # A crash leaves no later chance.

    def _at_stake(self, stakes: tuple[Stake, ...] = ("project",)) -> list[Job]:
        return [job for job in self._jobs.active if job.stake in stakes]

    def _stopping(self, jobs: list[Job]) -> str:
        """Say what closing would stop, if anything."""
        if not jobs:
            return ""
        titles = [f"“{job.title}”" for job in jobs[:4]] + [counted(len(jobs) - 4, "other job")] * (
            len(jobs) > 4
        )
        trains = any(job.key in self._workspace.trainings for job in jobs)
        recipes = " A saved project keeps the settings of each unfinished model, and offers to train it."
        verb = "are" if jobs[1:] else "is"
        return f"{listed(titles)} {verb} not finished, and will be stopped.{recipes * trains}"

    def _snapshot(self) -> Project:
        workspace = self._workspace
        trainings = [replace(each, corpus=workspace.latest(each.corpus)) for each in workspace.trainings]
        one_for_each_text = {corpus.text: corpus for corpus in workspace.corpora}.values()
        results = {corpus: dict(workspace.results_of(corpus)) for corpus in one_for_each_text}
        return Project(
            tuple(workspace.corpora), tuple(workspace.models), workspace.state(), trainings, results
        )

    def _snapshot_with_path(self) -> Project:
        project, seen = self._snapshot(), self._fingerprints.get(self.path, "") if self.path else ""
        return replace(
            project, results={}, state=project.state | {"path": str(self.path or ""), "fingerprint": seen}
        )

    def _write(self, path: Path, regardless: bool = False) -> Job:
        project, revision = self._snapshot(), self._workspace.revision
        watched = path == self.path and not regardless  # For any other file, Save as has asked.

        def work(progress: Progress) -> None:
            with self._writing:  # Otherwise an older save might land on top of a newer one.
                expected = self._fingerprints.get(path) if watched else None
                self._fingerprints[path] = write_project(project, path, progress, expected)

        def done(_: None) -> None:
            self._set_path(path)
            self.remember(path)
            self._workspace.set_modified(self._workspace.revision != revision)

        def failed(error: LexiscopeError) -> None:
            if isinstance(error, ChangedOnDiskError):
                self._resolve(path)
            else:
                tell(self._window, str(error))

        job = self._jobs.submit(
            work, done, failed=failed, key=(self, path), title=f"Saving {path.name}", shelf="corpora"
        )
        self._saving = [*(older for older in self._saving if older.active), job]
        return job

    def _resolve(self, path: Path) -> None:
        answer = ask(
            self._window,
            f"“{path.stem}” has been changed in another window or program.",
            "Replacing it would lose the work that was saved there. Save a copy to keep both.",
            {Role.AcceptRole: "Save a copy…", Role.DestructiveRole: "Replace", Role.RejectRole: "Cancel"},
        )
        if answer == Role.AcceptRole:
            self.save_as(f"{path.stem} (copy)")
        elif answer == Role.DestructiveRole:
            self._write(path, regardless=True)

    def _finish_saving(self) -> bool:
        """Wait for the saves that are running, with the window still live. Returns whether they succeeded."""
        self._saving, loop = [job for job in self._saving if job.active], QEventLoop()
        self._jobs.changed.connect(loop.quit)
        while any(job.active for job in self._saving):  # One that is refused may hand over to another.
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        self._jobs.changed.disconnect(loop.quit)
        return all(job.state == "done" for job in self._saving)

    def _read(self, path: Path, title: str, done: Callable[[Project, str], None]) -> None:
        def work(progress: Progress) -> tuple[Project, str]:
            seen = fingerprint(path)  # First, so that a change during the reading is noticed too.
            project = read_project(path, progress)
            if not _well_formed(project.state):
                raise LexiscopeError(f"{path.name} is damaged (its settings). Open another copy of it.")
            for model in project.models:
                progress.check()
                library_jobs.warmed(model)
            return project, seen

        def arrived(result: tuple[Project, str]) -> None:
            # Work that was done or begun while the file was being read has not been asked about.
            if self._finish_saving():
                same = self._workspace.revision == revision and running.issuperset(self._at_stake())
                if same or self.may_close():
                    # The answer may have saved into this very file.
                    if same or self._fingerprints.get(path) in (known, result[1]):
                        done(*result)
                    else:
                        self._read(path, title, done)

        revision, running, known = (
            self._workspace.revision,
            set(self._at_stake()),
            self._fingerprints.get(path),
        )
        self._jobs.submit(
            work,
            arrived,
            failed=complaining(self._window),
            key=self,
            title=title,
            shelf="corpora",
            stake="nothing",
        )

    def _opened(self, path: Path, project: Project, seen: str) -> None:
        self._replace(project, path, seen)
        self.remember(path)

    def _restored(self, copy: Path, project: Project, _: str) -> None:
        path = str(project.state.get("path", ""))
        self._replace(project, Path(path) if path else None, str(project.state.get("fingerprint", "")))
        self._workspace.set_modified(True)
        self.recovery.adopt(copy)

    def _replace(self, project: Project, path: Path | None, seen: str = "") -> None:
        workspace = self._workspace
        for job in [job for job in self._jobs.active if job.shelf and job.stake != "file"]:
            self._jobs.cancel(job)  # What it makes belongs to the project that is closing.
        self._set_path(path)
        self._fingerprints = {path: seen} if path else {}
        for corpus, results in project.results.items():
            workspace.results_of(corpus).update(results)
        workspace.load(project.corpora, project.models, current_state(project.state), project.trainings)
        # The library offers the others. They may take an hour, or be what made the app crash.
        for training in [each for each in project.trainings if library_jobs.is_first(workspace, each)]:
            library_jobs.start(workspace, self._jobs, training)
        if self._workspace.model is not None and not self._workspace.word:  # It came from the command line.
            self._workspace.choose_word(opening_word(self._workspace.model.vocabulary))


def _well_formed(state: Json) -> bool:
    scene = state.get("scene", {})
    tables = [state.get("settings", {}), state.get("collections", {})]
    return (
        all(
            isinstance(table, dict) and all(isinstance(part, dict) for part in table.values())
            for table in tables
        )
        and isinstance(scene, dict)
        and all(isinstance(scene[name], kind) for name, kind in _SCENE_TYPES.items() if name in scene)
    )
