"""A scanner's rays."""

import math

from simcli.jit.marks import kernel
from simcli.records.layout import NOBODY
from simcli.simulation.sonar.geometry import cast
from simcli.simulation.sonar.layout import Medium, ScannerRow
from simcli.simulation.sonar.targets.index import near_ray
from simcli.simulation.sonar.targets.layout import Targets, pieces_of
from simcli.simulation.sonar.targets.poses import placed, seen_from
from simcli.simulation.sonar.waves.growth import floor


@kernel
def ray_time(scanner: ScannerRow, ray: float) -> float:
    """When a scanner casts its n-th ray, counted over all its casts."""
    return floor(ray / scanner.beams) * scanner.step / scanner.scale


@kernel
def ray_direction(scanner: ScannerRow, ray: float) -> float:
    """In degrees; only the turning of a scanner that spins is wrapped to a full circle."""
    direction = scanner.direction
    if scanner.beams > 1.0:
        beam = ray - scanner.beams * floor(ray / scanner.beams)
        gaps = scanner.beams if scanner.spread >= 360.0 else scanner.beams - 1.0
        direction += scanner.spread * beam / gaps - scanner.spread / 2.0
    turned = scanner.spin * ray_time(scanner, ray)
    return direction + (turned - 360.0 * floor(turned / 360.0))


@kernel
def first_in_line(
    medium: Medium, targets: Targets, scanner: ScannerRow, t: float, ux: float, uy: float
) -> tuple[int, float]:
    """The row of the first target along a ray, or NOBODY, and how far the ray goes."""
    found, best = NOBODY, scanner.range + medium.touch
    rows = near_ray(targets.tree, scanner.x, scanner.y, ux, uy, best, medium.margin)
    for place in range(len(rows)):
        row = int(rows[place])
        bound = targets.bounds[row]
        x, y, radius = bound.x - scanner.x, bound.y - scanner.y, bound.radius + medium.margin
        if not (abs(x * uy - y * ux) <= radius and -radius <= x * ux + y * uy <= best + radius):
            continue
        target = targets.rows[row]
        present, pose = seen_from(targets, target, t, scanner.x, scanner.y)
        if not present or target.listens:
            continue
        pieces, distance, touch = targets.pieces[pieces_of(target)], math.inf, medium.touch
        for k in range(len(pieces)):
            distance = min(distance, cast(placed(pieces[k], pose), ux, uy, touch, touch)[0])
        # Of two targets at one distance, the first is hit.
        if distance < (best if found == NOBODY else best - touch):
            found, best = row, distance
    return found, (
        best if best < math.inf else 4.0 * medium.extent + abs(scanner.x) + abs(scanner.y)
    )
