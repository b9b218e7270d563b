"""Impulses at the contact points of an impact."""

from simcli.jit.marks import inlined, kernel
from simcli.simulation.contact.dynamics.layout import Party
from simcli.simulation.contact.layout import Body
from simcli.simulation.contact.narrowphase.layout import ContactPoint


@inlined
def load_party(party: Party, body: Body) -> None:
    party.vx, party.vy, party.w = body.pvx, body.pvy, body.w
    party.xx, party.xy, party.yy = body.inverse_mass, 0.0, body.inverse_mass
    party.inverse_inertia = body.inverse_inertia


@inlined
def response(a: Party, b: Party, one: ContactPoint, other: ContactPoint) -> tuple[float, float]:
    """How fast a unit normal impulse at one point makes the other open, and slip."""
    xx, xy, yy = a.xx + b.xx, a.xy + b.xy, a.yy + b.yy
    x, y = xx * one.nx + xy * one.ny, xy * one.nx + yy * one.ny
    a_w, b_w = a.inverse_inertia * one.an, b.inverse_inertia * one.bn
    return (
        (x * other.nx + y * other.ny) + (a_w * other.an + b_w * other.bn),
        (y * other.nx - x * other.ny) + (a_w * other.at + b_w * other.bt),
    )


@kernel
def weigh(point: ContactPoint, a: Party, b: Party) -> None:
    """The masses that the point shows along its normal and its tangent; 0 where nothing gives."""
    opens, point.twist = response(a, b, point, point)
    nx, ny = point.nx, point.ny
    slips = (a.xx + b.xx) * ny * ny - 2.0 * (a.xy + b.xy) * nx * ny + (a.yy + b.yy) * nx * nx
    slips += a.inverse_inertia * point.at * point.at + b.inverse_inertia * point.bt * point.bt
    point.normal_mass = 1.0 / opens if opens > 0.0 else 0.0
    point.tangent_mass = 1.0 / slips if slips > 0.0 else 0.0


@inlined
def opening(point: ContactPoint, a: Party, b: Party) -> float:
    linear = (b.vx - a.vx) * point.nx + (b.vy - a.vy) * point.ny
    return linear + (b.w * point.bn - a.w * point.an)


@inlined
def slipping(point: ContactPoint, a: Party, b: Party) -> float:
    linear = (b.vy - a.vy) * point.nx - (b.vx - a.vx) * point.ny
    return linear + (b.w * point.bt - a.w * point.at) + point.belt


@kernel
def apply(point: ContactPoint, a: Party, b: Party, normal: float, tangent: float) -> None:
    """Equal and opposite, at one place: neither linear nor angular momentum changes."""
    x, y = normal * point.nx - tangent * point.ny, normal * point.ny + tangent * point.nx
    a.vx, a.vy = a.vx - (a.xx * x + a.xy * y), a.vy - (a.xy * x + a.yy * y)
    b.vx, b.vy = b.vx + (b.xx * x + b.xy * y), b.vy + (b.xy * x + b.yy * y)
    a.w -= a.inverse_inertia * (normal * point.an + tangent * point.at)
    b.w += b.inverse_inertia * (normal * point.bn + tangent * point.bt)
