"""Where a scenario came from, kept so that it can be overridden, saved and pointed into."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from simcli.errors import KeyPath, Mistake, ScenarioError

Document = dict[str, Any]
"""A scenario as TOML data: plain dicts, lists, strings, numbers and booleans."""


@dataclass(frozen=True)
class Source:
    document: Document = field(default_factory=dict)
    """With the overrides applied. Never changed in place: scenarios share its parts."""
    folder: Path = Path()
    """What the paths in the document are relative to."""
    stem: str = "scenario"
    file: str = ""
    text: str = ""
    overridden: tuple[KeyPath, ...] = ()

    def error(self, mistakes: Iterable[Mistake]) -> ScenarioError:
        return ScenarioError(
            replace(mistake, file=self.file, key=".".join(map(str, mistake.path)))
            for mistake in mistakes
        )
