"""The exact solver, as the rest of a run sees it."""

from typing import Literal

from simcli.errors import SimulationError
from simcli.records.objects import Objects
from simcli.simulation.exact.calls import gather, look, update
from simcli.simulation.exact.failures import explain
from simcli.simulation.exact.loop import run_dense_events, run_events
from simcli.simulation.exact.search.setup import build_search, search_basis
from simcli.simulation.exact.setup import build_system, refitted
from simcli.simulation.solver import SolverCalls
from simcli.simulation.state.layout import State
from simcli.world.world import World


class ExactSolver:
    name: Literal["exact"] = "exact"

    def __init__(self, world: World, state: State, *, hands_over: bool) -> None:
        """With `hands_over` it gives up on a pile much sooner, as another solver can go on."""
        self._search = build_search(build_system(world, state, hands_over))
        self._basis = search_basis(state)

    def attach(self, state: State) -> SolverCalls:
        system, basis = refitted(self._search.system, state), search_basis(state)
        if basis == self._basis:
            search = self._search._replace(system=system)
        else:
            search = build_search(system)
        self._search, self._basis = search, basis
        run = run_dense_events if search.lattice.with_shells else run_events
        calls = run.bound(search), look.bound(system), update.bound(search)
        return SolverCalls(*calls, gather.bound(search))

    def step_rows(self, state: State) -> int:
        """Taking an obstacle away, or steering it, may let every ball go."""
        many = state.environment.selective and state.environment.with_motion
        return 8 + (2 * len(state.bodies) if many else 0)

    def failure(self, objects: Objects) -> SimulationError:
        return explain(self._search.system, objects)
