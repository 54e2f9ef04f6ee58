"""The models that a page carries for looking up words, fitted to the room that its figures leave."""

import base64
import zlib
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from lexiscope_engine.analysis.words.portable import MOST_WORDS, Portable, portable
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.progress import Progress

_FINE, _COARSE = 127, 31
_BYTES_A_WORD = 50  # A spelling and ten neighbours, once packed.
_FEWEST_VECTORS = 1000
_SAMPLE = 500


def packed(data: bytes, strategy: int = zlib.Z_DEFAULT_STRATEGY) -> str:
    """Return base 64 of what a browser's DecompressionStream calls “deflate”."""
    packer = zlib.compressobj(strategy=strategy)
    return base64.b64encode(packer.compress(data) + packer.flush()).decode()


def lookups(
    models: Mapping[Embedding, Collection[str]], room: int, progress: Progress
) -> tuple[list[dict[str, Any]], list[str]]:
    """Return each model as JSON, in about `room` bytes in all, and what was cut to that end.

    The words that go with a model are those on show. They are the last to be cut.
    """
    wanted = sum(min(len(model), MOST_WORDS) for model in models) * _BYTES_A_WORD
    share, count = min(room / (wanted or 1), 1), len(models)
    kept = [
        portable(model, models[model], max(int(share * min(len(model), MOST_WORDS)), 2), part)
        for model, part in progress.parts(list(models))
    ]
    entries = [_neighbours(each, len(model)) for each, model in zip(kept, models, strict=True)]
    room -= sum(len(str(entry).encode(errors="replace")) for entry in entries)
    levels = _FINE if sum(_cost(each, _FINE) for each in kept) < room else _COARSE
    costs = [_cost(each, levels) for each in kept]
    # The smallest first, so that what one does not need goes to the others.
    for done, number in enumerate(progress.each("Packing vectors", np.argsort(costs).tolist())):
        size, allowed = len(kept[number].model), min(costs[number], room / (count - done))
        words = int(size * allowed / costs[number]) if costs[number] else 0
        words = words if words == size else words // 100 * 100
        if words >= min(_FEWEST_VECTORS, size):
            entries[number] |= _vectors(kept[number], words, levels)
            room -= round(costs[number] * words / size)
    cuts = [cut for entry, each in zip(entries, kept, strict=True) for cut in _cuts(entry, each)]
    return entries, cuts


def _neighbours(kept: Portable, whole: int) -> dict[str, Any]:
    # Rounded as the window rounds them, so that the two show the same figures.
    hundredths = np.rint(100 * kept.cosines.astype(float)).astype(np.int8)
    return {
        "name": kept.model.name,
        "whole": whole,
        "size": len(kept.model),
        "words": packed(
            "\n".join(w.replace("\n", " ") for w in kept.model.vocabulary).encode(errors="replace")
        ),
        "nearest": packed(kept.nearest.astype("<u2").tobytes()),
        "cosines": packed(hundredths.tobytes()),
        "vectors": 0,
    }


def _vectors(kept: Portable, words: int, levels: int) -> dict[str, Any]:
    steps, sizes = kept.rounded(words, levels)
    return {
        "vectors": len(steps),
        "steps": packed(steps.tobytes(), zlib.Z_HUFFMAN_ONLY),
        "stepSizes": packed(sizes.astype("<f4").tobytes()),
    }


def _cost(kept: Portable, levels: int) -> float:
    """Estimate the bytes of all of a model's vectors, a little high. Sparse ones are too long to carry."""
    if kept.model.sparse:
        return 0
    sample = _vectors(kept, _SAMPLE, levels)
    return float(
        1.02 * (len(sample["steps"]) + len(sample["stepSizes"])) * len(kept.model) / sample["vectors"]
    )


def _cuts(entry: dict[str, Any], kept: Portable) -> list[str]:
    name, size, vectors, cuts = entry["name"], entry["size"], entry["vectors"], []
    if size < entry["whole"]:
        cuts.append(f"Of the {entry['whole']:,} words of {name}, {size:,} can be looked up.")
    if not vectors:
        why = "its vectors are sparse" if kept.model.sparse else "there was no room for its vectors"
        cuts.append(f"Analogies cannot be typed for {name}: {why}.")
    elif vectors < size:
        cuts.append(f"Typed analogies use {vectors:,} of the words of {name}. Rarer ones were cut.")
    return cuts
