"""A ring's size and strength over time, exact or in whole ticks."""

import math

import numpy as np

from simcli.jit.marks import kernel
from simcli.simulation.sonar.layout import Medium
from simcli.simulation.sonar.waves.layout import WaveRow

HAIR = 1e-9
"""A count of ticks that is this close to whole is whole."""


@kernel
def floor(x: float) -> float:
    """Counts are kept as floats, which cannot overflow."""
    return float(np.floor(x))


@kernel
def tick_time(medium: Medium, tick: float) -> float:
    return tick * medium.tick / medium.tick_scale


@kernel
def last_tick(medium: Medium, t: float) -> float:
    """The last tick at or before a time."""
    tick = floor(t * medium.tick_scale / medium.tick + 0.5)
    return tick if tick_time(medium, tick) <= t else tick - 1.0


@kernel
def ticks_in(medium: Medium, seconds: float) -> float:
    """How many ticks it takes for this long to pass."""
    ticks = seconds * medium.tick_scale / medium.tick
    return 0.0 - floor(HAIR + 1e-15 * ticks - ticks)


@kernel
def radius_at(medium: Medium, wave: WaveRow, t: float) -> float:
    if medium.tick == 0.0:
        grown = medium.speed * (t - wave.born)
    else:
        grown = medium.stride * max(0.0, last_tick(medium, t) - wave.first_tick)
    return wave.radius + grown


@kernel
def strength_at(medium: Medium, wave: WaveRow, t: float) -> float:
    age = t - wave.born
    if medium.tick != 0.0:
        age = tick_time(medium, last_tick(medium, t) - wave.first_tick)
    strength = wave.strength - max(age, 0.0) / medium.lifetime
    return max(strength, 0.0)


@kernel
def time_at(medium: Medium, wave: WaveRow, radius: float) -> float:
    """The first time at which the ring is this large."""
    born = wave.born
    seconds = max(0.0, radius - wave.radius) / medium.speed
    if medium.tick == 0.0 or seconds == math.inf:
        return born + seconds
    return max(born, tick_time(medium, wave.first_tick + ticks_in(medium, seconds)))


@kernel
def set_lifespan(medium: Medium, wave: WaveRow) -> None:
    seconds = wave.strength * medium.lifetime
    wave.end = wave.born + seconds
    if medium.tick != 0.0:
        wave.first_tick = ticks_in(medium, wave.born)
        wave.end = tick_time(medium, wave.first_tick + max(1.0, ticks_in(medium, seconds)))
