"""Keeping Ctrl-C from landing in the middle of a write."""

import importlib
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

Handler = Callable[[int, FrameType | None], object]

# What `signal` wraps. Its wrappers try each handler as an enum, which takes a third of a step.
_signal = importlib.import_module("_signal")


class Interrupts:
    """While it is entered, the program's own handlers for SIGINT and SIGTERM can be held back."""

    def __init__(self) -> None:
        self._handlers: dict[int, Handler] = {}
        self._holding = False
        self._waiting: int | None = None
        self._raised = False

    def __enter__(self) -> "Interrupts":
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                if callable(handler := _signal.getsignal(number)):
                    self._handlers[number] = handler
                    _signal.signal(number, self._receive)
        return self

    def __exit__(self, *exception: object) -> None:
        for number, handler in self._handlers.items():
            _signal.signal(number, handler)

    @contextmanager
    def held(self) -> Iterator[None]:
        """A signal that arrives within the block takes effect at its end."""
        self._holding = True
        try:
            yield
        finally:
            self._holding = False
        self.deliver()

    def deliver(self) -> None:
        """Act on a signal that was held back, or whose exception was lost.

        Python drops an exception that is raised in a finalizer or in a callback from C, and a
        compiler runs many of those.
        """
        if self._waiting is not None:
            number, self._waiting = self._waiting, None
            self._handle(number, None)
        if self._raised:
            raise KeyboardInterrupt

    def acknowledge(self) -> None:
        """The interrupt has been heard: do not raise it again."""
        self._raised, self._waiting = False, None

    def _receive(self, number: int, frame: FrameType | None) -> None:
        if self._holding:
            self._waiting = number
        else:
            self._handle(number, frame)

    def _handle(self, number: int, frame: FrameType | None) -> None:
        try:
            self._handlers[number](number, frame)
        except KeyboardInterrupt:
            self._raised = True
            raise


class DeferredInterrupt:
    """Ctrl-C in the block calls `notify`, and takes effect at its end. A second does at once."""

    def __init__(self, notify: Callable[[], None]) -> None:
        self._notify = notify
        self._handler: Handler | None = None
        self._is_heard = False

    def __enter__(self) -> None:
        handler = _signal.getsignal(signal.SIGINT)
        if callable(handler) and threading.get_ident() == threading.main_thread().ident:
            self._handler = handler
            _signal.signal(signal.SIGINT, self._receive)

    def __exit__(self, *exception: object) -> None:
        if self._handler:
            _signal.signal(signal.SIGINT, self._handler)
            if self._is_heard:
                self._handler(signal.SIGINT, None)

    def _receive(self, number: int, frame: FrameType | None) -> None:
        self._is_heard = not self._is_heard
        self._notify()
        if self._handler and not self._is_heard:
            self._handler(number, frame)
