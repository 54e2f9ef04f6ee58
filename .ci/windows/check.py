"""What .ci/run asks of the Windows build: the engine's tests, beside the installer's check."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from installer import build_installer, check_under_wine
from wine import install_wine, run_python

# The one test that is left out would download an encoder for a second time.
ENGINE_TESTS = "-m", "pytest", "-q", "--timeout=1200", "-k", "not distilbert", "tests/engine"


def passes(check: Callable[[], int], again: Callable[[], int]) -> bool:
    """Now and then Wine fails to start a process (WinError 1359), so a failure counts if it comes twice."""
    if check() == 0:
        return True
    print("That failed under Wine. Trying it once more.", flush=True)
    return again() == 0


if __name__ == "__main__":
    install_wine()
    installer = build_installer(compressed=False)
    visit, tests = partial(check_under_wine, installer), partial(run_python, *ENGINE_TESTS)
    with ThreadPoolExecutor() as pool:
        passed = all(list(pool.map(passes, (visit, tests), (visit, partial(tests, "--last-failed")))))
    installer.unlink()  # Uncompressed, it is not one to hand out.
    sys.exit(not passed)
