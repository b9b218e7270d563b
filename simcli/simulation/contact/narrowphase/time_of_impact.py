"""When a pair next strikes, by conservative advancement.

Mirtich, "Impulse-based Dynamic Simulation of Rigid Body Systems" (1996), with parabolas as bounds.

A line parts the two, and moves with one of them. The height of each tip of the other above that
line is at least gap + rate · τ + curve · τ² / 2, with a `curve` that is safely low. Nothing can
touch before the first root of those parabolas, so time is moved there and the pair is measured
again. Near an impact this is Newton's method; where nothing turns, a flat face takes one step.
"""

import math
from typing import NamedTuple

from simcli.geometry.distance import length
from simcli.jit.marks import inlined, kernel, outlined
from simcli.jit.rows import Rows
from simcli.numerics.trig import RADIANS_PER_DEGREE
from simcli.simulation.contact.broadphase.layout import ContactState, Proximity
from simcli.simulation.contact.dynamics.constraints import enqueue
from simcli.simulation.contact.layout import NONE, Body, Collider, ShapeKind, Space, Vertex
from simcli.simulation.contact.narrowphase.circles import tip
from simcli.simulation.contact.narrowphase.manifold import measure, note_depth, ring_depth
from simcli.simulation.contact.narrowphase.points import velocity_of
from simcli.simulation.contact.narrowphase.polygons import gap_across
from simcli.simulation.contact.paths import closing, pose, slip_speed, turning
from simcli.simulation.contact.tolerances import resolution, strikes, yielding_speed
from simcli.simulation.contact.tuning import SINK

MOST_STEPS = 48
"""A search that takes more is taken up again from where it got to."""


class _Limits(NamedTuple):
    closed: float
    """A gap under this is closed."""
    sink: float
    """How much further a closed gap may sink in one step."""
    give: float
    """The approach that is no impact."""
    horizon: float
    """What is left of the tick."""


@kernel
def next_impact(space: Space, index: int, a: Collider, b: Collider) -> float:
    """A time before which a pair does not strike; past the tick's end if it is safe so long. One
    that may come to touch without striking is queued for the next tick."""
    run, pair, vertices = space.run[0], space.pairs[index], space.vertices
    near = space.proximities[index]
    if pair.state == ContactState.FREE and _stay_apart(space, index, a, b):
        return math.inf
    if pair.state == ContactState.LASTING and _move_as_one(space, near, a, b):
        return math.inf
    t, first, second = run.now, space.points[0], space.points[1]
    for _ in range(MOST_STEPS):
        run.work += 1
        count, gap, nx, ny, on_b = measure(space, pair, t, t > run.now)
        behind = b.shape.kind == ShapeKind.RING_OUTSIDE and gap < -ring_depth(run, pair, a)
        if t == run.now:
            is_convex = not behind and b.shape.kind != ShapeKind.RING_INSIDE
            if pair.state != ContactState.LASTING:
                near.nx, near.ny = nx * is_convex, ny * is_convex
                note_clearance(space, near, -gap if behind else gap)
            note_depth(pair, count, first, second)
            slides_on = a.body.supported and b.body.inverse_mass == 0.0 and near.clearance < 0.0
            if pair.state == ContactState.FREE and (slides_on or (gap <= run.touch and not behind)):
                enqueue(run, pair, index)
            if pair.state != ContactState.LASTING and near.clearance > 0.0:
                return math.inf
        if (count > 0 and strikes(run, pair, a, b, first, t)) or (
            count > 1 and strikes(run, pair, a, b, second, t)
        ):
            break
        give, sink = 0.0, SINK * pair.slop
        if pair.state == ContactState.LASTING:
            give, sink = yielding_speed(pair), pair.slop
        limits = _Limits(resolution(run, a, b, t), sink, give, run.end - t)
        if behind:
            step = time_to_travel(-gap, a.shape.pace + b.shape.pace)
        elif b.shape.kind == ShapeKind.RING_INSIDE:
            step = _step_inside(a, b, vertices, ring_depth(run, pair, a), limits)
        elif on_b:
            step = _step_to_line(b, a, vertices, gap, -nx, -ny, limits)
        else:
            step = _step_to_line(a, b, vertices, gap, nx, ny, limits)
        t += max(step, 3e-16 * t)
        if t > run.end:
            break
    return t


@inlined
def _stay_apart(space: Space, index: int, a: Collider, b: Collider) -> bool:
    """A cheap look at a pair with a polygon: will the face that parted the two last, or else the
    circles round them, keep them clear for the rest of the tick?"""
    run, pair, near = space.run[0], space.pairs[index], space.proximities[index]
    if pair.face == NONE and (b.body.inverse_mass == 0.0 or a.shape.reach + b.shape.reach == 0.0):
        return False
    pose(a.body, run.now)
    pose(b.body, run.now)
    if pair.face != NONE:
        _, gap, nx, ny, _ = gap_across(pair.face, a, b, space.vertices)
    else:
        nx, ny = b.body.px - a.body.px, b.body.py - a.body.py
        distance = max(length(nx, ny), run.touch)
        gap = distance - (a.body.outer_radius + b.body.outer_radius)
        nx, ny = nx / distance, ny / distance
    if gap <= run.touch:
        return False
    near.nx, near.ny = nx, ny
    note_clearance(space, near, gap)
    return near.clearance > 0.0


@inlined
def _move_as_one(space: Space, near: Proximity, a: Collider, b: Collider) -> bool:
    """Two that turn together, as in a drum, use up much less of their play than each moves."""
    run = space.run[0]
    one, two, horizon = a.body, b.body, run.end - run.now
    pose(one, run.now)
    pose(two, run.now)
    # Seen from b, a's centre is accelerated by the pull, and by Coriolis's and Euler's terms.
    w, spin_up = turning(two, horizon), abs(two.spin_up) * RADIANS_PER_DEGREE
    pull = abs(one.ax - two.ax) + abs(one.ay - two.ay)
    speed = abs(one.pvx - two.pvx) + abs(one.pvy - two.pvy) + pull * horizon
    far = abs(one.px - two.px) + abs(one.py - two.py) + speed * horizon
    bend = pull + 2.0 * w * speed + (w * w + spin_up) * far
    bend += abs(one.spin_up - two.spin_up) * RADIANS_PER_DEGREE * a.shape.reach
    travel = (slip_speed(one, a.shape.reach, two) + 0.5 * bend * horizon) * horizon
    return travel < near.clearance + closing(space, near, horizon)


@inlined
def note_clearance(space: Space, near: Proximity, clearance: float) -> None:
    run = space.run[0]
    near.clearance = max(clearance, 0.0) - closing(space, near, run.end - run.now)


@inlined
def time_to_travel(distance: float, pace: float) -> float:
    return distance / pace if pace > 0.0 else math.inf


@kernel
def _step_to_line(
    owner: Collider,
    other: Collider,
    vertices: Rows[Vertex],
    gap: float,
    nx: float,
    ny: float,
    limits: _Limits,
) -> float:
    """How long the other shape surely stays beyond a line that is fixed to the owner.

    A tip's height is n · d + n · r, with d from centre to centre and r from there to the tip.
    """
    one, two, horizon = owner.body, other.body, limits.horizon
    turns = owner.shape.kind == ShapeKind.POLYGON
    w, spin_up = (one.w, one.spin_up * RADIANS_PER_DEGREE) if turns else (0.0, 0.0)
    rate = nx * (two.pvx - one.pvx) + ny * (two.pvy - one.pvy)
    rate += w * (nx * (two.py - one.py) - ny * (two.px - one.px))
    curve = nx * (two.ax - one.ax) + ny * (two.ay - one.ay)
    if w != 0.0 or spin_up != 0.0:
        curve += _least_swing(one, two, nx, ny, horizon)
    if other.shape.kind != ShapeKind.POLYGON:
        return _safe_time(gap, rate, curve, limits)

    # r turns against n at the difference of the two spins.
    w, spin_up = two.w - w, abs(two.spin_up * RADIANS_PER_DEGREE - spin_up)
    fastest, reach = abs(w) + spin_up * horizon, other.shape.reach
    tips = vertices[other.shape.first_vertex :][: other.shape.vertex_count]
    lowest, step = math.inf, math.inf
    for vertex in tips:
        lowest = min(lowest, nx * vertex.x + ny * vertex.y)
    for vertex in tips:
        x, y = vertex.x - two.px, vertex.y - two.py
        highest = min(max(nx * x + ny * y + fastest * horizon * reach, 0.0), reach)
        own_gap = gap + (nx * vertex.x + ny * vertex.y - lowest)
        own_curve = curve - (fastest * fastest * highest + spin_up * reach)
        step = min(step, _safe_time(own_gap, rate + w * (ny * x - nx * y), own_curve, limits))
    return step


@inlined
def _least_swing(owner: Body, other: Body, nx: float, ny: float, horizon: float) -> float:
    """A lower bound on what the turning of n adds to the second derivative of n · d. That is
    2 w n × ḋ − w² n · d + ẇ n × d, and the turning of n · d̈: their value now, less the most by
    which they can change; or, in a fast spin, the least that they can ever be."""
    x, y, vx, vy = (
        other.px - owner.px,
        other.py - owner.py,
        other.pvx - owner.pvx,
        other.pvy - owner.pvy,
    )
    w, spin_up = turning(owner, horizon), abs(owner.spin_up) * RADIANS_PER_DEGREE
    pull = abs(other.ax - owner.ax) + abs(other.ay - owner.ay)
    speed = abs(vx) + abs(vy) + pull * horizon
    far = abs(x) + abs(y) + speed * horizon
    now = owner.w * (2.0 * (nx * vy - ny * vx) - owner.w * (nx * x + ny * y))
    change = 2.0 * w * pull + w * w * (3.0 * speed + w * far) + 2.0 * spin_up * (speed + w * far)
    swing = max(now - change * horizon, -w * (2.0 * speed + w * far))
    return swing - (spin_up * far + pull * min(2.0, w * horizon))


@outlined
def _step_inside(
    a: Collider, ring: Collider, vertices: Rows[Vertex], cut: float, limits: _Limits
) -> float:
    """The same for a ring. With p measured from its centre, (room² − p²) / (2 room) has the gap's
    roots, and its second derivative is −(ṗ² + p · p̈) / room."""
    room, horizon = ring.shape.radius - a.shape.radius, limits.horizon
    if room <= 0.0:
        return math.inf
    w = turning(a.body, horizon)
    pull = length(a.body.ax - ring.body.ax, a.body.ay - ring.body.ay)
    speed = (
        length(a.body.pvx - ring.body.pvx, a.body.pvy - ring.body.pvy)
        + pull * horizon
        + w * a.shape.reach
    )
    pull += (w * w + abs(a.body.spin_up) * RADIANS_PER_DEGREE) * a.shape.reach
    curve = -(speed * speed + (room + cut) * pull) / room
    step = math.inf
    for n in range(max(1, int(a.shape.vertex_count))):
        x, y = tip(a, vertices, n)
        vx, vy = velocity_of(a.body, x, y)
        x, y = x - ring.body.px, y - ring.body.py
        distance = length(x, y)
        if distance - room > cut:
            step = min(step, time_to_travel(distance - room, speed))
        else:
            gap = (room - distance) * (room + distance) / (2.0 * room)
            rate = -(x * (vx - ring.body.pvx) + y * (vy - ring.body.pvy)) / room
            step = min(step, _safe_time(gap, rate, curve, limits))
    return step


@inlined
def _safe_time(gap: float, rate: float, curve: float, limits: _Limits) -> float:
    """How long a tip with this parabola surely does not strike."""
    loss = min(curve, 0.0) * limits.horizon
    if (
        rate + loss >= -limits.give
        or min(gap, gap + limits.horizon * (rate + 0.5 * loss)) > limits.closed
    ):
        return math.inf
    while_slow = (rate + limits.give) / -curve if curve < 0.0 < limits.give else 0.0
    return max(while_slow, _fall_time(gap, rate, curve, 0.5 * limits.closed, limits.sink))


@kernel
def _fall_time(gap: float, rate: float, curve: float, closed: float, sink: float) -> float:
    """When a parabola first falls to 0. If it is there already: when it tops out, should it rise
    far enough to matter, and otherwise when it has sunk a little further."""
    if gap <= closed:
        if rate > 0.0 > curve and rate * rate > -curve * sink / 8.0:
            return -rate / curve
        gap = max(gap + sink, 0.5 * sink)
    discriminant = rate * rate - 2.0 * curve * gap
    if discriminant < 0.0 or (rate >= 0.0 and curve >= 0.0):
        return math.inf
    root = math.sqrt(discriminant)
    return 2.0 * gap / (root - rate) if rate < 0.0 else -(rate + root) / curve
