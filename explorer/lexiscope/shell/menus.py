"""The window's actions, and their places in the menus."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu

from lexiscope.dialogs.methods_paragraph import MethodsDialog
from lexiscope.state import library_jobs
from lexiscope.widgets.basics import plain_caption
from lexiscope.widgets.corpus_actions import CORPUS_ACTIONS
from lexiscope.widgets.glossary import explain_page
from lexiscope.widgets.theme import apply_preferred_theme

if TYPE_CHECKING:
    from lexiscope.shell.window import Window

Key = QKeySequence.StandardKey


def build_menus(window: "Window") -> dict[str, QAction]:
    """Fill the menu bar, and return the actions by the names that `Workspace.request` uses."""
    actions: dict[str, QAction] = {}
    workspace, jobs, projects, bar = window.workspace, window.jobs, window.projects, window.menuBar()

    def add(name: str, text: str, act: Callable[[], object], *keys: Key | str) -> None:
        action = actions[name] = menu.addAction(text)
        action.triggered.connect(lambda: act())
        action.setShortcuts([QKeySequence(key) for key in keys])

    def later(module: str, name: str) -> Callable[[], None]:
        """Import a dialog, or a function of the same arguments, when it is first wanted and not at launch."""

        def act() -> None:
            made = getattr(import_module(f"lexiscope.{module}"), name)(workspace, jobs, window)
            if isinstance(made, QDialog):
                made.open()

        return act

    menu = bar.addMenu("&File")
    add("new", "&New project", projects.new, Key.New)
    add("open", "&Open project…", projects.open, Key.Open)
    recent = menu.addMenu("Open &recent")
    recent.aboutToShow.connect(partial(_fill_recent, recent, window))
    add("save", "&Save project", projects.save, Key.Save)
    add("save-as", "Save project &as…", projects.save_as, "Ctrl+Shift+S")
    menu.addSeparator()
    add("import", "New &corpus…", window.import_texts, "Ctrl+I")
    add("sample", "Add the sa&mple corpus", partial(library_jobs.open_sample, workspace, jobs))
    add("open-vectors", "Open &vectors…", window.open_vectors)
    add("pretrained", "Get &pretrained vectors…", later("dialogs.pretrained", "PretrainedDialog"))
    menu.addSeparator()
    add("export", "&Export a figure or table…", window.tabs.export, "Ctrl+E")
    add("export-vectors", "E&xport vectors…", later("dialogs.export_vectors", "export_vectors"))
    add("methods", "Met&hods paragraph…", lambda: MethodsDialog(window.tabs.current).open())
    menu.addSeparator()
    add("quit", "&Quit", window.close, "Ctrl+Q")

    menu = bar.addMenu("&Edit")
    for action, key in (
        (window.undo.createUndoAction(menu), Key.Undo),
        (window.undo.createRedoAction(menu), Key.Redo),
    ):
        action.setShortcuts(key)
        menu.addAction(action)
    menu.addSeparator()
    add("search", "&Search for a word", window.top_bar.start_search, "Ctrl+K", Key.Find)

    menu = bar.addMenu("&View")
    add("back", "&Back", partial(window.history.go, -1), Key.Back)
    add("forward", "&Forward", partial(window.history.go, 1), Key.Forward)
    menu.addSeparator()
    tabs = window.tabs.tabs
    for index in range(tabs.count()):
        add(f"tab-{index}", tabs.tabText(index), partial(tabs.setCurrentIndex, index), f"Ctrl+{index + 1}")
    menu.addSeparator()
    for name, text in (("library", "&Library"), ("word-panel", "&Word panel")):
        add(name, text, window.arrange_panels)
        actions[name].setCheckable(True)
        actions[name].setChecked(True)
    _add_themes(menu.addMenu("&Colours"))

    menu = bar.addMenu("&Corpus")
    acts: dict[str, Callable[[], object]] = {
        "rename-corpus": lambda: window.library.rename(workspace.corpus),
        "add-documents": lambda: window.import_texts(into=workspace.corpus),
        "attach-sheet": later("dialogs.edit_corpus.files", "attach_sheet"),
        "recount": later("dialogs.edit_corpus.recount", "RecountDialog"),
        "subcorpus": later("dialogs.edit_corpus.subcorpus", "SubcorpusDialog"),
        "export-text": later("dialogs.edit_corpus.files", "export_text"),
        "export-words": later("dialogs.edit_corpus.files", "export_words"),
    }
    for name, text in CORPUS_ACTIONS.items():
        add(name, text, acts[name])

    menu = bar.addMenu("&Model")
    add("train", "&Train a model…", later("dialogs.train", "TrainDialog"), "Ctrl+T")
    add("details", "&Details…", later("dialogs.model_details", "ModelDetails"))

    menu = bar.addMenu("&Lessons")
    add("lessons", "&Open the lessons", partial(workspace.show, "lessons"))
    add("save-scene", "&Save this view as a scene…", later("lessons.page", "save_scene"), "Ctrl+Shift+L")
    add("present", "&Present", later("lessons.page", "present"), "F5")

    menu = bar.addMenu("&Help")
    add("manual", "&Manual", later("dialogs.manual", "show_manual"), "F1")
    add("terms", "Explain the &terms on this page", partial(explain_page, window), "Shift+F1")
    add("shortcut", "Add Lexiscope to the applications menu", later("dialogs.about", "offer_shortcut"))
    add("bug-report", "&Copy details for a bug report", later("dialogs.about", "copy_bug_report"))
    add("about", "&About Lexiscope", later("dialogs.about", "About"))
    return actions


def _fill_recent(menu: QMenu, window: "Window") -> None:
    menu.clear()
    for path in window.projects.recent():
        menu.addAction(plain_caption(path.name), partial(window.open_paths, [path]))
    if menu.isEmpty():
        menu.addAction("Nothing yet").setEnabled(False)


def _add_themes(menu: QMenu) -> None:
    group = QActionGroup(menu)
    for name, text in (("system", "Follow the system"), ("light", "Light"), ("dark", "Dark")):
        action = group.addAction(menu.addAction(text, partial(apply_preferred_theme, name)))
        action.setCheckable(True)
        action.setChecked(QSettings().value("theme", "system") == name)
