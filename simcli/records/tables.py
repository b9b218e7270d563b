"""Joining tables of one row type."""

from collections.abc import Sequence

import numpy as np

from simcli.numerics.jit import Table, table


def joined(parts: Sequence[Table]) -> Table:
    """A new table with the rows of all parts, of which there must be at least one."""
    # Given where to write, NumPy skips a slow comparison of every field of every part.
    whole = table(parts[0].dtype, sum(map(len, parts)))
    np.concatenate(parts, out=whole)
    return whole
