"""Making one run of a sweep, in a worker."""

import errno
import functools
import os
import socket
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from simcli.errors import ScenarioError, SimulationError
from simcli.revisions import PICTURE_REVISION
from simcli.running.run import run
from simcli.scenario.loading import load
from simcli.scenario.model import Scenario
from simcli.storage.locking import DISK_FAULTS
from simcli.sweep.inputs import Inputs
from simcli.sweep.journal import Metric, Outcome
from simcli.sweep.plans.plan import PlannedRun

_DISK_FAULTS = (*DISK_FAULTS, errno.EROFS, errno.EACCES)


class Task(NamedTuple):
    place: int
    """In the plan."""
    run: PlannedRun
    formats: list[str]


@dataclass
class Performer:
    """Called with each task. A run's files go in a folder of its name within `scratch`."""

    inputs: Inputs
    folder: Path
    """Where the files of `inputs` have been written."""
    scratch: Path

    def __post_init__(self) -> None:
        # A worker reads them from the folder, so it need not be sent them.
        self.inputs = replace(self.inputs, files={})

    @functools.cached_property
    def _base(self) -> Scenario:
        return self.inputs.scenario(self.folder)

    def __call__(self, task: Task) -> Outcome:
        """Raises only for a disk that takes no more, which would fail every other run too."""
        began, solver = time.perf_counter(), ""
        out = self.scratch / task.run.name
        try:
            values = self.inputs.with_copies(task.run.values)
            scenario = load(self._base, values | {"seed": task.run.seed})
            solver = scenario.solver
            summary = run(scenario, out if task.formats else None, task.formats)
        except Exception as error:
            if reason := _disk_fault(error):
                raise SimulationError(f"cannot write in {self.folder}: {reason}") from None
            outcome = Outcome("failed", self._message(error, out), solver)
        else:
            ending = summary.status, " ".join((summary.error or "").split()), summary.solver
            metrics: dict[str, Metric] = dict(summary.metrics)
            outcome = Outcome(*ending, summary.digest, metrics, task.formats, PICTURE_REVISION)
        return replace(outcome, seconds=time.perf_counter() - began, host=socket.gethostname())

    def _message(self, error: Exception, out: Path) -> str:
        """One line that is the same on any machine, so with no path or line number in it."""
        if isinstance(error, ScenarioError):
            text = "; ".join(str(replace(each, file="", fix="")) for each in error.mistakes)
        elif isinstance(error, SimulationError):
            text = str(error)
        elif isinstance(error, MemoryError):
            text = "there is not enough memory"
        else:
            text = f"{type(error).__name__}: {error}"
        for folder in (out, self.folder):
            text = text.replace(f"{folder}{os.sep}", "").replace(str(folder), "its folder")
        return " ".join(text.split())


def _disk_fault(error: BaseException | None) -> str | None:
    while error is not None:
        if isinstance(error, OSError) and error.errno in _DISK_FAULTS:
            return os.strerror(error.errno)
        error = error.__cause__
    return None
