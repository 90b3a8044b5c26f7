"""SIMD vectors for compiled loops: eight numbers, or lanes, that are added or multiplied at once.

Numba can vectorise a plain loop by itself, but that has two drawbacks for us. It first checks the
arrays for overlap, and afterwards handles the entries that are left over, which on a row of tens of
neurons costs more than the loop. And it vectorises a sum by reordering it to suit the processor,
which changes the last bits. These vectors add in the same order on every processor.

Bounds are not checked.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

WIDTH = 8
intrinsic: Any = extending.intrinsic  # its callers leave out the first argument


class _Lanes(types.Type):
    """Numba's type for WIDTH numbers of one precision."""

    def __init__(self, number: types.Float) -> None:
        super().__init__(f"lanes({number})")
        self.number = number
        single = number == types.float32
        self.vector = ir.VectorType(ir.FloatType() if single else ir.DoubleType(), WIDTH)


register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def _address(context: Any, builder: Any, array: Any, args: Any) -> Any:
    data = context.make_array(array)(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), _Lanes(array.dtype).vector.as_pointer())


def _picked(builder: Any, vector: Any, lanes: Any) -> Any:
    """A vector made of some lanes of another."""
    return builder.shuffle_vector(vector, vector, ir.VectorType(cgutils.int32_t, len(lanes))(lanes))


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    """array[at : at + 8]"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature.args[0], args), align=4)

    return _Lanes(array.dtype)(array.dtype[::1], types.intp), emit


@intrinsic
def store(_: Any, array: Any, at: Any, value: Any) -> Any:
    """array[at : at + 8] = value"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature.args[0], args), align=4)

    return types.void(value.number[::1], types.intp, value), emit


def _spreading(precision: types.Float) -> Any:
    lanes = _Lanes(precision)

    @intrinsic
    def spread(_: Any, number: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            first = builder.insert_element(lanes.vector(None), args[0], cgutils.int32_t(0))
            return _picked(builder, first, [0] * WIDTH)

        return lanes(precision), emit

    return spread


spread = _spreading(types.float32)  # one number in every lane, in single precision
spread_double = _spreading(types.float64)


@intrinsic
def total(_: Any, value: Any) -> Any:
    """The sum of the lanes. One half is added to the other until one lane is left."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = args[0]
        while half := vector.type.count // 2:
            lanes = list(range(2 * half))
            low, high = (_picked(builder, vector, x) for x in (lanes[:half], lanes[half:]))
            vector = builder.fadd(low, high)
        return builder.extract_element(vector, cgutils.int32_t(0))

    return value.number(value), emit


def _define(symbol: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, instruction)(*args)

        return a(a, a), emit

    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if isinstance(a, _Lanes) else None)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
