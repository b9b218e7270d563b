"""Blows on stacks, tight fits, and the ticks that a scene is given."""

import math

import numpy as np
import pytest
from pytest import approx

import simcli
from benchmarks.ordinary_scenes import fault, is_crushed, scene
from tests.contact.scenes import FLOOR, box, falling, of_kind, segment, simulation, state_at


def ball(x, y, **keys):
    return {"position": [x, y], "radius": 20, **keys}


@pytest.mark.parametrize("rate", [{}, {"tick_rate": 2000}], ids=["default", "fine"])
@pytest.mark.parametrize("mass", [0.001, 1, 10, 1000])
@pytest.mark.parametrize(("table", "make"), [("body", box), ("ball", ball)])
def test_without_restitution_what_lands_on_a_stack_stays_there(table, make, mass, rate):
    bodies = [make(400, 180, mass=mass), *(make(400, FLOOR - 20 - 40 * n) for n in range(5))]
    sim = simulation(falling(**rate), **{table: bodies})
    depths = [state_at(sim, t).position[0, 1] - 380 for t in np.arange(0.633, 1, 0.004)]
    assert (np.maximum.accumulate(depths) - depths).max() < 0.15
    assert min(depths) > -0.05 and max(depths) < 0.6


@pytest.mark.parametrize("mass", [1, 30, 1000])
@pytest.mark.parametrize("rows", [10, 20, 40])
def test_nor_does_it_rebound_from_a_pyramid(rows, mass):
    places = [(row, n) for row in range(rows) for n in range(row + 1)]
    boxes = [box(700 + 30 * n - 15 * row, 315 + 30 * row, 30, 30) for row, n in places]
    world = falling(size=[1400, 300 + 30 * rows])
    sim = simulation(world, body=[box(700, 85, 30, 30, mass=mass), *boxes])
    heights = [285 - state_at(sim, t).position[0, 1] for t in np.arange(0.633, 1, 0.004)]
    assert max(heights) < 0.1


def test_a_heavy_box_sweeps_up_a_long_row_at_the_speed_that_momentum_gives():
    """Each of the 100 contacts may be left a speed of 0.03."""
    row = [box(200 + 4 * n, 300, 4, 4) for n in range(100)]
    sim = simulation(
        {"restitution": 0}, body=[box(190, 300, 4, 4, mass=900, velocity=[400, 0]), *row]
    )
    end = state_at(sim, 0.1)
    assert end.velocity[:, 0] @ [900, *[1] * 100] == approx(900 * 400, rel=1e-12)
    assert end.velocity[:, 0] == approx(360, rel=0.01)


def test_a_blow_passes_along_a_row_that_lies_on_the_floor():
    balls = [
        ball(100, FLOOR - 20, velocity=[500, 0]),
        *(ball(300 + 40 * n, FLOOR - 20) for n in range(4)),
    ]
    end = state_at(simulation(falling(friction=0, restitution=1), ball=balls), 0.6)
    assert end.velocity[:, 0] == approx([0, 0, 0, 0, 500], abs=1e-6)


@pytest.mark.parametrize("gravity", [0, 20, 980])
@pytest.mark.parametrize("walls", ["box", "segments"])
def test_a_piston_that_fits_exactly_slides_and_takes_no_energy(walls, gravity):
    left = 0 if walls == "box" else 50
    guides = [segment([x, 0], [x, 230], [x, 500]) for x in (50, 350) if left]
    sim = simulation(
        {"size": [300 + 2 * left, 500], "gravity": [0, gravity]},
        ball=[{"position": [left + 60, 400], "velocity": [0, -300]}],
        body=[box(left + 150, 200, 300, 30, mass=150, name="piston")],
        obstacle=guides,
    )
    events = of_kind(sim.advance(5), "collision")
    # In one dimension the masses alone give the impulse, although the ball strikes off centre.
    assert events.impulse[0] == approx(2 * events.speed[0] * 150 / 151, rel=1e-12)
    assert not events.normal[:, 0].any()
    assert sim.metrics()["energy_end"] == approx(sim.metrics()["energy_start"], rel=1e-9)


def test_a_ball_that_fits_a_slanting_tube_is_struck_along_it():
    along, across = np.array([0.8, 0.6]), np.array([-0.6, 0.8])
    centre = np.array([400, 300])
    tube = [
        segment(*((centre + 20 * way * across + s * along).tolist() for s in (-200, 200)))
        for way in (1, -1)
    ]
    start = centre - 100 * along + 12.5 * across
    small = {"position": start.tolist(), "velocity": (100 * along).tolist(), "radius": 5}
    sim = simulation(ball=[ball(400, 300), small], obstacle=tube)
    sim.advance(of_kind(sim.copy().advance(1), "collision").t[0])
    # The normal is at 30° to the tube, so the impulse is 2 v cos / (1 + cos²).
    assert sim.snapshot().velocity[0] == approx(along * 200 * 0.75 / 1.75)


def test_a_row_that_fills_its_box_exactly_does_not_rattle_for_ever():
    balls = [ball(20 + 40 * n, 300) for n in range(5)]
    balls[2]["velocity"] = [100, 0]
    end = state_at(simulation({"size": [200, 600]}, ball=balls), 1)
    assert end.position == approx(np.array([b["position"] for b in balls]), abs=0.1)


@pytest.mark.parametrize(
    ("side", "gravity", "count"), [(0.02, 9.81, 20), (2, 981, 40), (1e-3, 9.81, 10), (10, 1000, 60)]
)
def test_a_column_stands_in_any_unit(side, gravity, count):
    height = side * (count + 1)
    boxes = [
        box(height / 2 + 0.01 * side * (n % 2), height - side * (n + 0.5), side, side)
        for n in range(count)
    ]
    sim = simulation(falling(size=[height, height], gravity=[0, gravity], sleep=False), body=boxes)
    end = state_at(sim, 12 * math.sqrt(height / gravity))
    assert end.position[-1] == approx(boxes[-1]["position"], abs=0.05 * side)
    assert sim.scenario.world.tick_rate == 240


@pytest.mark.parametrize("friction", [0, 1])
@pytest.mark.parametrize("restitution", [0, 1])
@pytest.mark.parametrize("x", [410, 420, 430])
def test_a_bar_that_pinches_a_ball_against_the_floor_drives_it_out(x, restitution, friction):
    bar = box(400, 470, 200, 10, spin=120, name="bar")
    world = falling(friction=friction, restitution=restitution)
    sim = simulation(world, obstacle=[bar], ball=[ball(x, FLOOR - 20)])
    fastest = max(np.hypot(*state_at(sim, t).velocity[0]) for t in np.arange(0, 1.2, 0.01))
    assert fastest < 10 * math.radians(120) * 100


def test_a_spinning_obstacle_that_leaves_no_room_is_named_and_a_shorter_one_leaves_it():
    def pressed(length):
        """The bar sweeps the bottom of a drum, towards a vane that stands still."""
        drum = {"shape": "ring", "position": [400, 300], "radius": 100}
        vane, bar = segment([300, 300], [350, 300]), box(400, 300, length, 10, spin=30, name="bar")
        victim = ball(400, 380, name="victim")
        return simulation(falling(), ball=[victim], obstacle=[drum, vane, bar])

    with pytest.raises(simcli.SimulationError, match=r'"victim" .* no room left: "bar" .* shorten'):
        pressed(190).advance(8)
    assert state_at(pressed(100), 8).position[0] == approx([400, 380], abs=0.01)


@pytest.mark.parametrize("seed", [*range(20), 699])
def test_an_ordinary_scene_finishes_with_all_its_bodies(seed):
    assert fault(scene(seed)) is None


def test_only_a_corner_on_the_level_top_of_a_box_counts_as_a_true_crush():
    """The bar's lowest corner comes down to y = 570 at x = 460, after 0.5575 s."""

    def paddle(body):
        bar = box(400, 490, 200, 10, spin=90)
        return {
            "name": "paddle",
            "world": falling(size=[800, 600]),
            "obstacle": [bar],
            "body": [body],
        }

    roof = {"shape": "polygon", "position": [455, 590], "points": [[-50, 10], [50, 10], [0, -20]]}
    assert is_crushed(paddle(box(455, 585, 100, 30)), 0.557)
    assert not is_crushed(paddle(box(455, 585, 100, 30)), 0.5)
    assert not is_crushed(paddle(box(520, 585, 100, 30)), 0.557)
    assert not is_crushed(paddle(roof), 0.557)
