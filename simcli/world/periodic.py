"""What cannot work in a world that wraps."""

from collections.abc import Iterator

import numpy as np

from simcli.errors import Mistake
from simcli.numerics.jit import Table
from simcli.records.layout import NOBODY
from simcli.world.checks import Paths
from simcli.world.layout import TOUCH, Shape
from simcli.world.nearby import Flags, Floats
from simcli.world.world import World

SMALLER = "Make it smaller or the world larger: it could meet another on two sides at once."


def too_large(world: World, radius: Floats) -> Flags:
    return 4 * radius >= min(world.width, world.height)


def size_problem(world: World) -> str:
    half = min(world.width, world.height) / 2
    return f"must be less than {half:g} across, half the shorter side of the periodic world"


def periodic_mistakes(world: World) -> Iterator[Mistake]:
    name, paths = world.objects.name, Paths(world)
    bodies, obstacles, sensors = map(np.asarray, (world.bodies, world.obstacles, world.sensors))
    for id in _first_of_each_group(world, bodies["id"][too_large(world, bodies["radius"])]):
        yield Mistake(f'"{name(id)}" {size_problem(world)}', SMALLER, paths.of(id))

    slack, size = TOUCH * world.extent, (world.width, world.height)
    for rows, (low, high) in ((obstacles, _swept_boxes(world)), (sensors, _sensor_boxes(sensors))):
        sticks_out = ((low < -slack) | (high - size > slack)).any(axis=1)
        for id in _first_of_each_group(world, rows["id"][sticks_out]):
            fix = (
                "Only bodies wrap. Keep all of it inside, wherever it moves; a paddle needs limits."
            )
            yield Mistake(f'"{name(id)}" sticks out of the periodic world', fix, paths.of(id))


def _first_of_each_group(world: World, ids: Table) -> Iterator[int]:
    while len(ids):
        yield int(ids[0])
        ids = ids[np.searchsorted(ids, world.objects.group_of(ids[0]).ids.stop) :]


def _sensor_boxes(sensors: Table) -> tuple[Floats, Floats]:
    cos, sin = np.abs(sensors["cos"]), np.abs(sensors["sin"])
    width, height = sensors["half_width"], sensors["half_height"]
    reach = np.column_stack((width * cos + height * sin, width * sin + height * cos))
    centre = np.column_stack((sensors["x"], sensors["y"]))
    return centre - reach, centre + reach


def _swept_boxes(world: World) -> tuple[Floats, Floats]:
    """The corners of the box that holds each obstacle wherever it goes."""
    rows = np.asarray(world.obstacles)
    pivot = np.column_stack((rows["x"], rows["y"]))
    low, high = pivot - rows["radius"][:, None], pivot + rows["radius"][:, None]
    straight = np.isin(rows["shape"], (Shape.POLYGON, Shape.CHAIN))
    if straight.any():
        starts, still = rows["first_vertex"][straight], rows["spin"][straight, None] == 0
        for box, extreme in ((low, np.minimum), (high, np.maximum)):
            exact = extreme.reduceat(world.obstacle_vertices, starts)
            box[straight] = np.where(still, exact, box[straight])

    if len(world.waypoints):
        moving = rows["waypoint_count"] > 0
        starts, path = np.unique(rows["first_waypoint"][moving], return_inverse=True)
        offsets = np.column_stack((world.waypoints["dx"], world.waypoints["dy"]))
        low[moving] += np.minimum.reduceat(offsets, starts)[path]
        high[moving] += np.maximum.reduceat(offsets, starts)[path]

    paddles = np.flatnonzero(rows["target"] != NOBODY)
    along = paddles, rows["axis"][paddles]
    low[along] += rows["low"][paddles] - pivot[along]
    high[along] += rows["high"][paddles] - pivot[along]
    return low, high
