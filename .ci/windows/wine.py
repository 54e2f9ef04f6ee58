"""Runs the Windows build under Wine, on Debian 12. It sets up what is missing, in build/windows.

python3 .ci/windows/wine.py -m lexiscope train sample -o sample.lexi
python3 .ci/windows/wine.py -m pytest tests/engine
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from runtime import BUILD, PROJECT, ROOT, RUNTIME, build_runtime, install_wheels, kept, require, run

PACKAGES = RUNTIME / "Lib" / "site-packages"

# What Microsoft's own runtime must do. Wine's stand-ins are ruled out, so that a missing file is noticed.
_SHIPPED = "vcomp140,msvcp140,msvcp140_1,msvcp140_2,msvcp140_atomic_wait,vcruntime140,vcruntime140_1"
# A crash must end the run, not wait in a debugger; and nothing is downloaded or put in Linux's menu.
_SWITCHED_OFF = "winedbg.exe,mscoree,mshtml,winemenubuilder.exe"
_SETTING_UP = (
    ("wineboot", "--init"),
    ("winecfg", "-v", "win10"),
    # The screen has no window manager, and Wine would wait 2 s for one whenever a window closes.
    ("reg", "add", r"HKCU\Software\Wine\X11 Driver", "/v", "Managed", "/d", "N", "/f"),
)
_NOT_FOR_TESTS = "import-linter", "mypy", "pytest-xvfb", "ruff", "scipy-stubs"


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    """A Windows machine, kept in the folder `prefix`, with a screen."""

    def __init__(self, prefix: Path, display: str) -> None:
        self.drive = prefix / "drive_c"
        self._environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(prefix),
            "DISPLAY": display,
            "LC_ALL": "C.UTF-8",  # Programs then have code page 1252, and file names keep their accents.
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": os.environ.get("WINEDEBUG", "-all"),
            "WINEDLLOVERRIDES": f"{_SWITCHED_OFF}=d",
            "KMP_AFFINITY": "disabled",  # torch's OpenMP aborts on Wine's account of the processors.
        }
        prefix.mkdir(parents=True, exist_ok=True)
        # If this fails, so does what is run next, and the machine is set up again the time after.
        ready = prefix / "ready"
        if not ready.exists() and not any(self.run(*command) for command in _SETTING_UP):
            self._add_missing_libraries()
            self.wait()
            ready.touch()
        self._environment["WINEDLLOVERRIDES"] += f";{_SHIPPED},mscms=n;ucrtbase=n,b"

    def run(self, *command: str | Path, **variables: str) -> int:
        """Python under Wine cannot use a file or a terminal as a standard stream, so it is given a pipe."""
        process = subprocess.Popen(
            ["wine", *command],
            cwd=ROOT,
            env=self._environment | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        # It is the program that is waited for, and not the pipe, which others that it started may keep open.
        subprocess.Popen(["cat"], stdin=process.stdout)
        process.stdout.close()
        return process.wait()

    def wait(self) -> None:
        """Wait until every program has ended, and the registry is on disk."""
        subprocess.run(["wineserver", "--wait"], env=self._environment, check=True, timeout=600)

    def shut_down(self) -> None:
        subprocess.run(["wineserver", "--kill"], env=self._environment)

    def _add_missing_libraries(self) -> None:
        """Windows 10 has three libraries that Wine 8 lacks. Make each as a table of forwards."""
        system = self.drive / "windows" / "system32"
        for library in (PACKAGES / "icu4py.libs").glob("*.dll"):
            shutil.copyfile(library, system / library.name)
        icu = next(system.glob("icuuc*-*.dll"))
        number = re.findall(r"\d+", icu.name)[0]
        icu.replace(system / f"icuuc{number}.dll")
        for name, user, target in (
            ("icuuc.dll", "PySide6/Qt6Core.dll", f"icuuc{number}.{{}}_{number}"),
            # Colour profiles: any function will do that takes nothing from its caller and answers no.
            ("mscms.dll", "PySide6/plugins/platforms/qwindows.dll", "kernel32.IsDebuggerPresent"),
            ("bcryptprimitives.dll", "python_calamine/*.pyd", "advapi32.SystemFunction036"),
        ):
            dump = subprocess.check_output(
                ["x86_64-w64-mingw32-objdump", "-p", next(PACKAGES.glob(user))], text=True
            )
            imports = dump.partition(f"DLL Name: {name}\n")[2].partition("\n\n")[0]
            functions = re.findall(r"(?m)^\s+[0-9a-f]+\s+\d+\s+(\w+)$", imports)
            table = self.drive.parent / "forward.def"
            lines = [f"LIBRARY {name}", "EXPORTS", *(f"{each} = {target.format(each)}" for each in functions)]
            table.write_text("\n".join(lines) + "\n", "ascii")
            run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", system / name, table)


def install_wine() -> None:
    require("wine", "wine64", "binutils-mingw-w64-x86-64", "xvfb", "fonts-dejavu-core")


@contextmanager
def windows(prefix: Path) -> Iterator[Wine]:
    """Start a screen and a machine, and leave nothing of either running. The runtime must be built."""
    install_wine()
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            wine = Wine(prefix, f":{server.stdout.readline().strip()}")
            try:
                yield wine
            finally:
                wine.shut_down()
        finally:
            server.terminate()


def run_python(*arguments: str) -> int:
    """Run the runtime's Python, with what the tests need."""
    wanted = [each for each in PROJECT["optional-dependencies"]["dev"] if not each.startswith(_NOT_FOR_TESTS)]
    wanted.append("pip")  # The tests of run.py ask it for its settings.
    testing = kept(BUILD / "testing", wanted, lambda folder: install_wheels(folder, *wanted))
    # That folder goes last, so that every package that is shipped is the one tested.
    (testing / "sitecustomize.py").write_text(
        "import os, sys\nsys.path.sort(key=lambda folder: folder == os.path.dirname(__file__))\n", "ascii"
    )
    with windows(BUILD / "wine") as wine:
        places = {"PYTHONPATH": windows_path(testing), "PYTHONPYCACHEPREFIX": r"C:\bytecode"}
        return wine.run(RUNTIME / "python.exe", *arguments, **places)


if __name__ == "__main__":
    build_runtime()
    sys.exit(run_python(*sys.argv[1:]))
