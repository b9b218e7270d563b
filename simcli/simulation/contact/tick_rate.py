"""The ticks in each second that a scene needs, where its file sets none.

A contact is a spring whose stiffness grows with the square of the rate. Each need below
is a least value for that square, and none depends on the unit of length or of mass.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcli.geometry.distance import length
from simcli.jit.rows import Rows
from simcli.numerics.trig import cos_sin
from simcli.scenario import limits
from simcli.simulation.contact.tuning import STIFFNESS, USUAL_TICK_RATE
from simcli.simulation.state.layout import Body, State
from simcli.world.layout import BodyRow
from simcli.world.world import World

Floats = NDArray[np.float64]

_MOST = 256
"""As a multiple of the usual rate."""
_SAMPLE = 256
"""So many of an emitter's members stand for them all."""


class _Sizes(NamedTuple):
    inner_radius: Floats
    mass: Floats


def choose_tick_rate(world: World, state: State) -> float:
    """The file's, or else the least multiple of the usual rate that meets every need."""
    scenario = world.scenario
    if scenario.world.given("tick_rate"):
        return scenario.world.tick_rate
    bodies = state.bodies[state.bodies["present"] > 0]
    corners = np.column_stack((state.vertices["x"], state.vertices["y"]))
    groups = [_sizes(bodies, corners)]
    groups += [_sizes(*supply.draw(0, _SAMPLE)) for supply in world.roster.supplies if supply.ids]
    inner_radius, mass = (np.concatenate(column) for column in zip(*groups, strict=True))
    changes = [action.gravity for rule in scenario.rule for action in rule.do if action.gravity]
    gravity = max([state.environment.gravity, *(length(*vector) for vector in changes)])
    if not len(mass) or gravity == 0.0:
        return USUAL_TICK_RATE

    # One tick's fall is at most 2% of the smallest body.
    fall = gravity / (0.02 * inner_radius.min())
    # The heaviest sinks into any other by 0.5% of its size or, where that would be costly, 5%.
    sag = gravity * mass.max() / (0.5 * STIFFNESS * (mass * inner_radius).min())
    load = max(min(sag / 0.005, (3 * USUAL_TICK_RATE) ** 2), sag / 0.05)
    need = max(fall, load, _column_need(state, bodies, groups[0].inner_radius))
    most = min(_MOST, limits.TICKS / (scenario.duration * USUAL_TICK_RATE))
    return USUAL_TICK_RATE * max(math.ceil(min(math.sqrt(need) / USUAL_TICK_RATE, most // 1)), 1)


def _sizes(rows: Rows[Body] | Rows[BodyRow], corners: Floats) -> _Sizes:
    inner_radius, counts = rows["radius"].copy(), rows["vertex_count"].astype(np.int64)
    polygons = np.flatnonzero(counts)
    if len(polygons):
        first, counts = rows["first_vertex"][polygons], counts[polygons]
        starts = np.cumsum(counts) - counts
        place = np.arange(counts.sum()) - np.repeat(starts, counts)
        x, y = corners[np.repeat(first, counts) + place].T
        x1, y1 = corners[np.repeat(first, counts) + (place + 1) % np.repeat(counts, counts)].T
        sides = np.sqrt((x1 - x) * (x1 - x) + (y1 - y) * (y1 - y))
        # Area over half the perimeter, which suits a concave outline too.
        twice_area = np.zeros(len(polygons))
        perimeter, owner = twice_area.copy(), np.repeat(np.arange(len(polygons)), counts)
        np.add.at(twice_area, owner, x * y1 - y * x1)
        np.add.at(perimeter, owner, sides)
        inner_radius[polygons] = twice_area / perimeter
    return _Sizes(inner_radius, rows["mass"])


def _column_need(state: State, bodies: Rows[Body], inner_radius: Floats) -> float:
    """A column of n blocks of width w buckles under its own weight once g n³ / (w rate²) passes
    about 50 (Greenhill, 1881). Upright polygons that start one above another are taken for one."""
    world = state.environment
    cos, sin = cos_sin(bodies["angle"])
    upright = (bodies["vertex_count"] > 0) & (abs(cos * sin) < 0.02)
    if not upright.any() or world.gravity == 0.0:
        return 0.0
    across = (bodies["x"] * world.gy - bodies["y"] * world.gx)[upright] / world.gravity
    order = np.argsort(across, kind="stable")
    across, half_width = across[order], inner_radius[upright][order]
    first, last = (np.searchsorted(across, across + way * half_width / 4) for way in (-1, 1))
    n = (last - first).astype(float)
    return float((world.gravity * n * n * n / (25.0 * 2.0 * half_width)).max())
