"""Typed tables. A row is declared once, as an annotated class, and its dtype follows from that.

    class Ball(Row):
        x: float
        id: Int32

    balls = table(Ball, 10)     # Rows[Ball], a NumPy structured array
    balls[3].x = 1.0            # a view of one row, whose fields mypy checks
    balls["x"]                  # a column

No instance of a row class is ever made: it is the type of the views, for mypy and the compiler.
"""

import operator
from collections.abc import Iterator
from typing import (
    Annotated,
    Any,
    ClassVar,
    Protocol,
    Self,
    TypeAlias,
    TypeVar,
    cast,
    get_args,
    get_type_hints,
    overload,
)

import numpy as np
from numpy.typing import ArrayLike, NDArray

Int32: TypeAlias = Annotated[int, "<i4"]
Int64: TypeAlias = Annotated[int, "<i8"]
UInt32: TypeAlias = Annotated[int, "<u4"]

Column: TypeAlias = NDArray[Any]
"""One field of every row. Its name is a string, so its type is beyond mypy."""

S = TypeVar("S", bound=np.generic)
Array2D: TypeAlias = Annotated[NDArray[S], 2]
"""As `Array2D[np.uint8]`. To an entry point, an `NDArray` has one dimension."""

T = TypeVar("T")
R = TypeVar("R", bound="Row")

_CACHE_LINE = 64


class Row:
    """Fields lie in the order of their declaration, a base class's first.

    A field is a `float`, an `Int32`, an `Int64`, a `UInt32`, or so many of one of those, as in
    `Annotated[Rows[float], 2]`.
    """

    dtype: ClassVar[np.dtype[np.void]]
    View: ClassVar[type[np.void]]
    """What one row of a table really is, outside compiled code."""

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        del hints["dtype"], hints["View"]
        if hidden := [name for name in hints if hasattr(np.void, name)]:
            raise TypeError(f"NumPy's own attributes would hide {hidden} of {cls.__name__}")
        # The fields of np.record and np.recarray take ten times as long to reach as these.
        members = {name: _field(name) for name in hints}
        home = {"__module__": cls.__module__, "__qualname__": f"{cls.__qualname__}.View"}
        cls.View = type("View", (np.void,), {**members, **home, "__slots__": ()})
        layout = np.dtype([(name, dtype_of(hint)) for name, hint in hints.items()], align=True)
        cls.dtype = np.dtype((cls.View, layout))


def _field(name: str) -> property:
    return property(operator.itemgetter(name), lambda row, value: row.__setitem__(name, value))


def dtype_of(hint: object) -> np.dtype[np.generic]:
    """Of a row class, or of a field's annotation."""
    if not get_args(hint):
        return np.dtype(cast(type[np.generic], hint))
    kind, detail = get_args(hint)
    return np.dtype((dtype_of(*get_args(kind)), detail) if isinstance(detail, int) else detail)


class Rows(Protocol[T]):
    """A one-dimensional NumPy array of rows, or of plain numbers. Kernels only index it."""

    @overload
    def __getitem__(self, key: int, /) -> T: ...
    @overload
    def __getitem__(self, key: str, /) -> Column: ...
    @overload
    def __getitem__(self, key: slice | Column, /) -> Self: ...
    @overload
    def __setitem__(self, key: int, value: T, /) -> None: ...
    @overload
    def __setitem__(self, key: str, value: ArrayLike, /) -> None: ...
    @overload
    def __setitem__(self, key: slice | Column, value: "Rows[T] | T", /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...
    def __array__(self) -> Column: ...
    def copy(self) -> Self: ...
    def tobytes(self) -> bytes: ...
    def take(self, indices: ArrayLike, /) -> Self: ...
    def compress(self, flags: ArrayLike, /) -> Self: ...
    @property
    def dtype(self) -> np.dtype[np.void]: ...


def table(row: type[R], count: int) -> Rows[R]:
    """Zeroed rows."""
    return cast("Rows[R]", zeroed(count, row.dtype))


def zeroed(count: int, dtype: np.dtype[np.generic]) -> Column:
    """`np.zeros`, which would first look at every field."""
    return np.ndarray(count, dtype, np.zeros(count * dtype.itemsize, np.uint8))


def aligned_table(row: type[R], count: int) -> Rows[R]:
    """Zeroed rows that start on a cache line, so that none lies across more lines than it must."""
    raw = np.zeros(count * row.dtype.itemsize + _CACHE_LINE, np.uint8)
    return cast("Rows[R]", np.ndarray(count, row.dtype, raw, -raw.ctypes.data % _CACHE_LINE))


def as_table(row: type[R], values: Column) -> Rows[R]:
    """The same bytes as rows, such as an array of n × 2 floats as n points."""
    flat = np.ascontiguousarray(values).reshape(-1)
    return cast("Rows[R]", flat.view(np.uint8).view(row.dtype))


def int32s(values: ArrayLike) -> Rows[Int32]:
    return cast("Rows[Int32]", np.ascontiguousarray(values, np.int32))


def int64s(values: ArrayLike) -> Rows[Int64]:
    return cast("Rows[Int64]", np.ascontiguousarray(values, np.int64))


def floats(values: ArrayLike) -> Rows[float]:
    return cast("Rows[float]", np.ascontiguousarray(values, np.float64))
