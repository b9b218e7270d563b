"""The impulses of one impact, at one or two points.

Poisson's law: the impulse that stops the approach is followed by `restitution` times as much.
Without friction that is Newton's law; with friction, unlike Newton's, it does not add energy.
Wang and Mason, "Two-Dimensional Rigid-Body Collisions with Friction" (1992).
"""

import math

from simcli.jit.marks import inlined, kernel
from simcli.simulation.contact.dynamics.impulses import apply, opening, response, slipping, weigh
from simcli.simulation.contact.dynamics.layout import Party
from simcli.simulation.contact.narrowphase.layout import ContactPoint

_MOST_TRIALS = 60


@inlined
def bounce(
    first: ContactPoint,
    second: ContactPoint,
    a: Party,
    b: Party,
    restitution: float,
    friction: float,
    lift: float,
) -> None:
    """Change the two velocities. The points that push end up parting at no less than `lift`."""
    for point in (first, second):
        weigh(point, a, b)
        point.normal_impulse = point.tangent_impulse = point.least_impulse = 0.0
    # A point that is to take no part has no mass.
    if first.x == second.x and first.y == second.y:
        second.normal_mass = 0.0
    _stop_approach(first, second, a, b, friction, 0.0)
    if restitution > 0.0 or lift > 0.0:
        for point in (first, second):
            apply(point, a, b, restitution * point.normal_impulse, 0.0)
            point.normal_impulse += restitution * point.normal_impulse
            point.least_impulse = point.normal_impulse
            if point.normal_impulse == 0.0:
                point.normal_mass = 0.0
        _stop_approach(first, second, a, b, friction, lift)


@kernel
def _stop_approach(
    first: ContactPoint,
    second: ContactPoint,
    a: Party,
    b: Party,
    friction: float,
    lift: float,
) -> None:
    """Both points lie on one face, so one tangent impulse serves them. For any such impulse the
    normal ones are known exactly; it grows against the slip until that stops or Coulomb's limit is
    reached. What is left of either is piecewise linear in it, so a few secants find the root.
    (Solving for the two kinds in turn can cycle for ever when friction is high.)"""
    coupling, twist = response(a, b, second, first)
    first_rate, second_rate = opening(first, a, b) - lift, opening(second, a, b) - lift
    slip_before = slipping(first, a, b)

    way = size = low = last_size = last_left = tangent = one = other = 0.0
    high = math.inf
    for _ in range(_MOST_TRIALS):
        tangent = way * size
        one, other = _normal_impulses(
            first,
            second,
            coupling,
            first_rate + first.twist * tangent,
            second_rate + twist * tangent,
        )
        slip = first.tangent_mass * (slip_before + first.twist * one + twist * other) + tangent
        if size == 0.0:
            way = -1.0 if slip > 0.0 else 1.0
        most = friction * (first.normal_impulse + one + second.normal_impulse + other)
        left = min(-way * slip, most - way * (first.tangent_impulse + tangent))
        if abs(left) <= 1e-14 * most or (size == 0.0 and left <= 0.0):
            break
        low, high = (size, high) if left > 0.0 else (low, size)
        guess = size + left
        if size > 0.0 and left != last_left:
            guess = size + left * (size - last_size) / (last_left - left)
        if not low < guess < high:
            guess = 0.5 * (low + high) if high < math.inf else 2.0 * size
        if not low < guess < high:
            break
        last_size, last_left, size = size, left, guess

    first.normal_impulse, first.tangent_impulse, second.normal_impulse = (
        first.normal_impulse + one,
        first.tangent_impulse + tangent,
        second.normal_impulse + other,
    )
    apply(first, a, b, one, tangent)
    apply(second, a, b, other, 0.0)


@inlined
def _normal_impulses(
    first: ContactPoint,
    second: ContactPoint,
    coupling: float,
    first_rate: float,
    second_rate: float,
) -> tuple[float, float]:
    """The changes after which each point either is at its least impulse or stands still."""
    m1, m2 = first.normal_mass, second.normal_mass
    least1, least2 = (
        first.least_impulse - first.normal_impulse,
        second.least_impulse - second.normal_impulse,
    )
    determinant = 1.0 - coupling * coupling * m1 * m2
    if m2 > 0.0 and determinant > 1e-9:
        one = m1 * (coupling * m2 * second_rate - first_rate) / determinant
        other = m2 * (coupling * m1 * first_rate - second_rate) / determinant
        if one >= least1 and other >= least2:
            return one, other
    one = max(least1, -m1 * (first_rate + coupling * least2))
    if m2 * (second_rate + coupling * one) + least2 >= 0.0:
        return one, least2
    return least1, max(least2, -m2 * (second_rate + coupling * least1))
