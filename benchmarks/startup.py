"""What a command costs before it simulates anything."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import (
    Command,
    Row,
    at_most,
    compile_bytecode,
    medians,
    python,
    seconds,
    seconds_to_stop,
    simcli,
    until_clear,
)

_TWO_BALLS = """
duration = 4

[[ball]]
position = [100, 150]
velocity = [300, 0]

[[ball]]
position = [400, 160]
"""
_HEAVY = {"numba", "av", "imageio"}
_LIST_MODULES = """
import atexit, runpy, sys
atexit.register(lambda: print("\\n", *{name.split(".")[0] for name in sys.modules}))
runpy.run_module("simcli", run_name="__main__")
"""


def rows() -> Iterator[Row]:
    compile_bytecode()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        scenario = folder / "two.toml"
        scenario.write_text(_TWO_BALLS)
        run = ("run", scenario, "--format", "none", "-o")
        help, validate, warm, released = medians(
            simcli("--help"),
            simcli("validate", scenario),
            simcli(*run, folder / "new"),
            simcli(*run, folder / "old").in_release(),
            runs=25,
        )
        yield Row("`simcli --help`", help, at_most(0.25), _loads("--help"), "s")
        yield Row("`simcli validate`, two balls", validate, None, _loads("validate", scenario), "s")
        notes = f"{warm:.2f} s against {released:.2f} s; {_loads(*run, folder / 'new')}"
        yield Row("A warm two-ball run, against 0.1.0", warm / released, at_most(0.6), notes)
        yield _first_run("balls", folder)
        yield _first_run("dominoes", folder)
        if os.name != "nt":
            yield _interrupted_compile(folder)


def _loads(*arguments: str | Path) -> str:
    modules = python("-c", _LIST_MODULES, *arguments)().splitlines()[-1].split()
    if heavy := _HEAVY.intersection(modules):
        raise RuntimeError(f"simcli {arguments[0]} loads {', '.join(sorted(heavy))}")
    return "loads neither Numba nor a codec"


def first_and_second(command: Command) -> tuple[float, float]:
    """The times of two runs that start with an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        command = replace(command, env={**command.env, "SIMCLI_CACHE_DIR": cache})
        return seconds(command), seconds(command)


def _first_run(name: str, folder: Path) -> Row:
    def wait(command: Command) -> float:
        first, second = first_and_second(command)
        return first - second

    run = ("run", f"scenarios/{name}.toml", "-o")
    sides = simcli(*run, folder / "new"), simcli(*run, folder / "old").in_release()
    target = at_most(0.5)
    ours, released = until_clear(lambda: [wait(side) for side in sides], target)
    work = f"The wait in the first run of `{name}`, from source, against 0.1.0"
    return Row(work, ours / released, target, f"{ours:.1f} s against {released:.1f} s")


def _interrupted_compile(folder: Path) -> Row:
    """Ctrl-C comes ever later, until the solver is compiled and the drawing has begun."""
    delays = []
    while True:
        cache = Path(tempfile.mkdtemp(dir=folder))
        command = simcli("run", "dominoes", "-o", folder / "stopped", SIMCLI_CACHE_DIR=str(cache))
        with command.start(stderr=subprocess.PIPE) as process:
            next(line for line in process.stderr if "Compiling the contact solver" in line)
            moment = time.perf_counter() + 0.2 + 1.5 * len(delays)
            while not (finished := any(cache.glob("render.*"))) and time.perf_counter() < moment:
                time.sleep(0.05)
            delays.append(seconds_to_stop(process))
        if finished:
            notes = f"the slowest of {len(delays)} moments"
            return Row(
                "From Ctrl-C during a compile to the exit", max(delays), at_most(1), notes, "s"
            )
