"""Results go to standard output. Progress and notices go to standard error."""

import errno
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from lexiscope_engine.progress import Event, Notice, Progress, Step

_ONE_CELL = str.maketrans("\t\n\r", "   ")
_LINES_AT_ONCE = 10_000
_bar: Any = None


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print TSV with no quoting. Fractions get six decimal places; None and NaN are empty."""
    lines = ("\t".join(map(_cell, row)) + "\n" for row in chain([header], rows))
    try:
        while some := "".join(islice(lines, _LINES_AT_ONCE)):
            _close_bar()
            sys.stdout.write(some)
        sys.stdout.flush()
    except OSError as error:
        if error.errno == errno.EINVAL:  # That is how Windows says that the reader has gone.
            raise BrokenPipeError from error
        raise


def say(text: str) -> None:
    """Print one line to standard error."""
    _close_bar()
    print(text.translate(_ONE_CELL), file=sys.stderr)


@contextmanager
def reporting(threads: int | None) -> Iterator[Progress]:
    """Yield a `Progress` that prints notices and, in a terminal, draws a bar."""
    progress = Progress(_show, threads)
    try:
        yield progress
    finally:
        progress.cancel()  # After Ctrl+C, this is what stops the worker threads.
        _close_bar()


def _cell(value: Any) -> str:
    value = value.item() if hasattr(value, "item") else value  # NumPy's numbers.
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:z.6f}"
    return "" if value is None else str(value).translate(_ONE_CELL)


def _show(event: Event) -> None:
    global _bar
    if isinstance(event, Notice):
        say(event.text)
    elif isinstance(event, Step) and sys.stderr and sys.stderr.isatty():
        if _bar is None:
            from tqdm import tqdm

            layout = "{desc:28.28} {percentage:3.0f}% {bar} {elapsed}"
            _bar = tqdm(total=1, bar_format=layout, leave=False, delay=0.5, miniters=0)
        _bar.set_description_str(event.stage, refresh=False)
        _bar.update(min(event.fraction, 1) - _bar.n)


def _close_bar() -> None:
    global _bar
    if _bar is not None:
        _bar.close()
        _bar = None
