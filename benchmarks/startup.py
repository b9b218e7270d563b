"""What a command costs before it simulates anything."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import (
    SCENARIOS,
    Command,
    Row,
    at_most,
    medians,
    python,
    seconds,
    settings,
    simcli,
)

_TWO_BALLS = """
duration = 4

[[ball]]
position = [100, 150]
velocity = [300, 0]

[[ball]]
position = [400, 160]
"""
_HEAVY = {"numba", "llvmlite", "av", "imageio"}
_LIST_MODULES = """
import atexit, runpy, sys
atexit.register(lambda: print("\\n", *{name.split(".")[0] for name in sys.modules}))
runpy.run_module("simcli", run_name="__main__")
"""


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        scenario = folder / "two.toml"
        scenario.write_text(_TWO_BALLS)
        run = simcli("run", scenario, "--format", "none", "-o", folder / "out")
        help, validate, warm, numba = medians(
            simcli("--help"), simcli("validate", scenario), run, python("-c", "import numba")
        )
        yield Row("`simcli --help`", help, at_most(0.25), _loads("--help"), "s")
        yield Row("`simcli validate`, two balls", validate, None, _loads("validate", scenario), "s")
        yield Row(
            "A two-ball run with a warm cache, against `import numba`",
            warm / numba,
            at_most(4),
            f"{warm:.2f} s against {numba:.2f} s",
        )
        yield _first_run("sonar.toml", 10, folder)
        yield _first_run("balls.toml", 25, folder)


def _loads(*arguments: str | Path) -> str:
    modules = python("-c", _LIST_MODULES, *arguments)().splitlines()[-1].split()
    if heavy := _HEAVY.intersection(modules):
        raise RuntimeError(f"simcli {arguments[0]} loads {', '.join(sorted(heavy))}")
    return "loads neither Numba nor a codec"


def _first_run(name: str, bound: float, folder: Path) -> Row:
    def with_empty_cache() -> Command:
        cache = tempfile.mkdtemp(dir=folder)
        return simcli("run", SCENARIOS / name, "-o", folder / "out", SIMCLI_CACHE_DIR=cache)

    commands = [with_empty_cache() for _ in range(settings.runs or 3)]
    first, second = (statistics.median(map(seconds, commands)) for _ in range(2))
    notes = f"the whole command takes {first:.1f} s the first time, then {second:.1f} s"
    return Row(
        f"Compiling, in the first run of `{name}`", first - second, at_most(bound), notes, "s"
    )
