"""How things look. A colour that is None is the renderer's to choose."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from simcli.errors import Mistake
from simcli.scenario.colors import Color
from simcli.scenario.model.values import (
    ANY_CASE,
    ONE_OR_MORE,
    Asset,
    Integer,
    Name,
    NonNegative,
    Paint,
    Points,
    Positive,
    PositiveCount,
    Real,
    Refusal,
    Size,
    Table,
    Text,
    Vector,
)


def _visibility(value: Any) -> Any:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and value.lower() == "on_hit":
        return "on_hit"
    raise Refusal('must be true, false or "on_hit"')


class Layered(Table):
    layer: Integer = 0
    """Higher layers are drawn on top."""


class Stroked(Layered):
    stroke: Paint | None = None
    """The colour of the outline."""
    stroke_width: NonNegative | None = None
    """The width of the outline, in pixels."""


class Look(Stroked):
    color: Paint | None = None
    """Its colour."""


class BodyLook(Look):
    image: Asset | None = None
    """An image file to wear."""


class GroupLook(Stroked):
    color: Annotated[tuple[Paint, ...], Field(min_length=1), ONE_OR_MORE] | None = None
    """A colour, or a list of colours that the members take in turn."""
    image: Asset | None = None
    """An image file for each member to wear."""


class ObstacleLook(Look):
    visible: Annotated[Literal[True, False, "on_hit"], BeforeValidator(_visibility)] = True
    """With "on_hit", only what a wave or a ray has touched shows, and then fades."""


class SensorLook(Look):
    pass


class ReceiverLook(Look):
    pass


class ScannerLook(Look):
    pass


class WaveLook(Layered):
    color: Paint = Color(255, 255, 255)
    """The colour of the rings."""
    stroke_width: NonNegative | None = None
    """The width of the rings, in pixels."""


class Render(Table):
    """The frames. Nothing here changes the physics."""

    fps: Positive = 30.0
    """Frames for each second of video."""
    scale: Positive | None = None
    """Pixels for each unit of length: 1, except that a world whose longer side is under 100 or
    over 4,096 is fitted to 800 pixels."""
    width: PositiveCount | None = None
    """The picture's width in pixels, instead of `scale`."""
    start: NonNegative = 0.0
    """The time that the first frame shows."""
    speed: Positive = 1.0
    """Simulated seconds for each second of video."""
    background: Paint | None = None
    """The colour behind everything."""
    border: Paint | None = None
    """The colour of the walls."""

    def mistakes(self) -> Iterator[Mistake]:
        if self.scale is not None and self.width is not None:
            yield Mistake("cannot stand beside scale", "Keep one of the two.", ("width",))


class Sprite(Look):
    """A shape, an image or a text that collides with nothing."""

    name: Name = ""
    """Its name; `sprite-<n>` if left out."""
    shape: Annotated[Literal["circle", "rect", "polygon", "segment", "ring"], ANY_CASE] | None = (
        None
    )
    """The shape to draw."""
    image: Asset | None = None
    """The image file to draw."""
    text: Text | None = None
    """The text to draw."""
    position: Vector | None = None
    """Its centre."""
    radius: Positive | None = None
    """Of a circle or a ring."""
    size: Size | None = None
    """Width and height."""
    points: Points | None = None
    """Of a polygon or a segment."""
    angle: Real = 0.0
    """Degrees, clockwise."""
