"""Names for the parts of a map of words, from large regions down to small ones."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexiscope_engine.analysis.projection import Projection
from lexiscope_engine.compute.arrays import Bools, Floats, Ints, top
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.compute.nearest import Nearest
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.progress import SILENT, Progress

PASSAGE = 300
"""The tokens within which a word that tells a topic tends to come again."""
_MOST_PASSAGES = 8000
_REGIONS = 20, 80, 320
_FEWEST_WORDS = 12
_ANCHORS = 2000
_NEIGHBOURS = 20
_TELLING = 0.6
"""A region is left unnamed if a word of its name is less telling than this, or its average word half so."""
_KNIT = 0.25
"""Or if a smaller share of its words' neighbours lie within it."""
_THEME = 0.2
"""A cluster whose average word is less telling than this is called mixed."""
_COMMONEST = 50
_PARTICLE = re.compile(r"[a-zà-ž]{1,2}|.*'.*", re.IGNORECASE)
_AMONG_GRAMMAR = 0.2
"""A word with this share of grammar words for neighbours, such as “know” or “indeed”, names nothing."""


class Region(NamedTuple):
    name: str
    centre: Floats
    members: Ints


class Level(NamedTuple):
    regions: list[Region]
    """Those that have a theme, the clearest first."""
    width: float
    """How far across a typical one is, in the map's own units."""


def burstiness(corpus: Corpus) -> Floats:
    """Return how much fewer passages hold each word than if it were scattered at random, in bits.

    This is residual idf (Church and Gale 1995). It is high for “navy”, and near 0 for “seems”.
    """

    def count() -> Floats:
        tokens, size = corpus.text.tokens, len(corpus.vocabulary)
        passages = tokens[: len(tokens) // PASSAGE * PASSAGE].reshape(-1, PASSAGE)
        passages = np.sort(passages[:: len(passages) // _MOST_PASSAGES + 1], axis=1)
        is_first = np.diff(passages.astype(np.int64), axis=1, prepend=-1) > 0
        uses = np.bincount(passages.ravel(), minlength=size)
        holding = np.bincount(passages[is_first], minlength=size)
        expected = len(passages) * -np.expm1(-uses / max(len(passages), 1))
        return np.asarray(np.log2((expected + 1) / (holding + 1)))

    return MEMO.get(corpus.text, "burstiness", count)


@dataclass(frozen=True, eq=False)
class Namer:
    """Names a group by the words that many of its members have as neighbours, and that tell a topic."""

    words: Sequence[str]
    links: Ints
    telling: Floats
    """From 0 to 1, each word's place among those of the map."""
    familiar: Floats

    @classmethod
    def of(
        cls, words: Sequence[str], ranks: Ints, neighbours: Nearest, signs: Sequence[Floats], plain: Bools
    ) -> "Namer":
        """Each of `signs` is higher for more telling words. `plain` marks function words and numbers."""
        links, lettered = (
            neighbours.indices[:, :_NEIGHBOURS],
            np.array([word[:1].isalpha() for word in words]),
        )
        # A language may have no list of function words, but they are its commonest and shortest.
        grammar = lettered & (
            plain | (ranks < _COMMONEST) | [bool(_PARTICLE.fullmatch(word)) for word in words]
        )
        usable = lettered & ~grammar & (grammar[links].sum(axis=1) < _AMONG_GRAMMAR * _NEIGHBOURS)
        telling = _places(np.prod([_places(sign) for sign in signs], axis=0)) * usable
        return cls(words, links, telling, np.log(ranks + 100) ** -2)

    def names(self, labels: Ints, n: int) -> list[str]:
        """Return a name of up to `n` words for each group."""
        scores, large = self._scores(labels), len(labels) >= _REGIONS[0] * _FEWEST_WORDS
        return [
            f"mixed: {self._joined(sorted(members, key=lambda each: not self.telling[each])[: n - 1])}"
            if large and len(members) and self.telling[members].mean() < _THEME
            else self._joined(self._best(members, scores, n))
            for members in _groups(labels)
        ]

    def regions(self, labels: Ints, points: Floats) -> list[Region]:
        """Name only those groups whose words belong together, and tell of something."""
        scores, found = self._scores(labels), []
        for members in filter(len, _groups(labels)):
            near = self.links[members, : max(len(members) // 4, 1)]
            knit, best = (labels[near] == labels[members[0]]).mean(), self._best(members, scores, 2)
            theme = self.telling[members].mean()
            if knit >= _KNIT and len(best) == 2 and min(*self.telling[best], 2 * theme) >= _TELLING:
                # A name stands where its words do, which need not be the middle of the region.
                centre = np.average(points[members], axis=0, weights=scores[members] + 1e-12)
                found.append((knit * theme, Region(self._joined(best), centre, members)))
        return [region for _, region in sorted(found, key=lambda each: -each[0])]

    def _scores(self, labels: Ints) -> Floats:
        inside = labels[self.links] == labels[:, None]
        chosen_by = np.bincount(self.links[inside], minlength=len(labels))
        return np.asarray(chosen_by * self.telling**2 * self.familiar)

    def _best(self, members: Ints, scores: Floats, n: int) -> list[int]:
        candidates = members[top(scores[members], 6 * n)]
        if not len(candidates):
            return []
        # Words that go with the first make a name of one theme, not a list of two.
        first, best = candidates[0], list[int]()
        related = np.isin(self.links[candidates], [first, *self.links[first]]).mean(axis=1)
        for point in [first, *candidates[top(scores[candidates] * (related + 0.1), len(candidates))]]:
            if not any(_akin(self.words[point], self.words[other]) for other in best):
                best.append(int(point))
        return best[:n]

    def _joined(self, points: Sequence[int]) -> str:
        return ", ".join(self.words[point] for point in points)


def find_regions(projection: Projection, namer: Namer, progress: Progress = SILENT) -> list[Level]:
    """Cut the picture into ever more parts by Ward's method, and name them. A small map needs no names."""
    from scipy.cluster.hierarchy import fcluster, ward
    from scipy.spatial import KDTree

    points = projection.points
    if not (counts := [count for count in _REGIONS if len(points) >= count * _FEWEST_WORDS]):
        return []
    anchors = points[:: -(-len(points) // _ANCHORS)]
    tree, anchor_of, levels = ward(anchors), KDTree(anchors).query(points)[1], []
    for count in counts:
        progress.check()
        labels = (fcluster(tree, count, "maxclust") - 1)[anchor_of]
        # A square's side is √12 times the deviation along it.
        spreads = [np.sqrt(12 * points[each].var(axis=0).mean()) for each in _groups(labels) if len(each)]
        levels.append(Level(namer.regions(labels, points), float(np.median(spreads))))
    return levels


def _places(values: Floats) -> Floats:
    """Return the share of the values that are no greater than each."""
    return np.asarray(np.searchsorted(np.sort(values), values, "right") / len(values))


def _groups(labels: Ints) -> list[Ints]:
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def _akin(one: str, other: str) -> bool:
    """Guess whether two words are forms of one, such as “program” and “programs”, in any language."""
    shorter = min(len(one), len(other))
    stem = max(min(shorter, 3), math.ceil(0.6 * shorter))
    return one[:stem].lower() == other[:stem].lower()
