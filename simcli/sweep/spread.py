"""The mean and the spread over seeds, for the table that closes a sweep."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from simcli.sweep.journal import Outcome
from simcli.sweep.plan import Run

MOST_GROUPS = 30
MOST_FAILURES = 5


@dataclass
class Spread:
    """Welford's running mean and sum of squared deviations."""

    count: int = 0
    mean: float = 0.0
    _squares: float = 0.0

    def add(self, value: float) -> None:
        self.count += 1
        step = value - self.mean
        self.mean += step / self.count
        self._squares += step * (value - self.mean)

    @property
    def deviation(self) -> float:
        """The sample standard deviation, or 0 for one value."""
        return math.sqrt(max(0.0, self._squares) / max(1, self.count - 1))


@dataclass
class Group:
    """Runs that differ only in their seeds."""

    values: dict[str, Any]
    ok: int = 0
    failed: int = 0
    metrics: dict[str, Spread] = field(default_factory=lambda: defaultdict(Spread))

    def add(self, outcome: Outcome) -> None:
        self.ok += outcome.ok
        self.failed += not outcome.ok
        for name, value in outcome.metrics.items():
            if math.isfinite(value):
                self.metrics[name].add(value)


@dataclass
class Overview:
    whole: Group = field(default_factory=lambda: Group({}))
    groups: list[Group] = field(default_factory=list)
    """The first few."""
    failures: list[tuple[str, str]] = field(default_factory=list)
    """The names and messages of the first few."""


def overview(rows: Iterable[tuple[Run, Outcome]], seeds: int) -> Overview:
    """`rows` are all of a plan's, in which each combination has `seeds` in a row."""
    result = Overview()
    for index, (run, outcome) in enumerate(rows):
        result.whole.add(outcome)
        if index < MOST_GROUPS * seeds:
            if index % seeds == 0:
                result.groups.append(Group(run.values))
            result.groups[-1].add(outcome)
        if not outcome.ok and len(result.failures) < MOST_FAILURES:
            result.failures.append((run.name, outcome.message))
    return result
