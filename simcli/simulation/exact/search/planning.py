"""Finding a ball's next event among the things near it."""

from simcli.jit.lanes import LANES
from simcli.jit.marks import inlined, kernel
from simcli.numerics.roots import NEVER
from simcli.simulation.exact.event_keys import NO_KEY, EventType, earlier, pack
from simcli.simulation.exact.layout import System
from simcli.simulation.exact.predict.meetings import feature_event, own_event
from simcli.simulation.exact.predict.straight_pairs import straight_pair_times
from simcli.simulation.exact.search.grid import (
    ANYWHERE,
    gather,
    gather_inland,
    images,
    is_inland,
    new_neighbours,
    next_crossing,
    one_cell,
    window_around,
)
from simcli.simulation.exact.search.layout import Search
from simcli.simulation.exact.search.pairs import choose_in_lanes, fill_lanes, plan_pairs
from simcli.simulation.exact.search.prefetch import prefetch_features
from simcli.simulation.exact.search.queue import either, enqueue
from simcli.simulation.state.layout import NONE

_WORTH_LANES = 4
"""Fewer balls are quicker one by one."""


@kernel
def review(search: Search, slot: int) -> None:
    """Have a ball plan again before anything else happens."""
    now = search.system.state.ledger.now
    enqueue(search.queue, search.lattice.leaves + slot, now, pack(EventType.REVIEW, slot, 0))


@inlined
def plan_ball(system: System, search: Search, slot: int, way: int, now: float) -> int:
    """Queue a ball's next event, after it crossed this `way`. Returns a measure of the work.

    A crossing leaves the path as it was, so the plan stands unless something new comes sooner.
    """
    lattice, plan = search.lattice, search.plans[slot]
    if way == ANYWHERE:
        plan.time, plan.key = NEVER, NO_KEY
        if lattice.self_reliant and plan.column != NONE:
            plan.time, plan.key = own_event(system, slot)
    time, key, work = plan.time, plan.key, 1
    if plan.column != NONE:
        cell = plan.row * lattice.columns + plan.column
        count = _plan_quickly(system, search, slot, cell, way)
        work += max(count, 0)
        for level in range(int(count != NONE), lattice.levels):
            if search.levels[level].balls:
                work += _plan_level(system, search, slot, level, way)
        crossing, onward = next_crossing(system, search, slot, now)
        if plan.level or search.cells[cell].first_feature != search.cells[cell + 1].first_feature:
            work += _plan_features(system, search, slot, crossing)
        key = either(crossing <= plan.time, pack(EventType.CROSS, slot, onward), plan.key)
        time = min(crossing, plan.time)
        if lattice.prefetches_features and time != NEVER:
            prefetch_features(search, cell, key)
    enqueue(search.queue, lattice.leaves + slot, time, key)
    return work


@inlined
def _plan_quickly(system: System, search: Search, slot: int, cell: int, way: int) -> int:
    """The usual cases of a level-0 ball among its like. Returns the pairs tried, or else NONE."""
    lattice, plan = search.lattice, search.plans[slot]
    if plan.level:
        return NONE
    inland = is_inland(lattice, plan.column, plan.row)
    # No list reaches across the edge of a periodic world.
    may_be_listed = lattice.with_shells and (inland or not system.state.environment.periodic)
    if may_be_listed and search.shells[slot].is_complete:
        others, count, in_lanes = search.shells[slot].slots, LANES, True
    elif inland:
        count = gather_inland(search, slot, cell, way)
        in_lanes = count >= _WORTH_LANES and system.state.environment.force == 0.0
        others = search.candidates.slots
        if in_lanes:
            fill_lanes(search, slot, count)
    else:
        return NONE
    if in_lanes:
        times = straight_pair_times(system.balls, slot, others)
        choose_in_lanes(system, search, slot, others, times)
    plan_pairs(system, search, slot, LANES if in_lanes else 0, count, 0.0, 0.0)
    return count


@kernel
def _plan_level(system: System, search: Search, slot: int, level: int, way: int) -> int:
    world, lattice, plan = system.state.environment, search.lattice, search.plans[slot]
    window = new_neighbours(plan.column, plan.row, way)
    if level or plan.level:
        reach = system.balls[slot].radius + search.levels[level].radius
        window = window_around(lattice, plan.column, plan.row, reach)
    copies, work = images(system, lattice, window), 0
    for image_y in range(copies.top, copies.bottom + 1):
        for image_x in range(copies.left, copies.right + 1):
            count = gather(search, search.levels[level], window, image_x, image_y)
            shift_x, shift_y = image_x * world.width, image_y * world.height
            plan_pairs(system, search, slot, 0, count, shift_x, shift_y)
            work += count
    return work


@kernel
def _plan_features(system: System, search: Search, slot: int, crossing: float) -> int:
    """What lies beyond the next crossing is found from the next cell."""
    lattice, plan, work = search.lattice, search.plans[slot], 0
    window = one_cell(plan.column, plan.row)
    if plan.level:
        reach = system.balls[slot].radius - lattice.snug
        window = window_around(lattice, plan.column, plan.row, reach)
    left, right = max(window.left, 0), min(window.right, lattice.columns - 1)
    for row in range(max(window.top, 0), min(window.bottom, lattice.rows - 1) + 1):
        first = search.cells[row * lattice.columns + left].first_feature
        last = search.cells[row * lattice.columns + right + 1].first_feature
        for place in range(first, last):
            number = int(search.cell_features[place])
            time, key = feature_event(system, slot, number, min(plan.time, crossing))
            plan.time, plan.key = earlier(plan.time, plan.key, time, key)
        work += 4 * (last - first)
    return work
