"""What is to be done and when. Impacts at one instant go in the order in which they came."""

from simcli.jit.marks import inlined, kernel
from simcli.jit.rows import Rows
from simcli.numerics.heap import push
from simcli.simulation.contact.broadphase.layout import ContactState
from simcli.simulation.contact.layout import ContactRun, Job, JobKind, Shape, ShapeKind, Space

_CROSSING_RANK, _TICK_RANK = 1, 4


@inlined
def schedule(run: ContactRun, jobs: Rows[Job], t: float, kind: int, subject: int) -> None:
    # A tick begins only when all else at its instant is done, so no job outlives its pair's row.
    _add(run, jobs, t, _TICK_RANK * int(kind == JobKind.TICK), run.serial, kind, subject)
    run.serial += 1


@kernel
def schedule_crossing(space: Space, t: float, index: int) -> None:
    """After the impacts of its instant, in the exact solver's order: leaving, entering and exits,
    each by the body's id and then the sensor's."""
    pair = space.pairs[index]
    is_exit = space.shapes[pair.b].kind == ShapeKind.EXIT
    rank = _CROSSING_RANK + (2 if is_exit else int(pair.state != ContactState.WITHIN))
    order = int(space.bodies[pair.body_a].id) << 32 | int(pair.body_b)
    _add(space.run[0], space.jobs, t, rank, order, JobKind.MEET.value, index)


@kernel
def _add(
    run: ContactRun, jobs: Rows[Job], t: float, rank: int, order: int, kind: int, subject: int
) -> None:
    job = push(jobs, run.jobs, t, rank, order)
    job.kind, job.subject = kind, subject
    run.jobs += 1


@inlined
def replan_at(run: ContactRun, jobs: Rows[Job], shape: Shape, index: int, t: float) -> None:
    if shape.due != t:
        shape.due = t
        schedule(run, jobs, t, JobKind.REPLAN.value, index)
