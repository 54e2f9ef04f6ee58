"""Change: two pages that share one slicing."""
