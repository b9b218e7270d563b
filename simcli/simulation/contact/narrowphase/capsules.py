"""A polygon against a thick edge: all that lies within the edge's `radius` of it.

Where a face of either is nearest, the gap is that from the thin edge less the radius. Where two
corners are, the normal is the line between them.
"""

from simcli.geometry.distance import length
from simcli.jit.marks import inlined, outlined
from simcli.simulation.contact.broadphase.layout import Pair
from simcli.simulation.contact.layout import Collider, Space, Vertex
from simcli.simulation.contact.narrowphase.circles import nearest_feature
from simcli.simulation.contact.narrowphase.points import Separation, velocity_of, write_point
from simcli.simulation.contact.narrowphase.polygons import collide_polygons
from simcli.simulation.contact.narrowphase.seams import is_buried


@outlined
def collide_capsule(
    space: Space, pair: Pair, a: Collider, b: Collider, near: float, skin: float, t: float
) -> Separation:
    radius, vertices, edge = b.shape.radius, space.vertices, int(b.shape.first_vertex)
    count, gap, nx, ny, on_b = collide_polygons(space, pair, a, b, near + radius, skin - radius)
    if gap > near + radius:
        return 0, gap - radius, nx, ny, on_b
    for n in range(2 if gap > 0.0 else 0):
        end, other = vertices[edge + n], vertices[edge + 1 - n]
        x, y, _, _, width = nearest_feature(a.shape, vertices, end.x, end.y)
        if width == 0.0 and (x - end.x) * (other.x - end.x) + (y - end.y) * (other.y - end.y) < 0.0:
            count, gap, nx, ny, on_b = _between_corners(space, a, b, end, x, y)
            is_hidden = is_buried(space, pair, end, end, x, y, gap - space.run[0].precision, t)
            return 0 if is_hidden else count, gap, nx, ny, on_b

    for point in space.points[:count]:
        x, y, curve = point.x, point.y, point.curve
        if not on_b:
            x, y = x - radius * nx, y - radius * ny
        write_point(point, a, b, x, y, nx, ny, point.gap - radius)
        point.curve, point.allowance = curve, -1.0
    return count, gap - radius, nx, ny, on_b


@inlined
def _between_corners(
    space: Space, a: Collider, b: Collider, end: Vertex, x: float, y: float
) -> Separation:
    """(x, y) is the polygon's corner."""
    point, distance = space.points[0], length(end.x - x, end.y - y)
    nx, ny = (end.x - x) / distance, (end.y - y) / distance
    write_point(point, a, b, x, y, nx, ny, distance - b.shape.radius)
    (ax, ay), (bx, by) = velocity_of(a.body, x, y), velocity_of(b.body, end.x, end.y)
    across = nx * (by - ay) - ny * (bx - ax)
    own = a.body.w * a.body.w * (nx * (x - a.body.px) + ny * (y - a.body.py))
    theirs = b.body.w * b.body.w * (nx * (end.x - b.body.px) + ny * (end.y - b.body.py))
    point.curve, point.is_round, point.allowance = (
        across * across / distance + own - theirs,
        1,
        -1.0,
    )
    return 1, point.gap, nx, ny, True
