"""Time the work on a dated corpus through Python, and the same questions through the command line.

    python tests/benchmarks/bench_features.py SOURCE WORD OTHER_WORD [--no-commands]

Times are CPU seconds. A command's includes starting and reading the source. bench_stalls.py has the window.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

import lexiscope_engine as lx
from report import Looks, detail, duration, row


def command_seconds(words):
    before = sum(psutil.Process().cpu_times()[2:4])
    subprocess.run([sys.executable, "-m", "lexiscope", *words], check=True, capture_output=True)
    return sum(psutil.Process().cpu_times()[2:4]) - before


def main(folder):
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("source", "word", "other"):
        parser.add_argument(name)
    parser.add_argument("--no-commands", action="store_true")
    source, word, other, no_commands = vars(parser.parse_args()).values()
    progress, project = lx.Progress(), folder / "work.lexi"

    def run(title, function, *arguments, command=(), **options):
        started = time.process_time()
        with Looks() as looks:
            progress.check()
            result = function(*arguments, progress=progress, **options)
            progress.check()
        figures = f"Python {duration(time.process_time() - started)}; cancel {duration(looks.longest)}"
        if command and not no_commands:
            figures += f"; command {duration(command_seconds([command[0], source, *command[1:]]))}"
        row(title, figures, goal="cancel 300 ms")
        for place, seconds in looks.gaps.items():
            detail("", "no look", duration(seconds), place)
        return result

    corpus = run("Read", lx.read_corpus, source, check=False, command=["corpus"])
    run("Health check", lx.check_health, corpus)
    run("Leave out a document", lx.leave_out, corpus, [0])
    run("Count again with phrases", lx.recount, corpus, lx.TextOptions(phrases=True))
    run("Export the text", lx.write_corpus, corpus, folder / "text.csv")
    run("Save", lx.write_project, lx.Project([corpus], []), project)
    run("Open", lx.read_project, project)
    halves, sliced = lx.slice_corpus(corpus, "2"), ["--slices", "2"]
    run("Collocates", lx.collocates, halves, word, command=["collocates", word, *sliced])
    run("Keywords", lx.keywords, halves, command=["keywords", *sliced])
    concepts = ["concepts", "--words", word, "--with", other, *sliced]
    run("A concept’s course", lx.track_concepts, halves, [word], [other], command=concepts)
    run("Senses", lx.find_senses, corpus, word, command=["senses", "--words", word, *sliced])
    run("Senses of a second word", lx.find_senses, corpus, other)
    run("Change, after senses", lx.rank_change, halves, command=["change", *sliced])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
