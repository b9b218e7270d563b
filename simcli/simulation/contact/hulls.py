"""Two convex polygons: the separating axis test, and up to two points by clipping."""

import math

from simcli.numerics.jit import Row, Table, inlined, kernel
from simcli.simulation.contact.layout import Form
from simcli.simulation.contact.points import Plane, curve_on_face, write_point


@inlined
def next_vertex(hull: Row, index: int) -> int:
    return index + 1 if index + 1 < hull.first_vertex + hull.vertex_count else hull.first_vertex + 0


@kernel
def measure_hulls(
    a: Row, b: Row, vertices: Table, first: Row, second: Row, skin: float, near: float, ahead: float
) -> Plane:
    """The best axis is the one with the widest gap, unless several part the two to within `skin`.
    Then it is the one that will part them best after the time `ahead`: that is how a box slides
    over a seam without catching on the corner of the next piece. Only a pair that is
    `near` is given points."""
    score, gap, face = _best_face(b, a, vertices, skin, ahead)
    on_b = True
    if b.form == Form.HULL:
        own_score, own_gap, own_face = _best_face(a, b, vertices, skin, ahead)
        if own_gap >= -skin > gap or ((own_gap >= -skin) == (gap >= -skin) and own_score > score):
            gap, face, on_b = own_gap, own_face, False
    sign = -1.0 if on_b else 1.0
    count = _clip(a, b, on_b, face, vertices, first, second) if gap <= near else 0
    return count, gap, sign * vertices[face].nx, sign * vertices[face].ny, on_b


@inlined
def _best_face(
    owner: Row, other: Row, vertices: Table, skin: float, ahead: float
) -> tuple[float, float, int]:
    best_score, best_gap, best = -math.inf, -math.inf, int(owner.first_vertex)
    drift_x, drift_y = (other.pvx - owner.pvx) * ahead, (other.pvy - owner.pvy) * ahead
    for index in range(owner.first_vertex, owner.first_vertex + owner.vertex_count):
        face = vertices[index]
        gap = math.inf
        for corner in range(other.first_vertex, other.first_vertex + other.vertex_count):
            vertex = vertices[corner]
            height = face.nx * (vertex.x - face.x) + face.ny * (vertex.y - face.y)
            gap = height if height < gap else gap
        if gap >= -skin:
            score = gap + face.nx * drift_x + face.ny * drift_y
            if best_gap < -skin or score > best_score:
                best_score, best_gap, best = score, gap, index
        elif gap > best_gap:
            best_score, best_gap, best = gap, gap, index
    return best_score, best_gap, best


@inlined
def _clip(a: Row, b: Row, on_b: bool, index: int, vertices: Table, first: Row, second: Row) -> int:
    """Cut the edge that faces this face to its width, and write the ends in tangent order."""
    owner, other = (b, a) if on_b else (a, b)
    face = vertices[index]
    nx, ny = face.nx, face.ny
    facing, lowest = int(other.first_vertex), math.inf
    for edge in range(other.first_vertex, other.first_vertex + other.vertex_count):
        alignment = nx * vertices[edge].nx + ny * vertices[edge].ny
        if alignment < lowest:
            facing, lowest = edge, alignment

    # Along the face's tangent (−ny, nx) the facing edge runs backwards.
    start, end = vertices[next_vertex(other, facing)], vertices[facing]
    start_along = nx * (start.y - face.y) - ny * (start.x - face.x)
    end_along = nx * (end.y - face.y) - ny * (end.x - face.x)
    low, high = 0.0, 1.0
    if owner.form == Form.HULL:
        corner = vertices[next_vertex(owner, index)]
        width = nx * (corner.y - face.y) - ny * (corner.x - face.x)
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
        point.curve = curve_on_face(owner, other, x, y, nx, ny)
    return 2
