"""Obstacles push and carry; nothing passes through them; a squeeze is reported."""

import math

import numpy as np
import pytest
import shapely
from pytest import approx

import simcli
from tests.contact.scenes import (
    ANY_ANGLE,
    FLOOR,
    box,
    falling,
    mixture,
    of_kind,
    outline,
    segment,
    simulation,
    state_at,
)

SQUARE = [[300, 200], [500, 200], [500, 400], [300, 400], [300, 200]]
CAGES = {
    "chain": segment(*SQUARE),
    "ring": {"shape": "ring", "position": [400, 300], "radius": 100},
}


@pytest.mark.parametrize("speed", [1e2, 1e4, 1e6, 1e8])
@pytest.mark.parametrize("spinning", [False, True])
@pytest.mark.parametrize(("restitution", "friction"), [(1, 0), (0.6, 0.4)])
@pytest.mark.parametrize("cage", CAGES)
def test_nothing_leaves_a_cage_of_no_thickness(cage, restitution, friction, spinning, speed):
    duration, spin = 1500 / speed, 0.1 * speed * spinning
    sim = simulation(
        {"restitution": restitution, "friction": friction},
        duration=duration,
        obstacle=[{**CAGES[cage], "spin": spin}],
        fill=mixture(3, region=[335, 235, 465, 365], speed=speed),
    )
    hits = 0
    for time in np.linspace(0, duration, 30):
        hits += len(sim.advance(time))
        places = (sim.snapshot().position - [400, 300]) @ [1, 1j]
        places *= np.exp(-1j * math.radians(spin * time))
        assert abs(places if cage == "ring" else places.view(float)).max() < 100
    assert hits > 20
    if restitution == 1 and not spinning:
        assert sim.metrics()["energy_end"] == approx(9 * speed**2 / 2, rel=1e-6)


@pytest.mark.parametrize("speed", [1e3, 1e6, 1e9])
def test_two_thin_plates_meet_at_any_speed(speed):
    plates = [box(400 - 300 * way, 300, 0.01, 50, velocity=[way * speed, 0]) for way in (1, -1)]
    sim = simulation(duration=400 / speed, body=plates)
    assert sim.advance(400 / speed).t == approx([299.995 / speed], rel=1e-9)
    assert sim.snapshot().velocity[:, 0] == approx([-speed, speed], rel=1e-12)


def test_a_blade_that_turns_many_times_in_a_tick_still_strikes():
    blade = segment([300, 300], [500, 300], spin=1e6)
    sim = simulation(
        {"walls": "none"}, ball=[{"position": [400, 380], "radius": 1}], obstacle=[blade]
    )
    (hit,) = of_kind(sim.advance(0.01), "collision")
    assert hit.t == approx(math.degrees(math.acos(1 / 80)) / 1e6)
    assert hit.speed == approx(math.radians(1e6) * math.sqrt(80**2 - 1))


def test_a_line_that_crosses_the_world_in_a_tick_sweeps_a_box_along():
    line = segment([10, 0], [10, 600], motion={"offsets": [[0.001, 700, 0]]})
    sim = simulation({"walls": "none"}, body=[box(400, 300, 4, 4)], obstacle=[line])
    assert sim.advance(0.0006).va[0] == approx([1.4e6, 0], abs=1e-6)


def test_a_platform_carries_a_stack_sideways_and_upward():
    lift = box(200, 510, 300, 20, motion={"offsets": [[1, 0, 0], [5, 80, -200]]})
    sim = simulation(falling(), body=[box(200, 480), box(200, 440)], obstacle=[lift])
    end = state_at(sim, 4)
    assert end.velocity == approx(np.array([[20, -50]] * 2), abs=1e-3)
    assert end.position == approx(np.array([[260, 330], [260, 290]]), abs=0.5)


def test_a_piston_pushes_a_row_of_boxes():
    piston = box(50, 560, 20, 80, motion={"offsets": [[10, 400, 0]]})
    boxes = [box(100 + 50 * n, FLOOR - 20) for n in range(4)]
    end = state_at(simulation(falling(friction=0.3), body=boxes, obstacle=[piston]), 5)
    assert end.position[:, 0] == approx([280, 320, 360, 400], abs=0.05)


def test_a_fast_drum_carries_a_box_over_the_top():
    """At 300°/s the box is pressed outward with 5 g."""
    drum = segment([200, 100], [600, 100], [600, 500], [200, 500], [200, 100], spin=300)
    rim = -math.radians(300) * 190
    crate = box(400, 490, 60, 20, velocity=[rim, 0], spin=300)
    sim = simulation(falling(), body=[crate], obstacle=[drum])
    assert state_at(sim, 5.4).position[0] == approx([400, 110], abs=0.5)


def test_a_spinning_ring_spins_up_a_ball():
    """Without gravity, the ball ends with no slip on the ring."""
    ring = {"shape": "ring", "position": [400, 300], "radius": 110, "spin": 90}
    ball = {"position": [400, 400], "velocity": [-20, 0]}
    end = state_at(
        simulation({"friction": 0.5, "restitution": 0}, ball=[ball], obstacle=[ring]), 20
    )
    # Friction changes the speed half as much as it changes that of the ball's rim.
    speed = 20 + (math.radians(90) * 110 - 20) / 3
    assert math.hypot(*end.velocity[0]) == approx(speed, rel=0.01)


@pytest.mark.parametrize("body", ["ball", "body"])
def test_a_body_slides_over_seams_without_a_jolt(body):
    tiles = box(100, 510, 50, 20, repeat={"count": [12, 1], "step": [50, 0]})
    slider = box(100, 480) if body == "body" else {"position": [100, 490]}
    sim = simulation(
        falling(friction=0), obstacle=[tiles], **{body: [{**slider, "velocity": [100, 0]}]}
    )
    assert len(sim.advance(5)) == 0
    assert sim.snapshot().velocity[0] == approx([100, 0], abs=0.05)


@pytest.mark.parametrize("restitution", [0, 0.5, 1])
@pytest.mark.parametrize("seconds", [0.01, 2, 40])
@pytest.mark.parametrize("body", ["ball", "body"])
def test_a_body_that_a_piston_leaves_no_room_is_named(body, seconds, restitution):
    victim = box(700, 300, 20, 20) if body == "body" else {"position": [700, 300]}
    piston = segment([600, 0], [600, 600], motion={"offsets": [[seconds, 200, 0]]})
    sim = simulation(
        {"restitution": restitution}, obstacle=[piston], **{body: [{**victim, "name": "victim"}]}
    )
    with pytest.raises(simcli.SimulationError, match=r'"victim" .* no room'):
        sim.advance(seconds)
    assert 0.89 * seconds < sim.time < 0.95 * seconds


def test_a_weight_too_great_for_the_tick_rate_is_reported_and_a_higher_rate_bears_it():
    def stack(tick_rate):
        boxes = [box(400, FLOOR - 2, 40, 4, name="shim"), box(400, FLOOR - 24, mass=5e4)]
        return simulation(falling(tick_rate=tick_rate), body=boxes)

    with pytest.raises(simcli.SimulationError, match=r'"shim" .*tick_rate'):
        stack(60).advance(5)
    assert state_at(stack(4000), 5).position[1, 1] == approx(FLOOR - 24, abs=0.2)


@pytest.mark.parametrize("restitution", [0, 1])
def test_a_paddle_stops_short_of_crushing(restitution):
    paddle = box(400, 300, 100, 20, follow={"target": "a", "axis": "y", "max_speed": 200})
    sim = simulation(
        {"restitution": restitution}, body=[box(400, 500, name="a")], obstacle=[paddle]
    )
    assert of_kind(sim.advance(5), "collision").t[0] == approx(170 / 200)
    assert sim.snapshot().position[0, 1] < FLOOR - 18


@pytest.mark.parametrize("seed", range(12))
def test_sticks_and_slivers_do_not_pass_through_a_ring_near_its_gap(seed):
    shapes = {
        "sliver": [[-20, 0], [20, 0], [10, 4]],
        "stick": [[-30, 0], [30, 0], [30, 1], [-30, 1]],
    }
    keys = {"shape": "polygon", "region": [260, 60, 540, 400], "count": 10, "angle": ANY_ANGLE}
    ring = {"shape": "ring", "position": [400, 300], "radius": 120, "gap": [40, 130], "spin": 40}
    fills = [{"name": name, "points": points, **keys} for name, points in shapes.items()]
    sim = simulation(falling(restitution=0.3), seed=seed, obstacle=[ring], fill=fills)
    cores = [shapely.Polygon(points) for points in shapes.values()]
    cores = [np.array(c.buffer(-0.2).exterior.coords) - c.centroid.coords[0] for c in cores]
    for time in np.arange(0.1, 1.5, 0.05):
        state = state_at(sim, time)
        arc = 400 + 300j + 120 * np.exp(1j * np.radians(np.linspace(130, 400, 300) + 40 * time))
        bodies = list(map(outline, [cores[0]] * 10 + [cores[1]] * 10, state.position, state.angle))
        assert not shapely.intersects(bodies, shapely.linestrings(arc.real, arc.imag)).any()


def test_a_paddle_follows_the_body_that_it_names():
    balls = [{"position": [700 - 200 * n, 100 + 100 * n], "name": f"b{n}"} for n in range(3)]
    paddle = box(50, 500, 10, 40, follow={"target": "b0", "axis": "y", "max_speed": 1000})
    sim = simulation(ball=balls, obstacle=[paddle])
    sim.advance(1)
    sim.add_ball((100, 100), velocity=(-100, 0))
    assert of_kind(sim.advance(1.5), "collision").t == approx([1.35])
