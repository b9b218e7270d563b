"""A group with `choose` as several plain tables: one for each combination that a member draws."""

from typing import NamedTuple

import numpy as np

from simcli.errors import KeyPath, Mistake, ScenarioError
from simcli.geometry.nearby import Indices
from simcli.numerics.draws import Draws
from simcli.scenario import limits
from simcli.scenario.model import Ball, Body, BodyGroup
from simcli.scenario.model.choices import Choice

Declaration = Ball | Body | BodyGroup


class Variants(NamedTuple):
    tables: list[Declaration]
    """None of them holds a Choice."""
    which: Indices | None
    """Each member's place in `tables`; None if there is only one."""


def variants_of(declared: Declaration, seed: int, path: KeyPath, numbers: range) -> Variants:
    """Of the members with these numbers. Each picks by the seed, the name, the key and itself."""
    choices = {key: v.choose for key, v in vars(declared).items() if isinstance(v, Choice)}
    if not choices or isinstance(declared, Ball | Body):
        return Variants([declared], None)

    count, picks = max(1, len(numbers)), {}
    which, firsts = np.zeros(count, np.intp), np.zeros(1, np.intp)
    for key, options in choices.items():
        draws = Draws(seed, declared.name, f"{key}.choose").after(numbers.start)
        picks[key] = draws.uniform(count, 0, len(options)).astype(np.int16)
        combinations = which * len(options) + picks[key]
        _, firsts, which = np.unique(combinations, return_index=True, return_inverse=True)
        if len(firsts) > limits.VARIANTS:
            problem = f"makes too many different members: the limit is {limits.VARIANTS:,}"
            fix = "Choose among fewer values, or use ranges for the numbers."
            raise ScenarioError(Mistake(problem, fix, (*path, key)))
    tables: list[Declaration] = [
        declared.having({key: options[picks[key][first]] for key, options in choices.items()})
        for first in firsts.tolist()
    ]
    return Variants(tables, which if len(tables) > 1 else None)
