"""The old home of `texts.windows`."""

from lexiscope_engine.analysis.texts.windows import Span as Span
