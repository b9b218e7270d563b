"""A solver and the sonar as one stream."""

import pytest

from simcli.records.layout import Kind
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
