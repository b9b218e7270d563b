"""Shadows. A wave's horizon says, for every direction, which surface stops the ring there.

It is a table of Sector rows that go once round, with no rows while nothing has been hit. Within a
sector the surface only nears or only recedes. Directions are measured in quarter turns along a
diamond instead of a circle, which keeps their order and needs no trigonometry.
"""

import math

from simcli.jit.marks import inlined, kernel
from simcli.jit.rows import Rows
from simcli.simulation.sonar.geometry import (
    Face,
    Spot,
    Surface,
    depth,
    length,
    meetings,
    ring,
)
from simcli.simulation.sonar.waves.layout import Sector

FULL_TURN = 4.0
SLIVER = 1e-11
"""Nothing passes through a gap as narrow as this, which is what rounding leaves of a seam."""


@kernel
def turn_of(x: float, y: float) -> float:
    size = abs(x) + abs(y)
    if size == 0.0:
        return 0.0
    return 1.0 - x / size if y >= 0.0 else 3.0 + x / size


@kernel
def heading(turn: float) -> tuple[float, float]:
    """The unit vector that `turn_of` maps to this turn."""
    x = 1.0 - turn if turn <= 2.0 else turn - 3.0
    y = 1.0 - abs(x) if turn <= 2.0 else abs(x) - 1.0
    size = length(x, y)
    return x / size, y / size


@kernel
def sector_surface(sector: Sector) -> Surface:
    return Surface(sector.face, sector.x, sector.y, sector.measure)


@kernel
def depth_at(sector: Sector, turn: float) -> float:
    if sector.face == Face.OPEN:
        return math.inf
    ux, uy = heading(turn)
    return min(depth(sector_surface(sector), ux, uy), sector.far)


@kernel
def sector_at(horizon: Rows[Sector], turn: float) -> int:
    """The row of the sector that holds a direction, which may be up to a turn out of range."""
    if turn < 0.0:
        turn += FULL_TURN
    elif turn >= FULL_TURN:
        turn -= FULL_TURN
    low, stride, last = 0, len(horizon), len(horizon) - 1
    # By quarters, with a sum: a search by halves compiles to a branch that cannot be foreseen.
    while stride > 1:
        stride, passed = (stride + 3) // 4, 0
        for quarter in range(1, 4):
            passed += int(horizon[min(low + quarter * stride, last)].start <= turn)
        low = min(low + passed * stride, last)
    return low


@kernel
def reaches(horizon: Rows[Sector], spot: Spot, slack: float) -> bool:
    """Whether the ring gets as far as a point. The very edge of a shadow is in the shadow."""
    if len(horizon) == 0 or (len(horizon) == 1 and horizon[0].face == Face.OPEN):
        return True
    turn = turn_of(spot.x, spot.y)
    before = horizon[sector_at(horizon, turn - SLIVER)]
    if not _reaches(before, turn, spot.distance, slack):
        return False
    if before.start <= turn + SLIVER < before.end:
        return True
    return _reaches(horizon[sector_at(horizon, turn + SLIVER)], turn, spot.distance, slack)


@inlined
def _reaches(sector: Sector, turn: float, distance: float, slack: float) -> bool:
    return distance <= sector.far + slack and distance <= depth_at(sector, turn) + slack


@kernel
def tangents(x: float, y: float, radius: float) -> tuple[float, float]:
    """The first and the last direction in which a circle lies, seen from outside it."""
    along = math.sqrt(max(0.0, x * x + y * y - radius * radius))
    first = turn_of(x * along + y * radius, y * along - x * radius)
    return first, turn_of(x * along - y * radius, y * along + x * radius)


@kernel
def turns_of(x: float, y: float, radius: float) -> tuple[float, float]:
    """The first and the last direction of a disc. The last is less if it lies across turn 0."""
    return (0.0, FULL_TURN) if x * x + y * y <= radius * radius else tangents(x, y, radius)


@kernel
def sectors_across(horizon: Rows[Sector], turns: tuple[float, float]) -> tuple[int, int]:
    """The first of the sectors that hold these directions, and how many they are, going round."""
    first, last = turns
    row = stop = sector_at(horizon, first)
    if last < first:
        return row, min(len(horizon), sector_at(horizon, last) - row + 1 + len(horizon))
    while stop < len(horizon) and (stop == row or horizon[stop].start <= last):
        stop += 1
    return row, stop - row


@kernel
def window(horizon: Rows[Sector], turns: tuple[float, float]) -> tuple[int, int]:
    """The first and the end of a run of sectors that can stand in for the whole horizon, for
    anything that lies well within these directions."""
    if not SLIVER < turns[0] <= turns[1] < FULL_TURN - SLIVER:
        return 0, len(horizon)
    row, count = sectors_across(horizon, turns)
    return row, row + count


@inlined
def overlap(one: tuple[float, float], other: tuple[float, float]) -> bool:
    """Whether two ranges of directions may have one in common."""
    return one[1] < one[0] or other[1] < other[0] or (one[0] <= other[1] and other[0] <= one[1])


@kernel
def hides(horizon: Rows[Sector], turns: tuple[float, float], near: float) -> bool:
    """A quick test that is true only if all in these directions from `near` on is in shadow."""
    if len(horizon) == 0:
        return False
    row = sector_at(horizon, turns[0])
    last = turns[1] if turns[0] <= turns[1] else turns[1] + FULL_TURN
    while (horizon[row].far < near) & (horizon[row].end <= last):
        row += 1
        if row == len(horizon):
            row, last = 0, last - FULL_TURN
    return horizon[row].far < near


@kernel
def open_part(sector: Sector, radius: float) -> tuple[float, float]:
    """The directions of a sector in which a ring of this radius still goes on."""
    if sector.face == Face.OPEN:
        return sector.start, sector.end
    if sector.far < radius:
        return sector.start, sector.start
    at_start, at_end = depth_at(sector, sector.start), depth_at(sector, sector.end)
    if min(at_start, at_end) >= radius:
        return sector.start, sector.end
    # Of the two meetings, one is in the sector, or by rounding just outside it.
    middle = (sector.start + sector.end) / 2.0
    cut, least = (sector.end if at_start < at_end else sector.start), math.inf
    for spot in meetings(sector_surface(sector), ring(radius)):
        turn = turn_of(spot.x, spot.y)
        if spot.distance < math.inf and abs(turn - middle) < least:
            cut, least = min(max(turn, sector.start), sector.end), abs(turn - middle)
    return (cut, sector.end) if at_start < at_end else (sector.start, cut)
