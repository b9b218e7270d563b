"""The rules of waves, on scenes that can be worked out on paper. Rings grow at 200."""

import math

import numpy as np
import pytest
from pytest import approx

import simcli
from simcli.records.layout import Role
from simcli.simulation.sonar.layout import MOST_WAVES
from tests.sonar.listening import Listener, circle, listen, rect, scene, segment

NOTCHED = [[300, 200], [500, 200], [500, 400], [300, 400], [400, 300]]


def hits(document, **keys):
    return {hit["b"]: hit for hit in listen(document, "wave_hit", **keys)}


@pytest.mark.parametrize(
    ("obstacle", "at", "point"),
    [
        (circle("it", 400, 300, 50), (100, 300), (350, 300)),
        (circle("it", 400, 300, 50), (420, 300), (450, 300)),
        (rect("it", 400, 300, 100, 100), (100, 320), (350, 320)),
        (rect("it", 400, 300, 100, 100), (320, 210), (350, 250)),
        (rect("it", 400, 300, 100, 100), (400, 330), (400, 350)),
        (rect("it", 400, 300, 100, 100, angle=45), (100, 300), (400 - 50 * 2**0.5, 300)),
        (segment("it", (300, 100), (300, 500)), (500, 250), (300, 250)),
        (circle("it", 400, 300, 50, shape="ring", gap=[-90, 90]), (430, 310), (400, 350)),
        ({"name": "it", "shape": "polygon", "points": NOTCHED}, (340, 320), (360, 340)),
    ],
)
def test_a_ring_first_touches_the_nearest_point(obstacle, at, point):
    (hit,) = listen(scene(obstacle, at=at), "wave_hit")
    assert hit["point"] == approx(point, abs=1e-12)
    assert hit["radius"] == approx(math.dist(at, point), abs=1e-12)
    assert hit["t"] == approx(math.dist(at, point) / 200, abs=1e-14)


def test_a_ring_ends_when_its_strength_does():
    stones = circle("near", 309, 300, 10), circle("far", 100, 511, 10)
    assert set(hits(scene(*stones, waves={"lifetime": 1, "absorb": "none"}))) == {"near"}


def test_what_is_wholly_inside_the_starting_ring_is_spared():
    stones = circle("inside", 105, 300, 5), circle("across", 100, 330, 15)
    found = hits(scene(*stones, waves={"start_radius": 20, "absorb": "shadow"}))
    assert {name: hit["t"] for name, hit in found.items()} == {"across": 0}


def test_an_absorbed_ring_hits_all_that_it_touches_at_that_instant():
    stones = circle("a", 200, 300, 10), circle("b", 100, 200, 10), circle("c", 100, 401, 10)
    assert set(hits(scene(*stones))) == {"a", "b"}


def test_a_partly_hidden_target_is_hit_at_the_edge_of_the_shadow():
    screen = segment("screen", (200, 200), (200, 350))
    back, hidden = segment("back", (300, 250), (300, 500)), circle("hidden", 260, 290, 20)
    found = hits(scene(screen, back, hidden, waves={"absorb": "shadow"}))
    assert set(found) == {"screen", "back"}
    assert found["back"]["point"] == approx([300, 400], abs=1e-9)


def test_no_wave_leaks_through_the_corners_of_a_room():
    corners = [(300, 200), (500, 230), (470, 400), (310, 380), (300, 200)]
    sides = [segment(f"side{n}", *corners[n : n + 2]) for n in range(4)]
    fence = circle("fence", 400, 300, 250, shape="ring")
    listener = Listener(scene(*sides, fence, at=(391, 287), waves={"absorb": "shadow"}))
    assert len(listener.marks(0.6, Role.WAVE)[0]) > 0
    assert len(listener.marks(1, Role.WAVE)[0]) == 0
    assert "fence" not in {hit["b"] for hit in listener.advance().events("wave_hit")}


def test_the_shadow_of_a_disc_lies_between_its_tangents():
    listener = Listener(scene(circle("disc", 200, 300, 50), waves={"absorb": "shadow"}))
    (arc,), _ = listener.marks(1, Role.WAVE)
    assert (arc.start, arc.sweep, arc.radius, arc.strength) == approx((30, 300, 200, 0.75))


@pytest.mark.parametrize(
    ("obstacle", "echo", "point", "radius"),
    [
        (circle("it", 400, 300, 50), "center", [400, 300], 50),
        (circle("it", 400, 300, 50), "contact", [350, 300], 0),
        (rect("it", 400, 300, 100, 80), "center", [350, 300], 0),
    ],
)
def test_where_an_echo_starts(obstacle, echo, point, radius):
    ping, hit, start = listen(scene(obstacle, waves={"echo": echo}))
    assert (start["point"], start["radius"], start["t"]) == (point, radius, hit["t"])
    assert (start["a"], start["b"], start["parent"]) == ("wave.1", "it", ping["a"])


def test_each_echo_is_weaker_by_the_gain_until_one_falls_short():
    banks = segment("west", (50, 0), (50, 600)), segment("east", (200, 0), (200, 600))
    listener = Listener(scene(*banks, waves={"echo": "contact", "echo_gain": 0.5}))
    (ring,), _ = listener.marks(1, Role.WAVE)
    assert ring.strength == approx(0.25)
    # The echoes can go 400, 200 and 100, and the banks are 150 apart.
    assert [hit["t"] for hit in listener.advance().events("wave_hit")] == [0.25, 1, 1.75]


def test_echoes_that_run_into_a_corner_come_to_an_end():
    sides = segment("a", (0, 300), (400, 300)), segment("b", (0, 100), (400, 300))
    waves = {"echo": "contact", "echo_gain": 1}
    found = listen(scene(*sides, at=(100, 280), waves=waves, duration=10), "echo")
    assert 100 < len(found) < 300
    assert found[-1]["point"] == approx([400, 300], abs=1e-4)


def test_pings_repeat_at_the_times_that_were_meant():
    ping = {"position": [1, 2], "time": 0.1, "interval": 0.1, "count": 7}
    assert [e["t"] for e in listen(scene(ping=[ping]))] == [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]


def test_with_a_tick_a_stone_echoes_once_however_many_rings_cross_it():
    pings = [{"position": [305, 300]}, {"position": [495, 300]}]
    waves = {"tick": 0.05, "echo": "center"}
    events = listen(scene(circle("stone", 400, 300, 50), ping=pings, waves=waves))
    assert [(e["kind"], e["t"]) for e in events[2:]] == [("wave_hit", 0.25)] * 2 + [("echo", 0.3)]


def test_with_a_tick_a_ring_steps_over_a_pebble():
    pebble = circle("pebble", 205, 300, 2)
    assert hits(scene(pebble)) and not hits(scene(pebble, waves={"tick": 0.05}))


def test_a_ring_catches_a_target_that_it_first_misses_in_shadow():
    screen, fish = segment("screen", (150, 250), (150, 300)), circle("fish", 250, 280, 5, spin=1)
    leg = {"name": "fish", "t": 0, "x": 250, "y": 280}
    dash = leg | {"t": 1, "y": 350, "vx": 400}
    found = hits(scene(screen, fish, waves={"absorb": "shadow"}), legs=[leg, dash])
    # It overtakes the ring from behind: its far side is 5 beyond its centre.
    t = found["fish"]["t"]
    assert t > 1
    assert math.hypot(150 + 400 * (t - 1), 50) + 5 == approx(200 * t, abs=1e-9)


def test_echoes_that_multiply_end_the_run_with_advice(tmp_path):
    stones = circle("stone", 300, 200, 5, repeat={"count": [5, 5], "step": [40, 40]})
    document = scene(stones, waves={"absorb": "none", "echo": "center", "echo_gain": 1})
    kinds = []
    with pytest.raises(simcli.SimulationError, match=r"50,000 waves.*waves\.echo_gain \(now 1\)"):
        simcli.run(
            simcli.load(document), tmp_path, formats=[], on_events=lambda e: kinds.extend(e.kind)
        )
    assert np.isin(kinds, ["ping", "echo"]).sum() == MOST_WAVES


def test_the_limit_counts_only_the_waves_that_are_alive():
    ping = {"position": [0, 0], "interval": 5e-5, "count": MOST_WAVES + 1000}
    assert len(Listener(scene(ping=[ping], waves={"lifetime": 0.1})).advance().rows) > MOST_WAVES


def test_a_ping_by_hand_is_refused_where_the_world_wraps():
    with pytest.raises(simcli.ScenarioError, match="periodic"):
        simcli.Simulation({"world": {"walls": "periodic"}}).ping((10, 10))


@pytest.mark.parametrize("unit", [2.0**-12, 2.0**20])
def test_the_unit_of_length_changes_no_time(unit):
    def times(unit):
        shapes = (
            circle("disc", 300 * unit, 280 * unit, 40 * unit),
            rect("box", 420 * unit, 330 * unit, 60 * unit, 90 * unit, angle=20, spin=1),
        )
        waves = {"speed": 200 * unit, "absorb": "shadow", "echo": "contact"}
        world = {"size": [800 * unit, 600 * unit]}
        leg = {"name": "box", "t": 0, "x": 420 * unit, "y": 330 * unit, "vy": -9 * unit, "spin": 30}
        document = scene(*shapes, at=(100 * unit, 300 * unit), waves=waves, world=world)
        return [hit["t"] for hit in listen(document, "wave_hit", legs=[leg])]

    assert len(times(1)) > 4
    assert times(unit) == times(1)
