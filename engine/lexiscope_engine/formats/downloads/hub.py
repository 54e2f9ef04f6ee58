"""Downloads from the Hugging Face Hub, kept for offline use.

The Hub's client finds the files. `transfer` fetches them, because the client cannot resume a cancelled
download or take part of a file.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from lexiscope_engine.compute.parallel import abandonable
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.downloads.transfer import (
    PATIENCE_SECONDS,
    CutOffError,
    InterceptedError,
    RemoteFile,
    fetch,
)
from lexiscope_engine.progress import SILENT, Progress

CONFIG = "config.json"
"""The file of a model that is fetched last, and so shows that the rest is there."""

_MODEL_FILE = re.compile(r"[\w.-]+\.(json|txt|model)|model(-\d+-of-\d+)?\.safetensors")
_REPOSITORY = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*")
_CHECKSUM = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


@dataclass(frozen=True)
class RemoteFiles:
    """What a download would fetch."""

    licence: str
    files: tuple[RemoteFile, ...]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


def folder_of(repository: str) -> Path:
    """Return where a repository's files are kept, whether or not they are there yet."""
    if not _REPOSITORY.fullmatch(repository):
        raise LexiscopeError(
            f"“{repository}” is neither a folder nor a model's name. Write it as owner/model."
        )
    return platformdirs.user_cache_path("lexiscope", False) / "downloads" / repository.replace("/", "--")


def is_downloaded(repository: str, name: str = CONFIG) -> bool:
    """Say whether a whole model, or else the file called `name`, is on this computer."""
    return (folder_of(repository) / name).is_file()


def look_up(repository: str, progress: Progress = SILENT, name: str = CONFIG) -> RemoteFiles:
    """Ask for the size and licence of a whole model, or else of the file called `name`."""
    folder_of(repository)
    progress.report("Asking the Hugging Face Hub")
    with _explained(repository):
        return abandonable(lambda: _listing(repository, name), progress)


def download(repository: str, progress: Progress = SILENT, name: str = CONFIG) -> Path:
    """Return the folder that holds a whole model, or else the file `name`, fetching what is missing."""
    folder = folder_of(repository)
    if is_downloaded(repository, name):
        return folder
    with turn(repository, progress):
        listing, done = look_up(repository, progress, name), 0
        for file in listing.files:
            if not (folder / file.name).is_file():
                share = progress.part(done / listing.size, (done + file.size) / listing.size)
                fetch(file, folder / file.name, share)
            done += file.size
    return folder


@contextmanager
def turn(repository: str, progress: Progress) -> Iterator[Path]:
    """Yield a repository's folder once no other job or window is downloading to it, and explain failures."""
    from filelock import FileLock, Timeout

    folder = folder_of(repository)
    with _explained(repository):
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(f"{folder}.lock")
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.1)
            except Timeout:
                progress.report("Waiting for another download to finish")
        try:
            yield folder
        finally:
            lock.release()


def _listing(repository: str, name: str) -> RemoteFiles:
    import huggingface_hub as hub

    names, licence, revision = [name], "", None
    if name == CONFIG:
        about = hub.HfApi().model_info(repository, timeout=PATIENCE_SECONDS)
        licence, revision = (about.card_data and about.card_data.license) or "not stated", about.sha
        offered = {file.rfilename for file in about.siblings or () if _MODEL_FILE.fullmatch(file.rfilename)}
        if CONFIG not in offered or not any(each.endswith(".safetensors") for each in offered):
            raise LexiscopeError(
                f"{repository} has no safetensors weights, and other kinds can run code. Choose another."
            )
        names = [*sorted(offered - {CONFIG}), CONFIG]
    files = []
    for each in names:
        url = hub.hf_hub_url(repository, each, revision=revision)
        found = hub.get_hf_file_metadata(url, timeout=PATIENCE_SECONDS)
        if found.size is None or not _CHECKSUM.fullmatch(found.etag or ""):
            raise InterceptedError
        files.append(RemoteFile(each, url, found.size, found.etag))
    return RemoteFiles(str(licence), tuple(files))


@contextmanager
def _explained(repository: str) -> Iterator[None]:
    from huggingface_hub import get_session
    from huggingface_hub.errors import FileMetadataError, HfHubHTTPError, HFValidationError
    from huggingface_hub.utils import httpx

    try:
        get_session()
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        raise LexiscopeError(
            f"{repository} could not be downloaded: this computer's proxy setting cannot be used. "
            "Set HTTPS_PROXY or ALL_PROXY to an address that begins with http://, https:// or socks5://."
        ) from error
    try:
        yield
    except (InterceptedError, FileMetadataError, json.JSONDecodeError, UnicodeDecodeError) as error:
        raise LexiscopeError(
            f"{repository} could not be downloaded: a proxy or the network's sign-in page answered in place "
            "of the Hugging Face Hub. Sign in with a browser, or use another network, and try again."
        ) from error
    except (HfHubHTTPError, HFValidationError) as error:
        status = error.response.status_code if isinstance(error, HfHubHTTPError) else 404
        cause = (
            "Check the name, and that it is open to all" if status in (401, 403, 404) else "Try again later"
        )
        raise LexiscopeError(
            f"The Hugging Face Hub did not give out {repository} ({status}). {cause}."
        ) from error
    except (httpx.HTTPError, ConnectionError, CutOffError) as error:
        raise LexiscopeError(
            f"{repository} could not be downloaded: there is no connection to the Hugging Face Hub. "
            "Go online and try again; the download goes on from where it stopped."
        ) from error
    except OSError as error:
        raise LexiscopeError(
            f"{repository} could not be saved in {folder_of(repository)}: {error.strerror}. Check that disk."
        ) from error
