"""Packed arguments in compiled code. `simcli.jit.signature` says how a block is laid out.

A named tuple of tables stays in its block, and kernels hand on its address. No block changes during
a call, and LLVM is told so: it may keep a member in a register, or read it again, as it likes.
"""

from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Context, Signature
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
)

from simcli.jit.compiler.builder import on_stack
from simcli.jit.compiler.lowering import fail_if
from simcli.jit.compiler.rows import RowsType, Types, Values, make_array, make_rows
from simcli.jit.signature import WORD, Array, Callback, Group, Kind, Number, Record, size_of

_NUMBERS = {float: types.float64, int: types.int64, bool: types.boolean}
ADDRESS = cgutils.voidptr_t
STATUS = cgutils.int32_t


class _InBlock(types.Type):
    """The address of something that stays packed."""

    _known: list[Kind] = []  # noqa: RUF012

    def __init__(self, kind: Kind, name: str) -> None:
        if kind not in self._known:
            self._known.append(kind)
        super().__init__(f"{name}_{self._known.index(kind)}")


class _GroupType(_InBlock):
    def __init__(self, group: Group) -> None:
        super().__init__(group, group.of.__name__)
        self.group = group
        self.members = {name: type_of(member) for name, member in group.members.items()}
        self.offsets = _offsets(group)


class _CallbackType(_InBlock, types.Callable):
    def __init__(self, callback: Callback) -> None:
        super().__init__(callback, "Bound")
        self.callback = callback
        self.signature = type_of(callback.result)(*map(type_of, callback.parameters))

    def get_call_type(self, context: Context, arguments: Types, keywords: object) -> Signature:
        wanted = self.signature.args
        fits = len(arguments) == len(wanted) and all(map(context.can_convert, arguments, wanted))
        # As a method's receiver, the callback itself is handed to `_call_back`.
        return self.signature.replace(recvr=self) if fits and not keywords else None

    def get_call_signatures(self) -> tuple[list[Signature], bool]:
        return [self.signature], False

    def get_impl_key(self, signature: Signature) -> type:
        return _CallbackType


register_model(_GroupType)(models.OpaqueModel)
register_model(_CallbackType)(models.OpaqueModel)


def type_of(kind: Kind | None) -> types.Type:
    match kind:
        case None:
            return types.none
        case Number():
            return _NUMBERS[kind.of]
        case Array(as_rows=True):
            return RowsType(from_dtype(kind.dtype))
        case Array():
            return types.Array(from_dtype(kind.dtype), kind.dimensions, "C")
        case Record():
            return from_dtype(kind.dtype)
        case Callback():
            return _CallbackType(kind)
        case Group() if kind.of is tuple or _is_numbers(kind):
            members = [type_of(member) for member in kind.members.values()]
            return types.BaseTuple.from_types(members, kind.of)
        case Group():
            return _GroupType(kind)


def _is_numbers(kind: Kind) -> bool:
    """Such a tuple is read whole, so that it is of one type with those that kernels make."""
    if isinstance(kind, Group):
        return all(map(_is_numbers, kind.members.values()))
    return isinstance(kind, Number)


def _offsets(group: Group) -> dict[str, int]:
    offsets, end = {}, 0
    for name, member in group.members.items():
        offsets[name], end = end, end + size_of(member)
    return offsets


def _at(
    builder: ir.IRBuilder, block: ir.Value, offset: int, of: ir.Type = ADDRESS.pointee
) -> ir.Value:
    address = builder.gep(block, [cgutils.intp_t(offset)], True) if offset else block
    return builder.bitcast(address, of.as_pointer())


def _word(builder: ir.IRBuilder, block: ir.Value, place: int, of: ir.Type) -> ir.Value:
    word = builder.load(_at(builder, block, place * WORD, of))
    word.set_metadata("invariant.load", builder.module.add_metadata([]))
    return word


def read(
    context: BaseContext, builder: ir.IRBuilder, kind: Kind, of: types.Type, block: ir.Value
) -> ir.Value:
    if isinstance(of, _InBlock):
        return block
    if isinstance(kind, Group):
        parts = zip(kind.members.values(), of, _offsets(kind).values(), strict=True)
        members = [read(context, builder, k, t, _at(builder, block, at)) for k, t, at in parts]
        return context.make_tuple(builder, of, members)
    if isinstance(kind, Array):
        first = _word(builder, block, 0, ADDRESS)
        shape = [_word(builder, block, 1 + n, cgutils.intp_t) for n in range(kind.dimensions)]
        if kind.as_rows:
            return make_rows(builder, first, *shape)
        return make_array(context, builder, of, first, shape)
    if isinstance(kind, Record):
        return _word(builder, block, 0, context.get_value_type(of))
    model = context.data_model_manager[of]
    return model.from_data(builder, _word(builder, block, 0, model.get_data_type()))


def write(
    context: BaseContext, builder: ir.IRBuilder, of: types.Type, value: ir.Value, block: ir.Value
) -> None:
    """A result: nothing, a number, or a tuple of numbers."""
    if isinstance(of, types.BaseTuple):
        for place, member in enumerate(cgutils.unpack_tuple(builder, value)):
            write(context, builder, of[place], member, _at(builder, block, place * WORD))
    elif of != types.none:
        context.pack_value(builder, of, value, _at(builder, block, 0, context.get_data_type(of)))


@infer_getattr
class _Members(AttributeTemplate):
    key = _GroupType

    def generic_resolve(self, group: _GroupType, name: str) -> types.Type | None:
        return group.members.get(name)


@lower_getattr_generic(_GroupType)
def _member(
    context: BaseContext, builder: ir.IRBuilder, of: _GroupType, block: ir.Value, name: str
) -> ir.Value:
    member = _at(builder, block, of.offsets[name])
    return read(context, builder, of.group.members[name], of.members[name], member)


@lower_builtin(_CallbackType, _CallbackType, types.VarArg(types.Any))
def _call_back(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    callback, *numbers = values
    result = signature.return_type
    model = context.data_model_manager[types.int64 if result == types.none else result]
    room = on_stack(builder, model.get_data_type())
    passed = [
        _word(builder, callback, 1, ADDRESS),
        *(
            context.get_value_as_data(builder, *each)
            for each in zip(signature.args[1:], numbers, strict=True)
        ),
        builder.bitcast(room, ADDRESS),
    ]
    shape = ir.FunctionType(STATUS, [value.type for value in passed])
    function = _word(builder, callback, 0, shape.as_pointer())
    fail_if(context, builder, cgutils.is_null(builder, function))
    fail_if(context, builder, cgutils.is_not_null(builder, builder.call(function, passed)))
    if result == types.none:
        return context.get_dummy_value()
    return model.load_from_data_pointer(builder, room)
