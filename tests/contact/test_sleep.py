"""Bodies that lie still are set aside, and wake when anything disturbs them."""

import pytest
from pytest import approx

from tests.contact.scenes import FLOOR, box, falling, mixture, simulation, state_at


def tower(base=FLOOR, taper=0):
    return [box(400, base - 20 - 40 * n, 40 + taper * (2 - n), name=f"box{n}") for n in range(3)]


def asleep(sim, time):
    """A sleeper has no velocity at all; one that is awake has that of rounding at least."""
    return not state_at(sim, time).velocity.any()


@pytest.mark.parametrize("sleep", [True, False])
def test_a_pile_falls_asleep_if_it_may(sleep):
    sim = simulation(falling(size=[150, 400], sleep=sleep), fill=mixture(20)[1:])
    assert asleep(sim, 6) == sleep


@pytest.mark.parametrize(("taper", "until", "error"), [(0, 3.2, 1e-3), (4, 3.3, 1e-6)])
def test_a_struck_tower_wakes_and_moves_as_one_that_never_slept(taper, until, error):
    """Equal boxes then pivot corner on corner, and a hair decides which slides on the other."""
    ends = []
    for sleep in (True, False):
        gun = {"position": [300, FLOOR - 105], "velocity": [900, 0], "start": 3, "count": 1}
        sim = simulation(falling(sleep=sleep), body=tower(taper=taper), emitter=[gun])
        assert asleep(sim, 2.9) == sleep
        ends.append(state_at(sim, until).position)
    assert ends[0][2, 0] > 450
    assert ends[0] == approx(ends[1], abs=error)


def test_a_tower_falls_when_its_base_is_removed():
    sim = simulation(falling(), body=tower())
    assert asleep(sim, 3)
    sim.remove("box0")
    assert state_at(sim, 3.2).velocity[:, 1] == approx([200, 200], abs=1000 / 240 + 0.1)
    assert state_at(sim, 5).position[:, 1] == approx([FLOOR - 20, FLOOR - 60], abs=0.01)


@pytest.mark.parametrize("way", [[500, 0], [0, 290]])
def test_a_tower_falls_when_its_shelf_goes(way):
    motion = {"offsets": [[3, 0, 0], [3.1, *way]]}
    shelf = box(400, 310, 100, 20, friction=0, motion=motion)
    sim = simulation(falling(), body=tower(300), obstacle=[shelf])
    assert asleep(sim, 2.9)
    assert (state_at(sim, 3.4).velocity[:, 1] > 350).all()


def test_setting_a_sleepers_velocity_wakes_what_it_bears():
    sim = simulation(falling(), body=tower())
    assert asleep(sim, 3)
    sim.set_velocity("box0", (0, -300))
    assert state_at(sim, 3.05).velocity[:, 1] == approx([-50] * 3, abs=10)


def test_a_slow_drift_without_gravity_never_sleeps():
    sim = simulation(body=[box(400, 300, velocity=[1e-4, 0])])
    assert state_at(sim, 100).position[0, 0] == approx(400.01, abs=1e-9)


def test_a_box_on_a_creeping_platform_never_sleeps():
    belt = box(400, 510, 300, 20, motion={"offsets": [[100, 1, 0]]})
    sim = simulation(falling(), body=[box(400, 480)], obstacle=[belt])
    assert state_at(sim, 100).position[0, 0] == approx(401, abs=1e-3)
