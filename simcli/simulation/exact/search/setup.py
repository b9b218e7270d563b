"""Choosing the grid. Any choice gives the same events, so it can be made anew at any time."""

import math

import numpy as np

from simcli.geometry.nearby import Floats
from simcli.jit.lanes import LANES
from simcli.jit.marks import UNBOUND, entry_point
from simcli.jit.rows import Rows, aligned_table, int32s, int64s, table
from simcli.simulation.exact.event_keys import NO_KEY
from simcli.simulation.exact.layout import System
from simcli.simulation.exact.search.binning import bin_features, feature_bounds
from simcli.simulation.exact.search.grid import relocate
from simcli.simulation.exact.search.layout import (
    BallPlan,
    Candidates,
    Cell,
    Coming,
    Lattice,
    Level,
    Lookahead,
    Neighbourhoods,
    Node,
    Search,
    Shell,
)
from simcli.simulation.exact.search.planning import review
from simcli.simulation.exact.search.prefetch import BRANCHES, CROWD, prefetch_ahead
from simcli.simulation.exact.search.queue import empty_queue
from simcli.simulation.exact.search.shells import anchor
from simcli.simulation.state.layout import NONE, State

_THINGS_IN_A_CELL = 0.75
"""Fuller cells mean more pairs to test, and emptier ones more crossings."""

_FEW = 16
"""So few things are quickest in a single cell."""

_DENSE = 0.62
"""From this packing up, balls stay in their shells for long enough to repay neighbour lists."""

_MOST_CROWDING = 8
_LEVEL_RATIO = 4.0
_LEAST_SLACK, _MOST_SLACK = 1e-3, 0.62
"""As shares of a radius. With more, neighbour lists would outgrow the lanes."""


def search_basis(state: State) -> tuple[int, ...]:
    """What a search is built for. When this changes, it is built again."""
    steered = int(np.count_nonzero(state.kinematics["steered"]))
    return len(state.bodies), steered, state.environment.selective


def build_search(system: System) -> Search:
    """A grid and a queue in which every ball is about to look for its next event."""
    state, slots = system.state, len(system.balls)
    radii = _expected_radii(state)
    lattice = _lattice(system, radii)
    plans = aligned_table(BallPlan, slots)
    plans["column"] = NONE
    levels, cell_count = _levels(lattice, radii, state)
    cells = table(Cell, cell_count)
    first_features, cell_features = bin_features(state, lattice)
    cells["balls"] = NONE
    cells["first_feature"][: len(first_features)] = first_features

    queue = empty_queue(slots)
    lattice.levels, lattice.leaves = 1, len(queue) // 2
    lattice.self_reliant = state.environment.force > 0 or len(state.sensors) > 0
    lattice.prefetches = lattice.leaves > CROWD
    lattice.prefetches_features = len(state.features) > CROWD
    found, candidates = int32s(np.zeros(slots + LANES)), table(Candidates, 1)[0]
    shells = aligned_table(Shell, slots) if lattice.with_shells else table(Shell, 0)
    around = Neighbourhoods(system.balls, lattice, cells, plans, shells, found)
    search = Search(
        *(system, lattice, levels, cells, cell_features, plans, shells, queue, found, candidates),
        anchor.bound(around) if lattice.with_shells else UNBOUND,
        prefetch_ahead.bound(_lookahead(system, around, queue)) if lattice.prefetches else UNBOUND,
    )
    _list_all(search)
    return search


@entry_point("the exact solver")
def _list_all(search: Search) -> None:
    ledger = search.system.state.ledger
    for slot in range(ledger.slots):
        relocate(search.system, search, slot, ledger.now)
        if search.system.balls[slot].present:
            review(search, slot)


def _lookahead(system: System, around: Neighbourhoods, queue: Rows[Node]) -> Lookahead:
    coming = table(Coming, 1)[0]
    coming.first_stage = coming.second_stage = NO_KEY
    coming.shift = (int(around.lattice.leaves) // BRANCHES).bit_length() - 1
    return Lookahead(around, system.flights, queue, coming, int64s(np.zeros(2 * BRANCHES)))


def _expected_radii(state: State) -> Floats:
    """Of the balls that have a slot, and of as many members to come as there are slots for."""
    used, coming = state.ledger.slots, state.members["radius"]
    spare = min(len(state.bodies) - used, len(coming))
    sample = coming[:: max(1, len(coming) // max(spare, 1))][:spare]
    return np.concatenate((state.bodies["radius"][:used], sample[sample > 0]))


def _lattice(system: System, radii: Floats) -> Lattice:
    world, lattice = system.state.environment, table(Lattice, 1)[0]
    width, height, touch = float(world.width), float(world.height), float(world.touch)
    things = len(radii) + len(system.state.features) - 4
    cell, snug = math.inf, float(radii.max(initial=touch))
    if things > _FEW and len(radii):
        cell = _roomy_cell(system, things)
        typical = float(np.partition(radii, len(radii) // 2)[len(radii) // 2])
        snug = radii[radii <= max(0.5 * cell, 2.0 * typical)].max()
        if _is_dense_gas(system, snug):
            lattice.with_shells, cell = 1, 2.0 * (1.0 + _MOST_SLACK) * snug
        cell = max(cell, 2.0 * snug * (1.0 + 4.0 * _LEAST_SLACK) + 8.0 * touch)
    most = 16 * max(things, 1)  # Along one side of a very thin world.
    columns, rows = (max(1, min(int(side / cell), most)) for side in (width, height))
    lattice.columns, lattice.rows = columns, rows
    lattice.cell_width, lattice.cell_height = width / columns, height / rows
    # Balls that are two cells apart must stay out of touch.
    least = _LEAST_SLACK * snug + 2.0 * touch
    spare = 0.5 * min(width / columns, height / rows) - snug - 3.0 * least
    lattice.slack = max(least, min(spare, _MOST_SLACK * snug))
    lattice.overhang = lattice.slack + 2.0 * least
    lattice.snug = snug if columns * rows > 1 else math.inf
    return lattice


def _is_dense_gas(system: System, snug: float) -> bool:
    """Of balls on straight paths that are much of a size, giants aside."""
    world, radii = system.state.environment, system.balls["radius"][system.balls["present"] != 0]
    alike = radii[(radii > 0.5 * snug) & (radii <= snug)]
    packing = math.pi * float((alike * alike).sum()) / (world.width * world.height)
    return world.force == 0.0 and packing >= _DENSE and len(alike) > 0.9 * len(radii)


def _roomy_cell(system: System, things: int) -> float:
    """The side of a cell that suits the crowding where the things are, not the mean density."""
    world, balls = system.state.environment, system.balls
    left, top, right, bottom = feature_bounds(system.state)
    local, present = np.isfinite(right - left) & np.isfinite(bottom - top), balls["present"] != 0
    x = np.concatenate((balls["x"][present], 0.5 * (left[local] + right[local])))
    y = np.concatenate((balls["y"][present], 0.5 * (top[local] + bottom[local])))
    even = math.sqrt(_THINGS_IN_A_CELL * world.width * world.height / things)
    columns, rows = (np.clip(v / even, 0, 1 << 15).astype(np.int64) for v in (x, y))
    counts = np.unique(columns << 16 | rows, return_counts=True)[1]
    # Scattered evenly, a thing would share its cell with _THINGS_IN_A_CELL others.
    crowding = float((counts * (counts - 1)).sum()) / max(len(x), 1) / _THINGS_IN_A_CELL
    return even / math.sqrt(min(max(crowding, 1.0), _MOST_CROWDING))


def _levels(lattice: Lattice, radii: Floats, state: State) -> tuple[Rows[Level], int]:
    """A level for any size that a ball may come to have, and the number of cells in all."""
    bounds, extent = [float(lattice.snug)], max(state.environment.width, state.environment.height)
    while bounds[-1] < math.inf:
        bounds.append(_LEVEL_RATIO * bounds[-1] if bounds[-1] < extent else math.inf)
    levels, cells = table(Level, len(bounds)), 0
    levels["bound"], larger = bounds, radii[radii > bounds[0]]
    fine, counts = min(lattice.cell_width, lattice.cell_height), (lattice.columns, lattice.rows)
    for number, level in enumerate(levels):
        shift = 0
        if number:
            radius = larger[larger <= bounds[number]].max(initial=1.5 * bounds[number - 1])
            shift = min(int(2.0 * radius / fine).bit_length(), 30)
        columns, rows = (((int(count) - 1) >> shift) + 1 for count in counts)
        level.first_cell, level.columns, level.shift = cells, columns, shift
        # One cell to spare, at which the last fine cell's features end.
        cells += columns * rows + 1
    return levels, cells
