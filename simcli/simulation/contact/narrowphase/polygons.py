"""Two convex polygons: the separating axis test, and up to two points by clipping.

Gregorius, "The Separating Axis Test between Convex Polyhedra" (GDC 2013); the clipping is that of
Catto, "Contact Manifolds" (GDC 2007).
"""

import math

from simcli.jit.marks import inlined, kernel
from simcli.jit.rows import Rows
from simcli.simulation.contact.broadphase.layout import Pair
from simcli.simulation.contact.layout import NONE, Collider, Shape, ShapeKind, Space, Vertex
from simcli.simulation.contact.narrowphase.layout import ContactPoint
from simcli.simulation.contact.narrowphase.points import Separation, curve_on_face, write_point
from simcli.simulation.contact.tuning import HOLD

_LOOK_AHEAD = 16.0
"""In ticks."""


@inlined
def next_vertex(polygon: Shape, index: int) -> int:
    return (
        index + 1
        if index + 1 < polygon.first_vertex + polygon.vertex_count
        else polygon.first_vertex
    )


@kernel
def collide_polygons(
    space: Space, pair: Pair, a: Collider, b: Collider, near: float, skin: float
) -> Separation:
    """Only a pair that is `near` is given points."""
    face, gap, is_kept, vertices = int(pair.face), -math.inf, False, space.vertices
    if face != NONE:
        # The face that parted the two last time is kept while it parts them well. It is the best of
        # all while the other's lowest corner is over it, and further from its ends than it is deep.
        owner, other = (b.shape, a.shape) if _owns(b.shape, face) else (a.shape, b.shape)
        gap, lowest = _lowest_corner(vertices[face], other, vertices)
        depth = max(-gap, 0.0)
        is_over = _inset(owner, face, vertices[lowest], vertices) > 2.0 * (abs(skin) + depth)
        is_kept = is_over & (depth < 0.25 * pair.inner_radius)
        is_kept |= (pair.face_gap > 0.0) & (gap > max(near, pair.face_gap))
    if not is_kept:
        gap, face = _best_axis(a, b, vertices, near, skin, space.run[0].dt)
        pair.face, pair.face_gap = face, 0.5 * gap if gap > near else 0.0
    on_b = _owns(b.shape, face)
    sign = -1.0 if on_b else 1.0
    count = clip(a, b, on_b, face, vertices, space.points[0], space.points[1]) if gap <= near else 0
    return count, gap, sign * vertices[face].nx, sign * vertices[face].ny, on_b


@inlined
def gap_across(face: int, a: Collider, b: Collider, vertices: Rows[Vertex]) -> Separation:
    """How one face parts two posed bodies. It needs no posed vertex."""
    on_b = _owns(b.shape, face)
    owner, other = (b.body, a.body) if on_b else (a.body, b.body)
    shape, edge = a.shape if on_b else b.shape, vertices[face]
    nx = owner.cos * edge.own_nx - owner.sin * edge.own_ny
    ny = owner.sin * edge.own_nx + owner.cos * edge.own_ny
    x, y = other.cos * nx + other.sin * ny, other.cos * ny - other.sin * nx
    lowest, corner = math.inf, int(shape.first_vertex)
    while corner < shape.first_vertex + shape.vertex_count:
        lowest = min(lowest, x * vertices[corner].own_x + y * vertices[corner].own_y)
        corner += 1
    gap = nx * (other.px - owner.px) + ny * (other.py - owner.py) + lowest
    gap -= edge.own_nx * edge.own_x + edge.own_ny * edge.own_y + a.shape.radius + b.shape.radius
    sign = -1.0 if on_b else 1.0
    return 0, gap, sign * nx, sign * ny, on_b


@inlined
def _owns(polygon: Shape, vertex: int) -> bool:
    return polygon.first_vertex <= vertex < polygon.first_vertex + polygon.vertex_count


@inlined
def _best_axis(
    a: Collider, b: Collider, vertices: Rows[Vertex], near: float, skin: float, dt: float
) -> tuple[float, int]:
    """Of the faces that part the two by more than `near`, the one that will do so best after this
    tick. Else, of those that part them to within `skin`, the one that will after many: that is how
    a box slides over a seam without catching on the next piece. Else the one with the widest gap.
    """
    best_score, best_gap, best = -math.inf, -math.inf, int(b.shape.first_vertex)
    clear_score, clear_gap, clear = -math.inf, -math.inf, NONE
    for side in range(2 if b.shape.kind == ShapeKind.POLYGON else 1):
        owner, other = (a, b) if side else (b, a)
        vx, vy = other.body.pvx - owner.body.pvx, other.body.pvy - owner.body.pvy
        for index in range(
            owner.shape.first_vertex, owner.shape.first_vertex + owner.shape.vertex_count
        ):
            face = vertices[index]
            gap = _lowest_corner(face, other.shape, vertices)[0]
            drift = (face.nx * vx + face.ny * vy) * dt
            score = gap + _LOOK_AHEAD * drift if gap >= -skin else -math.inf
            better = (score > best_score) | ((score == best_score) & (gap > best_gap))
            if better:
                best_score, best_gap, best = score, gap, index
            if (gap > near) & (gap + drift > clear_score):
                clear_score, clear_gap, clear = gap + drift, gap, index
    return (best_gap, best) if clear == NONE else (clear_gap, clear)


@inlined
def _lowest_corner(face: Vertex, other: Shape, vertices: Rows[Vertex]) -> tuple[float, int]:
    """The height of the other polygon's lowest corner above a face, and its row."""
    gap, corner = math.inf, int(other.first_vertex)
    lowest = corner
    while corner < other.first_vertex + other.vertex_count:
        vertex = vertices[corner]
        height = face.nx * (vertex.x - face.x) + face.ny * (vertex.y - face.y)
        lowest += (corner - lowest) * int(height < gap)
        gap, corner = min(gap, height), corner + 1
    return gap, lowest


@inlined
def _inset(owner: Shape, index: int, point: Vertex, vertices: Rows[Vertex]) -> float:
    """How far a point lies within the ends of a face, along it."""
    face, end = vertices[index], vertices[next_vertex(owner, index)]
    left = face.nx * (end.y - point.y) - face.ny * (end.x - point.x)
    return min(_along(face, point), left) if owner.kind == ShapeKind.POLYGON else math.inf


@kernel
def clip(
    a: Collider,
    b: Collider,
    on_b: bool,
    index: int,
    vertices: Rows[Vertex],
    first: ContactPoint,
    second: ContactPoint,
) -> int:
    """Cut the edge that faces this face to its width, and write the ends in tangent order."""
    owner, other = (b.shape, a.shape) if on_b else (a.shape, b.shape)
    carrier, visitor = (b.body, a.body) if on_b else (a.body, b.body)
    face = vertices[index]
    nx, ny = face.nx, face.ny
    facing = _facing_edge(face, other, vertices)

    # Along the face's tangent the facing edge runs backwards.
    start, end = vertices[next_vertex(other, facing)], vertices[facing]
    start_along, end_along = _along(face, start), _along(face, end)
    low, high = 0.0, 1.0
    if owner.kind == ShapeKind.POLYGON:
        width = _along(face, vertices[next_vertex(owner, index)])
        if end_along < 0.0 or start_along > width:
            return 0
        if start_along < 0.0:
            low = -start_along / (end_along - start_along)
        if end_along > width:
            high = (width - start_along) / (end_along - start_along)

    sign = -1.0 if on_b else 1.0
    for which in range(2):
        share = low if (which == 0) != on_b else high
        x, y = start.x + share * (end.x - start.x), start.y + share * (end.y - start.y)
        point = first if which == 0 else second
        write_point(point, a, b, x, y, sign * nx, sign * ny, nx * (x - face.x) + ny * (y - face.y))
        point.curve = curve_on_face(carrier, visitor, x, y, nx, ny)
    return 2


@inlined
def _facing_edge(face: Vertex, other: Shape, vertices: Rows[Vertex]) -> int:
    edge = facing = int(other.first_vertex)
    lowest = math.inf
    while edge < other.first_vertex + other.vertex_count:
        alignment = face.nx * vertices[edge].nx + face.ny * vertices[edge].ny
        facing += (edge - facing) * int(alignment < lowest)
        lowest, edge = min(lowest, alignment), edge + 1
    return facing


@kernel
def latitude(pair: Pair, a: Shape, b: Shape, vertices: Rows[Vertex]) -> tuple[float, float]:
    """Half of how far two polygons that have just been measured can slide, and turn, before other
    features meet. It is 0 unless all that touches the face is the other's corners."""
    owner, other = (b, a) if _owns(b, pair.face) else (a, b)
    face = vertices[pair.face]
    facing = _facing_edge(face, other, vertices)
    edge, after = vertices[facing], vertices[next_vertex(other, facing)]
    before = vertices[facing - 1 + other.vertex_count * int(facing == other.first_vertex)]
    insets = _inset(owner, pair.face, edge, vertices), _inset(owner, pair.face, after, vertices)
    slide, swing = min(insets[0], insets[1]), min(_elevation(face, before), _elevation(face, after))
    if slide < 0.0:
        # The facing edge rises over an end of the face, and must stay clear of it.
        slide, slope = max(insets[0], insets[1]), _elevation(face, edge)
        if slide * slope < HOLD * pair.slop:
            return 0.0, 0.0
        swing = min(swing, slope)
    return 0.5 * min(slide, 100.0 * other.reach), 0.5 * swing


@kernel
def room_to_an_end(pair: Pair, a: Shape, b: Shape, vertices: Rows[Vertex]) -> float:
    """How far they can slide before a corner is far enough past an end of the face to drop."""
    owner, other = (b, a) if _owns(b, pair.face) else (a, b)
    if owner.kind != ShapeKind.POLYGON:
        return math.inf
    face, facing = vertices[pair.face], _facing_edge(vertices[pair.face], other, vertices)
    width = _along(face, vertices[next_vertex(owner, pair.face)])
    start, end = _along(face, vertices[next_vertex(other, facing)]), _along(face, vertices[facing])
    # The facing edge lets it down gently. Where that leaves the face, the next is steep.
    gentle = 0.1 * pair.slop / max(_elevation(face, vertices[facing]), 1e-9)
    return min(min(abs(start), abs(width - end)) + gentle, min(end, width - start) + pair.slop)


@inlined
def _along(face: Vertex, point: Vertex) -> float:
    """From the face's start, along its tangent (−ny, nx)."""
    return face.nx * (point.y - face.y) - face.ny * (point.x - face.x)


@inlined
def _elevation(face: Vertex, edge: Vertex) -> float:
    """No more than the radians by which an edge must turn to lie on a face."""
    is_steep = face.nx * edge.nx + face.ny * edge.ny > 0.0
    return 1.0 if is_steep else abs(face.nx * edge.ny - face.ny * edge.nx)
