"""All that decides an entry point's machine code, so that stale code is never found.

That is the kernels which it can reach, the values of the globals which they name, its signature
and the compiler. They are taken as Python loaded them, whatever the files say by now.
"""

import enum
import functools
import hashlib
import inspect
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Literal, NamedTuple

import numpy as np

from simcli.jit.signature import Signature

Inlining = Literal["always", "maybe", "never"]

KERNELS: dict[Callable[..., object], Inlining] = {}
"""Every marked function, and whether it is merged into its callers."""


class Reached(NamedTuple):
    """A kernel as an entry point finds it."""

    inline: Inlining
    code: CodeType
    constants: str


class Fingerprint:
    def __init__(self, function: Callable[..., object], signature: Signature) -> None:
        self.kernels: dict[FunctionType, Reached] = {}
        """Each comes after those that it calls, so the entry point is last."""
        self._numbers: dict[FunctionType, int] = {}
        self._calls: list[int] = []
        """Which kernel was meant at each mention, since two may have one name."""
        self._describe(function)
        self._facts: list[object] = [_compiler(), repr(signature), self._calls]
        self._facts += [(found.inline, found.constants) for found in self.kernels.values()]

    @functools.cached_property
    def of_bytecode(self) -> str:
        """Holds across edits to comments and to other functions, under one version of Python."""
        code = (_bytecode(kernel.__code__, kernel.__doc__) for kernel in self.kernels)
        return digest([*self._facts, sys.implementation.cache_tag, *code])

    @functools.cached_property
    def of_source(self) -> str:
        """Holds under every version of Python, for as long as the kernels' files are untouched."""
        files = dict.fromkeys(kernel.__globals__.get("__file__", "") for kernel in self.kernels)
        return digest([*self._facts, *map(_file_digest, files)])

    def _describe(self, value: object, names: frozenset[str] = frozenset()) -> str:
        """`names` are the attributes that may be asked of it."""
        if isinstance(value, FunctionType) and value in KERNELS:
            if value not in self._numbers:
                self._follow(value)
            self._calls.append(self._numbers[value])
        if isinstance(value, ModuleType):
            if value is np or value.__name__ in sys.stdlib_module_names:
                return value.__name__
            return self._describe_all(vars(value), names)
        if isinstance(value, tuple):
            return f"{self._describe(type(value))}{[self._describe(part) for part in value]}"
        if isinstance(value, np.ndarray | np.generic):
            return f"{value.dtype!r} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
        if isinstance(value, type) and issubclass(value, enum.Enum | tuple):
            return _members(value)
        if isinstance(value, int | float | str | bytes | slice | enum.Enum | np.dtype | None):
            return repr(value)
        # The compiler knows anything else by its name, if at all.
        named = value if hasattr(value, "__name__") else type(value)
        return f"{getattr(named, '__module__', '')} {getattr(named, '__name__', '')}"

    def _describe_all(self, scope: dict[str, object], names: frozenset[str]) -> str:
        found = sorted(scope.keys() & names)
        return str([(name, self._describe(scope[name], names - {name})) for name in found])

    def _follow(self, kernel: FunctionType) -> None:
        self._numbers[kernel] = len(self._numbers)
        enclosed = tuple(cell.cell_contents for cell in kernel.__closure__ or ())
        defaults = kernel.__defaults__, tuple((kernel.__kwdefaults__ or {}).items())
        constants = self._describe((enclosed, defaults))
        constants += self._describe_all(kernel.__globals__, _names(kernel.__code__))
        self.kernels[kernel] = Reached(KERNELS[kernel], kernel.__code__, constants)


def digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(ascii(list(parts)).encode()).hexdigest()


@functools.cache
def _members(of: type) -> str:
    """Of an enumeration or a named tuple."""
    return str(
        [of, *(getattr(of, name, "") for name in ("__members__", "_fields", "_field_defaults"))]
    )


def _names(code: CodeType) -> frozenset[str]:
    """Of globals and of attributes: to tell them apart would take longer than it saves."""
    return frozenset(code.co_names).union(*map(_names, filter(inspect.iscode, code.co_consts)))


def _bytecode(code: CodeType, docstring: str | None) -> object:
    constants = [
        _bytecode(value, None) if inspect.iscode(value) else value != docstring and repr(value)
        for value in code.co_consts
    ]
    variables = code.co_argcount, code.co_varnames, code.co_names, code.co_freevars
    return code.co_code, code.co_exceptiontable, constants, variables


@functools.cache
def _compiler() -> str:
    here = Path(__file__).parent
    files = [*sorted(here.glob("compiler/*.py")), here / "machine.py", here / "signature.py"]
    return digest(map(_file_digest, files))


def _file_digest(path: str | Path) -> str:
    try:
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    except OSError:
        return ""
