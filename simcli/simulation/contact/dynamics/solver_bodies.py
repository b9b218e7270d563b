"""A body's way into the contact solver, and the path with which it comes out."""

from typing import TypeAlias

from simcli.jit.marks import inlined, outlined
from simcli.jit.rows import Int32, Rows
from simcli.numerics.trig import DEGREES_PER_RADIAN, RADIANS_PER_DEGREE
from simcli.simulation.contact.dynamics.layout import SolverBody, Strip
from simcli.simulation.contact.layout import Body, ContactRun, Space
from simcli.simulation.contact.paths import launch, pose, rebase
from simcli.simulation.contact.tuning import SUBSTEPS

_Bend: TypeAlias = tuple[float, float, float]
"""An acceleration in x, in y and in angle."""

_LANDING_TICKS = 8
"""A ball that the exact solver hands over at rest is in a tiny hop, and has landed by then."""


@inlined
def late_time(run: ContactRun) -> float:
    """From the middle of a tick to the middle of its last substep."""
    return run.dt * (0.5 * (SUBSTEPS - 1) / SUBSTEPS)


@inlined
def last_age(run: ContactRun) -> float:
    """From the start of a tick to there."""
    return (SUBSTEPS - 0.5) * (run.dt / SUBSTEPS)


@outlined
def enlist_held(space: Space) -> None:
    """List the bodies that have lanes, strip by strip, and after them all the others."""
    run = space.run[0]
    for strip in space.strips[: run.strips]:
        strip.first_body = strip.stop_body = run.enlisted
        run.enlisted += strip.held
    loose = int(run.enlisted)
    for row in range(run.bodies):
        if space.homes[row]:
            strip = space.strips[space.homes[row] - 1]
            space.enlisted[strip.stop_body] = row
            strip.stop_body += 1
        else:
            space.enlisted[loose] = row
            loose += 1


@inlined
def bodies_of(space: Space, strip: Strip) -> Rows[Int32]:
    return space.enlisted[strip.first_body : strip.stop_body]


@outlined
def load_bodies(space: Space, strip: Strip) -> None:
    for row in bodies_of(space, strip):
        _load_body(space, row)


@inlined
def _load_body(space: Space, row: int) -> None:
    run, body, solved = space.run[0], space.bodies[row], space.solver_bodies[row]
    body.enlisted, body.lands = 1, 0
    pose(body, run.now)
    start = space.poses[row]
    # One by one: a wide load would have to wait for the narrow stores of `pose`.
    start.x = body.px
    start.y = body.py
    start.cos = body.cos
    start.sin = body.sin
    start.vx = solved.vx = body.pvx
    start.vy = solved.vy = body.pvy
    start.w = solved.w = body.w
    solved.inverse_mass, solved.inverse_inertia = body.inverse_mass, body.inverse_inertia
    solved.dx = solved.dy = solved.turn = 0.0
    solved.gain_x = solved.gain_y = solved.gain_w = solved.tally = 0.0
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
    """A parabola that ends where the substeps did.

    Each half of the tick tells how far contacts bend it from a free fall. A steady force shows in
    both, and a jolt in one, so the lesser counts: this is the minmod limiter (Roe, "Characteristic-
    Based Schemes for the Euler Equations", 1986). Two bodies that press on each other get nearly
    the same share, so their energy does not swing within the tick.
    """
    vx, vy, w = solved.dx * run.tick_rate, solved.dy * run.tick_rate, solved.turn * run.tick_rate
    per_early, per_late = 2.0 * run.tick_rate, run.tick_rate * (2.0 * SUBSTEPS / (SUBSTEPS - 1))
    early = (
        (vx - body.vx) * per_early - run.gx,
        (vy - body.vy) * per_early - run.gy,
        (w - body.w) * per_early,
    )
    late = (
        (solved.vx - vx) * per_late - run.gx,
        (solved.vy - vy) * per_late - run.gy,
        (solved.w - w) * per_late,
    )
    if run.now == run.origin and run.gravity > 0.0:
        # The first tick sets out at the declared velocity.
        body.ax, body.ay = run.gx + early[0], run.gy + early[1]
        body.spin_up = early[2] * DEGREES_PER_RADIAN
        return
    agreed, whole = _dot(body, early, late), _dot(body, late, late)
    share = 1.0 if agreed >= whole else max(agreed / whole, 0.0)
    if run.gravity == 0.0:
        share = 0.0  # Straight paths keep both momenta to the bit at every instant.
    body.ax, body.ay = run.gx + share * late[0], run.gy + share * late[1]
    body.spin_up = share * late[2] * DEGREES_PER_RADIAN
    body.vx, body.vy = vx - 0.5 * run.dt * body.ax, vy - 0.5 * run.dt * body.ay
    body.spin = w * DEGREES_PER_RADIAN - 0.5 * run.dt * body.spin_up


@inlined
def _dot(body: Body, one: _Bend, other: _Bend) -> float:
    """In proportion to the metric of kinetic energy."""
    linear = one[0] * other[0] + one[1] * other[1]
    return linear * body.inverse_inertia + one[2] * other[2] * body.inverse_mass
