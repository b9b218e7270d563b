"""What shows of a piece before a horizon, and cutting its shadow into that horizon.

A horizon is the visibility region of a point (Asano, "An efficient algorithm for finding the
visibility polygon for a polygonal region with holes", 1985). Here it is built up one piece
at a time as the ring meets them, and from arcs as well as edges.
"""

import math

from simcli.jit.marks import kernel
from simcli.jit.rows import Rows
from simcli.simulation.sonar.geometry import (
    Face,
    Piece,
    Spot,
    Surface,
    cast,
    depth,
    farthest,
    meetings,
    nearest,
    nowhere,
    ring,
    surface_of,
)
from simcli.simulation.sonar.waves.horizon import (
    FULL_TURN,
    SLIVER,
    depth_at,
    heading,
    open_part,
    reaches,
    sector_at,
    sector_surface,
    tangents,
    turn_of,
)
from simcli.simulation.sonar.waves.layout import Scratch, Sector

MOST_CUTS = 10
"""The directions that can divide one piece into parts that only near or only recede."""


@kernel
def _cut(piece: Piece, inner: float, cuts: Rows[float]) -> None:
    """Sort the directions between which a piece is smooth, on one side of `inner` and monotone."""
    near, far = nearest(piece, 0.0, 0.0), farthest(piece)
    first, second = meetings(surface_of(piece), ring(inner))
    cuts[0], cuts[9] = 0.0, FULL_TURN
    cuts[1] = cuts[2] = cuts[3] = cuts[4] = 0.0
    if piece.sweep != 0.0:
        cuts[1], cuts[2] = tangents(piece.x, piece.y, piece.radius)
    if piece.sweep < 360.0:
        cuts[3], cuts[4] = turn_of(piece.x0, piece.y0), turn_of(piece.x1, piece.y1)
    cuts[5], cuts[6] = turn_of(first.x, first.y), turn_of(second.x, second.y)
    cuts[7], cuts[8] = turn_of(near.x, near.y), turn_of(far.x, far.y)
    # An insertion sort without branches.
    for done in range(2, MOST_CUTS - 1):
        for k in range(done, 1, -1):
            cuts[k - 1], cuts[k] = min(cuts[k - 1], cuts[k]), max(cuts[k - 1], cuts[k])


@kernel
def _visible_parts(
    horizon: Rows[Sector], piece: Piece, inner: float, slack: float, scratch: Scratch
) -> int:
    """Fill `scratch.parts` with what shows of a piece beyond `inner`, and count them."""
    _cut(piece, inner, scratch.cuts)
    whole, far, count = surface_of(piece), farthest(piece).distance, 0
    for k in range(MOST_CUTS - 1):
        start, end = scratch.cuts[k], scratch.cuts[k + 1]
        if end - start <= SLIVER or start < horizon[0].start or end > horizon[-1].end:
            continue
        ux, uy = heading((start + end) / 2.0)
        face = cast(piece, ux, uy, inner, 0.0)[1]
        if face != Face.OPEN:
            surface = Surface(face, whole.x, whole.y, whole.measure)
            count = _add_visible(horizon, surface, start, end, slack, scratch.parts, count)
    for k in range(count):
        scratch.parts[k].far = far
        _tighten(scratch.parts[k])
    return count


@kernel
def _add_visible(
    horizon: Rows[Sector],
    surface: Surface,
    start: float,
    end: float,
    slack: float,
    parts: Rows[Sector],
    count: int,
) -> int:
    """Append the directions from `start` to `end` in which a surface is before the horizon."""
    first = count
    for row in range(sector_at(horizon, start), len(horizon)):
        sector = horizon[row]
        if sector.start >= end:
            break
        low, last = max(start, sector.start), min(end, sector.end)
        one, other = meetings(surface, sector_surface(sector))
        swap0, swap1 = turn_of(one.x, one.y), turn_of(other.x, other.y)
        for swap in (min(swap0, swap1), max(swap0, swap1), last):
            high = min(swap, last)
            if high <= low:
                continue
            middle = (low + high) / 2.0
            ux, uy = heading(middle)
            if depth(surface, ux, uy) <= depth_at(sector, middle) + slack:
                if count > first and parts[count - 1].end == low:
                    parts[count - 1].end = high
                elif high - low > SLIVER:
                    _fill(parts[count], low, high, surface)
                    count += 1
            low = high
    return count


@kernel
def _fill(sector: Sector, start: float, end: float, surface: Surface) -> None:
    sector.start, sector.end, sector.far = start, end, math.inf
    sector.face, sector.x, sector.y, sector.measure = (
        surface.face,
        surface.x,
        surface.y,
        surface.measure,
    )


@kernel
def _tighten(sector: Sector) -> None:
    sector.far = max(depth_at(sector, sector.start), depth_at(sector, sector.end))


@kernel
def nearest_visible(horizon: Rows[Sector], piece: Piece, slack: float, scratch: Scratch) -> Spot:
    """The first point of a piece that the ring reaches, if the piece stands still."""
    closest = nearest(piece, 0.0, 0.0)
    if reaches(horizon, closest, slack):
        return closest
    best = nowhere()
    for k in range(_visible_parts(horizon, piece, slack, slack, scratch)):
        part = scratch.parts[k]
        for turn in (part.start, part.end):
            distance = max(depth_at(part, turn), closest.distance)
            if distance < best.distance:
                ux, uy = heading(turn)
                best = Spot(distance, distance * ux, distance * uy)
    return best


@kernel
def begin_draft(horizon: Rows[Sector], draft: Rows[Sector]) -> int:
    """Copy sectors to where shadows can be added to them, and count them; 0 if out of room."""
    if len(horizon) > len(draft):
        return 0
    _fill(draft[0], 0.0, FULL_TURN, Surface(Face.OPEN.value, 0.0, 0.0, 0.0))
    for row in range(len(horizon)):
        draft[row] = horizon[row]
    return max(len(horizon), 1)


@kernel
def reopen(horizon: Rows[Sector], radius: float, scratch: Scratch) -> int:
    """Draft a horizon that stops only the directions which this one stops within `radius`.

    Returns the number of its rows; 0 if out of room.
    """
    rows, part = begin_draft(horizon, scratch.draft), scratch.parts[0]
    for row in range(len(horizon)):
        start, end = open_part(horizon[row], radius)
        if end > start and horizon[row].face != Face.OPEN:
            if rows == 0 or rows + 2 > len(scratch.draft):
                return 0
            _fill(part, start, end, Surface(Face.OPEN.value, 0.0, 0.0, 0.0))
            rows = _overlay(scratch.draft, rows, part)
    return rows


@kernel
def merge_closed(horizon: Rows[Sector], radius: float) -> int:
    """Make one sector of each run that stops the ring within `radius`, and count what is left."""
    count, was_closed = 0, False
    for row in range(len(horizon)):
        sector = horizon[row]
        is_closed = sector.far < radius
        if is_closed and was_closed:
            last = horizon[count - 1]
            _fill(last, last.start, sector.end, ring(0.0))
            last.far = 0.0
        else:
            horizon[count] = sector
            count += 1
        was_closed = is_closed
    return count


@kernel
def add_shadow(piece: Piece, inner: float, slack: float, scratch: Scratch, rows: int) -> int:
    """Cut a piece's shadow into the draft's `rows`. Returns their new number; 0 if out of room."""
    draft = scratch.draft
    for k in range(_visible_parts(draft[:rows], piece, inner, slack, scratch)):
        if rows + 2 > len(draft):
            return 0
        rows = _overlay(draft, rows, scratch.parts[k])
    return rows


@kernel
def shift_rows(horizon: Rows[Sector], first: int, end: int, shift: int) -> None:
    if shift > 0:
        for row in range(end - 1, first - 1, -1):
            horizon[row + shift] = horizon[row]
    elif shift < 0:
        for row in range(first, end):
            horizon[row + shift] = horizon[row]


@kernel
def _overlay(horizon: Rows[Sector], rows: int, part: Sector) -> int:
    first = last = sector_at(horizon[:rows], part.start)
    while horizon[last].end < part.end:
        last += 1
    keeps_left, keeps_right = horizon[first].start < part.start, horizon[last].end > part.end
    place = first + 1 if keeps_left else first
    tail = last if keeps_right else last + 1
    shift = place + 1 - tail
    shift_rows(horizon, tail, rows, shift)
    horizon[place] = part
    if keeps_left:
        horizon[first].end = part.start
        _tighten(horizon[first])
    if keeps_right:
        horizon[place + 1].start = part.end
        _tighten(horizon[place + 1])
    return rows + shift
