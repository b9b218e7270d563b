"""When a body's centre enters or leaves a sensor, and when a body has left the world."""

import math

from simcli.jit.marks import kernel, outlined
from simcli.jit.rows import Rows
from simcli.simulation.contact.broadphase.layout import ContactState
from simcli.simulation.contact.layout import Collider, ShapeKind, Space, Vertex
from simcli.simulation.contact.narrowphase.circles import tip
from simcli.simulation.contact.narrowphase.time_of_impact import (
    MOST_STEPS,
    note_clearance,
    time_to_travel,
)
from simcli.simulation.contact.paths import pose_shape
from simcli.simulation.lifecycle.sensors import sensor_depth
from simcli.world.layout import SensorRow

_LEAST_STEP = 1e-3
"""A visit that is shorter than this share of the smaller inner radius may go unseen."""


@kernel
def depth(
    a: Collider, zone: Collider, vertices: Rows[Vertex], sensors: Rows[SensorRow], t: float
) -> float:
    """How far the body is within a sensor or beyond an open side; negative if it is not, and
    −∞ if it is beyond the side but is not moving away."""
    pose_shape(a.body, a.shape, vertices, t)
    if zone.shape.kind == ShapeKind.SENSOR:
        return sensor_depth(sensors[zone.body.source], a.body.px, a.body.py)
    side, beyond = vertices[zone.shape.first_vertex], math.inf
    for n in range(max(1, int(a.shape.vertex_count))):
        x, y = tip(a, vertices, n)
        beyond = min(beyond, side.nx * (side.x - x) + side.ny * (side.y - y) - a.shape.radius)
    stays = beyond >= 0.0 and side.nx * a.body.pvx + side.ny * a.body.pvy >= 0.0
    return -math.inf if stays or not zone.body.alive else beyond


@outlined
def next_crossing(space: Space, index: int, a: Collider, zone: Collider) -> float:
    """A time before which nothing changes; past the tick's end if nothing does so soon."""
    run, pair = space.run[0], space.pairs[index]
    vertices, sensors = space.vertices, space.state.sensors
    within = pair.state == ContactState.WITHIN
    before = t = run.now
    for _ in range(MOST_STEPS):
        distance = depth(a, zone, vertices, sensors, t)
        crossed = (distance >= 0.0) != within
        if t == run.now:
            unsafe = crossed or distance == -math.inf
            note_clearance(
                space, space.proximities[index], 0.0 if unsafe else 0.999 * abs(distance)
            )
        if crossed:
            break
        if t == run.end:
            return math.inf
        step = time_to_travel(max(abs(distance), _LEAST_STEP * pair.inner_radius), a.shape.pace)
        before, t = t, min(t + max(step, 3e-16 * t), run.end)
    else:
        return t
    for _ in range(64):
        middle = 0.5 * (before + t)
        if not before < middle < t:
            break
        if (depth(a, zone, vertices, sensors, middle) >= 0.0) != within:
            t = middle
        else:
            before = middle
    return t
