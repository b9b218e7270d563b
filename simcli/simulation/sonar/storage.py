"""The tables that kernels write to. Kernels cannot allocate, so they ask here for more room."""

from typing import TypeVar, cast

import numpy as np

from simcli.geometry.nearby import expand
from simcli.jit.marks import kernel
from simcli.jit.rows import Rows, floats, int32s, table
from simcli.numerics.heap import Entry
from simcli.records.layout import NOBODY
from simcli.records.tables import grown, longer
from simcli.simulation.sonar.layout import Arena, Halt, SonarTask, Usage
from simcli.simulation.sonar.waves.layout import (
    Block,
    Candidate,
    Scratch,
    Sector,
    Silhouette,
    WaveRow,
    WaveTables,
)
from simcli.simulation.sonar.waves.visibility import MOST_CUTS

T = TypeVar("T")

FIRST_ROOM = 64


class Storage:
    def __init__(self, tasks: int) -> None:
        self._usage = table(Usage, 1)
        self.usage.free_slot = NOBODY
        self.queue = table(SonarTask, tasks + FIRST_ROOM)
        self.waves = WaveTables(
            table(WaveRow, FIRST_ROOM),
            int32s(np.zeros(FIRST_ROOM)),
            table(Silhouette, FIRST_ROOM),
            table(Sector, FIRST_ROOM),
        )
        self.scratch = _scratch(FIRST_ROOM)

    @property
    def usage(self) -> Usage:
        """A view that is never stored, since a copy of it would not be a view."""
        return self._usage[0]

    def fit(self, targets: int, pieces: int) -> None:
        """Make room for a wave to weigh this many targets at once, and this many pieces of one."""
        candidates, steps = self.scratch.candidates, self.scratch.steps
        if targets > len(candidates) or pieces > len(steps):
            candidates, steps = grown(candidates, targets), grown(steps, pieces)
            self.scratch = self.scratch._replace(candidates=candidates, steps=steps)

    def grow(self, need: Halt) -> None:
        slots, visits, silhouettes, sectors = self.waves
        if need == Halt.NEEDS_QUEUE:
            self.queue = longer(self.queue, 2 * len(self.queue))
        elif need == Halt.NEEDS_SLOTS:
            self.waves = self.waves._replace(slots=longer(slots, 2 * len(slots)))
        elif need == Halt.NEEDS_DRAFT:
            self.scratch = _scratch(
                2 * len(self.scratch.draft), len(self.scratch.candidates), len(self.scratch.steps)
            )
        else:
            self.waves = WaveTables(
                slots,
                self._repacked(visits, self.usage.visits, "visits"),
                self._repacked(silhouettes, self.usage.silhouettes, "silhouettes"),
                self._repacked(sectors, self.usage.sectors, "sectors"),
            )

    def _repacked(self, rows: Rows[T], arena: Arena, name: str) -> Rows[T]:
        """For a full arena, a table with only the live waves' blocks, and as much room again."""
        if not arena.wanted:
            return rows
        slots = self.waves.slots
        firsts, counts, rooms = (slots[name][field] for field in ("first", "count", "room"))
        counts *= slots["alive"]
        rooms *= slots["alive"]
        starts = np.cumsum(rooms) - rooms
        slot, old = expand(firsts, counts)
        arena.used = int(rooms.sum())
        # Fresh zeros take up no memory until they are written.
        packed = np.zeros(2 * arena.used + arena.wanted + 16 * FIRST_ROOM, rows.dtype)
        packed[old + (starts - firsts)[slot]] = rows.take(old)
        firsts[:], arena.wanted = starts, 0
        return cast(Rows[T], packed)


@kernel
def reserve(rows: Rows[T], arena: Arena, block: Block, needed: int) -> bool:
    """Give a block room for so many rows, by moving it if need be. False if the arena is full."""
    if needed <= block.room:
        return True
    if arena.used + 2 * needed > len(rows):
        arena.wanted = 2 * needed
        return False
    for row in range(block.count):
        rows[arena.used + row] = rows[block.first + row]
    block.first, block.room = arena.used, 2 * needed
    arena.used += 2 * needed
    return True


def _scratch(sectors: int, targets: int = 0, pieces: int = 0) -> Scratch:
    return Scratch(
        candidates=table(Candidate, targets),
        steps=table(Entry, pieces),
        cuts=floats(np.zeros(MOST_CUTS)),
        # Each part of a piece can pass before and behind each sector that it overlaps.
        parts=table(Sector, 2 * (sectors + MOST_CUTS)),
        draft=table(Sector, sectors),
    )
