"""Marks for the functions that Numba compiles. Numba loads when the first entry point runs.

Kernels are compiled without reference counting, so handing them tuples of arrays is cheap. In
return they cannot allocate: the caller owns every buffer, and they return scalars or tuples of
scalars. All of them also run as plain Python, with the same bits.
"""

import functools
import logging
import os
import threading
from collections.abc import Callable
from typing import Any, ParamSpec, TypeAlias, TypeVar

import numpy as np

from simcli.numerics.cache import cache_folder

P = ParamSpec("P")
R = TypeVar("R")

Table: TypeAlias = Any
"""A record array: a row for each thing, with named fields."""
Row: TypeAlias = Any
"""One row of a Table. It is a view, so assigning to a field changes the table."""

_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_unregistered: list[tuple[Callable[..., Any], bool]] = []
_compiling = threading.RLock()
_log = logging.getLogger("simcli")


def table(dtype: np.dtype[Any], rows: int) -> Table:
    """A zeroed table whose fields are attributes, in compiled code and in plain Python."""
    return np.zeros(rows, dtype).view(np.recarray)


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Let compiled code call this function. Python callers get it unchanged."""
    _unregistered.append((function, False))
    return function


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """A kernel that is always merged into its caller: for small functions on hot paths."""
    _unregistered.append((function, True))
    return function


def entry_point(purpose: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Compile a function, with the kernels that it calls, when Python first calls it.

    Every call must pass the same types, by position. `purpose` completes "Compiling ...".
    The plain function stays available as `__wrapped__`, for work too small to load Numba for.
    """

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        machine_code: Callable[..., R] | None = None

        @functools.wraps(function)
        def call(*arguments: P.args, **keywords: P.kwargs) -> R:
            nonlocal machine_code
            if machine_code is None:
                machine_code = _compile(function, arguments, purpose)
            return machine_code(*arguments, **keywords)

        return call

    return decorate


def _compile(function: Callable[..., R], arguments: Any, purpose: str) -> Callable[..., R]:
    if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        return function

    import numba
    from filelock import FileLock
    from numba.extending import register_jitable

    with _compiling:
        while _unregistered:
            helper, inline = _unregistered.pop()
            register_jitable(forceinline=inline, **_OPTIONS)(helper)

        folder = cache_folder(function.__module__)
        # Numba reads the setting when a function is wrapped; the host program keeps its own.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
        finally:
            numba.config.CACHE_DIR = theirs

        # Under the lock, processes that start together compile once between them.
        with FileLock(folder / f"{function.__name__}.lock"):
            if not any(folder.glob(f"*/*.{function.__name__}-*.nbi")):
                _log.info("Compiling %s. This happens only once.", purpose)
            compiled.compile(tuple(numba.typeof(argument) for argument in arguments))
        compiled.disable_compile()
        result: Callable[..., R] = compiled
        return result
