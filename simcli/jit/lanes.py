"""Arithmetic on several numbers at once, in the processor's vector registers.

A `Lanes` takes + − × ÷, `abs`, < and >, with another or with a float; a `Mask` takes & and |.
Each lane is rounded as a float would be, so the bits are the same at every vector width. In plain
Python these are NumPy arrays.
"""

from typing import Annotated, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from simcli.jit.rows import Int32, Row, Rows

LANES = 8

Lanes: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Quad: TypeAlias = tuple[Lanes, Lanes, Lanes, Lanes]

Four: TypeAlias = NDArray[np.float64]
"""The quad of one row, in one register. It takes + − × with another."""

Floats: TypeAlias = Annotated[Rows[float], LANES]
"""A field of a row, with a number for each lane."""
Indices: TypeAlias = Annotated[Rows[Int32], LANES]

R = TypeVar("R", bound=Row)


def load(field: Floats) -> Lanes:
    return np.array(field)


def store(field: Floats, values: Lanes) -> None:
    np.asarray(field)[:] = values


def where(mask: Mask, yes: Lanes | float, no: Lanes | float) -> Lanes:
    return np.where(mask, yes, no)


def maximum(one: Lanes, other: Lanes | float) -> Lanes:
    return where(one > other, one, other)


def minimum(one: Lanes, other: Lanes | float) -> Lanes:
    return where(one < other, one, other)


def sqrt(values: Lanes) -> Lanes:
    return np.sqrt(values)


def bits(mask: Mask) -> int:
    """Bit n is lane n."""
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def quad(row: type[Row], *names: str) -> int:
    """Where four floats that follow each other lie in a row, for `gather` and `scatter`."""
    every = row.dtype.fields
    fields = [every[name] for name in names] if every else []
    first = int(fields[0][1])
    if fields != [(np.dtype(np.float64), first + 8 * n) for n in range(4)]:
        raise TypeError(f"{names} are not four floats side by side in {row.__name__}")
    return first // 8


def gather(rows: Rows[R], indices: Indices, first: int) -> Quad:
    """A quad of each lane's row."""
    x, y, z, w = _words(rows)[np.asarray(indices), first : first + 4].T
    return x, y, z, w


def scatter(rows: Rows[R], indices: Indices, first: int, values: Quad) -> None:
    """The reverse. Of lanes that share a row, the last one counts."""
    _words(rows)[np.asarray(indices), first : first + 4] = np.transpose(values)


def four(x: float, y: float, z: float, w: float) -> Four:
    return np.array((x, y, z, w))


def fetch(rows: Rows[R], index: int, first: int) -> Four:
    return np.array(_words(rows)[index, first : first + 4])


def put(rows: Rows[R], index: int, first: int, values: Four) -> None:
    _words(rows)[index, first : first + 4] = values


def _words(rows: Rows[R]) -> Lanes:
    return np.asarray(rows).view(np.float64).reshape(len(rows), -1)
