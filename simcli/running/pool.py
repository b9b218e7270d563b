"""A pool of warm worker processes that can be timed out, may die, and never outlive their parent.

The standard pools cannot end one task, give up altogether when a worker dies, import the caller's
`__main__`, and cannot start inside a daemon such as a Dask worker. These are plain subprocesses.
"""

import contextlib
import logging
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any, Generic, Self, TypeVar

from simcli.running.pool_worker import Report, receive, send

T = TypeVar("T")
R = TypeVar("R")

ATTEMPTS = 2
"""A task whose worker dies gets one more, so a task that kills workers cannot do so for ever."""

_PROGRAM = "from simcli.running.pool_worker import serve; serve()"
_POLL_SECONDS = 0.05
_MOST_NOTICES = 100
_log = logging.getLogger("simcli")


@dataclass(frozen=True)
class Lost:
    """Stands for the result of a task that timed out, or whose worker died at every attempt."""

    reason: str


DIED = Lost("its worker died, and so did the next; it may have run out of memory")


class _Worker:
    """One process, the task that it holds, and the clock on that task."""

    def __init__(self, function: bytes, reports: "queue.SimpleQueue[Any]") -> None:
        self.task: Any = None
        self.attempt = 0
        self._spent = 0.0
        self._since: float | None = None
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={
                "OPENBLAS_NUM_THREADS": "1",
                **os.environ,
                "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
            },
            # Out of the terminal's group, so that Ctrl-C reaches the parent alone.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin and self._process.stdout
        self._orders = self._process.stdin
        listening = (self._process.stdout, reports)
        threading.Thread(target=self._listen, args=listening, daemon=True).start()
        self._send(function)

    def give(self, task: Any, attempt: int) -> None:
        self.task, self.attempt = task, attempt
        self._spent, self._since = 0.0, None
        self._send(pickle.dumps(task))

    def set_clock(self, running: bool, now: float) -> None:
        self._spent, self._since = self.seconds(now), now if running else None

    def seconds(self, now: float) -> float:
        return self._spent + (0.0 if self._since is None else now - self._since)

    def kill(self) -> None:
        self._process.kill()
        with contextlib.suppress(OSError):
            self._orders.close()
        self._process.wait()

    def _send(self, message: bytes) -> None:
        with contextlib.suppress(OSError):  # It is dead, which the listener reports.
            send(self._orders, message)

    def _listen(self, stream: IO[bytes], reports: "queue.SimpleQueue[Any]") -> None:
        with stream:
            while (message := receive(stream)) is not None:
                reports.put((self, time.monotonic(), message))
        reports.put((self, time.monotonic(), pickle.dumps((Report.DIED, None))))


class Pool(Generic[T, R]):
    """Calls `function` on tasks in up to `jobs` processes, which start as they are needed.

    The function is pickled once for each worker, so a `functools.partial` can carry what all tasks
    share. `timeout` bounds a task in seconds, not counting the worker's start or any compiling.
    What workers log reaches this process's logger, each message once.
    """

    def __init__(self, function: Callable[[T], R], jobs: int, timeout: float | None = None) -> None:
        self._function = pickle.dumps((function, timeout is not None))
        self._jobs = jobs
        self._timeout = timeout
        self._reports: queue.SimpleQueue[tuple[_Worker, float, bytes]] = queue.SimpleQueue()
        self._idle: list[_Worker] = []
        self._busy: list[_Worker] = []
        self._notices: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End every worker at once, whatever it is doing."""
        for worker in self._busy + self._idle:
            self._discard(worker)

    def map(
        self, tasks: Iterable[T], while_waiting: Callable[[], None] = lambda: None
    ) -> Iterator[tuple[T, R | Lost]]:
        """Yield each task with its result, as they finish. Tasks are taken only as needed.

        An exception from the function is raised here. `while_waiting` may raise to give up.
        """
        waiting = iter(tasks)
        self._hand_out(waiting)
        while self._busy:
            finished = self._next_finished()
            # Before the caller's turn, so that no worker waits on what the caller does.
            self._hand_out(waiting)
            if finished is None:
                while_waiting()
            else:
                yield finished

    def _hand_out(self, waiting: Iterator[T]) -> None:
        if len(self._busy) < self._jobs:
            for task in waiting:
                self._start(task, attempt=1)
                if len(self._busy) == self._jobs:
                    break

    def _start(self, task: T, attempt: int) -> None:
        fresh = attempt > 1 or not self._idle
        worker = _Worker(self._function, self._reports) if fresh else self._idle.pop()
        self._busy.append(worker)
        worker.give(task, attempt)

    def _discard(self, worker: _Worker) -> None:
        worker.kill()
        (self._busy if worker in self._busy else self._idle).remove(worker)

    def _next_finished(self) -> tuple[T, R | Lost] | None:
        if timed_out := self._end_overdue():
            return timed_out
        try:
            worker, when, message = self._reports.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            return None
        report, content = pickle.loads(message)
        if report is Report.LOG:
            self._pass_on(*content)
        elif report is Report.DIED:
            return self._replace(worker)
        elif worker not in self._busy:
            pass  # It timed out while this was on its way.
        elif report is Report.CLOCK:
            worker.set_clock(content, when)
        elif report is Report.ERROR:
            self._discard(worker)
            error, trace = content
            raise error from RuntimeError(f"in a worker:\n{trace}")
        else:
            self._busy.remove(worker)
            self._idle.append(worker)
            return worker.task, content
        return None

    def _end_overdue(self) -> tuple[T, Lost] | None:
        # A report that is still unread may be the result, or may stop a clock.
        if self._timeout is None or not self._reports.empty():
            return None
        for worker in self._busy:
            if worker.seconds(time.monotonic()) > self._timeout:
                self._discard(worker)
                return worker.task, Lost(f"timed out after {self._timeout:g} s")
        return None

    def _replace(self, worker: _Worker) -> tuple[T, Lost] | None:
        if worker in self._idle:
            self._discard(worker)
        elif worker in self._busy:
            self._discard(worker)
            if worker.attempt == ATTEMPTS:
                return worker.task, DIED
            self._start(worker.task, worker.attempt + 1)
        return None

    def _pass_on(self, level: int, text: str) -> None:
        if text not in self._notices and len(self._notices) < _MOST_NOTICES:
            self._notices.add(text)
            _log.log(level, "%s", text)
