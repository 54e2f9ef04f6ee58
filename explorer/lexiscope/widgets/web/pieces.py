"""The pieces of a page that are turned into HTML late, on a worker, since that is slow or depends on room."""

import base64
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple, TypeAlias
from xml.etree.ElementTree import Element, fromstring, tostring

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from lexiscope.widgets.formula import Equation
from lexiscope.widgets.rendering import encoded
from lexiscope_engine.compute.arrays import Floats, Ints

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e-?\d+)?")
_PLACES = 100_000  # Across a map. At the deepest zoom, a step is still about a pixel.


class Detail(NamedTuple):
    """How much of the figures to keep."""

    picture_side: int = 1920
    points: int = 200_000
    frames: int = 1000
    cells: bool = True


@dataclass(frozen=True, eq=False)
class Photo:
    image: QImage

    def html(self, detail: Detail) -> str:
        side, image = detail.picture_side, self.image
        if max(image.width(), image.height()) > side:
            keep, smooth = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            image = image.scaled(side, side, keep, smooth)
        exact, lossy = encoded(image, "png"), encoded(image, "jpeg", 82)
        source = (
            data_url("image/png", exact) if len(exact) < 2 * len(lossy) else data_url("image/jpeg", lossy)
        )
        return f'<img class="photo" alt="The scene’s picture" src="{source}">'


def data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


@dataclass(frozen=True, eq=False)
class Scatter:
    """A map, for the page's script to draw. Earlier points matter more."""

    title: str
    positions: Floats
    labels: Sequence[str]
    shades: Ints
    selected: Sequence[bool] | None
    rest: dict[str, Any]
    """What does not grow with the number of points."""

    def html(self, detail: Detail) -> str:
        kept = slice(detail.points)
        points = self.positions[kept]
        low = points.min(axis=0) if len(points) else np.zeros(2)
        step = np.maximum(points.max(axis=0) - low if len(points) else np.ones(2), 1e-12) / _PLACES
        data = self.rest | {
            "low": low.tolist(),
            "step": step.tolist(),
            "points": np.rint((points - low) / step).astype(int).T.tolist(),
            "labels": [self.labels[n] for n in range(min(len(points), len(self.labels)))],
            "shades": self.shades[kept].tolist(),
            "selected": None if self.selected is None else [*map(int, self.selected[kept])],
        }
        written = escape(as_json(data), quote=False).replace("'", "&#39;")
        return f'<div class="map" aria-label="{escape(self.title)}" data-map=\'{written}\'></div>'


def as_json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


class Glyphs:
    """Draws equations from one set of outlines. With outlines of their own they are ten times as large."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._drawn: dict[Equation, str] = {}

    def html(self, equation: Equation) -> str:
        if equation not in self._drawn:
            typeset = fromstring(equation.coloured("currentColor"))
            size = f"width:{equation.width:.2f}em;vertical-align:{-equation.descent:.2f}em"
            svg = Element("svg", {"class": "equation", "role": "img", "aria-label": equation.latex})
            svg.attrib |= {"viewBox": typeset.attrib["viewBox"], "style": size}
            svg.extend(map(self._shared, typeset))
            self._drawn[equation] = tostring(svg, encoding="unicode")
        return self._drawn[equation]

    def outlines(self) -> str:
        paths = "".join(f'<path id="g{n}" d="{escape(path)}"/>' for path, n in self._numbers.items())
        return f'<svg class="outlines" aria-hidden="true"><defs>{paths}</defs></svg>'

    def _shared(self, part: Element) -> Element:
        tag, path = part.tag.rpartition("}")[2], part.get("d", "")
        points = np.array(_NUMBER.findall(path), float)
        if tag != "path" or set(part.attrib) - {"d", "fill"} or not len(points) or len(points) % 2:
            copy = Element(tag, part.attrib)
            copy.extend(map(self._shared, part))
            return copy
        x, y = points[:2]
        # The small offset keeps halves from rounding one way here and the other way there.
        moved = iter((points.reshape(-1, 2) - (x, y) + 3e-4).round(2).ravel().tolist())
        outline = _NUMBER.sub(lambda _: f"{next(moved):zg}", path)
        number = self._numbers.setdefault(outline, len(self._numbers))
        colour = {} if part.get("fill", "currentColor") == "currentColor" else {"fill": part.attrib["fill"]}
        return Element("use", {"href": f"#g{number}", "x": f"{x:.2f}", "y": f"{y:.2f}"} | colour)


Piece: TypeAlias = str | Equation | Photo | Scatter
"""A string is HTML in which all text has been escaped."""
