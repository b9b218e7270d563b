"""What is left of each ring, as marks."""

from simcli.jit.marks import entry_point, kernel
from simcli.jit.rows import Rows
from simcli.numerics.trig import bearing
from simcli.records.layout import FIRST_WAVE, ArcRow, Role
from simcli.simulation.sonar.layout import Medium
from simcli.simulation.sonar.waves.growth import radius_at, strength_at
from simcli.simulation.sonar.waves.horizon import FULL_TURN, heading, open_part
from simcli.simulation.sonar.waves.layout import Sector, WaveRow, rows_of

SEAM = 1e-7
"""Arcs that are this close in turns are one arc, and an arc this short is none."""


@entry_point("the sonar's rings")
def trace_rings(
    medium: Medium, waves: Rows[WaveRow], sectors: Rows[Sector], t: float, arcs: Rows[ArcRow]
) -> int:
    """Fill `arcs`, which has a row for each wave and each of their sectors, and count them."""
    count = 0
    for row in range(len(waves)):
        wave = waves[row]
        radius = max(wave.radius, radius_at(medium, wave, t))
        horizon = sectors[rows_of(wave.sectors)]
        mine = arcs[count:]
        for k in range(_open_arcs(horizon, radius, mine)):
            arc = mine[k]
            arc.x, arc.y, arc.radius = wave.x, wave.y, radius
            arc.strength = strength_at(medium, wave, t)
            arc.role, arc.owner = Role.WAVE.value, FIRST_WAVE - wave.number
            count += 1
    return count


@kernel
def _open_arcs(horizon: Rows[Sector], radius: float, arcs: Rows[ArcRow]) -> int:
    """Set the `start` and `sweep` of each arc of one ring, and count them."""
    if len(horizon) == 0:
        arcs[0].start, arcs[0].sweep = 0.0, 360.0
        return 1
    count, start, end = 0, 0.0, 0.0
    for row in range(len(horizon)):
        low, high = open_part(horizon[row], radius)
        if high > low:
            if low - end > SEAM:
                count += _set(arcs[count], start, end)
                start = low
            end = high
    count += _set(arcs[count], start, end)
    if count > 1 and arcs[0].start == 0.0 and end == FULL_TURN and end - start > SEAM:
        count -= 1
        arcs[0].start, arcs[0].sweep = arcs[count].start, arcs[count].sweep + arcs[0].sweep
    return count


@kernel
def _set(arc: ArcRow, start: float, end: float) -> int:
    if end - start <= SEAM:
        return 0
    arc.start = _degrees(start)
    arc.sweep = _degrees(end) - arc.start
    return 1


@kernel
def _degrees(turn: float) -> float:
    x, y = heading(turn)
    degrees = bearing(x, y)
    return 360.0 if turn > 2.0 and degrees == 0.0 else degrees
