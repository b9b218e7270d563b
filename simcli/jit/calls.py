"""Calling an entry point from Python: through ctypes, which releases the GIL."""

import ctypes
import functools
import os
import struct
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Concatenate, Generic, ParamSpec, TypeVar, cast

import numpy as np

from simcli.jit.signature import Bound, Callback, Group, Kind, Signature, signature_of

if TYPE_CHECKING:
    from simcli.jit.supply import Supply

P = ParamSpec("P")
Q = ParamSpec("Q")
R = TypeVar("R")
T = TypeVar("T")

_C_TYPES: dict[type | None, type] = {
    float: ctypes.c_double,
    int: ctypes.c_int64,
    bool: ctypes.c_bool,
    None: ctypes.c_void_p,
}
_COMPILER_THREAD = "simcli-compiler"
_hurry = threading.Event()


def is_compiling() -> bool:
    """Is an entry point being compiled, or waited for while another process compiles it?"""
    return any(thread.name == _COMPILER_THREAD for thread in threading.enumerate())


@contextmanager
def in_a_hurry() -> Iterator[None]:
    """For the tidying up after Ctrl-C, which must not queue behind a compile that it broke off.

    If one is under way, a call that lacks its code raises RuntimeError, on whichever thread.
    """
    if is_compiling():
        _hurry.set()
    try:
        yield
    finally:
        _hurry.clear()


class EntryPoint(Generic[P, R]):
    """A function that runs as machine code. Arguments are given by position."""

    __wrapped__: Callable[P, R]
    __qualname__: str

    def __init__(self, function: Callable[P, R], purpose: str) -> None:
        functools.update_wrapper(self, function)
        self._purpose, self._has_looked = purpose, False
        self._runner: Callable[..., R] | None = None

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> R:
        return (self._runner or self.load())(*arguments, **keywords)

    def bound(self: "EntryPoint[Concatenate[T, Q], R]", first: T) -> Bound[Q, R]:
        """With a first argument that is checked and packed once, and kept alive."""
        return _BoundEntryPoint(self, first)

    def is_at_hand(self) -> bool:
        """Whether a call would run as machine code without waiting for the compiler."""
        if self._runner is None and not _is_plain() and not self._has_looked:
            self._has_looked = True
            if code := (supply := self.supply()).find():
                self._runner = _MachineCode(self.__qualname__, supply.signature, code)
        return isinstance(self._runner, _MachineCode)

    def load(self) -> Callable[..., R]:
        """What runs the calls, compiled now if it has to be."""
        if self._runner is None:
            if _is_plain():
                self._runner = self.__wrapped__
            else:
                supply = self.supply()
                code = supply.find() or _in_background(supply.make)
                self._runner = _MachineCode(self.__qualname__, supply.signature, code)
        return self._runner

    def supply(self) -> "Supply":
        from simcli.jit.supply import Supply

        return Supply(self.__wrapped__, signature_of(self.__wrapped__), self._purpose)

    def __reduce__(self) -> str:
        return self.__qualname__


def _is_plain() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


def _in_background(make: Callable[[], bytes]) -> bytes:
    """A thread that waits hears Ctrl-C at once. One that is inside LLVM would not for seconds."""
    from concurrent.futures import Future, wait

    code: Future[bytes] = Future()

    def work() -> None:
        try:
            code.set_result(make())
        except BaseException as error:
            code.set_exception(error)

    if not _hurry.is_set():
        # An executor would hold up the exit until its thread had finished.
        threading.Thread(target=work, name=_COMPILER_THREAD, daemon=True).start()
    while not code.done():
        if _hurry.is_set():
            raise RuntimeError("there is no time to compile")
        wait([code], timeout=0.1)  # On Windows, Ctrl-C does not end a wait.
    return code.result()


class _MachineCode(Generic[R]):
    def __init__(self, name: str, signature: Signature, code: bytes) -> None:
        from simcli.jit.machine import load

        self.name, self.signature, self.address = name, signature, load(code)
        passed = signature.by_value()
        c_types = [_C_TYPES[number] for number in (*passed, None)]
        self._function = ctypes.CFUNCTYPE(ctypes.c_int32, *c_types)(self.address)
        self._blocks = [
            (place, _packer(f"{name}: {parameter}", kind))
            for place, (parameter, kind) in enumerate(signature.parameters.items())
            if passed[place] is None
        ]
        (_, self.pack_first), *others = self._blocks
        self.with_first_packed: Callable[..., R] = (
            functools.partial(self._pack_and_run, others) if others else self._run
        )
        result = signature.result
        layout = struct.Struct("=" + (result.format if result else ""))
        self._room, self._unpack = ctypes.c_char * layout.size, layout.unpack
        self._make = getattr(result.of, "_make", tuple) if isinstance(result, Group) else None

    def __call__(self, *arguments: object) -> R:
        return self._pack_and_run(self._blocks, *arguments)

    def _pack_and_run(
        self, blocks: list[tuple[int, Callable[[object], bytes]]], *arguments: object
    ) -> R:
        packed = list(arguments)
        for place, pack in blocks:
            if place < len(packed):
                packed[place] = pack(packed[place])
        return self._run(*packed)

    def _run(self, *packed: object) -> R:
        # ctypes lets surplus arguments pass, and one of them would be taken for the result.
        if len(packed) != len(self.signature.parameters):
            raise TypeError(f"{self.name} takes {', '.join(self.signature.parameters)}")
        room = self._room()
        try:
            if self._function(*packed, room):
                raise RuntimeError(f"{self.name} raised. NUMBA_DISABLE_JIT=1 shows where.")
        except ctypes.ArgumentError as error:
            raise TypeError(f"{self.name}: {error}") from None
        values = self._unpack(room)
        result: R = self._make(values) if self._make else values[0] if values else None  # type: ignore[assignment]
        return result


def _packer(label: str, kind: Kind) -> Callable[[object], bytes]:
    to_bytes = struct.Struct("=" + kind.format).pack

    def pack(value: object) -> bytes:
        words: list[object] = []
        try:
            kind.pack(value, words)
            return to_bytes(*words)
        except (TypeError, struct.error) as error:
            raise TypeError(f"{label}: {error}") from None

    return pack


class _BoundEntryPoint(Bound[P, R]):
    def __init__(self, entry: EntryPoint[..., R], first: object) -> None:
        self._entry, self._first = entry, first
        self._run: Callable[..., R] | None = None
        self._blocks: list[bytes] = []
        """The first is the one in use. There are more only if threads packed at once."""

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> R:
        return (self._run or self._bind())(*arguments, **keywords)

    def addresses(self, expected: Callback) -> tuple[int, int]:
        if self._run is None:
            self._bind()
        code = cast("_MachineCode[R]", self._entry.load())
        _, *others = code.signature.parameters.values()
        if Callback(others, code.signature.result) != expected:
            raise TypeError(f"{code.name} does not fit {expected}")
        return code.address, np.frombuffer(self._blocks[0], np.uint8).ctypes.data

    def _bind(self) -> Callable[..., R]:
        runner, first = self._entry.load(), self._first
        if isinstance(runner, _MachineCode):
            self._blocks.append(runner.pack_first(first))
            runner, first = runner.with_first_packed, self._blocks[0]
        self._run = functools.partial(runner, first)
        return self._run

    def __reduce__(self) -> tuple[object, ...]:
        return _BoundEntryPoint, (self._entry, self._first)
