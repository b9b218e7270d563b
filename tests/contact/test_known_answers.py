"""The exact solver's cases, run with the contact solver."""

import pytest

import simcli
from tests.cases.checker import cases, check_outputs

SAG = {"ramp": 3e-4, "settle": 3e-4}
"""What lies on a surface sinks into it. Every other case keeps the exact solver's tolerance."""

CASES = [
    pytest.param(path, want, id=f"{group}/{path.stem}")
    for group in ("core", "shapes", "sonar")
    for path, want in cases(group)
    if want.get("status") != 2
]


@pytest.mark.parametrize(("path", "want"), CASES)
def test_known_answer(path, want, tmp_path):
    scenario = simcli.load(path, overrides={"world.solver": "contact"})
    if "status" in want:
        with pytest.raises(simcli.SimulationError, match=want["says"][0]):
            simcli.run(scenario, tmp_path, formats=["json"])
        return
    assert simcli.run(scenario, tmp_path, formats=["json"]).solver == "contact"
    check_outputs(tmp_path, want, SAG.get(path.stem))
