"""Round numbers make things touch exactly. What then happens must not depend on the unit."""

import math

import pytest
from pytest import approx

from tests.sonar.listening import circle, listen, rect, segment

pytestmark = pytest.mark.parametrize("unit", [1, 1e-3, 0.07, 1e3 / 3])

_LENGTHS = {"position", "radius", "size", "points", "speed", "start_radius"}


def scaled(value, unit, is_length=False):
    if isinstance(value, dict):
        return {key: scaled(item, unit, key in _LENGTHS) for key, item in value.items()}
    if isinstance(value, list):
        return [scaled(item, unit, is_length) for item in value]
    return value * unit if is_length else value


def logged(kind, unit, **tables):
    return listen(scaled({"duration": 2, "world": {"size": [200, 200]}, **tables}, unit), kind)


@pytest.mark.parametrize(
    ("obstacle", "direction", "distance"),
    [
        (circle("it", 140, 70, 10), 0, 80),
        (circle("it", 140, 50, 10), 0, 80),
        (rect("it", 110, 90, 20, 20), 45, 40 * math.sqrt(2)),
        (rect("it", 90, 110, 20, 20), 45, 40 * math.sqrt(2)),
        (rect("it", 140, 70, 20, 20), 0, 70),
        (segment("it", (100, 100), (140, 140)), 45, 40 * math.sqrt(2)),
        (circle("it", 70, 100, 30, shape="ring", gap=[0, 270]), 45, 10 * math.sqrt(2)),
    ],
)
def test_a_ray_hits_what_it_just_touches(obstacle, direction, distance, unit):
    scanner = {"position": [60, 60], "direction": direction, "interval": 9}
    (hit,) = logged("ray_hit", unit, scanner=[scanner], obstacle=[obstacle])
    assert hit["range"] == approx(distance * unit, rel=1e-12)


@pytest.mark.parametrize("order", [1, -1])
def test_a_ray_hits_the_first_of_two_targets_at_one_distance(order, unit):
    both = [circle("disc", 140, 60, 10), rect("box", 150, 60, 40, 40)][::order]
    (hit,) = logged("ray_hit", unit, scanner=[{"position": [20, 60], "interval": 9}], obstacle=both)
    assert hit["b"] == both[0]["name"]


def test_a_ring_that_only_touches_at_a_tick_hits_at_the_next(unit):
    waves = {"speed": 100, "start_radius": 10, "tick": 0.1, "echo": "none"}
    stones = [circle(f"stone {n}", 80 + 10 * n, 40, 10) for n in range(8)]
    ping = [{"position": [60, 40]}]
    hits = logged("wave_hit", unit, waves=waves | {"absorb": "none"}, ping=ping, obstacle=stones)
    assert [hit["t"] for hit in hits] == [n / 10 for n in range(1, 9)]


def test_a_hit_at_the_first_tick_is_not_at_minus_zero(unit):
    waves, ping = {"start_radius": 10, "tick": 0.1}, [{"position": [60, 40]}]
    hit = logged("wave_hit", unit, waves=waves, ping=ping, obstacle=[circle("it", 75, 40, 10)])[0]
    assert repr(hit["t"]) == "0.0"


def test_a_wave_does_not_hit_what_it_reaches_as_it_ends(unit):
    waves = {"speed": 40, "start_radius": 10, "lifetime": 1}
    pings = [{"position": [x, y]} for x, y in ((60, 120), (180, 120), (120, 60), (84, 72))]
    stone = circle("it", 120, 120, 10)
    assert not logged("wave_hit", unit, waves=waves, ping=pings, obstacle=[stone])
