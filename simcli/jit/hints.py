"""Hints that speed compiled code up and change no result. In plain Python they do nothing."""

from typing import TypeVar

from simcli.jit.rows import Rows

T = TypeVar("T")


def prefetch(rows: Rows[T], index: int) -> None:
    """Start loading a whole row that will be needed soon. Any index is safe."""


def prefetch_line(rows: Rows[T], index: int, line: int) -> None:
    """The same for only one cache line, counted in steps of 64 bytes from the row's start."""
