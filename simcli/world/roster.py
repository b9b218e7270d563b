"""Who is in a run: all that the file declares, and whatever has been added since."""

import bisect
import copy
from typing import Self

import numpy as np
from numpy.typing import NDArray

from simcli.geometry.nearby import Flags
from simcli.jit.rows import table
from simcli.records.layout import NOBODY
from simcli.records.objects import ObjectGroup, Objects, ObjectType
from simcli.scenario.model import Table
from simcli.world.bodies import NO_VERTICES, Starts, joined_starts
from simcli.world.layout import BodyRow
from simcli.world.supply import EmitterSupply
from simcli.world.variants import Variants

Ids = NDArray[np.integer]


class Roster:
    """It only grows, so a number that it has given keeps its meaning."""

    def __init__(self) -> None:
        self.objects = Objects()
        self.declarations: list[Table | None] = []
        """For each of `objects.groups`, the table that declares it; None for a wall.

        Members that `choose` differently have a table for each variant. All but one of those stand
        as empty groups before their own, so a member's table is the one that `groups` gives.
        """
        self.empty_variants: set[int] = set()
        """The places of those empty groups."""
        self.tags: list[str] = [""]
        """By number. The first stands for no tag."""
        self.texts: list[str] = []
        """By number, those that sprites have been given."""
        self.placed = Starts(table(BodyRow, 0), NO_VERTICES)
        """The bodies that are there at t = 0."""
        self.supplies: list[EmitterSupply] = []
        """One for each emitter."""
        self.scenery = range(0)
        """The ids of all that the file declares but the bodies, which come before them."""
        self._added: dict[int, Starts] = {}
        self._variants: dict[int, NDArray[np.int16]] = {}
        """For such a group's number, how many places before it each member's table is."""

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        twin = copy.copy(self)
        twin.objects = copy.deepcopy(self.objects, memo)
        twin.declarations, twin._added = list(self.declarations), dict(self._added)
        twin.tags, twin.texts = list(self.tags), list(self.texts)
        return twin

    def declare(
        self, name: str, type: ObjectType, declared: Table | None, count: int | None = None
    ) -> ObjectGroup:
        """Number an object or, with `count`, a group's members."""
        self.declarations.append(declared)
        self.tag_number(getattr(declared, "tag", None) or "")
        size = 1 if count is None else count
        return self.objects.add(name, type, size, numbered=count is not None)

    def declare_bodies(self, variants: Variants, count: int | None) -> ObjectGroup:
        """Number a ball, a body or a group's members."""
        for place, declared in reversed(list(enumerate(variants.tables))):
            type: ObjectType = "body" if vars(declared).get("shape") else "ball"
            group = self.declare(declared.name, type, declared, 0 if place else count)
            if place:
                self.empty_variants.add(len(self.declarations) - 1)
        if variants.which is not None:
            self._variants[len(self.declarations) - 1] = variants.which.astype(np.int16)
        return group

    def add_body(self, name: str, type: ObjectType, declared: Table, start: Starts) -> int:
        """Number a body that the file does not declare, and write that id into its row."""
        start.rows["id"] = id = self.declare(name, type, declared).first
        start.rows["emitter"] = NOBODY
        self._added[id] = start
        return id

    @property
    def bodies_added(self) -> int:
        return len(self._added)

    def tag_number(self, tag: str) -> int:
        if tag not in self.tags:
            self.tags.append(tag)
        return self.tags.index(tag)

    def text_number(self, text: str) -> int:
        if text not in self.texts:
            self.texts.append(text)
        return self.texts.index(text)

    def body_ids(self) -> Ids:
        """Of all bodies, alive or not, in rising order."""
        return np.append(np.arange(self.scenery.start), np.fromiter(self._added, np.intp))

    def is_body(self, ids: Ids) -> Flags:
        found: Flags = (ids >= 0) & (ids < self.scenery.start)
        if self._added:
            late = np.flatnonzero(ids >= self.scenery.stop)
            found[late] = [id in self._added for id in ids[late].tolist()]
        return found

    def starts(self, ids: Ids) -> Starts:
        """The bodies with these ids."""
        if ids.max(initial=NOBODY) < len(self.placed.rows):
            return self.placed.take(ids)
        wanted, order = np.unique(ids, return_inverse=True)
        done = int(wanted.searchsorted(len(self.placed.rows)))
        parts = [self.placed.take(wanted[:done]).compacted()]
        while done < len(wanted):
            block = self._block_of(int(wanted[done]))
            first = int(block.rows["id"][0])
            stop = int(wanted.searchsorted(first + len(block.rows)))
            parts.append(block.take(wanted[done:stop] - first).compacted())
            done = stop
        return joined_starts(parts).take(order)

    def groups(self, ids: Ids) -> NDArray[np.intp]:
        """Each object's place in `objects.groups` and `declarations`."""
        numbers = self.objects.group_numbers(ids)
        for number, places in self._variants.items():
            own = numbers == number
            numbers = numbers - own * places.take(
                ids - self.objects.groups[number].first, mode="clip"
            )
        return numbers

    def groups_within(self, ids: range) -> list[int]:
        """The different `groups` of one object, or of the members of one group."""
        number = self.objects.group_number(ids.start)
        some = ids if number in self._variants else ids[:1]
        return [int(group) for group in np.unique(self.groups(np.arange(some.start, some.stop)))]

    def first_tags(self, ids: Ids) -> NDArray[np.int32]:
        """The tags that these objects start with."""
        number = {tag: number for number, tag in enumerate(self.tags)}
        numbers = [number[getattr(declared, "tag", None) or ""] for declared in self.declarations]
        tags: NDArray[np.int32] = np.array([*numbers, 0], np.int32)[self.groups(ids)]
        return tags

    def _block_of(self, id: int) -> Starts:
        if id in self._added:
            return self._added[id]
        supplies = self.supplies
        supply = supplies[bisect.bisect_right(supplies, id, key=lambda s: s.ids.start) - 1]
        return supply.block_of(id)
