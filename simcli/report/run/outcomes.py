"""What came of a scenario's expectations, measures, rules and joints, as rows of tables."""

from collections.abc import Mapping
from typing import NamedTuple

from simcli.report.figures import figure_text
from simcli.report.run.folder import RunFolder
from simcli.report.run.log import Event
from simcli.scenario.diagnostics.wording import shortened
from simcli.scenario.model.conditions import metric_in, spelt
from simcli.scenario.model.measures import Measure
from simcli.scenario.saving import inline
from simcli.text import with_error

MOST_ROWS = 100
_LONGEST_TOML = 300


class RuleLine(NamedTuple):
    name: str
    trigger: str
    actions: list[str]
    fired: str


class ExpectationRow(NamedTuple):
    metric: str
    demand: str
    value: str
    met: bool


class ReportedMeasure(NamedTuple):
    name: str
    definition: str
    value: str


def expectation_rows(run: RunFolder) -> list[ExpectationRow]:
    """The unmet come first. A run that did not finish was not judged."""
    rows = []
    for expect in run.scenario.expect if run.whole else ():
        value = metric_in(run.summary.metrics, run.summary.end_time, expect.metric)
        rows.append(
            ExpectationRow(expect.metric, expect.demand(), spelt(value), expect.holds(value))
        )
    return sorted(rows, key=lambda row: row.met)[:MOST_ROWS]


def measure_rows(run: RunFolder) -> list[ReportedMeasure]:
    written = run.scenario.source.document.get("measure", [])
    return [
        ReportedMeasure(measure.name, _keys(keys), measured(measure, run.summary.metrics))
        for measure, keys in zip(run.scenario.measure[:MOST_ROWS], written, strict=False)
    ]


def measured(measure: Measure, metrics: Mapping[str, float | str | None]) -> str:
    """Its value, with its error or its time."""
    value, *more = map(metrics.get, measure.metrics())
    if not (more and isinstance(more[0], int | float)):
        return figure_text(value)
    if measure.has_error and isinstance(value, int | float):
        return " ± ".join(with_error(value, more[0])).removesuffix(" ± ")
    return f"{value} at {figure_text(more[0])} s"


def rule_rows(run: RunFolder) -> list[RuleLine]:
    rows = []
    written = run.scenario.source.document.get("rule", [])
    for rule, keys in zip(run.scenario.rule[:MOST_ROWS], written, strict=False):
        actions = keys.get("do", [])
        listed = actions if isinstance(actions, list) else [actions]
        fired = figure_text(run.summary.metrics.get(f"rule.{rule.name}"))
        rows.append(RuleLine(rule.name, _keys(keys), list(map(_keys, listed)), fired))
    return rows


def break_rows(events: list[Event]) -> list[tuple[str, float]]:
    """The first joints that broke, and when."""
    return [(event["a"], event["t"]) for event in events if event["kind"] == "break"][:MOST_ROWS]


def _keys(table: Mapping[str, object]) -> str:
    """In the scenario's own words, but for those that have a cell of their own."""
    rest = {key: value for key, value in table.items() if key not in ("name", "do")}
    return shortened(inline(rest)[2:-2], _LONGEST_TOML)
