"""Hints that speed compiled code up and change no result. In plain Python they do nothing."""

from typing import TypeVar

from simcli.jit.rows import Rows

T = TypeVar("T")


def prefetch(rows: Rows[T], index: int) -> None:
    """Start loading a whole row that will be needed soon. Any index is safe."""


def prefetch_head(rows: Rows[T], index: int) -> None:
    """The same for only the first 64 bytes of the row."""
