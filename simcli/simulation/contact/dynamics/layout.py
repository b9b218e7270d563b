"""What the contact solver iterates over, and what an impact is worked out on."""

from enum import IntEnum
from typing import Annotated

from simcli.jit.lanes import Floats, Indices, quad
from simcli.jit.rows import Int32, Row, Rows


class SolverBody(Row):
    """The body of the same row, while the impulses of a tick are worked out."""

    vx: float
    vy: float
    w: float
    inverse_mass: float
    dx: float
    """How far it has come in this tick."""
    dy: float
    turn: float
    inverse_inertia: float
    gain_x: float
    """A change of velocity that is being summed up. Before the substeps, that of each of them."""
    gain_y: float
    gain_w: float
    tally: float
    """A number of its island's that is being summed up or handed out."""
    last_vx: float
    """In the substep before."""
    last_vy: float
    last_w: float
    last_inverse_mass: float


class StartPose(Row):
    """An enlisted body at the start of a tick: a copy, since these lie closer together."""

    x: float
    y: float
    cos: float
    sin: float
    vx: float
    vy: float
    w: float
    padding: float


PLACE = quad(StartPose, "x", "y", "cos", "sin")
SPEED = quad(StartPose, "vx", "vy", "w", "padding")
VELOCITY = quad(SolverBody, "vx", "vy", "w", "inverse_mass")
TRAVEL = quad(SolverBody, "dx", "dy", "turn", "inverse_inertia")
LAST = quad(SolverBody, "last_vx", "last_vy", "last_w", "last_inverse_mass")
GAIN = quad(SolverBody, "gain_x", "gain_y", "gain_w", "tally")


class Form(IntEnum):
    """What all the pairs of a constraint are."""

    CENTRAL = 0
    """Two circles. The normal joins their centres, so `an`, `bn`, `twist` and `sway` are 0."""
    ONE_POINT = 1
    TWO_POINTS = 2


class Constraint(Row):
    """Held pairs side by side, one in each lane. No two lanes share a free body.

    This and its points hold just what every substep reads, so that they stream through the cache.
    """

    a: Indices
    b: Indices
    """Bodies. An empty lane joins body 0, which nothing can move, to itself."""
    friction: Floats
    form: Int32
    points: Int32
    first_point: Int32
    occupied: Int32
    """A bit for each lane."""
    fresh: Int32
    """Likewise: the lanes that have yet to be measured."""
    next_open: Int32
    """The next constraint of its strip and form with a lane to spare."""
    strip: Int32
    next_in_strip: Int32
    pair: Indices


class Strip(Row):
    """The constraints and the held bodies of one strip of the scene."""

    first: Int32
    last: Int32
    """Of its constraints."""
    first_open: Annotated[Rows[Int32], 3]
    """For each Form, of those with a lane to spare."""
    held: Int32
    first_body: Int32
    stop_body: Int32
    """Where its held bodies are enlisted in this tick."""


class Limits(Row):
    """When the pairs of the constraint of the same row go back to the narrow phase. Two circles
    need no more than this of a manifold."""

    widest_gap: Floats
    fastest_approach: Floats
    deepest_gap: Floats
    sharpest_curve: Floats
    allowance: Floats
    """How far the anchors may drift across the normal."""
    open_gap: Floats
    """A point that is further open takes no part."""
    radii: Floats
    """The distance between the anchors at which the surfaces touch."""


class Manifold(Row):
    """How the points of the constraint of the same row follow from its bodies' poses."""

    on_b: Floats
    """1 if the normal is fixed to b, and 0 if to a."""
    is_round: Floats
    """1 if it follows the line between the anchors instead."""
    own_nx: Floats
    own_ny: Floats
    """In the frame of the body to which it is fixed."""
    radius_a: Floats
    radius_b: Floats
    """How far each surface lies from its anchors."""
    lever: Floats
    """How much of its `allowance` a turn of one radian uses up."""

    belt: Floats
    resistance: Floats
    """To rolling: the most torque for each unit of normal force."""
    torque: Floats
    late_torque: Floats
    """Angular impulses on b. This and the last three are read only in a scene that has such."""


class ConstraintPoint(Row):
    """One contact point of each lane of a constraint. The names are those of a ContactPoint."""

    nx: Floats
    ny: Floats
    at: Floats
    bt: Floats
    gap: Floats
    curve: Floats
    normal_mass: Floats
    tangent_mass: Floats
    normal_impulse: Floats
    tangent_impulse: Floats
    """In one substep."""
    late_normal: Floats
    late_tangent: Floats
    """What is left to act at the start of the next tick."""
    total: Floats
    """The normal impulse of the whole tick."""
    an: Floats
    bn: Floats
    twist: Floats
    sway: Floats
    """The rate at which turning alone changes the slip."""


class Anchors(Row):
    """For the constraint point of the same row: a point of each body, in its own frame."""

    ax: Floats
    ay: Floats
    bx: Floats
    by: Floats


class Party(Row):
    """One of the two bodies in an impact."""

    vx: float
    vy: float
    w: float
    xx: float
    """The inverse mass is a matrix, since guides may leave a body only one way to go."""
    xy: float
    yy: float
    inverse_inertia: float


class ShockContact(Row):
    """A lasting pair that a blow has reached. Contact n has the points 2n and 2n + 1."""

    pair: Int32
    points: Int32
    """NONE until it is measured."""
    restitution: float
    slow: float
    """A slower approach is left to the substeps."""
