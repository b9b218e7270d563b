"""The numbering and the names of everything in a scene."""

import bisect
import copy
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from simcli.records.layout import FIRST_WAVE, NOBODY

ObjectType = Literal[
    "ball",
    "body",
    "obstacle",
    "wall",
    "sensor",
    "emitter",
    "ping",
    "receiver",
    "scanner",
    "rule",
    "joint",
    "sprite",
]


@dataclass(frozen=True)
class ObjectGroup:
    """Objects with consecutive ids that one table of the scenario declares."""

    name: str
    type: ObjectType
    first: int
    count: int
    numbered: bool
    """Whether members are called `<name>.<n>`; otherwise the one member is called `<name>`."""

    @property
    def ids(self) -> range:
        return range(self.first, self.first + self.count)

    def names(self) -> list[str]:
        return [f"{self.name}.{n}" for n in range(self.count)] if self.numbered else [self.name]


_FIRST = operator.attrgetter("first")


class Objects:
    """Ids count from 0, bodies first. Names are spelt out only when they are asked for."""

    def __init__(self) -> None:
        self.groups: list[ObjectGroup] = []
        self._by_name: dict[str, tuple[ObjectGroup, ...]] = {}
        self._firsts = np.zeros(0, np.intp)
        self._names: NDArray[np.object_] = np.empty(0, object)
        self._spelt = np.zeros(0, bool)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        twin = copy.copy(self)
        twin.groups, twin._by_name = list(self.groups), dict(self._by_name)
        twin._names, twin._spelt = self._names[:0], self._spelt[:0]
        return twin

    def __len__(self) -> int:
        return self.groups[-1].ids.stop if self.groups else 0

    def add(
        self, name: str, type: ObjectType, count: int = 1, *, numbered: bool = False
    ) -> ObjectGroup:
        group = ObjectGroup(name, type, len(self), count, numbered)
        self.groups.append(group)
        self._by_name[name] = (*self._by_name.get(name, ()), group)
        return group

    def group_of(self, id: int) -> ObjectGroup:
        return self.groups[self.group_number(id)]

    def group_number(self, id: int) -> int:
        return bisect.bisect_right(self.groups, id, key=_FIRST) - 1

    def name(self, id: int) -> str | None:
        """The name of an object or a wave; None for NOBODY."""
        if id < 0:
            return None if id == NOBODY else f"wave.{FIRST_WAVE - id}"
        group = self.group_of(id)
        return f"{group.name}.{id - group.first}" if group.numbered else group.name

    def names(self, ids: NDArray[np.integer]) -> NDArray[np.object_]:
        """`name` for each id."""
        if len(self._names) <= len(self):
            # The last place serves NOBODY.
            room = len(self) + len(self._names) + 1
            self._names, self._spelt = np.empty(room, object), np.arange(room) == room - 1
        rows = np.maximum(ids, NOBODY)
        if not (spelt := self._spelt[rows]).all():
            new = np.unique(rows[~spelt])
            self._names[new], self._spelt[new] = [self.name(id) for id in new.tolist()], True
        names: NDArray[np.object_] = self._names[rows]
        waves = np.flatnonzero(ids <= FIRST_WAVE)
        names[waves] = [self.name(id) for id in ids[waves].tolist()]
        return names

    def group_numbers(self, ids: NDArray[np.integer]) -> NDArray[np.intp]:
        """Each object's place in `groups`."""
        if more := self.groups[len(self._firsts) :]:
            self._firsts = np.append(self._firsts, [group.first for group in more])
        return self._firsts.searchsorted(ids, side="right") - 1

    def is_taken(self, name: str) -> bool:
        return name in self._by_name

    def find(self, name: str) -> int | None:
        """The id of the one object with this name."""
        for group in self._by_name.get(name, ()):
            if not group.numbered:
                return group.first
        stem, _, number = name.rpartition(".")
        if number.isascii() and number.isdigit() and len(number) < 12:
            for group in self._by_name.get(stem, ()):
                if group.numbered and int(number) < group.count and str(int(number)) == number:
                    return group.first + int(number)
        return None

    def named(self, name: str) -> list[range]:
        """The ids of the object, or of the groups, with this name."""
        if (id := self.find(name)) is not None and name not in self._by_name:
            return [range(id, id + 1)]
        return [group.ids for group in self._by_name.get(name, ())]

    def of_type(self, type: ObjectType) -> range:
        """The ids of a type other than a body's, which lie side by side."""
        groups = [group for group in self.groups if group.type == type]
        return range(groups[0].first, groups[-1].ids.stop) if groups else range(0)

    def select(self, names: Iterable[str]) -> NDArray[np.bool_]:
        """A flag for each object: is it named, or in a group that is? "wall" means every wall."""
        chosen = np.zeros(len(self), bool)
        for name in names:
            walls = [group for group in self.groups if name == group.type == "wall"]
            for group in self._by_name.get(name, walls):
                chosen[group.first : group.ids.stop] = True
            if (id := self.find(name)) is not None:
                chosen[id] = True
        return chosen
