"""Watches the window at work: how long its event loop stalls, and how long a cancel would wait."""

import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

import numpy as np
from PySide6.QtCore import QTimer

from report import Looks, detail, duration, place_of, row

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from driver import Driver, private_home
from lexiscope import app
from lexiscope.state import library_jobs
from lexiscope.state.jobs import Jobs
from lexiscope_engine.formats.documents import read_corpus

NOTABLE = 0.07


def open_window(source=None):
    """Return a driver of the real window. Given a `source`, it has a corpus, a model and their map."""
    private_home()
    app.application()
    ui = Driver()
    if source:
        ui.workspace.choose_word("power")
        library_jobs.add_corpus(
            ui.workspace, ui.jobs, "Corpus", lambda progress: read_corpus(source, progress=progress)
        )
    ui.settle()
    return ui


class Sampler(threading.Thread):
    """Wakes every few milliseconds to see where each thread is, and whether one kept the GIL from it.

    It goes by CPU time, so it finds stalls on a busy machine too. It needs Linux.
    """

    def __init__(self):
        super().__init__(daemon=True)
        self.window, self.holds, self.stop = Counter(), {}, threading.Event()

    def run(self):
        before = {}
        while not self.stop.wait(0.005) and sys.platform == "linux":
            frames, now = sys._current_frames(), {}
            for thread in threading.enumerate():
                with suppress(OSError, KeyError, TypeError):  # It may be starting or ending.
                    now[thread] = time.clock_gettime(~thread.native_id << 3 | 6)  # The thread's CPU clock.
                    spent = now[thread] - before[thread]
                    if thread is threading.main_thread():
                        self.window[place_of(frames[thread.ident])] += spent
                    elif spent > NOTABLE:
                        self.holds[place_of(frames[thread.ident])] = spent
            before = now
            del frames


class Watch:
    """Gathers some steps into one row."""

    def __init__(self):
        self.steps = {}

    @contextmanager
    def __call__(self, title):
        ticks, sampler, timer = [(time.perf_counter(), time.thread_time())], Sampler(), QTimer(interval=1)
        run, turns = Jobs._run, {}

        def tick():
            ticks.append((time.perf_counter(), time.thread_time()))
            places, sampler.window = sampler.window, Counter()
            if (spent := ticks[-1][1] - ticks[-2][1]) > NOTABLE:
                turns[", ".join(f"{at} {duration(each)}" for at, each in places.most_common(3))] = spent

        def work(job, function):
            try:
                return run(job, function)
            finally:
                looks.look(
                    f"to the end of {getattr(function, 'func', function).__qualname__}, from “{job.stage}”"
                )

        timer.timeout.connect(tick)
        timer.start()
        sampler.start()
        with Looks() as looks, mock.patch.object(Jobs, "_run", staticmethod(work)):
            yield
        timer.stop()
        tick()
        sampler.stop.set()
        stall = np.diff(ticks, axis=0).max(axis=0)[0]
        self.steps[title] = figures = ticks[-1][0] - ticks[0][0], stall, looks.longest
        names = "took", "stall", "cancel"
        detail(title, *(f"{name} {duration(each)}" for name, each in zip(names, figures, strict=True)))
        for cause, found in (("a turn", turns), ("the GIL", sampler.holds), ("no look", looks.gaps)):
            for place, seconds in list(found.items()):
                detail("", cause, f"{duration(seconds)} of CPU", place)

    def report(self, job):
        titles, figures = list(self.steps), np.array(list(self.steps.values()))
        parts = []
        for name, each, limit in zip(("", "stall ", "cancel "), figures.T, (np.inf, 0.1, 0.3), strict=True):
            text, over = name + duration(each.max()), int((each > limit).sum())
            if len(titles) > 1 and not name:
                text = f"{duration(np.median(each))} typically, {text} at most ({titles[each.argmax()]})"
            elif len(titles) > 1 and over:
                text += f" ({titles[each.argmax()]}; {over} of {len(titles)} over)"
            parts.append(text)
        row(job, "; ".join(parts), goal="stall 100 ms; cancel 300 ms")
