"""Takes figures and tables out of the window."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeAlias, cast, runtime_checkable

import shiboken6
from PySide6.QtCore import QObject
from PySide6.QtGui import (
    QGuiApplication,
)
from PySide6.QtWidgets import QMenu, QWidget

from lexiscope.state.jobs import Jobs
from lexiscope.widgets.file_dialogs import ask_where_to_save
from lexiscope.widgets.messages import complaining
from lexiscope.widgets.plate import Design, plate
from lexiscope.widgets.rendering import FIGURE_FORMATS, Figure, figure_image, rendered, write_rendered
from lexiscope.widgets.saving import save_in_background
from lexiscope_engine.formats.tables.writing import as_tsv, write_csv

Table: TypeAlias = tuple[Sequence[str], Iterable[Sequence[object]]]


@runtime_checkable
class Tabular(Protocol):
    """A widget that exports as a table. Its accessible name is its title."""

    def table(self) -> Table:
        """Return the header and the rows. The rows are read on a worker thread."""


def exportables(parent: QWidget) -> list[QWidget]:
    """Return the figures and tables on show in a widget, the largest first."""
    found = [
        widget
        for widget in parent.findChildren(QWidget)
        if issubclass(type(widget), Figure | Tabular) and widget.isVisibleTo(parent)
    ]
    return sorted(found, key=lambda widget: -widget.width() * widget.height())


def save_figure(figure: Figure, path: Path) -> None:
    """Write a figure at once, in the format that the file's extension names."""
    write_rendered(rendered(figure, path), path)


def formats_of(widget: QWidget | None) -> dict[str, str]:
    """Return the extensions under which a figure, a table, or a widget that is both can be saved."""
    formats: dict[str, str] = dict(FIGURE_FORMATS) if isinstance(widget, Figure) else {}
    formats |= {".html": "Web page"} if hasattr(widget, "set_points") else {}  # A map.
    return formats | ({".csv": "CSV table"} if isinstance(widget, Tabular) else {})


def open_export(near: QWidget, offered: Sequence[QWidget], methods: Callable[[], None] | None = None) -> None:
    from lexiscope.widgets.export_dialog import ExportDialog  # It is built on this module.

    ExportDialog(near, offered, methods).open()


def show_export_menu(widget: QWidget, menu: QMenu | None = None) -> None:
    """Open the menu of a figure or table under the pointer, after any entries that `menu` already has."""
    menu = menu or QMenu(widget)
    menu.addSeparator()
    menu.addAction("Export…", partial(open_export, widget, [widget]))
    if isinstance(widget, Figure):
        menu.addAction("Copy figure", partial(copy_figure, widget, Design()))
    if isinstance(widget, Tabular):
        menu.addAction("Copy table", lambda: copy_table(widget))
    menu.aboutToHide.connect(menu.deleteLater)
    menu.popup(widget.cursor().pos())


def save_as(widget: Any, suffix: str, design: Design, asker: QWidget) -> bool:
    """Ask for a file, and have it written in the background. Returns whether one was named."""
    path = ask_where_to_save(asker, _file_name(widget), {suffix: formats_of(widget)[suffix]})
    if path is None or not shiboken6.isValid(widget):
        return False
    jobs = _inherited(widget, "jobs")
    if suffix == ".csv":
        header, rows = widget.table()
        save_in_background(widget, jobs, path, lambda progress: write_csv(path, header, rows))
    elif suffix == ".html":
        from lexiscope.widgets.web.map_page import save_map  # Maps import this module.

        save_map(widget, _file_name(widget), path, jobs)
    else:
        with plate(widget, design) as printed:
            drawn = rendered(printed, path)
        save_in_background(widget, jobs, path, lambda progress: write_rendered(drawn, path))
    return True


def copy_figure(widget: QWidget, design: Design) -> bool:
    with plate(widget, design) as printed:
        QGuiApplication.clipboard().setImage(figure_image(printed))
    return True


def copy_table(widget: QWidget, table: Table | None = None) -> None:
    """Copy a widget's table, or a part of it. A worker spells it out, since it may have 200,000 rows."""
    header, rows = table or cast(Tabular, widget).table()
    jobs: Jobs = _inherited(widget, "jobs")
    jobs.submit(
        lambda progress: as_tsv(header, rows),
        QGuiApplication.clipboard().setText,
        failed=complaining(widget.window()),
        key=copy_table,
    )


def _inherited(widget: QWidget, name: str) -> Any:
    """Return what the nearest ancestor has under a Qt property, or None."""
    owner: QObject | None = widget
    while owner is not None and owner.property(name) is None:
        owner = owner.parent()
    return owner and owner.property(name)


def _file_name(widget: QWidget) -> str:
    return " – ".join(filter(None, [_inherited(widget, "subject"), widget.accessibleName()]))
