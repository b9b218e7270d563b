"""A finished sweep in brief. It needs eight bytes for each run."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import xxhash

from simcli.numerics.spread import Spread, spread
from simcli.sweep.journal import Outcome
from simcli.sweep.plans.plan import Plan, PlannedRun
from simcli.text import counted

MOST_SETTINGS = 30
MOST_NAMED = 5

_PIECE_ROWS = 1024


@dataclass
class Overview:
    """Its groups are the plan's first few combinations, over their seeds, and last all runs."""

    statuses: list[Counter[str]]
    """For each group, how many of its runs ended how."""
    numbers: dict[str, Spread] = field(default_factory=dict)
    """By metric."""
    texts: dict[str, list[Counter[str]]] = field(default_factory=dict)
    """For the other metrics: how often each group had each text."""
    named: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """By status, the names and messages of the first few runs."""
    distinct: int = 0
    """How many digests there are."""

    @property
    def whole(self) -> Counter[str]:
        return self.statuses[-1]

    def warnings(self, plan: Plan) -> Iterator[str]:
        finished = self.whole.total() - self.whole["failed"]
        if self.distinct < finished:
            cause = "What differs between them does not reach the physics."
            if len(plan.seeds) == 1 and not plan.seeds_vary:
                cause = f"All have the seed {plan.seeds[0]}: --seeds each gives each its own."
            repeats = f"{finished - self.distinct:,} of the {finished:,} runs"
            yield f"{repeats} only repeat the events and the end state of another. {cause}"
        if plan.first and self.whole["ok"] < plan.first:
            met = counted(self.whole["ok"], "run")
            yield f"The whole plan has {met} in which the expectations are met, not {plan.first:,}."


def overview(rows: Iterable[tuple[PlannedRun, Outcome]], plan: Plan) -> Overview:
    """`rows` are the first of the plan's, or all."""
    whole = min(plan.combinations, MOST_SETTINGS)
    result = Overview([Counter() for _ in range(whole + 1)])
    digests = array("Q")
    numbered = enumerate(rows)
    while piece := list(islice(numbered, _PIECE_ROWS)):
        members: list[tuple[int, Outcome]] = []
        for index, (run, outcome) in piece:
            members += ((group, outcome) for group in {min(index // len(plan.seeds), whole), whole})
            if len(named := result.named.setdefault(outcome.status, [])) < MOST_NAMED:
                named.append((run.name, outcome.message))
            if outcome.finished:
                digests.append(xxhash.xxh3_64_intdigest(outcome.digest.encode()))
        _add(result, members)
    result.distinct = len(np.unique(digests))
    return result


def _add(result: Overview, members: list[tuple[int, Outcome]]) -> None:
    numbers: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    for group, outcome in members:
        result.statuses[group][outcome.status] += 1
        for name, value in outcome.metrics.items():
            if isinstance(value, str):
                if name not in result.texts:
                    result.texts[name] = [Counter() for _ in result.statuses]
                result.texts[name][group][value] += 1
            elif value is not None:
                numbers[name].append((group, value))
    for name, pairs in numbers.items():
        groups, values = np.array(pairs, float).T
        piece = spread(values, groups.astype(np.int64), len(result.statuses))
        result.numbers[name] = (
            piece.joined(result.numbers[name]) if name in result.numbers else piece
        )
