"""When and where a ring first touches one target.

Against a target that stands still there is a closed form. Any other motion, with its acceleration,
its spin and the shadows that it passes through, is searched on a fine lattice of times that starts
with the leg. Steps that the gap proves empty are skipped, and the touch is then found, to
rounding, from the ends of its step alone. So it does not depend on where a search begins or ends.
"""

import math

from simcli.geometry.parabola import velocity
from simcli.jit.marks import kernel
from simcli.jit.rows import Rows
from simcli.numerics import heap
from simcli.numerics.trig import RADIANS_PER_DEGREE
from simcli.simulation.sonar.geometry import (
    Piece,
    Spot,
    farthest,
    length,
    nearest,
    nowhere,
)
from simcli.simulation.sonar.layout import Medium
from simcli.simulation.sonar.targets.layout import Leg, TargetRow
from simcli.simulation.sonar.targets.poses import placed, pose_at, rim_speed, top_speed
from simcli.simulation.sonar.waves.clearance import DOUBT, Approach, clearance, crossing
from simcli.simulation.sonar.waves.edges import ShadowEdge, no_edge, past_edge, sole_edge
from simcli.simulation.sonar.waves.growth import floor, last_tick, radius_at, tick_time
from simcli.simulation.sonar.waves.horizon import reaches
from simcli.simulation.sonar.waves.layout import Scratch, Sector, WaveRow
from simcli.simulation.sonar.waves.visibility import nearest_visible
from simcli.world.layout import PieceRow

LATTICE = 1e-6
"""Ring and target close by about this share of the world's longer side in one step."""
SPARE = 0.125
"""Of a step: far more than rounding and slack can take from a clearance."""
SECANTS = 4
ROUNDING = 1e-15
"""Of a length, as a share of the longest that enters it."""


@kernel
def _approach(medium: Medium, target: TargetRow, leg: Leg, start: float, stop: float) -> Approach:
    """What holds between two times."""
    vx, vy = velocity(leg.vx, leg.ax, start - leg.t), velocity(leg.vy, leg.ay, start - leg.t)
    unsure = rim_speed(leg, target) + (abs(leg.ax) + abs(leg.ay)) * (stop - start)
    closing = medium.speed + rim_speed(leg, target) + top_speed(leg, start, stop)
    return Approach(medium.speed, vx, vy, unsure, closing)


@kernel
def _side(piece: Piece, radius: float) -> int:
    """1 if the piece is wholly ahead of the ring, −1 if wholly behind it, and otherwise 0."""
    if nearest(piece, 0.0, 0.0).distance > radius:
        return 1
    return -1 if farthest(piece).distance < radius else 0


@kernel
def _touch(
    horizon: Rows[Sector], piece: Piece, radius: float, side: int, slack: float, scratch: Scratch
) -> Spot:
    """Where the ring touches a piece that was on this `side` of it a moment ago."""
    near, far = nearest(piece, 0.0, 0.0), farthest(piece)
    if (side > 0 and far.distance < radius) or (side < 0 and near.distance > radius):
        # A speck, or an arc about the ring's own centre.
        return nearest_visible(horizon, piece, slack, scratch)
    return crossing(horizon, piece, near, far, radius, slack)


@kernel
def first_touch(
    medium: Medium,
    wave: WaveRow,
    horizon: Rows[Sector],
    target: TargetRow,
    leg: Leg,
    pieces: Rows[PieceRow],
    span: tuple[float, float],
    scratch: Scratch,
) -> tuple[float, Spot]:
    """The exact time and place at which the ring meets a target during a leg, if within `span`.

    The pieces take turns, the one with the earliest step first, so none is followed beyond the
    touch of another. Of two that are touched at once, the first counts.
    """
    origin = max(leg.t, wave.born)
    steady = medium.speed + rim_speed(leg, target)
    falling = math.sqrt(2.0 * length(leg.ax, leg.ay) * medium.extent)
    step = LATTICE * medium.extent / (steady + top_speed(leg, origin, origin) + falling)
    step = max(step, 1e-14 * (origin + medium.lifetime))
    # Step n ends at origin + n × step, and step 0 is that first instant alone.
    n = max(0.0, floor((span[0] - origin) / step) - 1.0)
    approach = _approach(medium, target, leg, origin + (n - 1.0) * step, span[1] + step)
    travel = approach.closing * step + DOUBT * medium.touch
    swing = abs(leg.spin) * RADIANS_PER_DEGREE * step
    steps, waiting, begun, start = scratch.steps, 0, 0, n
    first, place, touched = math.inf, nowhere(), len(pieces)
    while begun < len(pieces) or waiting:
        n, k = start, begun
        if begun < len(pieces):
            begun += 1
        else:
            n, k = steps[0].t, steps[0].rank
            heap.drop_first(steps, waiting)
            waiting -= 1
        early, late = origin + max(0.0, n - 1.0) * step, origin + n * step
        if early > min(span[1], first) or early >= leg.end:
            break
        outline = placed(pieces[k], pose_at(leg, early, wave.x, wave.y))
        radius = radius_at(medium, wave, early)
        time = clearance(horizon, outline, radius, medium.touch, approach, (1.0 + SPARE) * step)
        clear, t, spot = floor(time * (1.0 / step) - SPARE), math.inf, nowhere()
        if clear < 1.0:
            side = _side(outline, radius)
            if side > 0:
                t, spot = _catch_up(medium, wave, leg, pieces[k], early, late)
            if side <= 0 or (t < math.inf and not _is_touch(medium, wave, horizon, t, spot)):
                edge = sole_edge(horizon, outline, radius, travel, swing)
                t, spot = _bisect(
                    medium, wave, horizon, leg, pieces[k], (early, late), side, edge, scratch
                )
        if t >= leg.end:
            if early + time <= span[1] + 2.0 * step:
                heap.push(steps, waiting, n + max(clear, 1.0), k, 0)
                waiting += 1
        elif t < first or (t == first and k < touched):
            first, place, touched = t, spot, k
    return first, place


@kernel
def _lead(medium: Medium, wave: WaveRow, leg: Leg, piece: PieceRow, t: float) -> tuple[float, Spot]:
    """How far a piece's nearest point is ahead of the ring, and that point."""
    spot = nearest(placed(piece, pose_at(leg, t, wave.x, wave.y)), 0.0, 0.0)
    return spot.distance - radius_at(medium, wave, t), spot


@kernel
def _catch_up(
    medium: Medium, wave: WaveRow, leg: Leg, piece: PieceRow, early: float, late: float
) -> tuple[float, Spot]:
    """About when the ring reaches a piece that was ahead of it, if by `late`.

    Within one step the lead is so nearly linear that a secant or two replace thirty bisections.
    """
    before = _lead(medium, wave, leg, piece, early)[0]
    after, spot = _lead(medium, wave, leg, piece, late)
    if after > 0.0:
        return math.inf, nowhere()
    t = late
    for _ in range(SECANTS):
        t = min(early + (late - early) * before / (before - after), late)
        lead, spot = _lead(medium, wave, leg, piece, t)
        if abs(lead) <= _rounding(medium, t):
            break
        if lead > 0.0:
            early, before = t, lead
        else:
            late, after = t, lead
    return t, spot


@kernel
def _rounding(medium: Medium, t: float) -> float:
    return ROUNDING * (medium.extent + medium.speed * t)


@kernel
def _is_touch(medium: Medium, wave: WaveRow, horizon: Rows[Sector], t: float, spot: Spot) -> bool:
    on_ring = abs(spot.distance - radius_at(medium, wave, t)) <= _rounding(medium, t)
    return on_ring and reaches(horizon, spot, medium.touch)


@kernel
def _bisect(
    medium: Medium,
    wave: WaveRow,
    horizon: Rows[Sector],
    leg: Leg,
    piece: PieceRow,
    step: tuple[float, float],
    side: int,
    edge: ShadowEdge,
    scratch: Scratch,
) -> tuple[float, Spot]:
    early, late = step
    found, place, t = math.inf, nowhere(), late
    while True:
        outline = placed(piece, pose_at(leg, t, wave.x, wave.y))
        radius, spot = radius_at(medium, wave, t), nowhere()
        past = past_edge(edge, outline, radius)
        if not abs(past) > 1.0:
            spot = _touch(horizon, outline, radius, side, medium.touch, scratch)
        if past > 1.0 or spot.distance < math.inf:
            found, place, late = t, spot, t
        else:
            early = t
        t = (early + late) / 2.0
        if not early < t < late:
            if edge.scale == 0.0 or found == math.inf or place.distance < math.inf:
                return found, place
            t, edge = found, no_edge()  # An edge tells whether they touch, but not where.


@kernel
def first_crossing(
    medium: Medium,
    wave: WaveRow,
    horizon: Rows[Sector],
    target: TargetRow,
    leg: Leg,
    piece: PieceRow,
    span: tuple[float, float],
) -> float:
    """The first tick of a leg, within `span`, at which the ring crosses a piece."""
    tick = max(wave.first_tick, last_tick(medium, max(span[0], leg.t)))
    approach, period = (
        _approach(medium, target, leg, max(span[0], leg.t), span[1]),
        tick_time(medium, 1.0),
    )
    while True:
        t = max(tick_time(medium, tick), wave.born)
        if t > span[1] or t >= leg.end:
            return math.inf
        clear = 0.0
        if t >= leg.t and (t > span[0] or t == wave.born):
            outline = placed(piece, pose_at(leg, t, wave.x, wave.y))
            radius = radius_at(medium, wave, t)
            if _crosses(horizon, outline, radius, medium.touch):
                return t
            if tick_time(medium, tick + 2.0) <= span[1]:
                time = clearance(horizon, outline, radius, medium.touch, approach, 2.0 * period)
                clear = floor(min(time, span[1] - t) / period)
        tick += max(clear, 1.0, floor(1e-15 * tick))


@kernel
def _crosses(horizon: Rows[Sector], piece: Piece, radius: float, slack: float) -> bool:
    """Touching is not crossing, except at a far end, where the next piece takes over."""
    near = nearest(piece, 0.0, 0.0)
    if near.distance >= radius - slack:
        return False
    far = farthest(piece)
    at_far_end = abs(far.distance - radius) <= slack
    if at_far_end and piece.sweep >= 360.0:
        return False
    radius = far.distance if at_far_end else radius
    return crossing(horizon, piece, near, far, radius, slack).distance < math.inf
