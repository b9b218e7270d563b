"""Planning for both balls of a collision at once, where their neighbour lists are all they need.

It gives what `plan_ball` gives for each. But a plan is one long chain of roots and quotients, and
side by side the processor works on two such chains in little more than the time of one.
"""

from simcli.jit.lanes import Lanes
from simcli.jit.marks import inlined, kernel
from simcli.numerics.roots import NEVER
from simcli.simulation.exact.event_keys import NO_KEY, EventType, pack
from simcli.simulation.exact.layout import System
from simcli.simulation.exact.predict.straight_pairs import straight_pair_times
from simcli.simulation.exact.search.grid import ANYWHERE, is_inland
from simcli.simulation.exact.search.layout import Search
from simcli.simulation.exact.search.pairs import choose_in_lanes
from simcli.simulation.exact.search.queue import either, enqueue_two
from simcli.simulation.exact.search.shells import shell_exit


@inlined
def need_only_their_lists(search: Search, first: int, second: int) -> bool:
    lattice = search.lattice
    if not lattice.with_shells or lattice.self_reliant or lattice.levels > 1:
        return False
    return _is_listed_in_the_open(search, first) and _is_listed_in_the_open(search, second)


@inlined
def _is_listed_in_the_open(search: Search, slot: int) -> bool:
    lattice, plan = search.lattice, search.plans[slot]
    if not is_inland(lattice, plan.column, plan.row):
        return False
    cell = plan.row * lattice.columns + plan.column
    is_bare = search.cells[cell].first_feature == search.cells[cell + 1].first_feature
    return is_bare and search.shells[slot].is_complete != 0


@kernel
def plan_both(system: System, search: Search, first: int, second: int, now: float) -> None:
    first_times = straight_pair_times(system.balls, first, search.shells[first].slots)
    second_times = straight_pair_times(system.balls, second, search.shells[second].slots)
    time, key = _next_event(system, search, first, first_times, now)
    its_time, its_key = _next_event(system, search, second, second_times, now)
    leaves = search.lattice.leaves
    enqueue_two(search.queue, leaves + first, time, key, leaves + second, its_time, its_key)
    if search.lattice.prefetches:
        search.prefetch_ahead(first)
        search.prefetch_ahead(second)


@inlined
def _next_event(
    system: System, search: Search, slot: int, times: Lanes, now: float
) -> tuple[float, int]:
    plan, shell = search.plans[slot], search.shells[slot]
    plan.time, plan.key = NEVER, NO_KEY
    choose_in_lanes(system, search, slot, shell.slots, times)
    exits = shell_exit(system.balls[slot], shell, search.lattice.slack, now, plan.time)
    key = either(exits <= plan.time, pack(EventType.CROSS, slot, ANYWHERE), plan.key)
    return min(exits, plan.time), key
