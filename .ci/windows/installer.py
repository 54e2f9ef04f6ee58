"""Builds the Windows installer in dist/, on Debian 12. It installs what it needs, except micromamba."""

import argparse
import re
import shutil
import sys
from pathlib import Path

from runtime import BUILD, PROJECT, ROOT, build_runtime, require, run, tool
from wine import windows, windows_path

HERE = Path(__file__).resolve().parent

# Few users come to these, and Python compiles what they do come to. The rest is wanted at the first launch.
_LEFT_UNCOMPILED = r"/site-packages/(torch\w*|transformers|huggingface_hub|sympy|mpmath|networkx|sklearn)/"

_PATH_LIMIT = 259


def build_installer(compressed: bool = True) -> Path:
    require("nsis")
    runtime, version = build_runtime(), PROJECT["version"]
    # Byte code that goes by file times would look out of date once it is unpacked.
    compiling = "-m", "compileall", "-qj0", "--invalidation-mode=unchecked-hash", "-x", _LEFT_UNCOMPILED
    run(tool("python"), "-Wignore", *compiling, "-s", runtime, runtime / "Lib")
    files = [path for path in runtime.rglob("*") if path.is_file()]
    longest = max(len(str(path.relative_to(BUILD))) for path in files if path.suffix != ".pyc")
    installer = ROOT / "dist" / f"Lexiscope-{version}-setup.exe"
    installer.parent.mkdir(exist_ok=True)
    names = {
        "VERSION": version,
        "NUMBERS": ".".join([*re.findall(r"\d+", version)[:3], "0"]),
        "ICON": ROOT / "resources/lexiscope_resources/icons/lexiscope.ico",
        "LAUNCHER": BUILD / "Lexiscope.exe",
        "RUNTIME": runtime,
        "PYTHON_LIBRARY": next(runtime.glob("python3??.dll")).name,
        "KILOBYTES": sum(path.stat().st_size for path in files) // 1024,
        "LONGEST_FOLDER": _PATH_LIMIT - longest - len("/__pycache__.cpython-311c"),
        "INSTALLER": installer,
    }
    makensis = "makensis", "-V2", "-WX", *(f"-D{name}={value}" for name, value in names.items())
    run(*makensis, HERE / "launcher.nsi")
    # Solid LZMA packs tighter, but takes many times as long, and twice the room on the user's disk to unpack.
    run(*makensis, "-XSetCompressor zlib" if compressed else "-XSetCompress off", HERE / "installer.nsi")
    return installer


def check_under_wine(installer: Path) -> int:
    machine = BUILD / "new-machine"
    shutil.rmtree(machine, ignore_errors=True)
    with windows(machine) as wine:
        python = BUILD / "runtime" / "python.exe"
        return wine.run(python, "-IB", windows_path(HERE / "check_installer.py"), windows_path(installer))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="then install, use and uninstall it under Wine")
    arguments = parser.parse_args()
    built = build_installer()
    print(f"{built} ({built.stat().st_size / 1e6:.0f} MB)", file=sys.stderr)
    if arguments.check:
        sys.exit(check_under_wine(built))
