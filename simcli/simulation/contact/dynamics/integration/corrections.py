"""After the substeps, the contacts correct the velocities as if the bodies were free.

The joints answer each such change at once. Left to the next tick, it would feed the vibration of a
heavy load on a light plank, which those corrections are there to damp.
"""

from simcli.jit.marks import inlined, kernel
from simcli.simulation.contact.dynamics.coarse_correction import island_of
from simcli.simulation.contact.dynamics.integration.coupling import is_shared
from simcli.simulation.contact.dynamics.integration.layout import TRIAL, Mechanism, Member
from simcli.simulation.contact.dynamics.integration.verlet import Integration, members_of
from simcli.simulation.contact.layout import NONE

_SETTLED = 1e-5
"""As a share of what gravity gives in a tick. A smaller change is left to the next."""


@kernel
def join_islands(work: Integration, m: Mechanism) -> int:
    """Make one island of all that touches a mechanism, and return the body that stands for it."""
    islands, root = work.space.islands, NONE
    for member in members_of(work.members, m):
        if is_shared(work.space.bodies[member.body]):
            own = island_of(islands, member.body)
            root = own if root == NONE else root
            islands[max(own, root)] = root = min(own, root)
    return root


@kernel
def weigh_pattern(work: Integration, index: int) -> None:
    """Take from the energy of the coarse correction's pattern what the joints would absorb."""
    space, m, absorbed = work.space, work.mechanisms[index], 0.0
    for member in members_of(work.members, m):
        solved = space.solver_bodies[member.body]
        share = 1.0 if is_shared(space.bodies[member.body]) else 0.0
        _set(member, share * solved.gain_x, share * solved.gain_y, share * solved.gain_w)
        absorbed += _twice_kinetic(member)
    work.joints.settle(index, TRIAL)
    for member in members_of(work.members, m):
        absorbed -= _twice_kinetic(member)
    space.solver_bodies[join_islands(work, m)].last_vy -= (1.0 - 1e-9) * absorbed


@kernel
def answer_contacts(work: Integration, index: int) -> None:
    """Pass the changes since the last answer through the joints, and owe the difference."""
    space, m, shares, greatest = work.space, work.mechanisms[index], work.shares, 0.0
    for member in members_of(work.members, m):
        n, solved = 3 * int(member.body), space.solver_bodies[member.body]
        _set(member, 0.0, 0.0, 0.0)
        if is_shared(space.bodies[member.body]):
            vx, vy = solved.vx - shares[n].given, solved.vy - shares[n + 1].given
            _set(member, vx, vy, solved.w - shares[n + 2].given)
            greatest = max(greatest, abs(vx) + abs(vy))
    if greatest <= _SETTLED * space.run[0].gravity * space.run[0].dt:
        return
    work.joints.settle(index, TRIAL)
    for member in members_of(work.members, m):
        n, solved = 3 * int(member.body), space.solver_bodies[member.body]
        course = space.courses[member.body]
        vx, vy = member.vx - member.first_vx, member.vy - member.first_vy
        course.owed_x, course.owed_y = course.owed_x + vx, course.owed_y + vy
        course.owed_w += member.w - member.first_w
        shares[n].given = solved.vx = solved.vx + vx
        shares[n + 1].given = solved.vy = solved.vy + vy
        shares[n + 2].given = solved.w = solved.w + (member.w - member.first_w)


@inlined
def _set(member: Member, vx: float, vy: float, w: float) -> None:
    member.vx = member.first_vx = member.begun_vx = vx
    member.vy = member.first_vy = member.begun_vy = vy
    member.w = member.first_w = member.begun_w = w


@inlined
def _twice_kinetic(member: Member) -> float:
    if member.inverse_mass == 0.0:
        return 0.0
    linear = (member.vx * member.vx + member.vy * member.vy) / member.inverse_mass
    return linear + member.w * member.w / member.inverse_inertia
