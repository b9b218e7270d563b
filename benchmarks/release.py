"""Nothing that release 0.1.0 measured may take more than 5% longer now. Not on Windows.

The two versions take turns, and each one's least processor time counts: whatever else the machine
is doing can only add to it.
"""

import subprocess
from collections.abc import Iterator

from benchmarks import release_work
from benchmarks.harness import Row, at_most, compile_bytecode, python, settings

_BOUND = 1.05
_SECONDS = 3
"""For the turns at one piece of work. It is five times that while the ratio is near the bound."""
_TURNS_WHEN_CLOSE = 6


def rows() -> Iterator[Row]:
    compile_bytecode()
    command = python("-P", release_work.__file__)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with command.start(**pipes) as now, command.in_release().start(**pipes) as then:
        for name in release_work.WORK:
            yield _row(name, now, then)


def _row(name: str, *workers: subprocess.Popen[str]) -> Row:
    turns: list[list[float]] = []
    while len(turns) < 2 or not _are_enough(turns):
        turns.append([_turn(worker, name) for worker in workers])
    ours, theirs = _least(turns)
    notes = f"{ours * 1e3:,.0f} ms against {theirs * 1e3:,.0f} ms, the least of {len(turns)} turns"
    return Row(f"{name}, against 0.1.0", ours / theirs, at_most(_BOUND), notes)


def _turn(worker: subprocess.Popen[str], name: str) -> float:
    print(name, file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def _least(turns: list[list[float]]) -> list[float]:
    return [min(side) for side in zip(*turns, strict=True)]


def _are_enough(turns: list[list[float]]) -> bool:
    """The first turn does not count, since it may have had kernels to compile."""
    if settings.runs:
        return len(turns) > settings.runs
    ours, theirs = _least(turns)
    spent = sum(map(sum, turns[1:]))
    if ours / theirs > _BOUND - 0.05:
        return spent > 5 * _SECONDS and len(turns) >= _TURNS_WHEN_CLOSE
    return spent > _SECONDS
