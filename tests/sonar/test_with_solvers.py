"""Waves and rays among what the two solvers move, held against dense snapshots of it."""

import json

import numpy as np
import pytest

import simcli
from tests.sonar.listening import circle, rect
from tests.sonar.sampling import ray_lengths

SOURCE, SPEED, DURATION = 400 + 250j, 200, 2
BOX = np.array([-20 - 12j, 20 - 12j, 20 + 12j, -20 + 12j, -20 - 12j])
CIRCLE = np.exp(2j * np.pi * np.arange(361) / 360)
SOLVERS = ["exact", "contact"]


def tank(solver, seed, **waves):
    """Bodies that fall and collide, some of them faster than the waves."""
    speed = {"min": 50, "max": 350}
    fills = [{"name": "ball", "count": 12, "radius": 15, "speed": speed}]
    paddle = rect("paddle", 400, 500, 120, 10, visible="on_hit")
    paddle["motion"] = {"offsets": [[0.7, 60, 0], [1.4, 0, 0]], "loop": True}
    if solver == "contact":
        spin = {"min": -400, "max": 400}
        box = {"name": "box", "shape": "rect", "size": [40, 24], "spin": spin}
        fills.append(box | {"count": 8, "speed": speed})
        paddle["spin"] = 50
    return {
        "duration": DURATION,
        "seed": seed,
        "world": {"solver": solver, "gravity": [0, 150]},
        "fill": fills,
        "obstacle": [paddle, circle("post", 150, 150, 30)],
        "waves": {"targets": "all", "absorb": "none", "echo": "none", "start_radius": 0, **waves},
        "ping": [{"position": [SOURCE.real, SOURCE.imag]}],
    }


def busy_tank(solver, seed):
    document = tank(solver, seed, absorb="shadow", echo="center", echo_gain=0.2)
    document["ping"].append({"source": "ball.0", "interval": 0.4, "count": 5})
    document["receiver"] = [{"position": [400, 400]}]
    document["scanner"] = [{"position": [300, 300], "spread": 60, "beams": 5, "spin": 100}]
    return document


def outlines(state):
    """Each body's corners, or a fine polygon, about the source."""
    places = state.position @ [1, 1j] - SOURCE
    return {
        name: place + (BOX * np.exp(1j * np.radians(angle)) if "box" in name else 15 * CIRCLE)
        for name, place, angle in zip(state.names, places, state.angle, strict=True)
    }


def gaps(state):
    """How far each body is from the ring; negative where the ring crosses it."""
    place = state.position @ [1, 1j] - SOURCE
    near, far = np.abs(np.abs(place) - 15), np.abs(place) + 15
    source = -place * np.exp(-1j * np.radians(state.angle))
    x, y = np.abs(source.real) - 20, np.abs(source.imag) - 12
    to_box = np.where((x > 0) | (y > 0), np.hypot(x.clip(0), y.clip(0)), -np.maximum(x, y))
    is_box = np.arange(len(place)) >= 12
    near, far = np.where(is_box, to_box, near), np.where(is_box, np.hypot(x + 40, y + 24), far)
    return np.maximum(near - SPEED * state.time, SPEED * state.time - far)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("solver", SOLVERS)
def test_each_body_is_hit_when_it_first_touches_the_ring(solver, seed):
    events = simcli.Simulation(tank(solver, seed)).advance(DURATION)
    hits = {e.b: e.t for e in events[events.kind == "wave_hit"] if "." in e.b}
    assert len(hits) > 8
    assert (events.kind == "collision").sum() > 5

    replay = simcli.Simulation(tank(solver, seed) | {"ping": []})
    due = np.array([hits.get(name, np.inf) for name in replay.snapshot().names])
    for time in np.union1d(np.arange(0, DURATION, 0.004), list(hits.values())):
        replay.advance(time)
        gap = gaps(replay.snapshot())
        assert (gap[due > time] > 0).all()
        assert (np.abs(gap[due == time]) < 1e-6).all()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("solver", SOLVERS)
def test_each_ray_stops_at_the_first_body(solver, seed):
    scanner = {"position": [SOURCE.real, SOURCE.imag], "direction": 180, "spread": 360}
    document = tank(solver, seed) | {"ping": [], "obstacle": []}
    document["scanner"] = [scanner | {"beams": 120, "interval": 0.31}]
    simulation, directions = simcli.Simulation(document), np.exp(2j * np.pi * np.arange(120) / 120)
    for time in (0, 0.31, 0.62, 0.93, 1.24):
        events = simulation.advance(time)
        hits, ranges = events[events.kind == "ray_hit"], np.full(120, np.inf)
        ranges[np.rint(hits.direction / 3).astype(int)] = hits.range
        shapes = outlines(simulation.snapshot()).values()
        expected = np.min([ray_lengths(directions, shape) for shape in shapes], axis=0)
        assert len(hits) > 5
        assert ranges == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("solver", SOLVERS)
def test_waves_never_disturb_the_bodies(solver):
    loud = simcli.Simulation(busy_tank(solver, 0))
    quiet = simcli.Simulation(tank(solver, 0) | {"ping": []})
    events = loud.advance(DURATION)
    assert set(events.kind) == {"collision", "ping", "wave_hit", "echo", "heard", "ray_hit"}
    assert list(events[events.kind == "collision"]) == list(quiet.advance(DURATION))
    assert np.array_equal(loud.snapshot().position, quiet.snapshot().position)


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_frame_rate_changes_no_bit(solver, tmp_path):
    digests = set()
    for fps, formats in ((30, []), (7, ["npz"]), (20, ["npz"]), (60, ["npz"])):
        scenario = simcli.load(busy_tank(solver, 1), overrides={"render.fps": fps})
        simcli.run(scenario, tmp_path, formats=formats)
        digests.add(json.loads((tmp_path / "summary.json").read_text("utf-8"))["digest"])
    assert len(digests) == 1


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_ping_by_hand_finds_what_a_scripted_one_does(solver):
    document = tank(solver, 2, absorb="shadow")
    document["ping"][0]["time"] = 0.51
    scripted, steered = simcli.Simulation(document), simcli.Simulation(document | {"ping": []})
    steered.advance(0.51)
    steered.ping((SOURCE.real, SOURCE.imag))
    one, other = (simulation.advance(DURATION) for simulation in (scripted, steered))
    assert (one.kind == "wave_hit").sum() > 5
    assert list(one[one.kind == "wave_hit"]) == list(other[other.kind == "wave_hit"])


@pytest.mark.parametrize("solver", SOLVERS)
def test_waves_follow_bodies_that_are_added_steered_and_removed(solver):
    document = tank(solver, 0) | {"fill": [], "obstacle": [], "world": {"solver": solver}}
    simulation = simcli.Simulation(document)
    simulation.advance(0.25)
    simulation.add_ball((660, 250), name="steered")
    simulation.add_ball((200, 250), name="removed")
    simulation.advance(0.5)
    simulation.set_velocity("steered", (-100, 0))
    simulation.remove("removed")
    events = simulation.advance(DURATION)
    (hit,) = events[events.kind == "wave_hit"]
    assert (hit.b, hit.t) == ("steered", pytest.approx(1, abs=1e-9))
