"""A blow passes through lasting contacts at the instant at which it falls.

Left to the substeps, it would press the contacts together like springs, which would give it back.
So the contacts that it closes take impacts in turn until none closes fast (Mirtich's propagation of
collisions, 1996). That needs only velocities: each pair is measured once, and each body is given
its new path once, at the end.
"""

import math

from simcli.jit.lanes import LANES
from simcli.jit.marks import inlined, kernel, outlined
from simcli.numerics.trig import DEGREES_PER_RADIAN
from simcli.simulation.contact.broadphase.layout import Pair
from simcli.simulation.contact.broadphase.pairs import is_lasting, pairs_of
from simcli.simulation.contact.dynamics.constraints import remeasure
from simcli.simulation.contact.dynamics.impact_law import bounce
from simcli.simulation.contact.dynamics.impulses import load_party
from simcli.simulation.contact.dynamics.integration.courses import is_jointed
from simcli.simulation.contact.dynamics.layout import Party, ShockContact
from simcli.simulation.contact.dynamics.pattern_move import hasten
from simcli.simulation.contact.layout import NONE, Body, Collider, Space
from simcli.simulation.contact.narrowphase.layout import ContactPoint
from simcli.simulation.contact.narrowphase.manifold import measure
from simcli.simulation.contact.paths import pose, rebase, redirect, slip_speed
from simcli.simulation.contact.prefetching import prefetch_pairs, prefetch_parties
from simcli.simulation.contact.tolerances import friction_of, yielding_speed
from simcli.simulation.contact.tuning import GIVE, MOST_STRAIN
from simcli.world.layout import combined

_USUAL_CONTACTS, MOST_CONTACTS = 1024, 8192
"""What lies beyond so many is left to a further impact. The second is for a heavy body's blow."""

_HEAVY = 0.04
"""Such a blow's `coarsest` is no more."""

_FEW_CONTACTS = 64.0
"""A shock through fewer, with no restitution, is followed further. In a
heap friction and the many other contacts take up the rest, unless the blow is a heavy body's."""

_USUAL_BOUNCES, _BOUNCES_PER_CONTACT = 2000, 16
"""Any shock may take so many. An obstacle that closes on a body would need more than any number,
so half way through friction gives out."""

_COLLAPSING = 0.5
"""With no more restitution, a shock that takes longer ends in an inelastic collapse."""

_RESERVE, _RESERVE_PER_TICK = 8_000_000, 1000.0
"""A heavy body needs thousands for each contact under it, even with pattern moves. The run has a
reserve for that, which comes back too slowly to bear a weight for long."""

_SHAKEN, _UNSOLVED = 1, 2
"""A body's `enlisted`, between ticks."""


@kernel
def shake(space: Space, row: int, party: Party) -> None:
    """Give a free body the velocity that an impact left it. `spread_shock` must follow."""
    run, body = space.run[0], space.bodies[row]
    if not body.enlisted:
        rebase(body, run.now)
        body.enlisted, space.enlisted[run.enlisted] = _SHAKEN, row
        run.enlisted += 1
    body.spin += (party.w - body.w) * DEGREES_PER_RADIAN
    body.vx, body.vy = body.pvx, body.pvy = party.vx, party.vy
    body.w = party.w


@outlined
def spread_shock(space: Space, coarsest: float) -> None:
    """Pass the shaken bodies' new velocities on, and then launch them all. Of the usual
    leftover approach, no more than the share `coarsest` is left."""
    run, contacts = space.run[0], space.shock_contacts
    run.stamp += 1
    run.spent = max(run.spent, run.ticks * _RESERVE_PER_TICK)
    reserve = _RESERVE - (run.spent - run.ticks * _RESERVE_PER_TICK)
    listed, count, bounces, before, usual, is_driven = 0, 0, 0, -1, _USUAL_BOUNCES, False
    most = MOST_CONTACTS if coarsest <= _HEAVY else _USUAL_CONTACTS
    rounds, based, restitution = 0, 0, 0.0
    while before < bounces <= usual + reserve:
        if bounces > usual and restitution <= _COLLAPSING:
            rounds, based = rounds + 1, hasten(space, rounds, based)
        known = count
        while listed < run.enlisted:
            count = _list_contacts(space, space.bodies[space.enlisted[listed]], count, most)
            listed += 1
        for contact in contacts[known:count]:
            _take_up(space, contact)
            restitution = max(restitution, contact.restitution)
        before, usual = bounces, _USUAL_BOUNCES + _BOUNCES_PER_CONTACT * count
        fineness = min(max(count * count / _FEW_CONTACTS**2, 0.03), coarsest)
        for n in range(count):
            if _pass_on(space, contacts[n], n, fineness, is_driven and 2 * bounces > usual):
                bounces += 1
                other = space.bodies[space.pairs[contacts[n].pair].body_b]
                if other.inverse_mass == 0.0 and other.awake:
                    is_driven, reserve = True, 0.0
    run.spent += min(max(bounces - usual, 0), reserve)
    run.work += bounces
    for n in range(count):
        if contacts[n].points > 0:
            _look_past(space, contacts[n], n, bounces > before)
    for n in range(run.enlisted):
        body = space.bodies[space.enlisted[n]]
        redirect(space, body, n < listed and body.enlisted == _SHAKEN)
        body.enlisted = 0
    run.enlisted = 0


@inlined
def _list_contacts(space: Space, body: Body, count: int, most: int) -> int:
    run, index = space.run[0], int(body.first_shape)
    while index != NONE:
        if run.is_large:
            prefetch_pairs(space, index)
        for link in pairs_of(space, index):
            pair = space.pairs[link]
            is_new = is_lasting(space.proximities[link]) and pair.mark != run.stamp
            if is_new and run.integrates and is_jointed(space, pair):
                body.enlisted = _UNSOLVED
            elif is_new:
                if count == most:
                    body.enlisted = _UNSOLVED
                    return count
                if run.is_large:
                    prefetch_parties(space, pair)
                contact = space.shock_contacts[count]
                pair.mark, contact.pair, contact.points = run.stamp, link, NONE
                count += 1
        index = int(space.shapes[index].next_shape)
    return count


@inlined
def _take_up(space: Space, contact: ShockContact) -> None:
    """Pose its bodies and set its tolerance. What is left over comes back, so the less restitution,
    the less may be left: in the end, a speed that lifts by half a slop."""
    run, pair = space.run[0], space.pairs[contact.pair]
    pose(space.bodies[pair.body_a], run.now)
    pose(space.bodies[pair.body_b], run.now)
    a, b = space.shapes[pair.a], space.shapes[pair.b]
    contact.restitution = combined(a.restitution, b.restitution, run.restitution)
    yielding = yielding_speed(pair)
    share = max(4.0 * contact.restitution, 0.1)
    contact.slow = min(max(math.sqrt(run.gravity * pair.slop), share * yielding), yielding)


@inlined
def _opening(point: ContactPoint, a: Body, b: Body) -> float:
    linear = (b.pvx - a.pvx) * point.nx + (b.pvy - a.pvy) * point.ny
    return linear + (b.w * point.bn - a.w * point.an)


@inlined
def _pass_on(space: Space, contact: ShockContact, n: int, fineness: float, slips: bool) -> bool:
    """Give a contact an impact if it closes too fast."""
    run, pair = space.run[0], space.pairs[contact.pair]
    a = Collider(space.bodies[pair.body_a], space.shapes[pair.a])
    b = Collider(space.bodies[pair.body_b], space.shapes[pair.b])
    slow = contact.slow * max(fineness, min(4.0 * contact.restitution, 1.0))
    first, second = space.shock_points[2 * n], space.shock_points[2 * n + 1]
    if contact.points == NONE:
        if slip_speed(a.body, a.shape.reach, b.body) <= slow:
            return False
        contact.points = count = measure(space, pair, run.now)[0]
        deepest = int(count == 2 and space.points[1].gap < space.points[0].gap)
        space.shock_points[2 * n] = space.points[deepest]
        space.shock_points[2 * n + 1] = space.points[1 - deepest if count == 2 else deepest]
    if contact.points == 0 or first.gap > pair.slop:
        return False
    if second.gap > pair.slop:
        space.points[2] = first
        second = space.points[2]
    approach = -min(_opening(first, a.body, b.body), _opening(second, a.body, b.body))
    if approach <= slow:
        return False

    one, other = space.parties[0], space.parties[1]
    load_party(one, a.body)
    load_party(other, b.body)
    if slips:
        pair.grip = 0.0
        remeasure(space, pair)
    restitution = contact.restitution if approach > yielding_speed(pair) else 0.0
    bounce(first, second, one, other, restitution, friction_of(run, pair, a, b), 0.0)
    shake(space, pair.body_a, one)
    if b.body.inverse_mass > 0.0:
        shake(space, pair.body_b, other)
    elif b.body.spin != 0.0:
        contact.restitution = 0.0  # A body that comes straight back is pinched.
    return True


@inlined
def _look_past(space: Space, contact: ShockContact, n: int, is_endless: bool) -> None:
    """A point that is still open may yet have its own impact. If the shock would not end, its
    contacts yield for the rest of the tick, as far as they safely can."""
    run, pair = space.run[0], space.pairs[contact.pair]
    a, b = space.bodies[pair.body_a], space.bodies[pair.body_b]
    for point in space.shock_points[2 * n : 2 * n + 2]:
        rate = _opening(point, a, b)
        if is_endless and -rate > yielding_speed(pair):
            speed = min(-2.0 * rate, 0.25 * pair.inner_radius * run.tick_rate)
            pair.leeway = max(speed - pair.give, pair.leeway)
            a.strain += MOST_STRAIN // 64
            remeasure(space, pair)
        if max(point.gap, 0.0) + rate * (run.end - run.now) < -GIVE * pair.slop:
            shaken = a if a.enlisted else b
            shaken.enlisted = _UNSOLVED
        if rate > yielding_speed(pair) and pair.lane != NONE:
            _lift_off(space, pair, point)


@outlined
def _lift_off(space: Space, pair: Pair, point: ContactPoint) -> None:
    """A point that a blow has opened presses no more. Its force would do work for the rest of the
    tick, so it leaves the paths, and what it still owes is dropped."""
    run, c, n = space.run[0], space.constraints[pair.lane // LANES], pair.lane % LANES
    own = space.constraint_points[c.first_point :]
    p = own[int(c.points == 2 and abs(own[1].an[n] - point.an) < abs(own[0].an[n] - point.an))]
    if p.total[n] > 0.0:
        p.late_normal[n] = p.late_tangent[n] = p.normal_impulse[n] = p.tangent_impulse[n] = 0.0
        for body in (space.bodies[pair.body_a], space.bodies[pair.body_b]):
            if body.enlisted and not body.role:
                body.ax, body.ay, body.spin_up = run.gx, run.gy, 0.0
