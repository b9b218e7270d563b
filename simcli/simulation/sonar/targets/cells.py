"""The outlines of `visible = "on_hit"`, cut into cells that glow one by one."""

import numpy as np

from simcli.geometry.nearby import Floats, expand
from simcli.geometry.parabola import position
from simcli.jit.rows import Column, Rows, table
from simcli.numerics.trig import RADIANS_PER_DEGREE, cos_sin
from simcli.records.layout import ArcRow, LineRow, Role
from simcli.scenario.model import Obstacle
from simcli.simulation.sonar.targets.layout import GlowCell, TargetRow, Targets
from simcli.world.layout import PieceRow
from simcli.world.world import World

CELLS_ACROSS = 400
"""Cells in a line as long as the world's longer side."""
MOST_CELLS = 500_000
"""Cells are made longer where there would be more than about this many."""


def cut_into_cells(
    world: World, targets: Rows[TargetRow], pieces: Rows[PieceRow]
) -> tuple[float, Rows[GlowCell]]:
    """The length of a cell, and the cells. It sets each target's slice of them."""
    shy = np.zeros(len(targets), bool)
    obstacles = world.objects.of_type("obstacle")
    for group, declared in zip(world.objects.groups, world.declarations, strict=True):
        if isinstance(declared, Obstacle) and declared.visible == "on_hit":
            shy[group.first - obstacles.start :][: group.count] = True
    rows = np.flatnonzero(np.repeat(shy, targets["piece_count"]))
    own = pieces.take(rows)

    dx, dy = own["x1"] - own["x0"], own["y1"] - own["y0"]
    curved = own["radius"] * own["sweep"] * RADIANS_PER_DEGREE
    lengths = np.where(own["sweep"] == 0, np.sqrt(dx * dx + dy * dy), curved)
    total = float(np.cumsum(lengths)[-1]) if len(own) else 0.0
    length = max(world.extent / CELLS_ACROSS, total / MOST_CELLS)
    counts = np.maximum(lengths // length + 1, own["sweep"] // 45).astype(np.intp)
    piece, part = expand(np.zeros_like(counts), counts)

    own, cells = own.take(piece), table(GlowCell, len(piece))
    cells["piece"], cells["begin"], cells["end"] = (
        rows[piece],
        part / counts[piece],
        (part + 1) / counts[piece],
    )
    middle, straight = (cells["begin"] + cells["end"]) / 2, own["sweep"] == 0
    cos, sin = cos_sin(own["start"] + own["sweep"] * middle)
    cells["x"] = np.where(straight, own["x0"] + dx[piece] * middle, own["x"] + own["radius"] * cos)
    cells["y"] = np.where(straight, own["y0"] + dy[piece] * middle, own["y"] + own["radius"] * sin)
    targets["cell_count"] = np.bincount(own["obstacle"], minlength=len(targets))
    targets["first_cell"] = np.cumsum(targets["cell_count"]) - targets["cell_count"]
    return length, cells


def glow_marks(
    targets: Targets, time: float, afterglow: float
) -> tuple[Rows[ArcRow], Rows[LineRow]]:
    """The cells that glow, where their obstacles now are."""
    lit = targets.cells.compress(targets.cells["dark"] > max(time, 0.0))
    arcs, lines = table(ArcRow, len(lit)), table(LineRow, len(lit))
    if not len(lit):
        return arcs, lines
    own, begin, end = targets.pieces.take(lit["piece"]), lit["begin"], lit["end"]
    rows, inverse = np.unique(own["obstacle"], return_inverse=True)
    x, y, angle, cos, sin = (column[inverse] for column in _poses(targets, rows, time))

    def placed(px: Floats, py: Floats) -> tuple[Floats, Floats]:
        return x + px * cos - py * sin, y + px * sin + py * cos

    for marks in (arcs, lines):
        marks["role"], marks["owner"] = Role.GLOW, targets.rows["id"][own["obstacle"]]
        marks["strength"] = np.minimum((lit["dark"] - time) / afterglow, 1.0)
    arcs["x"], arcs["y"] = placed(own["x"], own["y"])
    arcs["radius"], arcs["sweep"] = own["radius"], own["sweep"] * (end - begin)
    start = own["start"] + own["sweep"] * begin + angle
    arcs["start"] = start - 360 * np.floor(start / 360)
    x0, y0, dx, dy = own["x0"], own["y0"], own["x1"] - own["x0"], own["y1"] - own["y0"]
    lines["x0"], lines["y0"] = placed(x0 + dx * begin, y0 + dy * begin)
    lines["x1"], lines["y1"] = placed(x0 + dx * end, y0 + dy * end)
    return arcs.compress(own["sweep"] != 0), lines.compress(own["sweep"] == 0)


def _poses(targets: Targets, rows: Column, time: float) -> tuple[Floats, ...]:
    """Each obstacle's pivot, angle, and that angle's cosine and sine, by its latest leg."""
    legs = targets.legs.take(targets.rows["first_leg"][rows] + targets.rows["leg_count"][rows] - 1)
    dt = time - legs["t"]
    x, y = (position(legs[axis], legs["v" + axis], legs["a" + axis], dt) for axis in "xy")
    angle = legs["angle"] + legs["spin"] * dt
    return x, y, angle, *cos_sin(angle)
