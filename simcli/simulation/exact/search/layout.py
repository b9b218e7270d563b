"""The tables of the grid and the queue."""

from typing import Annotated, NamedTuple

from simcli.jit.lanes import Floats, Indices
from simcli.jit.marks import Bound
from simcli.jit.rows import Int32, Int64, Row, Rows
from simcli.simulation.exact.layout import Ball, Flight, System

PLACES = 3
"""For balls, in a cell's own row."""


class Lattice(Row):
    """The fine cells. The outer ones reach out for ever."""

    cell_width: float
    cell_height: float
    slack: float
    """A ball leaves its cell only when it is this far beyond it, which spares it many crossings."""
    overhang: float
    """The slack, and room for rounding: no centre lies farther outside its cell."""
    snug: float
    """A cell lists the features that a ball of this radius can touch from it."""
    columns: Int32
    rows: Int32
    levels: Int32
    """Up to the highest that has held a ball."""
    leaves: Int32
    self_reliant: Int32
    """Whether a ball can have events of its own."""
    with_shells: Int32
    """Whether level-0 balls keep neighbour lists."""
    prefetches: Int32
    prefetches_features: Int32


class Level(Row):
    bound: float
    """It takes the balls up to this radius that no lower level takes."""
    radius: float
    """Of the largest that it has held."""
    first_cell: Int32
    columns: Int32
    shift: Int32
    balls: Int32


class Cell(Row):
    balls: Annotated[Rows[Int32], PLACES]
    count: Int32
    first_feature: Int32
    """A fine cell's features end where the next cell's begin."""


class BallPlan(Row):
    """A ball's next event but for crossings, and its place."""

    time: float
    key: Int64
    partner_changes: Int32
    column: Int32
    """NONE while it is absent."""
    row: Int32
    level: Int32


class Shell(Row):
    """A circle round a ball's anchor, which holds the whole ball, and its neighbour list."""

    x: float
    y: float
    radius: float
    slots: Indices
    """After the first `count` it is the ball's own."""
    count: Int32
    is_complete: Int32


class Candidates(Row):
    """Room to work in: a ball for each lane, and when it would be met."""

    slots: Indices
    times: Floats


class Node(Row):
    time: float
    key: Int64


class Coming(Row):
    """How far the coming events have been prefetched."""

    shift: Int64
    """Takes a leaf of the queue to its branch."""
    first_stage: Int64
    second_stage: Int64
    """The keys of the events that were taken up one and two calls ago."""


class Neighbourhoods(NamedTuple):
    """The tables of a Search from which neighbour lists are made."""

    balls: Rows[Ball]
    lattice: Lattice
    cells: Rows[Cell]
    plans: Rows[BallPlan]
    shells: Rows[Shell]
    found: Rows[Int32]


class Lookahead(NamedTuple):
    """What prefetching reads and keeps."""

    around: Neighbourhoods
    flights: Rows[Flight]
    queue: Rows[Node]
    coming: Coming
    leaders: Rows[Int64]


class Search(NamedTuple):
    system: System
    lattice: Lattice
    levels: Rows[Level]
    cells: Rows[Cell]
    cell_features: Rows[Int32]
    plans: Rows[BallPlan]
    shells: Rows[Shell]
    queue: Rows[Node]
    found: Rows[Int32]
    """Room for every slot, and for the lanes that are left over."""
    candidates: Candidates
    anchor: Bound[[int, float, float], None]
    prefetch_ahead: Bound[[int], None]
    """These two are bound, and so compiled, only if the lattice asks for them."""
