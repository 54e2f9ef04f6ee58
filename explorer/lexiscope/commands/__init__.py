"""The command line. A new command is a module with `add_arguments` and `run`, and a line in `COMMANDS`."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from lexiscope.commands.output import reporting, say
from lexiscope_engine.errors import LexiscopeError

COMMANDS = {
    "corpus": "List the documents or the words of a corpus.",
    "train": "Train a model on a corpus.",
    "neighbours": "List the words nearest to a word.",
    "analogy": "Answer “A is to B as C is to what?”",
    "evaluate": "Score a model on word similarity and analogies.",
    "convert": "Rewrite vectors in another format.",
    "table": "Weight a table of counts by PPMI or tf-idf.",
    "change": "Rank words by how much their use changed between periods.",
    "collocates": "List the words that keep a word company, by period or group.",
    "keywords": "List the words that mark each period or group.",
    "concepts": "Track how near some words’ uses lie to other words, by period or group.",
    "senses": "Find a word's senses, and their shares by period or group.",
    "export": "Draw a project's saved scene, or write its table.",
    "shortcut": "Add Lexiscope to the applications menu, and open .lexi files with it.",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise LexiscopeError(f"{message[:1].upper()}{message[1:]}. See “{self.prog} --help”.")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command or open the window, and return the exit status."""
    if getattr(sys, "frozen", False):  # A bundled app starts its helper processes by running itself.
        import multiprocessing

        multiprocessing.freeze_support()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    gc.set_threshold(200_000)  # Importing makes many objects and no garbage.
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        return _run(words[0], words[1:]) if words and words[0] in COMMANDS else _open_window(words)
    except LexiscopeError as error:
        say(str(error))
    except MemoryError:
        say("There is not enough memory. Try fewer words or smaller settings.")
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return 2


def _run(name: str, words: Sequence[str]) -> int:
    atexit.register(gc.freeze)  # Collecting numba's many objects on the way out would take 0.1 s.
    command = import_module(f"{__name__}.{name}")
    parser = _Parser(prog=f"lexiscope {name}", description=COMMANDS[name])
    command.add_arguments(parser)
    arguments = parser.parse_args(words)
    with reporting(getattr(arguments, "threads", None)) as progress:
        command.run(arguments, progress)
    return 0


def _open_window(words: Sequence[str]) -> int:
    listed = "".join(f"  {name:12}{summary}\n" for name, summary in COMMANDS.items())
    parser = _Parser(
        prog="lexiscope",
        usage="lexiscope [PATH]\n       lexiscope COMMAND ...",
        description="Explore word meaning. Without a command, this opens the window.",
        epilog=f"commands:\n{listed}\nEach command has its own --help.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "path", nargs="?", type=Path, metavar="PATH", help="a project, texts or vectors to open"
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    arguments, extra = parser.parse_known_args(words)
    if arguments.path and not arguments.path.exists() and words != ["sample"]:
        parser.error(f"there is no command or file called “{arguments.path}”")
    if extra:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    if arguments.version:
        from importlib.metadata import version

        print(f"Lexiscope {version('lexiscope')}")
        return 0
    from lexiscope.app import run

    return run(arguments.path if arguments.path and arguments.path.exists() else None)
