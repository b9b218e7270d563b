"""The event loop: take the earliest event, carry it out, and plan anew for those it touched.

Each ball has one pending event. One that names a partner whose path has changed since is found
out when its time comes, and the ball then looks again (Marín, Risso and Cordero, 1993).
"""

from simcli.jit.lanes import LANES
from simcli.jit.marks import entry_point, inlined
from simcli.simulation.exact.event_keys import EventType, unpack
from simcli.simulation.exact.layout import System
from simcli.simulation.exact.paths import slot_of
from simcli.simulation.exact.resolve.events import resolve_alone, resolve_pair
from simcli.simulation.exact.search.dense_gas import need_only_their_lists, plan_both
from simcli.simulation.exact.search.grid import ANYWHERE, cross, relocate
from simcli.simulation.exact.search.layout import Search
from simcli.simulation.exact.search.planning import plan_ball
from simcli.simulation.exact.search.queue import ROOT
from simcli.simulation.state.filters import collides, meets_feature
from simcli.simulation.state.layout import NONE, Request
from simcli.simulation.state.reporting import buffers_are_full

_WORK = 2_000_000
"""About a tenth of a second, after which Python gets to hear Ctrl-C."""


@entry_point("the exact solver")
def run_events(search: Search, until: float, inclusive: bool) -> bool:
    return _run(search, until, inclusive, False)


@entry_point("the exact solver for a dense gas")
def run_dense_events(search: Search, until: float, inclusive: bool) -> bool:
    """A copy of its own, since the short cut would take registers from the other scenes' loop."""
    return _run(search, until, inclusive, True)


@inlined
def _run(search: Search, until: float, inclusive: bool, is_dense: bool) -> bool:
    system, ledger = search.system, search.system.state.ledger
    next_event, work = search.queue[ROOT], 0
    while next_event.time < until or (inclusive and next_event.time == until):
        ledger.now = now = max(next_event.time, ledger.now)
        ball, other, way = _step(system, search, int(next_event.key), now)
        if is_dense and other != NONE and need_only_their_lists(search, ball, other):
            plan_both(system, search, ball, other, now)
            ball, work = NONE, work + 2 * LANES
        while ball != NONE:
            work += plan_ball(system, search, ball, way, now)
            if search.lattice.prefetches:
                search.prefetch_ahead(ball)
            ball, other, way = other, NONE, ANYWHERE
        if ledger.attention:
            return False
        if work > _WORK or buffers_are_full(system.state):
            ledger.request = Request.PAUSE.value
            return False
    return True


@inlined
def _step(system: System, search: Search, key: int, now: float) -> tuple[int, int, int]:
    """Carry out one entry of the queue. Returns the slots that need a plan, and the way."""
    type, first, second = unpack(key)
    if type == EventType.CROSS:
        if second == ANYWHERE:
            relocate(system, search, first, now)
        else:
            cross(system, search, first, second)
        return first, NONE, second
    if type == EventType.REVIEW:
        return first, NONE, ANYWHERE
    state, slot = system.state, slot_of(system, first)
    if type == EventType.PAIR:
        other = slot_of(system, second)
        owner, partner = (other, slot) if key & 1 else (slot, other)
        if partner == NONE or search.plans[owner].partner_changes != system.balls[partner].changes:
            return owner, NONE, ANYWHERE
        resolve_pair(system, slot, other, now)
        return slot, other, ANYWHERE
    # A plan may outlast the cell from which a feature was seen, and so miss word of its going.
    if type == EventType.SURFACE and not meets_feature(state, first, state.features[second]):
        return slot, NONE, ANYWHERE
    if type == EventType.ENTER and not collides(state, first, state.sensors[second].id):
        return slot, NONE, ANYWHERE
    resolve_alone(system, type, slot, second, now)
    if type >= EventType.ENTER:
        relocate(system, search, slot, now)
    return slot, NONE, ANYWHERE
