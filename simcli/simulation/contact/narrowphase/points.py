"""Contact points: their lever arms, and how the gap at each is changing."""

from typing import TypeAlias

from simcli.jit.marks import inlined
from simcli.simulation.contact.layout import Body, Collider, ShapeKind
from simcli.simulation.contact.narrowphase.layout import ContactPoint

Separation: TypeAlias = tuple[int, float, float, float, bool]
"""How a pair stands: the number of contact points, then the gap across a line that parts the two,
its normal from a to b, and whether that line is fixed to b rather than to a.
"""

_DRIFT = 20.0
"""The usual `allowance` of a point, in slops."""


@inlined
def write_point(
    point: ContactPoint,
    a: Collider,
    b: Collider,
    x: float,
    y: float,
    nx: float,
    ny: float,
    gap: float,
) -> None:
    ax, ay, bx, by = x - a.body.px, y - a.body.py, x - b.body.px, y - b.body.py
    slop = min(a.shape.slop, b.shape.slop)
    inner_radius = min(a.shape.inner_radius, b.shape.inner_radius)
    point.allowance, point.is_round = min(_DRIFT * slop, 0.15 * inner_radius), 0
    point.x, point.y, point.nx, point.ny, point.gap = x, y, nx, ny, gap
    # A circle's normal passes through its centre; rounding must not set it turning.
    point.an = ax * ny - ay * nx if a.shape.kind == ShapeKind.POLYGON else 0.0
    point.bn = bx * ny - by * nx if b.shape.kind == ShapeKind.POLYGON else 0.0
    point.belt = b.shape.belt
    point.at, point.bt = ax * nx + ay * ny, bx * nx + by * ny
    point.rate = (
        (b.body.pvx - a.body.pvx) * nx
        + (b.body.pvy - a.body.pvy) * ny
        + b.body.w * point.bn
        - a.body.w * point.an
    )


@inlined
def velocity_of(body: Body, x: float, y: float) -> tuple[float, float]:
    """The velocity of the point of a body that is at (x, y)."""
    return body.pvx - body.w * (y - body.py), body.pvy + body.w * (x - body.px)


@inlined
def curve_on_face(owner: Body, other: Body, x: float, y: float, nx: float, ny: float) -> float:
    """The second derivative of n · (p − c), where n turns with the owner, whose centre is c, and
    p = (x, y) moves with the other body."""
    vx, vy = velocity_of(other, x, y)
    coriolis = 2.0 * owner.w * (nx * (vy - owner.pvy) - ny * (vx - owner.pvx))
    own = owner.w * owner.w * (nx * (x - owner.px) + ny * (y - owner.py))
    theirs = other.w * other.w * (nx * (x - other.px) + ny * (y - other.py))
    return coriolis - own - theirs
