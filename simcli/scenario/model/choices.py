"""Values that each member of a group picks from a list."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import TypeVar, cast

from simcli.scenario import limits
from simcli.scenario.model.values import Refusal, Table

T = TypeVar("T")


class Choice(Table):
    """Stands in a group's table for a value of the key's own type."""

    choose: tuple[object, ...]


def options(value: T) -> tuple[T, ...]:
    """All that a key of a group may be for a member."""
    return cast("tuple[T, ...]", value.choose) if isinstance(value, Choice) else (value,)


def written_options(value: object) -> Sequence[object] | None:
    """The list in `{ choose = [...] }`, or None if the value is not that."""
    listed = value.get("choose") if isinstance(value, dict) and len(value) == 1 else None
    return listed if isinstance(listed, list) and 0 < len(listed) <= limits.CHOICES else None


def checked_choice(value: object, check: Callable[[object], object]) -> object:
    """A value as written, with each of its options put through the key's own check."""
    if not _has_choice(value):
        return check(value)
    return Choice.model_construct(choose=tuple(map(check, _spelt_out(value))))


def _has_choice(value: object) -> bool:
    if isinstance(value, list):
        return any(map(_has_choice, value))
    return isinstance(value, dict) and "choose" in value


def _spelt_out(value: object) -> Sequence[object]:
    """A list with choices among its items is a choice among all the lists that they can make."""
    if isinstance(value, list):
        items = [_spelt_out(item) for item in value]
        if math.prod(map(len, items)) > limits.CHOICES:
            problem = f"has too many combinations to choose from: the limit is {limits.CHOICES:,}"
            raise Refusal(problem, "Use ranges, as in { min = 2, max = 5 }.")
        return [list(combination) for combination in itertools.product(*items)]
    if not _has_choice(value):
        return [value]
    listed = written_options(value)
    if listed is None:
        problem = f"needs a list of 1 to {limits.CHOICES:,} values to choose from, and no other key"
        raise Refusal(problem, 'Write it like { choose = [2, 5] } or { choose = ["red", "tan"] }.')
    if any(map(_has_choice, listed)):
        raise Refusal("has a choice within a choice", "List every option in one.")
    return listed
