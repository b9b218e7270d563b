"""Comparing two processes on a machine whose speed drifts, by having them work at the same time.

They share one core, so the system lets them take turns every few milliseconds, and whatever slows
the machine slows both. Each reports its own processor time. A worker answers each line of its input
with a line: that time, and perhaps a digest of what it computed.
"""

import contextlib
import os
import subprocess
from collections.abc import Callable, Iterator

from benchmarks.harness import Command, settings

Times = list[float]


@contextlib.contextmanager
def side_by_side(*commands: Command) -> Iterator[Callable[[str], Times]]:
    """Gives the function that has all do one turn of the work that it names."""

    def turn(work: str) -> Times:
        for worker in workers:
            print(work, file=worker.stdin, flush=True)
        answers = [worker.stdout.readline().split() for worker in workers]
        if not all(answers):
            raise RuntimeError("a worker has failed")
        if len(digests := {tuple(digest) for _, *digest in answers}) > 1:
            raise RuntimeError(f"the digests differ: {digests}")
        return [float(time) for time, *_ in answers]

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with contextlib.ExitStack() as stack:
        workers = [stack.enter_context(command.start(**pipes)) for command in commands]
        if hasattr(os, "sched_setaffinity"):
            for worker in workers:
                os.sched_setaffinity(worker.pid, {max(os.sched_getaffinity(0))})
        yield turn


def typical(turns: list[Times]) -> Times:
    """The turn with the median ratio."""
    return sorted(turns, key=lambda times: times[0] / times[1])[len(turns) // 2]


def paired(one: Command, other: Command, runs: int = 9) -> Times:
    with side_by_side(one, other) as turn:
        turn("")  # It may have to compile.
        return typical([turn("") for _ in range(settings.runs or runs)])
