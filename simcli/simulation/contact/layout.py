"""The contact solver's tables. A normal points from a pair's `a`, always a body, to its `b`."""

from enum import IntEnum
from typing import NamedTuple

from simcli.numerics.jit import Table
from simcli.records.layout import fields

NONE = -1
"""The end of a linked list."""

SIDES = 4
"""The first parts are the world's sides; the rest of the scenery follows, then the bodies."""

SLOP = 0.005
"""Surfaces within this share of the smaller body's girth of each other can press."""

SINK = 0.25
"""The share of the slop by which surfaces that touch may sink before they are looked at again."""

GIVE = 4.0
"""A lasting contact that would close by more than this many slops in a tick takes an impact."""


class Form(IntEnum):
    ROUND = 0
    HULL = 1
    """A convex polygon; an obstacle's edge is one with two vertices."""
    WALL = 2
    INSIDE = 3
    """One face of a ring. Its ends are separate parts."""
    OUTSIDE = 4
    SENSOR = 5
    EXIT = 6


class Bond(IntEnum):
    FREE = 0
    ADJACENT = 1
    """Touching, but nothing has pressed the two together: any approach is still an impact."""
    LASTING = 2
    WITHIN = 3
    """A body whose centre is in a sensor."""
    VOID = 4
    """One of the two has left the world."""


class Job(IntEnum):
    TICK = 0
    REPLAN = 1
    MEET = 2
    DRIVE = 3
    SPAWN = 4
    START = 5


class Order(IntEnum):
    """What a user's own logic can ask for between two advances."""

    NOTHING = 0
    SET_VELOCITY = 1
    ADD = 2
    REMOVE = 3


class Status(IntEnum):
    REACHED = 0
    BATCH_FULL = 1
    NEEDS_ROOM = 2
    CRUSHED = 3
    JAMMED = 4


PART = fields(
    floats="odometer pace due posed px py pvx pvy w radius reach inverse_mass inverse_inertia "
    "t x y vx vy ax ay angle spin spin_up stop left top right bottom margin "
    "girth slop restitution friction span born",
    integers="form alive awake supported resting calm strain slot first_pair mark "
    "id source traced last_struck first_vertex vertex_count "
    "bucket level next_in_cell previous_in_cell",
)
"""A body, a convex piece of an obstacle, a side of the world or a sensor.

Path: from time `t` it has the position, velocity and acceleration (x, y), (vx, vy), (ax, ay), and
likewise `angle`, `spin` and `spin_up` in degrees. Rolling friction halts it at `stop`.
Pose: (px, py), (pvx, pvy) and `w`, in radians a second, are the path at the time `posed`.
Size: `radius` is that of a round part; `reach` is how far a vertex lies from (x, y); `girth` is the
radius of a circle inside a body. A ring spans the directions whose cosine with the normal of its
one vertex is at least `span`.
Travel: no point of the surface is faster than `pace` in this tick, nor will it have gone further
than `odometer` by the tick's end. It stays in its box at least until that end or until `due`.
`source` is its row in the world's table of bodies, obstacles or sensors.
"""

VERTEX = fields(floats="x y nx ny own_x own_y own_nx own_ny")
"""A corner and the outward normal of the edge that starts there: as posed, and at angle 0."""

PAIR = fields(
    floats="safe_until due clearance slop girth quiet_until struck "
    "push0 grip0 late_push0 late_grip0 push1 grip1 late_push1 late_grip1",
    integers="a b bond next_a next_b points",
)
"""Two parts whose boxes overlap. They cannot meet before their odometers sum to `safe_until`, and
an impact before `quiet_until` continues the last touch. A pair that presses remembers the
impulses at its one or two `points`.
"""

CONTACT = fields(
    floats="nx ny an at bn bt normal_mass tangent_mass gap curve friction "
    "push grip late_push late_grip total x y rate",
    integers="a b pair",
)
"""A point at which a pair is close. `an` and `at` are a's lever arms for an impulse along the
normal and along the tangent (−ny, nx). `rate` and `curve` are the gap's first two derivatives if
neither part accelerates. `push` and `grip` are the normal and the friction impulse on b.
"""

MOVER = fields(
    floats="vx vy w inverse_mass inverse_inertia dx dy turn last_vx last_vy last_w",
    integers="part pressed",
)
"""A part while impulses are worked out: its velocity, and how far it has come in this tick."""

DRIVER = fields(floats="blocked_until blocked_way", integers="first_part part_count leg")
"""An obstacle's parts and its next leg. A paddle that pins a body may not go the `blocked_way`."""

JOB = fields(floats="t order", integers="kind subject")

LINK = fields(integers="row")

LEVELS = 48
"""Each level of the grid has cells twice as wide as the one before."""

STATE_OF_RUN = fields(
    floats="now end ticks tick_rate dt serial gx gy gravity rolling restitution friction "
    "width height touch precision cell crush_depth order_vx order_vy",
    integers="first_body parts pairs tidy_at jobs events pieces stamp top_level work may_sleep "
    "victim culprit order subject",
)
"""`end` is when the present tick ends. A gap under `precision` is closed, and one under `touch`
counts as closed at the start. `parts`, `pairs`, `jobs`, `events` and `pieces` count rows in use.
"""


class Space(NamedTuple):
    """Everything that the kernels work on."""

    run: Table
    parts: Table
    vertices: Table
    pairs: Table
    contacts: Table
    movers: Table
    jobs: Table
    buckets: Table
    """The first part in each bucket of the grid."""
    levels: Table
    """How many parts each level of the grid holds."""
    island: Table
    events: Table
    motion: Table
    drivers: Table
    bodies: Table
    """This and the rest are the world's own tables."""
    obstacles: Table
    waypoints: Table
    sensors: Table
