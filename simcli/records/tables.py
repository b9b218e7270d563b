"""Making, lengthening and joining tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simcli.numerics.jit import Table, table

_CACHE_LINE = 64


def aligned_table(dtype: np.dtype[Any], rows: int) -> Table:
    """A zeroed table that starts on a cache line, so that no row lies across two."""
    raw = np.zeros(rows * dtype.itemsize + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start:][: rows * dtype.itemsize].view(dtype).view(np.recarray)


def longer(rows: Table, length: int) -> Table:
    """A copy with zeroed rows added, up to this length."""
    copy = table(rows.dtype, length)
    copy[: len(rows)] = rows
    return copy


def joined(parts: Sequence[Table]) -> Table:
    """A new table with the rows of all parts, of which there must be at least one."""
    # Given where to write, NumPy skips a slow comparison of every field of every part.
    whole = table(parts[0].dtype, sum(map(len, parts)))
    np.concatenate(parts, out=whole)
    return whole
