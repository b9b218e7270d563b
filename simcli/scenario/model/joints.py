"""Joints between bodies, and chains of balls."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from simcli.errors import Mistake
from simcli.scenario.model.bodies import BodyGroup
from simcli.scenario.model.looks import Layered, LineWidth
from simcli.scenario.model.shapes import ShapeKeys, shape_mistakes
from simcli.scenario.model.values import (
    ANY_CASE,
    Flag,
    Name,
    NonNegative,
    Paint,
    Positive,
    PositiveCount,
    Real,
    Table,
    Text,
    Vector,
    either,
)

if TYPE_CHECKING:
    End = str | tuple[float, float]
else:
    End = either(array=Vector, other=Text)

_SPAN = ("anchor_a", "anchor_b", "length")
_TYPE_KEYS: ShapeKeys = {
    "rod": ((), _SPAN),
    "rope": ((), _SPAN),
    "spring": (("stiffness",), (*_SPAN, "damping")),
    "pin": ((), ("position", "limits", "motor")),
    "slider": (("direction",), ("limits", "motor")),
    "weld": ((), ()),
}


class Motor(Table):
    """Drives a pin or a slider towards a speed."""

    speed: Real
    """Of `a` against `b`: degrees a second, clockwise, or units a second along the rail."""
    max_force: NonNegative
    """The most torque, or force, that it gives. With a speed of 0 it is a brake."""


class Joint(Layered):
    """Holds a body to another, to an obstacle or to the world. It needs the contact solver."""

    name: Name = ""
    """Its name in the log, in rules and in overrides; `joint-<n>` if left out."""
    type: Annotated[Literal["rod", "rope", "spring", "pin", "slider", "weld"], ANY_CASE]
    """A rod keeps a distance, and a rope a greatest one. A pin is a hinge. A slider runs on a rail
    without turning."""
    a: Text
    """The name of a body that is there at the start."""
    b: End | None = None
    """The name of a body or an obstacle, or a point; the world if left out."""
    anchor_a: Vector | None = None
    """Where a rod, a rope or a spring holds `a`, in the world at the start; its centre if left
    out."""
    anchor_b: Vector | None = None
    """Likewise for `b`."""
    position: Vector | None = None
    """A pin's place. If left out it is `b`, should that be a point, or else the centre of `a`."""
    length: NonNegative | None = None
    """Of a rod or a rope, or a spring's at rest; the distance at the start if left out."""
    stiffness: NonNegative | None = None
    """A spring's force for each unit of stretch."""
    damping: NonNegative = 0.0
    """A spring's force for each unit of stretching speed."""
    direction: Real | None = None
    """Of a slider's rail: degrees, clockwise from +x. The rail turns with `b`."""
    limits: Vector | None = None
    """[least, most] of a pin's angle in degrees, or of a slider's travel, from the start."""
    motor: Motor | None = None
    """Drives a pin or a slider."""
    break_force: Positive | None = None
    """Past this force the joint goes, and logs `break`."""
    collide: Flag | None = None
    """Whether `a` and `b` collide. If left out, those of a rod, a rope or a spring do."""
    color: Paint | None = None
    """Its colour."""
    stroke_width: LineWidth | None = None
    """The width of its line, in pixels."""
    visible: Flag = True
    """Whether it is drawn."""

    @property
    def spans(self) -> bool:
        """Whether it reaches from one anchor to another."""
        return self.type in ("rod", "rope", "spring")

    @property
    def collides(self) -> bool:
        return self.spans if self.collide is None else self.collide

    def mistakes(self) -> Iterator[Mistake]:
        yield from shape_mistakes(self, self.type, _TYPE_KEYS)
        if self.a == self.b:
            yield Mistake("is the same as a", "A joint needs two ends.", ("b",))
        if self.spans and not self.given("b") and not self.given("anchor_b"):
            fix = "Name a body or an obstacle, or give a point such as [400, 100]."
            yield Mistake(f"is missing: a {self.type} needs another end", fix, ("b",))
        if self.spans and isinstance(self.b, tuple) and self.given("anchor_b"):
            yield Mistake("has no meaning when b is a point", "Keep one of the two.", ("anchor_b",))
        if self.limits is not None and not self.limits[0] <= 0 <= self.limits[1]:
            fix = "They count from the start, so write [least, most] with 0 between them."
            yield Mistake("do not hold the joint as it starts", fix, ("limits",))


class Chain(BodyGroup):
    """Balls in a row, joined by rods named `<name>-link.<n>`. It needs the contact solver."""

    count: PositiveCount
    """How many balls. There is one more rod."""
    a: End
    """One end: a point, or the name of a `[[ball]]`, a `[[body]]` or an earlier chain's ball."""
    b: End
    """The other end."""
    length: Positive | None = None
    """Of all the rods together; the distance between the ends if left out. A longer chain hangs."""
    break_force: Positive | None = None
    """Past this force a rod goes, and logs `break`."""

    @property
    def links(self) -> str:
        """The name of the group of its rods."""
        return f"{self.name}-link"

    def mistakes(self) -> Iterator[Mistake]:
        if self.given("shape"):
            yield Mistake("a chain is made of balls", "Pin bodies to each other.", ("shape",))
        else:
            yield from super().mistakes()
