"""Polygons against Shapely: whether they overlap, how deeply, and when they first meet."""

import math

import numpy as np
import pytest
import shapely

import simcli
from simcli.jit.rows import table
from simcli.simulation.contact.broadphase.layout import Pair
from simcli.simulation.contact.layout import NONE
from simcli.simulation.contact.narrowphase.manifold import measure
from simcli.simulation.contact.setup import build_space
from simcli.simulation.engine import Engine
from simcli.world.build import build_world
from tests.contact.scenes import of_kind, outline, simulation


def convex(random):
    """The corners of a random convex polygon about its centroid, less than 60 from it."""
    hull = shapely.MultiPoint(random.uniform(-25, 25, (random.integers(3, 16), 2))).convex_hull
    return (np.array(hull.exterior.coords[:-1]) - hull.centroid.coords[0]).tolist()


def penetration(one, other):
    """The shortest move that colliders two polygons is that from the origin to the outline of their
    Minkowski difference."""
    differences = np.array(one.exterior.coords)[:, None] - np.array(other.exterior.coords)
    return shapely.MultiPoint(differences.reshape(-1, 2)).convex_hull.exterior.distance(
        shapely.Point(0, 0)
    )


def test_gaps_and_depths_of_random_pairs():
    random = np.random.default_rng(1)
    shapes = [convex(random) for _ in range(40)]
    bodies = [
        {"shape": "polygon", "points": points, "position": [100 + 150 * n, 100]}
        for n, points in enumerate(shapes)
    ]
    world = build_world(simcli.load({"world": {"size": [6200, 200]}, "body": bodies}))
    space = build_space(world, Engine(world).mechanics.state)
    run, overlaps = space.run[0], 0
    for _ in range(600):
        rows, outlines = [], []
        for n in random.choice(len(shapes), 2, replace=False):
            body = space.bodies[run.first_free_body + n]
            body.x, body.y = random.uniform(0, 65, 2)
            body.angle = random.uniform(0, 360)
            body.posed = -math.inf
            rows.append((run.first_free_body + n, body.first_shape))
            outlines.append(outline(shapes[n], (body.x, body.y), body.angle))
        pair = table(Pair, 1)[0]
        (pair.body_a, pair.a), (pair.body_b, pair.b) = rows
        pair.face = NONE
        gap = measure(space, pair, 0.0)[1]

        assert (gap < 0) == shapely.intersects(*outlines)
        if gap < 0:
            overlaps += 1
            assert -gap == pytest.approx(penetration(*outlines), abs=1e-11)
        else:
            assert gap <= shapely.distance(*outlines) + 1e-11
    assert 200 < overlaps < 400


@pytest.mark.parametrize("pace", [1, 1000])
def test_the_first_impact_of_spinning_polygons_is_their_first_touch(pace):
    random, hits = np.random.default_rng(2), 0
    for _ in range(60):
        bodies = [
            {
                "shape": "polygon",
                "points": convex(random),
                "position": [400 - 70 * way, random.uniform(255, 345)],
                "velocity": [way * pace * random.uniform(100, 200), 0],
                "spin": pace * random.uniform(-900, 900),
            }
            for way in (1, -1)
        ]

        def outlines_at(t, bodies=bodies):
            return [
                outline(b["points"], b["position"] + t * np.array(b["velocity"]), t * b["spin"])
                for b in bodies
            ]

        impacts = of_kind(simulation({"walls": "none"}, body=bodies).advance(1 / pace), "collision")
        end = impacts.t[0] if len(impacts) else 1 / pace
        for t in np.linspace(0, end * (1 - 1e-9), 100):
            assert not shapely.intersects(*outlines_at(t))
        if len(impacts):
            hits += 1
            for polygon in outlines_at(end):
                assert polygon.exterior.distance(shapely.Point(impacts.point[0])) < 1e-8
    assert 20 < hits < 55
