"""What already takes up room while fills are placed."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simcli.world.nearby import CircleIndex, Flags, Period
from simcli.world.scenery import Scenery
from simcli.world.shapes import Shapes, overlapping


class Region(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    wraps: bool
    """Whether it is all of a periodic world, so that members may straddle its edges."""

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


class Crowd:
    """Bodies that stay where they are while others look for a place."""

    def __init__(self, shapes: Shapes, period: Period, slack: float) -> None:
        self._shapes, self._period, self._slack = shapes, period, slack
        self._index = CircleIndex(shapes.circles, period)

    def blocks(self, shapes: Shapes) -> Flags:
        blocked = np.zeros(len(shapes), bool)
        near = self._index.meeting(shapes.circles)
        for row, _ in overlapping(shapes, self._shapes, near, self._period, self._slack):
            blocked[row] = True
        return blocked


@dataclass(frozen=True)
class Site:
    shapes: Shapes
    """The bodies that are there at t = 0. Placing one writes its `x` and `y`."""
    placed: Flags
    scenery: Scenery
    period: Period
    slack: float
    """An overlap no deeper than this is a touch."""

    def crowd(self, which: Flags) -> Crowd:
        return Crowd(self.shapes.take(which), self.period, self.slack)

    def scenery_blocks(self, shapes: Shapes) -> Flags:
        blocked = np.zeros(len(shapes), bool)
        for row, _ in self.scenery.overlapping(shapes, self.slack):
            blocked[row] = True
        return blocked
