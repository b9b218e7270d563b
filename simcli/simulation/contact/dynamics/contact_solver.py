"""The impulses of all lasting contacts over one tick.

Catto, "Iterative Dynamics with Temporal Coherence" (2005); Macklin et al., "Small Steps in Physics
Simulation" (2019).

The tick is cut into substeps, with one Gauss–Seidel pass in each. A pass starts from the
impulses of the one before, which makes a contact a stiff spring in velocity. Each impulse also
leaks towards that of a softer spring in position. The two together are a standard linear solid:
it takes out overlap, and damps the sway of a stack.

The tick as a whole is a leapfrog step. The share of the impulses that shapes this tick's travel
acts at its start. The `late` share acts at the next tick's start, at the contact points as they
are then. So every impulse has one time and one place, and conserves angular momentum.
"""

from simcli.jit.lanes import (
    LANES,
    Lanes,
    Quad,
    bits,
    fetch,
    four,
    gather,
    load,
    maximum,
    minimum,
    put,
    scatter,
    store,
    where,
)
from simcli.jit.marks import inlined, outlined
from simcli.simulation.contact.dynamics.coarse_correction import correct_impulses
from simcli.simulation.contact.dynamics.constraints import make_lasting
from simcli.simulation.contact.dynamics.layout import (
    GAIN,
    LAST,
    TRAVEL,
    VELOCITY,
    Constraint,
    ConstraintPoint,
    Form,
    Strip,
)
from simcli.simulation.contact.dynamics.solver_bodies import bodies_of, last_age
from simcli.simulation.contact.dynamics.wide import along_normal, along_tangent, exchange
from simcli.simulation.contact.layout import NONE, Space
from simcli.simulation.contact.prefetching import prefetch_constraints, prefetch_next_strip
from simcli.simulation.contact.tuning import HOLD, SINK, STIFFNESS, SUBSTEPS

_LEAK = 0.05
"""The share of the way to the position spring's impulse that a substep goes."""
_STIFFNESS = STIFFNESS / SUBSTEPS**2
"""That spring's impulse, in overlap × mass / substep. Above 1 it would feed vibrations."""
_SETTLED = 0.003
"""Contacts that all open or close by less than this share of the yielding speed have settled."""


@outlined
def start_bodies(space: Space, strip: Strip) -> None:
    """Give them gravity and the warm start, for the first substep."""
    bodies = space.solver_bodies
    for row in bodies_of(space, strip):
        velocity = fetch(bodies, row, VELOCITY)
        put(bodies, row, LAST, velocity)
        put(bodies, row, VELOCITY, velocity + fetch(bodies, row, GAIN))


@outlined
def solve_contacts(space: Space, strip: Strip, substep: int, ahead: int) -> None:
    """One Gauss–Seidel pass. The strip that is to be prefetched begins so many rows ahead."""
    bodies, h, following = space.solver_bodies, space.run[0].dt / SUBSTEPS, int(strip.first)
    while following != NONE:
        row, c = following, space.constraints[following]
        following = int(c.next_in_strip)
        if ahead:
            prefetch_next_strip(space, row, ahead, substep)
        elif space.run[0].is_large:
            prefetch_constraints(space, row)
        if not c.occupied:
            continue
        a, b = gather(bodies, c.a, VELOCITY), gather(bodies, c.b, VELOCITY)
        a_travel, b_travel = gather(bodies, c.a, TRAVEL), gather(bodies, c.b, TRAVEL)
        inverses = a[3], a_travel[3], b[3], b_travel[3]
        belt = load(space.manifolds[row].belt) if space.run[0].has_belts else 0.0 * a[3]
        for k in range(c.points):
            p = space.constraint_points[c.first_point + k]
            opened = along_normal(c, p, a_travel, b_travel)
            normal, tangent = _solve_point(c, p, a, b, opened, belt, h, substep)
            a, b = exchange(c, p, normal, tangent, a, b, inverses)
        scatter(bodies, c.a, VELOCITY, a)
        scatter(bodies, c.b, VELOCITY, b)


@inlined
def _solve_point(
    c: Constraint,
    p: ConstraintPoint,
    a: Quad,
    b: Quad,
    opened: Lanes,
    belt: Lanes,
    h: float,
    substep: int,
) -> tuple[Lanes, Lanes]:
    """Return the changes of the two impulses."""
    begun, middle, lateness, per_h = substep * h, (substep + 0.5) * h, substep / SUBSTEPS, 1.0 / h
    curve, last_normal, last_tangent = (
        load(p.curve),
        load(p.normal_impulse),
        load(p.tangent_impulse),
    )
    gap = (load(p.gap) + 0.5 * begun * begun * curve) + opened
    # An open gap may close within the substep, and no further.
    rate = middle * curve + maximum(gap * per_h, gap * (_LEAK * _STIFFNESS * per_h))
    normal = (1.0 - _LEAK) * last_normal - load(p.normal_mass) * (along_normal(c, p, a, b) + rate)
    normal = maximum(normal, 0.0)

    slip = along_tangent(p, a, b) + belt
    if c.form != Form.CENTRAL:
        slip = (slip + middle * load(p.sway)) + (normal - last_normal) * load(p.twist)
    most = load(c.friction) * normal
    tangent = maximum(minimum(last_tangent - load(p.tangent_mass) * slip, most), -most)

    store(p.normal_impulse, normal)
    store(p.tangent_impulse, tangent)
    store(p.total, load(p.total) + normal)
    store(p.late_normal, load(p.late_normal) + lateness * normal)
    store(p.late_tangent, load(p.late_tangent) + lateness * tangent)
    return normal - last_normal, tangent - last_tangent


@outlined
def move_bodies(space: Space, strip: Strip, substep: int) -> None:
    """The fourth of each quad is an inverse mass or inertia, and comes out as it went in."""
    bodies, h = space.solver_bodies, space.run[0].dt / SUBSTEPS
    step, goes_on = four(h, h, h, 0.0), substep < SUBSTEPS - 1
    for row in bodies_of(space, strip):
        velocity = fetch(bodies, row, VELOCITY)
        put(bodies, row, TRAVEL, fetch(bodies, row, TRAVEL) + velocity * step)
        if goes_on:
            # Gravity and the same impulses again change a velocity just as they did last time.
            put(bodies, row, VELOCITY, velocity + (velocity - fetch(bodies, row, LAST)))
            put(bodies, row, LAST, velocity)


@outlined
def relax_contacts(space: Space, strip: Strip) -> int:
    """Take back the speed with which overlap was pushed out, so that it is no bounce. Pairs that
    were only adjacent, and have pressed, now last. Return whether any contact is unsettled."""
    run, bodies, unsettled = space.run[0], space.solver_bodies, 0
    age, following = last_age(run), int(strip.first)
    while following != NONE:
        row, c = following, space.constraints[following]
        following = int(c.next_in_strip)
        if not c.occupied:
            continue
        if run.unsettled:
            if run.is_large:
                prefetch_constraints(space, row)
            correct_impulses(space, c)
        a, b = gather(bodies, c.a, VELOCITY), gather(bodies, c.b, VELOCITY)
        inverses = a[3], gather(bodies, c.a, TRAVEL)[3], b[3], gather(bodies, c.b, TRAVEL)[3]
        limits, pressed = space.limits[row], 0
        settled = _SETTLED * load(limits.fastest_approach)
        for k in range(c.points):
            p = space.constraint_points[c.first_point + k]
            total, rate = load(p.total), along_normal(c, p, a, b) + age * load(p.curve)
            change = where(total > 0.0, maximum(-load(p.normal_mass) * rate, -total), 0.0)
            store(p.late_normal, load(p.late_normal) + change)
            a, b = exchange(c, p, change, 0.0 * change, a, b, inverses)
            pressed |= bits(total > 0.0)
            unsettled |= bits((total > 0.0) & (abs(rate) > settled))
        scatter(bodies, c.a, VELOCITY, a)
        scatter(bodies, c.b, VELOCITY, b)
        if c.form == Form.TWO_POINTS:
            _note_landings(space, row)
        pressed &= ~bits(load(limits.widest_gap) > run.touch)
        if pressed:
            _promote(space, row, pressed)
    return unsettled


@inlined
def _note_landings(space: Space, row: int) -> None:
    """Mark the bodies of each lane in which a point that was open has come to press."""
    c, lanes = space.constraints[row], 0
    least = load(space.limits[row].open_gap) * (SINK / HOLD)
    for p in space.constraint_points[c.first_point :][:2]:
        lanes |= bits((load(p.gap) > least) & (load(p.total) > 0.0))
    for n in range(LANES if lanes else 0):
        if lanes >> n & 1:
            space.bodies[c.a[n]].lands = space.bodies[c.b[n]].lands = 1


@outlined
def _promote(space: Space, row: int, lanes: int) -> None:
    c = space.constraints[row]
    for n in range(LANES):
        if lanes >> n & 1:
            make_lasting(space, c.pair[n])
            space.bodies[c.a[n]].supported = 1
            space.bodies[c.b[n]].supported = space.bodies[c.b[n]].inverse_mass > 0.0
