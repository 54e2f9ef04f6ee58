"""Every model on one board, and under it the evidence for the cell that was clicked."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QScrollArea

from lexiscope.state.workspace import Json, Topic
from lexiscope.views.compare.linked_lists import LinkedLists
from lexiscope.views.compare.score_details import ScoreDetails
from lexiscope.views.compare.scoreboard import OF_NEIGHBOURS, Scoreboard, ScoreTable, fill_board
from lexiscope.views.compare.several import SeveralModelsView
from lexiscope.views.compare.stability import StabilityDetails
from lexiscope.widgets.basics import Label, button, choice, fill, frame, number, row
from lexiscope.widgets.file_dialogs import ask_what_to_open
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.messages import complaining
from lexiscope.widgets.result_table import Column, ResultTable
from lexiscope_engine.analysis.compare.models import Disagreements, SideBySide
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.evaluation.reading import read_evaluation_set
from lexiscope_engine.formats.evaluation.sets import built_in_sets, from_json, to_json
from lexiscope_engine.paragraphs.comparisons import about_disagreements, about_scores
from lexiscope_engine.paragraphs.models import about_models
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted

_TESTS = "tests"
"""The workspace's collection of the user's own tests."""
_KEY = "Click a figure for its evidence. Brackets hold 95% intervals; a grey score is no better than chance."


class ModelsView(SeveralModelsView):
    follows = Topic.LIBRARY | Topic.CORPUS | Topic.MODEL | Topic.WORD | Topic.COLLECTIONS
    defaults: ClassVar[Json] = SeveralModelsView.defaults | {
        "open": "neighbours",
        "model": "",
        "test": "",
        "category": "",
        "first": "",
        "neighbours": 10,
        "runs": 10,
        "shared": True,
    }

    def build(self) -> None:
        super().build()
        self.control("Neighbours", "neighbours", number(1, 50))
        about = "How many times to train the model again."
        self._runs = self.control("Retrainings", "runs", number(3, 100), about)
        about = "Score every model on the items that they all know. Otherwise each gets a different test."
        self.control("", "shared", QCheckBox("Same items for all"), about)
        about = "A file with two words and a rating on each line, or the four words of an analogy."
        self.controls.add("", button("Add a test…", self._ask_for_test), about)
        self._remove = self.controls.add("", button("Remove this test", self._remove_test, "link"))
        self.scores = ScoreTable()
        self.scores.opened.connect(self._choose)

        self.caption, self.lists = Label(wrap=True), LinkedLists()
        self.lists.word_clicked.connect(self.workspace.choose_word)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(self.lists)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.nearest = JobPanel(self.workspace, self.jobs)
        self.nearest.body.addWidget(self.caption)
        self.nearest.body.addWidget(scroll, 1)

        self._where, self._reference = Label(), choice([])
        self._reference.setAccessibleName("Compared with")
        self._reference.activated.connect(lambda: self.configure(first=self._reference.currentData()))
        self.agreement, self.words = Label(role="muted", wrap=True), ResultTable("Disagreements")
        self.words.word_clicked.connect(self.workspace.choose_word)
        self.differences = JobPanel(self.workspace, self.jobs)
        self.differences.body.addLayout(row(self._where, self._reference, None, gap=6))
        self.differences.body.addWidget(self.agreement)
        self.differences.body.addWidget(self.words, 1)

        self.stability = StabilityDetails(self.workspace, self.jobs)
        self.stability.measured.connect(self._draw_board)
        self.details = ScoreDetails(self.workspace, self.jobs, self.key)
        evidence = self.nearest, self.stability, self.differences, self.details
        self._evidence = dict(zip((*OF_NEIGHBOURS, "test"), evidence, strict=True))
        for widget in (self.scores, Label(_KEY, "muted", wrap=True), frame("rule")):
            self.body.addWidget(widget)
        for panel in evidence:
            self.body.addWidget(panel, 1)
        self._arrange()

    def refresh(self) -> None:
        settings, own = self.settings, self.workspace.collection(_TESTS)
        # Only adjacent lists are linked, so models of documents, which have no window, go first and together.
        models = dict(
            sorted(
                self.chosen_models().items(),
                key=lambda item: item[1].recipe is None or not item[1].recipe.by_document,
            )
        )
        word, n = self.workspace.word or self.model.vocabulary[0], settings["neighbours"]
        reference, shared = self._among(list(models), settings["first"]), settings["shared"]

        def work(progress: Progress) -> Scoreboard:
            tests = [*built_in_sets(), *map(from_json, own.values())]
            return fill_board(models, word, n, reference, tests, shared, progress)

        self._arrange()
        inputs = list(models.items()), word, n, reference, shared, own
        if self.panel.busy and self.scores.board and self.scores.board.models == models:
            self._open()  # A column that is already filled need not wait for the others.
        self.panel.recall(inputs, work, self._show, self._show, self._show)

    def methods(self) -> Callable[[Progress], str]:
        board: Scoreboard = self.panel.result
        parts = []
        if isinstance(board.lists, SideBySide):
            nearest = counted(max(map(len, board.lists.lists)), "nearest neighbour")
            parts.append(f"We listed the {nearest} of “{board.word}” in each model that has it.")
        parts += self.stability.paragraphs(board.models, board.word, self.settings)
        for label, found in (board.differences or {}).items():
            if isinstance(found, Disagreements):
                parts.append(about_disagreements(found, board.reference, label))
        parts.append(about_scores(list(board.models), board.scores or [], self.settings["shared"]))
        return lambda progress: " ".join([about_models(board.models), *parts])

    def add_test(self, path: str | Path) -> None:
        def work(progress: Progress) -> tuple[str, str]:
            test = read_evaluation_set(path)
            return test.name, to_json(test)

        def keep(result: tuple[str, str]) -> None:
            self.workspace.keep_undoably(_TESTS, *result)
            self.configure(open="test", test=f"{_TESTS}/{result[0]}", category="")

        self.jobs.submit(work, keep, failed=complaining(self), owner=self)

    def _ask_for_test(self) -> None:
        if path := ask_what_to_open(
            self, "Add a test: word pairs with ratings, or analogies", "All files (*)"
        ):
            self.add_test(path)

    def _remove_test(self) -> None:
        self.workspace.keep_undoably(_TESTS, self.settings["test"].partition("/")[2], None)

    def _among(self, labels: list[str], wanted: str) -> str:
        chosen = self.workspace.model and self.workspace.label(self.workspace.model)
        return next(each for each in (wanted, chosen, *labels) if each in labels)

    @property
    def _opened(self) -> str:
        return self.settings["open"] if self.settings["open"] in self._evidence else "neighbours"

    def _arrange(self) -> None:
        opened = self._opened
        for name, panel in self._evidence.items():
            panel.setVisible(name == opened)
        self.controls.offer(self._runs, opened == "stability")
        self.controls.offer(self._remove, False)

    def _choose(self, label: str, column: int) -> None:
        tests = _test_keys(self.scores.board) if self.scores.board else []
        if 0 <= column < len(OF_NEIGHBOURS):
            self.configure(model=label, open=OF_NEIGHBOURS[column])
        elif 0 <= (test := column - len(OF_NEIGHBOURS)) < len(tests):
            self.configure(model=label, open="test", test=tests[test])
        else:
            self.configure(model=label)

    def _show(self, board: Scoreboard) -> None:
        self.scores.board = board
        self._draw_board()
        self._open()

    def _draw_board(self) -> None:
        if board := self.scores.board:
            measured = self.stability.found(board.models, board.word, self.settings)
            self.scores.display(board, {label: each.share for label, each in measured.items()})
            self.scores.point_at(*self._cell(board))

    def _cell(self, board: Scoreboard) -> tuple[str, int]:
        """Return the model and the column whose evidence is to be shown."""
        labels, tests, settings, opened = list(board.models), _test_keys(board), self.settings, self._opened
        if opened == "agreement":
            labels = [label for label in labels if label != board.reference] or labels
        test = tests.index(settings["test"]) if settings["test"] in tests else 0
        column = len(OF_NEIGHBOURS) + test if opened == "test" else OF_NEIGHBOURS.index(opened)
        return self._among(labels, settings["model"]), column

    def _open(self) -> None:
        if (board := self.scores.board) is None:
            return
        (label, column), settings = self._cell(board), self.settings
        panel, model = self._evidence[self._opened], board.models[label]
        panel.reveal()
        try:
            if panel is self.nearest:
                self._list_neighbours(board)
            elif panel is self.stability:
                self.stability.open(model, board.word, settings)
            elif panel is self.differences:
                self._list_differences(board, label)
            elif board.scores is None:
                panel.explain("Scoring…")
            else:
                test = column - len(OF_NEIGHBOURS)
                self.controls.offer(self._remove, board.tests[test] not in built_in_sets())
                score = board.scores[test][list(board.models).index(label)]
                self.details.open(label, model, score, settings["category"])
        except LexiscopeError as error:
            panel.show_error(error)

    def _list_neighbours(self, board: Scoreboard) -> None:
        if isinstance(board.lists, LexiscopeError):
            self.nearest.show_error(board.lists)
            return
        key = f"The nearest neighbours of “{board.word}”."
        key += " The more models list a word, the deeper its shade." * (len(board.models) > 1)
        self.lists.set_lists(list(board.models), board.lists, key)
        self.caption.setText(key)

    def _list_differences(self, board: Scoreboard, label: str) -> None:
        if label == board.reference:
            raise LexiscopeError("This takes two models. Choose Train all methods, or open some vectors.")
        if not isinstance(found := (board.differences or {}).get(label, "Comparing…"), Disagreements):
            self.differences.explain(str(found))
            return
        self._where.setText(f"Where {label} disagrees most with")
        fill(self._reference, [each for each in board.models if each != label], board.reference)
        self.agreement.setText(
            f"Over the {found.compared:,} most frequent words that both have, they agree on "
            f"{found.agreement:.0%} of the {found.k} nearest neighbours."
        )
        about = f"How many of its {found.k} nearest neighbours are the same in both."
        columns = [
            Column("Word", "word"),
            Column("Shared", "number", help=about),
            *(Column(f"Neighbours in {each}", stretch=True) for each in (board.reference, label)),
        ]
        rows = [
            [each.word, each.shared, ", ".join(each.first), ", ".join(each.second)] for each in found.words
        ]
        if rows != self.words.rows:  # A click on a word must not scroll the table back.
            self.words.set_rows(rows, columns)


def _test_keys(board: Scoreboard) -> list[str]:
    return [test.name if test in built_in_sets() else f"{_TESTS}/{test.name}" for test in board.tests]
