"""Sixteen floats at a time, for kernels.

Left alone, the compiler turns a loop over one short row into code that is mostly set-up. With these helpers
a kernel says what goes in registers. LLVM lowers them to whatever the CPU has: AVX-512, AVX2 or NEON.
"""

import math
from collections.abc import Callable
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from lexiscope_engine.compute.registers import (
    BREADTH,
    CONTRACT,
    FLOAT,
    FLOATS,
    HEIGHT,
    INT,
    INTS,
    LONG,
    WIDTH,
)

if TYPE_CHECKING:
    from lexiscope_engine.compute.compiler import Code

Vector: TypeAlias = Any
"""`WIDTH` floats. It exists only inside kernels, where `+`, `-`, `*` and `/` work lane by lane."""
Tile: TypeAlias = Any
"""`HEIGHT` vectors, one from each of several rows. A number or a vector combines with each of them."""
Strip: TypeAlias = Any
"""`BREADTH` vectors, side by side in one row. Where the row ends sooner, its last vector is repeated."""


def padded(columns: int) -> int:
    """Round up to a whole number of vectors."""
    return -(-columns // WIDTH) * WIDTH


def aligned_zeros(*shape: int) -> NDArray[np.float32]:
    """Return zeros whose last axis is `padded`, so that every row starts on a cache line."""
    shape = (*shape[:-1], padded(shape[-1]))
    memory = np.zeros(math.prod(shape) + WIDTH, np.float32)
    start = -memory.ctypes.data // 4 % WIDTH
    return memory[start : start + len(memory) - WIDTH].reshape(shape)


class _Helper:
    def __init__(self, write: Callable[..., Any], result: str) -> None:
        self._write, self._result = write, result

    @cached_property
    def _numba_type_(self) -> Any:
        from lexiscope_engine.compute.compiler import helper_type

        return helper_type(self._write, self._result)


def _helper(result: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `write(code, *arguments)` callable from kernels, without its first argument."""
    return lambda write: cast(Callable[..., Any], _Helper(write, result))


@_helper("vector")
def splat(code: "Code", number: Any) -> Vector:
    """Return `number` in every lane."""
    return code.vector(number)


@_helper("vector")
def load(code: "Code", matrix: Any, row: Any, column: Any) -> Vector:
    """Return `matrix[row, column : column + WIDTH]`. No helper checks its bounds."""
    return code.read(code.address(matrix, code.integer(row), code.integer(column)))


@_helper("none")
def store(code: "Code", matrix: Any, row: Any, column: Any, vector: Vector) -> None:
    """Set `matrix[row, column : column + WIDTH]`."""
    code.write(code.address(matrix, code.integer(row), code.integer(column)), vector[0])


@_helper("none")
def prefetch(code: "Code", array: Any, row: Any, column: Any) -> None:
    """Start fetching `array[row, column]`, or `array[row]` if it is flat. Any index is safe."""
    code.prefetch(code.address(array, code.integer(row), code.integer(column)))


@_helper("int64")
def lowest_bit(code: "Code", bits: Any) -> Any:
    """Return the place of the lowest bit that is set in a 64-bit number."""
    return code.ir.cttz(bits[0], ir.IntType(1)(0))


@_helper("float32")
def total(code: "Code", vector: Vector) -> Any:
    """Return the sum of the lanes."""
    return code.call("llvm.vector.reduce.fadd.v16f32", FLOAT, FLOAT(-0.0), vector[0], fastmath=("reassoc",))


@_helper("vector")
def if_positive(code: "Code", test: Vector, then: Vector, otherwise: Vector) -> Vector:
    """Choose lane by lane. NaN is not positive."""
    positive = code.ir.fcmp_ordered(">", test[0], FLOATS(None))
    return code.ir.select(positive, code.vector(then), code.vector(otherwise))


def _polynomial(code: "Code", x: Any, coefficients: tuple[float, ...]) -> Any:
    terms = [FLOATS([coefficient] * WIDTH) for coefficient in reversed(coefficients)]
    return reduce(lambda value, term: code.add(code.ir.fmul(value, x, flags=CONTRACT), term), terms)


@_helper("vector")
def exp(code: "Code", x: Vector) -> Vector:
    """Return e^x for x ≤ 0, to five digits. It stops falling at 2⁻⁴⁰, as tinier products are slow."""
    power, least = code.ir.fmul(x[0], FLOATS([math.log2(math.e)] * WIDTH)), FLOATS([-40.0] * WIDTH)
    power = code.ir.select(code.ir.fcmp_ordered(">", power, least), power, least)
    whole = code.call("llvm.floor.v16f32", FLOATS, power)
    fraction = _polynomial(
        code, code.ir.fsub(power, whole), (1.0000035, 0.69297292, 0.24160436, 0.051744998, 0.013670309)
    )
    exponent = code.ir.shl(code.ir.fptosi(whole, INTS), INTS([23] * WIDTH))
    return code.ir.bitcast(code.ir.add(code.ir.bitcast(fraction, INTS), exponent), FLOATS)


@_helper("vector")
def log1p(code: "Code", x: Vector) -> Vector:
    """Return ln(1 + x) for x from 0 to 1, to five digits."""
    return code.ir.fmul(
        x[0],
        _polynomial(
            code,
            x[0],
            (0.99999857, -0.49985899, 0.33097526, -0.2345452, 0.14829413, -0.065590306, 0.013874485),
        ),
        flags=CONTRACT,
    )


def _chosen(code: "Code", rows: Any, first: Any) -> list[tuple[Any, Any]]:
    """Return each of `rows[first : first + HEIGHT]`, or else `rows[0]`, and whether it is in range."""
    chosen, size = [], code.length(rows)
    for offset in range(HEIGHT):
        index = code.ir.add(code.integer(first), LONG(offset))
        inside = code.ir.icmp_signed("<", index, size)
        row = code.ir.load(code.address(rows, code.ir.select(inside, index, index.type(0))))
        chosen.append((code.integer((row, rows[1].dtype)), inside))
    return chosen


@_helper("vector")
def numbers(code: "Code", rows: Any, first: Any) -> Vector:
    """Return `rows[first + n]` in lane n, for n under `HEIGHT`. Lanes that have no row are -1."""
    lanes = INTS([-1] * WIDTH)
    for n, (row, here) in enumerate(_chosen(code, rows, first)):
        lanes = code.ir.insert_element(lanes, code.ir.select(here, code.ir.trunc(row, INT), INT(-1)), INT(n))
    return code.ir.sitofp(lanes, FLOATS)


@_helper("rows")
def locate(code: "Code", matrix: Any, rows: Any, first: Any) -> Any:
    """Find the rows `rows[first : first + HEIGHT]` of a matrix. `rows[0]` stands in past their end."""
    return code.tile([code.address(matrix, row, LONG(0)) for row, _ in _chosen(code, rows, first)])


@_helper("tile")
def load_tile(code: "Code", rows: Any, column: Any) -> Tile:
    """Return a vector from each of the rows that `locate` found."""
    offset = [code.integer(column)]
    return code.tile([code.read(code.ir.gep(row, offset)) for row in code.parts(rows)])


@_helper("none")
def prefetch_tile(code: "Code", rows: Any, column: Any) -> None:
    """Start fetching what `load_tile` would return."""
    for row in code.parts(rows):
        code.prefetch(code.ir.gep(row, [code.integer(column)]))


@_helper("none")
def add_tile(code: "Code", rows: Any, column: Any, tile: Tile) -> None:
    """Add a tile to the rows that `locate` found, one by one, so that a row may be named twice."""
    for row, vector in zip(code.parts(rows), code.parts(tile), strict=True):
        address = code.ir.gep(row, [code.integer(column)])
        code.write(address, code.add(code.read(address), vector))


@_helper("none")
def store_tile(code: "Code", rows: Any, column: Any, tile: Tile) -> None:
    """Set what `load_tile` would return."""
    for row, vector in zip(code.parts(rows), code.parts(tile), strict=True):
        code.write(code.ir.gep(row, [code.integer(column)]), vector)


@_helper("tile")
def tile_of(code: "Code", number: Any) -> Tile:
    """Return `number` in every lane of a tile."""
    return code.tile(code.parts(number))


@_helper("tile")
def spread(code: "Code", matrix: Any, row: Any, column: Any) -> Tile:
    """Return the tile whose vector n is `matrix[row, column + n]` in every lane."""
    start = code.address(matrix, code.integer(row), code.integer(column))
    numbers = [code.ir.load(code.ir.gep(start, [INT(n)])) for n in range(HEIGHT)]
    return code.tile([code.splat(number) for number in numbers])


@_helper("vector")
def fold(code: "Code", tile: Tile) -> Vector:
    """Return the sum of a tile's vectors."""
    return reduce(code.add, code.parts(tile))


@_helper("vector")
def totals(code: "Code", tile: Tile) -> Vector:
    """Return the sum of a tile's vector n in lane n. Halving two vectors into one shares the additions."""
    vectors = code.parts(tile)
    for half in (8, 4, 2, 1):
        low = [lane for lane in range(2 * WIDTH) if not lane & half]
        halves = (INTS(low), INTS([lane + half for lane in low]))
        pairs = zip(vectors[::2], [*vectors[1::2], FLOATS(None)], strict=False)
        vectors = [code.add(*(code.ir.shuffle_vector(*pair, lanes) for lanes in halves)) for pair in pairs]
    return vectors[0]


def _along(code: "Code", matrix: Any, row: Any, column: Any) -> list[Any]:
    """Return the addresses of a strip's vectors."""
    start, last = (
        code.address(matrix, code.integer(row), LONG(0)),
        code.ir.sub(code.length(matrix, 1), LONG(WIDTH)),
    )
    columns = [code.ir.add(code.integer(column), LONG(n * WIDTH)) for n in range(BREADTH)]
    return [code.ir.gep(start, [code.call("llvm.smin.i64", LONG, each, last)]) for each in columns]


@_helper("strip")
def load_strip(code: "Code", matrix: Any, row: Any, column: Any) -> Strip:
    """Return `matrix[row, column : column + STRIP]`."""
    return code.tile([code.read(address) for address in _along(code, matrix, row, column)])


@_helper("none")
def store_strip(code: "Code", matrix: Any, row: Any, column: Any, strip: Strip) -> None:
    """Set `matrix[row, column : column + STRIP]`."""
    for address, vector in zip(_along(code, matrix, row, column), code.parts(strip), strict=True):
        code.write(address, vector)


@_helper("none")
def prefetch_strip(code: "Code", matrix: Any, row: Any, column: Any) -> None:
    """Start fetching what `load_strip` would return."""
    for address in _along(code, matrix, row, column):
        code.prefetch(address)


@_helper("strip")
def strip_of(code: "Code", number: Any) -> Strip:
    """Return `number` in every lane of a strip."""
    return code.tile(code.parts(number, BREADTH))
