"""Words and their numbers."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from lexiscope_engine.compute.arrays import Ints
from lexiscope_engine.text.spelling import as_token, normal_form
from lexiscope_engine.text.tags import untagged


class Vocabulary:
    """Distinct words, most frequent first. `counts` is None for vectors that came without their corpus."""

    def __init__(self, words: Iterable[str], counts: Ints | None = None) -> None:
        self.words = tuple(words)
        self.counts = counts

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __getitem__(self, index: int | np.integer) -> str:
        return self.words[index]

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    @cached_property
    def ids(self) -> dict[str, int]:
        """The number of each word, spelt exactly."""
        return {word: index for index, word in enumerate(self.words)}

    @cached_property
    def _folded_ids(self) -> dict[str, int]:
        return {self.words[index].lower(): index for index in reversed(range(len(self)))}

    @cached_property
    def _untagged_ids(self) -> dict[str, int]:
        """NLPL's vectors spell names as New::York_PROPN."""
        pairs = (
            (index, untagged(self.words[index]))
            for index in reversed(range(len(self)))
            if "_" in self.words[index]
        )
        return {bare.replace("::", "_").lower(): index for index, bare in pairs if bare != self.words[index]}

    def ids_of(self, words: Iterable[str]) -> Ints:
        """Return the number of each word, spelt exactly, or -1."""
        return np.array([self.ids.get(word, -1) for word in words], np.intp)

    def take(self, ids: Ints) -> "Vocabulary":
        """Return some of the words, with their counts."""
        counts = None if self.counts is None else self.counts[ids]
        return Vocabulary(map(self.words.__getitem__, ids.tolist()), counts)

    def find(self, word: str) -> int | None:
        """Return the number of a word as someone might type it, or None.

        The exact spelling wins; then the most frequent word that differs only in case. A space stands for
        the underscore of a phrase. Failing those, “walk” finds the commoner of walk_NOUN and walk_VERB.
        """
        if word in self.ids:
            return self.ids[word]
        typed = as_token(word)
        found = self.ids[typed] if typed in self.ids else self._folded_ids.get(typed.lower())
        return self._untagged_ids.get(typed.lower()) if found is None else found

    def completions(self, prefix: str) -> list[str]:
        """Return the most frequent words that begin with `prefix`, in any case."""
        prefix = normal_form(prefix).lower().replace(" ", "_")
        return list(islice((word for word in self.words if word.lower().startswith(prefix)), 12))

    def near_spellings(self, word: str) -> list[str]:
        """Return the words fewest typing slips away from `word`; frequent ones win ties."""
        from rapidfuzz import distance, process

        slips = 1 if len(word) < 5 else 2
        found = process.extract(
            word.lower(), self.words, scorer=distance.OSA.distance, score_cutoff=slips, limit=5
        )
        return [match for match, _, _ in found]
