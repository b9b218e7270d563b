"""Overlays and the camera name objects and metrics that exist."""

from collections.abc import Iterator
from typing import Any

from simcli.errors import KeyPath, Mistake
from simcli.scenario.checks.metrics import unknown_metric
from simcli.scenario.checks.names import BODIES, PLACED, Declared, unknown_name
from simcli.scenario.diagnostics.wording import listed, shown
from simcli.scenario.model import Scenario
from simcli.scenario.model.overlays import Readout
from simcli.scenario.model.selectors import ANY_BODY, ANY_OBSTACLE
from simcli.scenario.source import MOST_MISTAKES

_TARGETS = {
    "trails": BODIES,
    "vectors": BODIES,
    "strobe": BODIES,
    "flashes": (*BODIES, "obstacle"),
    "labels": PLACED,
    "follow": (*BODIES, "obstacle"),
}


def broken_overlays(scenario: Scenario) -> Iterator[Mistake]:
    if not (scenario.given("render") or scenario.given("camera")):
        return
    declared = {table.name: (kind, table) for kind, _, table in scenario.tables()}
    walls = ["wall", *(f"wall.{side}" for side in scenario.world.sides)]
    for key, kinds in _TARGETS.items():
        if not (words := list(_items(scenario, key, "of"))):
            continue
        others = [ANY_BODY, *scenario.tags()]
        others += [ANY_OBSTACLE] * ("obstacle" in kinds) + walls * (key == "flashes")
        for path, name in words:
            if name not in others:
                yield from _not_among(kinds, name, declared, path, others)
    for path, item in _items(scenario, "hud", "show"):
        if isinstance(item, Readout):
            path, item = (*path, "metric"), item.metric
        yield from unknown_metric(item, scenario, path)


def _items(scenario: Scenario, key: str, inner: str) -> Iterator[tuple[KeyPath, Any]]:
    """What an overlay lists, in its short form or under the key `inner` of its table."""
    table = "camera" if key == "follow" else "render"
    value, path = getattr(getattr(scenario, table), key), (table, key)
    items = value if isinstance(value, tuple) else getattr(value, inner, None) or ()
    for index, item in enumerate(items[: 100 * MOST_MISTAKES]):
        yield ((*path, index) if isinstance(value, tuple) else (*path, inner, index)), item


def _not_among(
    kinds: tuple[str, ...], name: str, declared: Declared, path: KeyPath, others: list[str]
) -> Iterator[Mistake]:
    if unknown := list(unknown_name(name, declared, path, others)):
        yield from unknown
    elif (kind := declared[name.partition(".")[0]][0]) not in kinds:
        wanted = listed(f"[[{kind}]]" for kind in kinds)
        yield Mistake(f"{shown(name)} is a [[{kind}]]", f"Name something from {wanted}.", path)
