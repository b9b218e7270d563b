"""Published results for hard discs of diameter, mass and kT 1."""

import math

import numpy as np
import pytest

from tests.exact.running import engine_of, skip_to


def gas(count, packing, walls="periodic", restitution=1):
    side = math.sqrt(count * math.pi / 4 / packing)
    world = {"size": [side, side], "walls": walls, "restitution": restitution}
    fill = {"count": count, "radius": 0.5, "speed": math.sqrt(2)}
    return engine_of({"duration": 1000, "world": world, "fill": [fill]})


def mean_between(engine, metric, start, end):
    """A metric is a mean since t = 0; this leaves out the time in which the gas settles."""
    before = skip_to(engine, start).metrics()[metric]
    return (skip_to(engine, end).metrics()[metric] * end - before * start) / (end - start)


@pytest.mark.parametrize(("packing", "rate"), [(0.2, 1.287), (0.3, 2.400)])
def test_the_collision_rate_is_enskogs(packing, rate):
    measured = mean_between(gas(2000, packing), "collision_rate", 5, 55)
    assert measured == pytest.approx(rate, rel=0.02)


@pytest.mark.parametrize(
    ("packing", "factor", "time"), [(0.2, 1.5704, 50), (0.4, 2.8293, 30), (0.5, 4.1064, 25)]
)
def test_the_pressure_is_kolafa_and_rottners(packing, factor, time):
    engine = gas(10_000, packing)
    pressure = mean_between(engine, "pressure", 5, time)
    area, temperature = engine.world.width**2, engine.metrics()["temperature"]
    assert temperature == pytest.approx(1, rel=1e-12)
    assert pressure * area / (10_000 * temperature) == pytest.approx(factor, rel=0.003)


def test_walls_feel_the_pressure_of_one_ball():
    # It crosses the free 8 × 8 with a force of m v² / 8 on each wall, of length 10.
    ball = {"position": [5, 5], "velocity": [3, 4], "radius": 1, "mass": 2}
    engine = engine_of({"duration": 16, "world": {"size": [10, 10]}, "ball": [ball]})
    assert skip_to(engine, 16).metrics()["pressure"] == pytest.approx(2 * 2 * 25 / 8 / 40)


def test_a_lossy_gas_cools_by_haffs_law():
    packing, restitution = 0.1, 0.99
    # Enskog's rate, with Henderson's contact value.
    rate = 8 * packing * (1 - 7 * packing / 16) / (1 - packing) ** 2 / np.sqrt(np.pi)
    engine = skip_to(gas(2000, packing, restitution=restitution), 4 / ((1 - restitution**2) * rate))
    metrics = engine.metrics()
    assert metrics["energy_end"] / metrics["energy_start"] == pytest.approx(0.25, rel=0.02)
