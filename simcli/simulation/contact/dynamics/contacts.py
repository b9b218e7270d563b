"""Lasting contacts one by one: when a pair is taken up, measured afresh and let go."""

from simcli.jit.marks import inlined, kernel, outlined
from simcli.simulation.contact.broadphase.layout import ContactState, Pair
from simcli.simulation.contact.dynamics.constraints import is_held, occupy, set_free
from simcli.simulation.contact.dynamics.islands import wake
from simcli.simulation.contact.dynamics.layout import Anchors, ConstraintPoint, Form
from simcli.simulation.contact.dynamics.rolling import resistance_of
from simcli.simulation.contact.layout import (
    NONE,
    NOT_QUEUED,
    Body,
    Collider,
    ContactRun,
    ShapeKind,
    Space,
)
from simcli.simulation.contact.narrowphase.layout import ContactPoint
from simcli.simulation.contact.narrowphase.manifold import measure, note_depth
from simcli.simulation.contact.narrowphase.polygons import latitude, room_to_an_end
from simcli.simulation.contact.scenery.fused_edges import body_at
from simcli.simulation.contact.tolerances import (
    crowding_of,
    crushing_depth,
    friction_of,
    gripping_depth,
    least_approach,
    leeway_of,
    note_grip,
    pressed_depth,
    sharpest_curve,
    usual_play,
    yielding_speed,
)
from simcli.simulation.contact.tuning import HOLD

_SWING = 0.1
"""The radians by which any two may turn before they are measured again."""


@outlined
def take_up_queued(space: Space) -> bool:
    """Give a lane to each queued pair that needs one. False if the constraints need more room."""
    run = space.run[0]
    while run.first_queued != NONE:
        if run.constraints == len(space.constraints):
            return False
        index = int(run.first_queued)
        pair = space.pairs[index]
        run.first_queued = pair.next_queued
        if pair.state == ContactState.FREE:
            _adopt(space, pair)
        pair.next_queued = NOT_QUEUED
        if is_held(pair) and pair.lane == NONE and space.bodies[pair.body_a].awake:
            occupy(space, index, _form(space.shapes[pair.a].kind, space.shapes[pair.b].kind))
    return True


@inlined
def _form(a: int, b: int) -> int:
    if a == ShapeKind.CIRCLE:
        return Form.CENTRAL.value if b == ShapeKind.CIRCLE else Form.ONE_POINT.value
    is_convex = b == ShapeKind.CIRCLE or b == ShapeKind.RING_OUTSIDE
    return Form.ONE_POINT.value if is_convex else Form.TWO_POINTS.value


@inlined
def _adopt(space: Space, pair: Pair) -> None:
    """Hold a pair that touches without having struck: it began so, or slid together."""
    run = space.run[0]
    a = Collider(space.bodies[pair.body_a], space.shapes[pair.a])
    b = Collider(space.bodies[pair.body_b], space.shapes[pair.b])
    if not (a.body.awake or b.body.awake):
        return
    for n in range(measure(space, pair, run.now)[0]):
        point = space.points[n]
        if point.gap <= run.touch and abs(point.rate) <= least_approach(run, pair, a, b, point):
            # Woken first, so that each side finds its own island.
            wake(space, pair.body_a)
            wake(space, pair.body_b)
            pair.state = ContactState.ADJACENT.value
            if run.now == run.origin and run.gravity > 0.0:
                a.body.resting = b.body.resting = 1


@kernel
def refresh(space: Space, row: int, n: int) -> None:
    """Measure the pair in a lane, and write its geometry there or set it free."""
    run, c, points = space.run[0], space.constraints[row], space.points
    m, limits = space.manifolds[row], space.limits[row]
    pair = space.pairs[c.pair[n]]
    a = Collider(space.bodies[pair.body_a], space.shapes[pair.a])
    b = Collider(space.bodies[pair.body_b], space.shapes[pair.b])
    is_fresh = c.fresh >> n & 1 == 1
    count, _, _, _, on_b = measure(space, pair, run.now)
    note_depth(pair, count, points[0], points[1])
    point = points[int(count == 2 and points[1].gap < points[0].gap)]
    limits.sharpest_curve[n] = sharpest_curve(run, pair, a, b)
    whirls = count > 0 and -point.curve > limits.sharpest_curve[n]
    if count == 0 or whirls or _has_parted(run, pair, point):
        for k in range(0 if is_fresh else c.points):
            _settle_up(space, pair, space.constraint_points[c.first_point + k], n)
        set_free(space, pair)
        if whirls:
            pair.quiet_until = run.now + run.dt
        return
    _watch_depth(space, pair, a, b, point)
    crowding, slaps = crowding_of(pair, a, b), False
    pair.leeway = leeway_of(run, pair, point, crowding)
    note_grip(pair, gripping_depth(run, pair, a, b))
    for each in points[:count]:
        slaps |= _leave_to_impact(run, pair, each, crowding == 0)
    if pair.state == ContactState.LASTING:
        is_unsure = slaps or pair.leeway < 0.0 or b.shape.kind >= ShapeKind.RING_INSIDE
        near = space.proximities[pair.row]
        near.play = yielding_speed(pair) * run.dt if is_unsure else usual_play(run, pair)
        near.clearance = 0.0
        a.body.supported = 1
        b.body.supported = b.body.inverse_mass > 0.0

    _set_limits(space, row, n, pair, a, b, count)
    if slaps or point.gap < limits.deepest_gap[n] or pair.grip < 1.0:
        limits.allowance[n] = -1.0
    _write_points(space, row, n, a, b, count, on_b)
    if c.form != Form.CENTRAL:
        m.own_nx[n], m.own_ny[n] = _in_frame(b.body if on_b else a.body, point.nx, point.ny)
        m.on_b[n], m.is_round[n] = on_b, point.is_round
        m.radius_a[n], m.radius_b[n] = a.shape.radius, b.shape.radius
    c.friction[n] = friction_of(run, pair, a, b)
    if run.has_belts:
        m.belt[n] = b.shape.belt
    if run.resists_rolling:
        m.resistance[n] = resistance_of(run, a, b)
        if is_fresh:
            m.torque[n] = m.late_torque[n] = 0.0


@inlined
def _set_limits(
    space: Space, row: int, n: int, pair: Pair, a: Collider, b: Collider, count: int
) -> None:
    """How far a lane may go before it is measured again."""
    run, points, limits = space.run[0], space.points, space.limits[row]
    allowance, swing = min(points[0].allowance, points[count - 1].allowance), _SWING
    if count == 2 and allowance > 0.0:
        slide, turn = latitude(pair, a.shape, b.shape, space.vertices)
        if slide > allowance:
            allowance, swing = slide, max(turn, swing)
        else:
            allowance = min(allowance, room_to_an_end(pair, a.shape, b.shape, space.vertices))
    limits.allowance[n], limits.radii[n] = allowance, a.shape.radius + b.shape.radius
    if space.constraints[row].points == 2:
        space.manifolds[row].lever[n] = max(allowance, 0.0) / swing
    limits.deepest_gap[n] = -min(pressed_depth(pair), gripping_depth(run, pair, a, b))
    limits.widest_gap[n] = HOLD * pair.slop if pair.state == ContactState.LASTING else run.touch
    limits.fastest_approach[n] = yielding_speed(pair)
    limits.open_gap[n] = HOLD * pair.slop


@inlined
def _write_points(
    space: Space, row: int, n: int, a: Collider, b: Collider, count: int, on_b: bool
) -> None:
    c, m, points = space.constraints[row], space.manifolds[row], space.points
    own = space.constraint_points[c.first_point :]
    if c.points == 2:
        if count == 1:
            points[1] = points[0]
            points[1].gap = 2.0 * space.limits[row].open_gap[n]
        _match_points(own[0], own[1], n, points[0].an, points[1].an)
    # A box passes from face to face, and a ball from face to corner, all at once.
    jumps = c.fresh >> n & 1 == 0 and b.shape.kind == ShapeKind.POLYGON and m.is_round[n] == 0.0
    for k in range(c.points):
        p, point = own[k], points[k]
        if jumps:
            _keep_direction(p, n, point)
        p.nx[n], p.ny[n], p.gap[n], p.curve[n] = point.nx, point.ny, point.gap, point.curve
        p.an[n], p.at[n], p.bn[n], p.bt[n] = point.an, point.at, point.bn, point.bt
        if c.form == Form.CENTRAL:
            p.sway[n] = p.twist[n] = 0.0
        else:
            _write_anchors(space.anchors[c.first_point + k], n, a, b, point, on_b)


@inlined
def _leave_to_impact(run: ContactRun, pair: Pair, point: ContactPoint, is_alone: bool) -> bool:
    """Is a point that is wide open about to close? One that closes fast is made to seem wide open:
    the substeps would overshoot, and with no crowd to take that up it would rebound."""
    if is_alone and point.gap > 0.0 and -point.rate > yielding_speed(pair):
        point.gap += HOLD * pair.slop
        return True
    return HOLD * pair.slop < point.gap < -2.0 * point.rate * run.dt


@inlined
def _has_parted(run: ContactRun, pair: Pair, point: ContactPoint) -> bool:
    is_lasting = pair.state == ContactState.LASTING
    if point.gap > (HOLD * pair.slop if is_lasting else run.touch):
        return True
    # A hard approach is an impact, which must keep its restitution.
    if is_lasting:
        return point.gap > 0.0 and -point.rate > 2.0 * yielding_speed(pair)
    return -point.rate > yielding_speed(pair)


@inlined
def _watch_depth(space: Space, pair: Pair, a: Collider, b: Collider, point: ContactPoint) -> None:
    run = space.run[0]
    if -point.gap > crushing_depth(run, pair, b):
        run.victim, run.culprit = pair.body_a, body_at(space, pair, point.x, point.y)
        if b.shape.inner_radius < a.shape.inner_radius:
            run.victim, run.culprit = pair.body_b, pair.body_a


@inlined
def _settle_up(space: Space, pair: Pair, p: ConstraintPoint, n: int) -> None:
    """Give two bodies that part what they are still owed from the last tick."""
    normal, tangent = p.late_normal[n], p.late_tangent[n]
    a, b = space.solver_bodies[pair.body_a], space.solver_bodies[pair.body_b]
    x, y = normal * p.nx[n] - tangent * p.ny[n], normal * p.ny[n] + tangent * p.nx[n]
    a.vx, a.vy = a.vx - a.inverse_mass * x, a.vy - a.inverse_mass * y
    b.vx, b.vy = b.vx + b.inverse_mass * x, b.vy + b.inverse_mass * y
    a.w -= a.inverse_inertia * (normal * p.an[n] + tangent * p.at[n])
    b.w += b.inverse_inertia * (normal * p.bn[n] + tangent * p.bt[n])


@inlined
def _match_points(
    first: ConstraintPoint, second: ConstraintPoint, n: int, first_arm: float, second_arm: float
) -> None:
    """Hand each old point's impulses to the new one nearest to it. A box that tips over its second
    point goes on with that corner as its first."""
    first_moves = abs(first.an[n] - second_arm) < 0.5 * abs(first.an[n] - first_arm)
    second_moves = abs(second.an[n] - first_arm) < 0.5 * abs(second.an[n] - second_arm)
    if not (first_moves or second_moves):
        return
    for one, other in (
        (first.normal_impulse, second.normal_impulse),
        (first.tangent_impulse, second.tangent_impulse),
        (first.late_normal, second.late_normal),
        (first.late_tangent, second.late_tangent),
    ):
        moved = (one[n] if first_moves else 0.0) - (other[n] if second_moves else 0.0)
        one[n], other[n] = one[n] - moved, other[n] + moved


@inlined
def _keep_direction(p: ConstraintPoint, n: int, point: ContactPoint) -> None:
    """The normal may have jumped, but what is owed from the last tick acts along the old one."""
    cos, sin = p.nx[n] * point.nx + p.ny[n] * point.ny, p.ny[n] * point.nx - p.nx[n] * point.ny
    normal, tangent = p.late_normal[n], p.late_tangent[n]
    p.late_normal[n], p.late_tangent[n] = cos * normal - sin * tangent, sin * normal + cos * tangent
    p.normal_impulse[n] *= max(cos, 0.0)
    p.tangent_impulse[n] *= max(cos, 0.0)


@inlined
def _write_anchors(
    anchors: Anchors, n: int, a: Collider, b: Collider, point: ContactPoint, on_b: bool
) -> None:
    """The point lies on the surface of the one to which the normal is not fixed."""
    nx, ny = point.nx, point.ny
    back = a.shape.radius + (0.0 if on_b else point.gap)
    ahead = b.shape.radius + (point.gap if on_b else 0.0)
    anchors.ax[n], anchors.ay[n] = _anchor(a, point.x - back * nx, point.y - back * ny)
    anchors.bx[n], anchors.by[n] = _anchor(b, point.x + ahead * nx, point.y + ahead * ny)


@inlined
def _anchor(a: Collider, x: float, y: float) -> tuple[float, float]:
    if a.shape.kind == ShapeKind.CIRCLE:
        return 0.0, 0.0
    return _in_frame(a.body, x - a.body.px, y - a.body.py)


@inlined
def _in_frame(body: Body, x: float, y: float) -> tuple[float, float]:
    return body.cos * x + body.sin * y, body.cos * y - body.sin * x
