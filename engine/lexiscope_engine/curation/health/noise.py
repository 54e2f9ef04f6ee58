"""Misread letters that are commoner in one period than in another.

Nothing is known of the language. A misreading is a rare word one letter away from a common one. Some of those
are true words, so the evidence is that many common words at once have far more of them in one period.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise, permutations

import numpy as np

from lexiscope_engine.compute.arrays import Bools, Floats, Ints, top
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.editing import recount
from lexiscope_engine.curation.health.finding import EXAMPLES, Finding, Remedy, percent
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted, year_span

_PERIODS, _COMMON_WORDS = 5, 150
_FEWEST_TOKENS = 500
_SHARE_OF_WORDS, _SHARE_OF_USES, _FEWEST_WORDS = 0.1, 0.005, 4
_LOOK_ALIKE = """s>f ss>ff s>5 h>b h>li h>n e>c e>o c>e o>0 o>c l>1 l>i i>1 i>l m>rn m>in m>ni rn>m n>u u>n
    n>ii u>ii n>ri d>cl w>vv t>l t>f b>h a>n y>v r>t""".split()  # noqa: SIM905
"""The slips that scanners often make."""
_AT_RANDOM = -1
_FORMS_BY_LENGTH = {3: 12, 4: 8}
"""So many odd forms spoil a word. A short one has true neighbours: cave, save, wave, hate."""


def uneven_noise(corpus: Corpus, progress: Progress) -> Finding | None:
    periods = _periods(corpus)
    if len(periods) < 2:
        return None
    words, common = corpus.vocabulary, top(corpus.counts, _COMMON_WORDS)
    wrong, right, slips = _misreadings(corpus, common)
    counts = np.array(
        [corpus.select(each).counts[np.append(common, wrong)] for each in progress.each("Checking", periods)]
    )
    read, misread = counts[:, : len(common)], counts[:, len(common) :]
    uses = read + np.array([np.bincount(right, each, len(common)) for each in misread])

    forms = np.array([_FORMS_BY_LENGTH.get(len(words[word]), 2) for word in common.tolist()])

    def only_in(noisy: int, clean: int) -> Bools:
        """Say which forms the one period has and the other all but lacks. Any that both use are words."""
        only: Bools = misread[noisy] * uses[clean, right] > 10 * misread[clean] * uses[noisy, right]
        return only

    def spoilt(noisy: int, clean: int) -> int:
        """Count the words with such forms. One odd form may be a new word, unless scanners often make it."""
        errors = misread[noisy] * only_in(noisy, clean)
        least = np.maximum(_SHARE_OF_USES * uses[noisy], 2)
        errors = np.where(slips == _AT_RANDOM, np.minimum(errors, least[right] / forms[right]), errors)
        return int(np.count_nonzero(np.bincount(right, errors, len(common)) >= least))

    pairs = {pair: spoilt(*pair) for pair in permutations(range(len(periods)), 2)}
    noisy, clean = max(pairs, key=lambda pair: pairs[pair] - pairs[pair[::-1]])
    if pairs[noisy, clean] < 2 * pairs[clean, noisy] + max(_SHARE_OF_WORDS * len(np.unique(right)), 5):
        return None
    own = only_in(noisy, clean)
    sure = _systematic(own * misread[noisy] / np.maximum(uses[noisy, right], 1), slips)
    shown = top(misread[noisy] * own * np.where(sure, 1, 1e-9), EXAMPLES)
    table = [f"{words[wrong[each]]}={words[common[right[each]]]}" for each in np.flatnonzero(sure)]
    rate = percent(misread[noisy, own].sum(), uses[noisy].sum())
    spellings = ", ".join(filter(None, [corpus.options.spellings, *table]))
    mend = partial(recount, corpus, replace(corpus.options, spellings=spellings))
    return Finding(
        "OCR noise",
        f"Misreadings or odd spellings are commoner in {_years(corpus, periods[noisy])} than in "
        f"{_years(corpus, periods[clean])}, and spoil about {rate} of the uses of common words.",
        "A word that is scanned better over time looks as if it had changed.",
        periods[noisy],
        tuple(
            f"“{words[wrong[each]]}” for “{words[common[right[each]]]}”, "
            f"{counted(misread[noisy, each], 'time')}"
            for each in shown.tolist()
            if own[each]
        ),
        Remedy(f"Correct {counted(len(table), 'typical misreading')}", mend) if table else None,
    )


def _periods(corpus: Corpus) -> list[Ints]:
    """Return the documents of a few periods of whole years and about equal size."""
    years, tokens, _ = corpus.by_year()
    count = min(_PERIODS, int(tokens.sum()) // _FEWEST_TOKENS)
    if count < 2:
        return []
    middles = np.cumsum(tokens) - tokens / 2
    cuts = years[np.flatnonzero(np.diff(middles * count // tokens.sum(), prepend=-1))]
    dated = corpus.years[corpus.dated]
    return [corpus.dated[(dated >= first) & (dated < stop)] for first, stop in pairwise([*cuts, np.inf])]


def _years(corpus: Corpus, documents: Ints) -> str:
    return year_span(corpus.years[documents].min(), corpus.years[documents].max())


def _misreadings(corpus: Corpus, common: Ints) -> tuple[Ints, Ints, Ints]:
    """Return suspect words, the place of each one's common word, and the number of the slip that makes it."""
    ids, counts = corpus.vocabulary.ids, corpus.counts
    spelt = [corpus.vocabulary[word] for word in common.tolist()]
    long = [(place, word) for place, word in enumerate(spelt) if len(word) >= 3]
    found: dict[int | None, tuple[int, int]] = {}
    for slip, change in enumerate(_LOOK_ALIKE):
        for place, word in long:
            for other in _changed(word, *change.split(">")):
                found.setdefault(ids.get(other), (place, slip))
    letters = sorted({*"".join(spelt), *"015\ufffd"})
    for place, word in long:
        others = (word[:at] + letter + word[at + 1 :] for at in range(len(word)) for letter in letters)
        for number in filter(None, map(ids.get, others)):
            if 20 * counts[number] < counts[common[place]]:  # Long s can outnumber s, but these are rare.
                found.setdefault(number, (place, _AT_RANDOM))
    rows = np.array([(other, *rest) for other, rest in found.items() if other is not None], np.int64)
    wrong, right, slips = rows.reshape(-1, 3).T
    return wrong, right, slips


def _changed(word: str, old: str, new: str) -> Iterator[str]:
    at = word.find(old)
    while at >= 0:
        yield word[:at] + new + word[at + len(old) :]
        at = word.find(old, at + 1)


def _systematic(rates: Floats, slips: Ints) -> Bools:
    """Say which forms come of a slip that spoils several words, each about as often. “Cut” is not “out”."""
    sure = np.zeros(len(slips), np.bool_)
    for slip in range(len(_LOOK_ALIKE)):
        made = (slips == slip) & (rates > 0)
        if made.sum() >= _FEWEST_WORDS:
            sure |= made & (rates <= 3 * np.median(rates[made]))
    return sure
