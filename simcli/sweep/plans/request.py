"""What the user asked to sweep, from flags or a plan file, before it meets a scenario."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from simcli.errors import Mistake, ScenarioError
from simcli.scenario.diagnostics.wording import from_system, shown
from simcli.scenario.parse.arguments import parse_settings, parse_vary
from simcli.sweep.plans.plan import MOST_RUNS
from simcli.sweep.plans.sampling import Span
from simcli.text import escaped

_SEEDS = re.compile(r"\s*([0-9]{1,19})\s*(?::\s*([0-9]{1,19})\s*)?")
_SPAN_FIX = "Write KEY=MIN:MAX or KEY=MIN:MAX:log, such as world.restitution=0.5:1."


@dataclass
class PlanRequest:
    settings: dict[str, Any] = field(default_factory=dict)
    vary: dict[str, list[Any]] = field(default_factory=dict)
    together: list[dict[str, list[Any]]] = field(default_factory=list)
    sample: dict[str, Span] = field(default_factory=dict)
    samples: int | None = None
    sample_seed: int = 0
    seeds: range | Literal["each"] | None = None
    first: int | None = None

    def check_size(self) -> None:
        """Refuse a plan with too many runs. Called as it grows, it keeps a vast one unread."""
        lengths = [len(values) for values in self.vary.values()]
        lengths += (max(map(len, group.values()), default=1) for group in self.together)
        seeds = len(self.seeds) if isinstance(self.seeds, range) else 1
        _check_runs(math.prod(lengths) * (self.samples or 1) * seeds)

    def add_flags(
        self,
        *,
        settings: Iterable[str] = (),
        vary: Iterable[str] = (),
        together: Iterable[str] = (),
        sample: Iterable[str] = (),
        samples: int | None = None,
        sample_seed: int | None = None,
        seeds: str | None = None,
        first: int | None = None,
    ) -> None:
        """Flags add to a plan file, and replace what it has for the same key in the same place."""
        self.settings |= parse_settings(settings)
        self.samples = self.samples if samples is None else samples
        self.sample_seed = self.sample_seed if sample_seed is None else sample_seed
        self.seeds = self.seeds if seeds is None else parse_seeds(seeds)
        self.first = first or self.first
        group: dict[str, list[Any]] = {}
        given: set[str] = set()
        for arguments, parse, table in (
            (vary, parse_vary, self.vary),
            (together, parse_vary, group),
            (sample, _parse_sample, self.sample),
        ):
            for argument in arguments:
                key, values = parse(argument)
                if key in given:
                    raise varied_twice(key)
                given.add(key)
                table[key] = values  # type: ignore[assignment]
                self.check_size()
        if group:
            self.together.append(group)


def varied_twice(key: str) -> ScenarioError:
    return ScenarioError(Mistake("is varied twice", "Give all its values once.", key=escaped(key)))


def parse_seeds(text: str) -> range | Literal["each"]:
    """N, for 0 to N − 1, or FIRST:LAST with both included, or "each"."""
    if text.strip().lower() == "each":
        return "each"
    fix = 'Write how many (10, for seeds 0 to 9), FIRST:LAST (10:19), or "each" for one a run.'
    if not (match := _SEEDS.fullmatch(text)):
        raise ScenarioError(Mistake(f"{shown(from_system(text))} is not a number of seeds", fix))
    first, last = (int(match[1]), int(match[2])) if match[2] else (0, int(match[1]) - 1)
    if last < first:
        raise ScenarioError(Mistake(f"{shown(text)} gives no seeds", fix))
    _check_runs(last - first + 1)
    return range(first, last + 1)


def checked_span(low: Any, high: Any, *, log: bool) -> Span:
    for end in (low, high):
        if type(end) not in (int, float) or not abs(end) < 1e300:
            raise ScenarioError(f"{shown(end)} is not a usable number")
    if low > high:
        raise ScenarioError(f"its min, {low:g}, is above its max, {high:g}")
    if log and low <= 0:
        raise ScenarioError("a logarithmic range must lie above 0")
    return Span(float(low), float(high), log)


def _parse_sample(argument: str) -> tuple[str, Span]:
    key, _, text = (part.strip() for part in from_system(argument).partition("="))
    parts = [part.strip() for part in text.split(":")]
    log = parts[-1].lower() == "log"
    try:
        low, high = map(float, parts[:-1] if log else parts)
        return key, checked_span(low, high, log=log)
    except ValueError as error:
        problem = (
            str(error) if isinstance(error, ScenarioError) else f"{shown(text)} is not a range"
        )
        raise ScenarioError(Mistake(problem, _SPAN_FIX, key=escaped(key))) from None


def _check_runs(runs: int) -> None:
    if runs > MOST_RUNS:
        problem = f"the plan has at least {shown(runs)} runs: the limit is {MOST_RUNS:,}"
        raise ScenarioError(Mistake(problem, "Use fewer values or seeds, or sample the ranges."))
