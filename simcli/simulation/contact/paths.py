"""Where a body is on its path, and how a path is changed."""

import math

from simcli.geometry.distance import length
from simcli.geometry.parabola import Path, position, velocity
from simcli.jit.marks import inlined, kernel
from simcli.jit.rows import Rows
from simcli.numerics.trig import RADIANS_PER_DEGREE, cos_sin, small_turn
from simcli.simulation.contact.broadphase.layout import Proximity, Sweep
from simcli.simulation.contact.dynamics.integration.courses import revise_at, row_of
from simcli.simulation.contact.jobs import replan_at
from simcli.simulation.contact.layout import NONE, Body, Shape, Space, Vertex
from simcli.simulation.state.reporting import log_event, log_piece


@inlined
def angle_at(body: Body, t: float) -> float:
    return position(body.angle, body.spin, body.spin_up, t - body.t)


@inlined
def pose(body: Body, t: float) -> None:
    """Put the body where its path has it at this time."""
    if body.posed != t and body.posed < math.inf:
        _pose(body, t)


@kernel
def _pose(body: Body, t: float) -> None:
    age = t - body.t
    body.posed, body.poses = math.inf if body.fixed else t, body.poses + 1
    body.px = position(body.x, body.vx, body.ax, age)
    body.py = position(body.y, body.vy, body.ay, age)
    body.pvx, body.pvy = velocity(body.vx, body.ax, age), velocity(body.vy, body.ay, age)
    body.w = velocity(body.spin, body.spin_up, age) * RADIANS_PER_DEGREE
    if not body.has_heading:
        return
    angle = angle_at(body, t)
    x = (angle - body.anchor) * RADIANS_PER_DEGREE
    if abs(x) > 0.1:
        body.anchor, x = angle, 0.0
        body.anchor_cos, body.anchor_sin = cos_sin(angle)
    cos, sin = small_turn(x)
    body.cos = body.anchor_cos * cos - body.anchor_sin * sin
    body.sin = body.anchor_sin * cos + body.anchor_cos * sin


@inlined
def pose_shape(body: Body, shape: Shape, vertices: Rows[Vertex], t: float) -> None:
    """Pose a body with the vertices of one of its shapes."""
    pose(body, t)
    if shape.vertex_count > 0 and shape.poses != body.poses:
        _pose_vertices(body, shape, vertices)


@kernel
def _pose_vertices(body: Body, shape: Shape, vertices: Rows[Vertex]) -> None:
    shape.poses = body.poses
    x, y, cos, sin = body.px, body.py, body.cos, body.sin
    index, end = int(shape.first_vertex), shape.first_vertex + shape.vertex_count
    while index < end:
        vertex = vertices[index]
        vertex.x = x + (cos * vertex.own_x - sin * vertex.own_y)
        vertex.y = y + (sin * vertex.own_x + cos * vertex.own_y)
        vertex.nx = cos * vertex.own_nx - sin * vertex.own_ny
        vertex.ny = sin * vertex.own_nx + cos * vertex.own_ny
        index += 1


@inlined
def rebase(body: Body, t: float) -> None:
    """Start the path anew at this time, so that it can be changed."""
    pose(body, t)
    body.angle, body.spin = angle_at(body, t), velocity(body.spin, body.spin_up, t - body.t)
    body.t, body.x, body.y, body.vx, body.vy = t, body.px, body.py, body.pvx, body.pvy


@inlined
def forget_pose(body: Body) -> None:
    """Pose a body afresh, after a jump to a path that starts now."""
    body.posed = -math.inf
    _pose(body, body.t)


@kernel
def launch(space: Space, body: Body) -> None:
    """Finish a path that starts now, where the body is posed: add rolling friction, and log it."""
    run = space.run[0]
    body.pvx, body.pvy, body.w = body.vx, body.vy, body.spin * RADIANS_PER_DEGREE
    if run.rolling > 0.0 and body.inverse_mass > 0.0 and not body.role:
        speed = length(body.vx, body.vy)
        drag = -run.rolling / speed if speed > 0.0 else 0.0
        body.ax, body.ay = drag * body.vx, drag * body.vy
        body.stop = math.inf if speed == 0.0 and body.resting else body.t + speed / run.rolling
    if space.state.environment.with_motion and body.inverse_mass > 0.0:
        path = Path(body.x, body.y, body.vx, body.vy, body.ax, body.ay)
        piece = log_piece(space.state, body.t, body.id, path, body.alive != 0)
        piece.angle, piece.spin, piece.radius = body.angle, body.spin, body.outer_radius


@kernel
def redirect(space: Space, body: Body, is_solved: bool = False) -> None:
    """Follow up a change of path within a tick, which `is_solved` with its lasting contacts."""
    run = space.run[0]
    launch(space, body)
    if body.role:
        revise_at(space, row_of(space, body), run.now)
    index = int(body.first_shape)
    while index != NONE:
        shape, sweep = space.shapes[index], space.sweeps[index]
        set_pace(body, shape, sweep, run.end - run.now)
        sweep.jolted = sweep.jolted if is_solved else run.now
        replan_at(run, space.jobs, shape, index, run.now)
        index = int(shape.next_shape)


@inlined
def turning(body: Body, horizon: float) -> float:
    """The most radians a second at which a posed body turns within the horizon."""
    return abs(body.w) + abs(body.spin_up) * RADIANS_PER_DEGREE * horizon


@inlined
def set_pace(body: Body, shape: Shape, sweep: Sweep, horizon: float) -> None:
    """Bound the velocities of a posed body's shape in the rest of the tick."""
    half = 0.5 * horizon
    sweep.vx, sweep.vy = velocity(body.pvx, body.ax, half), velocity(body.pvy, body.ay, half)
    bend = (abs(body.ax) + abs(body.ay)) * half
    sweep.stray = (0.25 * bend + turning(body, half) * shape.reach) * horizon
    # An octagon round the circle of speed, which needs no root.
    across, down = abs(sweep.vx), abs(sweep.vy)
    speed = max(across, down) + 0.4143 * min(across, down)
    shape.pace = speed + bend + turning(body, horizon) * shape.reach


@inlined
def slip_speed(a: Body, reach: float, b: Body) -> float:
    """No point within reach of a's centre is faster than this, as seen from b. Both are posed."""
    vx, vy = a.pvx - b.pvx + b.w * (a.py - b.py), a.pvy - b.pvy - b.w * (a.px - b.px)
    return length(vx, vy) + abs(a.w - b.w) * reach


@inlined
def closing(space: Space, near: Proximity, horizon: float) -> float:
    """A bound on how far a pair's gap can close in the rest of this tick."""
    a, b = space.sweeps[near.a], space.sweeps[near.b]
    vx, vy = a.vx - b.vx, a.vy - b.vy
    any_side = (near.nx * near.nx + near.ny * near.ny < 0.5) * (abs(vx) + abs(vy))
    return max((vx * near.nx + vy * near.ny) + any_side, 0.0) * horizon + (a.stray + b.stray)


@kernel
def log(space: Space, kind: int, body: Body, other: int) -> None:
    """An event at the centre of a body that is posed now."""
    log_event(space.state, space.run[0].now, kind, body.id, other, body.px, body.py)
