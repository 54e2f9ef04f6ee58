import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import lexiscope_engine
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.errors import Cancelled
from lexiscope_engine.progress import Progress

COUNT = """
import numpy as np
from lexiscope_engine.text import tokenised
print(tokenised.tally(np.array([1, 1, 0], np.int32), 2), len(tokenised.add_counts._compiled.stats.cache_hits))
"""

TWO_JOBS = """
import threading, time
from numba.core.compiler_lock import global_compiler_lock
import lexiscope_engine.compute.compiler
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.wording import counted
wanted, callee = kernel(counted), kernel(counted)
with global_compiler_lock:  # As while a kernel that calls `callee` is being compiled.
    other_job = threading.Thread(target=lambda: wanted._numba_type_)
    other_job.start()
    time.sleep(0.2)
    print(callee._numba_type_.dispatcher.__name__)
other_job.join()
"""


def test_a_kernel_can_be_first_used_while_another_is_being_compiled():
    assert subprocess.check_output([sys.executable, "-c", TWO_JOBS], text=True, timeout=120) == "counted\n"


def test_a_job_is_cancelled_while_its_kernel_waits_to_be_compiled():
    from numba.core.compiler_lock import global_compiler_lock

    double = kernel(lambda number: 2 * number)
    for number in (1, 0.5):  # The second needs other machine code.
        progress = Progress()
        progress.check()
        threading.Timer(0.2, progress.cancel).start()
        with global_compiler_lock, pytest.raises(Cancelled):
            double(number)
        assert double(number) == 2 * number


def test_a_cut_off_cache_file_is_compiled_afresh_and_then_used(tmp_path):
    def run():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", COUNT], env=environment, text=True).strip()

    assert run() == "[1 2] 0"
    for path in tmp_path.rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:40])
    assert run() == "[1 2] 0"
    assert run() == "[1 2] 1"


USES_A_CONSTANT = """
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.limit import LIMIT

@kernel
def limit():
    return LIMIT
"""


def test_a_kernel_is_compiled_again_when_a_constant_that_it_imports_changes(tmp_path):
    engine = tmp_path / "lexiscope_engine"
    shutil.copytree(Path(lexiscope_engine.__file__).parent, engine, ignore=shutil.ignore_patterns("*.pyc"))
    (engine / "user.py").write_text(USES_A_CONSTANT)
    command = [sys.executable, "-B", "-c", "from lexiscope_engine.user import limit; print(limit())"]
    for value in (16, 8):
        (engine / "limit.py").write_text(f"LIMIT = {value}")
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        assert int(subprocess.check_output(command, cwd=tmp_path, env=environment)) == value
