"""The start of a tick: which pairs press on each other, and the paths that this gives."""

from simcli.numerics.jit import Row, Table, inlined, kernel
from simcli.numerics.trig import DEGREES_PER_RADIAN, RADIANS_PER_DEGREE
from simcli.records.layout import Kind, write_event
from simcli.simulation.contact.drives import block, is_paddle
from simcli.simulation.contact.gaps import bind, least_approach, measure, whirls, yielding_speed
from simcli.simulation.contact.impulses import load, weigh
from simcli.simulation.contact.layout import GIVE, NONE, Bond, Form, Space
from simcli.simulation.contact.paths import launch, length, rebase
from simcli.simulation.contact.pressing import late_time, press
from simcli.simulation.contact.sleep import is_held, wake
from simcli.world.layout import combined


@kernel
def support(space: Space) -> None:
    """Give each body that is pressed its path for this tick, or name one that is crushed."""
    run, parts = space.run[0], space.parts
    _adopt_touching(space)
    count, mover_count = _gather(space)
    if run.victim != NONE:
        return
    press(run, space.contacts, count, space.movers, mover_count)
    _remember(space, count)
    for row in range(run.first_body, run.parts):
        body = parts[row]
        if not body.awake:
            continue
        if body.slot != NONE and space.movers[body.slot].pressed:
            _carry(run, body, space.movers[body.slot], space.vertices)
            launch(run, body, space.motion)
        elif body.supported:
            rebase(body, space.vertices, run.now)
            body.ax, body.ay, body.spin_up, body.supported = run.gx, run.gy, 0.0, 0
            launch(run, body, space.motion)
        if body.slot == NONE and (run.gravity > 0.0 or body.vx != 0.0 or body.vy != 0.0):
            body.resting = 0
    for slot in range(mover_count):
        parts[space.movers[slot].part].slot = NONE


@inlined
def _adopt_touching(space: Space) -> None:
    """Hold the pairs that touch without having struck: they began so, or slid together."""
    run, points = space.run[0], space.contacts
    for index in range(run.pairs):
        pair = space.pairs[index]
        if pair.clearance > run.touch or pair.bond != Bond.FREE:
            continue
        a, b = space.parts[pair.a], space.parts[pair.b]
        if not (a.awake or b.awake) or b.form >= Form.SENSOR:
            continue
        for n in range(measure(run, pair, a, b, space.vertices, points[0], points[1], run.now)[0]):
            point = points[n]
            if point.gap <= run.touch and abs(point.rate) <= least_approach(run, pair, a, b, point):
                bind(pair, Bond.ADJACENT.value)
                wake(space, int(pair.a))
                wake(space, int(pair.b))
                if run.now == 0.0 and run.gravity > 0.0:
                    a.resting = b.resting = 1


@inlined
def _gather(space: Space) -> tuple[int, int]:
    """Write the contacts and the movers of the held pairs, and set free those that have parted."""
    run, contacts = space.run[0], space.contacts
    count = mover_count = 0
    for index in range(run.pairs):
        pair = space.pairs[index]
        if not is_held(pair):
            continue
        a, b = space.parts[pair.a], space.parts[pair.b]
        if not a.awake:
            continue
        first, second = contacts[count], contacts[count + 1]
        points = measure(run, pair, a, b, space.vertices, first, second, run.now)[0]
        if points == 2 and max(first.gap, second.gap) > (1.0 + GIVE) * pair.slop:
            points = 1
            if first.gap > second.gap:
                contacts[count] = contacts[count + 1]
        deepest = second if points == 2 and second.gap < first.gap else first
        if points == 0 or _has_parted(run, pair, deepest):
            bind(pair, Bond.FREE.value)
            if points > 0 and whirls(run, pair, deepest):
                pair.quiet_until = run.now + run.dt
            continue
        if deepest.gap < -GIVE * pair.slop and is_paddle(space, b):
            block(space, b, deepest)
        if deepest.gap < -pair.girth * (0.75 if b.inverse_mass > 0.0 else run.crush_depth):
            run.victim, run.culprit = (pair.a, pair.b) if a.girth <= b.girth else (pair.b, pair.a)
        _recall(pair, first, second, points, deepest)
        mover_count = _enlist(run, space.movers, mover_count, a, int(pair.a))
        mover_count = _enlist(run, space.movers, mover_count, b, int(pair.b))
        for n in range(count, count + points):
            point = contacts[n]
            point.a, point.b, point.pair = a.slot, b.slot, index
            point.friction = combined(a.friction, b.friction, run.friction)
            weigh(point, a, b)
            if point.late_push != 0.0:
                space.movers[a.slot].pressed = space.movers[b.slot].pressed = 1
        count += points
    return count, mover_count


@inlined
def _has_parted(run: Row, pair: Row, point: Row) -> bool:
    if point.gap > (pair.slop if pair.bond == Bond.LASTING else run.touch):
        return True
    # A hard approach is an impact, which must keep its restitution.
    if pair.bond == Bond.ADJACENT:
        return bool(-point.rate > yielding_speed(run, pair) or whirls(run, pair, point))
    return bool(
        (point.gap > 0.0 and -point.rate > 2.0 * yielding_speed(run, pair))
        or whirls(run, pair, point)
    )


@inlined
def _recall(pair: Row, first: Row, second: Row, points: int, deepest: Row) -> None:
    """Start from the last tick's impulses: point for point, or else all at the deepest."""
    if points == 2 and pair.points == 2:
        first.push, first.grip, second.push, second.grip = (
            pair.push0,
            pair.grip0,
            pair.push1,
            pair.grip1,
        )
        first.late_push, first.late_grip = pair.late_push0, pair.late_grip0
        second.late_push, second.late_grip = pair.late_push1, pair.late_grip1
        return
    for point in (first, second):
        point.push = point.grip = point.late_push = point.late_grip = 0.0
    if pair.points > 0:
        deepest.push, deepest.grip = pair.push0 + pair.push1, pair.grip0 + pair.grip1
        deepest.late_push = pair.late_push0 + pair.late_push1
        deepest.late_grip = pair.late_grip0 + pair.late_grip1
    pair.points = points


@kernel
def _enlist(run: Row, movers: Table, count: int, part: Row, row: int) -> int:
    if part.slot != NONE:
        return count
    mover = movers[count]
    part.slot, mover.part, mover.pressed = count, row, 0
    load(mover, part)
    if part.inverse_mass > 0.0 and run.gravity > 0.0:
        # Back to the middle of the last tick, then on by gravity's late share.
        mover.vx += run.gx * late_time(run) - 0.5 * run.dt * part.ax
        mover.vy += run.gy * late_time(run) - 0.5 * run.dt * part.ay
        mover.w -= 0.5 * run.dt * part.spin_up * RADIANS_PER_DEGREE
    return count + 1


@inlined
def _remember(space: Space, count: int) -> None:
    run = space.run[0]
    for n in range(count):
        point = space.contacts[n]
        pair = space.pairs[point.pair]
        if n > 0 and space.contacts[n - 1].pair == point.pair:
            pair.push1, pair.grip1 = point.push, point.grip
            pair.late_push1, pair.late_grip1 = point.late_push, point.late_grip
        else:
            pair.push0, pair.grip0 = point.push, point.grip
            pair.late_push0, pair.late_grip0 = point.late_push, point.late_grip
            pair.push1 = pair.grip1 = pair.late_push1 = pair.late_grip1 = 0.0
        if point.total > 0.0:
            bind(pair, Bond.LASTING.value)
            space.movers[point.a].pressed = space.movers[point.b].pressed = 1
            downward = point.nx * run.gx + point.ny * run.gy
            if abs(downward) > 0.1 * run.gravity:
                a, b = space.parts[pair.a], space.parts[pair.b]
                upper, lower = (a, b) if downward > 0.0 else (b, a)
                if not upper.resting and lower.resting:
                    upper.resting = 1
                    event = space.events[run.events]
                    run.events += 1
                    kind = Kind.REST.value
                    write_event(
                        event, run.now, kind, int(upper.id), int(lower.id), upper.px, upper.py
                    )


@inlined
def _carry(run: Row, body: Row, mover: Row, vertices: Table) -> None:
    """A parabola that ends where the substeps did. It bends no more than gravity could bend it, so
    that the jolt of a moment is not drawn out over the tick."""
    rebase(body, vertices, run.now)
    vx, vy, w = mover.dx * run.tick_rate, mover.dy * run.tick_rate, mover.turn * run.tick_rate
    per_late = 1.0 / late_time(run)
    ax, ay, turn = (mover.vx - vx) * per_late, (mover.vy - vy) * per_late, (mover.w - w) * per_late
    pull = length(ax, ay)
    if pull > run.gravity:
        ax, ay = ax * (run.gravity / pull), ay * (run.gravity / pull)
    most = 2.0 * run.gravity / (body.radius + body.reach)
    body.spin_up = min(max(turn, -most), most) * DEGREES_PER_RADIAN
    body.vx, body.vy, body.ax, body.ay = vx - 0.5 * run.dt * ax, vy - 0.5 * run.dt * ay, ax, ay
    body.spin = w * DEGREES_PER_RADIAN - 0.5 * run.dt * body.spin_up
    body.supported = 1
