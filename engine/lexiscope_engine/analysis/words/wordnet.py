"""What lexicographers say about an English word: its lemmas, its senses, and how they relate to other words.

A synset is a set of words that share one sense. The data is Open English WordNet, packed as arrays of numbers
so that it loads without building a dictionary.
"""

import lzma
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from lexiscope_engine.compute.arrays import Ints
from lexiscope_engine.text.spelling import as_token
from lexiscope_resources import FOLDER

FILE = FOLDER / "wordnet" / "wordnet.npz"
DEFINITIONS = FILE.with_name("definitions.txt.xz")
PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb")
RELATIONS = {
    "form": "Another form of the same word",
    "opposite": "An opposite (antonym)",
    "synonym": "Shares a sense (synonym)",
    "similar": "An adjective of similar meaning",
    "attribute": "A quality and an adjective that measures it, as with height and tall",
    "broader": "A broader term (hypernym)",
    "narrower": "A narrower term (hyponym)",
    "part": "A part, member or ingredient (meronym)",
    "whole": "What it is a part of (holonym)",
}
"""With their meanings. Where two words are related in several ways, the first of these is the one named."""

# Regular inflections, as ending>replacement. The first that gives a word of that part of speech counts.
_ENDINGS = {
    "noun": "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y 's>",
    "verb": "s> ies>y es> ed>e ed> ing>e ing>",
    "adjective": "er>e est>e er> est>",
    "adverb": "",
}


class Lemma(NamedTuple):
    word: str
    part_of_speech: str


@dataclass(frozen=True)
class Sense:
    lemma: Lemma
    related: dict[str, list[str]]
    """The words in each of the `RELATIONS` that this sense has."""
    ancestors: list[str]
    """One chain of ever broader terms, the nearest first."""
    synset: int

    @property
    def definition(self) -> str:
        return _definitions()[self.synset].decode()


@cache
def _definitions() -> list[bytes]:
    """Only the WordNet page reads these, so they are unpacked when it first asks."""
    return lzma.decompress(DEFINITIONS.read_bytes()).split(b"\n")


class _WordNet:
    def __init__(self) -> None:
        with np.load(FILE) as file:
            self.arrays: dict[str, Ints] = dict(file)
        self._text = self.arrays["spellings"].tobytes()
        self._breaks = np.append(-1, np.flatnonzero(self.arrays.pop("spellings") == ord("\n"))).data
        self._firsts = np.append(0, np.cumsum(self.arrays["sizes"], dtype=np.int64))

    def spelling(self, word: int) -> str:
        return self._text[self._breaks[word] + 1 : self._breaks[word + 1]].decode()

    def find(self, word: str) -> range:
        """Return the numbers of a lower-case word's spellings, such as “Turkey” and “turkey”."""
        every, key = range(len(self._breaks) - 1), lambda number: self.spelling(number).lower()
        first = bisect_left(every, word, key=key)
        return every[first : bisect_right(every, word, first, min(first + 16, len(every)), key=key)]

    def synsets(self, lemma: Lemma) -> list[int]:
        """Return a lemma's synsets in WordNet's order, which puts common senses first."""
        members, spellings = self.arrays["members"], self.find(lemma.word)
        if not spellings:
            return []
        places = np.flatnonzero((members >= spellings.start) & (members < spellings.stop))
        places = places[np.argsort(self.arrays["sense_numbers"][places], kind="stable")]
        found = np.searchsorted(self._firsts, places, side="right") - 1
        wanted = self.arrays["parts_of_speech"][found] == PARTS_OF_SPEECH.index(lemma.part_of_speech)
        return list(dict.fromkeys(found[wanted].tolist()))

    def words(self, synsets: Iterable[int]) -> list[str]:
        members = (self.arrays["members"][self._firsts[one] : self._firsts[one + 1]] for one in synsets)
        return [self.spelling(word) for words in members for word in words.tolist()]

    def follow(self, link: str, synset: int, *, backwards: bool = False) -> list[int]:
        sources, targets = self.arrays[link][::-1] if backwards else self.arrays[link]
        return list(targets[sources == synset].tolist())

    def irregular(self, word: str, *, backwards: bool = False) -> list[Lemma]:
        """Return the lemmas of an irregular form or, backwards, the irregular forms of a lemma."""
        forms, lemmas, parts = self.arrays["irregular"]
        sources, targets, spellings = *((lemmas, forms) if backwards else (forms, lemmas)), self.find(word)
        rows = np.flatnonzero((sources >= spellings.start) & (sources < spellings.stop))
        return [Lemma(self.spelling(targets[row]).lower(), PARTS_OF_SPEECH[parts[row]]) for row in rows]


_wordnet = cache(_WordNet)


def lemmas(word: str) -> list[Lemma]:
    """Return the dictionary forms of a word: “saw” is the verb “see”, and a noun and a verb of its own."""
    net, word = _wordnet(), as_token(word).lower()
    irregular = net.irregular(word)
    found = list(filter(net.synsets, [*irregular, *(Lemma(word, part) for part in PARTS_OF_SPEECH)]))
    for part, rules in _ENDINGS.items():
        if not word.endswith("ss") and all(lemma.part_of_speech != part for lemma in irregular):
            endings = (rule.split(">") for rule in rules.split())
            stems = (word.removesuffix(ending) + new for ending, new in endings if word.endswith(ending))
            # WordNet has many abbreviations, but “was” is not the plural of “WA”.
            guesses = (Lemma(stem, part) for stem in stems if len(stem) >= (2 if part == "verb" else 3))
            found += islice(filter(net.synsets, guesses), 1)
    return list(dict.fromkeys(found))


def irregular_forms(lemma: Lemma) -> list[str]:
    forms = dict.fromkeys(_wordnet().irregular(lemma.word, backwards=True))
    return [form.word for form in forms if form.part_of_speech == lemma.part_of_speech and form != lemma]


def senses(word: str) -> list[Sense]:
    """Return every sense of every lemma of a word."""
    return [_sense(lemma, synset) for lemma in lemmas(word) for synset in _wordnet().synsets(lemma)]


def sense_count(some: Iterable[Lemma]) -> int:
    return sum(len(_wordnet().synsets(lemma)) for lemma in some)


def _sense(lemma: Lemma, synset: int) -> Sense:
    net = _wordnet()
    related = {
        "synonym": net.words([synset]),
        "similar": net.words(net.follow("similar_to", synset)),
        "opposite": [net.spelling(word) for word in net.follow("opposites", synset)],
        "attribute": net.words(net.follow("attribute", synset)),
        "broader": net.words(net.follow("is_a", synset)),
        "narrower": net.words(net.follow("is_a", synset, backwards=True)),
        "part": net.words(net.follow("part_of", synset, backwards=True)),
        "whole": net.words(net.follow("part_of", synset)),
    }
    others = {
        relation: [word for word in dict.fromkeys(words) if word.lower() != lemma.word]
        for relation, words in related.items()
    }
    chain = [synset]
    while (above := net.follow("is_a", chain[-1])) and above[0] not in chain:
        chain.append(above[0])
    ancestors = [net.words([ancestor])[0] for ancestor in chain[1:]]
    return Sense(lemma, {relation: words for relation, words in others.items() if words}, ancestors, synset)


def linked(word: str) -> dict[Lemma, set[str]]:
    """Return every lemma that some sense of a word is related to, and how."""
    links: dict[Lemma, set[str]] = {}
    for sense in senses(word):
        own = sense.lemma.part_of_speech
        links.setdefault(sense.lemma, set()).add("form")
        for relation, words in sense.related.items():
            part = own if relation != "attribute" else "adjective" if own == "noun" else "noun"
            for other in words:
                links.setdefault(Lemma(other.lower(), part), set()).add(relation)
    return links


def relations(word: str, others: Iterable[str]) -> list[str]:
    """Return what each of the other words is to `word`: a key of `RELATIONS`, or "" if there is no link."""
    links = linked(word)

    def strongest(other: str) -> str:
        found = {relation for lemma in lemmas(other) for relation in links.get(lemma, ())}
        return next((relation for relation in RELATIONS if relation in found), "")

    return [strongest(other) for other in others]
