"""Advancing a mechanism by velocity Verlet steps: half a kick, a drift, half a kick.

With joints this is RATTLE (Andersen, J. Comput. Phys. 52, 1983), which is symplectic and so keeps
energy. The closing kick repeats the joints' last forces instead of solving for new ones. Both lie
along the same gradients as the next step's, so that step's solve leaves no trace of the difference.

Steps are as short as the fastest motion needs, within a budget of work for each tick.
"""

import math
from typing import NamedTuple

from simcli.geometry.distance import length
from simcli.jit.marks import inlined, kernel
from simcli.jit.rows import Rows
from simcli.simulation.contact.dynamics.forces.fields import add_field
from simcli.simulation.contact.dynamics.forces.mutual import attract
from simcli.simulation.contact.dynamics.integration.layout import (
    Census,
    JointCalls,
    Mass,
    Mechanism,
    Member,
    Share,
)
from simcli.simulation.contact.layout import NONE, ContactRun, Space
from simcli.simulation.state.layout import ForceType

_FINE, _ORBITAL = 0.01, 0.002
"""Radians of the fastest motion in one step. Energy errs by about a tenth of the square."""
_STABLE, _STABLE_ORBIT = 0.7, 0.3
"""Verlet's own limit is 2."""
_SHORTEST = 1.0 / 1024.0
"""As a share of a tick. Only a close pass, or the approach to a stop, takes shorter steps."""
_NEAR_STOP = 1e-4
"""Likewise. A stop that is this near is struck."""
_MOST_SNAPS = 32
_WILD = 1000.0
"""Longer sides of the world, or thousands of radians, in a tick."""
SMALL = 8.0
"""A mechanism that is allowed this many steps in a tick can afford to find a stop's own time."""


class Integration(NamedTuple):
    space: Space
    census: Census
    mechanisms: Rows[Mechanism]
    members: Rows[Member]
    shares: Rows[Share]
    """Three for each of the solver's bodies."""
    masses: Rows[Mass]
    joints: JointCalls


@inlined
def members_of(members: Rows[Member], m: Mechanism) -> Rows[Member]:
    return members[m.first_member : m.stop_member]


@inlined
def has_joints(m: Mechanism) -> bool:
    return m.stop_link > m.first_link


@inlined
def reach_of(run: ContactRun, m: Mechanism) -> float:
    """A stop that is this near in time is struck now."""
    return run.dt * (_NEAR_STOP if m.most_steps >= SMALL and m.snaps < _MOST_SNAPS else 1.0)


@kernel
def advance(work: Integration, index: int, span: float, ends_at_stops: bool) -> float:
    """Return the time that it has come. The members' accelerations must be up to date."""
    run, m = work.space.run[0], work.mechanisms[index]
    members, left = members_of(work.members, m), span
    while left > 0.0:
        if m.snap <= reach_of(run, m):
            if ends_at_stops and left < span:
                break
            work.joints.settle(index, reach_of(run, m))
            m.snaps += 1
            accelerate(work, index)
        h = _choose_step(run, m, left)
        _kick(run, members, 0.5 * h, True)
        while has_joints(m) and not work.joints.hold(index, h, h < _SHORTEST * run.dt):
            for member in members:
                member.vx, member.vy, member.w = member.begun_vx, member.begun_vy, member.begun_w
            m.longest = h = 0.5 * h
            _kick(run, members, 0.5 * h, True)
        if has_joints(m) and _runs_wild(run, members):
            return span
        for member in members:
            member.dx, member.dy = member.dx + h * member.vx, member.dy + h * member.vy
            member.turn += h * member.w
        m.step, m.behind, m.longest = h, 0.5 * h, 1.25 * m.longest
        accelerate(work, index)
        _kick(run, members, 0.5 * h, False)
        left -= h
        run.work += 1 + len(members) // 4
    return span - left


@inlined
def _runs_wild(run: ContactRun, members: Rows[Member]) -> bool:
    """If so, the run fails, and the members stop so that the rest of this tick is harmless."""
    size = max(run.width, run.height)
    for member in members:
        speed = abs(member.vx) + abs(member.vy) + abs(member.w) * 1e-3 * size
        if member.inverse_mass > 0.0 and not speed * run.dt < _WILD * size:
            run.victim = run.culprit = member.body
    if run.victim == NONE or run.victim != run.culprit:
        return False
    for member in members:
        member.vx = member.vy = member.w = member.dx = member.dy = member.turn = 0.0
    return True


@kernel
def accelerate(work: Integration, index: int) -> None:
    """Work out the members' accelerations where they now are, and how fast things change."""
    space, m = work.space, work.mechanisms[index]
    run, members = space.run[0], members_of(work.members, m)
    m.stiff_rate, m.fine_rate, m.orbit_rate, m.snap = 0.0, 0.0, 0.0, math.inf
    for member in members:
        course = space.courses[member.body]
        member.ax = member.ay = member.aw = member.drag = 0.0
        if member.inverse_mass > 0.0:
            member.ax, member.ay = run.gx + course.pull_x, run.gy + course.pull_y
    for force in space.state.forces:
        if force.type != ForceType.MUTUAL:
            add_field(space, force, m, members)
        elif m.attracts:
            m.orbit_rate = max(m.orbit_rate, attract(space, force, members, work.masses))
    if has_joints(m):
        work.joints.pull(index)


@inlined
def _choose_step(run: ContactRun, m: Mechanism, left: float) -> float:
    """One of equal steps that would use up the time that is left."""
    shortest = _SHORTEST * run.dt
    h = max(_span_of(_FINE, max(m.stiff_rate, m.fine_rate, m.orbit_rate)), run.dt / m.most_steps)
    h = min(h, max(min(_span_of(_STABLE, m.stiff_rate), m.longest), shortest))
    if m.spare_steps > 0:
        m.spare_steps -= 1
        h = min(h, _span_of(_ORBITAL, m.orbit_rate))
    else:
        h = min(h, max(_span_of(_STABLE_ORBIT, m.orbit_rate), shortest))
    h = left if h > 0.999 * left else left / math.ceil(min(left / h, 1e15) - 0.001)
    return min(h, max(0.98 * m.snap, reach_of(run, m)))


@inlined
def _span_of(radians: float, squared_rate: float) -> float:
    return radians / math.sqrt(squared_rate) if squared_rate > 0.0 else math.inf


@kernel
def _kick(run: ContactRun, members: Rows[Member], span: float, opens: bool) -> None:
    """Drag decays a velocity by e⁻ᶻ, here 1 / (1 + z + z² / 2): right to second order, and stable
    however strong it is."""
    for member in members:
        if opens:
            member.begun_vx, member.begun_vy, member.begun_w = member.vx, member.vy, member.w
        z, time = member.drag * span, span
        if z > 0.0:
            time *= (1.0 + 0.5 * z) / (1.0 + z + 0.5 * z * z)
        member.vx += time * (member.ax - member.drag * member.vx)
        member.vy += time * (member.ay - member.drag * member.vy)
        member.w += span * member.aw
        if run.rolling > 0.0 and member.inverse_mass > 0.0:
            _rub(member, run.rolling * span)
        if not opens:
            member.begun_vx, member.begun_vy, member.begun_w = member.vx, member.vy, member.w


@inlined
def _rub(member: Member, loss: float) -> None:
    """Rolling friction. It slows the turning as it would that of a disc with the same inertia."""
    speed = length(member.vx, member.vy)
    kept = 1.0 - loss / speed if speed > loss else 0.0
    member.vx, member.vy = kept * member.vx, kept * member.vy
    loss *= math.sqrt(0.5 * member.inverse_inertia / member.inverse_mass)
    member.w -= min(max(member.w, -loss), loss)
