"""Fetches a remote file, or a range of its bytes. A download that stops goes on from there the next time."""

import hashlib
import re
import shutil
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path

from lexiscope_engine.compute.parallel import abandonable
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.files.paths import move_over
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import size_text

PATIENCE_SECONDS = 20


class InterceptedError(Exception):
    """Something on the way, such as a proxy or a network's sign-in page, answered in the server's place."""


class CutOffError(Exception):
    """The connection ended early."""


class NoRangesError(Exception):
    """The server gives only whole files."""


@dataclass(frozen=True)
class RemoteFile:
    name: str
    url: str
    size: int
    checksum: str
    """The SHA-256 of a large file, or Git's SHA-1 of a small one."""

    def part(self, target: Path) -> Path:
        """Return where bytes on their way to `target` are kept. No two versions of a file share the name."""
        return target.with_name(f"{target.name}.{self.checksum[:16]}.part")


def read(file: RemoteFile, span: range, progress: Progress) -> bytes:
    """Return a few bytes from anywhere in a file."""
    span = range(file.size)[span.start : span.stop]
    return abandonable(lambda: b"".join(_blocks(file, span, only_by_range=True)), progress) if span else b""


def fetch(file: RemoteFile, target: Path, progress: Progress) -> None:
    """Save a whole file, once it has been checked against its checksum."""
    digest = hashlib.sha256() if len(file.checksum) == 64 else hashlib.sha1(b"blob %d\0" % file.size)
    part = file.part(target)
    for block in kept_blocks(file, range(file.size), part, progress):
        digest.update(block)
    if digest.hexdigest() != file.checksum:
        raise damaged(file, part)
    move_over(part, target)


def damaged(file: RemoteFile, part: Path) -> LexiscopeError:
    """Throw away what has arrived, and return the error that says so."""
    part.unlink(missing_ok=True)
    return LexiscopeError(f"{file.name} was damaged on its way here. Download it again.")


def check_room(folder: Path, size: float) -> None:
    if size > shutil.disk_usage(folder).free:
        raise LexiscopeError(f"The download needs {size_text(size)} in {folder}. Free some space.")


def kept_blocks(
    file: RemoteFile, span: range, part: Path, progress: Progress, expected: float | None = None
) -> Generator[bytes, None, None]:
    """Yield a span's bytes: those that `part` holds, and then the rest, which are added to it.

    A caller that will stop early gives the number of bytes `expected`, for the progress bar.
    """
    have, expected = 0, expected or len(span)
    part.parent.mkdir(parents=True, exist_ok=True)
    with part.open("a+b") as kept:
        check_room(part.parent, expected - kept.tell())
        kept.seek(0)
        while block := kept.read(2**20):
            have += len(block)
            progress.report("Checking what has arrived", min(have / expected, 1))
            yield block
        blocks = _blocks(file, span[have:])
        while have < len(span):
            block = abandonable(lambda: next(blocks, b""), progress)
            if not block:
                raise CutOffError
            have += kept.write(block)
            total = max(have, expected)
            progress.report(f"Downloading {size_text(have)} of {size_text(total)}", have / total)
            yield block


def _blocks(file: RemoteFile, span: range, *, only_by_range: bool = False) -> Iterator[bytes]:
    from huggingface_hub import get_session
    from huggingface_hub.utils import build_hf_headers, hf_raise_for_status

    headers = build_hf_headers() | {"Accept-Encoding": "identity"}
    if len(span) < file.size:
        headers["Range"] = f"bytes={span.start}-{span.stop - 1}"
    with get_session().stream("GET", file.url, headers=headers, timeout=PATIENCE_SECONDS) as response:
        hf_raise_for_status(response)
        ranged = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", response.headers.get("Content-Range", ""))
        at = int(ranged[1]) if ranged else 0
        size = int(ranged[2] if ranged else response.headers.get("Content-Length", file.size))
        if size != file.size or at > span.start or "text/html" in response.headers.get("Content-Type", ""):
            raise InterceptedError
        if only_by_range and not ranged and len(span) < file.size:
            raise NoRangesError
        for block in response.iter_bytes():
            if wanted := block[max(span.start - at, 0) : span.stop - at]:
                yield wanted
            if (at := at + len(block)) >= span.stop:
                return
