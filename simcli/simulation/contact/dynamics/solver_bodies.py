"""A body's way into the contact solver, and the path with which it comes out."""

from simcli.geometry.distance import length
from simcli.jit.marks import inlined
from simcli.numerics.trig import DEGREES_PER_RADIAN, RADIANS_PER_DEGREE
from simcli.simulation.contact.dynamics.layout import SolverBody
from simcli.simulation.contact.layout import SUBSTEPS, Body, ContactRun, Space
from simcli.simulation.contact.paths import launch, pose, rebase

_LANDING_TICKS = 8
"""A ball that the exact solver hands over at rest is in a tiny hop, and has landed by then."""


@inlined
def late_time(run: ContactRun) -> float:
    """From the middle of a tick to the middle of its last substep."""
    return run.dt * (0.5 * (SUBSTEPS - 1) / SUBSTEPS)


@inlined
def enlist(space: Space, row: int) -> None:
    """Have a body take part in this tick's substeps."""
    run, body, solved = space.run[0], space.bodies[row], space.solver_bodies[row]
    if body.enlisted:
        return
    body.enlisted, body.lands, space.enlisted[run.enlisted] = 1, 0, row
    run.enlisted += 1
    pose(body, run.now)
    start = space.poses[row]
    start.x, start.y, start.cos, start.sin = body.px, body.py, body.cos, body.sin
    start.vx, start.vy, start.w = solved.vx, solved.vy, solved.w = body.pvx, body.pvy, body.w
    solved.inverse_mass, solved.inverse_inertia = body.inverse_mass, body.inverse_inertia
    solved.dx = solved.dy = solved.turn = solved.gain_x = solved.gain_y = solved.gain_w = 0.0
    if body.inverse_mass > 0.0 and run.gravity > 0.0 and not body.role:
        # Back to the middle of the last tick, then on by gravity's late share.
        solved.vx += run.gx * late_time(run) - 0.5 * run.dt * body.ax
        solved.vy += run.gy * late_time(run) - 0.5 * run.dt * body.ay
        solved.w -= 0.5 * run.dt * body.spin_up * RADIANS_PER_DEGREE
        h = run.dt * (1.0 / SUBSTEPS)
        solved.gain_x, solved.gain_y = run.gx * h, run.gy * h


@inlined
def take_path(space: Space, row: int) -> None:
    """Give a free body that is awake its path for this tick. One in flight keeps its own."""
    run, body = space.run[0], space.bodies[row]
    if body.supported and not body.role:
        rebase(body, run.now)
        if body.enlisted:
            follow(run, body, space.solver_bodies[row])
        else:
            body.ax, body.ay, body.spin_up, body.supported = run.gx, run.gy, 0.0, 0
        launch(space, body)
    flies = not body.enlisted and (run.gravity > 0.0 or body.vx != 0.0 or body.vy != 0.0)
    if flies and (run.origin == 0.0 or run.now > run.origin + _LANDING_TICKS * run.dt):
        body.resting = 0


@inlined
def follow(run: ContactRun, body: Body, solved: SolverBody) -> None:
    """A parabola that ends where the substeps did. It bends no more than gravity could bend it, so
    that the jolt of a moment is not drawn out over the tick."""
    vx, vy, w = solved.dx * run.tick_rate, solved.dy * run.tick_rate, solved.turn * run.tick_rate
    if run.now == run.origin and run.gravity > 0.0:
        # The first tick sets out at the declared velocity.
        per_half = 2.0 * run.tick_rate
        body.ax, body.ay = (vx - body.vx) * per_half, (vy - body.vy) * per_half
        body.spin_up = (w - body.w) * per_half * DEGREES_PER_RADIAN
        return
    per_late = run.tick_rate * (2.0 * SUBSTEPS / (SUBSTEPS - 1))
    ax, ay = (solved.vx - vx) * per_late, (solved.vy - vy) * per_late
    if ax * ax + ay * ay > run.gravity * run.gravity:
        share = run.gravity / length(ax, ay)
        ax, ay = ax * share, ay * share
    most = 2.0 * run.gravity / body.outer_radius
    body.spin_up = min(max((solved.w - w) * per_late, -most), most) * DEGREES_PER_RADIAN
    body.vx, body.vy, body.ax, body.ay = vx - 0.5 * run.dt * ax, vy - 0.5 * run.dt * ay, ax, ay
    body.spin = w * DEGREES_PER_RADIAN - 0.5 * run.dt * body.spin_up
