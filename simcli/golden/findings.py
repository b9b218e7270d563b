"""What a comparison found, in a form that the terminal, the page and JUnit all show."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from simcli.golden.comparing.images import PixelDifference
from simcli.golden.places import Case
from simcli.scenario.diagnostics.wording import listed
from simcli.text import counted

_MOST_ROWS = 20
_LONGEST_VALUE = 120
_BETWEEN_NUMBERS = re.compile(r"(, |\])")


class Verdict(Enum):
    PASSED = "passed"
    FAILED = "failed"
    INVALID = "invalid"
    RECORDED = "recorded"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


class Mismatch(NamedTuple):
    label: str
    expected: str
    actual: str

    def abridged(self) -> "Mismatch":
        """With long sides cut down to the stretch in which they first differ."""
        if max(len(self.expected), len(self.actual)) <= _LONGEST_VALUE:
            return self
        start = max(0, _common_length(self.expected, self.actual) - _LONGEST_VALUE // 4)
        end = start + _LONGEST_VALUE
        sides = self.expected, self.actual
        cut = ("..." * (start > 0) + side[start:end] + "..." * (len(side) > end) for side in sides)
        return Mismatch(self.label, *cut)

    def marked(self) -> list[list[tuple[str, str]]]:
        """Each side in parts: what a number has in common with the other side's, then the rest."""
        sides = [_BETWEEN_NUMBERS.split(side) for side in (self.expected, self.actual)]
        if len(sides[0]) != len(sides[1]):
            sides = [[self.expected], [self.actual]]
        shared = [_common_length(*pair) for pair in zip(*sides, strict=True)]
        return [[(p[:n], p[n:]) for p, n in zip(side, shared, strict=True)] for side in sides]


@dataclass
class Finding:
    """A sentence, and the values that it speaks of."""

    text: str
    pairs: list[Mismatch] = field(default_factory=list)

    def __post_init__(self) -> None:
        if len(self.pairs) > _MOST_ROWS:
            self.text += f" The first {_MOST_ROWS} of {len(self.pairs):,}:"
            del self.pairs[_MOST_ROWS:]

    def lines(self) -> Iterator[str]:
        yield from self.text.split("\n")
        for label, expected, actual in self.pairs:
            yield f"  {label}: {expected}" + ("" if actual == expected else f" -> {actual}")


@dataclass
class Picture:
    """A frame that differs, as PNG. Only what is known of the baseline's version is there."""

    index: int
    time: float
    key: bool
    actual: bytes
    expected: bytes | None = None
    difference: bytes | None = None
    pixels: PixelDifference | None = None
    objects: list[str] = field(default_factory=list)
    """What stands where the pixels differ, the most affected first."""

    @property
    def title(self) -> str:
        return f"{'Key frame' if self.key else 'Frame'} {self.index} (t = {self.time:.6g} s)"

    @property
    def description(self) -> str:
        if self.pixels is None:
            return ""
        left, top, right, bottom = self.pixels.box
        text = f"{counted(self.pixels.changed, 'pixel')} changed"
        text += f" by up to {self.pixels.largest} of 255"
        if self.pixels.beyond != self.pixels.changed:
            text += f" ({self.pixels.beyond:,} past the tolerance)"
        first, last = f"({left}, {top})", f"({right}, {bottom})"
        text += f", at {first}" if first == last else f", between {first} and {last}"
        return f"{text}, on {listed(self.objects, 'and')}." if self.objects else f"{text}."


@dataclass
class Judgement:
    case: Case
    verdict: Verdict
    headline: str = ""
    """What changed or, for a pass, what was not checked."""
    findings: list[Finding] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    remedy: str = ""
    """The command that accepts the change."""
    seconds: float = 0.0

    @property
    def ok(self) -> bool:
        return self.verdict not in (Verdict.FAILED, Verdict.INVALID)

    @property
    def title(self) -> str:
        return f"{self.case}: {self.headline}" if self.headline else str(self.case)

    def details(self) -> list[str]:
        lines = [line for finding in self.findings for line in finding.lines()]
        measured = [picture for picture in self.pictures if picture.pixels][:_MOST_ROWS]
        lines += [f"{picture.title}: {picture.description}" for picture in measured]
        return [*lines, f"If the change is meant: {self.remedy}"] if self.remedy else lines


def in_full(value: object) -> str:
    """A value with all of its digits, so that two which differ never look alike."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(in_full, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {in_full(part)}" for key, part in value.items()) + "}"
    if isinstance(value, bool):
        return str(value).lower()
    return "(none)" if value is None else str(value)


def _common_length(one: str, other: str) -> int:
    unlike = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(unlike, min(len(one), len(other)))


def changed_pairs(expected: Mapping[str, object], actual: Mapping[str, object]) -> list[Mismatch]:
    rows = (
        Mismatch(key, in_full(expected.get(key)), in_full(actual.get(key)))
        for key in {**expected, **actual}
    )
    return [row for row in rows if row.expected != row.actual]
