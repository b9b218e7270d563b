"""The stages of a tick."""

from simcli.jit.lanes import LANES
from simcli.jit.marks import inlined, outlined
from simcli.simulation.contact.broadphase.pairs import tidy_pairs
from simcli.simulation.contact.broadphase.strips import cut_strips
from simcli.simulation.contact.dynamics.constraints import repack
from simcli.simulation.contact.dynamics.contacts import take_up_queued
from simcli.simulation.contact.dynamics.islands import TICKS_BETWEEN_LULLS, lull
from simcli.simulation.contact.jobs import schedule
from simcli.simulation.contact.layout import NONE, JobKind, Space
from simcli.simulation.contact.passes import run_passes
from simcli.simulation.contact.planning import list_doubts

_TICKS_BETWEEN_REPACKS = 64.0
_CACHED_SHAPES = 4000


@outlined
def begin_tick(space: Space) -> None:
    run = space.run[0]
    if run.may_sleep and (run.ticks + 1.0) % TICKS_BETWEEN_LULLS == 0.0:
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
    if run.victim == NONE:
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
