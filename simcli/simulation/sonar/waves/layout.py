"""The waves' rows, and the room in which one wave is followed."""

from typing import NamedTuple

from simcli.jit.marks import inlined
from simcli.jit.rows import Int32, Int64, Row, Rows
from simcli.numerics.heap import Entry


class Block(Row):
    first: Int64
    count: Int64
    room: Int64


class WaveRow(Row):
    """A ring that had `radius` and `strength` when it was `born`."""

    x: float
    y: float
    radius: float
    born: float
    first_tick: float
    strength: float
    pinged: float
    """The time of the ping from which it descends."""
    end: float
    latest: float
    """The time of its last arrival."""
    visits: Block
    """The ids of the targets that it is done with, in rising order."""
    silhouettes: Block
    sectors: Block
    """Its horizon."""
    tidied: Int64
    """How many sectors that had when it was last tidied."""
    number: Int32
    source: Int32
    """The id of the target that it spares."""
    is_echo: Int32
    alive: Int32
    arrivals: Int32
    next_free: Int32


class Silhouette(Row):
    """A target as it stood when a wave hit it at `t`, kept `until` the ring has passed over it."""

    t: float
    until: float
    inner: float
    """The radius from which it stands in the ring's way."""
    x: float
    y: float
    cos: float
    sin: float
    scale: float
    """Those five are its Pose, as seen from the wave."""
    target: Int32
    removed: Int32
    """It is an obstacle that has been taken away since the wave last looked ahead."""


class Sector(Row):
    """A fan of directions from a wave's centre, and the Surface that ends them."""

    start: float
    end: float
    x: float
    y: float
    measure: float
    far: float
    """The surface is at most this far away."""
    face: Int64


class Candidate(Row):
    """A wave's arrival at the target in a `row`."""

    t: float
    distance: float
    x: float
    y: float
    first_turn: float
    last_turn: float
    """The directions in which the target can be during the look ahead."""
    row: Int32
    stale: Int32
    """A shadow has been cast in those directions since it was solved."""


class WaveTables(NamedTuple):
    slots: Rows[WaveRow]
    visits: Rows[Int32]
    silhouettes: Rows[Silhouette]
    sectors: Rows[Sector]


class Scratch(NamedTuple):
    candidates: Rows[Candidate]
    steps: Rows[Entry]
    """A heap of the next step at which to look at each piece of one target."""
    cuts: Rows[float]
    parts: Rows[Sector]
    draft: Rows[Sector]


@inlined
def rows_of(block: Block) -> slice:
    return slice(block.first, block.first + block.count)
