"""The one table that every benchmark adds to. Rows go to standard output, and details to standard error."""

import multiprocessing
import sys
import threading
import time
import traceback
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from unittest import mock

import psutil

from lexiscope_engine.progress import SILENT, Progress

HEADER = ("Job", "Lexiscope", "Peer", "Speed-up", "Goal", "Quality (the peer’s)", "Peak memory")


def line(*cells):
    print("|", " | ".join([*cells, *[""] * (len(HEADER) - len(cells))]), "|", flush=True)


def row(job, ours, peer="", theirs=None, *, goal="", quality="", peak=None):
    """`ours` is seconds or a text, and `theirs` is the seconds that the `peer` took."""
    speed_up = "" if theirs is None else f"{theirs / ours:.1f}x"
    beside = peer if theirs is None else f"{peer} {duration(theirs)}"
    memory = "" if peak is None else f"{peak / 1e9:.2f} GB"
    line(job, ours if isinstance(ours, str) else duration(ours), beside, speed_up, goal, quality, memory)


def detail(*cells):
    print(*cells, sep="\t", file=sys.stderr, flush=True)


def duration(seconds):
    return f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.{1 if seconds >= 2 else 2}f} s"


def timed(function, *arguments, **options):
    started = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - started, result


def peak_bytes():
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    if sys.platform == "linux":  # Here getrusage would start from the parent's peak.
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def place_of(frame, depth=3):
    """Name the innermost lines of Lexiscope's own on a stack."""
    lines = (
        f"{Path(each.f_code.co_filename).stem}:{line}"
        for each, line in traceback.walk_stack(frame)
        if each.f_globals["__name__"].startswith("lexiscope")
        and not each.f_code.co_filename.endswith(("progress.py", "parallel.py", "kernels.py", "memo.py"))
    )
    return "<".join(islice(lines, depth))


class Looks(ExitStack):
    """A thread can stop only when it looks for a cancel, so its most CPU time between looks is the delay."""

    def __enter__(self):
        self.longest, self.gaps, self._last, check = 0, {}, threading.local(), Progress.check

        def checked(progress):
            if progress._cancelled is not SILENT._cancelled:
                self.look()
            check(progress)

        self.enter_context(mock.patch.object(Progress, "check", checked))
        return self

    def look(self, place=""):
        now = time.thread_time()
        gap, self._last.time = now - getattr(self._last, "time", now), now
        self.longest = max(self.longest, gap)
        if gap > 0.25:
            place = place or place_of(sys._getframe())
            self.gaps[place] = max(self.gaps.get(place, 0), gap)
