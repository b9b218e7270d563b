"""The work behind release 0.1.0's own benchmarks, in words that both versions understand.

As a program, it reads names from WORK, one to a line, does that work, and answers with the
processor time. What it imports from `benchmarks` is in the release's copy too.
"""

import gc
import itertools
import resource
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import exact, render, report, sonar, sweep, world
from benchmarks.gases import advanced, gas, solve
from benchmarks.harness import simcli
from benchmarks.output import GAS
from simcli import load
from simcli.simulation.engine import Engine
from simcli.world.build import build_world

_OVERLAYS = {"trails": 0.25, "flashes": True, "vectors": True, "hud": True}
_BACKDROP = [{"shape": "circle", "radius": 10 + n % 300, "opacity": 0.1} for n in range(1000)]
_GIANT = {"position": [2862, 1610], "radius": 600, "mass": 1000, "velocity": [100, 60]}
_SIDE = {"min": 10, "max": 20}
_BOX = {"shape": "rect", "size": [_SIDE, _SIDE], "angle": {"min": 0, "max": 90}}


def _fall(**fill):
    box = {"size": [600, 800], "gravity": [0, 1000], "restitution": 0.3, "friction": 0.3}
    document = {"world": box | {"tick_rate": 240, "sleep": False}, "fill": [fill]}
    return partial(solve, build_world(load(document)), 4)


def _going_on(built, seconds):
    engine = Engine(built)
    return lambda: advanced(engine, engine.time + seconds)


def _waves(absorb, **more):
    engine = Engine(build_world(load(sonar.scenario(absorb, **more) | {"duration": 200})))
    sonar.step(engine, sonar.LIFETIME)
    return partial(sonar.step, engine, 1)


def _file(text):
    (path := Path(_scratch, "scene.toml")).write_text(text)
    return path


def _command(name, scenario, *flags):
    command = simcli(name, scenario, "-o", out := Path(_scratch, "out"), *flags)
    return lambda: (shutil.rmtree(out, ignore_errors=True), command())


def _logging():
    return _command("run", _file(report.GAS), "--format=json")


def _reporting(*flags):
    _logging()()
    return simcli("report", Path(_scratch, "out"), *flags)


def _loading():
    path = _file(sweep._TWO_BALLS)
    return lambda: [load(path) for _ in range(200)]


WORK = {
    "A thin gas of 1,000 discs": lambda: partial(solve, gas(1000), 50),
    "A thin gas of 10,000 discs": lambda: partial(solve, gas(10_000), 5),
    "1,000 discs at packing 0.3": lambda: partial(solve, gas(1000, 0.3), 5),
    "Balls among 100 pegs": lambda: _going_on(exact._pegs(10), 2000),
    "Balls among 10,000 pegs": lambda: _going_on(exact._pegs(100), 20),
    "20,000 discs and a giant": lambda: partial(solve, gas(20_000, ball=[_GIANT]), 2),
    "Placing 10,000 discs at packing 0.4": lambda: world.building(10_000, 0.4),
    "Placing 10,000 discs at packing 0.7": lambda: world.building(10_000, 0.7),
    "Placing 1,000,000 discs": lambda: world.building(1_000_000, 0.4),
    "Starting the solver on 1,000,000 discs": lambda: partial(solve, gas(1_000_000, 0.3), 0),
    "Collisions among 1,000,000 discs": lambda: _going_on(gas(1_000_000, 0.3), 0.02),
    "A heap of 2,000 balls": lambda: _fall(count=2000, radius={"min": 3, "max": 5}),
    "A pile of 500 boxes": lambda: _fall(count=500, **_BOX),
    "Waves that pass through": lambda: _waves("none"),
    "Waves with shadows": lambda: _waves("shadow"),
    "Waves with shadows, among moving obstacles": lambda: _waves("shadow", moving=True),
    "Drawing 1,000 discs": lambda: render.gas()[0],
    "Drawing them over 1,000 sprites": lambda: render.gas(sprite=_BACKDROP)[0],
    "Drawing them with all overlays": lambda: render.gas(render=_OVERLAYS)[0],
    "`balls.toml` to GIF": lambda: _command("run", "scenarios/balls.toml", "--format=gif"),
    "1,000 discs to MP4": lambda: _command("run", _file(GAS), "--format=mp4", "--set=duration=3"),
    "A million events to JSON": _logging,
    "Their report": _reporting,
    "Their report with `--no-replay`": lambda: _reporting("--no-replay"),
    "A sweep of 1,000 two-ball runs": lambda: _command(
        "sweep", _file(sweep._TWO_BALLS), "--seeds=1000", "--jobs=1"
    ),
    "Loading two balls 200 times": _loading,
    "`simcli --help`": lambda: simcli("--help"),
    "`simcli validate`": lambda: simcli("validate", _file(sweep._TWO_BALLS)),
}
"""Each makes its preparations, and returns what is timed."""


def _processor_time():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as _scratch:
        for name, turns in itertools.groupby(sys.stdin):
            work = WORK[name.strip()]()
            gc.collect()
            for _ in turns:
                start = _processor_time()
                work()
                print(_processor_time() - start, flush=True)
