"""A sweep from its request to its table, for the command and for Python."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path

from simcli.errors import Mistake, ScenarioError
from simcli.output.formats import parse_formats
from simcli.running.pool_size import available_cores
from simcli.scenario.loading import load
from simcli.scenario.model import Scenario
from simcli.sweep.coordinator import LocalWorkers, Sweep, Workers
from simcli.sweep.folder import claim
from simcli.sweep.inputs import Inputs, gather
from simcli.sweep.plans.plan import Plan
from simcli.sweep.plans.plan_file import add_arguments, read_plan
from simcli.sweep.plans.planning import make_plan, variants
from simcli.sweep.plans.request import PlanRequest
from simcli.sweep.tables import Cell, records

MOST_JOBS = 1024

_Path = str | os.PathLike[str]


@dataclass(frozen=True)
class Means:
    """How a sweep's runs are made, none of which changes what they come to."""

    formats: Sequence[str]
    jobs: int | None
    scheduler: str | None
    timeout: float | None

    def __post_init__(self) -> None:
        jobs, timeout = self.jobs, self.timeout
        if not (timeout is None or (isinstance(timeout, Real) and timeout > 0)):
            raise ScenarioError("--timeout must be a number of seconds above 0")
        if not (jobs is None or (isinstance(jobs, Integral) and 1 <= jobs <= MOST_JOBS)):
            raise ScenarioError(f"--jobs must be a whole number from 1 to {MOST_JOBS:,}")

    def workers(self) -> contextlib.AbstractContextManager[Workers]:
        if self.scheduler is None:
            return contextlib.nullcontext(
                LocalWorkers(self.jobs or available_cores(), self.timeout)
            )
        from simcli.sweep.workers.cluster import connect

        return connect(self.scheduler, self.jobs, self.timeout)


def prepare(request: PlanRequest, scenario: Scenario) -> tuple[Plan, Inputs]:
    """Refuse all that can be known to be wrong before a run starts."""
    if request.first and not scenario.expect:
        problem = "looks for runs that meet the scenario's expectations, and it has none"
        raise ScenarioError(Mistake(problem, "Add an [[expect]].", key="--first"))
    plan = make_plan(request, scenario)
    return plan, gather(scenario, variants(plan, scenario))


@contextlib.contextmanager
def opened(plan: Plan, inputs: Inputs, out: Path, means: Means) -> Iterator[Sweep]:
    with means.workers() as workers, claim(out, inputs) as folder:
        yield Sweep(plan, inputs, folder, means.formats, workers)


def run_sweep(
    scenario: Scenario | _Path | Mapping[str, object],
    out: _Path,
    vary: Mapping[str, Iterable[object]] | None = None,
    seeds: int | range | str | None = None,
    *,
    together: Mapping[str, Iterable[object]] | None = None,
    sample: Mapping[str, tuple[float, float] | Mapping[str, float]] | None = None,
    samples: int | None = None,
    sample_seed: int | None = None,
    first: int | None = None,
    plan: _Path | None = None,
    formats: str | Iterable[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
) -> list[dict[str, Cell]]:
    """Do what `simcli sweep` does in the folder `out`, and return the rows of its table.

    Each argument is the flag of that name: `vary` maps dotted keys to their values, and `sample`
    to (min, max) or to {"min": 1, "max": 100, "log": True}. Without `seeds` there is one, the
    scenario's. A run that fails is a row with the status "failed"; bad input raises ScenarioError.
    Calling it again resumes.
    """
    means = Means(parse_formats(formats), jobs, scheduler, timeout)
    request = PlanRequest() if plan is None else read_plan(Path(plan))
    add_arguments(
        request,
        vary=vary,
        together=together,
        sample=sample,
        samples=samples,
        sample_seed=sample_seed,
        seeds=seeds,
        first=first,
    )
    planned, inputs = prepare(request, load(scenario, request.settings))
    with opened(planned, inputs, Path(out), means) as sweep:
        sweep.execute()
        return list(records(sweep.rows))
