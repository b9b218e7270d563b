"""`simcli.jit.lanes` as LLVM's vectors, which it splits to fit whatever registers there are."""

import functools
import operator
from collections.abc import Callable

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Context, Signature
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model, type_callable

from simcli.jit import lanes
from simcli.jit.compiler.rows import RowsType, Types, Values
from simcli.jit.lanes import LANES

_INDEX = cgutils.int32_t
_DOUBLE = ir.DoubleType()


class _VectorType(types.Type):
    def __init__(self, name: str, lane: ir.Type, width: int = LANES) -> None:
        super().__init__(name)
        self.in_llvm = ir.VectorType(lane, width)


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: object, vector: _VectorType) -> None:
        super().__init__(manager, vector, vector.in_llvm)


_LANES, _MASK = _VectorType("Lanes", _DOUBLE), _VectorType("Mask", cgutils.bool_t)
_QUAD, _FOUR = types.UniTuple(_LANES, 4), _VectorType("Four", _DOUBLE, 4)
_FLOATS, _INDICES = (types.NestedArray(lane, (LANES,)) for lane in (types.float64, types.int32))
_EITHER = [(_LANES, _LANES), (_LANES, types.float64), (types.float64, _LANES)]


def _define(
    function: object, result: types.Type, cases: list[Types], emit: Callable[..., ir.Value]
) -> None:
    """`emit` is given a builder and the operands: a float in every lane, a field as its address."""

    class Typing(AbstractTemplate):
        def generic(self, arguments: Types, keywords: object) -> Signature | None:
            return result(*arguments) if arguments in cases else None

    def lower(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
    ) -> ir.Value:
        operands = zip(signature.args, values, strict=True)
        made = emit(builder, *(_operand(context, builder, *operand) for operand in operands))
        return context.get_dummy_value() if result == types.none else made

    infer_global(function)(Typing)
    for case in cases:
        lower_builtin(function, *case)(lower)


def _operand(
    context: BaseContext, builder: ir.IRBuilder, of: types.Type, value: ir.Value
) -> ir.Value:
    if of == types.float64:
        first = builder.insert_element(_LANES.in_llvm(ir.Undefined), value, _INDEX(0))
        return _shuffle(builder, first, first, [0] * LANES)
    if of == _FLOATS:
        first = context.make_array(of)(context, builder, value).data
        return builder.bitcast(first, _LANES.in_llvm.as_pointer())
    return value


def _shuffle(builder: ir.IRBuilder, one: ir.Value, other: ir.Value, picks: list[int]) -> ir.Value:
    return builder.shuffle_vector(one, other, ir.VectorType(_INDEX, len(picks))(picks))


def _intrinsic(name: str) -> Callable[..., ir.Value]:
    def emit(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
        shape = ir.FunctionType(x.type, [x.type])
        full_name = f"llvm.{name}.v{LANES}f64"
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, full_name), [x])

    return emit


def _compare(sign: str) -> Callable[..., ir.Value]:
    return lambda builder, x, y: builder.fcmp_ordered(sign, x, y)


def _choose(sign: str) -> Callable[..., ir.Value]:
    return lambda builder, x, y: builder.select(builder.fcmp_ordered(sign, x, y), x, y)


def _bits(builder: ir.IRBuilder, mask: ir.Value) -> ir.Value:
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), cgutils.intp_t)


_define(operator.add, _LANES, _EITHER, ir.IRBuilder.fadd)
_define(operator.sub, _LANES, _EITHER, ir.IRBuilder.fsub)
_define(operator.mul, _LANES, _EITHER, ir.IRBuilder.fmul)
_define(operator.add, _FOUR, [(_FOUR, _FOUR)], ir.IRBuilder.fadd)
_define(operator.sub, _FOUR, [(_FOUR, _FOUR)], ir.IRBuilder.fsub)
_define(operator.mul, _FOUR, [(_FOUR, _FOUR)], ir.IRBuilder.fmul)
_define(operator.truediv, _LANES, _EITHER, ir.IRBuilder.fdiv)
_define(operator.neg, _LANES, [(_LANES,)], ir.IRBuilder.fneg)
_define(operator.lt, _MASK, _EITHER, _compare("<"))
_define(operator.gt, _MASK, _EITHER, _compare(">"))
_define(operator.and_, _MASK, [(_MASK, _MASK)], ir.IRBuilder.and_)
_define(operator.or_, _MASK, [(_MASK, _MASK)], ir.IRBuilder.or_)
_define(abs, _LANES, [(_LANES,)], _intrinsic("fabs"))
_define(lanes.sqrt, _LANES, [(_LANES,)], _intrinsic("sqrt"))
_define(lanes.maximum, _LANES, _EITHER, _choose(">"))
_define(lanes.minimum, _LANES, _EITHER, _choose("<"))
_define(lanes.where, _LANES, [(_MASK, *case) for case in _EITHER], ir.IRBuilder.select)
_define(lanes.bits, types.intp, [(_MASK,)], _bits)
_define(lanes.load, _LANES, [(_FLOATS,)], lambda builder, field: builder.load(field, align=8))
_define(lanes.store, types.none, [(_FLOATS, _LANES)], lambda b, field, x: b.store(x, field, 8))


class _QuadAccess(AbstractTemplate):
    def generic(self, arguments: Types, keywords: object) -> Signature | None:
        rows, which, _, *values = arguments
        if not isinstance(rows, RowsType):
            return None
        which, quad = (_INDICES, _QUAD) if which == _INDICES else (types.intp, _FOUR)
        place = rows, which, types.intp
        return types.none(*place, quad) if values else quad(*place)


for _access in (lanes.gather, lanes.scatter, lanes.fetch, lanes.put):
    infer_global(_access)(type(_access.__name__, (_QuadAccess,), {}))


def _quad(builder: ir.IRBuilder, signature: Signature, values: Values, row: ir.Value) -> ir.Value:
    """The address of one row's."""
    words = builder.bitcast(builder.extract_value(values[0], 0), _DOUBLE.as_pointer())
    stride = cgutils.intp_t(signature.args[0].dtype.size // 8)
    first = builder.gep(builder.gep(words, [values[2]]), [builder.mul(row, stride)])
    return builder.bitcast(first, _FOUR.in_llvm.as_pointer())


def _quads(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> Values:
    """The address of each lane's."""
    indices = context.make_array(_INDICES)(context, builder, values[1]).data
    rows = (builder.load(builder.gep(indices, [_INDEX(lane)])) for lane in range(LANES))
    return [_quad(builder, signature, values, builder.zext(row, cgutils.intp_t)) for row in rows]


def _transposed(builder: ir.IRBuilder, four: Values) -> Values:
    """Each four lanes of four vectors, taken as a 4 by 4 matrix."""

    def mix(one: ir.Value, other: ir.Value, *picks: int) -> ir.Value:
        spread = [at + n % 4 + n // 4 * LANES for at in range(0, LANES, 4) for n in picks]
        return _shuffle(builder, one, other, spread)

    a, b, c, d = four
    even = mix(a, b, 0, 4, 2, 6), mix(c, d, 0, 4, 2, 6)
    odd = mix(a, b, 1, 5, 3, 7), mix(c, d, 1, 5, 3, 7)
    return [mix(*half, *picks) for picks in ((0, 1, 4, 5), (2, 3, 6, 7)) for half in (even, odd)]


def _end_to_end(builder: ir.IRBuilder, parts: Values) -> ir.Value:
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    halves = _end_to_end(builder, parts[:half]), _end_to_end(builder, parts[half:])
    return _shuffle(builder, *halves, list(range(4 * len(parts))))


@lower_builtin(lanes.gather, RowsType, _INDICES, types.intp)
def _gather(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    quads = [builder.load(at, align=8) for at in _quads(context, builder, signature, values)]
    four = [_end_to_end(builder, quads[n::4]) for n in range(4)]
    return context.make_tuple(builder, _QUAD, _transposed(builder, four))


@lower_builtin(lanes.scatter, RowsType, _INDICES, types.intp, _QUAD)
def _scatter(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    # Without the fence, LLVM would shuffle each half by itself: twice the work.
    fence = functools.partial(_intrinsic("arithmetic.fence"), builder)
    four = list(map(fence, _transposed(builder, cgutils.unpack_tuple(builder, values[3]))))
    for lane, address in enumerate(_quads(context, builder, signature, values)):
        whole, first = four[lane % 4], lane - lane % 4
        builder.store(_shuffle(builder, whole, whole, list(range(first, first + 4))), address, 8)
    return context.get_dummy_value()


@lower_builtin(lanes.fetch, RowsType, types.intp, types.intp)
def _fetch(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    return builder.load(_quad(builder, signature, values, values[1]), align=8)


@lower_builtin(lanes.put, RowsType, types.intp, types.intp, _FOUR)
def _put(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    builder.store(values[3], _quad(builder, signature, values, values[1]), 8)
    return context.get_dummy_value()


@type_callable(lanes.four)
def _type_four(context: Context) -> object:
    return lambda x, y, z, w: _FOUR(*[types.float64] * 4)


@lower_builtin(lanes.four, *[types.float64] * 4)
def _four(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    vector = _FOUR.in_llvm(ir.Undefined)
    for place, value in enumerate(values):
        vector = builder.insert_element(vector, value, _INDEX(place))
    return vector
