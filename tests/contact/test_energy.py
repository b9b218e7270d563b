"""Lasting contacts do no work, also when they whirl, are carried along or are knocked apart."""

import numpy as np
import pytest

from tests.contact.scenes import FLOOR, box, falling, simulation

TICK = 1 / 240


def energies(sim, times):
    readings = []
    for time in times:
        sim.advance(time)
        readings.append(sim.metrics()["energy_end"])
    return np.array(readings)


def bat(radians_a_second, velocity=(0, 0), **world):
    """A bar that touches a ball at its middle and turns, so that the ball slides out along it."""
    bar = box(400, 300, 60, 10, spin=np.degrees(radians_a_second), velocity=list(velocity))
    ball = {"position": [400, 285], "radius": 10, "velocity": list(velocity)}
    return simulation(falling(friction=0, **world), body=[bar], ball=[ball])


@pytest.mark.parametrize("spin", [30, 45, 60])
def test_a_fast_spinner_that_presses_on_a_ball_adds_no_energy(spin):
    energy = energies(bat(spin, gravity=[0, 0]), np.linspace(0, 0.2, 97))
    assert energy.max() < energy[0] * (1 + 2e-4)


def test_two_that_press_on_each_other_in_flight_have_one_energy_all_through_a_tick():
    """Their common speed v should add a constant. Were the force on one of them short by 2% of its
    weight, the energy would swing by 0.02 g v in each tick."""
    times = np.arange(0.02, 0.1, TICK / 4)
    still, flying = energies(bat(12), times), energies(bat(12, (1500, 0)), times)
    assert np.ptp(flying - still) < 0.02 * 1000 * 1500 * TICK


@pytest.mark.parametrize("height", [100, 100.5, 101, 101.5])
def test_a_resting_ball_that_is_knocked_off_the_floor_has_its_weight_again_at_once(height):
    """The blow falls at another place in its tick for each height."""
    resting = {"position": [400, FLOOR - 20], "radius": 20}
    striker = {"position": [380, FLOOR - 20 - height], "radius": 20, "velocity": [0, 400]}
    sim = simulation(falling(friction=0, restitution=1), ball=[resting, striker])
    energy = energies(sim, [0.1, 0.3])
    assert sim.snapshot().position[0, 1] < FLOOR - 30
    assert abs(energy[1] - energy[0]) < 5
