"""Peak memory must not grow with the length of a run."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.harness import Command, Row, at_most, simcli
from simcli.running.pool_size import available_cores
from simcli.scenario.model import FORMATS

# 3,000 frames are 2.8 GB of pixels, 144 MB of states and half a million events.
GAS = """
[world]
size = [640, 360]

[output]
sound = true

[[sound]]
notes = "C4 E4 G4"

[[fill]]
count = 1000
radius = 3
speed = 100
color = ["tomato", "gold", "teal"]
"""


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        scenario = Path(scratch, "gas.toml")
        scenario.write_text(GAS)
        _run(scenario, ",".join(FORMATS), 0.2)()  # Compiling takes more memory than any run.
        # Nothing is timed, so they need not take turns.
        with ThreadPoolExecutor(available_cores()) as pool:
            yield from pool.map(partial(_growth, scenario), FORMATS)
        large = _run(scenario, "mp4", 3, "--set=render.scale=6").peak_megabytes()
        yield Row("Peak memory of an MP4 of 3840 × 2160", large, at_most(700), unit="MB")


def _run(scenario: Path, formats: str, seconds: float, *flags: str) -> Command:
    out = tempfile.mkdtemp(dir=scenario.parent)
    return simcli(
        "run", scenario, "-o", out, "--format", formats, f"--set=duration={seconds}", *flags
    )


def _growth(scenario: Path, format: str) -> Row:
    short, long = (_run(scenario, format, seconds).peak_megabytes() for seconds in (10, 100))
    work = f"Peak memory of `{format}`, 3,000 frames against 300"
    return Row(work, long / short, at_most(1.2), f"{long:.0f} MB against {short:.0f} MB")
