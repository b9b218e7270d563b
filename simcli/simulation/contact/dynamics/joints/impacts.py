"""An impact on bodies that have joints.

To an impact, all that the joints add is how the two bodies move against each other under a force
and a torque between them. That response is a symmetric 3 × 3 matrix. About the centre of
compliance, where a torque moves nothing sideways, it falls apart into a 2 × 2 inverse mass and an
inverse inertia. So the law of a plain impact serves, for one such body against a fixed one. For a
bar on a pin, that centre is the pin, and the inertia is the bar's about it.
"""

from typing import NamedTuple

from simcli.jit.marks import entry_point, inlined, kernel
from simcli.simulation.contact.broadphase.layout import Pair
from simcli.simulation.contact.dynamics.impact_law import bounce
from simcli.simulation.contact.dynamics.impulses import load_party
from simcli.simulation.contact.dynamics.integration.layout import Mechanism, Treatment
from simcli.simulation.contact.dynamics.integration.members import load
from simcli.simulation.contact.dynamics.islands import wake
from simcli.simulation.contact.dynamics.joints.equations import push
from simcli.simulation.contact.dynamics.joints.factors import (
    solve,
)
from simcli.simulation.contact.dynamics.joints.impulses import (
    begin_impulses,
    end_impulses,
    find_rates,
    respond,
)
from simcli.simulation.contact.dynamics.joints.layout import Linkage
from simcli.simulation.contact.dynamics.joints.links import (
    accept_gauges,
    equations_of,
    give_laws,
    locate,
)
from simcli.simulation.contact.dynamics.joints.loads import break_weakest
from simcli.simulation.contact.dynamics.layout import Party
from simcli.simulation.contact.dynamics.shocks import shake
from simcli.simulation.contact.layout import NONE, Body

_LOCKED = 1e-7
"""Two bodies that joints leave less than this share of their freedom cannot strike each other."""


class Wrench(NamedTuple):
    """An impulse through a point and an angular one; or the velocity of that point, and a spin."""

    x: float
    y: float
    turn: float


@entry_point("joints")
def strike(linkage: Linkage, index: int, restitution: float, friction: float, lift: float) -> bool:
    """Work out a pair's impact at the solver's last two points, and leave the velocities in its
    parties. Return False, with nothing done, if the joints do not let the two approach."""
    space, pair = linkage.space, linkage.space.pairs[index]
    one, other = _mechanism_of(linkage, pair.body_a), _mechanism_of(linkage, pair.body_b)
    both = one, NONE if other == one else other
    for own in both:
        if own != NONE:
            _measure(linkage, linkage.mechanisms[own])
    first, second, is_free, has_broken = space.points[2], space.points[3], True, True
    blow = change_a = change_b = Wrench(0.0, 0.0, 0.0)
    while has_broken and is_free:
        opened = _difference(*_trial(linkage, pair, both, Wrench(first.nx, first.ny, 0.0), True))
        free = space.bodies[pair.body_a].inverse_mass + space.bodies[pair.body_b].inverse_mass
        is_free, has_broken = opened.x * first.nx + opened.y * first.ny > _LOCKED * free, False
        if is_free:
            _reduce(linkage, pair, both)
            bounce(first, second, space.parties[0], space.parties[1], restitution, friction, lift)
            blow = _blow(linkage)
            change_a, change_b = _trial(linkage, pair, both, blow, False)
            for own in both:
                has_broken |= own != NONE and break_weakest(linkage, linkage.mechanisms[own])
    for own in both:
        if own != NONE:
            end_impulses(linkage, linkage.mechanisms[own])
            if is_free:
                _deliver(linkage, pair, linkage.mechanisms[own])
    for party, row, change in ((0, pair.body_a, change_a), (1, pair.body_b, change_b)):
        load_party(space.parties[party], space.bodies[row])
        if is_free:
            _add(space.parties[party], space.bodies[row], first.x, first.y, change)
    return is_free


@inlined
def _mechanism_of(linkage: Linkage, row: int) -> int:
    body = linkage.space.bodies[row]
    is_jointed = body.role == Treatment.JOINTED and body.inverse_mass > 0.0
    return int(linkage.space.courses[row].mechanism) if is_jointed else NONE


@kernel
def _measure(linkage: Linkage, m: Mechanism) -> None:
    load(linkage.space, linkage.members[m.first_member : m.stop_member], 0.0)
    locate(linkage, m, 0.0)
    accept_gauges(linkage, m)
    give_laws(linkage, m)
    begin_impulses(linkage, m, 0.0)


@inlined
def _difference(a: Wrench, b: Wrench) -> Wrench:
    return Wrench(b.x - a.x, b.y - a.y, b.turn - a.turn)


@kernel
def _trial(
    linkage: Linkage, pair: Pair, both: tuple[int, int], blow: Wrench, chooses_stops: bool
) -> tuple[Wrench, Wrench]:
    """How each body of a pair moves from rest, at the impact's first point, after a blow on b."""
    point, moved_a, moved_b = linkage.space.points[2], blow, blow
    for row, sign in ((pair.body_a, -1.0), (pair.body_b, 1.0)):
        moved = _free_response(linkage.space.bodies[row], point.x, point.y, blow, sign)
        moved_a, moved_b = (moved, moved_b) if sign < 0.0 else (moved_a, moved)
    for own in both:
        if own == NONE:
            continue
        m = linkage.mechanisms[own]
        members = linkage.members[m.first_member : m.stop_member]
        for member in members:
            member.vx = member.vy = member.w = 0.0
            if member.inverse_mass > 0.0 and member.body in (pair.body_a, pair.body_b):
                member.vx, member.vy, member.w = moved_a if member.body == pair.body_a else moved_b
        _pass_through(linkage, m, chooses_stops)
        for member in members:
            if member.body == pair.body_a:
                moved_a = Wrench(member.vx, member.vy, member.w)
            elif member.body == pair.body_b:
                moved_b = Wrench(member.vx, member.vy, member.w)
    a, b = linkage.space.bodies[pair.body_a], linkage.space.bodies[pair.body_b]
    return _at(moved_a, point.x - a.px, point.y - a.py), _at(
        moved_b, point.x - b.px, point.y - b.py
    )


@inlined
def _free_response(body: Body, x: float, y: float, blow: Wrench, sign: float) -> Wrench:
    moment = blow.turn + (x - body.px) * blow.y - (y - body.py) * blow.x
    linear = sign * body.inverse_mass
    return Wrench(linear * blow.x, linear * blow.y, sign * body.inverse_inertia * moment)


@inlined
def _at(motion: Wrench, dx: float, dy: float) -> Wrench:
    """The same rigid motion, at a point that is so far away."""
    return Wrench(motion.x - motion.turn * dy, motion.y + motion.turn * dx, motion.turn)


@kernel
def _pass_through(linkage: Linkage, m: Mechanism, chooses_stops: bool) -> None:
    """The stops that bear a blow along the normal are rigid for the rest of the impact."""
    for equation in equations_of(linkage, m):
        equation.force = 0.0
    if chooses_stops:
        respond(linkage, m)
        return
    find_rates(linkage, m, False)
    solve(linkage, m)
    for row in range(m.first_equation, m.stop_equation):
        equation = linkage.equations[row]
        equation.force = linkage.unknowns[row]
        push(equation, linkage.members[equation.a], linkage.members[equation.b], equation.force)


@kernel
def _reduce(linkage: Linkage, pair: Pair, both: tuple[int, int]) -> None:
    """Make the second party the one body that answers as the pair does, and fix the first."""
    space = linkage.space
    along_x = _difference(*_trial(linkage, pair, both, Wrench(1.0, 0.0, 0.0), False))
    along_y = _difference(*_trial(linkage, pair, both, Wrench(0.0, 1.0, 0.0), False))
    turned = _difference(*_trial(linkage, pair, both, Wrench(0.0, 0.0, 1.0), False))
    # From the centre of compliance to the first point.
    dx, dy = (turned.y / turned.turn, -turned.x / turned.turn) if turned.turn > 0.0 else (0.0, 0.0)
    fixed, party = space.parties[0], space.parties[1]
    fixed.vx = fixed.vy = fixed.w = fixed.xx = fixed.xy = fixed.yy = fixed.inverse_inertia = 0.0
    party.inverse_inertia = max(turned.turn, 0.0)
    party.xx, party.yy = along_x.x + turned.x * dy, along_y.y - turned.y * dx
    party.xy = along_x.y + turned.y * dy
    x, y = space.points[2].x - dx, space.points[2].y - dy
    a, b = space.bodies[pair.body_a], space.bodies[pair.body_b]
    party.vx, party.vy, party.w = _difference(
        _at(Wrench(a.pvx, a.pvy, a.w), x - a.px, y - a.py),
        _at(Wrench(b.pvx, b.pvy, b.w), x - b.px, y - b.py),
    )
    for point in space.points[2:4]:
        point.bn = (point.x - x) * point.ny - (point.y - y) * point.nx
        point.bt = (point.x - x) * point.nx + (point.y - y) * point.ny


@inlined
def _blow(linkage: Linkage) -> Wrench:
    """The impulses at both points, through the first."""
    first, x, y, turn = linkage.space.points[2], 0.0, 0.0, 0.0
    for point in linkage.space.points[2:4]:
        own_x = point.normal_impulse * point.nx - point.tangent_impulse * point.ny
        own_y = point.normal_impulse * point.ny + point.tangent_impulse * point.nx
        x, y = x + own_x, y + own_y
        turn += (point.x - first.x) * own_y - (point.y - first.y) * own_x
    return Wrench(x, y, turn)


@inlined
def _add(party: Party, body: Body, x: float, y: float, change: Wrench) -> None:
    own = _at(change, body.px - x, body.py - y)
    party.vx, party.vy, party.w = party.vx + own.x, party.vy + own.y, party.w + own.turn


@kernel
def _deliver(linkage: Linkage, pair: Pair, m: Mechanism) -> None:
    """To the members other than the pair's own two, whose change of velocity they now hold."""
    space, party = linkage.space, linkage.space.parties[0]
    wake(space, linkage.members[m.stop_member - 1].body)
    for member in linkage.members[m.first_member : m.stop_member]:
        if member.inverse_mass > 0.0 and member.body not in (pair.body_a, pair.body_b):
            body = space.bodies[member.body]
            party.vx, party.vy = body.pvx + member.vx, body.pvy + member.vy
            party.w = body.w + member.w
            shake(space, member.body, party)
