import os

import pytest

from simcli.errors import ScenarioError
from simcli.scenario.loading import load, load_text

EFFORT = int(os.environ.get("SIMCLI_FUZZ", "1"))
"""SIMCLI_FUZZ=100 makes the fuzz tests try 100 times as much."""
BALL = {"position": [100, 100]}
CIRCLE = {"shape": "circle", "position": [400, 300], "radius": 20}


def refusal(scenario, overrides=None):
    """The mistakes in a path, a dict or a TOML text."""
    with pytest.raises(ScenarioError) as caught:
        load_text(scenario) if isinstance(scenario, str) else load(scenario, overrides)
    return caught.value.mistakes


def the_mistake(scenario, overrides=None):
    mistakes = refusal(scenario, overrides)
    assert len(mistakes) == 1, mistakes
    return mistakes[0]
