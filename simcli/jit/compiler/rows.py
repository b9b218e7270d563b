"""`Rows` in compiled code: an address and a length.

Numba hands an array on as seven words, and checks each index for a negative value.
"""

import functools
import operator

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Context, Signature
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.cpython import slicing
from numba.extending import lower_builtin, models, register_model, type_callable

from simcli.jit.compiler.builder import on_stack
from simcli.jit.hints import prefetch, prefetch_line

Values = list[ir.Value]
Types = tuple[types.Type, ...]

_CACHE_LINE = 64


class RowsType(types.IterableType):
    def __init__(self, dtype: types.Type) -> None:
        self.dtype = dtype
        # A record's name lists all its fields, and names are hashed and compared all the time.
        super().__init__(f"Rows[{dtype._code if isinstance(dtype, types.Record) else dtype}]")

    @property
    def iterator_type(self) -> types.Type:
        return _RowsIterator(self)


class _RowsIterator(types.SimpleIteratorType):
    def __init__(self, rows: RowsType) -> None:
        self.rows = rows
        super().__init__(f"iter({rows})", rows.dtype)


@register_model(_RowsIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: object, iterator: _RowsIterator) -> None:
        members = [("rows", iterator.rows), ("index", types.CPointer(types.intp))]
        super().__init__(manager, iterator, members)


@register_model(RowsType)
class _RowsModel(models.StructModel):
    def __init__(self, manager: object, rows: RowsType) -> None:
        super().__init__(manager, rows, [("first", types.voidptr), ("count", types.intp)])


def make_rows(builder: ir.IRBuilder, first: ir.Value, count: ir.Value) -> ir.Value:
    return cgutils.make_anonymous_struct(
        builder, [builder.bitcast(first, cgutils.voidptr_t), count]
    )


def make_array(
    context: BaseContext, builder: ir.IRBuilder, of: types.Array, first: ir.Value, shape: Values
) -> ir.Value:
    item = context.get_data_type(of.dtype)
    strides = [cgutils.intp_t(context.get_abi_sizeof(item))]
    for extent in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], extent))
    members = {
        "nitems": functools.reduce(builder.mul, shape),
        "itemsize": strides[-1],
        "data": builder.bitcast(first, item.as_pointer()),
        "shape": cgutils.pack_array(builder, shape),
        "strides": cgutils.pack_array(builder, strides),
    }
    model = context.data_model_manager[of]
    array = model.get_value_type()(None)
    for name, member in members.items():
        array = model.set(builder, array, member, name)
    return array


class _Indexing(AbstractTemplate):
    prefer_literal = True

    def generic(self, arguments: Types, keywords: object) -> Signature | None:
        rows, index, *value = arguments
        if not isinstance(rows, RowsType):
            return None
        if isinstance(index, types.SliceType) and not index.has_step and not value:
            return rows(rows, types.slice2_type)
        if not isinstance(index, types.Integer | types.IntEnumMember):
            return None
        if not (isinstance(index, types.IntegerLiteral) and index.literal_value < 0):
            index = types.intp
        return types.none(rows, index, rows.dtype) if value else rows.dtype(rows, index)


infer_global(operator.getitem)(type("GetRow", (_Indexing,), {}))
infer_global(operator.setitem)(type("SetRow", (_Indexing,), {}))


def _address(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    rows, index = values[:2]
    if isinstance(signature.args[1], types.IntegerLiteral):
        index = builder.add(index, builder.extract_value(rows, 1))
    row = context.get_data_type(signature.args[0].dtype)
    return builder.gep(builder.bitcast(builder.extract_value(rows, 0), row.as_pointer()), [index])


@lower_builtin(operator.getitem, RowsType, types.Integer)
def _get(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    address = _address(context, builder, signature, values)
    return context.unpack_value(builder, signature.return_type, address)


@lower_builtin(operator.setitem, RowsType, types.Integer, types.Any)
def _set(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    address = _address(context, builder, signature, values)
    context.pack_value(builder, signature.args[2], values[2], address)
    return context.get_dummy_value()


@lower_builtin(operator.getitem, RowsType, types.SliceType)
def _slice(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    part = context.make_helper(builder, signature.args[1], values[1])
    part.step = cgutils.intp_t(1)
    slicing.fix_slice(builder, part, builder.extract_value(values[0], 1))
    first = _address(context, builder, signature, [values[0], part.start])
    return make_rows(builder, first, slicing.get_slice_length(builder, part))


@type_callable(len)
def _type_len(context: Context) -> object:
    return lambda rows: types.intp if isinstance(rows, RowsType) else None


@lower_builtin(len, RowsType)
def _len(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    return builder.extract_value(values[0], 1)


@lower_builtin("getiter", RowsType)
def _iterate(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    index = on_stack(builder, cgutils.intp_t, cgutils.intp_t(0))
    return cgutils.make_anonymous_struct(builder, [values[0], index])


@lower_builtin("iternext", _RowsIterator)
def _next(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    of, (rows, slot) = signature.args[0].rows, cgutils.unpack_tuple(builder, values[0], 2)
    index, row = builder.load(slot), on_stack(builder, context.get_value_type(of.dtype))
    is_there = builder.icmp_signed("<", index, builder.extract_value(rows, 1))
    with builder.if_then(is_there):
        builder.store(_get(context, builder, of.dtype(of, types.intp), [rows, index]), row)
        builder.store(cgutils.increment_index(builder, index), slot)
    return cgutils.make_anonymous_struct(builder, [builder.load(row), is_there])


@type_callable(prefetch)
def _type_prefetch(context: Context) -> object:
    return lambda rows, index: types.none(rows, types.intp)


@type_callable(prefetch_line)
def _type_prefetch_line(context: Context) -> object:
    return lambda rows, index, line: types.none(rows, types.intp, types.intp)


@lower_builtin(prefetch, RowsType, types.intp)
@lower_builtin(prefetch_line, RowsType, types.intp, types.intp)
def _prefetch(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    word = cgutils.int32_t
    shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
    function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    address = builder.bitcast(_address(context, builder, signature, values), cgutils.voidptr_t)
    size = context.get_abi_sizeof(context.get_data_type(signature.args[0].dtype))
    if values[2:]:
        offsets = [builder.mul(values[2], cgutils.intp_t(_CACHE_LINE))]
    else:
        # A row longer than a cache line may also end in one more than it fills.
        bytes_in = (*range(0, size, _CACHE_LINE), size - 1) if size > _CACHE_LINE else (0,)
        offsets = list(map(word, bytes_in))
    for offset in offsets:
        # For reading, into every cache level, as data.
        builder.call(function, [builder.gep(address, [offset]), word(0), word(3), word(1)])
    return context.get_dummy_value()
