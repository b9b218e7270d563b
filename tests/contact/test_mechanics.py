"""Results from the textbook."""

import math

import numpy as np
import pytest
from pytest import approx

import simcli
from simcli.simulation.engine import Engine
from simcli.world.build import build_world
from tests.contact.scenes import (
    FLOOR,
    TRIANGLE,
    box,
    falling,
    mixture,
    of_kind,
    segment,
    simulation,
    state_at,
)

SLOPE = segment([100, 100], [700, 550])
"""Its sine is 0.6 and its cosine 0.8."""


def momenta(engine):
    """Linear and angular, with the sums of the sizes of their terms."""
    state, declared = engine.scene().bodies, engine.world.bodies
    px, py = declared["mass"] * state["vx"], declared["mass"] * state["vy"]
    turning = (
        (state["x"] - 400) * py
        - (state["y"] - 300) * px
        + declared["inertia"] * np.radians(state["spin"])
    )
    terms = np.array([px, py, turning])
    return terms.sum(axis=1), abs(terms).sum(axis=1)


def swarm(restitution, friction):
    """An engine whose bodies collide in empty space, and never reach its edge."""
    keys = {"region": [320, 220, 480, 380], "mass": {"min": 1, "max": 5}, "speed": 100}
    world = {"walls": "none", "restitution": restitution, "friction": friction}
    fills = mixture(14, spin={"min": -500, "max": 500}, **keys)
    return Engine(build_world(simcli.load({"world": world, "fill": fills})))


@pytest.mark.parametrize("friction", [0, 0.4, 1.5])
@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_free_collisions_keep_linear_and_angular_momentum(restitution, friction):
    engine = swarm(restitution, friction)
    before, size = momenta(engine)
    assert sum(len(batch.events) for batch in engine.advance(0.8)) > 30
    assert (abs(momenta(engine)[0] - before) / size).max() < 1e-9


def test_elastic_polygons_keep_their_energy():
    sim = simulation({"size": [300, 300]}, fill=mixture(15, speed=200))
    assert len(sim.advance(10)) > 1000
    assert sim.metrics()["energy_end"] == approx(sim.metrics()["energy_start"], rel=1e-9)


@pytest.mark.parametrize("friction", [0.3, 1.2, 5])
def test_no_impact_with_friction_adds_energy(friction):
    sim = simulation({"size": [200, 200], "friction": friction}, fill=mixture(8, speed=300))
    energies = []
    for step in range(300):
        sim.advance(step / 200)
        energies.append(sim.metrics()["energy_end"])
    assert energies[-1] < 0.9 * energies[0]
    assert np.diff(energies).max() < 1e-9 * energies[0]


@pytest.mark.parametrize(
    ("friction", "acceleration", "rim"), [(0, 600, 0), (0.1, 520, 160), (0.5, 400, 400)]
)
def test_a_ball_slides_slips_or_rolls_down_a_slope(friction, acceleration, rim):
    """It rolls at 2/3 of g sin θ. Slipping, it loses μ g cos θ and its rim gains twice that."""
    sim = simulation(falling(friction=friction), ball=[{"position": [146, 122]}], obstacle=[SLOPE])
    end = state_at(sim, 1)
    assert end.velocity[0] == approx([0.8 * acceleration, 0.6 * acceleration], rel=2e-5)
    assert 10 * math.radians(end.spin[0]) == approx(rim, rel=1e-4)


def test_a_sliding_ball_ends_up_rolling_at_two_thirds_of_its_speed():
    ball = {"position": [50, FLOOR - 10], "velocity": [300, 0]}
    end = state_at(simulation(falling(friction=0.2), ball=[ball]), 1)
    assert [end.velocity[0, 0], 10 * math.radians(end.spin[0])] == approx([200, 200], rel=1e-9)


def test_an_elastic_ball_keeps_its_height_over_a_hundred_bounces():
    sim = simulation(falling(restitution=1), ball=[{"position": [400, 123]}])
    assert len(of_kind(sim.advance(200 * math.sqrt(2 * 467 / 1000)), "collision")) == 100
    assert sim.snapshot().position[0] == approx([400, 123], abs=1e-7)


def test_a_box_slides_as_far_as_friction_lets_it():
    sim = simulation(falling(friction=0.25), body=[box(100, FLOOR - 20, velocity=[400, 0])])
    assert state_at(sim, 3).position[0, 0] == approx(100 + 400**2 / (2 * 250), rel=1e-4)


@pytest.mark.parametrize(("friction", "holds"), [(0.74, False), (0.76, True)])
def test_a_box_holds_on_a_slope_only_if_friction_exceeds_its_tangent(friction, holds):
    crate = box(186, 152, 60, 20, angle=math.degrees(math.atan(0.75)))
    sim = simulation(falling(friction=friction, sleep=False), body=[crate], obstacle=[SLOPE])
    slid = math.dist(state_at(sim, 5).position[0], (186, 152))
    assert slid == approx(0 if holds else 0.5 * (600 - 800 * friction) * 25, rel=0.01, abs=0.05)


@pytest.mark.parametrize(("lean", "final"), [(13.5, 0), (14.5, 90)])
def test_a_domino_falls_once_its_centre_is_past_its_edge(lean, final):
    """For 20 by 80 that is at 14.04°."""
    height = 40 * math.cos(math.radians(lean)) + 10 * math.sin(math.radians(lean))
    sim = simulation(falling(friction=1), body=[box(400, FLOOR - height, 20, 80, angle=lean)])
    assert state_at(sim, 8).angle[0] == approx(final, abs=0.01)


@pytest.mark.parametrize("way", [-1, 1])
@pytest.mark.parametrize("run_up", [3, 4.3, 5.6])
def test_a_corner_drops_as_soon_as_it_slides_off_another_body(way, run_up):
    """It stands on that corner, with no friction, so nothing changes until then."""
    table = box(400, FLOOR - 20, 200, 40, mass=1e3)
    place = 400 + way * (100 - run_up), FLOOR - 40 - 20 * math.sqrt(2)
    sim = simulation(
        falling(friction=0), body=[table, box(*place, angle=45, velocity=[way * 20, 0])]
    )
    assert state_at(sim, (run_up - 0.2) / 20).velocity[1] == approx([way * 20, 0], abs=0.05)
    assert state_at(sim, (run_up + 0.4) / 20).velocity[1, 1] > 5


def test_a_triangle_turns_by_its_true_inertia():
    """Its inertia is m (a² + b² + c²) / 36. The ball strikes its base 4 from the middle."""
    inertia = 2 * (12**2 + 2 * (24**2 + 6**2)) / 36
    impulse = 2 * 100 / (1 + 1 / 2 + 4**2 / inertia)
    sim = simulation(
        ball=[{"position": [300, 304], "velocity": [100, 0], "radius": 1}],
        body=[{"shape": "polygon", "points": TRIANGLE, "position": [400, 300], "mass": 2}],
    )
    assert sim.advance(0.92).impulse == approx([impulse], rel=1e-12)
    assert sim.snapshot().spin[1] == approx(-math.degrees(4 * impulse / inertia), rel=1e-12)


def test_a_ball_rolls_to_and_fro_in_a_bowl_with_the_period_of_theory():
    swing, period = math.radians(3), 2 * math.pi * math.sqrt(1.5 * 200 / 1000)
    ball = {"position": [400 + 200 * math.sin(swing), 300 + 200 * math.cos(swing)]}
    bowl = {"shape": "ring", "position": [400, 300], "radius": 210}
    sim = simulation(falling(), ball=[ball], obstacle=[bowl])
    period *= 1 + swing**2 / 16
    assert state_at(sim, 10 * period).position[0] == approx(ball["position"], abs=0.01)
    assert state_at(sim, 10.25 * period).position[0, 0] == approx(400, abs=0.02)


def test_a_ball_leaves_a_dome_a_third_of_the_way_down():
    dome = {"shape": "circle", "position": [400, 400], "radius": 140}
    ball = {"position": [400, 250], "velocity": [2, 0]}
    sim = simulation(
        falling(friction=0, walls="none", size=[800, 5000]), ball=[ball], obstacle=[dome]
    )
    across = math.sqrt(2 / 3 * 1000 * 150) * 2 / 3
    assert state_at(sim, 2.8).velocity[0, 0] == approx(across, rel=1e-3)


def test_rolling_friction_stops_a_box_and_its_spin():
    crate = box(100, 300, velocity=[200, 0], spin=180)
    sim = simulation({"rolling_friction": 50}, body=[crate])
    assert of_kind(sim.advance(6), "rest").t == approx([4])
    end = sim.snapshot()
    assert end.position[0] == approx([500, 300])
    assert not end.velocity.any() and not end.spin.any()


def test_a_pyramid_stands_without_sleep():
    boxes = [
        box(400 + 31 * (n - row / 2), FLOOR - 15 - 30 * (11 - row), 30, 30)
        for row in range(12)
        for n in range(row + 1)
    ]
    sim = simulation(falling(sleep=False), body=boxes)
    assert not state_at(sim, 0).velocity.any()
    assert len(sim.advance(20)) == 0
    end = sim.snapshot()
    assert abs(end.position - [b["position"] for b in boxes]).max() < 0.1
    assert abs(end.velocity).max() < 1e-3


def test_a_box_bears_a_thousand_times_its_mass():
    boxes = [box(400, FLOOR - 20), box(400, FLOOR - 70, mass=1000)]
    end = state_at(simulation(falling(), body=boxes), 10)
    assert abs(end.position - [[400, FLOOR - 20], [400, FLOOR - 60]]).max() < 1


def test_a_plank_under_very_many_balls_bears_them_all():
    """Its points outnumber the bundles that they may have to themselves."""
    balls = [{"position": [20 + 5 * n, FLOOR - 22], "radius": 2} for n in range(150)]
    sim = simulation(falling(), ball=balls, body=[box(400, FLOOR - 10, 780, 20, mass=20)])
    end = state_at(sim, 2)
    assert abs(end.position[:150] - [b["position"] for b in balls]).max() < 0.05


def test_the_unit_of_length_changes_nothing():
    def end_state(unit):
        world = falling(size=[800 * unit, 600 * unit], gravity=[0, 1000 * unit], restitution=0.3)
        bodies = [
            box((400 + 15 * n) * unit, (500 - 70 * n) * unit, 40 * unit, 30 * unit)
            for n in range(6)
        ]
        return state_at(simulation(world, body=bodies), 3).position / unit

    assert (end_state(2**-10) == end_state(1)).all()


def test_a_vertex_within_a_straight_side_changes_nothing():
    def end_state(points):
        keys = {"shape": "polygon", "points": points, "count": 12, "spin": 700, "speed": 200}
        return state_at(simulation({"size": [120, 120]}, fill=[{**keys, "layout": "grid"}]), 0.2)

    plain, split = end_state(TRIANGLE), end_state([*TRIANGLE, [-8, 0]])
    assert abs(plain.spin - 700).max() > 100
    assert split.position == approx(plain.position, abs=1e-6)


def test_a_light_body_pinched_by_heavy_ones_gains_no_energy():
    light = box(400, 300, 20, 20, mass=1e-4, angle=10)
    heavy = [
        {"position": [400 - 40 * way, 300 + 4 * way], "velocity": [200 * way, 0]} for way in (1, -1)
    ]
    sim = simulation({"friction": 0.5}, ball=heavy, body=[light])
    assert len(sim.advance(0.3)) > 10
    assert sim.metrics()["energy_end"] <= sim.metrics()["energy_start"] * (1 + 1e-6)


def test_a_tower_of_forty_stands_without_sleep():
    boxes = [box(400 + 0.5 * (n % 2), 1980 - 40 * n) for n in range(40)]
    end = state_at(simulation(falling(size=[800, 2000], sleep=False), body=boxes), 30)
    assert end.position[-1] == approx(boxes[-1]["position"], abs=0.6)
