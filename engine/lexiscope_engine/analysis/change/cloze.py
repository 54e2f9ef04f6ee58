"""A small network that guesses a hidden English word from its sentence. `.ci/build_cloze.py` trains it.

Its guess knows which words a frame such as “he … the waiter” admits, which a sum of contexts does not
(compare Melamud et al. 2016).
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexiscope_engine.analysis.change.use_vectors import around
from lexiscope_engine.compute.arrays import Floats, Ints, unit_length
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.formats.vectors import english
from lexiscope_engine.text.tokenised import TokenisedText
from lexiscope_engine.text.vocabulary import Vocabulary

FILE = english.FILE.with_name("cloze.npz")
REACH, NEXT = 20, 3
"""How many words on each side make a sentence's gist, and how many are also read one by one."""
NEXT_PLACES = slice(REACH - NEXT, REACH + NEXT)
UNKNOWN, BEYOND = -2, -1
"""The rows for a word that `english` lacks, and for a place beyond the sentence."""
_COMMON = 300
"""`english` lists its words by frequency. In a gist, the one at this place counts half."""


class Cloze(NamedTuple):
    narrowing: Floats
    """From a word's vector to the shorter one by which a next-door word is read."""
    blanks: Floats
    """Those of `UNKNOWN` and `BEYOND`."""
    hidden: Floats
    bias: Floats
    output: Floats

    def guesses(self, rows: Ints, gists: Floats) -> Floats:
        """Return a vector for the hidden word of each sentence, as `sentences_at` gives them."""
        words, places = np.unique(rows[:, NEXT_PLACES], return_inverse=True)
        table = word_vectors()[words] @ self.narrowing
        table[words < 0] = self.blanks[words[words < 0]]
        inputs = np.hstack([table[places].reshape(len(rows), -1), gists])
        return np.asarray(np.maximum(inputs @ self.hidden + self.bias, 0) @ self.output)


def cloze() -> Cloze:
    def read() -> Cloze:
        with np.load(FILE) as packed:
            return Cloze(*(packed[name].astype(np.float32) for name in Cloze._fields))

    return MEMO.get(Cloze, FILE, read)


def word_vectors() -> Floats:
    """Return the vectors of `english`, of length 1, and rows of zeros for `UNKNOWN` and `BEYOND`."""
    return MEMO.get(
        Cloze, word_vectors, lambda: np.pad(english.english().unit(slice(None)), ((0, 2), (0, 0)))
    )


def rows_of(word_ids: Ints, vocabulary: Vocabulary) -> Ints:
    """Return the row of `word_vectors` for each of a corpus's words. `UNKNOWN` and `BEYOND` stay."""
    known, (ids, places) = english.english().vocabulary.ids, np.unique(word_ids, return_inverse=True)
    rows = [
        known.get(vocabulary[each].lower().removesuffix("'s"), UNKNOWN) for each in ids[ids >= 0].tolist()
    ]
    return np.array([*ids[ids < 0], *rows], np.int64)[places]


def sentences_at(text: TokenisedText, positions: Ints) -> Ints:
    """Return the rows of the words around each use. Its own word is hidden wherever it stands."""
    near = around(text, positions, REACH)
    return rows_of(np.where(near == text.tokens[positions, None], UNKNOWN, near), text.vocabulary)


def gists_of(rows: Ints) -> Floats:
    """Return the direction of each sentence's words, in which rare and near ones count most."""
    distances, rows = np.abs(np.delete(np.arange(-REACH, REACH + 1), REACH)), np.maximum(rows, 0)
    weights = (rows / (rows + _COMMON) / np.sqrt(distances)).astype(np.float32)
    cells, vectors = (weights.ravel(), rows.ravel(), np.arange(len(rows) + 1) * 2 * REACH), word_vectors()
    return unit_length(np.asarray(csr_array(cells, (len(rows), len(vectors))) @ vectors))
