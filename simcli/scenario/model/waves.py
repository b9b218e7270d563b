"""Sonar: pings, the waves that they start, receivers and scanners."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from simcli.errors import Mistake
from simcli.scenario import limits
from simcli.scenario.model.looks import ReceiverLook, ScannerLook, WaveLook
from simcli.scenario.model.values import (
    ANY_CASE,
    WHOLE,
    Count,
    Fraction,
    Name,
    NonNegative,
    Positive,
    Real,
    Table,
    Text,
    Vector,
    number,
)


class Waves(WaveLook):
    """What all waves share. A wave is a ring that grows and fades."""

    speed: Positive = 200.0
    """How fast a ring's radius grows."""
    lifetime: Positive = 2.0
    """Seconds in which a strength of 1 falls to 0."""
    start_radius: NonNegative = 1.0
    """The radius at which a ping's ring starts."""
    absorb: Annotated[Literal["wave", "shadow", "none"], ANY_CASE] = "wave"
    """What a hit takes away: the whole ring, the directions that the target blocks, or nothing."""
    echo: Annotated[Literal["center", "contact", "none"], ANY_CASE] = "center"
    """Where an echo starts: at a circle's centre with its radius, or at the point first touched."""
    echo_gain: Fraction = 0.7
    """An echo's strength, as a share of the strength that its parent began with."""
    targets: Annotated[Literal["obstacles", "all"], ANY_CASE] = "obstacles"
    """With "all", waves hit bodies too."""
    tick: Positive | None = None
    """Tests for hits only at multiples of this time, as a frame loop would; exact if left out."""


class Ping(Table):
    """Starts a wave, once or again and again."""

    name: Name = ""
    """Its name in the log and in overrides; `ping-<n>` if left out."""
    position: Vector | None = None
    """Where the wave starts."""
    source: Text | None = None
    """Instead of `position`: the name of an object from which it starts, and which it spares."""
    time: NonNegative = 0.0
    """When the first wave starts."""
    interval: Positive | None = None
    """Seconds between waves."""
    count: Count = 1
    """How many waves."""

    def mistakes(self) -> Iterator[Mistake]:
        if self.position is None and self.source is None:
            fix = 'Add position = [x, y], or source = "the name of an object".'
            yield Mistake("is missing", fix, ("position",))
        if self.position is not None and self.source is not None:
            yield Mistake("cannot stand beside position", "Keep one of the two.", ("source",))
        if self.count > 1 and self.interval is None:
            fix = "Add the seconds between pings, such as interval = 1."
            yield Mistake("is missing: a ping that repeats needs it", fix, ("interval",))
        if self.interval is not None and not self.given("count"):
            fix = "Add how many pings there are, such as count = 10."
            yield Mistake("has no meaning without count", fix, ("interval",))


class Receiver(ReceiverLook):
    """A point that logs `heard` when an echo reaches it."""

    name: Name = ""
    """Its name in the log and in overrides; `receiver-<n>` if left out."""
    position: Vector
    """Where it listens."""


class Scanner(ScannerLook):
    """Casts a fan of rays, and logs each one's first hit on an obstacle or a body."""

    name: Name = ""
    """Its name in the log and in overrides; `scanner-<n>` if left out."""
    position: Vector
    """Where the rays start."""
    direction: Real = 0.0
    """The middle of the fan at t = 0: degrees, clockwise from +x."""
    spread: Annotated[float, number(ge=0, le=360)] = 0.0
    """Degrees from the first ray to the last."""
    beams: Annotated[int, Field(strict=True, ge=1, le=limits.BEAMS), WHOLE] = 1
    """How many rays each cast has."""
    range: Positive | None = None
    """How far a ray reaches; without end if left out."""
    interval: Positive = 0.1
    """Seconds between casts; the first is at t = 0."""
    spin: Real = 0.0
    """Degrees a second by which `direction` turns."""
