"""Reading a plan from a TOML file, or from Python's arguments of the same form."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from simcli.errors import KeyPath, Mistake, ScenarioError
from simcli.scenario.diagnostics.wording import from_system, listed, shown, suggestion
from simcli.scenario.parse.arguments import parse_values
from simcli.scenario.parse.documents import plain
from simcli.scenario.parse.reading import read_text
from simcli.scenario.parse.syntax import parse
from simcli.scenario.source import Source
from simcli.sweep.plans.plan import MOST_RUNS
from simcli.sweep.plans.request import PlanRequest, checked_span, parse_seeds, varied_twice
from simcli.sweep.plans.sampling import Span
from simcli.text import escaped

VERSION = 1

_NUMBERS = ("version", "seeds", "samples", "sample_seed", "first")
_KEYS = (*_NUMBERS, "set", "vary", "together", "sample")
_RANGE_KEYS = {"min", "max", "log"}


def read_plan(path: Path) -> PlanRequest:
    """Raises ScenarioError, with the line of each mistake."""
    text, file = read_text(path), escaped(from_system(str(path)))
    request = PlanRequest()
    _read(parse(text, file), request, Source(file=file, text=text))
    return request


def add_arguments(request: PlanRequest, **arguments: object) -> None:
    """Like flags, they replace what the request has for the same key in the same table."""
    if isinstance(seeds := arguments.get("seeds"), range) and seeds.step == 1:
        arguments["seeds"] = f"{seeds.start}:{seeds.stop - 1}"
    elif isinstance(seeds, range | list | tuple):
        fix = 'Give any other list of seeds as vary={"seed": [3, 5]}.'
        raise ScenarioError(Mistake("must be a count, or a range in steps of 1", fix, key="seeds"))
    for name in ("vary", "together"):
        if isinstance(table := arguments.get(name), Mapping):
            arguments[name] = {key: _listed(values) for key, values in table.items()}
    if isinstance(table := arguments.get("sample"), Mapping):
        arguments["sample"] = {key: _as_range(span) for key, span in table.items()}
    _read(arguments, request, Source())


def _listed(values: object) -> object:
    """No more is taken from an iterator than it needs to be refused."""
    if isinstance(values, Iterable) and not isinstance(values, str | Mapping | Set):
        return list(islice(values, MOST_RUNS + 1))
    return values


def _as_range(span: object) -> object:
    if isinstance(span, tuple | list) and len(span) == 2:
        return {"min": span[0], "max": span[1]}
    return span


def _read(document: Mapping[str, object], request: PlanRequest, source: Source) -> None:
    reader = _Reader(request)
    try:
        for key, value in plain(document).items():
            reader.take(key, value)
    except ScenarioError as error:
        reader.mistakes += error.mistakes
    if reader.mistakes:
        raise source.error(reader.mistakes)


class _Reader:
    def __init__(self, request: PlanRequest) -> None:
        self.request = request
        self.mistakes: list[Mistake] = []

    def take(self, key: str, value: Any) -> None:
        if key == "together":
            groups = value if isinstance(value, list) else [value]
            for index, group in enumerate(groups):
                self.request.together.append({})
                self._take_table((key, index), group, self.request.together[-1])
        elif key in ("set", "vary", "sample"):
            table = getattr(self.request, "settings" if key == "set" else key)
            self._take_table((key,), value, table)
        else:
            try:
                self._take_number(key, value)
            except ScenarioError as error:
                self._blame((key,), error)

    def _take_number(self, key: str, value: Any) -> None:
        if key not in _KEYS:
            fix = suggestion(key, _KEYS) or f"A plan has {listed(_KEYS, 'and')}."
            raise ScenarioError(Mistake("is not a key of a plan", fix))
        if key == "seeds":
            self.request.seeds = parse_seeds(value if isinstance(value, str) else shown(value))
            return
        least = 0 if key == "sample_seed" else 1
        if type(value) is not int or value < least:
            raise ScenarioError(f"must be a whole number, at least {least}")
        if key != "version":
            setattr(self.request, key, value)
        elif value > VERSION:
            problem = f"is {shown(value)}, and this release reads up to version {VERSION}"
            raise ScenarioError(Mistake(problem, "Upgrade simcli to read this newer format."))

    def _take_table(self, path: KeyPath, table: Any, into: dict[str, Any]) -> None:
        if not isinstance(table, dict):
            self.mistakes.append(Mistake("must be a table of keys", path=path))
            return
        seen = set()
        for parts, value in _leaves(table):
            key = ".".join(parts)
            try:
                if key in seen:
                    raise varied_twice(key)
                seen.add(key)
                into[key] = {"set": plain, "sample": _span}.get(str(path[0]), _values)(value)
            except ScenarioError as error:
                self._blame((*path, *parts), error)
            self.request.check_size()

    def _blame(self, path: KeyPath, error: ScenarioError) -> None:
        self.mistakes += (replace(mistake, path=path) for mistake in error.mistakes)


def _leaves(table: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """TOML reads a dotted key without quotes as nested tables; a range is a value all the same."""
    for key, value in table.items():
        if isinstance(value, dict) and value and "." not in key and not _is_range(value):
            yield from (((key, *parts), leaf) for parts, leaf in _leaves(value))
        else:
            yield (key,), value


def _is_range(value: Any) -> bool:
    if not isinstance(value, dict) or not {"min", "max"} <= value.keys() <= _RANGE_KEYS:
        return False
    return all(isinstance(end, int | float) for end in value.values())


def _values(value: Any) -> list[Any]:
    if isinstance(value, str):
        return parse_values(value)
    if not isinstance(value, list) or not value:
        fix = 'Write a list such as [100, 200], or a range such as "0.5:1:6".'
        raise ScenarioError(Mistake("has no list of values", fix))
    return value


def _span(value: Any) -> Span:
    if not _is_range(value) or type(value.get("log", False)) is not bool:
        fix = "Write { min = 1, max = 100 }, with log = true for a logarithmic one."
        raise ScenarioError(Mistake("is not a range", fix))
    return checked_span(value["min"], value["max"], log=value.get("log", False))
