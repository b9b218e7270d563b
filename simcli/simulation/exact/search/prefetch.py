"""Loading into the processor's cache what the coming events will need. It changes no result.

With many balls, an event mostly waits for memory: for its balls, then their cells or lists, then
each ball named there. A ball that takes the lead in one of the queue's BRANCHES has its turn about
as many events later, so those loads can be started one stage at a time, while other events run.
"""

from simcli.jit.hints import prefetch
from simcli.jit.lanes import LANES
from simcli.jit.marks import entry_point, inlined, kernel
from simcli.simulation.exact.event_keys import NO_KEY, EventType, unpack
from simcli.simulation.exact.search.grid import ANYWHERE, Window, new_neighbours, one_cell, step_of
from simcli.simulation.exact.search.layout import Lookahead, Neighbourhoods, Search

CROWD = 4096
"""Fewer balls, or features, stay in the cache anyway."""

BRANCHES = 32

_WARM_LEVELS = 5
"""Of the queue, below its branches: they are used too often to leave the cache."""


@entry_point("many balls")
def prefetch_ahead(ahead: Lookahead, replanned: int) -> None:
    """Move each coming event on by a stage, and take up the new leader of this ball's branch."""
    around, coming = ahead.around, ahead.coming
    if around.lattice.with_shells:
        _load_neighbours(ahead, coming.second_stage)
    else:
        _load_cells(around, coming.second_stage, True)
        _load_cells(around, coming.first_stage, False)
    coming.second_stage, coming.first_stage = coming.first_stage, NO_KEY
    branch = (around.lattice.leaves + replanned) >> coming.shift
    key = ahead.queue[branch].key
    if key != ahead.leaders[branch]:
        ahead.leaders[branch] = key
        type, first, second = _subjects(around, key)
        if key != NO_KEY:
            coming.first_stage = key
            _load_ball(ahead, first)
            if type == EventType.PAIR:
                _load_ball(ahead, second)
                prefetch(ahead.flights, first)
                prefetch(ahead.flights, second)


@inlined
def prefetch_features(search: Search, cell: int, key: int) -> None:
    """Load the scenery that a ball's next event needs: the surface, or what the next cell holds.

    Where scenery outnumbers balls, the event comes soon enough for it to be still in the cache.
    """
    state = search.system.state
    type, _, second = unpack(key)
    if type == EventType.SURFACE:
        prefetch(state.props, state.features[second].id - state.environment.first_prop)
    elif type == EventType.CROSS:
        across, down = step_of(second)
        cell += across + down * search.lattice.columns
        for place in range(search.cells[cell].first_feature, search.cells[cell + 1].first_feature):
            prefetch(state.features, search.cell_features[place])


@inlined
def _subjects(around: Neighbourhoods, key: int) -> tuple[int, int, int]:
    """An id is taken for a slot, which it is for nearly all balls of a large scene."""
    type, first, second = unpack(key)
    last = len(around.balls) - 1
    return type, min(first, last), min(second, last) if type == EventType.PAIR else second


@inlined
def _load_ball(ahead: Lookahead, slot: int) -> None:
    around = ahead.around
    prefetch(around.balls, slot)
    prefetch(around.plans, slot)
    if around.lattice.with_shells:
        prefetch(around.shells, slot)
    for level in range(ahead.coming.shift - _WARM_LEVELS):
        prefetch(ahead.queue, (around.lattice.leaves + slot) >> level)


@inlined
def _load_neighbours(ahead: Lookahead, key: int) -> None:
    if key == NO_KEY:
        return
    around = ahead.around
    type, first, second = _subjects(around, key)
    _load_listed(around, first)
    if type == EventType.PAIR:
        _load_listed(around, second)
    elif type == EventType.CROSS:
        prefetch(ahead.flights, first)
        for lane in range(LANES):
            prefetch(around.shells, around.shells[first].slots[lane])


@inlined
def _load_listed(around: Neighbourhoods, slot: int) -> None:
    for lane in range(LANES):
        prefetch(around.balls, around.shells[slot].slots[lane])
    plan = around.plans[slot]
    prefetch(around.cells, plan.row * around.lattice.columns + plan.column)


@inlined
def _load_cells(around: Neighbourhoods, key: int, contents: bool) -> None:
    """Load the cells that an event will search, or their `contents`."""
    if key == NO_KEY:
        return
    type, first, second = _subjects(around, key)
    plan, way = around.plans[first], second if type == EventType.CROSS else ANYWHERE
    across, down = step_of(way)
    _load_window(around, new_neighbours(plan.column + across, plan.row + down, way), contents)
    if type == EventType.PAIR:
        other = around.plans[second]
        _load_window(around, new_neighbours(other.column, other.row, ANYWHERE), contents)
    elif type == EventType.CROSS:
        _load_window(around, one_cell(plan.column, plan.row), contents)


@kernel
def _load_window(around: Neighbourhoods, window: Window, contents: bool) -> None:
    columns = around.lattice.columns
    left, right = max(window.left, 0), min(window.right, columns - 1)
    for row in range(max(window.top, 0), min(window.bottom, around.lattice.rows - 1) + 1):
        if contents:
            for cell in range(row * columns + left, row * columns + right + 1):
                prefetch(around.balls, around.cells[cell].balls[0])
                prefetch(around.balls, around.cells[cell].balls[1])
        else:
            prefetch(around.cells, row * columns + left)
            prefetch(around.cells, row * columns + right + 1)
