"""What a benchmark is written with.

A benchmark is a module in this folder with a function `rows()` that yields `Row`s:

    def rows():
        ours, theirs = medians(run_simcli, run_peer)
        yield Row("Gas, against the peer", theirs / ours, at_least(4), f"{ours:.2f} s")

To compare with the last release, time a `Command` and the same one `.in_release()`.
Where a few percent matter, use `pairing`.
"""

import compileall
import functools
import gc
import io
import os
import signal
import statistics
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

SCENARIOS = Path(__file__).parents[1] / "scenarios"
RELEASE = "6d73db9"
"""The commit of release 0.1.0."""


@dataclass
class Settings:
    """What the command line asks of every measurement."""

    runs: int | None = None


settings = Settings()


class Target(NamedTuple):
    sign: str
    bound: float

    def met_by(self, value: float) -> bool:
        return value >= self.bound if self.sign == "≥" else value <= self.bound


def at_least(bound: float) -> Target:
    return Target("≥", bound)


def at_most(bound: float) -> Target:
    return Target("≤", bound)


class Row(NamedTuple):
    work: str
    value: float
    target: Target | None = None
    notes: str = ""
    """The times behind the ratio, and the accuracy of each side."""
    unit: str = "×"


class Staged(NamedTuple):
    """Times `work(prepare())`, leaving out the preparation, which is repeated for every run."""

    prepare: Callable[[], Any]
    work: Callable[[Any], object]


def seconds(contender: Callable[[], object] | Staged) -> float:
    """The wall time of one run."""
    if isinstance(contender, Staged):
        prepared = contender.prepare()
        return seconds(lambda: contender.work(prepared))
    gc.collect()
    start = time.perf_counter()
    contender()
    return time.perf_counter() - start


def medians(
    *contenders: Callable[[], object] | Staged, runs: int = 5, warm_up: bool = True
) -> list[float]:
    """Each one's median time. They take turns, so that a busy moment falls on all alike."""
    rounds = [
        [seconds(contender) for contender in contenders]
        for _ in range(warm_up + (settings.runs or runs))
    ]
    return [statistics.median(times) for times in zip(*rounds[warm_up:], strict=True)]


def until_clear(measure: Callable[[], Sequence[float]], target: Target) -> list[float]:
    """Two times that take long to measure, where the first over the second has this target.

    One round does if it would meet the target even 10% off either way. Else these are the medians
    of three. Nothing is warmed up.
    """
    rounds = [measure()]
    ratio = rounds[0][0] / rounds[0][1]
    is_clear = target.met_by(ratio * 1.1) and target.met_by(ratio / 1.1)
    rounds += [measure() for _ in range((settings.runs or (1 if is_clear else 3)) - 1)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def in_turn(*contenders: Callable[[], object]) -> Callable[[], list[float]]:
    """What times each of them once."""
    return lambda: [seconds(contender) for contender in contenders]


# A process inherits its parent's peak on Linux, so the command is started from a small one.
_REPORT_PEAK = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


@dataclass(frozen=True)
class Command:
    """A whole process. Calling it runs it and returns its output, so `medians` can time it."""

    arguments: tuple[str | Path, ...]
    env: Mapping[str, str] = field(default_factory=dict)
    folder: Path = SCENARIOS.parent

    def __call__(self) -> str:
        done = subprocess.run(
            self.arguments,
            env={**os.environ, **self.env},
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode:
            raise RuntimeError(f"{self.arguments} ended with {done.returncode}:\n{done.stderr}")
        return done.stdout

    def start(self, **streams: int) -> subprocess.Popen[str]:
        """Leave it running, with these of `stdin`, `stdout` and `stderr` as for `Popen`."""
        env = {**os.environ, **self.env}
        return subprocess.Popen(self.arguments, env=env, cwd=self.folder, text=True, **streams)

    def in_release(self) -> "Command":
        """The same command, importing `simcli` and `benchmarks` as they were at RELEASE."""
        return replace(self, env={**self.env, "PYTHONPATH": str(release())}, folder=release())

    def peak_megabytes(self) -> float:
        """Run it, and return the most memory that its largest process held. Not on Windows."""
        watched = (sys.executable, "-S", "-c", _REPORT_PEAK, *self.arguments)
        peak = int(replace(self, arguments=watched)())
        return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def seconds_to_stop(process: subprocess.Popen[str]) -> float:
    """From Ctrl-C to the exit of a command that is still at work."""
    began = time.perf_counter()
    process.send_signal(signal.SIGINT)
    said = process.communicate()[1]
    if process.returncode != 130:
        raise RuntimeError(f"the run ended with {process.returncode}:\n{said}")
    return time.perf_counter() - began


@functools.cache
def release() -> Path:
    """A folder with the files of RELEASE, from this clone's history.

    Its name is the same in every run, since that release's cache of kernels is keyed by it.
    """
    folder = SCENARIOS.parent / "build" / f"release-{RELEASE}"
    if not folder.exists():
        command = ["git", "archive", "--format=zip", RELEASE]
        archive = subprocess.run(command, cwd=SCENARIOS.parent, stdout=subprocess.PIPE, check=True)
        unfinished = folder.with_suffix(".partial")
        zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(unfinished)
        unfinished.rename(folder)
    return folder


def compile_bytecode() -> None:
    """Of this version and of RELEASE, as an install does."""
    for checkout in (SCENARIOS.parent, release()):
        compileall.compile_dir(checkout / "simcli", quiet=1)


def python(*arguments: str | Path, **env: str) -> Command:
    return Command((sys.executable, *arguments), env)


def simcli(*arguments: str | Path, **env: str) -> Command:
    return python("-m", "simcli", *arguments, **env)
