"""Impulses at a contact point, in all lanes at once.

A body's state is a quad of lanes: its velocity (vx, vy, w) or a change of it, and one more number.
"""

from simcli.jit.lanes import Lanes, Quad, load
from simcli.jit.marks import inlined
from simcli.simulation.contact.dynamics.layout import Constraint, ConstraintPoint, Form


@inlined
def along_normal(c: Constraint, p: ConstraintPoint, a: Quad, b: Quad) -> Lanes:
    """Of two velocities, how fast the point opens; of two travels, how far it has."""
    linear = (b[0] - a[0]) * load(p.nx) + (b[1] - a[1]) * load(p.ny)
    if c.form == Form.CENTRAL:
        return linear
    return linear + (b[2] * load(p.bn) - a[2] * load(p.an))


@inlined
def along_tangent(p: ConstraintPoint, a: Quad, b: Quad) -> Lanes:
    linear = (b[1] - a[1]) * load(p.nx) - (b[0] - a[0]) * load(p.ny)
    return linear + (b[2] * load(p.bt) - a[2] * load(p.at))


@inlined
def exchange(
    c: Constraint,
    p: ConstraintPoint,
    normal: Lanes,
    tangent: Lanes,
    a: Quad,
    b: Quad,
    inverses: Quad,
) -> tuple[Quad, Quad]:
    """Equal and opposite, at one place: neither linear nor angular momentum changes. `inverses`
    are those of a's mass and inertia, then of b's."""
    nx, ny = load(p.nx), load(p.ny)
    x, y = normal * nx - tangent * ny, normal * ny + tangent * nx
    a_turn, b_turn = tangent * load(p.at), tangent * load(p.bt)
    if c.form != Form.CENTRAL:
        a_turn, b_turn = normal * load(p.an) + a_turn, normal * load(p.bn) + b_turn
    a_w, b_w = a[2] - inverses[1] * a_turn, b[2] + inverses[3] * b_turn
    return (
        (a[0] - inverses[0] * x, a[1] - inverses[0] * y, a_w, a[3]),
        (b[0] + inverses[2] * x, b[1] + inverses[2] * y, b_w, b[3]),
    )
