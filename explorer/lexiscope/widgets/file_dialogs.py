"""Choosing files to open and to save."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import shiboken6
from PySide6.QtCore import QMimeData, QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from lexiscope_engine.formats.files.paths import portable_name
from lexiscope_engine.formats.tables.reading import WORKBOOKS


def ask_what_to_open(parent: QWidget, title: str, filters: str | None) -> Path | None:
    """Ask for a file that passes `filters` or, given None, for a folder."""
    mode = QFileDialog.FileMode.ExistingFile if filters else QFileDialog.FileMode.Directory
    return next(iter(_chosen_in(_file_dialog(parent, title, filters or "", mode))), None)


def ask_for_table(parent: QWidget, title: str) -> Path | None:
    return ask_what_to_open(parent, title, file_filter("Tables", (".csv", ".tsv", ".txt", *WORKBOOKS)))


def ask_for_files(parent: QWidget, title: str, filters: str) -> list[Path]:
    return _chosen_in(_file_dialog(parent, title, filters, QFileDialog.FileMode.ExistingFiles))


def ask_where_to_save(parent: QWidget, name: str, formats: Mapping[str, str]) -> Path | None:
    """Ask for a file in one of `formats` (extension to title)."""
    filters = {file_filter(title, [suffix]): suffix for suffix, title in formats.items()}
    dialog = _file_dialog(parent, "Save as", ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the extension itself, so that its question about overwriting concerns the right file.
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(portable_name(name.replace(".", " ")[:80]))  # A dot would pass for an extension's.
    return next(iter(_chosen_in(dialog)), None)


def file_filter(title: str, suffixes: Iterable[str]) -> str:
    return f"{title} ({' '.join(f'*{suffix}' for suffix in suffixes if suffix)})"


def local_files(dropped: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]


def _file_dialog(
    parent: QWidget, title: str, filters: str, mode: QFileDialog.FileMode = QFileDialog.FileMode.AnyFile
) -> QFileDialog:
    """Start in the folder used last."""
    dialog = QFileDialog(parent, title, str(QSettings().value("folder", str(Path.home()))), filters)
    dialog.setFileMode(mode)
    return dialog


def _chosen_in(dialog: QFileDialog) -> list[Path]:
    accepted = dialog.exec()
    if not shiboken6.isValid(dialog):  # It went with the widget that asked, as when a scene was replaced.
        return []
    paths = list(map(Path, dialog.selectedFiles())) if accepted else []
    dialog.deleteLater()
    if paths:
        QSettings().setValue("folder", str(paths[0].parent))
    return paths
