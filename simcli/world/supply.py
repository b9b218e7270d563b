"""An emitter's members. Each follows from the seed and its number, so none need be kept."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from simcli.errors import KeyPath
from simcli.scenario.model import Emitter, Range
from simcli.scenario.model.choices import Choice
from simcli.scenario.model.scenario import walk
from simcli.world.bodies import Starts, draw_members

BLOCK = 1024
"""Members are drawn this many at a time."""
_SURVEYED_AT_ONCE = 8 * BLOCK
_GEOMETRY = ("shape", "position", "radius", "size", "points", "angle")


@dataclass(frozen=True, eq=False)
class EmitterSupply:
    declared: Emitter
    id: int
    """The emitter's own."""
    ids: range
    """Its members'."""
    seed: int
    path: KeyPath

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self

    def block_of(self, id: int) -> Starts:
        """Some consecutive members, this one among them."""
        return _block(self, (id - self.ids.start) // BLOCK)

    def survey(self) -> Iterator[Starts]:
        """Members that between them have every place and outline, a bounded number at a time."""
        parts = (part for key in _GEOMETRY for _, part in walk(getattr(self.declared, key)))
        if any(isinstance(part, Range | Choice) for part in parts):
            for first in range(0, len(self.ids), _SURVEYED_AT_ONCE):
                yield self.draw(first, _SURVEYED_AT_ONCE)
        elif self.ids:
            yield self.draw(0, 1)

    def draw(self, first: int, most: int) -> Starts:
        members = range(first, min(first + most, len(self.ids)))
        starts = draw_members(self.declared, self.seed, self.path, members, self.ids.start)
        starts.rows["emitter"] = self.id
        return starts


@functools.lru_cache(maxsize=16)
def _block(supply: EmitterSupply, number: int) -> Starts:
    return supply.draw(number * BLOCK, BLOCK)
