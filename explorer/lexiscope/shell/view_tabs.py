"""The tabs, and the view under them."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QTabBar, QWidget

from lexiscope.shell.pages import window_pages
from lexiscope.state.jobs import Job, Jobs
from lexiscope.state.workspace import Topic, Workspace
from lexiscope.views import SCENE_PAGES
from lexiscope.views.base import View
from lexiscope.widgets.basics import column, frame, icon_button, row
from lexiscope.widgets.export import exportables, open_export


class ViewTabs(QWidget):
    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__()
        self._workspace, self._jobs = workspace, jobs
        self._pages = window_pages()
        self.views: dict[str, View] = {}
        self._library = [*workspace.corpora, *workspace.models]
        self._recent: dict[str, str] = {}
        """For each tab, the page last seen on it."""
        for key, page in self._pages.items():
            self._recent.setdefault(page.tab, key)
        self._pages |= SCENE_PAGES  # A saved project may still be open on one.
        self.tabs, self.pages = _bar("Views"), _bar("Pages")
        self.pages.setProperty("role", "pages")
        for tab in self._recent:
            self.tabs.addTab(tab)
        self.tabs.currentChanged.connect(lambda index: workspace.show(self._recent[self.tabs.tabText(index)]))
        self.pages.currentChanged.connect(lambda index: workspace.show(self.pages.tabData(index)))

        export = icon_button("export-variant", "Save this view’s figures and tables", self.export)
        export.setText("Export")
        export.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        scene = icon_button(
            "bookmark-plus-outline",
            "Save this view as a scene of a lesson",
            lambda: workspace.request("save-scene"),
        )
        present = icon_button("presentation-play", "Present (F5)", lambda: workspace.request("present"))
        self._stack = column()  # A stacked layout would measure the hidden views too, at every change.
        head = column(self.tabs, frame("rule"), gap=0)
        pages = row(self.pages, scene, present, export, stretch=self.pages, gap=2)
        self.setLayout(column(head, pages, self._stack, stretch=self._stack))
        self._importing: Job | None = None
        self._soon = QTimer(self, singleShot=True, interval=1)
        self._soon.timeout.connect(self._bring_forward)
        workspace.changed.connect(self._follow)
        self._follow(Topic.VIEW)

    @property
    def current(self) -> View:
        if (key := self._key) not in self.views:
            self.views[key] = self._pages[key].create(self._workspace, self._jobs, key)
            self.views[key].hide()
            self._stack.addWidget(self.views[key])
        return self.views[key]

    @property
    def has_own_examples(self) -> bool:
        """Whether the view is about words of its own, so that the chosen word and model would mislead."""
        return self._pages[self._key].tab == "Classroom"

    @property
    def turning(self) -> bool:
        """Whether the current view has yet to be shown."""
        return self._importing is not None or self._soon.isActive()

    def export(self) -> None:
        open_export(self, exportables(self.current), partial(self._workspace.request, "methods"))

    @property
    def _key(self) -> str:
        """A project from a later version may name a view that this one lacks."""
        return self._workspace.view if self._workspace.view in self._pages else next(iter(self._pages))

    def _discard_hidden_views(self) -> None:
        """Hidden views would keep a removed corpus or model in memory. Each is built anew when next shown."""
        before, self._library = self._library, [*self._workspace.corpora, *self._workspace.models]
        if all(item in self._library for item in before):
            return
        for key in [key for key, view in self.views.items() if key != self._key]:
            view = self.views.pop(key)
            view.discard()
            self._stack.removeWidget(view)

    def _follow(self, topics: Topic) -> None:
        if topics & Topic.LIBRARY:
            self._discard_hidden_views()
        if not topics & Topic.VIEW:
            return
        tab = self._pages[self._key].tab
        self._recent[tab] = self._key
        keys = [key for key, page in self._pages.items() if page.tab == tab]
        keys = [key for key in keys if key not in SCENE_PAGES or key == self._key]
        with QSignalBlocker(self.tabs), QSignalBlocker(self.pages):
            if keys != [self.pages.tabData(index) for index in range(self.pages.count())]:
                while self.pages.count():
                    self.pages.removeTab(0)
                for key in keys:
                    self.pages.setTabData(self.pages.addTab(self._pages[key].title), key)
            self.tabs.setCurrentIndex(list(self._recent).index(tab))
            self.pages.setCurrentIndex(keys.index(self._key))
        if self._key not in self.views and self.isVisible():
            page = self._pages[self._key]
            self._importing = self._jobs.submit(lambda _: page.view_class(), ended=self._imported, owner=self)
        else:
            self._show_only(self.current)

    def _imported(self, job: Job) -> None:
        if job is self._importing:
            self._importing = None
            self._soon.start()

    def _bring_forward(self) -> None:
        """Building and first showing a view are each slow, so input gets a turn between them."""
        built, view = self._key in self.views, self.current
        if built:
            self._show_only(view)
        else:
            self._soon.start()

    def _show_only(self, view: View) -> None:
        for other in self.views.values():
            if other is not view:
                if other.isAncestorOf(self.window().focusWidget()):
                    self.pages.setFocus()
                other.hide()
        view.show()


def _bar(name: str) -> QTabBar:
    bar = QTabBar()
    bar.setExpanding(False)
    bar.setAccessibleName(name)
    return bar
