"""Gases of discs, and the peers that run them from the same starting state."""

import math
from typing import Any, NamedTuple

import numpy as np
import pymunk
import shapely
from billiards import Billiard, InfiniteWall

from simcli.scenario.loading import load
from simcli.simulation.engine import Engine
from simcli.world.build import build_world
from simcli.world.world import World

RADIUS = 4.0
SPEED = 200.0


def gas(count: int, packing: float | None = None, **more: Any) -> World:
    """With no `packing`, as dense as 1,000 discs in 1280 × 720."""
    area = count * (921.6 if packing is None else math.pi * RADIUS**2 / packing)
    size = [math.sqrt(area * 16 / 9), math.sqrt(area * 9 / 16)]
    fill = {"count": count, "radius": RADIUS, "speed": SPEED}
    return build_world(load({"world": {"size": size}, "fill": [fill], **more}))


def solve(world: World, seconds: float) -> Engine:
    """All that a run does between placing the bodies and writing: events, digest and metrics."""
    return advanced(Engine(world), seconds)


def advanced(engine: Engine, until: float) -> Engine:
    for _ in engine.advance(until):
        pass
    return engine


def pymunk_space(world: World, *, hashed: bool) -> pymunk.Space:
    space = pymunk.Space()
    if hashed:
        space.use_spatial_hash(6 * RADIUS, 10 * len(world.bodies))
    # Thick walls, so that it loses no disc through them.
    thick, width, height = 50.0, world.width, world.height
    corners = [(-thick, -thick), (width + thick, -thick)]
    corners += [(width + thick, height + thick), (-thick, height + thick)]
    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        wall = pymunk.Segment(space.static_body, start, end, thick)
        wall.elasticity = 1.0
        space.add(wall)
    for disc in world.bodies:
        body = pymunk.Body(1.0, math.inf)
        body.position, body.velocity = (disc.x, disc.y), (disc.vx, disc.vy)
        circle = pymunk.Circle(body, RADIUS)
        circle.elasticity = 1.0
        space.add(body, circle)
    return space


def step_pymunk(space: pymunk.Space, seconds: float, rate: int) -> pymunk.Space:
    for _ in range(round(seconds * rate)):
        space.step(1 / rate)
    return space


def billiard_table(world: World) -> Billiard:
    corners = [(0, 0), (world.width, 0), (world.width, world.height), (0, world.height)]
    sides = zip(corners, corners[1:] + corners[:1], strict=True)
    table = Billiard([InfiniteWall(start, end) for start, end in sides])
    for disc in world.bodies:
        table.add_ball((disc.x, disc.y), (disc.vx, disc.vy), RADIUS)
    return table


class Outcome(NamedTuple):
    """Where a gas ended."""

    world: World
    position: Any
    velocity: Any

    @classmethod
    def of_engine(cls, engine: Engine) -> "Outcome":
        discs = engine.scene().bodies
        return cls(engine.world, np.c_[discs["x"], discs["y"]], np.c_[discs["vx"], discs["vy"]])

    @classmethod
    def of_pymunk(cls, world: World, space: pymunk.Space) -> "Outcome":
        position, velocity = zip(*((b.position, b.velocity) for b in space.bodies), strict=True)
        return cls(world, np.array(position), np.array(velocity))

    def __str__(self) -> str:
        count, size = len(self.world.bodies), (self.world.width, self.world.height)
        drift = (self.velocity**2).sum() / (count * SPEED**2) - 1
        lost = count - ((self.position >= 0) & (self.position <= size)).all(axis=1).sum()
        centres = shapely.points(self.position)
        _, apart = shapely.STRtree(centres).query_nearest(
            centres, exclusive=True, return_distance=True
        )
        overlap = max(2 * RADIUS - apart.min(), 0.0)
        return f"drift {abs(drift):.0e}, {lost} lost, overlap {overlap:.2g} px"
