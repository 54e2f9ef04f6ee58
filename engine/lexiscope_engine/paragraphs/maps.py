"""How a map was laid out, and how words were placed and tested on an axis."""

from lexiscope_engine.analysis.maps.axes import Axis, preset_axes
from lexiscope_engine.analysis.maps.regions import PASSAGE
from lexiscope_engine.analysis.maps.weat import Association
from lexiscope_engine.analysis.maps.word_map import WordLayout
from lexiscope_engine.analysis.projection import Projection
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.wording import counted, probability, quoted

LAID_OUT_BY = {
    "tsne": "t-SNE [van der Maaten and Hinton (2008)]",
    "umap": "UMAP [McInnes, Healy and Melville (2018)]",
    "pca": "PCA",
}


def about_layout(projection: Projection, points: str) -> str:
    how = f"The map shows {points}, laid out by {LAID_OUT_BY[projection.method]}."
    if projection.kept is None:
        return how
    nearest = counted(projection.compared, "nearest neighbour")
    return f"{how} It keeps {projection.kept:.0%} of each point’s {nearest}."


def about_clusters(layout: WordLayout) -> str:
    if (count := len(layout.cluster_names)) < 2:
        return ""
    return (
        f"Colours mark {count} clusters, found in the graph of nearest neighbours and not in the picture, by "
        "k-means on random signals smoothed over the graph [after Lin and Cohen (2010)]."
    )


def about_names(model: Embedding, layout: WordLayout) -> str:
    if not any(level.regions for level in layout.regions):
        return ""
    telling = (
        "have long vectors and close neighbours"
        if model.corpus is None
        else f"tend to recur within passages of {PASSAGE} tokens"
    )
    return (
        "Regions were cut from the picture by Ward’s method [Ward (1963)]. Each is named by two frequent "
        f"words that many of its members have as neighbours, and that {telling}."
    )


def about_axis(model: Embedding, axis: Axis, definition: str) -> str:
    low, high = ([model.vocabulary[row] for row in end.tolist()] for end in (axis.low, axis.high))
    direction = (
        f"is the sum {axis.formula} of unit vectors"
        if axis.formula
        else f"runs from the mean unit vector of {quoted(low)} to that of {quoted(high)}"
    )
    parts = [f"The axis {axis.name} {direction}."]
    if preset_axes().get(axis.name) == definition:
        parts.append("These words are a preset of the program, labelled by a language model.")
    if axis.missing:
        parts.append(f"The model lacks {quoted(axis.missing)}, which the definition also has.")
    if axis.misplaced:
        parts.append(f"Of its own words, the axis puts {quoted(axis.misplaced)} on the wrong side of zero.")
    return " ".join(parts)


def about_association(result: Association, axis: Axis, first: list[str], second: list[str]) -> str:
    ways = f"all {result.splits:,} ways" if result.exact else f"{result.splits:,} random ways"
    return (
        f"We compared {quoted(first)} with {quoted(second)} by the Word Embedding Association Test "
        f"[Caliskan, Bryson and Narayanan (2017)], with the two ends of {axis.name} as the attributes. "
        f"{association_figures(result)} The test is two-sided, against {ways} to deal the same words into "
        f"two groups. A positive effect means that the first group leans further towards “{axis.ends[1]}”."
    )


def association_figures(result: Association) -> str:
    return f"Effect size {result.effect_size:+.2f}; p-value {probability(result.p)}."
