"""Lists of words: those that people type or paste, and those that stand in until they do."""

import re
from collections.abc import Callable, Sequence

from lexiscope_engine.analysis.words.neighbours import neighbours
from lexiscope_engine.compute.arrays import top
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError, UnknownWordError

_MOST_EXPLAINED = 3


def split_words(text: str) -> list[str]:
    """Return the distinct words between commas, semicolons and white space. 80,000 is one word."""
    return list(dict.fromkeys(re.findall(r"(?:[^\s,;，、]|(?<=\d),(?=\d{3}\b))+", text)))


def frequent_words(corpus: Corpus, n: int) -> list[str]:
    return [corpus.vocabulary[word] for word in top(corpus.counts, n) if corpus.counts[word]]


def with_neighbours(embedding: Embedding, word: str, n: int) -> list[str]:
    """Return `n` words: this one, or else the most frequent, and its nearest neighbours."""
    word = embedding.vocabulary[embedding.row(word) if word else 0]
    return [word, *(neighbour.word for neighbour in neighbours(embedding, word, n - 1))]


def with_company(corpus: Corpus, embedding: Embedding | None, word: str, n: int) -> list[str]:
    """Like `with_neighbours`, but with frequent words where the corpus has no model that knows the word."""
    if embedding is not None and embedding.corpus is corpus and embedding.find(word) is not None:
        return with_neighbours(embedding, word, n)
    first = [corpus.vocabulary[corpus.word_id(word)]] if word else []
    return list(dict.fromkeys(first + frequent_words(corpus, n)))[:n]


def look_up(words: Sequence[str], find: Callable[[str], int], most: int) -> tuple[list[int], tuple[str, ...]]:
    """Return the number that `find` gives each word, without repeats, and why any others are left out."""
    if len(words) > most:
        raise LexiscopeError(f"That is {len(words):,} words, and at most {most} fit. Shorten the list.")
    found, errors = [], []
    for word in words:
        try:
            found.append(find(word))
        except UnknownWordError as error:
            errors.append(error)
    if not found:
        raise errors[0] if errors else LexiscopeError("Type some words, with commas or spaces between them.")
    if len(errors) > _MOST_EXPLAINED:
        return list(dict.fromkeys(found)), (f"Not found: {', '.join(error.word for error in errors)}.",)
    return list(dict.fromkeys(found)), tuple(map(str, errors))
