"""Where shapes are and may go, and their pairs."""

from enum import IntEnum
from typing import Annotated

from simcli.jit.rows import Int32, Int64, Row, Rows


class ContactState(IntEnum):
    FREE = 0
    ADJACENT = 1
    """Touching, but nothing has pressed the two together: any approach is still an impact."""
    LASTING = 2
    WITHIN = 3
    """A body whose centre is in a sensor."""
    VOID = 4
    """One of the two has left the world."""


class Proxy(Row):
    """The box of the shape in the same row, and its place in the grid. It fills one cache line."""

    left: float
    top: float
    right: float
    bottom: float
    mark: Int64
    next_in_cell: Int32
    previous_in_cell: Int32
    bucket: Int32
    level: Int32
    padding: Int64


class Sweep(Row):
    """How the shape in the same row moves in the rest of the tick: all that its neighbours ask."""

    vx: float
    vy: float
    """Its mean velocity."""
    stray: float
    """No point of its surface will stray further from a course at that velocity."""
    jolted: float
    """When its path was last changed with no regard to its lasting contacts."""


class Proximity(Row):
    """The part of the pair in the same row that is read in every tick."""

    clearance: float
    """Their gap will be at least this at the tick's end. A lasting one is taken to have `play`."""
    play: float
    """How far a lasting contact may move in a tick without a search for impacts. It is ∞ for a void
    pair, and −∞ for all others."""
    nx: float
    ny: float
    """The axis along which that gap lies, or (0, 0) if it may close from any side."""
    a: Int32
    b: Int32


class Pair(Row):
    """Two shapes whose boxes overlap. A normal points from `a`, which is free, to `b`."""

    row: Int32
    a: Int32
    b: Int32
    body_a: Int32
    body_b: Int32
    state: Int32
    lane: Int32
    """Counted through all constraints; NONE unless it is held and awake."""
    next_queued: Int32
    face: Int32
    """The vertex whose edge parted two polygons best."""
    mark: Int64
    face_gap: float
    due: float
    slop: float
    give: float
    leeway: float
    """The two add up to the speed at which a lasting contact yields."""
    inner_radius: float
    quiet_until: float
    """An impact before then continues the last touch."""
    struck: float
    grip: float
    """The share of its friction that a press has left it."""
    sunk: float
    """How deep its points lay when last seen."""
    normal_impulse: Annotated[Rows[float], 2]
    """This and the rest are kept here while a held pair has no lane."""
    tangent_impulse: Annotated[Rows[float], 2]
    late_normal: Annotated[Rows[float], 2]
    late_tangent: Annotated[Rows[float], 2]
    arm: Annotated[Rows[float], 2]
