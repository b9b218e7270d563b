"""How any pair stands at a time."""

from simcli.jit.marks import inlined, kernel
from simcli.simulation.contact.broadphase.layout import ContactState, Pair
from simcli.simulation.contact.layout import Collider, ContactRun, ShapeKind, Space
from simcli.simulation.contact.narrowphase.capsules import collide_capsule
from simcli.simulation.contact.narrowphase.circles import (
    collide_circle,
    collide_inside_ring,
    spans,
)
from simcli.simulation.contact.narrowphase.layout import ContactPoint
from simcli.simulation.contact.narrowphase.points import Separation
from simcli.simulation.contact.narrowphase.polygons import collide_polygons
from simcli.simulation.contact.narrowphase.seams import mend_seam
from simcli.simulation.contact.paths import pose_shape
from simcli.simulation.contact.tolerances import resolution
from simcli.simulation.contact.tuning import GIVE, HOLD


@kernel
def measure(space: Space, pair: Pair, t: float, only_closed: bool = False) -> Separation:
    """Pose the pair at this time and write its contact points into the first two of
    `space.points`. Shapes well apart may have none, or with `only_closed` any not in touch."""
    run, vertices, first, second = space.run[0], space.vertices, space.points[0], space.points[1]
    a = Collider(space.bodies[pair.body_a], space.shapes[pair.a])
    b = Collider(space.bodies[pair.body_b], space.shapes[pair.b])
    pose_shape(a.body, a.shape, vertices, t)
    pose_shape(b.body, b.shape, vertices, t)
    kind = b.shape.kind
    if kind == ShapeKind.RING_INSIDE:
        return collide_inside_ring(a, b, vertices, first, second, ring_depth(run, pair, a))

    near = HOLD * pair.slop if pair.state == ContactState.LASTING else pair.slop
    near = max(0.0 if only_closed else near, run.touch, resolution(run, a, b, t))
    # What bears weight lies a hair deep in its support, and must still clear the next body.
    skin = pair.slop if a.body.supported or b.body.supported else run.touch
    is_polygon = a.shape.kind == ShapeKind.POLYGON
    if is_polygon and kind == ShapeKind.POLYGON and b.shape.radius > 0.0:
        return collide_capsule(space, pair, a, b, near, skin, t)
    if is_polygon and (kind == ShapeKind.POLYGON or kind == ShapeKind.WALL):
        count, gap, nx, ny, on_b = collide_polygons(space, pair, a, b, near, skin)
    else:
        if pair.state != ContactState.FREE:
            skin = -pair.inner_radius
        elif not is_polygon and kind != ShapeKind.POLYGON:
            skin = 4.0 * run.precision
        count, gap, nx, ny, on_b = collide_circle(a, b, vertices, first, skin, run.dt)
    if count == 0 or pair.body_b >= run.first_free_body:
        return count, gap, nx, ny, on_b
    if kind == ShapeKind.RING_OUTSIDE:
        first.allowance = -1.0
        if gap < -ring_depth(run, pair, a) or not spans(b, vertices, -nx, -ny):
            count = 0
    elif kind == ShapeKind.POLYGON and gap <= near:
        return mend_seam(space, pair, (count, gap, nx, ny, on_b), t)
    return count, gap, nx, ny, on_b


@inlined
def ring_depth(run: ContactRun, pair: Pair, a: Collider) -> float:
    """How far through a ring's face a body can be and still belong on that side. A polygon can
    hook a corner round the ring's end, so it is given no more than it can have sunk."""
    if a.shape.kind == ShapeKind.CIRCLE:
        return pair.inner_radius
    return pair.sunk + 2.0 * (GIVE * pair.slop + max(pair.leeway, 0.0) * run.dt)


@inlined
def note_depth(pair: Pair, count: int, first: ContactPoint, second: ContactPoint) -> None:
    pair.sunk = max(0.0, -first.gap if count > 0 else 0.0, -second.gap if count > 1 else 0.0)
