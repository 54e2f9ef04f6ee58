"""The sentences behind a comparison of two words."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy

from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import Label, column
from lexiscope.widgets.job_panel import JobPanel
from lexiscope.widgets.passage_list import PassageList
from lexiscope_engine.analysis.texts.passages import Passage


class TwoWordSentences(JobPanel):
    """Shows each of two words with the same context, one above the other."""

    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__(workspace, jobs)
        self.headings = [Label(role="heading", wrap=True), Label(role="heading", wrap=True)]
        self.lists = [PassageList(workspace, f"Sentences of the {nth} word") for nth in ("first", "second")]
        for heading, sentences in zip(self.headings, self.lists, strict=True):
            sentences.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
            self.body.addLayout(column(heading, sentences, stretch=sentences, gap=2), 1)

    def look_up(
        self, words: tuple[str, str], context: str, sentences: Callable[[int], list[Passage]]
    ) -> None:
        """Call `sentences` with 0 and with 1 in a job, and show what it returns."""

        def show(found: list[list[Passage]]) -> None:
            for word, heading, shown, passages in zip(words, self.headings, self.lists, found, strict=True):
                heading.setText(f"“{word}” with “{context}”")
                shown.set_passages(passages, "They never meet.")
            for side, passages in enumerate(found):
                self.body.setStretch(side, 5 if passages else 1)

        self.run(lambda progress: [sentences(0), sentences(1)], show)
