"""The report of a run with a million events, against that run."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, at_most, medians, simcli

GAS = """
duration = 21
fill = [{ name = "gas", count = 2000, radius = 4, speed = 400 }]
"""


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        scenario, out = Path(folder, "gas.toml"), Path(folder, "gas")
        scenario.write_text(GAS)
        run = simcli("run", scenario, "-o", out, "--format", "json")
        report, from_log = simcli("report", out), simcli("report", out, "--no-replay")
        running, reading, replaying = medians(run, from_log, report, runs=3)
        events = json.loads((out / "summary.json").read_bytes())["metrics"]["events"]
        yield Row(
            f"Report of {events:,} events, against the run that logged them",
            replaying / running,
            at_most(2),
            f"{replaying:.1f} s against {running:.1f} s; {reading:.1f} s with --no-replay",
        )
        size = (out / "report.html").stat().st_size / 1e6
        yield Row("That report, without a video: its size", size, at_most(2), unit="MB")
        yield Row("That report: peak memory", report.peak_megabytes(), at_most(400), unit="MB")
