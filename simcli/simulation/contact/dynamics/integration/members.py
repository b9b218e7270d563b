"""From the bodies' paths to a mechanism's members, and back."""

from simcli.geometry.distance import length
from simcli.jit.marks import inlined, kernel
from simcli.jit.rows import Rows
from simcli.numerics.trig import DEGREES_PER_RADIAN, RADIANS_PER_DEGREE, cos_sin
from simcli.simulation.contact.dynamics.integration.layout import Course, Member
from simcli.simulation.contact.layout import Body, ContactRun, Space
from simcli.simulation.contact.paths import angle_at, pose, rebase

_STILL = 1e-6
"""As a share of what gravity gives in a second. A pendulum may be far slower than a heap that is
settling, and yet be about to fall."""


@kernel
def load(space: Space, members: Rows[Member], share: float) -> None:
    """With this share of what each is owed, unless that stands against its contacts' impulses."""
    now = space.run[0].now
    for member in members:
        body, course = space.bodies[member.body], space.courses[member.body]
        pose(body, now)
        owed = 0.0 if body.enlisted else share
        degrees = angle_at(body, now)
        member.x, member.y, member.angle = body.px, body.py, degrees * RADIANS_PER_DEGREE
        member.vx = member.begun_vx = member.first_vx = body.pvx + owed * course.owed_x
        member.vy = member.begun_vy = member.first_vy = body.pvy + owed * course.owed_y
        member.w = member.begun_w = member.first_w = body.w + owed * course.owed_w
        member.inverse_mass, member.inverse_inertia = body.inverse_mass, body.inverse_inertia
        member.dx = member.dy = member.turn = 0.0
        member.trial_x = member.trial_y = member.trial_turn = 0.0
        cos, sin = cos_sin(degrees) if member.has_arms and degrees != 0.0 else (1.0, 0.0)
        member.cos = member.first_cos = cos
        member.sin = member.first_sin = sin


@inlined
def true_velocity(member: Member) -> tuple[float, float, float]:
    """Between a drift and its closing kick, velocities are half a step behind the places."""
    return (
        2.0 * member.vx - member.begun_vx,
        2.0 * member.vy - member.begun_vy,
        2.0 * member.w - member.begun_w,
    )


@inlined
def fit_path(run: ContactRun, body: Body, course: Course, member: Member, span: float) -> None:
    """Give a body the parabola from now to where its member has come in this span."""
    rebase(body, run.now)
    per_span = 1.0 / span
    if member.dx == 0.0 and member.dy == 0.0 and member.vx == 0.0 and member.vy == 0.0:
        member.first_vx = member.first_vy = 0.0  # Friction holds it, and rounding must not stir it.
    gain_x, gain_y = member.vx - member.first_vx, member.vy - member.first_vy
    gain_w = member.w - member.first_w
    body.vx, body.vy = member.dx * per_span - 0.5 * gain_x, member.dy * per_span - 0.5 * gain_y
    body.ax, body.ay = gain_x * per_span, gain_y * per_span
    w = member.turn * per_span - 0.5 * gain_w
    body.spin, body.spin_up = w * DEGREES_PER_RADIAN, gain_w * per_span * DEGREES_PER_RADIAN
    course.owed_x, course.owed_y = member.first_vx - body.vx, member.first_vy - body.vy
    course.owed_w, course.since, course.span = member.first_w - w, run.now, span
    body.supported = 0
    still = _STILL * run.gravity
    if not course.touches and (
        length(member.vx, member.vy) > still or length(body.ax, body.ay) > 10.0 * still
    ):
        body.calm = 0
