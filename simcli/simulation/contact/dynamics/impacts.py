"""One impact, at its own time within the tick."""

import math

from simcli.geometry.distance import length
from simcli.jit.lanes import LANES
from simcli.jit.marks import inlined, outlined
from simcli.records.layout import Kind
from simcli.simulation.contact.broadphase.layout import ContactState, Pair
from simcli.simulation.contact.broadphase.pairs import is_lasting, pairs_of
from simcli.simulation.contact.dynamics.constraints import enqueue, make_lasting, set_free
from simcli.simulation.contact.dynamics.guides import confine
from simcli.simulation.contact.dynamics.impact_law import bounce
from simcli.simulation.contact.dynamics.impulses import load_party
from simcli.simulation.contact.dynamics.integration.courses import is_jointed
from simcli.simulation.contact.dynamics.islands import wake
from simcli.simulation.contact.dynamics.shocks import shake, spread_shock
from simcli.simulation.contact.layout import (
    NONE,
    Body,
    Collider,
    ContactRun,
    Pairing,
    ShapeKind,
    Space,
)
from simcli.simulation.contact.narrowphase.layout import ContactPoint
from simcli.simulation.contact.narrowphase.manifold import measure
from simcli.simulation.contact.narrowphase.points import velocity_of
from simcli.simulation.contact.scenery.fused_edges import body_at
from simcli.simulation.contact.tolerances import (
    friction_of,
    sharpest_curve,
    strikes,
    yielding_speed,
)
from simcli.simulation.contact.tuning import MOST_STRAIN, SINK
from simcli.simulation.state.reporting import log_event
from simcli.world.layout import combined

_RATTLING = 1000
"""After this many impacts in one tick, a body may be caught between others with no play."""


@outlined
def strike(space: Space, index: int) -> bool:
    """Resolve a pair's impact, if it has one now."""
    run, pair, points = space.run[0], space.pairs[index], space.points
    a = Collider(space.bodies[pair.body_a], space.shapes[pair.a])
    b = Collider(space.bodies[pair.body_b], space.shapes[pair.b])
    count = measure(space, pair, run.now)[0]
    if not (count > 0 and strikes(run, pair, a, b, points[0], run.now)) and not (
        count > 1 and strikes(run, pair, a, b, points[1], run.now)
    ):
        return False
    is_scenery = b.body.inverse_mass == 0.0
    # The impact's points are kept clear of the other pairs that are measured on the way.
    points[2] = points[int(count == 2 and points[0].gap > SINK * pair.slop)]
    points[3] = points[int(count == 2 and points[1].gap <= SINK * pair.slop)]
    first, second = points[2], points[3]
    is_new = run.now > pair.quiet_until
    if is_scenery and (a.shape.scenery_pairs > 1 or a.shape.task == Pairing.SOLIDS):
        part = int(a.body.first_shape)
        while part != NONE:
            is_new &= _join_pieces(space, pair, part)
            part = int(space.shapes[part].next_shape)

    one, other = space.parties[0], space.parties[1]
    load_party(one, a.body)
    load_party(other, b.body)
    lead = first if first.rate <= second.rate else second
    is_stuck = a.shape.scenery_pairs > 1 and confine(space, pair.a, one, lead.nx, lead.ny)
    if not is_scenery and b.shape.scenery_pairs > 1:
        is_stuck |= confine(space, pair.b, other, lead.nx, lead.ny)
    restitution = combined(a.shape.restitution, b.shape.restitution, run.restitution)
    if (is_stuck and is_scenery) or _is_pinched(run, pair, a.body, b.body, lead):
        restitution = 0.0
    restitution, lift = _choose_sequel(space, index, a, b, lead, restitution)
    friction = friction_of(run, pair, a, b)
    if not is_jointed(space, pair):
        bounce(first, second, one, other, restitution, friction, lift)
    elif not space.strike_jointed(index, restitution, friction, lift):
        # Joints lock the two together, so they seem to close only because paths are parabolas.
        bounce(first, second, one, other, 0.0, 0.0, 0.0)
        make_lasting(space, index)
        is_new = False

    if a.body.lands:
        _forestall_landing(space, pair.a)
    if b.body.lands and not is_scenery:
        _forestall_landing(space, pair.b)
    wake(space, pair.body_a)
    wake(space, pair.body_b)
    shake(space, pair.body_a, one)
    if not is_scenery:
        shake(space, pair.body_b, other)
    pair.struck = run.now
    space.proximities[index].clearance, run.unsettled = -math.inf, 1
    a.body.strain += 1
    if is_new:
        _log(space, pair, first, second)
        if run.rolling > 0.0:
            a.body.resting = b.body.resting = 0
    spread_shock(space, _coarsest(pair, a.body, b.body, lead))
    return True


@outlined
def _forestall_landing(space: Space, index: int) -> None:
    """The substeps saw a corner come down, and left most of its stopping to the next tick. After an
    impact it does not come down so, and that impulse would add energy."""
    for link in pairs_of(space, index):
        pair = space.pairs[link]
        if is_lasting(space.proximities[link]) and pair.lane != NONE:
            c, n = space.constraints[pair.lane // LANES], pair.lane % LANES
            for p in space.constraint_points[c.first_point :][: c.points]:
                if p.gap[n] > SINK * pair.slop:
                    p.late_normal[n] = p.late_tangent[n] = 0.0
                    p.normal_impulse[n] = p.tangent_impulse[n] = 0.0


@inlined
def _coarsest(pair: Pair, a: Body, b: Body, point: ContactPoint) -> float:
    """A hard blow is followed further through a heap, and most of all a heavy body's."""
    if -point.rate < 4.0 * pair.give or b.inverse_mass == 0.0:
        return 1.0
    ratio = min(a.inverse_mass, b.inverse_mass) / max(a.inverse_mass, b.inverse_mass)
    return max(0.5 * ratio, 0.03)


@inlined
def _is_pinched(run: ContactRun, pair: Pair, a: Body, b: Body, point: ContactPoint) -> bool:
    """Is a body going to and fro with so little room that its rebounds must end? A rigid one would
    rattle for ever where it has none, and gain speed without bound where a spinning obstacle takes
    its room away."""
    if pair.struck == -math.inf:
        return False
    trip = -point.rate * (run.now - pair.struck)
    if a.strain > _RATTLING and (trip < 100.0 * run.touch or 8 * a.strain > 7 * MOST_STRAIN):
        return True
    if b.inverse_mass > 0.0 or b.spin == 0.0:
        return False
    vx, vy = velocity_of(b, point.x, point.y)
    advance = -(vx * point.nx + vy * point.ny)
    is_pumped = 1e-6 * length(vx, vy) < advance < -0.25 * point.rate
    return is_pumped and trip < 4.0 * pair.inner_radius


@inlined
def _choose_sequel(
    space: Space, index: int, a: Collider, b: Collider, point: ContactPoint, restitution: float
) -> tuple[float, float]:
    """Settle whether the two fly apart, hop or stay together. Return the restitution for that, and
    the least speed at which they are to part."""
    run, pair = space.run[0], space.pairs[index]
    ax, ay = a.body.ax - b.body.ax, a.body.ay - b.body.ay
    pressing = max(0.0, ax * point.nx + ay * point.ny - point.curve)
    rebound = -point.rate * restitution
    if -point.curve > sharpest_curve(run, pair, a, b):
        # No lasting contact can take over, so it hops along, and undoes what has sunk in.
        hop, sunk = math.sqrt(2.0 * pressing * pair.slop), -space.points[2].gap
        sunk = max(0.0, sunk, -space.points[3].gap)
        lift = min(math.sqrt(2.0 * pressing * sunk), yielding_speed(pair))
        set_free(space, pair)
        pair.quiet_until = run.now + (run.dt if rebound <= max(hop, lift) else 0.0)
        return max(restitution, min(1.0, hop / -point.rate)), lift
    if rebound * rebound <= 2.0 * pressing * SINK * pair.slop:
        make_lasting(space, index)
        return 0.0, 0.0
    has_corners = ShapeKind.POLYGON.value in (a.shape.kind, b.shape.kind)
    if restitution < 1.0 and rebound < yielding_speed(pair):
        make_lasting(space, index)
    elif pair.state != ContactState.LASTING and has_corners:
        # Another corner that lands before this one is clear is the same touch.
        pair.quiet_until = run.now + min(pair.slop / rebound, run.dt)
    return restitution, 0.0


@outlined
def _join_pieces(space: Space, pair: Pair, part: int) -> bool:
    """Widen the impact's two points over every piece of the same flat surface that a shape of the
    body meets now, so that a seam changes nothing. Return whether it is new to this obstacle."""
    run, points, shape = space.run[0], space.points, space.shapes[part]
    obstacle, first, is_new = space.bodies[pair.body_b], points[2], True
    for link in pairs_of(space, part):
        beside = space.pairs[link]
        if beside.body_b >= run.first_free_body or (beside.b == pair.b and part == pair.a):
            continue
        is_new &= beside.body_b != pair.body_b or beside.state != ContactState.LASTING
        if shape.kind != ShapeKind.POLYGON or beside.state > ContactState.LASTING:
            continue
        if space.shapes[beside.b].kind > ShapeKind.WALL:
            continue
        if beside.body_b != pair.body_b and not _move_alike(space.bodies[beside.body_b], obstacle):
            continue
        for n in range(measure(space, beside, run.now)[0]):
            point = points[n]
            if point.gap > SINK * pair.slop or point.nx * first.nx + point.ny * first.ny < 1 - 1e-9:
                continue
            beside.quiet_until = max(beside.quiet_until, run.now + run.dt)
            enqueue(run, beside, link)
            # A lever arm falls along the tangent.
            if point.an > first.an:
                points[2] = points[n]
            elif point.an < points[3].an:
                points[3] = points[n]
    return is_new


@inlined
def _move_alike(one: Body, other: Body) -> bool:
    return one.spin == 0.0 and other.spin == 0.0 and one.vx == other.vx and one.vy == other.vy


@inlined
def _log(space: Space, pair: Pair, first: ContactPoint, second: ContactPoint) -> None:
    """Two points are logged as one, at their centre of pressure."""
    normal = first.normal_impulse + second.normal_impulse
    share = second.normal_impulse / normal if normal > 0.0 else 0.0
    x, y = first.x + share * (second.x - first.x), first.y + share * (second.y - first.y)
    a, b = space.bodies[pair.body_a], space.bodies[body_at(space, pair, x, y)]
    event = log_event(space.state, space.run[0].now, Kind.COLLISION.value, a.id, b.id, x, y)
    lead = first if share <= 0.5 else second
    event.nx, event.ny = lead.nx + 0.0, lead.ny + 0.0
    event.speed = -min(first.rate, second.rate)
    ix, iy = 0.0, 0.0
    for point in (first, second):
        ix += point.normal_impulse * point.nx - point.tangent_impulse * point.ny
        iy += point.normal_impulse * point.ny + point.tangent_impulse * point.nx
    event.impulse = length(ix, iy)
    event.vax, event.vay, event.vbx, event.vby = a.pvx, a.pvy, b.pvx, b.pvy
