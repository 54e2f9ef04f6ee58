"""What is drawn over a layout: its colours, and the chosen word with lines to its nearest neighbours."""

from dataclasses import dataclass, replace

import numpy as np

from lexiscope.state.workspace import Json
from lexiscope.views.map.scope import describe
from lexiscope.widgets.word_map import Colouring, Groups, Line, Mark, Ramp
from lexiscope.widgets.wording import not_found, short
from lexiscope_engine.analysis.maps.axes import make_axis
from lexiscope_engine.analysis.maps.word_map import Spot, WordLayout, spots
from lexiscope_engine.analysis.projection import LAYOUTS
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.paragraphs.maps import about_axis, about_clusters
from lexiscope_engine.wording import counted

_JOINED = 10
COLOURS = {
    "cluster": "Cluster",
    "frequency": "Frequency",
    "similarity": "Similarity",
    "lists": "My word lists",
}


@dataclass(frozen=True)
class Overlay:
    colours: Colouring | None
    marks: list[Mark]
    lines: list[Line]
    selected: list[str]
    caption: str


@dataclass(frozen=True)
class Choices:
    word: str
    colour: str
    lists: Json
    axes: Json
    selected: list[str]
    listed: bool
    """Whether the user chose the map's words, so that no other belongs on it."""


def overlay(model: Embedding, layout: WordLayout, choices: Choices) -> Overlay:
    """Runs on a worker. A colouring that is impossible is explained in the caption, and the map stays."""
    selected = [word for word in choices.selected if word in layout.chosen.index]
    found = _spots(model, layout, choices)
    notes = [_about_distortion(layout), _key(found), not_found(layout.chosen.missing)]
    try:
        colours = _colouring(model, layout, choices)
    except LexiscopeError as error:
        colours, notes = None, [*notes, str(error)]
    if selected and isinstance(colours, Groups):
        colours = replace(colours, legend_on_screen=False)
    marks = [
        Mark(
            spot.place,
            spot.word,
            "strong" if rank else "chosen",
            "text" if rank else "accent",
            hollow=not isinstance(spot.place, int),
            hover=describe(model, spot.word) + f"\nNeighbour {rank}, cosine {spot.cosine:.2f}" * bool(rank),
        )
        for rank, spot in found.items()
    ]
    lines = [
        Line([found[0].place, spot.place], width=1.3, opacity=0.7) for rank, spot in found.items() if rank
    ]
    return Overlay(colours, marks, lines, selected, " ".join(filter(None, notes)))


def about_overlay(model: Embedding, layout: WordLayout, choices: Choices) -> str:
    """Say what the colours and lines mean, for a methods paragraph."""
    try:
        colours = _colouring(model, layout, choices)
    except LexiscopeError:  # The map is then drawn without colours.
        return _key(_spots(model, layout, choices))
    if choices.colour.startswith("axis:"):
        name = choices.colour.removeprefix("axis:")
        axis = about_axis(model, make_axis(model, name, choices.axes[name]), choices.axes[name])
        how = f"Colour shows each word’s cosine with an axis. {axis}"
    elif choices.colour == "cluster":
        how = about_clusters(layout)
    else:
        shown = colours.title if isinstance(colours, Ramp) else "Our own lists of words"
        how = f"Colour shows {shown[0].lower()}{shown[1:]}."
    return f"{how} {_key(_spots(model, layout, choices))}".strip()


def _spots(model: Embedding, layout: WordLayout, choices: Choices) -> dict[int, Spot]:
    """Return the chosen word, at 0, and the neighbours to draw, by rank."""
    if model.find(choices.word) is None:
        return {}
    # A selection is what the user is looking at, so the neighbours and the legend make way for it.
    selecting = any(word in layout.chosen.index for word in choices.selected)
    found = dict(enumerate(spots(model, layout, choices.word, 0 if selecting else _JOINED)))
    if choices.listed:
        found = {rank: spot for rank, spot in found.items() if isinstance(spot.place, int)}
    return found if 0 in found else {}


def cluster_colours(layout: WordLayout) -> Groups:
    names = layout.cluster_names
    return Groups(layout.clusters, names * (len(names) > 1), "Clusters")


def _about_distortion(layout: WordLayout) -> str:
    projection = layout.projection
    title = LAYOUTS[projection.method]
    if projection.kept is None:
        return f"{title} of {counted(len(projection.points), 'word')}."
    nearest = counted(projection.compared, "nearest neighbour")
    return f"{title} keeps {projection.kept:.0%} of each word’s {nearest} beside it."


def _key(found: dict[int, Spot]) -> str:
    if len(found) < 2:
        return ""
    rings = " Rings are words from off the map." * any(
        not isinstance(spot.place, int) for spot in found.values()
    )
    which = f"the {len(found) - 1}" if max(found) < len(found) else f"{len(found) - 1} of the {_JOINED}"
    return f"Lines lead to {which} nearest to “{short(found[0].word)}”.{rings}"


def _colouring(model: Embedding, layout: WordLayout, choices: Choices) -> Colouring:
    word, colour, lists = choices.word, choices.colour, choices.lists
    chosen, counts = layout.chosen, model.vocabulary.counts
    if colour == "frequency" and counts is None:
        ends = f"{chosen.rows.max() + 1:,}", f"{chosen.rows.min() + 1:,}"
        return Ramp(-np.log(chosen.rows + 10), "Rank in the file", *ends, "strength")
    if colour == "frequency" and counts is not None:
        uses = counts[chosen.rows]
        return Ramp(np.log1p(uses), "Uses, on a log scale", f"{uses.min():,}", f"{uses.max():,}", "strength")
    if colour == "similarity":
        row = model.row(word) if word else 0
        cosines = chosen.cosines(model, model.vectors([row])[0])
        others = cosines[chosen.rows != row] if len(cosines) > 1 else cosines
        # Most words of a large map are unrelated, and the shades are better spent on the rest.
        low, high = float(np.median(others) if len(others) > 300 else others.min()), float(others.max())
        title = f"Cosine with “{short(model.vocabulary[row])}”"
        return Ramp(cosines, title, f"≤ {low:.2f}", f"{high:.2f}", "strength", (low, high))
    if colour == "lists":
        if not lists:
            raise LexiscopeError("You have no word lists yet: lasso some words, and save them.")
        return Groups(chosen.membership(model, list(lists.values())), list(lists), "My word lists")
    if colour.startswith("axis:"):
        name = colour.removeprefix("axis:")
        axis = make_axis(model, name, choices.axes[name])
        first, last = (short(end, 12) for end in axis.ends)
        return Ramp.about_zero(chosen.cosines(model, axis.direction), name, first, last)
    return cluster_colours(layout)
