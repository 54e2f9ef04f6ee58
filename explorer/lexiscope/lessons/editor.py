"""The lesson editor: scenes in order, each with its words and steps beside a live preview."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

from lexiscope.lessons.board import Board
from lexiscope.lessons.lesson import EVERY_PART, LESSONS_PAGE, Lesson, Scene, Step, keep_lesson, own_lessons
from lexiscope.lessons.markup import HINT, MAX_LETTERS
from lexiscope.lessons.picture import MAX_PICTURE_BYTES, PICTURE_FILES, read_picture
from lexiscope.lessons.stage import set_type_size
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.views import SCENE_PAGES
from lexiscope.widgets.basics import (
    Label,
    button,
    clear,
    column,
    frame,
    icon_button,
    row,
    wrap,
)
from lexiscope.widgets.choosers import MenuButton
from lexiscope.widgets.file_dialogs import ask_what_to_open
from lexiscope.widgets.messages import complaining, message_box, tell
from lexiscope.widgets.writing import WritingDialog
from lexiscope_engine.formats.vectors.english import NAME as ENGLISH
from lexiscope_engine.wording import unused_name

_NUMBER = Qt.ItemDataRole.UserRole


class EditLesson(WritingDialog):
    """A built-in lesson is saved as a copy."""

    def __init__(self, workspace: Workspace, jobs: Jobs, lesson: Lesson, index: int, parent: QWidget) -> None:
        super().__init__("Edit lesson", parent)
        self._workspace, self._jobs, self._lesson = workspace, jobs, lesson
        self._scenes = list(lesson.scenes)
        self._opened_as = lesson.title if lesson.own else f"{lesson.title} (my copy)"
        self._name = QLineEdit(self._opened_as, maxLength=100)
        self._name.setAccessibleName("Lesson name")
        self._preview = column(margin=10)
        self.board: Board | None = None

        save = button("Save lesson", self.save, "primary")
        ends = row(None, button("Cancel", self.reject), save)
        if lesson.own and lesson in own_lessons(workspace):
            ends.insertWidget(0, button("Delete lesson…", self._delete))
        self._card = frame("card", self._preview)
        middle = row(
            (self._build_list(), 3),
            (self._build_form(), 5),
            (column(self._card, self._build_figure(), None), 9),
            gap=16,
        )
        self.setLayout(
            column(row(Label("Lesson"), self._name), middle, ends, stretch=middle, margin=16, gap=12)
        )
        self._list.setCurrentRow(index)
        self.resize((parent.window().size() * 0.96).expandedTo(self.minimumSizeHint()))

    @property
    def _scene(self) -> Scene:
        return self._scenes[int(self._list.currentItem().data(_NUMBER))]

    @property
    def _step(self) -> int:
        return self._steps.currentIndex()

    def unsaved(self) -> bool:
        return self._ordered() != self._lesson.scenes or self._name.text() != self._opened_as

    def save(self) -> None:
        workspace, old = self._workspace, self._lesson
        others = [lesson for lesson in own_lessons(workspace) if lesson.key != old.key]
        title = unused_name(self._name.text().strip() or old.title, [each.title for each in others])
        lesson = Lesson(title, self._ordered())
        if sum(len(scene.picture) for each in (lesson, *others) for scene in each.scenes) > MAX_PICTURE_BYTES:
            tell(
                self,
                f"A project holds {MAX_PICTURE_BYTES >> 20} MB of pictures. Remove some, and save again.",
            )
            return
        with workspace.undoable("editing the lesson"):
            keep_lesson(workspace, lesson)
            if old.own and lesson.title != old.title:
                keep_lesson(workspace, Lesson(old.title, ()))
        workspace.configure(LESSONS_PAGE, lesson=lesson.key, scene=self._list.currentRow())
        self.accept()

    def done(self, result: int) -> None:
        if self.board is not None:
            self.board.stage.discard()
        super().done(result)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The preview has the shape and proportions of a presentation."""
        width = round(0.52 * self.width())
        self._card.setFixedHeight(min(width * 9 // 16, round(0.7 * self.height())))
        set_type_size(self._card, max(width // 64, 8))

    def _build_list(self) -> QWidget:
        self._list = QListWidget()
        self._list.ensurePolished()  # Or its rows are measured without their padding, and overlap.
        self._list.setAccessibleName("Scenes")
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        for number, scene in enumerate(self._scenes):
            QListWidgetItem(scene.title, self._list).setData(_NUMBER, number)
        self._list.currentItemChanged.connect(self._open)
        self._drop = icon_button("delete-outline", "Remove this scene", self._remove)
        adding = MenuButton("Add")
        menu = adding.menu()
        menu.addAction("Text or formulas", lambda: self._add(Scene("New scene")))
        menu.addAction("Picture…", self._add_picture)
        menu.addSeparator()
        for key, page in SCENE_PAGES.items():
            state = {"view": key, "model": ENGLISH, "loaded": True}
            menu.addAction(page.title, partial(self._add, Scene(page.title, state=state)))
        menu.addSeparator()
        menu.addAction("For any other page, save its view as a scene").setEnabled(False)
        order = row(
            adding,
            None,
            icon_button("arrow-up", "Move up", lambda: self._move(-1)),
            icon_button("arrow-down", "Move down", lambda: self._move(1)),
            self._drop,
            gap=0,
        )
        return wrap(column(self._list, order))

    def _build_form(self) -> QWidget:
        self._fields = {
            "title": QLineEdit(maxLength=100),
            "question": QLineEdit(maxLength=500),
            "task": QLineEdit(maxLength=300),
        }
        for name, label in (("title", "Title"), ("question", "Question"), ("task", "Something to try")):
            self._fields[name].setAccessibleName(label)
            self._fields[name].textEdited.connect(partial(self._take_field, name))
        self._steps = QTabBar(expanding=False)
        self._steps.setAccessibleName("Steps of the scene")
        self._steps.currentChanged.connect(self._turn)
        self._text = QPlainTextEdit(tabChangesFocus=True)
        self._text.setAccessibleName("Note")
        self._text.textChanged.connect(self._take_text)
        self._drop_step = icon_button("delete-outline", "Remove this step", self._remove_step)
        self._add_answer = button("Add the answer", partial(self._add_step, answer=True))
        self._hint = Label(HINT, "muted", wrap=True)
        form = QFormLayout(rowWrapPolicy=QFormLayout.RowWrapPolicy.WrapAllRows)
        form.addRow("Question for the class", self._fields["question"])
        form.addRow("Something to try", self._fields["task"])
        adding = row(button("Add a step", self._add_step), self._add_answer, None, self._drop_step)
        title = row(Label("Title"), self._fields["title"])
        return wrap(column(title, self._steps, self._text, self._hint, adding, form, stretch=self._text))

    def _build_figure(self) -> QWidget:
        self._beside, self._withheld = (
            QCheckBox("Words beside the figure"),
            QCheckBox("Hide the figure until the answer"),
        )
        self._beside.clicked.connect(lambda beside: self._keep(replace(self._scene, beside=beside)))
        self._withheld.clicked.connect(self._withhold)
        self._choose_parts = MenuButton("Show at this step", self._list_parts)
        self._replace_picture = button("Another picture…", partial(self._add_picture, replacing=True))
        self._live = Label(
            "The preview is live: what you change in it is kept for this step.", "muted", wrap=True
        )
        return wrap(
            column(
                row(self._choose_parts, self._replace_picture, self._beside, None, gap=16),
                self._withheld,
                self._live,
            )
        )

    def _ordered(self) -> tuple[Scene, ...]:
        return tuple(self._scenes[self._list.item(at).data(_NUMBER)] for at in range(self._list.count()))

    def _open(self) -> None:
        """Show the current scene at its first step."""
        if self._list.currentItem() is None:
            return
        if self.board is not None:
            self.board.stage.discard()
        clear(self._preview)
        board = self.board = Board(self._scene, self._workspace, self._jobs)
        board.stage.edited.connect(lambda: self._keep(board.stage.capture()))
        self._preview.addWidget(board)
        for name, field in self._fields.items():
            field.setText(getattr(self._scene, name))
            field.setCursorPosition(0)
        self._list_steps(0)

    def _list_steps(self, current: int) -> None:
        with QSignalBlocker(self._steps):
            while self._steps.count():
                self._steps.removeTab(0)
            for number, step in enumerate((Step(), *self._scene.steps)):
                self._steps.addTab("Answer" if step.answer else f"Step {number + 1}")
            self._steps.setCurrentIndex(current)
        self._turn(current)

    def _turn(self, step: int) -> None:
        with QSignalBlocker(self._text):
            self._text.setPlainText((self._scene.steps[step - 1] if step else self._scene).text)
        if self.board is not None:
            self.board.turn_to(step)
        self._offer()

    def _offer(self) -> None:
        scene = self._scene
        answered = any(step.answer for step in scene.steps)
        self._drop.setEnabled(self._list.count() > 1)
        self._drop_step.setEnabled(self._step > 0)
        self._add_answer.setEnabled(not answered)
        self._beside.setChecked(scene.beside)
        self._withheld.setChecked(
            answered and not any(slide.parts for slide in scene.slides() if not slide.answered)
        )
        self._withheld.setEnabled(answered)
        for part in (self._beside, self._withheld):
            part.setVisible(scene.has_figure)
        for control in (self._choose_parts, self._live):
            control.setVisible(bool(scene.state))
        self._replace_picture.setVisible(bool(scene.picture))

    def _keep(self, scene: Scene) -> None:
        item = self._list.currentItem()
        self._scenes[item.data(_NUMBER)] = scene
        item.setText(scene.title)
        if self.board is not None:
            self.board.revise(scene)
        self._offer()

    def _take_field(self, name: str, text: str) -> None:
        self._keep(replace(self._scene, **{name: text.strip() or "Untitled" * (name == "title")}))  # type: ignore[arg-type]

    def _take_text(self) -> None:
        text = self._text.toPlainText().strip()
        too_long = f"Only the first {MAX_LETTERS:,} letters are shown. Move the rest to another scene."
        self._hint.setText(too_long if len(text) > MAX_LETTERS else HINT)
        self._keep(self._scene.with_step(self._step, text=text))

    def _add_step(self, answer: bool = False) -> None:
        scene = self._scene.as_edited()
        at = len(scene.steps) if answer else self._step
        self._keep(replace(scene, steps=(*scene.steps[:at], Step(answer=answer), *scene.steps[at:])))
        self._list_steps(at + 1)
        self._text.setFocus()

    def _remove_step(self) -> None:
        if self._withheld.isChecked() and self._scene.steps[self._step - 1].answer:
            self._withhold(False)
        scene, at = self._scene.as_edited(), self._step - 1
        self._turn(at)
        self._keep(replace(scene, steps=(*scene.steps[:at], *scene.steps[at + 1 :])))
        self._list_steps(at)

    def _withhold(self, hidden: bool) -> None:
        scene = self._scene
        answer = next(number for number, slide in enumerate(scene.slides()) if slide.answered)
        parts = scene.slides()[answer].parts or [EVERY_PART]
        for number in range(1, answer):
            scene = scene.with_step(number, parts=None)
        self._keep(replace(scene, parts=[] if hidden else parts).with_step(answer, parts=parts))

    def _list_parts(self) -> None:
        if self.board is None or (spotlight := self.board.stage.spotlight) is None:
            return
        shown = self.board.stage.slide.parts
        menu, some = self._choose_parts, [each for each in shown if each != EVERY_PART]

        def show(parts: list[str]) -> None:
            self._keep(self._scene.with_step(self._step, parts=parts))

        whole = EVERY_PART in shown
        menu.add_tick("The whole page", whole, partial(show, [] if whole else [EVERY_PART]))
        menu.menu().addSeparator()
        menu.add_ticks(dict.fromkeys([*spotlight.parts(), *some]), some, show)

    def _add(self, scene: Scene) -> None:
        item = QListWidgetItem(scene.title)
        item.setData(_NUMBER, len(self._scenes))
        self._scenes.append(scene)
        self._list.insertItem(self._list.currentRow() + 1, item)
        self._list.setCurrentItem(item)
        self._fields["title"].setFocus()
        self._fields["title"].selectAll()

    def _add_picture(self, replacing: bool = False) -> None:
        if (path := ask_what_to_open(self, "Choose a picture", PICTURE_FILES)) is None:
            return
        number = self._list.currentItem().data(_NUMBER)

        def place(picture: str) -> None:
            if replacing:
                self._scenes[number] = replace(self._scenes[number], picture=picture)
                self._open()
            else:
                self._add(Scene(path.stem[:100], picture=picture, beside=True))

        self._jobs.submit(lambda progress: read_picture(path), place, failed=complaining(self), owner=self)

    def _move(self, places: int) -> None:
        at = self._list.currentRow()
        if 0 <= at + places < self._list.count():
            with QSignalBlocker(self._list):
                self._list.insertItem(at + places, self._list.takeItem(at))
                self._list.setCurrentRow(at + places)

    def _remove(self) -> None:
        with QSignalBlocker(self._list):
            self._list.takeItem(self._list.currentRow())
        self._open()

    def _delete(self) -> None:
        box = message_box(self, f"Delete “{self._lesson.title}” and all its scenes?")
        box.setStandardButtons(box.StandardButton.Cancel)
        box.addButton("Delete", box.ButtonRole.DestructiveRole).clicked.connect(self._delete_now)
        box.open()

    def _delete_now(self) -> None:
        with self._workspace.undoable("deleting the lesson"):
            keep_lesson(self._workspace, Lesson(self._lesson.title, ()))
        self.accept()
