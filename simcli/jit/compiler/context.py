"""Numba's lowering context, with short ways for what kernels do most.

Numba reads and writes every structure through a slot on the stack, so that a loop's head or an
element of an array takes dozens of instructions. These take a few, and LLVM makes the same of them.
"""

import copy
import functools
import inspect
import operator
from collections.abc import Callable

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.cpu import CPUContext
from numba.core.errors import NumbaNotImplementedError
from numba.core.typing import Signature

from simcli.jit.compiler.builder import on_stack
from simcli.jit.compiler.inference import Typing
from simcli.jit.compiler.lowering import Library
from simcli.jit.compiler.rows import Types, Values, make_array

Emit = Callable[..., ir.Value]


class Context(CPUContext):
    """Made of copies, since the program around us may use Numba too."""

    def __init__(self, usual: CPUContext) -> None:
        self.__dict__.update(vars(usual))
        self._internal_codegen = copy.copy(usual.codegen())
        self._internal_codegen._library_class = Library
        self.typing_context = Typing(usual.typing_context)

    def load_additional_registries(self) -> None:
        """The usual context has loaded them."""

    def mangler(self, name: str, types: Types, *, abi_tags: object = (), uid: int = 0) -> str:
        """Each version of a function has a number of its own, so its types need no spelling."""
        return f"{name}.{uid}"

    def get_function(self, function: object, signature: Signature, _firstcall: bool = True) -> Emit:
        signature = signature.as_function()
        key = function.get_impl_key(signature) if isinstance(function, types.Callable) else function
        try:
            emit = _short_way(key, signature.args) or self._defns[key].find(signature.args)
        except NumbaNotImplementedError:
            emit = None
        if emit is None or _wants_location(emit):
            return super().get_function(function, signature, _firstcall)

        def run(builder: ir.IRBuilder, values: Values, loc: object = None) -> ir.Value:
            self.add_linking_libs(getattr(emit, "libs", ()))
            return emit(self, builder, signature, values)

        return run

    def get_getattr(self, of: types.Type, name: str) -> Emit:
        if isinstance(of, types.Record) and isinstance(of.typeof(name), types.NestedArray):
            return _array_in_row
        return super().get_getattr(of, name)

    def pair_first(self, builder: ir.IRBuilder, pair: ir.Value, of: types.Pair) -> ir.Value:
        return builder.extract_value(pair, 0)

    def pair_second(self, builder: ir.IRBuilder, pair: ir.Value, of: types.Pair) -> ir.Value:
        return builder.extract_value(pair, 1)


@functools.cache
def _wants_location(emit: Emit) -> bool:
    return "loc" in inspect.signature(emit).parameters


@functools.cache
def _short_way(key: object, arguments: Types) -> Emit | None:
    match arguments:
        case (types.Float(), types.Float()) if key is operator.truediv:
            return lambda context, builder, signature, values: builder.fdiv(*values)
        case (types.Integer(), *_) if key is range:
            return _range
        case (types.RangeType(),) if key == "getiter":
            return _iterate_range
        case (types.RangeIteratorType(),) if key == "iternext":
            return _next_in_range
        case (types.Array() as array, index) if key is operator.getitem and _picks(array, index):
            return _get_element
        case (types.Array() as array, index, _) if key is operator.setitem and _picks(array, index):
            return _set_element
    return None


def _range(
    context: Context, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    number = values[0].type
    start, stop, *step = values if values[1:] else (number(0), *values)
    return cgutils.make_anonymous_struct(builder, [start, stop, *(step or [number(1)])])


def _iterate_range(
    context: Context, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    start, stop, step = cgutils.unpack_tuple(builder, values[0], 3)
    if step != step.type(1):
        return CPUContext.get_function(context, "getiter", signature)(builder, values)
    length, none = builder.sub(stop, start), step.type(0)
    length = builder.select(builder.icmp_signed(">", length, none), length, none)
    number, left = on_stack(builder, step.type, start), on_stack(builder, step.type, length)
    return cgutils.make_anonymous_struct(builder, [number, stop, step, left])


def _next_in_range(
    context: Context, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    number_slot, step, left_slot = (builder.extract_value(values[0], n) for n in (0, 2, 3))
    number, left = builder.load(number_slot), builder.load(left_slot)
    builder.store(builder.add(number, step), number_slot)
    builder.store(builder.sub(left, step.type(1), flags=["nsw"]), left_slot)
    is_there = builder.icmp_signed(">", left, step.type(0))
    return cgutils.make_anonymous_struct(builder, [number, is_there])


def _array_in_row(
    context: Context, builder: ir.IRBuilder, of: types.Record, row: ir.Value, name: str
) -> ir.Value:
    array = of.typeof(name)
    first = cgutils.get_record_member(builder, row, of.offset(name), cgutils.int8_t)
    return make_array(context, builder, array, first, list(map(cgutils.intp_t, array.shape)))


def _indices(index: types.Type) -> Types:
    return tuple(index) if isinstance(index, types.BaseTuple) else (index,)


def _picks(array: types.Array, index: types.Type) -> bool:
    """Whether this is one element of a plain array."""
    are_numbers = all(isinstance(each, types.Integer) for each in _indices(index))
    return are_numbers and len(_indices(index)) == array.ndim and array.layout == "C"


def _element(
    context: Context, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    model, kinds = context.data_model_manager[signature.args[0]], _indices(signature.args[1])
    is_tuple = isinstance(signature.args[1], types.BaseTuple)
    given = cgutils.unpack_tuple(builder, values[1]) if is_tuple else values[1:2]
    shape = cgutils.unpack_tuple(builder, model.get(builder, values[0], "shape"))
    terms = []
    for axis, (value, kind) in enumerate(zip(given, kinds, strict=True)):
        index = context.cast(builder, value, kind, types.intp)
        if kind.signed:
            is_from_end = builder.icmp_signed("<", index, cgutils.intp_t(0))
            index = builder.select(is_from_end, builder.add(index, shape[axis]), index)
        later = shape[axis + 1 :]
        terms.append(builder.mul(index, functools.reduce(builder.mul, later)) if later else index)
    place = functools.reduce(builder.add, terms)
    return builder.gep(model.get(builder, values[0], "data"), [place])


def _get_element(
    context: Context, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    address = _element(context, builder, signature, values)
    return context.unpack_value(builder, signature.args[0].dtype, address)


def _set_element(
    context: Context, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    array, _, given = signature.args
    value = context.cast(builder, values[2], given, array.dtype)
    context.pack_value(builder, array.dtype, value, _element(context, builder, signature, values))
    return context.get_dummy_value()
