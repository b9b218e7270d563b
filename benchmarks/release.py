"""Nothing that release 0.1.0 measured may take more than 5% longer now. Not on Windows."""

from collections.abc import Callable, Iterator

from benchmarks import release_work
from benchmarks.harness import Row, at_most, compile_bytecode, python, settings
from benchmarks.pairing import Times, side_by_side, typical

_BOUND = 1.05
_SECONDS = 3
"""For the turns at one piece of work. It is three times that while the ratio is near the bound."""


def rows() -> Iterator[Row]:
    compile_bytecode()
    command = python("-P", release_work.__file__)
    with side_by_side(command, command.in_release()) as turn:
        for name in release_work.WORK:
            yield _row(name, turn)


def _row(name: str, turn: Callable[[str], Times]) -> Row:
    turn(name)  # It may have to compile.
    turns = [turn(name)]
    while not _are_enough(turns):
        turns.append(turn(name))
    ours, theirs = typical(turns)
    notes = f"{ours * 1e3:,.0f} ms against {theirs * 1e3:,.0f} ms, of {len(turns)} turns"
    return Row(f"{name}, against 0.1.0", ours / theirs, at_most(_BOUND), notes)


def _are_enough(turns: list[Times]) -> bool:
    if settings.runs:
        return len(turns) >= settings.runs
    ours, theirs = typical(turns)
    spent = sum(map(sum, turns))
    if ours / theirs > _BOUND - 0.05:
        return spent > 3 * _SECONDS and len(turns) >= 3
    return spent > _SECONDS
