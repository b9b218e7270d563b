"""A large scene goes through a tick's passes strip by strip, with the bits of whole passes."""

import copy

import numpy as np
import pytest

from simcli.jit.lanes import LANES
from simcli.simulation.contact import passes
from simcli.simulation.contact.broadphase.layout import ContactState
from simcli.simulation.contact.broadphase.pairs import most_links, pairs_of
from simcli.simulation.contact.dynamics.solver_bodies import enlist_held
from tests.contact.scenes import falling, mixture, simulation


def space_of(sim):
    return sim._engine.mechanics.solver._space


@pytest.fixture(scope="module", params=[[4000, 150], [150, 4000]], ids=["wide", "tall"])
def landing(request):
    """Thousands of bodies, of which some hundreds have just begun to press on each other."""
    size = request.param
    gravity = [0, 1000] if size[0] > size[1] else [1000, 0]
    world = falling(size=size, gravity=gravity, tick_rate=240, rolling_resistance=0.01)
    fills = [{"count": 4000, "radius": 1.5}, *mixture(20)]
    sim = simulation(world, fill=fills)
    sim.advance(70.99 / 240)
    return sim


def after(sim, order, unsettled, lag=None):
    """The passes of one more tick, in plain Python."""
    space = space_of(copy.deepcopy(sim))
    run = space.run[0]
    run.unsettled, run.lag = unsettled, run.lag if lag is None else lag
    enlist_held(space)
    order(space)
    moved = space.bodies[run.first_free_body : run.bodies], space.sweeps, space.constraint_points
    return [table.tobytes() for table in moved], bool(run.unsettled)


@pytest.mark.parametrize("unsettled", [0, 1])
def test_all_passes_together_give_the_bits_of_one_after_another(landing, unsettled):
    expected = after(landing, passes._one_after_another, unsettled)
    assert after(landing, passes._all_together, unsettled) == expected


def test_they_would_not_without_the_lag(landing):
    expected = after(landing, passes._one_after_another, 0)
    assert after(landing, passes._all_together, 0, lag=0) != expected


def test_a_constraint_holds_bodies_of_its_own_strip_and_the_next(landing):
    space = space_of(landing)
    run = space.run[0]
    assert (run.strips, run.lag) == (10, 1)
    constraints = space.constraints[: run.constraints]
    for side in "ab":
        is_free = constraints[side] >= run.first_free_body
        beyond = space.homes[constraints[side]] - 1 - constraints["strip"][:, None]
        assert set(beyond[is_free]) == {0, 1}
    assert sum(int(c.occupied).bit_count() for c in constraints) > 20 * LANES


def test_both_shapes_link_to_each_pair_while_bodies_come_and_go():
    emitter = {"count": 600, "interval": 0.005, "position": [400, 100], "radius": 6, "speed": 600}
    drain = {"shape": "rect", "position": [700, 580], "size": [200, 40], "action": "remove"}
    sim = simulation(falling(restitution=0.3), fill=mixture(30), emitter=[emitter], sensor=[drain])
    for time in np.linspace(0.1, 3, 12):
        sim.advance(time)
        space = space_of(sim)
        run = space.run[0]
        is_live = space.pairs["state"] != ContactState.VOID
        linked = [(n, row) for n in range(run.shapes) for row in pairs_of(space, n) if is_live[row]]
        ends = [(space.pairs[row][end], row) for row in range(run.pairs) for end in "ab"]
        assert sorted(linked) == sorted(end for end in ends if is_live[end[1]])
        assert run.links <= most_links(run.shapes, run.pairs)
    assert run.bodies < run.first_free_body + 690 and len(sim.snapshot()) > 100
