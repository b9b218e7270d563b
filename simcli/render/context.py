"""What all the parts of a picture share."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from simcli.jit.rows import Column, Rows, table
from simcli.records.layout import BodyState
from simcli.records.objects import ObjectGroup
from simcli.render.camera import Framing
from simcli.render.history.events import Hits
from simcli.render.history.moment import Moment
from simcli.render.looks import declared_bodies
from simcli.render.raster.layout import Stamp
from simcli.render.raster.stamps import Colors, Floats, colors_of, set_colors
from simcli.render.theme import UNSEEN, Theme
from simcli.scenario.colors import Color
from simcli.scenario.view import View
from simcli.world.roster import Roster
from simcli.world.world import World

T = TypeVar("T")

_HIT_SECONDS = 0.4
"""Of video, over which a `hit_color` fades."""
_BODIES_AT_ONCE = 65_536


class Members(Generic[T]):
    """The objects of some groups, in order, with the tables that declare them."""

    def __init__(self, pairs: Sequence[tuple[ObjectGroup, T]]) -> None:
        self.tables = [declared for _, declared in pairs]
        self._counts = np.array([group.count for group, _ in pairs], np.intp)
        self._starts = np.cumsum(self._counts) - self._counts
        firsts = np.array([group.first for group, _ in pairs], np.intp)
        self.ids = np.arange(self._counts.sum()) + (firsts - self._starts).repeat(self._counts)

    def __len__(self) -> int:
        return len(self.ids)

    def each(self, value: Callable[[T], ArrayLike]) -> Column:
        """A value of each member's declaration."""
        return np.array([value(declared) for declared in self.tables]).repeat(self._counts, axis=0)

    def colors(self, color: Callable[[T], Color | None]) -> Colors:
        colors = self.each(lambda declared: color(declared) or UNSEEN)
        return colors.reshape(-1, 4).astype(np.float64)


class Context:
    def __init__(self, world: World, roster: Roster, view: View, theme: Theme) -> None:
        self.world, self.roster, self.view, self.theme = world, roster, view, theme
        self.render, self.framing = world.scenario.render, Framing(world.scenario, theme.unit)

    def members(self, *kinds: type[T]) -> Members[T]:
        """The objects that tables of these kinds declare."""
        pairs = zip(self.roster.objects.groups, self.roster.declarations, strict=True)
        return Members([(group, table) for group, table in pairs if isinstance(table, kinds)])

    def first_states(self, ids: Column) -> tuple[Rows[BodyState], Floats]:
        """Bodies as they start, but at rest, and the vertices that they point into."""
        starts, vertices = self.roster.starts(ids)
        states = table(BodyState, len(ids))
        for field in ("id", "x", "y", "angle", "radius", "first_vertex", "vertex_count"):
            states[field] = starts[field]
        states["group"], states["tag"] = self.roster.groups(ids), self.roster.first_tags(ids)
        states["present"] = 1
        return states, vertices

    def bodies(self, ids: Column, moment: Moment) -> Rows[BodyState]:
        """These bodies as they are. One that has gone is at rest, as it was last known."""
        alive = moment.scene.bodies
        rows = alive["id"].searchsorted(ids)
        gone = np.append(alive["id"], -1)[rows] != ids
        states = alive.take(rows * ~gone) if len(alive) else table(BodyState, len(ids))
        if gone.any():
            rows = np.flatnonzero(gone)
            found, last = moment.history.departed.find(ids[rows])
            last["vx"] = last["vy"] = last["spin"] = 0
            states[rows[found]] = last
            if not found.all():
                states[rows[~found]] = self.first_states(ids[rows[~found]])[0]
        return states

    def glow_left(self, hits: Rows[Hits], time: float | Floats) -> Floats:
        """The share of its `hit_color` that each object shows: 1 when hit, and soon 0."""
        return np.clip(1 - (time - hits["struck"]) / (_HIT_SECONDS * self.render.speed), 0, 1)

    @cached_property
    def top_speed(self) -> float:
        """A speed that few bodies will pass: of a gas, twice the root mean square."""
        world = self.world
        squares = np.concatenate([np.zeros(0), *self._squared_speeds()])
        mean = math.fsum(squares.data) / max(len(squares), 1)
        gx, gy = world.scenario.world.gravity
        fall = 2 * (abs(gx) * world.width + abs(gy) * world.height)
        launch = max(squares.max(initial=0.0), (4 if len(squares) > 8 else 1) * mean)
        return math.sqrt(launch + 0.75 * fall) or world.extent

    def _squared_speeds(self) -> Iterator[Floats]:
        ids = declared_bodies(self.world, self.roster)
        for first in range(0, len(ids), _BODIES_AT_ONCE):
            rows = self.roster.starts(ids[first : first + _BODIES_AT_ONCE]).rows
            yield rows["vx"] * rows["vx"] + rows["vy"] * rows["vy"]


def light_up(stamps: Rows[Stamp], hit_colors: Colors, shares: Floats) -> None:
    """Move the colour of each stamp towards its `hit_color`, if it has one."""
    colors = colors_of(stamps)
    set_colors(stamps, colors + (hit_colors - colors) * (shares * (hit_colors[:, 3] > 0))[:, None])
