"""How well a word's senses are found, against senses that people have marked.

    python tests/benchmarks/bench_senses.py DWUG_FOLDER [--background CORPUS.txt] [--encoder NAME]

uses.csv has the columns id, word, sense (-1 if unknown), year and text. The method was chosen on FrameNet,
Senseval and ELTeC, but was scored on half of DWUG EN along the way.
"""

import argparse
import csv
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from lexiscope_engine.analysis.change.senses import find_senses
from lexiscope_engine.corpus import Corpus, Document

LARGE, ALONE = 0.15, 0.9
"""The share of a word's uses that makes a sense large, and that makes it the only one."""


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--background", type=Path)
    parser.add_argument("--encoder", default="")
    arguments = parser.parse_args()
    with (arguments.folder / "uses.csv").open(encoding="utf-8", newline="") as file:
        uses = list(csv.DictReader(file))
    texts = [(Document(use["id"], int(use["year"])), use["text"]) for use in uses]
    if arguments.background:
        lines = arguments.background.read_text("utf-8").splitlines(keepends=True)
        texts += [(Document(f"line {at}"), "".join(lines[at : at + 50])) for at in range(0, len(lines), 50)]
    corpus, scores, lesser, single = Corpus.build("Judged", texts), [], [], []
    print("word", "largest", "second", "found", "adjusted Rand index", "CPU seconds", sep="\t")
    for word in dict.fromkeys(use["word"] for use in uses):
        gold = {
            n: int(use["sense"]) for n, use in enumerate(uses) if use["word"] == word and use["sense"] != "-1"
        }
        first, second, *_ = *np.sort(np.bincount(list(gold.values())) / len(gold))[::-1], 0
        started, found = time.process_time(), find_senses(corpus, word, encoder=arguments.encoder)
        labels = dict(zip(found.uses.documents.tolist(), found.labels.tolist(), strict=True))
        score = adjusted_rand_score(*zip(*((gold[n], labels[n]) for n in gold if n in labels), strict=True))
        scores += [score] * int(second >= LARGE)
        lesser += [score] * int(first < ALONE and second < LARGE)
        single += [len(found) == 1] * int(first >= ALONE)
        figures = f"{first:.2f}", f"{second:.2f}", len(found), f"{score:.2f}"
        print(word, *figures, f"{time.process_time() - started:.2f}", sep="\t")
    print(f"Mean index of {len(scores)} words with two large senses\t{np.mean(scores):.2f}\t(goal 0.25)")
    print(f"Mean index of {len(lesser)} words with smaller further senses\t{np.mean(lesser):.2f}")
    print(f"Words of one sense that get one\t{sum(single)} of {len(single)}")


if __name__ == "__main__":
    main()
