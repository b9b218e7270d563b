"""Names are unique, and each name that a key refers to exists."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from simcli.errors import KeyPath, Mistake
from simcli.scenario.diagnostics.wording import listed, shown, suggestion
from simcli.scenario.model import BodyGroup, Scenario
from simcli.scenario.parse.documents import OBJECT_LISTS

BODIES = ("ball", "body", "fill", "chain", "emitter")
PLACED = (*BODIES, "obstacle", "sensor", "receiver", "scanner")
_NUMBER = re.compile("0|[1-9][0-9]{0,17}")

Declared = dict[str, tuple[str, Any]]
"""For each name, its kind and its table."""


def declared_tables(scenario: Scenario) -> Declared:
    """Of all that a key can name. A chain's rods are a group of the kind "link"."""
    links = {
        c.links: ("link", BodyGroup.model_construct(count=c.count + 1)) for c in scenario.chain
    }
    kinds = (kind for kind in OBJECT_LISTS if kind not in ("force", "effect", "sound"))
    return links | {table.name: (kind, table) for kind, _, table in scenario.tables(kinds)}


def duplicate_names(scenario: Scenario, kinds: Iterable[str] = OBJECT_LISTS) -> Iterator[Mistake]:
    first: dict[str, tuple[str, int]] = {}
    for kind, index, table in scenario.tables(kinds):
        other_kind, other_index = first.setdefault(table.name, (kind, index))
        if (other_kind, other_index) != (kind, index):
            problem = (
                f"{shown(table.name)} is already the name of "
                f"[[{other_kind}]] number {other_index + 1}"
            )
            yield Mistake(problem, "Names are unique; rename one.", (kind, index, "name"))


def broken_references(scenario: Scenario) -> Iterator[Mistake]:
    declared = declared_tables(scenario)
    for index, obstacle in enumerate(scenario.obstacle):
        if obstacle.follow is not None:
            path = ("obstacle", index, "follow", "target")
            yield from one_object(obstacle.follow.target, BODIES, declared, path)
    for index, ping in enumerate(scenario.ping):
        if ping.source is not None:
            yield from one_object(ping.source, PLACED, declared, ("ping", index, "source"))


def is_wave(name: str) -> bool:
    return name.startswith("wave.") and bool(_NUMBER.fullmatch(name[5:]))


def _members(table: Any) -> int | None:
    """How many objects a group or a repeat has; None for a single object."""
    if isinstance(table, BodyGroup):
        return table.count
    repeat = getattr(table, "repeat", None)
    return None if repeat is None else int(repeat.copies)


def unknown_name(
    name: str, declared: Declared, path: KeyPath, others: list[str]
) -> Iterator[Mistake]:
    if name in declared:
        return
    group, _, number = name.partition(".")
    count = _members(declared[group][1]) if group in declared else None
    if count is not None and _NUMBER.fullmatch(number) and int(number) < count:
        return
    if count:
        fix = f"Its members are {shown(f'{group}.0')} to {shown(f'{group}.{count - 1}')}."
    elif not (fix := suggestion(name, [*others, *declared])) and declared:
        fix = f"The names are {listed(map(shown, declared), 'and', 10)}."
    yield Mistake(f"nothing is named {shown(name)}", fix, path)


def one_object(
    name: str, kinds: tuple[str, ...], declared: Declared, path: KeyPath
) -> Iterator[Mistake]:
    if unknown := list(unknown_name(name, declared, path, [])):
        yield from unknown
        return
    kind, table = declared[name.partition(".")[0]]
    if kind not in kinds:
        wanted = listed(f"[[{kind}]]" for kind in kinds if kind != "link")
        yield Mistake(f"{shown(name)} is a [[{kind}]]", f"Name an object from {wanted}.", path)
    # An emitter is a group of bodies, but also a place from which a ping can start.
    elif kind == "emitter" and kinds is PLACED:
        return
    elif name in declared and _members(table) is not None:
        fix = f"Name one of its members, such as {shown(name + '.0')}."
        yield Mistake(f"{shown(name)} is a group", fix, path)
