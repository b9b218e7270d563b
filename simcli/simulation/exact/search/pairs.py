"""Choosing, among the balls that have been found near a ball, the first that it will meet."""

import numpy as np

from simcli.jit.lanes import LANES, Indices, Lanes, bits, store
from simcli.jit.marks import inlined
from simcli.numerics.roots import NEVER
from simcli.simulation.exact.event_keys import pack_pair
from simcli.simulation.exact.layout import System
from simcli.simulation.exact.predict.meetings import pair_time
from simcli.simulation.exact.search.layout import Search
from simcli.simulation.exact.search.queue import either
from simcli.simulation.state.filters import collides

_LOWEST_BIT = np.array([max((n & -n).bit_length() - 1, 0) for n in range(1 << LANES)], np.int8)


@inlined
def fill_lanes(search: Search, slot: int, count: int) -> None:
    """With the first that have been found. The ball's own slot stands in for any lacking."""
    for lane in range(LANES):
        search.found[count + lane] = slot
    for lane in range(LANES):
        search.candidates.slots[lane] = search.found[lane]


@inlined
def plan_pairs(
    system: System, search: Search, slot: int, first: int, stop: int, shift_x: float, shift_y: float
) -> None:
    """With a range of `found`, whose balls are shifted by whole periods of the world."""
    plan = search.plans[slot]
    for place in range(first, stop):
        other = search.found[place]
        # A ball has no velocity relative to itself, so it needs no test of its own.
        time = pair_time(system, slot, other, shift_x, shift_y, plan.time)
        if time <= plan.time and time != NEVER:
            _offer(system, search, slot, other, time)


@inlined
def choose_in_lanes(
    system: System, search: Search, slot: int, others: Indices, times: Lanes
) -> None:
    """Whether two balls meet is a coin toss, so no branch here depends on it, but for ties."""
    candidates = search.candidates
    store(candidates.times, times)
    latest = search.plans[slot].time
    # Where the filter may refuse the first, the later ones count too.
    if not system.state.environment.selective:
        for lane in range(0, LANES, 2):
            latest = min(latest, min(candidates.times[lane], candidates.times[lane + 1]))
    chosen = bits(times < NEVER) & ~bits(times > latest)
    while True:
        # With none chosen, lane 0 is offered in vain.
        lane = int(_LOWEST_BIT[chosen])
        _offer(system, search, slot, others[lane], candidates.times[lane])
        chosen &= chosen - 1
        if not chosen:
            return


@inlined
def _offer(system: System, search: Search, slot: int, other: int, time: float) -> None:
    """Make a meeting the plan if it comes first."""
    plan, id, partner = search.plans[slot], system.balls[slot].id, system.balls[other]
    if collides(system.state, id, partner.id):
        key = pack_pair(id, partner.id)
        is_first = (time < plan.time) | ((time == plan.time) & (time != NEVER) & (key <= plan.key))
        plan.time, plan.key = min(plan.time, time), either(is_first, key, plan.key)
        plan.partner_changes = either(is_first, partner.changes, plan.partner_changes)
