"""A short cut through a long shock that collapses.

A round of impacts takes from a heavy body only what the light ones under it can carry, so thousands
of rounds repeat one pattern of impulses. Any multiple of that pattern pushes, and lies within
Coulomb's cones. So the bodies go on along it for as long as their kinetic energy falls. This is the
pattern move of Hooke and Jeeves, "'Direct Search' Solution of Numerical and Statistical Problems"
(1961), with an exact line search.
"""

from simcli.jit.marks import inlined, outlined
from simcli.numerics.trig import DEGREES_PER_RADIAN
from simcli.simulation.contact.layout import Space

_ROUNDS = 64
"""So many let the last move's errors die away, and as many again show the pattern."""

_SHARE = 0.8
"""Of the way to the least energy. An impulse cannot be taken back, so too much would rebound."""


@outlined
def hasten(space: Space, rounds: int, based: int) -> int:
    """Before each round. It takes and returns the number of bodies that the base point holds."""
    if rounds % (2 * _ROUNDS) == _ROUNDS:
        _set_base_point(space)
        return space.run[0].enlisted
    if rounds % (2 * _ROUNDS) == 0 and based == space.run[0].enlisted:
        _move_along_pattern(space)
    return based


@inlined
def _set_base_point(space: Space) -> None:
    for row in space.enlisted[: space.run[0].enlisted]:
        body, base = space.bodies[row], space.solver_bodies[row]
        base.last_vx, base.last_vy, base.last_w = body.vx, body.vy, body.w


@inlined
def _move_along_pattern(space: Space) -> None:
    """With d the change since the base point, the energy is least after −(d · M v) / (d · M d)
    times as much again."""
    shaken, slope, curvature = space.enlisted[: space.run[0].enlisted], 0.0, 0.0
    for row in shaken:
        body, base = space.bodies[row], space.solver_bodies[row]
        x, y, w = body.vx - base.last_vx, body.vy - base.last_vy, body.w - base.last_w
        slope += (x * body.vx + y * body.vy) / body.inverse_mass + w * body.w / body.inverse_inertia
        curvature += (x * x + y * y) / body.inverse_mass + w * w / body.inverse_inertia
    if slope >= 0.0:
        return
    more = -_SHARE * slope / curvature
    for row in shaken:
        body, base = space.bodies[row], space.solver_bodies[row]
        body.vx = body.pvx = body.vx + more * (body.vx - base.last_vx)
        body.vy = body.pvy = body.vy + more * (body.vy - base.last_vy)
        w = more * (body.w - base.last_w)
        body.w, body.spin = body.w + w, body.spin + w * DEGREES_PER_RADIAN
