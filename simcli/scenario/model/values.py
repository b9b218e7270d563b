"""The kinds of value that keys take, and the base of every table.

A validator refuses a value by raising `Refusal`. A rule about several keys of one table goes in
that table's `mistakes`, so that it is reported together with all the others.
"""

import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    PlainSerializer,
    PlainValidator,
    Tag,
    ValidationInfo,
    WithJsonSchema,
)

from simcli.errors import Mistake
from simcli.scenario import limits
from simcli.scenario.colors import Color, color_names, parse_color
from simcli.scenario.diagnostics.wording import shown, suggestion, to_system

EXAMPLES = {
    "position": "[400, 300]",
    "velocity": "[100, 0]",
    "gravity": "[0, 980]",
    "radius": "50",
    "size": "[80, 40]",
    "points": "[[0, 0], [80, 0], [40, 60]]",
    "region": "[0, 0, 400, 300]",
    "shape": '"rect"',
    "count": "100",
    "gap": "[-20, 20]",
    "repeat": "{ count = [8, 5], step = [40, 40] }",
    "step": "[40, 40]",
    "motion": "{ offsets = [[0, 0, 0], [2, 100, 0]] }",
    "offsets": "[[0, 0, 0], [2, 100, 0]]",
    "follow": '{ target = "ball" }',
    "limits": "[50, 550]",
    "stiffness": "50",
    "direction": "0",
    "motor": "{ speed = 90, max_force = 1000 }",
    "acceleration": "[100, 0]",
    "strength": "8e6",
}
"""Values to show in the fix for a key that is missing or has the wrong form."""


class Table(BaseModel):
    """A TOML table. The docstring under each attribute is its entry in the reference."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def mistakes(self) -> Iterator[Mistake]:
        """What is wrong among this table's own keys, with paths that start at this table."""
        yield from ()

    def given(self, key: str) -> bool:
        """Whether the file sets this key, rather than leaving it at its default."""
        return key in self.model_fields_set


class Refusal(ValueError):
    """A value's problem and its likely fix, raised by a validator."""

    def __init__(self, problem: str, fix: str = "") -> None:
        super().__init__(problem)
        self.problem = problem
        self.fix = fix


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _lower(value: Any) -> Any:
    return unicodedata.normalize("NFKC", value).strip().lower() if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _color(value: Any) -> Color:
    color = parse_color(_lower(value)) if isinstance(value, str) else None
    if color is None:
        guess = suggestion(value, color_names(), 0.75) if isinstance(value, str) else ""
        fix = 'Write a CSS name ("tomato"), "#rgb", "#rrggbb", "#rrggbbaa" or "rgb(255, 99, 71)".'
        raise Refusal(f"{shown(value)} is not a colour", guess or fix)
    return color


def _asset(value: Any, info: ValidationInfo) -> Path:
    if not isinstance(value, str) or not value or "\0" in value:
        raise Refusal("must be the path of a file, in quotes")
    folder: Path = info.context or Path()
    return folder / to_system(value.replace("\\", "/"))


def _name(name: str) -> str:
    if not name.strip():
        raise Refusal("is empty", "Give a name, or leave the key out.")
    if "." in name:
        raise Refusal(
            f"{shown(name)} has a dot", 'Dots number the members of a group; use "-" or "_".'
        )
    if name in ("wall", "wave"):
        raise Refusal(f'cannot be "{name}"', f"The log uses it for the {name}s; choose another.")
    return name


def number(**bounds: Any) -> Any:
    """The mark of a finite float, with any of the bounds `gt`, `ge` and `le`."""
    least = {} if "gt" in bounds else {"ge": -limits.LARGEST}
    return Field(strict=True, allow_inf_nan=False, **{**least, "le": limits.LARGEST, **bounds})


WHOLE = BeforeValidator(_whole)
"""Lets an int be written as 1e6. It goes after the int's bounds."""
ANY_CASE = BeforeValidator(_lower)
"""Lets a Literal's choices be written in any letter case."""
ONE_OR_MORE = BeforeValidator(_listed)
"""Lets one string stand for a list of one."""

Real = Annotated[float, number()]
Positive = Annotated[float, number(ge=limits.SMALLEST)]
NonNegative = Annotated[float, number(ge=0)]
Fraction = Annotated[float, number(ge=0, le=1)]
Integer = Annotated[int, Field(strict=True, ge=-(10**9), le=10**9), WHOLE]
Count = Annotated[int, Field(strict=True, ge=0, le=10**15), WHOLE]
PositiveCount = Annotated[int, Field(strict=True, ge=1, le=10**15), WHOLE]
Flag = Annotated[bool, Field(strict=True)]
Text = Annotated[str, Field(strict=True)]
Name = Annotated[str, Field(strict=True, max_length=limits.TEXT_LENGTH), AfterValidator(_name)]

Vector = tuple[Real, Real]
Size = tuple[Positive, Positive]
Points = Annotated[tuple[Vector, ...], Field(min_length=2, max_length=limits.POINTS)]

Paint = Annotated[
    Color,
    PlainValidator(_color),
    PlainSerializer(str),
    WithJsonSchema({"type": "string", "format": "color"}),
]
"""The type of a key that takes a colour."""

Asset = Annotated[
    Path, PlainValidator(_asset), WithJsonSchema({"type": "string", "format": "path"})
]
"""The type of a key that names a file, which `Scenario.assets` then finds wherever it stands."""

BRANCH = {form: f"<{form} branch>" for form in ("table", "array", "other")}
"""The tags of a union's branches, which pydantic puts in an error's path and we take out."""


def either(*, table: Any = None, array: Any = None, other: Any) -> Any:
    """A union whose branch is chosen by the form of the value, so that it gives one error."""
    branches = {"table": table, "array": array, "other": other}

    def branch(value: Any) -> str:
        if table is not None and isinstance(value, dict | Table):
            return BRANCH["table"]
        if array is not None and isinstance(value, list | tuple) and not isinstance(value, Color):
            return BRANCH["array"]
        return BRANCH["other"]

    union: Any = None
    for form, kind in branches.items():
        if kind is not None:
            tagged: Any = Annotated[kind, Tag(BRANCH[form])]
            union = tagged if union is None else union | tagged
    return Annotated[union, Discriminator(branch)]
