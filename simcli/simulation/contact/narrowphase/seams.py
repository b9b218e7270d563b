"""Seams give no impulse: a corner or a face of the scenery that a neighbour buries has no contact.

Box2D has ghost vertices for this (Catto, "Ghost Collisions", 2020). Here nothing is worked out in
advance. The neighbours are the other scenery with which the same body is paired, as it stands at
that instant, so one that the body ignores, or that has moved or gone, buries nothing.

A corner may push along a normal n only if no neighbour that passes through it leans towards n. So
a disc that touches the corner from the side of n must be clear of them all.
"""

import math

from simcli.geometry.distance import length
from simcli.jit.marks import inlined, kernel, outlined
from simcli.jit.rows import Rows
from simcli.simulation.contact.broadphase.boxes import room_around
from simcli.simulation.contact.broadphase.layout import ContactState, Pair
from simcli.simulation.contact.broadphase.pairs import pairs_of
from simcli.simulation.contact.layout import Collider, ShapeKind, Space, Vertex
from simcli.simulation.contact.narrowphase.circles import nearest_feature, spans
from simcli.simulation.contact.narrowphase.points import Separation
from simcli.simulation.contact.narrowphase.polygons import clip
from simcli.simulation.contact.paths import pose_shape
from simcli.simulation.contact.tuning import HOLD, SINK

_UPRIGHT = 0.99
"""A face is hidden only by a neighbour that stands across it, at less than this cosine."""


@outlined
def mend_seam(space: Space, pair: Pair, found: Separation, t: float) -> Separation:
    """What is left of a body's contact with an obstacle's edge, both posed at this time."""
    count, gap, nx, ny, on_b = found
    a = Collider(space.bodies[pair.body_a], space.shapes[pair.a])
    b = Collider(space.bodies[pair.body_b], space.shapes[pair.b])
    first, second, edge = space.points[0], space.points[1], int(b.shape.first_vertex)
    start, end = space.vertices[edge], space.vertices[edge + 1]
    if a.shape.kind == ShapeKind.CIRCLE:
        if not first.is_round:
            return found
        first.allowance = -1.0
        corner = _nearer(start, end, first.x, first.y)
        clear = gap + a.shape.radius - space.run[0].precision
        is_hidden = is_buried(space, pair, corner, corner, a.body.px, a.body.py, clear, t)
        return 0 if is_hidden else count, gap, nx, ny, on_b

    size = a.shape.inner_radius
    if not on_b:
        first.allowance = -1.0
        corner = start if nx * (end.x - start.x) + ny * (end.y - start.y) > 0.0 else end
        x, y, clear = corner.x - size * nx, corner.y - size * ny, size - space.run[0].precision
        # A face that lies flat on the edge, and ends short of that corner, does not touch it.
        across = nx * (corner.y - first.y) - ny * (corner.x - first.x)
        beyond = max(-across, across - nx * (second.y - first.y) + ny * (second.x - first.x))
        is_short = beyond > space.run[0].touch and abs(nx * start.nx + ny * start.ny) > _UPRIGHT
        if not is_short and not is_buried(space, pair, corner, corner, x, y, clear, t):
            return found
        # The edge itself may still bear the body, as when a corner lands just on the seam.
        edge += start.nx * (a.body.px - start.x) + start.ny * (a.body.py - start.y) < 0.0
        count = clip(a, b, True, edge, space.vertices, first, second)
        if count == 0 or min(first.gap, second.gap) < gap - HOLD * pair.slop:
            return 0, gap, nx, ny, on_b
        first.allowance = -1.0

    point = first if first.gap <= second.gap else second
    corner = _nearer(start, end, point.x, point.y)
    inward = length(point.x - corner.x, point.y - corner.y)
    if inward < 0.5 * size:
        first.allowance = min(first.allowance, inward - pair.slop)
        other = _nearer(start, end, start.x + end.x - corner.x, start.y + end.y - corner.y)
        x, y = corner.x - size * point.nx, corner.y - size * point.ny
        if is_buried(space, pair, corner, other, x, y, _UPRIGHT * size, t):
            return 0, gap, nx, ny, on_b
    return found if on_b else (count, min(gap, first.gap, second.gap), first.nx, first.ny, True)


@inlined
def _nearer(one: Vertex, other: Vertex, x: float, y: float) -> Vertex:
    beyond = (2.0 * x - one.x - other.x) * (other.x - one.x)
    return other if beyond + (2.0 * y - one.y - other.y) * (other.y - one.y) > 0.0 else one


@kernel
def is_buried(
    space: Space,
    pair: Pair,
    corner: Vertex,
    end: Vertex,
    x: float,
    y: float,
    clear: float,
    t: float,
) -> bool:
    """Does a neighbour pass through the corner, and come within `clear` of (x, y)? If `end` is
    another vertex, all of the edge to it must also lie beneath that neighbour.

    Distances are to the surfaces of thick lines, and their corners are as large as they are."""
    run, body, near = space.run[0], space.bodies[pair.body_a], HOLD * pair.slop
    rounding = space.shapes[pair.b].radius
    is_face = corner.x != end.x or corner.y != end.y
    for link in pairs_of(space, pair.a):
        beside = space.pairs[link]
        if beside.body_b >= run.first_free_body or beside.b == pair.b:
            continue
        neighbour = Collider(space.bodies[beside.body_b], space.shapes[beside.b])
        spot = corner.x, corner.y, corner.x, corner.y
        if room_around(space.proxies[beside.b], spot) < -near - rounding:
            continue
        if beside.state > ContactState.LASTING or neighbour.shape.kind >= ShapeKind.SENSOR:
            continue
        pose_shape(neighbour.body, neighbour.shape, space.vertices, t)
        distance, height, nx, ny = _surface(neighbour, space.vertices, corner.x, corner.y)
        own = neighbour.shape.radius if neighbour.shape.kind == ShapeKind.POLYGON else 0.0
        distance = min(distance, abs(distance + own - rounding))
        if distance > near or _surface(neighbour, space.vertices, x, y)[0] - own >= clear:
            continue
        if not is_face:
            return True
        up = 1.0 if height + nx * (body.px - corner.x) + ny * (body.py - corner.y) > 0.0 else -1.0
        end_height = height + nx * (end.x - corner.x) + ny * (end.y - corner.y)
        if max(up * height, up * end_height) <= SINK * pair.slop:
            return True
    return False


@kernel
def _surface(
    b: Collider, vertices: Rows[Vertex], x: float, y: float
) -> tuple[float, float, float, float]:
    """How far a point is from a shape's outline; and its height over the nearest tangent, with the
    normal of that."""
    if b.shape.kind == ShapeKind.POLYGON or b.shape.kind == ShapeKind.WALL:
        from_x, from_y, nx, ny, width = nearest_feature(b.shape, vertices, x, y)
        height = nx * (x - from_x) + ny * (y - from_y)
        distance = abs(height) if width > 0.0 else length(x - from_x, y - from_y)
        return distance, height, nx, ny
    out = length(x - b.body.px, y - b.body.py)
    if out == 0.0:
        return b.shape.radius, -b.shape.radius, 1.0, 0.0
    nx, ny = (x - b.body.px) / out, (y - b.body.py) / out
    is_there = b.shape.kind == ShapeKind.CIRCLE or spans(b, vertices, nx, ny)
    return abs(out - b.shape.radius) if is_there else math.inf, out - b.shape.radius, nx, ny
