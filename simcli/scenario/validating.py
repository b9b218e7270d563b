"""From a document to a scenario, or to all of its mistakes at once."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from pydantic import ValidationError

from simcli.errors import KeyPath, Mistake
from simcli.scenario import limits
from simcli.scenario.checks import (
    joints,
    magnitudes,
    measures,
    metrics,
    names,
    overlays,
    physics,
    rules,
    selectors,
    workload,
)
from simcli.scenario.diagnostics.explaining import explain, meant_path
from simcli.scenario.diagnostics.keys import table_at
from simcli.scenario.diagnostics.wording import from_system, shown
from simcli.scenario.drawing import drawn
from simcli.scenario.model import Scenario, Table
from simcli.scenario.model.scenario import walk
from simcli.scenario.parse.documents import LISTS, Document, value_at, with_value
from simcli.scenario.source import MOST_MISTAKES, Source

_Check = Callable[[Scenario], Iterable[Mistake]]

_NAMING = {"name", "count", "repeat", "walls", "world", *LISTS}
_SELECTING = {*_NAMING, "tag", "do"}
_SCALES = {"world", "size", "duration"}
_CHECKS: tuple[tuple[_Check, set[str]], ...] = (
    (names.duplicate_names, set()),
    (names.broken_references, _NAMING),
    (rules.rule_mistakes, {*_NAMING, "tag", "do", "on", "a", "b", "on_demand", "shape", "text"}),
    (measures.measure_mistakes, {*_NAMING, "tag", "do", "quantity", "duration"}),
    (metrics.broken_conditions, {*_NAMING, "do", "quantity", "over"}),
    (overlays.broken_overlays, {*_NAMING, "quantity", "over"}),
    (joints.loose_ends, {*_NAMING, "a", "b"}),
    (joints.too_many_joints, set()),
    (joints.too_many_forces, {"of"}),
    (physics.beyond_the_solver, set()),
    (physics.beyond_a_periodic_world, set()),
    (workload.too_many_objects, set()),
    (workload.too_many_steps, {"duration", "solver", "tick_rate", "interval"}),
    (workload.too_much_to_show, {*_SCALES, "fps", "speed", "start"}),
    (magnitudes.unresolvable, _SCALES),
)
"""Each check of the whole, and the keys without which it could report what is not so."""

_STAND_INS = {"position": [0, 0], "count": 1, "shape": "rect", "on": "time", "quantity": "count"}
"""Values for keys that a table cannot be without, while the rest of it is checked."""


def validate(source: Source, earlier: Iterable[Mistake] = ()) -> Scenario:
    """The scenario in a source. `earlier` are mistakes already found, to report with the rest."""
    if refusal := _too_new(source.document):
        raise source.error([refusal])
    try:
        scenario = _build(source, source.document)
    except ValidationError as error:
        mistakes = explain(error)
        raise source.error([*earlier, *mistakes, *_in_the_rest(source, mistakes)]) from None
    if mistakes := [*earlier, *islice(_broken_rules(scenario), MOST_MISTAKES + 1)]:
        raise source.error(mistakes)
    return scenario


def _too_new(document: Document) -> Mistake | None:
    """A newer format's keys are not ours to judge."""
    version = document.get("version")
    if type(version) is int and version > limits.VERSION:
        problem = f"is {shown(version)}, and this release reads up to version {limits.VERSION}"
        return Mistake(problem, "Upgrade simcli to read this newer format.", ("version",))
    return None


def _build(source: Source, document: Document) -> Scenario:
    named = {"name": from_system(source.stem), **drawn(document)}
    scenario = Scenario.model_validate(named, context=source.folder)
    scenario._source = source
    return scenario


def _broken_rules(scenario: Scenario, lost: Iterable[str | int] = ()) -> Iterator[Mistake]:
    """The mistakes that no single value shows. `lost` are keys whose values could not be read."""
    lost, parts = set(lost), walk(scenario)
    for path, table in parts:
        if isinstance(table, Table):
            for mistake in table.mistakes():
                yield replace(mistake, path=(*path, *mistake.path))
    if lost.isdisjoint(_SELECTING):
        yield from selectors.selector_mistakes(scenario, parts)
    for check, needed in _CHECKS:
        if lost.isdisjoint(needed):
            yield from check(scenario)


def _in_the_rest(source: Source, mistakes: list[Mistake]) -> Iterator[Mistake]:
    """The rules that are broken in what remains once the bad keys are taken out."""
    bad = [_key_of(mistake.path) for mistake in mistakes]
    document = source.document
    for path in bad:
        document = _without(document, path)
    try:
        scenario = _build(source, document)
    except ValidationError:
        return
    lost = bad + [_key_of(path) for path in map(meant_path, mistakes) if path]
    for path in lost:
        _count_as_given(scenario, path)
    # What a table may hold depends on its shape, type or quantity, or on what sets it off.
    doubtful = [
        path[:2] if path[2:] in (("shape",), ("on",), ("quantity",), ("type",)) else path
        for path in lost
    ]
    keys = (path[-1] if isinstance(path[-1], str) else path[0] for path in lost)
    for mistake in islice(_broken_rules(scenario, keys), 2 * MOST_MISTAKES):
        if not any(mistake.path[: len(path)] == path for path in doubtful):
            yield mistake


def _key_of(path: KeyPath) -> KeyPath:
    """The start of a path, as far as a key of one of the file's own tables."""
    return path[: 3 if path[0] in LISTS else 2 if table_at(path[:1]) else 1]


def _without(document: Document, path: KeyPath) -> Document:
    if path[0] not in LISTS or len(path) == 1:
        return dict(with_value(document, path, None))
    table = value_at(document, path[:2])
    kept = with_value(table, path[2:], None) if path[2:] else {}
    model = table_at(path[:2]) or Table
    needed = {key for key, field in model.model_fields.items() if field.is_required()}
    stand_ins = {key: value for key, value in _STAND_INS.items() if key in needed}
    return dict(with_value(document, path[:2], stand_ins | kept))


def _count_as_given(scenario: Scenario, path: KeyPath) -> None:
    table: Any = scenario
    for part in path[:-1]:
        table = table[part] if isinstance(part, int) else getattr(table, part)
    if isinstance(table, Table):
        table.model_fields_set.add(str(path[-1]))
