import mpmath
import numpy as np

from simcli.numerics.trig import bearing, cos_sin

ANGLES = np.random.default_rng(0).uniform(-1, 1, 400) * np.geomspace(1e-3, 1e9, 400)


def test_cosine_and_sine_are_right_to_the_last_bits():
    with mpmath.workdps(40):
        for angle, cos, sin in zip(ANGLES, *cos_sin(ANGLES), strict=True):
            turn = mpmath.mpf(angle) / 180
            assert abs(cos - mpmath.cospi(turn)) < 3e-16
            assert abs(sin - mpmath.sinpi(turn)) < 3e-16


def test_right_angles_are_exact_both_ways():
    for quarter in range(-8, 9):
        unit = [(1, 0), (0, 1), (-1, 0), (0, -1)][quarter % 4]
        assert cos_sin(90.0 * quarter) == unit
        assert bearing(*map(float, unit)) == 90 * (quarter % 4)


def test_a_bearing_is_the_arctangent():
    x, y = np.random.default_rng(1).normal(size=(2, 400)) * np.geomspace(1e-9, 1e9, 400)
    with mpmath.workdps(40):
        for *vector, angle in zip(y, x, bearing(x, y), strict=True):
            assert abs(angle - mpmath.degrees(mpmath.atan2(*vector)) % 360) < 2e-13


def test_a_bearing_stays_below_360():
    assert bearing(1.0, -1e-300) == bearing(0.0, 0.0) == 0
