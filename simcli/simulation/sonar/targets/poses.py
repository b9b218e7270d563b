"""Where a target is, from the pieces of its motion."""

from typing import NamedTuple

from simcli.geometry.parabola import position, velocity
from simcli.jit.marks import kernel
from simcli.jit.rows import Rows
from simcli.numerics.trig import RADIANS_PER_DEGREE, cos_sin
from simcli.records.layout import NOBODY
from simcli.simulation.sonar.geometry import Piece, length
from simcli.simulation.sonar.targets.layout import Leg, TargetRow, Targets
from simcli.simulation.sonar.waves.layout import Silhouette
from simcli.world.layout import PieceRow


class Pose(NamedTuple):
    """Turns a target's pieces about their origin, then moves that to (x, y). See `Leg.scale`."""

    x: float
    y: float
    cos: float
    sin: float
    scale: float


@kernel
def row_of(targets: Targets, id: int) -> int:
    """NOBODY for a body that is not being followed."""
    row = int(id) - int(targets.rows[0].id) if targets.first_body else NOBODY
    if 0 <= row < targets.first_body and targets.rows[row].id == id:
        return row  # The ids of obstacles run on.
    for low, stop in ((0, targets.first_body), (targets.first_body, len(targets.rows))):
        high = stop
        while low < high:
            middle = (low + high) // 2
            if targets.rows[middle].id < id:
                low = middle + 1
            else:
                high = middle
        if low < stop and targets.rows[low].id == id:
            return low
    return NOBODY


@kernel
def seen_from(
    targets: Targets, target: TargetRow, t: float, x: float, y: float
) -> tuple[bool, Pose]:
    """Whether a target is there at a time, and its pose as seen from a point."""
    if not target.moves:
        return True, Pose(-x, -y, 1.0, 0.0, 1.0)
    row = leg_from(targets.legs, target, t)
    if row == target.first_leg + target.leg_count or targets.legs[row].t > t:
        return False, Pose(0.0, 0.0, 1.0, 0.0, 1.0)
    return True, pose_at(targets.legs[row], t, x, y)


@kernel
def pose_of(silhouette: Silhouette) -> Pose:
    return Pose(silhouette.x, silhouette.y, silhouette.cos, silhouette.sin, silhouette.scale)


@kernel
def leg_from(legs: Rows[Leg], target: TargetRow, t: float) -> int:
    """The row of the target's first leg that lasts beyond a time, or else the row after them."""
    low = int(target.first_leg)
    high = low + target.leg_count
    while low < high:
        middle = (low + high) // 2
        if legs[middle].end > t:
            high = middle
        else:
            low = middle + 1
    return low


@kernel
def pivot_at(leg: Leg, t: float) -> tuple[float, float]:
    dt = t - leg.t
    return position(leg.x, leg.vx, leg.ax, dt), position(leg.y, leg.vy, leg.ay, dt)


@kernel
def pose_at(leg: Leg, t: float, from_x: float, from_y: float) -> Pose:
    """A target's pose as seen from a point."""
    x, y = pivot_at(leg, t)
    angle = leg.angle + leg.spin * (t - leg.t)
    cos, sin = (1.0, 0.0) if angle == 0.0 else cos_sin(angle)
    return Pose(x - from_x, y - from_y, cos, sin, leg.scale)


@kernel
def top_speed(leg: Leg, start: float, stop: float) -> float:
    """The pivot's greatest speed between two times, which is at one of them."""
    early, late = start - leg.t, stop - leg.t
    first = length(velocity(leg.vx, leg.ax, early), velocity(leg.vy, leg.ay, early))
    return max(first, length(velocity(leg.vx, leg.ax, late), velocity(leg.vy, leg.ay, late)))


@kernel
def rim_speed(leg: Leg, target: TargetRow) -> float:
    """The most that spin adds to the speed of any point of the outline."""
    return abs(leg.spin) * RADIANS_PER_DEGREE * target.reach


@kernel
def placed(piece: PieceRow, pose: Pose) -> Piece:
    x, y = moved(piece.x, piece.y, pose)
    x0, y0 = moved(piece.x0, piece.y0, pose)
    x1, y1 = moved(piece.x1, piece.y1, pose)
    return Piece(x, y, piece.radius * pose.scale, x0, y0, x1, y1, piece.sweep)


@kernel
def moved(x: float, y: float, pose: Pose) -> tuple[float, float]:
    return x * pose.cos - y * pose.sin + pose.x, x * pose.sin + y * pose.cos + pose.y
