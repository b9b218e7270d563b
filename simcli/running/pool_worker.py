"""The program that each process of a Pool runs, and the messages between the two.

Its standard input brings the function, with whether it is timed, and then one task at a time. Its
standard output takes reports back. The input closes when the parent ends, however it ends, and the
worker goes with it.
"""

import enum
import logging
import os
import pickle
import queue
import threading
import time
import traceback
from typing import IO, Any

_LENGTH_BYTES = 8
_COMPILE_POLL_SECONDS = 0.02


class Report(enum.Enum):
    CLOCK = enum.auto()
    """Whether the time from now on counts against the task."""
    LOG = enum.auto()
    RESULT = enum.auto()
    ERROR = enum.auto()
    DIED = enum.auto()


def send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(_LENGTH_BYTES))
    stream.write(message)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes | None:
    """The next message, or None once the other side is gone."""
    header = stream.read(_LENGTH_BYTES)
    if len(header) < _LENGTH_BYTES:
        return None
    length = int.from_bytes(header)
    message = stream.read(length)
    return message if len(message) == length else None


class _Parent(logging.Handler):
    """The worker's end of both pipes."""

    def __init__(self) -> None:
        super().__init__()
        self.orders: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._sending = threading.Lock()
        # Move the pipes aside, so that nothing a task reads or prints can touch them.
        orders, self._reports = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        threading.Thread(target=self._listen, args=(orders,), daemon=True).start()

    def tell(self, report: Report, content: Any) -> None:
        message = pickle.dumps((report, content))
        try:
            with self._sending:
                send(self._reports, message)
        except OSError:
            os._exit(1)

    def emit(self, record: logging.LogRecord) -> None:
        self.tell(Report.LOG, (record.levelno, record.getMessage()))

    def _listen(self, orders: IO[bytes]) -> None:
        while (message := receive(orders)) is not None:
            self.orders.put(message)
        os._exit(1)


def _pause_for_compiles(parent: _Parent) -> None:
    from simcli.jit.marks import is_compiling

    was_compiling = False
    while True:
        time.sleep(_COMPILE_POLL_SECONDS)
        if is_compiling() != was_compiling:
            was_compiling = not was_compiling
            parent.tell(Report.CLOCK, not was_compiling)


def serve() -> None:
    parent = _Parent()
    logger = logging.getLogger("simcli")
    logger.addHandler(parent)
    logger.setLevel(logging.INFO)
    try:
        function, is_timed = pickle.loads(parent.orders.get())
        if is_timed:
            threading.Thread(target=_pause_for_compiles, args=(parent,), daemon=True).start()
        while True:
            task = pickle.loads(parent.orders.get())
            if is_timed:
                parent.tell(Report.CLOCK, True)
            parent.tell(Report.RESULT, function(task))
    except Exception as error:
        parent.tell(Report.ERROR, (error, traceback.format_exc()))
