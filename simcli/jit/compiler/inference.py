"""Numba's typing, with a memory. Left to itself it tries every overload of `+` anew at each `+`."""

import functools
import operator

from llvmlite import ir
from numba import types
from numba.core.base import BaseContext
from numba.core.typing import Context, Signature
from numba.extending import lower_builtin, models, register_model

from simcli.jit.compiler.rows import Types, Values


class Typing(Context):
    def __init__(self, usual: Context) -> None:
        self.__dict__.update(vars(usual))
        self.resolve_getattr = functools.cache(super().resolve_getattr)
        self._function_type = functools.cache(super().resolve_value_type)

    def load_additional_registries(self) -> None:
        """The usual context has loaded them."""

    def resolve_value_type(self, value: object) -> types.Type:
        return self._function_type(value) if callable(value) else super().resolve_value_type(value)

    def _lookup_global(self, value: object) -> types.Type | None:
        found = super()._lookup_global(value)
        return _builtin(found) if type(found) is types.Function else found


class _Builtin(types.Function):
    """`int`, `min` and `max` of numbers are lowered in place: Numba would compile each apart."""

    def get_call_type(
        self, context: Context, arguments: Types, keywords: dict[str, types.Type]
    ) -> Signature:
        key = self, tuple(arguments), tuple(dict(keywords).items())
        if key not in _signatures:
            in_place = None if keywords else self._in_place(context, arguments)
            _signatures[key] = in_place or super().get_call_type(context, arguments, keywords)
        return _signatures[key]

    def _in_place(self, context: Context, arguments: Types) -> Signature | None:
        numbers = tuple(map(types.unliteral, arguments))
        if not all(isinstance(number, types.Integer | types.Float) for number in numbers):
            return None
        if self.typing_key is int and len(numbers) == 1:
            result = numbers[0] if isinstance(numbers[0], types.Integer) else types.int64
        elif self.typing_key in (min, max) and len(numbers) > 1:
            result = context.unify_types(*numbers)
        else:
            return None
        self._impl_keys[numbers] = _Builtin, self.typing_key
        return result(*numbers)


register_model(_Builtin)(models.OpaqueModel)
_signatures: dict[object, Signature] = {}


@functools.cache
def _builtin(function: types.Function) -> _Builtin:
    return _Builtin(function.templates)


def _extreme(
    beats: object, context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    """As in Python, a later number wins only if it beats the best so far. `int` has but one."""
    of = signature.return_type
    best, *others = (
        context.cast(builder, *each, of) for each in zip(values, signature.args, strict=True)
    )
    for other in others:
        wins = context.get_function(beats, types.boolean(of, of))(builder, (other, best))
        best = builder.select(wins, other, best)
    return best


for _function, _beats in {min: operator.lt, max: operator.gt, int: None}.items():
    lower_builtin((_Builtin, _function), types.VarArg(types.Any))(
        functools.partial(_extreme, _beats)
    )
