"""Rolling resistance: a torque at a lasting contact, against the turning of one body on the other.

It is solved like friction, with a bound in proportion to the normal impulse, and its late share
acts at the next tick's start like the others'.
"""

from simcli.jit.lanes import Lanes, Quad, gather, load, maximum, minimum, scatter, store
from simcli.jit.marks import inlined, outlined
from simcli.simulation.contact.dynamics.layout import GAIN, TRAVEL, VELOCITY, Constraint, Strip
from simcli.simulation.contact.layout import NONE, Collider, ContactRun, ShapeKind, Space
from simcli.simulation.contact.tuning import SUBSTEPS
from simcli.world.layout import combined


@inlined
def resistance_of(run: ContactRun, a: Collider, b: Collider) -> float:
    """The most torque for each unit of normal force. A ball's radius counts before a polygon's."""
    radius = a.shape.inner_radius
    if b.body.inverse_mass > 0.0 and a.shape.kind == b.shape.kind:
        radius = min(radius, b.shape.inner_radius)
    elif b.body.inverse_mass > 0.0 and b.shape.kind == ShapeKind.CIRCLE:
        radius = b.shape.radius
    own, other = a.shape.rolling_resistance, b.shape.rolling_resistance
    return radius * combined(own, other, run.rolling_resistance)


@outlined
def warm_start_rolling(space: Space, strip: Strip) -> None:
    row = int(strip.first)
    while row != NONE:
        c, m = space.constraints[row], space.manifolds[row]
        row = int(c.next_in_strip)
        late = load(m.late_torque)
        _turn(space, c, VELOCITY, late)
        _turn(space, c, GAIN, load(m.torque))
        store(m.late_torque, 0.0 * late)


@outlined
def resist_rolling(space: Space, strip: Strip, substep: int) -> None:
    bodies, row = space.solver_bodies, int(strip.first)
    while row != NONE:
        c, m = space.constraints[row], space.manifolds[row]
        row = int(c.next_in_strip)
        normal = load(space.constraint_points[c.first_point].normal_impulse)
        if c.points == 2:
            normal = normal + load(space.constraint_points[c.first_point + 1].normal_impulse)
        most, last = load(m.resistance) * normal, load(m.torque)
        rate = gather(bodies, c.b, VELOCITY)[2] - gather(bodies, c.a, VELOCITY)[2]
        weight = gather(bodies, c.a, TRAVEL)[3] + gather(bodies, c.b, TRAVEL)[3]
        torque = maximum(minimum(last - rate / maximum(weight, 1e-200), most), -most)
        store(m.torque, torque)
        store(m.late_torque, load(m.late_torque) + substep / SUBSTEPS * torque)
        _turn(space, c, VELOCITY, torque - last)


@inlined
def _turn(space: Space, c: Constraint, quad: int, impulse: Lanes) -> None:
    """Give b this angular impulse, and a the opposite."""
    bodies = space.solver_bodies
    a, b = gather(bodies, c.a, quad), gather(bodies, c.b, quad)
    scatter(bodies, c.a, quad, _spun(a, -gather(bodies, c.a, TRAVEL)[3] * impulse))
    scatter(bodies, c.b, quad, _spun(b, gather(bodies, c.b, TRAVEL)[3] * impulse))


@inlined
def _spun(motion: Quad, change: Lanes) -> Quad:
    return motion[0], motion[1], motion[2] + change, motion[3]
