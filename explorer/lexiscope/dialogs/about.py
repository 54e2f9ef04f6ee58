"""The Help menu's small dialogs."""

from importlib.metadata import version

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from lexiscope.desktop import add_shortcut
from lexiscope.state.bug_report import bug_report
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import Label, button, column, row
from lexiscope.widgets.dialog import Dialog
from lexiscope.widgets.messages import complaining, inform
from lexiscope_engine.formats.documents.sample import CREDIT

_CREDITS = (
    f"The sample corpus: {CREDIT}.",
    "The model english: trained on Open English WordNet, Wikipedia, the World Factbook, Webster’s dictionary "
    "of 1913, MASC and public-domain books (CC BY-SA 4.0).",
    "Word relations: Open English WordNet 2021 (CC BY 4.0), derived from Princeton WordNet.",
    "Evaluation: SimLex-999 (Hill, Reichart and Korhonen), WordSim-353 (Finkelstein and others) "
    "and the Google analogies (Mikolov and others).",
    "Built with Qt and PySide (LGPL). Lexiscope itself is under the MIT licence.",
)


class About(Dialog):
    def __init__(self, workspace: Workspace, jobs: Jobs, parent: QWidget) -> None:
        super().__init__("About Lexiscope", parent)
        title = Label(f"Lexiscope {version('lexiscope')}", "title")
        credits = (Label(credit, "muted", wrap=True) for credit in _CREDITS)
        close = row(None, button("Close", self.accept))
        self.setLayout(column(title, Label("Explore word meaning."), *credits, close, margin=18))
        self.setMinimumWidth(self.fontMetrics().height() * 28)


def copy_bug_report(workspace: Workspace, jobs: Jobs, parent: QWidget) -> None:
    def done(report: str) -> None:
        QGuiApplication.clipboard().setText(report)
        text = (
            "Copied. Paste it into your report, and say what you were doing.\n\n"
            "It holds version numbers and where the last errors arose, and none of your texts, words or "
            "file names. Nothing has been sent anywhere."
        )
        inform(parent, text, report)

    jobs.submit(lambda progress: bug_report(), done, owner=parent)


def offer_shortcut(workspace: Workspace, jobs: Jobs, parent: QWidget) -> None:
    def done(_: object) -> None:
        inform(parent, "Lexiscope is now among your applications, and .lexi files open with it.")

    jobs.submit(lambda progress: add_shortcut(), done, failed=complaining(parent), owner=parent)
