"""Ways to choose among a few things, where a drop-down list will not do."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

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


class MenuButton(QPushButton):
    """A button that opens a menu. Given `fill`, the menu is made afresh by it each time."""

    def __init__(self, text: str, fill: Callable[[], None] | None = None, name: str = "") -> None:
        """A button whose text changes needs a lasting `name`."""
        super().__init__(text, autoDefault=False)
        self.setProperty("role", "menu")
        self.setAccessibleName(name or text)
        self.setMenu(menu := QMenu(self))
        if fill:
            menu.aboutToShow.connect(menu.clear)
            menu.aboutToShow.connect(fill)

    def add_action(self, text: str, act: Callable[[], object]) -> QAction:
        return self.menu().addAction(plain_caption(text), act)

    def add_tick(self, text: str, ticked: bool, toggle: Callable[[], object]) -> None:
        action = self.add_action(text, toggle)
        action.setCheckable(True)
        action.setChecked(ticked)

    def add_ticks(
        self,
        names: Iterable[str],
        ticked: Sequence[str],
        take: Callable[[list[str]], object],
        title: Callable[[str], str] = str,
    ) -> None:
        """A click hands `take` all the names that are then ticked."""
        for name in names:
            toggled = [each for each in ticked if each != name] if name in ticked else [*ticked, name]
            self.add_tick(title(name), name in ticked, partial(take, toggled))


def side_list(name: str, titles: Iterable[str]) -> QListWidget:
    """Return a list for the left of a dialog, which chooses what the rest shows."""
    made = QListWidget()
    made.setProperty("role", "side")
    made.setAccessibleName(name)
    made.addItems(list(titles))
    made.setFixedWidth(made.sizeHintForColumn(0) + 28)
    return made
