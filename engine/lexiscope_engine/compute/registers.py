"""The shapes of vector registers, which `simd` and `compiler` share."""

from llvmlite import ir

WIDTH = 16
HEIGHT = 6
"""A word and its usual five negatives."""
BREADTH = 7
"""The vectors in a row of the usual 100 dimensions."""
STRIP = BREADTH * WIDTH

FLOAT, INT, LONG = ir.FloatType(), ir.IntType(32), ir.IntType(64)
FLOATS, INTS = ir.VectorType(FLOAT, WIDTH), ir.VectorType(INT, WIDTH)
CONTRACT = ("contract", "nsz")
