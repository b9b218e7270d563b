"""The rows of the sonar's loop: its medium, its tasks and their sources."""

from enum import IntEnum
from typing import NamedTuple

from simcli.jit.rows import Int32, Int64, Row, Rows
from simcli.numerics.heap import Entry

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


class Sources(NamedTuple):
    pings: Rows[PingRow]
    scanners: Rows[ScannerRow]
    rays: Rows[RayRow]
    """The latest rays, in a ring."""
