"""How long a ring is sure not to touch a moving piece of outline.

A search skips that time, which is conservative advancement (Mirtich, "Impulse-based Dynamic
Simulation of Rigid Body Systems", 1996). A better bound only gives the same result sooner.
"""

import math
from typing import NamedTuple

from simcli.jit.marks import inlined, kernel
from simcli.jit.rows import Rows
from simcli.simulation.sonar.geometry import (
    Piece,
    Spot,
    farthest,
    holds,
    length,
    meetings,
    nearest,
    nowhere,
    ring,
    surface_of,
)
from simcli.simulation.sonar.waves.horizon import (
    FULL_TURN,
    SLIVER,
    heading,
    open_part,
    reaches,
    sectors_across,
    turns_of,
)
from simcli.simulation.sonar.waves.layout import Sector

FEW_SECTORS = 12
"""It is quicker to look at so many than to find those that matter."""
DOUBT = 100.0
"""How far rounding can move a shadow's edge, in slacks."""


class Approach(NamedTuple):
    """The speed of a ring, and that of every point of a piece: (vx, vy), to within `unsure`."""

    ring: float
    vx: float
    vy: float
    unsure: float
    closing: float
    """The most at which the two can close."""


@inlined
def crossing(
    horizon: Rows[Sector], piece: Piece, near: Spot, far: Spot, radius: float, slack: float
) -> Spot:
    """A point that the piece, with these extremes, shares with what is left of the ring."""
    if not near.distance <= radius <= far.distance:
        return nowhere()
    # Near a tangent the meetings are imprecise, and near a corner they can round off the piece.
    for spot in (near, far):
        if abs(spot.distance - radius) <= slack and reaches(horizon, spot, slack):
            return spot
    for spot in meetings(surface_of(piece), ring(radius)):
        on_piece = spot.distance < math.inf and holds(piece, spot.x, spot.y)
        if on_piece and reaches(horizon, spot, slack):
            return spot
    return near if len(horizon) == 0 else nowhere()


@kernel
def clearance(
    horizon: Rows[Sector],
    piece: Piece,
    radius: float,
    slack: float,
    approach: Approach,
    useful: float,
) -> float:
    """At most the time until they touch. Shadows count only where that is less than `useful`."""
    near = nearest(piece, 0.0, 0.0)
    ahead = near.distance - radius
    time = ahead / approach.closing
    outside = (
        piece.sweep >= 360.0 and piece.x * piece.x + piece.y * piece.y > piece.radius * piece.radius
    )
    if ahead > 0.0 and (piece.sweep == 0.0 or outside):
        # All of a convex piece lies beyond the tangent at its nearest point.
        fleeing = near.x * approach.vx + near.y * approach.vy
        nearing = (approach.ring + approach.unsure) * near.distance - fleeing
        time = ahead * near.distance / max(nearing, approach.closing / 16.0 * near.distance)
    if time >= useful or (ahead > 0.0 and _is_open(horizon, near, radius, slack)):
        return time

    far = farthest(piece)
    behind = radius - far.distance
    if behind > 0.0:
        if approach.closing < 1.9 * approach.ring and behind > DOUBT * slack:
            return math.inf  # It is too slow to catch up with the ring.
        time = behind / approach.closing
        if time >= useful or _is_open(horizon, far, radius, slack):
            return time
    elif crossing(horizon, piece, near, far, radius, slack).distance < math.inf:
        return 0.0
    return max(time, _in_shadow(horizon, piece, near, far, radius, slack, approach))


@kernel
def _in_shadow(
    horizon: Rows[Sector],
    piece: Piece,
    near: Spot,
    far: Spot,
    radius: float,
    slack: float,
    approach: Approach,
) -> float:
    """The longer of two times: to close the gap to what is left of the ring, and to cross a line
    that parts the piece from each open arc of it."""
    x, y, size = piece.x, piece.y, piece.radius
    if piece.sweep == 0.0:
        x, y, size = piece.x0, piece.y0, length(piece.x1 - piece.x0, piece.y1 - piece.y0)
    gap, drift = max(near.distance - radius, radius - far.distance, size), math.inf
    row, count = 0, len(horizon)
    if count > FEW_SECTORS:
        row, count = sectors_across(horizon, turns_of(x, y, size + gap))
        drift = gap / max(approach.closing - approach.ring, 1e-6 * approach.closing)
    # The shortest way runs to an arc's end, or along an open radius from an extreme of the piece.
    for _ in range(count):
        start, end = open_part(horizon[row], radius - slack)
        row = row + 1 if row + 1 < len(horizon) else 0
        if end - start > SLIVER:
            apart, time = _from_arc(piece, radius, start, end, slack, approach)
            gap, drift = min(gap, apart), min(drift, time)
    if drift * approach.closing >= gap:
        return drift
    first, last = near, far
    if piece.sweep < 360.0:
        first = Spot(length(piece.x0, piece.y0), piece.x0, piece.y0)
        last = Spot(length(piece.x1, piece.y1), piece.x1, piece.y1)
    for spot in (near, far, first, last):
        if abs(spot.distance - radius) < gap and _is_open(horizon, spot, radius, slack):
            gap = abs(spot.distance - radius)
    return max(gap / approach.closing, drift)


@inlined
def _from_arc(
    piece: Piece, radius: float, start: float, end: float, slack: float, approach: Approach
) -> tuple[float, float]:
    """How far a piece is from the ends of an arc of the ring, and how long a line parts the two."""
    (x0, y0), (x1, y1) = heading(start), heading(end)
    one, other = nearest(piece, radius * x0, radius * y0), nearest(piece, radius * x1, radius * y1)
    spot, x, y = (one, x0, y0) if one.distance <= other.distance else (other, x1, y1)
    if end - start >= FULL_TURN / 2.0:
        return spot.distance, 0.0
    # The arc's two radii, and the line that is square to the shortest way from its nearer end.
    apart = max(spot.distance, slack)
    nx, ny = (spot.x - radius * x) / apart, (spot.y - radius * y) / apart
    within = x0 * ny >= y0 * nx and nx * y1 >= ny * x1
    share = 1.0 if within else max(x0 * nx + y0 * ny, x1 * nx + y1 * ny, 0.0)
    return spot.distance, max(
        _beyond(piece, y0, -x0, 0.0, radius, slack, approach),
        _beyond(piece, -y1, x1, 0.0, radius, slack, approach),
        _beyond(piece, nx, ny, share, radius, slack, approach),
    )


@kernel
def _beyond(
    piece: Piece,
    nx: float,
    ny: float,
    share: float,
    radius: float,
    slack: float,
    approach: Approach,
) -> float:
    """For how long a piece stays beyond the line that lies a `share` of the ring's radius from the
    origin, along a normal that is at most 1 long."""
    distance = piece.x * nx + piece.y * ny - piece.radius
    if piece.sweep == 0.0:
        distance = min(piece.x0 * nx + piece.y0 * ny, piece.x1 * nx + piece.y1 * ny)
    # A speck that overtakes the ring is hit wherever its step ends, so the line keeps ahead of it.
    growth = max(approach.ring, approach.closing - approach.ring)
    nearing = share * growth + approach.unsure - (approach.vx * nx + approach.vy * ny)
    return (distance - share * radius - DOUBT * slack) / max(nearing, 1e-6 * approach.closing)


@inlined
def _is_open(horizon: Rows[Sector], toward: Spot, radius: float, slack: float) -> bool:
    return reaches(horizon, Spot(radius, toward.x, toward.y), slack)
