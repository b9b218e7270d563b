"""The sonar's rows, and the bundles of tables that its kernels pass around.

A target's row changes as bodies come and go, so whatever outlasts a look ahead holds its id.
"""

from enum import IntEnum
from typing import NamedTuple

from simcli.jit.marks import inlined
from simcli.jit.rows import Int32, Int64, Row, Rows
from simcli.numerics.heap import Entry
from simcli.world.layout import PieceRow

MOST_WAVES = 50_000
"""A run ends when more waves than this would be alive at once."""


class Absorb(IntEnum):
    WAVE = 0
    SHADOW = 1
    NONE = 2


class Echo(IntEnum):
    CENTER = 0
    CONTACT = 1
    NONE = 2


class TaskKind(IntEnum):
    """Tasks of one instant are done in this order."""

    PING = 0
    ECHO = 1
    LAUNCH = 2
    """A wave's first look ahead."""
    ARRIVAL = 3
    """A wave reaches a target or a receiver."""
    RAY = 4
    END = 5
    LOOK = 6
    """A wave has been followed up to this time, and looks further ahead."""


class Halt(IntEnum):
    """Why the loop returned."""

    DONE = 0
    PAUSED = 1
    TOO_MANY_WAVES = 2
    NEEDS_QUEUE = 3
    NEEDS_SLOTS = 4
    NEEDS_ARENA = 5
    NEEDS_DRAFT = 6


class Medium(Row):
    """How waves travel, and the tolerances with which they are followed."""

    speed: float
    lifetime: float
    start_radius: float
    gain: float
    tick: float
    tick_scale: float
    """A tick lasts `tick` / `tick_scale` seconds: 0 for exact waves."""
    stride: float
    """What a ring grows in a tick."""
    extent: float
    touch: float
    """Lengths that differ by less are equal."""
    margin: float
    """The far larger slack of every shortcut."""
    look_ahead: float
    afterglow: float
    cell: float
    """The length of a GlowCell."""
    absorb: Int32
    echo: Int32
    hits_bodies: Int32


class Arena(Row):
    """The use of a table in which each wave has a Block."""

    used: Int64
    wanted: Int64
    """The rows of a block for which there was no room."""


class Block(Row):
    first: Int64
    count: Int64
    room: Int64


class Usage(Row):
    """How much of each table is in use."""

    work: float
    """Since the last batch."""
    rays_cast: Int64
    visits: Arena
    silhouettes: Arena
    sectors: Arena
    tasks: Int64
    events: Int64
    waves_made: Int64
    live: Int64
    slots: Int64
    free_slot: Int64
    """Heads a chain of vacated slots."""


class TargetRow(Row):
    """An obstacle, a receiver or a body."""

    reach: float
    """How far its outline is from its pivot, at most."""
    echoed: float
    """With a tick, when its latest echo starts."""
    needed: float
    """Until this time an echo or a Silhouette refers to it, even if it has gone."""
    id: Int32
    listens: Int32
    moves: Int32
    """If so, its pieces are relative to its pivot. Otherwise they are in world coordinates."""
    is_disc: Int32
    first_piece: Int32
    piece_count: Int32
    first_leg: Int32
    leg_count: Int32
    first_cell: Int32
    cell_count: Int32


class BoundingCircle(Row):
    """A circle that holds a target throughout the stretch being run. `x` is NaN if it is absent."""

    x: float
    y: float
    radius: float


class BoundingBox(Row):
    left: float
    right: float
    top: float
    bottom: float


class Leg(Row):
    """A piece of motion, which holds from `t` until just before `end`."""

    t: float
    end: float
    x: float
    y: float
    vx: float
    vy: float
    ax: float
    ay: float
    angle: float
    spin: float
    scale: float
    """Of the target's reach and radii. A ball is a unit circle, scaled; all else has 1."""
    id: Int32
    present: Int32


class GlowCell(Row):
    """A short part of an outline that can glow: its middle, and the time at which it goes dark."""

    x: float
    y: float
    dark: float
    begin: float
    end: float
    """How far along its `piece` it lies, from 0 to 1."""
    piece: Int32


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


class SonarTask(Entry):
    x: float
    y: float
    radius: float
    strength: float
    pinged: float
    kind: Int32
    owner: Int32
    """A row of pings or scanners, or a wave's slot; for an ECHO, the parent's number."""
    target: Int32
    """An id."""


class PingRow(Row):
    """Its n-th wave starts at (`start` + n × `step`) / `scale`."""

    x: float
    y: float
    start: float
    step: float
    scale: float
    count: float
    id: Int32
    source: Int32
    """The id of the target at which its waves start, or NOBODY."""


class ScannerRow(Row):
    """Its n-th cast is at n × `step` / `scale`."""

    x: float
    y: float
    direction: float
    spread: float
    range: float
    spin: float
    step: float
    scale: float
    beams: float
    id: Int32


class RayRow(Row):
    """Where a ray ended."""

    t: float
    x: float
    y: float
    scanner: Int32
    hit: Int32


class SpatialIndex(NamedTuple):
    boxes: Rows[BoundingBox]
    rows: Rows[Int32]
    """The target of each leaf."""
    found: Rows[Int32]
    """Room for one query."""


class Targets(NamedTuple):
    """Obstacles and receivers by rising id, and then bodies likewise. Ties go by that order."""

    rows: Rows[TargetRow]
    bounds: Rows[BoundingCircle]
    pieces: Rows[PieceRow]
    legs: Rows[Leg]
    cells: Rows[GlowCell]
    tree: SpatialIndex
    first_body: int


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


class Sources(NamedTuple):
    pings: Rows[PingRow]
    scanners: Rows[ScannerRow]
    rays: Rows[RayRow]
    """The latest rays, in a ring."""


@inlined
def pieces_of(target: TargetRow) -> slice:
    return slice(target.first_piece, target.first_piece + target.piece_count)


@inlined
def cells_of(target: TargetRow) -> slice:
    return slice(target.first_cell, target.first_cell + target.cell_count)


@inlined
def rows_of(block: Block) -> slice:
    return slice(block.first, block.first + block.count)
