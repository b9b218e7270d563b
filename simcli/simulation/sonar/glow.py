"""Lighting the outlines that show only when touched.

A cell keeps the latest time at which any touch would leave it dark, so the order in which touches
are found does not matter.
"""

import math

from simcli.jit.marks import kernel
from simcli.jit.rows import Rows
from simcli.simulation.sonar.geometry import Spot, length
from simcli.simulation.sonar.layout import Medium
from simcli.simulation.sonar.targets.layout import GlowCell
from simcli.simulation.sonar.targets.poses import Pose, moved, pose_of
from simcli.simulation.sonar.waves.growth import radius_at, strength_at, time_at
from simcli.simulation.sonar.waves.horizon import reaches
from simcli.simulation.sonar.waves.layout import Sector, Silhouette, WaveRow

WAVE_PATCH = 8.0
RAY_PATCH = 2.0
"""The radius, in cells, of what lights up about the point where a whole wave or a ray ends."""


@kernel
def light_patch(
    medium: Medium,
    cells: Rows[GlowCell],
    pose: Pose,
    spot: Spot,
    t: float,
    strength: float,
    size: float,
) -> None:
    """Light the cells about a point, less and less toward the patch's edge."""
    radius = size * medium.cell
    for row in range(len(cells)):
        x, y = moved(cells[row].x, cells[row].y, pose)
        share = length(x - spot.x, y - spot.y) / radius
        if share < 1.0:
            _light(medium, cells[row], t, strength * (1.0 - share * share))


@kernel
def light_swept(
    medium: Medium,
    wave: WaveRow,
    horizon: Rows[Sector],
    silhouette: Silhouette,
    cells: Rows[GlowCell],
    span: tuple[float, float],
) -> None:
    """Light the cells that the ring passes during `span`, or had passed when it hit."""
    pose = pose_of(silhouette)
    inner, outer = silhouette.inner, radius_at(medium, wave, span[1]) + medium.margin
    if silhouette.t < span[0]:
        inner = max(inner, radius_at(medium, wave, span[0]) - medium.margin)
    for row in range(len(cells)):
        x, y = moved(cells[row].x, cells[row].y, pose)
        if not max(inner, 0.0) * inner <= x * x + y * y <= outer * outer:
            continue
        spot = Spot(length(x, y), x, y)
        t = max(silhouette.t, time_at(medium, wave, spot.distance))
        if t <= span[1] and t < wave.end and reaches(horizon, spot, medium.margin):
            _light(medium, cells[row], t, strength_at(medium, wave, t))


@kernel
def _light(medium: Medium, cell: GlowCell, t: float, strength: float) -> None:
    # The root keeps what a faint wave finds from being too dim to see.
    cell.dark = max(cell.dark, t + medium.afterglow * math.sqrt(strength))
