"""Short fixed-length vectors for Numba, which has no such type of its own.

Inside a kernel, `load(array, start, lanes)` gives a value that lives in SIMD registers and has NumPy's
operators, lane by lane; a scalar on the right is broadcast. All but `compress` and `majority` is generic
LLVM vector code, so one source compiles for AVX-512, AVX2 and NEON, with the same results.

Nothing here checks bounds: `start` is a flat index, and callers pad their arrays to whole vectors.
"""

import math
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, extending, types
from numba.core.cgutils import get_or_insert_function
from numba.core.codegen import get_host_cpu_features
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

intrinsic: Any = extending.intrinsic  # Its type hints count the typing context as an argument of the call.

CACHE_LINE = 64
_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES  # type: ignore[attr-defined]
HAS_AVX512, HAS_COMPRESS = "+avx512bw" in _FEATURES, "+avx512vbmi2" in _FEATURES


def aligned_zeros(shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)


class Vector(types.Type):
    """`lanes` numbers of one Numba type. Comparisons give vectors of booleans: masks."""

    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        self.is_float = isinstance(dtype, types.Float)
        self.lane_bits = 1 if dtype == types.boolean else dtype.bitwidth
        self.llvm = ir.VectorType(ir.FloatType() if self.is_float else ir.IntType(self.lane_bits), lanes)
        super().__init__(f"Vector({dtype}, {lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: Vector | None = None) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    address = builder.gep(data, [args[1]])
    return builder.bitcast(address, vector.llvm.as_pointer()) if vector else address


def _broadcast(context: Any, builder: Any, value: Any, kind: Any, vector: Vector) -> Any:
    if isinstance(kind, Vector):
        return value
    scalar = context.cast(builder, value, kind, vector.dtype)
    first = builder.insert_element(vector.llvm(None), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.lanes)(None))


@intrinsic(prefer_literal=True)
def load(typing: Any, array: Any, start: Any, lanes: Any) -> Any:
    vector = Vector(array.dtype, lanes.literal_value)
    return vector(array, types.intp, lanes), lambda context, builder, signature, args: builder.load(
        _address(context, builder, signature, args, vector), align=1
    )


@intrinsic
def store(typing: Any, array: Any, start: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args, vector), align=1)

    return types.void(array, types.intp, vector), build


@intrinsic
def where(typing: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    vector = chosen if isinstance(chosen, Vector) else otherwise

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sides = (_broadcast(context, builder, args[i], signature.args[i], vector) for i in (1, 2))
        return builder.select(args[0], *sides)

    return vector(mask, chosen, otherwise), build


@intrinsic
def convert(typing: Any, source: Any, dtype: Any) -> Any:
    """Like `astype`: integers to wider integers or floats, or floats to int32."""
    vector = Vector(dtype.dtype, source.lanes)
    if source.is_float:
        name = "fptosi"
    else:
        name = ("sitofp" if source.dtype.signed else "uitofp") if vector.is_float else "zext"
    return vector(source, dtype), lambda _, builder, __, args: getattr(builder, name)(args[0], vector.llvm)


@intrinsic
def view(typing: Any, source: Any, dtype: Any) -> Any:
    """The same bits in lanes of another type. `np.bool_` gives a mask with one lane for each bit."""
    vector = Vector(dtype.dtype, source.lanes * source.lane_bits // Vector(dtype.dtype, 1).lane_bits)
    return vector(source, dtype), lambda _, builder, __, args: builder.bitcast(args[0], vector.llvm)


@intrinsic
def count_ones(typing: Any, word: Any) -> Any:
    return word(word), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def as_integer(typing: Any, mask: Any) -> Any:
    """Bit k is lane k of the mask."""
    return types.int64(mask), lambda _, builder, __, args: builder.zext(
        builder.bitcast(args[0], ir.IntType(mask.lanes)), ir.IntType(64)
    )


def _avx512(builder: Any, name: str, *args: Any) -> Any:
    """An instruction that LLVM does not find by itself. Its result has the type of its first argument."""
    kind = ir.FunctionType(args[0].type, [arg.type for arg in args])
    return builder.call(get_or_insert_function(builder.module, kind, f"llvm.x86.avx512.{name}"), args)


@intrinsic
def compress(typing: Any, vector: Any, mask: Any) -> Any:
    """The chosen lanes, moved to the front. Only for processors with HAS_COMPRESS."""
    name = f"mask.compress.v{vector.lanes}i{vector.lane_bits}"
    return vector(vector, mask), lambda _, builder, __, args: _avx512(builder, name, args[0], *args)


@intrinsic
def majority(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """The bits that are set in at least two of three vectors. With AVX-512, these hold 16 uint64."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        x, y, z = args
        if not HAS_AVX512:
            return builder.or_(builder.and_(x, y), builder.and_(builder.xor(x, y), z))

        def lanes(low: Any, high: Any, start: int, stop: int) -> Any:
            chosen = ir.VectorType(ir.IntType(32), stop - start)(list(range(start, stop)))
            return builder.shuffle_vector(low, high, chosen)

        truth_table = ir.IntType(32)(0b11101000)
        halves = ([lanes(arg, arg, start, start + 8) for arg in args] for start in (0, 8))
        low, high = (_avx512(builder, "pternlog.q.512", *half, truth_table) for half in halves)
        return lanes(low, high, 0, 16)

    return a(a, b, c), build


def _define(function: Any, for_integers: str, for_floats: str = "", comparison: str = "") -> None:
    """Give vectors a binary operator, by the names of the IRBuilder methods that emit it."""

    def result(left: Any, right: Any) -> Vector | None:
        if not isinstance(left, Vector):
            return None
        return Vector(types.boolean, left.lanes) if comparison else left

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right = signature.args
        operands = args[0], _broadcast(context, builder, args[1], right, left)
        instruction = getattr(builder, for_floats if left.is_float else for_integers)
        return instruction(comparison, *operands) if comparison else instruction(*operands)

    type_callable(function)(lambda _: result)
    for right in (Vector, types.Number):
        lower_builtin(function, Vector, right)(build)


_define(operator.add, "add", "fadd")
_define(operator.sub, "sub", "fsub")
_define(operator.mul, "mul", "fmul")
_define(operator.truediv, "udiv", "fdiv")
_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
_define(operator.lshift, "shl")
_define(operator.rshift, "lshr")
_define(operator.le, "icmp_unsigned", "fcmp_ordered", "<=")
_define(operator.gt, "icmp_unsigned", "fcmp_ordered", ">")


@intrinsic
def item(typing: Any, array: Any, index: Any) -> Any:
    """One integer of an array, without the test for a negative index that `array[index]` costs."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = builder.load(_address(context, builder, signature, args))
        return context.cast(builder, value, array.dtype, types.intp)

    return types.intp(array, types.intp), build
