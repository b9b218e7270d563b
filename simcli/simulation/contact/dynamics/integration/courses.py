"""What the rest of the contact solver does to the course of a body that is integrated."""

from simcli.jit.marks import inlined, kernel
from simcli.numerics.trig import DEGREES_PER_RADIAN
from simcli.records.layout import BodyState
from simcli.simulation.contact.broadphase.layout import Pair
from simcli.simulation.contact.dynamics.integration.layout import Course, Treatment
from simcli.simulation.contact.jobs import schedule
from simcli.simulation.contact.layout import SIDES, Body, JobKind, Space


@inlined
def row_of(space: Space, body: Body) -> int:
    """Of a free body or an obstacle."""
    return int(space.rows[body.source] if body.inverse_mass > 0.0 else SIDES + body.source)


@inlined
def is_jointed(space: Space, pair: Pair) -> bool:
    """Whether joints take part in its impacts."""
    a, b = space.bodies[pair.body_a], space.bodies[pair.body_b]
    return a.role == Treatment.JOINTED or (b.role == Treatment.JOINTED and b.inverse_mass > 0.0)


@kernel
def revise_at(space: Space, row: int, t: float) -> None:
    course = space.courses[row]
    if course.due != t:
        course.due = t
        schedule(space.run[0], space.jobs, t, JobKind.REVISE.value, row)


@kernel
def add_owed(course: Course, seen: BodyState, t: float) -> None:
    """Turn a path's velocity into that of the cubic through both integrated ends (Hermite's)."""
    if course.span > 0.0:
        s = min(max((t - course.since) / course.span, 0.0), 1.0)
        share = 1.0 - 6.0 * s * (1.0 - s)
        seen.vx, seen.vy = seen.vx + share * course.owed_x, seen.vy + share * course.owed_y
        seen.spin += share * course.owed_w * DEGREES_PER_RADIAN


@inlined
def forgive(course: Course) -> None:
    """A command has written the true velocity into the path."""
    if course.span > 0.0:
        course.owed_x = course.owed_y = course.owed_w = course.span = 0.0


@inlined
def begin_afresh(course: Course) -> None:
    """For a body that has appeared, or jumped."""
    course.owed_x = course.owed_y = course.owed_w = course.span = course.step = 0.0
    course.pull_x = course.pull_y = 0.0
    course.touches = course.is_pulled = 0
