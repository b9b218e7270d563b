"""Marks for the functions that are compiled. Numba loads only if there is something to compile.

Kernels cannot allocate: the caller owns every buffer, and entry points return numbers or a tuple
of numbers. All of them also run as plain Python, with the same bits.

In a kernel, a `Rows` is an address and a length: it has `len`, iteration, slices without a step,
and indices from 0 up. A named tuple of tables is one address, however large: its members are read
by name, and it cannot be unpacked.
"""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from simcli.jit.calls import EntryPoint, in_a_hurry, is_compiling
from simcli.jit.fingerprint import KERNELS
from simcli.jit.signature import UNBOUND, Bound

__all__ = [
    "UNBOUND",
    "Bound",
    "EntryPoint",
    "entry_point",
    "in_a_hurry",
    "inlined",
    "is_compiling",
    "kernel",
    "outlined",
]

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Let compiled code call this function. Python callers get it unchanged."""
    KERNELS[function] = "maybe"
    return function


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """A kernel that is always merged into its caller: for small functions on hot paths."""
    KERNELS[function] = "always"
    return function


def outlined(function: Callable[P, R]) -> Callable[P, R]:
    """A kernel that never is: for large ones, which LLVM would optimise again in each caller."""
    KERNELS[function] = "never"
    return function


def entry_point(purpose: str) -> Callable[[Callable[P, R]], EntryPoint[P, R]]:
    """Run a function, with the kernels that it calls, as machine code.

    Its annotations are its signature. `purpose` completes "Compiling ...". The plain function stays
    available as `__wrapped__`.
    """
    return lambda function: EntryPoint(inlined(function), purpose)
