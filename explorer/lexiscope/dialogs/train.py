"""The training dialog."""

from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from lexiscope.state import library_jobs
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import Label, button, choice, column, frame, row
from lexiscope.widgets.choosers import side_list
from lexiscope.widgets.dialog import Dialog
from lexiscope.widgets.settings_form import SettingsForm
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.methods import METHODS
from lexiscope_engine.recipe import Recipe
from lexiscope_engine.settings import Value


class TrainDialog(Dialog):
    """Opens on skip-gram with the defaults for the chosen corpus, or on a recipe to start from."""

    def __init__(
        self, workspace: Workspace, jobs: Jobs, parent: QWidget, recipe: Recipe | None = None
    ) -> None:
        super().__init__("Train a model", parent)
        self._workspace, self._jobs, self._corpora = workspace, jobs, list(workspace.corpora)
        self._kept: dict[str, Value] = {}
        """The settings of the model that is being trained again."""
        self.corpus = choice([corpus.name for corpus in self._corpora])
        self.corpus.setAccessibleName("Corpus")
        self.corpus.setCurrentIndex(self._corpora.index(workspace.corpus) if workspace.corpus else 0)
        self.methods = side_list(
            "Method",
            (kind.title + f" ({kind.family})" * bool(kind.family) for kind in METHODS.values()),
        )
        self.methods.setCurrentRow(list(METHODS).index(recipe.method if recipe else "skipgram"))
        self._title, self._summary = Label(role="title"), Label(role="muted", wrap=True)
        self.defaults = choice({False: "Best for this corpus", True: "Textbook"})
        self.defaults.setAccessibleName("Default settings")
        self.defaults.setToolTip("Where the settings that you have not changed come from.")
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.name = QLineEdit()
        self.name.setAccessibleName("Name")
        self.cost, self.problem = Label(wrap=True), Label(role="error", wrap=True)
        self.train_button = self.accept_button("Train")

        details = column(
            row(self._title, None, self.defaults),
            self._summary,
            frame("rule"),
            self._scroll,
            self.cost,
            self.problem,
            stretch=self._scroll,
        )
        main = row(self.methods, details, stretch=details, gap=18)
        footer = row(Label("Corpus", "muted"), self.corpus, Label("Name", "muted"), self.name, None)
        footer.addWidget(button("Cancel", self.reject))
        footer.addWidget(self.train_button)
        self.setLayout(column(main, frame("rule"), footer, stretch=main, margin=16, gap=12))
        self.resize(820, 520)
        self._show_method()
        if recipe:
            self._kept = recipe.to_dict()
            self._suit()
        self.methods.currentRowChanged.connect(self._show_method)
        self.corpus.currentIndexChanged.connect(self._suit)
        self.defaults.activated.connect(self._take_defaults)

    @property
    def _corpus(self) -> Corpus:
        return self._corpora[self.corpus.currentIndex()]

    @property
    def _kind(self) -> type[Recipe]:
        return list(METHODS.values())[self.methods.currentRow()]

    def accept(self) -> None:
        try:
            recipe = self.form.value()
        except LexiscopeError as error:
            self._refuse(error)
            return
        self._workspace.choose(self._corpus)
        library_jobs.train(self._workspace, self._jobs, self._corpus, recipe, name=self.name.text().strip())
        super().accept()

    def _show_method(self) -> None:
        self._title.setText(self._kind.title)
        self._summary.setText(self._kind.summary)
        self.name.setPlaceholderText(self._kind.title)
        self.form = SettingsForm(self._kind())
        self.form.edited.connect(self._suit)
        self._scroll.setWidget(self.form)
        self._take_defaults()

    def _take_defaults(self) -> None:
        self._kept = {}
        self._suit()

    def _suit(self) -> None:
        """Fill in what the user has left alone, since defaults follow the corpus and the other settings."""
        kind, corpus, chosen = self._kind, self._corpus, self._kept | self.form.chosen
        self.defaults.setVisible(kind.suited_to(corpus) != kind.suited_to(corpus, textbook=True))
        with suppress(LexiscopeError):  # `_estimate` explains it.
            self.form.set_value(kind.suited_to(corpus, self.defaults.currentData(), **chosen))
        self._estimate()

    def _estimate(self) -> None:
        corpus = self._corpus
        try:
            recipe = self.form.value()
        except LexiscopeError as error:
            self._refuse(error)
            return
        self._jobs.submit(
            lambda progress: recipe.cost(corpus), self._allow, failed=self._refuse, key=self, owner=self
        )

    def _allow(self, cost: str) -> None:
        self.cost.say(cost)
        self.problem.hide()
        self.train_button.setEnabled(True)

    def _refuse(self, error: LexiscopeError) -> None:
        self.problem.say(str(error))
        self.cost.hide()
        self.train_button.setEnabled(False)
