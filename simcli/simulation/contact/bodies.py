"""Setting a free body up in a row that may have held another."""

import math

from simcli.geometry.convex_parts import STRAIGHT, Corner, pop_convex_part, push_outline
from simcli.geometry.distance import length
from simcli.jit.marks import inlined, kernel
from simcli.jit.rows import Int32, Rows
from simcli.scenario.limits import BODY_CORNERS
from simcli.simulation.contact.layout import (
    NONE,
    Body,
    ContactRun,
    Pairing,
    Shape,
    ShapeKind,
    Space,
    Vertex,
)
from simcli.simulation.contact.tuning import SLOP
from simcli.simulation.state.layout import State
from simcli.world.layout import UNSET, combined

MARGIN = 0.3
"""The room to spare in a shape's box, as a share of its inner radius."""


@inlined
def most_parts(state: State) -> int:
    """The shapes that one more body may need, with three vertices for each."""
    return BODY_CORNERS if len(state.vertices) else 0


@kernel
def create_body(space: Space, row: int, slot: int) -> None:
    """Set up the body in a slot of the state, on a path that starts now. It is not yet in the grid.

    The row must be new, or have had its shapes released. The tables need room for its parts.
    """
    run, body = space.run[0], space.bodies[row]
    start = space.state.bodies[slot]
    body.t, body.x, body.y, body.vx, body.vy = run.now, start.x, start.y, start.vx, start.vy
    body.ax, body.ay, body.angle, body.spin = run.gx, run.gy, start.angle, start.spin
    body.spin_up, body.posed, body.stop = 0.0, -math.inf, math.inf
    body.inverse_mass, body.inverse_inertia = 1.0 / start.mass, 1.0 / start.inertia
    body.outer_radius, body.id, body.source = start.radius, start.id, slot
    body.fixed = body.supported = body.calm = body.strain = 0
    body.alive = body.awake = 1
    body.resting = start.vx == 0.0 and start.vy == 0.0 if run.rolling > 0.0 else start.resting
    body.first_shape, body.has_heading = NONE, start.vertex_count > 0
    body.cos = body.anchor_cos = 1.0
    body.sin = body.anchor_sin = body.anchor = 0.0

    run.resists_rolling |= combined(start.rolling_resistance, UNSET, run.rolling_resistance) > 0.0
    corners = space.state.vertices[start.first_vertex : start.first_vertex + start.vertex_count]
    stack = space.scratch
    height = push_outline(stack, len(corners)) if len(corners) else 0
    task = Pairing.ALL.value
    if height == 0:
        _add_circle(space, row, task)
    while height > 0:
        height, count = pop_convex_part(stack, height, corners)
        if count < len(corners) and task == Pairing.ALL:
            _add_circle(space, row, Pairing.ZONES.value)
            task = Pairing.SOLIDS.value
        shape = _add_shape(space, row, count, task)
        shape.kind, shape.radius, shape.reach = ShapeKind.POLYGON.value, 0.0, start.radius
        _copy_corners(shape, space.vertices, corners, stack[height : height + count])
        set_inner_radius(run, shape, _set_normals(shape, space.vertices))


@kernel
def _add_circle(space: Space, row: int, task: int) -> None:
    shape, radius = _add_shape(space, row, 0, task), space.bodies[row].outer_radius
    shape.kind, shape.radius, shape.reach = ShapeKind.CIRCLE.value, radius, 0.0
    set_inner_radius(space.run[0], shape, radius)


@kernel
def release_shapes(space: Space, body: Body) -> None:
    """Leave the shapes of a body that has been withdrawn from the broad phase for others to use."""
    run = space.run[0]
    while body.first_shape != NONE:
        index = int(body.first_shape)
        shape = space.shapes[index]
        body.first_shape, shape.next_shape = shape.next_shape, run.spare_shape
        run.spare_shape = index


@inlined
def set_inner_radius(run: ContactRun, shape: Shape, inner_radius: float) -> None:
    shape.inner_radius, shape.margin = inner_radius, MARGIN * inner_radius
    # A contact must outlast the hop that one tick of gravity can make of it.
    hop = run.gravity * run.dt * run.dt
    shape.slop = min(max(hop, SLOP * inner_radius), 16 * SLOP * inner_radius)


@kernel
def _add_shape(space: Space, row: int, vertex_count: int, task: int) -> Shape:
    run, body = space.run[0], space.bodies[row]
    index = int(run.spare_shape)
    if index == NONE:
        index = int(run.shapes)
        run.shapes += 1
    else:
        run.spare_shape = space.shapes[index].next_shape
    shape = space.shapes[index]
    if shape.vertex_room < vertex_count:
        shape.first_vertex, shape.vertex_room = run.vertices, vertex_count
        run.vertices += vertex_count
    shape.body, shape.next_shape, body.first_shape = row, body.first_shape, index
    sweep = space.sweeps[index]
    sweep.vx = sweep.vy = sweep.stray = shape.pace = shape.room = 0.0
    shape.due, shape.poses, shape.vertex_count, shape.scenery_pairs = math.inf, NONE, 0, 0
    space.proxies[index].bucket = NONE
    start = space.state.bodies[body.source]
    shape.restitution, shape.friction = start.restitution, start.friction
    shape.rolling_resistance, shape.task = start.rolling_resistance, task
    return shape


@inlined
def _copy_corners(
    shape: Shape, vertices: Rows[Vertex], corners: Rows[Corner], outline: Rows[Int32]
) -> None:
    """Leave out a vertex within a straight side: it would split the face on which the body lies."""
    count = len(outline)
    for n in range(count):
        before, here = corners[outline[(n + count - 1) % count]], corners[outline[n]]
        after = corners[outline[(n + 1) % count]]
        in_x, in_y = _outward(here.x - before.x, here.y - before.y)
        out_x, out_y = _outward(after.x - here.x, after.y - here.y)
        if in_x * out_y - in_y * out_x > STRAIGHT or in_x * out_x + in_y * out_y < 0.0:
            vertex = vertices[shape.first_vertex + shape.vertex_count]
            vertex.own_x, vertex.own_y = here.x, here.y
            shape.vertex_count += 1


@inlined
def _set_normals(shape: Shape, vertices: Rows[Vertex]) -> float:
    """Return the distance to the nearest edge: from the mass centre, or from a part's middle."""
    nearest, x, y = math.inf, 0.0, 0.0
    for n in range(shape.vertex_count if shape.task == Pairing.SOLIDS else 0):
        here = vertices[shape.first_vertex + n]
        x, y = x + here.own_x / shape.vertex_count, y + here.own_y / shape.vertex_count
    for n in range(shape.vertex_count):
        here = vertices[shape.first_vertex + n]
        after = vertices[shape.first_vertex + (n + 1) % shape.vertex_count]
        here.own_nx, here.own_ny = _outward(after.own_x - here.own_x, after.own_y - here.own_y)
        nearest = min(nearest, here.own_nx * (here.own_x - x) + here.own_ny * (here.own_y - y))
    return nearest


@kernel
def _outward(dx: float, dy: float) -> tuple[float, float]:
    size = length(dx, dy)
    return dy / size, -dx / size
