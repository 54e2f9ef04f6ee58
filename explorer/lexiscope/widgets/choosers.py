"""Ways to choose among a few things, where a drop-down list will not do."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import Property, Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QListWidget, QMenu, QPushButton, QTabBar

from lexiscope.widgets.basics import plain_caption, plain_tip
from lexiscope.widgets.glossary import explained


class PageTabs(QTabBar):
    """Tabs within a view, given as values with their titles. Bind it to a setting."""

    chosen = Signal()

    def __init__(self, name: str, options: Mapping[str, str]) -> None:
        super().__init__(expanding=False)
        self.setProperty("role", "pages")
        self.setAccessibleName(name)
        self._values = list(options)
        for title in options.values():
            self.setTabToolTip(self.addTab(title), plain_tip(explained(title)))
        self.currentChanged.connect(self.chosen)

    def _read(self) -> str:
        return self._values[self.currentIndex()]

    def _write(self, value: str) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)

    value = Property(str, _read, _write, notify=chosen, user=True)

    def set_title(self, value: str, title: str, count: int) -> None:
        self.setTabText(self._values.index(value), f"{title} ({count:,})")

    def showEvent(self, event: QShowEvent) -> None:
        """Qt keeps the old widths of tabs whose titles changed while they were hidden."""
        super().showEvent(event)
        for index in range(self.count()):
            self.setTabText(index, self.tabText(index))


class TickList(QPushButton):
    """A button with a menu of things to tick. `fill` is called to add them each time that it opens."""

    def __init__(self, name: str, fill: Callable[[], None]) -> None:
        super().__init__(autoDefault=False)
        self.setProperty("role", "menu")
        self.setAccessibleName(name)
        self.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(fill)

    def add_action(self, text: str, act: Callable[[], object]) -> QAction:
        return self.menu().addAction(plain_caption(text), act)

    def add(self, text: str, ticked: bool, toggle: Callable[[], object]) -> None:
        action = self.add_action(text, toggle)
        action.setCheckable(True)
        action.setChecked(ticked)


def side_list(name: str, titles: Iterable[str]) -> QListWidget:
    """Return a list for the left of a dialog, which chooses what the rest shows."""
    made = QListWidget()
    made.setProperty("role", "side")
    made.setAccessibleName(name)
    made.addItems(list(titles))
    made.setFixedWidth(made.sizeHintForColumn(0) + 28)
    return made
