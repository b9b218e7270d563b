"""The joints' part in a step: the forces after which they hold at its end.

Ryckaert, Ciccotti and Berendsen, J. Comput. Phys. 23 (1977), with the equations solved together by
Newton's method. The forces act along the gradients at the step's start, which makes it symplectic.
"""

import math

from simcli.jit.marks import entry_point, inlined, kernel
from simcli.records.layout import JointType
from simcli.simulation.contact.dynamics.integration.layout import Mechanism, Member
from simcli.simulation.contact.dynamics.joints.equations import Law, true_rate_of
from simcli.simulation.contact.dynamics.joints.factors import (
    apply_solution,
    clamp,
    factorise,
    solve,
    would_leave_bound,
)
from simcli.simulation.contact.dynamics.joints.layout import Equation, Link, Linkage
from simcli.simulation.contact.dynamics.joints.links import (
    accept_gauges,
    equations_of,
    give_laws,
    links_of,
    locate,
    springs_at,
)
from simcli.simulation.contact.dynamics.joints.types.spring import squared_rate
from simcli.simulation.contact.layout import ContactRun

_TOLERANCE, _CROWD_TOLERANCE = 1e-4, 1e-3
"""The error left, as a share of how far the greatest force moves its bodies in the step."""
_RESOLVED, _SEEN = 1e-11, 1e-5
"""In longer sides of the world, or in radians. A smaller error is rounding, and a larger one is
never let pass, however great the forces."""
_MOST_ROUNDS, _FREEING_ROUNDS = 24, 8
"""After the second of these, forces that are clamped stay so: pivoting in blocks can cycle."""
_GLIDE = 4.0
"""Longer sides of the world, or radians, in a second."""


@inlined
def unit_of(run: ContactRun, equation: Equation) -> float:
    return 1.0 if equation.nx == 0.0 and equation.ny == 0.0 else max(run.width, run.height)


@entry_point("joints")
def prepare(linkage: Linkage, index: int) -> None:
    run, m = linkage.space.run[0], linkage.mechanisms[index]
    locate(linkage, m, 0.0)
    accept_gauges(linkage, m)
    give_laws(linkage, m)
    for equation in equations_of(linkage, m):
        equation.total = 0.0
        _excuse_error(run, equation, equation.value)


@inlined
def _excuse_error(run: ContactRun, equation: Equation, value: float) -> None:
    """A path that was changed midway, or a command, may have left a joint out of place."""
    if equation.stiffness > 0.0 and (equation.damping == 0.0 or equation.force == 0.0):
        equation.offset = value + equation.force / equation.stiffness
    if equation.law == Law.STOP and equation.force == 0.0:
        equation.offset = min(equation.offset, 0.0)
    fastest = _GLIDE * unit_of(run, equation)
    equation.glide = min(max(equation.offset * run.tick_rate, -fastest), fastest)


@entry_point("joints")
def pull(linkage: Linkage, index: int) -> None:
    m, members, joints = linkage.mechanisms[index], linkage.members, linkage.space.state.joints
    has_stops = False
    for link in links_of(linkage, m):
        a, b, x, y = members[link.a], members[link.b], 0.0, 0.0
        for equation in equations_of(linkage, link):
            if equation.law == Law.EXPLICIT:
                damping = equation.damping * true_rate_of(equation, a, b)
                equation.force = -equation.stiffness * equation.value - damping
                equation.low = equation.high = equation.force
                rate = squared_rate(equation, springs_at(linkage, link))
                m.stiff_rate, m.fine_rate = max(m.stiff_rate, rate), max(m.fine_rate, 4.0 * rate)
            has_stops |= equation.law == Law.STOP
            x, y = x + equation.force * equation.nx, y + equation.force * equation.ny
            a.aw -= a.inverse_inertia * equation.force * equation.arm_a
            b.aw += b.inverse_inertia * equation.force * equation.arm_b
        a.ax, a.ay = a.ax - a.inverse_mass * x, a.ay - a.inverse_mass * y
        b.ax, b.ay = b.ax + b.inverse_mass * x, b.ay + b.inverse_mass * y
        rate = _swing(linkage, link, joints[link.joint].type, abs(x) + abs(y))
        m.stiff_rate = max(m.stiff_rate, rate)
    for link in linkage.links[m.first_link : m.stop_link if has_stops else m.first_link]:
        for equation in equations_of(linkage, link):
            if equation.law == Law.STOP:
                equation.snap = _time_to_stop(linkage, link, equation)
                m.snap = min(m.snap, equation.snap)


@inlined
def _swing(linkage: Linkage, link: Link, type: int, force: float) -> float:
    """The square of the rate at which a link's gradients turn, or at which its force would swing
    its bodies like pendulums."""
    a, b = linkage.members[link.a], linkage.members[link.b]
    reach_b = link.reach_b + (link.distance if type == JointType.SLIDER else 0.0)
    rate = _swing_of(a, link.reach_a, force) + _swing_of(b, reach_b, force)
    is_line = type <= JointType.SPRING and link.stop_equation - link.first_equation == 1
    if is_line and force > 0.0 and link.distance > 0.0:
        vx, vy, per_distance = b.vx - a.vx, b.vy - a.vy, 1.0 / link.distance
        weight = linkage.equations[link.first_equation].weight
        rate += (force * weight + (vx * vx + vy * vy) * per_distance) * per_distance
    return rate


@inlined
def _swing_of(member: Member, reach: float, force: float) -> float:
    return force * reach * member.inverse_inertia + member.w * member.w if reach > 0.0 else 0.0


@kernel
def _time_to_stop(linkage: Linkage, link: Link, equation: Equation) -> float:
    """When a slack stop will be struck. One that closes too slowly to hop for a tick is not struck:
    the steps take it up."""
    run, a, b = linkage.space.run[0], linkage.members[link.a], linkage.members[link.b]
    if equation.force > 0.0:
        return math.inf
    gap, rate = max(equation.value, 0.0), true_rate_of(equation, a, b)
    curve = (b.ax - a.ax) * equation.nx + (b.ay - a.ay) * equation.ny
    curve += b.aw * equation.arm_b - a.aw * equation.arm_a
    if linkage.space.state.joints[link.joint].type == JointType.ROPE and link.distance > 0.0:
        across = (b.vy - a.vy) * equation.nx - (b.vx - a.vx) * equation.ny
        curve -= across * across / link.distance
    square = rate * rate - 2.0 * curve * gap
    slow = 2.0 * abs(curve) * run.dt + 1e-6 * unit_of(run, equation)
    if square <= slow * slow or rate >= 0.0:
        return math.inf
    return 2.0 * gap / (math.sqrt(square) - rate)


@entry_point("joints")
def hold(linkage: Linkage, index: int, h: float, must: bool) -> bool:
    """The members have had their opening kick. After False, the step is to be taken back."""
    m = linkage.mechanisms[index]
    span = m.behind + 0.5 * h
    _aim(linkage, m, h)
    if not (m.keeps_factors and 0.8 * m.factored < span * h < 1.25 * m.factored):
        m.factored = 0.0
    is_fresh, has_solved, last = False, False, math.inf
    for attempt in range(_MOST_ROUNDS):
        locate(linkage, m, h)
        error = _find_errors(linkage, m, span * h, attempt < _FREEING_ROUNDS)
        if error == 0.0 or (has_solved and (error <= 1.0 or (must and error < math.inf))):
            break
        if error == math.inf or (error > 0.02 * last and not is_fresh):
            m.factored = 0.0
        elif error > 0.25 * last or (attempt == _MOST_ROUNDS - 1 and not must):
            for equation in equations_of(linkage, m):
                equation.force = equation.before
            return False
        if m.factored == 0.0:
            factorise(linkage, m, 1.0 / (span * h))
            m.factored, is_fresh = span * h, True
        solve(linkage, m)
        has_solved = not clamp(linkage, m)
        apply_solution(linkage, m, span)
        last, m.factored = (error, m.factored) if has_solved else (math.inf, 0.0)
    else:
        locate(linkage, m, h)
    accept_gauges(linkage, m)
    for equation in equations_of(linkage, m):
        equation.total += equation.force * h
        equation.offset -= equation.glide * h
        if must and not equation.is_clamped:
            _excuse_error(linkage.space.run[0], equation, equation.value)
    return True


@inlined
def _aim(linkage: Linkage, m: Mechanism, h: float) -> None:
    """Over a step, Ċ is the change of C divided by h."""
    per_h = 1.0 / h
    for equation in equations_of(linkage, m):
        equation.before = equation.force
        if equation.law != Law.EXPLICIT:
            viscous = equation.damping * per_h
            equation.softness = 1.0 / (equation.stiffness + viscous)
            elastic = equation.stiffness * (equation.offset - equation.glide * h)
            moving = viscous * (equation.value + equation.speed * h)
            equation.goal = equation.softness * (elastic + moving)


@kernel
def _find_errors(linkage: Linkage, m: Mechanism, scale: float, frees: bool) -> float:
    """Write the right sides, and return the square of the worst error over the tolerance. It is
    infinite if an equation has been freed, and 0 only if none is free. Errors and forces are
    compared as energies."""
    run, per_scale = linkage.space.run[0], 1.0 / scale
    worst = greatest = farthest = 0.0
    is_idle = True
    for row in range(m.first_equation, m.stop_equation):
        equation, linkage.unknowns[row] = linkage.equations[row], 0.0
        if equation.law == Law.EXPLICIT:
            continue
        excess = linkage.gauges[row].value + equation.softness * equation.force - equation.goal
        unit = unit_of(run, equation)
        beyond = max(abs(excess) - _RESOLVED * unit, 0.0)
        if equation.is_clamped and frees and beyond > 0.0 and would_leave_bound(equation, excess):
            equation.is_clamped, worst = 0, math.inf
        if not equation.is_clamped:
            linkage.unknowns[row], is_idle = -excess * per_scale, False
            greatest = max(greatest, equation.force * equation.force * equation.weight)
            worst = max(worst, beyond * beyond / equation.weight)
            farthest = max(farthest, beyond / (_SEEN * unit))
    if is_idle or worst == math.inf:
        return worst
    allowed = scale * (_CROWD_TOLERANCE if m.keeps_factors else _TOLERANCE)
    error = max(worst / max(greatest * allowed * allowed, 1e-200), farthest * farthest)
    return min(max(error, 1e-200), 1e200)
