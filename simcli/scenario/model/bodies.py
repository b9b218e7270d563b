"""Things that move freely: single balls and bodies, and groups of them."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationInfo, ValidatorFunctionWrapHandler, field_validator

from simcli.errors import Mistake
from simcli.scenario import limits
from simcli.scenario.model.choices import checked_choice, options, written_options
from simcli.scenario.model.looks import BodyLook, GroupLook
from simcli.scenario.model.ranges import (
    Drawn,
    DrawnFraction,
    DrawnNonNegative,
    DrawnPositive,
    DrawnVector,
)
from simcli.scenario.model.selectors import Colliding
from simcli.scenario.model.shapes import ShapeKeys, foreign_keys, shape_mistakes
from simcli.scenario.model.values import (
    ANY_CASE,
    Count,
    Flag,
    Fraction,
    Name,
    NonNegative,
    Positive,
    Real,
    Size,
    Table,
    Vector,
)

BodyShape = Annotated[Literal["rect", "polygon"], ANY_CASE]
_CORNERS = Field(max_length=limits.POINTS)
_SHAPE_KEYS: ShapeKeys = {
    "ball": ((), ("radius",)),
    "rect": (("size",), ("angle",)),
    "polygon": (("points",), ("angle",)),
}
_ROUND = ("circle", "ball", "disc")
"""How a choice of shapes may call a ball, which otherwise has no `shape`."""
GROUP_WIDE: tuple[str, ...] = (
    "count",
    "region",
    "layout",
    "temperature",
    "interval",
    "start",
    "on_demand",
)
GROUP_WIDE += ("a", "b", "length", "break_force")
"""The keys of a group that are not a member's own, and so are drawn once."""


def _velocity_mistakes(table: Table) -> Iterator[Mistake]:
    if table.given("velocity"):
        for key in filter(table.given, ("speed", "direction")):
            fix = "Give either velocity, or speed with direction."
            yield Mistake("cannot stand beside velocity", fix, (key,))
    elif table.given("direction") and not table.given("speed"):
        yield Mistake("has no meaning without speed", "Add speed.", ("direction",))


def region_mistakes(region: tuple[float, float, float, float] | None) -> Iterator[Mistake]:
    if region is not None and (region[0] >= region[2] or region[1] >= region[3]):
        fix = "Write [x0, y0, x1, y1]: the top left corner, then the bottom right."
        yield Mistake("is empty", fix, ("region",))


class Single(Colliding, BodyLook):
    """What a ball and a body share."""

    name: Name = ""
    """Its name in the log and in overrides; `<table>-<n>` if left out."""
    position: Vector
    """Where it starts."""
    velocity: Vector = (0.0, 0.0)
    """Units a second."""
    speed: NonNegative | None = None
    """With `direction`, instead of `velocity`."""
    direction: Real | None = None
    """Degrees, clockwise from +x. If left out, `speed` goes a way drawn from the seed."""
    mass: Positive = 1.0
    """Spread evenly over it."""
    restitution: Fraction | None = None
    """An impact takes the lower of those that the two objects set, or else the world's."""
    friction: NonNegative | None = None
    """Coulomb's coefficient, chosen like `restitution`. Above 0 it needs the contact solver."""
    rolling_resistance: NonNegative | None = None
    """As the world's, and chosen like `restitution`."""
    spin: Real = 0.0
    """Degrees a second, clockwise. Other than 0 it needs the contact solver."""

    def mistakes(self) -> Iterator[Mistake]:
        yield from super().mistakes()
        yield from _velocity_mistakes(self)


class Ball(Single):
    """A disc that moves."""

    radius: Positive = 10.0
    """In units of length."""


class Body(Single):
    """A rect or a polygon that moves and turns. It needs the contact solver."""

    shape: BodyShape
    """A "rect" takes `size`, a "polygon" `points`."""
    size: Size | None = None
    """A rect's width and height."""
    points: Annotated[tuple[Vector, ...], _CORNERS] | None = None
    """A polygon's corners (convex or not), relative to `position`."""
    angle: Real = 0.0
    """Degrees, clockwise about `position`."""

    def mistakes(self) -> Iterator[Mistake]:
        yield from super().mistakes()
        yield from shape_mistakes(self, self.shape, _SHAPE_KEYS)


class BodyGroup(Colliding, GroupLook):
    """What a fill and an emitter share: a ball's keys, or with `shape` a body's."""

    name: Name = ""
    """Members are `<name>.0`, `<name>.1`, …; `<table>-<n>` if left out."""
    count: Count
    """How many bodies."""
    velocity: DrawnVector = (0.0, 0.0)
    """Units a second."""
    speed: DrawnNonNegative | None = None
    """With `direction`, instead of `velocity`."""
    direction: Drawn | None = None
    """Degrees, clockwise from +x. If left out, `speed` goes any way with equal chance."""
    radius: DrawnPositive = 10.0
    """Of each ball."""
    mass: DrawnPositive = 1.0
    """Of each member."""
    restitution: DrawnFraction | None = None
    """As for a ball."""
    friction: DrawnNonNegative | None = None
    """As for a ball."""
    rolling_resistance: DrawnNonNegative | None = None
    """As for a ball."""
    spin: Drawn = 0.0
    """As for a ball."""
    shape: BodyShape | None = None
    """Makes the members bodies rather than balls, which needs the contact solver."""
    size: tuple[DrawnPositive, DrawnPositive] | None = None
    """A rect's width and height."""
    points: Annotated[tuple[DrawnVector, ...], _CORNERS] | None = None
    """A polygon's corners (convex or not), relative to the member's position."""
    angle: Drawn = 0.0
    """Of a rect or a polygon: degrees, clockwise."""

    def mistakes(self) -> Iterator[Mistake]:
        yield from super().mistakes()
        yield from _velocity_mistakes(self)
        shapes = list(dict.fromkeys(shape or "ball" for shape in options(self.shape)))
        for shape in shapes:
            yield from shape_mistakes(self, shape, _SHAPE_KEYS, shapes)

    # Any attribute but those of GROUP_WIDE may thus be a Choice, whatever its type says. Only the
    # checks and `world.variants` meet one: a roster's tables come from `having`.
    @field_validator("*", mode="wrap")
    @classmethod
    def _choose(
        cls, value: object, check: ValidatorFunctionWrapHandler, info: ValidationInfo
    ) -> object:
        if info.field_name in ("name", *GROUP_WIDE):
            return check(value)
        if info.field_name == "shape" and (shapes := written_options(value)):
            value = {"choose": [None if str(one).lower() in _ROUND else one for one in shapes]}
        return checked_choice(value, check)

    def having(self, chosen: Mapping[str, object]) -> Self:
        """The table of the members that choose these values, without other shapes' keys."""
        table = self.model_copy(update=chosen)
        foreign = [
            *foreign_keys([table.shape or "ball"], _SHAPE_KEYS),
            *["shine"] * bool(table.shape),
        ]
        return table.model_copy(
            update={key: BodyGroup.model_fields[key].default for key in foreign}
        )


class Fill(BodyGroup):
    """Bodies that are there at t = 0, placed so that they overlap nothing."""

    region: tuple[Real, Real, Real, Real] | None = None
    """[x0, y0, x1, y1], which holds the members wholly; the world if left out."""
    layout: Annotated[Literal["random", "grid", "hex", "rack"], ANY_CASE] = "random"
    """How the members are arranged."""
    temperature: NonNegative | None = None
    """Instead of `speed`: Maxwell's velocities, with no net momentum and a kinetic energy of
    exactly `count` × `temperature`, spin aside."""

    def mistakes(self) -> Iterator[Mistake]:
        yield from super().mistakes()
        if self.temperature is not None:
            for key in filter(self.given, ("velocity", "speed")):
                yield Mistake("cannot stand beside temperature", "Keep one of the two.", (key,))
            if self.count == 1:
                problem = "needs at least 2 members: one with no momentum cannot move"
                yield Mistake(problem, "Give it a speed instead.", ("temperature",))
        yield from region_mistakes(self.region)


class Emitter(BodyGroup):
    """Bodies that appear one by one. One whose place is taken tries again every 0.01 s."""

    position: DrawnVector
    """Where the members appear."""
    interval: NonNegative = 1.0
    """Seconds between members."""
    start: NonNegative = 0.0
    """When the first appears."""
    on_demand: Flag = False
    """Members appear only when a rule's `spawn` asks for them, until `count` are used up."""

    def mistakes(self) -> Iterator[Mistake]:
        yield from super().mistakes()
        for key in filter(self.given, ("interval", "start") if self.on_demand else ()):
            yield Mistake("has no meaning beside on_demand", "A rule says when.", (key,))
