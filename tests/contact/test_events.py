"""What is logged, and that the rest of simcli works as it does with the exact solver."""

import math

import numpy as np
import pytest
from pytest import approx

import simcli
from tests.contact.scenes import FLOOR, box, falling, of_kind, segment, simulation, state_at


@pytest.mark.parametrize("floor", [[], [segment([0, 600], [390, 600], [800, 600])]])
def test_a_box_that_lands_flat_logs_one_collision_and_one_rest(floor):
    world = falling(size=[800, 700] if floor else [800, 600])
    landing, rest = simulation(world, body=[box(400, 300)], obstacle=floor).advance(5)
    assert (landing.kind, rest.kind) == ("collision", "rest")
    assert landing.t == approx(math.sqrt(2 * 280 / 1000), abs=1e-12)
    assert landing.point == approx((400, FLOOR))
    assert landing.normal == (0, 1)
    assert landing.impulse == landing.speed == approx(1000 * landing.t)


def test_each_bounce_is_logged_once_until_they_die_away():
    sim = simulation(falling(restitution=0.5), body=[box(400, 80)])
    events = sim.advance(10)
    assert of_kind(events, "collision").t[:4] == approx([1, 2, 2.5, 2.75])
    assert list(events.kind).index("rest") == len(events) - 1 < 10


def test_a_ball_that_rolls_round_a_ring_logs_nothing():
    ring = {"shape": "ring", "position": [400, 300], "radius": 210}
    ball = {"position": [400, 500], "velocity": [1200, 0]}
    sim = simulation(falling(friction=0), ball=[ball], obstacle=[ring])
    start = sim.metrics()["energy_start"]
    assert len(of_kind(sim.advance(10), "collision")) == 0
    assert sim.metrics()["energy_end"] == approx(start, abs=0.01 * 1200**2 / 2)


COURSE = {
    "duration": 4,
    "world": {"gravity": [0, 300], "walls": ["left", "right"], "restitution": 0.9},
    "emitter": [
        {
            "position": [100, 50],
            "velocity": [{"min": 60, "max": 260}, 0],
            "count": 8,
            "interval": 0.05,
            "start": 0.01,
        }
    ],
    "ball": [{"position": [700, 50]}],
    "obstacle": [
        {
            "shape": "circle",
            "position": [200, 300],
            "radius": 30,
            "repeat": {"count": [3, 1], "step": [170, 0]},
        },
        box(400, 520, 200, 10, motion={"offsets": [[1, 90, -20], [2, 0, 0]], "loop": True}),
    ],
    "sensor": [
        box(400, 200, 700, 30, angle=5),
        {"shape": "circle", "position": [700, 400], "radius": 25, "action": "respawn"},
        box(150, 560, 200, 20, action="remove"),
    ],
    "waves": {"targets": "all", "absorb": "none", "echo": "none"},
    "ping": [{"position": [400, 100], "interval": 1, "count": 3}],
    "scanner": [
        {"position": [400, 20], "direction": 90, "spread": 120, "beams": 9, "interval": 0.5}
    ],
}


def steered(solver):
    sim = simcli.Simulation(simcli.load(COURSE, overrides={"world.solver": solver}))
    events = list(sim.advance(0.7003))
    sim.add_ball((600, 100), name="late", velocity=(-200, 0))
    sim.set_velocity("emitter-0.0", (0, -100))
    events += sim.advance(1.25)
    sim.remove("emitter-0.1")
    return [*events, *sim.advance(4)]


def test_balls_in_flight_give_the_exact_solvers_events():
    ours, exact = steered("contact"), steered("exact")
    kinds = "collision spawn exit enter leave remove ping wave_hit ray_hit"
    assert {event.kind for event in exact} == set(kinds.split())
    assert [(e.kind, e.a, e.b) for e in ours] == [(e.kind, e.a, e.b) for e in exact]
    assert [e.t for e in ours] == approx([e.t for e in exact], abs=1e-8)
    assert np.array([e.point for e in ours]) == approx(np.array([e.point for e in exact]), abs=1e-5)


def test_a_wave_finds_a_box_that_slides_to_a_stop():
    crate = box(100, FLOOR - 20, velocity=[200, 0])
    ping = {"position": [700, FLOOR - 20], "time": 0.5}
    waves = {"targets": "all", "speed": 1000, "echo": "none"}
    sim = simulation(falling(friction=0.1), body=[crate], ping=[ping], waves=waves)
    (hit,) = of_kind(sim.advance(3), "wave_hit")
    # 120 + 200 t − 50 t² = 699 − 1000 (t − 0.5)
    assert hit.t == approx(min(np.roots([50, -1200, 1079])), abs=1e-5)


def test_an_emitter_of_boxes_waits_for_its_place():
    tap = box(100, 300, 20, 20, velocity=[15, 0], count=2, interval=0.1)
    assert of_kind(simulation(emitter=[tap]).advance(2), "spawn").t == approx([0, 1.34])


def test_a_box_exits_when_its_last_corner_has():
    sim = simulation({"walls": "none"}, body=[box(700, 300, angle=45, velocity=[100, 0])])
    assert of_kind(sim.advance(3), "exit").t == approx([1 + 0.2 * math.sqrt(2)])


def test_many_added_balls_pile_up():
    sim = simulation(falling(size=[100, 600]), body=[box(50, FLOOR - 20)])
    for n in range(40):
        sim.add_ball((20 + 30 * (n % 3), 20), radius=9, velocity=(n % 5, 300))
        sim.advance(0.05 * (n + 1))
    end = state_at(sim, 8)
    assert len(end.names) == 41
    assert end.position[:, 1].min() > 400


@pytest.mark.parametrize("gravity", [0, -50])
def test_a_body_may_fly_in_from_beyond_an_open_side(gravity):
    """Against gravity it turns back at t = 1, still outside."""
    gun = {"position": [-100, 100], "velocity": [50, 0], "count": 1}
    sim = simulation({"walls": "none", "gravity": [gravity, 0]}, emitter=[gun])
    assert of_kind(sim.advance(20), "exit").t == approx([1 if gravity else 18.2])


@pytest.mark.parametrize("velocity", [[-0.04, 0], [0, 0.1]])
def test_a_body_that_begins_on_a_sensors_outline_is_not_sent_back_without_end(velocity):
    sim = simulation(
        {"size": [0.2, 0.2], "gravity": [-1, 0], "max_events": 100},
        ball=[{"radius": 0.01, "position": [0.14, 0.12], "velocity": velocity}],
        sensor=[{"shape": "circle", "radius": 0.02, "position": [0.12, 0.12], "action": "respawn"}],
    )
    assert len(sim.advance(0.2)) == 0
