"""A whole sweep: find what is left to run, hand it out, keep what comes back, write the table."""

import contextlib
import logging
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Protocol

from simcli.errors import SimulationError
from simcli.output.names import INCOMPLETE
from simcli.revisions import PICTURE_REVISION
from simcli.running.interrupts import Interrupts
from simcli.running.pool import Lost, Pool
from simcli.storage.files import naming
from simcli.sweep.folder import RUNS, SweepFolder
from simcli.sweep.inputs import Inputs
from simcli.sweep.journal import Outcome
from simcli.sweep.overview import Overview, overview
from simcli.sweep.plans.plan import Plan, PlannedRun
from simcli.sweep.quota import Quota
from simcli.sweep.tables import TABLES, write_tables
from simcli.sweep.workers.performing import Performer, Task

Finished = Generator[tuple[Task, Outcome | Lost], None, None]

_log = logging.getLogger("simcli")


class Workers(Protocol):
    def perform(self, tasks: Iterable[Task], inputs: Inputs, folder: SweepFolder) -> Finished:
        """Yield each task as it ends, with its files in the folder's `scratch`."""


@dataclass(frozen=True)
class LocalWorkers:
    jobs: int
    timeout: float | None = None

    def perform(self, tasks: Iterable[Task], inputs: Inputs, folder: SweepFolder) -> Finished:
        performer = Performer(inputs, folder.path.absolute(), folder.scratch)
        with Pool(performer, self.jobs, self.timeout) as pool:
            yield from pool.map(tasks)


class Sweep:
    """Making one finds how many runs are `kept` from before; `execute` makes those `left`.

    With a plan's `first`, that may be fewer.
    """

    def __init__(
        self,
        plan: Plan,
        inputs: Inputs,
        folder: SweepFolder,
        formats: Sequence[str],
        workers: Workers,
    ) -> None:
        self._plan, self._inputs, self._folder, self._workers = plan, inputs, folder, workers
        self._formats = set(formats)
        self._journal = folder.journal
        self._quota = Quota(plan.first, len(plan))
        self.left = sum(1 for _ in self._tasks()) if self._journal.count() else len(plan)
        self.kept = self._quota.end - self.left
        self.made = self._failed = 0

    def execute(self, progress: Callable[[int, int], None] = lambda made, failed: None) -> Overview:
        try:
            with naming(self._folder.path):
                self._make_runs(progress)
                self._write(self._folder.path)
                self._join_data_sets()
        except (KeyboardInterrupt, SimulationError, OSError) as error:
            error.add_note(self._salvage())
            raise
        if not (incomplete := self._folder.path / INCOMPLETE).is_symlink():
            for name in TABLES:
                (incomplete / name).unlink(missing_ok=True)
        result = overview(self.rows(), self._plan)
        for warning in result.warnings(self._plan):
            _log.warning("%s", warning)
        return result

    def rows(self) -> Iterator[tuple[PlannedRun, Outcome]]:
        """The runs that have ended. It stops at the last, however long the rest of the plan is."""
        left = self._journal.count()
        for run in islice(self._plan, self._quota.end):
            if left == 0:
                return
            if outcome := self._journal.outcome(run.name):
                left -= 1
                if outcome.status != "outdated":
                    yield run, outcome

    def _tasks(self) -> Iterator[Task]:
        for place, run in enumerate(self._plan):
            if place >= self._quota.end:
                return
            earlier = self._journal.outcome(run.name)
            if earlier is None or not self._is_finished(run, earlier):
                # A run that is made again for another format keeps the ones that it had.
                formats = self._formats.union(earlier.formats if earlier else ())
                yield Task(place, run, sorted(formats))
            elif earlier.status == "ok":
                self._quota.meet(place)

    def _is_finished(self, run: PlannedRun, outcome: Outcome) -> bool:
        if not (outcome.finished and self._formats):
            return outcome.finished
        current = outcome.picture_revision == PICTURE_REVISION
        return current and self._formats.issubset(outcome.formats) and self._folder.holds(run.name)

    def _make_runs(self, progress: Callable[[int, int], None]) -> None:
        out: set[int] = set()

        def handed_out() -> Iterator[Task]:
            for task in self._tasks():
                out.add(task.place)
                yield task

        if not self.left:
            return
        finished = self._workers.perform(handed_out(), self._inputs, self._folder)
        with Interrupts() as interrupts, contextlib.closing(finished):
            for task, result in finished:
                with interrupts.held():
                    self._keep(task, result)
                progress(self.made, self._failed)
                out.remove(task.place)
                if out and min(out) >= self._quota.end:
                    return

    def _keep(self, task: Task, result: Outcome | Lost) -> None:
        outcome = Outcome("failed", result.reason) if isinstance(result, Lost) else result
        if task.formats:
            self._folder.keep(task.run.name)
        self._journal.record(task.run.name, outcome)
        self.made += 1
        self._failed += not outcome.finished
        if outcome.status == "ok":
            self._quota.meet(task.place)

    def _write(self, folder: Path) -> None:
        write_tables(folder, self._inputs.scenario().name, self._plan, self.rows)

    def _join_data_sets(self) -> None:
        kept = (
            run for run, outcome in self.rows() if outcome.finished and "coco" in outcome.formats
        )
        if runs := [f"{RUNS}/{run.name}" for run in kept if self._folder.holds(run.name)]:
            from simcli.output.data.coco import join_data_sets

            join_data_sets(self._folder.path, self._inputs.scenario().name, runs)

    def _salvage(self) -> str:
        """Write the rows that there are, and say what has been kept."""
        finished = self.kept + self.made - self._failed
        note = f"{finished:,} of {len(self._plan):,} runs are kept. The same command resumes."
        incomplete = self._folder.path / INCOMPLETE
        if finished and not incomplete.is_symlink():
            with contextlib.suppress(OSError):
                incomplete.mkdir(exist_ok=True)
                self._write(incomplete)
                return f"{note}\nThe table so far is in {incomplete}"
        return note
