"""A heap of balls and a pile of boxes against Pymunk, and how the time grows with the heap."""

import math
from functools import partial
from operator import itemgetter

import numpy as np
import pymunk
import shapely

from benchmarks.harness import Row, Staged, at_least, at_most, medians
from simcli.scenario.loading import load
from simcli.simulation.engine import Engine
from simcli.world.build import build_world

SECONDS, TICK_RATE, LOOKS = 10, 240, 100
GRAVITY, RESTITUTION, FRICTION = 1000, 0.3, 0.3


def scene(width, **fill):
    """Bodies fall from all over a box 800 high, and never sleep."""
    world = {
        "size": [width, 800],
        "gravity": [0, GRAVITY],
        "restitution": RESTITUTION,
        "friction": FRICTION,
        "tick_rate": TICK_RATE,
        "sleep": False,
    }
    return build_world(load({"duration": SECONDS, "world": world, "fill": [fill]}))


def heap(count=2000):
    """More balls get a wider box, so the heap is as deep."""
    return scene(0.3 * count, count=count, radius={"min": 3, "max": 5})


def pile(count=500):
    side = {"min": 10, "max": 20}
    return scene(
        1.2 * count, count=count, shape="rect", size=[side, side], angle={"min": 0, "max": 90}
    )


def run_simcli(world, looks=1):
    """For each of so many evenly spaced times, every body's x, y and angle."""
    engine, poses = Engine(world), []
    for look in range(1, looks + 1):
        for _ in engine.advance(SECONDS * look / looks):
            pass
        bodies = engine.scene().bodies
        poses.append(np.column_stack((bodies.x, bodies.y, np.radians(bodies.angle))))
    return poses


def pymunk_space(world, hashed):
    """The same bodies. Pymunk multiplies the two sides' coefficients, so each has the root."""
    space = pymunk.Space()
    space.gravity = (0, GRAVITY)
    width, height, thick = world.width, world.height, 50
    corners = [
        (-thick, -thick),
        (width + thick, -thick),
        (width + thick, height + thick),
        (-thick, height + thick),
    ]
    shapes = [
        pymunk.Segment(space.static_body, corners[n - 1], corners[n], thick) for n in range(4)
    ]
    for row in world.bodies:
        body = pymunk.Body(row.mass, row.inertia)
        body.position, body.angle = (row.x, row.y), math.radians(row.angle)
        outline = world.body_vertices[row.first_vertex :][: row.vertex_count].tolist()
        shapes.append(pymunk.Poly(body, outline) if outline else pymunk.Circle(body, row.radius))
        space.add(body)
    for shape in shapes:
        shape.elasticity, shape.friction = math.sqrt(RESTITUTION), math.sqrt(FRICTION)
    space.add(*shapes)
    if hashed:
        space.use_spatial_hash(2.5 * world.bodies.radius.mean(), 10 * len(world.bodies))
    return space


def run_pymunk(space, looks=1):
    poses = []
    for _ in range(looks):
        for _ in range(SECONDS * TICK_RATE // looks):
            space.step(1 / TICK_RATE)
        poses.append(np.array([(*body.position, body.angle) for body in space.bodies]))
    return poses


def deepest_overlap(world, states):
    """Of two bodies, or of a body and a wall; measured without either engine."""
    centres, radii = states[:, :2], world.bodies.radius
    points = shapely.points(centres)
    a, b = shapely.STRtree(points).query(points, "dwithin", 2 * radii.max())
    a, b = a[a < b], b[a < b]
    if not len(world.body_vertices):
        low, high = centres - radii[:, None], centres + radii[:, None]
        depths = radii[a] + radii[b] - np.linalg.norm(centres[a] - centres[b], axis=1)
    else:
        own = (world.body_vertices @ [1, 1j]).reshape(len(states), -1)
        corners = own * np.exp(1j * states[:, 2:3]) + (centres @ [1, 1j])[:, None]
        low = high = corners.view(float).reshape(-1, 2)
        depths = np.minimum(_depth(corners[a], corners[b]), _depth(corners[b], corners[a]))
    return max(depths.max(initial=0), -low.min(), (high - [world.width, world.height]).max())


def _depth(owner, other):
    """The least that the other's corners reach behind any face of the owner; corners are x + iy."""
    edges = np.roll(owner, -1, axis=1) - owner
    behind = (other[:, None, :] - owner[:, :, None]) * (edges.conj() / abs(edges))[:, :, None]
    return behind.imag.max(axis=2).min(axis=1)


def against_pymunk(work, world):
    """Pymunk runs with each of its broad phases, and the faster counts."""
    list(Engine(world).advance(0.0))  # Loads the kernels.
    peers = [Staged(partial(pymunk_space, world, hashed), run_pymunk) for hashed in (False, True)]
    ours, tree, hashed = medians(partial(run_simcli, world), *peers, runs=3, warm_up=False)
    times = f"{ours:.2f} s; Pymunk {tree:.2f} s, or {hashed:.2f} s with its spatial hash"
    yield Row(f"{work}, against Pymunk", min(tree, hashed) / ours, at_least(1.5), times)

    runs = run_simcli(world, LOOKS), run_pymunk(pymunk_space(world, hashed < tree), LOOKS)
    depths = [[deepest_overlap(world, poses) for poses in run] for run in runs]
    for when, pick in (("at the end", itemgetter(-1)), ("on the way", max)):
        own, theirs = map(pick, depths)
        notes = f"{own:.3f} units against {theirs:.3f}"
        yield Row(f"{work}, deepest overlap {when} over Pymunk's", own / theirs, at_most(1), notes)


def growth():
    counts = 2000, 10_000, 20_000
    *fewer, many = medians(*(partial(run_simcli, heap(n)) for n in counts), runs=3, warm_up=False)
    for count, few in zip(counts, fewer, strict=False):
        yield Row(
            f"Heap of {counts[-1]:,}, time for each ball over that of {count:,}",
            many / counts[-1] / (few / count),
            at_most(1.5),
            f"{many:.2f} s against {few:.2f} s",
        )


def rows():
    yield from against_pymunk("Heap of 2,000 balls", heap())
    yield from against_pymunk("Pile of 500 boxes", pile())
    yield from growth()
