"""Takes figures and tables out of the window."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast, runtime_checkable

import shiboken6
from PySide6.QtCore import QBuffer, QMarginsF, QObject, QRectF, QSettings, QSize, QSizeF
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    qGray,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from lexiscope.state.jobs import Jobs
from lexiscope.widgets.messages import tell
from lexiscope.widgets.plate import Design, plate
from lexiscope.widgets.theme import theme
from lexiscope.widgets.toast import say_saved
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.files.atomic import replacing
from lexiscope_engine.formats.files.paths import portable_name
from lexiscope_engine.formats.tables.writing import as_tsv, write_csv

T = TypeVar("T")

FIGURE_FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
DOTS_AN_INCH = 300
_TOO_LARGE = "There is not enough memory for a picture of this size. Save it as SVG or PDF."
_SVG_COLOUR = re.compile(rb'(?<=[ ])((?:fill|stroke|stop-color)=")(#[0-9a-f]{6})')
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")


@runtime_checkable
class Figure(Protocol):
    """A widget that exports as a picture. Its accessible name is its title."""

    def paint_figure(self, painter: QPainter) -> None:
        """Draw from (0, 0) to `figure_size()`, in the present `theme.colours`."""

    def figure_size(self) -> QSize: ...

    def logicalDpiY(self) -> int: ...


@runtime_checkable
class Tabular(Protocol):
    """A widget that exports as a table. Its accessible name is its title."""

    def table(self) -> tuple[Sequence[str], Iterable[Sequence[object]]]:
        """Return the header and the rows. The rows are read on a worker thread."""


def exportables(parent: QWidget) -> list[QWidget]:
    """Return the figures and tables on show in a widget, the largest first."""
    found = [
        widget
        for widget in parent.findChildren(QWidget)
        if issubclass(type(widget), Figure | Tabular) and widget.isVisibleTo(parent)
    ]
    return sorted(found, key=lambda widget: -widget.width() * widget.height())


def figure_image(figure: Figure, scale: float = 0) -> QImage:
    """Paint a figure so many times as fine as the screen or, by default, as fine as print."""
    scale = scale or DOTS_AN_INCH / figure.logicalDpiY()
    image = QImage(figure.figure_size() * scale, QImage.Format.Format_RGB32)
    if image.isNull():  # Qt's way to say that it could not allocate one.
        raise LexiscopeError(_TOO_LARGE)
    image.setDevicePixelRatio(scale)  # Unlike a painter's scale, this also enlarges legends and thin lines.
    _paint(figure, image)
    image.setDevicePixelRatio(1)
    if theme.grey:
        image = image.convertToFormat(QImage.Format.Format_Grayscale8)
    image.setDotsPerMeterX(round(figure.logicalDpiY() * scale / 0.0254))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def save_figure(figure: Figure, path: Path, design: Design | None = None) -> None:
    """Write a figure on a white ground, in the format that the file's extension names.

    Without a `design` for print, it is as large as it is on the screen.
    """
    with plate(figure, design) if design else nullcontext(figure) as printed:
        _write(_drawn(printed, path), path)


def figure_svg(figure: Figure) -> bytes:
    return cast(bytes, _drawn(figure, Path("figure.svg")))


def _drawn(figure: Figure, path: Path) -> QImage | bytes:
    buffer, size, suffix = QBuffer(), figure.figure_size(), path.suffix.lower()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        return figure_image(figure)
    if suffix == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setSize(size)
        drawing.setViewBox(QRectF(0, 0, size.width(), size.height()))
        drawing.setResolution(figure.logicalDpiY())
        drawing.setTitle(path.stem)
        drawing.setDescription("Made with Lexiscope")
        _paint(figure, drawing)
    elif suffix == ".pdf":
        document = QPdfWriter(buffer)
        document.setResolution(figure.logicalDpiY())
        inches = QSizeF(size) / figure.logicalDpiY()
        document.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        if theme.grey:
            document.setColorModel(QPdfWriter.ColorModel.Grayscale)
        document.setPageMargins(QMarginsF())
        document.setCreator("Lexiscope")
        _paint(figure, document)
    else:
        raise LexiscopeError(f"{path.name}: a figure is saved as {', '.join(FIGURE_FORMATS)}.")
    data = bytes(buffer.data().data())
    if suffix == ".svg" and theme.grey:
        data = _SVG_COLOUR.sub(
            lambda found: found[1] + b"#" + b"%02x" % qGray(QColor(found[2].decode()).rgb()) * 3, data
        )
    return _NOT_XML.sub(b"", data) if suffix == ".svg" else data


def _write(drawn: QImage | bytes, path: Path) -> None:
    """Compressing a picture takes longer than painting it, and can be left to a worker."""
    if isinstance(drawn, QImage):
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if not drawn.save(buffer, "PNG"):  # type: ignore[call-overload]
            raise LexiscopeError(_TOO_LARGE)
        drawn = bytes(buffer.data().data())
    with replacing(path) as temporary:
        temporary.write_bytes(drawn)


def _paint(figure: Figure, device: QPaintDevice) -> None:
    with QPainter(device) as painter, theme.on_paper():
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        size = figure.figure_size()
        painter.fillRect(0, 0, size.width() + 1, size.height() + 1, theme.colours.background)
        figure.paint_figure(painter)


def ask_where_to_save(parent: QWidget, name: str, formats: dict[str, str]) -> Path | None:
    """Ask for a file in one of `formats` (extension to title), starting in the folder used last."""
    settings, filters = QSettings(), {f"{title} (*{suffix})": suffix for suffix, title in formats.items()}
    dialog = QFileDialog(
        parent, "Save as", str(settings.value("folder", str(Path.home()))), ";;".join(filters)
    )
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the extension itself, so that its question about overwriting concerns the right file.
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(portable_name(name.replace(".", " ")[:80]))  # A dot would pass for an extension's.
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path:
        settings.setValue("folder", str(path.parent))
    return path


def formats_of(widget: QWidget | None) -> dict[str, str]:
    """Return the extensions under which a figure, a table, or a widget that is both can be saved."""
    formats: dict[str, str] = dict(FIGURE_FORMATS) if isinstance(widget, Figure) else {}
    formats |= {".html": "Web page"} if hasattr(widget, "set_points") else {}  # A map.
    return formats | ({".csv": "CSV table"} if isinstance(widget, Tabular) else {})


def open_export(near: QWidget, offered: Sequence[QWidget], methods: Callable[[], None] | None = None) -> None:
    from lexiscope.widgets.export_dialog import ExportDialog  # It is built on this module.

    dialog = ExportDialog(near, offered, methods)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def add_export_actions(menu: QMenu, widget: QWidget) -> None:
    menu.addAction("Export…", partial(open_export, widget, [widget]))
    if isinstance(widget, Figure):
        menu.addAction("Copy figure", partial(copy_figure, widget, Design()))
    if isinstance(widget, Tabular):
        menu.addAction("Copy table", partial(copy_table, widget))


def show_export_menu(widget: QWidget) -> None:
    """Open the export menu under the pointer, as a figure or table does when right-clicked."""
    menu = QMenu(widget)
    menu.aboutToHide.connect(menu.deleteLater)
    add_export_actions(menu, widget)
    menu.popup(widget.cursor().pos())


def save_as(widget: Any, suffix: str, design: Design, asker: QWidget) -> bool:
    """Ask for a file, and have it written in the background. Returns whether one was named."""
    path = ask_where_to_save(asker, _file_name(widget), {suffix: formats_of(widget)[suffix]})
    if path is None or not shiboken6.isValid(widget):
        return False
    window = widget.window()
    if suffix == ".csv":
        _with_table(widget, partial(write_csv, path), lambda _: say_saved(window, path))
    elif suffix == ".html":
        from lexiscope.widgets.web.saving import save_map  # Maps import this module.

        save_map(widget, _file_name(widget), path, _inherited(widget, "jobs"))
    else:
        with plate(widget, design) as printed:
            drawn = _drawn(printed, path)
        _in_background(widget, partial(_write, drawn, path), lambda _: say_saved(window, path))
    return True


def copy_figure(widget: QWidget, design: Design) -> bool:
    with plate(widget, design) as printed:
        QGuiApplication.clipboard().setImage(figure_image(printed))
    return True


def copy_table(widget: QWidget) -> None:
    _with_table(widget, as_tsv, QGuiApplication.clipboard().setText)


def _with_table(widget: QWidget, use: Callable[..., T], done: Callable[[T], None] | None = None) -> None:
    """Hand a table's header and rows to `use` on a worker, since there may be 100,000 rows to spell out."""
    header, rows = cast(Tabular, widget).table()
    _in_background(widget, partial(use, header, rows), done)


def _in_background(widget: QWidget, work: Callable[[], T], done: Callable[[T], None] | None) -> None:
    jobs = cast(Jobs, _inherited(widget, "jobs"))
    jobs.submit(lambda progress: work(), done, failed=partial(_complain, widget.window()))


def _inherited(widget: QWidget, name: str) -> Any:
    """Return what the nearest ancestor has under a Qt property, or None."""
    owner: QObject | None = widget
    while owner is not None and owner.property(name) is None:
        owner = owner.parent()
    return owner and owner.property(name)


def _file_name(widget: QWidget) -> str:
    return " – ".join(filter(None, [_inherited(widget, "subject"), widget.accessibleName()]))


def _complain(window: QWidget, error: LexiscopeError) -> None:
    tell(window if shiboken6.isValid(window) else None, str(error))
