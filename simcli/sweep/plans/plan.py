"""Which runs a sweep makes, and in what order. A plan is never held expanded."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from simcli.sweep.plans.names import Label, label, own_seed, run_name

MOST_RUNS = 1_000_000


class PlannedRun(NamedTuple):
    name: str
    values: dict[str, Any]
    """By varied key, in the order of the table's columns."""
    seed: int


@dataclass(frozen=True)
class Axis:
    """Keys that move together, each with a column of values of the same length."""

    kind: Literal["vary", "together", "sample"]
    columns: Mapping[str, Sequence[Any]]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __getitem__(self, index: int) -> dict[str, Any]:
        return {key: column[index] for key, column in self.columns.items()}

    def labels(self, index: int) -> list[Label]:
        labels = [label(key, value) for key, value in self[index].items() if key != "seed"]
        if self.kind == "sample":
            # Two samples of whole numbers can be equal, and are still two runs.
            return [label("sample", index), *(each._replace(shown="") for each in labels)]
        return labels


@dataclass(frozen=True)
class Plan:
    """Every combination of one place on each axis, the last axis fastest, and then every seed."""

    axes: tuple[Axis, ...]
    seeds: Sequence[int]
    own_seeds: bool = False
    """Whether each combination has a seed of its own, in place of the one in `seeds`."""
    first: int | None = None
    """The plan ends once so many of its runs have met their expectations."""

    @property
    def seeds_vary(self) -> bool:
        """Whether a run's seed goes with its combination."""
        return self.own_seeds or any("seed" in axis.columns for axis in self.axes)

    @property
    def keys(self) -> list[str]:
        """The varied keys. The seed is none of them, even where an axis gives it."""
        return [key for axis in self.axes for key in axis.columns if key != "seed"]

    @property
    def combinations(self) -> int:
        return math.prod(map(len, self.axes))

    def __len__(self) -> int:
        return self.combinations * len(self.seeds)

    def __iter__(self) -> Iterator[PlannedRun]:
        for combination in range(self.combinations):
            values = self.values(combination)
            places = self._places(combination)
            labels = sorted(each for axis, index in places for each in axis.labels(index))
            seeds = [own_seed(labels)] if self.own_seeds else self.seeds
            for seed in [int(values.pop("seed"))] if "seed" in values else seeds:
                yield PlannedRun(run_name(labels, seed), values, seed)

    def values(self, combination: int) -> dict[str, Any]:
        """The n-th combination."""
        places = self._places(combination)
        return {key: value for axis, index in places for key, value in axis[index].items()}

    def _places(self, combination: int) -> list[tuple[Axis, int]]:
        places = []
        for axis in reversed(self.axes):
            combination, index = divmod(combination, len(axis))
            places.append((axis, index))
        return places[::-1]
