"""The outlines of `visible = "on_hit"`, cut into cells that glow one by one."""

import numpy as np

from simcli.numerics.jit import Table, table
from simcli.numerics.trig import RADIANS_PER_DEGREE, cos_sin
from simcli.records.layout import ARC, LINE, Role
from simcli.simulation.sonar.layout import CELL, Stage
from simcli.world.nearby import expand
from simcli.world.world import World

CELLS_ACROSS = 400
"""Cells in a line as long as the world's longer side."""
MOST_CELLS = 500_000
"""Cells are made longer where there would be more than about this many."""


class Outlines:
    """`cells` is for the kernels to light. Making it sets each target's slice of it."""

    def __init__(self, world: World, targets: Table, pieces: Table) -> None:
        hidden = np.zeros(len(world.objects), bool)
        for group, declared in zip(world.objects.groups, world.declarations, strict=True):
            if group.type == "obstacle" and declared.visible == "on_hit":
                hidden[group.first : group.ids.stop] = True
        owners = np.repeat(np.arange(len(targets)), targets.piece_count)
        pieces = pieces[hidden[targets.id[owners]]]

        dx, dy = pieces.x1 - pieces.x0, pieces.y1 - pieces.y0
        curved = pieces.radius * pieces.sweep * RADIANS_PER_DEGREE
        lengths = np.where(pieces.sweep == 0, np.sqrt(dx * dx + dy * dy), curved)
        total = float(np.cumsum(lengths)[-1]) if len(pieces) else 0.0
        self.cell = max(world.extent / CELLS_ACROSS, total / MOST_CELLS)
        counts = np.maximum(lengths // self.cell + 1, pieces.sweep // 45).astype(np.intp)
        piece, part = expand(np.zeros_like(counts), counts)
        self._pieces, self._piece = pieces, piece
        self._begin, self._end = part / counts[piece], (part + 1) / counts[piece]

        own, middle = pieces[piece], (self._begin + self._end) / 2
        cos, sin = cos_sin(own.start + own.sweep * middle)
        self.cells = cells = table(CELL, len(piece))
        cells.x = np.where(own.sweep == 0, own.x0 + dx[piece] * middle, own.x + own.radius * cos)
        cells.y = np.where(own.sweep == 0, own.y0 + dy[piece] * middle, own.y + own.radius * sin)
        targets.cell_count = np.bincount(own.obstacle, minlength=len(targets))
        targets.first_cell = np.cumsum(targets.cell_count) - targets.cell_count

    def marks(self, stage: Stage, time: float, afterglow: float) -> tuple[Table, Table]:
        """The ARC and LINE rows of the cells that glow, where their obstacles now are."""
        lit = np.flatnonzero(self.cells["dark"] > max(time, 0.0))
        if not len(lit):
            return table(ARC, 0), table(LINE, 0)
        own, begin, end = self._pieces[self._piece[lit]], self._begin[lit], self._end[lit]
        strength = np.minimum((self.cells.dark[lit] - time) / afterglow, 1.0)
        rows, inverse = np.unique(own.obstacle, return_inverse=True)
        x, y, angle, cos, sin = (column[inverse] for column in _poses(stage, rows, time))

        arcs, lines = table(ARC, len(lit)), table(LINE, len(lit))
        for marks in (arcs, lines):
            marks.role, marks.owner = Role.GLOW, stage.targets.id[own.obstacle]
            marks.strength = strength
        arcs.x, arcs.y = x + own.x * cos - own.y * sin, y + own.x * sin + own.y * cos
        arcs.radius, arcs.sweep = own.radius, own.sweep * (end - begin)
        start = own.start + own.sweep * begin + angle
        arcs.start = start - 360 * np.floor(start / 360)
        for name, share in (("0", begin), ("1", end)):
            px, py = own.x0 + (own.x1 - own.x0) * share, own.y0 + (own.y1 - own.y0) * share
            lines["x" + name], lines["y" + name] = x + px * cos - py * sin, y + px * sin + py * cos
        return arcs[own.sweep != 0], lines[own.sweep == 0]


def _poses(stage: Stage, rows: Table, time: float) -> tuple[Table, ...]:
    """Each obstacle's pivot, angle, and that angle's cosine and sine, by its latest leg."""
    legs = stage.legs[stage.targets.first_leg[rows] + stage.targets.leg_count[rows] - 1]
    dt = time - legs.t
    angle = legs.angle + legs.spin * dt
    return legs.x + legs.vx * dt, legs.y + legs.vy * dt, angle, *cos_sin(angle)
