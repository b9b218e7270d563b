"""Finding the targets that a ring or a ray may meet, in about √n steps among n.

It is a packed R-tree (Kamel and Faloutsos, "On packing R-trees", 1993) in Morton's order. Node k
has the children 4k + 1 to 4k + 4, and each leaf is one target's box. As targets move the boxes are
refitted, and the leaves are sorted again only once they have drifted apart. What a query finds is
used in the order of the rows, so the index changes no result.
"""

import math

import numpy as np
from numpy.typing import NDArray

from simcli.geometry.nearby import Floats
from simcli.jit.marks import entry_point, inlined, kernel
from simcli.jit.rows import Int32, Rows, int32s, table
from simcli.simulation.sonar.geometry import length
from simcli.simulation.sonar.targets.layout import (
    BoundingBox,
    BoundingCircle,
    Leg,
    SpatialIndex,
    TargetRow,
    Targets,
)
from simcli.simulation.sonar.targets.poses import pivot_at

FAN = 4
_FAR = 1e150
"""Beyond every place, with a square that is still a number."""


def build_index(bounds: Rows[BoundingCircle]) -> SpatialIndex:
    """An index that has yet to be refitted."""
    leaves = FAN
    while leaves < len(bounds):
        leaves *= FAN
    # By rank and not by place, so that one stray target does not crowd all the rest into a corner.
    order = np.argsort(_spread(_ranks(bounds["x"])) << 1 | _spread(_ranks(bounds["y"])))
    boxes = table(BoundingBox, (leaves - 1) // (FAN - 1) + leaves)
    boxes["left"] = boxes["top"] = _FAR
    boxes["right"] = boxes["bottom"] = -_FAR
    return SpatialIndex(boxes, int32s(order), int32s(np.zeros(len(boxes) + FAN)))


def _ranks(values: Floats) -> NDArray[np.int64]:
    """Scaled to 16 bits."""
    ranks = np.empty(len(values), np.int64)
    ranks[np.argsort(values, kind="stable")] = np.arange(len(values))
    return (ranks << 16) // max(1, len(values))


def _spread(bits: NDArray[np.int64]) -> NDArray[np.int64]:
    """With a zero between every two bits."""
    for shift, mask in ((8, 0x00FF00FF), (4, 0x0F0F0F0F), (2, 0x33333333), (1, 0x55555555)):
        bits = (bits | bits << shift) & mask
    return bits


@entry_point("the sonar's index")
def refit(targets: Targets, start: float, stop: float) -> float:
    """Fit the bounds to a stretch of time, and the boxes to the bounds.

    Returns the girth of the boxes, with which the cost of a query grows.
    """
    index, bounds = targets.tree, targets.bounds
    for row in range(len(bounds)):
        if targets.rows[row].moves:
            _bound(targets.rows[row], targets.legs, start, stop, bounds[row])
    boxes, first_leaf, girth = index.boxes, _first_leaf(index), 0.0
    for leaf in range(len(index.rows)):
        box, bound = boxes[first_leaf + leaf], bounds[index.rows[leaf]]
        box.left, box.right = bound.x - bound.radius, bound.x + bound.radius
        box.top, box.bottom = bound.y - bound.radius, bound.y + bound.radius
        if math.isnan(bound.x):
            box.left, box.right, box.top, box.bottom = _FAR, -_FAR, _FAR, -_FAR
    for node in range(first_leaf - 1, -1, -1):
        left, right, top, bottom = _FAR, -_FAR, _FAR, -_FAR
        for child in range(FAN * node + 1, FAN * node + FAN + 1):
            box = boxes[child]
            left, right = min(left, box.left), max(right, box.right)
            top, bottom = min(top, box.top), max(bottom, box.bottom)
        box = boxes[node]
        box.left, box.right, box.top, box.bottom = left, right, top, bottom
        girth += max(0.0, right - left + bottom - top)
    return girth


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
    found, first_leaf, done, count = index.found, _first_leaf(index), 0, 1
    found[0], least, most = 0, max(inner, 0.0) * inner, outer * outer
    # Breadth first and without branches, since half of all tests go each way.
    while done < count and found[done] < first_leaf:
        first = FAN * int(found[done]) + 1
        for child in range(first, first + FAN):
            box = index.boxes[child]
            left, right, top, bottom = box.left - x, x - box.right, box.top - y, y - box.bottom
            near_x, near_y = max(left, right, 0.0), max(top, bottom, 0.0)
            far_x, far_y = min(left, right), min(top, bottom)
            near, far = near_x * near_x + near_y * near_y, far_x * far_x + far_y * far_y
            found[count] = child
            count += int((near <= most) & (far >= least))
        done += 1
    return _rows(index, found[done:count])


@kernel
def near_ray(
    index: SpatialIndex, x: float, y: float, ux: float, uy: float, reach: float, margin: float
) -> Rows[Int32]:
    """In order, the rows whose boxes come within `margin` of a ray that is `reach` long."""
    found, first_leaf, done, count = index.found, _first_leaf(index), 0, 1
    found[0] = 0
    while done < count and found[done] < first_leaf:
        first = FAN * int(found[done]) + 1
        for child in range(first, first + FAN):
            box = index.boxes[child]
            half_x, half_y = (
                (box.right - box.left) / 2.0 + margin,
                (box.bottom - box.top) / 2.0 + margin,
            )
            dx, dy = (box.left + box.right) / 2.0 - x, (box.top + box.bottom) / 2.0 - y
            along, half = dx * ux + dy * uy, half_x * abs(ux) + half_y * abs(uy)
            beside = abs(dx * uy - dy * ux) <= half_x * abs(uy) + half_y * abs(ux)
            found[count] = child
            count += int(beside & (-half <= along) & (along <= reach + half))
        done += 1
    return _sorted(_rows(index, found[done:count]))


@inlined
def _first_leaf(index: SpatialIndex) -> int:
    return (len(index.boxes) - 1) // FAN


@inlined
def _rows(index: SpatialIndex, leaves: Rows[Int32]) -> Rows[Int32]:
    for k in range(len(leaves)):
        leaves[k] = index.rows[leaves[k] - _first_leaf(index)]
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
