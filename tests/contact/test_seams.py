"""Where pieces of scenery meet, a body feels what it would on one piece."""

import itertools
import math

import numpy as np
import pytest
from pytest import approx

from simcli.jit.rows import table
from simcli.simulation.contact.scenery.layout import FusedEdge
from tests.contact.scenes import TRIANGLE, box, falling, segment, simulation, state_at

LEVEL = 500


def floor(kind, cuts):
    """Obstacles whose tops are level, and meet at these x."""
    spans = list(itertools.pairwise(cuts))
    if kind == "chain":
        return [segment(*([x, LEVEL] for x in cuts))]
    if kind == "segments":
        return [segment([a, LEVEL], [b, LEVEL]) for a, b in spans]
    if kind == "posts":
        return [*floor("chain", cuts), *(segment([x, LEVEL], [x, LEVEL + 30]) for x in cuts)]
    extra = 3 if kind == "overlapping" else 0
    return [box((a + b) / 2, LEVEL + 10, b - a + extra, 20) for a, b in spans]


KINDS = ["chain", "segments", "posts", "tiles", "overlapping"]
WHOLE = floor("tiles", [0, 800])


@pytest.fixture(autouse=True, params=["fused", "apart"])
def fusing(request, monkeypatch):
    """Pieces that move or differ are not fused, and must do as well."""
    if request.param == "apart":
        monkeypatch.setattr("simcli.simulation.contact.setup.fuse", lambda *_: table(FusedEdge, 0))


def random_cuts(random):
    return [0, *np.sort(random.uniform(1, 799, random.integers(5, 120))).tolist(), 800]


@pytest.mark.parametrize("kind", KINDS)
def test_a_frictionless_tumble_keeps_its_speed_along_the_floor(kind):
    random = np.random.default_rng(KINDS.index(kind))
    for _ in range(12):
        body = box(100, 440, *random.uniform(10, 50, 2), velocity=[200, 0])
        body |= {"angle": random.uniform(0, 90), "spin": random.uniform(-400, 400)}
        world = falling(friction=0, restitution=random.choice([0, 0.4]))
        sim = simulation(world, body=[body], obstacle=floor(kind, random_cuts(random)))
        assert state_at(sim, 3).velocity[0, 0] == approx(200, abs=0.02)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("speed", [3, 300, 3000])
def test_a_ball_rolls_on_as_it_began(kind, speed):
    ball = {"position": [50, LEVEL - 10], "velocity": [speed, 0], "spin": math.degrees(speed / 10)}
    cuts = random_cuts(np.random.default_rng(speed))
    sim = simulation(falling(), ball=[ball], obstacle=floor(kind, cuts))
    assert len(sim.advance(min(700 / speed, 20))) == 0
    assert sim.snapshot().velocity[0] == approx([speed, 0], abs=0.02)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("angle", [0, 20, 45])
def test_a_corner_that_lands_just_on_a_seam_lands_as_on_one_piece(kind, angle):
    corner = (15 + 15j) * np.exp(1j * np.radians(angle))
    ends = []
    for obstacles in (WHOLE, floor(kind, [0, 390, 400, 410, 800])):
        body = box(400 - corner.real, 400, 30, 30, angle=angle)
        ends.append(state_at(simulation(falling(friction=0), body=[body], obstacle=obstacles), 0.5))
    assert ends[1].position == approx(ends[0].position, abs=0.05)
    assert ends[1].angle == approx(ends[0].angle, abs=0.3)


@pytest.mark.parametrize("body", [{"position": [100, 590]}, box(100, 590, 20, 20)], ids=len)
def test_an_obstacle_that_is_sunk_in_a_wall_is_not_felt(body):
    tables = {"body" if "shape" in body else "ball": [{**body, "velocity": [200, 0]}]}
    sim = simulation(falling(friction=0), obstacle=[box(400, 610, 100, 20)], **tables)
    assert state_at(sim, 3).velocity[0] == approx([200, 0], abs=0.02)


def test_a_ball_in_a_bowl_of_short_pieces_loses_only_what_their_kinks_take():
    """Without restitution, a kink of θ leaves cos θ of the speed."""
    turns = np.radians(np.arange(0, 180.1, 0.5))
    bowl = segment(*zip(400 + 210 * np.cos(turns), 300 + 210 * np.sin(turns), strict=True))
    ball = {"position": [400 + 199.99 * math.sqrt(0.75), 400]}
    sim = simulation(falling(friction=0), ball=[ball], obstacle=[bowl])
    fastest = max(np.hypot(*state_at(sim, t).velocity[0]) for t in np.arange(0.6, 0.9, 0.002))
    ideal = math.sqrt(2 * 1000 * 100)
    assert ideal * math.cos(math.radians(0.5)) ** 120 < fastest < math.sqrt(2 * 1000 * 100.05)


@pytest.mark.parametrize("why", ["ignored", "removed", "moved"])
def test_a_corner_is_buried_only_by_a_neighbour_that_the_body_can_meet(why):
    """The ball falls just to the left of the right tile, where the left one is or was."""
    left, right = box(350, 510, 100, 20, name="left"), box(450, 510, 100, 20)
    ball, rules = {"position": [394, 300]}, []
    if why == "ignored":
        ball["ignores"] = "left"
    elif why == "removed":
        rules = [{"on": "time", "time": 0.6, "do": [{"remove": "left"}]}]
    else:
        left["motion"] = {"offsets": [[0.5, 0, 0], [0.6, -100, 0]]}
    sim = simulation(falling(friction=0), ball=[ball], obstacle=[left, right], rule=rules)
    events = sim.advance(0.65)
    assert events[events.kind == "collision"].normal[0] == approx([0.6, 0.8])


def test_a_real_step_stops_a_box():
    steps = [box(200, 510, 400, 20), box(600, 509.5, 400, 21)]
    sim = simulation(
        falling(friction=0), body=[box(300, 495, 80, 10, velocity=[50, 0])], obstacle=steps
    )
    assert state_at(sim, 3).position[0, 0] < 360.5


HARD_TUMBLES = [195, 244, 264, 295, 303, 326, 383, 524, 575, 1395, 1459]
"""In these a fast spinner presses on a ball, or a corner slams down."""

MOST_RISE = 6 * 1000 * 0.05 + 1e-4 * 6 * 400**2 / 2
"""A contact is soft, so a body may come back up by as much as it has sunk: a slop, 0.5% of its
inner radius. That is the allowance for each of six, beside 1e-4 of their kinetic energy."""


@pytest.mark.parametrize("seed", [*range(30), *HARD_TUMBLES])
def test_energy_never_rises_over_a_floor_cut_into_random_pieces(seed):
    assert rise_in_a_tumble(seed) < MOST_RISE


@pytest.mark.slow
def test_nor_does_it_in_five_hundred_more_tumbles():
    assert max(map(rise_in_a_tumble, range(30, 530))) < MOST_RISE


def rise_in_a_tumble(seed):
    random = np.random.default_rng(seed)
    shapes = [{}, {"shape": "rect", "size": [24, 16]}, {"shape": "polygon", "points": TRIANGLE}]
    keys = {"count": 2, "region": [100, 380, 700, 495], "speed": {"min": 0, "max": 400}}
    fills = [{**keys, **shape, "spin": {"min": -600, "max": 600}} for shape in shapes]
    world = falling(friction=random.choice([0, 0.3, 1]), restitution=random.choice([0, 0.5, 1]))
    obstacles = floor(KINDS[seed % len(KINDS)], random_cuts(random))
    sim, energies = simulation(world, seed=seed, fill=fills, obstacle=obstacles), []
    for time in np.linspace(0, 3, 151):
        sim.advance(time)
        energies.append(sim.metrics()["energy_end"])
    return (energies - np.minimum.accumulate(energies)).max()
