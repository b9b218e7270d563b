"""What an entry point takes and gives, as its annotations say, and how that lies in memory.

An argument is packed into a block of 64-bit words: a number takes one, an array its address and
its shape, and a tuple its members one after another. Machine code trusts a block, so packing
checks all that it would trust.
"""

import ctypes
import functools
import inspect
import struct
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import (
    Annotated,
    Generic,
    Never,
    ParamSpec,
    TypeAlias,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np
from numpy.typing import NDArray

from simcli.jit.rows import Row, Rows, dtype_of

P = ParamSpec("P")
R = TypeVar("R", covariant=True)

WORD = 8
_CONTIGUOUS_AND_ALIGNED = 0x0101
"""NPY_ARRAY_C_CONTIGUOUS and NPY_ARRAY_ALIGNED."""
_ARRAY_DATA = object.__basicsize__
_ROW_DATA = _ARRAY_DATA + ctypes.sizeof(ctypes.c_ssize_t)
"""Where a PyArrayObject and a PyVoidScalarObject keep the address of their data. To read it there
costs a fifth of `array.ctypes.data`."""
_word_at = ctypes.c_size_t.from_address


class Bound(Generic[P, R]):
    """An entry point with its first argument, which Python and kernels alike can call."""

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> R:
        raise RuntimeError("UNBOUND was called")

    def addresses(self, expected: "Callback") -> tuple[int, int]:
        """Of the machine code and of the first argument's block."""
        return 0, 0

    def __reduce__(self) -> str | tuple[object, ...]:
        return "UNBOUND"


UNBOUND: Bound[..., Never] = Bound()
"""Fills a `Bound` field that is never called."""


@dataclass
class Number:
    of: type

    @property
    def format(self) -> str:
        return {float: "d", int: "q", bool: "?7x"}[self.of]

    def pack(self, value: object, words: list[object]) -> None:
        words.append(value)


@functools.cache
def _spelt(dtype: np.dtype[np.generic]) -> str:
    """All of its layout, for fingerprints. NumPy's own `repr` takes many times as long."""
    base = dtype.base
    fields = [f"{name}@{at[1]}:{_spelt(at[0])}" for name, at in (base.fields or {}).items()]
    return f"{base.str}{dtype.shape}{fields}"


@dataclass
class Array:
    """With `as_rows` it is a `Rows`, and otherwise a NumPy array in kernels too."""

    dtype: np.dtype[np.generic]
    dimensions: int = 1
    as_rows: bool = False

    def __post_init__(self) -> None:
        self.format = "Q" + "q" * self.dimensions
        self._accepted = self.dtype
        """The last dtype that was found equal: it takes microseconds to compare two."""

    def __repr__(self) -> str:
        return f"Array({_spelt(self.dtype)}, {self.dimensions}, {self.as_rows})"

    def pack(self, array: object, words: list[object]) -> None:
        if not isinstance(array, np.ndarray):
            raise TypeError(f"expected an array, not {type(array).__name__}")
        if array.dtype is not self._accepted:
            if array.dtype != self.dtype:
                raise TypeError(f"expected an array of {self.dtype}, not of {array.dtype}")
            self._accepted = array.dtype
        if array.ndim != self.dimensions:
            annotation = "Array2D" if self.dimensions == 2 else "not Array2D"
            raise TypeError(f"has the shape {array.shape}, but its annotation is {annotation}")
        if ~array.flags.num & _CONTIGUOUS_AND_ALIGNED:
            raise TypeError("expected a contiguous and aligned array")
        words.append(_word_at(id(array) + _ARRAY_DATA).value)
        words += array.shape


@dataclass
class Record:
    """One row of a table."""

    dtype: np.dtype[np.generic]
    format = "Q"

    def __repr__(self) -> str:
        return f"Record({_spelt(self.dtype)})"

    def pack(self, value: object, words: list[object]) -> None:
        if not isinstance(value, np.void) or value.dtype != self.dtype:
            raise TypeError(f"expected a row of {self.dtype}")
        words.append(_word_at(id(value) + _ROW_DATA).value)


@dataclass
class Group:
    """A tuple, named or not."""

    of: type
    members: dict[str, "Kind"]

    @property
    def format(self) -> str:
        return "".join(member.format for member in self.members.values())

    def pack(self, value: object, words: list[object]) -> None:
        if not (isinstance(value, tuple) and isinstance(value, self.of)):
            raise TypeError(f"expected {self.of.__name__}, not {type(value).__name__}")
        for (name, member), part in zip(self.members.items(), value, strict=True):
            try:
                member.pack(part, words)
            except TypeError as error:
                raise TypeError(f"{name}: {error}") from None


@dataclass
class Callback:
    """A `Bound`."""

    parameters: list["Kind"]
    result: "Kind | None"
    format = "QQ"

    def pack(self, value: object, words: list[object]) -> None:
        if not isinstance(value, Bound):
            raise TypeError(f"expected a Bound, not {type(value).__name__}")
        words += value.addresses(self)


Kind: TypeAlias = Number | Array | Record | Group | Callback


@dataclass
class Signature:
    """Machine code takes an argument for each parameter, and last a block for the result.

    A number is passed as it is, and all else as the address of its block. So is a number in the
    first place, so that any entry point can be bound. The code returns 0 unless a kernel raised.
    """

    parameters: dict[str, Kind]
    result: Kind | None

    def __post_init__(self) -> None:
        if not self.parameters:
            raise TypeError("an entry point takes at least one argument")

    def by_value(self) -> list[type | None]:
        """For each parameter, the type of the number that is passed, or None for a block."""
        kinds = enumerate(self.parameters.values())
        return [kind.of if place and isinstance(kind, Number) else None for place, kind in kinds]


def size_of(kind: Kind) -> int:
    return struct.calcsize("=" + kind.format)


def signature_of(function: Callable[..., object]) -> Signature:
    hints = get_type_hints(function, include_extras=True)
    parameters = {name: _kind(hints[name]) for name in inspect.signature(function).parameters}
    return Signature(parameters, _result(hints["return"]))


def _result(hint: object) -> Kind | None:
    return None if hint in (None, type(None)) else _kind(hint)


def _kind(hint: object) -> Kind:
    origin, details = get_origin(hint), get_args(hint)
    if origin is Annotated:
        kind = _kind(details[0])
        return replace(kind, dimensions=details[1]) if isinstance(kind, Array) else kind
    if origin is Rows:
        return Array(dtype_of(details[0]), as_rows=True)
    if origin is NDArray:  # Since NumPy 2.5 it is an alias that keeps its name.
        return Array(np.dtype(*details))
    if origin is np.ndarray:
        return Array(np.dtype(*get_args(details[1])))
    if origin is Bound:
        return Callback([_kind(parameter) for parameter in details[0]], _result(details[1]))
    if origin is tuple:
        return Group(tuple, {str(place): _kind(member) for place, member in enumerate(details)})
    if isinstance(hint, type):
        if issubclass(hint, Row):
            return Record(hint.dtype)
        if issubclass(hint, tuple):
            members = get_type_hints(hint, include_extras=True)
            return Group(hint, {name: _kind(member) for name, member in members.items()})
        for number in (bool, int, float):
            if issubclass(hint, number):
                return Number(number)
    raise TypeError(f"an entry point can neither take nor give {hint}")
