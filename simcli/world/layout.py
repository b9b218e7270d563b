"""The rows of a world's tables. Angles are in degrees, clockwise on screen.

Polygons are wound so that their shoelace area is positive: an edge (dx, dy) has the outward
normal (dy, −dx).
"""

import math
from enum import IntEnum

from simcli.numerics.jit import inlined
from simcli.records.layout import fields

UNSET = math.inf
"""The restitution or friction of an object that leaves it to the other party or the world."""

TOUCH = 1e-9
"""Surfaces within this share of the world's longer side of each other are touching."""

GRAZE = 1e-7
"""An approach under this share of the relative speed is no impact."""

SPAWN_RETRY = 0.01
"""Seconds after which a spawn whose place is taken tries again."""


class Shape(IntEnum):
    CIRCLE = 0
    POLYGON = 1
    """Rects too."""
    CHAIN = 2
    RING = 3


class Curve(IntEnum):
    EDGE = 0
    DISC = 1
    ARC = 2


class Side(IntEnum):
    LEFT = 0
    RIGHT = 1
    TOP = 2
    BOTTOM = 3


class Action(IntEnum):
    COUNT = 0
    REMOVE = 1
    RESPAWN = 2


BODY = fields(
    floats="x y vx vy angle spin radius mass inertia restitution friction due",
    integers="id emitter first_vertex vertex_count",
)
"""A body as it starts. (x, y) is its mass centre. A ball has no vertices; a polygon's lie in
`body_vertices`, relative to the mass centre at angle 0, and its `radius` is that of the circle
about the mass centre that holds them. `emitter` is an id, or NOBODY for a body that is there at
t = 0. An emitter's members are consecutive, and each is `due` at its own time.
"""

OBSTACLE = fields(
    floats="x y radius restitution friction spin max_speed low high interval",
    integers="id shape first_vertex vertex_count first_piece piece_count "
    "first_waypoint waypoint_count loop target axis",
)
"""(x, y) is the pivot at its declared place: `position`, a polygon's centroid or the middle of a
chain's bounding box. `radius` is that of the circle about the pivot that holds the shape. Vertices
(in `obstacle_vertices`) and pieces are in world coordinates at that place.

A paddle has the row of a body as its `target` (otherwise NOBODY), and keeps its pivot between
`low` and `high` (infinite if not given) on `axis` (0 for x, 1 for y).
"""

PIECE = fields(floats="x y radius x0 y0 x1 y1 start sweep", integers="obstacle curve solid")
"""A part of the outline of the obstacle in row `obstacle`; an obstacle's pieces are in order.

An EDGE runs from (x0, y0) to (x1, y1), and is never of zero length. If `solid`, it is a polygon's
and only its outward side can be met. A DISC has (x, y) and `radius`. So has an ARC, which runs
clockwise from the angle `start`, at (x0, y0), through `sweep` degrees to (x1, y1); a ring with no
gap has a sweep of 360.
"""

WAYPOINT = fields(floats="t dx dy")
"""An obstacle's offset from its place. Its first waypoint is (0, 0) at t = 0, as a file's offset
at that time is made part of the place. Times rise strictly, and a `loop` ends at (0, 0). An
obstacle that never moves has none, and the copies of a `repeat` share theirs.
"""

SENSOR = fields(floats="x y radius half_width half_height cos sin", integers="id shape action")
"""A CIRCLE with `radius`, or a POLYGON: a rect whose own x axis points along (cos, sin)."""


@inlined
def combined(first: float, second: float, default: float) -> float:
    """A pair's restitution or friction: the lower that either sets, or else the world's."""
    lower = min(first, second)
    return default if lower == UNSET else lower
