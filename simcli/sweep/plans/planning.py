"""From a request to a plan, refusing all that can be known to be wrong before a run starts."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from simcli.errors import Mistake, ScenarioError
from simcli.scenario.diagnostics.wording import listed, shown
from simcli.scenario.loading import load
from simcli.scenario.model import Scenario
from simcli.sweep.plans.names import exact
from simcli.sweep.plans.plan import Axis, Plan
from simcli.sweep.plans.request import PlanRequest, varied_twice
from simcli.sweep.plans.sampling import Span, draw
from simcli.text import escaped

_MOST_SETTINGS_TRIED = 64
_MOST_NUMBERS_TRIED = 200


def make_plan(request: PlanRequest, scenario: Scenario) -> Plan:
    request.check_size()
    _check_keys(request)
    vary = dict(request.vary)
    seeds: Sequence[int] = request.seeds if isinstance(request.seeds, range) else [scenario.seed]
    if "seed" in vary:
        seeds = _listed_seeds(vary.pop("seed"), scenario)
    load(scenario, {"seed": seeds[-1]})
    axes = [Axis("vary", {key: values}) for key, values in vary.items()]
    axes += (Axis("together", group) for group in request.together if group)
    for axis in axes:
        _check_rows(axis)
    if request.sample or request.samples:
        axes.append(_sampled(request, scenario))
    return Plan(tuple(axes), seeds, request.seeds == "each", request.first)


def variants(plan: Plan, scenario: Scenario) -> Iterator[Scenario]:
    """The scenario with each value of the plan, one axis at a time; raises if one cannot be.

    A value stands if it works alone, or beside some values of the other axes, as a friction does
    beside the right solver. A combination that does not work becomes a failed row.
    """
    mistakes: list[Mistake] = []
    for axis in plan.axes:
        others = Plan(tuple(other for other in plan.axes if other is not axis), plan.seeds)
        try:
            for index in _worth_trying(axis):
                yield _first_that_loads(scenario, axis[index], others)
        except ScenarioError as error:
            mistakes += error.mistakes
    if mistakes:
        raise ScenarioError(mistakes)


def _check_keys(request: PlanRequest) -> None:
    keys = [*request.vary, *itertools.chain(*request.together), *request.sample]
    # In this order a key comes just before itself again, or before the keys within it.
    for key, later in itertools.pairwise(sorted(keys, key=lambda key: key.split("."))):
        if key == later:
            raise varied_twice(key)
        if later.startswith(f"{key}."):
            problem = f"is part of {escaped(key)}, which is varied too"
            raise ScenarioError(Mistake(problem, "Vary only one of them.", key=escaped(later)))
    if "seed" in keys and request.seeds:
        raise ScenarioError(Mistake("is varied twice", "Leave out it or --seeds.", key="seed"))


def _listed_seeds(values: list[Any], scenario: Scenario) -> list[int]:
    axis = Axis("vary", {"seed": values})
    for index in _worth_trying(axis):
        load(scenario, axis[index])
    _check_rows(axis)
    return [int(value) for value in values]


def _check_rows(axis: Axis) -> None:
    if len({len(column) for column in axis.columns.values()}) > 1:
        counts = (f"{escaped(key)} has {len(column):,}" for key, column in axis.columns.items())
        problem = f"keys that move together need as many values each, but {listed(counts, 'and')}"
        raise ScenarioError(problem)
    seen: set[str] = set()
    for row in zip(*axis.columns.values(), strict=True):
        if (text := exact(list(row))) in seen:
            problem = f"has {listed(map(shown, row), 'with')} twice"
            fix = "The two runs would be the same. For more runs with one value, use --seeds."
            raise ScenarioError(Mistake(problem, fix, key=escaped(", ".join(axis.columns))))
        seen.add(text)


def _sampled(request: PlanRequest, scenario: Scenario) -> Axis:
    if not request.sample:
        raise ScenarioError(Mistake("there is no range to sample", "Add --sample KEY=MIN:MAX."))
    if not request.samples:
        raise ScenarioError(Mistake("the number of samples is missing", "Add --samples N."))
    columns = {
        key: draw(
            key, span, request.samples, request.sample_seed, whole=_is_count(key, span, scenario)
        )
        for key, span in request.sample.items()
    }
    return Axis("sample", columns)


def _is_count(key: str, span: Span, scenario: Scenario) -> bool:
    """Whether the key takes whole numbers only: it objects to a fraction, and not to `low`."""
    if not (span.low.is_integer() and span.high.is_integer()) or span.low == span.high:
        return False

    def objections(value: float) -> set[str]:
        try:
            load(scenario, {key: value})
        except ScenarioError as error:
            return {mistake.key for mistake in error.mistakes}
        return set()

    return bool(objections(span.low + 0.5) - objections(span.low) - objections(span.low + 1))


def _worth_trying(axis: Axis) -> Iterable[int]:
    """Every row; but of a long column of numbers, those that would be the first to be refused."""
    columns = axis.columns.values()
    if len(axis) <= _MOST_NUMBERS_TRIED or not all(map(_is_numeric, columns)):
        return range(len(axis))
    rows = set()
    for column in columns:
        fractional = (row for row, number in enumerate(column) if number % 1 != 0)
        rows |= {column.index(min(column)), column.index(max(column)), next(fractional, 0)}
    return sorted(rows)


def _is_numeric(column: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) for value in column)


def _first_that_loads(scenario: Scenario, values: dict[str, Any], others: Plan) -> Scenario:
    try:
        return load(scenario, values)
    except ScenarioError as error:
        refusal = error
    count = others.combinations if others.axes else 0
    tries = min(count, _MOST_SETTINGS_TRIED)
    for step in range(tries):
        combination = step * (count - 1) // max(1, tries - 1)
        try:
            return load(scenario, others.values(combination) | values)
        except ScenarioError:
            continue
    raise refusal
