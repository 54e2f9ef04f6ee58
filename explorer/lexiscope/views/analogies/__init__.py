"""Arithmetic on words: analogies, and pairs that share a relation."""
