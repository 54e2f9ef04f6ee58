"""Downloads only what is needed of a large file: the first lines of a zip's member, or one tensor."""

import json
import struct
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.downloads import hub, transfer
from lexiscope_engine.formats.downloads.transfer import RemoteFile
from lexiscope_engine.formats.files.archives import Seekable
from lexiscope_engine.formats.files.atomic import replacing
from lexiscope_engine.formats.vectors.transformer import TABLE
from lexiscope_engine.progress import Progress

_LOCAL_HEADER = struct.Struct("<26xHH")
"""What comes before a member's name and extra field, ending in their lengths."""
_MOST_HEADER_BYTES = 10**8


def kept_lines(repository: str, member: str, lines: int | None) -> Path | None:
    """Return a download that holds at least the first `lines` of a member, or for None all of it."""
    for path in sorted(hub.folder_of(repository).glob(f"*/{member}")):
        held = path.parent.name.removeprefix("first-")
        if held == "all" or (held.isdecimal() and lines is not None and int(held) >= lines):
            return path
    return None


def download_lines(
    repository: str, archive: str, member: str, lines: int | None, share: float, progress: Progress
) -> Path:
    """Return a file of the first `lines` of a member of a zip, which are about that `share` of it."""
    with hub.turn(repository, progress) as folder:
        if kept := kept_lines(repository, member, lines):
            return kept
        (file,) = hub.look_up(repository, progress.part(0, 0), archive).files
        entry, span = _locate(file, member, progress)
        target, part = folder / (f"first-{lines}" if lines else "all") / member, file.part(folder / member)
        target.parent.mkdir(exist_ok=True)
        transfer.check_room(folder, share * (entry.file_size + len(span)))
        inflater, checksum, wanted = zlib.decompressobj(-zlib.MAX_WBITS), 0, lines or entry.file_size + 1
        blocks = transfer.kept_blocks(file, span, part, progress, share * len(span))
        try:
            with replacing(target) as draft, draft.open("wb") as sink, closing(blocks):
                for block in blocks:
                    text = inflater.decompress(block) if entry.compress_type else block
                    if (found := text.count(b"\n")) >= wanted:
                        sink.write(text.removesuffix(text.split(b"\n", wanted)[-1]))
                        break
                    sink.write(text)
                    checksum, wanted = zlib.crc32(text, checksum), wanted - found
                else:
                    if checksum != entry.CRC:
                        raise zlib.error
        except zlib.error:
            raise transfer.damaged(file, part) from None
        part.unlink()
    return target


def input_layer_file(repository: str) -> Path:
    """Return where a transformer's input layer is kept, beside its tokeniser, whether or not it is there."""
    return hub.folder_of(repository) / "input-layer" / "input-layer.safetensors"


def download_input_layer(repository: str, progress: Progress) -> Path:
    """Return a folder that holds a transformer's tokeniser, and its input embeddings alone."""
    target = input_layer_file(repository)
    with hub.turn(repository, progress):
        if target.is_file():
            return target.parent
        files = hub.look_up(repository, progress.part(0, 0)).files
        file, header, span = _locate_table(repository, files, progress)
        small = [each for each in files if not each.name.endswith(".safetensors")]
        for each in [each for each in small if each.name == "tokenizer.json"] or small:
            transfer.fetch(each, target.with_name(each.name), progress.part(0, 0.01))
        with replacing(target) as draft, draft.open("wb") as sink:
            sink.write(len(header).to_bytes(8, "little") + header)
            sink.writelines(transfer.kept_blocks(file, span, file.part(target), progress.part(0.01, 1)))
        file.part(target).unlink()
    return target.parent


def _locate(file: RemoteFile, member: str, progress: Progress) -> tuple[zipfile.ZipInfo, range]:
    """Return a member's entry, and where its compressed bytes lie."""
    remote = Seekable(file.size, lambda part: transfer.read(file, range(part.start, part.stop), progress))
    try:
        entry = zipfile.ZipFile(remote).getinfo(member)
        remote.seek(entry.header_offset)
        start = sum(_LOCAL_HEADER.unpack(remote.read(_LOCAL_HEADER.size))) + remote.tell()
    except (zipfile.BadZipFile, struct.error, KeyError) as error:
        raise LexiscopeError(f"{member} was not found in {file.name}. Try again later.") from error
    return entry, range(start, start + entry.compress_size)


def _locate_table(
    repository: str, files: tuple[RemoteFile, ...], progress: Progress
) -> tuple[RemoteFile, bytes, range]:
    """Return the file with the input embeddings, a header for them alone, and where their bytes lie.

    A safetensors file is the length of a JSON header, the header, and then the tensors that it lists.
    """
    for file in (each for each in files if each.name.endswith(".safetensors")):
        start = 8 + min(int.from_bytes(transfer.read(file, range(8), progress), "little"), _MOST_HEADER_BYTES)
        tensors = json.loads(transfer.read(file, range(8, start), progress))
        if name := next(filter(TABLE.fullmatch, sorted(tensors)), None):
            first, last = tensors[name]["data_offsets"]
            header = json.dumps({name: tensors[name] | {"data_offsets": [0, last - first]}}).encode()
            return file, header + b" " * (-len(header) % 8), range(start + first, start + last)
    raise LexiscopeError(f"{repository} has no table of input embeddings. Choose another model.")
