"""The size of the picture."""

import math
from typing import NamedTuple

from simcli.scenario.model import Scenario

_NATURAL_SIDES = (100, 4096)
_FITTED_SIDE = 800


class View(NamedTuple):
    width: int
    height: int
    scale: float
    """Pixels for each unit of length."""


def view_of(scenario: Scenario) -> View:
    width, height = scenario.world.size
    longer = max(width, height)
    if scenario.render.width is not None:
        scale = scenario.render.width / width
    elif scenario.render.scale is not None:
        scale = scenario.render.scale
    else:
        scale = 1.0 if _NATURAL_SIDES[0] <= longer <= _NATURAL_SIDES[1] else _FITTED_SIDE / longer
    return View(_pixels(width * scale), _pixels(height * scale), scale)


def _pixels(length: float) -> int:
    return max(1, math.floor(length + 0.5))
