"""The words that stand around the matches of a concordance."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lexiscope_engine.analysis.texts.concordance import Concordance
from lexiscope_engine.compute.arrays import Ints
from lexiscope_engine.compute.kernels import kernel
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.settings import Settings, setting
from lexiscope_engine.wording import counted

SIDES = {"both": "on either side", "left": "before", "right": "after"}


@dataclass(frozen=True, kw_only=True)
class Span(Settings):
    """Which places around a match count as near it. They never cross the end of its sentence."""

    window: int = setting(5, "How many words away a collocate may stand.", within=(1, 100))
    side: str = setting(
        "both", "Whether it stands before the word, after it, or either.", choices=tuple(SIDES)
    )

    def __str__(self) -> str:
        return f"within {counted(self.window, 'word')} {SIDES[self.side]}"

    @property
    def reach(self) -> tuple[int, int]:
        """How many places count before a match, and how many after it."""
        return self.window * (self.side != "right"), self.window * (self.side != "left")

    def around(self, found: Concordance, progress: Progress = SILENT) -> Iterator[tuple[Ints, Ints]]:
        """Yield, for each distance, the numbers of the matches that have a word there, and its positions."""
        (before, after), (openings, closings) = self.reach, found.corpus.text.sentence_bounds(found.starts)
        for distance in (*range(-before, 0), *range(1, after + 1)):
            progress.check()
            places = (found.starts if distance < 0 else found.stops - 1) + distance
            matches = np.flatnonzero((places >= openings) & (places < closings))
            yield matches, places[matches]

    def meetings(self, found: Concordance, word: int, progress: Progress = SILENT) -> tuple[Ints, Ints]:
        """Return the match and the position of each meeting with a word id, in the order of the text."""
        tokens = found.corpus.text.tokens
        pairs = np.hstack(
            [np.array(each)[:, tokens[each[1]] == word] for each in self.around(found, progress)]
        )
        matches, places = pairs[:, np.argsort(pairs[0], kind="stable")]
        return matches, places

    def totals(self, corpus: Corpus, progress: Progress = SILENT) -> Ints:
        """Return, by word id, how many times a word stands within the span of any token."""

        def count() -> Ints:
            totals = np.zeros(len(corpus.vocabulary), np.int64)
            for block in progress.blocks(len(corpus.sentences), 200_000):
                _add_places(corpus.text.tokens, corpus.sentences[block], *self.reach, totals)
            return totals

        return MEMO.get(corpus, self, count, progress)


@kernel
def _add_places(tokens: Ints, sentences: Ints, before: int, after: int, totals: Ints) -> None:
    for sentence in range(len(sentences)):
        start, stop = sentences[sentence, 0], sentences[sentence, 1]
        for position in range(start, stop):
            totals[tokens[position]] += min(before, stop - 1 - position) + min(after, position - start)
