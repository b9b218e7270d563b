"""Still edges that go on in one line become one, so a floor of tiles costs what a plain one does.

The first edge of a line, its *lead*, is lengthened to the line's end. The others leave the broad
phase, and so do two edges with which solid obstacles lie against each other.
"""

import numpy as np
from numpy.typing import NDArray

from simcli.jit.rows import Rows, table
from simcli.simulation.contact.layout import NONE, SIDES, ShapeKind
from simcli.simulation.contact.scenery.layout import FusedEdge
from simcli.simulation.contact.scenery.setup import Scenery
from simcli.simulation.state.layout import State
from simcli.world.layout import ShapeType
from simcli.world.world import World

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_SAME_PLACE, _SAME_WAY = 1e-12, 1e-11
"""Differences that are only rounding: as a share of the world's extent, and in a normal."""


def fuse(scenery: Scenery, world: World, state: State) -> Rows[FusedEdge]:
    """Change the scenery, and return what it takes to undo that."""
    bodies, shapes, _, vertices = scenery
    edges = _fusible(scenery, state)
    if len(edges) < 2:
        return table(FusedEdge, 0)
    owners, first = shapes["body"][edges], shapes["first_vertex"][edges]
    x, y = (vertices[axis][[first, first + 1]] + bodies[axis][owners] for axis in "xy")
    near = _SAME_PLACE * world.extent
    start, end = _classes(_clusters(x, near), _clusters(y, near))
    is_solid = world.obstacles["shape_type"][owners - SIDES] == ShapeType.POLYGON
    spots = 2 * len(edges)
    is_inner = is_solid & np.isin(start * spots + end, (end * spots + start)[is_solid])

    nx, ny = vertices["nx"][first], vertices["ny"][first]
    line = _classes(
        *(_clusters(part, _SAME_WAY) for part in (nx, ny)),
        _clusters(nx * x[0] + ny * y[0], near),
        *(shapes[field][edges] for field in ("restitution", "friction", "belt", "radius")),
    )
    order = np.lexsort((nx * y[0] - ny * x[0], line))
    order = order[~is_inner[order]]
    follows = np.zeros(len(order) + 1, bool)
    follows[1:-1] = (line[order[1:]] == line[order[:-1]]) & (start[order[1:]] == end[order[:-1]])
    leads = order[np.maximum.accumulate(np.arange(len(order)) * ~follows[:-1])]

    is_joined, is_last = follows[:-1] | follows[1:], follows[:-1] & ~follows[1:]
    pieces = np.append(np.flatnonzero(is_inner), order[is_joined])
    rows = table(FusedEdge, len(pieces))
    rows["piece"], rows["reach"] = edges[pieces], shapes["reach"][edges[pieces]]
    rows["lead"] = np.append(np.full(np.count_nonzero(is_inner), NONE), edges[leads[is_joined]])
    rows["x"], rows["y"] = (vertices[axis][first[pieces] + 1] for axis in "xy")
    bodies["fused"][owners[pieces]] = 1
    _lengthen(scenery, edges[leads[is_last]], x[1, order[is_last]], y[1, order[is_last]])
    return rows[np.argsort(rows["lead"], kind="stable")]


def _fusible(scenery: Scenery, state: State) -> Integers:
    """The edges of still obstacles that every body collides with alike."""
    if state.environment.ignoring or state.ledger.passes:
        return np.zeros(0, np.int64)
    bodies, shapes = scenery.bodies, scenery.shapes
    is_plain = (bodies["fixed"] * bodies["alive"] != 0) & ~np.isin(
        bodies["id"], state.joints["b"][: state.ledger.joints]
    )
    return np.flatnonzero((shapes["kind"] == ShapeKind.POLYGON) & is_plain[shapes["body"]])


def _lengthen(scenery: Scenery, edges: Integers, x: Floats, y: Floats) -> None:
    bodies, shapes, _, vertices = scenery
    owners, ends = shapes["body"][edges], shapes["first_vertex"][edges] + 1
    x, y = x - bodies["x"][owners], y - bodies["y"][owners]
    vertices["own_x"][ends], vertices["own_y"][ends] = x, y
    shapes["reach"][edges] = np.maximum(shapes["reach"][edges], np.sqrt(x * x + y * y))


def _clusters(values: Floats, near: float) -> Integers:
    """A number for each value, which it shares with those that are near it."""
    ascending = np.sort(values, axis=None)
    return np.searchsorted(ascending[1:][np.diff(ascending) > near], values, side="right")


def _classes(*keys: Floats | Integers) -> Integers:
    """A number for each place in the keys, which it shares with those that agree in all."""
    rows = np.column_stack([key.ravel() for key in keys])
    order = np.lexsort(rows.T)
    classes = np.zeros(len(rows), np.int64)
    classes[order[1:]] = np.cumsum((rows[order[1:]] != rows[order[:-1]]).any(axis=1))
    return classes.reshape(keys[0].shape)
