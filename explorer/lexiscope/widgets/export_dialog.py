"""The one way out for a page's figures and tables, with a preview of what will be saved."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

import shiboken6
from PySide6.QtCore import QRectF, QSettings, QSize, QSizeF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from lexiscope.widgets import export, values
from lexiscope.widgets.basics import Label, button, choice, column, fill, row, wrap
from lexiscope.widgets.dialog import Dialog
from lexiscope.widgets.plate import ONE_COLUMN, TWO_COLUMNS, Design, plate
from lexiscope.widgets.rendering import DOTS_AN_INCH, FIGURE_FORMATS, Figure, figure_image
from lexiscope.widgets.result_table.rows import is_missing
from lexiscope.widgets.theme import theme
from lexiscope_engine.errors import LexiscopeError

_PREVIEWED_ROWS = 40
_SMALLEST_TYPE = 6
_PREVIEW_PIXELS = 1400


class _Preview(QWidget):
    """A sheet of paper on a desk."""

    image = QImage()

    def paintEvent(self, event: QPaintEvent) -> None:
        room = QRectF(self.rect()).adjusted(12, 12, -12, -12)
        sheet = QRectF(
            room.topLeft(), QSizeF(self.image.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        )
        sheet.moveCenter(room.center())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colours.hover)
            if not self.image.isNull():
                pixels = (sheet.size() * self.devicePixelRatioF()).toSize()
                smooth = self.image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
                painter.drawImage(sheet, smooth)


class ExportDialog(Dialog):
    def __init__(
        self, parent: QWidget, offered: Sequence[QWidget], methods: Callable[[], None] | None = None
    ) -> None:
        super().__init__("Export", parent)
        self._offered = sorted(offered, key=lambda widget: not isinstance(widget, Figure))
        self._what = choice({place: each.accessibleName() for place, each in enumerate(self._offered)}, 20)
        self._format = choice({})
        self._width, self._height = _measure(3, 60, " cm"), _measure(0, 60, " cm")
        self._height.setSpecialValueText("As needed")
        self._points = _measure(5, 24, " pt")
        self._title = QLineEdit(placeholderText="None: journals set their own")
        self._legend, self._grey = QCheckBox("Legend"), QCheckBox("Greyscale")
        self._legend.setChecked(True)
        self._kept = {"width": self._width, "points": self._points, "grey": self._grey}
        for name, widget in self._kept.items():
            usual = getattr(Design(), name)
            values.write(widget, QSettings().value(f"export/{name}", usual, type(usual)))
        widths = (
            button(title, partial(self._width.setValue, width), "link")
            for title, width in (("One column", ONE_COLUMN), ("Two columns", TWO_COLUMNS))
        )
        self._design = wrap(
            _form(
                ("Width", self._width),
                ("", wrap(row(*widths, None, gap=0))),
                ("Height", self._height),
                ("Font size", self._points),
                ("Title", self._title),
                ("", wrap(row(self._legend, self._grey, None))),
            )
        )
        self.preview, self.cells = _Preview(), QTableWidget()
        self.cells.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.cells.setAccessibleName("First rows")
        self.cells.verticalHeader().hide()
        self.note, self.warning = Label(role="muted", wrap=True), Label(role="error", wrap=True)

        self._copy, self._save = button("Copy", self._copy_out), button("Save…", self._save_as)
        self._save.setDefault(True)
        side = wrap(
            column(
                _form(("What", self._what), ("Format", self._format)),
                self._design,
                self.note,
                self.warning,
                None,
            )
        )
        side.setFixedWidth(21 * self.fontMetrics().height())
        links = [button("Methods paragraph…", partial(self._leave_for, methods), "link")] if methods else []
        footer = row(*links, None, button("Close", self.reject), self._copy, self._save)
        body = row((self.preview, 1), (self.cells, 1), side, gap=16)
        self.setLayout(column(body, footer, stretch=body, margin=16, gap=12))
        self.resize(QSize(980, 580).boundedTo(parent.window().size()))

        self._soon = QTimer(self, singleShot=True, interval=80)
        self._soon.timeout.connect(self._draw)
        self._what.currentIndexChanged.connect(self._offer_formats)
        self._title.textChanged.connect(lambda: self._soon.start())
        for widget in (self._format, self._height, self._legend, *self._kept.values()):
            values.edited(widget).connect(lambda *_: self._soon.start())
        self._offer_formats()

    @property
    def design(self) -> Design:
        sizes = self._width.value(), self._height.value(), self._points.value()
        return Design(*sizes, self._title.text().strip(), self._legend.isChecked(), self._grey.isChecked())

    @property
    def drawing(self) -> bool:
        """Whether the preview has yet to catch up."""
        return self._soon.isActive()

    @property
    def _chosen(self) -> Any:
        """The page may go on working behind the dialog, and drop a figure."""
        widget = self._offered[self._what.currentData()] if self._offered else None
        return widget if widget is not None and shiboken6.isValid(widget) else None

    def _offer_formats(self) -> None:
        fill(self._format, export.formats_of(self._chosen), QSettings().value("export/format"))
        self._soon.start()

    def _draw(self) -> None:
        widget, suffix = self._chosen, self._format.currentData()
        self._design.setEnabled(suffix in FIGURE_FORMATS)
        self.cells.setVisible(suffix == ".csv")
        self.preview.setVisible(suffix != ".csv")
        self._save.setEnabled(widget is not None)
        self._copy.setEnabled(widget is not None and suffix != ".html")
        self.warning.say("")
        if widget is None:
            self.note.setText("This page has no figure or table on show.")
        elif suffix == ".csv":
            self._list(*widget.table())
        else:
            self._paint(widget, suffix)

    def _paint(self, widget: QWidget, suffix: str) -> None:
        design = Design() if suffix == ".html" else self.design
        with plate(widget, design) as printed:
            size = printed.figure_size()
            image = figure_image(printed, _PREVIEW_PIXELS / max(size.width(), size.height()))
        self.preview.image = image
        self.preview.update()
        fine = f", at {DOTS_AN_INCH} dots an inch" * (suffix == ".png")
        self.note.setText(
            "One file that opens in any browser, to search and zoom."
            if suffix == ".html"
            else f"{printed.centimetres.width():.1f} × {printed.centimetres.height():.1f} cm{fine}."
        )
        if printed.points < _SMALLEST_TYPE:
            self.warning.say(
                f"To fit, the type comes to {printed.points:.1f} pt. Make it larger, or show less."
            )

    def _list(self, header: Sequence[str], rows: Any) -> None:
        first = list(islice(rows, _PREVIEWED_ROWS + 1))
        self.cells.clear()
        self.cells.setColumnCount(min(len(header), _PREVIEWED_ROWS))
        self.cells.setRowCount(min(len(first), _PREVIEWED_ROWS))
        self.cells.setHorizontalHeaderLabels(list(map(str, header)))
        for down, cells in enumerate(first[:_PREVIEWED_ROWS]):
            for across, cell in enumerate(cells[:_PREVIEWED_ROWS]):
                text = "" if is_missing(cell) else f"{cell:.6g}" if isinstance(cell, float) else str(cell)
                self.cells.setItem(down, across, QTableWidgetItem(text))
        more = f"These are the first {_PREVIEWED_ROWS} rows. " * (len(first) > _PREVIEWED_ROWS)
        self.note.setText(f"{more}The file holds every row, with numbers in full.")

    def _save_as(self) -> None:
        if (widget := self._chosen) is not None:
            self._finish(lambda: export.save_as(widget, self._format.currentData(), self.design, self))

    def _copy_out(self) -> None:
        if (widget := self._chosen) is not None and self._format.currentData() == ".csv":
            export.copy_table(widget)
            self.accept()
        elif widget is not None:
            self._finish(lambda: export.copy_figure(widget, self.design))

    def _finish(self, act: Callable[[], bool]) -> None:
        try:
            done = act()
        except LexiscopeError as error:
            self.warning.say(str(error))
            return
        if done:
            for name, widget in self._kept.items():
                QSettings().setValue(f"export/{name}", values.read(widget))
            if (suffix := self._format.currentData()) in FIGURE_FORMATS:
                QSettings().setValue("export/format", suffix)
            self.accept()

    def _leave_for(self, other: Callable[[], None]) -> None:
        self.reject()
        other()


def _measure(least: float, most: float, unit: str) -> QDoubleSpinBox:
    return QDoubleSpinBox(minimum=least, maximum=most, singleStep=0.5, decimals=1, suffix=unit)


def _form(*fields: tuple[str, QWidget]) -> QFormLayout:
    form = QFormLayout()
    form.setContentsMargins(0, 0, 0, 0)
    for title, widget in fields:
        widget.setAccessibleName(title)
        label = Label(title, "muted")
        label.setMinimumWidth(5 * label.fontMetrics().height())
        form.addRow(label, widget)
    return form
