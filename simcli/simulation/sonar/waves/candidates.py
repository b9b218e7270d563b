"""The targets that a wave may reach within a span of time, and when it would reach each."""

import math

from simcli.jit.hints import prefetch
from simcli.jit.marks import inlined, kernel
from simcli.jit.rows import Int32, Rows
from simcli.simulation.sonar.geometry import Spot, farthest, length, nearest, nowhere
from simcli.simulation.sonar.layout import Absorb, Medium
from simcli.simulation.sonar.targets.index import near_ring
from simcli.simulation.sonar.targets.layout import Leg, TargetRow, Targets, pieces_of
from simcli.simulation.sonar.targets.poses import (
    Pose,
    leg_from,
    pivot_at,
    placed,
    seen_from,
    top_speed,
)
from simcli.simulation.sonar.waves.growth import radius_at, time_at
from simcli.simulation.sonar.waves.horizon import FULL_TURN, hides, turns_of, window
from simcli.simulation.sonar.waves.layout import (
    Candidate,
    Scratch,
    Sector,
    WaveRow,
    WaveTables,
    rows_of,
)
from simcli.simulation.sonar.waves.touching import first_crossing, first_touch
from simcli.simulation.sonar.waves.visibility import nearest_visible
from simcli.world.layout import PieceRow

PIECE_WORK = 30.0
SEARCH_WORK = 300.0
"""Rough costs, where ruling out one target by its bound costs 1."""


@kernel
def band(medium: Medium, wave: WaveRow, span: tuple[float, float]) -> tuple[float, float]:
    """Radii that the ring stays well between. At its birth, all that is inside it counts too."""
    inner = 0.0 if span[0] == wave.born else radius_at(medium, wave, span[0])
    return inner - medium.margin, radius_at(medium, wave, span[1]) + medium.margin


@kernel
def _in_band(x: float, y: float, radius: float, radii: tuple[float, float]) -> bool:
    square, inner, outer = x * x + y * y, max(0.0, radii[0] - radius), radii[1] + radius
    return (inner * inner <= square) & (square <= outer * outer)


@kernel
def visit_of(visits: Rows[Int32], id: int) -> int:
    """Where an id is, or belongs, among a wave's visits."""
    low, count = 0, len(visits)
    while count > 128:
        half = count // 2
        low += half * int(visits[low + half] < id)
        count -= half
    # So few are counted sooner than searched, since that is done in vectors.
    rest = visits[low : low + count]
    for k in range(len(rest)):
        low += int(rest[k] < id)
    return low


@kernel
def gather(
    medium: Medium,
    targets: Targets,
    waves: WaveTables,
    wave: WaveRow,
    span: tuple[float, float],
    candidates: Rows[Candidate],
) -> int:
    """List the targets, not yet visited, that a cheap test cannot rule out, by their rows.

    Returns how many they are.
    """
    visits, horizon = waves.visits[rows_of(wave.visits)], waves.sectors[rows_of(wave.sectors)]
    count = 0
    for k in range(_list_near(medium, targets, wave, band(medium, wave, span), candidates)):
        near = candidates[k]
        row, turns = int(near.row), (near.first_turn, near.last_turn)
        if hides(horizon, turns, near.distance):
            continue
        target = targets.rows[row]
        if (row < targets.first_body or medium.hits_bodies) and _is_new(wave, visits, target):
            _prefetch_target(targets, target)
            place = count
            while place and candidates[place - 1].row > row:
                candidates[place] = candidates[place - 1]
                place -= 1
            candidate = candidates[place]
            candidate.row, candidate.t, candidate.stale = row, -math.inf, 1
            candidate.first_turn, candidate.last_turn = turns
            count += 1
    return count


@inlined
def _list_near(
    medium: Medium,
    targets: Targets,
    wave: WaveRow,
    radii: tuple[float, float],
    candidates: Rows[Candidate],
) -> int:
    """List the directions and the least distance of each bound that reaches between two radii.

    With no branch to foresee, the roots and loads of one target overlap those of the next.
    """
    rows, count = near_ring(targets.tree, wave.x, wave.y, radii[0], radii[1]), 0
    shades = medium.absorb == Absorb.SHADOW
    for k in range(len(rows)):
        bound, near = targets.bounds[rows[k]], candidates[count]
        x, y, radius = bound.x - wave.x, bound.y - wave.y, bound.radius + medium.margin
        near.row, near.distance = rows[k], length(x, y) - radius
        near.first_turn, near.last_turn = turns_of(x, y, radius) if shades else (0.0, FULL_TURN)
        count += int(_in_band(x, y, bound.radius, radii))
        prefetch(targets.rows, rows[k])
    return count


@inlined
def _is_new(wave: WaveRow, visits: Rows[Int32], target: TargetRow) -> bool:
    if target.id == wave.source or (target.listens and not wave.is_echo):
        return False
    visit = visit_of(visits, target.id)
    return visit == len(visits) or visits[visit] != target.id


@inlined
def _prefetch_target(targets: Targets, target: TargetRow) -> None:
    prefetch(targets.legs, target.first_leg)
    for piece in range(min(target.piece_count, 4)):
        prefetch(targets.pieces, target.first_piece + piece)


@kernel
def extremes(wave: WaveRow, targets: Targets, target: TargetRow, t: float) -> tuple[Spot, float]:
    """The nearest point of a target's outline at a time, and the distance of the farthest."""
    present, pose = seen_from(targets, target, t, wave.x, wave.y)
    if not present:
        return nowhere(), math.inf
    near, far, pieces = nowhere(), 0.0, targets.pieces[pieces_of(target)]
    for row in range(len(pieces)):
        outline = placed(pieces[row], pose)
        spot = nearest(outline, 0.0, 0.0)
        if spot.distance < near.distance:
            near = spot
        far = max(far, farthest(outline).distance)
    return near, far


@kernel
def solve(
    medium: Medium,
    wave: WaveRow,
    horizon: Rows[Sector],
    targets: Targets,
    candidate: Candidate,
    span: tuple[float, float],
    scratch: Scratch,
) -> float:
    """Find a candidate's time and place, which matter only if within `span`. Returns the work."""
    target, radii = targets.rows[candidate.row], band(medium, wave, span)
    first, end = window(horizon, (candidate.first_turn, candidate.last_turn))
    horizon = horizon[first:end]
    sampled = medium.tick != 0.0 and not target.listens
    t, spot = math.inf, nowhere()
    work = PIECE_WORK * target.piece_count
    if sampled or target.moves:
        t, spot, work = _search(medium, wave, horizon, targets, target, span, scratch)
    if (sampled and t < math.inf) or not (sampled or target.moves):
        pose = seen_from(targets, target, t, wave.x, wave.y)[1]
        if sampled:
            radii = (0.0, radii[1])
        spot = _first_seen(medium, horizon, targets.pieces[pieces_of(target)], pose, radii, scratch)
        if not sampled or spot.distance == math.inf:
            t = time_at(medium, wave, spot.distance)
    candidate.t, candidate.stale = max(t, wave.latest, span[0]), 0
    candidate.distance, candidate.x, candidate.y = spot.distance, spot.x, spot.y
    return work


@kernel
def _first_seen(
    medium: Medium,
    horizon: Rows[Sector],
    pieces: Rows[PieceRow],
    pose: Pose,
    radii: tuple[float, float],
    scratch: Scratch,
) -> Spot:
    """The nearest point that is not in shadow, among the pieces that reach between two radii."""
    best = nowhere()
    for row in range(len(pieces)):
        outline = placed(pieces[row], pose)
        near = nearest(outline, 0.0, 0.0).distance
        if near < best.distance and near <= radii[1] and farthest(outline).distance >= radii[0]:
            spot = nearest_visible(horizon, outline, medium.touch, scratch)
            if spot.distance < best.distance:
                best = spot
    return best


@kernel
def _search(
    medium: Medium,
    wave: WaveRow,
    horizon: Rows[Sector],
    targets: Targets,
    target: TargetRow,
    span: tuple[float, float],
    scratch: Scratch,
) -> tuple[float, Spot, float]:
    """Follow a target leg by leg. One that never moves has a single leg, at the origin."""
    pieces, first, place, work = targets.pieces[pieces_of(target)], math.inf, nowhere(), PIECE_WORK
    for row in range(leg_from(targets.legs, target, span[0]), target.first_leg + target.leg_count):
        leg = targets.legs[row]
        if leg.t > span[1] or first < math.inf:
            break
        work += PIECE_WORK
        # The bound that made it a candidate has said as much of a single leg.
        if target.leg_count > 1 and not _may_meet(medium, wave, horizon, target, leg, span):
            continue
        work += SEARCH_WORK * len(pieces)
        if medium.tick == 0.0:
            first, place = first_touch(medium, wave, horizon, target, leg, pieces, span, scratch)
            continue
        for k in range(len(pieces)):
            within = span[0], min(span[1], first)
            first = min(
                first, first_crossing(medium, wave, horizon, target, leg, pieces[k], within)
            )
    return first, place, work


@kernel
def _may_meet(
    medium: Medium,
    wave: WaveRow,
    horizon: Rows[Sector],
    target: TargetRow,
    leg: Leg,
    span: tuple[float, float],
) -> bool:
    start, stop = max(span[0], leg.t), min(span[1], leg.end)
    x, y = pivot_at(leg, (start + stop) / 2.0)
    x, y = x - wave.x, y - wave.y
    radius = (
        target.reach * leg.scale
        + top_speed(leg, start, stop) * (stop - start) / 2.0
        + medium.margin
    )
    inside = _in_band(x, y, radius, band(medium, wave, (start, stop)))
    return inside and not hides(horizon, turns_of(x, y, radius), length(x, y) - radius)
