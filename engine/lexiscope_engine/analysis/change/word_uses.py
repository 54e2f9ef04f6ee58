"""A word's uses as vectors, each with a key by which it can be found again after the corpus is edited."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from lexiscope_engine.analysis.change.kinds import is_grammatical
from lexiscope_engine.analysis.change.second_opinion import encoded
from lexiscope_engine.analysis.change.sense_vectors import SenseSpace
from lexiscope_engine.analysis.change.use_vectors import ContextSpace, around, context_space
from lexiscope_engine.compute.arrays import Floats, Ints
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.vectors.english import english
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.tokenised import TokenisedText

STUDIED, ENCODED = 1500, 400
"""Senses are learned from so many uses. An encoder is slow, and reads no others."""
KEY_DIGITS = 12
_KEY_REACH, _FORMULA_REACH = 48, 5
"""In bytes, and in tokens."""
_FEWEST_DOCUMENTS, _STRETCH = 10, 200
_TRIED_WORDS, _CONCORDANCE_SHARE = 500, 0.015
_FEWEST_DATED = 100
"""Given so many uses in dated documents, undated ones are only background, with senses of their own."""


@dataclass(frozen=True, eq=False, repr=False)
class Uses:
    corpus: Corpus
    word_id: int
    sense_space: SenseSpace
    encoder: str
    positions: Ints
    """Every use or, with an encoder, those that it read. A use's number is its place here."""
    keys: Ints
    studied: Ints
    """The numbers of the uses that senses are learned from."""
    vectors: Floats
    """Theirs, of length 1."""

    @property
    def word(self) -> str:
        return self.corpus.vocabulary[self.word_id]

    @property
    def space(self) -> ContextSpace:
        return self.sense_space.contexts

    @property
    def borrowed(self) -> bool:
        """Whether their `vectors` have topics that a model lent."""
        return self.space.model is not None and not self.encoder

    @property
    def documents(self) -> Ints:
        return self.corpus.text.document_of(self.positions)

    @property
    def sources(self) -> Ints:
        """Each use's document or, among a few long ones, its stretch of text."""
        documents = self.documents
        return documents if len(np.unique(documents)) >= _FEWEST_DOCUMENTS else self.positions // _STRETCH

    def studying(self, numbers: Ints) -> "Uses":
        """Return the same uses, with these among the studied."""
        new = numbers[~np.isin(self.keys[numbers], self.keys[self.studied])]
        if not len(new):
            return self
        vectors = np.vstack([self.vectors, self.sense_space.vectors(self.positions[new])])
        return replace(self, studied=np.append(self.studied, new), vectors=vectors)

    def cosines(self, directions: Floats, progress: Progress) -> Floats:
        """Return every use's cosine with each direction."""
        if self.encoder:
            return np.asarray(self.vectors[np.argsort(self.studied)] @ directions.T)
        blocks = progress.blocks(len(self.positions), 3000)
        return np.concatenate(
            [self.sense_space.vectors(self.positions[each]) @ directions.T for each in blocks]
        )


def read_uses(
    corpus: Corpus,
    word: str,
    progress: Progress,
    encoder: str = "",
    model: Embedding | None = None,
    wanted: Collection[int] = (),
) -> Uses:
    """Study the uses with the lowest keys, and those with `wanted` keys. A repeated formula counts once.

    Keys are as good as random, so the sample owes nothing to what the dates are, or to the documents' order.
    """
    word_id = corpus.word_id(word)
    positions = corpus.positions(word_id, progress.part(0, 0.05))
    if not len(positions):
        raise LexiscopeError(f"“{word}” does not occur in {corpus.name}. Choose another word.")
    space = context_space(corpus, progress.part(0.05, 0.2 if encoder else 1), model)
    keys = keys_at(corpus.text, positions)
    by_key = np.unique(keys, return_index=True)[1]
    dated = by_key[~np.isnan(corpus.years[corpus.text.document_of(positions[by_key])])]
    pool = dated if len(dated) >= _FEWEST_DATED else by_key
    drawn = without_repeats(corpus.text, positions, pool[: 10 * STUDIED])[: ENCODED if encoder else STUDIED]
    studied = by_key[np.isin(by_key, drawn) | np.isin(keys[by_key], list(wanted))]
    # The network was not taught to guess function words.
    guessed = not is_grammatical(corpus, word_id) and suits_english(corpus)
    concordance = len(positions) >= _CONCORDANCE_SHARE * len(corpus.text.tokens)
    reader = SenseSpace(space, guessed, concordance).prepared(progress)
    if not encoder:
        return Uses(corpus, word_id, reader, "", positions, keys, studied, reader.vectors(positions[studied]))
    vectors, read = encoded(corpus, positions[studied], encoder, progress.part(0.2, 1)), np.sort(studied)
    return Uses(
        corpus, word_id, reader, encoder, positions[read], keys[read], read.searchsorted(studied), vectors
    )


def suits_english(corpus: Corpus) -> bool:
    """Say whether the built-in `english` knows a corpus's common words. Stems, say, it does not."""
    if corpus.options.language != "English":
        return False
    common, model = corpus.text.vocabulary.words[:_TRIED_WORDS], english()
    return sum(model.find(word) is not None for word in common) >= 0.8 * len(common)


def keys_at(text: TokenisedText, positions: Ints) -> Ints:
    """Return a hash (FNV-1a) of the original text around each use, which no text option changes."""
    documents, starts = text.document_of(positions), text.starts[positions].astype(np.int64)
    first, last = text.byte_offsets[documents], text.byte_offsets[documents + 1] - 1
    keys = np.full(len(positions), 0xCBF29CE484222325, np.uint64)
    for offset in range(-_KEY_REACH, _KEY_REACH):
        keys = (keys ^ text.data[np.clip(starts + offset, first, last)]) * np.uint64(0x100000001B3)
    return ((keys ^ keys >> np.uint64(32)) % np.uint64(16**KEY_DIGITS)).astype(np.int64)


def without_repeats(text: TokenisedText, positions: Ints, numbers: Ints) -> Ints:
    """Return the `numbers` of some uses, but for any that has the same neighbours as an earlier one."""
    firsts = np.unique(around(text, positions[numbers], _FORMULA_REACH), axis=0, return_index=True)[1]
    return numbers[np.sort(firsts)]
