"""The release wheel: its first runs, and its kernels against those compiled on the spot."""

import compileall
import json
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.harness import (
    SCENARIOS,
    Command,
    Row,
    at_most,
    python,
    simcli,
    until_clear,
)
from benchmarks.pairing import paired
from benchmarks.startup import first_and_second

_HEAP = {"size": [700, 700], "gravity": [0, 500], "friction": 0.4, "restitution": 0.2}
_GAS = {"world": {"size": [2860, 1610]}, "fill": [{"count": 5000, "radius": 4, "speed": 200}]}
_WORK = {
    "a gas": (_GAS, "simulation.advance(10)"),
    "a heap": ({"world": _HEAP, "fill": [{"count": 1000, "radius": 7}]}, "simulation.advance(3)"),
    "drawing": (_GAS, "for _ in range(20): simulation.draw()"),
}
_TIMED = """
import simcli, sys, time, timeit
for _ in sys.stdin:
    print(timeit.timeit({work!r}, {start!r}, time.process_time, 1, globals()), flush=True)
"""


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        installed = _install_wheel(folder)

        def from_wheel(command: Command) -> Command:
            env = {"PYTHONPATH": str(installed), "SIMCLI_CACHE_DIR": str(folder / "unused")}
            return replace(command, env=env, folder=installed)

        def on_the_spot(command: Command) -> Command:
            return replace(command, env={"SIMCLI_CACHE_DIR": str(folder / "kernels")})

        # A draft has all the kernels of its scenario, and less of a run to hide a wait in.
        runs = {
            path.stem: from_wheel(simcli("run", path.stem, "--draft", "-o", folder / path.stem))
            for path in sorted(SCENARIOS.glob("*.toml"))
        }
        yield _first_runs(runs)
        for name, (scene, work) in _WORK.items():
            start = f"simulation = simcli.Simulation(simcli.load({scene}))"
            timed = python("-c", _TIMED.format(start=start, work=work))
            yield _kernels(name, from_wheel(timed), on_the_spot(timed))

        pinned = python(SCENARIOS.parent / "tests" / "pinned" / "fingerprints.py")
        plain = replace(pinned, env={"NUMBA_DISABLE_JIT": "1"})
        first, *others = (
            json.loads(way()) for way in (from_wheel(pinned), on_the_spot(pinned), plain)
        )
        differing = sum(any(other[scene] != first[scene] for other in others) for scene in first)
        work = "Pinned scenes on which the wheel, a compile on the spot and plain Python differ"
        yield Row(work, differing, at_most(0), f"digests and pixels of {len(first)} scenes", "")
        if any((folder / "unused").glob("*/code")):
            raise RuntimeError("a run from the wheel compiled")


def _install_wheel(folder: Path) -> Path:
    build = ("-m", "hatchling", "build", "--target=wheel", "--directory", folder)
    python(*build, HATCH_BUILD_HOOKS_ENABLE="true", SIMCLI_CACHE_DIR=str(folder / "levels"))()
    installed = folder / "installed"
    with zipfile.ZipFile(*folder.glob("*.whl")) as wheel:
        wheel.extractall(installed)
    compileall.compile_dir(installed, quiet=1)
    return installed


def _first_runs(runs: dict[str, Command]) -> Row:
    target = at_most(1.3)
    pairs = {
        name: until_clear(partial(first_and_second, run), target) for name, run in runs.items()
    }
    ratios = {name: first / second for name, (first, second) in pairs.items()}
    worst = max(ratios, key=ratios.get)
    first, second = pairs[worst]
    notes = f"the worst of {len(runs)} scenarios is `{worst}`: {first:.2f} s against {second:.2f} s"
    return Row(
        "From the wheel, a first `--draft` run against the second", ratios[worst], target, notes
    )


def _kernels(name: str, *sides: Command) -> Row:
    shipped, compiled = paired(*sides, runs=15)
    work = f"The wheel's kernels against those compiled on the spot: {name}"
    return Row(work, shipped / compiled, at_most(1.1), f"{shipped:.2f} s against {compiled:.2f} s")
