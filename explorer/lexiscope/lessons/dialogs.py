"""The dialog that saves a scene."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from lexiscope.lessons.lesson import LESSONS_PAGE, Lesson, Scene, keep_lesson, own_lessons
from lexiscope.lessons.markup import HINT
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import Label, button, column, row
from lexiscope.widgets.toast import Toast
from lexiscope.widgets.writing import WritingDialog
from lexiscope_engine.wording import unused_name


class _Words(QFormLayout):
    """The fields for what a scene says."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self.task = QLineEdit(maxLength=100), QLineEdit(maxLength=300)
        self.text = QPlainTextEdit(
            tabChangesFocus=True, placeholderText=f"A few sentences for the class. {HINT}"
        )
        for label, field in (("Title", self.title), ("Note", self.text), ("Something to try", self.task)):
            field.setAccessibleName(label)
            self.addRow(label, field)

    def write(self, scene: Scene) -> None:
        self.title.setText(scene.title)
        self.text.setPlainText(scene.text)
        self.task.setText(scene.task)

    def read(self, scene: Scene) -> Scene:
        title, text, task = self.title.text(), self.text.toPlainText(), self.task.text()
        return replace(scene, title=title.strip() or scene.title, text=text.strip(), task=task.strip())


class SaveScene(WritingDialog):
    """Adds a scene to one of the user's lessons, or to a new one."""

    def __init__(self, workspace: Workspace, scene: Scene, parent: QWidget) -> None:
        super().__init__("Save this view as a scene", parent)
        self._workspace, self._scene = workspace, scene
        self._lessons = {lesson.title: lesson for lesson in own_lessons(workspace)}
        self._lesson = QComboBox(editable=True)
        self._lesson.setAccessibleName("Lesson")
        self._lesson.setCompleter(None)  # type: ignore[arg-type]
        self._lesson.addItems(list(self._lessons) or ["My lesson"])
        keys, opened = (
            [each.key for each in self._lessons.values()],
            workspace.settings(LESSONS_PAGE).get("lesson"),
        )
        self._lesson.setCurrentIndex(keys.index(opened) if opened in keys else self._lesson.count() - 1)
        self._words = _Words()
        self._words.write(scene)
        self._opened = self._words.read(scene)
        self._words.addRow("Lesson", self._lesson)
        self._words.addRow(
            "", Label("Type another name to start a new lesson. Add steps and questions under Edit.", "muted")
        )
        self._replace = button("Replace the scene with this title", lambda: self.save(replacing=True))
        save = button("Add scene", self.save, "primary")
        save.setDefault(True)
        self.setLayout(
            column(self._words, row(self._replace, None, button("Cancel", self.reject), save), margin=16)
        )
        for edited in (self._words.title.textChanged, self._lesson.editTextChanged):
            edited.connect(self._offer_replacing)
        self._offer_replacing()
        self._words.title.selectAll()

    def _chosen(self) -> tuple[Lesson, Scene]:
        title = self._lesson.currentText().strip() or "My lesson"
        return self._lessons.get(title, Lesson(title, ())), self._words.read(self._scene)

    def _offer_replacing(self) -> None:
        lesson, scene = self._chosen()
        self._replace.setVisible(scene.title in [each.title for each in lesson.scenes])

    def unsaved(self) -> bool:
        return self._words.read(self._scene) != self._opened

    def save(self, replacing: bool = False) -> None:
        lesson, scene = self._chosen()
        scenes, titles = list(lesson.scenes), [each.title for each in lesson.scenes]
        if replacing:
            scenes[titles.index(scene.title)] = scene
        else:
            scenes.append(replace(scene, title=unused_name(scene.title, titles)))
        with self._workspace.undoable("saving the scene"):
            keep_lesson(self._workspace, replace(lesson, scenes=tuple(scenes)))
        Toast(
            self.parentWidget() or self,
            f"Saved the scene in “{lesson.title}”",
            ("Show", partial(self._workspace.show, LESSONS_PAGE)),
        )
        self._workspace.configure(
            LESSONS_PAGE, lesson=lesson.key, scene=titles.index(scene.title) if replacing else len(titles)
        )
        self.accept()
