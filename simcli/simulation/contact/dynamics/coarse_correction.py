"""One more unknown for each island: by how much all its impulses should grow or shrink together.

A Gauss–Seidel pass moves no more momentum than the lighter body of a contact has. So a heavy body
on light ones sinks in as on a spring, which would store a blow and give it back. But the tick's
impulses already have the pattern that carries the load to the ground. Along that pattern λ, the
kinetic energy is least after a further s λ, with s = −(λ · J v) / (λ · J M⁻¹ Jᵀ λ). The contacts
then do no work as a whole. This is a coarse-grid correction with one vector for each island
(Nicolaides, "Deflation of Conjugate Gradients", 1987).
"""

from simcli.jit.lanes import LANES, Lanes, four, gather, load, maximum, put, scatter, store, where
from simcli.jit.marks import inlined, outlined
from simcli.jit.rows import Int32, Rows
from simcli.simulation.contact.dynamics.integration.layout import Stage
from simcli.simulation.contact.dynamics.layout import (
    GAIN,
    LAST,
    TRAVEL,
    VELOCITY,
    Constraint,
    ConstraintPoint,
    Strip,
)
from simcli.simulation.contact.dynamics.solver_bodies import bodies_of, last_age
from simcli.simulation.contact.dynamics.wide import along_normal, along_tangent, exchange
from simcli.simulation.contact.layout import NONE, Space

_LEAST, _MOST = -1.0, 4.0
"""A contact cannot pull; and no share stops an obstacle that closes on a body with no way out."""


@outlined
def clear_sums(space: Space, strip: Strip) -> None:
    nothing = four(0.0, 0.0, 0.0, 0.0)
    for row in bodies_of(space, strip):
        put(space.solver_bodies, row, GAIN, nothing)
        put(space.solver_bodies, row, LAST, nothing)
        space.islands[row] = row


@outlined
def sum_patterns(space: Space, strip: Strip) -> None:
    run, row = space.run[0], int(strip.first)
    while row != NONE:
        c = space.constraints[row]
        if c.occupied:
            _sum_pattern(space, row, last_age(run))
            _join_islands(space.islands, c, run.first_free_body)
        row = int(c.next_in_strip)


@outlined
def correct_velocities(space: Space) -> None:
    if space.run[0].is_coupled:
        space.integrate(Stage.WEIGH.value, 0)
    _share_out(space)
    if space.run[0].is_coupled:
        space.integrate(Stage.CORRECTED.value, 0)


@inlined
def correct_impulses(space: Space, c: Constraint) -> None:
    """The correction joins the late impulses."""
    share = gather(space.solver_bodies, c.a, GAIN)[3]
    for k in range(c.points):
        p = space.constraint_points[c.first_point + k]
        normal, tangent = _pattern(c, p)
        store(p.late_normal, load(p.late_normal) + share * normal)
        store(p.late_tangent, load(p.late_tangent) + share * tangent)
        store(p.total, normal + share * normal)


@inlined
def _pattern(c: Constraint, p: ConstraintPoint) -> tuple[Lanes, Lanes]:
    """The tick's impulses. Friction counts where it holds: where it slips it is meant to do work.
    Its total is not kept, so its late share stands for it."""
    total, late = load(p.total), load(p.late_normal)
    holds = abs(load(p.tangent_impulse)) < load(c.friction) * load(p.normal_impulse)
    return total, where(holds, load(p.late_tangent) * total / maximum(late, 1e-200), 0.0)


@inlined
def _sum_pattern(space: Space, row: int, age: float) -> None:
    """Add what the pattern would do to each body to its gain, and its power to a's tally."""
    c, bodies = space.constraints[row], space.solver_bodies
    a, b = gather(bodies, c.a, VELOCITY), gather(bodies, c.b, VELOCITY)
    a_gain, b_gain = gather(bodies, c.a, GAIN), gather(bodies, c.b, GAIN)
    inverses = a[3], gather(bodies, c.a, TRAVEL)[3], b[3], gather(bodies, c.b, TRAVEL)[3]
    power = a_gain[3]
    belt = load(space.manifolds[row].belt) if space.run[0].has_belts else 0.0 * a[3]
    for k in range(c.points):
        p = space.constraint_points[c.first_point + k]
        normal, tangent = _pattern(c, p)
        power = power + normal * (along_normal(c, p, a, b) + age * load(p.curve))
        power = power + tangent * (along_tangent(p, a, b) + age * load(p.sway) + belt)
        a_gain, b_gain = exchange(c, p, normal, tangent, a_gain, b_gain, inverses)
    scatter(bodies, c.a, GAIN, (a_gain[0], a_gain[1], a_gain[2], power))
    scatter(bodies, c.b, GAIN, b_gain)


@inlined
def _join_islands(islands: Rows[Int32], c: Constraint, first_free_body: int) -> None:
    for n in range(LANES):
        if c.b[n] >= first_free_body:
            one, other = island_of(islands, c.a[n]), island_of(islands, c.b[n])
            islands[max(one, other)] = min(one, other)


@inlined
def island_of(islands: Rows[Int32], row: int) -> int:
    """The body that stands for the island: union–find. The first steps are taken unasked, since
    most ways are short, and their lengths cannot be foretold."""
    root = int(islands[islands[islands[row]]])
    while islands[root] != root:
        islands[root] = islands[islands[root]]
        root = int(islands[root])
    islands[row] = root
    return root


@inlined
def _share_out(space: Space) -> None:
    """Leave each body's share in its tally, and apply it. The sums borrow the last velocities."""
    run, bodies = space.run[0], space.solver_bodies
    for n in range(run.enlisted):
        body = bodies[space.enlisted[n]]
        if body.inverse_mass > 0.0:
            sums = bodies[island_of(space.islands, space.enlisted[n])]
            linear = body.gain_x * body.gain_x + body.gain_y * body.gain_y
            sums.last_vx += body.tally
            sums.last_vy += linear / body.inverse_mass
            sums.last_vy += body.gain_w * body.gain_w / body.inverse_inertia
    for n in range(run.enlisted):
        body = bodies[space.enlisted[n]]
        sums = bodies[space.islands[space.enlisted[n]]]
        share = -sums.last_vx / sums.last_vy if sums.last_vy > 0.0 else 0.0
        body.tally = share = min(max(share, _LEAST), _MOST)
        body.vx, body.vy = body.vx + share * body.gain_x, body.vy + share * body.gain_y
        body.w += share * body.gain_w
