"""1,000 live waves among 1,000 obstacles, stepped frame by frame, against real time and
against the last release.
"""

import numpy as np

from benchmarks.harness import Row, Staged, at_least, medians, python
from benchmarks.pairing import paired
from simcli.numerics.draws import Draws
from simcli.records.layout import Kind
from simcli.scenario.loading import load
from simcli.simulation.engine import Engine
from simcli.world.build import build_world

WIDTH, HEIGHT, FPS = 1280, 720, 30
WAVES, LIFETIME, SECONDS = 1000, 2, 4


def scenario(absorb, *, moving=False, **waves):
    """Each source pings again as its last ring ends, so from then on just 1,000 are alive."""
    draw = Draws(0, "sonar benchmark").uniform
    places = np.column_stack((draw(2 * WAVES, 0, WIDTH), draw(2 * WAVES, 0, HEIGHT))).tolist()
    shapes = ({"shape": "circle", "radius": 3}, {"shape": "rect", "size": [8, 4], "angle": 30})
    drift = {"motion": {"offsets": [[1, 30, 10], [2, 0, 0]], "loop": True}} if moving else {}
    pings = (
        {"position": place, "time": n * LIFETIME / WAVES, "interval": LIFETIME, "count": 100}
        for n, place in enumerate(places[:WAVES])
    )
    return {
        "duration": LIFETIME + SECONDS,
        "world": {"size": [WIDTH, HEIGHT]},
        "waves": {"absorb": absorb, "echo": "none", "lifetime": LIFETIME, **waves},
        "ping": list(pings),
        "obstacle": [
            {"position": place, **shapes[n % 2], **drift} for n, place in enumerate(places[WAVES:])
        ],
    }


def step(engine, seconds):
    """The number of hits."""
    hits, start = 0, engine.time
    for frame in range(1, seconds * FPS + 1):
        for batch in engine.advance(start + frame / FPS):
            hits += np.count_nonzero(batch.events["kind"] == Kind.WAVE_HIT)
    return hits


def row(work, document, target):
    world, hits = build_world(load(document)), []

    def filled():
        engine = Engine(world)
        step(engine, LIFETIME)
        return engine

    timed = Staged(filled, lambda engine: hits.append(step(engine, SECONDS)))
    (seconds,) = medians(timed, runs=3, warm_up=False)
    notes = f"{SECONDS} s in {seconds:.2f} s, {hits[0]:,} hits"
    return Row(
        f"1,000 waves, 1,000 obstacles, {work}: against real time", SECONDS / seconds, target, notes
    )


# It runs in the release too, whose own copy of this module has these names.
_TIMED = """
import sys, time
from benchmarks.sonar import LIFETIME, Engine, build_world, load, scenario, step
engine = Engine(build_world(load(scenario("shadow", moving=True) | {"duration": 200})))
step(engine, LIFETIME)
for _ in sys.stdin:
    start = time.process_time()
    step(engine, 1)
    print(time.process_time() - start, engine.digest(), flush=True)
"""


def against_the_release():
    command = python("-c", _TIMED)
    ours, theirs = paired(command, command.in_release())
    work = "1,000 waves with shadows, 1,000 moving obstacles: against release 0.1.0"
    notes = f"{ours * 1e3:.0f} ms against {theirs * 1e3:.0f} ms for a second; the same digest"
    return Row(work, theirs / ours, at_least(4), notes)


def rows():
    yield row("passing through", scenario("none"), at_least(1))
    yield row("shadows", scenario("shadow"), at_least(1))
    yield row("shadows with a tick", scenario("shadow", tick=1 / FPS), at_least(1))
    yield row("all moving, passing through", scenario("none", moving=True), at_least(1))
    yield row("all moving, shadows", scenario("shadow", moving=True), at_least(1))
    yield against_the_release()
