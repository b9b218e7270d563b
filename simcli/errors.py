"""The two ways in which simcli refuses or fails."""

from collections.abc import Iterable
from dataclasses import dataclass

KeyPath = tuple[str | int, ...]
"""A place in a scenario, such as ("ball", 2, "radius")."""


@dataclass(frozen=True)
class Mistake:
    """One thing wrong with the input, and how to mend it."""

    problem: str
    fix: str = ""
    path: KeyPath = ()
    key: str = ""
    """The path as users write it, such as "ball.cue.radius"."""
    file: str = ""
    line: int | None = None

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.file and self.line else self.file
        head = ": ".join(part for part in (place, self.key, self.problem) if part)
        return f"{head}\n  {self.fix}" if self.fix else head


class ScenarioError(ValueError):
    """Bad input. `mistakes` lists all that were found."""

    def __init__(self, mistakes: str | Mistake | Iterable[Mistake]) -> None:
        if isinstance(mistakes, str):
            mistakes = Mistake(mistakes)
        self.mistakes = (mistakes,) if isinstance(mistakes, Mistake) else tuple(mistakes)
        super().__init__(self.mistakes)

    def __str__(self) -> str:
        return "\n".join(map(str, self.mistakes))


class SimulationError(RuntimeError):
    """A run that began and could not finish."""
