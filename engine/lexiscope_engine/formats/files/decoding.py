"""From a user's file to bytes, and from bytes to text."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lexiscope_engine.errors import LexiscopeError

MAX_FILE_BYTES = 4_000_000_000

_BLOCK = 1 << 20
_SHORT = 2000
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_DECLARATION = re.compile(rb"(?i)<\?xml[^>]*encoding|<meta[^>]*charset")


class UnreadableError(LexiscopeError):
    """One file cannot be read. `reason` continues a sentence that begins with the file's name."""

    def __init__(self, name: str, reason: str) -> None:
        self.reason = reason
        super().__init__(f"{name} {reason}")


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES / 1e9:g} GB"
        raise UnreadableError(name, f"holds more than the {limit} allowed in one file. Split it into parts.")


def read_file(path: str | Path) -> bytes:
    path = Path(path)
    with _opening(path):
        check_size(path.name, path.stat().st_size)
        return path.read_bytes()


@dataclass(frozen=True)
class OnDisk:
    """The bytes of a file, of which only the slices that are asked for are read."""

    path: Path
    size: int

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, part: slice) -> bytes:
        start, stop, _ = part.indices(self.size)
        with _opening(self.path), self.path.open("rb") as file:
            file.seek(start)
            return file.read(stop - start)


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise unopened(path, error) from error


def unopened(name: object, error: OSError) -> UnreadableError:
    return UnreadableError(str(name), f"cannot be opened: {error.strerror}. Check the path.")


def decode(data: bytes, name: str = "The file") -> str:
    """Return the text of a file in any encoding."""
    return "".join(Decoded(data, name))


def _is_utf8(part: bytes) -> bool:
    """chardet rules UTF-8 out at one stray byte, though other encodings hardly ever pass for it."""
    text = part.decode("utf-8", "replace")
    stray = text.count("\ufffd") - part.count("\ufffd".encode())
    sound = len(text) - len(text.encode("ascii", "ignore")) - stray
    return (sound > stray or not stray) and b"\0" not in part and b"\x1b$" not in part


class Decoded:
    """The text of a file, in blocks. Decoding a large one at a stroke would freeze the window."""

    def __init__(self, data: bytes | OnDisk, name: str, encoding: str = "guess") -> None:
        self._data, self.encoding, self.is_unsure = data, encoding, False
        opening = data[: _BLOCK + 1]
        if encoding != "guess" and not opening.startswith(_MARKS):
            return
        blocks = (data[at : at + _BLOCK] for at in range(0, len(data), _BLOCK))
        part = next((block for block in blocks if not block.isascii()), opening[:_BLOCK])
        if _is_utf8(part):
            self.encoding = "utf-8-sig"
            return
        import chardet

        # A few lines are too little to tell an old Mac, DOS or ISO encoding from that of Windows.
        self.is_unsure = len(data) < _SHORT and not (
            opening.startswith(_MARKS) or _DECLARATION.search(opening)
        )
        era = chardet.EncodingEra.MODERN_WEB if self.is_unsure else chardet.EncodingEra.ALL
        # It holds the GIL, so it is shown only the opening and the block where the accents begin.
        shown = opening if opening.startswith(part) else opening[:_SHORT] + part
        found = chardet.detect(
            shown, max_bytes=len(shown) - (len(data) > _BLOCK), prefer_superset=True, encoding_era=era
        )
        if found["encoding"] is None:
            raise UnreadableError(name, "is not text, or is damaged. Save it again as plain text.")
        self.encoding = found["encoding"]

    def __iter__(self) -> Iterator[str]:
        """Blocks are cut before a line that is not blank or, if a line fills one, within it."""
        parts = (self._data[start : start + _BLOCK] for start in range(0, len(self._data), _BLOCK))
        rest = ""
        for text in codecs.iterdecode(parts, self.encoding, errors="replace"):
            text = rest + text
            filled = text.rstrip()
            cut = max(filled.rfind("\n"), filled.rfind("\r")) + 1 or len(filled) or len(text)
            yield text[:cut]
            rest = text[cut:]
        yield rest
