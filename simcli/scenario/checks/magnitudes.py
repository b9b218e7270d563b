"""Numbers that are fine alone, but that float64 cannot resolve beside the scene's others.

A coordinate is good to 1e-16 of its size, and a time to 1e-16 of the duration. Contacts are
decided to 1e-9 of the world's longer side, so the limits keep those errors, and the smallest
things, on the right sides of that.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from simcli.errors import KeyPath, Mistake
from simcli.scenario import limits
from simcli.scenario.model import Obstacle, Range, Scenario, bounds
from simcli.scenario.model.choices import Choice, options

_LENGTHS = (
    "position",
    "points",
    "region",
    "radius",
    "size",
    "length",
    "anchor_a",
    "anchor_b",
    "thickness",
)
_ANGLES = ("angle", "direction", "gap")
_PHYSICAL = ("ball", "body", "fill", "chain", "emitter", "obstacle", "sensor")
_WHY = "float64 cannot resolve that"


def unresolvable(scenario: Scenario) -> Iterator[Mistake]:
    extent = max(scenario.world.size)
    yield from _too_small(min(scenario.world.size), extent, ("world", "size"))
    # In a closed world, the speed of a fall from end to end is the most that gravity gives.
    for key in ("gravity", "rolling_friction"):
        fall = math.sqrt(2 * _largest(getattr(scenario.world, key)) * extent)
        yield from _too_fast(fall, scenario, ("world", key))
    if scenario.ping:
        waves = scenario.waves
        yield from _too_fast(waves.speed, scenario, ("waves", "speed"), limits.WAVE_TRAVEL)
        yield from _too_far(waves.start_radius, extent, ("waves", "start_radius"))
    for kind, index, table in scenario.tables():
        yield from _in_table(vars(table), scenario, extent, (kind, index))
    for index, obstacle in enumerate(scenario.obstacle):
        yield from _in_course(obstacle, scenario, extent, ("obstacle", index))


def _in_table(
    keys: dict[str, Any], scenario: Scenario, extent: float, at: KeyPath
) -> Iterator[Mistake]:
    for key, value in keys.items():
        if not value or (
            key == "radius" and at[0] in ("fill", "emitter") and all(options(keys["shape"]))
        ):
            continue
        is_point = at[0] in ("joint", "chain") and key in ("a", "b") and isinstance(value, tuple)
        if is_point or (key in _LENGTHS and not keys.get("fixed")):
            yield from _too_far(_largest(value), extent, (*at, key))
            if key in ("radius", "size") and at[0] in _PHYSICAL:
                yield from _too_small(_least(value), extent, (*at, key))
        elif key in ("velocity", "speed", "flow", "surface_speed"):
            yield from _too_fast(_largest(value), scenario, (*at, key))
        elif key == "temperature":
            yield from _too_fast(math.sqrt(2 * value / _least(keys["mass"])), scenario, (*at, key))
        elif key in _ANGLES or key == "spin":
            degrees = _largest(value) * (scenario.duration if key == "spin" else 1)
            if degrees > limits.ROTATION:
                problem = f"comes to {degrees:.3g} degrees: the limit is {limits.ROTATION:g}"
                yield Mistake(problem, f"Lower it: {_WHY}.", (*at, key))
        elif key == "acceleration":
            yield from _too_fast(math.sqrt(2 * _largest(value) * extent), scenario, (*at, key))
        elif key == "motor":
            yield from _too_fast(abs(value.speed), scenario, (*at, key, "speed"))
        elif key == "repeat":
            reach = max(
                abs(step) * count for step, count in zip(value.step, value.count, strict=True)
            )
            if value.copies <= limits.OBSTACLES:
                yield from _too_far(reach, extent, (*at, key, "step"))


def _in_course(
    obstacle: Obstacle, scenario: Scenario, extent: float, at: KeyPath
) -> Iterator[Mistake]:
    if obstacle.follow is not None:
        yield from _too_fast(obstacle.follow.max_speed, scenario, (*at, "follow", "max_speed"))
    if obstacle.motion is not None:
        offsets, path = obstacle.motion.offsets, (*at, "motion", "offsets")
        yield from _too_far(max(_largest(offset[1:]) for offset in offsets), extent, path)
        speeds = (
            max(abs(x1 - x0), abs(y1 - y0)) / (t1 - t0)
            for (t0, x0, y0), (t1, x1, y1) in pairwise([(0.0, 0.0, 0.0), *offsets])
            if t1 > t0
        )
        yield from _too_fast(max(speeds, default=0.0), scenario, path)


def _largest(value: Any) -> float:
    if type(value) is float:
        return abs(value)
    value = value.choose if isinstance(value, Choice) else value
    if isinstance(value, tuple):
        return max(map(_largest, value), default=0.0)
    return max(abs(value.min), abs(value.max)) if isinstance(value, Range) else float(abs(value))


def _least(value: Any) -> float:
    value = value.choose if isinstance(value, Choice) else value
    return min(map(_least, value)) if isinstance(value, tuple) else min(bounds(value))


def _too_small(length: float, extent: float, path: KeyPath) -> Iterator[Mistake]:
    if length < limits.FINEST * extent:
        problem = f"{length:g} is too small for a world {extent:g} across: {_WHY}"
        fix = f"The limit is {limits.FINEST * extent:g}. Raise it, or make world.size smaller."
        yield Mistake(problem, fix, path)


def _too_far(length: float, extent: float, path: KeyPath) -> Iterator[Mistake]:
    if length > limits.FARTHEST * extent:
        problem = f"{length:g} is too large for a world {extent:g} across: {_WHY}"
        fix = f"The limit is {limits.FARTHEST * extent:g}. Lower it, or make world.size larger."
        yield Mistake(problem, fix, path)


def _too_fast(
    speed: float, scenario: Scenario, path: KeyPath, limit: float = limits.TRAVEL
) -> Iterator[Mistake]:
    crossings = speed * scenario.duration / max(scenario.world.size)
    if crossings > limit:
        problem = f"is enough to cross the world {crossings:.3g} times in the run: {_WHY}"
        yield Mistake(problem, f"The limit is {limit:g}. Lower it, or shorten duration.", path)
