"""The lengths and speeds at which a contact changes its ways. All scale with the pair."""

import math

from simcli.geometry.distance import length
from simcli.jit.marks import inlined, kernel
from simcli.simulation.contact.broadphase.layout import ContactState, Pair
from simcli.simulation.contact.dynamics.integration.layout import Treatment
from simcli.simulation.contact.layout import NONE, Body, Collider, ContactRun, ShapeKind
from simcli.simulation.contact.narrowphase.layout import ContactPoint
from simcli.simulation.contact.tuning import GIVE, STIFFNESS, USUAL_TICK_RATE
from simcli.world.layout import GRAZE, combined

IDLE = 2e-3
"""A share of gravity. Paths leave out as much of what joints do, so less presses nothing."""

_WHIRL = 0.5
"""A path that a surface would bend by this share of an inner radius in one tick is too sharp for a
lasting contact, and goes by impacts."""

_CROWD, _CROWD_SINK = 3, 0.05
"""Among so many other contacts a slow rebound is lost at once. There a pair yields up to twice as
fast, so long as that is within this share of an inner radius in a tick."""


@inlined
def resolution(run: ContactRun, a: Collider, b: Collider, t: float) -> float:
    """The least gap that float64 tells from none, in space and in time."""
    travelled = (a.shape.pace + b.shape.pace) * t
    return run.precision + 1e-15 * (travelled + abs(a.body.px) + abs(a.body.py))


@inlined
def usual_give(run: ContactRun, slop: float) -> float:
    """So many slops a tick. Ticks finer than is usual, or than gravity asks for, add nothing: the
    contacts would only have more to give back."""
    return GIVE * min(slop * run.tick_rate, max(slop * USUAL_TICK_RATE, run.gravity * run.dt))


@inlined
def yielding_speed(pair: Pair) -> float:
    """The approach that a lasting contact takes up without an impact."""
    return pair.give + pair.leeway


@inlined
def usual_play(run: ContactRun, pair: Pair) -> float:
    """No feature of a lasting pair that is not yet in touch can get far in so short a move."""
    inner_radius = pair.inner_radius
    return min(max(2.0 * pair.give * run.dt, 0.25 * inner_radius), 0.5 * inner_radius)


@kernel
def least_approach(
    run: ContactRun, pair: Pair, a: Collider, b: Collider, point: ContactPoint
) -> float:
    """The speed above which the closing of a point is an impact."""
    if pair.state == ContactState.LASTING:
        return yielding_speed(pair)
    one, other = a.body, b.body
    least = GRAZE * length(other.pvx - one.pvx, other.pvy - one.pvy)
    least += 1e-12 * (abs(one.pvx) + abs(one.pvy) + abs(one.w * point.an) + abs(other.w * point.bn))
    if one.role == Treatment.JOINTED or other.role == Treatment.JOINTED:
        least += IDLE * run.gravity * run.dt
    if point.gap < -run.touch:
        # It did not come from outside: it slid here, or was let go while touching.
        least += min(2.0 * run.gravity * run.dt, yielding_speed(pair))
    return least


@inlined
def strikes(
    run: ContactRun, pair: Pair, a: Collider, b: Collider, point: ContactPoint, t: float
) -> bool:
    if point.gap > resolution(run, a, b, t) or point.rate >= 0.0:
        return False
    return -point.rate > least_approach(run, pair, a, b, point)


@inlined
def crowding_of(pair: Pair, a: Collider, b: Collider) -> int:
    """At least so many other lasting contacts tie the two to free bodies."""
    own = int(pair.lane != NONE)
    of_b = b.body.held - b.shape.scenery_pairs - own if b.body.inverse_mass > 0.0 else 0
    return max(a.body.held - a.shape.scenery_pairs - own, 0) + max(of_b, 0)


@kernel
def sharpest_curve(run: ContactRun, pair: Pair, a: Collider, b: Collider) -> float:
    """Past this a pair hops along in impacts, which add no energy.

    The substeps take a curve as constant. That of a ring, a drum or a mechanism is, but one that a
    free body's spin makes is not, and the error in energy is about (curve × dt)². So it may add no
    more than the yielding speed in a usual tick; more in a crowd, which every hop would jolt.
    """
    steady = _WHIRL * pair.inner_radius * run.tick_rate * run.tick_rate
    if b.shape.kind == ShapeKind.RING_INSIDE or _is_driven(a.body) or _is_driven(b.body):
        return steady
    crowding = crowding_of(pair, a, b)
    return min(steady, pair.give * max(run.tick_rate, USUAL_TICK_RATE) * (1 + crowding))


@inlined
def _is_driven(body: Body) -> bool:
    return body.role == Treatment.JOINTED or (body.inverse_mass == 0.0 and body.w != 0.0)


@inlined
def pressed_depth(pair: Pair) -> float:
    """Past this a contact yields less and less, so that impacts take over its load."""
    return min(12.0 * pair.slop, 0.2 * pair.inner_radius)


@inlined
def _rigid_depth(pair: Pair) -> float:
    return min(28.0 * pair.slop, 0.5 * pair.inner_radius)


@inlined
def _share(depth: float, start: float, end: float) -> float:
    return min((depth - start) / (end - start), 1.0) if depth > start else 0.0


@inlined
def leeway_of(run: ContactRun, pair: Pair, point: ContactPoint, crowding: int) -> float:
    # A tick's path is a chord, which ends by closing on a curved one.
    extra = 0.5 * run.dt * max(-point.curve, 0.0)
    if crowding >= _CROWD:
        most = _CROWD_SINK * pair.inner_radius * run.tick_rate
        extra += min(max(most - pair.give, 0.0), pair.give)
    rigidity = _share(-point.gap, pressed_depth(pair), _rigid_depth(pair))
    return extra - (pair.give + extra) * 0.875 * rigidity


@inlined
def crushing_depth(run: ContactRun, pair: Pair, b: Collider) -> float:
    """Only weight can sink a body into still scenery, and it is let sink further than a press."""
    if run.movable and b.body.inverse_mass == 0.0:
        return min(80.0 * pair.slop, 0.75 * pair.inner_radius)
    return 0.75 * pair.inner_radius


@inlined
def gripping_depth(run: ContactRun, pair: Pair, a: Collider, b: Collider) -> float:
    """An obstacle's force has no bound, so a body that friction had wedged in its way would be
    crushed with room beside it. Friction therefore gives out from this depth to twice as much:
    where the load is three times the weight of all there is, or the contact is all but rigid."""
    if not run.movable:
        return math.inf
    inverse_mass = a.body.inverse_mass + b.body.inverse_mass
    sag = run.burden * inverse_mass * run.dt * run.dt / STIFFNESS
    return min(2.0 * pair.slop + 3.0 * sag, 24.0 * pair.slop, 0.35 * pair.inner_radius)


@inlined
def note_grip(pair: Pair, depth: float) -> None:
    """Grip that was lost comes back over twenty ticks."""
    pair.grip = min(pair.grip + 0.05, 1.0 - _share(pair.sunk, depth, 2.0 * depth))


@inlined
def friction_of(run: ContactRun, pair: Pair, a: Collider, b: Collider) -> float:
    return pair.grip * combined(a.shape.friction, b.shape.friction, run.friction)
