"""Looking changes nothing, and neither does compiling."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

import simcli
from tests.contact.scenes import box, falling, mixture

DRUM = {
    "duration": 0.6,
    "world": falling(size=[120, 120], restitution=0.3, tick_rate=120),
    "obstacle": [{"shape": "ring", "position": [60, 60], "radius": 55, "spin": 90}],
    "sensor": [box(60, 90, 60, 10)],
    "fill": mixture(2, region=[25, 35, 95, 100], speed=80),
}


def python(script, **env):
    command = [sys.executable, "-c", f"import json, sys, simcli\n{script}"]
    done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True, check=True)
    return done.stdout.strip()


@pytest.fixture(scope="module")
def digest():
    summary = simcli.run(DRUM, formats=[])
    assert summary.metrics["collisions"] > 15
    return summary.digest


@pytest.mark.parametrize(
    "look",
    [{"render.fps": 7}, {"render.fps": 120}, {"render.fps": 331, "render.trails": True}],
)
def test_frames_change_no_bit(look, digest, tmp_path):
    scenario = simcli.load(DRUM, overrides=look)
    assert simcli.run(scenario, tmp_path, formats=["npz", "gif"]).digest == digest


def test_pauses_change_no_bit(digest):
    sim = simcli.Simulation(DRUM)
    for time in np.sort(np.random.default_rng(0).uniform(0, 0.6, 300)):
        sim.advance(time)
        sim.snapshot()
    sim.advance(0.6)
    assert sim.digest() == digest


def test_plain_python_gives_the_same_bits(digest):
    script = f"print(simcli.run(json.loads({json.dumps(DRUM)!r}), formats=[]).digest)"
    assert python(script, NUMBA_DISABLE_JIT="1") == digest


def test_a_scenario_for_the_exact_solver_does_not_load_this_one():
    script = (
        "simcli.run({'ball': [{'position': [50, 50]}]}, formats=[])\n"
        "print([name for name in sys.modules if name.startswith('simcli.simulation.contact')])"
    )
    assert python(script, NUMBA_DISABLE_JIT="1") == "[]"
