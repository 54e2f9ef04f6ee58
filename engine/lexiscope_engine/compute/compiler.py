"""How numba is set up: its options, its cache, and the vector types that `simd` adds to it."""

import hashlib
import inspect
import operator
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from lexiscope_engine.compute.registers import BREADTH, CONTRACT, FLOAT, FLOATS, HEIGHT, INT, INTS

# Fast arithmetic, less the flags that assume away NaN and infinity: a diverging run must stay detectable.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz", "afn"}


def compiled(function: Callable[..., object], folder: str, **options: bool) -> Any:
    # A kernel that is not inlined into its caller rounds one way when fresh, and another from the cache.
    dispatcher = numba.njit(
        nogil=True, forceinline=True, fastmath=_FAST_MATH, error_model="numpy", **options
    )(function)
    with global_compiler_lock:  # The host program's own kernels must keep their own cache.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
        try:
            dispatcher._cache = _Cache(function)
        finally:
            numba.config.CACHE_DIR = theirs
    return dispatcher


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's own, but quicker to load, and right after a crash, a full disk or an upgrade."""

    def __init__(self, function: Callable[..., object]) -> None:
        """numba watches a kernel's own file, but not those whose kernels and constants are built into it."""
        super().__init__(function)
        self._cache_file._source_stamp = self._cache_file._source_stamp, _engine_digest()

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first load the whole compiler, for half a second. Machine code needs only the runtime.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except (EOFError, OSError, pickle.UnpicklingError):
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, code: Any) -> None:
        with suppress(OSError):
            self._save_overload(signature, code)


@cache
def _engine_digest() -> str:
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


class _Registers(types.Type):  # type: ignore[misc]
    """numba's name for a vector, a tile, a strip, or the addresses of a tile's rows."""


_vector, _tile, _strip, _rows = map(_Registers, ("vector", "tile", "strip", "rows"))
_LAYOUTS = {
    _vector: FLOATS,
    _tile: ir.ArrayType(FLOATS, HEIGHT),
    _strip: ir.ArrayType(FLOATS, BREADTH),
    _rows: ir.ArrayType(FLOAT.as_pointer(), HEIGHT),
}
_RESULTS = {kind.name: kind for kind in (*_LAYOUTS, types.none, types.float32, types.int64)}
register_model(_Registers)(lambda manager, kind: models.PrimitiveModel(manager, kind, _LAYOUTS[kind]))


class Code:
    """Writes the LLVM instructions of one helper. An argument is a pair of value and numba type."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.ir = context, builder

    def integer(self, argument: Any) -> Any:
        return self.context.cast(self.ir, *argument, types.int64)

    def length(self, array: Any, axis: int = 0) -> Any:
        return self.ir.extract_value(self._fields(array).shape, axis)

    def address(self, array: Any, *indices: Any) -> Any:
        kind = array[1]
        return cgutils.get_item_pointer(
            self.context, self.ir, kind, self._fields(array), indices[: kind.ndim]
        )

    def _fields(self, array: Any) -> Any:
        return self.context.make_array(array[1])(self.context, self.ir, array[0])

    def keep_loop_rolled(self) -> None:
        """LLVM unrolls no loop that holds assembly, even none. Rows are too short to gain from unrolling."""
        self.ir.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)

    def read(self, address: Any) -> Any:
        self.keep_loop_rolled()
        return self.ir.load(self.ir.bitcast(address, FLOATS.as_pointer()), align=4)

    def write(self, address: Any, vector: Any) -> None:
        self.ir.store(vector, self.ir.bitcast(address, FLOATS.as_pointer()), align=4)

    def call(self, name: str, result: Any, *values: Any, **options: Any) -> Any:
        kind = ir.FunctionType(result, [value.type for value in values])
        return self.ir.call(cgutils.get_or_insert_function(self.ir.module, kind, name), values, **options)

    def prefetch(self, address: Any) -> None:
        self.keep_loop_rolled()
        address = self.ir.bitcast(address, cgutils.voidptr_t)
        self.call("llvm.prefetch.p0", ir.VoidType(), address, INT(0), INT(3), INT(1))

    def vector(self, argument: Any) -> Any:
        if argument[1] == _vector:
            return argument[0]
        return self.splat(self.context.cast(self.ir, *argument, types.float32))

    def splat(self, number: Any) -> Any:
        first = self.ir.insert_element(FLOATS(None), number, INT(0))
        return self.ir.shuffle_vector(first, first, INTS(None))

    def parts(self, argument: Any, count: int = HEIGHT) -> list[Any]:
        if argument[1] in (_tile, _strip, _rows):
            return list(cgutils.unpack_tuple(self.ir, argument[0]))
        return [self.vector(argument)] * count

    def tile(self, parts: list[Any]) -> Any:
        return cgutils.pack_array(self.ir, parts)

    def add(self, left: Any, right: Any) -> Any:
        return self.ir.fadd(left, right, flags=CONTRACT)


def helper_type(write: Callable[..., Any], result: str) -> Any:
    """Return the type under which kernels can call `write(code, *arguments)` without its first argument."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return write(Code(context, builder), *zip(values, signature.args, strict=True))

    def typed(_: Any, *kinds: Any) -> Any:
        return _RESULTS[result](*kinds), build

    typed.__signature__, typed.__name__ = inspect.signature(write), write.__name__  # type: ignore[attr-defined]
    helper = intrinsic(typed)
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(helper)


def _define_operator(function: Callable[..., Any], instruction: str) -> None:
    def result(left: Any, right: Any) -> Any:
        return next((kind for kind in (_tile, _strip, _vector) if kind in (left, right)), None)

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        code, (left, right) = Code(context, builder), zip(values, signature.args, strict=True)
        apply = getattr(builder, instruction)
        if signature.return_type == _vector:
            return apply(code.vector(left), code.vector(right), flags=CONTRACT)
        count = _LAYOUTS[signature.return_type].count
        pairs = zip(code.parts(left, count), code.parts(right, count), strict=True)
        return code.tile([apply(*pair, flags=CONTRACT) for pair in pairs])

    type_callable(function)(lambda _: result)
    for kinds in ((_Registers, _Registers), (_Registers, types.Number), (types.Number, _Registers)):
        lower_builtin(function, *kinds)(build)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define_operator(getattr(operator, _name), _instruction)
    _define_operator(getattr(operator, f"i{_name}"), _instruction)
