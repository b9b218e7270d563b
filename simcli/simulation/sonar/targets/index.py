"""Finding the targets that a ring or a ray may meet, in about √n steps among n.

It is a tree of boxes, packed by halving at the median in x and y by turns (Bentley's k-d tree).
Node k has the children 8k + 1 to 8k + 8, which are tested at once, and each leaf is one target's
box. As targets move the boxes are refitted, and the leaves are sorted again only once they have
drifted apart. What a query finds is used in the order of the rows, so the index changes no result.
"""

import math

import numpy as np

from simcli.jit.lanes import LANES, bits, load, maximum, minimum
from simcli.jit.marks import entry_point, inlined, kernel
from simcli.jit.rows import Int32, Rows, aligned_table, int32s
from simcli.simulation.sonar.geometry import length
from simcli.simulation.sonar.targets.layout import (
    BoundingCircle,
    IndexNode,
    Leg,
    SpatialIndex,
    TargetRow,
    Targets,
)
from simcli.simulation.sonar.targets.poses import pivot_at

_FAR = 1e150
"""Beyond every place, with a square that is still a number."""
_EMPTY = (_FAR, -_FAR, _FAR, -_FAR)


def build_index(bounds: Rows[BoundingCircle]) -> SpatialIndex:
    """An index that has yet to be refitted."""
    leaves = LANES
    while leaves < len(bounds):
        leaves *= LANES
    order, size, axes = np.arange(len(bounds)), leaves, (bounds["x"], bounds["y"])
    while size > LANES:
        whole = len(order) // size * size
        for groups in (order[:whole].reshape(-1, size), order[None, whole:]):
            if groups.shape[1] > size // 2:
                halved = np.argpartition(axes[0][groups], size // 2)
                groups[:] = np.take_along_axis(groups, halved, 1)
        size, axes = size // 2, (axes[1], axes[0])
    nodes = aligned_table(IndexNode, (leaves - 1) // (LANES - 1))
    nodes["left"], nodes["right"], nodes["top"], nodes["bottom"] = _EMPTY
    return SpatialIndex(nodes, int32s(order), int32s(np.zeros(len(nodes) + leaves + 1)))


@entry_point("the sonar's index")
def refit(targets: Targets, start: float, stop: float) -> float:
    """Fit the bounds to a stretch of time, and the boxes to the bounds.

    Returns the girth of the boxes, with which the cost of a query grows.
    """
    index, bounds = targets.tree, targets.bounds
    for row in range(len(bounds)):
        if targets.rows[row].moves:
            _bound(targets.rows[row], targets.legs, start, stop, bounds[row])
    nodes, girth = index.nodes, 0.0
    for leaf in range(len(index.rows)):
        bound = bounds[index.rows[leaf]]
        x, y, radius = bound.x, bound.y, bound.radius
        box = _EMPTY if math.isnan(x) else (x - radius, x + radius, y - radius, y + radius)
        _set_box(nodes, len(nodes) + leaf, box)
    for number in range(len(nodes) - 1, -1, -1):
        node, (left, right, top, bottom) = nodes[number], _EMPTY
        for lane in range(LANES):
            left, right = min(left, node.left[lane]), max(right, node.right[lane])
            top, bottom = min(top, node.top[lane]), max(bottom, node.bottom[lane])
        if number:
            _set_box(nodes, number, (left, right, top, bottom))
        girth += max(0.0, right - left + bottom - top)
    return girth


@kernel
def _set_box(nodes: Rows[IndexNode], child: int, box: tuple[float, float, float, float]) -> None:
    node, lane = nodes[(child - 1) // LANES], (child - 1) % LANES
    node.left[lane], node.right[lane], node.top[lane], node.bottom[lane] = box


@kernel
def _bound(
    target: TargetRow, legs: Rows[Leg], start: float, stop: float, bound: BoundingCircle
) -> None:
    left, right, top, bottom, scale = _FAR, -_FAR, _FAR, -_FAR, 0.0
    for row in range(target.first_leg, target.first_leg + target.leg_count):
        leg = legs[row]
        early, late = max(leg.t, start), min(leg.end, stop)
        (x0, y0), (x1, y1) = pivot_at(leg, early), pivot_at(leg, late)
        # A parabola leaves its chord by at most |a| Δt² / 8.
        bulge = (late - early) * (late - early) / 8.0
        bulge_x, bulge_y = abs(leg.ax) * bulge, abs(leg.ay) * bulge
        left, right = min(left, min(x0, x1) - bulge_x), max(right, max(x0, x1) + bulge_x)
        top, bottom = min(top, min(y0, y1) - bulge_y), max(bottom, max(y0, y1) + bulge_y)
        scale = max(scale, leg.scale)
    bound.x = (left + right) / 2.0 if target.leg_count else math.nan
    bound.y = (top + bottom) / 2.0
    bound.radius = length(right - left, bottom - top) / 2.0 + target.reach * scale


@kernel
def near_ring(index: SpatialIndex, x: float, y: float, inner: float, outer: float) -> Rows[Int32]:
    """The rows whose boxes reach between two radii about a point, in no order."""
    found, done, count = index.found, 0, 1
    found[0], least, most = 0, abs(inner) * inner, outer * outer
    while done < count and found[done] < len(index.nodes):
        node = index.nodes[found[done]]
        left, right = load(node.left) - x, x - load(node.right)
        top, bottom = load(node.top) - y, y - load(node.bottom)
        near_x, near_y = maximum(maximum(left, right), 0.0), maximum(maximum(top, bottom), 0.0)
        far_x, far_y = minimum(left, right), minimum(top, bottom)
        near, far = near_x * near_x + near_y * near_y, far_x * far_x + far_y * far_y
        count = _add_children(found, done, count, bits((near < most) & (far > least)))
        done += 1
    return _rows(index, found[done:count])


@kernel
def near_ray(
    index: SpatialIndex, x: float, y: float, ux: float, uy: float, reach: float, margin: float
) -> Rows[Int32]:
    """In order, the rows whose boxes come within `margin` of a ray that is `reach` long."""
    found, done, count = index.found, 0, 1
    found[0] = 0
    while done < count and found[done] < len(index.nodes):
        node = index.nodes[found[done]]
        left, right, top, bottom = (
            load(node.left),
            load(node.right),
            load(node.top),
            load(node.bottom),
        )
        half_x, half_y = (right - left) / 2.0 + margin, (bottom - top) / 2.0 + margin
        dx, dy = (left + right) / 2.0 - x, (top + bottom) / 2.0 - y
        along, half = dx * ux + dy * uy, half_x * abs(ux) + half_y * abs(uy)
        beside = abs(dx * uy - dy * ux) < half_x * abs(uy) + half_y * abs(ux)
        met = beside & (along + half > 0.0) & (along - half < reach)
        count = _add_children(found, done, count, bits(met))
        done += 1
    return _sorted(_rows(index, found[done:count]))


@inlined
def _add_children(found: Rows[Int32], parent: int, count: int, met: int) -> int:
    """The search goes breadth first and without branches, since half of all tests go each way."""
    first = LANES * int(found[parent]) + 1
    for lane in range(LANES):
        found[count] = first + lane
        count += met >> lane & 1
    return count


@inlined
def _rows(index: SpatialIndex, leaves: Rows[Int32]) -> Rows[Int32]:
    for k in range(len(leaves)):
        leaves[k] = index.rows[leaves[k] - len(index.nodes)]
    return leaves


@kernel
def _sorted(rows: Rows[Int32]) -> Rows[Int32]:
    """In place, by Shell's method."""
    gap = len(rows)
    while gap > 1:
        gap = gap // 3 + 1 if gap > 32 else 1
        for k in range(gap, len(rows)):
            row, hole = rows[k], k
            while hole >= gap and rows[hole - gap] > row:
                rows[hole] = rows[hole - gap]
                hole -= gap
            rows[hole] = row
    return rows
