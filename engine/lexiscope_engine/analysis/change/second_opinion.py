"""A second opinion on change, from an encoder that knows nothing of the corpus's own vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lexiscope_engine.analysis.change.kinds import is_grammatical
from lexiscope_engine.analysis.change.permutation import false_discovery_rates
from lexiscope_engine.analysis.change.ranking import Verdict
from lexiscope_engine.analysis.change.scores import FALSE_DISCOVERY_RATE
from lexiscope_engine.analysis.change.slices import FEWEST_WITNESSES, Slicing
from lexiscope_engine.analysis.change.usage import FEWEST_USES
from lexiscope_engine.analysis.senses.encoders import locate
from lexiscope_engine.analysis.senses.readings import REACH, at_layer, read_uses, use_in
from lexiscope_engine.analysis.texts.passages import passage
from lexiscope_engine.compute.arrays import Bools, Floats, Ints, evenly, places_among_equals, unit_length
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.repeats import SHORTEST_SENTENCE
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import SILENT, Progress

MAX_WORDS = 100
USES = 100
"""How many are drawn from each slice."""
PERMUTATIONS = 4999

_CONTROLS, _CONTROL_USES, _REFERENCE_USES = 20, 48, 300
_LAST_LAYER = 1000


@dataclass(frozen=True)
class ContextualChange:
    word: str
    uses: tuple[int, ...]
    witnesses: tuple[int, ...]
    """How many of each slice's uses were drawn, and from how many witnesses."""
    verdict: Verdict = Verdict.TOO_LITTLE
    score: float | None = None
    """The mean of `distance` and the cosine distance between the slices' mean uses (PRT)."""
    distance: float | None = None
    """The mean cosine distance between uses from different slices (APD)."""
    excess: float | None = None
    """How far `distance` exceeds its mean when witnesses are dealt to the slices at random."""
    p: float | None = None
    q: float | None = None


def contextual_change(
    words: Sequence[str], slicing: Slicing, encoder: str, progress: Progress = SILENT, uses: int = USES
) -> list[ContextualChange]:
    """Judge some words by up to `uses` uses from each slice. The most changed comes first."""
    if len(words) > MAX_WORDS:
        raise LexiscopeError(f"An encoder is slow, and judges {MAX_WORDS} words at most. Choose fewer.")
    locate(encoder)
    ids, midway = list(dict.fromkeys(map(slicing.corpus.word_id, words))), (len(words) + 1) / (len(words) + 6)
    found = _measure(ids, slicing, encoder, uses, progress.part(0, midway))
    tested = [each for each in found if each.p is not None]
    rates = false_discovery_rates(np.array([each.p for each in tested])).tolist()
    any_beyond_chance = min(rates, default=1) <= FALSE_DISCOVERY_RATE
    drift = _usual_drift(slicing, encoder, progress.part(midway, 1)) if any_beyond_chance else 0

    def judged(each: ContextualChange, q: float) -> ContextualChange:
        beyond = Verdict.CHANGED if (each.excess or 0) > drift else Verdict.DRIFT
        return replace(each, q=q, verdict=beyond if q <= FALSE_DISCOVERY_RATE else Verdict.NOISE)

    ranked = sorted(map(judged, tested, rates), key=lambda each: -(each.score or 0))
    return ranked + [each for each in found if each.p is None]


def encoded(corpus: Corpus, positions: Ints, encoder: str, progress: Progress = SILENT) -> Floats:
    """Return a unit vector for each use: the last layer, standardised over uses of many ordinary words.

    A few of an encoder's dimensions are huge in every word, and would otherwise decide every cosine.
    """

    def read(at: Ints, part: Progress) -> Floats:
        uses = [use_in(passage(corpus, [position], REACH)) for position in at]
        return at_layer(read_uses(encoder, uses, part), _LAST_LAYER)

    def reference() -> tuple[Floats, Floats]:
        words = evenly(_content_words(corpus, corpus.counts, 5), _REFERENCE_USES).tolist()
        each, random = -(-_REFERENCE_USES // len(words)), np.random.default_rng(0)
        drawn = np.concatenate([random.permutation(corpus.positions(word))[:each] for word in words])
        vectors = read(drawn, progress.part(0, 0))
        return vectors.mean(axis=0), vectors.std(axis=0) + 1e-6

    mean, deviation = MEMO.get(corpus, (encoded, encoder), reference, progress)
    return unit_length((read(positions, progress) - mean) / deviation)


def permutation_test(
    vectors: Floats, cells: Ints, slices: Ints, strata: Ints | None = None, progress: Progress = SILENT
) -> tuple[float, float, float]:
    """Return the APD of unit vectors, its mean over reshuffles of whole cells within their strata, and p."""
    _, firsts, places, sizes = np.unique(cells, True, True, True)
    sums = np.eye(len(sizes))[places].T @ vectors
    products, random = sums @ sums.T, np.random.default_rng(0)

    def distances(dealt: Ints) -> Floats:
        # The cosines of all pairs, less those of pairs within a slice, are those of pairs across slices.
        cosines, pairs = products.sum(), sizes.sum() ** 2
        for inside in (dealt == each for each in np.unique(slices)):
            cosines, pairs = cosines - (inside @ products * inside).sum(axis=1), pairs - (inside @ sizes) ** 2
        return np.asarray(1 - cosines / pairs)

    real = float(distances(slices[None, firsts])[0])
    dealt = np.tile(slices[firsts].astype(np.int16), (PERMUTATIONS, 1))
    strata = np.zeros_like(firsts) if strata is None else strata[firsts]
    for stratum in np.unique(strata):
        dealt[:, strata == stratum] = random.permuted(dealt[:, strata == stratum], axis=1)
    shuffled = np.concatenate(
        [distances(some) for some in progress.each("Shuffling", np.array_split(dealt, 10))]
    )
    return real, float(shuffled.mean()), (1 + int((shuffled >= real - 1e-9).sum())) / (1 + PERMUTATIONS)


def _draw(slicing: Slicing, documents: Bools, word: int, n: int, seen: set[bytes]) -> Ints:
    """Return the positions of up to `n` uses in some documents, from as many witnesses as possible.

    A sentence that has been `seen` is not drawn again.
    """
    text, positions = (
        slicing.corpus.text,
        np.random.default_rng(word).permutation(slicing.corpus.positions(word)),
    )
    positions = positions[documents[text.document_of(positions)]]
    witnesses = slicing.witnesses().numbers[text.document_of(positions)]
    drawn: list[int] = []
    for position in positions[np.argsort(places_among_equals(witnesses), kind="stable")[: 20 * n]].tolist():
        start, stop = text.sentence_bounds(position)
        sentence = text.tokens[start:stop].tobytes()
        if len(drawn) < n and (sentence not in seen or stop - start < SHORTEST_SENTENCE):
            seen.add(sentence)
            drawn.append(position)
    return np.array(drawn, np.int64)


def _measure(
    words: Sequence[int], slicing: Slicing, encoder: str, n: int, progress: Progress
) -> list[ContextualChange]:
    corpus, witnesses, found = slicing.corpus, slicing.witnesses(progress).numbers, []
    for word, part in progress.parts(words):
        seen = set[bytes]()
        drawn = [_draw(slicing, slicing.labels == number, word, n, seen) for number in range(len(slicing))]
        counts = [len(np.unique(witnesses[corpus.text.document_of(positions)])) for positions in drawn]
        found.append(ContextualChange(corpus.vocabulary[word], tuple(map(len, drawn)), tuple(counts)))
        enough = [
            at
            for at, among in zip(drawn, counts, strict=True)
            if len(at) >= min(n, FEWEST_USES) and among >= FEWEST_WITNESSES
        ]
        if len(enough) > 1:
            positions = np.concatenate(enough)
            vectors, documents = (
                encoded(corpus, positions, encoder, part.part(0, 0.98)),
                corpus.text.document_of(positions),
            )
            distance, chance, p = permutation_test(
                vectors,
                slicing.cells[documents],
                slicing.labels[documents],
                slicing.strata[documents],
                part.part(0.98, 1),
            )
            means = unit_length(np.add.reduceat(vectors, np.cumsum([0, *map(len, enough[:-1])])))
            score = (distance + float(1 - (means @ means.T)[np.triu_indices(len(means), 1)].mean())) / 2
            found[-1] = replace(found[-1], score=score, distance=distance, excess=distance - chance, p=p)
    return found


def _content_words(corpus: Corpus, counts: Ints, fewest: int) -> Ints:
    """Return the words, other than function words, with such a count."""
    common = np.flatnonzero(counts >= min(fewest, counts.max()))
    content = common[[not is_grammatical(corpus, word) for word in common.tolist()]]
    return content if len(content) else common


def _usual_drift(slicing: Slicing, encoder: str, progress: Progress) -> float:
    """Return the excess from which a word is an outlier among ordinary words, by Tukey's rule.

    When the style of a whole corpus moves, nearly every word differs by more than chance.
    """
    uses = max(_CONTROL_USES // len(slicing), FEWEST_WITNESSES)
    second_most = np.sort([each.counts for each in slicing.slices], axis=0)[-2]
    words = evenly(_content_words(slicing.corpus, second_most, FEWEST_USES), _CONTROLS).tolist()
    controls = _measure(words, slicing, encoder, uses, progress)
    lower, upper = np.percentile(
        [each.excess for each in controls if each.excess is not None] or [0], [25, 75]
    )
    return float(upper + 1.5 * (upper - lower))
