"""A scenario as plain TOML data, before it is checked."""

import datetime
import os
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any

from simcli.errors import KeyPath, Mistake, ScenarioError
from simcli.scenario import limits
from simcli.scenario.diagnostics.wording import from_system, shortened
from simcli.scenario.parse.bulk import too_deep

Document = dict[str, Any]
"""Dicts, lists, strings, numbers and booleans."""

OBJECT_LISTS = (
    "ball",
    "body",
    "fill",
    "chain",
    "emitter",
    "joint",
    "force",
    "obstacle",
    "sensor",
    "ping",
    "receiver",
    "scanner",
    "rule",
    "sprite",
    "effect",
    "sound",
)
"""Those whose tables share one set of names, from which selectors choose."""
LISTS = (*OBJECT_LISTS, "measure", "plot", "expect")
"""The lists of named tables."""


def name_of(kind: str, index: int, table: Any) -> str:
    """The name that a table has, or the one that it gets."""
    name = table.get("name") if isinstance(table, dict) else None
    return name if isinstance(name, str) and name.strip() else f"{kind}-{index}"


def dotted(document: Document, path: KeyPath) -> str:
    """A path as users write it, with a list of tables entered by name."""
    parts = [str(part) for part in path]
    if len(path) > 1 and path[0] in LISTS and isinstance(path[1], int):
        parts[1] = name_of(parts[0], path[1], value_at(document, path[:2]))
    return ".".join(shortened(part, limits.TEXT_LENGTH) for part in parts)


def value_at(document: Any, path: KeyPath) -> Any:
    """What stands at a path, or None."""
    for part in path:
        if isinstance(document, dict):
            document = document.get(part)
        elif isinstance(document, list) and isinstance(part, int) and part < len(document):
            document = document[part]
        else:
            return None
    return document


def written_at(document: Document, path: KeyPath) -> KeyPath:
    """Where a value of the model stands in the document, which may have it without its list."""
    return path if value_at(document, path) is not None else written_at(document, path[:-1])


def with_value(document: Any, path: KeyPath, value: Any) -> Any:
    """A copy with `value` at a path whose parents exist; None removes a key. The rest is shared."""
    if not path:
        return value
    copy = document.copy()
    part = with_value(document[path[0]], path[1:], value) if path[1:] else value
    if part is None and isinstance(copy, dict):
        copy.pop(path[0], None)
    else:
        copy[path[0]] = part
    return copy


def plain(value: Any, path: KeyPath = ()) -> Any:
    """A copy in TOML's types of Python data, such as tuples, paths and NumPy arrays.

    A key whose value is None is left out. What has no such form is left for the model to refuse.
    """
    if type(value) in (float, int, bool):
        return value
    if len(path) > limits.NESTING:
        raise ScenarioError(too_deep(path[:3]))
    if type(value) is str:
        return from_system(value)
    if type(value) is list:
        return [plain(part, (*path, index)) for index, part in enumerate(value)]
    if type(value) is dict or isinstance(value, Mapping):
        if len(value) > limits.KEYS:
            problem = f"has {len(value):,} keys: the limit is {limits.KEYS:,}"
            raise ScenarioError(Mistake(problem, path=path))
        pairs = ((from_system(str(key)), part) for key, part in value.items() if part is not None)
        return {key: plain(part, (*path, key)) for key, part in pairs}
    if isinstance(value, str | os.PathLike):
        return from_system(os.fsdecode(value))
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        return plain(list(value), path)
    if hasattr(value, "tolist"):
        return plain(value.tolist(), (*path, 0))
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if value is None or isinstance(value, datetime.date | datetime.time):
        return value
    return _Foreign(type(value).__name__)


class _Foreign:
    """Stands for a Python object that TOML has no form for, such as a set."""

    def __init__(self, kind: str) -> None:
        self._kind = kind

    def __str__(self) -> str:
        return f"a Python {self._kind}"
