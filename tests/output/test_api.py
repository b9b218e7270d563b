import gc
import subprocess
import sys

import numpy as np
import pytest

import simcli
from simcli.simulation.engine import Engine
from tests.output.support import BACKGROUND, RED, gas, two_balls


def records(*batches):
    return [event.as_dict() for events in batches for event in events]


def test_every_public_name_resolves_and_no_other():
    assert all(getattr(simcli, name) for name in simcli.__all__)
    assert dir(simcli) == sorted(simcli.__all__)
    with pytest.raises(AttributeError):
        simcli.Engine  # noqa: B018


@pytest.mark.slow
def test_nothing_is_loaded_before_it_is_needed(tmp_path):
    program = """
import sys, simcli
def loaded(*names): return [name for name in names if name in sys.modules]
assert not loaded("numpy", "pydantic", "typer")
import simcli.cli.main
assert not loaded("numpy", "pydantic", "numba", "av", "PIL", "rich.console")
simcli.run({"ball": [{"position": [50, 50], "velocity": [90, 0]}]}, "out", ["json", "npz"])
assert not loaded("av", "imageio", "PIL.Image", "simcli.render.renderer")
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


def test_a_run_with_no_folder_writes_nothing_and_still_calls_back(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    calls = []
    summary = simcli.run(
        two_balls({"render.fps": 4}), on_events=calls.append, on_frame=calls.append
    )
    assert not list(tmp_path.iterdir()) and summary.files == []
    first, _, events, at_impact, last = calls
    assert (first.index, first.time, last.index, last.time) == (0, 0, 3, 0.75)
    assert list(events.t) == [0.5]
    assert at_impact.snapshot.velocity.tolist() == [[0, 0], [100, 0]]
    assert (last.image.mode, last.image.getpixel((80, 50))) == ("RGB", RED)


def test_looking_never_changes_the_digest(tmp_path):
    plain = simcli.run(gas(50)).digest
    for fps, formats in ((20, "gif"), (30, "npz,csv"), (60, "masks")):
        scenario = gas(50, render__fps=fps, render__scale=0.25, render__trails=0.1)
        assert simcli.run(scenario, tmp_path, formats).digest == plain


@pytest.mark.parametrize(
    ("formats", "words"), [(["mp3"], 'Did you mean "mp4"'), ("none,gif", "beside others")]
)
def test_bad_formats_are_refused(tmp_path, formats, words):
    with pytest.raises(simcli.ScenarioError, match=words):
        simcli.run(two_balls(), tmp_path, formats)


@pytest.mark.parametrize("solver", ["exact", "contact"])
def test_pausing_and_looking_change_nothing(solver):
    scenario = gas(40, world__solver=solver, world__gravity=[0, 90])
    whole = []
    summary = simcli.run(scenario, on_events=whole.append)
    sim, pieces = simcli.Simulation(scenario), []
    on_events = whole[0].t[:3]
    for time in sorted([0, 0, *np.random.default_rng(0).random(20), *on_events, 1]):
        pieces.append(sim.advance(time))
        sim.snapshot().position[:] = 0
        sim.draw()
    assert records(*pieces) == records(*whole) != []
    assert (sim.digest(), sim.metrics()) == (summary.digest, summary.metrics)


def test_draw_gives_the_frame_that_a_run_does():
    scenario, frames = two_balls({"render.fps": 4, "render.trails": 0.5}), []
    simcli.run(scenario, on_frame=frames.append)
    sim = simcli.Simulation(scenario)
    assert sim.draw().tobytes() == frames[0].image.tobytes()
    sim.advance(0.75)
    assert sim.draw().tobytes() == frames[3].image.tobytes()


@pytest.mark.parametrize("solver", ["exact", "contact"])
def test_steering(solver):
    sim = simcli.Simulation(two_balls({"world.solver": solver}))
    sim.advance(0.25)
    sim.remove("target")
    name = sim.add_ball(np.array([120, 50]), radius=5, mass=3, color="#010203")
    sim.set_velocity("cue", (180, 0))
    state = sim.snapshot()
    assert state.names == ["cue", name] and state.mass.tolist() == [1, 3]
    assert state.velocity.tolist() == [[180, 0], [0, 0]]
    image = sim.draw()
    assert (image.getpixel((120, 50)), image.getpixel((105, 50))) == ((1, 2, 3), BACKGROUND)

    events = sim.advance(0.6)
    assert [(event.kind, event.a, event.b) for event in events] == [
        ("remove", "target", None),
        ("spawn", name, None),
        ("collision", "cue", name),
    ]
    assert events.t == pytest.approx([0.25, 0.25, 0.5], abs=1e-9 if solver == "exact" else 0.005)
    assert sim.snapshot().velocity == pytest.approx(np.array([[-90, 0], [90, 0]]), abs=1e-6)
    sim.set_velocity(name, [0, 1])
    assert sim.snapshot().velocity[1].tolist() == [0, 1]
    sim.remove(name)
    assert sim.snapshot().names == ["cue"]


def test_a_ping_reaches_the_stone():
    sim = simcli.Simulation(two_balls())
    sim.advance(0.25)
    sim.ping((133, 16))
    events = sim.advance(0.8)
    hit = events[events.kind == "wave_hit"][0]
    assert (events[0].kind, events[0].t) == ("ping", 0.25)
    assert (hit.b, hit.t) == ("stone", pytest.approx(0.25 + (113 - 12 - 1) / 200))


@pytest.mark.parametrize("solver", ["exact", "contact"])
def test_a_simulation_can_go_on_past_its_duration(solver):
    sim = simcli.Simulation(two_balls({"duration": 0.1, "world.solver": solver}))
    assert list(sim.advance(1.5).b) == ["target", "wall.right"]
    assert sim.time == 1.5


@pytest.mark.parametrize(
    ("misuse", "words"),
    [
        (lambda sim: sim.advance(0.1), "cannot go back"),
        (lambda sim: sim.advance(float("nan")), "finite"),
        (lambda sim: sim.advance(10**400), "finite"),
        (lambda sim: sim.advance("1"), "numbers"),
        (lambda sim: sim.set_velocity("cu", (1, 0)), 'Did you mean "cue"'),
        (lambda sim: sim.set_velocity("jet", (1, 0)), '"jet.0" to "jet.1"'),
        (lambda sim: sim.set_velocity("jet.1", (1, 0)), "not there"),
        (lambda sim: sim.set_velocity("stone", (1, 0)), "not a body"),
        (lambda sim: sim.set_velocity(0, (1, 0)), "string"),
        (lambda sim: sim.set_velocity("cue", (1, float("inf"))), "finite"),
        (lambda sim: sim.set_velocity("cue", (1, True)), "numbers"),
        (lambda sim: sim.set_velocity("cue", 5), "two numbers"),
        (lambda sim: sim.remove("wall.left"), "not a body"),
        (lambda sim: sim.ping((1, 2, 3)), "two numbers"),
        (lambda sim: sim.add_ball((55, 50)), 'overlaps "cue"'),
        (lambda sim: sim.add_ball((-50, 50)), "wall"),
        (lambda sim: sim.add_ball((160, 20), name="cue"), "taken"),
        (lambda sim: sim.add_ball((160, 20), radius=-1), "radius"),
        (lambda sim: sim.add_ball((160, 20), raduis=1), "radius"),
        (lambda sim: sim.add_ball((160, 20), image="missing.png"), "missing.png"),
    ],
)
def test_misuse_is_explained_and_changes_nothing(misuse, words):
    jet = {"name": "jet", "position": [180, 80], "count": 2, "start": 0.9, "interval": 1}
    scenario = two_balls({"emitter": [jet]})
    sim = simcli.Simulation(scenario)
    sim.advance(0.25)
    with pytest.raises(simcli.ScenarioError, match=words):
        misuse(sim)
    sim.advance(1)
    assert sim.digest() == simcli.run(scenario).digest


def test_a_body_cannot_be_removed_twice():
    sim = simcli.Simulation(two_balls())
    sim.remove("cue")
    with pytest.raises(simcli.ScenarioError, match="not there"):
        sim.remove("cue")


def test_a_failed_simulation_stays_failed():
    sim = simcli.Simulation(gas(world__max_events=10))
    for _ in range(2):
        with pytest.raises(simcli.SimulationError, match="max_events"):
            sim.advance(1)


def test_the_events_before_a_failure_can_still_be_had():
    ball = {"position": [400, 300], "velocity": [780, 0]}
    sim = simcli.Simulation({"world": {"max_events": 3}, "ball": [ball]})
    with pytest.raises(simcli.SimulationError):
        sim.advance(10)
    assert sim.advance(sim.time).t == pytest.approx([0.5, 1.5, 2.5])
    with pytest.raises(simcli.SimulationError):
        sim.advance(10)


@pytest.mark.parametrize("formats", [[], ["json", "gif"]])
@pytest.mark.parametrize("solver", ["exact", "contact"])
def test_a_finished_run_frees_its_tables_without_the_garbage_collector(solver, formats, tmp_path):
    def engines():
        return sum(type(each) is Engine for each in gc.get_objects())

    scenario = {"duration": 0.1, "world": {"solver": solver}, "fill": [{"count": 3}]}
    simcli.run(scenario, tmp_path, formats)  # A compile leaves garbage of its own.
    gc.collect()
    gc.disable()
    try:
        before, during = engines(), []
        simcli.run(scenario, tmp_path, formats, on_frame=lambda _: during.append(engines()))
        assert (during[0], engines()) == (before + 1, before)
    finally:
        gc.enable()
