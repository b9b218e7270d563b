"""Obstacles as they stand at one moment, for asking what overlaps them."""

from collections.abc import Iterator

import numpy as np

from simcli.geometry.crossings import ray_crosses
from simcli.geometry.nearby import (
    CircleIndex,
    Circles,
    Flags,
    Floats,
    Indices,
    Pairs,
    Period,
    expand,
    expand_in_chunks,
    joined,
    shortest,
    total,
)
from simcli.geometry.shapes import Edges, Overlap, Shapes, direction, disc_in_polygon, overlap_at
from simcli.jit.rows import Rows
from simcli.numerics.trig import bearing, cos_sin
from simcli.world.layout import Curve, ObstacleRow, PieceRow, ShapeType
from simcli.world.selectors import PairFilter


class ProbedScenery:
    """Long pieces are covered with small circles, or probes, so that few bodies are near each."""

    def __init__(
        self,
        obstacles: Rows[ObstacleRow],
        pieces: Rows[PieceRow],
        period: Period,
        bodies: Shapes,
        pairs: PairFilter,
    ) -> None:
        """`bodies` are like those that will be asked about, and set the size of the probes."""
        self._pieces, self._period = pieces, period
        self._ids, self._pairs = obstacles["id"], pairs
        if not len(pieces):
            return
        self._shapes = _as_shapes(self._pieces)
        self.piece_of, self._probes = _probes(self._pieces, self._shapes, period, bodies)
        self._index = CircleIndex(self._probes, period)

        self._edges = self._pieces[(pieces["curve"] == Curve.EDGE) & (pieces["solid"] != 0)]
        self._solids = np.flatnonzero(obstacles["shape_type"] == ShapeType.POLYGON)
        bounds = Circles(obstacles["x"], obstacles["y"], obstacles["radius"])
        self._solid_index = CircleIndex(bounds.take(self._solids))

    def __bool__(self) -> bool:
        return len(self._pieces) > 0

    def overlapping(self, bodies: Shapes, slack: float) -> Iterator[Pairs]:
        """Bodies, and the rows of obstacles that they enter by more than `slack`, with repeats."""
        for body, probe in self.near(bodies.circles, bodies.owner):
            deep = np.flatnonzero(self.overlap(bodies, (body, probe)).depth > slack)
            yield body[deep], self._pieces["obstacle"][self.piece_of[probe[deep]]]
        yield self.enclosing(bodies)

    def near(self, circles: Circles, owners: Indices) -> Iterator[Pairs]:
        """Circles, and the probes that they meet, of obstacles that their owners collide with."""
        for circle, probe in self._index.meeting(circles) if self else ():
            obstacle = self._pieces["obstacle"][self.piece_of[probe]]
            solid = self._pairs.collide(owners[circle], self._ids[obstacle])
            yield circle[solid], probe[solid]

    def overlap(self, bodies: Shapes, pairs: Pairs) -> Overlap:
        """For each body and probe, the body's overlap with the probe's whole piece."""
        body, probe = pairs
        piece = self.piece_of[probe]
        x, y, _ = self._probes.take(probe)
        dx, dy = shortest(bodies.x[body] - x, bodies.y[body] - y, self._period)
        dx, dy = dx + (x - self._shapes.x[piece]), dy + (y - self._shapes.y[piece])
        if parts := bodies.parts:
            return parts.deepest(
                body, lambda k, part: self._overlap(parts.shapes, part, piece[k], dx[k], dy[k])
            )
        return self._overlap(bodies, body, piece, dx, dy)

    def _overlap(
        self, bodies: Shapes, body: Indices, piece: Indices, dx: Floats, dy: Floats
    ) -> Overlap:
        result = overlap_at(bodies, self._shapes, (body, piece), dx, dy)
        on_arc = self._pieces["curve"][piece] == Curve.ARC
        if on_arc.any():
            k = np.flatnonzero(on_arc & (bodies.count[body] == 0))
            arcs = self._pieces[piece[k]]
            result.put(k, _disc_on_arc(dx[k], dy[k], bodies.radius[body[k]], arcs))
            for k in bodies.polygon_chunks(body, on_arc):
                arcs = self._pieces[piece[k]]
                result.put(k, _polygon_on_thick_arc(dx[k], dy[k], bodies.edges(body[k]), arcs))
        return result._replace(depth=result.depth + self._pieces["rounding"][piece])

    def enclosing(self, bodies: Shapes) -> Pairs:
        """Bodies, and the rows of the polygons that their centres are inside."""
        x, y = bodies.x, bodies.y
        if parts := bodies.parts:
            # A concave body's centre may lie outside it.
            dx, dy = parts.shapes.middles()
            x, y = x + dx[parts.first], y + dy[parts.first]
        if not self or not len(self._edges):
            return joined(iter(()))
        point, solid = joined(self._solid_index.meeting(Circles(x, y, np.zeros(len(x)))))
        # Complex numbers sort by their real part first: by obstacle, then down the page. The
        # points level with an edge of that obstacle are then one slice.
        keys = self._solids[solid] + 1j * y[point]
        order = np.argsort(keys, kind="stable")
        keys, point, solid = keys[order], point[order], solid[order]
        x0, y0, x1, y1 = (self._edges[name] for name in ("x0", "y0", "x1", "y1"))
        starts = np.searchsorted(keys, self._edges["obstacle"] + 1j * np.minimum(y0, y1))
        stops = np.searchsorted(keys, self._edges["obstacle"] + 1j * np.maximum(y0, y1))

        crossings = np.zeros(len(point), np.intp)
        for edge, pair in expand_in_chunks(starts, stops - starts):
            from_x, from_y = x[point[pair]], y[point[pair]]
            crossed = ray_crosses(from_x, from_y, x0[edge], y0[edge], x1[edge], y1[edge])
            np.add.at(crossings, pair[crossed], 1)
        inside = crossings % 2 == 1
        inside &= self._pairs.collide(bodies.owner[point], self._ids[self._solids[solid]])
        return point[inside], self._solids[solid[inside]]


def _as_shapes(pieces: Rows[PieceRow]) -> Shapes:
    """Edges as polygons with two corners, and the others as discs."""
    edge = pieces["curve"] == Curve.EDGE
    half_x, half_y = (pieces["x1"] - pieces["x0"]) / 2, (pieces["y1"] - pieces["y0"]) / 2
    return Shapes(
        x=np.where(edge, pieces["x0"] + half_x, pieces["x"]),
        y=np.where(edge, pieces["y0"] + half_y, pieces["y"]),
        radius=np.where(edge, np.sqrt(half_x * half_x + half_y * half_y), pieces["radius"]),
        first=2 * np.arange(len(pieces)),
        count=2 * edge.astype(np.intp),
        corners=np.column_stack((-half_x, -half_y, half_x, half_y)).reshape(-1, 2),
        owner=pieces["obstacle"],
    )


def _probes(
    pieces: Rows[PieceRow], shapes: Shapes, period: Period, bodies: Shapes
) -> tuple[Indices, Circles]:
    is_arc = pieces["curve"] == Curve.ARC
    length = 2 * shapes.radius * np.where(is_arc, np.pi * pieces["sweep"] / 360, 1)
    smallest = bodies.radius.min(initial=np.inf)
    step = max(4 * smallest, total(length) / (len(pieces) + len(bodies)))
    if period:
        # Then only the nearest image of a body can meet a probe.
        step = min(step, min(period) / 4)
    parts = np.where(pieces["curve"] == Curve.DISC, 1, length // step + 1).astype(np.intp)

    piece, part = expand(np.zeros_like(parts), parts)
    share = (part + 0.5) / parts[piece]
    offset = shapes.corners[2 * piece + 1] * (2 * share - 1)[:, None]
    if len(on_arc := np.flatnonzero(is_arc[piece])):
        arcs = pieces[piece[on_arc]]
        cos, sin = cos_sin(arcs["start"] + arcs["sweep"] * share[on_arc])
        offset[on_arc] = np.column_stack((cos * arcs["radius"], sin * arcs["radius"]))
    x, y = shapes.x[piece] + offset[:, 0], shapes.y[piece] + offset[:, 1]
    return piece, Circles(x, y, (length / (2 * parts) + pieces["rounding"])[piece])


def _within_sweep(x: Floats, y: Floats, arcs: Rows[PieceRow], inset: float = 0.0) -> Flags:
    turn = bearing(x, y) - arcs["start"]
    turn -= 360 * np.floor(turn / 360)
    within: Flags = (arcs["sweep"] >= 360) | ((turn >= inset) & (turn <= arcs["sweep"] - inset))
    return within


def _ends(arcs: Rows[PieceRow]) -> list[tuple[Floats, Floats]]:
    return [(arcs[f"x{end}"] - arcs["x"], arcs[f"y{end}"] - arcs["y"]) for end in "01"]


def _disc_on_arc(x: Floats, y: Floats, radius: Floats, arcs: Rows[PieceRow]) -> Overlap:
    """The nearest point is straight out from the arc's centre, or else at one of its ends."""
    distance, nx, ny = direction(x, y)
    beyond = distance - arcs["radius"]
    side = np.where(beyond < 0, -1.0, 1.0)
    depth = np.where(_within_sweep(x, y, arcs), radius - np.abs(beyond), -np.inf)
    result = Overlap(depth, nx * side, ny * side)
    for end_x, end_y in _ends(arcs):
        distance, nx, ny = direction(x - end_x, y - end_y)
        result = _deeper(result, Overlap(radius - distance, nx, ny))
    return result


def _polygon_on_thick_arc(x: Floats, y: Floats, edges: Edges, arcs: Rows[PieceRow]) -> Overlap:
    """Where the polygon is clear of the arc's middle line, a corner or a face may be nearest."""
    result = _polygon_on_arc(x, y, edges, arcs)
    if arcs["rounding"].any():
        px, py = edges.x + x, edges.y + y
        foot = -(px * edges.dx + py * edges.dy) / (edges.dx * edges.dx + edges.dy * edges.dy)
        for along in (0.0, np.clip(foot, 0, 1)):
            for at in zip(px + along * edges.dx, py + along * edges.dy, strict=True):
                result = _deeper(result, _disc_on_arc(*at, np.zeros(len(x)), arcs))
    return result


def _polygon_on_arc(x: Floats, y: Floats, edges: Edges, arcs: Rows[PieceRow]) -> Overlap:
    """An arc enters a polygon if it crosses an edge or ends inside it."""
    px, py, dx, dy = edges.x + x, edges.y + y, edges.dx, edges.dy
    square = dx * dx + dy * dy
    foot = -(px * dx + py * dy) / square
    foot_x, foot_y = px + foot * dx, py + foot * dy
    chord = (arcs["radius"] * arcs["radius"] - foot_x * foot_x - foot_y * foot_y) / square
    half = np.sqrt(np.maximum(chord, 0))
    crosses = np.zeros(len(x), bool)
    for along in (foot - half, foot + half):
        # A crossing at the very end of the arc is left to the test of the ends.
        swept = _within_sweep(px + along * dx, py + along * dy, arcs, inset=1e-7)
        crosses |= ((chord > 0) & (np.abs(along - 0.5) <= 0.5 + 1e-9) & swept).any(axis=0)

    # It leaves the circle inward or outward, whichever is shorter.
    outward = disc_in_polygon(-x, -y, arcs["radius"], edges).reversed()
    sticking_out = np.sqrt((px * px + py * py).max(axis=0)) - arcs["radius"]
    _, nx, ny = direction(-x, -y)
    inward = sticking_out < outward.depth
    result = Overlap(
        np.where(crosses, np.minimum(sticking_out, outward.depth), -np.inf),
        np.where(inward, nx, outward.nx),
        np.where(inward, ny, outward.ny),
    )
    for end_x, end_y in _ends(arcs):
        result = _deeper(result, disc_in_polygon(end_x - x, end_y - y, 0.0, edges).reversed())
    return result


def _deeper(first: Overlap, second: Overlap) -> Overlap:
    better = second.depth > first.depth
    return Overlap(*(np.where(better, q, p) for p, q in zip(first, second, strict=True)))
