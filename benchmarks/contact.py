"""Heaps and stacks against Box2D 3 and Pymunk, and how the time grows with the heap."""

import math
from functools import partial
from operator import itemgetter
from time import perf_counter

import numpy as np
import pyb2d3
import pymunk

from benchmarks import piles
from benchmarks.harness import Row, at_least, at_most, settings
from benchmarks.pairing import typical
from benchmarks.piles import FRICTION, GRAVITY, RESTITUTION, SECONDS
from simcli.simulation.engine import Engine

LOOKS, STRETCHES, THICK = 100, 40, 50


class Simcli:
    def __init__(self, world):
        self._engine = Engine(world)

    def advance(self, until):
        for _ in self._engine.advance(until):
            pass

    def poses(self):
        bodies = self._engine.scene().bodies
        return np.column_stack((bodies["x"], bodies["y"], np.radians(bodies["angle"])))


class Peer:
    """An engine that takes fixed steps, with the world's bodies in a container of thick walls."""

    def __init__(self, world):
        self.rate, self._steps = world.scenario.world.tick_rate, 0

    def advance(self, until):
        while self._steps < round(until * self.rate):
            self.step()
            self._steps += 1


def outline(world, row):
    return world.body_vertices[row["first_vertex"] :][: row["vertex_count"]].tolist()


class Box2D(Peer):
    """One thread and four substeps. At 60 steps a second it has its usual stiffness, and at 240
    twice that. Its tolerances are made for bodies of about a metre, which is taken to be 20."""

    def __init__(self, world):
        super().__init__(world)
        pyb2d3.set_length_units_per_meter(20)
        hertz = 30 if self.rate == 60 else 60
        self._world = pyb2d3.World(gravity=(0, GRAVITY), contact_hertz=hertz)
        self._world.sleeping_enabled = False
        material = pyb2d3.surface_material(friction=FRICTION, restitution=RESTITUTION)
        surface = pyb2d3.shape_def(material=material)

        centre, half, spin = piles.container(world)
        create = self._world.create_kinematic_body if spin else self._world.create_static_body
        walls = create(position=(centre.real, centre.imag), angular_velocity=spin)
        x, y = half.real + THICK, half.imag + THICK
        for way in (1, -1):
            walls.create_shape(surface, pyb2d3.box(THICK, y + THICK, center=(way * x, 0)))
            walls.create_shape(surface, pyb2d3.box(x + THICK, THICK, center=(0, way * y)))

        self._bodies = []
        for row in world.bodies:
            body = self._world.create_dynamic_body(
                position=(row["x"], row["y"]), rotation=math.radians(row["angle"])
            )
            points = outline(world, row)
            shape = pyb2d3.polygon(points) if points else pyb2d3.circle(radius=row["radius"])
            body.create_shape(surface, shape)
            mass = body.mass_data
            mass.mass, mass.rotational_inertia = row["mass"], row["inertia"]
            body.mass_data = mass
            self._bodies.append(body)

    def step(self):
        self._world.step(1 / self.rate, 4)

    def poses(self):
        return np.array([(*body.position, body.angle) for body in self._bodies])


class Pymunk(Peer):
    """It multiplies the two sides' coefficients, so each has the root."""

    def __init__(self, world, hashed):
        super().__init__(world)
        self._space = space = pymunk.Space()
        space.gravity = (0, GRAVITY)
        right, bottom = world.width + THICK, world.height + THICK
        corners = [(-THICK, -THICK), (right, -THICK), (right, bottom), (-THICK, bottom)]
        walls = space.static_body
        shapes = [pymunk.Segment(walls, corners[n - 1], corners[n], THICK) for n in range(4)]
        for row in world.bodies:
            body = pymunk.Body(row["mass"], row["inertia"])
            body.position, body.angle = (row["x"], row["y"]), math.radians(row["angle"])
            points = outline(world, row)
            shapes.append(
                pymunk.Poly(body, points) if points else pymunk.Circle(body, row["radius"])
            )
            space.add(body)
        for shape in shapes:
            shape.elasticity, shape.friction = math.sqrt(RESTITUTION), math.sqrt(FRICTION)
        space.add(*shapes)
        if hashed:
            space.use_spatial_hash(2.5 * world.bodies["radius"].mean(), 10 * len(world.bodies))

    def step(self):
        self._space.step(1 / self.rate)

    def poses(self):
        return np.array([(*body.position, body.angle) for body in self._space.bodies])


def times(*runs):
    """Each run is an engine and its world. Setting up is not timed.

    The engines take turns at short stretches, so that a drift in the machine's speed falls on all.
    """
    Simcli(runs[0][1]).advance(0.0)  # Loads the kernels.
    rounds = np.zeros((settings.runs or 3, len(runs)))
    for totals in rounds:
        engines = [kind(world) for kind, world in runs]
        for until in np.linspace(0, SECONDS, STRETCHES + 1)[1:]:
            for n, engine in enumerate(engines):
                start = perf_counter()
                engine.advance(until)
                totals[n] += perf_counter() - start
    return typical(rounds.tolist())


def overlaps(kind, world):
    """The deepest at each of some evenly spaced times."""
    engine, depths = kind(world), []
    for time in np.linspace(0, SECONDS, LOOKS + 1)[1:]:
        engine.advance(time)
        depths.append(piles.deepest_overlap(world, time, engine.poses()))
    return depths


def against_box2d(work, world, ratio):
    ours, theirs = times((Simcli, world), (Box2D, world))
    notes = f"{ours:.2f} s against {theirs:.2f} s"
    yield Row(f"{work}, against Box2D", theirs / ours, at_least(ratio), notes)
    depths = overlaps(Simcli, world), overlaps(Box2D, world)
    for when, pick in (("at the end", itemgetter(-1)), ("on the way", max)):
        ours, theirs = map(pick, depths)
        notes = f"{ours:.3f} units against {theirs:.3f}"
        yield Row(f"{work}, deepest overlap {when} over Box2D's", ours / theirs, at_most(1), notes)


def against_pymunk(work, world):
    """Pymunk runs with each of its broad phases, and the faster counts."""
    peers = [(partial(Pymunk, hashed=hashed), world) for hashed in (False, True)]
    ours, tree, hashed = times((Simcli, world), *peers)
    notes = f"{ours:.2f} s; Pymunk {tree:.2f} s, or {hashed:.2f} s with its spatial hash"
    yield Row(f"{work}, against Pymunk", min(tree, hashed) / ours, at_least(1.5), notes)


def growth():
    few, many = times(*((Simcli, piles.heap(count=count)) for count in (2000, 20_000)))
    work = "Heap of 20,000, time for each ball over that of 2,000"
    yield Row(work, many / few / 10, at_most(1.5), f"{many:.2f} s against {few:.2f} s")


SCENES = {
    "Heap of 2,000 balls": (piles.heap, 3),
    "Pile of 500 boxes": (piles.pile, 2),
    "Pyramid of 1,275 boxes": (piles.pyramid, 1.5),
    "Tumbler of 1,024 boxes": (piles.tumbler, 2),
}


def rows():
    for work, (scene, ratio) in SCENES.items():
        yield from against_box2d(work, scene(), ratio)
        yield from against_box2d(f"{work} at 60 ticks a second", scene(tick_rate=60), 1)
    yield from against_pymunk("Heap of 2,000 balls", piles.heap())
    yield from against_pymunk("Pile of 500 boxes", piles.pile())
    yield from growth()
