"""Lists the files in folders, zips and tars, without reading them yet."""

import io
import math
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, TypeAlias

from lexiscope_engine.corpus import Skipped
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.documents.dating import Dating, dates_in_names
from lexiscope_engine.formats.documents.readers import ADVICE, READERS
from lexiscope_engine.formats.files.archives import (
    Seekable,
    check_swelling,
    decompress,
    member_name,
    open_zip,
    read_member,
    read_tar_member,
    unpack_tar,
    unpacking,
)
from lexiscope_engine.formats.files.compression import COMPRESSIONS, inner_name
from lexiscope_engine.formats.files.decoding import OnDisk, UnreadableError, check_size, read_file, unopened
from lexiscope_engine.formats.files.paths import of_any_length, real_path
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.scanning import check_text_size

_TARS = (".tar", ".tgz", ".tbz2", ".txz")
_ARCHIVES = (".zip", *_TARS)
SUFFIXES = (*READERS, *COMPRESSIONS, *_ARCHIVES)
MAX_FILES = 1_000_000
LARGE_FILE = 32 << 20
"""A larger one is not held in memory, unless its format needs all of it at once."""
MAX_NESTING = 3
"""How deep zips may lie within zips."""

# What operating systems and office programs leave behind. These are nobody's documents.
_LITTER = re.compile(r"(?i)(?:^|/)(?:\.DS_Store$|Thumbs\.db$|desktop\.ini$|__MACOSX(?:/|$)|\._|~\$|\.~lock)")
_SUFFIX = re.compile(r"(?<=[^/])\.(?:(?i:[a-z][a-z\d]{0,4}|7z|markdown|ndjson|conllup?)|[a-z]{6,10})$")
_TWEETS = re.compile(r"(?:^|/)tweets?(?:-part\d+)?\.js$")
"""The other scripts in Twitter's archive hold private messages, or no text."""
_UNKNOWN = "is not a known kind of document. If it is text, rename it to .txt or choose “Unknown as text”."
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True)
class Pasted:
    """Text that came from no file."""

    text: str
    name: str = "Pasted text"


Source: TypeAlias = str | Path | Pasted | Sequence[str | Path | Pasted]


@dataclass(frozen=True, slots=True)
class File:
    name: str
    """Its path within the source, with forward slashes."""
    suffix: str
    """The key of its reader."""
    size: int
    read: Callable[[], bytes | OnDisk]
    dating: Dating | None = None
    """The date in its name."""


def suffix_of(name: str) -> str:
    """Return the extension in lower case. “Mr. Smith” and “letter.001” have none."""
    match = _SUFFIX.search(name)
    return match[0].lower() if match else ""


def stem_of(name: str) -> str:
    """Return a name without its extension, or both if it is compressed."""
    name = inner_name(name)
    return name[: len(name) - len(suffix_of(name))]


def items_of(source: Source) -> list[Path | Pasted]:
    items = [source] if isinstance(source, str | Path | Pasted) else source
    return list(
        dict.fromkeys(item if isinstance(item, Pasted) else Path(item).expanduser() for item in items)
    )


def _tidy(name: str) -> str:
    """macOS stores accents apart from their letters, and a name on Linux need not be text at all."""
    return name if name.isascii() else unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _order(file: File) -> tuple[float, str]:
    """Chapter 2 comes before chapter 10."""
    year = file.dating.date.year if file.dating else math.inf
    return year, _NUMBER.sub(lambda number: number[0].zfill(12), file.name.casefold())


class Listing(ExitStack):
    """The readable files of a source, by year and then by name. Zips stay open until it is closed."""

    def __init__(self, progress: Progress, unknown_as_text: bool = False) -> None:
        super().__init__()
        self.unknown: list[str] = []
        """The files of no known kind, whether or not they are read."""
        self._unknown_as_text = unknown_as_text
        self.files: list[File] = []
        self.skipped: list[Skipped] = []
        self._progress = progress
        self._folders: set[Path] = set()
        self._text_bytes = 0

    def add(self, source: Source) -> None:
        items = items_of(source)
        paths = [item.absolute() for item in items if isinstance(item, Path)]
        # A lone folder's own name tells its files nothing. Among several, it may be their date.
        alike = len({path.name for path in paths}) < len(paths)
        for item in items:
            if isinstance(item, Pasted):
                data = item.text.encode("utf-8-sig", errors="replace")
                self.files.append(File(item.name, ".txt", len(data), partial(bytes, data)))
                continue
            whole, path = item.absolute(), of_any_length(item)
            name = _tidy(f"{whole.parent.name}/{whole.name}" if alike else whole.name)
            try:
                if path.is_dir():
                    self._add_folder(path, f"{name}/" if len(items) > 1 else "")
                else:
                    self._add_path(path, name, path.stat().st_size, alone=len(items) == 1)
            except OSError as error:
                if len(items) == 1:
                    raise unopened(item, error) from error
                self.skipped.append(Skipped(name, unopened(name, error).reason))
        dates = dates_in_names([file.name for file in self.files], self._progress.part(0, 0))
        dated = (
            File(f.name, f.suffix, f.size, f.read, date) for f, date in zip(self.files, dates, strict=True)
        )
        self.files = sorted(dated, key=_order)

    def _add_folder(self, folder: Path, prefix: str) -> None:
        if (real := real_path(folder)) in self._folders:
            self.skipped.append(Skipped(prefix.rstrip("/"), "leads to a folder that has been read already."))
            return
        self._folders.add(real)
        with os.scandir(folder) as entries:
            found = sorted(entries, key=lambda entry: (entry.is_symlink(), entry.name))
        for entry in found:
            name = prefix + _tidy(entry.name)
            try:
                if self._is_passed_over(name, entry.name):
                    continue
                if entry.is_dir():
                    self._add_folder(Path(entry), f"{name}/")
                elif entry.is_file():
                    self._add_path(entry.path, name, entry.stat().st_size)
                else:
                    self.skipped.append(Skipped(name, "is a broken link, or not an ordinary file."))
            except OSError as error:
                self.skipped.append(Skipped(name, unopened(name, error).reason))

    def _is_passed_over(self, name: str, inner: str) -> bool:
        if _LITTER.search(inner):
            return True
        if hidden := inner.startswith(".") or "/." in inner:
            self.skipped.append(
                Skipped(name, "is hidden. Remove the dot that starts its name to have it read.")
            )
        return hidden

    def _add_path(self, path: str | Path, name: str, size: int, alone: bool = False) -> None:
        read = partial(OnDisk, Path(path), size) if size > LARGE_FILE else partial(read_file, path)
        file = File(name, suffix_of(name), size, read)
        try:
            if file.suffix == ".zip":
                # One of many zips is open only during each read, since macOS lets an app hold only 256 files.
                packed_zip = path if alone else Seekable(size, OnDisk(Path(path), size).__getitem__)
                with unpacking(name):
                    archive = self.enter_context(zipfile.ZipFile(packed_zip))
                self._add_zip(archive, file, "" if alone else f"{name}/", 1)
            elif suffix_of(inner_name(name)) in _TARS:
                with Path(path).open("rb") as packed:
                    self._add_tar(packed, file, "" if alone else f"{name}/", 1)
            else:
                self._add_file(file, 0)
        except UnreadableError as error:
            self.skipped.append(Skipped(name, error.reason))

    def _add_zip(self, archive: zipfile.ZipFile, file: File, prefix: str, depth: int) -> None:
        check_swelling(file.name, file.size, sum(member.file_size for member in archive.infolist()))
        members = [
            (member_name(member), member.file_size, partial(read_member, archive, member))
            for member in archive.infolist()
            if not member.is_dir()
        ]
        self._add_members(members, prefix, depth)

    def _add_tar(self, packed: IO[bytes], file: File, prefix: str, depth: int) -> None:
        archive = unpack_tar(packed, file.name, file.size, self._progress)
        self.enter_context(closing(archive.fileobj))
        members = [
            (member.name, member.size, partial(read_tar_member, archive, member))
            for member in archive
            if member.isfile()
        ]
        links = (member for member in archive if not (member.isfile() or member.isdir()))
        self.skipped += [Skipped(prefix + _tidy(each.name), "is a link, not a file.") for each in links]
        self._add_members(members, prefix, depth)

    def _add_members(
        self, members: Sequence[tuple[str, int, Callable[[str], bytes]]], prefix: str, depth: int
    ) -> None:
        members = [
            (_tidy(inner).replace("\\", "/").removeprefix("./"), size, read)
            for inner, size, read in members
            if not _LITTER.search(inner)
        ]
        # A packed folder reads like the folder itself.
        tops = {inner[: inner.find("/") + 1] for inner, _, _ in members}
        top = tops.pop() if len(tops) == 1 and not prefix else ""
        for inner, size, read in members:
            name = prefix + inner.removeprefix(top)
            if not self._is_passed_over(name, inner):
                try:
                    self._add_file(File(name, suffix_of(name), size, partial(read, name)), depth)
                except UnreadableError as error:
                    self.skipped.append(Skipped(name, error.reason))

    def _add_file(self, file: File, depth: int) -> None:
        self._progress.check()
        if len(self.files) + len(self.skipped) >= MAX_FILES:
            raise LexiscopeError(f"A corpus can be made of {MAX_FILES:,} files. Choose a smaller folder.")
        if file.suffix in COMPRESSIONS:
            read = partial(_read_compressed, file, self._progress)
            file = replace(file, suffix=suffix_of(inner_name(file.name)), read=read)
        if file.suffix == ".js" and _TWEETS.search(file.name):
            file = replace(file, suffix=".json")
        if file.suffix in ADVICE:
            raise UnreadableError(file.name, ADVICE[file.suffix])
        if file.suffix not in READERS and file.suffix not in _ARCHIVES:
            self.unknown.append(file.name)
            if not self._unknown_as_text:
                raise UnreadableError(file.name, _UNKNOWN)
            file = replace(file, suffix=".txt")
        check_size(file.name, file.size)
        if file.suffix not in _ARCHIVES:
            self.files.append(file)
            self._text_bytes += file.size if file.suffix in (".txt", ".csv", ".tsv", ".jsonl") else 0
            check_text_size(self._text_bytes)
        elif depth >= MAX_NESTING:
            raise UnreadableError(file.name, "lies within too many other zips. Unpack it first.")
        elif file.suffix == ".zip":
            self._add_zip(open_zip(file.read()[:], file.name), file, f"{file.name}/", depth + 1)
        else:
            self._add_tar(io.BytesIO(file.read()[:]), file, f"{file.name}/", depth + 1)


def _read_compressed(file: File, progress: Progress) -> bytes:
    return decompress(file.read()[:], file.name, progress)
