"""A line of still pieces is one edge to the solver, and still as many obstacles to the user."""

import math

import numpy as np
import pytest
from pytest import approx

import simcli
from simcli.simulation.engine import Engine
from simcli.world.build import build_world
from tests.contact.scenes import box, falling, of_kind, segment, simulation, state_at


def tiles(count=20, **keys):
    """Tile n lies from x = 40 n to 40 n + 40, with its top at y = 500."""
    return [box(40 * n + 20, 510, 40, 20, name=f"t{n}", **keys) for n in range(count)]


def pairs_at_rest(obstacles, unit=1):
    world = falling(solver="contact", size=[800 * unit, 600 * unit], gravity=[0, 1000 * unit])
    body = box(400 * unit, 480 * unit, 200 * unit, 40 * unit)
    engine = Engine(build_world(simcli.load({"world": world, "body": [body], **obstacles})))
    list(engine.advance(0.1))
    return engine.mechanics.solver._space.run[0].pairs


@pytest.mark.parametrize("unit", [1, 0.001, 7.3])
def test_a_floor_of_narrow_tiles_gives_as_few_pairs_as_a_plain_one(unit):
    row = {"count": [160, 1], "step": [5 * unit, 0]}
    tiled = box(2.5 * unit, 510 * unit, 5 * unit, 20 * unit, repeat=row)
    plain = box(400 * unit, 510 * unit, 800 * unit, 20 * unit)
    assert pairs_at_rest({"obstacle": [tiled]}, unit) == pairs_at_rest({"obstacle": [plain]}, unit)


@pytest.mark.parametrize("order", [1, -1])
def test_events_name_the_tile_that_was_met(order):
    balls = [{"position": [40 * n + 7, 400], "radius": 5, "name": f"b{n}"} for n in range(20)]
    events = simulation(falling(), ball=balls, obstacle=tiles()[::order]).advance(1)
    for kind in ("collision", "rest"):
        met = of_kind(events, kind)
        assert set(zip(met.a, met.b, strict=True)) == {(f"b{n}", f"t{n}") for n in range(20)}


@pytest.mark.parametrize("degrees", [30, 100, 200, 315])
def test_so_do_those_of_a_slanted_line(degrees):
    way = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))

    def at(along, height=0):
        place = 400 + 300j + (along + 1j * height) * way
        return [place.real, place.imag]

    pieces = [segment(at(20 * n), at(20 * n + 20), name=f"t{n}") for n in range(10)]
    velocity = [(-100j * way).real, (-100j * way).imag]
    balls = [
        {"position": at(20 * n + 3, 20), "velocity": velocity, "radius": 5, "name": f"b{n}"}
        for n in range(10)
    ]
    met = simulation(ball=balls, obstacle=pieces).advance(0.2)
    assert set(zip(met.a, met.b, strict=True)) == {(f"b{n}", f"t{n}") for n in range(10)}


def test_tiles_keep_their_own_materials():
    floor = tiles()
    floor[5]["restitution"] = 1
    balls = [{"position": [x, 400], "radius": 5, "restitution": 1} for x in (180, 220, 260)]
    floor = [{"restitution": 0, **tile} for tile in floor]
    sim = simulation(falling(), ball=balls, obstacle=floor)
    heights = 495 - state_at(sim, 2 * math.sqrt(2 * 95 / 1000)).position[:, 1]
    assert heights == approx([0, 95, 0], abs=0.01)


CHANGES = {
    "removed": lambda sim, tile: sim.remove(tile),
    "put elsewhere": lambda sim, tile: sim.set(tile, position=[400, 50]),
    "ignored": lambda sim, tile: sim.set("over", ignores=tile),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("n", [0, 7, 19])
def test_a_tile_that_goes_leaves_a_hole_and_the_rest_stay(change, n):
    over = {"position": [40 * n + 20, 495], "radius": 5, "name": "over"}
    sim = simulation(falling(), ball=[over], body=[box(480, 490, 100, 20)], obstacle=tiles())
    sim.advance(1)
    CHANGES[change](sim, f"t{n}")
    events = sim.advance(1.3)
    expected = np.array([[40 * n + 20, 495 + 500 * 0.3**2], [480, 490]])
    assert sim.snapshot().position == approx(expected, abs=0.02)
    assert len(of_kind(events, "collision")) == 0


def test_the_sides_of_a_hole_are_solid():
    ball = {"position": [300, 510], "velocity": [100, 0], "radius": 5}
    sim = simulation(body=[box(50, 50)], obstacle=tiles())
    sim.remove("t7")
    sim.add_ball(**ball)
    assert list(of_kind(sim.advance(0.5), "collision").b) == ["t8", "t6"]


@pytest.mark.parametrize("when", ["declared", "later"])
def test_a_body_that_is_joined_to_one_tile_is_borne_by_the_others(when):
    rope = {"type": "rope", "a": "ball", "b": "t0", "length": 700}
    ball = {"position": [300, 400], "radius": 5, "name": "ball"}
    sim = simulation(falling(), ball=[ball], obstacle=tiles(), joint=[rope] * (when == "declared"))
    if when == "later":
        sim.add_joint(**rope)
    assert state_at(sim, 1).position[0] == approx([300, 495], abs=0.01)
