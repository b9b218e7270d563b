"""Discs and polygons, and how deeply they overlap, for many pairs at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np

from simcli.geometry.convex_parts import STACK_ROWS, STRAIGHT, ConvexPart, Corner, cut_all
from simcli.geometry.nearby import (
    CHUNK,
    Circles,
    Flags,
    Floats,
    Indices,
    Pairs,
    Period,
    expand,
    shortest,
)
from simcli.jit.rows import Row, Rows, as_table, int32s, table
from simcli.numerics.trig import cos_sin

R = TypeVar("R", bound=Row)


class Edges(NamedTuple):
    """A row for each edge and a column for each polygon; those with fewer edges repeat some."""

    x: Floats
    y: Floats
    dx: Floats
    dy: Floats

    def normals(self) -> tuple[Floats, Floats]:
        length = np.sqrt(self.dx * self.dx + self.dy * self.dy)
        return self.dy / length, -self.dx / length


class Overlap(NamedTuple):
    """Moving the first shape by `depth` along (nx, ny) leaves the two touching."""

    depth: Floats
    nx: Floats
    ny: Floats

    def reversed(self) -> "Overlap":
        return Overlap(self.depth, -self.nx, -self.ny)

    def put(self, rows: Indices, part: "Overlap") -> None:
        self.depth[rows], self.nx[rows], self.ny[rows] = part


class Parts(NamedTuple):
    """Convex shapes about the same centres, and each whole shape's run of them."""

    shapes: "Shapes"
    first: Indices
    counts: Indices

    def deepest(self, rows: Indices, measure: Callable[[Indices, Indices], Overlap]) -> Overlap:
        """`measure` is given places in `rows`, and a part of the shape at each."""
        place, part = expand(self.first[rows], self.counts[rows])
        found = measure(place, part)
        best = np.lexsort((found.depth, place))[np.cumsum(self.counts[rows]) - 1]
        return Overlap(*(column[best] for column in found))


@dataclass(frozen=True)
class Shapes:
    """Shapes as they lie. A disc has no corners, and a line is a polygon with two."""

    x: Floats
    y: Floats
    radius: Floats
    first: Indices
    count: Indices
    corners: Floats
    """Offsets from (x, y), already turned."""
    owner: Indices
    """A number that tells the caller whose each is."""
    parts: Parts | None = None
    """None if all are convex."""

    @staticmethod
    def of_bodies(bodies: Rows[R], vertices: Floats) -> "Shapes":
        x, y, radius = (np.array(bodies[name]) for name in ("x", "y", "radius"))
        count = np.array(bodies["vertex_count"], np.intp)
        corners = np.empty((0, 2))
        if len(vertices):
            body, vertex = expand(bodies["first_vertex"], count)
            cos, sin = cos_sin(np.array(bodies["angle"]))
            own_x, own_y = vertices[vertex].T
            corners = np.column_stack(turned(own_x, own_y, cos[body], sin[body]))
        ids = np.array(bodies["id"])
        shapes = Shapes(x, y, radius, np.cumsum(count) - count, count, corners, ids)
        return shapes._with_parts() if len(corners) else shapes

    def _with_parts(self) -> "Shapes":
        shape, corner = expand(self.first, self.count)
        first = self.first[shape]
        following = np.add(first, (corner - first + 1) % self.count[shape])
        side = self.corners[following] - self.corners
        (dx, dy), (next_dx, next_dy) = side.T, side[following].T
        if not (
            dx * next_dy - dy * next_dx < -STRAIGHT * np.abs(dx * next_dx + dy * next_dy)
        ).any():
            return self
        parts, cut = table(ConvexPart, len(self) + len(corner)), table(Corner, 3 * len(corner))
        stack = int32s(np.zeros(STACK_ROWS * self.count.max()))
        done = cut_all(as_table(Corner, self.corners), int32s(self.count), stack, parts, cut)
        whole, count = (parts[field][:done].astype(np.intp) for field in ("polygon", "count"))
        corners = np.column_stack((cut["x"], cut["y"]))
        convex = Shapes(*self.circles.take(whole), np.cumsum(count) - count, count, corners, whole)
        counts = np.bincount(whole)
        return replace(self, parts=Parts(convex, np.cumsum(counts) - counts, counts))

    @staticmethod
    def of_discs(x: Floats, y: Floats, radius: Floats) -> "Shapes":
        none = np.zeros(len(x), np.intp)
        return Shapes(x, y, radius, none, none, np.empty((0, 2)), none)

    def __len__(self) -> int:
        return len(self.x)

    @property
    def circles(self) -> Circles:
        return Circles(self.x, self.y, self.radius)

    def take(self, rows: Indices | Flags | slice) -> "Shapes":
        if isinstance(rows, np.ndarray) and rows.dtype == bool:
            rows = rows.nonzero()[0]  # Once, and not for every column.
        first, count = self.first[rows], self.count[rows]
        parts = self.parts and Parts(
            self.parts.shapes, self.parts.first[rows], self.parts.counts[rows]
        )
        return Shapes(*self.circles.take(rows), first, count, self.corners, self.owner[rows], parts)

    def at(self, x: Floats, y: Floats) -> "Shapes":
        return replace(self, x=x, y=y)

    def edges(self, rows: Indices) -> Edges:
        first, count = self.first[rows], self.count[rows]
        ring = np.add(first, np.arange(count.max() + 1)[:, None] % count)
        x, y = self.corners[:, 0][ring], self.corners[:, 1][ring]
        return Edges(x[:-1], y[:-1], x[1:] - x[:-1], y[1:] - y[:-1])

    def polygon_chunks(self, rows: Indices, among: Flags | bool = True) -> Iterator[Indices]:
        """The places in `rows` that are polygons, few enough at a time to lay out their edges."""
        places = np.flatnonzero((self.count[rows] > 0) & among)
        size = max(1, CHUNK // int(self.count[rows].max(initial=1)))
        return (places[first : first + size] for first in range(0, len(places), size))

    def reach(self) -> Floats:
        """How far each reaches from its centre, with a row for each Side."""
        reach = np.tile(self.radius, (4, 1))
        for rows in self.polygon_chunks(np.arange(len(self))) if len(self.corners) else ():
            x, y, _, _ = self.edges(rows)
            reach[:, rows] = -x.min(axis=0), x.max(axis=0), -y.min(axis=0), y.max(axis=0)
        return reach

    def middles(self) -> tuple[Floats, Floats]:
        """The mean of each one's corners."""
        shape, corner = expand(self.first, self.count)
        x, y = (np.bincount(shape, own, len(self)) for own in self.corners[corner].T)
        return x / np.maximum(self.count, 1), y / np.maximum(self.count, 1)

    def areas(self) -> Floats:
        areas = np.pi * self.radius * self.radius
        if len(self.corners):
            shape, corner = expand(self.first, self.count)
            first = self.first[shape]
            following = np.add(first, (corner - first + 1) % self.count[shape])
            (x, y), (next_x, next_y) = self.corners[corner].T, self.corners[following].T
            twice = np.bincount(shape, x * next_y - y * next_x, len(self))
            areas = np.where(self.count > 0, twice / 2, areas)
        return areas


def turned(x: Floats, y: Floats, cos: Floats, sin: Floats) -> tuple[Floats, Floats]:
    return x * cos - y * sin, x * sin + y * cos


def direction(dx: Floats, dy: Floats) -> tuple[Floats, Floats, Floats]:
    """The length and the unit vector, which is +x where there is no length."""
    length = np.sqrt(dx * dx + dy * dy)
    none = length == 0
    return length, (dx + none) / (length + none), dy / (length + none)


def overlap(a: Shapes, b: Shapes, pairs: Pairs, period: Period) -> Overlap:
    """For each pair of a row of `a` and a row of `b`. The depth is negative if they are apart."""
    i, j = pairs
    return overlap_at(a, b, pairs, *shortest(a.x[i] - b.x[j], a.y[i] - b.y[j], period))


def overlap_at(a: Shapes, b: Shapes, pairs: Pairs, dx: Floats, dy: Floats) -> Overlap:
    """Likewise, with the centre of each first shape at (dx, dy) from that of the second."""
    i, j = pairs
    if parts := a.parts:
        return parts.deepest(i, lambda k, n: overlap_at(parts.shapes, b, (n, j[k]), dx[k], dy[k]))
    if b.parts:
        return overlap_at(b, a, (j, i), -dx, -dy).reversed()
    distance, nx, ny = direction(dx, dy)
    result = Overlap(a.radius[i] + b.radius[j] - distance, nx, ny)
    if not len(a.corners) and not len(b.corners):
        return result
    for k in b.polygon_chunks(j, a.count[i] == 0):
        result.put(k, disc_in_polygon(dx[k], dy[k], a.radius[i[k]], b.edges(j[k])))
    for k in a.polygon_chunks(i, b.count[j] == 0):
        result.put(k, disc_in_polygon(-dx[k], -dy[k], b.radius[j[k]], a.edges(i[k])).reversed())
    for k in a.polygon_chunks(i, b.count[j] > 0):
        result.put(k, _polygon_in_polygon(dx[k], dy[k], a.edges(i[k]), b.edges(j[k])))
    return result


def disc_in_polygon(x: Floats, y: Floats, radius: Floats | float, edges: Edges) -> Overlap:
    """A centre inside leaves by the nearest face, and one outside away from the nearest point."""
    px, py, dx, dy = x - edges.x, y - edges.y, edges.dx, edges.dy
    each = np.arange(len(x))
    along = np.clip((px * dx + py * dy) / (dx * dx + dy * dy), 0, 1)
    away_x, away_y = px - along * dx, py - along * dy
    nearest = (away_x * away_x + away_y * away_y).argmin(axis=0), each
    distance, ux, uy = direction(away_x[nearest], away_y[nearest])

    nx, ny = edges.normals()
    height = px * nx + py * ny
    face = height.argmax(axis=0), each
    inside = height[face] < 0
    return Overlap(
        radius - np.where(inside, -distance, distance),
        np.where(inside, nx[face], ux),
        np.where(inside, ny[face], uy),
    )


def _polygon_in_polygon(dx: Floats, dy: Floats, a: Edges, b: Edges) -> Overlap:
    """The separating axis test: the way out is along the normal of one of their faces."""
    of_b = _shallowest_face(b, a.x + dx, a.y + dy)
    of_a = _shallowest_face(a, b.x - dx, b.y - dy).reversed()
    better = of_a.depth < of_b.depth
    return Overlap(*(np.where(better, p, q) for p, q in zip(of_a, of_b, strict=True)))


def _shallowest_face(edges: Edges, x: Floats, y: Floats) -> Overlap:
    nx, ny = edges.normals()
    lowest = x[0] * nx + y[0] * ny
    for corner in range(1, len(x)):
        np.minimum(lowest, x[corner] * nx + y[corner] * ny, out=lowest)
    depth = edges.x * nx + edges.y * ny - lowest
    face = depth.argmin(axis=0), np.arange(x.shape[1])
    return Overlap(depth[face], nx[face], ny[face])
