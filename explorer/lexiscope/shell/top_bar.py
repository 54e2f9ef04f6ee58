"""Back, Forward, the search box and the choice of model."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from lexiscope.state.history import History
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Topic, Workspace
from lexiscope.widgets.basics import Label, choice, fill, icon_button, row, wrap
from lexiscope.widgets.english import route_search
from lexiscope.widgets.theme import icon
from lexiscope.widgets.word_picker import WordPicker
from lexiscope_engine.analysis.analogies.formula import is_formula


class TopBar(QWidget):
    searched = Signal()
    """A word or a formula was entered."""

    def __init__(self, workspace: Workspace, jobs: Jobs, history: History) -> None:
        super().__init__()
        self._workspace, self._history = workspace, history
        self.back = icon_button("arrow-left", "Back", lambda: history.go(-1))
        self.forward = icon_button("arrow-right", "Forward", lambda: history.go(1))
        self.search = WordPicker(workspace, jobs, "Search for a word, or try  king - man + woman")
        self.search.setAccessibleName("Search")
        self.search.addAction(icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.returnPressed.connect(self._look_up)
        self.model = choice([])
        self.model.setAccessibleName("Model")
        self.model.setPlaceholderText("None yet")
        self.model.setMinimumContentsLength(14)
        self.model.setMaximumWidth(28 * self.fontMetrics().height())
        self.model.activated.connect(lambda index: workspace.choose(workspace.all_models[index]))
        steps = row(self.back, self.forward, gap=0)
        self.model_choice = wrap(row(Label("Model", "muted"), self.model))
        self.setLayout(row(steps, self.search, self.model_choice, stretch=self.search))
        workspace.changed.connect(self._follow)
        history.changed.connect(self._follow_history)
        self._follow(Topic.LIBRARY)
        self._follow_history()

    def start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _look_up(self) -> None:
        text = self.search.text().strip()
        route_search(self, self._workspace, text)
        model = self._workspace.model
        self.search.selectAll()
        if model is not None and (found := model.find(text)) is not None:
            self._workspace.choose_word(model.vocabulary[found])
        elif model is not None and is_formula(model, text):
            self._workspace.show("analogy", formula=text)
        else:
            self._workspace.choose_word(text)
        if text:
            self.searched.emit()

    def _follow(self, topics: Topic) -> None:
        workspace = self._workspace
        if topics & (Topic.LIBRARY | Topic.MODEL):
            fill(
                self.model,
                [
                    workspace.label(model) + " (out of date)" * model.outdated
                    for model in workspace.all_models
                ],
            )
            self.model.setCurrentIndex(
                -1 if workspace.model is None else workspace.all_models.index(workspace.model)
            )
        if topics & Topic.WORD and not self.search.hasFocus():
            self.search.clear()

    def _follow_history(self) -> None:
        self.back.setEnabled(self._history.can_go(-1))
        self.forward.setEnabled(self._history.can_go(1))
