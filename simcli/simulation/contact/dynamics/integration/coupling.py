"""A mechanism with lasting contacts steps with their substeps.

In each, the contacts have their Gauss–Seidel pass, and then the joints are solved exactly. The
contact solver repeats every change of velocity in the next substep, as its warm start. That shows
the contacts what the joints and the forces are about to do; it is taken back before they do it.
"""

import math

from simcli.jit.lanes import LANES
from simcli.jit.marks import inlined, kernel
from simcli.numerics.trig import RADIANS_PER_DEGREE
from simcli.simulation.contact.broadphase.layout import ContactState
from simcli.simulation.contact.broadphase.pairs import pairs_of
from simcli.simulation.contact.dynamics.constraints import remeasure
from simcli.simulation.contact.dynamics.integration.layout import Mechanism, Share, Treatment
from simcli.simulation.contact.dynamics.integration.members import fit_path
from simcli.simulation.contact.dynamics.integration.verlet import (
    Integration,
    advance,
    has_joints,
    members_of,
)
from simcli.simulation.contact.dynamics.solver_bodies import follow
from simcli.simulation.contact.layout import NONE, Body, Space
from simcli.simulation.contact.paths import rebase
from simcli.simulation.contact.tolerances import IDLE
from simcli.simulation.contact.tuning import SUBSTEPS
from simcli.world.layout import combined

_BOUNCY = 0.5
"""A restitution."""


@inlined
def is_shared(body: Body) -> bool:
    """Whether the contact solver moves it too."""
    return body.enlisted != 0 and body.inverse_mass > 0.0


@kernel
def couple(work: Integration, m: Mechanism) -> None:
    """Hand the contact solver the velocities of half a substep ago, and a first warm start."""
    space, h = work.space, work.space.run[0].dt / SUBSTEPS
    m.most_steps = min(m.most_steps, SUBSTEPS)
    # Against a body that joints hold, only the coarse correction damps a heavy load.
    space.run[0].unsettled |= has_joints(m)
    for member in members_of(work.members, m):
        n = int(member.body)
        if not is_shared(space.bodies[n]):
            continue
        solved, course = space.solver_bodies[n], space.courses[n]
        x, y, w = work.shares[3 * n], work.shares[3 * n + 1], work.shares[3 * n + 2]
        if course.span > 0.0 or course.step == 0.0:
            # It had no contact in the last tick, whose last substep is otherwise the best guess.
            time = h / (1.0 + member.drag * h)
            x.repeated = time * (member.ax - member.drag * member.vx)
            y.repeated, w.repeated = time * (member.ay - member.drag * member.vy), h * member.aw
            x.carried, y.carried, w.carried = 0.5 * x.repeated, 0.5 * y.repeated, 0.5 * w.repeated
        x.late = y.late = w.late = x.travel = y.travel = w.travel = 0.0
        solved.vx, solved.gain_x = solved.vx + course.owed_x - x.carried, solved.gain_x + x.repeated
        solved.vy, solved.gain_y = solved.vy + course.owed_y - y.carried, solved.gain_y + y.repeated
        solved.w, solved.gain_w = solved.w + course.owed_w - w.carried, solved.gain_w + w.repeated


@kernel
def take_substep(work: Integration, index: int, substep: int) -> None:
    space, m, shares = work.space, work.mechanisms[index], work.shares
    h, lateness = space.run[0].dt / SUBSTEPS, substep / SUBSTEPS
    for member in members_of(work.members, m):
        n = int(member.body)
        if is_shared(space.bodies[n]):
            solved = space.solver_bodies[n]
            member.vx = member.begun_vx = _taken(shares[3 * n], solved.vx)
            member.vy = member.begun_vy = _taken(shares[3 * n + 1], solved.vy)
            member.w = member.begun_w = _taken(shares[3 * n + 2], solved.w)
    advance(work, index, h, False)
    for member in members_of(work.members, m):
        n = int(member.body)
        if is_shared(space.bodies[n]):
            solved = space.solver_bodies[n]
            solved.vx = _given(shares[3 * n], solved.vx, member.vx, member.dx, h, lateness)
            solved.vy = _given(shares[3 * n + 1], solved.vy, member.vy, member.dy, h, lateness)
            solved.w = _given(shares[3 * n + 2], solved.w, member.w, member.turn, h, lateness)
            space.courses[n].owed_x = space.courses[n].owed_y = space.courses[n].owed_w = 0.0
        elif substep == SUBSTEPS - 1 and member.inverse_mass > 0.0:
            fit_path(space.run[0], space.bodies[n], space.courses[n], member, space.run[0].dt)


@inlined
def _taken(share: Share, solved: float) -> float:
    return solved - share.repeated + share.carried


@inlined
def _given(
    share: Share, solved: float, velocity: float, travel: float, h: float, lateness: float
) -> float:
    mean = (travel - share.travel) / h
    share.repeated = mean - (solved - share.repeated)
    share.given, share.carried, share.travel = mean, velocity - mean, travel
    share.late += lateness * share.repeated
    return mean


@kernel
def uncouple(work: Integration, index: int) -> None:
    """Give the shared bodies their paths. The contacts' late impulses will come by themselves."""
    space, run, shares, m = work.space, work.space.run[0], work.shares, work.mechanisms[index]
    for member in members_of(work.members, m):
        n = int(member.body)
        body, course = space.bodies[n], space.courses[n]
        if is_shared(body):
            rebase(body, run.now)
            follow(run, body, space.solver_bodies[n])
            half, course.span = 0.5 * run.dt, 0.0
            course.owed_x += _owed(shares[3 * n], half * body.ax)
            course.owed_y += _owed(shares[3 * n + 1], half * body.ay)
            course.owed_w += _owed(shares[3 * n + 2], half * body.spin_up * RADIANS_PER_DEGREE)
            if body.role == Treatment.JOINTED:
                _let_idle_contacts_go(space, body)


@kernel
def _let_idle_contacts_go(space: Space, body: Body) -> None:
    """Bouncy bodies that hang side by side only touch. A lasting contact between them would take up
    a slow blow that they should pass on."""
    run, index = space.run[0], int(body.first_shape)
    while index != NONE:
        for link in pairs_of(space, index):
            pair = space.pairs[link]
            a, b = space.shapes[pair.a], space.shapes[pair.b]
            is_bouncy = combined(a.restitution, b.restitution, run.restitution) >= _BOUNCY
            if is_bouncy and pair.lane != NONE and pair.state == ContactState.LASTING:
                c, lane, impulse = space.constraints[pair.lane // LANES], pair.lane % LANES, 0.0
                for k in range(c.points):
                    impulse += space.constraint_points[c.first_point + k].total[lane]
                if impulse * body.inverse_mass < IDLE * run.gravity * run.dt:
                    pair.state = ContactState.ADJACENT.value
                    near = space.proximities[pair.row]
                    pair.quiet_until = near.clearance = near.play = -math.inf
                    remeasure(space, pair)
        index = int(space.shapes[index].next_shape)


@inlined
def _owed(share: Share, bend: float) -> float:
    """`bend` is what the path gains after the tick's middle, where it has the mean velocity."""
    return share.late + share.carried - bend
