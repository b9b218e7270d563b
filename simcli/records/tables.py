"""Lengthening, joining and copying tables."""

from collections.abc import Sequence
from typing import TypeVar, cast

import numpy as np

from simcli.jit.rows import Column, Row, Rows, as_table, zeroed

T = TypeVar("T")
R = TypeVar("R", bound=Row)


def longer(rows: Rows[T], length: int) -> Rows[T]:
    """A copy with zeroed rows added, up to this length."""
    # Unlike `zeros_like`, this takes no memory for rows until they are written.
    copy = zeroed(length, rows.dtype)
    if len(rows):
        copy[: len(rows)] = rows
    return cast("Rows[T]", copy)


def grown(rows: Rows[T], least: int) -> Rows[T]:
    """The table if it has this many rows, or else a copy with twice as many."""
    return rows if len(rows) >= least else longer(rows, 2 * least)


def joined(parts: Sequence[Rows[T]]) -> Rows[T]:
    """A new table with the rows of all parts, of which there must be at least one."""
    # Given where to write, NumPy skips a slow comparison of every field of every part.
    whole = zeroed(sum(map(len, parts)), parts[0].dtype)
    np.concatenate(parts, out=whole)
    return cast("Rows[T]", whole)


def first_rows(rows: Rows[T], count: int) -> Rows[T]:
    """A copy. NumPy's `take` moves whole rows, where its `copy` goes field by field."""
    return rows.take(np.arange(count))


def copied(row: type[R], rows: Rows[T], which: Column | slice) -> Rows[R]:
    """Some rows of a table, cut down to the fields of their class or of one of its bases."""
    # As bytes: NumPy copies records field by field, several times more slowly.
    raw = np.asarray(rows).view(np.uint8).reshape(-1, rows.dtype.itemsize)
    part = raw[which, : row.dtype.itemsize]
    return as_table(row, part.copy() if isinstance(which, slice) else part)
