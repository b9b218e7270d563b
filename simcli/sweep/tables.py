"""results.csv, timings.csv and sweep.json, written from the journal in the order of the plan."""

import contextlib
import copy
import json
import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

from simcli.output.data.cells import inert, quoted
from simcli.output.names import RESULTS, SWEEP
from simcli.revisions import software
from simcli.scenario.saving import inline
from simcli.storage.files import replacing, write_whole
from simcli.sweep.journal import Outcome
from simcli.sweep.plans.plan import Plan, PlannedRun

TIMINGS = "timings.csv"
TABLES = (RESULTS, TIMINGS, SWEEP)

VERSION = 1
_FACTS = ("seed", "status", "message", "solver", "digest")

Cell: TypeAlias = "str | int | float | bool | list[Cell] | dict[str, Cell] | None"

Ended = Callable[[], Iterable[tuple[PlannedRun, Outcome]]]
"""Gives the finished runs afresh each time, so that they need never be held."""


def value_text(value: object) -> str:
    """Text as it is, a number so that it reads back to the same bits, and the rest as TOML."""
    if isinstance(value, str):
        return value
    if type(value) in (int, float):
        return repr(value)
    return inline(value)


def line(values: Iterable[object]) -> str:
    return ",".join(map(_cell, values)) + "\n"


def plan_lines(plan: Plan) -> Iterator[str]:
    """The columns of results.csv that are known before any run."""
    yield line(["run", *plan.keys, "seed"])
    for run in plan:
        yield line([run.name, *run.values.values(), run.seed])


def write_tables(folder: Path, name: str, plan: Plan, rows: Ended) -> None:
    metrics, plain = _survey(rows)
    header = line(["run", *plan.keys, *_FACTS, *metrics])
    # Excel reads UTF-8 as such only after a byte order mark, which ASCII is better without.
    encoding = "utf-8" if plain and header.isascii() else "utf-8-sig"
    with contextlib.ExitStack() as stack:
        paths = [stack.enter_context(replacing(folder / file)) for file in (RESULTS, TIMINGS)]
        with (
            paths[0].open("w", encoding=encoding, errors="replace", newline="") as results,
            paths[1].open("w", encoding="utf-8", errors="replace", newline="") as timings,
        ):
            results.write(header)
            timings.write(line(["run", "seconds", "host"]))
            for run, outcome in rows():
                results.write(line([*_facts(run, outcome), *map(outcome.metrics.get, metrics)]))
                seconds = outcome.seconds and round(outcome.seconds, 6)
                timings.write(line([run.name, seconds, outcome.host]))
        write_whole(folder / SWEEP, _description(name, plan, metrics))


def records(rows: Ended) -> Iterator[dict[str, Cell]]:
    """The rows of results.csv, with None where a run lacks a metric."""
    metrics, _ = _survey(rows)
    for run, outcome in rows():
        facts = zip(["run", *run.values, *_FACTS], copy.deepcopy(_facts(run, outcome)), strict=True)
        yield dict(facts) | {name: outcome.metrics.get(name) for name in metrics}


def _facts(run: PlannedRun, outcome: Outcome) -> list[Cell]:
    ending = (outcome.status, outcome.message, outcome.solver, outcome.digest)
    return [run.name, *run.values.values(), run.seed, *ending]


def _survey(rows: Ended) -> tuple[dict[str, bool], bool]:
    """Whether each metric is text, in the order they first appear, and whether all is ASCII."""
    metrics: dict[str, bool] = {}
    plain = True
    for run, outcome in rows():
        texts = {name: v for name, v in outcome.metrics.items() if isinstance(v, str)}
        metrics |= {name: metrics.get(name) or name in texts for name in outcome.metrics}
        cells = (*_facts(run, outcome), *texts.values())
        plain = plain and all(value_text(cell).isascii() for cell in cells)
    return metrics, plain


def _cell(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if type(value) in (int, float):
        return repr(value)
    return quoted(inert(value_text(value)))


def _description(name: str, plan: Plan, metrics: dict[str, bool]) -> str:
    document = {
        "version": VERSION,
        "name": name,
        "keys": plan.keys,
        "axes": [
            {"kind": axis.kind, "keys": list(axis.columns), "count": len(axis)}
            for axis in plan.axes
        ],
        "seeds": None if plan.seeds_vary else _seeds(plan),
        "runs": len(plan),
        "first": plan.first,
        "metrics": list(metrics),
        "texts": [name for name, is_text in metrics.items() if is_text],
        "software": software(),
    }
    return json.dumps(document, indent=2) + "\n"


def _seeds(plan: Plan) -> dict[str, int]:
    return {"first": plan.seeds[0], "last": plan.seeds[-1], "count": len(plan.seeds)}
