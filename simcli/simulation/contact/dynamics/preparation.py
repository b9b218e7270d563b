"""The constraints' geometry at the start of a tick, and their warm start.

A held pair is rarely measured. It keeps an anchor in each body and a normal in one of them, from
which its points follow in all lanes at once; the idea is that of Box2D 2's local manifolds. Only a
lane that has drifted, or in which something is about to change, goes back to the narrow phase.
"""

from simcli.jit.hints import prefetch
from simcli.jit.lanes import (
    LANES,
    Lanes,
    Quad,
    bits,
    gather,
    load,
    maximum,
    minimum,
    scatter,
    sqrt,
    store,
    where,
)
from simcli.jit.marks import inlined, outlined
from simcli.simulation.contact.dynamics.contacts import refresh
from simcli.simulation.contact.dynamics.layout import (
    GAIN,
    PLACE,
    SPEED,
    TRAVEL,
    VELOCITY,
    Anchors,
    Constraint,
    ConstraintPoint,
    Form,
    Limits,
    Manifold,
    Strip,
)
from simcli.simulation.contact.dynamics.wide import exchange
from simcli.simulation.contact.layout import NONE, Space
from simcli.simulation.contact.prefetching import prefetch_constraints


@outlined
def prepare_contacts(space: Space, strip: Strip) -> None:
    """The second half lags by a row, so that the pairs which it measures have time to arrive."""
    row, before, stale = int(strip.first), NONE, 0
    while row != NONE or before != NONE:
        stale_before = stale
        stale = 0 if row == NONE else _find_stale(space, row)
        if stale_before:
            _refresh_lanes(space, before, stale_before)
        if before != NONE and space.constraints[before].occupied:
            _warm_start(space, before)
        before, row = row, NONE if row == NONE else int(space.constraints[row].next_in_strip)


@inlined
def _find_stale(space: Space, row: int) -> int:
    c = space.constraints[row]
    if space.run[0].is_large:
        prefetch_constraints(space, row)
    if c.fresh:
        _refresh_lanes(space, row, c.fresh)
        c.fresh = 0
    stale = _locate(space, row) if c.occupied else 0
    for n in range(LANES if stale else 0):
        prefetch(space.pairs, c.pair[n] * (stale >> n & 1))
    return stale


@outlined
def weigh_burden(space: Space) -> None:
    run, mass, whirl = space.run[0], 0.0, 0.0
    for row in space.enlisted[: run.enlisted]:
        body = space.bodies[row]
        if body.inverse_mass > 0.0:
            mass += 1.0 / body.inverse_mass
        else:
            whirl = max(whirl, body.w * body.w * body.outer_radius)
    run.burden = mass * (run.gravity + whirl)


@outlined
def _refresh_lanes(space: Space, row: int, lanes: int) -> None:
    for n in range(LANES):
        if lanes >> n & 1:
            refresh(space, row, n)


@inlined
def _locate(space: Space, row: int) -> int:
    """Write the points as the anchors have them, and return the lanes that cannot be trusted."""
    c, bodies, dt = space.constraints[row], space.poses, space.run[0].dt
    m, limits = space.manifolds[row], space.limits[row]
    a, b = gather(bodies, c.a, PLACE), gather(bodies, c.b, PLACE)
    va, vb = gather(bodies, c.a, SPEED), gather(bodies, c.b, SPEED)
    if c.points == 2:
        # Two corners can pivot on each other with no drift at all, until their sides meet.
        turned = abs(vb[2] - va[2]) * dt * load(m.lever)
        store(limits.allowance, load(limits.allowance) - turned)
    widest = load(limits.widest_gap)
    stale, is_open = 0, int(c.occupied)
    for k in range(c.points):
        p, anchors = space.constraint_points[c.first_point + k], space.anchors[c.first_point + k]
        if c.form == Form.CENTRAL:
            gap, rate, curve, drift = _locate_centres(limits, p, a, b, va, vb)
        else:
            gap, rate, curve, drift = _locate_point(m, p, anchors, a, b, va, vb, dt)
        is_wide = bits(gap > widest)
        is_open &= is_wide
        is_harsh = (-rate > load(limits.fastest_approach)) | (-curve > load(limits.sharpest_curve))
        stale |= bits((drift > load(limits.allowance)) | (gap < load(limits.deepest_gap)))
        stale |= bits(is_harsh) & (~is_wide | bits(gap + 2.0 * dt * rate < 0.0))
    return (stale | is_open) & int(c.occupied)


@inlined
def _turned(cos: Lanes, sin: Lanes, x: Lanes, y: Lanes) -> tuple[Lanes, Lanes]:
    return cos * x - sin * y, sin * x + cos * y


@inlined
def _locate_point(
    m: Manifold,
    p: ConstraintPoint,
    anchors: Anchors,
    a: Quad,
    b: Quad,
    va: Quad,
    vb: Quad,
    dt: float,
) -> Quad:
    """Return the gap, its two derivatives, and how far the anchors will soon have drifted.

    With d from anchor to anchor, the gap is n · d less the radii. If n turns at the rate w, its
    second derivative is n · d̈ + w (2 n × ḋ − w n · d).
    """
    on_b, is_round = load(m.on_b) > 0.0, load(m.is_round) > 0.0
    ax, ay = _turned(a[2], a[3], load(anchors.ax), load(anchors.ay))
    bx, by = _turned(b[2], b[3], load(anchors.bx), load(anchors.by))
    dx, dy = (b[0] - a[0]) + (bx - ax), (b[1] - a[1]) + (by - ay)
    cos, sin = where(on_b, b[2], a[2]), where(on_b, b[3], a[3])
    face_x, face_y = _turned(cos, sin, load(m.own_nx), load(m.own_ny))
    per_length = 1.0 / sqrt(maximum(dx * dx + dy * dy, 1e-200))
    nx, ny = where(is_round, dx * per_length, face_x), where(is_round, dy * per_length, face_y)
    distance, drift = nx * dx + ny * dy, dx * face_y - dy * face_x

    radius_a, radius_b = load(m.radius_a), load(m.radius_b)
    a_out, b_out = ax * nx + ay * ny, bx * nx + by * ny
    ahead = where(on_b, radius_a, distance - radius_b)
    offset = where(is_round, 0.0, drift)
    an = (ax * ny - ay * nx) + where(on_b, 0.0, offset)
    bn = (bx * ny - by * nx) - where(on_b, offset, 0.0)
    vx, vy, wa, wb = vb[0] - va[0], vb[1] - va[1], va[2], vb[2]
    across = (nx * vy - ny * vx) + (wb * b_out - wa * a_out)
    w = where(is_round, across * per_length, where(on_b, wb, wa))
    curve = (wa * wa * a_out - wb * wb * b_out) + w * (2.0 * across - w * distance)
    gap = distance - (radius_a + radius_b)

    store(p.nx, nx)
    store(p.ny, ny)
    store(p.an, an)
    store(p.bn, bn)
    store(p.at, a_out + ahead)
    store(p.bt, b_out + (ahead - distance))
    store(p.gap, gap)
    store(p.curve, curve)
    store(p.sway, wb * wb * bn - wa * wa * an)
    rate = (nx * vx + ny * vy) + (wb * bn - wa * an)
    return gap, rate, curve, abs(drift) + abs(across) * dt


@inlined
def _locate_centres(
    limits: Limits, p: ConstraintPoint, a: Quad, b: Quad, va: Quad, vb: Quad
) -> Quad:
    """The same for two circles, whose anchors are their centres and never drift."""
    dx, dy, vx, vy = b[0] - a[0], b[1] - a[1], vb[0] - va[0], vb[1] - va[1]
    distance = sqrt(maximum(dx * dx + dy * dy, 1e-200))
    per_length, radii = 1.0 / distance, load(limits.radii)
    nx, ny = dx * per_length, dy * per_length
    across = nx * vy - ny * vx
    gap, curve = distance - radii, across * across * per_length
    store(p.nx, nx)
    store(p.ny, ny)
    store(p.bt, load(p.at) - distance)
    store(p.gap, gap)
    store(p.curve, curve)
    return gap, nx * vx + ny * vy, curve, 0.0 * gap


@inlined
def _warm_start(space: Space, row: int) -> None:
    """Give the bodies the late share of the last tick's impulses, and sum up what the impulses of
    its last substep would do in each of the next."""
    c, bodies, touch = space.constraints[row], space.solver_bodies, space.run[0].touch
    a, b = gather(bodies, c.a, VELOCITY), gather(bodies, c.b, VELOCITY)
    a_gain, b_gain = gather(bodies, c.a, GAIN), gather(bodies, c.b, GAIN)
    inverses = a[3], gather(bodies, c.a, TRAVEL)[3], b[3], gather(bodies, c.b, TRAVEL)[3]
    for k in range(c.points):
        p = space.constraint_points[c.first_point + k]
        a, b = exchange(c, p, load(p.late_normal), load(p.late_tangent), a, b, inverses)
        normal, tangent = _weigh(c, space.limits[row], p, inverses, touch)
        a_gain, b_gain = exchange(c, p, normal, tangent, a_gain, b_gain, inverses)
    scatter(bodies, c.a, VELOCITY, a)
    scatter(bodies, c.b, VELOCITY, b)
    scatter(bodies, c.a, GAIN, a_gain)
    scatter(bodies, c.b, GAIN, b_gain)


@inlined
def _weigh(
    c: Constraint, limits: Limits, p: ConstraintPoint, inverses: Quad, touch: float
) -> tuple[Lanes, Lanes]:
    """Write the masses that a point shows, and return the impulses from which it starts. One that
    is wide open has neither: should it close, that is an impact."""
    at, bt, gap = load(p.at), load(p.bt), load(p.gap)
    linear, ia, ib = inverses[0] + inverses[2], inverses[1], inverses[3]
    is_live = (linear > 0.0) & (gap < load(limits.open_gap))
    linear = opens = where(is_live, linear, 1.0)
    if c.form != Form.CENTRAL:
        an, bn = load(p.an), load(p.bn)
        opens = linear + ia * an * an + ib * bn * bn
        store(p.twist, ia * an * at + ib * bn * bt)
    store(p.normal_mass, where(is_live, 1.0 / opens, 0.0))
    store(p.tangent_mass, 1.0 / (linear + ia * at * at + ib * bt * bt))
    # An overlap that is only rounding must push nothing.
    store(p.gap, where(gap > 0.0, gap, minimum(gap + touch, 0.0)))
    normal = where(is_live, load(p.normal_impulse), 0.0)
    tangent = where(is_live, load(p.tangent_impulse), 0.0)
    store(p.normal_impulse, normal)
    store(p.tangent_impulse, tangent)
    nothing = 0.0 * linear
    store(p.late_normal, nothing)
    store(p.late_tangent, nothing)
    store(p.total, nothing)
    return normal, tangent
