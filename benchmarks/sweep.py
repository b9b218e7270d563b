"""How a sweep scales with workers, what it adds to each run, and its memory as the plan grows."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.harness import Row, at_least, at_most, in_turn, medians, python, simcli, until_clear
from benchmarks.output import GAS

_TWO_BALLS = """
duration = 4

[world]
size = [800, 300]

[[ball]]
name = "cue"
position = [100, 150]
velocity = [300, 0]

[[ball]]
position = [400, 160]
"""
# The workers are larger than the coordinator, so it has to report on itself.
_REPORT_OWN_PEAK = """
import atexit, resource, runpy, sys
unit = 1 if sys.platform == "darwin" else 1024
atexit.register(lambda: print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit))
runpy.run_module("simcli", run_name="__main__")
"""
# A process inherits its parent's peak on Linux, so the coordinator is started from a small one.
_START = "import subprocess, sys; sys.exit(subprocess.call([sys.executable, *sys.argv[1:]]))"

LONG_RUNS = 30
FEW_RUNS = 2_000


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        gas, two = Path(scratch, "gas.toml"), Path(scratch, "two.toml")
        gas.write_text(GAS)
        two.write_text(_TWO_BALLS)
        yield _two_workers(gas)
        yield _cost_of_a_run(two)
        yield _memory(two)


def _afresh(scenario: Path, *flags: object) -> list[str]:
    out = scenario.with_suffix("")
    shutil.rmtree(out, ignore_errors=True)
    return ["sweep", str(scenario), "-o", str(out), *map(str, flags)]


def _sweep(scenario: Path, *flags: object) -> Callable[[], str]:
    return lambda: simcli(*_afresh(scenario, *flags))()


def _two_workers(gas: Path) -> Row:
    flags = ("--set", f"duration={_duration_of_a_second(gas)}", "--seeds", LONG_RUNS, "--jobs")
    target = at_least(1.7)
    one, two = until_clear(in_turn(_sweep(gas, *flags, 1), _sweep(gas, *flags, 2)), target)
    notes = f"{LONG_RUNS} runs, whole command: {one:.1f} s against {two:.1f} s"
    return Row("A sweep of one-second runs, two workers against one", one / two, target, notes)


def _duration_of_a_second(gas: Path) -> int:
    """How much of the gas this machine simulates in a second."""
    _sweep(gas, "--set", "duration=100", "--seeds", 3, "--jobs", 1)()
    last = (gas.with_suffix("") / "timings.csv").read_text("utf-8").splitlines()[-1]
    return round(100 / float(last.split(",")[1]))


def _cost_of_a_run(two: Path) -> Row:
    (taken,) = medians(_sweep(two, "--seeds", FEW_RUNS, "--jobs", 1), runs=3, warm_up=False)
    notes = f"{FEW_RUNS:,} runs on one worker, whole command: {taken:.1f} s"
    return Row("A two-ball run in a sweep", 1000 * taken / FEW_RUNS, at_most(20), notes, "ms")


def _memory(two: Path) -> Row:
    def megabytes(runs: int) -> float:
        arguments = _afresh(
            two, "--vary", f"ball.cue.velocity.0=100:300:{runs // 10}", "--seeds", 10
        )
        return int(python("-S", "-c", _START, "-c", _REPORT_OWN_PEAK, *arguments)()) / 1e6

    few, many = megabytes(FEW_RUNS), megabytes(10 * FEW_RUNS)
    work = f"A sweep coordinator's memory, {10 * FEW_RUNS:,} runs against {FEW_RUNS:,}"
    return Row(work, many / few, at_most(2), f"{many:.0f} MB against {few:.0f} MB")
