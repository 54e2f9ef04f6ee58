"""A word's senses in typed sentences, as a transformer reads them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope_engine.analysis.projection import project
from lexiscope_engine.analysis.senses.induction import by_size, centres, k_means
from lexiscope_engine.analysis.senses.readings import at_layer, chosen_layer, read_uses, use_in
from lexiscope_engine.analysis.senses.transformer import Use
from lexiscope_engine.analysis.texts.passages import Passage, passage
from lexiscope_engine.analysis.texts.typed import line_by_line, places_of, read_typed
from lexiscope_engine.compute.arrays import Floats, Ints, top
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.counts.counting import document_counts
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.text.languages import stop_words

MAX_USES = 1000
MOST_SENSES = 7
CLEAR = 0.2
"""The silhouette below which clusters are too blurred to be called senses."""

_FEW = 30


@dataclass(frozen=True, eq=False)
class Senses:
    passages: Sequence[Passage]
    labels: Ints
    """The sense of each use. Sense 0 is the commonest."""
    keywords: list[list[str]]
    """For each sense, the words that set its sentences apart."""
    typicality: Floats
    """Each use's cosine with the mean of its sense."""
    silhouette: float | None
    """How well the senses stand apart, from -1 to 1. None for a single sense."""
    points: Floats
    layout: str
    layer: int
    layers: int
    spelling: tuple[str, ...]
    """The pieces that the encoder splits the word into."""
    cut: int
    """How many texts were longer than the encoder reads."""

    def most_typical(self, sense: int) -> Ints:
        """Return a sense's uses, the most typical first."""
        members = np.flatnonzero(self.labels == sense)
        return members[np.argsort(-self.typicality[members], kind="stable")]


def typed_uses(text: str, word: str = "") -> list[Passage]:
    """Return the uses of a word in typed sentences, by default of the word that recurs most."""
    text = line_by_line(text)
    places, own = places_of(read_typed(text, name="the sentences"), word), Corpus.of_texts(text)
    if len(places) > MAX_USES:
        raise LexiscopeError(f"That is {len(places):,} uses, and {MAX_USES:,} fit. Type fewer sentences.")
    return [passage(own, [place], own.size) for place in places]


def senses_in_context(
    passages: Sequence[Passage],
    encoder: str,
    layer: int | None = None,
    count: int | None = None,
    progress: Progress = SILENT,
) -> Senses:
    """Read the uses in context, and split them into `count` senses or as many as stand apart."""
    uses = [use_in(each) for each in passages]
    readings = read_uses(encoder, uses, progress.part(0, 0.95))
    progress.report("Finding senses", 0.95)
    layer = chosen_layer(readings, layer)
    vectors = at_layer(readings, layer)
    # At the input, uses differ only by their place in the sentence, and that makes no senses.
    labels, clarity = cluster_uses(vectors, count if layer else 1)
    projection = project(vectors, "tsne" if len(uses) > _FEW else "pca", progress.part(0.95, 1))
    return Senses(
        passages,
        labels,
        _keywords(uses, labels),
        (vectors * centres(vectors, labels, labels.max() + 1)[labels]).sum(axis=1),
        clarity,
        projection.points,
        projection.method,
        layer,
        len(readings[0].layers) - 1,
        readings[0].spelling,
        sum(reading.cut for reading in readings),
    )


def cluster_uses(vectors: Floats, count: int | None = None) -> tuple[Ints, float | None]:
    """Return each unit vector's cluster, and their silhouette: Ward's method, refined by k-means."""
    from scipy.cluster.hierarchy import fcluster, linkage

    size, distances = len(vectors), np.clip(1 - vectors @ vectors.T, 0, 2)
    counts = [min(count, size)] if count else range(2, min(MOST_SENSES, size // 2) + 1)
    best: tuple[Ints, float | None] = np.zeros(size, np.intp), None
    if max(counts, default=1) < 2 or distances.max() < 1e-4:
        return best
    tree = linkage(np.sqrt(2 * distances[np.triu_indices(size, 1)], dtype=np.float64), "ward")
    for each in counts:
        labels = by_size(k_means(vectors, fcluster(tree, each, "maxclust") - 1, rounds=10))
        sizes, clarity = np.bincount(labels), silhouette(distances, labels)
        if len(sizes) > 1 and (count or (sizes.min() > 1 and clarity > (best[1] or CLEAR))):
            best = labels, clarity
    return best


def silhouette(distances: Floats, labels: Ints) -> float:
    """Return the mean of (b - a) / max(a, b): a is a use's distance to its own cluster, b to the next."""
    members, uses = np.eye(labels.max() + 1)[labels], np.arange(len(labels))
    totals, sizes = distances @ members, members.sum(axis=0)
    own = totals[uses, labels] / np.maximum(sizes[labels] - 1, 1)
    other = np.where(members, 2, totals / sizes).min(axis=1)
    return float(((other - own) / np.maximum(np.maximum(own, other), 1e-9) * (sizes[labels] > 1)).mean())


def _keywords(uses: Sequence[Use], labels: Ints) -> list[list[str]]:
    """Return three words that are in many of a sense's sentences and in few of the others."""
    near = ([*use.before.split()[-10:], use.word, *use.after.split()[:10]] for use in uses)
    own = Corpus.of_texts(*map(" ".join, near))
    counts, members = document_counts(own), np.eye(labels.max() + 1)[labels]
    inside, sizes = counts.matrix.sign() @ members, members.sum(axis=0)
    outside = (counts.row_spread[:, None] - inside + 0.5) / (len(uses) - sizes + 1)
    scores = inside / sizes * np.log(np.maximum(inside / sizes, 1e-9) / outside) if len(sizes) > 1 else inside
    dull = stop_words("English") | {use.word.lower() for use in uses}
    scores[[word in dull or len(word) < 2 or word.isdigit() for word in counts.words]] = 0
    return [[counts.words[word] for word in top(column, 3) if column[word] > 0] for column in scores.T]
