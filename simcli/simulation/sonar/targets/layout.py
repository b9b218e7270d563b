"""The targets' rows.

A target's row changes as bodies come and go, so whatever outlasts a look ahead holds its id.
"""

from typing import NamedTuple

from simcli.jit.lanes import Floats
from simcli.jit.marks import inlined
from simcli.jit.rows import Int32, Row, Rows
from simcli.world.layout import PieceRow


class TargetRow(Row):
    """An obstacle, a receiver or a body."""

    reach: float
    """How far its outline is from its pivot, at most."""
    echoed: float
    """With a tick, when its latest echo starts."""
    needed: float
    """Until this time an echo or a Silhouette refers to it, even if it has gone."""
    id: Int32
    listens: Int32
    moves: Int32
    """If so, its pieces are relative to its pivot. Otherwise they are in world coordinates."""
    is_disc: Int32
    first_piece: Int32
    piece_count: Int32
    first_leg: Int32
    leg_count: Int32
    first_cell: Int32
    cell_count: Int32


class BoundingCircle(Row):
    """A circle that holds a target throughout the stretch being run. `x` is NaN if it is absent."""

    x: float
    y: float
    radius: float


class IndexNode(Row):
    """The boxes of its children, one in each lane."""

    left: Floats
    right: Floats
    top: Floats
    bottom: Floats


class Leg(Row):
    """A piece of motion, which holds from `t` until just before `end`."""

    t: float
    end: float
    x: float
    y: float
    vx: float
    vy: float
    ax: float
    ay: float
    angle: float
    spin: float
    scale: float
    """Of the target's reach and radii. A ball is a unit circle, scaled; all else has 1."""
    id: Int32
    present: Int32


class GlowCell(Row):
    """A short part of an outline that can glow: its middle, and the time at which it goes dark."""

    x: float
    y: float
    dark: float
    begin: float
    end: float
    """How far along its `piece` it lies, from 0 to 1."""
    piece: Int32


class SpatialIndex(NamedTuple):
    nodes: Rows[IndexNode]
    rows: Rows[Int32]
    """The target of each leaf."""
    found: Rows[Int32]
    """Room for one query."""


class Targets(NamedTuple):
    """Obstacles and receivers by rising id, and then bodies likewise. Ties go by that order."""

    rows: Rows[TargetRow]
    bounds: Rows[BoundingCircle]
    pieces: Rows[PieceRow]
    legs: Rows[Leg]
    cells: Rows[GlowCell]
    tree: SpatialIndex
    first_body: int


@inlined
def pieces_of(target: TargetRow) -> slice:
    return slice(target.first_piece, target.first_piece + target.piece_count)


@inlined
def cells_of(target: TargetRow) -> slice:
    return slice(target.first_cell, target.first_cell + target.cell_count)
