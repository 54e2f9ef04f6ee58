"""Wording that several pages share."""

from collections.abc import Sequence

from lexiscope_engine.wording import some


def short(name: str, letters: int = 18) -> str:
    return name if len(name) <= letters else f"{name[: letters - 1]}…"


def short_count(count: int) -> str:
    """Return “12,345”, “123k” or “1.2M”."""
    if count < 100_000:
        return f"{count:,}"
    return f"{count / 1e3:.0f}k" if count < 999_500 else f"{count / 1e6:.1f}M"


def not_found(words: Sequence[str]) -> str:
    return f"Not in this model: {some(list(map(short, words)))}." if words else ""


def signed(figures: str) -> str:
    """Set true minus signs, which are as wide as plus signs and digits."""
    return figures.replace("e-0", "e-").replace("-", "−")
