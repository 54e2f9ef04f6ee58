"""Lays out, on Linux, a Windows Python with the pinned Windows wheels and the C++ runtime.

The installer ships this folder, and the tests run on it under Wine. Nothing in it is there for Wine's sake.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build" / "windows"
RUNTIME = BUILD / "runtime"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]

# Python 3.12 asks WMI for the platform, which Wine 8 cannot answer.
_PYTHON = "python=3.11"
_PINS = ROOT / "constraints.txt"

# None of this is ever run: headers, debugging symbols, Tk, Qt's QML and tools, and the sample's pandas.
_UNUSED = """api-ms-win-*.dll *.pdb bin conda-meta etc include lib libs share Library Scripts Tools
DLLs/*.pdb DLLs/_tkinter.pyd DLLs/_test*.pyd Lib/idlelib Lib/test Lib/tkinter Lib/turtledemo"""
_UNUSED_IN_PACKAGES = """bin .lock torch/include */**/tests pyqtgraph/examples
PySide6/*.exe PySide6/qml PySide6/metatypes PySide6/translations PySide6/resources PySide6/include
PySide6/*.pyi PySide6/opengl32sw.dll PySide6/plugins/designer PySide6/plugins/qml* PySide6/plugins/sqldrivers
pandas pandas-* pandas.libs torch/bin */**/*.c */**/*.h */**/*.lib */**/*.pyx
PySide6/Qt6Quick*.dll PySide6/Qt6Qml*.dll PySide6/Qt6Labs*.dll PySide6/Qt6Designer*.dll"""
_LIBRARIES = "ffi-*.dll libbz2.dll libcrypto*.dll libexpat.dll liblzma.dll libssl*.dll sqlite3.dll zlib.dll"


def run(*command: str | Path) -> None:
    subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True)


def require(*packages: str) -> None:
    """Install these Debian packages if they are missing."""
    run(sys.executable, "-c", "import run, sys; run.install_debian_packages(sys.argv[1:])", *packages)


def kept(folder: Path, recipe: object, make: Callable[[Path], None]) -> Path:
    """Return `folder`, made afresh unless it was finished from the same recipe and pins."""
    stamp = folder.with_suffix(".made")
    digest = hashlib.sha256(repr(recipe).encode() + _PINS.read_bytes()).hexdigest()
    if not (folder.exists() and stamp.exists() and stamp.read_text("ascii") == digest):
        stamp.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        BUILD.mkdir(parents=True, exist_ok=True)
        make(folder)
        stamp.write_text(digest, "ascii")
    return folder


def tool(name: str) -> Path:
    """Return `uv`, or a `python` for this machine of the same version as the one that is shipped."""
    wanted = _PYTHON, "uv"
    return kept(BUILD / "tools", wanted, lambda folder: _from_conda_forge(folder, *wanted)) / "bin" / name


def install_wheels(folder: Path, *requirements: str | Path) -> None:
    """uv is used since it can choose dependencies for another system. pip judges by the one that it is on."""
    windows = "--python-platform=x86_64-pc-windows-msvc", "--only-binary=:all:", "--link-mode=copy"
    where = "--python", tool("python"), "--target", folder, "--constraint", _PINS.name
    run(tool("uv"), "pip", "install", "--quiet", *windows, *where, *requirements)


def build_runtime() -> Path:
    """Return the folder of python.exe, with Lexiscope as it is now."""
    recipe = _PYTHON, PROJECT["dependencies"], _UNUSED, _UNUSED_IN_PACKAGES, _LIBRARIES
    packages = kept(RUNTIME, recipe, _lay_out) / "Lib" / "site-packages"
    wheels = BUILD / "wheel"
    run(tool("uv"), "build", "--quiet", "--wheel", "--clear", "--python", tool("python"), "--out-dir", wheels)
    install_wheels(packages, "--no-deps", "--reinstall", *wheels.glob("*.whl"))
    # These name the machine that built them.
    _remove(packages, "bin .lock lexiscope-*.dist-info/direct_url.json")
    return RUNTIME


def _from_conda_forge(folder: Path, *arguments: str) -> None:
    if not shutil.which("micromamba"):
        sys.exit("This needs micromamba, which fetches Python for Windows from conda-forge.")
    run("micromamba", "create", "-qy", "--always-copy", "-p", folder, "-c", "conda-forge", *arguments)


def _lay_out(folder: Path) -> None:
    _from_conda_forge(folder, "--platform=win-64", _PYTHON)
    _keep_licences(folder)
    for pattern in _LIBRARIES.split():  # Beside python.exe they are found without a change to PATH.
        for library in (folder / "Library" / "bin").glob(pattern):
            library.replace(folder / library.name)
    _remove(folder, _UNUSED)
    packages = folder / "Lib" / "site-packages"
    install_wheels(packages, *PROJECT["dependencies"])
    _remove(packages, _UNUSED_IN_PACKAGES)
    for nested in packages.glob("torch-*.dist-info/licenses"):  # Their paths overflow Windows' limit.
        _join_texts(nested, nested.with_name("LICENSES.txt"))
        shutil.rmtree(nested)


def _keep_licences(folder: Path) -> None:
    """Conda leaves a package's licence in its cache, and not where the package is installed."""
    (folder / "licences").mkdir()
    for record in (folder / "conda-meta").glob("*.json"):
        source = Path(json.loads(record.read_bytes())["extracted_package_dir"], "info", "licenses")
        if source.exists():
            _join_texts(source, folder / "licences" / f"{record.stem}.txt")


def _join_texts(folder: Path, joined: Path) -> None:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    joined.write_bytes(
        b"\n\n".join(
            b"== %s ==\n\n%s" % (bytes(path.relative_to(folder)), path.read_bytes()) for path in files
        )
    )


def _remove(folder: Path, patterns: str) -> None:
    for path in [path for pattern in patterns.split() for path in folder.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
