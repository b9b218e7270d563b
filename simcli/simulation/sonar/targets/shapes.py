"""Obstacles, receivers and bodies as targets."""

from typing import NamedTuple

import numpy as np

from simcli.geometry.nearby import expand
from simcli.jit.rows import Rows, table
from simcli.records.tables import joined
from simcli.simulation.sonar.targets.layout import BoundingCircle, TargetRow
from simcli.simulation.sonar.targets.thickness import outlined
from simcli.world.bodies import Starts
from simcli.world.layout import Curve, PieceRow, ShapeType
from simcli.world.world import World


class TargetShapes(NamedTuple):
    """A row and a bound for each target, and their pieces in the same order."""

    rows: Rows[TargetRow]
    bounds: Rows[BoundingCircle]
    pieces: Rows[PieceRow]


def both(first: TargetShapes, second: TargetShapes) -> TargetShapes:
    rows = joined((first.rows, second.rows))
    rows["first_piece"] = np.cumsum(rows["piece_count"]) - rows["piece_count"]
    bounds, pieces = joined((first.bounds, second.bounds)), joined((first.pieces, second.pieces))
    return TargetShapes(rows, bounds, pieces)


def obstacle_shapes(world: World) -> TargetShapes:
    """As if none of them moved."""
    obstacles = world.obstacles
    rows, bounds = table(TargetRow, len(obstacles)), table(BoundingCircle, len(obstacles))
    rows["id"] = obstacles["id"]
    rows["reach"] = bounds["radius"] = obstacles["radius"]
    rows["is_disc"] = obstacles["shape_type"] == ShapeType.CIRCLE
    bounds["x"], bounds["y"] = obstacles["x"], obstacles["y"]

    pieces = outlined(world.pieces)
    rows["piece_count"] = np.bincount(pieces["obstacle"], minlength=len(rows))
    pieces["sweep"][pieces["curve"] == Curve.DISC] = 360.0
    pieces["sweep"][pieces["curve"] == Curve.EDGE] = 0.0
    return TargetShapes(rows, bounds, pieces)


def receiver_shapes(world: World) -> TargetShapes:
    """Each is a circle of radius 0."""
    places = np.array([r.position for r in world.scenario.receiver], float).reshape(-1, 2)
    count = len(places)
    rows, bounds, pieces = (
        table(TargetRow, count),
        table(BoundingCircle, count),
        table(PieceRow, count),
    )
    rows["id"] = world.objects.of_type("receiver")
    rows["listens"] = rows["piece_count"] = 1
    bounds["x"], bounds["y"] = pieces["x"], pieces["y"] = places.T
    pieces["sweep"] = 360.0
    return TargetShapes(rows, bounds, pieces)


def body_shapes(starts: Starts) -> TargetShapes:
    """A ball is a unit circle, which its legs scale."""
    bodies, vertices = starts
    rows, corners = table(TargetRow, len(bodies)), bodies["vertex_count"].astype(np.intp)
    rows["id"], rows["moves"], rows["is_disc"] = bodies["id"], 1, corners == 0
    rows["reach"] = np.where(corners == 0, 1.0, bodies["radius"])
    rows["piece_count"] = np.maximum(corners, 1)

    body, corner = expand(np.zeros_like(corners), np.maximum(corners, 1))
    pieces, edges = table(PieceRow, len(body)), corners[body] > 0
    pieces["radius"], pieces["sweep"] = ~edges, 360.0 * ~edges
    body, corner = body[edges], corner[edges]
    first = bodies["first_vertex"][body]
    pieces["x0"][edges], pieces["y0"][edges] = vertices[first + corner].T
    pieces["x1"][edges], pieces["y1"][edges] = vertices[first + (corner + 1) % corners[body]].T
    return TargetShapes(rows, table(BoundingCircle, len(bodies)), pieces)
