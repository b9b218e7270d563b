"""A solver and the sonar as one stream."""

import pytest

from simcli.errors import SimulationError
from simcli.records.layout import Kind
from simcli.simulation.sonar.sonar import BATCH_EVENTS
from tests.exact.running import engine_of, rows_until


@pytest.mark.parametrize("motion", [False, True])
@pytest.mark.parametrize("solver", ["exact", "contact"])
@pytest.mark.parametrize("time", [0, 0.5])
def test_at_one_instant_the_solver_comes_before_the_sonar(time, solver, motion):
    document = {
        "world": {"solver": solver},
        "emitter": [{"position": [100, 100], "count": 1, "start": time}],
        "ping": [{"position": [300, 300], "time": time}],
    }
    assert rows_until(engine_of(document, motion=motion), 1).kind.tolist() == [
        Kind.SPAWN,
        Kind.PING,
    ]


@pytest.mark.parametrize("solver", ["exact", "contact"])
def test_the_first_ray_sees_a_ball_that_is_emitted_at_the_start(solver):
    document = {
        "world": {"solver": solver},
        "emitter": [{"position": [100, 100], "count": 1}],
        "scanner": [{"position": [10, 100]}],
    }
    spawn, hit = rows_until(engine_of(document), 0)
    assert (spawn.kind, hit.kind, hit.distance) == (Kind.SPAWN, Kind.RAY_HIT, 80)


def test_the_digest_of_a_failed_run_does_not_depend_on_its_pauses():
    document = {
        "world": {"max_events": 5, "restitution": 0.9},
        "ball": [{"position": [100, 100], "velocity": [900, 700]}],
    }
    digests = set()
    for pauses in ([10], range(11)):
        engine = engine_of(document)
        with pytest.raises(SimulationError, match="max_events"):
            for until in pauses:
                rows_until(engine, until)
        digests.add(engine.digest())
    assert len(digests) == 1


def test_the_solver_comes_first_where_the_sonar_fills_a_batch_within_an_instant():
    document = {
        "emitter": [{"position": [100, 100], "count": 1, "start": 0.5}],
        "obstacle": [{"shape": "ring", "position": [400, 300], "radius": 50}],
        "scanner": [{"position": [400, 300], "beams": 900, "spread": 360, "interval": 0.5}] * 20,
    }
    events = rows_until(engine_of(document), 0.7)
    at_once = events[events.t == 0.5]
    assert len(at_once) > BATCH_EVENTS
    assert at_once.kind[0] == Kind.SPAWN


@pytest.mark.parametrize("solver", ["exact", "contact"])
def test_an_emitter_keeps_the_same_round_times_as_a_ping(solver):
    emitter = {"name": "gun", "position": [100, 100], "velocity": [300, 0]}
    document = {
        "world": {"solver": solver},
        "emitter": [emitter | {"count": 4, "interval": 0.1}],
        "ping": [{"source": "gun.3", "time": 0.3}],
    }
    events = rows_until(engine_of(document), 0.3)
    assert events.t.tolist() == [0, 0.1, 0.2, 0.3, 0.3]
