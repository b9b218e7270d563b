"""The stages of a tick."""

from simcli.jit.lanes import LANES
from simcli.jit.marks import inlined, kernel, outlined
from simcli.numerics.trig import DEGREES_PER_RADIAN
from simcli.simulation.contact.broadphase.pairs import tidy_pairs
from simcli.simulation.contact.broadphase.strips import cut_strips
from simcli.simulation.contact.dynamics.constraints import repack
from simcli.simulation.contact.dynamics.contacts import take_up_queued
from simcli.simulation.contact.dynamics.islands import look_for_rest, lull
from simcli.simulation.contact.dynamics.passes import run_passes
from simcli.simulation.contact.dynamics.solver_bodies import take_path
from simcli.simulation.contact.jobs import schedule
from simcli.simulation.contact.layout import NONE, Body, JobKind, Space
from simcli.simulation.contact.paths import (
    launch,
    rebase,
)
from simcli.simulation.contact.planning import bound_travel, list_doubts
from simcli.simulation.contact.prefetching import prefetch_bodies

_TICKS_BETWEEN_LULLS = 16.0
_TICKS_BETWEEN_REPACKS = 64.0
_CACHED_SHAPES = 4000


@outlined
def begin_tick(space: Space) -> None:
    run = space.run[0]
    is_lull = (run.ticks + 1.0) % _TICKS_BETWEEN_LULLS == 0.0
    if is_lull and run.may_sleep:
        lull(space)
    _keep_order(space)
    if not take_up_queued(space):
        schedule(run, space.jobs, run.now, JobKind.TICK.value, NONE)
        return
    run.ticks += 1.0
    run.end = run.origin + run.ticks / run.tick_rate
    run.work += (run.shapes + run.pairs) // 4
    schedule(run, space.jobs, run.end, JobKind.TICK.value, NONE)
    schedule(run, space.jobs, run.now, JobKind.PLAN.value, NONE)

    run_passes(space)
    if run.victim != NONE:
        return
    _set_out(space, is_lull)
    list_doubts(space)


@inlined
def _keep_order(space: Space) -> None:
    """Lanes are dealt again once an eighth have changed hands."""
    run = space.run[0]
    run.is_large = run.shapes > _CACHED_SHAPES
    repacks = run.ticks % _TICKS_BETWEEN_REPACKS == 0.0 and 8 * run.dealt > LANES * run.constraints
    if repacks:
        cut_strips(space)
    if repacks or run.pairs > run.tidy_at:
        tidy_pairs(space, repacks)
    if repacks:
        repack(space)


@outlined
def _set_out(space: Space, checks_boxes: bool) -> None:
    """Give each body that is awake its path, and bound its travel."""
    run = space.run[0]
    for row in range(run.bodies):
        if run.is_large:
            prefetch_bodies(space, row)
        body = space.bodies[row]
        if body.awake:
            if row >= run.first_free_body:
                take_path(space, row)
                if body.supported and not body.resting:
                    look_for_rest(space, row)
                if run.rolling > 0.0 and body.spin != 0.0 and not body.role:
                    _slow_spin(space, body)
            bound_travel(space, body, checks_boxes)
        body.strain = body.enlisted = 0
    run.enlisted = 0


@kernel
def _slow_spin(space: Space, body: Body) -> None:
    """Rolling friction slows the outermost points as it does the centre."""
    run = space.run[0]
    rebase(body, run.now)
    loss = run.rolling * run.dt / body.outer_radius * DEGREES_PER_RADIAN
    body.spin -= min(max(body.spin, -loss), loss)
    launch(space, body)
