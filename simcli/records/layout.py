"""The rows that solvers and the sonar write. Angles are in degrees, clockwise on screen."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from simcli.numerics.jit import Row, Table, inlined

NOBODY = -1
"""The id where an event has no second party."""
FIRST_WAVE = -2
"""Waves are not objects: wave n has the id FIRST_WAVE − n."""


def fields(integers: str = "", floats: str = "") -> np.dtype[np.void]:
    """A row type: the named float64 fields, then the named int32 fields."""
    named = [(name, "<f8") for name in floats.split()]
    return np.dtype(named + [(name, "<i4") for name in integers.split()], align=True)


class Kind(IntEnum):
    """The log calls each kind by its name in lower case. The numbers enter the digest."""

    COLLISION = 0
    SPAWN = 1
    REST = 2
    EXIT = 3
    ENTER = 4
    LEAVE = 5
    REMOVE = 6
    PING = 7
    WAVE_HIT = 8
    ECHO = 9
    HEARD = 10
    RAY_HIT = 11


EVENT = fields(
    floats="t x y nx ny speed impulse vax vay vbx vby distance direction",
    integers="kind a b origin",
)
"""`a`, `b` and `origin` are ids. `distance` is the log's `radius` or `range`, and `origin` its
`parent` or `source`. A float that the kind does not use is 0. These bytes are the digest's input.
"""

MOTION = fields(floats="t x y vx vy ax ay angle spin", integers="id present")
"""A piece of the path of a body or a moving obstacle. It holds from `t` until the next piece with
the same id; `present` = 0 ends the path. (x, y) is a body's centre or an obstacle's pivot, and an
obstacle's angle is how far it has turned since t = 0.
"""

STATE = fields(floats="x y vx vy angle spin", integers="index id")
"""A body or an obstacle at one time. `index` is its row in the world's table."""

ARC = fields(floats="x y radius start sweep strength", integers="role owner")
"""A curved mark of the sonar, clockwise from `start` through `sweep` (360 for a whole ring)."""

LINE = fields(floats="x0 y0 x1 y1 strength", integers="role owner")
"""A straight mark of the sonar; a blip has no length."""


class Role(IntEnum):
    """What a mark shows. Its `owner` is the wave, the scanner or the glowing obstacle."""

    WAVE = 0
    GLOW = 1
    BEAM = 2
    BLIP = 3


class Batch(NamedTuple):
    """A bounded stretch of a run. Its tables are the receiver's to keep, and in time order."""

    events: Table
    motion: Table
    until: float
    """Nothing at or before this time is still to come. A batch that filled up within one instant
    ends with part of that instant, and `until` is then just before it."""


@inlined
def write_event(event: Row, t: float, kind: int, a: int, b: int, x: float, y: float) -> None:
    """Fill a row with the fields that every kind has, and clear the others."""
    event.t, event.kind, event.a, event.b, event.origin = t, kind, a, b, NOBODY
    event.x, event.y = x, y
    event.nx = event.ny = event.speed = event.impulse = event.distance = event.direction = 0.0
    event.vax = event.vay = event.vbx = event.vby = 0.0
