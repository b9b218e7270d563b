"""The bodies and shapes that stand for a world's sides, obstacles and sensors."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcli.jit.rows import Rows, aligned_table, table
from simcli.numerics.trig import cos_sin
from simcli.records.layout import NOBODY
from simcli.records.tables import joined
from simcli.simulation.contact.broadphase.layout import Proxy
from simcli.simulation.contact.layout import NONE, SIDES, Body, Shape, ShapeKind, Vertex
from simcli.simulation.state.layout import State
from simcli.simulation.state.reporting import obstacle_poses
from simcli.world.layout import TOUCH, UNSET, Curve, ShapeType
from simcli.world.world import World

Floats = NDArray[np.float64]

_RING_END, _RING_LIP = 1e-7, 1e-2
"""The end of a ring is an edge of this share of its radius. Among polygons it is a longer lip,
since a sharp corner that has sunk into the ring by a hair would slip under a point."""


class Scenery(NamedTuple):
    bodies: Rows[Body]
    shapes: Rows[Shape]
    proxies: Rows[Proxy]
    vertices: Rows[Vertex]


def build_scenery(world: World, state: State) -> Scenery:
    """Obstacle n is body SIDES + n. Each body's shapes lie side by side."""
    vertices = _Vertices()
    kinds = _sides(world, vertices), _obstacles(world, state, vertices), _sensors(world)
    bodies, shapes = joined([kind[0] for kind in kinds]), joined([kind[1] for kind in kinds])
    owners = shapes["body"]
    is_prop = bodies["id"][owners] != NOBODY
    props = state.props[bodies["id"][owners[is_prop]] - state.environment.first_prop]
    for field in ("restitution", "friction"):
        shapes[field][is_prop] = props[field]
    bodies["first_shape"] = np.searchsorted(owners, np.arange(len(bodies)))
    goes_on = np.append(owners[1:] == owners[:-1], False)
    shapes["next_shape"] = np.where(goes_on, np.arange(1, len(shapes) + 1), NONE)
    return Scenery(bodies, shapes, _proxies(world, len(shapes)), joined(vertices.tables))


class _Vertices:
    def __init__(self) -> None:
        self.tables = [table(Vertex, 0)]

    def add(self, x: Floats, y: Floats, nx: Floats, ny: Floats) -> int:
        """Append vertices, and return the row of the first."""
        first = sum(map(len, self.tables))
        rows = table(Vertex, x.size)
        for field, values in (("x", x), ("y", y), ("nx", nx), ("ny", ny)):
            rows[field] = rows[f"own_{field}"] = values.ravel()
        self.tables.append(rows)
        return first


def _bodies(count: int) -> Rows[Body]:
    bodies = table(Body, count)
    bodies["alive"] = bodies["resting"] = 1
    bodies["posed"], bodies["stop"], bodies["source"] = -math.inf, math.inf, np.arange(count)
    bodies["cos"] = bodies["anchor_cos"] = 1.0
    return bodies


def _shapes(kind: ShapeKind, bodies: NDArray[np.int64]) -> Rows[Shape]:
    shapes = table(Shape, len(bodies))
    shapes["kind"], shapes["body"] = kind, bodies
    shapes["due"] = shapes["inner_radius"] = shapes["slop"] = math.inf
    shapes["rolling_resistance"] = UNSET
    return shapes


def _proxies(world: World, count: int) -> Rows[Proxy]:
    """None is filed yet. The sides never are: their boxes are all that lies beyond them."""
    proxies, far = aligned_table(Proxy, count), math.inf
    sides, proxies["bucket"] = proxies[:SIDES], NONE
    sides["left"], sides["right"] = [-far, world.width, -far, -far], [0, far, far, far]
    sides["top"], sides["bottom"] = [-far, -far, -far, world.height], [far, far, 0, far]
    return proxies


def _sides(world: World, vertices: _Vertices) -> tuple[Rows[Body], Rows[Shape]]:
    bodies, shapes = _bodies(SIDES), _shapes(ShapeKind.WALL, np.arange(SIDES))
    x, y = np.array([0, world.width, 0, 0.0]), np.array([0, 0, 0, world.height * 1.0])
    nx, ny = np.array([1.0, -1, 0, 0]), np.array([0, 0, 1.0, -1])
    shapes["first_vertex"] = vertices.add(x, y, nx, ny) + np.arange(SIDES)
    shapes["vertex_count"] = 1
    bodies["id"], bodies["fixed"], bodies["source"] = world.walls, 1, NONE
    shapes["kind"][bodies["id"] == NOBODY] = ShapeKind.EXIT
    return bodies, shapes


def _obstacles(world: World, state: State, vertices: _Vertices) -> tuple[Rows[Body], Rows[Shape]]:
    obstacles, bodies = world.obstacles, _bodies(len(world.obstacles))
    poses, props = obstacle_poses(state, state.ledger.now), state.props[: len(obstacles)]
    for field in ("x", "y", "vx", "vy", "angle", "spin", "id"):
        bodies[field] = poses[field]
    moves = (poses["vx"] != 0) | (poses["vy"] != 0) | (poses["spin"] != 0)
    bodies["t"], bodies["outer_radius"] = state.ledger.now, obstacles["radius"]
    bodies["alive"], bodies["awake"] = props["present"], moves * props["present"]
    bodies["has_heading"] = obstacles["shape_type"] != ShapeType.CIRCLE
    bodies["fixed"] = props["kinematic"] == 0

    shapes = joined(_pieces(world, vertices))
    shapes = shapes[np.argsort(shapes["body"], kind="stable")]
    # A ring runs as a drum turns, so its inside goes the other way round a body that is in it.
    way = np.where(shapes["kind"] == ShapeKind.RING_INSIDE, 1.0, -1.0)
    shapes["belt"] = way * obstacles["surface_speed"][shapes["body"]]
    shapes["body"] = shapes["body"] + SIDES
    return bodies, shapes


def _pieces(world: World, vertices: _Vertices) -> list[Rows[Shape]]:
    """Edges, discs, the two faces of rings and their ends. Each `body` is an obstacle's row."""
    edges, discs, arcs = (world.pieces[world.pieces["curve"] == curve] for curve in Curve)
    dx, dy = edges["x1"] - edges["x0"], edges["y1"] - edges["y0"]
    size = np.sqrt(dx * dx + dy * dy)
    ends = (edges[field] for field in ("x0", "y0", "x1", "y1"))
    groups = [_edges(world, vertices, edges["obstacle"], *ends, dy / size, -dx / size)]

    groups.append(circles := _shapes(ShapeKind.CIRCLE, discs["obstacle"]))
    circles["radius"] = discs["radius"]
    sweep = arcs["sweep"]
    for kind in (ShapeKind.RING_INSIDE, ShapeKind.RING_OUTSIDE):
        groups.append(faces := _shapes(kind, arcs["obstacle"]))
        centre = np.zeros(len(arcs))
        first = vertices.add(centre, centre, *cos_sin(arcs["start"] + sweep / 2))
        faces["first_vertex"], faces["vertex_count"] = first + np.arange(len(arcs)), 1
        faces["radius"] = arcs["radius"] + arcs["rounding"] * (
            1 if kind == ShapeKind.RING_OUTSIDE else -1
        )
        faces["span"] = np.where(sweep < 360, cos_sin(sweep / 2)[0], -2.0)

    arcs = arcs[sweep < 360]
    polygons = any(group.type == "body" for group in world.objects.groups)
    radius, share = arcs["radius"], _RING_LIP if polygons else _RING_END
    back = radius * np.clip(arcs["sweep"] / 360 * (arcs["rounding"] == 0), _RING_END, share)
    for x, y, way in ((arcs["x0"], arcs["y0"], 1), (arcs["x1"], arcs["y1"], -1)):
        nx, ny = way * (x - arcs["x"]) / radius, way * (y - arcs["y"]) / radius
        groups.append(
            _edges(world, vertices, arcs["obstacle"], x, y, x - back * ny, y + back * nx, nx, ny)
        )
    return groups


def _edges(
    world: World, vertices: _Vertices, owners: NDArray[np.int64], *ends_and_normal: Floats
) -> Rows[Shape]:
    x0, y0, x1, y1, nx, ny = ends_and_normal
    x = np.column_stack((x0, x1)) - world.obstacles["x"][owners, None]
    y = np.column_stack((y0, y1)) - world.obstacles["y"][owners, None]
    shapes = _shapes(ShapeKind.POLYGON, owners)
    first = vertices.add(x, y, np.column_stack((nx, -nx)), np.column_stack((ny, -ny)))
    shapes["first_vertex"], shapes["vertex_count"] = first + 2 * np.arange(len(owners)), 2
    shapes["reach"] = np.sqrt(x * x + y * y).max(axis=1)
    shapes["radius"] = world.obstacles["rounding"][owners]
    return shapes


def _sensors(world: World) -> tuple[Rows[Body], Rows[Shape]]:
    sensors, bodies = world.sensors, _bodies(len(world.sensors))
    bodies["x"], bodies["y"], bodies["id"] = sensors["x"], sensors["y"], sensors["id"]
    shapes = _shapes(ShapeKind.SENSOR, SIDES + len(world.obstacles) + np.arange(len(sensors)))
    radius, half_width, half_height = (sensors[f] for f in ("radius", "half_width", "half_height"))
    is_round = sensors["shape_type"] == ShapeType.CIRCLE
    corner = np.sqrt(half_width * half_width + half_height * half_height)
    shapes["radius"] = np.where(is_round, radius, corner)
    shapes["inner_radius"] = np.where(is_round, radius, np.minimum(half_width, half_height))
    shapes["margin"] = TOUCH * world.extent
    return bodies, shapes
