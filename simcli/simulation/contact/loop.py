"""The solver's one loop. It can stop between any two jobs, so a pause changes nothing."""

import math

from simcli.jit.marks import entry_point, inlined
from simcli.numerics.heap import drop_first
from simcli.simulation.contact.changes import cross, lacks_room
from simcli.simulation.contact.dynamics.impacts import strike
from simcli.simulation.contact.dynamics.integration.layout import Stage
from simcli.simulation.contact.layout import NONE, JobKind, ShapeKind, Space
from simcli.simulation.contact.planning import fit_next, look_ahead, plan_pairs, replan
from simcli.simulation.contact.prefetching import prefetch_parties
from simcli.simulation.contact.scenery.fused_edges import body_at
from simcli.simulation.contact.tick import begin_tick
from simcli.simulation.contact.tuning import MOST_STRAIN
from simcli.simulation.state.layout import Request
from simcli.simulation.state.reporting import buffers_are_full

_WORK_IN_A_BATCH = 400_000


@entry_point("the contact solver")
def run_jobs(space: Space, until: float, inclusive: bool) -> bool:
    run, ledger, job = space.run[0], space.state.ledger, space.jobs[0]
    run.work = 0
    while job.t < until or (inclusive and job.t == until):
        if lacks_room(space):
            ledger.request = Request.ROOM.value
        elif run.work > _WORK_IN_A_BATCH or buffers_are_full(space.state):
            ledger.request = Request.PAUSE.value
        elif run.first_to_fit != NONE:
            fit_next(space)
        else:
            _do_first_job(space)
            run.refiling &= (
                job.kind in (JobKind.PLAN.value, JobKind.REPLAN.value) and job.t == run.now
            )
        if run.victim != NONE:
            ledger.request = Request.FAULT.value
        if ledger.attention or ledger.request != Request.NOTHING:
            return False
    return True


@inlined
def _do_first_job(space: Space) -> None:
    run, job = space.run[0], space.jobs[0]
    kind, subject = int(job.kind), int(job.subject)
    run.now = space.state.ledger.now = job.t
    drop_first(space.jobs, run.jobs)
    run.jobs -= 1
    run.work += 1
    if kind == JobKind.TICK:
        run.refiling = 1
        begin_tick(space)
    elif kind == JobKind.PLAN:
        plan_pairs(space)
    elif kind == JobKind.MEET:
        _meet(space, subject)
    elif kind == JobKind.REVISE:
        space.integrate(Stage.REVISE.value, subject)
    else:
        replan(space, subject)


@inlined
def _meet(space: Space, index: int) -> None:
    run, pair = space.run[0], space.pairs[index]
    if pair.due != run.now:
        return
    pair.due = math.inf
    if run.is_large:
        prefetch_parties(space, pair)
    if space.shapes[pair.b].kind >= ShapeKind.SENSOR:
        cross(space, pair)
    elif strike(space, index):
        body = space.bodies[pair.body_a]
        if body.strain > MOST_STRAIN:
            run.victim, run.jammed = pair.body_a, 1
            run.culprit = body_at(space, pair, body.px, body.py)
        return
    look_ahead(space, index)
