"""A circle against a circle, a polygon or a wall, and any body against the inside of a ring."""

import math

from simcli.geometry.distance import length
from simcli.jit.marks import inlined, kernel, outlined
from simcli.jit.rows import Rows
from simcli.simulation.contact.layout import Collider, Shape, ShapeKind, Vertex
from simcli.simulation.contact.narrowphase.layout import ContactPoint
from simcli.simulation.contact.narrowphase.points import (
    Separation,
    curve_on_face,
    velocity_of,
    write_point,
)
from simcli.simulation.contact.narrowphase.polygons import next_vertex


@kernel
def collide_circle(
    a: Collider, b: Collider, vertices: Rows[Vertex], point: ContactPoint, skin: float, dt: float
) -> Separation:
    """One shape is a circle, and the other, the owner, is anything convex. A circle whose
    course takes it less than `skin` into a corner or another circle has no contact point."""
    on_b = a.shape.kind == ShapeKind.CIRCLE
    owner, circle = (b, a) if on_b else (a, b)
    x, y, nx, ny, width = owner.body.px, owner.body.py, 1.0, 0.0, 0.0
    if owner.shape.kind == ShapeKind.POLYGON or owner.shape.kind == ShapeKind.WALL:
        x, y, nx, ny, width = nearest_feature(owner.shape, vertices, circle.body.px, circle.body.py)
    dx, dy = circle.body.px - x, circle.body.py - y
    radii = circle.shape.radius + owner.shape.radius
    count, curve, along = 1, 0.0, nx * dy - ny * dx
    if width > 0.0:
        distance = nx * dx + ny * dy
        curve = curve_on_face(owner.body, circle.body, circle.body.px, circle.body.py, nx, ny)
        if owner.body.w != 0.0:
            # A face that rolls over a circle may be past it before the tick is out.
            vx, vy = velocity_of(owner.body, circle.body.px, circle.body.py)
            sweep = (nx * (circle.body.pvy - vy) - ny * (circle.body.pvx - vx)) * dt
            room = max(0.0, width - along if sweep > 0.0 else along)
            if room < abs(sweep):
                curve *= room / abs(sweep)
    else:
        distance = length(dx, dy)
        if distance > 0.0:
            nx, ny = dx / distance, dy / distance
            vx, vy = velocity_of(owner.body, x, y)
            vx, vy = circle.body.pvx - vx, circle.body.pvy - vy
            across = nx * vy - ny * vx
            inward = nx * (x - owner.body.px) + ny * (y - owner.body.py)
            curve = across * across / distance + owner.body.w * owner.body.w * inward
            closing = nx * vx + ny * vy < 0.0
            if closing and distance * abs(across) >= (radii - skin) * length(vx, vy):
                count = 0
    sign = -1.0 if on_b else 1.0
    x, y = circle.body.px - circle.shape.radius * nx, circle.body.py - circle.shape.radius * ny
    write_point(point, a, b, x, y, sign * nx, sign * ny, distance - radii)
    point.curve, point.is_round = curve, width == 0.0
    if owner.shape.kind != ShapeKind.POLYGON:
        point.allowance = math.inf
    elif width > 0.0:
        point.allowance = min(along, width - along)
    return count, distance - radii, sign * nx, sign * ny, on_b


@kernel
def nearest_feature(
    polygon: Shape, vertices: Rows[Vertex], x: float, y: float
) -> tuple[float, float, float, float, float]:
    """A vertex, a face's normal, and the face's width; 0 if the vertex is nearer than the face."""
    best, highest = int(polygon.first_vertex), -math.inf
    for index in range(polygon.first_vertex, polygon.first_vertex + polygon.vertex_count):
        face = vertices[index]
        height = face.nx * (x - face.x) + face.ny * (y - face.y)
        if height > highest:
            best, highest = index, height
    face, end = vertices[best], vertices[next_vertex(polygon, best)]
    if polygon.kind == ShapeKind.WALL:
        return face.x, face.y, face.nx, face.ny, math.inf
    along = face.nx * (y - face.y) - face.ny * (x - face.x)
    width = face.nx * (end.y - face.y) - face.ny * (end.x - face.x)
    if along > width:
        return end.x, end.y, face.nx, face.ny, 0.0
    return face.x, face.y, face.nx, face.ny, width if along >= 0.0 else 0.0


@inlined
def spans(ring: Collider, vertices: Rows[Vertex], nx: float, ny: float) -> bool:
    """Is there ring, rather than gap, in this direction from its centre?"""
    middle = vertices[ring.shape.first_vertex]
    return middle.nx * nx + middle.ny * ny >= ring.shape.span


@inlined
def tip(a: Collider, vertices: Rows[Vertex], n: int) -> tuple[float, float]:
    """The n-th vertex of a polygon, or the centre of a ball."""
    if a.shape.vertex_count == 0:
        return a.body.px, a.body.py
    vertex = vertices[a.shape.first_vertex + n]
    return vertex.x, vertex.y


@outlined
def collide_inside_ring(
    a: Collider,
    ring: Collider,
    vertices: Rows[Vertex],
    first: ContactPoint,
    second: ContactPoint,
    cut: float,
) -> Separation:
    """The two tips nearest to the inside of a ring. One further out than `cut` is outside."""
    count, clearance = 0, math.inf
    for n in range(max(1, int(a.shape.vertex_count))):
        x, y = tip(a, vertices, n)
        distance = length(x - ring.body.px, y - ring.body.py)
        gap = ring.shape.radius - a.shape.radius - distance
        clearance = min(clearance, gap if gap >= -cut else -gap)
        if gap < -cut or distance == 0.0 or ring.shape.radius <= a.shape.radius:
            continue
        nx, ny = (x - ring.body.px) / distance, (y - ring.body.py) / distance
        outward = nx * (x - a.body.px) + ny * (y - a.body.py)
        if outward < 0.0 or not spans(ring, vertices, nx, ny):
            continue
        point = first if count == 0 or (count == 2 and first.gap > second.gap) else second
        if count == 2 and gap >= point.gap:
            continue
        count = min(count + 1, 2)
        write_point(point, a, ring, x + a.shape.radius * nx, y + a.shape.radius * ny, nx, ny, gap)
        point.allowance = -1.0
        vx, vy = velocity_of(a.body, x, y)
        across = nx * (vy - ring.body.pvy) - ny * (vx - ring.body.pvx)
        point.curve = a.body.w * a.body.w * outward - across * across / distance
    return count, clearance, 0.0, 0.0, True
