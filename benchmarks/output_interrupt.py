"""How long Ctrl-C takes to end a run, with its files finished. Not on Windows."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Command, Row, at_most, seconds_to_stop, settings, simcli
from benchmarks.output import GAS

_WORK = {
    "1,000 discs to GIF, MP4 and JSON": ("gif,mp4,json", []),
    "300,000 discs": ("none", ["fill.gas.count=300000", "fill.gas.radius=0.4"]),
    "a heap of 10,000 in the contact solver": (
        "none",
        ["fill.gas.count=10000", "fill.gas.radius=3", "world.friction=0.3", "world.gravity.1=500"],
    ),
}
_SECONDS_OF_WORK = 3


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        scenario, out = Path(scratch, "gas.toml"), Path(scratch, "out")
        scenario.write_text(GAS)
        for work, (formats, changes) in _WORK.items():
            flags = ("--format", formats, *(f"--set={change}" for change in changes))
            run = ("run", scenario, "-o", out, *flags, "--set")
            simcli(*run, "duration=0.1")()  # So that nothing is left to compile.
            endless = simcli(*run, "duration=10000")
            slowest = max(_seconds_to_end(endless, out) for _ in range(settings.runs or 3))
            yield Row(f"From Ctrl-C to the exit: {work}", slowest, at_most(1), "the slowest", "s")


def _seconds_to_end(command: Command, out: Path) -> float:
    with command.start(stderr=subprocess.PIPE) as process:
        while not (out / ".simcli-partial").exists() and process.poll() is None:
            time.sleep(0.05)
        time.sleep(_SECONDS_OF_WORK)
        return seconds_to_stop(process)
