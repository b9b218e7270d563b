"""What already takes up room while fills are placed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simcli.geometry.nearby import (
    CircleIndex,
    Circles,
    Flags,
    Indices,
    Pairs,
    Period,
    each_pair_once,
)
from simcli.geometry.shapes import Shapes, overlap
from simcli.world.placement.scenery import ProbedScenery
from simcli.world.selectors import PairFilter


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
    """Bodies that stay where they are, for asking what overlaps them by more than `slack`."""

    def __init__(self, shapes: Shapes, period: Period, slack: float, pairs: PairFilter) -> None:
        self._shapes, self._period, self._slack, self._pairs = shapes, period, slack, pairs
        self._index = CircleIndex(shapes.circles, period)

    def overlapping(self, others: Shapes) -> Iterator[Pairs]:
        """Rows of `others`, and the rows of the crowd that they overlap."""
        return self._confirmed(others, self._near(others))

    def overlapping_each_other(self) -> Iterator[Pairs]:
        return self._confirmed(self._shapes, each_pair_once(self._near(self._shapes)))

    def blocks(self, others: Shapes) -> Flags:
        return _flagged(self.overlapping(others), len(others))

    def _near(self, others: Shapes) -> Iterator[Pairs]:
        return self._index.meeting(Circles(others.x, others.y, others.radius - self._slack))

    def _confirmed(self, others: Shapes, near: Iterator[Pairs]) -> Iterator[Pairs]:
        """Discs whose circles overlap need no second look."""
        polygons = others.count.any() or self._shapes.count.any()
        for i, j in near:
            if self._pairs:
                solid = self._pairs.collide(others.owner[i], self._shapes.owner[j])
                i, j = i[solid], j[solid]
            if polygons and len(i):
                deep = overlap(others, self._shapes, (i, j), self._period).depth > self._slack
                i, j = i[deep], j[deep]
            yield i, j


def _flagged(pairs: Iterator[Pairs], count: int) -> Flags:
    flags = np.zeros(count, bool)
    for rows, _ in pairs:
        flags[rows] = True
    return flags


@dataclass(frozen=True)
class Site:
    shapes: Shapes
    """The bodies that are there at t = 0. Placing one writes its `x` and `y`."""
    placed: Flags
    scenery: ProbedScenery
    period: Period
    slack: float
    """An overlap no deeper than this is a touch."""
    pairs: PairFilter

    def crowd(self, which: Flags | Indices | slice) -> Crowd:
        return Crowd(self.shapes.take(which), self.period, self.slack, self.pairs)

    def scenery_blocks(self, shapes: Shapes) -> Flags:
        return _flagged(self.scenery.overlapping(shapes, self.slack), len(shapes))
