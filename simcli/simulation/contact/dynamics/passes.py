"""The order of a tick's passes over the lasting contacts.

A large scene outgrows the cache, so each pass would fetch all of it anew. But a pass needs only
that the one before is done with the bodies which it touches. So all go through the strips together,
each a little behind the last, and a strip is fetched once. The bits are those of one pass after
another. This is the cache-aware Gauss–Seidel of Douglas et al., "Cache Optimization for Structured
and Unstructured Grid Multigrid" (2000).
"""

from simcli.jit.marks import inlined, kernel
from simcli.simulation.contact.dynamics.coarse_correction import (
    clear_sums,
    correct_velocities,
    sum_patterns,
)
from simcli.simulation.contact.dynamics.contact_solver import (
    move_bodies,
    relax_contacts,
    solve_contacts,
    start_bodies,
)
from simcli.simulation.contact.dynamics.integration.layout import Stage
from simcli.simulation.contact.dynamics.preparation import prepare_contacts, weigh_burden
from simcli.simulation.contact.dynamics.rolling import resist_rolling, warm_start_rolling
from simcli.simulation.contact.dynamics.solver_bodies import enlist_held, load_bodies
from simcli.simulation.contact.layout import NONE, SUBSTEPS, Space


@kernel
def run_passes(space: Space) -> None:
    """Leave each held body with its travel in the tick and its velocity in the last substep."""
    run = space.run[0]
    enlist_held(space)
    # Joints and moving obstacles tie distant strips together.
    if run.strips > 1 and not (run.integrates or run.movable or run.resists_rolling):
        _all_together(space)
    else:
        _one_after_another(space)


@inlined
def _all_together(space: Space) -> None:
    run, unsettled = space.run[0], 0
    for front in range(-run.lag, run.strips + (SUBSTEPS + 1) * run.lag):
        coming = space.strips[min(max(front + 1, 0), run.strips - 1)]
        if front + run.lag < run.strips:
            load_bodies(space, space.strips[front + run.lag])
            later = space.strips[min(front + run.lag + 1, run.strips - 1)]
            run.prefetched, run.wanted = later.first_body, later.stop_body
        for n in range(SUBSTEPS + 2):
            number = front - n * run.lag
            if not 0 <= number < run.strips:
                continue
            strip = space.strips[number]
            if n == 0:
                prepare_contacts(space, strip)
                start_bodies(space, strip)
            elif n <= SUBSTEPS:
                solve_contacts(space, strip, n - 1, coming.first - strip.first)
                move_bodies(space, strip, n - 1)
                if n == SUBSTEPS and run.unsettled:
                    clear_sums(space, strip)
            elif run.unsettled:
                sum_patterns(space, strip)
            else:
                unsettled |= relax_contacts(space, strip)
    if run.unsettled:
        _finish(space)
    else:
        run.unsettled = unsettled


@inlined
def _one_after_another(space: Space) -> None:
    run, strips = space.run[0], space.strips[: space.run[0].strips]
    for strip in strips:
        load_bodies(space, strip)
    if run.movable:
        weigh_burden(space)
    for strip in strips:
        prepare_contacts(space, strip)
    if run.victim != NONE:
        return
    if run.integrates:
        space.integrate(Stage.BEGIN.value, NONE)
    if run.resists_rolling:
        warm_start_rolling(space)
    for strip in strips:
        start_bodies(space, strip)
    for substep in range(SUBSTEPS):
        for strip in strips:
            solve_contacts(space, strip, substep, 0)
        if run.resists_rolling:
            resist_rolling(space, substep)
        if run.is_coupled:
            space.integrate(Stage.SUBSTEP.value, substep)
        for strip in strips:
            move_bodies(space, strip, substep)
    if run.unsettled:
        for strip in strips:
            clear_sums(space, strip)
        for strip in strips:
            sum_patterns(space, strip)
    _finish(space)
    if run.is_coupled:
        space.integrate(Stage.FINISH.value, NONE)


@kernel
def _finish(space: Space) -> None:
    run, unsettled = space.run[0], 0
    if run.unsettled:
        correct_velocities(space)
    for strip in space.strips[: run.strips]:
        unsettled |= relax_contacts(space, strip)
    run.unsettled = unsettled
