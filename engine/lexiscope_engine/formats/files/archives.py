"""Opens zips, tars and compressed files, and refuses those that would swell past the limits."""

import errno
import io
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

from lexiscope_engine.formats.files.compression import DAMAGE, decompressed
from lexiscope_engine.formats.files.decoding import UnreadableError, check_size
from lexiscope_engine.progress import SILENT, Progress

MAX_RATIO = 200
"""Real text packs to no less than about a twentieth. Only files that unpack past `RATIO_FROM` are judged."""
RATIO_FROM = 100_000_000
MAX_TAR_BYTES = 30_000_000_000

_UTF8_FLAG = 0x800
_BLOCK = 1 << 20
_UNUSUAL = "is packed in an unusual way. Unpack it first."


class Seekable(io.RawIOBase):
    """Bytes that are fetched a slice at a time, as `zipfile` needs them to read its list of members."""

    def __init__(self, size: int, fetch: Callable[[slice], bytes]) -> None:
        self._size, self._fetch, self._at = size, fetch, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = max(offset + (0, self._at, self._size)[whence], 0)
        return self._at

    def read(self, size: int = -1) -> bytes:
        data = self._fetch(slice(self._at, self._size if size < 0 else self._at + size))
        self._at += len(data)
        return data


def check_swelling(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(RATIO_FROM, MAX_RATIO * packed):
        reason = f"unpacks to over {MAX_RATIO} times its size, which real text never does. Check its source."
        raise UnreadableError(name, reason)


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    """Turn the many errors of the compression libraries into one."""
    try:
        yield
    except NotImplementedError as error:
        raise UnreadableError(name, _UNUSUAL) from error
    except RuntimeError as error:
        raise UnreadableError(name, "is locked with a password. Unpack it first.") from error
    except (*DAMAGE, ValueError, tarfile.TarError) as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise UnreadableError(name, "cannot be unpacked: the disk is full. Free some space.") from error
        reason = "is damaged, locked with a password, or not what its name says. Get or save another copy."
        raise UnreadableError(name, reason) from error


def decompress(data: bytes, name: str, progress: Progress = SILENT) -> bytes:
    unpacked = io.BytesIO()
    with unpacking(name), decompressed(io.BytesIO(data)) as stream:
        while unpacked.write(stream.read(_BLOCK)):
            progress.check()
            check_size(name, unpacked.tell())
            check_swelling(name, len(data), unpacked.tell())
    return unpacked.getvalue()


def unpack_tar(packed: IO[bytes], name: str, size: int, progress: Progress) -> tarfile.TarFile:
    """Open a tar through a temporary copy, since a compressed one can be read only from start to end.

    The caller closes its `fileobj`, which removes the copy.
    """
    with ExitStack() as unless_opened:
        copy = unless_opened.enter_context(tempfile.TemporaryFile())
        with unpacking(name), decompressed(packed) as stream:
            while copy.write(stream.read(_BLOCK)):
                progress.check()
                check_swelling(name, size, copy.tell())
                if copy.tell() > MAX_TAR_BYTES:
                    raise UnreadableError(
                        name, f"unpacks to over {MAX_TAR_BYTES / 1e9:g} GB. Unpack a part of it."
                    )
            copy.seek(0)
            archive = tarfile.TarFile(fileobj=copy)
            check_swelling(name, size, sum(member.size for member in archive))
        unless_opened.pop_all()
    return archive


def read_tar_member(archive: tarfile.TarFile, member: tarfile.TarInfo, name: str) -> bytes:
    with unpacking(name):
        stream = archive.extractfile(member)
        return stream.read() if stream else b""


def member_name(member: zipfile.ZipInfo) -> str:
    """macOS and Linux write names in UTF-8 without setting the flag that says so."""
    with suppress(UnicodeError):
        if not member.flag_bits & _UTF8_FLAG:
            return member.filename.encode("cp437").decode()
    return member.filename


def open_zip(data: bytes, name: str) -> zipfile.ZipFile:
    """Open a zip that is unpacked whole, as DOCX and XLSX files are."""
    with unpacking(name):
        archive = zipfile.ZipFile(io.BytesIO(data))
    size = sum(member.file_size for member in archive.infolist())
    check_size(name, size)
    check_swelling(name, len(data), size)
    return archive


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> IO[bytes]:
    """Open a file in a zip, so that no read unpacks more than it asks for.

    `zipfile` cannot promise that of bz2 and LZMA: a few kilobytes could fill the memory, whatever size the
    zip declares.
    """
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableError(name, _UNUSUAL)
    return archive.open(member)


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    with unpacking(name), open_member(archive, member, name) as stream:
        return stream.read(member.file_size + 1)  # Never more than it declared, which has been checked.
