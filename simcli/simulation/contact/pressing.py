"""The impulses of all lasting contacts over one tick.

The tick is cut into substeps, with one Gauss–Seidel pass in each. A pass starts from the
impulses of the one before, which makes a contact a stiff spring in velocity. Each impulse also
leaks towards that of a softer spring in position. The two together are a standard linear solid:
it takes out overlap, and damps the sway of a stack.

The tick as a whole is a leapfrog step. The share of the impulses that shapes this tick's travel
acts at its start. The `late` share acts at the next tick's start, at the contact points as they
are then. So every impulse has one time and one place, and conserves angular momentum.
"""

from simcli.numerics.jit import Row, Table, inlined, kernel
from simcli.simulation.contact.impulses import apply, coulomb, opening, slipping

SUBSTEPS = 10
_LEAK = 0.05
"""The share of the way to the position spring's impulse that a substep goes."""
_STIFFNESS = 0.7
"""That spring's impulse, in overlap × mass / substep. Above 1 it would feed vibrations."""


@inlined
def late_time(run: Row) -> float:
    """From the middle of a tick to the middle of its last substep."""
    return float(0.5 * run.dt * (SUBSTEPS - 1) / SUBSTEPS)


@kernel
def press(run: Row, contacts: Table, count: int, movers: Table, mover_count: int) -> None:
    """Leave each mover with its travel in the tick and its velocity in the last substep."""
    h = run.dt / SUBSTEPS
    for n in range(count):
        point = contacts[n]
        apply(point, movers[point.a], movers[point.b], point.late_push, point.late_grip)
        point.late_push = point.late_grip = point.total = 0.0
    for n in range(mover_count):
        mover = movers[n]
        mover.dx = mover.dy = mover.turn = 0.0
        mover.last_vx, mover.last_vy, mover.last_w = mover.vx, mover.vy, mover.w
        if mover.inverse_mass > 0.0:
            mover.vx += run.gx * h
            mover.vy += run.gy * h
    for n in range(count):
        point = contacts[n]
        apply(point, movers[point.a], movers[point.b], point.push, point.grip)

    for substep in range(SUBSTEPS):
        _pass(contacts, count, movers, h, substep)
        for n in range(mover_count):
            _move(movers[n], h, substep < SUBSTEPS - 1)
    _relax(contacts, count, movers, run.dt - 0.5 * h)


@inlined
def _pass(contacts: Table, count: int, movers: Table, h: float, substep: int) -> None:
    begun, middle, lateness, per_h = substep * h, (substep + 0.5) * h, substep / SUBSTEPS, 1.0 / h
    for n in range(count):
        point = contacts[n]
        a, b = movers[point.a], movers[point.b]
        gap = point.gap + 0.5 * begun * begun * point.curve
        gap += (b.dx - a.dx) * point.nx + (b.dy - a.dy) * point.ny
        gap += b.turn * point.bn - a.turn * point.an
        rate = opening(point, a, b) + middle * point.curve
        # An open gap may close within the substep, and no further.
        rate += gap * (per_h if gap > 0.0 else _LEAK * _STIFFNESS * per_h)
        push = max(0.0, (1.0 - _LEAK) * point.push - point.normal_mass * rate)
        change = push - point.push
        point.push = push
        # The push alters the slip through the bodies' turning alone.
        twist = a.inverse_inertia * point.an * point.at + b.inverse_inertia * point.bn * point.bt
        apply(point, a, b, change, coulomb(point, slipping(point, a, b) + change * twist))
        point.total += push
        point.late_push += lateness * push
        point.late_grip += lateness * point.grip


@inlined
def _move(mover: Row, h: float, goes_on: bool) -> None:
    vx, vy, w = mover.vx, mover.vy, mover.w
    mover.dx += vx * h
    mover.dy += vy * h
    mover.turn += w * h
    if goes_on:
        # Gravity and the same impulses again change a velocity just as they did last time.
        mover.vx, mover.last_vx = vx + (vx - mover.last_vx), vx
        mover.vy, mover.last_vy = vy + (vy - mover.last_vy), vy
        mover.w, mover.last_w = w + (w - mover.last_w), w


@inlined
def _relax(contacts: Table, count: int, movers: Table, age: float) -> None:
    """Take back the speed with which overlap was pushed out, so that it is no bounce."""
    for n in range(count):
        point = contacts[n]
        if point.total > 0.0:
            a, b = movers[point.a], movers[point.b]
            rate = opening(point, a, b) + age * point.curve
            change = max(-point.total, -point.normal_mass * rate)
            point.late_push += change
            apply(point, a, b, change, 0.0)
