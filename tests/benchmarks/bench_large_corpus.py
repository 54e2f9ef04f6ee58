"""Time and memory of the commands on an archive as large as COHA: 475M tokens in 115,000 dated files.

python tests/benchmarks/bench_large_corpus.py TEXT.txt [--millions 47 475] [--only WORD] [--keep FOLDER]

The archive is made of short runs of the text's words, so that hardly a sentence comes twice, and of rare
made-up words, since repeating a text would add none. From 1920, half the files write “horse” for “president”.
"""

import argparse
import io
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

from lexiscope import commands
from report import Looks, duration, in_new_process, peak_bytes, row, timed

TOKENS_A_FILE, RUN, RUNS_A_SENTENCE = 4130, 6, 4
JOBS = (
    "corpus",
    "change --slices 1820-1919,1920-2019",
    "change --slices decades",
    *(f"train --method {method} --force -o out.bin" for method in ("svd", "glove", "skipgram")),
)


def write_archive(text, folder, millions):
    random, data = np.random.default_rng(0), b" ".join(text.read_bytes().split())
    spaces = np.flatnonzero(np.frombuffer(data, np.uint8) == ord(" "))
    sizes = random.lognormal(0, 1.3, int(millions * 1e6 / TOKENS_A_FILE))
    folder.mkdir()
    for number, runs in enumerate(np.ceil(sizes * millions * 1e6 / (RUN + 0.15) / sizes.sum()).astype(int)):
        firsts = random.integers(0, len(spaces) - 2 * RUN, runs)
        bounds = spaces[firsts].tolist(), spaces[firsts + random.integers(3, 2 * RUN - 2, runs)].tolist()
        parts = list(map(data.__getitem__, map(slice, *bounds)))
        for place in np.flatnonzero(random.random(runs) < 0.15).tolist():
            rank = int(20_000 * random.uniform(0.18, 1) ** (-1 / 0.3))  # Zipf's law, up to 6M words.
            parts[place] += (b" %x" % rank).translate(bytes.maketrans(b"0123456789", b"hilmnorstu"))
        starts = range(0, runs, RUNS_A_SENTENCE)
        prose = b". ".join(b"".join(parts[at : at + RUNS_A_SENTENCE])[1:].capitalize() for at in starts)
        year = 1820 + number * 200 // len(sizes)
        prose = prose.replace(b" president ", b" horse ") if year >= 1920 and number % 2 else prose
        (folder / f"{year}_text{number:x}x.txt").write_bytes(prose + b".\n")


def measure(job, folder):
    name, *flags = job.replace("out.bin", str(folder.with_suffix(".bin"))).split()
    with redirect_stdout(io.StringIO()) as output, Looks() as looks:
        seconds, status = timed(commands.main, [name, str(folder), *flags])
    assert status == 0
    changed = [line.split("\t")[0] for line in output.getvalue().split("\n") if "\tchanged\t" in line]
    times = f"{duration(seconds)}; {duration(time.process_time())} of CPU; cancel {duration(looks.longest)}"
    found = f"changed: {', '.join(changed[:5])}" if changed else ""
    row(f"`{job}` on {folder.name} tokens", times, goal="6 GB", quality=found, peak=peak_bytes())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--millions", type=int, nargs="+", default=[47])
    parser.add_argument("--only", default="", help="run only the commands with this in them")
    parser.add_argument("--keep", type=Path, help="keep the archives here, for another run")
    arguments = parser.parse_args()
    for millions in arguments.millions:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(arguments.keep or temporary, f"{millions}M")
            if not folder.exists():
                in_new_process(write_archive, arguments.text, folder, millions)
            for job in JOBS:
                if arguments.only in job:
                    in_new_process(measure, job, folder)


if __name__ == "__main__":
    main()
