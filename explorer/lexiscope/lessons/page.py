"""The Lessons page, and the window's two actions for teaching."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import ClassVar

from PySide6.QtWidgets import QWidget

from lexiscope.lessons.dialogs import SaveScene
from lexiscope.lessons.editor import EditLesson
from lexiscope.lessons.lesson import Lesson, Scene, all_lessons, built_in_lessons, keep_lesson
from lexiscope.lessons.player import Player
from lexiscope.lessons.presentation import Presentation
from lexiscope.lessons.sharing import WAYS, share
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Json, Topic, Workspace
from lexiscope.views import PAGES, SCENE_PAGES
from lexiscope.views.base import Need, View
from lexiscope.widgets.basics import Label, button, choice, fill, frame, row, wrap
from lexiscope.widgets.choosers import MenuButton
from lexiscope.widgets.job_panel import NO_RESULT
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import unused_name


class LessonsView(View):
    needs = Need.NOTHING
    follows = Topic.COLLECTIONS
    defaults: ClassVar[Json] = {"lesson": "", "scene": 0}

    def build(self) -> None:
        self.player = Player(self.workspace, self.jobs)
        self.setFocusProxy(self.player)
        self.player.moved.connect(self._go)
        self.player.edited.connect(self._note_edit)
        self.player.restarted.connect(lambda: self._store(self.player.stage.scene, "discarding your changes"))
        keep = button("Keep changes", lambda: self._store(self.player.stage.capture(), "updating the scene"))
        about = Label("You have changed this scene since you saved it.", "muted", wrap=True)
        self._changes = wrap(row(about, keep, button("Discard", self.player.restart), stretch=about))
        self._lessons, self._scenes = choice((), letters=8), choice((), letters=8)
        self._lessons.setAccessibleName("Lesson")
        self._scenes.setAccessibleName("Scene")
        self._lessons.currentIndexChanged.connect(
            lambda: self.configure(lesson=self._lessons.currentData(), scene=0)
        )
        self._scenes.currentIndexChanged.connect(self._go)
        self.player.sequel.clicked.connect(self._take_next_lesson)
        self._sharing = MenuButton("Share")
        for suffix, way in WAYS.items():
            self._sharing.add_action(f"{way.title}…", partial(self._share, suffix))
        bar = row(
            (self._lessons, 5),
            (self._scenes, 6),
            button("New…", self._begin),
            button("Edit…", lambda: self._edit(self.lesson, self.player.index)),
            self._sharing,
            button("Present", self.present, "primary"),
            gap=6,
        )
        self.body.addLayout(bar)
        self.body.addWidget(frame("rule"))
        self.body.addWidget(self.player, 1)
        self.body.addWidget(self._changes)
        self.refresh()  # Every button needs a scene, and a click may come before the first refresh.

    @property
    def lesson(self) -> Lesson:
        lessons = all_lessons(self.workspace)
        return next((lesson for lesson in lessons if lesson.key == self.settings["lesson"]), lessons[0])

    def refresh(self) -> None:
        lesson = self.lesson
        fill(self._lessons, {each.key: each.title for each in all_lessons(self.workspace)}, lesson.key)
        self.player.sequel.setText("Next lesson" * (lesson in built_in_lessons()[:-1]))
        self.player.play(lesson.scenes, self.settings["scene"])
        titles = {index: f"{index + 1}. {scene.title}" for index, scene in enumerate(lesson.scenes)}
        fill(self._scenes, titles, self.player.index)
        self._changes.setVisible(bool(self.player.stage.scene.edited))

    def methods(self) -> Callable[[Progress], str]:
        if (view := self.player.stage.view) is None or view.panel.message:
            raise LexiscopeError(NO_RESULT)
        return view.methods()

    @property
    def busy(self) -> bool:
        return super().busy or self.player.board.busy

    def present(self) -> None:
        """Present the lesson from this scene on. This page follows only at the end, to spare the work."""
        self.prepare()
        shown = Presentation(self.lesson.scenes, self.player.index, self.workspace, self.jobs, self.window())
        shown.ended.connect(self._go)
        shown.start()

    def _note_edit(self) -> None:
        """An author's changes go into the project at once, beside the scene as it was saved."""
        stage = self.player.stage
        if self.lesson.own and self.isVisible():
            now, saved = stage.workspace.scene(), stage.scene.slides()[stage.step].state
            self._store(replace(stage.scene, edited={} if now == saved else now | {"step": stage.step}))

    def _store(self, scene: Scene, undo_title: str = "") -> None:
        lesson, index = self.lesson, self.player.index
        if lesson.own and lesson.scenes == tuple(self.player.scenes):
            self.player.stage.scene = scene
            self.player.scenes = scenes = (*lesson.scenes[:index], scene, *lesson.scenes[index + 1 :])
            with self.workspace.undoable(undo_title) if undo_title else nullcontext():
                keep_lesson(self.workspace, replace(lesson, scenes=scenes))

    def _go(self, index: int) -> None:
        self.configure(scene=index)

    def _take_next_lesson(self) -> None:
        self.player.setFocus()  # So that the arrow keys go on working.
        self._lessons.setCurrentIndex(self._lessons.currentIndex() + 1)

    def _begin(self) -> None:
        title = unused_name("My lesson", [each.title for each in all_lessons(self.workspace)])
        self._edit(Lesson(title, (Scene("New scene"),)), 0)

    def _edit(self, lesson: Lesson, index: int) -> None:
        EditLesson(self.workspace, self.jobs, lesson, index, self).open()

    def _share(self, suffix: str) -> None:
        share(suffix, self.lesson, self.workspace, self.jobs, self)


def save_scene(workspace: Workspace, jobs: Jobs, window: QWidget) -> None:
    """Offer to save what the window shows as a scene."""
    page = _lessons_on_show(window)
    SaveScene(workspace, page.player.stage.capture() if page else _on_show(workspace), window).open()


def present(workspace: Workspace, jobs: Jobs, window: QWidget) -> None:
    """Present the lesson on show or, from any other page, that page alone."""
    if shown := [each for each in window.findChildren(Presentation) if each.isVisible()]:
        shown[0].start()
    elif page := _lessons_on_show(window):
        page.present()
    else:
        Presentation([_on_show(workspace)], 0, workspace, jobs, window).start()


def _lessons_on_show(window: QWidget) -> LessonsView | None:
    page = next((page for page in window.findChildren(LessonsView) if page.workspace.view == page.key), None)
    if page:
        page.prepare()
    return page


def _on_show(workspace: Workspace) -> Scene:
    page = (PAGES | SCENE_PAGES).get(workspace.view)
    return Scene(page.title if page else "Scene", state=workspace.scene())
